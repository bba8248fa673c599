import { fail } from "../strict.mjs";
import { ApplicationV2 } from "./application.mjs";
import { FormDataExtended } from "./form-data.mjs";
import { cleanHTML, element, icon } from "./html.mjs";

export class DialogV2 extends ApplicationV2 {
  static DEFAULT_OPTIONS = {
    id: "dialog-{id}",
    classes: ["dialog"],
    tag: "dialog",
    form: { closeOnSubmit: true },
  };

  /** Set by `wait`. */
  #settled = {};

  _initializeApplicationOptions(given) {
    const options = super._initializeApplicationOptions(given);
    if (!options.buttons?.length) fail("You must define at least one entry in config.buttons");
    const { content = "" } = options;
    if (typeof content === "string") return { ...options, content: cleanHTML(content) };
    if (content.tagName !== "DIV" || content.attributes.length)
      fail("config.content must be a <div> with no attributes");
    // Only its markup is kept: listeners, and values set as properties, are lost.
    return { ...options, content: content.innerHTML };
  }

  async _renderHTML() {
    const content = element("div", { class: "dialog-content standard-form" });
    content.innerHTML = this.options.content;
    const preferred = this.options.buttons.find((each) => each.default) ?? this.options.buttons[0];
    const buttons = this.options.buttons.map((button) => {
      const attributes = {
        type: button.type ?? "submit",
        class: button.class,
        "data-action": button.action,
        autofocus: button === preferred ? "" : null,
      };
      const click = (event) => this.#submit(button, event);
      const label = element("span", {}, game.i18n.localize(button.label));
      return element("button", { ...attributes, click }, button.icon ? icon(button.icon) : null, label);
    });
    const footer = element("footer", { class: "form-footer" }, ...buttons);
    return element("form", { class: "dialog-form standard-form", autocomplete: "off" }, content, footer);
  }

  _replaceHTML(form, content) {
    content.replaceChildren(form);
  }

  async _onFirstRender() {
    if (this.options.modal) this.element.showModal();
    else this.element.show();
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.close();
    });
  }

  async _onRender() {
    this.options.render?.(new Event("render"), this);
  }

  _onClose() {
    this.options.close?.(new Event("close"), this);
    this.#settled.dismissed?.();
  }

  /** A button answers through its click, so the browser never checks `required`, `min` or `max`. */
  async #submit(button, event) {
    event.preventDefault();
    const result = (await button.callback?.(event, event.currentTarget, this)) ?? button.action;
    await this.options.submit?.(result, this);
    this.#settled.answered?.(result);
    if (this.options.form.closeOnSubmit) await this.close({ submitted: true });
  }

  static wait({ rejectClose = false, ...options } = {}) {
    return new Promise((resolve, reject) => {
      const dialog = new this(options);
      const dismissed = () =>
        rejectClose ? reject(new Error("Dialog was dismissed without pressing a button.")) : resolve(null);
      dialog.#settled = { answered: resolve, dismissed };
      dialog.render({ force: true });
    });
  }

  static confirm({ yes, no, buttons = [], ...options } = {}) {
    const answers = [
      { action: "yes", label: "Yes", icon: "fa-solid fa-check", callback: () => true, ...yes },
      { action: "no", label: "No", icon: "fa-solid fa-xmark", default: true, callback: () => false, ...no },
    ];
    return this.wait({ position: { width: 400 }, ...options, buttons: [...answers, ...buttons] });
  }

  static prompt({ ok, buttons = [], ...options } = {}) {
    const answer = { action: "ok", label: "Confirm", icon: "fa-solid fa-check", default: true, ...ok };
    return this.wait({ position: { width: 400 }, ...options, buttons: [answer, ...buttons] });
  }

  static input({ ok, ...options } = {}) {
    return this.prompt({
      ...options,
      ok: { callback: (_, button) => new FormDataExtended(button.form).object, ...ok },
    });
  }
}
