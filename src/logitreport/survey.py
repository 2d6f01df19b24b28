"""A complex sample's design, which stays whole when some of its rows are analysed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .data.arrays import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey:
    """`given` weights and `units` are by row. `strata` is by unit, and the sampled `fractions` are by stratum.

    Units and strata are numbered from 0 in the whole sample. `df` is the units that have any weight, less their strata.
    """

    given: Array
    units: Array
    strata: Array
    fractions: Array
    df: int

    @cached_property
    def weights(self) -> Array:
        """With a mean of 1, so that their scale cannot matter."""
        return np.asarray(self.given / self.given.mean())

    @cached_property
    def sizes(self) -> Array:
        """The units in each stratum."""
        return np.bincount(self.strata)

    @property
    def lone(self) -> int:
        """The strata with one unit, but for those in which that was the only one to choose."""
        return int(((self.sizes == 1) & (self.fractions < 1)).sum())

    def take(self, rows: Array | slice) -> "Survey":
        return replace(self, given=self.given[rows], units=self.units[rows])

    def variance(self, basis: Array, each: Array) -> Array:
        """Of the totals `basis @ each`, from how units differ within strata: `svyrecvar` in R's survey.

        A stratum with one unit is compared with the mean of all units, as by `survey.lonely.psu = "adjust"`.
        """
        sizes, totals = self.sizes, np.empty((len(basis), len(self.strata)))
        scale = np.sqrt((1 - self.fractions) * sizes / np.maximum(sizes - 1, 1))[self.strata]
        for total, row in zip(totals, basis, strict=True):
            total[:] = np.bincount(self.units, row * each, len(total))
            total -= np.where(sizes > 1, np.bincount(self.strata, total) / sizes, total.mean())[self.strata]
            total *= scale
        return np.asarray(totals @ totals.T)

    def resample(self, generator: np.random.Generator) -> Array:
        """Weights by Rao, Wu and Yue's (1992) bootstrap: one unit fewer than each stratum has, with replacement."""
        sizes, order = self.sizes, np.argsort(self.strata, kind="stable")
        within = np.repeat(np.arange(len(sizes)), sizes - 1)
        drawn = order[(np.cumsum(sizes) - sizes)[within] + generator.integers(sizes[within])]
        times = np.bincount(drawn, minlength=len(order)) * (sizes / np.maximum(sizes - 1, 1))[self.strata]
        times = np.where(sizes[self.strata] > 1, times, 2 * generator.integers(2, size=len(order)))
        return np.asarray((1 + np.sqrt(1 - self.fractions)[self.strata] * (times - 1))[self.units] * self.weights)
