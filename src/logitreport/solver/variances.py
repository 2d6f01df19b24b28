"""Newton's method for a likelihood that has standard deviations among its parameters, and their profile limits.

Such a likelihood is even in each standard deviation, so zero is an ordinary point and needs no constraint. It is not
concave, and quadrature makes it a little rough, which the batched solver does not allow for.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from ..data.arrays import Array

_MAX_STEPS = 60
_ROUGH = 0.01  # a step that promises less than this is taken on trust
_PRECISE = 10  # standard errors from zero, beyond which profile and Wald limits agree


@dataclass(frozen=True, eq=False, kw_only=True)
class Point:
    """`hessian` is minus the second derivative. `scores` has each outermost group's part of the gradient, if known."""

    parameters: Array
    value: float
    gradient: Array
    hessian: Array
    scores: Array | None = None

    def covariance(self, fixed: Collection[int] = ()) -> Array:
        """The inverse curvature, made positive, and zero for the parameters that are held `fixed`."""
        free = np.ix_(*[np.setdiff1d(np.arange(len(self.parameters)), list(fixed))] * 2)
        scale = np.sqrt(np.abs(np.diag(self.hessian[free]))) + 1e-150
        curvatures, axes = np.linalg.eigh(self.hessian[free] / scale / scale[:, None])
        covariance, root = np.zeros_like(self.hessian), axes / np.sqrt(np.abs(curvatures) + 1e-14) / scale[:, None]
        covariance[free] = root @ root.T
        return covariance


class Components(Protocol):
    """`sds` are the places of the random intercepts' standard deviations, outermost first."""

    sds: list[int]

    def at(self, parameters: Array) -> Point: ...


def ascend(
    likelihood: Components, point: Point, fixed: Collection[int] = (), tolerance: float = 1e-7, steps: int = _MAX_STEPS
) -> tuple[Point, bool]:
    """Where the steps end, and whether that is the top. The last is taken without looking, so its error is small."""
    for _ in range(steps):
        if not np.isfinite(point.hessian).all():
            break
        step = point.covariance(fixed) @ point.gradient
        if (decrement := float(step @ point.gradient)) < tolerance:
            return replace(point, parameters=point.parameters + step, value=point.value + decrement / 2), True
        sds = np.abs(point.parameters[likelihood.sds])
        step /= max(1, *(np.abs(step[likelihood.sds]) / np.maximum(0.75 * sds, 0.5)))
        for _ in range(steps // 3):
            reached = likelihood.at(point.parameters + step)
            if reached.value > point.value - (_ROUGH if decrement < _ROUGH else 0):
                break
            step /= 3
        else:
            break
        point = reached
    return point, False


def climb(likelihood: Components, point: Point, tolerance: float = 1e-7) -> Point | None:
    top, reached = ascend(likelihood, point, tolerance=tolerance)
    return top if reached else None


def with_zeros(likelihood: Components, point: Point) -> tuple[Point, list[int]]:
    """With positive standard deviations, and exact zeros for those that only the tolerance keeps from zero."""
    curvatures = np.abs(np.diag(point.hessian))
    zeros = [at for at in likelihood.sds if point.parameters[at] ** 2 * curvatures[at] < 1e-5]
    signs = np.ones(len(point.parameters))
    signs[likelihood.sds] = np.sign(point.parameters[likelihood.sds])
    signs[zeros] = 0
    scores = None if point.scores is None else point.scores * signs
    parameters = np.where(signs == 0, 0.0, point.parameters * signs)  # never −0, which prints with its sign
    flipped = point.hessian * signs * signs[:, None]
    return replace(point, parameters=parameters, hessian=flipped, scores=scores), zeros


def sd_limits(likelihood: Components, top: Point, place: int, zeros: list[int], critical: float) -> tuple[float, float]:
    """Where the profile likelihood of one standard deviation has fallen by critical² / 2."""
    covariance = top.covariance(zeros)
    sd, error = float(top.parameters[place]), float(np.sqrt(covariance[place, place]))
    if sd > _PRECISE * error:
        return sd * float(np.exp(-critical * error / sd)), sd * float(np.exp(critical * error / sd))
    path = covariance[place] / error**2 if error else np.eye(len(covariance))[place]

    def left(point: Point) -> float:
        return float(point.gradient @ point.covariance([place]) @ point.gradient)

    def fall(value: float) -> tuple[float, float]:
        """The signed root of the likelihood ratio there, less its target, and the slope of that."""
        start = top.parameters + path * (value - sd) * (abs(value - sd) < sd)
        start[likelihood.sds] = np.maximum(start[likelihood.sds], 0.1)  # zero is stationary, even if no maximum
        start[place] = value
        held, reached = ascend(likelihood, likelihood.at(start), [place], 1e-3, 15)
        if not (reached or (np.isfinite(held.hessian).all() and left(held) < _ROUGH)):
            return np.nan, np.nan
        root = np.sqrt(max(2 * (top.value - held.value), 1e-12))
        return root - critical, -held.gradient[place] / root

    def limit(inside: float, outside: float, guess: float) -> float:
        for _ in range(30):
            gap, slope = fall(guess)
            if not abs(gap) > 2e-3:
                return guess - gap / slope
            inside, outside = (guess, outside) if gap < 0 else (inside, guess)
            guess = min(guess - gap / (slope or 1e-9), 3 * guess)
            if not min(inside, outside) < guess < max(inside, outside):
                guess = 2 * inside if np.isinf(outside) else (inside + outside) / 2
        return np.nan

    above_zero = sd > 0 and not fall(0.0)[0] <= 0  # a fit that fails at zero does not put zero inside
    low = limit(sd, 0.0, max(sd - critical * error, sd / 3)) if above_zero else 0.0
    return float(low), float(limit(sd, np.inf, sd + (min(critical * error, sd + 1) or 0.3)))
