/** Offering the GM an add-on that a creature on the scene calls for: once beside the light, and always in Readiness. */

import { link } from "../connection/link.mjs";
import { command, query } from "../connection/requests.mjs";
import { offeredAddOns, worldKey } from "../settings.mjs";
import { el, hint } from "../shared/dom.mjs";
import { combatantsOf } from "../tokens.mjs";
import { button } from "../ui/button.mjs";
import { Refusal, t } from "../ui/words.mjs";
import { onStatChange } from "./stat-changes.mjs";
import { buttonRow, openWindow } from "./window.mjs";

// A scene's sheets arrive one by one.
const SETTLE_MS = 500;

/** @type {Fistful.Suggestion[]} */
let latest = [];
let redraw = () => {};

/** In this browser, since players can read the world's settings, and an offer gives away what lies in wait. */
const offered = () => offeredAddOns.get(worldKey())?.split(" ") ?? [];
const unoffered = () => latest.filter(({ add_on }) => !offered().includes(add_on));

export async function suggestedHere() {
  const combatants = combatantsOf((canvas.scene ?? game.scenes.active)?.tokens ?? []).slice(0, 1000);
  return combatants.length ? (await query("suggest_add_ons", { combatants })).suggestions : [];
}

/** @param {() => void} drawOffer */
export function registerSuggestions(drawOffer) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let settling;
  redraw = drawOffer;
  const look = () => {
    clearTimeout(settling);
    settling = setTimeout(async () => {
      latest = link.connected && link.gm ? await suggestedHere().catch(() => []) : [];
      redraw();
    }, SETTLE_MS);
  };
  Hooks.on("fistful.connection", look);
  Hooks.on("canvasReady", look);
  onStatChange(() => link.gm && look());
}

/** It asks for no attention, and is gone for good once it has been opened. */
export function offerButton() {
  const names = unoffered().map(({ name }) => name);
  const label = t("FISTFUL.suggest.offer", { names: names.join(", ") });
  return (
    names.length > 0 && button(el("span", {}, label), openOffer, { id: "fistful-offer", name: "offer", title: label })
  );
}

async function openOffer() {
  const ids = unoffered().map(({ add_on }) => add_on);
  await offeredAddOns.set(worldKey(), [...offered(), ...ids].join(" "));
  redraw();
  const load = async () => (await suggestedHere()).filter(({ add_on }) => ids.includes(add_on));
  /** @type {Parameters<typeof openWindow<Fistful.Suggestion[]>>[0]["draw"]} */
  const draw = (suggestions, window) => [
    suggestionList(suggestions, () => suggestions.length === 1 && window.close()),
    hint(t("FISTFUL.suggest.once")),
    buttonRow(button(t("FISTFUL.suggest.decline"), () => window.close())),
  ];
  await openWindow({ load, draw }, "suggestions", t("FISTFUL.suggest.title"), 520, ["fistful.connection"]);
}

/**
 * @param {Fistful.Suggestion[]} suggestions
 * @param {() => unknown} [onTicked]
 */
export function suggestionList(suggestions, onTicked) {
  const lines = suggestions.map(({ add_on, name, summary, trait, creatures }) => {
    const who = creatures.length > 3 ? `${creatures.slice(0, 3).join(", ")}…` : creatures.join(", ");
    const about = el("span", {}, el("strong", {}, t("FISTFUL.suggest.why", { who, trait })), el("br"), summary);
    const tick = button(t("FISTFUL.suggest.tick", { name }), () => playWith(add_on).then(onTicked));
    return el("li", { "data-key": add_on }, about, tick);
  });
  return lines.length > 0 && el("ul", { class: "fistful-list" }, lines);
}

/** @param {string} addOn */
async function playWith(addOn) {
  // Asked afresh, since a second tick may come before the news of the first.
  const { gm, variant, file, options, name, add_ons } = await query("setup", {});
  if (!gm) throw new Refusal("unapproved", link.explanation);
  const all = [...add_ons.map(({ entry }) => entry), addOn];
  await command("set_rule", { ...(file ? { file } : { variant }), options, name, add_ons: all });
}
