"""The exact odds of strikes, under any rule."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache

from msgspec import Struct

from fistful.dice import Distribution
from fistful.errors import Refusal
from fistful.rules.cases import Cases, Track
from fistful.rules.engine.fold import Ending, are_independent, count_ending, count_together
from fistful.rules.engine.ready import Ready
from fistful.rules.registry import variants
from fistful.rules.rule import Rule, as_it_comes
from fistful.rules.totals import Total
from fistful.rules.variant import Definition, Strike


class Odds(Struct, frozen=True):
    """`hit` is the chance that at least one swing hits. A miss is damage 0."""

    hit: Fraction
    damage: Distribution


def add_up(rule: Rule, strikes: Sequence[Strike], track: Track | None = "damage") -> Total:
    """Strikes that are made together, at one target. With no track, only whether they hit."""
    return total_of([rule.ready(strike) for strike in strikes], track)


def total_of(strikes: Sequence[Ready], track: Track | None) -> Total:
    return each_alone(strikes, track) if are_independent(strikes, track) else Total((count_together(strikes, track),))


def each_alone(strikes: Sequence[Ready], track: Track | None) -> Total:
    """Each swing as it would be if it came first."""
    found: list[Cases] = []
    for ready in strikes:
        last = None
        for swing in ready.swings:
            found.append(found[-1] if swing is last else swing.cases(track, strikes[0].start))
            last = swing
    return Total(tuple(found))


def outcomes(rule: Rule, strike: Strike) -> dict[str, Fraction]:
    """Of the first swing, by label."""
    return each_alone([rule.ready(strike)], None).outcomes


def ending(rule: Rule, strikes: Sequence[Strike], damage: Distribution) -> Ending:
    """`damage` is theirs. With no steps and no `down` of the rule's own, it says all."""
    ready = [rule.ready(strike) for strike in strikes]
    if ready[0].book.steps or any(file.down for file in ready[0].book.files):
        return count_ending(ready)
    hp, temp = (ready[0].start[key] for key in ("target.hp_left", "target.state:temp"))
    return Ending(damage.at_least(hp and hp + temp), {})


def track_of(rule: Rule, strike: Strike) -> Track:
    return "points" if rule.effect_of(strike.attack) else "damage"


def score(rule: Rule, strike: Strike) -> Total:
    """Its damage, or for an attack with an effect, its points."""
    return add_up(rule, [strike], track_of(rule, strike))


def odds(rule: Rule, strike: Strike) -> Odds:
    total = add_up(rule, [strike])
    return Odds(total.hit, total.distribution())


def hit_chance(rule: Rule, strike: Strike) -> Fraction:
    """The same as `odds(...).hit`, but quick at any size. Refuses with `no_odds` if it could not be."""
    return add_up(rule, [strike], None).hit


def advice(strike: Strike, chance: Fraction, rule: Rule | None = None, *, by_name: bool = False) -> str | None:
    """What to tell the GM when the dice cannot matter, with the variants under which they would.

    There is nothing to tell if the `rule` in play never meant them to.
    """
    if 0 < chance.numerator < chance.denominator or (rule and not rule.compares) or strike.attack.on_save:
        return None
    repairs = [it.name if by_name else it.id for it in _differing(strike, chance, variants())]
    verb = "miss" if chance else "hit"
    if not repairs:
        return f"No roll can {verb} {strike.target.name}. No variant repairs that with these stats."
    return f"No roll can {verb} {strike.target.name}. A {verb} is possible under: {', '.join(repairs)}."


@lru_cache(maxsize=64)
def _differing(strike: Strike, chance: Fraction, among: tuple[Definition, ...]) -> list[Definition]:
    """Kept, since a fight makes the same strike again and again."""
    found = []
    for variant in among:
        with suppress(Refusal):
            found += [variant] * (hit_chance(as_it_comes(variant), strike) != chance)
    return found
