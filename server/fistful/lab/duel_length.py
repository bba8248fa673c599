"""How long a duel lasts.

Where neither side's blows depend on the other's, a duel is still going while both would still be standing, and that is
worked out from each side's odds. Any other duel is simulated.
"""

from math import sqrt
from typing import NamedTuple

from msgspec import Struct

from fistful.errors import ErrorCode, Refusal
from fistful.lab.simulate.lineup import Fighter, Lineup, Plan, is_limited
from fistful.lab.simulate.simulation import Z_95, simulate
from fistful.rules import Attack, Rule, StatBlock
from fistful.rules.cases import Turn
from fistful.rules.stats import HP_LEFT

MAX_DUEL_HP = 2_000
# Each round of a rule that reads @round needs odds of its own. Later ones are played as the last of these.
COUNTED_ROUNDS = 20


class Duel(Struct, frozen=True):
    """Means. `turns` is how often the second fighter would make each of its turns, if the first never fell."""

    rounds: float
    turns: tuple[float, ...]


class Estimate(NamedTuple):
    """The true mean is within `margin` of this one, 19 times in 20."""

    mean: float
    margin: float


def is_steady(attack: Attack) -> bool:
    """Whether it is the same in every round of a fight."""
    return not is_limited(attack) and attack.damage != HP_LEFT


def rounds_that_differ(rule: Rule) -> range:
    return range(1, (COUNTED_ROUNDS if rule.reads_round else 1) + 1)


def duel(first: tuple[Turn, ...], first_hp: int, second: tuple[Turn, ...], second_hp: int) -> Duel:
    """Each side has its turns, round by round, and then repeats its last. A stalemate counts in full."""
    # Imported late, so that only a process that fights duels pays for NumPy.
    from fistful.lab.survival import survival

    if max(first_hp, second_hp) > MAX_DUEL_HP:
        raise Refusal(ErrorCode.OVER_LIMIT, f"Duels are worked out for at most {MAX_DUEL_HP:,} hit points.")
    first_up, second_up = survival(second, first_hp), survival(first, second_hp)
    counted = len(second)
    turns = (*second_up[: counted - 1].tolist(), float(second_up[counted - 1 :].sum()))
    return Duel(1 + float(first_up[:-1] @ second_up[:-1]), turns)


def simulated_duel(rule: Rule, first: StatBlock, second: StatBlock, fights: int) -> Estimate:
    odds = simulate(rule, Lineup((Fighter.unhurt(first),), (Fighter.unhurt(second),)), Plan(fights))
    return Estimate(odds.mean_rounds, Z_95 * sqrt(odds.rounds_variance / fights))
