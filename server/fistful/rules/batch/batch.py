"""The exact odds of many turns, under one rule after another, with no count made twice."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Generic, TypeVar, cast

from msgspec.structs import replace

from fistful.errors import Refusal
from fistful.rules.batch.pieces import Piece, Pieces, cut
from fistful.rules.cases import Cases, Turn
from fistful.rules.chances import total_of
from fistful.rules.formula.facts import Reader, reader_of, second_attack
from fistful.rules.formula.names import OPTION, TARGET, as_written
from fistful.rules.resistances import TRAITS as RESISTANCES
from fistful.rules.rule import Rule
from fistful.rules.stats import HP_LEFT, Attack
from fistful.rules.totals import Total
from fistful.rules.variant import Strike

_KEPT_PIECES = 64
_KEPT_RULES = 2

_Key = TypeVar("_Key")
_T = TypeVar("_T")
_Row = tuple[Strike, Attack]


class _Memo(dict[_Key, _T | Refusal], Generic[_Key, _T]):
    """A refusal is an answer like any other, so that one creature's fault spares the rest."""

    def __init__(self, work_out: Callable[[_Key], _T | Refusal]) -> None:
        self._work_out = work_out

    def __missing__(self, key: _Key) -> _T | Refusal:
        try:
            found = self._work_out(key)
        except Refusal as refusal:
            found = refusal.with_traceback(None)
        self[key] = found
        return found


class Batch:
    """A turn is strikes that are made together. Each different swing among them is a row, and each stat a column."""

    def __init__(self, turns: Sequence[Sequence[Strike]]) -> None:
        self._turns = turns
        self._rows: list[_Row] = []
        # For each turn, the row of each of its swings: without the off hand, and with it.
        self._swings = [self._add(turn) for turn in turns]
        self._uncut = [place for place, turn in enumerate(turns) if any(map(_needs_the_whole_rule, turn))]
        self._columns: dict[Hashable, list[int]] = {}
        self._answer = lru_cache(_KEPT_PIECES)(self._ask)
        self._odds = lru_cache(_KEPT_RULES)(self._put_together)
        self._last: tuple[Rule | None, list[Total | Refusal]] = None, []

    def under(self, rule: Rule) -> list[Total | Refusal]:
        if rule != self._last[0]:
            self._last = rule, self._work_out(rule)
        return self._last[1]

    def _work_out(self, rule: Rule) -> list[Total | Refusal]:
        pieces = cut(rule.engine.book, rule.engine.options)
        found: list[Total | Refusal] = list(self._odds(pieces)) if pieces else [Total(())] * len(self._turns)
        known: dict[Hashable, Total] = {}
        whole = _Memo[int, Total](lambda place: _whole(rule, self._turns[place], known))
        for place in self._uncut if pieces else range(len(self._turns)):
            found[place] = whole[place]
        return found

    def _add(self, turn: Sequence[Strike]) -> tuple[list[int], list[int]]:
        main, second = [], []
        for given in turn:
            strike = replace(given, toggles=given.toggles + own) if (own := given.attacker.toggles) else given
            main += [len(self._rows)] * strike.attack.count
            self._rows.append((strike, strike.attack))
            if strike.has_off_hand:
                second.append(len(self._rows))
                self._rows.append((strike, second_attack(strike.attacker, strike.attack)))
        return main, main + second

    def _put_together(self, pieces: Pieces) -> list[Total | Refusal]:
        swing_odds, turn_odds = _Memo(pieces.join), _Memo(_together)
        rows = [swing_odds[it] for it in zip(*map(self._answer, (pieces.chooser, *pieces.damages)), strict=True)]
        return [turn_odds[tuple(map(rows.__getitem__, swings[pieces.offhand]))] for swings in self._swings]

    def _ask(self, piece: Piece) -> list[Cases | Refusal]:
        """For each row. Rows that agree on all that the piece reads share one count."""
        columns = [self._column(piece, name) for name, _ in piece.program.readers if not name.startswith(OPTION)]
        keys = list(zip([0] * len(self._rows), *columns, strict=True))
        examples = dict(zip(keys, self._rows, strict=True))
        counts = _Memo[tuple[int, ...], Cases](lambda key: piece.count(*examples[key]))
        return [counts[key] for key in keys]

    def _column(self, piece: Piece, name: str) -> list[int]:
        """For each row, a number that stands for its value of this name."""
        own = as_written(name).removeprefix(TARGET)
        key = (name, piece.book.traits.get(own))
        if key not in self._columns:
            # Each creature is in many rows, and a name reads only its side. But a resistance is to a kind of attack.
            sides: list[Hashable]
            if not name.startswith(TARGET):
                sides = [(id(it.attacker), id(attack), it.round, it.toggles) for it, attack in self._rows]
            else:
                sides = [(id(it.target), own in RESISTANCES and id(attack)) for it, attack in self._rows]
            values: dict[Hashable, int] = {}
            examples = dict(zip(sides, self._rows, strict=True))
            read = cast(Reader, reader_of(name))
            numbers = {side: values.setdefault(_read(piece, read, row), len(values)) for side, row in examples.items()}
            self._columns[key] = [numbers[side] for side in sides]
        return self._columns[key]


def _together(swings: tuple[Cases | Refusal, ...]) -> Total | Refusal:
    for swing in swings:
        if isinstance(swing, Refusal):
            return swing
    return Total(cast(Turn, swings))


def _read(piece: Piece, read: Reader, row: _Row) -> Hashable:
    try:
        value: Hashable = read(piece.book, {}, *row)
    except Refusal as refusal:
        return (refusal.message,)
    return value


def _needs_the_whole_rule(strike: Strike) -> bool:
    target = strike.target
    resists = target.resistances or target.immunities or target.vulnerabilities or target.traits.keys() & RESISTANCES
    attacks = (strike.attack, second_attack(strike.attacker, strike.attack)) if strike.has_off_hand else [strike.attack]
    adds_dice = any(it.to_hit_dice or it.critical_dice or it.critical_damage for it in attacks)
    return bool(resists or strike.attack.on_save or adds_dice or strike.attacker.lucky or target.damage_threshold)


def _whole(rule: Rule, turn: Sequence[Strike], known: dict[Hashable, Total]) -> Total:
    """Turns with the same numbers share one count."""
    ready = [rule.ready(strike) for strike in turn]
    # A breath is as great as the hit points behind it, under any rule.
    by_state = rule.remembers or any(strike.attack.damage == HP_LEFT for strike in turn)
    key = tuple([(*it.swings, it.back, *(it.start.values() if by_state else ())) for it in ready])
    if key not in known:
        known[key] = total_of(ready, "damage")
    return known[key]
