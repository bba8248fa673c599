"""The same session under other rules: exact figures for its strikes, and simulated ones for its line-ups."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct
from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.lab.document import Finding
from fistful.lab.forecasts import Forecaster
from fistful.lab.report.encounters import Encounter, Session
from fistful.lab.report.findings import FightSummary, findings_for
from fistful.lab.simulate.lineup import Lineup, Plan
from fistful.lab.simulate.simulation import Fought, Simulation, try_rule
from fistful.rules import Rule, Strike
from fistful.rules.titles import distinct, with_variants


class SimulatedEncounter(Struct, frozen=True):
    """An encounter's line-up under each rule, or the reason that it has none."""

    name: str
    lineup: Lineup | None
    simulations: list[Simulation]
    reason: str | None = None


class RuleSummary(Struct, frozen=True):
    """One rule over the whole session. `fights` is the mean over its encounters. `reason` explains any None."""

    rule: Rule
    played: bool
    expected_hits: float | None
    expected_damage: float | None
    fights: FightSummary | None
    reason: str | None


class Comparison(Struct, frozen=True):
    """`strikes`, `hits` and `damage` are as played, before any choice. `after_choices` has the last two again.

    `skipped` counts early encounters that were not simulated.
    """

    name: str
    plan: Plan
    strikes: int
    hits: int
    damage: int
    after_choices: tuple[int, int]
    summaries: list[RuleSummary]
    encounters: list[SimulatedEncounter]
    skipped: int
    findings: list[Finding]


def played_rules(session: Session) -> list[Rule]:
    return distinct(made.rule for made in session.strikes if made.rule.installed)


def usual_rules(session: Session, extra: Sequence[Rule] = ()) -> list[Rule]:
    """The rules that were played, then `extra`, then every other variant."""
    return with_variants([*played_rules(session), *extra])


def compare(
    session: Session, rules: Sequence[Rule], plan: Plan, latest: int | None = None, progress: Fought | None = None
) -> Comparison:
    """With `latest`, only that many encounters are simulated."""
    made = session.strikes
    strikes, played, by_round = Counter[Strike](), {one.rule.id for one in made}, any(it.reads_round for it in rules)
    for one in made:
        strikes[one.strike if by_round else replace(one.strike, round=1)] += one.times
    chosen = session.encounters[-latest:] if latest else session.encounters
    encounters = [_simulated(encounter, rules, plan, progress) for encounter in chosen]
    forecasters = [Forecaster(rule) for rule in rules]
    summaries = [
        _summary(forecast, strikes, [it.simulations[place] for it in encounters if it.lineup], played)
        for place, forecast in enumerate(forecasters)
    ]
    party = {one.strike.target for one in made if one.target.owners}
    return Comparison(
        name=session.name,
        plan=plan,
        strikes=strikes.total(),
        hits=sum(one.hits - one.chosen_hits for one in made),
        damage=sum(one.damage - one.chosen_damage for one in made),
        after_choices=(sum(one.hits for one in made), sum(one.damage for one in made)),
        summaries=summaries,
        encounters=encounters,
        skipped=len(session.encounters) - len(chosen),
        findings=findings_for(forecasters, strikes, party, [summary.fights for summary in summaries if summary.fights]),
    )


def _simulated(encounter: Encounter, rules: Sequence[Rule], plan: Plan, progress: Fought | None) -> SimulatedEncounter:
    try:
        lineup = encounter.lineup()
    except Refusal as refusal:
        if progress:
            progress(plan.fights * len(rules))
        return SimulatedEncounter(encounter.name, None, [], refusal.message)
    return SimulatedEncounter(encounter.name, lineup, [try_rule(rule, lineup, plan, progress) for rule in rules])


def _summary(
    forecast: Forecaster, strikes: Counter[Strike], simulations: Sequence[Simulation], played: set[str]
) -> RuleSummary:
    rule, was_played = forecast.rule, forecast.rule.id in played
    if refused := forecast.why_refused(strikes):
        return RuleSummary(rule, was_played, None, None, None, refused)
    hits, damage = forecast.totals(strikes)
    # A mean over only some of the encounters could not be set beside the other rules'.
    reasons = [simulation.reason for simulation in simulations if simulation.reason]
    if reasons or not simulations:
        reason = reasons[0] if reasons else "No encounter set creatures that players own against others."
        return RuleSummary(rule, was_played, hits, damage, None, reason)
    odds = [simulation.odds for simulation in simulations if simulation.odds]
    fights = FightSummary(
        rule,
        party_wins=fmean(one.party_wins for one in odds),
        mean_rounds=fmean(one.mean_rounds for one in odds),
        stalemates=fmean(one.stalemates for one in odds),
    )
    return RuleSummary(rule, was_played, hits, damage, fights, None)
