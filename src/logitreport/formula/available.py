"""Each predictor on all the rows that have it and the outcome, coded as the model codes it."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..data.column import Column, Level
from ..data.names import plain
from ..data.suspects import suspect_codes, suspect_problem
from ..options import Options
from .bands import banded_number
from .blueprint import Blueprint, Parameter, Piece, Predictor
from .complete import complete_cases
from .design import Design
from .eligible import Eligible, eligible_rows
from .expression import Expression, column, columns_in, evaluate
from .sample import Sample


@dataclass(frozen=True, eq=False)
class Available:
    """`design` is the model's, on its complete rows. No one in the `holdout` is ever used."""

    design: Design
    holdout: Sample | None
    options: Options

    def alone(self, predictor: Predictor) -> Design:
        """The model of one predictor with an intercept. A level that only incomplete rows have is added."""
        blueprint, sample = own_blueprint(self.design.blueprint, predictor), self.design.sample
        if any(reason.startswith("a missing value") for reason in sample.account.excluded):
            sample = self._having(blueprint)
            blueprint = _with_other_levels(blueprint, sample)
        return Design.of(sample, blueprint)

    @cached_property
    def _eligible(self) -> Eligible:
        sample = self.design.sample
        eligible = eligible_rows(sample.formula.text, sample.table, self.options)
        columns = {name: _recoded(eligible.columns[name], own) for name, own in sample.dataset.columns.items()}
        return replace(eligible, columns=columns)

    @cached_property
    def _with_outcome(self) -> Sample:
        """The rows whose outcome and offset the model can read."""
        blueprint, eligible = self.design.blueprint, self._eligible
        needed = [blueprint.outcome.expression, *([blueprint.offset.expression] if blueprint.offset else [])]
        inputs = {column(name): eligible.columns[name].values for name in columns_in(*needed)}
        known = np.logical_and.reduce([np.isfinite(evaluate(each, inputs)) for each in needed])
        match blueprint.outcome.expression:
            case ("is", coded, _) | ("+", ("*", _, ("is", coded, _)), *_) if (
                blueprint.outcome.levels
            ):  # a third value is not the absence of the event
                known &= np.isin(evaluate(coded, inputs), self.design.sample.dataset.values(coded, ""))
        columns = {
            name: replace(eligible.columns[name], values=np.where(known, inputs[column(name)], np.nan))
            for name in columns_in(*needed)
        }
        sample = complete_cases(replace(eligible, columns=columns), self.options, lambda *_: blueprint.outcome)
        return sample if self.holdout is None else _without(sample, self.holdout)

    def _having(self, blueprint: Blueprint) -> Sample:
        (predictor,), sample, eligible = blueprint.predictors, self._with_outcome, self._eligible
        places = np.searchsorted(eligible.source.rows, sample.dataset.rows)
        own = {name: eligible.columns[name] for name in predictor.variables}
        own = {name: replace(each, values=each.values[places]) for name, each in own.items()}
        inputs = {column(name): each.values for name, each in own.items()}
        expressions = (predictor.expression, *(parameter.expression for parameter in blueprint.parameters[1:]))
        known = np.logical_and.reduce([np.isfinite(evaluate(each, inputs)) for each in (*inputs, *expressions)])
        if (sets := sample.sampling.sets) is not None:
            cases = np.bincount(sets, sample.y * known)
            known &= ((cases > 0) & (cases < np.bincount(sets, known)))[sets]
        dataset = replace(sample.dataset, columns={**sample.dataset.columns, **own})
        return replace(sample, dataset=dataset).take(np.flatnonzero(known))

    def doubt(self, design: Design) -> str | None:
        """Why a number cannot be trusted in the added rows: they hold what may be a code for missing."""
        usual = self.design.sample.dataset.columns
        added = {name: own for name, own in design.sample.dataset.columns.items() if own is not usual[name]}
        problems = (suspect_problem(own, suspect_codes(own)) for name, own in added.items() if not usual[name].suspect)
        return next(filter(None, problems), None)


def own_blueprint(blueprint: Blueprint, predictor: Predictor) -> Blueprint:
    """The predictor's own columns, after an intercept."""
    alone = blueprint.alone(predictor)
    return replace(alone, parameters=(Parameter((), ()), *alone.parameters[alone.intercept :]))


def _recoded(whole: Column, fitted: Column) -> Column:
    """With the fitted levels first, so that each has the place that the model knows it by."""
    levels = tuple(dict.fromkeys((*fitted.variable.levels, *whole.variable.levels)))
    return whole.coded_as(replace(whole.variable, levels=levels))


def _without(sample: Sample, holdout: Sample) -> Sample:
    """Less the holdout's people, and the incomplete rows of its clusters."""

    def cells(own: Sample) -> Array:  # events out of trials make two of one row
        return np.asarray(2 * own.dataset.rows + (own.y == 1))

    order = np.argsort(cells(sample))
    held = order[np.searchsorted(cells(sample), cells(holdout), sorter=order)]
    left = sample.sampling.counts.copy()
    left[held] -= holdout.sampling.counts
    if (clusters := sample.sampling.clusters) is not None:
        left[np.isin(clusters, clusters[held])] = 0
    return sample.take(np.flatnonzero(left), left[left > 0])


def _with_other_levels(blueprint: Blueprint, sample: Sample) -> Blueprint:
    (predictor,) = blueprint.predictors
    if not predictor.levels:
        return blueprint
    others = np.setdiff1d(sample.dataset.values(predictor.expression, predictor.name), predictor.points).tolist()
    if predictor.numeric:  # it was 0 or 1 only in the complete rows, and is still one slope
        sloped = replace(predictor, levels=(), points=(), step=predictor.expression)
        return replace(blueprint, predictors=(sloped,)) if others else blueprint
    levels = [_level_at(point, predictor.expression, sample) for point in others]
    pieces = (
        Piece(expression=("is", predictor.expression, at), name=predictor.name, label=predictor.label, level=own.label)
        for at, own in zip(others, levels, strict=True)
    )
    wider = replace(predictor, levels=(*predictor.levels, *levels), points=(*predictor.points, *others))
    added = (Parameter((piece,), (predictor.name,)) for piece in pieces)
    return replace(blueprint, predictors=(wider,), parameters=(*blueprint.parameters, *added))


def _level_at(point: float, expression: Expression, sample: Sample) -> Level:
    match expression:
        case ("column", name) if levels := sample.dataset.columns[name].variable.levels:
            return levels[int(point)]
    if (number := banded_number(expression)) is None:
        return Level(plain(point))
    values = sample.dataset.values(number, "")[sample.dataset.values(expression, "") == point]
    return Level(" to ".join(dict.fromkeys(f"{end:.6g}" for end in (values.min(), values.max()))))
