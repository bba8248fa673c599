/** Reading an actor by the paths that the server names. This is all that the module knows of a game system. */

import { systemSetting } from "../settings.mjs";

/**
 * Only what the server's reader uses: a high-level character is hundreds of kilobytes whole.
 * @param {Actor.Implementation} actor
 * @param {Fistful.Profile} profile
 */
export function trim(actor, profile) {
  const items = actor.items.filter((item) => profile.item_types.includes(item.type));
  return {
    ...pick(actor.toObject(), profile.stored),
    live: { ...pick(actor, profile.live), statuses: conditionsOf(actor), systemVersion: game.system.version },
    settings: Object.fromEntries(profile.settings.map((key) => [key, systemSetting(key)])),
    items: items.flatMap((item) => trimItem(item, profile)),
  };
}

/**
 * As much of the item as the reader has a use for.
 * @param {Item.Implementation} item
 * @param {Fistful.Profile} profile
 */
function trimItem(item, profile) {
  const source = item.toObject();
  const filters = Object.entries(profile.item_filters[item.type] ?? {});
  const passes = filters.some(([path, pattern]) => valuesAt(source, path.split(".")).some(matches(pattern)));
  const outline = profile.item_outlines[item.type];
  if (filters.length && !passes) return outline ? [withoutBlanks(pick(source, outline))] : [];
  const picked = pick(source, profile.item_stored);
  const [path, pattern] = [profile.description_path.split("."), profile.descriptions[item.type]];
  const [description] = valuesAt(source, path);
  if (pattern !== undefined && typeof description === "string") {
    // Cut between characters, since half of an emoji is not valid text.
    const start = [...description.slice(0, 2 * profile.description_length)].slice(0, profile.description_length);
    const only = path.reduceRight((value, key) => ({ [key]: value }), /** @type {unknown} */ (start.join("")));
    if (matches(pattern)(start.join(""))) copy(only, path, picked);
  }
  return [{ ...withoutBlanks(picked), live: pick(item, profile.item_live) }];
}

/**
 * Half of a dnd5e item is fields that were left empty. A live blank stays, since it hides what is stored.
 * @param {any} value
 * @returns {any}
 */
function withoutBlanks(value) {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isObject(value)) return value;
  const isBlank = (/** @type {unknown} */ it) => it === null || it === "" || (isObject(it) && !Object.keys(it).length);
  const entries = Object.entries(value).map(([key, each]) => [key, withoutBlanks(each)]);
  return Object.fromEntries(entries.filter(([, each]) => !isBlank(each)));
}

/** @type {(pattern: string) => (value: unknown) => boolean} */
const matches = (pattern) => (value) => new RegExp(pattern, "i").test(String(value));

/**
 * @param {unknown} source
 * @param {string[]} path A `*` stands for every key.
 * @returns {unknown[]}
 */
function valuesAt(source, [key, ...rest]) {
  if (key === undefined) return source === undefined || source === null ? [] : [source];
  if (!isObject(source)) return [];
  return (key === "*" ? Object.values(source) : [source[key]]).flatMap((value) => valuesAt(value, rest));
}

/**
 * The dead marker is left out: we set it ourselves, so a killing blow would send the whole sheet again.
 * @param {Actor.Implementation} actor
 */
const conditionsOf = (actor) => [...actor.statuses].filter((status) => status !== CONFIG.specialStatusEffects.DEFEATED);

/**
 * The hit points on a sheet, and the flag that our last write left there. A blank is null, and never zero.
 * @param {Actor.Implementation} actor
 * @param {Fistful.Profile} profile
 * @returns {Required<Omit<Fistful.SheetHealth, "edit">>}
 */
export function sheetOf(actor, profile) {
  const mark = actor.getFlag("fistful", "mark");
  return {
    hp: wholeNumber(profile.hp_stored ? actor.toObject() : actor, profile.hp_path),
    temp: wholeNumber(actor, profile.temp_path) ?? 0,
    mark: typeof mark === "string" ? mark.slice(0, 1000) : null,
  };
}

/**
 * @param {unknown} source
 * @param {string | null} path
 */
export function wholeNumber(source, path) {
  const value = path?.split(".").reduce(member, source);
  const number = typeof value === "string" && value.trim() ? Number(value) : value;
  return typeof number === "number" && Math.abs(number) <= 1e6 ? Math.trunc(number) : null;
}

/**
 * A map may come from anyone, so a write must never take the place of words, or of a whole part of a sheet.
 * @param {Actor.Implementation} actor
 * @param {string} path
 */
export function isPlaceForNumber(actor, path) {
  const keys = path.split(".");
  const parent = keys.slice(0, -1).reduce(member, actor);
  const value = member(parent, keys.at(-1) ?? "") ?? 0;
  return isObject(parent) && ["number", "string"].includes(typeof value) && !Number.isNaN(Number(value));
}

/**
 * @param {object} source
 * @param {string[]} paths
 */
function pick(source, paths) {
  /** @type {Record<string, any>} */
  const picked = {};
  for (const path of paths) copy(source, path.split("."), picked);
  return picked;
}

/**
 * @param {any} source
 * @param {string[]} path A `*` stands for every key.
 * @param {Record<string, any>} target
 */
function copy(source, [key, ...rest], target) {
  for (const [name, value] of key === "*" ? entriesOf(source) : [[key, member(source, key)]]) {
    if (value === undefined || name === "__proto__") continue;
    if (!rest.length) target[name] = value instanceof Set ? [...value] : value;
    else if (isObject(value)) copy(value, rest, Object.hasOwn(target, name) ? target[name] : (target[name] = {}));
  }
}

/** @type {(value: unknown) => value is Record<string, any>} */
const isObject = (value) => typeof value === "object" && value !== null;

/** @type {(source: unknown, key: string) => any} */
const member = (source, key) => (isObject(source) && key in source ? source[key] : undefined);

/** @type {(source: any) => [string, any][]} */
const entriesOf = (source) =>
  typeof member(source, "entries") === "function" ? [...source.entries()] : Object.entries(source);
