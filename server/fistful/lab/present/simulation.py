"""Simulated fights, written up."""

from collections.abc import Sequence
from math import ceil

from msgspec.structs import replace

from fistful.lab.document import Block, Document, Finding, Findings, Headline, Headlines, Paragraph, Section, Table
from fistful.lab.forecasts import Forecaster
from fistful.lab.present.not_counted import not_counted_beside, not_counted_sections
from fistful.lab.present.weighing import weighed_blocks
from fistful.lab.report.comparison import RuleSummary
from fistful.lab.report.findings import FightSummary, findings_for
from fistful.lab.simulate.lineup import Lineup, Plan
from fistful.lab.simulate.simulation import FightOdds, Simulation
from fistful.lab.simulate.weighing import Weighed
from fistful.lab.wording import BLANK, counted, grouped, listed, number, percent, span
from fistful.rules.titles import rule_title

_MOST_BARS = 12


def simulation_document(
    lineup: Lineup,
    plan: Plan,
    simulations: Sequence[Simulation],
    *,
    featured: bool,
    forecasters: Sequence[Forecaster] = (),
    weighed: Sequence[Sequence[Weighed]] = (),
) -> Document:
    """With `featured`, the first simulation is shown in full and any others stand beside it.

    `forecasters`, one for each simulation, saves working out again what they already know. `weighed` has the add-ons
    of the first simulations.
    """
    sections = []
    if featured and (odds := simulations[0].odds):
        sections += [Section(rule_title(simulations[0].rule), [_headlines(odds)]), Section("Rounds", [_rounds(odds)])]
        sections += not_counted_beside(*simulations)
    if len(simulations) > 1 or not sections:
        sections.append(Section("Rule by rule", [simulations_table(simulations), *reasons(simulations[featured:])]))
    sections[1:1] = [
        Section("What each add-on is worth" + f" under {rule_title(it.rule)}" * (not featured), weighed_blocks(each))
        for it, each in zip(simulations, weighed, strict=False)
        if it.odds
    ]
    if played := [(rule_title(simulation.rule), simulation.odds) for simulation in simulations if simulation.odds]:
        alone = featured and simulations[0].odds
        sections.append(Section("Chance of going down", [_casualties(played[:1] if alone else played)]))
    summaries = [
        FightSummary(it.rule, it.odds.party_wins, it.odds.mean_rounds, it.odds.stalemates)
        for it in simulations
        if it.odds
    ]
    party = {fighter.stats for fighter in lineup.party}
    forecasters = forecasters or [Forecaster(simulation.rule) for simulation in simulations]
    if findings := findings_for(forecasters, lineup.strikes(), party, summaries):
        sections.insert(0, Section("Findings", [Findings(findings)]))
    return Document(matchup(lineup), [*_cautions(simulations, featured), *sections, Section("", _method(lineup, plan))])


def _cautions(simulations: Sequence[Simulation], featured: bool) -> list[Section]:
    """What to know before reading any figure."""
    first = simulations[0]
    if not (featured and first.reason):
        return not_counted_sections([first] if featured else simulations)
    # The figures are the other rules', and ticking what this one has already would change nothing.
    ticked = {it.id for it in first.rule.add_ons}
    others = [
        replace(one, not_counted=[replace(it, add_on=None) if it.add_on in ticked else it for it in one.not_counted])
        for one in simulations
    ]
    refused = Section(f"No figures for {rule_title(first.rule)}", [Findings([Finding(first.reason, True)])])
    return [refused, *not_counted_sections(others)]


def matchup(lineup: Lineup) -> str:
    party, foes = (grouped(fighter.stats.name for fighter in side) for side in (lineup.party, lineup.foes))
    return f"{party} against {foes}"


def simulations_table(simulations: Sequence[Simulation]) -> Table:
    columns = ["Rule", "Party wins", "95% interval", "Mean rounds", "8 in 10 last", "Stalemates"]
    rows = [
        [rule_title(simulation.rule), *(_cells(simulation.odds) if simulation.odds else [BLANK] * 5)]
        for simulation in simulations
    ]
    return Table(columns, rows)


def reasons(simulations: Sequence[Simulation | RuleSummary]) -> list[Paragraph]:
    alike: dict[str, list[str]] = {}
    for simulation in simulations:
        if simulation.reason:
            alike.setdefault(simulation.reason, []).append(rule_title(simulation.rule))
    return [Paragraph(f"{listed(rules)}: {reason}", aside=True) for reason, rules in alike.items()]


def _method(lineup: Lineup, plan: Plan) -> list[Block]:
    text = f"{counted(plan.fights, 'fight')} under each rule, with seed {plan.seed}. {plan.tactics}"
    changed = [
        f"{it.stats.name} at {hp} of {it.stats.hp}" for it in lineup.fighters if (hp := it.hp + it.temp) != it.stats.hp
    ]
    text += f" Starting hit points: {listed(changed)}." if changed else " Everyone starts unhurt."
    text += f" Ticked for everyone: {listed(plan.toggles)}." * bool(plan.toggles)
    if idle := listed(fighter.stats.name for fighter in lineup.fighters if not fighter.stats.attacks):
        text += f" With no attacks, {idle} can only take blows."
    return [Paragraph(text, aside=True)]


def _cells(odds: FightOdds) -> list[str]:
    return [percent(odds.party_wins), _interval(odds), number(odds.mean_rounds), _usual(odds), percent(odds.stalemates)]


def _interval(odds: FightOdds) -> str:
    low, high = odds.party_wins_interval
    return f"{100 * low:.1f}–{high:.1%}"


def _usual(odds: FightOdds) -> str:
    return span(odds.rounds_for(0.1), odds.rounds_for(0.9))


def _headlines(odds: FightOdds) -> Headlines:
    return Headlines(
        [
            Headline("Party wins", percent(odds.party_wins), f"95% interval {_interval(odds)}"),
            Headline(
                "Foes win", percent(odds.foe_wins), f"{percent(odds.stalemates)} stalemates" * bool(odds.stalemates)
            ),
            Headline("Someone drops", percent(odds.someone_drops), "one of the party is down"),
            Headline("Mean rounds", number(odds.mean_rounds), f"8 in 10 last {_usual(odds)}"),
        ]
    )


def _rounds(odds: FightOdds) -> Table:
    shares: dict[str, float] = {}
    if odds.rounds:
        # The rare long fights share one last bar, so that they do not squeeze the rest.
        first, last, longest = min(odds.rounds), odds.rounds_for(0.99 * (1 - odds.stalemates)), max(odds.rounds)
        width = ceil((last - first + 1) / _MOST_BARS)
        for low in range(first, last + 1, width):
            high = longest if low + width > last else low + width - 1
            shares[span(low, high)] = sum(share for length, share in odds.rounds.items() if low <= length <= high)
    if odds.stalemates:
        shares["Stalemate"] = odds.stalemates
    rows = [[label, percent(share)] for label, share in shares.items()]
    return Table(["Ends in round", "Fights"], rows, bars=[share / max(shares.values()) for share in shares.values()])


def _casualties(played: Sequence[tuple[str, FightOdds]]) -> Table:
    creatures = played[0][1].creatures
    rows = [
        [creature.name, *(percent(odds.creatures[place].down, 0) for _, odds in played)]
        for place, creature in enumerate(creatures)
    ]
    if len(played) == 1:
        return Table(["Creature", "Goes down"], rows, bars=[creature.down for creature in creatures])
    return Table(["Creature", *(title for title, _ in played)], rows)
