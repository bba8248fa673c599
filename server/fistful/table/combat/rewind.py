"""Changing what an old row did, by winding hit points and counters back to it and playing them forward again."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress

from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.rules.standing import Standing
from fistful.table.context import Context
from fistful.table.counters.muster import own_state
from fistful.table.counters.tallies import changed, tally
from fistful.table.events import Action, Consequence, Count, Entry, Participant, Row, Shift, Tally
from fistful.table.ledger import chain
from fistful.table.state import Health


class Rewind:
    """Give it the changes of one correction with `add`, and call `run`. It can then say what came of each row."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._shifts: defaultdict[str, list[Shift]] = defaultdict(list)
        self._counts: defaultdict[str, list[Count]] = defaultdict(list)
        self._overtaken_before: dict[str, int] = {}
        self._owners: dict[Participant, str | None] = {}
        self.changes: dict[str, Entry] = {}
        self.tallies: dict[str, Tally] = {}
        # What each row that was played again left a combatant with, by the event at which it landed and its place.
        self.left: dict[tuple[str | None, int, int], Health] = {}

    def owner(self, target: Participant) -> str | None:
        """Who has this target's hit points now: itself, the token that it was moved to, or nobody."""
        if target not in self._owners:
            self._owners[target] = target.now(self._context.world)
        return self._owners[target]

    def add(self, whose: Participant, at: int, row: int, counter: str | None, change: Consequence | None) -> None:
        """One of the things that row `row` now does at event `at` to a counter, or with none to hit points."""
        if (owner := self.owner(whose)) and counter:
            self._counts[owner].append(Count(at, row, counter, (change,) if change else ()))
        elif owner:
            self._shifts[owner].append(Shift(at, row, change.amount if change else 0))

    def run(self) -> None:
        self.changes = {owner: self._rewind(owner, shifts) for owner, shifts in self._shifts.items()}
        self.tallies = {owner: tally(self._context, owner, counts) for owner, counts in self._counts.items()}

    def overtaken(self, row: Row) -> bool:
        """Whether someone has since typed over a number that correcting this row would move."""
        return 0 < row.aftermath.landed < self._overtaken_before.get(self.owner(row.asked.target) or "", 0)

    def gone(self, row: Row, place: int) -> bool:
        """Whether the hit points that this row changed, or would change, are nobody's any more."""
        if self.owner(row.asked.target) is None:
            return True
        return row.aftermath.landed > 0 and self._left_by(row, place) is None and not self.overtaken(row)

    def with_what_they_left(self, card: Action, corrected: Collection[int] = ()) -> tuple[Row, ...]:
        """A card's rows, each with what that card now leaves its target with.

        That is as of the card's own time, so it tells players nothing of what happened out of sight since.
        """
        rows = card.rows
        last = {
            (row.aftermath.landed, row.target_id): health
            for place, row in enumerate(rows)
            if (health := self._left_by(row, place)) and not self.overtaken(row)
        }
        revised = list(rows)
        for place, row in enumerate(rows):
            if health := last.get((row.aftermath.landed, row.target_id)):
                max_hp = row.aftermath.max_hp or self.changes[self.owner(row.asked.target) or ""].max_hp
                revised[place] = row.becoming(health=health, max_hp=max_hp, down=self._is_down(card, place))
            elif place in corrected:
                revised[place] = row.becoming(health=None)
        return tuple(revised)

    def _is_down(self, card: Action, place: int) -> bool | None:
        """Judged again, with the hit points that the row now leaves."""
        row, context = card.rows[place], self._context
        if row.aftermath.down is None or not (health := self._left_by(row, place)):
            return row.aftermath.down
        target = context.world.combatants[self.owner(row.asked.target) or ""]
        # An adjustment keeps no record of counters.
        found = target.counters if card.kind == "adjust" else dict(row.rolled.states[1].counters)
        state = own_state(health, changed(found, row.consequences_for(row.target_id)))
        with suppress(Refusal):
            return Standing(context.rule_at(card.seq), target.figure.played_stats, state, row.asked.round).down
        return row.aftermath.down

    def _left_by(self, row: Row, place: int) -> Health | None:
        return self.left.get((self.owner(row.asked.target), row.aftermath.landed, place))

    def _rewind(self, combatant_id: str, shifts: list[Shift]) -> Entry:
        combatant = self._context.world.combatants[combatant_id]
        so_far: dict[tuple[int, int], list[int]] = {}
        earliest = min(shift.at for shift in shifts)
        health, max_hp = combatant.health, combatant.max_hp
        wound_back = [(self._context.seq, Entry(health, max_hp=max_hp))]
        for seq, change in chain(combatant_id, combatant, self._context.past):
            if seq < earliest:
                break
            if change.before is None:
                health, self._overtaken_before[combatant_id] = change.after, seq
                break
            health = change.before
            wound_back.append((seq, change))
            for place, earlier in _by_row(change.shifts).items():
                so_far.setdefault(place, earlier)
                # An earlier correction reaches further back, so the rewind must too.
                earliest = min(earliest, place[0])
        landed, landed_so_far, uncorrected = _by_event(so_far | _by_row(shifts)), _by_event(so_far), health
        for seq, change in reversed(wound_back):
            if number := change.fixed:
                # A correction that takes back another returns to what was typed over, and is overtaken no less.
                if len({getattr(it, number) for it in (health, uncorrected, change.before)}) > 1:
                    self._overtaken_before[combatant_id] = seq
                typed = {str(number): getattr(change.after, number)}
                health, uncorrected = replace(health, **typed), replace(uncorrected, **typed)
            for _, amount in landed_so_far[seq]:
                uncorrected = uncorrected.shifted(amount, change.max_hp)
            for row, amount in landed[seq]:
                health = self.left[combatant_id, seq, row] = health.shifted(amount, change.max_hp)
        return Entry(health, combatant.health, tuple(shifts), max_hp, combatant.last_change)


def _by_event(amounts: dict[tuple[int, int], list[int]]) -> defaultdict[int, list[tuple[int, int]]]:
    found: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for (at, row), each in sorted(amounts.items()):
        found[at] += [(row, amount) for amount in each]
    return found


def _by_row(shifts: Sequence[Shift]) -> dict[tuple[int, int], list[int]]:
    found: dict[tuple[int, int], list[int]] = {}
    for shift in shifts:
        found.setdefault((shift.at, shift.row), []).append(shift.amount)
    return found
