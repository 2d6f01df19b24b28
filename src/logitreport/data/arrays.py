"""Summaries of a column in which each row stands for `weights` people."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]


class Distribution:
    """The distinct values of a column, in order, and the people at each."""

    def __init__(self, values: Array, counts: Array) -> None:
        self.values, self.counts = values, counts
        self.cumulative = np.cumsum(counts)
        self.total = float(self.cumulative[-1])

    @classmethod
    def of(cls, values: Array, weights: Array) -> "Distribution":
        if (weights == 1).all():
            return cls(*np.unique(values, return_counts=True))
        codes, distinct = pd.factorize(values, sort=True)
        return cls(distinct, np.bincount(codes, weights))

    def ranked(self, rank: ArrayLike) -> Array:
        """The value of the person at each rank, counted from 0."""
        found: Array = self.values[np.minimum(np.searchsorted(self.cumulative, rank, "right"), len(self.values) - 1)]
        return found

    def quantiles(self, shares: ArrayLike) -> Array:
        """R's default quantiles (type 7) of the expanded data."""
        rank = np.asarray(shares) * (self.total - 1)
        below = self.ranked(np.floor(rank))
        found: Array = below + (rank - np.floor(rank)) * (self.ranked(np.ceil(rank)) - below)
        return found

    def within(self, low: float, high: float) -> "Distribution":
        """The people strictly between two values."""
        inside = (self.values > low) & (self.values < high)
        return Distribution(self.values[inside], self.counts[inside])

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.counts))

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.counts @ (self.values - self.mean) ** 2 / max(self.total - 1, 1)))
