"""Counts the ways that pools can fall, without listing them."""

from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from math import comb
from operator import mul

from fistful.rules.pool.pool import SUCCESS, Pool


def contest(attack: Pool, defense: Pool) -> tuple[int, int, int]:
    """The ways that the attacker wins, that the two tie, and that the pools can fall at all."""
    ours, theirs = _by_successes(attack), _by_successes(defense)
    fewer = list(accumulate(theirs, initial=0))
    wins = sum(ways * fewer[min(successes, len(theirs))] for successes, ways in enumerate(ours))
    return wins, sum(map(mul, ours, theirs)), 6 ** (attack.size + defense.size)


def winning_points(attack: Pool, defense: Pool) -> list[int]:
    """Of the ways that the attacker wins, how many are worth 0 points, 1, 2..."""
    ours, theirs = _by_successes_and_sixes(attack), _by_successes_and_sixes(defense)
    points = [0] * (2 * attack.size + 1)
    # By their natural 6s, the defender's throws with fewer successes than the attacker's.
    beaten: list[int] = []
    for successes in range(1, attack.size + 1):
        if successes <= len(theirs):
            beaten = [old + new for old, new in zip([*beaten, 0], theirs[successes - 1], strict=True)]
        for worth, ways in enumerate(ours[successes], successes):
            for their_sixes, their_ways in enumerate(beaten):
                points[worth - their_sixes] += ways * their_ways
    return points


@lru_cache(maxsize=1024)
def _by_successes(pool: Pool) -> list[int]:
    table = [0] * (pool.size + 1)
    for low, by_raised in enumerate(_raised(pool)):
        high = pool.size - low
        placed = comb(pool.size, high) << high
        for successes, ways in enumerate(by_raised, high):
            table[successes] += placed * ways
    return table


def _by_successes_and_sixes(pool: Pool) -> list[list[int]]:
    table = [[0] * (successes + 1) for successes in range(pool.size + 1)]
    for low, by_raised in enumerate(_raised(pool)):
        high = pool.size - low
        placed = [comb(pool.size, high) * comb(high, sixes) for sixes in range(high + 1)]
        for successes, ways in enumerate(by_raised, high):
            if ways:
                row = table[successes]
                for sixes, places in enumerate(placed):
                    row[sixes] += places * ways
    return table


# Big tables, wanted twice in a row: once for the chance to hit, and once for the damage.
@lru_cache(maxsize=8)
def _raised(pool: Pool) -> list[list[int]]:
    """`[low][raised]`: the ways that `low` dice show 1 to 4 and the bonus raises `raised` of them."""
    table = [[0] * (low + 1) for low in range(pool.size + 1)]
    # Going down the faces as the bonus does: (dice raised, points left) while every die so far was raised.
    spending = {(0, pool.bonus): 1}
    for face in range(SUCCESS - 1, pool.dead, -1):
        cost = SUCCESS - face
        onward: defaultdict[tuple[int, int], int] = defaultdict(int)
        short: defaultdict[tuple[int, int], int] = defaultdict(int)
        for (raised, budget), ways in spending.items():
            affords = min(budget // cost, pool.size - raised)
            short[raised, affords] += ways
            for count in range(affords + 1):
                # After the last live face the points left no longer matter.
                left = budget - count * cost if face > pool.dead + 1 else 0
                onward[raised + count, left] += ways * comb(raised + count, count)
        for (raised, affords), ways in short.items():
            # The ways that more than `affords` of `rest` dice show this face and the others less.
            over = 0
            for rest in range(affords + 1, pool.size - raised + 1):
                over = over * face + comb(rest - 1, affords) * (face - 1) ** (rest - 1 - affords)
                table[raised + rest][raised + affords] += ways * comb(raised + rest, rest) * over
        spending = onward
    for (raised, _), ways in spending.items():
        for low in range(raised, pool.size + 1):
            table[low][raised] += ways * comb(low, raised) * pool.dead ** (low - raised)
    return table
