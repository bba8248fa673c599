"""What a sheet holds, taken as a number, a test, a text or dice. A blank is None, and never zero."""

import re
from fractions import Fraction
from functools import lru_cache

from msgspec.structs import replace

from fistful.dice import Formula
from fistful.dice.tree import Exact
from fistful.errors import ErrorCode, Refusal
from fistful.words import as_number, as_switch, plain, shown, tidy

# Named values are held to this, so that no chain of them can grow without end.
_LARGEST = 10**9
_LONGEST_TEXT = 1_000
_MOST_LISTED = 200


def taken(found: object) -> object:
    """From a sheet. A text is cut where no formula or rider could be long enough to notice."""
    if type(found) is int and -_LARGEST <= found <= _LARGEST:
        return found
    if isinstance(found, str):
        return tidy(found[:_LONGEST_TEXT]) or None
    if isinstance(found, list):
        return [text for it in found[:_MOST_LISTED] if isinstance(it, str) and (text := taken(it))] or None
    if isinstance(found, bool):
        return found
    return None if isinstance(found, dict) else number_or_none(found)


def number_or_none(value: object) -> Exact | None:
    if isinstance(value, int | Fraction):
        return bounded(value)
    return _number_in(value) if isinstance(value, str | float) else None


@lru_cache(maxsize=1024)
def _number_in(value: str | float) -> Exact | None:
    number = as_number(value)
    return None if number is None else bounded(int(number) if number.is_integer() else Fraction(number))


def bounded(number: Exact) -> Exact:
    if type(number) is int and -_LARGEST <= number <= _LARGEST:
        return number
    if not -_LARGEST <= number <= _LARGEST:
        return _LARGEST if number > 0 else -_LARGEST
    if isinstance(number, int):
        return int(number)
    return number.numerator if number.denominator == 1 else number.limit_denominator(10_000)


def number_of(value: object) -> Exact:
    if (number := number_or_none(value)) is None:
        raise not_a_number(value)
    return number


def not_a_number(value: object) -> Refusal:
    return Refusal(ErrorCode.BAD_STATS, f"{shown(value)} is not a number.")


def holds(value: object) -> bool:
    """Any text passes a test, but for one that says no."""
    if isinstance(value, str):
        return as_switch(value) is not False
    return bool(value)


def text_of(value: object) -> str:
    if isinstance(value, list):
        return ", ".join(value)[:_LONGEST_TEXT]
    if isinstance(value, Fraction):
        return f"{float(value):g}"
    return str(value).lower() if isinstance(value, bool) else str(value)


def first_number(value: object) -> Exact | None:
    """30 of `30' Fly 80'`, and 7 of `7d8`. The sides of a die are no number."""
    if type(value) is int:
        return value
    found = re.search(r"(?:^-|(?<![0-9d]))[0-9]{1,9}(?:\.[0-9]{1,4})?", plain(text_of(value)))
    return number_or_none(found[0]) if found else None


def first_dice(value: object) -> str | None:
    """`d6+1` of `Rusty knife d6+1, and it bleeds`."""
    found = re.search(r"\b[0-9]{0,3}d[0-9]{1,3}(?: ?[+-] ?[0-9]{1,3}(?![0-9d]))?", plain(text_of(value)))
    return found[0] if found else None


def highest_die(formula: Formula) -> tuple[Formula, bool]:
    """For a game in which `d8+d8` is the higher of the two. Also whether one weapon's formula can say that exactly."""
    if len(formula.terms) + bool(formula.number) < 2:
        return formula, True
    best = max(formula.terms, key=lambda it: it.kept * it.sides)
    if formula.number or set(formula.terms) != {best} or best.count > 1:
        return Formula((best,)), False
    return Formula((replace(best, count=len(formula.terms), keep=1),)), True
