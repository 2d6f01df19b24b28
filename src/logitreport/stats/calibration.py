"""Whether predicted probabilities match observed proportions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from ..data.arrays import Array
from ..errors import InputError
from .ranking import Ranking, wilson
from .record import Record

_SPAN = 2 / 3  # the share of the people in each local fit


@dataclass(frozen=True, eq=False, repr=False)
class HosmerLemeshow(Record):
    """With fewer than three groups the test is not `applicable`, and its numbers are NaN."""

    statistic: float
    df: int | None
    p_value: float
    applicable: bool
    groups: pd.DataFrame


def hosmer_lemeshow(ranking: Ranking, groups: int = 10) -> HosmerLemeshow:
    """Grouped as SAS documents: equal probabilities are never split, so row order cannot matter."""
    if isinstance(groups, bool) or not isinstance(groups, int | np.integer) or not 3 <= groups <= 10_000:
        raise InputError(f"Hosmer-Lemeshow needs a whole number of groups from 3 to 10,000, not {groups!r}.")
    return hosmer_lemeshow_of(*_group_sums(ranking, groups))


def _group_sums(ranking: Ranking, groups: int) -> list[Array]:
    """The people in each group, and their observed and expected events."""
    starts, expected = _group_starts(ranking.people, groups), ranking.people * ranking.probability
    return [np.add.reduceat(each, starts) for each in (ranking.people, ranking.events, expected)]


def hosmer_lemeshow_of(n: ArrayLike, observed: ArrayLike, expected: ArrayLike) -> HosmerLemeshow:
    table = pd.DataFrame(
        {"n": np.asarray(n, np.int64), "observed": np.asarray(observed, np.int64), "expected": expected}
    )
    if len(table) < 3:
        return HosmerLemeshow(statistic=np.nan, df=None, p_value=np.nan, applicable=False, groups=table)
    parts = (table["observed"] - table["expected"]) ** 2 / (table["expected"] * (1 - table["expected"] / table["n"]))
    statistic = float(parts.sum())  # a group of certain predictions that came true is 0/0, and adds nothing
    return HosmerLemeshow(
        statistic=statistic,
        df=len(table) - 2,
        p_value=float(special.chdtrc(len(table) - 2, statistic)),
        applicable=True,
        groups=table,
    )


def _group_starts(people: Array, groups: int) -> list[int]:
    """A block of ties joins a group that is under its target if half of it fits. A small last group is merged."""
    before = np.append(0, np.cumsum(people))
    target, starts = max(np.floor(before[-1] / groups + 0.5), 1), [0]
    while len(starts) < groups:
        start = starts[-1]
        end = min(int(np.searchsorted(before, before[start] + target)), len(people))
        if end - 1 > start and before[end - 1] - before[start] + people[end - 1] // 2 > target:
            end -= 1
        if end == len(people):
            break
        starts.append(end)
    return starts[:-1] if len(starts) > 1 and before[-1] - before[starts[-1]] < target / 2 else starts


def calibration_points(ranking: Ranking) -> pd.DataFrame:
    """The Hosmer-Lemeshow groups as proportions. Clustered rows get no intervals, which would be too narrow."""
    groups = pd.DataFrame(dict(zip(("n", "observed", "expected"), _group_sums(ranking, 10), strict=True)))
    low, high = wilson(groups["observed"], groups["n"], ranking.critical if ranking.independent else np.nan)
    shares = groups[["expected", "observed"]].div(groups["n"], axis=0)
    return shares.assign(conf_low=low, conf_high=high, n=groups["n"].round().astype(np.int64))


def calibration_curve(ranking: Ranking) -> pd.DataFrame:
    """The outcome smoothed against the prediction, from the 1st to the 99th percentile."""
    if len(ranking.probability) < 8:
        return pd.DataFrame(columns=["x", "y"])
    curve = smooth(ranking.probability, ranking.events / ranking.people, ranking.people)
    return curve.assign(y=curve["y"].clip(0, 1))


def calibration_band(ranking: Ranking) -> pd.DataFrame:
    """`calibration_curve` with pointwise limits, for predictions that were not fitted to these rows.

    Each point is a weighted mean of the outcomes, so it has a sandwich variance, by any clusters or survey design.
    Where no one nearby has the event that variance is 0, so the limits reach at least as far as Wilson's.
    """
    curve, sampling = calibration_curve(ranking), ranking.sampling
    if curve.empty:
        return curve.assign(conf_low=[], conf_high=[])
    starts, people, _, shares = _smoother(ranking.probability, ranking.people)
    bins = np.searchsorted(starts, ranking.place, side="right") - 1
    each, y = shares / people, curve["y"].to_numpy()
    residuals = ranking.y - np.interp(ranking.probability, curve["x"], y)[ranking.place]
    squares = sampling.weights**2 / sampling.counts
    if ranking.independent:
        variances = each**2 @ np.bincount(bins, squares * residuals**2)
    else:
        variances = np.array([ranking.clustered_variance(own[bins] * residuals) for own in each])
    reach, effective = ranking.critical * np.sqrt(variances), 1 / (each**2 @ np.bincount(bins, squares))
    low, high = wilson(y * effective, effective, ranking.critical)
    return curve.assign(conf_low=np.minimum(y - reach, low).clip(0), conf_high=np.maximum(y + reach, high).clip(0, 1))


def smooth(x: Array, y: Array, weights: Array) -> pd.DataFrame:
    """Local linear regression with tricube weights, like R's `lowess(iter = 0)`, for sorted x.

    statsmodels' lowess takes no weights. Neighbours are first pooled into 400 bins, so the cost is one pass.
    """
    starts, people, grid, shares = _smoother(x, weights)
    return pd.DataFrame({"x": grid, "y": shares @ (np.add.reduceat(weights * y, starts) / people)})


def _smoother(x: Array, weights: Array) -> tuple[Array, Array, Array, Array]:
    """Where each bin starts, its people, the grid, and each bin's share in each point of the grid."""
    position = (np.cumsum(weights) - weights / 2) / weights.sum()
    starts = np.unique(np.searchsorted(position, np.linspace(0, 1, 401)[:-1]).clip(max=len(x) - 1))
    people = np.add.reduceat(weights, starts)
    xs = np.add.reduceat(weights * x, starts) / people
    grid = np.linspace(np.interp(0.01, position, x), np.interp(0.99, position, x), 60)
    offsets = xs - grid[:, None]
    order = np.argsort(np.abs(offsets), axis=1)
    last = np.maximum((np.cumsum(people[order], axis=1) >= _SPAN * people.sum()).argmax(axis=1), min(3, len(xs) - 1))
    reach = np.abs(offsets[np.arange(len(grid)), order[np.arange(len(grid)), last]])[:, None] * 1.001 + 1e-300
    local = people * np.clip(1 - np.abs(offsets / reach) ** 3, 0, None) ** 3
    local /= local.sum(axis=1, keepdims=True)
    centre = (local * offsets).sum(axis=1)
    spread = offsets - centre[:, None]
    slopes = local * spread / np.maximum((local * spread**2).sum(axis=1, keepdims=True), 1e-300)
    return starts, people, grid, local - slopes * centre[:, None]
