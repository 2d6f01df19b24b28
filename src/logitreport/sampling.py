"""How rows stand for people, and which rows belong together. Variances, degrees of freedom and resamples follow."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from .data.arrays import Array
from .data.threads import shared_map
from .survey import Survey


@dataclass(frozen=True, eq=False, kw_only=True)
class Sampling:
    """`counts` has the people in each row. `clusters`, any `inner` groups within them, and matched `sets` count from 0.

    A `survey` has its sampling units to itself: they are not `clusters`.
    """

    counts: Array
    clusters: Array | None = None
    sets: Array | None = None
    inner: Array | None = None
    survey: Survey | None = None

    @property
    def weights(self) -> Array:
        """What each row weighs in an estimate or an average. To say how many people there are, use `counts`."""
        return self.survey.weights if self.survey else self.counts

    @property
    def independent(self) -> bool:
        """Whether a share of the people has a binomial variance."""
        return self.clusters is None and self.survey is None

    @property
    def levels(self) -> tuple[Array, ...]:
        """The nested groups, outermost first."""
        return tuple(groups for groups in (self.clusters, self.inner) if groups is not None)

    @cached_property
    def people(self) -> float:
        return float(self.counts.sum())

    @cached_property
    def counted(self) -> bool:
        """Whether some row stands for more than one person."""
        return bool((self.counts != 1).any())

    @property
    def groups(self) -> Array | None:
        """Whichever keeps rows together: their clusters or their matched sets."""
        return self.sets if self.clusters is None else self.clusters

    def mean(self, values: Array) -> float:
        return float(np.average(values, weights=self.weights))

    def take(self, rows: Array | slice, counts: Array | None = None) -> "Sampling":
        clusters, sets, inner = (
            None if groups is None else np.unique(groups[rows], return_inverse=True)[1]
            for groups in (self.clusters, self.sets, self.inner)
        )
        return Sampling(
            counts=self.counts[rows] if counts is None else counts,
            clusters=clusters,
            sets=sets,
            inner=inner,
            survey=self.survey and self.survey.take(rows),
        )

    def residual_df(self, parameters: int | Array) -> float | Array:
        """People less parameters, clusters less one, or a survey's units less its strata."""
        if self.survey:
            return float(self.survey.df)
        return self.people - parameters if self.clusters is None else float(self.clusters.max())

    def score_variance(
        self, basis: Array, scores: Array, resample: Array | None = None, corrected: bool = True
    ) -> Array:
        """The variance of `basis @ scores`, which is the middle of a sandwich. A score is that of a whole row.

        A `resample` has the people taken from each row. The correction is the G / (G − 1) of R's vcovCL and Stata.
        """
        if self.survey:
            return self.survey.variance(basis, scores)
        taken = self.counts if resample is None else resample
        if self.clusters is None:
            each = basis * (scores / np.sqrt(np.maximum(taken, 1)))
            return np.asarray(each @ each.T)
        sums = group_sums(self.clusters, basis, scores)
        copies = 1 if resample is None else np.bincount(self.clusters, taken) / np.bincount(self.clusters, self.counts)
        factor = len(sums) / max(len(sums) - 1, 1) if corrected else 1
        return np.asarray(factor * (sums.T / np.maximum(copies, 1)) @ sums)

    def resamples(self, generator: np.random.Generator, count: int) -> Array:
        """How many people each bootstrap resample takes from each row. Clusters are taken whole."""
        if self.survey:
            return np.array([self.survey.resample(generator) for _ in range(count)])
        if self.clusters is None and self.counted:
            return generator.multinomial(int(self.people), self.counts / self.people, count).astype(float)
        units = len(self.counts) if self.clusters is None else int(self.clusters.max()) + 1
        taken = np.empty((count, units))
        for row in taken:
            row[:] = np.bincount(generator.integers(units, size=units, dtype=np.uint32), minlength=units)
        return taken if self.clusters is None else taken[:, self.clusters] * self.counts


def group_sums(groups: Array, basis: Array, each: Array) -> Array:
    """The sum of `each` × row of the basis within every group, as groups by coefficients."""
    members = sparse.csr_array((each, groups, np.arange(len(groups) + 1)), shape=(len(groups), groups.max() + 1))
    return np.column_stack(shared_map(lambda row: row @ members, basis, len(groups)))
