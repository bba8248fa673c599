"""A map's arithmetic: Fistful's own formulas, whose names stand for what a sheet holds. That may be dice."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import Literal

from msgspec.structs import replace

from fistful.dice import DiceTerm, Formula
from fistful.dice.parser import parse
from fistful.dice.tree import Addition, Call, DiceNode, Exact, Labeled, Name, Node
from fistful.errors import ErrorCode, Refusal
from fistful.sheets.damage import read_sheet_damage, read_sum
from fistful.sheets.maps.scope import Getter, Remark, Scope
from fistful.sheets.maps.values import bounded, first_dice, holds, not_a_number, number_or_none, text_of
from fistful.words import canonical

# What a blank does: it leaves the result blank, or counts as 0. In a test, any text also counts, as 1.
Blanks = Literal["blank", "zero", "test"]

_LONGEST = 400
_LONG_NUMBER = re.compile("[0-9]{10}")
_STEPS_TO_READ_DICE = 20


class _Blank(Exception):
    pass


class _NoNumber(Exception):
    pass


class _Names(Mapping[str, Exact]):
    """Each is looked up only if the formula comes to it."""

    __slots__ = ("_blanks", "getters", "scope")

    def __init__(self, scope: Scope, getters: Mapping[str, Getter], blanks: Blanks) -> None:
        self.scope, self.getters, self._blanks = scope, getters, blanks

    def __getitem__(self, key: str) -> Exact:
        value = self.getters[key](self.scope)
        if type(value) is int:
            return value
        if value is None and self._blanks == "blank":
            raise _Blank
        if value is None or type(value) is bool:
            return int(bool(value))
        number = number_or_none(value)
        if number is None and self._blanks != "test":
            raise _NoNumber(value)
        return holds(value) if number is None else number

    def __iter__(self) -> Iterator[str]:
        return iter(self.getters)

    def __len__(self) -> int:
        return len(self.getters)


def read_formula(text: str, getter_of: Callable[[str], Getter], blanks: Blanks) -> tuple[Getter, int]:
    """How to work it out, and how deeply it nests."""
    if len(text) > _LONGEST:
        raise Refusal(ErrorCode.OVER_LIMIT, f"A formula has at most {_LONGEST} characters. Name a part in [values].")
    if _LONG_NUMBER.search(text):
        raise Refusal(ErrorCode.OVER_LIMIT, "A number has at most nine digits. Shorten it.")
    # The parser forgets letter case, which matters in a path.
    typed = {canonical(name): name for name in re.findall(r"@([\w.]*)", text, re.ASCII)}
    tree = parse(text, keys=typed)
    if any("#" in name for name in tree.names):
        raise Refusal(ErrorCode.BAD_MAP, "A map rolls nothing, so highest, lowest and count have no place in it.")
    getters, steps = {name: getter_of(name) for name in sorted(tree.names)}, tree.size + tree.cost // 5

    def get(scope: Scope) -> object:
        scope.work.spend(steps)
        try:
            result = _worked_out(tree, _Names(scope, getters, blanks))
        except _Blank:
            return None
        except _NoNumber as error:
            raise not_a_number(error.args[0]) from None
        return result if result.terms else result.number

    def get_number(scope: Scope) -> object:
        scope.work.spend(steps)
        try:
            return bounded(tree.value(_Names(scope, getters, blanks)))
        except _Blank:
            return None
        except _NoNumber as error:
            text = error.args[0]
        try:
            return get(scope)
        except Refusal:
            if first_dice(text):
                raise
            raise not_a_number(text) from None

    return get if tree.rolls else get_number, tree.depth


def dice_of(value: object, scope: Scope) -> Formula:
    """A sheet's damage or bonus. Whatever it has besides dice and numbers leaves a note."""
    if isinstance(value, Formula):
        return value
    if (number := value if type(value) is int else number_or_none(value)) is not None:
        return Formula(number=math.floor(number))
    scope.work.spend(_STEPS_TO_READ_DICE)
    formula, notes = read_sheet_damage(text_of(value))
    scope.work.remarks += map(Remark, notes)
    return formula


@lru_cache(maxsize=1024)
def checked(formula: Formula) -> Formula:
    """Within the limits on any typed damage."""
    return read_sum(str(formula), str(formula))


def _worked_out(node: Node, names: _Names) -> Formula:
    """Dice can be added, multiplied by a number, and chosen by an `if`. Anything else needs numbers."""
    names.scope.work.spend(2)
    match node:
        case Name():
            value = names.getters[node.key](names.scope)
            return Formula(number=int(names[node.key])) if value is None else dice_of(value, names.scope)
        case Labeled():
            return _worked_out(node.inner, names)
        case DiceNode():
            term = node.term(names)
            return checked(Formula((term,))) if term.count > 0 and term.sides > 0 else Formula()
        case Addition():
            return _added(node, names)
        case Call(operation="if", children=[test, yes, no]):
            return _worked_out(yes if _number(test, names) else no, names)
        case Call(operation="*", children=[left, right]):
            one, other = _worked_out(left, names), _worked_out(right, names)
            dice, times, factor = (one, other, right) if one.terms else (other, one, left)
            if dice.terms and not times.terms:
                if times.number < 0 or times.number != _number(factor, names):
                    raise Refusal(ErrorCode.BAD_FORMULA, "Dice can only be multiplied by a whole number, 0 or more.")
                terms = tuple(replace(it, times=it.times * times.number) for it in dice.terms)
                return checked(Formula(terms, dice.number * times.number)) if times.number else Formula()
    return Formula(number=math.floor(_number(node, names)))


def _added(node: Addition, names: _Names) -> Formula:
    terms: tuple[DiceTerm, ...] = ()
    number = 0
    for sign, term in node.terms:
        part = _worked_out(term, names)
        if sign < 0 and part.terms:
            raise Refusal(ErrorCode.BAD_FORMULA, "Dice cannot be subtracted.")
        terms, number = terms + part.terms, number + sign * part.number
    return checked(Formula(terms, number)) if terms else Formula((), int(bounded(number)))


def _number(node: Node, names: _Names) -> Exact:
    if node.rolls:
        raise Refusal(ErrorCode.BAD_FORMULA, "A map can only add dice, or multiply them by a number.")
    return bounded(node.value(names))
