/** An attack in 1.6. The map has read all that it adds up, so only the dialog's choices and the ammunition are left. */

import { systemSetting } from "../../settings.mjs";
import { named } from "../take-over.mjs";
import { BURST_SHOTS, cannotCount, choicesOf } from "./choices.mjs";

/** @type {(actor: any, weapon: any, type: string) => import("./choices.mjs").WwnClick | null} */
export function clickInVersion1(actor, weapon, type) {
  const { ammo, burst, charges: magazine, save, trauma } = weapon.system;
  /** @param {any} item */
  const fits = ({ name, system }) => name.toLowerCase().includes(ammo.toLowerCase()) && system.charges?.value != null;
  const loaded = magazine?.decrementOnAttack;
  const supply = loaded ? weapon : ammo && actor.items.find(fits);
  const left = () => (loaded || ammo ? (supply?.system.charges.value ?? 0) : Infinity);
  // The system says that there is none.
  if (left() < 1) return null;
  const shots = loaded ? BURST_SHOTS : 1;
  const { offered, bursts, charges, added } = choicesOf({ burst: burst && left() >= shots, charge: true });
  return {
    actor,
    item: weapon.id,
    activity: type === "missile" ? "thrown" : undefined,
    choices: offered,
    cannot: cannotCount({ godbound: systemSetting("godboundDamage") }),
    rolls: () => ({
      ranged: type === "missile",
      added: added(),
      left_out: named({ charge: charges(), save, trauma: systemSetting("useTrauma") && trauma?.die }),
    }),
    spend: () => supply && supply.update({ "system.charges.value": Math.max(left() - (bursts() ? shots : 1), 0) }),
  };
}
