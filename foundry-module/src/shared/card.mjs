/** Draws a card. */

import { el } from "./dom.mjs";
import { renderSteps, renderWorking } from "./card-steps.mjs";

/**
 * @typedef {object} Options
 * @property {Fistful.Translate} t
 * @property {boolean} [pending] No GM is online to write the damage to the sheet.
 * @property {(strike: number | null) => HTMLElement | null} [controls] Buttons for a row, or for all with null.
 * @property {(row: Fistful.CardRow) => HTMLElement | null} [offers] Buttons for the choices that a row offers.
 */

/**
 * @param {Fistful.Card} card
 * @param {Options} options
 */
export function renderCard(card, options) {
  const { t, pending, controls } = options;
  const group = card.rows.length > 1;
  const title = card.kind === "rule" ? t("FISTFUL.card.newRule") : card.title;
  const asks = card.kind === "question" || card.kind === "move";
  const secrecy = card.visibility === "public" || asks ? "" : t(`FISTFUL.mode.${card.visibility}`);
  return el(
    "div",
    { class: `fistful-card fistful-kind-${card.kind}` },
    title || secrecy ? el("div", { class: "fistful-title" }, el("span", {}, title), el("span", {}, secrecy)) : null,
    card.kind === "rule" ? el("strong", { class: "fistful-rule" }, card.title) : null,
    (card.notes ?? []).map((note) => el("p", {}, note)),
    card.rows.flatMap((row, at) => (card.kind === "move" ? renderCandidate : renderRow)(card, row, at, options)),
    group && !asks && hasAmounts(card) ? el("p", { class: "fistful-tally" }, tally(card, t)) : null,
    group ? controls?.(null) : null,
    pending && renderPending(card, t),
  );
}

/** On the clock's card and a rest's, the steps say it all. @param {Fistful.Card} card */
export const hasAmounts = ({ kind }) => kind !== "clock" && kind !== "rest";

/**
 * @param {Fistful.Card} card
 * @param {Fistful.Translate} t
 */
function renderPending({ rows }, t) {
  const applied = rows.filter((row) => row.status === "applied");
  // A choice may have given hit points back.
  const changes = applied.some((row) => row.steps || row.notes);
  if (!changes && !applied.some((row) => row.amount > 0)) return null;
  return el("p", { class: "fistful-notice" }, t(changes ? "FISTFUL.card.pendingChanges" : "FISTFUL.card.pending"));
}

/**
 * One strike is shown whole. In a group each is a line that opens, with its steps and offers always in sight.
 * @param {Fistful.Card} card
 * @param {Fistful.CardRow} row
 * @param {number} strike
 * @param {Options} options
 */
function renderRow(card, row, strike, { t, controls, offers }) {
  const group = card.rows.length > 1;
  const target = row.target ?? t("FISTFUL.card.unseenTarget");
  const who = card.kind === "attack" ? `${row.attacker ?? t("FISTFUL.card.unseenAttacker")} → ${target}` : target;
  const asides = [
    row.cause,
    row.attack,
    row.two_handed && t("FISTFUL.card.twoHanded"),
    ...(row.toggles ?? []),
    ...(row.boosts ?? []),
    ...(row.extras ?? []).map(({ label, damage }) => `${label} ${damage.replace(/^-/, "−")}`),
    row.down && !row.out && t(hasAmounts(card) ? "FISTFUL.card.down" : "FISTFUL.card.isDown"),
    row.out && t(hasAmounts(card) ? "FISTFUL.card.out" : "FISTFUL.card.isOut"),
    group && row.corrected && t("FISTFUL.card.corrected"),
    // A group's rows are shut at first, and these must not be missed.
    group && row.rider && t("FISTFUL.card.hasRider"),
    group && row.resistance && t("FISTFUL.card.hasResistance"),
    group && row.caveats && t("FISTFUL.card.hasCaveats"),
    group && row.overtaken && t("FISTFUL.card.isOvertaken"),
    group && row.outdated && t("FISTFUL.card.isOutdated"),
  ];
  const rest = [
    ...renderWorking(row, t, !group),
    renderFacts(row, t),
    row.rider && el("p", { class: "fistful-rider" }, row.rider),
    ...[row.resistance, row.advice, ...(row.outdated ?? [])].map(
      (note) => note && el("p", { class: "fistful-notice" }, note),
    ),
    row.caveats && el("p", { class: "fistful-caveats" }, row.caveats.join(" ")),
    ...(row.notes ?? []).map((note) => el("p", { class: "fistful-amendment" }, note)),
    controls?.(strike),
  ];
  const opens = group && rest.some(Boolean);
  const heading = el(
    opens ? "summary" : "div",
    { class: "fistful-heading" },
    el(
      "span",
      { class: "fistful-who" },
      el("strong", {}, who),
      " ",
      el("small", {}, asides.filter(Boolean).join(" · ")),
    ),
    " ",
    renderResult(card, row, t),
    group && renderSteps(row),
  );
  const attributes = { class: "fistful-row", "data-status": row.status };
  if (!group) return [el("div", attributes, heading, renderSteps(row), offers?.(row), rest)];
  return [el(opens ? "details" : "div", { ...attributes, "data-grouped": true }, heading, rest), offers?.(row)];
}

/** A token that may be one that was deleted. @type {typeof renderRow} */
function renderCandidate(_, row, strike, { t, controls }) {
  const answer = row.status !== "held" && t(row.status === "applied" ? "FISTFUL.move.same" : "FISTFUL.move.other");
  const heading = el("div", { class: "fistful-heading" }, el("strong", {}, row.target), " ", el("span", {}, answer));
  const notes = (row.notes ?? []).map((note) => el("p", { class: "fistful-amendment" }, note));
  return [el("div", { class: "fistful-row" }, heading, notes, controls?.(strike))];
}

/**
 * @param {Fistful.Card} card
 * @param {Fistful.CardRow} row
 * @param {Fistful.Translate} t
 */
function renderResult(card, row, t) {
  const missed = card.kind === "attack" && !row.hits && !row.amount;
  let text = t(row.healing ? "FISTFUL.card.healing" : "FISTFUL.card.damage", { amount: row.amount });
  if (missed) text = t(row.by_save ? "FISTFUL.card.saved" : "FISTFUL.card.miss");
  else if (card.kind === "attack" && !row.hits && !row.corrected && !row.by_save)
    text = t("FISTFUL.card.missWithDamage", { amount: row.amount });
  else if (row.effect && !row.amount) text = t("FISTFUL.card.effect", { effect: row.effect, points: row.points ?? 0 });
  else if (row.by_save && !row.amount) text = t("FISTFUL.card.failedSave");
  const save = row.by_save && row.amount > 0 && t(row.hits ? "FISTFUL.card.failedSave" : "FISTFUL.card.saved");
  const stopped = !row.amount && !row.effect && !row.by_save && (row.steps || row.notes);
  const tone = missed || stopped ? "miss" : row.healing ? "heal" : "harm";
  return el(
    "span",
    { class: "fistful-outcome" },
    hasAmounts(card) && el("span", { class: `fistful-result fistful-${tone}` }, text),
    " ",
    save && [el("small", {}, save), " "],
    row.status !== "applied" && el("small", {}, t(`FISTFUL.card.${row.status}`)),
  );
}

/**
 * @param {Fistful.CardRow} row
 * @param {Fistful.Translate} t
 */
function renderFacts({ hp, temp, max_hp: max = 0, chance, by_save }, t) {
  // A maximum can be lowered below what a creature has, and "4 of 3" would look like a fault.
  const left = hp !== undefined && hp > max ? hp : t("FISTFUL.card.outOf", { hp: hp ?? 0, max });
  const facts = [
    hp !== undefined && t(temp ? "FISTFUL.card.leftWithTemp" : "FISTFUL.card.left", { left, temp: temp ?? 0 }),
    chance !== undefined &&
      t(by_save ? "FISTFUL.card.chanceToFail" : "FISTFUL.card.chance", { percent: percent(chance) }),
  ].flatMap((fact) => (fact ? [el("span", {}, fact), " "] : []));
  return facts.length ? el("p", { class: "fistful-facts" }, facts) : null;
}

/**
 * @param {Fistful.Card} card
 * @param {Fistful.Translate} t
 */
function tally({ kind, rows }, t) {
  const counted = rows.filter((row) => row.status !== "undone");
  const damage = counted.reduce((sum, row) => sum + row.amount, 0);
  if (kind !== "attack")
    return t(rows[0].healing ? "FISTFUL.card.healingInAll" : "FISTFUL.card.damageInAll", { amount: damage });
  const [hits, strikes] = [counted.filter((row) => row.hits).length, counted.length];
  if (!rows.every((row) => row.by_save)) return t("FISTFUL.card.tally", { hits, strikes, damage });
  return t("FISTFUL.card.saveTally", { saves: strikes - hits, strikes, damage });
}

/** Never rounds a chance to a certainty. @param {number} chance */
function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1";
  return chance >= 0.995 && chance < 1 ? ">99" : Math.round(chance * 100);
}
