/** What Start over and Remove take away is kept here, until it is deleted. */

import { over } from "../../shared/picks.mjs";
import { setup } from "../setup.mjs";
import { aboutAddOn, picks, tickAddOn } from "./add-ons.mjs";
import { addRule, titleOf } from "./rules.mjs";
import { newId, work } from "./work.mjs";

/** @import { Draft, OwnRule } from "./work.mjs" */

/** @param {OwnRule} own */
export const keepDraft = (own) => keep({ name: titleOf(own), rule: structuredClone(over(own.rule, picks(own))) });

/** @param {import("../../shared/picks.mjs").Pick} pick */
export const keepAddOnDraft = ({ about }) => keep({ name: about.name, rule: { file: about.entry }, addOn: true });

/** @param {Omit<Draft, "id" | "at">} draft */
function keep(draft) {
  const others = work.drafts.filter(({ rule }) => JSON.stringify(rule) !== JSON.stringify(draft.rule));
  work.drafts = [{ id: newId(), ...draft, at: Date.now() }, ...others];
}

/** @param {Draft} draft */
export function dropDraft({ id }) {
  work.drafts = work.drafts.filter((other) => other.id !== id);
}

/** It becomes a rule beside the others, and replaces none. @param {Draft} draft */
export function openDraft(draft) {
  if (draft.addOn) work.editing = tickAddOn(aboutAddOn(draft.rule.file ?? "", draft.name));
  else {
    const own = addRule(draft.rule, draft.name);
    const { file, name, options = {} } = own.rule;
    // A name or an option that was set in the form would override the text, out of sight.
    own.writing = file !== undefined && !name && !Object.keys(options).length;
  }
  dropDraft(draft);
}

/** @param {Draft} draft */
export function textOf({ rule: { variant, file, options = {}, add_ons = [] } }) {
  const addOns = add_ons.map((entry) => aboutAddOn(entry));
  const owners = [...[...setup.variants, ...setup.bundled].filter(({ id }) => id === variant), ...addOns];
  const settings = Object.entries(options).map(([key, value]) => {
    const field = owners.find((owner) => key in owner.options)?.options[key];
    const labels = /** @type {Record<string, string>} */ ({ true: "on", false: "off", ...field?.choices });
    return `${field?.label ?? key}: ${labels[String(value)] ?? value}`;
  });
  return [...addOns.map(({ name }) => `+ ${name}`), ...settings, file ?? ""].join("\n");
}
