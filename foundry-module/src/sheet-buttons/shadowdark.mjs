/** Shadowdark 4 fires a hook after its own dialog, with formulas that have every talent and choice in them. */

import { chosenVisibility, systemSetting } from "../settings.mjs";
import { named, takeOver } from "./take-over.mjs";

const dice = () => /** @type {any} */ (globalThis).shadowdark?.dice;

/** @type {import("./take-over.mjs").Adapter} */
export const adapter = {
  install() {
    Hooks.on("SD-NPC-Attack", onAttack);
    Hooks.on("SD-Player-Attack", onAttack);
  },

  hooks: { NPC: "SD-NPC-Attack", Player: "SD-Player-Attack" },

  methods: () => ({
    rollFromConfig: dice()?.rollFromConfig,
    applyExploding: dice()?.applyExploding,
    reduceAmmunition: /** @type {any} */ (CONFIG.Item.documentClass.prototype).reduceAmmunition,
  }),

  async click(actor) {
    const npc = actor.type === "NPC";
    const system = npc ? { ranges: ["close"] } : { damage: { oneHanded: "d4" }, ammoClass: "" };
    const type = npc ? "NPC Attack" : "Weapon";
    const [item] = await actor.createEmbeddedDocuments("Item", [{ name: actor.name, type, system }]);
    return actor.system.rollAttack(npc ? item.id : item.uuid, { skipPrompt: true });
  },
};

/** @param {any} config */
function onAttack(config) {
  // Its `actorId` is the same for every token of one actor.
  const weapon = /** @type {any} */ (fromUuidSync(config.itemUuid));
  if (!["Weapon", "NPC Attack"].includes(weapon?.type)) return true;
  const { actor, usesAmmunition } = weapon;
  const { attack, mainRoll, rollMode } = config;
  const ammunition = usesAmmunition && ammunitionOf(weapon, attack.selectedAmmunition);
  // The system says that there is none.
  if (usesAmmunition && !(ammunition?.system.quantity > 0)) return true;
  const spend = async () => ammunition && ammunition.reduceAmmunition(1);
  const advantage = Number(mainRoll.advantage ?? 0);
  return !takeOver({
    actor,
    item: weapon.id,
    activity: attack.type === "ranged" ? "thrown" : undefined,
    dialog: false,
    toggles: advantage > 0 ? ["advantage"] : advantage < 0 ? ["disadvantage"] : [],
    visibility: rollMode && !config.skipPrompt ? chosenVisibility(rollMode) : undefined,
    rolls: () => rollsOf(config, actor),
    spend,
    rollAsUsual: () => spend().then(() => dice().rollFromConfig(config)),
  });
}

/** @type {(weapon: any, chosen?: any) => any} */
const ammunitionOf = ({ actor, system }, chosen) =>
  chosen ? fromUuidSync(chosen) : actor.ammunitionItems(system.ammoClass)[0];

/** @type {(config: any, actor: any) => Fistful.SheetRolls} */
function rollsOf({ attack, mainRoll, damageRoll }, actor) {
  /** @param {unknown} formula */
  const filled = (formula) => Roll.replaceFormulaData(String(formula ?? ""), actor.getRollData(), { missing: "0" });
  const damage = filled(damageRoll?.formula);
  return {
    ranged: attack.type === "ranged",
    to_hit: filled(mainRoll.formula),
    damage: systemSetting("useMomentumMode") ? dice().applyExploding(damage) : damage,
    critical_on: Number(mainRoll.criticalSuccessAt) || null,
    left_out: named({
      criticalDamage: Number(damageRoll?.criticalMultiplier ?? 2) !== 2,
      fumbleRange: Number(mainRoll.criticalFailureAt ?? 1) !== 1,
    }),
  };
}
