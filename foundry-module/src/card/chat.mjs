/** A chat message holds what everyone may see. This draws over it what this user may see. */

import { link } from "../connection/link.mjs";
import { queryOnce } from "../connection/requests.mjs";
import { t } from "../ui/words.mjs";
import { controlsFor } from "./corrections.mjs";
import { addsDice, diceOf } from "./landing.mjs";
import { isPaidBy, offersOn, withoutOffers } from "./offers.mjs";
import { renderCard } from "../shared/card.mjs";
import { whenReleased } from "../shared/hands.mjs";
import { redraw } from "../shared/redraw.mjs";
import { keepingChatAtEnd } from "./scroll.mjs";

/** This user's view of each card, by message id; null for one that they may not see. @type {Map<string, Fistful.Card | null>} */
const cards = new Map();
/** Where each message is on show: the log, a pop-out, another window. @type {Map<string, WeakRef<HTMLElement>[]>} */
const shown = new Map();
/** The rows that the user has opened, which a redraw must not shut. @type {Set<string>} */
const opened = new Set();
/** Messages that this user's choice has outdated, and that only a GM may change. @type {Set<string>} */
const behind = new Set();
/** How each card read before a correction whose dice are still in the air. @type {Map<string, Fistful.Card>} */
const heldBack = new Map();

export function registerChat() {
  Hooks.on("renderChatMessageHTML", (message, html) => {
    if (!message.id || !message.getFlag("fistful", "event") || !message.isContentVisible) return;
    shown.set(message.id, [...(shown.get(message.id) ?? []).slice(-5), new WeakRef(html)]);
    refresh(message.id);
  });
  Hooks.on("deleteChatMessage", ({ id }) => void (id && shown.delete(id) && cards.delete(id)));
  Hooks.on("fistful.event", ({ card, revised = [], lapsed }) => {
    if (card && addsDice(card)) holdBack(card);
    for (const each of card ? [card, ...revised] : revised) learn(each.id, each);
    for (const [id, each] of lapsed ? cards : []) {
      if (each && !each.corrects && lapsed?.includes(each.event)) learn(id, withoutOffers(each));
    }
  });
  Hooks.on("fistful.standings", (combatants) => {
    for (const [id, card] of cards) if (card && isPaidBy(card, combatants)) draw(id);
  });
  // A private card's message reads the same before and after, and so is never updated.
  Hooks.on("userConnected", ({ isGM }, connected) => void (isGM && connected && [...behind].forEach(caughtUp)));
  Hooks.on("updateChatMessage", ({ id }) => void (id && caughtUp(id)));
  let wasConnected = false;
  Hooks.on("fistful.connection", () => {
    if (link.connected && !wasConnected) {
      // Our rights, or the log itself, may have changed while we were away.
      cards.clear();
      for (const id of shown.keys()) refresh(id);
    }
    wasConnected = link.connected;
  });
}

/** Dice So Nice hides a new message until its dice land, but not one that gains some. @param {Fistful.Card} card */
async function holdBack(card) {
  const before = heldBack.get(card.id) ?? cards.get(card.id);
  if (before) heldBack.set(card.id, withoutOffers(before));
  await diceOf(card);
  if (heldBack.delete(card.id)) draw(card.id);
}

/** Says on its card that the sheets have yet to hear of a choice. @param {string} id */
export function markPending(id) {
  behind.add(id);
  draw(id);
}

/** @param {string} id */
function caughtUp(id) {
  if (behind.delete(id)) draw(id);
}

/** @param {string} id */
async function refresh(id) {
  if (cards.has(id)) return draw(id);
  if (!link.connected) return;
  const event = game.messages.get(id)?.getFlag("fistful", "event");
  if (!event) return;
  // If this fails, the message's own content stays on show.
  const answer = await queryOnce("card", { event }).catch(() => null);
  // Anyone can write a flag, and numbers repeat after a restore, so the ids must agree.
  if (answer && !cards.has(id)) learn(id, answer.card?.id === id ? answer.card : null);
}

/**
 * @param {string} id
 * @param {Fistful.Card | null} card
 */
function learn(id, card) {
  cards.set(id, card);
  draw(id);
}

/** @param {string} id */
function draw(id) {
  const elements = (shown.get(id) ?? []).flatMap((reference) => reference.deref() ?? []);
  for (const html of elements) whenReleased(html, () => drawOver(html, id));
}

/**
 * @param {HTMLElement} html
 * @param {string} id
 */
function drawOver(html, id) {
  const [card, content] = [heldBack.get(id) ?? cards.get(id), html.querySelector(".message-content")];
  if (!card || !content) {
    // A restore may have given its number to another event, which these would then correct.
    for (const controls of html.querySelectorAll(".fistful-controls, .fistful-offers")) controls.remove();
    return;
  }
  const element = renderCard(card, {
    t,
    pending: behind.has(id) || game.messages.get(id)?.getFlag("fistful", "pending"),
    controls: (strike) => controlsFor(card, strike),
    offers: (row) => offersOn(card, row),
  });
  for (const [index, row] of element.querySelectorAll("details").entries()) {
    const key = `${id} ${index}`;
    row.open = opened.has(key);
    row.addEventListener("toggle", () => (row.open ? opened.add(key) : opened.delete(key)));
  }
  // Other modules listen on the element that the hook gives them, so that very one must be shown.
  element.dataset.key = foundry.utils.randomID();
  Hooks.callAll("fistful.renderCard", card, element);
  const place = () => redraw(content, () => element);
  if (html.isConnected) keepingChatAtEnd(place);
  else place();
}
