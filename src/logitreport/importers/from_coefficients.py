"""An equation from a paper's coefficients."""

import itertools
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.arrays import Array
from ..data.column import Column, Level, Variable
from ..data.names import cleaned
from ..data.numbers import parse as parse_number
from ..data.terms import quoted
from ..errors import InputError
from ..formula.bind import bind
from ..formula.blueprint import SPAN, Blueprint, Outcome, Parameter, Predictor, find_predictor
from ..formula.coding import bind_terms, owners_of, pieces
from ..formula.expression import column
from ..formula.parse import parse
from ..formula.predictors import arrange
from ..formula.tokens import names_in
from ..formula.value import Dataset
from ..models.combinations import family_of
from ..models.equation import Equation
from ..models.traits import Trait
from ..options import Options

Coefficients = Mapping[str, float | Mapping[str, float]]
_INTERCEPTS = ("intercept", "(intercept)", "constant", "const", "_cons")


def published_equation(
    coefficients: Coefficients,
    outcome: str,
    options: Options,
    std_errors: Coefficients | None,
    covariance: Any,
    ranges: Mapping[str, Sequence[float]],
) -> Equation:
    if not isinstance(coefficients, Mapping) or not all(isinstance(key, str) for key in coefficients):
        raise InputError("Give the coefficients by name, such as {'Intercept': -3.7, 'age': 0.04}.")
    if family_of(options).has(Trait.CATEGORIES):
        raise InputError(
            f"from_coefficients takes one equation, and kind={options.kind!r} has several. Give the equation of one "
            "cut, or of one category against the base, with kind='logistic'."
        )
    constants = [key for key in coefficients if key.lower() in _INTERCEPTS]
    if len(constants) != 1:
        raise InputError("The equation needs one 'Intercept'. If only contrasts are wanted, give it as 0.")
    keys = [key for key in coefficients if key not in constants]
    dataset = _table(coefficients, keys, outcome, options)
    formulas = [parse(f"{quoted(outcome)} ~ {_written(key)}", list(dataset.columns)) for key in keys]
    if several := [key for key, formula in zip(keys, formulas, strict=True) if len(formula.terms) != 1]:
        raise InputError(f"'{several[0]}' must be one term. Write an interaction as a:b.")
    whole = parse(" + ".join([f"{quoted(outcome)} ~ 1", *map(_written, keys)]), list(dataset.columns))
    factors, predictors = arrange(bind_terms(whole, dataset)[0], dataset, options)
    parameters = {constants[0]: [Parameter((), ())]}
    for key, formula in zip(keys, formulas, strict=True):
        bound = (bind(tree, formula, dataset) for tree in formula.terms[0])
        own = [next(factor for factor in factors if factor.value.expression == value.expression) for value in bound]
        products = list(itertools.product(*(pieces(factor, True) for factor in own)))
        parameters[key] = [Parameter(each, owners_of(own, predictors)) for each in products]
    # Values and a covariance come in the order given; the blueprint has the intercept first.
    given = [(key, parameter) for key in coefficients for parameter in parameters[key]]
    order = np.argsort([bool(parameter.pieces) for _, parameter in given], kind="stable")
    family, predictors = family_of(options), _ranged(predictors, ranges)
    blueprint = Blueprint(
        outcome=_outcome(dataset.columns[outcome].variable, family.has(Trait.BINARY)),
        variables=tuple(
            replace(each.variable, range=tuple(map(float, ranges.get(name, ()))))
            for name, each in dataset.columns.items()
        ),
        predictors=tuple(predictors),
        parameters=tuple(given[i][1] for i in order),
    )
    values = np.array([_number(coefficients, key, parameter, len(parameters[key])) for key, parameter in given])
    root = None if covariance is None else _root(covariance, len(given))[order]
    if root is None and std_errors is not None:
        root = np.diag(np.array([_number(std_errors, key, p, len(parameters[key])) for key, p in given])[order])
    return Equation(
        blueprint=blueprint,
        family=family,
        coefficients=values[order],
        root=root,
        confidence=options.confidence,
        correlated=covariance is not None,
    )


def _written(key: str) -> str:
    """A plain name needs no backticks, even with spaces in it."""
    return key if any(sign in key for sign in "():`*+^") else quoted(key)


def _table(coefficients: Coefficients, keys: list[str], outcome: str, options: Options) -> Dataset:
    """Columns without rows: they give the formula its names and levels."""
    variables = {}
    for name in (name for key in keys for name in names_in(_written(key))):
        given, levels = coefficients.get(name), tuple[Level, ...]()
        if isinstance(given, Mapping):
            zeros = [label for label, value in given.items() if value == 0]
            if not zeros or len(given) < 2:
                raise InputError(f"Give every level of '{name}', with 0 for its reference: {{'no': 0, 'yes': 0.56}}.")
            levels = tuple(_level(label) for label in (zeros[0], *(label for label in given if label != zeros[0])))
        variables[name] = Variable(name, cleaned(options.labels.get(name, name)), levels)
    if outcome in variables:
        raise InputError(f"'{outcome}' is both the outcome and a predictor. Name the outcome with outcome='...'.")
    variables[outcome] = Variable(outcome, cleaned(options.labels.get(outcome, outcome)))
    return Dataset(
        {name: Column(variable, np.zeros(0)) for name, variable in variables.items()}, np.zeros(0), np.zeros(0)
    )


def _level(label: object) -> Level:
    code = parse_number(cleaned(label), ".")
    return Level(cleaned(label), code=None if np.isnan(code) else code)


def _outcome(variable: Variable, binary: bool) -> Outcome:
    if binary:
        return Outcome(
            name=variable.name,
            label=variable.label,
            expression=("is", column(variable.name), 1.0),
            event=1.0,
            levels=("0", "1"),
            affirmative=True,
        )
    return Outcome(variable.name, variable.label, column(variable.name))


def _number(dataset: Coefficients, key: str, parameter: Parameter, count: int) -> float:
    try:
        given: Any = dataset[key]
        if isinstance(given, Mapping) or count > 1:
            given = {cleaned(label): value for label, value in given.items()}[parameter.level or ""]
        if np.isfinite(number := float(given)):
            return number
    except (KeyError, TypeError, ValueError, AttributeError):
        pass
    raise InputError(f"'{key}' needs a number" + (f" for its level '{parameter.level}'." if parameter.level else "."))


def _root(covariance: Any, size: int) -> Array:
    try:
        matrix = np.asarray(covariance, dtype=float).reshape(size, size)
        if np.allclose(matrix, matrix.T):
            return np.linalg.cholesky(matrix)
    except (TypeError, ValueError):
        pass
    raise InputError(
        f"The covariance must be a symmetric, positive definite {size} by {size} matrix, in the order of the "
        "coefficients and without reference levels."
    )


def _ranged(predictors: list[Predictor], ranges: Mapping[str, Sequence[float]]) -> list[Predictor]:
    for name, ends in ranges.items():
        place = find_predictor(name, predictors)
        span = tuple(np.interp(SPAN, [0, 1], _ends(name, ends)).tolist())
        if not predictors[place].levels:  # categories keep the reference that was published
            predictors[place] = replace(predictors[place], span=span, typical=span[3], reference=span[3])
    return predictors


def _ends(name: str, given: Any) -> Array:
    with suppress(TypeError, ValueError):
        ends = np.asarray(given, dtype=float)
        if ends.shape == (2,) and -np.inf < ends[0] < ends[1] < np.inf:
            return ends
    raise InputError(f"The range of '{name}' must be its lowest and highest value, such as (18, 90).")
