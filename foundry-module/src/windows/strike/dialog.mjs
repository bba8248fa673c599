/** The attack dialog: the weapon, and with Shift held, toggles, modifiers, extra damage, the effect and who may see. */

import { el, hint } from "../../shared/dom.mjs";
import { fieldInput, formGroup, select, tickBox, tickBoxes } from "../../shared/forms.mjs";
import { link } from "../../connection/link.mjs";
import { command } from "../../connection/requests.mjs";
import { combatantsOf } from "../../tokens.mjs";
import { t, showingErrors } from "../../ui/words.mjs";
import { RECASTS } from "../gone.mjs";
import { FistfulWindow, form, section } from "../window.mjs";
import { extrasForm, pickBox } from "./extras.mjs";
import { watchRule } from "./rule-change.mjs";
import { splitForm, targetForm } from "./split.mjs";

/**
 * @typedef {object} Ruling
 * @property {Fistful.Modifier[]} modifiers
 * @property {string[]} toggles
 * @property {Fistful.Extra[]} extras
 * @property {string | undefined} effect
 * @property {Fistful.Visibility} visibility
 * @property {number[] | null} aims Where each swing goes, or null if every target gets them all.
 */
/** One of a game system's own, such as the ammunition. @typedef {{label: string, choices: Record<string, string>, value: string}} Choice */
/** @typedef {import("../../actions/weapons.mjs").Kind} Kind */
/** @typedef {{ruling: Ruling, plan: Fistful.AttackPlan}} Answer */
/**
 * @typedef {object} Question
 * @property {Kind[]} kinds
 * @property {Fistful.AttackPlan} plan
 * @property {Ruling} ruling
 * @property {import("../gone.mjs").Cast[]} sides The attackers and the targets.
 * @property {boolean} splits Whether to ask where each swing goes, if there are several targets.
 * @property {boolean} full
 * @property {Choice[] | null} choices With these, a sheet has already chosen the weapon.
 * @property {(fields: Partial<Fistful.PlanAttack>) => Promise<Fistful.AttackPlan>} planned For the sides as they are now.
 */

/**
 * Sets each kind's weapon, and each choice's value. Null if the window is closed instead.
 * @param {Question} question
 * @returns {Promise<Answer | null>}
 */
export async function askRuling({ kinds, plan, ruling: given, sides, splits, full, choices, planned }) {
  // A dragon with several targets may well mean to breathe on them, and not to share out its claws.
  const undecided = kinds.filter(({ weapon, arms }) => full || !weapon || arms.weapons.some((it) => it.by_save));
  const usualAims = () => (splits && plan.aims.length ? [...plan.aims] : null);
  const ruling = { ...given, aims: usualAims() };
  const rule = watchRule();
  const fighters = () => sides.map(({ tokens }) => tokens.map(({ uuid }) => uuid)).join(";");
  let plannedFor = fighters();
  const redraw = () => window.render();
  const extraDamage = extrasForm(kinds[0].key, redraw);
  /** The rule's own modifiers, by their labels. @type {Set<string>} */
  const ticked = new Set();
  const typed = { label: "", attack: 0, defense: 0 };
  /** @type {PromiseWithResolvers<Answer | null>} */
  const answer = Promise.withResolvers();
  const window = new FistfulWindow("strike", t("FISTFUL.strike.title"), 380, ["fistful.connection", ...RECASTS]);
  Object.assign(window, { load: keepUp, draw });
  window.atClose.push(() => answer.resolve(null));
  await window.show();
  return answer.promise;

  /** Swings are aimed by a target's place in the plan, so with other targets they are dealt out again. */
  async function keepUp() {
    const now = fighters();
    if (now === plannedFor || sides.some(({ tokens }) => !tokens.length)) return;
    const declined = usualAims() && !ruling.aims;
    plan = await planned({ aims: splits ? [] : null });
    [plannedFor, ruling.aims] = [now, declined ? null : usualAims()];
  }

  /** A save attack has no roll for a modifier to change, and one roll of damage for all its targets. */
  function rollsToHit() {
    return kinds.some((kind) => !kind.weapon?.by_save);
  }

  function draw() {
    const help = t(full ? "FISTFUL.strike.dragHelp" : "FISTFUL.strike.remembered");
    const weapons = choices ? [sheetsWeapon(choices)] : undecided.map(weaponsOf);
    return form(
      strike,
      rule.notice(ruling, ticked),
      sides.map((side) => side.notice()),
      weapons,
      // A save attack is not remembered.
      !choices && undecided.length > 0 && (full || rollsToHit()) && hint(help),
      usualAims() && (choices ? targetForm(plan.pairs, ruling) : splitForm(plan, kinds[0].weapon, ruling, redraw)),
      full ? rulings() : null,
      el("button", { type: "submit", "data-first": true }, t("FISTFUL.strike.attack")),
    );
  }

  /**
   * @param {Kind} kind
   * @param {number} place
   */
  function weaponsOf(kind, place) {
    const weapons = kind.arms.weapons.filter((weapon) => full || !weapon.part);
    kind.weapon ??= weapons[0];
    const rows = weapons.map((weapon) => {
      const change = () => {
        Object.assign(kind, { weapon, twoHanded: false });
        redraw();
      };
      const checked = weapon === kind.weapon;
      const radio = el("input", { type: "radio", name: `weapon-${place}`, checked, change });
      /** @param {DragEvent} event */
      const dragstart = (event) =>
        event.dataTransfer?.setData("text/plain", JSON.stringify({ type: "fistful.weapon", ...weapon }));
      const label = el("span", {}, weapon.label, weapon.by_save && [" ", el("small", {}, t("FISTFUL.strike.bySave"))]);
      return el("label", { class: "fistful-tick", draggable: "true", dragstart }, radio, label);
    });
    const { name } = kind.tokens[0];
    const legend = kind.tokens.length > 1 ? t("FISTFUL.strike.several", { name, count: kind.tokens.length }) : name;
    const grip = tickBox(`grip-${place}`, t("FISTFUL.strike.twoHanded"), kind.twoHanded, (on) => (kind.twoHanded = on));
    const hands =
      full && !kind.weapon.by_save ? [kind.weapon.versatile && grip, !kind.arms.shield && twoWeapons(kind, place)] : [];
    return section(legend, rows, hands.some(Boolean) && el("div", { class: "fistful-apart" }, hands));
  }

  /** @param {Choice[]} choices */
  function sheetsWeapon(choices) {
    const [{ tokens, weapon }] = kinds;
    const rows = choices.map((choice, place) => {
      const field = /** @type {const} */ ({ kind: "choice", choices: choice.choices });
      const input = fieldInput(`choice-${place}`, field, choice.value, (to) => (choice.value = String(to)));
      return formGroup(choice.label, input);
    });
    return section(tokens[0].name, el("strong", {}, weapon?.attack), rows);
  }

  /**
   * @param {Kind} kind
   * @param {number} place
   */
  function twoWeapons(kind, place) {
    return tickBox(`two_weapons-${place}`, t("FISTFUL.strike.twoWeapons"), kind.arms.two_weapons, async (on) => {
      const all = combatantsOf(kind.tokens).map((combatant) =>
        command("set_two_weapons", { combatant, two_weapons: on }),
      );
      if (await showingErrors(() => Promise.all(all))) kind.arms.two_weapons = on;
      await redraw();
    });
  }

  function rulings() {
    const variant = link.setup?.definition;
    const toggles = tickBoxes(variant?.toggles ?? {}, ruling.toggles, (on) => (ruling.toggles = on));
    const ready = (variant?.modifiers ?? []).map((modifier) => {
      const changes = /** @type {const} */ (["attack", "defense"]).flatMap((side) => {
        const by = modifier[side];
        return by ? t(`FISTFUL.strike.${side}By`, { value: by > 0 ? `+${by}` : by }) : [];
      });
      return pickBox(modifier.label, modifier.label, changes.join(", "), ticked);
    });
    const own = /** @type {const} */ (["label", "attack", "defense"]).map((key) => {
      /** @type {Omit<Fistful.Field, "label" | "help">} */
      const field = key === "label" ? { kind: "text" } : { kind: "number", minimum: -1000, maximum: 1000 };
      const input = fieldInput(key, field, typed[key] || null, (to) => Object.assign(typed, { [key]: to ?? 0 }));
      return el("label", {}, el("small", {}, t(`FISTFUL.strike.own.${key}`)), input);
    });
    const modes = ["public", "gm", "blind", "self"].map((mode) => [mode, t(`FISTFUL.mode.${mode}`)]);
    const visibility = select({ name: "visibility" }, modes, ruling.visibility, (to) => {
      ruling.visibility = /** @type {Fistful.Visibility} */ (to);
    });
    const effect = fieldInput("effect", { kind: "text" }, ruling.effect, (to) => {
      ruling.effect = to ? String(to) : undefined;
    });
    const ofTheRoll = [
      section(t("FISTFUL.strike.modifiers"), toggles, ready, el("div", { class: "fistful-own-modifier" }, own)),
      extraDamage.draw(),
      variant?.effects && formGroup(t("FISTFUL.strike.effect"), effect, t("FISTFUL.strike.effectHelp")),
    ];
    return [...(rollsToHit() ? ofTheRoll : []), formGroup(t("FISTFUL.strike.visibility"), visibility)];
  }

  async function strike() {
    const { label, attack, defense } = typed;
    const own = attack || defense ? [{ label: label || t("FISTFUL.strike.unlabeled"), attack, defense }] : [];
    await keepUp();
    let ruled = { ...given, aims: usualAims(), visibility: ruling.visibility };
    if (rollsToHit()) {
      const extras = [...ruling.extras, ...(await extraDamage.chosen((extras) => planned({ extras })))];
      const ready = link.setup?.definition?.modifiers.filter(({ label }) => ticked.has(label)) ?? [];
      ruled = { ...rule.allowed(ruling), extras, modifiers: [...ruling.modifiers, ...ready, ...own] };
    }
    // While the window is still open, so that a refusal costs nothing that was typed.
    answer.resolve({ ruling: ruled, plan: await planned({ extras: ruled.extras, aims: ruled.aims }) });
    await window.close();
  }
}
