"""Everything that one swing's formulas can read of the stats, looked up before any die is rolled."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from math import floor
from typing import Any

from msgspec import Struct

from fistful.dice import Formula
from fistful.dice.formula import read_formula
from fistful.errors import ErrorCode, Refusal
from fistful.rules.formula import names
from fistful.rules.formula.names import COUNTER, MOST, OPTION, OWN_TRAIT, SHEET, TOGGLE, TRAIT
from fistful.rules.formula.rulebook import Rulebook
from fistful.rules.options import Options
from fistful.rules.resistances import TRAITS as RESISTANCES
from fistful.rules.resistances import holds, split_weapon
from fistful.rules.state import State
from fistful.rules.stats import HP_LEFT, MAX_TRAIT, Attack, Load, StatBlock
from fistful.rules.variant import Modifier, Strike

# Stats from a recording have passed no limit, and counting a pool's odds grows steeply with its size.
MOST_IN_POOL = 60
NO_ATTACK = Attack("No attack")
_HEALTH_KEYS = {
    side: [side + key for key in ("hp_left", "state:temp", "side_size", "state:allies_down")]
    for side in names.SIDES.values()
}

# Gives the value of one key, from the rule, its options, the strike and the attack of this swing.
Reader = Callable[[Rulebook, Options, Strike, Attack], Any]


class Facts(Struct, frozen=True, dict=True):
    """All that a swing depends on and no more, so that strikes with the same numbers share one.

    A name that stands for dice has their formula as its value. `loads` and `worn` are only for the card's words.
    """

    values: tuple[tuple[str, Any], ...]
    modifiers: tuple[Modifier, ...]
    # The attacker's, and the target's.
    loads: tuple[Load, Load]
    # The target's armor points and shield.
    worn: tuple[int, int]

    @cached_property
    def memory(self) -> dict[object, tuple[list[Any], Any]]:
        """Wording that is kept from swing to swing, each with the values that it was made from."""
        return {}


def look_up(
    book: Rulebook, readers: Sequence[tuple[str, Reader]], options: Options, strike: Strike, attack: Attack, *more: Any
) -> Facts:
    """Refuses a stat that is blank. `more` are further keys with their values."""
    values, target = [(key, read(book, options, strike, attack)) for key, read in readers], strike.target
    worn = target.armor_points, int(target.shield)
    return Facts((*values, *more), tuple(strike.modifiers), (strike.attacker.load, target.load), worn)


@lru_cache(maxsize=1024)
def reader_of(key: str) -> Reader | None:
    """None for a key whose value is not in the stats."""
    of_target, kind, name = names.meaning(key)
    if kind in ("", SHEET) and name in names.STATS:
        return _stat(of_target, names.STATS[name])
    if kind in (TRAIT, OWN_TRAIT):
        return lambda book, _, strike, attack: _trait(book, name, of_target, strike, attack if kind == TRAIT else None)
    if kind == MOST:
        return lambda book, options, strike, attack: Sheet(
            book, options, strike.target if of_target else strike.attacker, strike.round
        ).most(name)
    if kind == OPTION:
        return lambda book, options, strike, attack: options[name] or 0
    if kind == TOGGLE:
        return lambda book, options, strike, attack: int(name in strike.toggles)
    if key in names.OF_WEAPON:
        # Dice pools need no weapon, so an add-on that measures one must not ask for it there.
        return lambda book, options, strike, attack: (
            0 if book.base.pools and not attack.damage else names.OF_WEAPON[key](_weapon(strike.attacker, attack))
        )
    if of_attack := _OF_ATTACK.get(key):
        return lambda book, options, strike, attack: of_attack(attack)
    if read := _OF_STRIKE.get(key):
        return lambda book, options, strike, attack: read(strike, attack)
    return None


class Sheet(dict[str, int]):
    """The values of one creature outside any swing, each looked up when it is first read."""

    def __init__(self, book: Rulebook, options: Options, stats: StatBlock, round: int) -> None:
        self._book, self._options, self._strike = book, options, Strike(stats, NO_ATTACK, stats, round=round)

    def __missing__(self, key: str) -> int:
        read = reader_of(key)
        assert read
        self[key] = value = int(read(self._book, self._options, self._strike, NO_ATTACK))
        return value

    def most(self, counter: str) -> int:
        return min(max(floor(self._book.limits[counter][1].value(self)), 0), MAX_TRAIT)

    def counter(self, counter: str, value: int | None = None) -> int:
        """As it counts: its start if it has no value, and always within its bounds."""
        value = floor(self._book.limits[counter][0].value(self)) if value is None else value
        return min(max(value, 0), self.most(counter))

    def state_values(self, state: State, side: str = "") -> dict[str, int]:
        given, values = dict(state.counters), health_values(self._strike.attacker, state, side)
        for key in self._book.counters:
            values[side + COUNTER + key] = self.counter(key, given.get(key))
        return values


def health_values(stats: StatBlock, state: State, side: str) -> dict[str, int]:
    hp, temp, size, down = _HEALTH_KEYS[side]
    return {hp: stats.hp if state.hp is None else state.hp, temp: state.temp, size: state.side, down: state.allies_down}


def second_attack(attacker: StatBlock, attack: Attack) -> Attack:
    return next((other for other in attacker.attacks if other.offhand), attack)


def _stat(of_target: bool, stat: names.Stat) -> Reader:
    def read(book: Rulebook, options: Options, strike: Strike, attack: Attack) -> int:
        creature = strike.target if of_target else strike.attacker
        if (value := stat.read(creature)) is None:
            raise creature.lacks(stat.needs)
        return int(value)

    return read


def _trait(book: Rulebook, name: str, of_target: bool, strike: Strike, attack: Attack | None) -> int:
    creature = strike.target if of_target else strike.attacker
    # Damage that needs no hit has no type, and nothing says that it is not magical.
    typed = attack and attack.name != NO_ATTACK.name
    met = of_target and name in RESISTANCES and attack and typed and holds(name, creature, attack)
    value = creature.traits.get(name, 1 if met else book.traits[name])
    if (value := attack.traits.get(name, value) if attack and not of_target else value) is None:
        raise creature.lacks(name)
    return value


def _weapon(attacker: StatBlock, attack: Attack) -> Formula:
    if attack.damage is None or attack.damage == HP_LEFT:
        if attack.on_save:
            return Formula()
        raise attacker.lacks("damage", attack)
    return split_weapon(attack.damage, attack.damage_parts)[0] if attack.damage_parts else read_formula(attack.damage)


def _ability(creature: StatBlock, own: int | None) -> int:
    if (ability := creature.prowess if own is None else own) is None:
        raise creature.lacks("prowess")
    if ability > MOST_IN_POOL:
        raise Refusal(ErrorCode.OVER_LIMIT, f"{creature.name} has a pool of over {MOST_IN_POOL} dice. Give it fewer.")
    return ability


def _save_needed(strike: Strike, attack: Attack) -> int:
    if attack.save is None:
        return 0
    if (save := strike.target.saves.get(attack.save)) is None:
        raise strike.target.lacks_save(attack)
    return save if attack.dc is None else attack.dc - save


_OF_ATTACK: dict[str, Callable[[Attack], Any]] = {
    **names.OF_ATTACK,
    "attack:save": lambda attack: attack.save or "",
    "attack:has_save": lambda attack: attack.save is not None,
    "attack:dc": lambda attack: attack.dc,
    "attack:halves": lambda attack: attack.on_save == "half",
    "attack:breath": lambda attack: attack.damage == HP_LEFT,
    "attack:effect": lambda attack: attack.effect or "",
    "attack:pool_bonus": lambda attack: attack.pool_bonus,
    "attack:points_bonus": lambda attack: attack.points_bonus,
    "attack:has_ability": lambda attack: attack.ability is not None,
}
_OF_STRIKE: dict[str, Callable[[Strike, Attack], Any]] = {
    "weapon": lambda strike, attack: _weapon(strike.attacker, attack),
    "dice": lambda strike, attack: Formula(_weapon(strike.attacker, attack).terms),
    "second_weapon": lambda strike, attack: _weapon(strike.attacker, second_attack(strike.attacker, attack)),
    "round": lambda strike, attack: strike.round,
    "save_needed": _save_needed,
    "pool:ability": lambda strike, attack: _ability(strike.attacker, attack.ability),
    "target.pool:ability": lambda strike, attack: _ability(strike.target, strike.target.guard),
}
