/** Dungeon Crawl Classics fires a hook with the terms of a roll to hit. Its own penalties for range are among them by then. */

import { isShiftHeld } from "../actions/clicks.mjs";
import { systemSetting } from "../settings.mjs";
import { t } from "../ui/words.mjs";
import { named, takeOver } from "./take-over.mjs";

/** @type {import("./take-over.mjs").Adapter} */
export const adapter = {
  install: () => void Hooks.on("dcc.modifyAttackRollTerms", onAttack),

  hooks: { NPC: "dcc.modifyAttackRollTerms" },

  methods: () => ({ rollWeaponAttack: /** @type {any} */ (CONFIG.Actor.documentClass.prototype).rollWeaponAttack }),

  async click(actor) {
    const weapon = { name: actor.name, type: "weapon", system: { toHit: "+0", damage: "1d4", melee: true } };
    const [item] = await actor.createEmbeddedDocuments("Item", [weapon]);
    return actor.rollWeaponAttack(item.id);
  },
};

/** @type {(terms: any[], actor: any, weapon: any, options: any) => boolean} */
function onAttack([action, bonus, ...modifiers], actor, weapon, options) {
  if (options.fistfulHandedBack) return true;
  const dice = [action, ...(action.presets ?? [])].map(({ formula }) => [formula, formula]);
  const die = { label: t("FISTFUL.sheet.actionDie"), choices: Object.fromEntries(dice), value: action.formula };
  const { melee, critRange, twoWeaponCritOnMaxDie, subdual } = weapon.system;
  const ranged = melee === false;
  const adjustment = actor.isNPC && actor.system.details.attackDamageBonus?.[ranged ? "missile" : "melee"]?.adjustment;
  // The map has read a monster's own adjustment, so it belongs to the sheet's bonus.
  const label = game.i18n.localize(ranged ? "DCC.MissileAttackAdjustment" : "DCC.MeleeAttackAdjustment");
  const [own, added] = [true, false].map((isOwn) => modifiers.filter((it) => (it.label === label) === isOwn));
  return !takeOver({
    actor,
    item: weapon.id,
    dialog: Boolean(options.showModifierDialog) || isShiftHeld(),
    choices: [die],
    rolls: () => ({
      ranged,
      to_hit: [die.value, ...[bonus, ...own].map(({ formula }) => formula)].join("+"),
      damage: [damageOf(actor, weapon, options), parseInt(adjustment)].filter(Boolean).join("+"),
      deed: true,
      // As on a d20, whatever the die.
      critical_on: twoWeaponCritOnMaxDie ? 20 : parseInt(critRange || actor.system.details.critRange) || 20,
      added: added.map((it) => ({ label: it.label || t("FISTFUL.strike.unlabeled"), to_hit: String(it.formula) })),
      left_out: named({
        backstab: options.backstab,
        subdual,
        actionDice: systemSetting("multipleActionDice") && systemSetting("trackActionDiceInCombat") && game.combat,
        fleetingLuck: systemSetting("enableFleetingLuck") && actor.isPC,
        friendlyFire: systemSetting("automateFriendlyFire") && ranged,
      }),
    }),
    rollAsUsual: () => actor.rollWeaponAttack(weapon.id, { ...options, fistfulHandedBack: true }),
  });
}

/** @type {(actor: any, weapon: any, options: any) => string} */
function damageOf(actor, { system: { damage = "", damageWeapon, backstabDamage } }, { backstab }) {
  const stab = () => (damageWeapon?.trim() ? damage.replace(damageWeapon, backstabDamage) : backstabDamage);
  return (backstab && backstabDamage ? stab() : damage).replaceAll("@ab", actor.system.details.attackBonus);
}
