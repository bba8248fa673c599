/** The window in which a GM ticks add-ons. Its figures are for the selected token against the targeted one. */

import { link } from "../../connection/link.mjs";
import { query } from "../../connection/requests.mjs";
import { AddOnList } from "../../shared/add-on-list.mjs";
import { el, hint } from "../../shared/dom.mjs";
import { adding, changing, isOwn, lineOf, over } from "../../shared/picks.mjs";
import { button } from "../../ui/button.mjs";
import { notify, refusal, t } from "../../ui/words.mjs";
import { ODDS_MS } from "../lab.mjs";
import { onStatChange } from "../stat-changes.mjs";
import { FistfulWindow } from "../window.mjs";
import { askedBase, choose, chosenPicks, watchChoice } from "./choice.mjs";
import { basePicker, playForm } from "./controls.mjs";
import { keepDraft } from "./drafts.mjs";
import { aimedPair, RuleEditor } from "./editor.mjs";
import { asSent, saveRuleFile } from "./files.mjs";

/** @import { Pick } from "../../shared/picks.mjs" */

export class AddOnsWindow extends FistfulWindow {
  #list = new AddOnList({
    t,
    button,
    shelf: () => link.setup?.shelf ?? [],
    picks: () => (link.setup?.gm ? chosenPicks() : []),
    change: (picks) => choose({ picks }),
    actions: { edit, remove },
    setting: () => ({ base: askedBase(), ...aimedPair() }),
    ask: (question) => query("try_add_ons", question, ODDS_MS),
    redraw: () => this.render(),
  });

  constructor() {
    super("add-ons", t("FISTFUL.addOns.title"), 900, ["controlToken", "targetToken", "fistful.connection"]);
    watchChoice(this);
    this.atClose.push(onStatChange(() => this.#list.askAgain()));
    this.#list.follow();
  }

  /** @override */
  follow() {
    this.render();
    this.#list.follow();
  }

  /** @override */
  draw() {
    if (!link.setup?.gm) return el("p", { role: "alert" }, link.explanation);
    const { attacker, target } = aimedPair();
    const samples = !(attacker && target) && hint(t("FISTFUL.editor.samples"));
    return playForm(el("div", { class: "fistful-base" }, basePicker(link.setup), samples), this.#list.draw());
  }
}

/** A bundled one is copied, and one's own is replaced. @param {Pick} pick */
async function edit(pick) {
  const { add_on, options } = lineOf(pick);
  const { toml } = await query("write_add_on", { add_on, options });
  const others = () => changing(chosenPicks(), pick.id, { ticked: false });
  /** @type {import("./editor.mjs").Subject} */
  const subject = {
    kind: "addOn",
    around: () => ({ over: over(askedBase(), others()) }),
    save: saveRuleFile,
    async read(file) {
      const { entry } = await readAddOn(file);
      return (await query("write_add_on", { add_on: entry })).toml;
    },
    async finish(text) {
      const about = await readAddOn(new File([text], t("FISTFUL.addOns.the")));
      const kept = others().filter((other) => other.id !== pick.id || !isOwn(pick));
      choose({ picks: adding(kept, about) });
      await new AddOnsWindow().show();
    },
  };
  await new RuleEditor(toml, subject).show();
}

/** @param {File} file */
async function readAddOn(file) {
  const { definition, add_ons } = await query("read_rule", await asSent(file));
  if (definition) throw refusal("wholeRule", { name: file.name });
  return add_ons[0];
}

/** @param {Pick} pick */
async function remove({ id, about }) {
  await keepDraft(foundry.utils.randomID(), about.entry, "addOn");
  choose({ picks: chosenPicks().filter((pick) => pick.id !== id) });
  notify("info", t("FISTFUL.addOns.removed", { name: about.name }));
}
