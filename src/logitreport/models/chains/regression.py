"""A regression whose coefficients are drawn again and again, as its rows are filled in a little differently.

The last mode and the last information are nearly right for the next draw, so a draw usually costs two passes over the
rows. A weak prior keeps a sparse or separated model finite. It pulls each row's linear predictor towards the mean in
proportion to the row's leverage, as Firth's penalty does, and so does not depend on how the columns are coded.
"""

import numpy as np
from scipy.linalg import solve_triangular

from ...data.arrays import Array
from .clusters import ClusterEffects
from .likelihoods import Likelihood

_PRIOR = 1 / 3**2  # a level with few rows has log odds within about 6 of the mean
_LINEAR_PRIOR = 0.01
_CLOSE = 0.5  # a step of this squared length, in standard errors, lands near enough to the mode to be taken on trust
_STEPS = 60
_SETTLING = 20


class Regression:
    """`x` has a row for each column, and the first is constant. Only the `used` ones get a coefficient."""

    def __init__(
        self, likelihood: Likelihood, x: Array, used: Array, clusters: Array | None, generator: np.random.Generator
    ) -> None:
        self.likelihood, self.generator = likelihood, generator
        self.axes = _axes(x, used, generator)
        basis = self.axes @ x
        weighted = basis * np.sqrt(np.einsum("ij,ij->j", basis, basis) / x.shape[1])
        prior = weighted @ weighted.T * (_LINEAR_PRIOR if likelihood.dispersed else _PRIOR)
        prior[0, :] = prior[:, 0] = 0
        prior[0, 0] = 1e-6
        self.prior = prior
        self.mode = np.zeros((likelihood.width, len(basis)))
        self.root: Array | None = None
        self.coefficients, self.variance = self.mode @ self.axes, 1.0
        self.effects = None if clusters is None else ClusterEffects(clusters, basis, likelihood.width)
        self.settled = self.effects is None

    def eta(self, x: Array, rows: Array | slice = slice(None)) -> Array:
        """Under the coefficients and cluster effects that were last drawn."""
        eta: Array = self.coefficients @ x[:, rows]
        return eta if self.effects is None else eta + self.effects.of(rows)

    def evaluate(self, eta: Array, y: Array) -> tuple[Array, Array]:
        value, score = self.likelihood.evaluate(eta, y)
        return (value / self.variance, score / self.variance) if self.likelihood.dispersed else (value, score)

    def renew(self) -> None:
        """Have the next draw work out the information afresh."""
        self.root = None

    def draw(self, x: Array, y: Array) -> None:
        """From the normal approximation to the posterior, which is exact for a linear model."""
        for _ in range(1 if self.settled else _SETTLING):
            self._draw_coefficients(x, y)
            if self.effects:
                self.effects.draw(self.eta(x), lambda eta: self.evaluate(eta, y), self.generator)
                moved = self.effects.exchange(x, self.axes, self.generator)
                self.mode, self.coefficients = self.mode + moved, self.coefficients + moved @ self.axes
        self.settled = True

    def _draw_coefficients(self, x: Array, y: Array) -> None:
        deviance = self._climb(x, y)
        assert self.root is not None
        if self.likelihood.dispersed:
            self.variance = max(deviance / self.generator.chisquare(max(len(y) - self.mode.size, 2)), 1e-12)
        noise = (self.generator.standard_normal(self.mode.size) @ self.root).reshape(self.mode.shape)
        self.coefficients = (self.mode + np.sqrt(self.variance) * noise) @ self.axes

    def _climb(self, x: Array, y: Array) -> float:
        """Newton's steps to the mode, with the old information for as long as it serves. Gives the deviance there."""
        offset = None if self.effects is None else self.effects.of(slice(None))
        step, best, last = np.zeros_like(self.mode), -np.inf, np.inf
        for _ in range(_STEPS):
            trial = self.mode + step
            eta = trial @ self.axes @ x
            if offset is not None:
                eta += offset
            values, score = self.likelihood.evaluate(eta, y)
            pull = trial @ self.prior
            height = float(values.sum() - np.vdot(pull, trial) / 2)
            if not height >= best:
                step, last = step / 4, 0.0
                continue
            self.mode, best = trial, height
            gradient = (score @ x.T @ self.axes.T - pull).ravel()
            if self.root is None or np.square(self.root @ gradient).sum() > last / 10:
                self.root = self._root(eta, x)
            scaled = self.root @ gradient
            step, last = (scaled @ self.root).reshape(trial.shape), float(scaled @ scaled)
            if last < _CLOSE * self.variance:
                self.mode = trial + step
                break
        return -2 * best - last

    def _root(self, eta: Array, x: Array) -> Array:
        """Its transpose times itself is the inverse of the information."""
        information = self.likelihood.information(eta, self.axes @ x)
        identity = np.eye(len(information))
        information += np.kron(np.eye(len(eta)), self.prior) + 1e-12 * information.max() * identity
        return np.asarray(solve_triangular(np.linalg.cholesky(information), identity, lower=True, check_finite=False))


def _axes(x: Array, used: Array, generator: np.random.Generator) -> Array:
    """The combinations of columns that are uncorrelated with a variance of 1, after the constant.

    Redundant columns add none. They are turned to face random directions among the rows, so that every coding of one
    model has the same axes, and so the same draws.
    """
    used = used[np.ptp(x, axis=1)[used] > 1e-12 * np.abs(x[used, 0])]
    scaled = x[used]
    means, spreads = scaled.mean(axis=1), scaled.std(axis=1)
    scaled -= means[:, None]
    scaled /= spreads[:, None]
    sizes, directions = np.linalg.eigh(scaled @ scaled.T / x.shape[1])
    whitening = (directions[:, sizes > 1e-11] / np.sqrt(sizes[sizes > 1e-11])).T
    facing = np.array([scaled @ generator.standard_normal(x.shape[1]) for _ in whitening]).reshape(whitening.shape)
    turn, triangle = np.linalg.qr(whitening @ facing.T)
    slopes = (turn * np.sign(np.diag(triangle))).T @ whitening / spreads
    axes = np.zeros((1 + len(slopes), len(x)))
    axes[0, 0], axes[1:, 0], axes[1:, used] = 1, -slopes @ means, slopes
    return axes
