"""The standardized probability of each category of an ordinal or multinomial outcome.

It is the mean prediction with everyone at one value of a predictor: `margins` in Stata, `avg_predictions` in R's
marginaleffects. Intervals are by the delta method, on the logit scale.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import TILE, Array
from ..formula.blueprint import Predictor
from ..formula.design import Design
from ..formula.expression import Expression, Inputs
from ..models.fit import Fit
from ..models.influence import linearized
from .alike import pooled_rows
from .category_fit import crossed
from .describe import places_of
from .predict import grid_of
from .standardize import Risk, Standardizer, compared_levels

CURVE_ROWS = 10_000  # above which a curve averages over an even spread of so many


@dataclass(frozen=True, eq=False)
class Shares:
    standardizer: Standardizer
    _known: dict[object, tuple[Array, Array]] = field(default_factory=dict)  # the table and the figures share them

    @property
    def categories(self) -> tuple[str, ...]:
        return self.standardizer.fit.blueprint.outcome.levels

    def means(self, predictor: Predictor, values: Array, held: Mapping[Predictor, float] = {}) -> tuple[Array, Array]:
        """Categories by values, and their spreads."""
        key, shape = (predictor, values.tobytes(), tuple(held.items())), (len(self.categories), len(values))
        if key not in self._known:
            means, spreads = self.standardizer.estimated(lambda each: _means(each.fit, predictor, values, held))
            self._known[key] = means.reshape(shape), spreads.reshape(*shape, -1)
        return self._known[key]

    def curve(self, predictor: Predictor, held: Mapping[Predictor, float] = {}, above: bool = False) -> pd.DataFrame:
        """Each `outcome`'s probability along `x`; or, if `above`, that of each but the lowest, or any higher."""
        grid, categories = grid_of(predictor, 21), self.categories
        means, spreads = self.means(predictor, grid, held)
        if above:
            means, spreads = (np.cumsum(each[::-1], axis=0)[-2::-1] for each in (means, spreads))
        means, spreads = means.ravel(), spreads.reshape(means.size, -1)
        low, high = self.standardizer.intervals(means, spreads)
        columns = {"x": np.tile(grid, len(categories) - above), "outcome": np.repeat(categories[above:], len(grid))}
        return pd.DataFrame({**columns, "estimate": means, "conf_low": low, "conf_high": high})

    def table(self) -> pd.DataFrame:
        """Every predictor's curves or levels."""
        names, curves = ["term", "label", "value", "outcome", "estimate", "conf_low", "conf_high"], []
        for predictor in self.standardizer.fit.blueprint.predictors:
            curve = self.curve(predictor)
            values = pd.Series(list(map(predictor.shown, curve["x"])), dtype=object)
            curves.append(curve.assign(term=predictor.name, label=predictor.label, value=values)[names])
        table = pd.concat(curves, ignore_index=True) if curves else pd.DataFrame(columns=names)
        return table.assign(probability=table["estimate"])

    def compared(self, predictors: Sequence[Predictor]) -> list[Risk]:
        """Each category's probability at each level, with its difference and ratio from that at the reference."""
        return [
            replace(row, outcome=category)
            for predictor in predictors
            if predictor.levels
            for category, risks, spreads in zip(
                self.categories, *self.means(predictor, np.array(predictor.points)), strict=True
            )
            for row in compared_levels(self.standardizer, predictor, risks, spreads, named=False)
        ]


def by_category(design: Design, predictors: Sequence[Predictor]) -> tuple[Array, Array]:
    """The people, and their weight, at every combination of these predictors' levels by category, as observed."""
    design, sizes = design.having(*predictors), [len(p.levels) for p in predictors]
    cells, sample = np.ravel_multi_index([places_of(design, p) for p in predictors], sizes), design.sample
    shape = int(np.prod(sizes)), len(sample.outcome.levels)
    return crossed(cells, sample.y, sample.sampling.counts, shape), crossed(
        cells, sample.y, sample.sampling.weights, shape
    )


def observed(design: Design, predictors: Sequence[Predictor]) -> pd.DataFrame:
    """The `n` in each category at each level, and their `share` of it, weighted in a survey. Nothing is imputed."""
    rows, categories = [], design.blueprint.outcome.levels
    for predictor in (p for p in predictors if p.levels):
        counts, weights = by_category(design, [predictor])
        rows += [
            (predictor.name, predictor.label, level.label, category, int(n), weight / own.sum())
            for level, people, own in zip(predictor.levels, counts, weights, strict=True)
            if people.any()
            for category, n, weight in zip(categories, people, own, strict=True)
        ]
    return pd.DataFrame(rows, columns=["term", "label", "level", "outcome", "n", "share"])


def _spread_of_rows(fit: Fit) -> tuple[Array, Array]:
    """Rows at even steps of weight along the sum of their linear predictors, and what each then weighs."""
    order = np.argsort(fit.eta.sum(axis=0), kind="stable")
    through = np.cumsum(fit.sampling.weights[order])
    rows, times = np.unique(
        np.searchsorted(through, (np.arange(CURVE_ROWS) + 0.5) / CURVE_ROWS * through[-1]), return_counts=True
    )
    return order[rows], times / CURVE_ROWS


def _by_shifts(fit: Fit, predictors: Sequence[Predictor], values: Inputs) -> tuple[Array, Array]:
    """An ordinal model's linear predictors differ only by its thresholds, so rows can be pooled by the first."""
    equation, blueprint, form, weights = fit.equation, fit.blueprint, fit.family.kind.form, fit.sampling.weights
    assert form is not None
    own = sorted({place for each in predictors for place in blueprint.involving(each)})
    slopes = equation.coefficients[equation.places[0, own]]
    points, sizes, sums = pooled_rows(
        fit.eta[0] - slopes @ fit.design.columns[own], weights / weights.sum(), fit.design.columns
    )
    columns, cuts = blueprint.columns(values, [blueprint.parameters[at] for at in own]), fit.eta[:, :1] - fit.eta[0, 0]
    means = np.zeros((len(cuts) + 1, columns.shape[1]))
    parts = np.zeros((*means.shape, *equation.places.shape))
    for place, column in enumerate(columns.T):
        sums[:, own] = np.outer(sizes, column)
        with np.errstate(invalid="ignore"):
            eta = cuts + points + slopes @ column
            means[:, place], parts[:, place] = form.probabilities(eta) @ sizes, form.slopes(eta) @ sums
    spreads = equation.spread(equation.layout.gathered(parts).reshape(means.size, -1))
    return means.ravel(), np.where(np.isnan(means.reshape(-1, 1)), np.nan, spreads)


def _means(fit: Fit, predictor: Predictor, values: Array, held: Mapping[Predictor, float]) -> tuple[Array, Array]:
    equation, blueprint, form = fit.equation, fit.blueprint, fit.family.kind.form
    assert form is not None
    if not predictor.levels and form.shared and Standardizer(fit).only_shifts(predictor, *held):
        return _by_shifts(fit, [predictor, *held], {p.expression: x for p, x in (*held.items(), (predictor, values))})
    rows, weights = np.arange(len(fit.sample.y)), fit.sampling.weights / fit.sampling.weights.sum()
    if not predictor.levels and len(rows) > CURVE_ROWS:
        rows, weights = _spread_of_rows(fit)
    own = sorted({place for each in (predictor, *held) for place in blueprint.involving(each)})
    moved, coefficients = [blueprint.parameters[place] for place in own], equation.coefficients[equation.places[:, own]]
    means = np.zeros((len(coefficients) + 1, len(values)))
    parts = np.zeros((*means.shape, *equation.places.shape))
    each = np.zeros((*means.shape, len(rows) if predictor.levels and fit.sampling.survey else 0))
    length = max(4 * TILE // len(coefficients) ** 2, 1024)
    for block in (slice(start, start + length) for start in range(0, len(rows), length)):
        columns, inputs = fit.design.columns[:, rows[block]], dict[Expression, Any]()
        inputs |= {expression: values[rows[block]] for expression, values in fit.design.inputs.items()}
        rest, inputs = (
            fit.eta[:, rows[block]] - coefficients @ columns[own],
            inputs | {p.expression: x for p, x in held.items()},
        )
        for place, value in enumerate(values):
            inputs[predictor.expression] = value
            columns[own] = blueprint.columns(inputs, moved, rows=columns.shape[1])
            with np.errstate(invalid="ignore"):
                eta = rest + coefficients @ columns[own] + (np.nan if blueprint.unsupported((1, inputs)).any() else 0)
                shares = form.probabilities(eta)
                means[:, place] += shares @ weights[block]
                slopes = (form.slopes(eta) * weights[block]).reshape(-1, columns.shape[1])
                parts[:, place] += (slopes @ columns.T).reshape(len(means), *equation.places.shape)
            if each.size:
                each[:, place, block] = shares
    gradients = equation.layout.gathered(parts).reshape(means.size, -1)
    direct = list((each - means[:, :, None]).reshape(means.size, -1) * weights) if each.size else []
    spreads = linearized(fit, gradients, direct) if direct else equation.spread(gradients)
    return means.ravel(), np.where(np.isnan(means.reshape(-1, 1)), np.nan, spreads)
