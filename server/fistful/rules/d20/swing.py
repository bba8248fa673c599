"""One d20 against a target number."""

from fractions import Fraction

from msgspec import Struct

from fistful.dice import Dice, Distribution
from fistful.rules.d20.damage import Damage
from fistful.rules.parts import DiceRow, Die, Part, Sum, Term, Verdict, total
from fistful.rules.variant import SwingResult


class D20Swing(Struct, frozen=True):
    label: str
    bonus: tuple[Term, ...]
    defense: Sum
    ties_hit: bool
    naturals: bool
    on_hit: Damage

    def roll(self, dice: Dice) -> SwingResult:
        (face,) = dice.roll(1, 20, "attack")
        hit = face >= self._needs()
        natural = self.naturals and face in (1, 20)
        die = Die(face, 20, "natural" if hit else "dead", None, "natural") if natural else Die(face, 20)
        rolled = face + total(self.bonus)
        reason = f"A natural {face} always {'hits' if hit else 'misses'}" if natural else self._compare(rolled)
        parts: tuple[Part, ...] = (
            DiceRow(self.label, "attacker", (die,), rolled, self.bonus),
            self.defense,
            Verdict(hit, reason),
        )
        damage, explained = self.on_hit.roll(dice) if hit else (0, ())
        return SwingResult(hit, damage, parts + explained)

    def hit_chance(self) -> Fraction:
        return Fraction(21 - self._needs(), 20)

    def damage(self) -> Distribution:
        return self.on_hit.distribution().with_chance(self.hit_chance())

    def _needs(self) -> int:
        """The lowest face that hits; 21 if none does."""
        face = self.defense.total - total(self.bonus) + (not self.ties_hit)
        return min(max(face, 2), 20) if self.naturals else min(max(face, 1), 21)

    def _compare(self, rolled: int) -> str:
        defense = self.defense.total
        if rolled == defense:
            return f"{rolled} ties {defense}, and a tie {'hits' if self.ties_hit else 'misses'}"
        return f"{rolled} is {'above' if rolled > defense else 'below'} {defense}"
