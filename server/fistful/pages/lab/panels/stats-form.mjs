/** A creature's stats. The usual ones and any that it has of its own are in sight, and the rest are folded away. */

import { el, hint } from "../../shared/dom.mjs";
import { formGroup } from "../../shared/forms.mjs";
import { checkedFields, choice, compactFields } from "../parts/fields.mjs";
import { button } from "../parts/notices.mjs";
import { part } from "../parts/part.mjs";
import { setup } from "../setup.mjs";
import { creatureNames, creatureWith, saveFields, traitsOf, unreadWeapons } from "../work/creatures.mjs";
import { chosenAttack } from "../work/duel.mjs";
import { freeName } from "../work/names.mjs";
import { chosenOffer } from "../work/rules.mjs";
import { changed, undoable, work } from "../work/work.mjs";

/**
 * @import { Attack } from "../server.mjs"
 * @import { Creature } from "../work/work.mjs"
 */

const USUAL = ["hp", "move", "dex", "armor", "shield", "prowess", "damage", "to_hit"];
const NEEDED = "This rule needs it.";

/**
 * @param {() => Creature} chosen
 * @param {boolean} armed Whether to show its attacks.
 */
export function statsForm(chosen, armed) {
  const [creatureFields, attackFields] = [statFields(setup.fields), statFields(setup.attack_fields)];
  return part("stack", () => {
    const creature = chosen();
    const attack = armed ? creature.stats.attacks?.[chosenAttack()] : undefined;
    const [main, more] = creatureFields(creature.stats, blaming(creature));
    const [mainOfAttack, moreOfAttack] = attack ? attackFields(attack, blaming(creature, attack)) : [[], []];
    const [calledFor, otherSaves] = saves(creature, armed);
    main.push(...calledFor);
    more.push(...otherSaves);
    const notes = notesOn(creature);
    const details = el(
      "details",
      { open: [...more, ...moreOfAttack].some((group) => group.querySelector("[aria-invalid]")) },
      el("summary", {}, el("span", { class: "link" }, notes.length ? "All stats, and notes" : "All stats")),
      compactFields(more, creature.id),
      attack && [el("h3", { class: "eyebrow" }, "This attack"), compactFields(moreOfAttack, creature.id)],
      armed && attackButtons(creature, attack),
      notes.map((note) => hint(note)),
    );
    const shown = [...main, ...(attack ? [formGroup("Attack", weaponChoice(creature))] : []), ...mainOfAttack];
    return [compactFields([...shown, ...traitFields(creature, attack)], creature.id), details];
  });
}

/**
 * Gives a function that draws the fields that are in sight, and the rest.
 * @param {Record<string, Fistful.Field>} fields
 */
function statFields(fields) {
  /** Settled until there are other values or another tab, so that typing moves no field. */
  let sorted = { values: {}, tab: "", inSight: USUAL };
  /**
   * @param {Record<string, any>} values
   * @param {ReturnType<typeof blaming>} blameFor
   */
  return (values, blameFor) => {
    if (sorted.values !== values || sorted.tab !== location.hash) {
      const own = Object.keys(values).filter((name) =>
        name === "name" ? !values.name : values[name] !== fields[name]?.default,
      );
      sorted = { values, tab: location.hash, inSight: [...USUAL, ...own] };
    }
    /** @param {string} name */
    const change = (name) => {
      // The sheet's split of the old formula into types of damage.
      if (name === "damage") delete values.damage_parts;
      changed();
    };
    return [true, false].map((wanted) => {
      const some = Object.entries(fields).filter(([name]) => sorted.inSight.includes(name) === wanted);
      return checkedFields(Object.fromEntries(some), values, change, blameFor);
    });
  };
}

/**
 * Only the server knows which blanks a rule needs filled, and what is a formula.
 * @param {Creature} creature
 * @param {Attack} [attack]
 * @returns {(stat: string) => import("../parts/fields.mjs").Blame}
 */
function blaming({ id }, attack) {
  return (stat) =>
    ({ message }) => {
      const name = creatureNames()[id];
      if (message.startsWith(`${attack ? `${name}'s ${attack.name}` : name} has no "${stat}"`)) return NEEDED;
      return (
        stat === "damage" && message.startsWith(`${name}: ${attack?.name} is left out`) && "Type dice, such as 2d6+1."
      );
    };
}

/**
 * An attack's own trait wins over its creature's, so that is the one to show and to change.
 * @param {Creature} creature
 * @param {Attack | undefined} attack
 */
function traitFields(creature, attack) {
  return checkedFields(chosenOffer().trait_fields, { ...traitsOf(creature), ...attack?.traits }, (name, value) => {
    const traits = name in (attack?.traits ?? {}) ? attack?.traits : (creature.stats.traits ??= {});
    traits[name] = value;
    changed();
  });
}

/**
 * The save that the duel's attack calls for, and the rest: its own, and blanks for those that anyone else calls for.
 * @param {Creature} creature
 * @param {boolean} armed
 */
function saves(creature, armed) {
  const { stats } = creature;
  /** @param {Attack | undefined} attack */
  const saveOf = (attack) => (attack?.save ? [String(attack.save).toLowerCase()] : []);
  const attack = creatureWith(work.duel.attacker).stats.attacks?.[chosenAttack()];
  const now = armed || !["half", "none"].includes(attack?.on_save) ? [] : saveOf(attack);
  const all = [
    ...Object.keys(stats.saves ?? {}),
    ...work.creatures.flatMap((it) => (it.stats.attacks ?? []).flatMap(saveOf)),
  ];
  /** @type {(key: string, value: Fistful.Value) => void} */
  const change = (key, value) => {
    stats.saves = { ...stats.saves, [key]: value };
    if (value === null) delete stats.saves[key];
    changed();
  };
  /** @type {(key: string) => import("../parts/fields.mjs").Blame} */
  const blame = (key) => (refusal) =>
    refusal.message.startsWith(`${creatureNames()[creature.id]} has no ${key} save`) && NEEDED;
  return [now, all.filter((key) => !now.includes(key))].map((keys) =>
    checkedFields(saveFields(keys), { ...stats.saves }, change, blame, "saves."),
  );
}

/** @param {Creature} creature */
function weaponChoice({ stats: { attacks = [] } }) {
  const names = Object.fromEntries(attacks.map(({ name }, place) => [place, name ?? "No name"]));
  return choice("Attack to use", names, chosenAttack(), (place) => {
    work.duel.attack = Number(place);
    changed();
  });
}

/**
 * @param {Creature} creature
 * @param {Attack | undefined} attack
 */
function attackButtons({ stats }, attack) {
  const attacks = stats.attacks ?? [];
  const add = () => {
    const taken = attacks.map(({ name }) => name);
    stats.attacks = [...attacks, { name: freeName("New attack", taken), damage: "1d6" }];
    work.duel.attack = attacks.length;
    changed();
  };
  const remove = () =>
    undoable(`Removed ${attack?.name ?? "the attack"}.`, () => {
      stats.attacks = attacks.filter((other) => other !== attack);
      work.duel.attack = 0;
    });
  return el(
    "div",
    { class: "row wrap" },
    attacks.length < setup.limits.attacks && button("Add an attack", add),
    attack && button("Remove this attack", remove),
  );
}

/** @param {Creature} creature */
function notesOn(creature) {
  const { notes = [], estimated = [] } = creature;
  const labels = estimated.map((key) => {
    if (key.startsWith("saves.")) return `${key.slice("saves.".length)} save`;
    const [stat, ...attack] = key
      .replace(/(^|\.)traits\./, "$1")
      .split(".")
      .reverse();
    if (!attack.length) return setup.fields[stat]?.label ?? stat;
    return `${setup.attack_fields[stat]?.label ?? stat} of ${attack.reverse().join(".")}`;
  });
  const guesses = labels.length ? [`Estimated, since the sheet does not say: ${labels.join(", ")}.`] : [];
  return [...notes.filter((note) => !unreadWeapons(creature).includes(note)), ...guesses];
}
