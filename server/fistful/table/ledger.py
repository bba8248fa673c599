"""Hit points as a chain of changes, so that an old hit can be undone under later ones."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, TypeVar

from fistful.rules.state import Who
from fistful.table.context import Context
from fistful.table.events import Consequence, Entry, Landing, Past, Row, Shift
from fistful.table.state import Combatant, Health

_T = TypeVar("_T")


class Track(NamedTuple):
    """What a row changes at one event. With no `counter` it is hit points. A `choice` pays at its own time."""

    who: Who
    counter: str | None = None
    choice: int = 0

    @classmethod
    def of(cls, it: Consequence | Landing) -> "Track":
        return cls(it.who, it.counter, it.choice)


TARGET_HP = Track("target")


def land(context: Context, rows: Sequence[Row], maximum: int | None = None) -> tuple[tuple[Row, ...], dict[str, Entry]]:
    """Apply new rows to hit points in order, noting on each what it left. Rows that are held wait for the GM."""
    changes: dict[str, Entry] = {}
    landed = [landing(row, context.seq) for row in rows]
    for index, row in enumerate(rows):
        for it in [it for it in applied(row) if not it.counter]:
            key = row.asked.participant(it.who).combatant
            combatant = context.world.combatants[key]
            max_hp, so_far = maximum or combatant.max_hp, changes.get(key) or Entry(combatant.health)
            after, shift = so_far.after.shifted(it.amount, max_hp), Shift(context.seq, index, it.amount)
            changes[key] = Entry(after, combatant.health, (*so_far.shifts, shift), max_hp, combatant.last_change)
            if key == row.target_id:
                landed[index] = landed[index].becoming(health=after, max_hp=max_hp)
    return tuple(landed), changes


def applied(row: Row) -> tuple[Consequence, ...]:
    """What a row changes as it stands: nothing while it is held or undone."""
    return row.consequences if row.aftermath.status == "applied" else ()


def landings(row: Row) -> dict[Track, int]:
    """The event at which it changed each."""
    found = {TARGET_HP: row.aftermath.landed} if row.aftermath.landed else {}
    return found | {Track.of(it): it.at for it in row.aftermath.landings}


def landing(row: Row, seq: int) -> Row:
    """Whatever of it has not landed does so at event `seq`. A counter that it no longer changes loses its place."""
    if not (due := dict.fromkeys(map(Track.of, applied(row)), seq)) and not row.aftermath.landings:
        return row
    times = due | {track: at for track, at in landings(row).items() if track in due or not track.counter}
    landed = times.pop(TARGET_HP, 0)
    return row.becoming(landed=landed, landings=tuple([Landing(*it[:2], at, it.choice) for it, at in times.items()]))


def signed_amount(row: Row, who: Who = "target") -> int:
    """Healing less damage."""
    return sum([it.amount for it in applied(row) if it.who == who and not it.counter])


def set_by_hand(combatant: Combatant, after: Health, fixed: Literal["hp", "temp"]) -> Entry:
    """One of the two numbers is set outright. A correction to an earlier hit can still move the other."""
    return Entry(after, combatant.health, previous=combatant.last_change, fixed=fixed)


class Moved(NamedTuple):
    """Healing less damage, and how much of that was to temporary hit points."""

    total: int = 0
    temp: int = 0


def moved_since(combatant_id: str, combatant: Combatant, past: Past, since: int) -> Moved:
    """What landed after event `since`, and after hit points were last set by hand."""
    total = temp = 0
    for seq, change in chain(combatant_id, combatant, past):
        if seq <= since or change.before is None or change.fixed == "hp":
            break
        if change.fixed:
            continue
        temp += change.after.temp - change.before.temp
        if all(shift.at == seq for shift in change.shifts):
            total += sum(shift.amount for shift in change.shifts)
        else:
            total += change.after.total - change.before.total
    return Moved(total, temp)


def chain(combatant_id: str, combatant: Combatant, past: Past) -> Iterator[tuple[int, Entry]]:
    """A combatant's changes of hit points, newest first."""
    former = combatant.figure.former
    arrivals = [it.arrived for it in former[1:]] + [combatant.arrived]
    joins = {seq: it.last_change for it, seq in zip(former, arrivals, strict=False) if 0 < it.last_change < seq}
    seq = combatant.last_change
    while seq:
        if seq in joins:
            seq = joins[seq]
        elif change := entry_at(combatant_id, combatant, seq, past(seq).patch.changes):
            yield seq, change
            seq = change.previous
        else:
            return


def entry_at(combatant_id: str, combatant: Combatant, seq: int, entries: Mapping[str, _T]) -> _T | None:
    """A creature's own among the entries of event `seq`, by whatever id it had then. So any chain follows a move."""
    return next((entries[key] for key in combatant.ids_at(combatant_id, seq) if key in entries), None)
