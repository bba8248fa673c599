"""Checking that a recording's events refer only to what is there, so that play can go on from them.

This is less than a replay, which an honest recording may fail once a rule has been mended.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from fistful.errors import ErrorCode, Refusal
from fistful.rules import Rule
from fistful.table.events import Event, Participant, Past
from fistful.table.state import World


class _Touched(NamedTuple):
    """The combatants to which an event gave stats, and those whose hit points it changed."""

    figures: frozenset[str] = frozenset()
    changes: frozenset[str] = frozenset()


class References:
    """Give it every event, in order. `past` must find each one, the latest too."""

    def __init__(self, past: Past) -> None:
        # Every row of a card may look back to the same large event.
        @lru_cache(maxsize=32)
        def touched(seq: int) -> _Touched:
            patch = past(seq).patch
            return _Touched(frozenset(patch.figures), frozenset(patch.changes))

        self._touched = touched
        # By combatant, the last event to set its hit points outright.
        self._set_at: dict[str, int] = {}

    def check(self, before: World, event: Event, *, repeated: bool) -> None:
        if fault := "repeats an earlier command" if repeated else next(self._faults(before, event), None):
            raise Refusal(ErrorCode.BAD_RECORDING, f"Event {event.seq} {fault}. It was edited: export it again.")

    def _faults(self, before: World, event: Event) -> Iterator[str]:
        patch = event.patch
        if patch.rule:
            _check_rule(patch.rule, event.seq)
        for key, change in patch.changes.items():
            known = before.combatants.get(key)
            if change.before is None:
                self._set_at[key] = event.seq
            elif not known or change.previous != known.last_change:
                yield "does not follow its combatant's last change of hit points"
            if not all(self._landed(key, shift.at, event) for shift in change.shifts):
                yield "revises a change of hit points that is not there"
        if patch.moved:
            # What came before is under another id.
            self._set_at[patch.moved.to] = event.seq
        for action in patch.actions:
            if not 1 <= action.seq <= event.seq:
                yield "corrects an event that is not there"
            for place, row in enumerate(action.rows):
                if row.asked.cause and row.asked.cause.strike >= place:
                    yield "has a strike that follows from one that is not there"
                if row.rolled.made and not (row.asked.attacker and self._had_stats(row.asked.target, before, event)):
                    yield "names stats that its target never had"
                if row.asked.attacker and not self._had_stats(row.asked.attacker, before, event):
                    yield "names stats that its attacker never had"
                present = row.asked.target.now(before) == row.target_id
                if row.aftermath.landed > event.seq or (
                    present and not self._landed(row.target_id, row.aftermath.landed, event)
                ):
                    yield "names a change of hit points that is not there"

    def _had_stats(self, who: Participant, before: World, event: Event) -> bool:
        now = before.combatants.get(who.combatant)
        if now and now.version == who.version:
            return True
        return who.combatant in self._touched_by(who.version, event).figures

    def _touched_by(self, seq: int, latest: Event) -> _Touched:
        return self._touched(seq) if 1 <= seq <= latest.seq else _Touched()

    def _landed(self, combatant_id: str, seq: int, latest: Event) -> bool:
        """Corrections never look behind the last time that hit points were set outright."""
        return seq < self._set_at.get(combatant_id, 0) or combatant_id in self._touched_by(seq, latest).changes


def _check_rule(rule: Rule, seq: int) -> None:
    try:
        if rule.checked().all_options() != rule.all_options():
            raise Refusal(ErrorCode.BAD_OPTION, "Its options are not as Fistful writes them. Export it again.")
    except Refusal as refusal:
        raise Refusal(
            ErrorCode.BAD_RECORDING, f"Event {seq} has a rule that cannot be played here. {refusal}"
        ) from None
