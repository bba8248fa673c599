/** An attack in 2.0, whose `assembleAttack` gives the formulas with every focus and effect in them. */

import { systemSetting } from "../../settings.mjs";
import { targetedTokens } from "../../tokens.mjs";
import { t } from "../../ui/words.mjs";
import { named } from "../take-over.mjs";
import { BURST_SHOTS, cannotCount, choicesOf } from "./choices.mjs";

// With Shocking Assault every foe counts as unarmored, so the Shock reaches any armor class.
const UNARMORED = 10;
const ANY_AC = 99;

/** @type {(dice: any, actor: any, weapon: any) => import("./choices.mjs").WwnClick | null} */
export function clickInVersion2(dice, actor, weapon) {
  const { system } = weapon;
  const [supply, npc] = [supplyOf(weapon), ["monster", "npc"].includes(actor.type)];
  // The system says that there is none.
  if (supply.left() < 1) return null;
  const charged = actor.effects.some((/** @type {any} */ effect) => effect.getFlag("wwn", "charge"));
  const possible = { burst: system.burst && supply.left() >= BURST_SHOTS, charge: !npc && !charged };
  const { offered, bursts, charges, added } = choicesOf(possible);
  const choices = { melee: t("FISTFUL.sheet.melee"), ranged: t("FISTFUL.sheet.ranged") };
  const kind = { label: t("FISTFUL.sheet.mode"), choices, value: system.melee ? "melee" : "ranged" };
  const unsure = Boolean(system.melee && system.missile);
  return {
    actor,
    item: weapon.id,
    choices: unsure ? [kind, ...offered] : offered,
    unsure,
    cannot: cannotCount(hindrances(actor, weapon)),
    rolls: () => ({ ...rollsOf(dice, actor, weapon, kind.value), added: added() }),
    async spend() {
      await supply.take(bursts() ? BURST_SHOTS : 1);
      if (npc) await weapon.update({ "system.counter.value": (weapon.system.counter?.value ?? 0) - 1 });
      if (charges()) await actor.applyChargeEffect();
    },
  };
}

/** @type {(dice: any, actor: any, weapon: any, attackKind: string) => Fistful.SheetRolls} */
function rollsOf(dice, actor, weapon, attackKind) {
  const { attack, damage, shock } = dice.assembleAttack(actor, weapon, { attackKind });
  /** @param {any} parts */
  const filled = (parts) => Roll.replaceFormulaData(parts.formula(), actor.getRollData(), { missing: "0" });
  const [{ combat }, { shockAcValue, save, trauma }] = [actor.system, weapon.system];
  const ranged = attackKind === "ranged";
  const missDamage = ranged ? combat.rangeMissDamage : combat.meleeMissDamage || combat.punchMissDamage;
  return {
    ranged,
    to_hit: filled(attack),
    damage: filled(damage),
    shock: shock && !targets().every(ignoresShock) ? filled(shock) : "0",
    shock_ac: isOn(combat.treatAllMeleeAsAcTen) && shockAcValue >= UNARMORED ? ANY_AC : shockAcValue,
    left_out: named({ missDamage, save, trauma: systemSetting("useTrauma") && trauma?.die }),
  };
}

/** What decides whether it hits, or for how much, and has no place in a rule. @type {(actor: any, weapon: any) => Record<string, unknown>} */
function hindrances({ system: { combat = {} } }, { system: weapon }) {
  const theirs = targets().map(({ system }) => system.combat ?? {});
  const items = targets().flatMap((target) => target.items.contents);
  const worn = items.filter(({ type, system }) => type === "armor" && system.equipped).map(({ system }) => system);
  const advanced = weapon.firearm || weapon.tl >= 4 || isOn(combat.meleeCountsAsTl4);
  return {
    godbound: systemSetting("godboundDamage"),
    shockImmunity: targets().some(ignoresShock) && !targets().every(ignoresShock),
    techLevel:
      targets().some(({ type }) => type === "powerArmor") ||
      (!(weapon.tl >= 4) && (worn.some((it) => it.powered) || theirs.some((it) => isOn(it.immuneToPrimitiveWeapons)))),
    piercing: worn.some((it) => !it.magical && (weapon.tags?.includes("AP") || (advanced && !(it.tl > 2)))),
    rangedAc:
      systemSetting("separateRangedAC") &&
      (weapon.missile || !weapon.melee) &&
      theirs.some(({ ac }) => ac?.ranged?.value !== ac?.melee?.value),
    // It needs the system's own record of who has attacked whom.
    savageFray:
      game.combat && (isOn(combat.endOfTurnAdjacentShock) || theirs.some((it) => isOn(it.missAfterFirstMeleeHit))),
  };
}

const targets = () => /** @type {any[]} */ (targetedTokens().flatMap((token) => token.actor ?? []));

/** @param {any} actor */
const ignoresShock = ({ system }) => Boolean(system.combat?.immuneToShock);

/** An effect may set a switch to a text. @param {unknown} flag */
const isOn = (flag) => Boolean(flag) && !["false", "0"].includes(String(flag));

/**
 * A magazine's charges, or the linked ammunition's charges or quantity.
 * @type {(weapon: any) => {left: () => number, take: (shots: number) => unknown}}
 */
function supplyOf(weapon) {
  const { ammoMode, linkedAmmo } = weapon.system;
  if (!["magazine", "linked"].includes(ammoMode)) return { left: () => Infinity, take: () => null };
  const item = ammoMode === "magazine" ? weapon : linkedAmmo;
  const path = item === weapon || item?.system.charges?.max > 0 ? "system.charges.value" : "system.quantity";
  const left = () => (item ? Number(foundry.utils.getProperty(item, path)) || 0 : 0);
  return { left, take: (shots) => item.update({ [path]: Math.max(left() - shots, 0) }) };
}
