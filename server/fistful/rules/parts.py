"""Card parts: how any variant explains a swing, in terms that one renderer can draw."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

# Whose stats a part gives away. The table leaves it out for viewers who may not know them.
About = Literal["attacker", "target"]
Mark = Literal["plain", "dead", "success", "raised", "natural"]


class Die(Struct, frozen=True, omit_defaults=True):
    """`counts` is what the face became, if it changed. `caption` says the mark in words."""

    face: int
    sides: int
    mark: Mark = "plain"
    counts: int | None = None
    caption: str = ""


class Term(Struct, frozen=True):
    value: int
    label: str


class _Part(Struct, frozen=True, omit_defaults=True, tag_field="kind"):
    pass


class DiceRow(_Part, frozen=True, tag="dice"):
    """Dice as they fell, then `terms` added to them, coming to `total` of `unit`."""

    label: str
    about: About
    dice: tuple[Die, ...]
    total: int
    terms: tuple[Term, ...] = ()
    unit: str = ""
    note: str = ""


class Sum(_Part, frozen=True, tag="sum"):
    """Such as "6 move + 1 Dex + 1 shield = 8"."""

    label: str
    about: About
    terms: tuple[Term, ...]
    total: int
    note: str = ""


class Verdict(_Part, frozen=True, tag="verdict"):
    """`reason` may quote both sides' numbers, so only viewers who know both get it."""

    hit: bool
    reason: str = ""


Part = DiceRow | Sum | Verdict


def nonzero(*terms: Term) -> tuple[Term, ...]:
    return tuple([term for term in terms if term.value])


def total(terms: Iterable[Term]) -> int:
    return sum([term.value for term in terms])
