"""The sample, before any model: each predictor by outcome, and the raw data behind a curve."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array, Distribution
from ..formula.blueprint import Predictor
from ..formula.design import Design
from ..models.fit import Fit
from ..models.traits import Trait
from ..sampling import Sampling
from . import weighted
from .ranking import wilson

_QUANTILES = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}
SCATTER = 1_500  # points that a figure draws
_STEPS = 2**30  # along an axis
_BARS = 40  # of a histogram, at most


def places_of(design: Design, predictor: Predictor) -> Array:
    """The place of each row's level. Every row must have one."""
    order = np.argsort(predictor.points)
    values = design.inputs[predictor.expression]
    if predictor.points == tuple(range(len(order))):
        return values.astype(np.intp)
    return np.asarray(order[np.searchsorted(np.array(predictor.points)[order], values)])


def level_counts(design: Design, predictor: Predictor, weigh: bool = False) -> tuple[Array, Array]:
    """The people at each level, and the sum of their outcomes. No imputed value is counted.

    A survey's rows count once each, unless asked to `weigh` them.
    """
    design = design.having(predictor)
    counts = design.sample.sampling.weights if weigh else design.sample.sampling.counts
    places, size = places_of(design, predictor), len(predictor.points)
    return np.bincount(places, counts, size), np.bincount(places, counts * design.sample.y, size)


def category_counts(design: Design, predictor: Predictor, weigh: bool = False) -> Array:
    """People, as the predictor's levels by the outcome's categories: R's `xtabs`. A number has one row, of everyone."""
    design = design.having(predictor)
    sample, size = design.sample, len(design.sample.outcome.levels)
    places, levels = (places_of(design, predictor), len(predictor.points)) if predictor.levels else (0, 1)
    counts = sample.sampling.weights if weigh else sample.sampling.counts
    return np.bincount(places * size + sample.y.astype(np.intp), counts, levels * size).reshape(levels, size)


def level_shares(fit: Fit, predictor: Predictor) -> tuple[Array, Array, Array]:
    """The share with the event at each level, and its limits: Wilson's, a survey's, or none for clusters and sets."""
    design = fit.design.having(predictor)
    sampling = design.sample.sampling
    if sampling.survey:
        places, size = places_of(design, predictor), len(predictor.points)
        return weighted.shares_by(design.sample.y, places, size, sampling.survey, fit.equation.confidence)
    people, events = level_counts(design, predictor)
    critical = replace(fit.equation, df=np.inf).critical  # of the normal distribution, even after imputation
    return events / people, *wilson(events, people, critical if sampling.groups is None else np.nan)


def summary(values: Array, weights: Array) -> dict[str, float]:
    spread = Distribution.of(values, weights)
    quantiles = dict(zip(_QUANTILES, spread.quantiles(list(_QUANTILES.values())).tolist(), strict=True))
    return {"n": int(spread.total), "mean": spread.mean, "sd": spread.sd, **quantiles}


def _summary_of(values: Array, sampling: Sampling, rows: Array | slice) -> dict[str, float]:
    values, weights = values[rows], sampling.weights[rows]
    if sampling.survey is None:
        return summary(values, weights)
    spread = Distribution.of(values, weights)
    quantiles = dict(zip(_QUANTILES, weighted.quantiles(spread, list(_QUANTILES.values())).tolist(), strict=True))
    return {"n": len(values), "mean": spread.mean, "sd": weighted.sd(values, weights), **quantiles}


def group_labels(fit: Fit) -> tuple[str, ...]:
    """Of each value of the outcome. A category must not pass for the group of everyone."""
    if not fit.family.has(Trait.CATEGORIES):
        return ("no event", "event") if fit.family.has(Trait.BINARY) else ()
    outcome = fit.blueprint.outcome
    return tuple(f"{outcome.name}: {name}" if name == "all" else name for name in outcome.levels)


def _by_group(design: Design, predictor: Predictor, names: tuple[str, ...], weigh: bool) -> dict[str, Array]:
    each = dict(zip(names, category_counts(design, predictor, weigh).T, strict=True)) if names else {}
    return {"all": level_counts(design, predictor, weigh)[0], **each}


def describe(fit: Fit) -> pd.DataFrame:
    """Each predictor, in long form. `group` is "all", and for a binary outcome also "no event" and "event".

    An outcome of several categories has a group for each. In a survey `n` counts rows, and the rest is weighted.
    """
    names, rows = group_labels(fit), list[dict[str, Any]]()
    for predictor in fit.blueprint.predictors:
        design, groups = fit.design.having(predictor), dict[str, Any](all=slice(None))
        sample = design.sample
        groups |= {name: np.flatnonzero(sample.y == place) for place, name in enumerate(names)}
        named = {"term": predictor.name, "label": predictor.label}
        if not predictor.levels:
            values = design.inputs[predictor.expression]
            rows += [
                {**named, "level": None, "group": g, **_summary_of(values, sample.sampling, own)}
                for g, own in groups.items()
                if len(values[own])
            ]
            continue
        counts, weights = (_by_group(design, predictor, names, weigh) for weigh in (False, True))
        for place, point in enumerate(predictor.points):
            for group in groups:
                rows.append(
                    {
                        **named,
                        "level": predictor.shown(point),
                        "group": group,
                        "n": int(counts[group][place]),
                        "share": weights[group][place] / (weights[group].sum() or np.nan),
                    }
                )
            if not names:
                own = design.inputs[predictor.expression] == point
                rows[-1] |= _summary_of(sample.y, sample.sampling, own)  # of the outcome
    table = pd.DataFrame(rows, columns=["term", "label", "level", "group", "n", "share", "mean", "sd", *_QUANTILES])
    return table.assign(level=pd.Series([row["level"] for row in rows], dtype=object))


@dataclass(frozen=True, eq=False)
class Observed:
    """Unadjusted means in groups of about equal size, and a histogram of the predictor."""

    means: pd.DataFrame
    edges: Array
    people: Array


def observed(fit: Fit, predictor: Predictor) -> Observed:
    design = fit.design.having(predictor)
    x, sample = design.inputs[predictor.expression], design.sample
    spread = Distribution.of(x, sample.sampling.weights)
    bins = int(np.clip(spread.total // 30, 3, 10))
    cuts = spread.values[:-1] if len(spread.values) <= bins else np.unique(spread.quantiles(np.arange(1, bins) / bins))
    place = np.zeros(len(x), dtype=np.intp)
    for cut in cuts:  # faster than a binary search, for so few
        place += x > cut
    people, sums, totals = (np.bincount(place, sample.sampling.weights * each) for each in (1, sample.y, x))
    used = people > 0
    people, sums, centres = people[used], sums[used], totals[used] / people[used]
    counts, edges = np.histogram(spread.values, _edges(spread.values), weights=spread.counts)
    low, high = (
        wilson(sums, people, fit.equation.critical)
        if fit.family.has(Trait.BINARY, Trait.INDEPENDENT)
        else (np.nan, np.nan)
    )
    rows = np.bincount(place, sample.sampling.counts)[used]
    means = pd.DataFrame({"x": centres, "n": rows, "estimate": sums / people, "conf_low": low, "conf_high": high})
    return Observed(means, edges, counts)


def _edges(values: Array) -> Array:
    """Every bar spans as many recordable values, such as whole years. Otherwise even data look like a comb."""
    width = np.ptp(values)
    gaps = np.diff(values)
    step = gaps[gaps > 1e-6 * width].min(initial=width or 1)
    recordable = round(width / step) + 1
    if not np.allclose(gaps / step, np.round(gaps / step), rtol=0, atol=0.01) or recordable < _BARS // 4:
        return np.histogram_bin_edges(values, _BARS)
    each = math.ceil(recordable / _BARS)
    return np.asarray(values[0] + step * (each * np.arange(math.ceil(recordable / each) + 1) - 0.5))


def ruled(values: Array) -> tuple[Array, float]:
    """Values as whole steps above the lowest, and the step: too fine to see, but coarser than rounding noise."""
    low, high = values.min(), values.max()
    step = float(max((high - low) / _STEPS, 1e-11 * max(-low, high))) or 1.0
    return np.rint((values - low) / step).astype(np.int64), step


def thinned(x: Array, y: Array) -> list[Array]:
    """At most `SCATTER` points for a figure, whatever the order of the rows: the extremes, and an even spread."""
    if len(x) <= SCATTER:
        return [x, y]
    (across, x_step), (up, y_step), base = ruled(x), ruled(y), _STEPS + 1
    ends, even = np.r_[:25, -25:0], np.linspace(0, len(x) - 1, SCATTER - 100).astype(int)
    # A point is packed into one number, since sorting these is many times faster than ordering rows.
    by_x = np.sort(across * base + up)[np.append(ends, even)]
    up, across = np.divmod(np.sort(up * base + across)[ends], base)
    across, up = np.divmod(np.union1d(by_x, across * base + up), base)
    return [x.min() + x_step * across, y.min() + y_step * up]


def scatter(fit: Fit, predictor: Predictor, held: Mapping[Predictor, float]) -> list[Array]:
    """A predictor against the outcome, adjusted to the values at which the curve holds the others."""
    fit = fit.on_observed()
    x = fit.design.inputs[predictor.expression]
    x, residual = thinned(x, fit.sample.y - fit.fitted)
    inputs = {**fit.blueprint.typical(), **{p.expression: at for p, at in held.items()}, predictor.expression: x}
    return [x, fit.equation.linear_predictor(inputs, fit.blueprint.columns(inputs)) + residual]
