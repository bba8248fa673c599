/** The rule that is being looked at, and those that were made here. */

import { mistakeIn } from "../../shared/formula-box.mjs";
import { lineOf, ofBase, over, tickedOf, wrongOption } from "../../shared/picks.mjs";
import { mustBeRight } from "../parts/fields.mjs";
import { ask, Refused } from "../server.mjs";
import { setup, t } from "../setup.mjs";
import { aboutAddOn, anyTicked, holderOf, picks, tickAddOn, tickOnly } from "./add-ons.mjs";
import { freeName, toldApart } from "./names.mjs";
import { newId, work } from "./work.mjs";

/**
 * @import { OwnRule, Rule, WholeRule } from "./work.mjs"
 * @typedef {import("../../shared/formula-box.mjs").Verdict} Verdict
 * @typedef {Verdict & { of?: Rule, tried?: string, offer?: import("../server.mjs").Offer }} Checked
 *   Beside a mistake, `offer` is the last good one, so that forms stay as they are while a formula is half typed.
 * @typedef {Omit<Checked, "of"> & { of?: string, blamed?: string, base?: string, files?: { id: string, text: string }[] }} Mix
 *   A base with the ticked add-ons. `blamed` is the id of the one with the mistake, and `base` and `files` are the texts as checked.
 */

const STOCK = [...setup.variants, ...setup.bundled];

/** @type {Map<string, Checked>} */
const checked = new Map();
/** By the base's id. @type {Map<string, Mix>} */
const mixes = new Map();

/** @type {(id?: string) => Mix} */
export const mixVerdict = (id = work.chosen) => (anyTicked(holderOf(id)) && mixes.get(id)) || {};

/**
 * What is said of one ticked add-on, and the `text` that it is said of.
 * @param {Mix} mix
 * @param {string} id
 */
export function verdictOnAddOn({ files = [], remarks = [], chances = [] }, id) {
  const place = files.findIndex((file) => file.id === id);
  const own = (/** @type {{ add_on?: number | null }} */ it) => it.add_on === place;
  return { remarks: remarks.filter(own), chances: chances.filter(own), text: files[place]?.text ?? "" };
}

/** @param {OwnRule} own */
export const verdictOn = (own) => checked.get(own.id) ?? {};

/** What is said of a base's text. Its chances are those under the ticked add-ons. @param {OwnRule} own */
export function verdictOnBase(own) {
  const [{ remarks, chances, of }, mix] = [verdictOn(own), mixVerdict(own.id)];
  const mixed = mix.base === of?.file ? mix.chances?.filter((it) => it.add_on === undefined) : undefined;
  return { remarks, chances: mixed ?? chances, text: of?.file ?? "" };
}

/** Undefined while a variant or a bundled rule is being looked at. */
export const chosenOwn = () => work.rules.find(({ id }) => id === work.chosen);

/** What the rule declares, with its add-ons. */
export const chosenOffer = () => mixVerdict().offer ?? baseOffer();

export function baseOffer() {
  const own = chosenOwn();
  const stock = (/** @type {string | undefined} */ wanted) => STOCK.find(({ id }) => id === wanted);
  return (own ? (verdictOn(own).offer ?? stock(own.rule.variant)) : stock(work.chosen)) ?? setup.variants[0];
}

/** No two are the same. @param {OwnRule} own */
export const titleOf = (own) => titles()[setup.variants.length + work.rules.indexOf(own)];

const titles = () =>
  toldApart([...setup.variants.map(({ name }) => name), ...work.rules.map(({ rule, called }) => rule.name || called)]);

/**
 * Asks the server about each rule whose text has changed, or whose add-ons have.
 * @param {object} strike What the chances in an open editor are for.
 * @returns {Promise<boolean>} Whether there is a new verdict on any.
 */
export async function checkRules(strike) {
  let heard = false;
  /** @param {string} id */
  const strikeFor = (id) => (id === work.chosen && (chosenOwn()?.writing || work.editing) ? strike : {});
  for (const own of work.rules) {
    const [{ variant, file }, { of, offer, tried }] = [own.rule, verdictOn(own)];
    const [rule, pair] = [{ variant, file }, strikeFor(own.id)];
    if (of && of.variant === variant && of.file === file && tried === JSON.stringify(pair)) continue;
    heard = true;
    const verdict = await check(rule, pair);
    checked.set(own.id, { of: verdict ? rule : undefined, tried: JSON.stringify(pair), offer, ...verdict });
    own.called = verdict?.offer?.name ?? own.called;
  }
  const stock = chosenOwn() ? [] : [{ id: work.chosen, rule: /** @type {Rule} */ ({ variant: baseOffer().id }) }];
  for (const { id, rule } of [...stock, ...work.rules]) {
    if (anyTicked(holderOf(id)) && (await checkMix(id, rule, strikeFor(id)))) heard = true;
  }
  return heard;
}

/**
 * @param {WholeRule} rule
 * @param {object} strike
 * @returns {Promise<Omit<Checked, "of"> & { add_ons?: Fistful.AddOnView[] } | null>}
 *   Null if the server is away. The figures then say so, and this is asked again with them.
 */
const check = (rule, strike) =>
  ask("lab/check-rule", { rule, ...strike }).catch((error) =>
    error instanceof Refused ? { remarks: [{ kind: "mistake", message: error.message }] } : null,
  );

/**
 * @param {string} id
 * @param {Rule} base
 * @param {object} strike
 * @returns {Promise<boolean>} Whether there is a new verdict.
 */
async function checkMix(id, { variant, file }, strike) {
  const ticked = tickedOf(picks(holderOf(id)));
  const rule = { variant, file, add_ons: ticked.map((pick) => lineOf(pick).add_on) };
  const [of, { of: last, offer }] = [JSON.stringify([rule, strike]), mixVerdict(id)];
  const verdict = of !== last && (await check(rule, strike));
  if (!verdict) return false;
  const blamed = ticked[mistakeIn(verdict)?.add_on ?? -1];
  const files = ticked.map((pick) => ({ id: pick.id, text: pick.about.entry }));
  mixes.set(id, { of, offer, ...verdict, blamed: blamed?.id, base: file, files });
  for (const [place, read] of verdict.add_ons?.entries() ?? []) {
    // More may have been typed meanwhile.
    const now = work.written[ticked[place].id];
    if (now) work.written[ticked[place].id] = { ...read, entry: now.entry, group: "" };
  }
  return true;
}

/**
 * Without add-ons, as a request gives it. Throws if it cannot be played as it stands.
 * @param {OwnRule} own
 * @returns {Rule}
 */
export function asBase(own) {
  const [{ offer }, name] = [verdictOn(own), titleOf(own)];
  if (mistakeIn(verdictOn(own))) throw new Error(`${name} has a mistake, which the editor shows.`);
  mustBeRight(name, offer?.options ?? {}, own.rule.options ?? {});
  return { ...own.rule, name };
}

/**
 * @param {string} id
 * @param {Rule} base
 * @returns {WholeRule}
 */
function withAddOns(id, base) {
  const own = picks(holderOf(id));
  const problem = mistakeIn(mixVerdict(id))?.message || wrongOption(t, own);
  if (problem) throw new Error(problem);
  return over(base, own);
}

/** @param {OwnRule} own */
export const asAsked = (own) => withAddOns(own.id, asBase(own));

/** @returns {Rule} */
export function chosenBase() {
  const own = chosenOwn();
  return own ? asBase(own) : { variant: baseOffer().id };
}

export const chosenRule = () => withAddOns(work.chosen, chosenBase());

/** @param {OwnRule} own */
export function isSound(own) {
  try {
    return Boolean(asAsked(own));
  } catch {
    return false;
  }
}

/** @typedef {Rule & { add_ons?: (string | Fistful.AddOnView)[] }} Loaded */

/**
 * Adds it, looks at it, and sets it beside the others.
 * @param {Loaded} whole
 * @param {string} [called] For a file that may not say.
 */
export function addRule(whole, called = whole.name ?? "No name") {
  if (work.rules.length >= setup.limits.rules) {
    throw new Error(
      `The lab keeps at most ${setup.limits.rules} rules of your own. Remove one: it stays among the drafts.`,
    );
  }
  const { base, addOns } = apart(whole);
  const copy = () => structuredClone({ ...base, name: base.name && freeName(base.name.slice(0, 190), titles()) });
  work.chosen = newId();
  /** @type {OwnRule} */
  const own = { id: work.chosen, rule: copy(), start: copy(), called, writing: false };
  work.rules.push(own);
  work.beside.push(own.id);
  tickOnly(addOns, whole.options ?? {});
  return own;
}

/** @type {(whole: Loaded) => { base: Rule, addOns: Fistful.AddOnView[] }} */
function apart({ add_ons = [], ...rule }) {
  const addOns = add_ons.map((addOn) => aboutAddOn(addOn));
  return { base: rule.options ? { ...rule, options: ofBase(rule.options, addOns) } : rule, addOns };
}

/**
 * From a file or a link. An add-on alone is ticked beside the others. If a rule is here already, that one is looked at.
 * @param {Loaded} loaded
 * @param {string} [called] A file's name.
 */
export function takeRule(loaded, called) {
  if (!loaded.variant && !loaded.file) return void loaded.add_ons?.forEach(tickAddOn);
  const { base, addOns } = apart(loaded);
  /** @type {(rule: Rule, holder: import("./add-ons.mjs").Holder) => boolean} */
  const isIt = (rule, holder) => gist(over(rule, picks(holder))) === gist(loaded);
  const same = work.rules.find((own) => isIt(own.rule, own) && (!base.name || titleOf(own) === base.name));
  const isStock = !base.name && gist(base) === gist({ variant: base.variant });
  // Ticks that are there are someone's work, and a file's are worth keeping under its name.
  if (isStock && (isIt(base, work) || !(anyTicked(work) || called))) {
    work.chosen = String(base.variant);
    tickOnly(addOns, loaded.options ?? {});
  } else if (same) work.chosen = same.id;
  else addRule(base.file ? loaded : { ...loaded, name: base.name ?? called }, called);
}

/** @param {Loaded} rule */
const gist = ({ variant, file, options, add_ons = [] }) =>
  JSON.stringify([variant, file, Object.entries(options ?? {}).sort(), add_ons.map((it) => aboutAddOn(it).entry)]);

/** @param {OwnRule} own */
export function removeRule(own) {
  work.rules.splice(work.rules.indexOf(own), 1);
  work.beside = work.beside.filter((id) => id !== own.id);
  work.chosen = work.rules.at(-1)?.id ?? own.start.variant ?? setup.variant;
}
