"""Splines and polynomials, written out as expressions with their knots as numbers."""

from collections.abc import Sequence

import numpy as np

from ..data.arrays import Array, Distribution
from .expression import Expression

MAX_COLUMNS = 20


def harrell_knots(x: Distribution, count: int) -> list[float]:
    """The knots of `rcs` in R's rms, including its rules for few values, tied ends and small samples."""
    if len(x.values) - 2 <= count:
        return [float(value) for value in x.values[1:-1]]
    outer = 0.1 if count == 3 else 0.05 if count <= 6 else 0.025
    tied = x.counts / x.total >= 0.05
    first = [x.values[1]] if tied[0] and not tied[1:-1].any() else []
    last = [x.values[-2]] if tied[-1] and not tied[1:-1].any() else []
    x = x.within(first[0] if first else -np.inf, last[0] if last else np.inf)
    free = count - len(first) - len(last)
    if free == 1:
        knots = x.quantiles([0.5])
    else:
        knots = x.quantiles(np.linspace(0.5 if free == 2 else outer, 1 - outer, free))
        if len(set(knots)) < min(free, 3):
            knots = x.quantiles(np.linspace(outer, 1 - outer, 2 * free))
        if x.total < 100:
            knots[0] = knots[0] if first else x.ranked(4)
            knots[free - 1] = knots[free - 1] if last else x.ranked(x.total - 5)
    return sorted({float(knot) for knot in (*first, *knots, *last)})


def restricted_cubic(x: Expression, knots: Sequence[float]) -> list[Expression]:
    """x itself, then one term for each knot but the last two, scaled as rms scales them."""
    *others, before, last = knots
    scale = (last - knots[0]) ** 2
    gap = last - before
    return [
        x,
        *(
            _sum(
                [_beyond(x, knot, 3), _beyond(x, before, 3), _beyond(x, last, 3)],
                np.array([1, -(last - knot) / gap, (before - knot) / gap]) / scale,
            )
            for knot in others
        ),
    ]


def b_splines(x: Expression, inner: Sequence[float], low: float, high: float, degree: int) -> list[Expression]:
    """The basis of `bs` in patsy and R. Each B-spline is an exact sum of truncated powers, found by least squares."""
    from scipy.interpolate import BSpline

    edges = np.array([low, *inner, high])
    grid = np.linspace(edges[:-1], edges[1:], degree + 2).ravel()
    wanted = BSpline.design_matrix(grid, [*[low] * degree, *edges, *[high] * degree], degree, extrapolate=True)
    powers = range(1, degree + 1)
    known = np.column_stack([(grid - low) ** k for k in powers] + [np.maximum(grid - k, 0) ** degree for k in inner])
    scale = known.max(axis=0)
    weights = np.linalg.lstsq(known / scale, wanted.toarray()[:, 1:], rcond=None)[0] / scale[:, None]
    parts = [_shifted(x, low, k) for k in powers] + [_beyond(x, knot, degree) for knot in inner]
    return [_sum(parts, each) for each in weights.T]


def orthogonal_polynomials(x: Expression, values: Distribution, degree: int) -> list[Expression]:
    """The basis of R's `poly`."""
    powers = ((values.values - values.mean) / values.sd)[:, None] ** np.arange(degree + 1)
    triangle = np.linalg.qr(powers * np.sqrt(values.counts)[:, None], mode="r")
    weights = np.linalg.inv(triangle) * np.sign(np.diag(triangle)) / values.sd ** np.arange(degree + 1)[:, None]
    parts = [1.0, *(_shifted(x, values.mean, k) for k in range(1, degree + 1))]
    return [_sum(parts[: k + 1], weights[: k + 1, k]) for k in range(1, degree + 1)]


def _shifted(x: Expression, origin: float, power: int) -> Expression:
    return ("^", ("-", x, float(origin)), float(power))


def _beyond(x: Expression, knot: float, power: int) -> Expression:
    return ("^", ("max", ("-", x, float(knot)), 0.0), float(power))


def _sum(parts: Sequence[Expression], weights: Array) -> Expression:
    return ("+", *(("*", float(weight), part) for weight, part in zip(weights, parts, strict=True)))
