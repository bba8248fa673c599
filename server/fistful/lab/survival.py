"""The chance that a creature is still standing, round by round."""

from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from fistful.dice import Distribution
from fistful.lab.simulate.lineup import STALEMATE_ROUNDS
from fistful.rules.cases import Turn

_DAMPING = 1e-11


@lru_cache(maxsize=8192)
def survival(turns: tuple[Turn, ...], hp: int) -> NDArray[np.float64]:
    """The chance to be standing after each round, to about nine places.

    The Fourier transform of a sum of rolls is the product of theirs. Totals past its length wrap around to 0, so each
    total's chance is first damped, the more the higher it is, until what wraps is too small to matter.
    """
    rounds = np.empty((STALEMATE_ROUNDS, hp + 1), complex)
    for place, turn in enumerate(turns):
        rounds[place:] = prod(
            [sum([row.weight / it.whole * _transform(row.amount, hp) for row in it.rows]) for it in turn]
        )
    # Not `@`, which would wake a thread on every core for so small a sum.
    chances: NDArray[np.float64] = np.abs(np.einsum("ij,j", rounds.cumprod(axis=0), _below(hp)).real)
    return chances


@lru_cache(maxsize=512)
def _transform(damage: Distribution, hp: int) -> NDArray[np.complex128]:
    whole = sum(damage.weights)
    chances = ([0.0] * min(damage.low, hp) + [ways / whole for ways in damage.weights[:hp]])[:hp]
    return np.fft.rfft(chances * _damping(hp)[: len(chances)], _length(hp))


@lru_cache(maxsize=256)
def _below(hp: int) -> NDArray[np.complex128]:
    """Takes a transform to the chance of a total below `hp`, with the damping undone."""
    weights = np.fft.rfft(1 / _damping(hp), _length(hp)).conj() / _length(hp)
    # A transform of real numbers leaves out the mirror image of every term but the first.
    weights[1:] *= 2
    return weights


@lru_cache(maxsize=256)
def _damping(hp: int) -> NDArray[np.float64]:
    return _DAMPING ** (np.arange(hp) / _length(hp))


def _length(hp: int) -> int:
    return 2 * hp + 1
