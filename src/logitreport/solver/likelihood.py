"""The objectives of independent rows. Rows go through in blocks that fit the processor's cache."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import TILE, Array, tiles
from ..sampling import Sampling
from .link import Link
from .newton import inverse
from .sparse import Products


@dataclass(frozen=True, eq=False, kw_only=True)
class Observations:
    """`basis` has a row for each coefficient. `weights` has a row for each problem, or one for all."""

    link: Link
    basis: Array
    y: Array
    weights: Array
    offset: Array | None = None
    products: Products | None = None

    @property
    def sparse(self) -> Products | None:
        """The products, unless the basis has since been replaced."""
        return self.products if self.products and self.products.basis is self.basis else None

    def tiles(self, problems: int) -> Iterator[tuple[slice, slice]]:
        """For `gram` and `leverage`. Sparse products take all the rows at once."""
        if self.sparse:
            return ((slice(start, start + 4), slice(None)) for start in range(0, problems, 4))
        return tiles(problems, len(self.y))

    def gram(self, weights: Array, block: slice) -> Array:
        return self.sparse.gram(weights) if self.sparse else gram(self.basis[:, block], weights)

    def leverage(self, covariance: Array, block: slice) -> Array:
        return self.sparse.leverage(covariance) if self.sparse else leverage(self.basis[:, block], covariance)

    def eta(self, theta: Array, block: slice = slice(None)) -> Array:
        eta: Array = theta @ self.basis[:, block]
        if self.offset is not None:
            eta += self.offset[block]
        return eta

    def take(self, rows: Array) -> "Observations":
        basis, weights = (np.ascontiguousarray(values[:, rows]) for values in (self.basis, self.weights))
        offset = None if self.offset is None else self.offset[rows]
        products = self.sparse and self.sparse.take(rows, basis)
        return replace(self, basis=basis, y=self.y[rows], weights=weights, offset=offset, products=products)

    def weights_of(self, members: Array, block: slice = slice(None)) -> Array:
        shared = len(self.weights) == 1 or np.array_equal(members, np.arange(len(self.weights)))
        return self.weights[:, block] if shared else self.weights[members, block]


def gram(basis: Array, weights: Array) -> Array:
    """basis × diag(w) × basisᵀ for each row w of `weights`, none of which is negative."""
    size = len(basis)
    if _many(len(weights), basis):
        return np.asarray(weights @ _pairs(basis).T).reshape(-1, size, size)
    total = np.zeros((len(weights), size, size))
    for some, block in tiles(len(weights), basis.shape[1], size):
        scaled = np.sqrt(weights[some, None, block]) * basis[:, block]
        total[some] += scaled @ scaled.transpose(0, 2, 1)
    return total


def leverage(basis: Array, covariance: Array) -> Array:
    """xᵀ V x for each row x and each V in `covariance`."""
    if _many(len(covariance), basis):
        return np.asarray(covariance.reshape(len(covariance), -1) @ _pairs(basis))
    variances = np.empty((len(covariance), basis.shape[1]))
    for some, block in tiles(len(variances), basis.shape[1], len(basis)):
        variances[some, block] = np.einsum("bpn,pn->bn", covariance[some] @ basis[:, block], basis[:, block])
    return variances


def _many(problems: int, basis: Array) -> bool:
    """Whether one product with every pair of columns is faster than a small product for each problem."""
    return problems > 2 * len(basis) and basis.size * len(basis) < 16 * TILE


def _pairs(basis: Array) -> Array:
    return np.asarray(basis[:, None] * basis).reshape(-1, basis.shape[1])


class Likelihood:
    def __init__(self, rows: Observations) -> None:
        self.rows = rows

    def evaluate(self, theta: Array, members: Array) -> tuple[Array, Array]:
        rows, value, gradient = self.rows, np.zeros(len(theta)), np.zeros_like(theta)
        for some, block in tiles(len(theta), len(rows.y)):
            each, score = rows.link.evaluate(rows.eta(theta[some], block), rows.y[block])
            weights = rows.weights_of(members[some], block)
            value[some] += np.vecdot(each, weights)
            score *= weights
            gradient[some] += score @ rows.basis[:, block].T
        return value, gradient

    def curvature(self, theta: Array, members: Array) -> Array:
        return self._gram(theta, members, expected=False)

    def information(self, theta: Array, members: Array) -> Array:
        return self._gram(theta, members, expected=True)

    def scores(self, theta: Array, member: int) -> Array:
        """Each row's share of the gradient, as a multiple of its row of the basis."""
        rows = self.rows
        scores: Array = rows.link.evaluate(rows.eta(theta), rows.y)[1] * rows.weights_of(np.array([member]))[0]
        return scores

    def row_scores(self, theta: Array, member: int) -> tuple[Array, Array]:
        """Coefficients by rows, and the multiple of each row's column that is its share of the gradient."""
        return self.rows.basis, self.scores(theta, member)

    def variance(self, theta: Array, member: int, sampling: Sampling, corrected: bool) -> Array:
        """Of the gradient, by how the rows were sampled."""
        weights = self.rows.weights_of(np.array([member]))[0]
        return sampling.score_variance(*self.row_scores(theta, member), weights, corrected)

    def _gram(self, theta: Array, members: Array, expected: bool) -> Array:
        rows, total = self.rows, np.zeros((*theta.shape, theta.shape[1]))
        for some, block in rows.tiles(len(theta)):
            eta = rows.eta(theta[some], block)
            each = rows.link.information(eta) if expected else rows.link.observed_information(eta, rows.y[block])
            total[some] += rows.gram(np.maximum(each, 0) * rows.weights_of(members[some], block), block)
        return total


class Penalized(Likelihood):
    """Firth's likelihood: the usual one plus half the log-determinant of the information.

    Tests and profiles keep the whole model's penalty, as R's logistf does. A smaller model passes its `subspace`.
    """

    def __init__(self, rows: Observations, subspace: Array | None = None) -> None:
        super().__init__(rows)
        self.subspace = subspace

    def evaluate(self, theta: Array, members: Array) -> tuple[Array, Array]:
        value, gradient = super().evaluate(theta, members)
        if self.rows.sparse and self.subspace is None:
            penalty, slope = self._sparse_penalty(self.rows.sparse, theta, members)
            return value + penalty, gradient + slope
        penalty, covariance = self._penalty(theta, members)
        for some, block, eta, hat in self._hats(theta, members, covariance):
            gradient[some] -= (hat * np.tanh(eta / 2)) @ self.rows.basis[:, block].T / 2
        return value + penalty, gradient

    def curvature(self, theta: Array, members: Array) -> Array:
        """The information, plus Jaakkola and Jordan's bound for the half events and non-events that the penalty adds.

        Far out the information vanishes while the penalty keeps its slope, so alone it would give an endless step.
        """
        total = self.information(theta, members)
        for some, block, eta, hat in self._hats(theta, members, self._penalty(theta, members)[1]):
            size = np.maximum(np.abs(eta), 1e-6)
            total[some] += self.rows.gram(np.clip(hat, 0, 1) * np.tanh(size / 2) / (2 * size), block)
        return total

    def reach(self, theta: Array, step: Array) -> Array:
        """The share of each step to take. A long one can land where the penalty is nothing but rounding."""
        longest = np.ones(len(theta))
        for some, block in tiles(len(theta), len(self.rows.y)):
            allowed = 4 + np.abs(self.rows.eta(theta[some], block)) / 2
            moves = np.abs(step[some] @ self.rows.basis[:, block]) / allowed
            longest[some] = np.maximum(longest[some], moves.max(axis=1))
        return 1 / longest

    def _sparse_penalty(self, products: Products, theta: Array, members: Array) -> tuple[Array, Array]:
        """The leverages are the same in any basis, and the determinant differs by a constant, so none is changed."""
        rows, eta = self.rows, self.rows.eta(theta)
        weights = np.nan_to_num(rows.link.information(eta)) * rows.weights_of(members)
        sizes, variances = np.full(len(theta), -np.inf), np.zeros_like(eta)
        for place, own in enumerate(weights):
            with suppress(np.linalg.LinAlgError):
                root = np.linalg.cholesky(products.raw_gram(own))
                whiten = np.linalg.inv(root)
                sizes[place], variances[place] = np.log(np.diag(root)).sum(), products.raw_leverage(whiten.T @ whiten)
        constant = np.log(np.abs(np.diag(products.to_basis))).sum()
        return sizes + constant, -(weights * variances * np.tanh(eta / 2)) @ rows.basis.T / 2

    def _hats(self, theta: Array, members: Array, covariance: Array) -> Iterator[tuple[slice, slice, Array, Array]]:
        rows = self.rows
        for some, block in rows.tiles(len(theta)):
            eta = rows.eta(theta[some], block)
            weights = rows.link.information(eta) * rows.weights_of(members[some], block)
            yield some, block, eta, weights * rows.leverage(covariance[some], block)

    def _penalty(self, theta: Array, members: Array) -> tuple[Array, Array]:
        information = np.nan_to_num(self.information(theta, members))
        free = None if self.subspace is None else self.subspace[members]
        within = information if free is None else free @ information @ free + np.eye(theta.shape[1]) - free
        sign, size = np.linalg.slogdet(within)
        return np.where(sign > 0, size / 2, -np.inf), inverse(information, free)


class Recalibration:
    """An intercept and a slope for each row of `scores`: the outcome regressed on one model's linear predictor."""

    def __init__(self, link: Link, scores: Array, y: Array, weights: Array) -> None:
        self.link, self.scores, self.y, self.weights = link, scores, y, weights

    def evaluate(self, theta: Array, members: Array) -> tuple[Array, Array]:
        value, gradient = np.zeros(len(theta)), np.zeros_like(theta)
        for some, block, x, eta in self._tiles(theta, members):
            each, score = self.link.evaluate(eta, self.y[block])
            value[some] += each @ self.weights[block]
            gradient[some, 0] += score @ self.weights[block]
            score *= x
            gradient[some, 1] += score @ self.weights[block]
        return value, gradient

    def curvature(self, theta: Array, members: Array) -> Array:
        sums = np.zeros((len(theta), 3))
        for some, block, x, eta in self._tiles(theta, members):
            information = self.link.observed_information(eta, self.y[block])
            for power in range(3):
                sums[some, power] += information @ self.weights[block]
                information = information * x
        return sums[:, [[0, 1], [1, 2]]]

    def _tiles(self, theta: Array, members: Array) -> Iterator[tuple[slice, slice, Array, Array]]:
        for some, block in tiles(len(theta), len(self.y)):
            x = self.scores[members[some], block]
            eta = x * theta[some, 1:]
            eta += theta[some, :1]
            yield some, block, x, eta
