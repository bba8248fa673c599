"""What the workers do for a GM's queries. The page's own jobs, in `workbench/`, share some of it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from fistful.errors import ErrorCode, Refusal
from fistful.lab.document import Document
from fistful.lab.forecasts import Forecaster
from fistful.lab.present.comparison import comparison_document
from fistful.lab.present.report import report_csv, report_document
from fistful.lab.present.simulation import simulation_document
from fistful.lab.progress import Progress, stage, step_by_step, unwatched
from fistful.lab.report.comparison import compare, usual_rules
from fistful.lab.report.encounters import Session
from fistful.lab.report.periods import Period
from fistful.lab.report.results import make_report
from fistful.lab.report.session import read_session
from fistful.lab.simulate.effort import likely_swings, matchups, too_long
from fistful.lab.simulate.lineup import FIGHTS_PER_ENCOUNTER, Lineup, Plan
from fistful.lab.simulate.simulation import Simulation, try_rule
from fistful.lab.simulate.weighing import weigh
from fistful.rules import Rule
from fistful.rules.files import bundled_add_on, with_add_ons
from fistful.rules.titles import distinct, told_apart, with_variants
from fistful.store.database import Database
from fistful.store.histories import world_history
from fistful.store.log import Log
from fistful.store.transfer import recording_head
from fistful.store.worlds import WorldRecord
from fistful.web.lab.limits import (
    LATEST_ENCOUNTERS,
    MAX_CREATURE_FIGHTS,
    MAX_CSV_CHARACTERS,
    MAX_MATCHUPS,
    MAX_SWINGS,
    MAX_SWINGS_OF_A_FIGHT,
)


class WorldLog(Struct, frozen=True):
    """Where a worker finds a world. It reads the log itself, which spares the server all of the work."""

    folder: Path
    record: WorldRecord
    period: Period
    through: int

    def session(self, progress: Progress) -> Session:
        with Database(self.folder) as database:
            log = Log(database, self.record.id)
            history, last = world_history(log, self.record.name, self.period, self.through)
            first = history.opening.world.seq
            return read_session(history, lambda seq: progress(seq - first, last - first))


def must_be_simple_enough(lineup: Lineup) -> None:
    if matchups(lineup) > MAX_MATCHUPS:
        raise Refusal(
            ErrorCode.OVER_LIMIT,
            "There are too many different creatures here, or too many dice, to work out the odds of every pair. "
            "Choose fewer. Copies with the same name and stats count once.",
        )


def encounter_odds(
    rule: Rule,
    lineup: Lineup,
    plan: Plan,
    beside: Sequence[Rule] = (),
    weighing: bool = False,
    progress: Progress = unwatched,
) -> Document:
    """A big or long battle is fought fewer times, and under fewer of the other rules. The document says so."""
    must_be_simple_enough(lineup)
    forecasters = [Forecaster(each) for each in told_apart([rule, *beside])]
    swings, refused = likely_swings(forecasters[0], lineup) * (1 + weighing * len(rule.add_ons)), dict[int, str]()
    if swings > MAX_SWINGS_OF_A_FIGHT:
        raise too_long(swings, *["no weighing"] * weighing)
    for place, forecast in enumerate(forecasters[1:], 1):
        if swings + (more := likely_swings(forecast, lineup)) > MAX_SWINGS_OF_A_FIGHT:
            refused[place] = "There is no time to fight it under this rule as well."
        else:
            swings += more
    most = min(MAX_CREATURE_FIGHTS // len(lineup.fighters), int(MAX_SWINGS / max(swings, 1)))
    plan = replace(plan, fights=min(plan.fights, most))
    fought = step_by_step(progress, plan.fights * (len(forecasters) - len(refused) + weighing * len(rule.add_ons)))
    trials = [
        Simulation(it.rule, None, refused[place]) if place in refused else try_rule(it.rule, lineup, plan, fought)
        for place, it in enumerate(forecasters)
    ]
    weighed = [weigh(rule, trials[0].odds, lineup, plan, fought)] if weighing and trials[0].odds else []
    return simulation_document(lineup, plan, trials, featured=True, forecasters=forecasters, weighed=weighed)


def _with_add_ons_of(rule: Rule, other: Rule) -> Rule:
    """So that a base does not look kinder only because the ghouls under it cannot paralyze."""
    options = {key: it for key, it in rule.options.items() if any(key in add_on.options for add_on in rule.add_ons)}
    with suppress(Refusal):
        return with_add_ons(other, rule.add_ons, options) if rule.add_ons else other
    return other


def world_encounter_odds(
    progress: Progress, rule: Rule, add_ons: Sequence[str], lineup: Lineup, plan: Plan
) -> Document:
    """With some bundled add-ons that the world does not play, and beside every variant."""
    if more := list(map(bundled_add_on, add_ons)):
        rule = replace(with_add_ons(rule, more), name=" + ".join([rule.title, *(it.name for it in more)]))
    _, *others = distinct([rule, *(_with_add_ons_of(rule, it) for it in with_variants([rule])[1:])])
    return encounter_odds(rule, lineup, plan, others, progress=progress)


def world_report(progress: Progress, world: WorldLog) -> tuple[Document, str]:
    return session_report(world.session(progress))


def world_comparison(progress: Progress, world: WorldLog, rule: Rule) -> Document:
    return session_comparison(stage(progress, 1, 2), world.session(stage(progress, 0, 2)), rule)


def world_recording_head(world: WorldLog) -> tuple[bytes, int, int]:
    with Database(world.folder) as database:
        return recording_head(Log(database, world.record.id), world.record, world.period, world.through)


def session_report(session: Session) -> tuple[Document, str]:
    report = make_report(session)
    if len(csv := report_csv(report)) > MAX_CSV_CHARACTERS:
        limit = f"{MAX_CSV_CHARACTERS:,} characters"
        raise Refusal(
            ErrorCode.OVER_LIMIT,
            f"The report is over the limit of {limit}. Choose fewer evenings, or run `fistful report`.",
        )
    return report_document(report, LATEST_ENCOUNTERS), csv


def session_comparison(progress: Progress, session: Session, *extra: Rule) -> Document:
    rules, plan = usual_rules(session, extra), Plan(FIGHTS_PER_ENCOUNTER)
    fought = step_by_step(progress, plan.fights * len(rules) * len(session.encounters[-LATEST_ENCOUNTERS:]))
    return comparison_document(compare(session, rules, plan, LATEST_ENCOUNTERS, fought))
