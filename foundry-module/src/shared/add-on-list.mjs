/** The add-ons to tick, in Foundry and on the lab page. A tick shows at once, and the server's figures follow it. */

import { el, hint } from "./dom.mjs";
import { fieldInput, formGroup, tickBox } from "./forms.mjs";
import { oneAtATime } from "./one-at-a-time.mjs";
import { changedOnly, changing, isOwn, isWrong, lineOf, rangeOf } from "./picks.mjs";

/**
 * @import { Pick } from "./picks.mjs"
 * @typedef {object} Host
 * @property {Fistful.Translate} t
 * @property {(label: string, work: () => unknown, attributes: Record<string, string>) => HTMLElement} button
 * @property {() => Fistful.AddOnView[]} shelf
 * @property {() => Pick[]} picks
 * @property {(picks: Pick[]) => unknown} change
 * @property {Record<"edit" | "remove", (pick: Pick) => unknown>} actions
 * @property {() => object} setting The base and the pair, as a request gives them. Throws if one is wrong.
 * @property {(question: any) => Promise<Fistful.Bearings>} ask
 * @property {() => unknown} redraw
 */

const FIRST_TEXT = `name = "My add-on"
summary = "A hit does 1 more damage."

[[then]]
label = "Harder blow"
when = "@hit"
damage = "@damage + 1"
`;

/** What a new one of one's own starts as. @type {Pick} */
const NEW = {
  id: "new",
  about: { entry: FIRST_TEXT, name: "My add-on", summary: "", source: "", group: "", options: {} },
  ticked: false,
  values: {},
};

export class AddOnList {
  #host;
  /** The server's last word, and the question that it answered. */
  #told = { question: "", strike: "", lines: /** @type {Map<string, Fistful.Bearing>} */ (new Map()), problem: "" };
  /** The groups that were opened or closed. On a narrow screen they start closed. @type {Set<string>} */
  #turned = new Set();
  #narrow = matchMedia("(width <= 640px)").matches;
  #statChanges = 0;

  /** To be called after any change. It asks only if the question is another, or the last one failed. */
  follow = oneAtATime(async () => {
    const { question, key, picks, problem } = this.#posed();
    if (key === this.#told.question && !this.#told.problem) return;
    try {
      if (problem) throw new Error(problem);
      const { strike, lines } = await this.#host.ask(question);
      this.#told = { question: key, strike, lines: new Map(picks.map(({ id }, at) => [id, lines[at]])), problem: "" };
    } catch (error) {
      this.#told = { question: key, strike: "", lines: new Map(), problem: /** @type {Error} */ (error).message };
    }
    this.#host.redraw();
  });

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
  }

  /** A question that names tokens is the same whatever their stats. */
  askAgain() {
    this.#statChanges++;
    this.#host.redraw();
    this.follow();
  }

  #posed() {
    const picks = this.#host.picks();
    try {
      const question = { ...this.#host.setting(), lines: picks.map(lineOf) };
      return { question, key: JSON.stringify([question, this.#statChanges]), picks, problem: "" };
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      return { question: null, key: message, picks, problem: message };
    }
  }

  draw() {
    const { t, shelf, button, actions } = this.#host;
    const [{ key, picks }, { question, strike, problem }] = [this.#posed(), this.#told];
    const bundled = shelf().flatMap(({ entry }) => picks.filter(({ id }) => id === entry));
    const groups = Map.groupBy(
      [...picks.filter(isOwn), ...bundled],
      ({ about }) => about.group || t("FISTFUL.addOns.own"),
    );
    const caption = problem ? t("FISTFUL.addOns.noFigures", { problem }) : t("FISTFUL.addOns.figures", { strike });
    return el(
      "div",
      { class: "fistful-add-ons", "aria-busy": String(key !== question) },
      el(
        "div",
        { class: "fistful-add-on-head" },
        hint(question ? caption : t("FISTFUL.addOns.working")),
        button(t("FISTFUL.addOns.write"), () => actions.edit(NEW), {}),
      ),
      el(
        "div",
        { class: "fistful-add-on-groups" },
        [...groups].map(([name, members]) => this.#group(name, members)),
      ),
    );
  }

  /**
   * @param {string} name
   * @param {Pick[]} members
   */
  #group(name, members) {
    const open = this.#turned.has(name) === this.#narrow;
    const click = () => {
      if (!this.#turned.delete(name)) this.#turned.add(name);
      this.#host.redraw();
    };
    const names = members.flatMap(({ about, ticked }, place) => [
      place > 0 && ", ",
      el(ticked ? "b" : "span", {}, ticked && "✓ ", about.name),
    ]);
    const heading = el(
      "button",
      { type: "button", name: `group-${name}`, "aria-expanded": String(open), click },
      el("strong", {}, name),
      !open && el("small", {}, names),
    );
    const lines = members.map((pick) => this.#line(pick));
    return el("div", { role: "group", "aria-label": name, "data-key": name }, heading, open && el("ul", {}, lines));
  }

  /** @param {Pick} pick */
  #line(pick) {
    const [{ t, button, actions }, { id, about, ticked }] = [this.#host, pick];
    const { conflict, changes = [], note } = this.#told.lines.get(id) ?? {};
    const box = tickBox(`add-on-${id}`, about.name, ticked, (on) => this.#change(id, () => ({ ticked: on })));
    const figures = changes.map((change) => el("span", {}, change));
    const effect = conflict
      ? [el("span", { class: "fistful-conflict" }, conflict)]
      : [...figures, note && el("small", {}, note)];
    const names = /** @type {("edit" | "remove")[]} */ (isOwn(pick) ? ["edit", "remove"] : ["edit"]);
    const buttons = names.map((name) => {
      const label = t(`FISTFUL.addOns.${name}`);
      return button(label, () => actions[name](pick), {
        name: `${name}-${id}`,
        "aria-label": `${label}: ${about.name}`,
      });
    });
    return el(
      "li",
      { "data-key": id, "data-ticked": ticked, "data-conflict": Boolean(conflict) },
      box,
      el("p", { title: about.source && t("FISTFUL.addOns.source", { source: about.source }) }, about.summary),
      el("div", { class: "fistful-effect" }, effect),
      el("div", { class: "fistful-add-on-actions" }, buttons),
      ticked && el("div", { class: "fistful-add-on-options" }, this.#options(pick)),
    );
  }

  /** @param {Pick} pick */
  #options({ id, about, values }) {
    return Object.entries(about.options).map(([key, field]) => {
      const input = fieldInput(key, field, key in values ? values[key] : field.default, (to) =>
        this.#change(id, (now) => ({ values: changedOnly(about, { ...now.values, [key]: to }) })),
      );
      const wrong = isWrong(field, values[key]);
      input.ariaInvalid = wrong ? "true" : null;
      return formGroup(field.label, input, wrong ? rangeOf(this.#host.t, field) : field.help);
    });
  }

  /**
   * Of the list as it is now, which may be newer than its drawing.
   * @param {string} id
   * @param {(pick: Pick) => Partial<Pick>} change
   */
  #change(id, change) {
    const picks = this.#host.picks();
    const pick = picks.find((each) => each.id === id);
    if (pick) this.#host.change(changing(picks, id, change(pick)));
  }
}
