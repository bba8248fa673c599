"""Damage dice, and what armor does to them."""

from functools import reduce
from operator import add

from msgspec import Struct

from fistful.dice import Dice, DiceTerm, Distribution, Formula
from fistful.dice.distribution import refuse_too_wide
from fistful.rules.options import Options
from fistful.rules.parts import DiceRow, Die, Part, Sum, Term, nonzero, total
from fistful.rules.stats import StatBlock
from fistful.rules.variant import SwingResult

_ARMOR_NAMES = ("armor", "leather", "chain", "plate mail", "plate")


class Damage(Struct, frozen=True):
    """A formula against one target's armor. `stops` is the soak, or under `cap` the descending AC."""

    formula: Formula
    armor: str
    stops: int
    explained: tuple[Sum, ...]

    def roll(self, dice: Dice) -> tuple[int, tuple[Part, ...]]:
        if not self.formula.terms:
            fixed = self._total(0)
            return fixed, (Sum("Damage", "attacker", (Term(fixed, "fixed"),), fixed, "Armor only acts on dice."),)
        shown, counted = [], 0
        for term in self.formula.terms:
            for face in dice.roll(term.count, term.sides, "damage"):
                counts = self._counts(term, face)
                counted += counts * term.times
                caption = f"×{term.times}" if term.times > 1 else ""
                shown.append(Die(face, term.sides, "plain", None if counts == face else counts, caption))
        soaked = self.stops if self.armor == "per_hit" else 0
        terms = nonzero(Term(self.formula.number, ""), Term(-soaked, "soak"))
        damage = self._total(counted)
        note = f"A hit does at least {damage}." if damage > counted + total(terms) else ""
        row = DiceRow(f"Damage {self.formula}", "attacker", tuple(shown), damage, terms, note=note)
        return damage, (*self.explained, row)

    def distribution(self) -> Distribution:
        refuse_too_wide(sum(term.count * self._counts(term, term.sides) * term.times for term in self.formula.terms))
        terms = [self._term_distribution(term) for term in self.formula.terms]
        return reduce(add, terms, Distribution.constant(0)).map(self._total)

    def _term_distribution(self, term: DiceTerm) -> Distribution:
        die = Distribution.die(term.sides).map(lambda face: self._counts(term, face))
        return die.repeat(term.count).map(lambda counted: counted * term.times)

    def _counts(self, term: DiceTerm, face: int) -> int:
        face = max(face, term.minimum)
        if self.armor == "per_die":
            return max(face - self.stops, 1)
        return min(face, self.stops) if self.armor == "cap" else face

    def _total(self, counted: int) -> int:
        damage = counted + self.formula.number
        if not self.formula.terms:
            return max(damage, 0)
        if self.armor in ("per_die", "cap"):
            return max(damage, self.formula.dice_count)
        return max(damage - (self.stops if self.armor == "per_hit" else 0), 1)


def against(formula: Formula, target: StatBlock, armor: str) -> Damage:
    if armor == "none":
        return Damage(formula, armor, 0, ())
    points = target.armor_points
    worn = _ARMOR_NAMES[points if points < len(_ARMOR_NAMES) else 0]
    if armor == "cap":
        cap = max(target.descending_ac, 1)
        worn_ac = Term(target.descending_ac + target.shield, worn if points else "unarmored")
        terms = (worn_ac, *nonzero(Term(-target.shield, "shield")))
        note = "No die counts for more." + " A cap is never less than 1." * (cap > target.descending_ac)
        return Damage(formula, armor, cap, (Sum("Cap", "target", terms, cap, note),))
    terms = nonzero(Term(points, worn), Term(int(target.shield), "shield"))
    note = "Comes off each die, down to 1." if armor == "per_die" else "Comes off the total."
    return Damage(formula, armor, total(terms), (Sum("Soak", "target", terms, total(terms), note),) if terms else ())


def through_armor(formula: Formula, target: StatBlock, options: Options, dice: Dice) -> SwingResult:
    damage, parts = against(formula, target, str(options["armor"])).roll(dice)
    return SwingResult(True, damage, parts)
