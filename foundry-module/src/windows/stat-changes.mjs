/** Hearing that some creature's stats have changed, which outdates whatever was worked out from them. */

const CHANGES = ["put_combatant", "set_stat", "set_overrides", "add_attack", "remove_attack", "set_two_weapons"];

/** Gives a function that stops listening. @param {() => unknown} heard */
export function onStatChange(heard) {
  const id = Hooks.on("fistful.event", ({ type }) => void (CHANGES.includes(type) && heard()));
  return () => Hooks.off("fistful.event", id);
}
