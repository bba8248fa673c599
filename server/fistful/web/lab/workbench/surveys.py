"""The Audit and Sweep tabs."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fistful.errors import Refusal
from fistful.lab.audit import search
from fistful.lab.audit.bestiary import MAX_CREATURES, Skipped, gather
from fistful.lab.audit.hero import read_speeds
from fistful.lab.present.audit import audit_csv, audit_document, repairs
from fistful.lab.present.sweep import sweep_charts, sweep_csv, sweep_notes, sweep_title
from fistful.lab.progress import Progress
from fistful.lab.sweep import sweep as sweeping
from fistful.lab.sweep.axes import offered_axes, read_axis
from fistful.limits import Limit
from fistful.protocol.rules import ChosenRule
from fistful.rules.files import MAX_ENTRIES
from fistful.table.commands import Text
from fistful.web.lab.workbench.asked import ComparedRules, Duel, Request, Rules, TypedStats, stats_of
from fistful.web.messages import checked_json


class _Entry(Request, frozen=True):
    source: str
    stats: TypedStats


class _Audit(Request, frozen=True):
    """`vary` has each option's values, as they were typed."""

    rule: ChosenRule
    creatures: Annotated[list[_Entry], Limit(0, MAX_CREATURES)]
    unread: Annotated[list[Skipped], Limit(0, MAX_CREATURES)] = []
    hero: TypedStats | None = None
    speeds: dict[Text, int] = {}
    vary: Annotated[dict[Text, Text], Limit(0, MAX_ENTRIES)] = {}


class _Sweep(Request, frozen=True):
    """`axes` has each one's values, as they were typed."""

    duel: Duel
    rules: ComparedRules
    measure: Text
    axes: Annotated[dict[Text, Text], Limit(1, 2)]


def audit(progress: Progress, data: bytes) -> object:
    asked = checked_json(data, _Audit)
    rule = asked.rule.read()
    for key, values in asked.vary.items():
        with _typed_in(key):
            search.read_mixes(rule, {key: values})
    mixes = search.read_mixes(rule, asked.vary)
    bestiary = gather(((it.source, stats_of(it.stats)) for it in asked.creatures), asked.unread)
    hero = stats_of(asked.hero) if asked.hero else None
    made = search.audit(rule, bestiary, hero, mixes, speeds=read_speeds(asked.speeds), progress=progress)
    return {"document": audit_document(made), "repairs": repairs(made), "csv": audit_csv(made)}


def axes(data: bytes, source: str) -> object:
    return {"axes": offered_axes([each.read() for each in checked_json(data, Rules).rules])}


def sweep(progress: Progress, data: bytes) -> object:
    asked = checked_json(data, _Sweep)
    rules, read = [each.read() for each in asked.rules], []
    for key, values in asked.axes.items():
        with _typed_in(key):
            read.append(read_axis(rules, key, values))
    made = sweeping.sweep(rules, asked.duel.read()[1], read, [asked.measure], progress=progress)
    return {
        "title": sweep_title(made),
        "charts": sweep_charts(made),
        "notes": sweep_notes(made),
        "csv": sweep_csv(made),
    }


@contextmanager
def _typed_in(field: str) -> Iterator[None]:
    """The page shows such a refusal at that field."""
    try:
        yield
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message, field=field) from None
