"""Rows that come in clusters: sums within them, and the estimating equations of an exchangeable GEE."""

import numpy as np
from scipy import sparse

from ..data.arrays import Array
from .likelihood import Likelihood, Rows, gram


def group_sums(groups: Array, basis: Array, each: Array) -> Array:
    """The sum of `each` × row of the basis within every group, as groups by coefficients."""
    members = sparse.csr_array((each, groups, np.arange(len(groups) + 1)), shape=(len(groups), groups.max() + 1))
    return np.column_stack([row @ members for row in basis])


class Exchangeable(Likelihood):
    """Liang and Zeger's equations, with the correlation estimated as in R's geepack.

    The inverse of an exchangeable matrix is a multiple of I − cJ, so every cluster needs only sums: there is no loop
    over clusters. The equations maximize nothing, so the objective is flat and the solver never shortens a step.
    """

    def __init__(self, rows: Rows, counts: Array) -> None:
        """`counts` are the data's own weights. Those of `rows` also say how often each cluster was resampled."""
        super().__init__(rows)
        assert rows.groups is not None
        self.groups, self.counts = rows.groups, counts
        self.sizes = np.bincount(self.groups, counts)

    def slope(self, theta: Array, members: Array) -> tuple[Array, Array]:
        scores = (self.scores(own, member) for own, member in zip(theta, members, strict=True))
        return np.zeros(len(theta)), np.array([self.rows.basis @ each for each in scores])

    def scores(self, theta: Array, member: int) -> Array:
        root, residual, totals, copies, shrink, _ = self._state(theta, member)
        found: Array = copies[self.groups] * self.counts * root * (residual - (shrink * totals)[self.groups])
        return found

    def correlation(self, theta: Array) -> float:
        return self._state(theta, 0)[-1]

    def _gram(self, theta: Array, members: Array, expected: bool) -> Array:
        found = []
        for own, member in zip(theta, members, strict=True):
            root, _, _, copies, shrink, _ = self._state(own, member)
            sums = group_sums(self.groups, self.rows.basis, self.counts * root)
            apart = gram(self.rows.basis, (copies[self.groups] * self.counts * root**2)[None])[0]
            found.append(apart - (sums.T * (copies * shrink)) @ sums)
        return np.array(found)

    def _state(self, theta: Array, member: int) -> tuple[Array, Array, Array, Array, Array, float]:
        rows, sizes = self.rows, self.sizes
        eta, weights = rows.eta(theta), rows.weights_of(np.array([member]))[0]
        root = np.sqrt(rows.link.information(eta))
        residual = rows.link.slope(eta, rows.y)[1] / np.maximum(root, 1e-150)
        copies = np.bincount(self.groups, weights) / sizes
        totals = np.bincount(self.groups, self.counts * residual)
        squares, pairs = weights @ residual**2, copies @ (sizes * (sizes - 1))
        alpha = float((copies @ totals**2 - squares) / max(pairs, 1) / (squares / weights.sum()))
        if not -1 / max(sizes.max() - 1, 1) < alpha < 1:
            alpha = np.nan  # no such correlation matrix exists, and the fit fails
        return root, residual, totals, copies, alpha / (1 + (sizes - 1) * alpha), alpha
