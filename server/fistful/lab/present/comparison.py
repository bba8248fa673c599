"""A comparison, written up."""

from fistful.lab.document import Block, Document, Finding, Findings, Paragraph, Section, Table
from fistful.lab.left_out import is_beyond_damage, unticked_boxes
from fistful.lab.present.not_counted import not_counted_sections
from fistful.lab.present.report import NO_STRIKES
from fistful.lab.present.simulation import matchup, reasons, simulations_table
from fistful.lab.report.comparison import Comparison, RuleSummary, SimulatedEncounter
from fistful.lab.wording import BLANK, counted, listed, number, percent
from fistful.rules.titles import rule_title


def comparison_document(comparison: Comparison) -> Document:
    title, plan = f"{comparison.name} under other rules", comparison.plan
    if not comparison.strikes:
        return Document(title, [Section("", [Paragraph(NO_STRIKES)])])
    opening = (
        f"The old dice are not reused, since each rule rolls different ones. Hits and damage are what the same "
        f"{counted(comparison.strikes, 'strike')} would do on average, worked out exactly. Wins and rounds come from "
        f"fighting each encounter again {counted(plan.fights, 'time')}."
    )
    method = f"The party is whoever players own, and everyone starts unhurt. {plan.tactics} The seed is {plan.seed}."
    if comparison.skipped:
        method += f" Only the latest {len(comparison.encounters)} encounters are fought; `fistful compare` fights all."
    rows = [*_as_played(comparison), *map(_cells, comparison.summaries)]
    table = Table(["Rule", "Hits", "Damage", "Party wins", "Mean rounds"], rows)
    findings = comparison.findings or [Finding("Nothing stands out in these figures.")]
    notes = [*reasons(comparison.summaries), *_left_out(comparison), Paragraph(method, aside=True)]
    return Document(
        title,
        [
            *not_counted_sections(it for encounter in comparison.encounters for it in encounter.simulations),
            Section("Findings", [Findings(findings)]),
            Section("The whole session", [table, Paragraph(opening), *notes]),
            *map(_encounter, comparison.encounters),
        ],
    )


def _as_played(comparison: Comparison) -> list[list[str]]:
    """The rules' figures are before any choice, and a report's are after."""
    rolled, chosen = (comparison.hits, comparison.damage), comparison.after_choices
    rows = {"As rolled": rolled} if rolled == chosen else {"After choices": chosen, "As rolled, before choices": rolled}
    return [[label, f"{hits:,}", f"{damage:,}", BLANK, BLANK] for label, (hits, damage) in rows.items()]


def _left_out(comparison: Comparison) -> list[Block]:
    rules, notes = [it.rule for it in comparison.summaries if it.expected_hits is not None], []
    if labels := listed(step.label for rule in rules for step in rule.steps if is_beyond_damage(step) or step.ask):
        notes.append(
            f"Hits and damage are of the strikes that were made, each as it found the two creatures, and before any "
            f"choice. So only wins and rounds have all of {labels}."
        )
    if boxes := listed(label for rule in rules for label in unticked_boxes(rule, comparison.plan.toggles)):
        notes.append(f"Hits and damage count {boxes} only where it was ticked at the table.")
    return [Paragraph(" ".join(notes), aside=True)] if notes else []


def _cells(summary: RuleSummary) -> list[str]:
    fights = summary.fights
    return [
        rule_title(summary.rule) + (", as played" if summary.played else ""),
        number(summary.expected_hits),
        number(summary.expected_damage),
        percent(fights.party_wins if fights else None),
        number(fights.mean_rounds if fights else None),
    ]


def _encounter(encounter: SimulatedEncounter) -> Section:
    if encounter.lineup is None:
        return Section(encounter.name, [Paragraph(encounter.reason or "", aside=True)])
    blocks: list[Block] = [Paragraph(f"{matchup(encounter.lineup)}."), simulations_table(encounter.simulations)]
    return Section(encounter.name, [*blocks, *reasons(encounter.simulations)])
