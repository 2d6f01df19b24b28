"""The likelihoods of an outcome with several categories, numbered from 0. Each has one linear predictor fewer."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np
from scipy import special

from ..data.arrays import TILE, Array
from ..sampling import Sampling
from .layout import Layout
from .likelihood import Observations, gram


class Several(ABC):
    """The link of `rows` is the logit. `eta` has the linear predictors on its first axis, and the rows on its last."""

    shared = False

    def __init__(self, rows: Observations, width: int) -> None:
        self.rows, self.layout, self.y = rows, Layout(width, self.shared), rows.y.astype(np.intp)
        self.places = self.layout.places(len(rows.basis))

    @staticmethod
    @abstractmethod
    def intercepts(shares: Array) -> Array:
        """The linear predictors that give these shares of the categories."""

    @staticmethod
    @abstractmethod
    def probabilities(eta: Array) -> Array:
        """Of each category."""

    @staticmethod
    @abstractmethod
    def slopes(eta: Array) -> Array:
        """Categories by linear predictors: the derivative of each probability."""

    @abstractmethod
    def terms(self, eta: Array, y: Array) -> tuple[Array, Array]:
        """Each row's log-likelihood, and its derivative in each linear predictor."""

    @abstractmethod
    def _curvature(self, eta: Array, y: Array, basis: Array, weights: Array) -> Array: ...

    @abstractmethod
    def _favoured(self, y: Array) -> tuple[Array, Array]:
        """Rows, and for each a combination of the linear predictors whose rise can only make it likelier."""

    def _blocks(self, theta: Array, member: int) -> Iterator[tuple[Array, Array, Array, Array]]:
        rows, length = self.rows, max(TILE // self.layout.width, 1024)
        for block in (slice(start, start + length) for start in range(0, len(self.y), length)):
            weights = rows.weights_of(np.array([member]), block)[0]
            yield rows.eta(theta[self.places], block), self.y[block], rows.basis[:, block], weights

    def evaluate(self, theta: Array, members: Array) -> tuple[Array, Array]:
        values, gradients = np.zeros(len(theta)), np.zeros((len(theta), *self.places.shape))
        for place, (own, member) in enumerate(zip(theta, members, strict=True)):
            for eta, y, basis, weights in self._blocks(own, member):
                each, scores = self.terms(eta, y)
                values[place] += each @ weights
                gradients[place] += (scores * weights) @ basis.T
        return values, self.layout.gathered(gradients)

    def curvature(self, theta: Array, members: Array) -> Array:
        pairs = zip(theta, members, strict=True)
        return np.array([sum(self._curvature(*block) for block in self._blocks(*pair)) for pair in pairs])

    def information(self, theta: Array, members: Array) -> Array:
        """The observed one, as in R's ordinal and in Stata."""
        return self.curvature(theta, members)

    def row_scores(self, theta: Array, member: int) -> tuple[Array, Array]:
        scores = self.terms(self.rows.eta(theta[self.places]), self.y)[1]
        return self.by_row(scores, slice(None)).T, self.rows.weights_of(np.array([member]))[0]

    def variance(self, theta: Array, member: int, sampling: Sampling, corrected: bool) -> Array:
        scores, weights = self.row_scores(theta, member)
        return sampling.score_variance(scores, weights, weights, corrected)

    def by_row(self, parts: Array, rows: Array | slice) -> Array:
        """Rows by coefficients, from each row's multiples of the linear predictors."""
        basis = self.rows.basis[:, rows]
        flat = np.zeros((self.places.max() + 1, basis.shape[1]))
        for own, part in zip(self.places, parts, strict=True):
            flat[own] += part * basis
        return flat.T

    def separating(self, used: Array | slice) -> Array:
        """The vectors that a direction with no finite estimate is never opposed to."""
        chosen = np.arange(len(self.y))[used]
        rows, parts = self._favoured(self.y[chosen])
        return self.by_row(parts, chosen[rows])

    def _apart(self, basis: Array, weights: Array) -> Array:
        """Where each linear predictor has weights of its own, and none is paired with another."""
        total = np.zeros((self.places.size, self.places.size))
        for own, block in zip(self.places, gram(basis, weights), strict=True):
            total[np.ix_(own, own)] = block
        return total


class Nominal(Several):
    """Each linear predictor is the log odds of a category against the first."""

    @staticmethod
    def intercepts(shares: Array) -> Array:
        return np.asarray(np.log(shares[1:] / shares[0]))

    @staticmethod
    def probabilities(eta: Array) -> Array:
        return np.asarray(special.softmax(np.concatenate([np.zeros_like(eta[:1]), eta]), axis=0))

    @staticmethod
    def slopes(eta: Array) -> Array:
        shares = Nominal.probabilities(eta)
        same = np.eye(len(shares))[:, 1:].reshape(len(shares), len(eta), *[1] * (eta.ndim - 1))
        return np.asarray(shares[:, None] * (same - shares[None, 1:]))

    def terms(self, eta: Array, y: Array) -> tuple[Array, Array]:
        top, chosen = np.maximum(eta.max(axis=0), 0), y == np.arange(1, len(eta) + 1)[:, None]
        odds = np.exp(eta - top)
        total = odds.sum(axis=0) + np.exp(-top)
        return (eta * chosen).sum(axis=0) - top - np.log(total), chosen - odds / total

    def _curvature(self, eta: Array, y: Array, basis: Array, weights: Array) -> Array:
        shares = self.probabilities(eta)[1:]
        columns = (basis[:, None] * (shares * np.sqrt(weights))).reshape(self.places.size, -1)
        return np.asarray(self._apart(basis, shares * weights) - columns @ columns.T)

    def _favoured(self, y: Array) -> tuple[Array, Array]:
        unit = np.eye(self.layout.width + 1)
        rows, others = np.nonzero(1 - unit[y])
        return rows, (unit[y[rows]] - unit[others]).T[1:]


class Cumulative(Several):
    """Linear predictor j is the log odds of a category above j, so they fall as j rises.

    The probability of category k is F(above) − F(below) for the two that bound it. That is F(above) × F(−below) ×
    (1 − exp(below − above)), which loses no digits in either tail.
    """

    shared = True

    @staticmethod
    def intercepts(shares: Array) -> Array:
        return np.asarray(-special.logit(np.cumsum(shares)[:-1]))

    @staticmethod
    def probabilities(eta: Array) -> Array:
        edge = np.full_like(eta[:1], np.inf)
        above, below = np.concatenate([edge, eta]), np.concatenate([eta, -edge])
        return np.asarray(special.expit(above) * special.expit(-below) * -np.expm1(below - above))

    @staticmethod
    def slopes(eta: Array) -> Array:
        signs = np.diff(np.eye(len(eta) + 1), axis=1).reshape(len(eta) + 1, len(eta), *[1] * (eta.ndim - 1))
        return np.asarray(signs * special.expit(eta) * special.expit(-eta))

    def _bounds(self, eta: Array, y: Array) -> tuple[Array, Array, Array]:
        """Each row's two linear predictors, and each category's gap between them. The ends are as good as infinite."""
        gaps = np.concatenate([[np.inf], -np.diff(eta[:, 0]), [np.inf]])
        shifts = np.concatenate([[0], eta[:, 0] - eta[0, 0], [0]])
        return np.where(y, eta[0] + shifts[y], 600), np.where(y < len(eta), eta[0] + shifts[y + 1], -600), gaps

    def terms(self, eta: Array, y: Array) -> tuple[Array, Array]:
        (above, below, gaps), evaluate = self._bounds(eta, y), self.rows.link.evaluate
        (upper, up), (lower, down) = evaluate(above, np.ones(1)), evaluate(below, np.zeros(1))
        scores, columns, widening = np.zeros((len(eta) + 2, len(y))), np.arange(len(y)), (1 / np.expm1(gaps))[y]
        scores[y, columns], scores[y + 1, columns] = up + widening, down - widening
        return upper + lower + np.log(-np.expm1(-gaps))[y], scores[1:-1]

    def _curvature(self, eta: Array, y: Array, basis: Array, weights: Array) -> Array:
        (above, below, gaps), width = self._bounds(eta, y), len(eta)
        up, down = (self.rows.link.information(each) * weights for each in (above, below))
        cuts, columns = np.zeros((width + 2, len(y))), np.arange(len(y))
        cuts[y, columns], cuts[y + 1, columns] = up, down
        side, steps = basis[0, 0] * cuts[1:-1] @ basis[1:].T, np.diff(np.eye(width), axis=0)
        narrowing = np.bincount(y, weights, width + 1)[1:-1] / (4 * np.sinh(gaps[1:-1] / 2) ** 2)
        corner = basis[0, 0] ** 2 * (np.diag(cuts[1:-1].sum(axis=1)) + (steps.T * narrowing) @ steps)
        slopes = gram(basis, (up + down)[None])[0, 1:, 1:]
        return np.block([[corner, side], [side.T, slopes]])

    def _favoured(self, y: Array) -> tuple[Array, Array]:
        unit, (upper, lower) = np.eye(self.layout.width), (np.flatnonzero(y > 0), np.flatnonzero(y < self.layout.width))
        return np.append(upper, lower), np.vstack([unit[y[upper] - 1], -unit[y[lower]]]).T


class Splits(Several):
    """A logistic regression at each cut of an ordinal outcome, all fitted together, as Brant's (1990) test needs."""

    intercepts = staticmethod(Cumulative.intercepts)
    probabilities = staticmethod(Cumulative.probabilities)
    slopes = staticmethod(Cumulative.slopes)

    def terms(self, eta: Array, y: Array) -> tuple[Array, Array]:
        each, scores = self.rows.link.evaluate(eta, (y > np.arange(len(eta))[:, None]).astype(float))
        return each.sum(axis=0), scores

    def _curvature(self, eta: Array, y: Array, basis: Array, weights: Array) -> Array:
        return self._apart(basis, self.rows.link.information(eta) * weights)

    def variance(self, theta: Array, member: int, sampling: Sampling, corrected: bool) -> Array:
        """For independent rows it is Brant's, from the fitted probabilities."""
        if not sampling.independent:
            return super().variance(theta, member, sampling, corrected)
        above = self.rows.link.inverse(self.rows.eta(theta[self.places]))
        total = np.zeros((self.places.size, self.places.size))
        for j, later in enumerate(self.places):
            blocks = gram(self.rows.basis, sampling.counts * above[j] * (1 - above[: j + 1]))
            for earlier, block in zip(self.places, blocks, strict=False):
                total[np.ix_(later, earlier)] = total[np.ix_(earlier, later)] = block
        return total

    def _favoured(self, y: Array) -> tuple[Array, Array]:
        rows, cuts = np.divmod(np.arange(len(y) * self.layout.width), self.layout.width)
        return rows, np.eye(self.layout.width)[cuts].T * np.where(y[rows] > cuts, 1, -1)
