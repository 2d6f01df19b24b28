"""Predictive mean matching: the rows whose values may stand in for a missing one."""

import numpy as np

from ...data.arrays import Array

_REACH = 0.3  # in residual standard deviations, which adds at most 3% to the variance of a value about its mean
_FEWEST = 3  # on each side


class Donors:
    """Those of the `pool` whose predicted means are nearest to each of the `takers`'.

    The pool is resampled, since its distribution is itself uncertain. The window is as wide as it can be without
    blurring the prediction, so that a sharp likelihood has values to choose from.
    """

    def __init__(self, means: Array, spread: float, pool: Array, takers: Array, generator: np.random.Generator) -> None:
        size = len(pool)
        means = means + (1e-6 * spread + 1e-12) * generator.random(len(means))  # ties must not follow the rows' order
        ranked = pool[np.argsort(means[pool])]
        self.rows = np.repeat(ranked, np.bincount(generator.integers(size, size=size), minlength=size))
        order = np.argsort(means[takers])  # a search is several times as fast in order
        reach = np.array([[-_REACH], [0], [_REACH]]) * spread
        places = np.empty((3, len(takers)), dtype=np.intp)
        places[:, order] = np.searchsorted(means[self.rows], means[takers[order]] + reach)
        low, middle, high = places
        most = max(int(size ** (2 / 3) / 2), _FEWEST)
        self.first = np.maximum(middle - np.clip(middle - low, _FEWEST, most), 0)
        self.count = np.minimum(middle + np.clip(high - middle, _FEWEST, most), size) - self.first

    def draw(self, count: int, generator: np.random.Generator) -> Array:
        """So many rows for each taker."""
        steps = (generator.random((count, len(self.first))) * self.count).astype(np.intp)
        return np.asarray(self.rows[self.first + steps])
