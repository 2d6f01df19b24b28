"""Exact detection of complete and quasi-complete separation.

Data are separated when some direction b has x·b ≥ 0 for every event and ≤ 0 for every non-event, strictly for one
(Albert and Anderson 1984). That is a linear programme. Only a few rows bind, so it is solved on a working set that
grows by the rows that the last answer gets wrong.
"""

from collections.abc import Sequence

import numpy as np

from ..data.arrays import Array
from ..formula.blueprint import Blueprint, Term
from .kinds import Trait
from .problem import Problem

_SLACK = 1e-7


def signed_rows(problem: Problem, used: Array | slice = slice(None)) -> Array:
    """The vectors that a separating direction is never opposed to. In matched sets: each case less each control."""
    rows = problem.rows
    if not problem.family.has(Trait.MATCHED):
        return np.asarray((rows.basis[:, used] * (2 * rows.y[used] - 1)).T)
    assert rows.groups is not None
    cases, controls = np.flatnonzero(rows.y == 1), np.flatnonzero(rows.y == 0)
    controls = controls[np.argsort(rows.groups[controls], kind="stable")]
    counts = np.bincount(rows.groups[controls])
    repeats, first = counts[rows.groups[cases]], (np.cumsum(counts) - counts)[rows.groups[cases]]
    partners = controls[np.arange(repeats.sum()) + np.repeat(first - (np.cumsum(repeats) - repeats), repeats)]
    return np.asarray((rows.basis[:, np.repeat(cases, repeats)] - rows.basis[:, partners]).T)


def is_separated(vectors: Array) -> bool:
    from scipy.optimize import linprog

    lengths = np.sqrt(np.einsum("np,np->n", vectors, vectors))
    lengths[lengths < 1e-10 * lengths.max()] = np.inf  # rounding noise has no direction
    total = (1 / lengths) @ vectors
    batch = 200 + 10 * vectors.shape[1]
    working = np.arange(0, len(vectors), len(vectors) // batch + 1)
    while True:
        answer = linprog(
            -total,
            A_ub=-vectors[working] / lengths[working, None],
            b_ub=np.zeros(len(working)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": 1e-10},
        )
        if answer.x is None:
            return False
        margins = vectors @ answer.x / lengths
        wrong = np.setdiff1d(np.flatnonzero(margins < -_SLACK / 100), working)
        if not len(wrong):
            return bool(margins.max() > _SLACK * 100)
        wrong = wrong[np.unique(margins[wrong], return_index=True)[1]]  # worst first, one of each
        working = np.concatenate([working, wrong[:batch]])


def separating_terms(problem: Problem, blueprint: Blueprint) -> tuple[Term, ...]:
    """The terms that separate on their own, or else a smallest set that does so together."""
    vectors = signed_rows(problem)

    def separates(terms: Sequence[Term]) -> bool:
        inside = [other for other in blueprint.terms if any(other.names <= term.names for term in terms)]
        places = [0] * blueprint.intercept + [place for term in inside for place in term.columns]
        return bool(places) and is_separated(vectors @ np.linalg.qr(problem.triangle[:, places])[0])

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
