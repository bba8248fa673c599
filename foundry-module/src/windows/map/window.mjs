/** Mapping a game system. The draft is a map's text: the server writes each pick into it, and tries it on a token. */

import { link } from "../../connection/link.mjs";
import { command, query, refusedAs } from "../../connection/requests.mjs";
import { el, hint } from "../../shared/dom.mjs";
import { formulaBox, mistakeIn } from "../../shared/formula-box.mjs";
import { oneAtATime } from "../../shared/one-at-a-time.mjs";
import { selectedTokens } from "../../tokens.mjs";
import { button } from "../../ui/button.mjs";
import { messageOf, notify, Refusal, showingErrors, t } from "../../ui/words.mjs";
import { ODDS_MS } from "../lab.mjs";
import { asSent, loadButton, saveRuleFile } from "../rules/files.mjs";
import { offerSuitedRules } from "../suited-rules.mjs";
import { buttonRow, FistfulWindow } from "../window.mjs";
import { previewOf, targetOf } from "./preview.mjs";
import { questionsOf } from "./questions.mjs";
import { wholeActor } from "./whole-actor.mjs";

/** @import { Piece } from "../../tokens.mjs" */

/** It outlasts its window, while the map in force is the one that it began from. */
let kept = { from: "", file: "" };

export const openMap = () => new MapWindow().show();

/** For the windows in which a GM would look for why nothing works. */
export const mapOffer = () =>
  link.lacksMap &&
  el(
    "div",
    { class: "fistful-offer" },
    el("p", { class: "fistful-unsaved" }, t("FISTFUL.map.lacking", { system: game.system.title })),
    button(t("FISTFUL.map.offer"), openMap),
  );

class MapWindow extends FistfulWindow {
  /** The one that is shown. It stays until another is selected. @type {Piece | undefined} */
  #token;
  /** @type {Piece | undefined} */
  #selected;
  /** The server's last word, and whom it was about. @type {{ draft: Fistful.MapPreview, token?: Piece } | null} */
  #tried = null;
  /** It stays in sight, faded, while the text has a mistake. @type {Fistful.MapPreview | undefined} */
  #lastSound;
  /** Why there is no newer one. */
  #trouble = "";
  #asText = false;
  #key = foundry.utils.randomID();
  /** Each turn starts from the text that the last one left. @type {Promise<unknown>} */
  #turns = Promise.resolve();
  #look = oneAtATime(() => this.#quietly(this.#asText ? {} : { guess: true }));
  #check = oneAtATime(() => this.#quietly({}));

  constructor() {
    super("map", t("FISTFUL.map.title"), 860, ["controlToken", "updateActor", "fistful.connection"]);
    const from = link.setup?.map ?? "";
    if (kept.from !== from) kept = { from, file: from };
    this.follow();
  }

  /** @override */
  follow() {
    const selected = selectedTokens().find((token) => token.actor);
    if (selected && selected !== this.#selected) this.#token = selected;
    this.#selected = selected;
    this.#look();
  }

  /** @override */
  draw() {
    const trouble = this.#trouble && el("p", { role: "alert" }, this.#trouble);
    if (!this.#tried) return trouble || el("p", { role: "status" }, t("FISTFUL.findings.working.test"));
    const { draft, token } = this.#tried;
    const isMistaken = Boolean(mistakeIn(draft)) && !draft.questions.length;
    const asked = draft.questions.length > 0 && questionsOf(draft, (name, choice) => this.#pick(name, choice, token));
    const left = this.#asText ? this.#text(draft) : asked;
    // The editor marks its own mistakes, and a first draft has one until a token is selected.
    const problem = (this.#asText ? !isMistaken : token) && draft.problem;
    const right = [
      problem && el("p", { class: "fistful-unsaved" }, problem),
      ...previewOf((isMistaken && this.#asText && this.#lastSound) || draft),
    ];
    const looks = { class: "fistful-preview standard-form", role: "status", inert: isMistaken && this.#asText };
    const columns = [el("div", { class: "standard-form" }, left), el("div", looks, right)];
    return [
      trouble,
      ...this.#lead(token),
      (left || problem) && el("div", { class: "fistful-editor" }, columns),
      targetOf(draft, token?.name),
      ...this.#actions(draft),
    ];
  }

  /** This window may cover the tokens, so it has a way of its own to the next. @param {Piece} [shown] */
  #lead(shown) {
    const types = this.#lastSound?.types;
    const isMapped = (type = "") => types?.includes(type.toLowerCase().replace(/[ ._-]/g, "")) ?? true;
    const next = canvas.scene?.tokens.find(
      ({ actor }) => !!actor && (!shown || (actor.type !== shown.actor?.type && !isMapped(actor.type))),
    );
    /** @type {(token: Piece) => Record<string, string>} */
    const about = ({ name, actor }) => ({ name, type: actor?.type ?? "" });
    const show = () => {
      this.#token = next;
      return this.#look();
    };
    const words = shown ? next && t("FISTFUL.map.next", about(next)) : t("FISTFUL.map.select");
    const offer = next && button(t("FISTFUL.map.show", about(next)), show, { name: "next" });
    return [
      el("p", {}, shown ? t("FISTFUL.map.lead", about(shown)) : t("FISTFUL.map.about", { system: game.system.title })),
      words && el("p", { class: "fistful-unsaved fistful-next" }, el("span", {}, words), offer),
    ];
  }

  /** @param {Fistful.MapPreview} draft */
  #text({ file, remarks }) {
    const bundled = this.#lastSound?.bundled;
    const box = formulaBox(t, {
      key: this.#key,
      kind: "map",
      text: kept.file,
      verdict: { remarks, text: file },
      write: (text) => {
        kept.file = text;
        this.#check();
      },
      assist: (question) => query("assist", question),
    });
    const summary = el("summary", {}, t("FISTFUL.map.bundledText"));
    return [box, bundled && el("details", { class: "fistful-bundled" }, summary, el("pre", {}, bundled))];
  }

  /** @param {Fistful.MapPreview} draft */
  #actions(draft) {
    const flip = () => {
      this.#asText = !this.#asText;
      this.#look();
      return this.render();
    };
    const isOwn = Boolean(link.setup?.map || link.setup?.settings.hp_path);
    return [
      buttonRow(
        button(el("strong", {}, t("FISTFUL.map.use")), () => this.#useDraft(draft), { name: "use" }),
        button(t(this.#asText ? "FISTFUL.map.asLists" : "FISTFUL.map.asText"), flip, { name: "flip" }),
        button(t("FISTFUL.rule.save"), () => this.#turns.then(() => saveRuleFile(kept.file, `${game.system.id} map`))),
        ...loadButton(async (file) => this.#turn({ loaded: (await asSent(file)).file })),
        button(t("FISTFUL.editor.revert"), () => this.#turn({ file: link.setup?.map ?? "", guess: true })),
        isOwn && draft.has_bundled && button(t("FISTFUL.map.back"), () => this.#use(""), { name: "back" }),
      ),
      hint(t("FISTFUL.map.untilUsed")),
    ];
  }

  /** @type {(name: string, choice: string, token?: Piece) => Promise<void>} */
  async #pick(name, choice, token) {
    await showingErrors(() => this.#turn({ pick: name, choice }, token));
    // Another may have been selected, whose lists had not come yet.
    if (token !== this.#token) this.#look();
    await this.render();
  }

  /** @param {Partial<Fistful.TryMap>} fields */
  async #quietly(fields) {
    await this.#turn(fields).catch((error) => {
      this.#trouble = messageOf(error);
      return this.render();
    });
  }

  /** @param {Partial<Fistful.TryMap>} fields */
  #turn(fields, token = this.#token) {
    const turn = this.#turns.then(async () => {
      const [{ file }, { id: system, title }] = [kept, game.system];
      const profile = this.#tried?.draft.profile ?? link.setup?.profile;
      const actor = token?.actor && profile ? wholeActor(token.actor, profile) : undefined;
      const draft = await query("try_map", { file, system, title: title.slice(0, 100), actor, ...fields }, ODDS_MS);
      // What was typed meanwhile stands. So does an empty text, which the server takes for a first draft.
      if (kept.file === file && Object.keys(fields).length) kept.file = draft.file;
      [this.#tried, this.#trouble] = [{ draft, token: actor && token }, ""];
      if (draft.target || draft.questions.length) this.#lastSound = draft;
      else if (fields.loaded) this.#asText = true;
      await this.render();
    });
    this.#turns = turn.catch(() => null);
    return turn;
  }

  /** @param {Fistful.MapPreview} seen What the window said at the click. */
  async #useDraft(seen) {
    await this.#turn({});
    const { file, target, problem } = this.#tried?.draft ?? seen;
    if (!target) throw new Refusal("bad_map", ((this.#token || this.#asText) && problem) || t("FISTFUL.map.select"));
    if (target.path !== seen.target?.path) return notify("warn", t("FISTFUL.map.readFirst"));
    return this.#use(file);
  }

  /** @param {string} file With none, the bundled map. */
  async #use(file) {
    const [system, suited] = [game.system.id, JSON.stringify(link.setup?.profile.suited_rules)];
    try {
      await command("set_map", { system, file });
    } catch (error) {
      if (!refusedAs(error, "moves_hit_points")) throw error;
      const content = el("p", {}, messageOf(error)).outerHTML;
      if (!(await foundry.applications.api.DialogV2.confirm({ window: { title: "FISTFUL.map.moves" }, content })))
        return;
      await command("set_map", { system, file, move_hp: true });
    }
    kept = { from: file, file };
    notify("info", t(file ? "FISTFUL.map.used" : "FISTFUL.map.wentBack"));
    await this.close();
    const setup = await query("setup", { system });
    if (JSON.stringify(setup.profile.suited_rules) !== suited) await offerSuitedRules(setup);
  }
}
