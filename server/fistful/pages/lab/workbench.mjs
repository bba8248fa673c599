/** Puts the page together, and makes all of it follow each change. */

import { el } from "../shared/dom.mjs";
import { whenReleased } from "../shared/hands.mjs";
import { oneAtATime } from "../shared/one-at-a-time.mjs";
import { addOnBar, addOnShop } from "./panels/add-ons.mjs";
import { ruleBar } from "./panels/rule-bar.mjs";
import { isShared, openLink, shareButton } from "./panels/share.mjs";
import { workshop } from "./panels/workshop.mjs";
import { blameField } from "./parts/fields.mjs";
import { jumpButton } from "./parts/jump.mjs";
import { attempt } from "./parts/notices.mjs";
import { auditTab } from "./tabs/audit.mjs";
import { duelTab } from "./tabs/duel.mjs";
import { encounterTab } from "./tabs/encounter.mjs";
import { sessionTab } from "./tabs/session.mjs";
import { sweepTab } from "./tabs/sweep.mjs";
import { editorStrike } from "./work/assist.mjs";
import { checkRules } from "./work/rules.mjs";
import { onChange } from "./work/work.mjs";

/**
 * @typedef {object} Tab
 * @property {import("./parts/part.mjs").Drawn[]} controls They stand beside the results, below the rule.
 * @property {import("./parts/part.mjs").Drawn} [tools] It stands above the results.
 * @property {import("./parts/answer.mjs").Answer<any, any>} answer
 */

/** @type {Record<string, Tab>} */
const tabs = {
  duel: duelTab(),
  encounter: encounterTab(),
  audit: auditTab(),
  sweep: sweepTab(),
  session: sessionTab(),
};
const addOns = addOnBar();
const [bar, ...shops] = [ruleBar(addOns), addOnShop(), workshop()];
const controls = el("div", { class: "stack" });
const results = el("section", { class: "stack results" });
let tab = tabs.duel;

/** The one that the forms were last drawn with. @type {Error | null} */
let refusal = null;

const draw = () =>
  whenReleased(controls, () => {
    refusal = blameField(tab.answer.refusal());
    for (const part of [bar, ...shops, ...tab.controls, tab.tools, tab.answer]) part?.draw();
  });

/** The forms are most of the page, and an answer changes them only if it is or was a refusal. */
function answered() {
  if (refusal || tab.answer.refusal()) draw();
  else whenReleased(results, () => tab.answer.draw());
  follow();
}

const follow = oneAtATime(async () => {
  if (await checkRules(editorStrike())) draw();
  tab.answer.follow();
  addOns.follow();
});

function catchUp() {
  draw();
  follow();
}

function show() {
  if (isShared(location.hash)) {
    const link = location.hash;
    history.replaceState(null, "", "#duel");
    attempt(() => openLink(link));
  }
  const name = Object.keys(tabs).find((each) => location.hash === `#${each}`) ?? "duel";
  tab = tabs[name];
  tab.answer.want();
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.getAttribute("href") === `#${name}` ? "page" : null;
    if (link.ariaCurrent) results.ariaLabel = `${link.textContent} results`;
  }
  controls.replaceChildren(...tab.controls.map(({ element }) => element));
  results.replaceChildren(...[tab.tools ?? [], tab.answer].flat().map(({ element }) => element));
  catchUp();
}

const side = el(
  "div",
  { class: "stack" },
  shops.map(({ element }) => element),
  controls,
);
const jumps = el(
  "div",
  { class: "row jumps" },
  jumpButton("To the results", results),
  jumpButton("To the choices", side),
);
const [bench, narrow] = [el("div", { class: "bench" }), matchMedia("(width <= 760px)")];
// In the document and not by styles, so that Tab goes the way that the eye does.
const arrange = () => bench.append(...(narrow.matches ? [results, side] : [side, results]));
narrow.addEventListener("change", arrange);
arrange();
document.querySelector("main")?.append(bar.element, jumps, bench);
document.querySelector("header .row")?.prepend(shareButton());
onChange(catchUp);
results.addEventListener("answered", answered);
addEventListener("hashchange", show);
await checkRules(editorStrike());
show();
