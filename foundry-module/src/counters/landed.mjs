/** A standing changes before its card is even posted. It shows on a token only once that card's dice have landed. */

import { diceOf, hasDiceSoNice } from "../card/landing.mjs";

/** By combatant, the dice that its latest change waits for. @type {Map<string, Promise<unknown>>} */
const waiting = new Map();
/** @type {((combatants: string[]) => void)[]} */
const listeners = [];

/** @param {string} combatant */
export const waitsForDice = (combatant) => waiting.has(combatant);

/** @param {(combatants: string[]) => void} listener Is given those whose changes may now show. */
export const whenLanded = (listener) => void listeners.push(listener);

export function registerLanded() {
  /** @type {Promise<unknown>} */
  let latest = Promise.resolve();
  // The server tells of an event first, and then of the standings that it changed.
  Hooks.on("fistful.event", ({ card }) => void (card && hasDiceSoNice() && (latest = diceOf(card))));
  Hooks.on("fistful.standings", (combatants) => {
    const dice = Promise.all([latest, ...combatants.map((each) => waiting.get(each))]).then(() => {
      const free = combatants.filter((each) => waiting.get(each) === dice && waiting.delete(each));
      for (const listener of listeners) listener(free);
    });
    for (const each of combatants) waiting.set(each, dice);
  });
}
