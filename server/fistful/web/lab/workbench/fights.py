"""The Duel, Encounter and Session tabs."""

from pathlib import Path
from typing import Annotated

from msgspec import json, to_builtins
from msgspec.structs import asdict, replace

from fistful.dice import SystemDice
from fistful.errors import Refusal
from fistful.lab.document import Table
from fistful.lab.duel import next_states, outlook, roll_card
from fistful.lab.forecasts import Forecaster
from fistful.lab.progress import Progress, stage
from fistful.lab.report.periods import Period
from fistful.lab.report.session import read_session
from fistful.lab.simulate.lineup import FIGHTS, MAX_SIDE, Fighter, Lineup, Plan, Tactics
from fistful.lab.strike_odds import hit_words
from fistful.lab.trial import sample_card
from fistful.lab.wording import BLANK, number, percent
from fistful.limits import Limit
from fistful.protocol.rules import ChosenRule
from fistful.rules import Rule, StatBlock, State, Strike
from fistful.rules.stats import MAX_HP, MAX_KINDS, MAX_RIDER, MAX_TRAIT
from fistful.sheets import read_creature, read_map
from fistful.store.histories import recorded_history
from fistful.table.commands import Text
from fistful.table.views.cards import Card
from fistful.typed.documents import read_text
from fistful.web.lab.jobs import encounter_odds, session_comparison, session_report
from fistful.web.lab.limits import MAX_FIGHTS
from fistful.web.lab.workbench.asked import Duel, Request, Rules, RulesBeside, TypedStats, reading_of
from fistful.web.lab.wrong_files import reading_as
from fistful.web.messages import checked_json


class _State(Request, frozen=True):
    hp: Annotated[int, Limit(0, MAX_HP)] = MAX_HP
    counters: Annotated[tuple[tuple[Text, Annotated[int, Limit(0, MAX_TRAIT)]], ...], Limit(0, 1_000)] = ()

    def of(self, stats: StatBlock) -> State:
        return State(min(self.hp, stats.hp), counters=self.counters)


class _Attack(Duel, frozen=True):
    """`states` are the attacker's and the target's, as the last answer gave them."""

    states: tuple[_State, _State] | None = None


class _Odds(Duel, frozen=True):
    """`across` and `up` are the heat map's stats."""

    beside: RulesBeside = []
    across: Text = ""
    up: Text = ""


class _Group(Request, frozen=True):
    stats: TypedStats
    count: Annotated[int, Limit(1, MAX_SIDE)] = 1
    # As the creature's sheet was read.
    not_counted: Annotated[tuple[Annotated[str, Limit(1, MAX_RIDER)], ...], Limit(0, MAX_KINDS)] = ()

    def fighters(self) -> list[Fighter]:
        reading = reading_of(self.stats)
        return [Fighter.unhurt(reading.stats, self.not_counted + reading.not_counted)] * self.count


class _Encounter(Request, frozen=True):
    rule: ChosenRule
    party: Annotated[list[_Group], Limit(0, MAX_SIDE)]
    foes: Annotated[list[_Group], Limit(0, MAX_SIDE)]
    beside: RulesBeside = []
    tactics: Tactics = Tactics()
    fights: Annotated[int, Limit(1, MAX_FIGHTS)] = FIGHTS
    weigh: bool = False


def creature(data: bytes, source: str, system: str | None = None, own_map: bytes = b"") -> object:
    text = own_map.decode(errors="replace")
    with reading_as("creature", data, source):
        reading = read_creature(data, source, system, text).reading
    # The page tells the same creature by its JSON, and a struct that has been pickled spells out some of its defaults.
    return to_builtins(reading)


def system_map(data: bytes, source: str) -> object:
    text = read_text(data, source)
    return {"name": read_map(text, source).name, "file": text}


def attack(data: bytes, source: str) -> object:
    asked = checked_json(data, _Attack)
    rule, strike = asked.read()
    if asked.states:
        strike = replace(strike, states=(asked.states[0].of(strike.attacker), asked.states[1].of(strike.target)))
    card, after = roll_card(rule, strike, SystemDice())
    return {"card": _unadvised(card), "states": next_states(rule, strike, after)}


def odds(progress: Progress, data: bytes) -> object:
    asked = checked_json(data, _Odds)
    (rule, strike), beside = asked.read(), [each.read() for each in asked.beside]
    found = outlook(rule, strike, asked.across, asked.up, beside)
    rows = [[each.title, *_figures(each, strike)] for each in (rule, *beside)]
    table = Table(["Rule", hit_words(strike), "Mean damage"], rows) if len(rows) > 1 else None
    return asdict(found) | {"card": _unadvised(sample_card(rule, strike)), "beside": table}


def encounter(progress: Progress, data: bytes) -> object:
    asked = checked_json(data, _Encounter)
    party, foes = (
        tuple(fighter for group in side for fighter in group.fighters()) for side in (asked.party, asked.foes)
    )
    beside = [each.read() for each in asked.beside]
    plan = Plan(asked.fights, tactics=asked.tactics)
    return {"document": encounter_odds(asked.rule.read(), Lineup(party, foes), plan, beside, asked.weigh, progress)}


def recording(progress: Progress, asked: bytes, path: Path, source: str, period: Period) -> bytes:
    rules = [each.read() for each in checked_json(asked, Rules).rules] if asked else []
    with path.open("rb") as file, recorded_history(file, source, period) as history:
        size = path.stat().st_size
        session = read_session(history, lambda _: stage(progress, 0, 2)(file.tell(), size))
    report, csv = session_report(session)
    comparison = session_comparison(stage(progress, 1, 2), session, *rules)
    return json.encode({"report": report, "csv": csv, "comparison": comparison})


def _unadvised(card: Card) -> Card:
    """The odds beside it give the same advice, with rules' names in place of their ids."""
    return replace(card, rows=[replace(row, advice=None) for row in card.rows])


def _figures(rule: Rule, strike: Strike) -> list[str]:
    try:
        forecast = Forecaster(rule)(strike)
    except Refusal:
        return [BLANK, BLANK]
    return [percent(forecast.hit), number(forecast.damage, 2)]
