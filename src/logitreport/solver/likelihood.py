"""The objectives of independent rows. Rows go through in blocks that fit the processor's cache."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import TILE, Array, tiles
from ..data.threads import shared_sum
from ..sampling import Sampling
from .link import Link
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
        """For `gram`. Sparse products take all the rows at once."""
        if self.sparse:
            return ((slice(start, start + 16), slice(None)) for start in range(0, problems, 16))
        return tiles(problems, len(self.y))

    def gram(self, weights: Array, block: slice) -> Array:
        return self.sparse.gram(weights) if self.sparse else gram(self.basis[:, block], weights)

    def eta(self, theta: Array, block: slice = slice(None)) -> Array:
        eta: Array = theta @ self.basis[:, block]
        if self.offset is not None:
            eta += self.offset[block]
        return eta

    def take(self, rows: Array | slice) -> "Observations":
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
        rows, alike = self.rows, (theta == theta[0]).all()  # as resamples are, at their start

        def summed(own: Iterable[tuple[slice, slice]]) -> Array:
            sums = np.zeros((len(theta), 1 + theta.shape[1]))
            for some, block in own:
                each, score = rows.link.evaluate(rows.eta(theta[:1] if alike else theta[some], block), rows.y[block])
                weights = rows.weights_of(members[some], block)
                sums[some, 0] += np.vecdot(each, weights)
                sums[some, 1:] += (score * weights) @ rows.basis[:, block].T
            return sums

        sums = shared_sum(summed, tiles(len(theta), len(rows.y)), len(rows.y))
        return sums[:, 0], sums[:, 1:]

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
        rows = self.rows

        def summed(own: Iterable[tuple[slice, slice]]) -> Array:
            total = np.zeros((*theta.shape, theta.shape[1]))
            for some, block in own:
                eta = rows.eta(theta[some], block)
                each = rows.link.information(eta) if expected else rows.link.observed_information(eta, rows.y[block])
                total[some] += rows.gram(np.maximum(each, 0) * rows.weights_of(members[some], block), block)
            return total

        return shared_sum(summed, rows.tiles(len(theta)), len(rows.y))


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
