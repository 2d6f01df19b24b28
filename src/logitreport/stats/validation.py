"""Performance on people whom the model has not seen: a holdout, or another data set."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.codes import group_column
from ..data.conform import conform
from ..data.doubt import Doubt
from ..data.instructions import instructions
from ..data.names import find, matches
from ..data.source import Source
from ..data.stacked import unstacked
from ..data.terms import quoted
from ..data.weights import weight_column
from ..errors import InputError
from ..formula.blueprint import Blueprint, Outcome
from ..formula.complete import TRIAL_LEVELS, complete_cases, split_trials
from ..formula.eligible import counts_in, eligible_rows
from ..formula.expression import Expression, Inputs, column, columns_in, evaluate
from ..formula.newrows import read_rows
from ..formula.sample import Sample
from ..formula.subset import Condition, restrict
from ..formula.surveyed import survey_of
from ..formula.value import Dataset
from ..models.equation import Equation
from ..models.recalibration import Recalibrator
from ..models.study import Study
from ..models.traits import Trait
from ..options import Options
from ..sampling import Sampling
from .calibration import calibration_band, calibration_points
from .classification import Classification, classification, decision_curve
from .discrimination import auc, roc
from .ranking import Ranking
from .record import Record, with_limits


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Validation(Record):
    """`calibration_intercept` is calibration in the large: the slope is held at 1. `excluded` counts rows.

    `prediction_error` is the share classed wrongly at the cutoff, or for a linear model the root mean squared error.
    The calibration's limits are Wald's, cluster-robust with clusters. `no_slope` says why there is no slope.
    `observed_expected` is the events over the sum of the predictions; see `ratio_of_means` for its limits.
    `doubts` are readings of the file that should be checked. `design` is "survey" or "clusters" if allowed for.
    """

    n: int
    excluded: int
    prediction_error: float
    mean_observed: float
    mean_predicted: float
    calibration_slope: float
    calibration_slope_low: float
    calibration_slope_high: float
    calibration_intercept: float
    calibration_intercept_low: float
    calibration_intercept_high: float
    outside_subset: int = 0
    design: str | None = None
    no_slope: str | None = None
    doubts: tuple[Doubt, ...] | None = None
    outcome_sd: float | None = None
    events: int | None = None
    auc: float | None = None
    auc_low: float | None = None
    auc_high: float | None = None
    brier: float | None = None
    brier_low: float | None = None
    brier_high: float | None = None
    observed_expected: float | None = None
    observed_expected_low: float | None = None
    observed_expected_high: float | None = None
    r_squared: float | None = None
    r_squared_low: float | None = None
    r_squared_high: float | None = None
    rmse_low: float | None = None
    rmse_high: float | None = None
    classification: Classification | None = None
    calibration_groups: pd.DataFrame | None = None
    calibration_curve: pd.DataFrame | None = None
    roc_curve: pd.DataFrame | None = None
    decision_curve: pd.DataFrame | None = None

    def _frames(self) -> list[pd.DataFrame]:
        return [
            super()._frames()[0].drop(index="classification", errors="ignore"),
            *(self.classification._frames() if self.classification else []),
        ]


@dataclass(frozen=True, eq=False, kw_only=True)
class Predicted:
    """The rows that a model can be tested on: its linear predictor, and their numbers in the data."""

    eta: Array
    y: Array
    sampling: Sampling
    rows: Array
    excluded: int


@dataclass(frozen=True, eq=False, kw_only=True)
class NewSample(Predicted):
    """Of other data. The counts are of rows."""

    inputs: Mapping[Expression, Array]
    outcome: Outcome
    rows_read: int
    conditions: tuple[Condition, ...]
    incomplete: int
    missing: Mapping[str, int]  # by the column's label
    doubts: tuple[Doubt, ...]


def holdout(equation: Equation, sample: Sample, cutoff: float) -> Validation:
    return performance(equation, predicted_holdout(equation, sample), cutoff)


def predicted_holdout(equation: Equation, sample: Sample) -> Predicted:
    """Rows with a level that the training rows lack cannot be predicted, and are counted as excluded."""
    raw = {column(v.name): sample.dataset.columns[v.name].coded_as(v).values for v in equation.blueprint.variables}
    inputs = {each.expression: evaluate(each.expression, raw) for each in equation.blueprint.inputs}
    eta = _eta(equation, inputs, len(sample.y))
    for each in equation.blueprint.inputs:
        eta[
            ~np.isfinite(inputs[each.expression]) if each.numeric else ~np.isin(inputs[each.expression], each.points)
        ] = np.nan
    kept = np.isfinite(eta) & (sample.sampling.counts > 0)
    return Predicted(
        eta=eta[kept],
        y=sample.y[kept],
        sampling=sample.sampling.take(kept),
        rows=sample.dataset.rows[kept],
        excluded=int((~kept).sum()),
    )


def judged(equation: Equation, sample: NewSample, cutoff: float) -> Validation:
    tested = performance(equation, sample, cutoff)
    outside = sum(condition.excluded for condition in sample.conditions)
    return replace(tested, outside_subset=outside, doubts=sample.doubts or None)


def external_options(study: Study) -> Options:
    """For reading `validation_data`, to which the sheet, table and event of the first data do not apply."""
    return replace(study.options, sheet=None, table=None, event=None, cluster=study.cluster)


def for_columns(options: Options, names: tuple[str, ...]) -> Options:
    """Without what is said of columns that the other data lack."""
    return replace(
        options,
        valid={key: cells for key, cells in options.valid.items() if matches(key, names)},
        levels={key: cells for key, cells in options.levels.items() if matches(key, names)},
    )


def predicted_external(equation: Equation, source: Source, options: Options, outcome: str | None = None) -> NewSample:
    """The other data needs the model's columns, and those named by `weights` and `trials`. A survey's are optional."""
    equation.family.require(Trait.PREDICTS)
    told = instructions(source, options, strict=False)
    naming = [*(v.name for v in equation.blueprint.variables if v.levels), *filter(None, [options.cluster])]
    codes = [place for name in naming for place in matches(name, source.names)]
    surveyed = options.survey_weights and matches(options.survey_weights, source.names)
    whole, survey = source, survey_of(source, options, told)[0] if surveyed else None
    source, conditions = restrict(source, options.subset, told, codes)
    source = unstacked(source, options, validating=True)
    options = replace(options, subset=(), impute=0, survey_weights=None)
    blueprint = _with_outcome(equation, source, options, outcome)
    rows = read_rows(blueprint, source, options, with_outcome=True)
    assert rows.y is not None
    eta, y, weights = _eta(equation, rows.inputs, len(rows.y)), rows.y, np.ones(len(rows.y))
    if counts := weight_column(source, options):
        weights = counts_in(source, counts, "weights", options)[rows.complete]
    if survey:
        survey = survey.take(np.searchsorted(whole.rows, source.rows[rows.complete]))
        weights = weights * (survey.given > 0)
    clusters = None
    if options.cluster and matches(options.cluster, source.names) and not survey:
        place = find(options.cluster, source.names)
        groups = group_column(source, place, told[place]).values
        clusters = pd.factorize(groups[rows.complete], use_na_sentinel=False)[0]
        clusters = clusters if clusters.any() else None  # within one centre, nothing varies between centres
    incomplete, places = int((~rows.complete).sum()), np.arange(len(y))
    excluded = incomplete
    if options.trials:
        trials = counts_in(source, options.trials, "trials", options)[rows.complete]
        used = np.flatnonzero(weights * trials > 0)
        excluded += len(y) - len(used)
        dataset = Dataset({}, (weights * trials)[used], source.rows[rows.complete][used])
        origin, y, weights = split_trials(y[used], trials[used], dataset, equation.blueprint.outcome.name)
        places = used[origin]
    sampling = Sampling(counts=weights, clusters=None if clusters is None else clusters[places], survey=survey)
    kept = np.isfinite(eta[places]) & (weights > 0)
    return NewSample(
        eta=eta[places[kept]],
        y=y[kept],
        sampling=sampling.take(kept),
        rows=source.rows[rows.complete][places[kept]],
        inputs={key: values[places[kept]] for key, values in rows.inputs.items()},
        outcome=blueprint.outcome,
        rows_read=len(whole.rows),
        conditions=tuple(conditions),
        incomplete=incomplete,
        missing=_missing(blueprint, source, options) if incomplete else {},
        excluded=excluded + int((~kept).sum()),
        doubts=rows.doubts,
    )


def _missing(blueprint: Blueprint, source: Source, options: Options) -> dict[str, int]:
    told = instructions(source, options, strict=False)
    needed = columns_in(blueprint.outcome.expression, *(each.expression for each in blueprint.inputs))
    columns = (conform(source, v, told[find(v.name, source.names)]) for v in blueprint.variables if v.name in needed)
    return {own.variable.label: count for own in columns if (count := int(np.isnan(own.values).sum()))}


def _with_outcome(equation: Equation, source: Source, options: Options, name: str | None) -> Blueprint:
    """The outcome is read afresh if the user names it, if it now counts events, or if the equation has seen no data."""
    blueprint = equation.blueprint
    seen = all(v.levels or v.range for v in blueprint.variables if v.name in columns_in(blueprint.outcome.expression))
    counted = bool(options.trials) and blueprint.outcome.levels != TRIAL_LEVELS
    if name is None and seen and not counted and options.event in (None, blueprint.outcome.event):
        return blueprint
    options = for_columns(options, source.names)
    eligible = eligible_rows(f"{quoted(name or blueprint.outcome.name)} ~ 1", source, options)
    sample = complete_cases(eligible, options, equation.family.kind.read_outcome)
    own = tuple(each.variable for each in sample.dataset.columns.values())
    return replace(
        blueprint,
        outcome=sample.outcome,
        variables=(*(v for v in blueprint.variables if v.name not in sample.dataset.columns), *own),
    )


def _eta(equation: Equation, inputs: Inputs, rows: int) -> Array:
    return equation.averaged(equation.estimable_predictor(inputs, equation.blueprint.columns(inputs, rows=rows)))


def design_of(sampling: Sampling) -> str | None:
    return "survey" if sampling.survey else None if sampling.independent else "clusters"


def performance(equation: Equation, rows: Predicted, cutoff: float) -> Validation:
    eta, y, sampling = rows.eta, rows.y, rows.sampling
    if len(np.unique(y)) < 2:
        raise InputError(
            f"The {len(y):,} complete rows do not have both outcomes, so nothing can be validated on them."
        )
    family, link = equation.family, equation.family.kind.link
    predicted, observed = link.inverse(eta), sampling.mean(y)
    squares, critical = (y - predicted) ** 2, _critical(equation, sampling)
    error, error_low, error_high = ratio_of_means(squares, np.ones(len(y)), sampling, critical)
    shared: dict[str, Any] = {
        "n": int(sampling.people),
        "excluded": rows.excluded,
        "design": design_of(sampling),
        "mean_observed": observed,
        "mean_predicted": sampling.mean(predicted),
        **calibration_line(equation, eta, y, sampling),
    }
    if family.has(Trait.CONTINUOUS):
        unexplained, least, most = ratio_of_means(squares, (y - observed) ** 2, sampling, critical)
        return Validation(
            **shared,
            **with_limits("r_squared", (1 - unexplained, 1 - most, 1 - least)),
            prediction_error=error**0.5,
            rmse_low=error_low**0.5,
            rmse_high=error_high**0.5,
            outcome_sd=sampling.mean((y - observed) ** 2) ** 0.5,
        )
    shared |= with_limits("brier", (error, error_low, min(error_high, 1)))
    if family.has(Trait.POPULATION):
        shared |= with_limits("observed_expected", ratio_of_means(y, predicted, sampling, critical))
    ranking = Ranking.of(y, predicted, sampling, equation.confidence)
    area, table = auc(ranking), classification(ranking, cutoff, family.has(Trait.POPULATION))
    return Validation(
        **shared,
        prediction_error=1 - table.accuracy,
        events=int(sampling.counts @ y),
        auc=area.estimate,
        auc_low=area.conf_low,
        auc_high=area.conf_high,
        classification=table,
        calibration_groups=calibration_points(ranking),
        calibration_curve=calibration_band(ranking),
        roc_curve=roc(ranking),
        decision_curve=decision_curve(ranking) if family.has(Trait.POPULATION) else None,
    )


def calibration_line(equation: Equation, eta: Array, y: Array, sampling: Sampling) -> dict[str, Any]:
    """The outcome regressed on the linear predictor, and on a constant with the linear predictor as an offset."""
    binary = equation.family.has(Trait.BINARY)
    line = Recalibrator(family=equation.family, sampling=sampling, y=y, eta=eta)
    slope, reason = np.full(3, np.nan), None
    if np.ptp(eta) <= 1e-12 * np.abs(eta).max():
        reason = "every prediction is the same"
    elif binary and (eta[y == 1].min() >= eta[y == 0].max() or eta[y == 1].max() <= eta[y == 0].min()):
        reason = "the predictions separate the events from the non-events"
    else:
        slope = line.slope(equation)
        reason = "its fit did not converge" if np.isnan(slope[0]) else None
    named = with_limits("calibration_slope", slope) | with_limits("calibration_intercept", line.intercept(equation))
    return {**named, "no_slope": reason}


def _critical(equation: Equation, sampling: Sampling) -> float:
    return replace(equation, df=sampling.survey.df if sampling.survey else np.inf).critical


def ratio_of_means(top: Array, bottom: Array, sampling: Sampling, critical: float) -> tuple[float, float, float]:
    """With limits by the delta method on the log scale. The standard error is that of R's `survey::svyratio`."""
    above, below = sampling.mean(top), sampling.mean(bottom)
    if not (above > 0 and below > 0):
        return above / below if below else np.nan, np.nan, np.nan
    scores = sampling.weights * (top / above - bottom / below) / sampling.weights.sum()
    variance = float(sampling.score_variance(np.ones((1, len(top))), scores)[0, 0])
    if sampling.independent:
        variance *= sampling.people / (sampling.people - 1)
    reach = np.exp(critical * np.sqrt(variance)) if variance > 1e-24 else np.nan
    return above / below, float(above / below / reach), float(above / below * reach)
