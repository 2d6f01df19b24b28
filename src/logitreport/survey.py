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
        order, strata = self._as_met, self.strata[self._as_met]
        sizes, times = self.sizes[strata], np.empty(len(order))
        starts = np.maximum.accumulate(np.arange(len(order)) * (np.diff(strata, prepend=-1) != 0))
        drawn = (starts + generator.integers(sizes))[starts < np.arange(len(order))]
        scaled = np.bincount(drawn, minlength=len(order)) * sizes / np.maximum(sizes - 1, 1)
        times[order] = np.where(sizes > 1, scaled, 2 * generator.integers(2, size=len(order)))
        return np.asarray((1 + np.sqrt(1 - self.fractions)[self.strata] * (times - 1))[self.units] * self.weights)

    @cached_property
    def _as_met(self) -> Array:
        """The units by stratum, both in the order of their first rows, so that no draw depends on their numbers."""
        units, strata = np.full(len(self.strata), len(self.units)), np.full(len(self.sizes), len(self.units))
        np.minimum.at(units, self.units, np.arange(len(self.units)))
        np.minimum.at(strata, self.strata, units)
        return np.lexsort((units, self.strata, strata[self.strata]))
