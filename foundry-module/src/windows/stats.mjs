/** The stat editor: each value, where it came from, and the GM's overrides. Every change is saved at once. */

import { button } from "../ui/button.mjs";
import { el, hint, icon } from "../shared/dom.mjs";
import { fieldInput, formGroup, textInput, tickBox } from "../shared/forms.mjs";
import { command, query } from "../connection/requests.mjs";
import { refusal, t, showingErrors } from "../ui/words.mjs";
import { standingOf } from "../standings.mjs";
import { actorOf } from "../tokens.mjs";
import { counterSection } from "./counters.mjs";
import { FistfulWindow, form, section } from "./window.mjs";

/** @type {(keyof Fistful.Commands)[]} */
const EDITS = [
  "set_stat",
  "add_attack",
  "remove_attack",
  "set_left_out",
  "set_overrides",
  "set_two_weapons",
  "set_rule",
];
const DELETIONS = /** @type {const} */ (["deleteToken", "deleteActor", "deleteScene"]);

export class StatsWindow extends FistfulWindow {
  #combatant;
  #name;
  /** @type {"token" | "actor"} */
  #scope = "actor";
  #adding = { new_name: "", new_damage: "" };
  /** Changes are saved one at a time, so that one which has to be sent again is not overtaken. @type {Promise<unknown>} */
  #saving = Promise.resolve();

  /** @param {string} combatant */
  constructor(combatant) {
    super("stats", t("FISTFUL.stats.title"), 520, ["fistful.event", "fistful.standings", ...DELETIONS]);
    this.#combatant = combatant;
    this.#name = actorOf(combatant)?.token?.name ?? actorOf(combatant)?.name ?? "";
  }

  /**
   * Its sheet or its hit points may change, and another GM or a macro may be editing it too.
   * @override
   * @param {Fistful.EventView | string[] | { id: string }} heard
   *   An event, those whose standings have changed, or a document that was deleted.
   */
  follow(heard) {
    const event = "seq" in heard ? heard : undefined;
    const changed = Array.isArray(heard) ? heard : [event?.combatant, ...Object.keys(event?.hit_points ?? {})];
    const edited = EDITS.some((it) => it === event?.type);
    if (edited || changed.includes(this.#combatant) || !actorOf(this.#combatant)) this.render();
  }

  /** @override */
  async load() {
    if (!actorOf(this.#combatant)) throw refusal("creatureGone", { name: this.#name });
    const scope = this.#scope;
    // Only those that were asked for are kept up with.
    standingOf(this.#combatant);
    return { stats: await query("stats", { combatant: this.#combatant, scope }), shown: scope };
  }

  /**
   * @override
   * @param {{ stats: Fistful.StatsView, shown: string }} loaded
   */
  draw({ stats, shown }) {
    const choices = { actor: t("FISTFUL.stats.everyToken"), token: t("FISTFUL.stats.thisToken") };
    const scope = fieldInput("scope", { kind: "choice", choices }, this.#scope, (to) => {
      this.#scope = to === "token" ? "token" : "actor";
      this.render();
    });
    scope.dataset.shown = shown;
    const leaveOut = tickBox("left_out", t("FISTFUL.stats.leftOut"), stats.left_out, (on) =>
      this.#save((whose) => command("set_left_out", { ...whose, left_out: on })),
    );
    return [
      el("strong", { class: "fistful-name" }, stats.name),
      stats.shared && formGroup(t("FISTFUL.stats.scope"), scope),
      hint(t("FISTFUL.stats.help")),
      stats.notes.length > 0 &&
        el(
          "ul",
          { class: "fistful-notes" },
          stats.notes.map((note) => el("li", {}, note)),
        ),
      counterSection(stats, (counter, value) =>
        this.#save(({ combatant }) => command("set_counter", { combatant, counter, value })),
      ),
      section(t("FISTFUL.stats.creature"), this.#rows(stats, stats.fields, stats.values)),
      section(
        t("FISTFUL.stats.attacks"),
        stats.attacks.map((attack) => this.#attack(stats, attack)),
        this.#adder(),
      ),
      leaveOut,
      this.#keepers(stats.left_out_kept_by),
    ];
  }

  /**
   * @param {Fistful.StatsView} stats
   * @param {Record<string, Fistful.Field>} fields
   * @param {Record<string, Fistful.StatView>} values
   * @param {string} [attack] Whose stats these are, if not the creature's own.
   */
  #rows(stats, fields, values, attack) {
    const editable = Object.entries(fields).filter(([key]) => key !== "name");
    return editable.map(([key, field]) => {
      const { value, origin, set_for, kept_by } = values[key];
      /** @param {Fistful.Value} to */
      const set = (to) => this.#save((whose) => command("set_stat", { ...whose, attack, stat: key, value: to }));
      /** @type {Parameters<typeof fieldInput>[3]} */
      const commit = (to, control) => control.reportValidity() && set(to);
      const input = fieldInput(attack ? `${attack}.${key}` : key, field, value, commit, "change");
      input.title = field.help;
      const tag = el("small", { class: "fistful-origin", "data-origin": origin });
      tag.append(t(`FISTFUL.origin.${(stats.shared && set_for) || (value === null ? "blank" : origin)}`));
      const label = t("FISTFUL.stats.reset", { field: field.label });
      const reset = button(icon("rotate-left"), () => set(null), { "aria-label": label, title: label });
      reset.classList.toggle("fistful-unseen", !set_for);
      const group = formGroup(field.label, input, undefined, tag, reset);
      const asides = [this.#keepers(kept_by), !attack && key === "hp" && this.#fillOffer(stats)];
      group.append(...asides.filter((aside) => aside instanceof HTMLElement));
      return group;
    });
  }

  /** Who would not follow a change for every token. @param {Fistful.Keeper[]} keepers */
  #keepers(keepers) {
    const named = keepers.map(({ combatant, name, value }) =>
      t("FISTFUL.stats.keeper", {
        name: combatant === this.#combatant ? t("FISTFUL.stats.thisKeeper") : name,
        value:
          typeof value === "boolean"
            ? t(value ? "FISTFUL.stats.yes" : "FISTFUL.stats.no")
            : (value ?? t("FISTFUL.stats.sheetsValue")),
      }),
    );
    return named.length > 0 && hint(t("FISTFUL.stats.keptBy", { keepers: named.join(", ") }));
  }

  /** A GM who changes the maximum usually means the current number too. @param {Fistful.StatsView} stats */
  #fillOffer({ values: { hp }, current_hp: current, sheet_max_hp, hp_capped, shared }) {
    const max = Number(hp.value);
    if (hp_capped && max > sheet_max_hp) return hint(t("FISTFUL.stats.capped", { max: sheet_max_hp }));
    if (current === max || (hp.origin !== "set" && current < max)) return null;
    const label = t(shared && this.#scope === "actor" ? "FISTFUL.stats.fillAll" : "FISTFUL.stats.fill", { max });
    const overflows = max > sheet_max_hp && current <= sheet_max_hp;
    return el(
      "div",
      { class: "fistful-offer" },
      hint(
        [
          t("FISTFUL.stats.current", { current }),
          overflows ? t("FISTFUL.stats.pastSheet", { max: sheet_max_hp }) : "",
        ].join(" "),
      ),
      button(label, () => this.#save((whose) => command("fill_hit_points", whose))),
    );
  }

  /**
   * @param {Fistful.StatsView} stats
   * @param {Fistful.AttackView} attack
   */
  #attack(stats, { name, added, values }) {
    const remove = () => this.#save((whose) => command("remove_attack", { ...whose, attack: name }));
    return el(
      "details",
      { class: "fistful-attack", "data-key": name },
      el("summary", {}, el("strong", {}, name), " ", String(values.damage.value ?? "")),
      this.#rows(stats, stats.attack_fields, values, name),
      added && button(t("FISTFUL.stats.remove"), remove),
    );
  }

  #adder() {
    const inputs = /** @type {const} */ (["name", "damage"]).map((key) => {
      const label = t(`FISTFUL.stats.new.${key}`);
      return textInput(this.#adding, `new_${key}`, { placeholder: label, "aria-label": label });
    });
    const add = async () => {
      const sent = { ...this.#adding };
      if (!sent.new_name.trim()) throw refusal("noAttackName");
      const fields = { attack: sent.new_name.trim(), damage: sent.new_damage.trim() || null };
      // Not caught here, so that a refusal leaves what was typed in the form.
      await command("add_attack", { combatant: this.#combatant, scope: this.#scope, ...fields });
      // The next attack may be half typed by now.
      for (const key of /** @type {const} */ (["new_name", "new_damage"])) {
        if (this.#adding[key] === sent[key]) this.#adding[key] = "";
      }
      this.render();
    };
    const submit = el("button", { type: "submit" }, t("FISTFUL.stats.add"));
    return form(add, el("div", { class: "fistful-adder" }, inputs, submit));
  }

  /** @param {(whose: Pick<Fistful.SetStat, "combatant" | "scope">) => Promise<unknown>} send */
  #save(send) {
    const whose = { combatant: this.#combatant, scope: this.#scope };
    return (this.#saving = this.#saving.then(() => showingErrors(() => send(whose))).then(() => this.render()));
  }
}
