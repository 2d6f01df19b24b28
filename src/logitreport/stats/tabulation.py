"""One line of Table 1: a variable's summary in each column, and how far the groups differ."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array, Distribution
from ..survey import Survey
from . import group_tests, weighted

MAX_SKEWNESS = 1


@dataclass(frozen=True, eq=False, kw_only=True)
class Units:
    """What is counted: rows or clusters. `columns` gives each its group, from 0, and `groups` itself for none.

    `related` numbers the clusters or sets that make them depend on one another. The groups are `matched` if they are
    compared within each of those. The rows of a `survey` are counted as they are, and weighted in all else.
    """

    counts: Array
    columns: Array
    groups: int
    related: Array | None = None
    matched: bool = False
    survey: Survey | None = None

    @property
    def weights(self) -> Array:
        return self.survey.weights if self.survey else self.counts

    @cached_property
    def sizes(self) -> Array:
        return self.totals(self.counts)

    def totals(self, amounts: Array) -> Array:
        return np.bincount(self.columns, amounts, self.groups + 1)

    def take(self, rows: Array) -> "Units":
        related = None if self.related is None else self.related[rows]
        survey = self.survey and self.survey.take(rows)
        return replace(self, counts=self.counts[rows], columns=self.columns[rows], related=related, survey=survey)


@dataclass(frozen=True, eq=False, kw_only=True)
class Summary:
    """Of one variable in one column. `n` have a value, `counts` are those at each level, and `weights` their weight."""

    n: int
    missing: int
    counts: tuple[int, ...] = ()
    weights: tuple[float, ...] = ()
    mean: float = np.nan
    sd: float = np.nan
    median: float = np.nan
    q1: float = np.nan
    q3: float = np.nan

    @property
    def shares(self) -> list[float]:
        total = sum(self.weights) or np.nan
        return [each / total for each in self.weights]


@dataclass(frozen=True)
class Difference:
    test: str | None = None
    p_value: float = np.nan
    smd: float = np.nan


def _where(kept: Array, values: Array, units: Units) -> tuple[Array, Units]:
    return (values, units) if kept.all() else (values[kept], units.take(kept))


def _robust_p(values: Array, categorical: bool, units: Units) -> float:
    assert units.related is not None
    return group_tests.robust_score(values, categorical, units.columns, units.counts, units.related, units.matched)


class Categories:
    """`summaries` are of everyone, of each group, and of those in no group."""

    def __init__(self, values: Array, levels: int, units: Units) -> None:
        self.places = values if values.dtype.kind == "i" else np.nan_to_num(values, nan=levels).astype(np.intp)
        self.levels, self.units = levels, units
        cells, size = units.columns * (levels + 1) + self.places, (units.groups + 1) * (levels + 1)
        self.table = np.bincount(cells, units.counts, size).reshape(-1, levels + 1)
        self.weights = np.bincount(cells, units.weights, size).reshape(-1, levels + 1) if units.survey else self.table

    def summaries(self, shown_as: str) -> list[Summary]:
        counted, weighed = (np.vstack([each.sum(axis=0), each]).tolist() for each in (self.table, self.weights))
        return [
            Summary(n=int(sum(counts)), missing=int(missing), counts=tuple(map(int, counts)), weights=tuple(own[:-1]))
            for (*counts, missing), own in zip(counted, weighed, strict=True)
        ]

    def difference(self, shown_as: str) -> Difference:
        known, units = self.weights[:-1, :-1], self.units
        known = known[known.any(axis=1)][:, known.any(axis=0)]
        if len(known) < 2:
            return Difference()
        smd = group_tests.smd_of_shares(known)
        if known.shape[1] < 2:
            return Difference(smd=smd)
        if units.related is None and units.survey is None:
            return Difference(*group_tests.independence(known), smd)
        places, units = _where((self.places < self.levels) & (units.columns < units.groups), self.places, units)
        if units.survey:
            return Difference("rao-scott", weighted.rao_scott(places, units.columns, units.survey), smd)
        return Difference("robust-score", _robust_p(places, True, units), smd)


class Numbers:
    """The same for a number. Sorting takes most of the time, so only one that is `shown_as` its median is sorted."""

    def __init__(self, values: Array, units: Units) -> None:
        self.sizes = units.sizes
        self.values, self.units = _where(~np.isnan(values), values, units)
        # Measured from the middle of their range, so that a constant has no rounding error and no cube overflows.
        low, high = self.values.min(), self.values.max()
        self.origin, self.scale = low + (high - low) / 2, float(high - low) or 1.0
        self.scaled = (self.values - self.origin) / self.scale

    @property
    def is_skewed(self) -> bool:
        return round(abs(group_tests.skewness(self.scaled, self.units.weights)), 10) > MAX_SKEWNESS

    @cached_property
    def _moments(self) -> Array:
        """The count, mean and SD of each summary."""
        units, n = self.units, self.units.sizes
        totals = units.totals(units.weights) if units.survey else n
        means = units.totals(units.weights * self.scaled) / np.where(n > 0, totals, 1)
        squares = units.totals(units.weights * (self.scaled - means[units.columns]) ** 2)
        mean = totals @ means / totals.sum()
        whole = [n.sum(), totals.sum(), mean, squares.sum() + totals @ (means - mean) ** 2]
        n, totals, means, squares = np.c_[whole, [n, totals, means, squares]]
        sds = np.sqrt(squares * (n / np.where(n > 1, totals, np.nan)) / (n - 1))
        sds[sds < 1e-10] = 0  # the rounding error of a group that is constant
        return np.column_stack([n, np.where(n > 0, self.origin + self.scale * means, np.nan), self.scale * sds])

    @cached_property
    def _sorted(self) -> tuple[Array, Units]:
        order = np.argsort(self.values)
        return self.values[order], self.units.take(order)

    def summaries(self, shown_as: str) -> list[Summary]:
        sizes = (self.sizes.sum(), *self.sizes)
        made = [
            Summary(n=int(n), missing=int(size - n), mean=mean, sd=sd)
            for size, (n, mean, sd) in zip(sizes, self._moments.tolist(), strict=True)
        ]
        for place in (place for place, own in enumerate(made) if own.n and shown_as == "median"):
            values, units = self._sorted
            rows = np.flatnonzero(units.columns == place - 1) if place else slice(None)
            quantiles = weighted.quantiles if units.survey else Distribution.quantiles
            q1, median, q3 = quantiles(Distribution(values[rows], units.weights[rows]), [0.25, 0.5, 0.75]).tolist()
            made[place] = replace(made[place], median=median, q1=q1, q3=q3)
        return made

    def difference(self, shown_as: str) -> Difference:
        moments = self._moments[1:-1]
        n, means, sds = moments[moments[:, 0] > 0].T
        if len(n) < 2:
            return Difference()
        smd = group_tests.smd_of_means(means, sds)
        if shown_as == "mean" and self.units.related is None and self.units.survey is None:
            return Difference("welch", group_tests.welch(n, means, sds), smd)
        values, units = self._sorted if shown_as == "median" else (self.scaled, self.units)
        values, units = _where(units.columns < units.groups, values, units)
        values = group_tests.mid_ranks(values, units.weights) if shown_as == "median" else values
        if units.survey:
            test = "design-rank" if shown_as == "median" else "design-wald"
            return Difference(test, weighted.equal_means(values, units.columns, units.survey), smd)
        if units.related is None:
            return Difference("kruskal-wallis", group_tests.kruskal_wallis(values, units.columns, units.counts), smd)
        return Difference("robust-score", _robust_p(values, False, units), smd)
