/** Each rule of your own has its own ticks, and the ready-made ones share a set. All share the add-ons that you wrote. */

import { adding, completed, following, isOwn, tickedOf } from "../../shared/picks.mjs";
import { setup } from "../setup.mjs";
import { work } from "./work.mjs";

/**
 * @import { Pick } from "../../shared/picks.mjs"
 * @typedef {{ ticks?: import("./work.mjs").Tick[] }} Holder
 */

/** Where a rule's ticks are kept. @returns {Holder} */
export const holderOf = (id = work.chosen) => work.rules.find((own) => own.id === id) ?? work;

/** @returns {Pick[]} */
export function picks({ ticks = [] } = holderOf()) {
  const aboutOf = (/** @type {string} */ id) => work.written[id] ?? setup.shelf.find(({ entry }) => entry === id);
  const others = Object.keys(work.written).filter((id) => !ticks.some((tick) => tick.id === id));
  const all = [...ticks, ...others.map((id) => ({ id, ticked: false, values: {} }))];
  return completed(
    setup.shelf,
    all.map((tick) => ({ ...tick, about: aboutOf(tick.id) })).filter(({ about }) => about),
  );
}

export const anyTicked = (holder = holderOf()) => tickedOf(picks(holder)).length > 0;

/** @param {Pick[]} all */
export function setPicks(all, holder = holderOf()) {
  work.written = Object.fromEntries(all.filter(isOwn).map(({ id, about }) => [id, about]));
  holder.ticks = all
    .filter((pick) => pick.ticked || isOwn(pick) || Object.keys(pick.values).length > 0)
    .map(({ id, ticked, values }) => ({ id, ticked, values }));
}

/** Whether a rule other than the chosen one has it ticked. @param {string} id */
export const isTickedElsewhere = (id) =>
  [work, ...work.rules].some((it) => it !== holderOf() && it.ticks?.some((tick) => tick.id === id && tick.ticked));

/**
 * Until the server has read it, all that is known of a new one is its text.
 * @param {string | Fistful.AddOnView} addOn A bundled one's name, or a file's text, or what the server said of either.
 * @returns {Fistful.AddOnView}
 */
export function aboutAddOn(addOn, name = "No name") {
  if (typeof addOn !== "string") return addOn;
  const known = picks().find(({ about }) => about.entry === addOn)?.about;
  return known ?? { entry: addOn, name, summary: "", source: "", group: "", options: {} };
}

/**
 * Beside those that are ticked. It gives the add-on's id.
 * @param {string | Fistful.AddOnView} addOn
 */
export function tickAddOn(addOn) {
  const about = aboutAddOn(addOn);
  setPicks(adding(picks(), about));
  return picks().find((pick) => pick.about.entry === about.entry)?.id ?? "";
}

/**
 * In place of those that are ticked.
 * @param {Fistful.AddOnView[]} addOns
 * @param {Fistful.Values} options
 */
export const tickOnly = (addOns, options) => setPicks(following(picks(), addOns, options));

/** The add-on of your own that is open in the editor. */
export const editedPick = () => picks().find((pick) => pick.id === work.editing && pick.ticked && isOwn(pick));
