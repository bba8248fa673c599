"""Many fights at once, round by round, in arrays with a column for each fight."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

import numpy as np
from msgspec import Struct

from fistful.lab.simulate.lineup import STALEMATE_ROUNDS, Fighter, Lineup, Plan, Tactics
from fistful.lab.simulate.rounds import Part, parts_of
from fistful.lab.simulate.sides import Side
from fistful.lab.simulate.turns import Turn
from fistful.rules import Rule
from fistful.rules.arrays.moves import Member, Moment, Moves
from fistful.rules.arrays.rows import Mask, narrowest
from fistful.rules.stats import MAX_TRAIT

# This bounds memory, however many fights are asked for. A larger batch shares each call's overhead among more fights.
_BATCH_BYTES = 40_000_000
# Besides their state: a creature's standing, and what a swing works with.
_BYTES_A_CREATURE, _BYTES_A_FIGHT = 4, 200


class Tally(Struct, frozen=True):
    """Fights that ended in one `round`, or with None never did. The rest count those of them in which it was so."""

    round: int | None
    fights: int
    party_wins: int
    someone_drops: int
    down: list[int]


def fight(rule: Rule, lineup: Lineup, plan: Plan) -> Iterator[Tally]:
    moves = Moves(rule, np.random.default_rng(plan.seed), any(it.state.temp for it in lineup.fighters))
    party, foes = ([it.ticked(plan.toggles) for it in side] for side in (lineup.party, lineup.foes))

    @cache
    def parts(round: int) -> tuple[list[Part], list[Part]]:
        """Worked out only for the rounds that some fight reaches."""
        if round > 1 and not rule.reads_round:
            return parts(1)
        return parts_of(rule, moves, party, foes, round), parts_of(rule, moves, foes, party, round)

    starts = [_starts(moves, side) for side in (party, foes)]
    every_part = [*parts(1)[0], *parts(1)[1]]
    bounds = [*starts[0], *starts[1], *(bound for it in every_part for bound in (it.starts, it.most))]
    # A counter's maximum may grow with the round.
    most = {key: MAX_TRAIT if rule.reads_round else max(it.get(key, 0) for it in bounds) for key in moves.keys}
    types = {key: narrowest(0, it) for key, it in most.items()}
    each = _BYTES_A_CREATURE + sum(np.dtype(it).itemsize for it in types.values())
    largest = _BATCH_BYTES // (_BYTES_A_FIGHT + sum(each + 2 * len(it.limited) for it in every_part))
    batches = -(-plan.fights // largest)
    for number in range(batches):
        size = (plan.fights + number) // batches
        batch = _Batch(moves, (Side(starts[0], types, size), Side(starts[1], types, size)), parts(1), plan.tactics)
        for round in range(1, STALEMATE_ROUNDS + 1):
            batch.play(parts(round))
            yield from batch.finished(round)
            if not len(batch.going):
                break
        else:
            batch.going[:] = False
            yield from batch.finished(None)


def _starts(moves: Moves, side: Sequence[Fighter]) -> list[dict[str, int]]:
    known = {it: moves.start(Member(it.stats, len(side)), it.state) for it in dict.fromkeys(side)}
    return [known[it] for it in side]


class _Batch:
    """Of each pair, the first is the party's. A fight that is no longer `going` stays until its round ends."""

    def __init__(
        self, moves: Moves, sides: tuple[Side, Side], parts: tuple[list[Part], list[Part]], tactics: Tactics
    ) -> None:
        self._moves, self._sides, self._parts, self._tactics = moves, sides, parts, tactics
        self.going = ~(sides[0].beaten | sides[1].beaten)
        for side, own in zip(sides, parts, strict=True):
            for place, part in enumerate(own):
                for number, (attack, *_) in enumerate(part.limited):
                    uses = STALEMATE_ROUNDS if attack.uses is None else attack.uses
                    side.uses[place, number] = np.full(len(self.going), uses, np.int16)

    def play(self, parts: tuple[list[Part], list[Part]]) -> None:
        """One round."""
        if parts is not self._parts:
            self._follow(parts)
        every_fight, first = np.ones(len(self.going), np.bool), self._tactics.first
        for moment in ("new round", "before round", "round"):
            for side, own in zip(self._sides, parts, strict=True):
                for place, part in enumerate(own):
                    self._tick(moment, side, place, part, every_fight)
        party_first = self._moves.generator.random(len(self.going)) < 0.5 if first == "random" else every_fight
        if first != "foes":
            self._turns(0, party_first)
        self._turns(1, every_fight)
        if first != "party":
            self._turns(0, every_fight if first == "foes" else ~party_first)

    def finished(self, round: int | None) -> Iterator[Tally]:
        """Takes them out of the batch."""
        if not len(over := np.flatnonzero(~self.going)):
            return
        party, foes = self._sides
        fell = [side.fell.take(over, axis=1) for side in self._sides]
        wins = np.count_nonzero((foes.beaten & ~party.beaten).take(over))
        down = [count for it in fell for count in it.sum(axis=1).tolist()]
        yield Tally(round, len(over), int(wins), int(np.count_nonzero(fell[0].any(axis=0))), down)
        left = np.flatnonzero(self.going)
        for side in self._sides:
            side.keep(left)
        self.going = self.going.take(left)

    def _follow(self, parts: tuple[list[Part], list[Part]]) -> None:
        """A counter's start and its maximum may change with the round. One that is at its start follows it."""
        for side, before, now in zip(self._sides, self._parts, parts, strict=True):
            for place, (old, new) in enumerate(zip(before, now, strict=True)):
                for key, most in new.most.items():
                    if (old.starts[key], old.most[key]) != (new.starts[key], most):
                        values = side.state[key][place]
                        values[:] = np.where(values == old.starts[key], new.starts[key], np.minimum(values, most))
        self._parts = parts

    def _turns(self, acting: int, fights: Mask) -> None:
        sides, spread = (self._sides[acting], self._sides[1 - acting]), self._tactics.targets == "spread"
        for place, part in enumerate(self._parts[acting]):
            self._tick("before turn", sides[0], place, part, fights)
            self._tick("turn", sides[0], place, part, fights)
            if len(able := np.flatnonzero(fights & self.going & sides[0].able(place))):
                Turn(self._moves, part, place, sides, self.going, spread).attack(able)
            self._tick("turn_end", sides[0], place, part, fights)

    def _tick(self, moment: Moment, side: Side, place: int, part: Part, among: Mask) -> None:
        if not (move := part.clock.get(moment)):
            return
        if len(fights := np.flatnonzero(among & self.going & move.stirs(len(among), partial(side.row, place)))):
            cells = side.cells(place, fights)
            for key, values in move.play(fights, {key: side.read(key, cells, fights) for key in move.inputs}).items():
                side.write(key, cells, fights, values, self.going)
