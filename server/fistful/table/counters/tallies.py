"""Counters as a chain of changes, so that an old one can be undone under later ones."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from fistful.rules import Rule, StatBlock
from fistful.rules.standing import Standing
from fistful.rules.state import Change
from fistful.table.context import Context
from fistful.table.events import Consequence, Count, Past, Tally
from fistful.table.ledger import entry_at
from fistful.table.state import Combatant, Counters


def consequence_of(rule: Rule, change: Change, stats: StatBlock, round: int, choice: int = 0) -> Consequence:
    """With a counter's bounds, so that playing it forward again needs no rule."""
    if change.track is None:
        return Consequence(change.who, None, change.amount)
    standing = Standing(rule, stats, round=round)
    bounds = standing.start(change.track), standing.most(change.track)
    return Consequence(change.who, change.track, change.amount, "set" if change.sets else "add", *bounds, choice)


def changed(counters: Mapping[str, int | None], changes: Iterable[Consequence]) -> Counters:
    after = dict(counters)
    for it in changes:
        if it.counter:
            old = it.start if (stored := after.get(it.counter)) is None else min(stored, it.most)
            new = it.amount + (old if it.how == "add" else 0)
            after[it.counter] = None if it.how == "reset" else min(max(new, 0), it.most)
    return after


def counted(counters: Mapping[str, int | None], counts: Iterable[Count]) -> Counters:
    after = dict(counters)
    for count in counts:
        if count.expires:
            after.pop(count.counter, None)
        after = changed(after, count.changes)
    return after


def tally(context: Context, combatant_id: str, counts: Sequence[Count]) -> Tally:
    """Winds its counters back to the earliest of these, and plays them forward again with these in their places."""
    combatant = context.world.combatants[combatant_id]
    standing: dict[tuple[int, int, bool, str], Count] = {}
    for it in counts:
        known = standing.get(_place(it))
        standing[_place(it)] = replace(it, changes=known.changes + it.changes) if known else it
    counts = tuple(standing.values())
    counters, earliest = combatant.counters, min(it.at for it in counts)
    for seq, earlier in chain(combatant_id, combatant, context.past) if earliest < context.seq else ():
        if seq < earliest:
            break
        counters = earlier.before
        for it in earlier.counts:
            standing.setdefault(_place(it), it)
            # An earlier correction reaches further back, so this one must too.
            earliest = min(earliest, it.at)
    after = counted(counters, [standing[place] for place in sorted(standing)])
    return Tally(after, combatant.counters, counts, combatant.last_count)


def chain(combatant_id: str, combatant: Combatant, past: Past) -> Iterator[tuple[int, Tally]]:
    """A combatant's changes of counters, newest first."""
    seq = combatant.last_count
    while seq and (found := entry_at(combatant_id, combatant, seq, past(seq).patch.tallies)):
        yield seq, found
        seq = found.previous


def _place(count: Count) -> tuple[int, int, bool, str]:
    return count.at, count.row, not count.expires, count.counter
