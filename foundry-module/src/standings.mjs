/** What the rule says of each creature, as far as this user may know. Changes are announced as `fistful.standings`. */

import { link } from "./connection/link.mjs";
import { queryOnce } from "./connection/requests.mjs";
import { reportFailure } from "./scribe/pump.mjs";

const BATCH = 200;

/** All that were asked for or told of. @type {Map<string, Fistful.StandingView | undefined>} */
const known = new Map();
/** Those to ask about. @type {Set<string>} */
const due = new Set();
/** Those that are being asked about, and of which nothing newer has been heard. @type {Set<string>} */
const asking = new Set();
let answered = Promise.resolve();

/**
 * Undefined if it is not known yet, or is a secret, or the rule has nothing to say. The first call asks for it.
 * @param {string} combatant
 */
export function standingOf(combatant) {
  if (!known.has(combatant)) {
    known.set(combatant, undefined);
    askAbout([combatant]);
  }
  return known.get(combatant);
}

/**
 * For whoever acts on it, and so must not have one from before a reconnection. Undefined if the server did not say.
 * @param {string} combatant
 * @returns {Promise<Fistful.StandingView | undefined>}
 */
export async function currentStanding(combatant) {
  standingOf(combatant);
  for (let awaited; awaited !== answered;) await (awaited = answered);
  if (due.has(combatant)) return undefined;
  return link.setup?.keeps.standings ? known.get(combatant) : { counters: {} };
}

export function registerStandings() {
  link.on("standings", ({ combatants }) => {
    for (const each of Object.keys(combatants)) asking.delete(each);
    learn(Object.keys(combatants), combatants);
  });
  link.on("standings_due", () => askAbout(known.keys()));
  // A connection is announced again with each new rule. What was missed while away is not sent again.
  Hooks.on("fistful.connection", () => askAbout(known.keys()));
}

/** @param {Iterable<string>} combatants */
function askAbout(combatants) {
  for (const each of combatants) due.add(each);
  answered = answered.then(askDue);
}

async function askDue() {
  while (due.size && link.connected) {
    const combatants = [...due].slice(0, BATCH);
    for (const each of combatants) {
      due.delete(each);
      asking.add(each);
    }
    try {
      const answer = link.setup?.keeps.standings ? await queryOnce("standings", { combatants }) : null;
      learn([...asking], answer?.combatants ?? {});
    } catch (error) {
      // What is known of them may be out of date, so it is dropped until they change or the link is made again.
      learn([...asking], {});
      reportFailure(error);
    }
    asking.clear();
  }
}

/** @type {(combatants: string[], standings: Fistful.Standings["combatants"]) => void} */
function learn(combatants, standings) {
  const changed = combatants.filter((each) => JSON.stringify(known.get(each)) !== JSON.stringify(standings[each]));
  for (const each of changed) known.set(each, standings[each]);
  if (changed.length) Hooks.callAll("fistful.standings", changed);
}
