/** Old-School Essentials 2.2: a character's derived data, under "detailed" or "disabled" encumbrance. */

const MODIFIERS = [
  [18, 3],
  [16, 2],
  [13, 1],
  [9, 0],
  [6, -1],
  [4, -2],
];
const modifier = (score) => MODIFIERS.find(([lowest]) => score >= lowest)?.[1] ?? -3;

/** The system keeps these behind getters on a class, so they serialize to {}. */
function opaque(values) {
  class Derived {}
  for (const [key, value] of Object.entries(values))
    Object.defineProperty(Derived.prototype, key, { get: () => value });
  return new Derived();
}

function carriedWeight(items) {
  const isGear = (item) => item.type === "item" && !item.system.treasure;
  const weigh = ({ type, system }) => (system.weight ?? 0) * (type === "item" ? (system.quantity?.value ?? 1) : 1);
  const counted = items.filter((item) => !isGear(item));
  return counted.reduce((sum, item) => sum + weigh(item), items.some(isGear) ? 80 : 0);
}

function speedFactor(weight, max) {
  if (weight > max) return 0;
  return (
    [
      [max / 2, 0.25],
      [max * 0.375, 0.5],
      [max / 4, 0.75],
    ].find(([above]) => weight > above)?.[1] ?? 1
  );
}

export function prepareOse({ type, system, items }, applyEffects) {
  applyEffects();
  if (type !== "character") return;

  const score = (key) => system.scores?.[key]?.value ?? 0;
  const scores = ["str", "int", "wis", "dex", "con", "cha"].map((key) => [
    key,
    { value: score(key), bonus: 0, mod: modifier(score(key)) },
  ]);
  system.scores = opaque(Object.fromEntries(scores));

  const variant = game.settings.get("ose", "encumbranceOption");
  const [value, max] = [carriedWeight(items), system.encumbrance?.max ?? 1600];
  const slowed = variant !== "disabled" && system.config?.movementAuto !== false;
  const base = (system.movement?.base ?? 120) * (slowed ? speedFactor(value, max) : 1);
  system.encumbrance = opaque({
    variant,
    value,
    max,
    enabled: variant !== "disabled",
    encumbered: value > max,
  });
  system.movement = opaque({ base, encounter: base / 3, overland: base / 5 });

  const worn = items.filter((item) => item.type === "armor" && item.system.equipped).map((item) => item.system);
  const [armor, carried] = [worn.find((each) => each.type !== "shield"), worn.find((each) => each.type === "shield")];
  for (const [key, unarmored, sign] of [
    ["ac", 9, -1],
    ["aac", 10, 1],
  ]) {
    const [mod, shield, dex] = [system[key]?.mod ?? 0, carried?.[key].value ?? 0, system.scores.dex.mod];
    const total = (armor?.[key].value ?? unarmored) + sign * (dex + shield + mod);
    system[key] = opaque({ base: unarmored, naked: unarmored + sign * dex, shield, mod, value: total });
  }
}
