/** Writing a rule or an add-on. After each keystroke the server gives its mistake, or a sample card and the odds. */

import { renderCard } from "../../shared/card.mjs";
import { query, refusedAs } from "../../connection/requests.mjs";
import { renderDrafts } from "../../shared/drafts.mjs";
import { renderBlock } from "../../shared/document.mjs";
import { refOf, selectedTokens, targetedTokens } from "../../tokens.mjs";
import { button } from "../../ui/button.mjs";
import { el, hint } from "../../shared/dom.mjs";
import { fieldInput, formGroup, tickBoxes } from "../../shared/forms.mjs";
import { oneAtATime } from "../../shared/one-at-a-time.mjs";
import { messageOf, notify, t } from "../../ui/words.mjs";
import { ODDS_MS } from "../lab.mjs";
import { onStatChange } from "../stat-changes.mjs";
import { buttonRow, FistfulWindow } from "../window.mjs";
import { watchChoice } from "./choice.mjs";
import { keepDraft, unplayed } from "./drafts.mjs";
import { loadButton } from "./files.mjs";
import { formulaBox, mistakeIn } from "../../shared/formula-box.mjs";

/**
 * @typedef {object} Subject What is being written.
 * @property {"rule" | "addOn"} kind
 * @property {() => Partial<Fistful.QueryFields<"try_rule">>} around The rest of the rule that it is tried in.
 * @property {(text: string) => Promise<unknown>} finish
 * @property {(text: string, title: string) => unknown} save
 * @property {(file: File) => Promise<string>} read
 */

/** The selected token and the targeted one, as far as there are such. */
export function aimedPair() {
  const [attacker, target] = [selectedTokens(), targetedTokens()].map((tokens) => tokens.find((token) => token.actor));
  return { attacker: attacker && refOf(attacker), target: target && refOf(target) };
}

/** @param {string} text */
const nameIn = (text) => /^\s*name\s*=\s*"([^"\n]{1,40})/m.exec(text)?.[1] ?? t("FISTFUL.editor.unnamed");

export class RuleEditor extends FistfulWindow {
  #start;
  #subject;
  #text;
  #draft = foundry.utils.randomID();
  /** The server's last word, and what it was about. @type {{ trial: Fistful.Trial, file: string, sampled: boolean }} */
  #tried = { trial: {}, file: "", sampled: false };
  /** It stays in sight, faded, while the file has a mistake. @type {Fistful.Trial} */
  #lastSound = {};
  /** @type {{attack?: string, toggles: string[], roll: number}} */
  #sample = { toggles: [], roll: 0 };
  #try = oneAtATime(() => this.#runTrial());

  /**
   * @param {string} start The file to begin with.
   * @param {Subject} subject
   */
  constructor(start, subject) {
    super("editor", t("FISTFUL.editor.title"), 900, ["controlToken", "targetToken", "fistful.connection"]);
    this.#start = start;
    this.#subject = subject;
    this.#text = start;
    watchChoice(this);
    this.atClose.push(onStatChange(this.#try));
    this.#try();
  }

  /** @override */
  draw() {
    const { kind, save } = this.#subject;
    const actions = buttonRow(
      button(t(kind === "rule" ? "FISTFUL.rule.play" : "FISTFUL.addOns.keep"), () => this.#finish()),
      button(t(kind === "rule" ? "FISTFUL.rule.save" : "FISTFUL.addOns.save"), () =>
        save(this.#text, nameIn(this.#text)),
      ),
      ...loadButton((file) => this.#load(file)),
      button(t("FISTFUL.editor.revert"), () => this.#replace(this.#start)),
    );
    const { trial, file, sampled } = this.#tried;
    const box = formulaBox(t, {
      key: this.#draft,
      kind,
      text: this.#text,
      verdict: { ...trial, text: file },
      write: (text) => this.#write(text),
      assist: (question) => this.#assist(question),
    });
    const writing = el("div", { class: "standard-form" }, this.#offerDrafts(), box, actions);
    const looks = { class: "fistful-preview standard-form", role: "status", inert: Boolean(mistakeIn(trial)) };
    return el("div", { class: "fistful-editor" }, writing, el("div", looks, this.#result(this.#lastSound, sampled)));
  }

  /** Other tokens, or other add-ons, need another trial. @override */
  follow() {
    this.#try();
  }

  /** @param {string} text */
  async #write(text) {
    this.#text = text;
    this.#try();
    await keepDraft(this.#draft, this.#text === this.#start ? null : this.#text, this.#subject.kind);
  }

  /**
   * What was typed until now stays behind as a draft.
   * @param {string} text
   * @param {string} [draft]
   */
  async #replace(text, draft = foundry.utils.randomID()) {
    this.#draft = draft;
    await this.#write(text);
    await this.render();
  }

  #offerDrafts() {
    const others = unplayed().filter(({ id, kind = "rule" }) => id !== this.#draft && kind === this.#subject.kind);
    const drafts = others.map((draft) => ({ ...draft, name: nameIn(draft.text) }));
    return renderDrafts(t, drafts, button, {
      open: ({ id, text }) => this.#replace(text, id),
      delete: ({ id }) => keepDraft(id, null).then(() => this.render()),
    });
  }

  async #finish() {
    const file = this.#text;
    await this.#subject.finish(file);
    this.#start = file;
    await this.#write(this.#text);
    if (this.#subject.kind === "addOn") await this.close();
  }

  /** @param {File} file */
  async #load(file) {
    try {
      await this.#replace(await this.#subject.read(file));
    } catch (error) {
      if (!refusedAs(error, "bad_rule", "bad_formula", "bad_option", "bad_file")) throw error;
      // A file with a mistake in it can be mended here.
      notify("warn", messageOf(error));
      await this.#replace(await file.text());
    }
  }

  /** @type {import("../../shared/formula-box.mjs").Assist} */
  async #assist(question) {
    if (question.at === undefined) return query("assist", question);
    const [{ over }, { attack, toggles }] = [this.#subject.around(), this.#sample];
    const asked = { ...question, over: over ?? undefined };
    // A token that cannot be read must not take the names away.
    return query("assist", { ...asked, ...aimedPair(), attack, toggles }).catch(() => query("assist", asked));
  }

  async #runTrial() {
    const [file, { attacker, target }] = [this.#text, aimedPair()];
    const ask = async () =>
      query("try_rule", { ...this.#subject.around(), file, attacker, target, ...this.#sample }, ODDS_MS);
    /** @type {Fistful.Trial} */
    const trial = await ask().catch((error) => ({ problem: messageOf(error) }));
    this.#tried = { trial, file, sampled: !attacker || !target };
    if (!mistakeIn(trial)) this.#lastSound = trial;
    await this.render();
  }

  /**
   * @param {Fistful.Trial} trial
   * @param {boolean} sampled
   */
  #result({ problem, card, odds = [], toggles = {}, attacks = [] }, sampled) {
    /** @param {object} change */
    const retry = (change) => {
      Object.assign(this.#sample, change);
      this.#try();
    };
    const chosen = attacks.find((name) => name === this.#sample.attack) ?? card?.rows[0].attack;
    const weapon = fieldInput("attack", { kind: "choice", choices: attacks }, chosen, (attack) => retry({ attack }));
    return [
      sampled && hint(t("FISTFUL.editor.samples")),
      attacks.length > 1 && formGroup(t("FISTFUL.editor.attack"), weapon),
      ...tickBoxes(toggles, this.#sample.toggles, (on) => retry({ toggles: on })),
      problem && el("p", { class: "fistful-unsaved" }, problem),
      card && el("div", { class: "fistful-sample" }, renderCard(card, { t })),
      card && button(t("FISTFUL.editor.roll"), () => retry({ roll: this.#sample.roll + 1 }), { name: "roll" }),
      el(
        "div",
        { class: "fistful-document" },
        odds.map((block) => renderBlock(block, t("FISTFUL.editor.title"))),
      ),
    ];
  }
}
