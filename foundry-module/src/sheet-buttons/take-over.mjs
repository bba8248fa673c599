/** A click on a sheet's weapon is rolled once: by Fistful if it can be, and otherwise by the game system. */

import { attack } from "../actions/attack.mjs";
import { isRepeat } from "../actions/clicks.mjs";
import { link } from "../connection/link.mjs";
import { query } from "../connection/requests.mjs";
import { sheetButtons } from "../settings.mjs";
import { combatantOfToken, selectedTokens, targetedTokens } from "../tokens.mjs";
import { messageOf, notify, Refusal, showingErrors, t } from "../ui/words.mjs";
import { keepUnseen } from "./ambush.mjs";

/**
 * @typedef {object} OwnClick
 * @property {Actor.Implementation} actor
 * @property {string} [item] With none, the user is asked for a weapon.
 * @property {string} [activity]
 * @property {boolean} dialog
 * @property {("advantage" | "disadvantage")[]} [toggles]
 * @property {Fistful.Visibility} [visibility] If the system has asked.
 * @property {string} [cannot] Why only the system can make this attack.
 * @property {() => unknown} rollAsUsual Lets the system make this attack after all.
 * @property {() => unknown} [spend] Takes what the system's own roll would have, such as an arrow.
 * @typedef {OwnClick & import("../actions/attack.mjs").FromSheet} Click
 */

/**
 * `install` has the system's attacks call `takeOver`. `click` gives an actor a weapon, and uses it as its sheet would.
 * `methods` are those of the system's that it wraps or calls, by name. `hooks` has the hook of each type of actor.
 * @typedef {object} Adapter
 * @property {() => void} install
 * @property {(actor: any) => Promise<unknown>} click
 * @property {() => Record<string, unknown>} [methods]
 * @property {Record<string, string>} [hooks]
 */

/** The self-check's actors, whose clicks are reported and go no further. @type {Map<string, (click: Click) => void>} */
export const probes = new Map();

/** @param {Actor.Implementation} actor */
export const wouldTakeOver = (actor) => probes.has(actor.uuid) || (isOn() && !obstacle(actor));

/** @type {(actor: Actor.Implementation, item?: string) => string} */
const buttonOf = (actor, item) => `${actor.uuid} ${item}`;

/**
 * A system pays a use or a counter before Fistful hears of the attack. So a click that will make none stops earlier.
 * @type {(actor: Actor.Implementation, item: string) => boolean}
 */
export const isSecondClick = (actor, item) => wouldTakeOver(actor) && isRepeat(buttonOf(actor, item), "button");

/**
 * If this gives true, the system must not roll. Systems cannot wait for the answer, so a refusal hands the click back.
 * @param {Click} click
 */
export function takeOver(click) {
  const probe = probes.get(click.actor.uuid);
  if (probe || !isOn()) {
    probe?.(click);
    return Boolean(probe);
  }
  guardAmbush(click.actor);
  const cause = obstacle(click.actor) ?? click.cannot;
  if (cause) sayNotPlayed(cause);
  else showingErrors(() => play(click));
  return !cause;
}

/**
 * Only the server knows which spells and features it has read. The rest are the game system's, with nothing said.
 * @type {(actor: Actor.Implementation, item: string, activity?: string) => Promise<boolean>}
 */
export async function isSaveAttack(actor, item, activity) {
  const token = tokenOf(actor) ?? actor.getActiveTokens(false, true)[0];
  if (!isOn() || !link.connected || !token) return false;
  const arms = await query("weapons", { combatant: combatantOfToken(token) }).catch(() => null);
  return Boolean(arms?.weapons.some((it) => it.by_save && it.item === item && (it.activity ?? activity) === activity));
}

/** Says so if Fistful is in use, and cannot be asked. @param {Actor.Implementation} actor */
export function sayIfOutOfReach(actor) {
  if (isOn() && !(link.connected && actor.getActiveTokens().length)) sayNotPlayed(obstacle(actor) ?? link.explanation);
}

/** The words for each key whose value holds. @type {(found: Record<string, unknown>) => string[]} */
export const named = (found) => Object.keys(found).flatMap((key) => (found[key] ? t(`FISTFUL.sheet.own.${key}`) : []));

/** Before the system can post anything for a click on this actor's sheet. @param {Actor.Implementation} actor */
export function guardAmbush(actor) {
  if (isOn()) keepUnseen(tokenOf(actor));
}

const isOn = () => sheetButtons() && link.state !== "unpaired";

/**
 * What is known to be in the way without asking the server.
 * @param {Actor.Implementation} actor
 */
function obstacle(actor) {
  if (link.setup?.settings.paused) return t("FISTFUL.sheet.paused");
  if (!link.connected && link.state !== "connecting" && !link.patience) return link.explanation;
  const token = tokenOf(actor);
  if (!token)
    return t(actor.getActiveTokens().length ? "FISTFUL.sheet.whichToken" : "FISTFUL.sheet.noToken", {
      name: actor.name,
    });
  return targetedTokens().some((target) => target !== token) ? null : t("FISTFUL.refusal.noTarget");
}

/**
 * The sheet of an actor in the sidebar may stand for many tokens.
 * @param {Actor.Implementation} actor
 */
function tokenOf(actor) {
  if (actor.isToken) return actor.token ?? undefined;
  const tokens = actor.getActiveTokens(false, true);
  const selected = tokens.find((token) => selectedTokens().includes(token));
  return selected ?? tokens.find((token) => token.actorLink || tokens.length === 1);
}

/** @param {Click} click */
async function play({ actor, item, activity, dialog, toggles = [], visibility, rollAsUsual, spend, ...sheet }) {
  const token = tokenOf(actor);
  const known = toggles.filter((key) => key in (link.setup?.definition?.toggles ?? {}));
  const attackers = token ? [token] : [];
  const options = { attackers, item, activity, toggles: known, visibility, dialog: dialog || !item };
  try {
    if (!(await attack(options, item ? { ...sheet, button: buttonOf(actor, item) } : undefined))) return;
  } catch (error) {
    // The server may have rolled it, and only its answer been lost. And one who is down attacks under no rule.
    if (error instanceof Refusal && ["givenUp", "down"].includes(error.code)) throw error;
    if (!(error instanceof Refusal)) console.error(error);
    // Not that it was not made, since the system now makes it.
    sayNotPlayed(messageOf((error instanceof Refusal && error.cause) || error));
    return rollAsUsual();
  }
  if (known.length < toggles.length) notify("info", t("FISTFUL.sheet.noAdvantage"));
  return spend?.();
}

/** @param {string} cause */
const sayNotPlayed = (cause) => notify("warn", t("FISTFUL.sheet.notPlayed", { cause }));
