"""What one click on a dnd5e sheet does beyond the attack as it was read."""

import re
from collections import Counter
from typing import Annotated, Any

from msgspec import Struct
from msgspec.structs import replace

from fistful.dice import Formula
from fistful.errors import Refusal, quoted
from fistful.limits import Limit
from fistful.rules import Extra
from fistful.rules.boosts import Boost
from fistful.rules.stats import MAX_BONUS, MAX_RIDER, Bonus
from fistful.sheets.damage import as_bonus
from fistful.sheets.systems.actor_data import ActorData
from fistful.sheets.systems.dnd5e.formulas import Wielder, magic_works
from fistful.sheets.systems.dnd5e.resistances import read_properties
from fistful.sheets.systems.dnd5e.uses import adds_modifier, damage_part, growth
from fistful.words import clamp

_Levels = Annotated[int, Limit(0, 20)]
_MAX_PARTS = 20
_TERM = re.compile(r"(-?)((?:\([^()]*\)|[^+-])+)")


class Click(Struct, frozen=True, forbid_unknown_fields=True):
    """dnd5e's own values: the attack `mode`, the ability's `modifier`, the activity's `damage` and the weapon's `base`.

    `scaling` is the spell's levels above its lowest. The actor's own item, and so its stats, has `own_scaling` already.
    They have the `usual_modifier` too, and the actor's "melee" `bonuses`, which a throw trades for its "ranged" ones.
    `added` is what a macro or another module adds to hit. A `flat` bonus to hit takes nothing from the actor.
    """

    mode: Annotated[str, Limit(0, 40)] = ""
    modifier: Bonus = 0
    scaling: _Levels = 0
    own_scaling: _Levels = 0
    damage: dict[str, Any] = {}
    base: dict[str, Any] = {}
    usual_modifier: Bonus | None = None
    flat: bool = False
    bonuses: dict[str, Any] = {}
    added: Annotated[tuple[str, ...], Limit(0, _MAX_PARTS)] = ()
    ammunition: dict[str, Any] = {}

    @property
    def two_handed(self) -> bool:
        return self.mode == "twoHanded"

    @property
    def ranged(self) -> bool:
        return self.mode.startswith(("thrown", "ranged"))

    @property
    def _has_base(self) -> bool:
        return ActorData(self.damage).switch("includeBase") is not False and bool(self._base)

    @property
    def _base(self) -> str:
        return damage_part(ActorData(self.base)).formula

    def extras(self) -> list[Extra]:
        found = []
        # The off hand keeps a penalty.
        if self.mode.endswith("offhand") and self._has_base and adds_modifier(self._base) and self.modifier > 0:
            found.append(Extra("Off hand", f"-{self.modifier}"))
        if terms := self._increases().get(""):
            found.append(Extra("Higher level", " + ".join(terms)))
        return found

    def boosts(self) -> list[Boost]:
        found = [*self._shot(), self._thrown(), self._other_ability(), _boost("Bonus", list(self.added), [])]
        found += [it for it in self.higher_level() if it.damage_type]
        return [it for it in found if it != Boost(it.label)]

    def higher_level(self) -> list[Boost]:
        """All that a click adds to a save attack. An extra would reach only its first target."""
        return [
            replace(_boost("Higher level", [], terms), damage_type=its_type or None)
            for its_type, terms in self._increases().items()
            if terms
        ]

    def _shot(self) -> list[Boost]:
        shot = ActorData(self.ammunition)
        name, own = shot.name("Ammunition"), damage_part(shot.part("damage.base"))
        magic = [shot.text("magicalBonus")] * magic_works(shot)
        boost = _boost(name, [] if self.flat else magic, magic * self._has_base)
        boost = replace(boost, properties=read_properties(shot.words("properties")))
        if shot.whole("activities"):
            boost = replace(boost, caveat=f"What else {name} does is up to the GM.")
        if own.formula and shot.switch("damage.replace") and self._has_base:
            return [
                boost,
                Boost(name, caveat=f"{name} does its own damage in place of the weapon's, which is not counted."),
            ]
        return (
            [boost, replace(_boost(name, [], [own.formula]), damage_type=own.type or None)] if own.formula else [boost]
        )

    def _thrown(self) -> Boost:
        melee, ranged = (ActorData(self.bonuses).part(kind) for kind in ("melee", "ranged"))
        to_hit, damage = (_traded(melee.text(it), ranged.text(it)) * self.ranged for it in ("attack", "damage"))
        return _boost("Ranged", [] if self.flat else to_hit, damage)

    def _other_ability(self) -> Boost:
        change = [] if self.usual_modifier is None else [str(self.modifier - self.usual_modifier)]
        counts = self._has_base and (adds_modifier(self._base) or "@mod" in self._base)
        return _boost("Other ability", [] if self.flat else change, change * counts)

    def _increases(self) -> dict[str, list[str]]:
        """By type of damage, with "" for the main one."""
        parts = [ActorData(row) for row in ActorData(self.damage).rows("parts")[:_MAX_PARTS]]
        types, found = [damage_part(it).type for it in parts], dict[str, list[str]]()
        for part, its_type in zip(parts, types, strict=True):
            found.setdefault("" if its_type == types[0] else its_type, []).extend(self._increase(part))
        return found

    def _increase(self, part: ActorData) -> list[str]:
        steps = max(growth(part, self.scaling) - growth(part, self.own_scaling), 0)
        count, die = steps * (part.whole("scaling.number") or 0), re.match("[0-9]+(d[0-9]+)", damage_part(part).formula)
        dice = [f"{count}{die[1]}"] if count and die else []
        return dice + [formula] * steps if (formula := part.text("scaling.formula")) else dice


def _traded(old: str, new: str) -> list[str]:
    """The terms that turn one sum into the other."""
    before, after = (Counter(_TERM.findall(it.replace(" ", "").replace("+-", "-"))) for it in (old, new))
    lost = [term if sign else f"-{term}" for sign, term in (before - after).elements()]
    return [*map("".join, (after - before).elements()), *lost][:_MAX_PARTS]


def _boost(label: str, to_hit: list[str], damage: list[str]) -> Boost:
    """The module has filled in the actor's numbers, so these need no actor."""
    nobody = Wielder(ActorData({}), {}, 0, 0)
    bonus, dice, notes = nobody.attack_bonus([it[:MAX_RIDER] for it in to_hit], 0)
    amount = []
    for part in damage:
        try:
            amount.append(nobody.total([part], 0) or Formula())
        except Refusal:
            notes.append(f"{quoted(part)} to its damage is not counted.")
    total = Formula(tuple(term for it in amount for term in it.terms), sum(it.number for it in amount))
    caveat = " ".join(notes)[:MAX_RIDER] or None
    return Boost(label, int(clamp(bonus, -MAX_BONUS, MAX_BONUS)), dice, as_bonus(total), caveat=caveat)
