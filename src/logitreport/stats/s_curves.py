"""The numbers behind the S-curves: one for each predictor, and one for the whole model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..formula.blueprint import Predictor
from ..models.fit import Fit
from ..models.traits import Trait
from .calibration import calibration_points
from .describe import thinned
from .predict import grid_of
from .ranking import Ranking
from .standardize import Standardizer

_MANY_ROWS = 5_000  # above which a curve that takes a pass for each point has fewer points
_ENDS = np.array([0.005, 0.995])  # the probabilities between which an S is always drawn
_BARS = 60


def standardized_curve(
    standardizer: Standardizer, predictor: Predictor, held: Mapping[Predictor, float] = {}
) -> pd.DataFrame:
    """The mean prediction with everyone at each value: Stata's `margins, at()`, `avg_predictions` in marginaleffects.

    A linear model adds the interval for one person whose other predictors are average.
    """
    fit = standardizer.fit
    slow = len(fit.sample.y) > _MANY_ROWS and not standardizer.only_shifts(predictor, *held)
    grid = grid_of(predictor, 15 if slow else 61)
    means, spreads = standardizer.means(predictor, grid, held)
    low, high = standardizer.intervals(means, spreads)
    curve = pd.DataFrame({"x": grid, "estimate": means, "conf_low": low, "conf_high": high})
    if (spread := fit.equation.residual_sd) is not None:
        reach = fit.equation.critical * np.hypot(standardizer.around(means, spreads).std_error, spread)
        curve = curve.assign(prediction_low=means - reach, prediction_high=means + reach)
    return curve


def partial_residuals(standardizer: Standardizer, predictor: Predictor, held: Mapping[Predictor, float]) -> list[Array]:
    """A predictor against a continuous outcome, with the others' part in it replaced by their average."""
    fit = standardizer.fit.on_observed()
    x, residual = thinned(fit.design.inputs[predictor.expression], fit.sample.y - fit.fitted)
    return [x, standardizer.means(predictor, x, held)[0] + residual]


def curve_table(standardizer: Standardizer) -> pd.DataFrame:
    """Every predictor's curve or levels. A binary outcome's `estimate` is also named `probability`."""
    fit, names = standardizer.fit, ["term", "label", "value", "estimate", "conf_low", "conf_high"]
    curves = []
    for predictor in fit.blueprint.predictors:
        curve = standardized_curve(standardizer, predictor)
        values = pd.Series(list(map(predictor.shown, curve["x"])), dtype=object)
        curves.append(curve.assign(term=predictor.name, label=predictor.label, value=values)[names])
    table = pd.concat(curves, ignore_index=True) if curves else pd.DataFrame(columns=names)
    return table.assign(probability=table["estimate"]) if fit.family.has(Trait.BINARY) else table


@dataclass(frozen=True, eq=False, kw_only=True)
class ModelCurve:
    """The probability along the linear predictor `x`, with the events and non-events between each pair of `edges`.

    `groups` are Hosmer and Lemeshow's, each at the x of its mean prediction.
    """

    x: Array
    probability: Array
    edges: Array
    events: Array
    non_events: Array
    groups: pd.DataFrame


def model_curve(fit: Fit, ranking: Ranking) -> ModelCurve:
    link, counts, y = fit.family.kind.link, fit.sampling.weights, fit.sample.y
    first, last = link.forward(_ENDS)
    if fit.imputations:  # the ranking has every imputation's predictions
        counts, y = ranking.sampling.counts, ranking.y
    eta = (
        link.forward(ranking.probability.clip(1e-15, 1 - 1e-15))[ranking.place]
        if fit.imputations
        else fit.equation.averaged(fit.eta)
    )
    # A few extreme rows would squeeze the S into a step, so the end bars also hold whoever lies beyond them.
    low, high = np.clip(eta.min(), 3 * first, first), np.clip(eta.max(), last, 3 * last)
    x, edges, within = np.linspace(low, high, 161), np.linspace(low, high, _BARS + 1), np.clip(eta, low, high)
    events, non_events = (np.histogram(within, _BARS, (low, high), weights=counts * own)[0] for own in (y, 1 - y))
    groups = calibration_points(ranking)
    groups = groups.assign(x=link.forward(groups["expected"].to_numpy().clip(1e-15, 1 - 1e-15)).clip(low, high))
    return ModelCurve(
        x=x, probability=link.inverse(x), edges=edges, events=events, non_events=non_events, groups=groups
    )
