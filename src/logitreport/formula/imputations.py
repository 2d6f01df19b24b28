"""The values that imputation puts in a sample's gaps. Only these are kept, never a copy of the data for each."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Array
from ..data.column import Variable


@dataclass(frozen=True, eq=False)
class Filled:
    """One column's gaps: their places among the sample's rows, and a row of `values` for each imputation."""

    rows: Array
    values: Array

    def take(self, rows: Array, size: int) -> "Filled":
        """For these of a sample's `size` rows."""
        places = np.full(size, -1)
        places[self.rows] = np.arange(len(self.rows))
        kept = places[rows]
        return Filled(np.flatnonzero(kept >= 0), self.values[:, kept[kept >= 0]])


@dataclass(frozen=True, eq=False, kw_only=True)
class Chains:
    """How chained equations made the imputations, each in a chain of its own.

    `traces` has, for each column of the model that was filled, the mean of its filled values as imputations by cycles;
    for categories, the share of them at the level that is commonest where observed. `methods` says how each was drawn.
    `of_clusters` are those filled once for each cluster. `helping` counts the rows that lack the outcome.
    """

    cycles: int
    traces: Mapping[str, Array]
    methods: Mapping[str, str]  # "matching", "logistic" or "multinomial"
    auxiliary: tuple[Variable, ...]
    of_clusters: tuple[str, ...]
    helping: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Imputations:
    """They were made here by `chains`, or elsewhere and numbered by a `column` of the data."""

    count: int
    filled: Mapping[str, Filled]
    chains: Chains | None = None
    column: str | None = None

    def take(self, rows: Array, size: int) -> "Imputations":
        return replace(self, filled={name: own.take(rows, size) for name, own in self.filled.items()})
