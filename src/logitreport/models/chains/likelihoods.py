"""What an imputation model says of each row, given its linear predictors.

`eta` has the linear predictors on its first axis and the rows on its last. Candidate values may lie between the two.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from ...data.arrays import Array
from ...solver.link import Link


class Likelihood(Protocol):
    """One that is `dispersed` is taken at a variance of 1, and the regression draws the variance."""

    @property
    def width(self) -> int:
        """The number of linear predictors."""

    @property
    def dispersed(self) -> bool: ...

    def evaluate(self, eta: Array, y: Array) -> tuple[Array, Array]:
        """Each row's log-likelihood, and its derivative by each linear predictor."""

    def information(self, eta: Array, basis: Array) -> Array:
        """Of the coefficients, those of the first linear predictor first."""


@dataclass(frozen=True)
class Linked:
    link: Link
    dispersed: bool = False
    width: int = 1

    def evaluate(self, eta: Array, y: Array) -> tuple[Array, Array]:
        value, score = self.link.evaluate(eta[0], y)
        return value, score[None]

    def information(self, eta: Array, basis: Array) -> Array:
        weighted = basis * np.sqrt(self.link.information(eta[0]))
        return np.asarray(weighted @ weighted.T)


@dataclass(frozen=True)
class Multinomial:
    """`y` is the place of a level. The first level has a linear predictor of 0."""

    width: int
    dispersed: bool = False

    def evaluate(self, eta: Array, y: Array) -> tuple[Array, Array]:
        odds, total = _odds(eta)
        chosen = y == np.arange(1, self.width + 1).reshape(-1, *[1] * (eta.ndim - 1))
        odds /= total
        return (eta * chosen).sum(axis=0) - np.log(total), np.subtract(chosen, odds, out=odds)

    def information(self, eta: Array, basis: Array) -> Array:
        shares, size = np.divide(*_odds(eta)), len(basis)
        matrix = np.zeros((self.width * size, self.width * size))
        step = 1 + 200_000 // len(matrix)
        for start in range(0, basis.shape[1], step):
            part = basis[:, start : start + step]
            weighted = (shares[:, None, start : start + step] * part).reshape(len(matrix), -1)
            matrix -= weighted @ weighted.T
            for first in range(0, len(matrix), size):
                matrix[first : first + size, first : first + size] += weighted[first : first + size] @ part.T
        return matrix


def _odds(eta: Array) -> tuple[Array, Array]:
    odds = np.exp(np.minimum(eta, 600))
    return odds, 1 + odds.sum(axis=0)
