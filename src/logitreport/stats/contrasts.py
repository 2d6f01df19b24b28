"""The one mechanism behind every effect: move some predictors, hold the rest, and difference the design's rows.

Moving one predictor gives its effect. Moving two gives a difference of differences, which is their interaction.
This holds however the formula coded them.
"""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..data.arrays import Array
from ..data.column import Cell
from ..formula.blueprint import Blueprint, Predictor
from ..formula.expression import Expression, Inputs
from ..models.equation import Equation, Estimator, Intervals

At = Mapping[str, Sequence[float]]


@dataclass(frozen=True, eq=False)
class Move:
    expression: Expression
    start: Any
    end: Any


def difference(blueprint: Blueprint, moves: Sequence[Move], held: Inputs) -> Array:
    """One contrast for each element of the moves' values. One that the data cannot support is NaN."""
    base = {**blueprint.typical(), **held}
    corners = [
        (
            (-1) ** ends.count(False),
            {**base, **{m.expression: m.end if end else m.start for m, end in zip(moves, ends, strict=True)}},
        )
        for ends in itertools.product((False, True), repeat=len(moves))
    ]
    return combine(blueprint, corners)


def combine(blueprint: Blueprint, signed: Sequence[tuple[int, Inputs]]) -> Array:
    size = max((np.size(value) for _, inputs in signed for value in inputs.values()), default=1)
    rows = np.array(
        [np.broadcast_to(blueprint.columns(inputs), (len(blueprint.parameters), size)) for _, inputs in signed]
    )
    signs = np.array([sign for sign, _ in signed])
    with np.errstate(invalid="ignore"):
        contrasts = np.einsum("c,cpn->np", signs, rows)
        if not signs.sum():  # a column that does not move cancels exactly, even where it is undefined
            contrasts[((rows == rows[0]) | np.isnan(rows) & np.isnan(rows[0])).all(axis=0).T] = 0
            contrasts[np.abs(contrasts) < 1e-14 * np.abs(rows).max(axis=0).T] = 0
        contrasts[~np.isfinite(contrasts).all(axis=1) | blueprint.unsupported(*signed)] = np.nan
    return np.asarray(contrasts)


def stacked_contrasts(equation: Equation, contrasts: Sequence[Array]) -> Array:
    return equation.layout.lifted(np.vstack([np.zeros((0, len(equation.blueprint.parameters))), *contrasts]))


def evaluate(model: Estimator, contrasts: Sequence[Array]) -> Intervals:
    """Intervals for stacked contrasts. A reference row, whose contrast is zero, has an estimate and nothing else.

    Where each category has its own, all of the first category's come first.
    """
    stacked = stacked_contrasts(model.equation, contrasts)
    intervals = model.intervals(stacked)
    for values in intervals[1:]:
        values[~stacked.any(axis=1)] = np.nan
    return intervals


def points_of(at: Mapping[str, Sequence[Cell]], blueprint: Blueprint) -> At:
    """The option `at`, by the predictors' own names and in their inputs."""
    predictors = ((blueprint.predictor(name), values) for name, values in at.items())
    return {predictor.name: list(dict.fromkeys(map(predictor.point, values))) for predictor, values in predictors}


def chosen(predictor: Predictor, at: At, places: Sequence[int] = (2, 3, 4)) -> Sequence[float]:
    """The values at which a predictor is shown: those asked for, its levels, or by default its quartiles."""
    usual = dict.fromkeys(predictor.span[place] for place in places) if predictor.span else [predictor.typical]
    return at.get(predictor.name) or predictor.points or list(usual)


def steps(predictor: Predictor, at: At) -> tuple[Expression, float, list[float]]:
    """What moves to show a predictor's effect, from where, and to which values. These include any reference."""
    if predictor.step is not None:
        return predictor.step, 0.0, [1.0]
    if predictor.levels:
        return predictor.expression, predictor.reference, list(predictor.points)
    return (
        predictor.expression,
        predictor.reference,
        sorted({predictor.reference, *chosen(predictor, at, (1, 2, 4, 5))}),
    )
