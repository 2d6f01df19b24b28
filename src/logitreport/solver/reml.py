"""The restricted likelihood of a continuous outcome with random intercepts, from the groups' means alone.

Given the standard deviations, generalized least squares splits into the variation within the inner groups, that of
their means within the outer groups, and that of the outer means. So nothing after the first pass depends on the rows.
"""

import itertools

import numpy as np

from ..data.arrays import Array
from ..sampling import group_sums
from .likelihood import Observations, gram
from .variances import Point

_NUDGE = 1e-3


class Reml:
    """Its parameters are the standard deviations, outermost first, and the log of the residual one, all in `unit`s."""

    def __init__(self, rows: Observations, levels: tuple[Array, ...]) -> None:
        self.rows, self.levels, self.sds = rows, levels, list(range(len(levels)))
        # Least squares' residuals stand for the outcome, whose own squares would lose the digits that vary.
        outcome = rows.y if rows.offset is None else rows.y - rows.offset
        self.origin = np.linalg.lstsq(rows.basis @ rows.basis.T, rows.basis @ outcome)[0]
        self.sizes = np.bincount(levels[-1], rows.weights[0])
        self.means = group_sums(levels[-1], self._columns(), rows.weights[0]) / self.sizes[:, None]
        self.within = gram(self._deviations(), rows.weights)[0]
        self.owner = np.zeros(len(self.sizes), dtype=np.intp)
        self.owner[levels[-1]] = levels[0]
        # A first residual SD is the unit, so that one size of step suits any intraclass correlation.
        fitted = self.within[-1, :-1] @ np.linalg.lstsq(self.within[:-1, :-1], self.within[-1, :-1], 1e-12)[0]
        self.unit = float(np.sqrt(max(self.within[-1, -1] - fitted, 1e-24) / (self.sizes - 1).sum()))

    def _columns(self) -> Array:
        return np.vstack([self.rows.basis, self.rows.y - self.rows.eta(self.origin)])

    def _deviations(self) -> Array:
        return np.asarray(self._columns() - self.means.T[:, self.levels[-1]])

    @property
    def start(self) -> Array:
        theta = self.solved(np.append(np.ones(len(self.sds)), 0))[0]
        between = np.std(self.means[:, -1] - self.means[:, :-1] @ theta) / self.unit
        return np.append(np.full(len(self.sds), max(between, 0.3) / np.sqrt(len(self.sds))), 0)

    def _outer(self, ratios: Array) -> tuple[Array, Array, Array]:
        """The precision of each inner mean, and the size and mean of each outer group that follow."""
        inner = self.sizes / (1 + self.sizes * ratios[1]) if len(ratios) > 1 else self.sizes
        if len(ratios) == 1:
            return inner, inner, self.means
        sizes = np.bincount(self.owner, inner)
        return inner, sizes, group_sums(self.owner, self.means.T, inner) / sizes[:, None]

    def products(self, parameters: Array) -> tuple[Array, float]:
        """Of the columns and the outcome, through the rows' inverse covariance; with its log-determinant."""
        ratios, variance = (parameters[:-1] / np.exp(parameters[-1])) ** 2, (self.unit * np.exp(parameters[-1])) ** 2
        inner, sizes, means = self._outer(ratios)
        products = self.within + (means.T * (sizes / (1 + sizes * ratios[0]))) @ means
        if len(ratios) > 1:
            apart = self.means - means[self.owner]
            products += (apart.T * inner) @ apart
        groups = np.log(self.sizes / inner).sum() + np.log1p(sizes * ratios[0]).sum()
        return products / variance, float(groups + self.sizes.sum() * np.log(variance))

    def solved(self, parameters: Array) -> tuple[Array, Array, float]:
        """Theta less the `origin`, its covariance, and the restricted log-likelihood less a constant."""
        products, determinant = self.products(parameters)
        covariance = np.linalg.inv(products[:-1, :-1])
        theta = covariance @ products[-1, :-1]
        squares = products[-1, -1] - theta @ products[-1, :-1]
        return theta, covariance, float(-(determinant + np.linalg.slogdet(products[:-1, :-1])[1] + squares) / 2)

    def _nudges(self, parameters: Array) -> Array:
        return np.diag(_NUDGE * np.append(np.maximum(np.abs(parameters[:-1]), 0.05), 1))

    def at(self, parameters: Array) -> Point:
        """With derivatives by central differences, as there are at most three parameters."""
        nudges, value = self._nudges(parameters), self.solved(parameters)[2]
        sizes = np.diag(nudges)

        def both(nudge: Array) -> list[float]:
            return [self.solved(parameters + side * nudge)[2] - value for side in (1, -1)]

        up, down = np.transpose([both(nudge) for nudge in nudges])
        bends = np.diag(up + down)
        for i, j in itertools.combinations(range(len(sizes)), 2):
            bends[i, j] = bends[j, i] = (sum(both(nudges[i] + nudges[j])) - bends[i, i] - bends[j, j]) / 2
        hessian = -bends / sizes / sizes[:, None]
        return Point(parameters=parameters, value=value, gradient=(up - down) / (2 * sizes), hessian=hessian)

    def without_groups(self) -> float:
        """The greatest value with no random intercepts."""
        none = np.zeros(len(self.sds) + 1)
        products, theta = self.products(none)[0], self.solved(none)[0]
        none[-1] = np.log((products[-1, -1] - theta @ products[-1, :-1]) / (self.sizes.sum() - len(theta))) / 2
        return self.solved(none)[2]

    def covariance_slopes(self, parameters: Array) -> Array:
        """The derivative of theta's covariance in each parameter."""
        return np.array(
            [
                (self.solved(parameters + nudge)[1] - self.solved(parameters - nudge)[1]) / (2 * nudge.sum())
                for nudge in self._nudges(parameters)
            ]
        )

    def group_scores(self, parameters: Array) -> Array:
        """Each outermost group's part of the gradient in theta."""
        ratios, theta = (parameters[:-1] / np.exp(parameters[-1])) ** 2, self.solved(parameters)[0]
        (inner, sizes, means), weights = self._outer(ratios), np.append(-theta, 1)
        deviations = self._deviations()
        scores = group_sums(self.levels[0], deviations, self.rows.weights[0] * (weights @ deviations))
        scores += means * (sizes / (1 + sizes * ratios[0]) * (means @ weights))[:, None]
        apart = self.means - means[self.owner]
        scores += group_sums(self.owner, apart.T, inner * (apart @ weights))
        return np.asarray(scores[:, :-1] / (self.unit * np.exp(parameters[-1])) ** 2)

    def effects(self, parameters: Array) -> tuple[Array, Array]:
        """Each outermost group's likeliest intercept, and its conditional standard deviation."""
        ratios, theta = (parameters[:-1] / np.exp(parameters[-1])) ** 2, self.solved(parameters)[0]
        _, sizes, means = self._outer(ratios)
        left = 1 / (1 + sizes * ratios[0])
        return (1 - left) * (means[:, -1] - means[:, :-1] @ theta), self.unit * parameters[0] * np.sqrt(left)
