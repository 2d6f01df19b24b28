"""Newton's method for many related problems at once.

Bootstrap resamples, drop-one refits and points of a profile likelihood all start near one known solution. So they
share its Hessian, correct it as they go (BFGS), and pay for an exact one only when progress is slow. A step that
lowers the objective is halved. A problem with fixed coefficients moves only within its `free` subspace.

Coefficients are those of an orthonormal basis, so a step's length is the distance that the linear predictor moves.
That tells convergence from separation: under separation the objective flattens while the steps stay long.
"""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from ..data.arrays import Array

FIRST = np.zeros(1, dtype=int)  # the members of a batch of one
EXACT = 1e-16  # of the Newton decrement, which is about the squared error in standard errors
MAX_STEPS = 200
_FLAT, _LONG, _SLOW = 1e-9, 0.1, 0.03


class Objective(Protocol):
    """`theta` has one row for each of the problems numbered in `members`."""

    def evaluate(self, theta: Array, members: Array) -> tuple[Array, Array]:
        """The objective and its gradient."""

    def curvature(self, theta: Array, members: Array) -> Array:
        """Minus the Hessian, or something near it."""


@runtime_checkable
class Nonconcave(Protocol):
    """An objective that is not concave. Its curvature is rough, so corrections to it are kept for longer."""

    def reach(self, theta: Array, step: Array) -> Array:
        """The share of each step that is safe to take."""


@dataclass(frozen=True, eq=False)
class Solution:
    theta: Array
    value: Array
    gradient: Array
    converged: Array


def inverse(hessian: Array, free: Array | None = None) -> Array:
    """The inverse within the subspace that `free` projects on, and zero outside it."""
    size = hessian.shape[-1]
    scale = (np.einsum("...ii", hessian) / size)[..., None, None] + 1e-300
    within = hessian if free is None else free @ hessian @ free + scale * (np.eye(size) - free)
    try:
        inverted: Array = np.linalg.inv(within + 1e-15 * scale * np.eye(size))
    except np.linalg.LinAlgError:  # one of the batch is flat in some direction, and does not move along it
        inverted = np.linalg.pinv(within, hermitian=True)
    return inverted if free is None else free @ inverted @ free


def maximize(
    objective: Objective,
    start: Array,
    hessian: Array | None = None,
    free: Array | None = None,
    tolerance: float = EXACT,
    metric: Array | None = None,
) -> Solution:
    """The first steps go by `metric`, or else by the inverse of `hessian`, or else by that of the curvature."""
    theta = np.array(start, dtype=float, ndmin=2)
    count, size = theta.shape
    active = np.arange(count)
    converged, age, previous = np.zeros(count, dtype=bool), np.zeros(count, dtype=int), np.full(count, np.inf)
    stalls, nonconcave = np.zeros(count, dtype=int), objective if isinstance(objective, Nonconcave) else None
    with np.errstate(all="ignore"):
        value, gradient = objective.evaluate(theta, active)
        if metric is None:
            metric = inverse(objective.curvature(theta, active) if hessian is None else hessian, free)
        metric = np.array(np.broadcast_to(metric, (count, size, size)))
        for _ in range(MAX_STEPS):
            step, decrement = _newton(metric[active], gradient[active], free, active)
            slow = ~(decrement <= _SLOW * previous[active]) & ~(np.abs(decrement) < tolerance)
            stale = slow & (age[active] >= (8 if nonconcave else 2))
            if stale.any():
                old = active[stale]
                exact = np.nan_to_num(objective.curvature(theta[old], old))
                metric[old], age[old] = inverse(exact, None if free is None else free[old]), 0
                step[stale], decrement[stale] = _newton(metric[old], gradient[old], free, old)
            short = np.linalg.norm(step, axis=1) < _LONG
            done = short & (np.abs(decrement) < tolerance)
            theta[active[done]] += step[done]
            value[active[done]] += decrement[done] / 2
            converged[active[done]] = True
            going = ~done & np.isfinite(decrement) & (short | (np.abs(decrement) > _FLAT))
            active, step = active[going], step[going]
            if not len(active):
                break
            previous[active] = decrement[going]
            age[active] += 1
            if nonconcave:
                step *= nonconcave.reach(theta[active], step)[:, None]
            planned = np.linalg.norm(step, axis=1)
            reached, turned = _climb(objective, theta[active], value[active], step, active)
            metric[active] = _bfgs(metric[active], step, gradient[active] - turned)
            theta[active] += step
            # Where only a sliver of each step can be taken, the objective is rounding noise: give up.
            stalls[active] += (np.linalg.norm(step, axis=1) < 1e-3 * planned) & ~(reached > value[active] + 1e-6)
            value[active], gradient[active] = reached, turned
            active = active[stalls[active] < 4]
            if not len(active):
                break
    return Solution(theta=theta, value=value, gradient=gradient, converged=converged)


def _newton(metric: Array, gradient: Array, free: Array | None, members: Array) -> tuple[Array, Array]:
    if free is None:
        step = times(metric, gradient)
    else:  # where the objective is flat the metric is huge, and its rounding alone would move what is held fixed
        gradient = times(free[members], gradient)
        step = times(free[members], times(metric, gradient))
    return step, np.vecdot(step, gradient)


def times(matrices: Array, vectors: Array) -> Array:
    return np.asarray((matrices @ vectors[:, :, None])[:, :, 0])


def _climb(objective: Objective, theta: Array, value: Array, step: Array, members: Array) -> tuple[Array, Array]:
    """Shorten each step in place until it does not go downhill, and return the objective and gradient there."""
    reached, gradient = objective.evaluate(theta + step, members)
    for attempt in range(24):
        worse = np.flatnonzero(~(reached >= value - 1e-11 * (1 + np.abs(value))))
        if not len(worse):
            break
        step[worse] /= 2 if attempt < 4 else 8
        reached[worse], gradient[worse] = objective.evaluate(theta[worse] + step[worse], members[worse])
    return reached, gradient


def _bfgs(metric: Array, step: Array, change: Array) -> Array:
    implied = times(metric, change)
    size, overlap = np.vecdot(implied, change), np.vecdot(step, change)
    weight = np.where(overlap > 1e-20, 1 / overlap, 0)[:, None]
    outer = step[:, :, None] * (weight * (0.5 * (1 + weight * size[:, None]) * step - implied))[:, None, :]
    updated: Array = metric + outer + outer.transpose(0, 2, 1)
    return updated
