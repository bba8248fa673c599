"""Estimates of the dice pool stats, which exist on no sheet. scripts/checks/calibrate_wilder.py measures them."""

from fractions import Fraction
from functools import lru_cache
from math import comb

from fistful.dice import Formula
from fistful.dice.formula import read_formula
from fistful.dice.terms import MOST_EXPLOSIONS, DiceTerm
from fistful.rules.stats import ARMOR_POINTS
from fistful.sheets.draft import Draft

# The mean of a d8, for judging hit dice from hit points.
HP_PER_HIT_DIE = 4.5

_ORDINARY_POOL = 2
_LARGEST_POOL = 10
# About what a hit's successes are worth before any bonus.
_POINTS_OF_A_HIT = 2


def estimate_pools(draft: Draft, *, skill: int, hit_dice: float) -> None:
    """Fill in whichever pool stats are missing. `skill` is the attack bonus before abilities and magic."""
    stats = draft.stats
    armor = stats.get("armor", 0)
    estimates = {
        "prowess": _pool(skill // 2),
        "guard": _pool(int(hit_dice // 6)),
        "guard_bonus": max(stats.get("dex", 0), 0) + stats.get("shield", False),
        "resistance": ARMOR_POINTS.get(armor, armor) // 2,
    }
    # Whoever gave a Prowess is playing with pools, and their blanks have the rule's own defaults.
    if "prowess" in stats:
        return
    draft.note("The dice pool stats (Prowess, Guard, Resistance and the bonuses) are estimated from the others.")
    for key, value in estimates.items():
        if key not in stats:
            draft.estimate(key, value)
    # A save attack rolls no pool.
    for attack in (it for it in draft.attacks if not it.get("on_save")):
        mean = mean_damage(read_formula(attack["damage"] or "0"))
        guesses: dict[str, object] = {"pool_bonus": 1 + max(attack.get("to_hit", 0) - skill, 0)}
        if mean > 0:
            guesses["points_bonus"] = max(int(mean) - _POINTS_OF_A_HIT, -1)
        else:
            # A gaze or a web must not start doing damage because the rule changed.
            guesses["effect"] = attack["name"]
        for key, guess in guesses.items():
            if key not in attack:
                draft.estimate_for(attack, key, guess)


def _pool(extra_dice: int) -> int:
    return max(1, min(_ORDINARY_POOL + extra_dice, _LARGEST_POOL))


@lru_cache(maxsize=1024)
def mean_damage(formula: Formula) -> Fraction:
    """Worked out directly, since the full odds of a large formula take too long to count for every sheet."""
    return sum((term.times * _mean(term) for term in formula.terms), Fraction(formula.number))


def _mean(term: DiceTerm) -> Fraction:
    faces = range(1, term.sides + 1)
    rerolled = {face for face in faces if term.reroll and term.reroll.passes(face)}
    # Of the ways in which a die and its reroll can fall, those that end on each face.
    every_way = term.sides**2
    ways = {face: len(rerolled) + (0 if face in rerolled else term.sides) for face in faces}
    one_die = Fraction(sum(max(face, term.minimum) * ways[face] for face in faces), every_way)
    if term.explodes:
        one_die *= sum(Fraction(1, term.sides**more) for more in range(MOST_EXPLOSIONS + 1))
    if term.kept == term.count:
        return term.count * one_die
    # A sum of dice is how many of them reach 1, plus how many reach 2, and so on.
    total, reaching = 0, every_way
    for face in faces:
        high = every_way if face <= term.minimum else reaching
        for dice in range(term.count + 1):
            kept = max(dice - (term.count - term.kept), 0) if term.lowest else min(dice, term.kept)
            total += kept * comb(term.count, dice) * high**dice * (every_way - high) ** (term.count - dice)
        reaching -= ways[face]
    return Fraction(total, every_way**term.count)
