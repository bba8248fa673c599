/** A double for Dice So Nice, whose animations a test can slow, land or jam. */

import { standin, strict } from "./strict.mjs";

const inTheAir = new Set();
const hiddenMessages = new Set();

const dice = (standin.dice = {
  shown: [],
  /** Milliseconds, or null to wait for `land`. */
  duration: 50,
  jammed: false,
  /** Its setting to show no dice for a speaker whom no player owns. */
  hidesNpcRolls: false,
  land: () => inTheAir.forEach((land) => land()),
});

async function animate(rolls) {
  if (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve));
  dice.shown.push(rolls.flatMap((roll) => roll.dice).flatMap((die) => die.results.map((each) => each.result)));
  return new Promise((resolve) => {
    if (dice.jammed) {
      dice.jammed = false;
      return;
    }
    const land = () => inTheAir.delete(land) && resolve(true);
    inTheAir.add(land);
    if (dice.duration !== null) setTimeout(land, dice.duration);
  });
}

async function animateMessage(message) {
  if (!game.dice3d || !message.isContentVisible || !message.rolls[0]?.dice.length) return;
  hiddenMessages.add(message.id);
  Hooks.callAll("diceSoNiceRollStart", message.id, { roll: message.rolls[0], user: message.author });
  const actor = ChatMessage.getSpeakerActor(message.speaker);
  await (dice.hidesNpcRolls && actor && !actor.hasPlayerOwner ? null : animate(message.rolls));
  hiddenMessages.delete(message.id);
  for (const each of document.querySelectorAll(`[data-message-id="${message.id}"]`)) each.classList.remove("dsn-hide");
  if (ui.chat.isAtBottom || message.isAuthor) ui.chat.scrollBottom();
  Hooks.callAll("diceSoNiceRollComplete", message.id);
}

const dice3d = strict("game.dice3d", {
  showForRoll: (roll) => animate([roll]),

  /** In many releases this only listens, so it never resolves if the dice have landed or never flew. */
  waitFor3DAnimationByMessageID: (id) =>
    new Promise((resolve) => Hooks.on("diceSoNiceRollComplete", (done) => void (done === id && resolve(true)))),
});

/** It throws the rolls that an update adds, with the same hooks, and hides only Foundry's own boxes for them. */
async function animateAddedRolls(message, _, { dsnCountAddedRoll: added = 0 }) {
  if (!game.dice3d || !message.isContentVisible || added <= 0) return;
  Hooks.callAll("diceSoNiceRollStart", message.id, { roll: message.rolls.at(-added), user: message.author });
  await animate(message.rolls.slice(-added));
  Hooks.callAll("diceSoNiceRollComplete", message.id);
}

export function installDiceSoNice() {
  Hooks.on("preUpdateChatMessage", (message, { rolls }, options) => {
    if (rolls) options.dsnCountAddedRoll = rolls.length - message.rolls.length;
  });
  Hooks.on("updateChatMessage", animateAddedRolls);
  Hooks.on("createChatMessage", animateMessage);
  Hooks.on(
    "renderChatMessageHTML",
    (message, html) => void html.classList.toggle("dsn-hide", hiddenMessages.has(message.id)),
  );
  Hooks.once("ready", () => {
    game.dice3d = dice3d;
    Hooks.callAll("diceSoNiceReady", dice3d);
  });
}
