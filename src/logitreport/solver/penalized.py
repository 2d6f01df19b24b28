"""Firth's likelihood: the usual one plus half the log-determinant of the information."""

from collections.abc import Iterator

import numpy as np

from ..data.arrays import Array, tiles
from .likelihood import Likelihood, Observations, leverage
from .link import Link
from .newton import inverse

_Tile = tuple[slice, slice, Array, Array]  # some problems, a block of rows, and their linear predictors and leverages


class Penalized(Likelihood):
    """Tests and profiles keep the whole model's penalty, as R's logistf does. A smaller model passes its `subspace`."""

    def __init__(self, rows: Observations, subspace: Array | None = None) -> None:
        super().__init__(rows)
        self.subspace = subspace
        self._kept = rows.sparse.kept(subspace) if rows.sparse and subspace is not None else None

    def evaluate(self, theta: Array, members: Array) -> tuple[Array, Array]:
        (value, gradient), sizes = super().evaluate(theta, members), np.empty(len(theta))
        for some, block, eta, hat in self._hats(theta, members, sizes):
            gradient[some] -= (hat * _pull(self.rows.link, eta)) @ self.rows.basis[:, block].T
        return value + sizes / 2, gradient

    def curvature(self, theta: Array, members: Array) -> Array:
        """The information, plus Jaakkola and Jordan's bound for the half events and non-events that the penalty adds.

        Far out the information vanishes while the penalty keeps its slope, so alone it would give an endless step.
        """
        rows, total = self.rows, np.zeros((*theta.shape, theta.shape[1]))
        for some, block, eta, hat in self._hats(theta, members, np.empty(len(theta))):
            size, own = (
                np.maximum(np.abs(eta), 1e-6),
                rows.link.information(eta) * rows.weights_of(members[some], block),
            )
            total[some] += rows.gram(own + np.clip(hat, 0, 1) * np.tanh(size / 2) / (2 * size), block)
        return total

    def reach(self, theta: Array, step: Array) -> Array:
        """The share of each step to take. A long one can land where the penalty is nothing but rounding."""
        longest, far = np.ones(len(theta)), np.flatnonzero(np.vecdot(step, step) > 16)  # no row moves more than a step
        for some, block in tiles(len(far), len(self.rows.y)) if len(far) else ():
            allowed = 4 + np.abs(self.rows.eta(theta[far[some]], block)) / 2
            moves = np.abs(step[far[some]] @ self.rows.basis[:, block]) / allowed
            longest[far[some]] = np.maximum(longest[far[some]], moves.max(axis=1))
        return 1 / longest

    def _hats(self, theta: Array, members: Array, sizes: Array) -> Iterator[_Tile]:
        """It fills `sizes` with the log-determinants on the way."""
        rows, kept = self.rows, self._kept
        if not rows.sparse:
            sizes[:], covariance = self._inverted(theta, members)
        for some, block in rows.tiles(len(theta)):
            eta = rows.eta(theta[some], block)
            weights = rows.link.information(eta) * rows.weights_of(members[some], block)
            if rows.sparse:
                sizes[some], variances = rows.sparse.inverted(weights, None if kept is None else kept[members[some]])
            else:
                variances = leverage(rows.basis[:, block], covariance[some])
            yield some, block, eta, weights * variances

    def _inverted(self, theta: Array, members: Array) -> tuple[Array, Array]:
        information = np.nan_to_num(self.information(theta, members))
        free = None if self.subspace is None else self.subspace[members]
        within = information if free is None else free @ information @ free + np.eye(theta.shape[1]) - free
        sign, size = np.linalg.slogdet(within)
        return np.where(sign > 0, size, -np.inf), inverse(information, free)


def _pull(link: Link, eta: Array) -> Array:
    """Half the fall in the log of a row's information as `eta` rises. A separated resample may have any binary link.

    The information is minus the product of an event's score and a non-event's, so their logs' derivatives add up.
    """
    if link.canonical:
        return link.inverse(eta) - 0.5
    total = np.zeros_like(eta)
    for y in (np.zeros(1), np.ones(1)):
        score = link.evaluate(eta, y)[1]
        total += link.observed_information(eta, y) / np.where(score == 0, np.inf, score)
    return total / 2
