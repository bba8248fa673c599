/** The playtest lab, for the GM's own world. */

import { button } from "../ui/button.mjs";
import { renderDocument } from "../shared/document.mjs";
import { periodOf, periodPicker } from "../shared/period.mjs";
import { el } from "../shared/dom.mjs";
import { query } from "../connection/requests.mjs";
import { combatantsOf, selectedTokens, targetedTokens } from "../tokens.mjs";
import { Refusal, refusal, showingErrors, t } from "../ui/words.mjs";
import { LabJob, WAIT_MS } from "./lab-job.mjs";
import { FistfulWindow, offerRetry } from "./window.mjs";

// Longer than the server takes to give up on odds, so that its reason is what the GM sees.
export const ODDS_MS = 45_000;

/** The selected tokens against the targeted ones, or with no targets, the players' against the rest. */
export async function openEncounterOdds() {
  const [selected, targeted] = [selectedTokens(), targetedTokens()];
  const others = targeted.length ? targeted : selected.filter((token) => !token.hasPlayerOwner);
  const own = selected.filter((token) => !others.includes(token));
  if (!own.length || !others.length) throw refusal("noSides");
  // In a fight the GM has a monster selected and a character targeted, and "Party wins" must still mean the players.
  const [ownPlayed, othersPlayed] = [own, others].map((side) => side.some((token) => token.hasPlayerOwner));
  const [party, foes] = othersPlayed && !ownPlayed ? [others, own] : [own, others];
  const sides = { party: combatantsOf(party), foes: combatantsOf(foes) };
  /** What the GM has had counted. The world's rule stays as it is. @type {Fistful.Finding[]} */
  const counted = [];
  /** @param {"add_on" | "toggle"} kind */
  const all = (kind) => [...new Set(counted.flatMap((finding) => finding[kind] || []))];
  const fields = () => ({ ...sides, add_ons: all("add_on"), toggles: all("toggle") });
  return openWriteUp("encounter_odds", fields, (written, ask) => {
    /** @type {import("../shared/document.mjs").ButtonFor} */
    const buttonFor = (finding) => button(finding.button ?? "", () => counted.push(finding) && ask());
    return [renderDocument(written.document, buttonFor)];
  });
}

/** @param {"report" | "compare"} type */
export function openSession(type) {
  const picked = { period: "last" };
  /** @type {(ask: () => unknown, window: FistfulWindow) => HTMLElement} */
  const choices = (ask, window) =>
    el(
      "div",
      { class: "fistful-period" },
      periodPicker(t, picked, (ready) => (ready ? ask() : window.render())),
      button(t("FISTFUL.lab.chosenRecording"), () => saveRecording(periodOf(picked))),
    );
  return openWriteUp(type, () => ({ period: periodOf(picked) }), writeUp, choices);
}

/** @typedef {Fistful.WriteUp & Partial<Fistful.Report>} Written */

/**
 * It opens at once, and asks. A refusal is shown below the choices, since others may be the fix.
 * @template {"report" | "compare" | "encounter_odds"} Type
 * @param {Type} type
 * @param {() => Fistful.QueryFields<Type>} fields
 * @param {(written: Written, ask: () => unknown) => import("../shared/dom.mjs").Child[]} show
 * @param {(ask: () => unknown, window: FistfulWindow) => HTMLElement} [choices]
 */
async function openWriteUp(type, fields, show, choices) {
  const window = new FistfulWindow(type, t(`FISTFUL.lab.${type}`), 760);
  const job = new LabJob(type, window);
  /** @type {Written | Refusal | null} */
  let written = null;
  async function answer() {
    written = null;
    const found = await job.run(t("FISTFUL.lab.working"), async () => fields());
    written = /** @type {Written | Refusal | null} */ (found) ?? written;
    await window.render();
    // The window has grown, and must stay on the screen.
    if (window.rendered) window.setPosition();
  }
  // Not awaited, or the button that asked would stay busy.
  const ask = () => void showingErrors(answer);
  window.draw = () => [
    choices?.(ask, window),
    job.draw(),
    ...(written instanceof Refusal ? offerRetry(written, ask) : written ? show(written, ask) : []),
  ];
  await window.show();
  ask();
}

/** @param {Written} written */
const writeUp = ({ document, csv }) => [renderDocument(document), csv && csvButton(csv, "report")];

/** @type {(csv: string, name: string) => HTMLElement} */
export function csvButton(csv, name) {
  // Without a byte-order mark, Excel misreads accented names.
  const save = () => foundry.utils.saveDataToFile(`\ufeff${csv}`, "text/csv", `${game.world.id}-${name}.csv`);
  return button(t("FISTFUL.lab.csv"), save);
}

/** @param {Fistful.Period} period */
export async function saveRecording(period) {
  let page = await query("recording", { period }, WAIT_MS);
  let { text } = page;
  while (page.after < page.through) {
    page = await query("recording", { after: page.after, through: page.through });
    text += page.text;
  }
  const part = Object.values(period).some(Boolean) ? "-part" : "";
  foundry.utils.saveDataToFile(text, "application/jsonl", `${game.world.id}${part}.jsonl`);
}
