/** Sending sheets to the server. Each is read at the moment that it is sent, so they arrive in order. */

import { link } from "../link.mjs";
import { interrupted } from "../requests.mjs";
import { actorOf, combatantsOf, tokensOf } from "../tokens.mjs";
import { messageOf, Refusal } from "../words.mjs";
import { markDead } from "./markers.mjs";
import { sheetOf, trim } from "./trim.mjs";

// Between batches the page draws and other commands get through, so a crowded scene does not stall play.
const BATCH = 10;

/** @typedef {import("./term.mjs").Term} Term */

export function combatantsInUse() {
  const viewed = game.users.filter((user) => user.active).map((user) => user.viewedScene);
  const scenes = game.scenes.filter((scene) => scene.active || scene.isView || viewed.includes(scene.id));
  return combatantsOf(scenes.flatMap((scene) => scene.tokens.contents));
}

/**
 * Send those that changed, and remove those that are gone. One bad sheet never costs the others.
 * @param {Term} term
 * @param {Iterable<string>} combatants
 * @returns {Promise<string[]>} Why each sheet that was refused was refused.
 */
export async function sendSheets(term, combatants) {
  const waiting = [...new Set(combatants)];
  /** @type {string[]} */
  const problems = [];
  /** @param {unknown} error */
  const note = (error) => (interrupted(error) ? Promise.reject(error) : problems.push(messageOf(error)));
  while (waiting.length) await Promise.all(waiting.splice(0, BATCH).map((each) => sendSheet(term, each).catch(note)));
  return problems;
}

/**
 * @param {Term} term
 * @param {string} combatant
 */
async function sendSheet(term, combatant) {
  const actor = actorOf(combatant);
  if (!actor) return remove(term, combatant);
  const profile = link.setup?.profile;
  if (!profile) return;
  const tokens = tokensOf(actor);
  const players = game.users.filter((user) => !user.isGM && actor.testUserPermission(user, "OWNER"));
  const fields = {
    combatant,
    system: game.system.id,
    actor: { ...trim(actor, profile), prototypeToken: { width: (tokens[0] ?? actor.prototypeToken).width } },
    owners: players.map((user) => user.id),
    // An actor that is on no map is nobody's business yet.
    hidden: !tokens.length,
    tokens: Object.fromEntries(
      tokens.map(({ uuid, name, hidden }) => [uuid, { name: name.slice(0, 200) || "?", hidden }]),
    ),
    family: (actor.token?.baseActor ?? actor).uuid,
    sheet: sheetOf(actor, profile),
  };
  const json = JSON.stringify(fields);
  if (term.watched.get(combatant) === json) return;
  term.watched.set(combatant, json);
  try {
    await markDead(actor, await term.send("command", "put_combatant", { ...fields, term: term.number }));
  } catch (error) {
    // Still watched, so that mending the sheet sends it again.
    term.watched.set(combatant, "");
    throw error;
  }
}

/**
 * @param {Term} term
 * @param {string} combatant
 */
async function remove(term, combatant) {
  term.watched.delete(combatant);
  await term.send("command", "remove_combatant", { combatant }).catch(unlessUnknown);
}

/**
 * Report hit points at once, whoever changed them. The server decides what the change means.
 * @param {Term} term
 * @param {string} combatant
 * @param {boolean} crossed
 */
export async function reportHitPoints(term, combatant, crossed = false) {
  const actor = actorOf(combatant);
  if (!actor || !link.setup) return;
  const fields = { combatant, sheet: sheetOf(actor, link.setup.profile), crossed, term: term.number };
  await markDead(actor, await term.send("command", "report_sheet", fields).catch(unlessUnknown));
}

/** A sheet that could not be read never reached the server. @param {unknown} error */
function unlessUnknown(error) {
  if (error instanceof Refusal && error.code === "unknown_combatant") return {};
  throw error;
}
