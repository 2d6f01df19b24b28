"""Performance on people whom the model has not seen: a holdout, or another data set."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.names import find, matches
from ..data.source import Source
from ..data.typed import group_codes
from ..errors import InputError
from ..formula.blueprint import Blueprint
from ..formula.expression import Inputs, column, columns_in, evaluate
from ..formula.newrows import read_rows
from ..formula.sample import Sample, counts_in, gather, split_trials
from ..formula.tokens import quoted
from ..formula.value import Table
from ..models.equation import Equation
from ..models.kinds import Trait
from ..models.likelihood import Likelihood, Recalibration, Rows
from ..models.solver import maximize
from ..options import Options
from .calibration import calibration_curve, calibration_points
from .classification import Classification, classification
from .discrimination import auc
from .ranking import Ranking
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Validation(Record):
    """`calibration_intercept` is calibration in the large: the slope is held at 1. `excluded` counts rows.

    `prediction_error` is the share classed wrongly at the cutoff, or for a linear model the root mean squared error.
    """

    n: int
    excluded: int
    prediction_error: float
    calibration_slope: float
    calibration_intercept: float
    events: int | None = None
    auc: float | None = None
    auc_low: float | None = None
    auc_high: float | None = None
    brier: float | None = None
    r_squared: float | None = None
    classification: Classification | None = None
    calibration_groups: pd.DataFrame | None = None
    calibration_curve: pd.DataFrame | None = None

    def _frames(self) -> list[pd.DataFrame]:
        return [
            super()._frames()[0].drop(index="classification", errors="ignore"),
            *(self.classification._frames() if self.classification else []),
        ]


def holdout(equation: Equation, sample: Sample, cutoff: float) -> Validation:
    """Rows with a level that the training rows lack cannot be predicted, and are counted as excluded."""
    raw = {}
    for variable in equation.blueprint.variables:
        own = sample.table.columns[variable.name]
        places = [variable.levels.index(level) if level in variable.levels else np.nan for level in own.variable.levels]
        raw[column(variable.name)] = np.array(places, dtype=float)[own.values.astype(np.intp)] if places else own.values
    inputs = {each.expression: evaluate(each.expression, raw) for each in equation.blueprint.inputs}
    eta = _eta(equation, inputs, len(sample.y))
    for each in equation.blueprint.inputs:
        eta[
            ~np.isfinite(inputs[each.expression]) if each.numeric else ~np.isin(inputs[each.expression], each.points)
        ] = np.nan
    return _performance(equation, eta, sample.y, sample.weights, sample.groups, cutoff, 0)


def external(equation: Equation, source: Source, options: Options, outcome: str | None = None) -> Validation:
    """The other data needs the model's columns, and those named by `weights` and `trials`."""
    equation.family.require(Trait.PREDICTS)
    rows = read_rows(_with_outcome(equation, source, options, outcome), source, options, with_outcome=True)
    assert rows.y is not None
    eta, y, weights = _eta(equation, rows.inputs, len(rows.y)), rows.y, np.ones(len(rows.y))
    if counts := options.weights or source.weight:
        weights = counts_in(source, counts, "weights")[rows.complete]
    clusters = None
    if options.cluster and matches(options.cluster, source.names):
        clusters = pd.factorize(
            group_codes(source, find(options.cluster, source.names))[rows.complete], use_na_sentinel=False
        )[0]
    excluded = int((~rows.complete).sum())
    if options.trials:
        trials = counts_in(source, options.trials, "trials")[rows.complete]
        used = np.flatnonzero(weights * trials > 0)
        excluded += len(y) - len(used)
        table = Table({}, (weights * trials)[used], source.rows[rows.complete][used])
        origin, y, weights = split_trials(y[used], trials[used], table, equation.blueprint.outcome.name)
        eta, clusters = eta[used][origin], None if clusters is None else clusters[used][origin]
    return _performance(equation, eta, y, weights, clusters, options.cutoff, excluded)


def _with_outcome(equation: Equation, source: Source, options: Options, name: str | None) -> Blueprint:
    """The outcome is read afresh if the user names it, or if the equation is a published one and has seen no data."""
    blueprint = equation.blueprint
    seen = all(v.levels or v.range for v in blueprint.variables if v.name in columns_in(blueprint.outcome.expression))
    if name is None and seen and options.event in (None, blueprint.outcome.event):
        return blueprint
    sample = gather(f"{quoted(name or blueprint.outcome.name)} ~ 1", source, options, equation.family.has(Trait.BINARY))
    own = tuple(each.variable for each in sample.table.columns.values())
    return replace(
        blueprint,
        outcome=sample.outcome,
        variables=(*(v for v in blueprint.variables if v.name not in sample.table.columns), *own),
    )


def _eta(equation: Equation, inputs: Inputs, rows: int) -> Array:
    return equation.estimable_predictor(inputs, equation.blueprint.columns(inputs, rows=rows))


def _performance(
    equation: Equation, eta: Array, y: Array, weights: Array, clusters: Array | None, cutoff: float, excluded: int
) -> Validation:
    used = np.isfinite(eta) & (weights > 0)
    eta, y, weights, excluded = eta[used], y[used], weights[used], excluded + int((~used).sum())
    if len(np.unique(y)) < 2:
        raise InputError(
            f"The {len(y):,} complete rows do not have both outcomes, so nothing can be validated on them."
        )
    family, link = equation.family, equation.family.kind.link
    unit = 1.0 if family.has(Trait.BINARY) else float(y.std())
    line = maximize(Recalibration(link, eta[None] / unit, y / unit, weights), np.array([0.0, 1.0]))
    level = maximize(Likelihood(Rows(link, np.ones((1, len(y))), y / unit, weights[None], eta / unit)), np.zeros(1))
    slope = float(line.theta[0, 1]) if line.converged[0] and np.ptp(eta) > 0 else np.nan
    shared = (slope, float(level.theta[0, 0] * unit) if level.converged[0] else np.nan)
    error, people = float(np.average((y - link.inverse(eta)) ** 2, weights=weights)), int(weights.sum())
    if family.has(Trait.CONTINUOUS):
        variance = np.average((y - np.average(y, weights=weights)) ** 2, weights=weights)
        return Validation(people, excluded, error**0.5, *shared, r_squared=float(1 - error / variance))
    groups = None if clusters is None else np.unique(clusters[used], return_inverse=True)[1]
    ranking = Ranking.of(y, link.inverse(eta), weights, groups, equation.confidence)
    area, table = auc(ranking), classification(ranking, cutoff, family.has(Trait.POPULATION))
    return Validation(
        people,
        excluded,
        1 - table.accuracy,
        *shared,
        int(weights @ y),
        area.estimate,
        area.conf_low,
        area.conf_high,
        error,
        classification=table,
        calibration_groups=calibration_points(ranking),
        calibration_curve=calibration_curve(ranking),
    )
