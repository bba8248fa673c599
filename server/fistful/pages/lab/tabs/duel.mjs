/** One creature strikes another: the card, and charts that follow each change. */

import { renderCard } from "../../shared/card.mjs";
import { el, hint } from "../../shared/dom.mjs";
import { oneAtATime } from "../../shared/one-at-a-time.mjs";
import { circumstances } from "../panels/circumstances.mjs";
import { creaturePanel } from "../panels/creature.mjs";
import { Answer } from "../parts/answer.mjs";
import { choice } from "../parts/fields.mjs";
import { figure, written } from "../parts/figures.mjs";
import { attempt } from "../parts/notices.mjs";
import { holding } from "../parts/part.mjs";
import { ask } from "../server.mjs";
import { t } from "../setup.mjs";
import { rulesBeside } from "../work/beside.mjs";
import { chosenDuel } from "../work/duel.mjs";
import { changed, work } from "../work/work.mjs";

/**
 * @import { Chart } from "../parts/figures.mjs"
 * @typedef {{ chart: Chart, axes: Record<string, string>, across: string, up: string }} HeatMap
 * @typedef {{ summary: Fistful.Block[], damage: Chart, hit: Chart, heat: HeatMap | null }} Outlook
 * @typedef {Outlook & { card: Fistful.Card, beside: Fistful.Table | null }} Odds
 */

/** @param {...import("../../shared/dom.mjs").Child} children */
const tile = (...children) => el("div", { class: "panel stack" }, ...children);

/** @param {Fistful.Finding} finding */
const repairLink = ({ button }) => el("span", {}, " ", el("a", { class: "link", href: "#audit" }, button));

/** @returns {import("../workbench.mjs").Tab} */
export function duelTab() {
  /**
   * The last real roll. Wounds and counters carry over from click to click, until one drops or the duel is another.
   * @type {{ duel: string, card?: Fistful.Card, states?: unknown }}
   */
  let rolled = { duel: "" };

  async function attack() {
    const duel = JSON.stringify(chosenDuel());
    const before = rolled.duel === duel ? rolled.states : undefined;
    /** @type {{ card: Fistful.Card, states: unknown }} */
    const { card, states } = await ask("lab/attack", { ...chosenDuel(), states: before });
    if (duel !== JSON.stringify(chosenDuel())) return;
    rolled = { duel, card, states };
    answer.showAgain();
  }

  const answer = new Answer({
    pose: () => ({ duel: chosenDuel(), beside: rulesBeside(), across: work.duel.across, up: work.duel.up }),
    /** @returns {Promise<Odds>} */
    ask: ({ duel, ...rest }, watch) => ask("lab/odds", { ...duel, ...rest }, watch),
    show({ card, summary, damage, hit, heat, beside }, { duel }) {
      const real = rolled.duel === JSON.stringify(duel) ? rolled.card : undefined;
      // A screen reader should speak a roll, but not a sample after every keystroke.
      const slot = el(
        "div",
        { class: "stack tight card-slot", "aria-live": real && "polite" },
        renderCard(real ?? card, { t }),
        !real && hint("A sample. Attack rolls real dice."),
      );
      // Here there is room for every die.
      for (const fold of slot.querySelectorAll("details")) fold.open = true;
      const side = beside && tile(el("h3", {}, "Side by side"), written([beside], "Side by side"));
      side?.classList.add("whole");
      const chances = tile(figure(hit, "hit-chart"));
      chances.classList.toggle("whole", !heat);
      const told = written(summary, "", repairLink);
      const tiles = [tile(slot), tile(told, figure(damage, "damage-chart")), side, chances, heat && heatTile(heat)];
      return [el("div", { class: "tiles" }, tiles)];
    },
    doing: "Working it out…",
  });
  const click = oneAtATime(() => attempt(attack));
  const button = el("button", { type: "button", class: "primary large", click }, "Attack");
  return {
    controls: [creaturePanel("attacker"), creaturePanel("target")],
    tools: holding(el("div", { class: "row wrap tools" }), button, circumstances()),
    answer,
  };
}

/** Until they are chosen, the server picks the two stats that suit the rule. @param {HeatMap} heat */
function heatTile({ chart, axes, across, up }) {
  const shown = { across, up };
  /** @param {{ across?: string, up?: string }} axis */
  const choose = (axis) => {
    Object.assign(work.duel, shown, axis);
    Object.assign(shown, axis);
    changed();
  };
  return tile(
    figure(chart, "heat-chart"),
    el(
      "div",
      { class: "row axes" },
      choice("Stat across", axes, across, (across) => choose({ across })),
      el("span", { class: "hint" }, "against"),
      choice("Stat upward", axes, up, (up) => choose({ up })),
    ),
  );
}
