"""Rows that a model was not fitted on, as its inputs."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.column import Cell, Column
from ..data.conform import conform
from ..data.doubt import Doubt
from ..data.guessed import guess_doubts
from ..data.instructions import Instructions, instructions
from ..data.names import find, matches, plain
from ..data.source import Source
from ..data.suspects import codes_beyond, suspect_codes, suspect_problem
from ..data.terms import declaring
from ..errors import InputError, listed
from ..options import Options
from ..remedy import Advice
from .blueprint import Blueprint
from .expression import Expression, Inputs, column, columns_in, evaluate
from .value import check_defined


@dataclass(frozen=True, eq=False)
class NewRows:
    """All but `complete` hold the complete rows alone. `withheld` says by column which rows have a doubtful value."""

    complete: Array
    columns: Mapping[Expression, Array]
    inputs: Mapping[Expression, Array]
    y: Array | None
    withheld: Mapping[str, Array]
    doubts: tuple[Doubt, ...]


def read_rows(blueprint: Blueprint, source: Source, options: Options, with_outcome: bool = False) -> NewRows:
    """A doubtful value refuses data to validate on, since it would move every figure. Otherwise it costs its row."""
    expressions = [each.expression for each in blueprint.inputs] + [blueprint.outcome.expression] * with_outcome
    needed = columns_in(*expressions)
    told = instructions(source, options, strict=False)
    raw, withheld = {}, {}
    doubts = [*source.doubts, *guess_doubts(source, (find(name, source.names) for name in needed))]
    for variable in (v for v in blueprint.variables if v.name in needed):
        own = conform(source, variable, told[find(variable.name, source.names)])
        raw[column(variable.name)] = own.values
        doubts += own.doubts
        if variable.levels or blueprint.outcome.expression[:2] == ("is", column(variable.name)):  # type: ignore[index]
            continue
        codes = _suspects(blueprint, own)
        if with_outcome and (problem := suspect_problem(own, codes)):
            raise InputError(problem)
        doubtful = np.isin(own.values, codes)
        doubtful |= _beyond_two_values(blueprint, own, doubtful, source, with_outcome)
        withheld[variable.name] = doubtful
        raw[column(variable.name)] = np.where(doubtful, np.nan, own.values)
    complete = ~np.logical_or.reduce([np.zeros(len(source.rows), dtype=bool), *map(np.isnan, raw.values())])
    raw = {key: values[complete] for key, values in raw.items()}
    rows = source.rows[complete]
    inputs = derive(blueprint, raw, rows)
    y = _outcome(blueprint, raw, rows) if with_outcome else None
    return NewRows(complete=complete, columns=raw, inputs=inputs, y=y, withheld=withheld, doubts=tuple(doubts))


def _suspects(blueprint: Blueprint, own: Column) -> list[float]:
    """A code within the fitted range was a real value there, unless these data label it otherwise."""
    if any(not each.numeric and each.expression == column(own.variable.name) for each in blueprint.inputs):
        return []
    if not own.variable.range:
        return suspect_codes(own)
    low, high = own.variable.range
    codes = [code for code in suspect_codes(own) if code in own.labels or not low <= code <= high]
    far = (code for code in codes_beyond(own.values, own.variable.range) if code not in (*own.valid, *own.labels))
    return sorted({*codes, *far})


def _beyond_two_values(blueprint: Blueprint, own: Column, settled: Array, source: Source, strict: bool) -> Array:
    """Where a number that was fitted as 0 or 1 is neither. If it is coded 1 and 2 here, the 1s are wrong as well."""
    name, values = own.variable.name, own.values
    points = next((p.points for p in blueprint.predictors if p.numeric and p.expression == column(name)), ())
    if not points:
        return settled
    other: Array = ((values < points[0]) | (values > points[-1])) & ~np.isin(values, own.valid) & ~settled
    if other.any() and (strict or not np.isin(points, values).all()):
        shown = listed(map(plain, np.unique(values[other]).tolist()))
        raise InputError(
            Advice(
                f"The column '{name}' is {shown} (first in row {source.rows[np.argmax(other)]}), but the model was "
                "fitted "
                f"with only {plain(points[0])} and {plain(points[-1])}. Code it the same way in both data sets. If it "
                "is a quantity and the value is real, pass ",
                declaring("valid", name, np.unique(values[other]).tolist()[:8]),
                ".",
            )
        )
    return other


def derive(blueprint: Blueprint, raw: Inputs, rows: Array) -> dict[Expression, Array]:
    """Each predictor's values from those of the columns, refusing any that the model has no answer for."""
    inputs = {}
    for each in blueprint.inputs:
        values = inputs[each.expression] = np.broadcast_to(evaluate(each.expression, raw), rows.shape)
        check_defined(~np.isfinite(values), each.name, each.variables, rows)
        unseen = ~np.isin(values, each.points) if not each.numeric else np.zeros(len(rows), dtype=bool)
        if unseen.any():
            at = np.argmax(unseen)
            given = listed(plain(raw[column(name)][at]) for name in each.variables)
            raise InputError(
                f"'{each.name}' is {given} in row {rows[at]}, a level that the model was not fitted with. "
                f"Its levels are: {listed(level.label for level in each.levels)}."
            )
    for parameter in blueprint.parameters:
        if any(piece.level is None for piece in parameter.pieces):
            undefined = np.broadcast_to(~np.isfinite(evaluate(parameter.expression, inputs)), rows.shape)
            check_defined(undefined, parameter.name, columns_in(parameter.expression), rows)
    return inputs


def _outcome(blueprint: Blueprint, raw: Inputs, rows: Array) -> Array:
    outcome = blueprint.outcome
    y = evaluate(outcome.expression, raw)
    check_defined(~np.isfinite(y), outcome.name, columns_in(outcome.expression), rows)
    match outcome.expression:
        case ("is", coded, _) if isinstance(outcome.event, float):
            values = evaluate(coded, raw)
            other = ~np.isin(values, [float(level) for level in outcome.levels])
            if other.any():
                raise InputError(
                    f"The outcome '{outcome.name}' is {plain(values[np.argmax(other)])} in row "
                    f"{rows[np.argmax(other)]}, but the model knows only {listed(outcome.levels)}. Code it the same "
                    "way in both data sets."
                )
    return y


def profile_inputs(blueprint: Blueprint, profile: Mapping[str, Cell]) -> dict[Expression, float]:
    """The inputs that a few named values decide. A name is a column's, or a predictor's such as `I(bmi > 30)`."""
    if not isinstance(profile, Mapping | pd.Series):
        raise InputError("A profile gives values by name, such as {'sex': 'male', 'age': 60}.")
    used = columns_in(*(each.expression for each in blueprint.inputs))
    variables = [variable for variable in blueprint.variables if variable.name in used]
    raw: dict[Expression, float] = {}
    inputs: dict[Expression, float] = {}
    for name, value in profile.items():
        if places := matches(name, [variable.name for variable in variables]):
            variable = variables[places[0]]
            source = Source.of(pd.DataFrame({variable.name: [value]}))
            [raw[column(variable.name)]] = conform(source, variable, Instructions()).values
        else:
            predictor = blueprint.predictor(name)
            inputs[predictor.expression] = predictor.point(value)
    for each in blueprint.inputs:
        absent = [name for name in each.variables if column(name) not in raw]
        if not absent:
            value = inputs[each.expression] = float(evaluate(each.expression, raw))
            if not np.isfinite(value) or not (each.numeric or value in each.points):
                raise InputError(f"The model has no answer for that value of '{each.name}'. Check the profile.")
        elif len(absent) < len(each.variables):
            raise InputError(f"'{each.name}' also needs {listed(absent)}. Add it to the profile.")
    return inputs
