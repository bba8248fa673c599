"""The variant `coin`: heads hits, and every hit does the same damage."""

from fractions import Fraction

from msgspec import Struct

from fistful.dice import Dice, Distribution
from fistful.rules.options import Number, Options
from fistful.rules.parts import DiceRow, Die, Sum, Term, Verdict
from fistful.rules.stats import Attack, StatBlock
from fistful.rules.variant import Example, Strike, SwingResult, Variant

HEADS = 2


class Toss(Struct, frozen=True):
    stake: int

    def roll(self, dice: Dice) -> SwingResult:
        (face,) = dice.roll(1, 2, "toss")
        hit = face == HEADS
        coin = Die(face, 2, "success", caption="heads") if hit else Die(face, 2, caption="tails")
        parts = (DiceRow("Coin", "attacker", (coin,), face), Verdict(hit, "Heads hits, and tails misses"))
        if not hit:
            return SwingResult(False, 0, parts)
        damage = Sum("Damage", "attacker", (Term(self.stake, "stake"),), self.stake)
        return SwingResult(True, self.stake, (*parts, damage))

    def hit_chance(self) -> Fraction:
        return Fraction(1, 2)

    def damage(self) -> Distribution:
        return Distribution.constant(self.stake).with_chance(self.hit_chance())


def swings(strike: Strike, options: Options) -> list[Toss]:
    stake = options["stake"]
    assert isinstance(stake, int)
    return [Toss(stake)] * strike.attack.count


COIN = Variant(
    id="coin",
    name="Coin toss",
    summary="Toss a coin for each swing. Heads hits, and every hit does the same damage.",
    source="The guide to adding a variant",
    swings=swings,
    options={"stake": Number("Stake", "The damage that each hit does.", default=3, minimum=1, maximum=20)},
    example=Example(StatBlock("Bob", 14, attacks=(Attack("Sword"),)), StatBlock("Goblin", 4), faces=(HEADS,)),
)
