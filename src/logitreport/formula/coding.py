"""Ask patsy how each term is coded, and write its answer down as a Blueprint."""

import ast
import itertools
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import patsy

from ..data.rounding import outwards
from ..errors import InputError
from ..options import Options
from .bind import bind
from .blueprint import Blueprint, Outcome, Parameter, Piece, Predictor
from .categories import naming_outcome
from .expression import columns_in
from .functions import refusal
from .parse import Formula
from .predictors import Factor, arrange, offset_predictor
from .value import Dataset, Value

MAX_PARAMETERS = 500


def draw_up(formula: Formula, outcome: Outcome, dataset: Dataset, options: Options) -> Blueprint:
    factors, terms = bind_terms(formula, dataset)
    if shared := set(columns_in(outcome.expression)) & set(columns_in(*(f.value.expression for f in factors))):
        raise InputError(f"'{min(shared)}' is on both sides of the formula. An outcome cannot predict itself.")
    if outcome.levels and outcome.event is None:  # its reference is a multinomial model's base
        own = naming_outcome(outcome.name, options.reference)
        options = replace(options, reference={key: at for key, at in options.reference.items() if key not in own})
    factors, predictors = arrange(factors, dataset, options)
    parameters = [Parameter((), ())] if formula.intercept else []
    for members, reduced in _codings(factors, terms, formula.intercept):
        choices = [pieces(factors[i], drop) for i, drop in zip(members, reduced, strict=True)]
        if len(parameters) + math.prod(map(len, choices)) > MAX_PARAMETERS:
            raise InputError(
                f"The model has more than {MAX_PARAMETERS} parameters, the limit, once "
                f"'{':'.join(factors[i].name for i in members)}' is in. Join rare levels, or leave out interactions."
            )
        owners = owners_of([factors[i] for i in members], predictors)
        parameters += [Parameter(each[::-1], owners) for each in itertools.product(*choices[::-1])]
    if not parameters:
        raise InputError("The formula leaves nothing to estimate. Add a predictor, or keep the intercept.")
    offsets = [_offset(tree, formula, dataset) for tree in formula.offsets]
    variables = tuple(
        each.variable
        if each.variable.levels
        else replace(each.variable, range=outwards(float(np.nanmin(each.values)), float(np.nanmax(each.values))))
        for each in dataset.columns.values()
    )
    return Blueprint(
        outcome=outcome,
        variables=variables,
        predictors=tuple(predictors),
        parameters=tuple(parameters),
        offset=offset_predictor(offsets, dataset),
    )


def bind_terms(formula: Formula, dataset: Dataset) -> tuple[list[Factor], list[tuple[int, ...]]]:
    """The distinct factors, and each term as their places. `race` and `C(race)` are one factor."""
    factors: list[Factor] = []
    places: dict[str, int] = {}
    meanings: dict[object, int] = {}
    for tree in itertools.chain(*formula.terms):
        if (code := formula.code(tree)) not in places:
            value = bind(tree, formula, dataset)
            whole = value.expression[0] == "column" and not value.basis  # type: ignore[index]
            place = places[code] = meanings.setdefault(
                (value.expression, bool(value.levels), value.basis), len(factors)
            )
            factor = Factor(columns_in(value.expression)[0] if whole else code, value)
            if place == len(factors):
                factors.append(factor)
            elif isinstance(tree, ast.Call):
                factors[place] = factor  # the spelling that chooses a reference or an order
    terms = {}
    for term in formula.terms:
        members = tuple(dict.fromkeys(places[formula.code(tree)] for tree in term))
        terms[frozenset(members)] = members
    return factors, list(terms.values())


def owners_of(factors: list[Factor], predictors: list[Predictor]) -> tuple[str, ...]:
    return tuple(p.name for p in predictors if any(p.name in factor.predictors for factor in factors))


def _codings(
    factors: list[Factor], terms: list[tuple[int, ...]], intercept: bool
) -> list[tuple[list[int], list[bool]]]:
    """Each block of columns as its factors, and whether each leaves out its reference level.

    That depends only on which factors are categorical, so patsy is shown two made-up rows.
    """
    lookups = [patsy.LookupFactor(f"f{place}") for place in range(len(factors))]
    rows = {f"f{i}": pd.Categorical([0, 1]) if f.value.levels else np.zeros(2) for i, f in enumerate(factors)}
    asked = [patsy.Term([lookups[place] for place in term]) for term in terms]
    listed = [patsy.INTERCEPT, *asked] if intercept else asked
    [info] = patsy.design_matrix_builders([listed], lambda: iter([rows]), patsy.EvalEnvironment([]))
    return [
        (
            [int(factor.name()[1:]) for factor in block.factors],
            [f in block.contrast_matrices and block.contrast_matrices[f].matrix.shape[1] == 1 for f in block.factors],
        )
        for term in asked
        for block in info.term_codings[term]
    ]


def pieces(factor: Factor, without_reference: bool) -> list[Piece]:
    value = factor.value
    if value.levels:
        return [
            Piece(expression=("is", value.expression, point), name=factor.name, label=value.label, level=level.label)
            for place, (level, point) in enumerate(zip(value.levels, value.points, strict=True))
            if not (without_reference and place == value.reference)
        ]
    if value.basis:
        word = "polynomial" if "polynomial" in value.definition else "spline"
        return [
            Piece(part, f"{factor.name} {k}", f"{value.label}, {word} term {k}")
            for k, part in enumerate(value.basis, 1)
        ]
    return [Piece(factor.scaled, factor.name, value.label, per=factor.per)]


def _offset(tree: ast.expr, formula: Formula, dataset: Dataset) -> Value:
    if not isinstance(tree, ast.Call) or len(tree.args) != 1 or tree.keywords:
        raise refusal(formula.code(tree), "offset takes one column or expression")
    return bind(tree.args[0], formula, dataset)
