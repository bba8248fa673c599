"""What a game system would have rolled for one click on a sheet, as boosts to the attack that was read."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import Struct
from msgspec.structs import replace

from fistful.dice import Formula
from fistful.dice.formula import read_formula, read_signed_dice
from fistful.errors import ErrorCode, Refusal, quoted
from fistful.limits import Limit
from fistful.rules.boosts import Boost
from fistful.rules.stats import MAX_BONUS, MAX_RIDER, Attack, Bonus, Name
from fistful.sheets.damage import as_bonus, read_sheet_damage, read_sum
from fistful.words import clamp, plain

_Text = Annotated[str, Limit(0, MAX_RIDER)]
_LABEL = "From the sheet"
_USUAL_TRAITS = {"action_die": 20, "critical_on": 20, "shock": 0}
_FLAVOR = re.compile(r"\[[^\[\]]*\]")
# A bracket that is only added changes nothing.
_ADDED_GROUP = re.compile(r"(^|\+)\(([^()]*)\)(?=[+-]|$)")
_ONE_DIE = re.compile(r"1?d([0-9]{1,3})(?=[+-]|$)")


class Addition(Struct, frozen=True, forbid_unknown_fields=True):
    label: Name
    to_hit: _Text = ""
    damage: _Text = ""


class SheetRolls(Struct, frozen=True, forbid_unknown_fields=True):
    """The system's own formulas: the whole roll `to_hit` from its die on, and the `damage`. Blanks are as was read.

    With `deed`, the first die in the bonus is one roll for attack and damage. `added` is what this click has besides,
    such as a burst, and `left_out` names what the system would have done too, and Fistful cannot.
    """

    ranged: bool = False
    to_hit: _Text = ""
    damage: _Text = ""
    deed: bool = False
    critical_on: Bonus | None = None
    shock: _Text = ""
    shock_ac: Bonus | None = None
    added: Annotated[tuple[Addition, ...], Limit(0, 8)] = ()
    left_out: Annotated[tuple[_Text, ...], Limit(0, 8)] = ()

    def boosts(self, read: Attack, played: Attack, rule_traits: Collection[str]) -> list[Boost]:
        """`read` is the attack as the map read it. Where it is `played` otherwise, the GM's word stands."""
        die, bonus = _roll_to_hit(self.to_hit) if self.to_hit else (None, _bonus_of(read))
        damage, notes = _damage(self.damage) if self.damage else (read_formula(read.damage or "0"), [])
        given = {"action_die": die, "critical_on": self.critical_on, "shock_ac": self.shock_ac}
        if self.shock and (shock := _sum(self.shock)).terms:
            notes.append(f"Its Shock of {shock} is not counted.")
        elif self.shock:
            given["shock"] = max(shock.number, 0)
        if played.to_hit != read.to_hit and bonus.number not in (played.to_hit, read.to_hit):
            notes.append(f"The GM has set its bonus to hit, so the sheet's {bonus.number:+} is not used.")
        if played.damage != read.damage:
            if str(damage) not in (played.damage, read.damage):
                notes.append(f"The GM has set its damage, so the sheet's {damage} is not used.")
            damage = read_formula(played.damage or "0")
        if self.deed and bonus.terms and (deed := bonus.terms[0]) in damage.terms:
            # The add-on that reads this trait rolls it only in melee.
            if "deed_die" in rule_traits and not self.ranged and deed.count == 1:
                given["deed_die"] = deed.sides
                place = len(damage.terms) - 1 - damage.terms[::-1].index(deed)
                bonus = replace(bonus, terms=bonus.terms[1:])
                damage = replace(damage, terms=damage.terms[:place] + damage.terms[place + 1 :])
            else:
                notes.append("The deed die is rolled once for the attack, and again for the damage.")
        if self.left_out:
            notes.append(f"Up to the GM: {'; '.join(self.left_out)}.")
        traits = {
            key: value
            for key, value in given.items()
            if value not in (None, read.traits.get(key, _USUAL_TRAITS.get(key)))
            and played.traits.get(key) == read.traits.get(key)
        }
        boost = Boost(_LABEL, traits=traits, caveat=" ".join(notes)[:MAX_RIDER] or None, from_sheet=True)
        to_hit = bonus.number - read.to_hit if played.to_hit == read.to_hit else 0
        return [_reaching(boost, played, to_hit, bonus, damage), *filter(None, map(_added, self.added))]


def _reaching(boost: Boost, attack: Attack, to_hit: int, bonus: Formula, damage: Formula) -> Boost:
    """It only adds where that will do, since a rule with no place for a weapon's dice may still count a bonus."""
    replaces: list[Literal["damage", "to_hit_dice"]] = []
    dice, own = None, read_formula(attack.damage or "0")
    if bonus.terms != _bonus_of(attack).terms:
        dice = _dice_of(bonus)
        replaces.append("to_hit_dice")
    if Counter(own.terms) - Counter(damage.terms):
        replaces.append("damage")
    else:
        damage = Formula(tuple((Counter(damage.terms) - Counter(own.terms)).elements()), damage.number - own.number)
    return replace(boost, to_hit=_bounded(to_hit), to_hit_dice=dice, damage=as_bonus(damage), replaces=tuple(replaces))


def _added(addition: Addition) -> Boost | None:
    bonus, damage = _sum(addition.to_hit), _sum(addition.damage)
    boost = Boost(addition.label, _bounded(bonus.number), _dice_of(bonus), as_bonus(damage))
    return None if boost == Boost(addition.label) else boost


def _roll_to_hit(text: str) -> tuple[int, Formula]:
    """The sides of its die, and its bonus."""
    flat = _flattened(text)
    if not (die := _ONE_DIE.match(flat)) or int(die[1]) < 1:
        raise Refusal(ErrorCode.BAD_FORMULA, f"The roll {quoted(text)} does not start with one plain die.")
    return int(die[1]), read_sum(f"0{flat[die.end() :]}", text)


def _damage(text: str) -> tuple[Formula, list[str]]:
    flat = _flattened(text)
    # The system's formula is arithmetic, in which 2-8 is no range.
    formula, notes = read_sheet_damage(flat) if "d" in flat else (_sum(text), ())
    return formula, list(notes)


def _sum(text: str) -> Formula:
    return read_sum(_flattened(text) or "0", text)


def _flattened(text: str) -> str:
    """Without labels, or the brackets that a sheet's damage may not have."""
    flat = re.sub(r" ?([-+*()]) ?", r"\1", plain(_FLAVOR.sub("", text)))
    flat = re.sub(r"\(([^()]*)\)\*([0-9]{1,3})(?![0-9d.])", _multiplied, flat)
    while (fewer := _ADDED_GROUP.sub(r"\1\2", flat)) != flat:
        flat = fewer
    return flat


def _multiplied(group: re.Match[str]) -> str:
    inner, times = read_sum(group[1], group[0]), int(group[2])
    terms = tuple(replace(it, times=it.times * times) for it in inner.terms)
    return f"({as_bonus(Formula(terms, inner.number * times)) or 0})"


def _bonus_of(attack: Attack) -> Formula:
    return Formula(read_signed_dice(attack.to_hit_dice)[0].terms if attack.to_hit_dice else (), attack.to_hit)


def _dice_of(bonus: Formula) -> str | None:
    return "+".join(map(str, bonus.terms)) or None


def _bounded(bonus: int) -> int:
    return int(clamp(bonus, -MAX_BONUS, MAX_BONUS))
