"""Ridge and lasso fits along a path of strengths, for many sets of weights at once.

Each maximizes the mean log-likelihood less strength × Σ θ² / 2, or strength × Σ |θ|, as R's glmnet does. The first row
of the basis is the constant, which is not penalized. A step is Newton's: the likelihood is replaced by a quadratic, and
that is maximized exactly under the penalty. Neighbouring strengths differ so little that one step is often enough.
"""

import numpy as np

from ..data.arrays import Array, tiles
from .likelihood import Observations, gram
from .newton import times

_NARROW = 40  # columns, up to which a working set would save nothing
_STALE = 0.1  # how far theta may move, on standardized columns, before the curvature is made again


class Shrinking:
    """`rows.weights` has a row for each problem, and sums to 1 in each. `scored` has other weights to add the rows'
    log-likelihoods by, in `scores`, as for a fold that was left out.
    """

    def __init__(self, rows: Observations, lasso: bool, start: Array, scored: Array | None = None) -> None:
        self.rows, self.lasso, self.scored = rows, lasso, scored
        self.theta = np.array(np.broadcast_to(start, (len(rows.weights), len(rows.basis))))
        self.values, self.gradient, self.scores = self._evaluate(self.theta)
        self.working, self.curvature, self.moved = np.zeros(0, dtype=np.intp), np.zeros(0), np.inf

    def _evaluate(self, theta: Array) -> tuple[Array, Array, Array]:
        rows, (values, scores), gradient = self.rows, np.zeros((2, len(theta))), np.zeros_like(theta)
        for some, block in tiles(len(theta), len(rows.y)):
            each, score = rows.link.evaluate(rows.eta(theta[some], block), rows.y[block])
            values[some] += np.vecdot(each, rows.weights[some, block])
            if self.scored is not None:
                scores[some] += np.vecdot(each, self.scored[some, block])
            score *= rows.weights[some, block]
            gradient[some] += score @ rows.basis[:, block].T
        return values, gradient, scores

    def _penalty(self, theta: Array, strength: Array) -> Array:
        return np.asarray(strength * (np.abs(theta[:, 1:]) if self.lasso else theta[:, 1:] ** 2 / 2).sum(axis=1))

    def _renew(self, strength: Array) -> None:
        """The curvature, for the columns that are in some model or about to enter."""
        rows, wanted = self.rows, np.ones(self.theta.shape[1], dtype=bool)
        if self.lasso and len(wanted) > _NARROW:
            wanted[1:] = ((self.theta != 0) | (np.abs(self.gradient) > strength[:, None])).any(axis=0)[1:]
        if self.moved > _STALE or not np.isin(np.flatnonzero(wanted), self.working).all():
            self.working, self.moved = np.flatnonzero(wanted), 0
            weights = rows.weights * np.maximum(rows.link.information(rows.eta(self.theta)), 1e-9)
            self.curvature = gram(rows.basis[self.working], weights) + 1e-10 * np.eye(len(self.working))

    def _step(self, strength: Array) -> tuple[Array, Array]:
        """And how much each would gain, were the likelihood quadratic."""
        self._renew(strength)
        theta, curvature, step = self.theta[:, self.working], self.curvature, np.zeros_like(self.theta)
        linear, each = self.gradient[:, self.working] + times(curvature, theta), np.outer(strength, self.working > 0)
        if self.lasso:
            moved = _sparse_maximum(curvature, linear, each, theta) - theta
        else:
            moved = _solved(curvature + each[:, None] * np.eye(len(self.working)), linear) - theta
        step[:, self.working] = moved
        return step, np.vecdot(moved, times(curvature, moved) + (0 if self.lasso else each * moved))

    @np.errstate(all="ignore")
    def move_to(self, strength: Array | float, tolerance: float) -> None:
        """Until no step would gain `tolerance`. Each problem may have a strength of its own."""
        strength = np.broadcast_to(strength, len(self.theta))
        for turn in range(100):
            self.moved = np.inf if turn > 2 else self.moved
            step, gain = self._step(strength)
            if turn and not (gain > tolerance).any():
                return
            before = self.values - self._penalty(self.theta, strength)
            for _ in range(20):
                reached = self._evaluate(self.theta + step)
                worse = ~(reached[0] - self._penalty(self.theta + step, strength) >= before - 1e-12)
                if not worse.any():
                    break
                step[worse] /= 3
            self.theta, self.moved = self.theta + step, self.moved + np.linalg.norm(step, axis=1).max()
            self.values, self.gradient, self.scores = reached
            if not (gain > tolerance).any():  # the next would gain still less
                return


def _solved(matrices: Array, vectors: Array) -> Array:
    return np.asarray(np.linalg.solve(matrices, vectors[:, :, None])[:, :, 0])


def _sparse_maximum(curvature: Array, linear: Array, strength: Array, start: Array) -> Array:
    """The maximum of linear·θ − θ·curvature·θ / 2 − strength·|θ|, by a search over the signs of θ (Osborne 2000).

    With the signs fixed it is a linear system. A move towards its solution stops where a coefficient reaches zero, and
    that one leaves. At a solution, those whose slope beats the penalty enter, and if that fails, the steepest alone.
    """
    theta, signs, unit = start.copy(), np.sign(start), np.eye(start.shape[1])
    active, cautious = np.arange(len(theta)), np.zeros(len(theta), dtype=bool)
    for _ in range(20 + 4 * len(unit)):
        own, limit, old = curvature[active], strength[active], theta[active]
        free = (signs[active] != 0) | (limit == 0)
        target = _solved(
            np.where(free[:, None] & free[:, :, None], own, unit), free * (linear[active] - limit * signs[active])
        )
        crossing = (target * signs[active] < 0) & (limit > 0)
        reach = np.where(crossing, old / (old - target), 1)
        share = reach.min(axis=1, keepdims=True)
        leaving = crossing & (reach <= share)
        theta[active] = np.where(leaving, 0, old + share * (target - old))
        slope = linear[active] - times(own, theta[active])
        excess = np.where(free | (share < 1), 0, np.abs(slope) - limit * (1 + 1e-9) - 1e-12)
        cautious[active] |= share[:, 0] == 0
        entering = (excess > 0) & ~(cautious[active, None] & (np.arange(len(unit)) != excess.argmax(axis=1)[:, None]))
        signs[active] = np.where(entering, np.sign(slope), signs[active] * ~leaving)
        if not len(active := active[(entering | leaving).any(axis=1)]):
            break
    return theta
