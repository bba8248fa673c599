"""Damage as people and sheets write it: `2D4`, `2-8`, `1d6 + poison`."""

import re
from functools import lru_cache

from fistful.dice import Formula, parse_formula
from fistful.dice.formula import MAX_LENGTH, MAX_SIDES
from fistful.dice.terms import MOST_EXPLOSIONS, FaceTest
from fistful.errors import ErrorCode, Refusal, quoted
from fistful.words import as_number, plain, shown

_USUAL_DICE = (3, 4, 6, 8, 10, 12, 20, 100)

_RESPELLINGS = (
    (r"\[[^\[\]0-9]*\]", ""),  # Foundry's labels, as in 1d6[fire]
    (r"^[0-9]+ ?\(([^()]*d[0-9][^()]*)\)", r"\1"),  # an average first, as in 4 (1d6 + 1)
    (r"\bplus\b", "+"),
    (r"(?<=[0-9]) ?(d|min) ?(?=[0-9])", r"\1"),
    (r"(?<=[0-9]) ?x ?(?=[0-9])", "*"),
    (r"(?<=[0-9]) to (?=[0-9])", "-"),
)
# Words after the dice, as in "1d6 + poison", with the sign or comma before them.
_WORDS = re.compile(r"(?:[+,&-] ?)?\(?\b(?P<words>[^\W\d_]{2,}(?:[ ,'/][^\W\d_]*)*)\)?(?= ?(?:[+-]|$))")
# In Foundry this explodes on the top face.
_MAY_EXPLODE = re.compile(r"[0-9]*d(?P<sides>[0-9]+)x(?P=sides)(?![0-9])")
_EXPLOSION = re.compile(
    r"d(?P<sides>[0-9]{1,9})x(?:(?P<most>[0-9]{1,9})(?=[<>=]))?(?P<test>[<>]?=?)(?P<face>[0-9]{1,9})", re.IGNORECASE
)
_LIMITED = re.compile(r"\b(?P<dice>(?P<count>[0-9]{0,9})d[0-9]{1,9})r(?P<most>[0-9]{1,9})(?=[<>=])", re.IGNORECASE)
# Foundry's short form of kh.
_KEEP = re.compile(r"(?<=[0-9])k(?![a-z])", re.IGNORECASE)
_RANGE = re.compile(r"(?P<low>[0-9]+) ?- ?(?P<high>[0-9]+)(?= ?(?:[+*×-]|$))")


def read_damage(text: object) -> tuple[Formula, tuple[str, ...]]:
    """The formula, and a note for anything in the text that it leaves out or had to guess."""
    written = _as_text(text)
    formula = plain(written)
    for pattern, replacement in _RESPELLINGS:
        formula = re.sub(pattern, replacement, formula)
    words = ", ".join(match["words"].strip() for match in _WORDS.finditer(formula))
    formula = _WORDS.sub("", formula).strip()
    notes = [
        f"{quoted(it[0])} multiplies by {it['sides']}. For dice that explode, write a plain x, as in 1d{it['sides']}x."
        for it in _MAY_EXPLODE.finditer(plain(written))
    ]
    if spread := _RANGE.match(formula):
        low, high = int(spread["low"]), int(spread["high"])
        dice = _dice_for_range(written, low, high)
        formula = dice + formula[spread.end() :]
        # 10-60 is as likely to mean 1d6*10 as 10d6.
        if "+" in dice or "-" in dice or low >= 10:
            notes.append(f"The range {low}-{high} is rolled as {dice}.")
    rolled = read_sum(formula, written)
    if words:
        notes.append(f"The damage {quoted(written)} is rolled as {rolled}. What {quoted(words)} adds is up to the GM.")
    return rolled, tuple(notes)


def read_sheet_damage(text: object) -> tuple[Formula, tuple[str, ...]]:
    """As `read_damage`, but for a sheet in Foundry."""
    return _read_sheet_text(_as_text(text))


@lru_cache(maxsize=1024)
def _read_sheet_text(text: str) -> tuple[Formula, tuple[str, ...]]:
    written, notes = foundry_explosions(text)
    formula, more = read_damage(written)
    return formula, (*notes, *more)


def foundry_explosions(formula: str) -> tuple[str, list[str]]:
    """To Foundry, the number after an `x` is a face that explodes. It never multiplies."""
    notes = []

    def respell(dice: re.Match[str]) -> str:
        sides, test = int(dice["sides"]), FaceTest(dice["test"] or "=", int(dice["face"]))
        faces = [face for face in range(1, min(sides, MAX_SIDES) + 1) if test.passes(face)]
        if not faces:
            notes.append(
                f"In Foundry {quoted(dice[0])} explodes on a face that the die lacks, so it is a plain d{sides}. "
                f"To multiply, write *{test.number}."
            )
        elif faces != [sides]:
            cause = f"In Foundry {quoted(dice[0])} explodes below the top face, which Fistful cannot roll"
            raise Refusal(ErrorCode.BAD_FORMULA, f"{cause}. Write a plain x to explode on {sides}, or * to multiply.")
        elif dice["most"]:
            notes.append(
                f"{quoted(dice[0])} has a limit of its own. Here each die brings up to {MOST_EXPLOSIONS} more."
            )
        return f"d{sides}x" if faces else f"d{sides}"

    # A limit on rerolls means nothing where there are no more dice than that.
    unlimited = _LIMITED.sub(
        lambda it: f"{it['dice']}r" if int(it["count"] or 1) <= int(it["most"]) else it[0], formula
    )
    return _EXPLOSION.sub(respell, _KEEP.sub("kh", unlimited)), notes


def read_sum(formula: str, written: str) -> Formula:
    """Plain arithmetic, with no ranges or words. A refusal quotes the text as it was `written`."""
    # Filling in a negative modifier leaves "1d6 + -1".
    signed = re.sub(r"[+-]\s*-", lambda signs: "-" if signs[0][0] == "+" else "+", formula)
    signed = re.sub(r"^\s*-", "0-", re.sub(r"(^|\+)\s*\+", r"\1", signed))
    try:
        result = parse_formula(signed)
        # It is stored in its long form, where "d6" is "1d6", and that must fit too.
        parse_formula(str(result))
    except Refusal as refusal:
        raise Refusal(refusal.code, refusal.message.replace(quoted(signed), quoted(written), 1)) from None
    return result


def as_bonus(amount: Formula) -> str | None:
    """As a boost has it: a negative number has only its sign before it, and nothing at all is None."""
    return str(amount) if amount.terms else str(amount.number) if amount.number else None


def _as_text(value: object) -> str:
    if isinstance(value, str):
        if len(value) > MAX_LENGTH or len(plain(value)) > MAX_LENGTH:
            raise Refusal(
                ErrorCode.OVER_LIMIT, f"{quoted(value)} is too big: a formula has at most {MAX_LENGTH} characters."
            )
        return value
    number = as_number(value)
    if number is None or not number.is_integer():
        raise Refusal(ErrorCode.BAD_FORMULA, f'Damage cannot be {shown(value)}. Write a formula such as "2d6+1".')
    return str(int(number))


def _dice_for_range(written: str, low: int, high: int) -> str:
    """The dice that old rulebooks mean by a range: 2-8 is 2d4, and 2-7 is 1d6+1."""
    if low >= high:
        raise Refusal(
            ErrorCode.BAD_FORMULA, f"{quoted(written)} is not a damage range. Put the low number first, as in 1-6."
        )
    if low and high % low == 0 and high // low in _USUAL_DICE:
        return f"{low}d{high // low}"
    spread = high - low
    usual = (count for count in (1, 2, 3, 4) if spread % count == 0 and spread // count + 1 in _USUAL_DICE)
    count = next(usual, 1)
    return f"{count}d{spread // count + 1}" + (f"{low - count:+}" if low != count else "")
