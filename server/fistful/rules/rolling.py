"""Rolling a whole strike, and keeping track of which dice fell for what."""

from collections.abc import Sequence

from msgspec import Struct

from fistful.dice import Dice
from fistful.rules.parts import Part
from fistful.rules.rule import Rule
from fistful.rules.variant import Strike, Swing


class Roll(Struct, frozen=True, array_like=True):
    swing: int
    purpose: str
    sides: int
    faces: tuple[int, ...]


class StrikeResult(Struct, frozen=True):
    """`damage` is before hit points limit it. `swings` holds the card parts of each swing."""

    hits: int
    damage: int
    points: int
    swings: tuple[tuple[Part, ...], ...]
    rolls: tuple[Roll, ...]


class Tray:
    """The dice of one swing. Faces that already lie in the tray are used before any are rolled."""

    def __init__(self, dice: Dice, swing: int = 0, kept: Sequence[Roll] = ()) -> None:
        self._dice = dice
        self._swing = swing
        self._unused = [roll for roll in kept if roll.swing == swing]
        self._used: list[Roll] = []

    def roll(self, count: int, sides: int, purpose: str) -> tuple[int, ...]:
        faces: tuple[int, ...] = ()
        for old in self._unused:
            if (old.purpose, old.sides) == (purpose, sides):
                self._unused.remove(old)
                faces = old.faces
                break
        if len(faces) < count:
            faces += self._dice.roll(count - len(faces), sides, purpose)
        self._used.append(Roll(self._swing, purpose, sides, faces))
        return faces[:count]

    def rolls(self) -> tuple[Roll, ...]:
        """Unused faces stay too, so that moving a strike away and back cannot reroll them."""
        return (*self._used, *self._unused)


def resolve(rule: Rule, strike: Strike, dice: Dice, kept: Sequence[Roll] = ()) -> StrikeResult:
    """Roll every swing. To move a strike to another target, pass its earlier `rolls` as `kept`."""
    return roll_swings(rule.swings(strike), dice, kept)


def roll_swings(swings: Sequence[Swing], dice: Dice, kept: Sequence[Roll] = ()) -> StrikeResult:
    results = []
    rolls: list[Roll] = []
    for number, swing in enumerate(swings):
        tray = Tray(dice, number, kept)
        results.append(swing.roll(tray))
        rolls += tray.rolls()
    return StrikeResult(
        hits=sum([result.hit for result in results]),
        damage=sum([result.damage for result in results]),
        points=sum([result.points for result in results]),
        swings=tuple([result.parts for result in results]),
        rolls=tuple(rolls),
    )
