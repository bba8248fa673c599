"""One side in many fights: the state of each creature, and whom its enemies pick."""

from collections.abc import Sequence

import numpy as np

from fistful.rules.arrays.moves import ALLIES_DOWN, DOWN, STANDING
from fistful.rules.arrays.rows import Column, Mask, Numbers

# A rank is a standing, and then a place in its low bits. So the lowest is the target of focus fire.
_PLACE_BITS = 8
_PLACES = 2**_PLACE_BITS - 1
_NOBODY = DOWN << _PLACE_BITS
# A creature that is picked blindly will usually do. After this many tries, those that would are listed.
_TRIES = 3


class Side:
    """Each array has a column for each fight, and most have a row for each creature.

    A `cell` is a creature's place times the number of fights, plus the fight: one index is much quicker than a pair.
    """

    def __init__(self, starts: Sequence[dict[str, int]], types: dict[str, type], fights: int) -> None:
        def rows(values: Sequence[int], kind: type) -> Column:
            return np.array(values, kind)[:, None].repeat(fights, axis=1)

        standings = [it[STANDING] for it in starts]
        self.state: dict[str, Column] = {key: rows([it[key] for it in starts], kind) for key, kind in types.items()}
        self.ranks: Column = rows([it << _PLACE_BITS | place for place, it in enumerate(standings)], np.int16)
        self.best: Column = self.ranks.min(axis=0)
        self.down: Column = np.full(fights, standings.count(DOWN), np.int16)
        # Whether it has been down at any time.
        self.fell = rows([it == DOWN for it in standings], np.bool)
        # By a creature's place and its attack's: the uses that are left, which are negative while it must recharge.
        self.uses: dict[tuple[int, int], Column] = {}

    @property
    def beaten(self) -> Mask:
        return self.best >= _NOBODY

    def able(self, place: int) -> Mask:
        found: Mask = self.ranks[place] == place
        return found

    def cells(self, places: int | Numbers, fights: Numbers) -> Numbers:
        return places * len(self.best) + fights

    def standings(self, cells: Numbers) -> Column:
        return self.ranks.take(cells) >> _PLACE_BITS

    def read(self, key: str, cells: Numbers, fights: Numbers) -> Column:
        if key == ALLIES_DOWN:
            return self.down.take(fights) - (self.ranks.take(cells) >= _NOBODY)
        return self.state[key].take(cells)

    def row(self, place: int, key: str) -> Column:
        """As `read`, in every fight."""
        found: Column = self.down - (self.ranks[place] >= _NOBODY) if key == ALLIES_DOWN else self.state[key][place]
        return found

    def write(self, key: str, cells: Numbers, fights: Numbers, values: Column, going: Mask) -> None:
        """A fight is no longer `going` once this side is all down."""
        if key != STANDING:
            self.state[key].reshape(-1)[cells] = values.astype(self.state[key].dtype, copy=False)
            return
        before = self.ranks.take(cells)
        if not len(changed := (before >> _PLACE_BITS != values).nonzero()[0]):
            return
        cells, fights, before = cells.take(changed), fights.take(changed), before.take(changed)
        after = values.take(changed).astype(np.int16) << _PLACE_BITS | before & _PLACES
        self.ranks.reshape(-1)[cells], is_down = after, after >= _NOBODY
        self.fell.reshape(-1)[cells.compress(is_down)] = True
        self.down[fights] = self.down.take(fights) + is_down - (before >= _NOBODY)
        best = self.best.take(fights)
        # When the first who is able drops out, the one behind it is usually able too. Only if not are all looked at.
        lost, behind = (before == best) & (after > best), self.ranks.take(cells + len(self.best), mode="clip")
        best = np.where(lost, behind, np.minimum(best, after))
        if len(unsure := (lost & ((behind != before + 1) | (before > _PLACES))).nonzero()[0]):
            best[unsure] = self.ranks.take(fights.take(unsure), axis=1).min(axis=0)
            going[fights.compress(best >= _NOBODY)] = False
        self.best[fights] = best

    def first(self, fights: Numbers) -> Numbers:
        """The first who is not down, and not idle if there is such a one."""
        return _places(self.best.take(fights))

    def any_one(self, fights: Numbers, generator: np.random.Generator) -> Numbers:
        """Any of those that `first` chooses among."""
        places, left = np.empty(len(fights), np.int64), np.arange(len(fights))
        for _ in range(_TRIES):
            places[left] = tried = generator.integers(len(self.ranks), size=len(left))
            if not len(left := left[~self.would_do(tried, fights.take(left))]):
                return places
        places[left] = _shuffled(self.ranks.take(fights.take(left), axis=1), generator).min(axis=0) & _PLACES
        return places

    def would_do(self, places: Numbers, fights: Numbers) -> Mask:
        found: Mask = self.standings(self.cells(places, fights)) == self.best.take(fights) >> _PLACE_BITS
        return found

    def another(self, places: Numbers, fights: Numbers, generator: np.random.Generator | None) -> Numbers:
        """As `first`, or with a generator `any_one`, but not those at `places`. It is -1 if all the others are down."""
        ranks = self.ranks.take(fights, axis=1)
        ranks[places, np.arange(len(fights))] = _NOBODY
        found = (_shuffled(ranks, generator) if generator else ranks).min(axis=0)
        return np.where(ranks.min(axis=0) < _NOBODY, _places(found), -1)

    def several(self, count: int, fights: Numbers, generator: np.random.Generator | None) -> Numbers:
        """A row for each of those that an area catches. Those who are down come last, and the idle are as any other."""
        ranks = self.ranks.take(fights, axis=1) & (_NOBODY | _PLACES)
        return _places(np.sort(_shuffled(ranks, generator) if generator else ranks, axis=0)[:count])

    def keep(self, fights: Numbers) -> None:
        self.ranks, self.best, self.down, self.fell = (
            it.take(fights, axis=-1) for it in (self.ranks, self.best, self.down, self.fell)
        )
        for key, array in self.state.items():
            self.state[key] = array.take(fights, axis=1)
        self.uses = {key: array.take(fights) for key, array in self.uses.items()}


def _places(ranks: Column) -> Numbers:
    found: Numbers = np.bitwise_and(ranks, _PLACES, dtype=np.int64)
    return found


def _shuffled(ranks: Column, generator: np.random.Generator) -> Column:
    """With a random number between each standing and its place."""
    noise = generator.integers(2**21, size=ranks.shape, dtype=np.int32) << _PLACE_BITS
    found: Column = (ranks >> _PLACE_BITS).astype(np.int32) << 29 | noise | ranks & _PLACES
    return found
