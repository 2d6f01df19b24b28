"""The sample, before any model: each predictor by outcome, and the raw data behind a curve."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array, Distribution
from ..formula.blueprint import Predictor
from ..formula.design import Design
from ..models.fit import Fit
from ..models.kinds import Trait
from .ranking import wilson

_QUANTILES = {"p5": 0.05, "q1": 0.25, "median": 0.5, "q3": 0.75, "p95": 0.95}
SCATTER = 1_500  # points that a figure draws


def places_of(design: Design, predictor: Predictor) -> Array:
    """The place of each row's level."""
    order = np.argsort(predictor.points)
    values = design.inputs[predictor.expression]
    if predictor.points == tuple(range(len(order))):
        return values.astype(np.intp)
    return np.asarray(order[np.searchsorted(np.array(predictor.points)[order], values)])


def level_counts(design: Design, predictor: Predictor) -> tuple[Array, Array]:
    """The people at each level, and the sum of their outcomes."""
    sample, places, size = design.sample, places_of(design, predictor), len(predictor.points)
    return np.bincount(places, sample.weights, size), np.bincount(places, sample.weights * sample.y, size)


def summary(values: Array, weights: Array) -> dict[str, float]:
    spread = Distribution.of(values, weights)
    quantiles = dict(zip(_QUANTILES, spread.quantiles(list(_QUANTILES.values())).tolist(), strict=True))
    return {"n": int(spread.total), "mean": spread.mean, "sd": spread.sd, **quantiles}


def describe(fit: Fit) -> pd.DataFrame:
    """A paper's Table 1, in long form. `group` is "all", and for a binary outcome also "no event" and "event"."""
    design, sample, binary = fit.design, fit.sample, fit.family.has(Trait.BINARY)
    groups: dict[str, Any] = {"all": slice(None)}
    if binary:
        groups |= {"no event": np.flatnonzero(sample.y == 0), "event": np.flatnonzero(sample.y)}
    rows: list[dict[str, Any]] = []
    for predictor in fit.blueprint.predictors:
        named = {"term": predictor.name, "label": predictor.label}
        if not predictor.levels:
            values = design.inputs[predictor.expression]
            rows += [
                {**named, "level": None, "group": g, **summary(values[own], sample.weights[own])}
                for g, own in groups.items()
            ]
            continue
        people, sums = level_counts(design, predictor)
        counts = {"all": people, "no event": people - sums, "event": sums}
        for place, point in enumerate(predictor.points):
            for group in groups:
                count = counts[group][place]
                rows.append(
                    {
                        **named,
                        "level": predictor.shown(point),
                        "group": group,
                        "n": int(count),
                        "share": count / counts[group].sum(),
                    }
                )
            if not binary:
                own = design.inputs[predictor.expression] == point
                rows[-1] |= summary(sample.y[own], sample.weights[own])  # of the outcome
    table = pd.DataFrame(rows, columns=["term", "label", "level", "group", "n", "share", "mean", "sd", *_QUANTILES])
    return table.assign(level=pd.Series([row["level"] for row in rows], dtype=object))


@dataclass(frozen=True, eq=False)
class Observed:
    """Unadjusted means in groups of about equal size, and a histogram of the predictor."""

    means: pd.DataFrame
    edges: Array
    people: Array


def observed(fit: Fit, predictor: Predictor) -> Observed:
    x, sample = fit.design.inputs[predictor.expression], fit.sample
    spread = Distribution.of(x, sample.weights)
    bins = int(np.clip(spread.total // 30, 3, 10))
    cuts = spread.values[:-1] if len(spread.values) <= bins else np.unique(spread.quantiles(np.arange(1, bins) / bins))
    place = np.zeros(len(x), dtype=np.intp)
    for cut in cuts:  # faster than a binary search, for so few
        place += x > cut
    people, sums, totals = (np.bincount(place, sample.weights * each) for each in (1, sample.y, x))
    used = people > 0
    people, sums, centres = people[used], sums[used], totals[used] / people[used]
    counts, edges = np.histogram(spread.values, 40, weights=spread.counts)
    low, high = (
        wilson(sums, people, fit.equation.critical)
        if fit.family.has(Trait.BINARY, Trait.INDEPENDENT)
        else (np.nan, np.nan)
    )
    means = pd.DataFrame({"x": centres, "n": people, "estimate": sums / people, "conf_low": low, "conf_high": high})
    return Observed(means, edges, counts)


def thinned(*columns: Array) -> list[Array]:
    """At most `SCATTER` rows for a figure: the extremes of each column, and an even spread of the rest."""
    if len(columns[0]) <= SCATTER:
        return list(columns)
    extremes = [np.argpartition(each, (25, -25))[np.r_[:25, -25:0]] for each in columns]
    rows = np.union1d(
        np.concatenate(extremes), np.linspace(0, len(columns[0]) - 1, SCATTER - 50 * len(columns)).astype(int)
    )
    return [each[rows] for each in columns]


def scatter(fit: Fit, predictor: Predictor) -> list[Array]:
    """A predictor against the outcome, adjusted to the values at which the curve holds the others."""
    x = fit.design.inputs[predictor.expression]
    x, residual = thinned(x, fit.sample.y - fit.fitted)
    inputs = {**fit.blueprint.typical(), predictor.expression: x}
    return [x, fit.equation.linear_predictor(inputs, fit.blueprint.columns(inputs)) + residual]
