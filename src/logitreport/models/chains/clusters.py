"""A normal random intercept for each cluster, drawn beside a regression's coefficients."""

from collections.abc import Callable

import numpy as np

from ...data.arrays import Array


def sums_by(groups: Array, values: Array, count: int) -> Array:
    """The sums of each row of `values` within groups."""
    return np.array([np.bincount(groups, row, count) for row in values]).reshape(len(values), count)


class ClusterEffects:
    """`values` has a row for each linear predictor. `basis` is the regression's, with uncorrelated columns."""

    def __init__(self, clusters: Array, basis: Array, width: int) -> None:
        _, self.examples, self.clusters, self.sizes = np.unique(
            clusters, return_index=True, return_inverse=True, return_counts=True
        )
        self.values, self.variance = np.zeros((width, len(self.sizes))), np.full((width, 1), 0.25)
        self.precision = 1 / self.variance + self.values
        between = self._sums(basis) / np.sqrt(self.sizes * len(clusters))
        shares, directions = np.linalg.eigh(between @ between.T)
        self.constant = directions[:, shares > 1 - 1e-9]  # the combinations of columns that never vary in a cluster

    def of(self, rows: Array | slice) -> Array:
        return np.asarray(self.values[:, self.clusters[rows]])

    def draw(
        self, eta: Array, evaluate: Callable[[Array], tuple[Array, Array]], generator: np.random.Generator
    ) -> None:
        """A Metropolis step from Newton's proposal (Gamerman 1997) for every cluster, and then their variance."""
        value, score = evaluate(eta)
        self.precision = self.sizes * np.mean(score**2, axis=1, keepdims=True) + 1 / self.variance
        noise = generator.standard_normal(self.values.shape)
        step = self._newton(self.values, score) + noise / np.sqrt(self.precision)
        proposed = self.values + step
        new_value, new_score = evaluate(eta + step[:, self.clusters])
        back = np.square(step + self._newton(proposed, new_score)) * self.precision
        others = noise**2 - back + (self.values**2 - proposed**2) / self.variance
        gain = np.bincount(self.clusters, new_value - value) + others.sum(axis=0) / 2
        self.values = np.where(gain > -generator.standard_exponential(len(gain)), proposed, self.values)
        squares = 0.02 + np.square(self.values).sum(axis=1, keepdims=True)
        self.variance = squares / generator.chisquare(len(self.sizes) + 2, squares.shape)

    def exchange(self, x: Array, axes: Array, generator: np.random.Generator) -> Array:
        """Trade with the coefficients of whatever is constant in clusters, and give what those gain.

        No linear predictor changes. Without it, each would hold the other in place where clusters are large.
        """
        columns = (self.constant.T @ axes @ x[:, self.examples]).T
        noisy = self.values + np.sqrt(self.variance) * generator.standard_normal(self.values.shape)
        moved = np.linalg.lstsq(columns, noisy.T, rcond=1e-8)[0]
        self.values = self.values - (columns @ moved).T
        return np.asarray((self.constant @ moved).T)

    def yielding(self, change: Array, own: Array) -> tuple[Array, Array]:
        """What the `own` clusters' effects would become if their linear predictors rose by a mean `change`, and the
        log of the prior there. `change` is linear predictors by candidates by clusters.

        An effect has absorbed a share of its cluster's present value, so it must move for another to have a chance.
        """
        share = 1 - 1 / (self.variance * self.precision[:, own])
        moved = self.values[:, None, own] - np.clip(share, 0, 1)[:, None] * change
        return moved, -(moved**2 / self.variance[:, None]).sum(axis=0) / 2

    def _sums(self, values: Array) -> Array:
        return sums_by(self.clusters, values, len(self.sizes))

    def _newton(self, values: Array, score: Array) -> Array:
        return np.asarray((self._sums(score) - values / self.variance) / self.precision)
