"""Later rows are never rolled again, so one that read a value which a correction has changed says so."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, takewhile, zip_longest
from typing import NamedTuple

from msgspec.structs import replace

from fistful.dice import SeededDice
from fistful.errors import Refusal
from fistful.rules import Rule, StatBlock, State
from fistful.rules.rolling import StrikeResult, roll_strike
from fistful.rules.standing import Standing, tick
from fistful.rules.state import WHO, Clock
from fistful.rules.stats import HP_LEFT
from fistful.rules.tray import Tray
from fistful.table import ledger
from fistful.table.combat.actions import corrected_action
from fistful.table.combat.other_cards import LONGEST_SEARCH, MOST_REVISED
from fistful.table.combat.redeciding import aimed_again
from fistful.table.context import Context
from fistful.table.counters import tallies
from fistful.table.events import Action, Row
from fistful.table.state import World

_MOST_TRIED = 40


class _Moved(NamedTuple):
    """From row `row` of the corrected card on, and `until` the event at which it was next set outright."""

    combatant: str
    counter: str | None
    amount: int
    row: int
    until: int


class _Fallen(NamedTuple):
    """A creature that the corrected card now puts down (1) or no longer does (-1), `until` something else struck it."""

    combatant: str
    of_players: bool
    amount: int
    until: int


def with_outdated(context: Context, before: Action, cards: Sequence[Action]) -> list[Action]:
    """`cards` are all that a correction changes, the corrected one first."""
    found = {card.seq: card for card in cards}
    moved = list(_moved(context, before, cards[0]))
    fallen = list(_fallen(context, before, cards[0]))
    for card, place in islice(_later_rows(context, found, moved, fallen), _MOST_TRIED):
        row = found.get(card.seq, card).rows[place]
        due = [it for it in moved if card.seq < it.until and (card.seq, place) > (before.seq, it.row)]
        if card.seq == before.seq and due and row.asked.target != before.rows[place].asked.target:
            # It has just been moved too, and found both creatures as the rows before it leave them.
            continue
        tried = [_if_read(context, card, row, it) for it in due] + [_if_counted(context, card, row, fallen)]
        read = [said for said in tried if said and said not in row.aftermath.outdated]
        if read and (card.seq in found or len(found) <= MOST_REVISED):
            rows = list(found.get(card.seq, card).rows)
            rows[place] = row.becoming(outdated=(*row.aftermath.outdated, *dict.fromkeys(read)))
            found[card.seq] = replace(found.get(card.seq, card), rows=tuple(rows))
    return list(found.values())


def _later_rows(
    context: Context, known: dict[int, Action], moved: Sequence[_Moved], fallen: Sequence[_Fallen]
) -> Iterator[tuple[Action, int]]:
    first, touched = next(iter(known)), {it.combatant for it in moved}
    ends = [it.until for it in moved] + [it.until for it in fallen]
    last = min(max(ends, default=0), first + LONGEST_SEARCH, context.seq)
    for seq in range(first, last):
        if (began := context.past(seq).patch.action) and began.seq == seq and began.kind in ("attack", "clock"):
            card = known.get(seq) or corrected_action(context.world, context.past, seq)
            for place, row in enumerate(card.rows):
                present = {row.asked.participant(who).now(context.world) for who in WHO}
                is_new = row.asked.cause and row.asked.cause.event == context.seq
                has_read = row.rolled.made or row.asked.on or row.asked.by_save
                concerned = present & touched or (fallen and row.asked.on)
                if has_read and row.aftermath.status != "undone" and concerned and not is_new:
                    yield card, place


def _moved(context: Context, before: Action, after: Action) -> Iterator[_Moved]:
    for place, (old, new) in enumerate(zip_longest(before.rows, after.rows)):
        if old is None or (old.consequences == new.consequences and _same_fate(old, new)):
            continue
        amounts = _amounts(context, new)
        for key, amount in _amounts(context, old).items():
            amounts[key] = amounts.get(key, 0) - amount
        for (combatant, counter), amount in amounts.items():
            if combatant and amount and _may_be_read(context.world, combatant):
                yield _Moved(combatant, counter, amount, place, _next_set(context, combatant, counter, before.seq))


def _fallen(context: Context, before: Action, after: Action) -> Iterator[_Fallen]:
    if not (context.world.rule.reads_sides and context.world.encounter):
        return
    was, now = ({row.asked.target for row in card.rows if row.leaves_down} for card in (before, after))
    for target in was ^ now:
        if (key := target.now(context.world)) and key in context.world.encounter.combatants:
            later = takewhile(
                lambda it: it[0] > before.seq, ledger.chain(key, context.world.combatants[key], context.past)
            )
            others = [seq for seq, _ in later if not (card := context.past(seq).patch.action) or card.seq != before.seq]
            yield _Fallen(key, bool(target.owners), 1 if target in now else -1, min(others, default=context.seq))


def _may_be_read(world: World, key: str) -> bool:
    return world.rule.has_state or any(it.damage == HP_LEFT for it in world.combatants[key].figure.stats.attacks)


def _same_fate(old: Row, new: Row) -> bool:
    return (old.aftermath.status, old.asked.target) == (new.aftermath.status, new.asked.target)


def _amounts(context: Context, row: Row) -> dict[tuple[str | None, str | None], int]:
    """By how much a row moves each value of each combatant, from what it found."""
    found: dict[tuple[str | None, str | None], int] = {}
    for it in ledger.applied(row):
        participant = row.asked.participant(it.who)
        key = participant.now(context.world), it.counter
        if it.counter:
            old = dict(row.rolled.states[WHO.index(it.who)].counters)
            new = tallies.changed(old, row.consequences_for(participant.combatant))[it.counter]
            found[key] = (it.start if new is None else new) - old.get(it.counter, it.start)
        else:
            found[key] = found.get(key, 0) + it.amount
    return found


def _next_set(context: Context, key: str, counter: str | None, since: int) -> int:
    combatant, until = context.world.combatants[key], context.seq
    if counter is None:
        for seq, entry in ledger.chain(key, combatant, context.past):
            if seq <= since:
                break
            until = seq if entry.before is None or entry.fixed == "hp" else until
        return until
    for seq, tally in tallies.chain(key, combatant, context.past):
        if seq <= since:
            break
        own = [it for it in tally.counts if it.counter == counter and it.at == seq]
        until = seq if any(it.expires for it in own) else until
        # A row that sets it has still read it first.
        until = seq + 1 if seq < until and any(change.how != "add" for it in own for change in it.changes) else until
    return min(until, context.seq)


def _if_read(context: Context, card: Action, row: Row, moved: _Moved) -> str | None:
    """What to call the value, if the row would have gone otherwise with it."""
    rule = context.rule_at(card.seq)
    sides = [at for at, who in enumerate(WHO) if row.asked.participant(who).now(context.world) == moved.combatant]
    if not sides or (moved.counter and moved.counter not in rule.counters):
        return None
    with suppress(Refusal):
        # Any new dice are thrown away, so they are not the table's.
        if on := row.asked.on:
            stats = context.world.combatants[moved.combatant].figure.played_stats
            then, now = _ticked_both_ways(rule, on, stats, row, _shifted(rule, row.rolled.states[0], stats, moved))
        else:
            then, now = _struck_both_ways(context, card, row, sides[0], moved)
        label = rule.counters[moved.counter].label if moved.counter else "hit points"
        return f"{row.asked.participant(WHO[sides[0]]).name}'s {label}" if then != now else None
    return None


def _if_counted(context: Context, card: Action, row: Row, fallen: Sequence[_Fallen]) -> str | None:
    """The same for a step of the tracker's, such as morale, that counted how many of a side are down."""
    creature = row.asked.target
    if not (fallen and row.asked.on and (key := creature.now(context.world))):
        return None
    allies = [it for it in fallen if it.combatant != key and it.of_players == bool(creature.owners)]
    state, stats = row.rolled.states[0], context.world.combatants[key].figure.played_stats
    down = state.allies_down + sum(it.amount for it in allies if card.seq < it.until)
    other = replace(state, allies_down=min(max(down, 0), state.side - 1))
    with suppress(Refusal):
        then, now = _ticked_both_ways(context.rule_at(card.seq), row.asked.on, stats, row, other)
        return f"how many of {creature.name}'s side are down" if then != now else None
    return None


def _struck_both_ways(context: Context, card: Action, row: Row, side: int, moved: _Moved) -> list[object]:
    rule, ready = context.rule_at(card.seq), aimed_again(context, card, row).ready
    states = list(ready.strike.states)
    states[side] = _shifted(rule, states[side], ready.strike.target if side else ready.strike.attacker, moved)
    other = rule.ready(replace(ready.strike, states=(states[0], states[1])))
    return [_gist(roll_strike(it, SeededDice(0), row.rolled.rolls)) for it in (ready, other)]


def _ticked_both_ways(rule: Rule, on: Clock, stats: StatBlock, row: Row, other: State) -> list[object]:
    ticks = [
        tick(rule, on, stats, it, row.asked.round, Tray(SeededDice(0), kept=row.rolled.rolls))
        for it in (row.rolled.states[0], other)
    ]
    return [([step.label for step in it.steps], it.changes) for it in ticks]


def _shifted(rule: Rule, state: State, stats: StatBlock, moved: _Moved) -> State:
    if moved.counter is None:
        return replace(state, hp=min(max((state.hp or 0) + moved.amount, 0), max(stats.hp, state.hp or 0)))
    value = Standing(rule, stats, state).value(moved.counter) + moved.amount
    return replace(state, counters=tuple((dict(state.counters) | {moved.counter: value}).items()))


def _gist(result: StrikeResult) -> object:
    """All that it shows and does. What it offers is checked when it is taken."""
    return result.swings, [replace(it, offers=()) for it in result.made]
