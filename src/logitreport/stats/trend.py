"""Tests for a trend across ordered levels."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..data.arrays import Array, Distribution
from ..errors import InputError
from ..formula.bands import banded_number
from ..formula.blueprint import Blueprint, Parameter, Piece, Predictor
from ..formula.design import Design
from ..formula.outcome import UNKNOWN
from ..models.fit import Fit
from ..models.fitting import refit
from ..models.hypotheses import tests
from ..models.study import Study
from .describe import places_of
from .rerun import written

_COLUMNS = ["term", "label", "scored_by", "scores", "estimate", "std_error", "p_value"]


def trends(study: Study, fit: Fit) -> pd.DataFrame:
    """The model again with a predictor's levels replaced by one score, and the test of that score's coefficient.

    A band of a number scores its median, and any other level its rank: `glm(y ~ as.integer(x) + ...)` in R.
    """
    named, rows = named_for_trend(study), []
    for predictor in fit.blueprint.predictors:
        banded = banded_number(predictor.expression) is not None
        if _obstacle(predictor, fit.blueprint) or not (banded or predictor.name in named):
            continue
        scores = _scores(fit.design, predictor)
        try:
            tested = _tested(refit(fit, _scored(fit, predictor, scores), study.options), predictor)
        except InputError as error:
            if predictor.name in named:
                raise error.within(f"In the option 'trend', at '{predictor.name}'", "trend") from None
            continue
        rows.append((predictor.name, predictor.label, "median" if banded else "rank", scores.tolist(), *tested))
    return pd.DataFrame(rows, columns=_COLUMNS)


def named_for_trend(study: Study) -> set[str]:
    """The predictors that the option `trend` names. Selection may have removed some."""
    blueprint, names = study.candidates.blueprint.unnested, set()
    for name in study.options.trend:
        try:
            predictor = blueprint.predictor(name)
        except InputError as error:
            raise error.within("In the option 'trend'", "trend") from None
        if obstacle := _obstacle(predictor, blueprint):
            raise InputError(f"The option 'trend' names '{name}', which {obstacle}")
        names.add(predictor.name)
    return names


def _obstacle(predictor: Predictor, blueprint: Blueprint) -> str:
    if not predictor.levels:
        return (
            "is in the model as a number. For a trend across groups, write it in the formula with C(), cut() or "
            "quantiles()."
        )
    if len(predictor.levels) < 3:
        return "has only two levels, so its own p-value is the test. A trend needs three or more: leave it out."
    if unknown := [own.label for own in predictor.levels if UNKNOWN.fullmatch(own.label) and not own.label.isdecimal()]:
        return f"has the level '{unknown[0]}', which has no place in an order. Declare it in the option 'missing'."
    if blueprint.modifiers(predictor):
        return "is in an interaction, so it has no single trend. Leave it out of the option, or drop the interaction."
    return ""


def _scores(design: Design, predictor: Predictor) -> Array:
    if (number := banded_number(predictor.expression)) is None:
        return np.arange(1.0, len(predictor.levels) + 1)
    design = design.having(predictor)
    dataset, places = design.sample.dataset, places_of(design, predictor)
    values, bands = dataset.values(number, predictor.name), (places == i for i in range(len(predictor.levels)))
    return np.array([Distribution.of(values[own], dataset.weights[own]).quantiles(0.5) for own in bands])


def _scored(fit: Fit, predictor: Predictor, scores: Array) -> Design:
    """The score comes last, so that it is the one to go if it repeats other columns."""
    pairs = zip(predictor.points, scores.tolist(), strict=True)
    score = ("+", *(("*", own, ("is", predictor.expression, point)) for point, own in pairs))
    others = (parameter for parameter in written(fit) if predictor.name not in parameter.predictors)
    last = Parameter((Piece(score, predictor.name, predictor.label),), (predictor.name,))
    return fit.design.recoded(replace(fit.blueprint, parameters=(*others, last), aliases=()))


def _tested(fit: Fit, predictor: Predictor) -> tuple[float, float, float]:
    if not fit.blueprint.involving(predictor):
        raise InputError("Its score repeats other terms, so it has no trend of its own. Leave it out of the option.")
    last = np.eye(len(fit.blueprint.parameters))[-1:]
    if len(fit.equation.outcomes) > 1:  # one test of every category's slope
        return np.nan, np.nan, tests(fit, [(last, last[:0])])[0].p_value
    own = fit.intervals(fit.equation.layout.lifted(last))
    return float(own.estimate[0]), float(own.std_error[0]), float(own.p_value[0])
