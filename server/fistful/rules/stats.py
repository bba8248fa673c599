"""The stat block: one shape for a creature, whatever game system it came from."""

from typing import Annotated, Literal, get_args

from msgspec import Meta, Struct
from msgspec.structs import astuple

from fistful.dice.formula import read_formula, read_signed_dice
from fistful.errors import ErrorCode, Refusal, quoted
from fistful.limits import Limit
from fistful.words import near_miss

HUMAN_MOVE = 12

MAX_NAME = 200
MAX_HP = 1_000_000
MAX_ABILITY = 40
MAX_SWINGS = 20
MAX_ATTACKS = 50
MAX_BONUS = 1_000
MAX_TRAITS = 100
MAX_TRAIT = 1_000_000
MAX_KEY = 40
MAX_KINDS = 50
MAX_RIDER = 400
MAX_SAVES = 20
MAX_AREA = 200

# The damage of a save attack that does as much as its maker has hit points left.
HP_LEFT = "@hp_left"

_WHERE = "under Fistful stats in Foundry, or else in its stat block"

Name = Annotated[str, Limit(1, MAX_NAME)]
Bonus = Annotated[int, Limit(-MAX_BONUS, MAX_BONUS)]
Amount = Annotated[int, Meta(ge=0), Limit(0, MAX_BONUS)]
Ability = Annotated[int, Limit(-2, MAX_ABILITY)]
Key = Annotated[str, Limit(1, MAX_KEY)]
# Stats that only a rule written as formulas gives a meaning to, such as level.
Traits = Annotated[dict[Key, Annotated[int, Limit(-MAX_TRAIT, MAX_TRAIT)]], Limit(0, MAX_TRAITS)]
Load = Literal["none", "light", "heavy", "severe", "overloaded"]
Armor = Literal["none", "leather", "chain", "platemail", "plate"]
# What gets a weapon past a resistance or an immunity.
Property = Literal["magical", "silvered", "adamantine"]

PROPERTIES: tuple[Property, ...] = get_args(Property)
ARMOR_POINTS: dict[Armor, int] = {"none": 0, "leather": 1, "chain": 2, "platemail": 3, "plate": 4}
_QUARTERS_KEPT: dict[Load, int] = {"none": 4, "light": 3, "heavy": 2, "severe": 1, "overloaded": 0}


def descending_ac(points: int, shield: int) -> int:
    return (9 - 2 * points if points <= 3 else 6 - points) - shield


class DamageKind(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Damage of one type, or of "all", unless the attack has one of these properties."""

    type: Name
    unless: Annotated[tuple[Property, ...], Limit(0, MAX_KINDS)] = ()

    def __str__(self) -> str:
        return f"{self.type} unless {' or '.join(self.unless)}" if self.unless else self.type


DamageKinds = Annotated[tuple[DamageKind, ...], Limit(0, MAX_KINDS)]


class Attack(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    count: Annotated[int, Meta(ge=1), Limit(1, MAX_SWINGS)] = 1
    damage: str | None = None
    to_hit: Bonus = 0
    ranged: bool = False
    offhand: bool = False
    ignores_armor: bool = False
    ability: Ability | None = None
    pool_bonus: Bonus = 0
    points_bonus: Bonus = 0
    effect: Name | None = None
    # Attacks with the same label here are made together, as claw, claw, bite.
    routine: Name | None = None
    # Foundry's ids, which stay the same when names change. One dnd5e item can have several activities that attack.
    item: Name | None = None
    activity: Name | None = None
    # The main type comes first. With several, `damage_parts` may give the formula of each, in the same order.
    damage_types: Annotated[tuple[Name, ...], Limit(0, MAX_KINDS)] = ()
    damage_parts: Annotated[tuple[str, ...], Limit(0, MAX_KINDS)] = ()
    properties: Annotated[tuple[Property, ...], Limit(0, MAX_KINDS)] = ()
    two_handed_damage: str | None = None
    # Rolled as part of `to_hit`, and perhaps taken away, as for Bless and Bane.
    to_hit_dice: str | None = None
    # A critical hit rolls so many more of the weapon's first die in melee, and this much more damage anywhere.
    critical_dice: Annotated[int, Meta(ge=0), Limit(0, MAX_SWINGS)] = 0
    critical_damage: str | None = None
    # What else a hit does, in words.
    rider: Annotated[str, Limit(1, MAX_RIDER)] | None = None
    # With `dc`, a d20 and the target's save must reach that. Without, a d20 must reach the save.
    save: Key | None = None
    dc: Bonus | None = None
    # What a save leaves of the damage. With it, there is no roll to hit.
    on_save: Literal["half", "none"] | None = None
    # For the lab: how many it catches, how often it is used in a fight, and the d6 that brings it back.
    area: Annotated[int, Meta(ge=1), Limit(1, MAX_AREA)] = 1
    uses: Annotated[int, Meta(ge=0), Limit(0, MAX_BONUS)] | None = None
    recharge: Annotated[int, Limit(1, 6)] | None = None
    traits: Traits = {}

    def __hash__(self) -> int:
        # A dict has no hash, so those are the last fields, and only equality looks at them.
        return hash(astuple(self)[:-1])

    def __post_init__(self) -> None:
        if self.damage == HP_LEFT and not self.on_save:
            cause = f"{self.name} rolls to hit, and only a save attack can do {HP_LEFT}"
            raise Refusal(ErrorCode.BAD_STATS, f'{cause}. Give it dice, or a "save" and an "on_save".')
        own = None if self.damage == HP_LEFT else self.damage
        for formula in (own, self.two_handed_damage, self.critical_damage, *self.damage_parts):
            if formula is not None:
                read_formula(formula)
        if self.to_hit_dice is not None:
            read_signed_dice(self.to_hit_dice)
        if self.on_save and not self.save:
            raise Refusal(ErrorCode.BAD_STATS, f'{self.name} has "on_save" but no "save". Add one, as in save = "dex".')


class StatBlock(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: Name
    hp: Annotated[int, Meta(ge=1), Limit(1, MAX_HP)]
    move: Amount | None = None
    load: Load = "none"
    dex: Bonus = 0
    size: Annotated[int, Meta(ge=1), Limit(1, MAX_BONUS)] = 1
    armor: Armor | Amount = "none"
    shield: bool = False
    two_weapons: bool = False
    ac: Bonus | None = None
    prowess: Ability | None = None
    guard: Ability | None = None
    guard_bonus: Bonus = 0
    resistance: Amount = 0
    attacks: Annotated[tuple[Attack, ...], Limit(0, MAX_ATTACKS)] = ()
    resistances: DamageKinds = ()
    immunities: DamageKinds = ()
    vulnerabilities: DamageKinds = ()
    # A swing that would do less than this does nothing.
    damage_threshold: Amount = 0
    # Rolls again once when a d20 to hit shows its worst face.
    lucky: bool = False
    # For the lab: ticked in each strike that it makes, if the rule has them.
    toggles: Annotated[tuple[Key, ...], Limit(0, MAX_KINDS)] = ()
    saves: Annotated[dict[Key, Bonus], Limit(0, MAX_SAVES)] = {}
    traits: Traits = {}

    def __hash__(self) -> int:
        return hash(astuple(self)[:-2])

    def __post_init__(self) -> None:
        if self.shield and self.two_weapons:
            raise Refusal(
                ErrorCode.BAD_STATS,
                f"{self.name} has both shield and two_weapons, but only one off hand. Turn one of them off.",
            )

    @property
    def current_rate(self) -> int | None:
        """`move` after `load`."""
        return None if self.move is None else self.move * _QUARTERS_KEPT[self.load] // 4

    @property
    def armor_points(self) -> int:
        return self.armor if isinstance(self.armor, int) else ARMOR_POINTS[self.armor]

    @property
    def descending_ac(self) -> int:
        return descending_ac(self.armor_points, self.shield)

    @property
    def ascending_ac(self) -> int:
        return 19 - self.descending_ac + self.dex if self.ac is None else self.ac

    def attack(self, name: str | None = None) -> Attack:
        """The attack of this name, in any letter case, or else the first."""
        if not self.attacks:
            raise self.lacks("attacks")
        if name is None:
            return self.attacks[0]
        for attack in self.attacks:
            if attack.name.casefold() == name.casefold():
                return attack
        known = ", ".join(attack.name for attack in self.attacks)
        raise Refusal(ErrorCode.UNKNOWN_ATTACK, f"{self.name} has no attack {quoted(name)}. Choose from: {known}.")

    def attack_on(self, item: str, activity: str | None = None) -> Attack | None:
        """The attack that was read from this item in Foundry. One with no activity stands for any of the item's."""
        own = {attack.activity: attack for attack in reversed(self.attacks) if attack.item == item}
        if activity is None and None not in own:
            return next((attack for attack in self.attacks if attack.item == item), None)
        return own.get(activity) or own.get(None)

    def routine(self, name: str | None = None) -> tuple[Attack, ...]:
        """`attack(name)` and every attack that is made together with it."""
        chosen = self.attack(name)
        if chosen.routine is None:
            return (chosen,)
        return tuple(attack for attack in self.attacks if attack.routine == chosen.routine)

    def lacks(self, field: str, attack: Attack | None = None) -> Refusal:
        """The refusal for a stat that the rule needs. A blank is never taken as zero."""
        if field == "attacks":
            return Refusal(
                ErrorCode.MISSING_STAT, f"{self.name} has no attacks. Give it a weapon, or add one to its stats."
            )
        owner = f"{self.name}'s {attack.name}" if attack else self.name
        typed = near_miss(field, [key for key in self.traits if field not in self.__struct_fields__])
        fix = f'If its trait "{typed}" is meant, rename that.' if typed and not attack else f"Enter it {_WHERE}."
        return Refusal(ErrorCode.MISSING_STAT, f'{owner} has no "{field}", which this rule needs. {fix}')

    def lacks_save(self, attack: Attack) -> Refusal:
        what, example = ("the number that a d20 must reach", 14) if attack.dc is None else ("its bonus", 2)
        return Refusal(
            ErrorCode.MISSING_STAT,
            f"{self.name} has no {attack.save} save, which {attack.name} calls for. "
            f"Enter {what} {_WHERE}, as in saves.{attack.save} = {example}.",
        )
