"""One creature's attacks, in all the fights in which it can make them."""

import numpy as np

from fistful.lab.simulate.rounds import Action, Part
from fistful.lab.simulate.sides import Side
from fistful.rules.arrays.moves import ABLE, DOWN, MOST_EXTRA_SWINGS, QUEUE, TARGET, Move, Moves, Sequel
from fistful.rules.arrays.rows import Column, Mask, Numbers


class Turn:
    """The creature is at `place` on its `own` side. With `spread`, its targets are random."""

    def __init__(
        self, moves: Moves, part: Part, place: int, sides: tuple[Side, Side], going: Mask, spread: bool
    ) -> None:
        self._moves, self._part, self._place, self._going = moves, part, place, going
        self._own, self._enemy = sides
        self._random = moves.generator if spread else None
        # For each fight: its random target, and how many swings its last swing has caused.
        self._kept: Numbers | None = None
        self._caused: Numbers

    def attack(self, fights: Numbers) -> None:
        limited = [(it, self._own.uses[self._place, number]) for number, it in enumerate(self._part.limited)]
        for action, left in limited:
            if recharge := action.attack.recharge:
                spent = fights[left.take(fights) < 0]
                left[spent[self._moves.generator.integers(1, 7, len(spent)) >= recharge]] *= -1
        for action, left in limited:
            ready = left.take(fights) > 0
            using = fights[ready]
            left[using] = (left.take(using) - 1) * (-1 if action.attack.recharge else 1)
            self._act(action, using)
            fights = fights[~ready]
        if self._part.routine:
            self._act(self._part.routine, fights)

    def _act(self, action: Action, fights: Numbers) -> None:
        for number, (swing, area) in enumerate(zip(action.swings, action.areas, strict=True)):
            fights = fights.compress(self._can_go_on(fights)) if number else fights
            if not len(fights):
                return
            if swing.blast:
                self._blast(swing, swing.blast, area, fights)
            else:
                self._swing(swing, fights, self._targets(fights), True)

    def _can_go_on(self, fights: Numbers) -> Mask:
        return (self._going & self._own.able(self._place)).take(fights)

    def _targets(self, fights: Numbers) -> Numbers:
        if not self._random:
            return self._enemy.first(fights)
        if self._kept is None:
            self._kept = np.zeros(len(self._going), np.int64) - 1
        kept = self._kept.take(fights)
        lost = fights[(kept < 0) | ~self._enemy.would_do(np.maximum(kept, 0), fights)]
        self._kept[lost] = self._enemy.any_one(lost, self._random)
        return self._kept.take(fights)

    def _blast(self, swing: Sequel, blast: Move, area: int, fights: Numbers) -> None:
        cells = self._own.cells(self._place, fights)
        rolled = blast.play(fights, {key: self._own.read(key, cells, fights) for key in blast.inputs})
        # With no area, it is aimed as any other swing is.
        for targets in self._enemy.several(area, fights, self._random) if area > 1 else [self._targets(fights)]:
            caught = self._can_go_on(fights) & (self._enemy.standings(self._enemy.cells(targets, fights)) != DOWN)
            for move in swing.moves:
                if len(rows := np.flatnonzero(caught if move.reaches is None else caught & move.reaches[targets])):
                    self._play(move, fights[rows], targets[rows], given={key: it[rows] for key, it in rolled.items()})

    def _swing(self, swing: Sequel, fights: Numbers, targets: Numbers, own: bool = False) -> None:
        """With the swings that it causes. It is one of the attack's `own` unless it was caused itself."""
        for move in swing.moves:
            reached = slice(None) if move.reaches is None else move.reaches[targets]
            some, at = fights[reached], targets[reached]
            queues = self._play(move, some, at) if len(some) else None
            if queues is None or not len(asking := np.flatnonzero(queues)):
                continue
            if own:
                self._caused = np.zeros(len(self._going), np.int8)
            some, at = some.take(asking), at.take(asking)
            for kinds in self._moves.queued(queues.take(asking)):
                for kind, asked in kinds.items():
                    self._extra(kind, swing, some[asked], at[asked])

    def _extra(self, kind: str, swing: Sequel, fights: Numbers, targets: Numbers) -> None:
        own, enemy = self._own, self._enemy
        targets = enemy.another(targets, fights, self._random) if kind == "next" else targets
        ours, theirs = own.standings(own.cells(self._place, fights)), enemy.standings(enemy.cells(targets, fights))
        swinger, struck = (theirs, ours) if kind == "back" else (ours, theirs)
        made = (targets >= 0) & (swinger == ABLE) & (struck != DOWN) & (self._caused.take(fights) < MOST_EXTRA_SWINGS)
        if kind != "back":
            self._caused[fights[made]] += 1
            return self._swing(swing, fights[made], targets[made])
        for move in self._part.answers:
            if len(rows := np.flatnonzero(made if move.reaches is None else made & move.reaches[targets])):
                self._caused[fights[rows]] += 1
                self._play(move, fights[rows], targets[rows], back=True)
        return None

    def _play(
        self, move: Move, fights: Numbers, targets: Numbers, back: bool = False, given: dict[str, Column] | None = None
    ) -> Column | None:
        """Gives the extra swings that were asked for, if any can be."""
        creatures = (self._own, self._own.cells(self._place, fights)), (self._enemy, self._enemy.cells(targets, fights))
        inputs = dict(given or {})
        for key in move.inputs:
            if key not in inputs:
                side, cells = creatures[key.startswith(TARGET) != back]
                inputs[key] = side.read(key.removeprefix(TARGET), cells, fights)
        outputs = move.play(targets, inputs)
        queues = outputs.pop(QUEUE, None)
        for key, values in outputs.items():
            side, cells = creatures[key.startswith(TARGET) != back]
            side.write(key.removeprefix(TARGET), cells, fights, values, self._going)
        return queues
