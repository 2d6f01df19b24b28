"""Which terms separate the outcomes."""

from collections.abc import Sequence

import numpy as np

from ..data.arrays import Array
from ..errors import listed
from ..formula.blueprint import Blueprint, Term
from ..formula.design import Design
from ..solver.problem import Problem
from ..solver.separation import is_separated


def separating_terms(vectors: Array, problem: Problem, blueprint: Blueprint) -> tuple[Term, ...]:
    """The terms that separate on their own, or else a smallest set that does so together."""

    def separates(terms: Sequence[Term]) -> bool:
        inside = [other for other in blueprint.terms if any(other.names <= term.names for term in terms)]
        places = [0] * blueprint.intercept + [place for term in inside for place in term.columns]
        basis, columns = np.linalg.qr(problem.triangle[:, problem.of_columns(places)])
        return bool(places) and is_separated(vectors @ basis, columns)

    alone: list[Term] = []
    for term in blueprint.terms:
        if not any(other.names < term.names for other in alone) and separates([term]):
            alone.append(term)
    if alone:
        return tuple(alone)
    together = list(blueprint.terms)
    for term in reversed(blueprint.terms):
        if separates(rest := [other for other in together if other is not term]):
            together = rest
    return tuple(together)


def separated_categories(terms: Sequence[Term], design: Design, ordered: bool) -> str:
    """The refusal for an outcome of several categories, which has no penalized fit to turn to."""
    outcome, cells = design.sample.outcome, []
    for (predictor,) in (term.predictors for term in terms if len(term.predictors) == 1):
        for level, point in zip(predictor.levels, predictor.points, strict=True):
            own = design.sample.y[design.inputs[predictor.expression] == point].astype(np.intp)
            absent = [outcome.levels[at] for at in np.setdiff1d(np.arange(len(outcome.levels)), own)]
            if absent and len(own) and (not ordered or own.min() > 0 or own.max() < len(outcome.levels) - 1):
                cells.append(f"where {predictor.name} is {level.label}, {outcome.name} is never {' or '.join(absent)}")
    how = "; ".join(cells[:4]) or f"some of the values rule out a category of {outcome.name}"
    return (
        f"The data are separated by {listed(f'{term.name!r}' for term in terms)}: {how}. So an odds ratio would be "
        "zero or infinite. Join rare levels or categories with the option levels, or leave the term out."
    )
