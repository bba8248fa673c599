/** Waiting for Dice So Nice, so that no bar or skull gives a roll away while its dice still tumble. */

import { overhear, within } from "../waiting.mjs";
import { moreRolls } from "./rolls.mjs";
import { keepingChatAtEnd } from "./scroll.mjs";

// If the dice are not in the air by then, this user has them switched off or the tab out of sight, where Dice So Nice
// only queues them. Others' have had time to land.
const START_MS = 2500;
const LAND_MS = 6000;

/** @type {Map<string, Promise<unknown>>} */
const inTheAir = new Map();
/** @type {Set<string>} */
const started = new Set();
/** Whether each message's dice did land. One whose dice never did stays here. @type {Map<string, Promise<boolean>>} */
const endings = new Map();

export const hasDiceSoNice = () => "dice3d" in game && Boolean(game.dice3d);

/** Resolves when that message's dice have landed, or have had long enough. @param {string} messageId */
export const landed = (messageId) => inTheAir.get(messageId) ?? Promise.resolve();

/** Whether this correction brings dice that its message has yet to throw. @param {Fistful.Card} card */
export function addsDice(card) {
  const message = hasDiceSoNice() && card.visibility === "public" && game.messages.get(card.id);
  return message ? "rolls" in moreRolls(message, card) : false;
}

/** As `landed`, for a card of which the server has only just told. @param {Fistful.Card} card */
export async function diceOf(card) {
  const hook = game.messages.has(card.id) ? addsDice(card) && "updateChatMessage" : "createChatMessage";
  const isOurs = (/** @type {{id: string}} */ message) => message.id === card.id;
  if (hook) await overhear(hook, isOurs, () => {});
  await landed(card.id);
}

export function registerLanding() {
  Hooks.on("diceSoNiceRollStart", (id) => void started.add(id));
  Hooks.on("createChatMessage", (message) => watch(message));
  Hooks.on("updateChatMessage", (message, changes) => void ("rolls" in changes && watch(message)));
  Hooks.on("renderChatMessageHTML", ({ id }, html) => {
    endings.get(id ?? "")?.then((heard) => heard || keepingChatAtEnd(() => reveal(html)));
  });
}

/** @param {ChatMessage.Implementation} message */
function watch(message) {
  const { id } = message;
  if (!id || !hasDiceSoNice() || !message.isRoll || !message.getFlag("fistful", "event")) return;
  const isOurs = (/** @type {string} */ done) => done === id;
  const finished = overhear("diceSoNiceRollComplete", isOurs, () => {}, LAND_MS).then((heard) => {
    inTheAir.delete(id);
    started.delete(id);
    if (heard) endings.delete(id);
    return Boolean(heard);
  });
  const late = () => (started.has(id) && !document.hidden ? finished : null);
  endings.set(id, finished);
  inTheAir.set(id, within(START_MS, finished, late));
}

/** Dice So Nice hides a card until its dice land, and would hide this one for good. @param {HTMLElement} html */
function reveal(html) {
  html.style.setProperty("display", "flex", "important");
}
