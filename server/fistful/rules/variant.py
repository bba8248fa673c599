"""What a variant must provide. docs/adding-a-variant.md walks through it."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Protocol

from msgspec import Struct

from fistful.dice import Dice, Distribution, Formula
from fistful.rules.options import Option, Options
from fistful.rules.parts import Part, Term
from fistful.rules.state import FRESH, State
from fistful.rules.stats import Attack, Bonus, Name, StatBlock


class Modifier(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A ruling for one strike, such as cover."""

    label: Name
    attack: Bonus = 0
    defense: Bonus = 0


class Extra(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Damage that is added once, such as a backstab's: a formula, or a number that may be negative."""

    label: Name
    damage: Name


class Strike(Struct, frozen=True):
    """One attacker using one attack on one target. Without `off_hand`, a second weapon adds no swing to it.

    `toggles` are the keys of the boxes that were ticked. A rule passes over those that are not its own.
    `extras` go to the first swing that does damage, and a variant need not know of them.
    """

    attacker: StatBlock
    attack: Attack
    target: StatBlock
    modifiers: tuple[Modifier, ...] = ()
    off_hand: bool = True
    toggles: tuple[str, ...] = ()
    round: int = 1
    extras: tuple[Extra, ...] = ()
    # The attacker's, and the target's.
    states: tuple[State, State] = (FRESH, FRESH)
    # The swing and the label of each step that was chosen. With None, choices go by `take_if`.
    choices: tuple[tuple[int, str], ...] | None = None

    @property
    def has_off_hand(self) -> bool:
        """Whether a rule that gives a second weapon a swing gives this strike one."""
        return self.off_hand and self.attacker.two_weapons and not (self.attack.ranged or self.attack.on_save)

    @property
    def attack_terms(self) -> list[Term]:
        return [Term(modifier.attack, modifier.label) for modifier in self.modifiers if modifier.attack]

    @property
    def defense_terms(self) -> list[Term]:
        return [Term(modifier.defense, modifier.label) for modifier in self.modifiers if modifier.defense]


def routine_strikes(
    attacker: StatBlock,
    attacks: Sequence[Attack],
    target: StatBlock,
    modifiers: tuple[Modifier, ...] = (),
    toggles: tuple[str, ...] = (),
    round: int = 1,
) -> list[Strike]:
    """Attacks that are made together. The off hand swings once for all, with the first that is not ranged."""
    first = next((place for place, attack in enumerate(attacks) if not (attack.ranged or attack.on_save)), 0)
    return [
        Strike(attacker, attack, target, modifiers, place <= first or not attacker.two_weapons, toggles, round)
        for place, attack in enumerate(attacks)
    ]


class SwingResult(Struct, frozen=True):
    """`points` are those of an effect, which does no damage."""

    hit: bool
    damage: int
    parts: tuple[Part, ...]
    points: int = 0


class Swing(Protocol):
    """One roll to hit, with every stat already looked up."""

    def roll(self, dice: Dice) -> SwingResult: ...

    def hit_chance(self) -> Fraction:
        """Worked out for every card, so it must be quick. It may refuse with `no_odds`, as may `damage`."""
        ...

    def damage(self) -> Distribution:
        """The exact damage of this swing, a miss being 0."""
        ...


class Example(Struct, frozen=True):
    """A strike with given faces, for `fistful variants` to play out."""

    attacker: StatBlock
    target: StatBlock
    faces: tuple[int, ...]


class Definition(Struct, frozen=True, kw_only=True):
    """What a rule declares."""

    id: str
    name: str
    summary: str
    source: str
    options: dict[str, Option] = {}
    # Offered ready-made in the attack dialog.
    modifiers: tuple[Modifier, ...] = ()
    # Whether a hit's points can go to an attack's `effect`.
    effects: bool = False
    example: Example | None = None
    # The tick boxes of the attack dialog: each key, and its label.
    toggles: dict[str, str] = {}
    # The traits that it reads: each key, and its default, or None if it is required.
    traits: dict[str, int | None] = {}


class Variant(Definition, frozen=True, kw_only=True, eq=False):
    """A rule that is written in Python."""

    # Refuses a strike that lacks a stat, so that nothing is rolled for it.
    swings: Callable[[Strike, Options], Sequence[Swing]]
    # Rolls damage that needs no hit, such as a trap's, against the target's armor.
    through_armor: Callable[[Formula, StatBlock, Options, Dice], SwingResult] | None = None
