"""Backward elimination, for the data or for a batch of resamples at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..errors import InputError
from ..formula.blueprint import Blueprint, Term
from ..options import Options
from ..progress import Progress
from ..solver.basis import span
from ..solver.newton import EXACT, Solution, maximize, times
from ..solver.problem import Problem
from .fit import Fit
from .hypotheses import wald
from .methods.method import Method

_TIED = 1e-6
_CELLS = 500_000


@dataclass(frozen=True)
class Step:
    """`measure` is the p-value that left the term out, or the change in AIC that its removal made."""

    term: Term
    measure: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Batch:
    """Problems that differ by their weights. `kept` marks the columns that each still has."""

    problem: Problem
    weights: Array
    method: Method
    hessian: Array
    tolerance: float

    def widened(self, kept: Array) -> Array:
        """For the coefficients of those columns."""
        return kept[:, self.problem.layout.owners(kept.shape[1])]

    def subspaces(self, kept: Array) -> Array | None:
        if kept.all():
            return None
        patterns, which = np.unique(self.widened(kept), axis=0, return_inverse=True)
        return np.array([span(self.problem.triangle[:, pattern]) for pattern in patterns])[which.ravel()]

    def solve(self, members: Array, kept: Array, start: Array) -> Solution:
        free = self.subspaces(kept)
        weights = self.weights if np.array_equal(members, np.arange(len(self.weights))) else self.weights[members]
        start = start if free is None else times(free, start)
        return maximize(self.method.objective(self.problem, weights, free), start, self.hessian, free, self.tolerance)

    def deviance(self, members: Array, solution: Solution) -> Array:
        return self.method.selection_deviance(self.problem, self.weights, members, solution)


def select(fit: Fit, options: Options, progress: Progress | None = None) -> tuple[list[int], list[Step]]:
    """The columns that backward elimination keeps in the data themselves, and its steps."""
    problem, maximum = fit.solved.problem, fit.solved.maximum
    batch = Batch(
        problem=problem, weights=problem.rows.weights, method=fit.method, hessian=maximum.hessian, tolerance=EXACT
    )
    start, everything = maximum.theta[None], np.ones((1, len(problem.rows.basis)), dtype=bool)
    first = Solution(theta=start, value=np.array([maximum.value]), gradient=0 * start, converged=np.array([True]))
    kept, theta, (steps,) = eliminate(batch, fit.blueprint, options, everything, first, progress)
    if np.isnan(theta).any():
        raise InputError(
            "Backward selection could not finish, as one of the smaller models did not converge. "
            "Leave out select, and choose the terms yourself."
        )
    return np.flatnonzero(kept[0]).tolist(), steps


def pinned_terms(blueprint: Blueprint, options: Options) -> list[Term]:
    pinned = []
    for name in (*options.keep, *([options.exposure] if options.exposure else [])):
        names = {
            blueprint.predictor(part).name
            for part in ([name] if name in {p.name for p in blueprint.predictors} else name.split(":"))
        }
        named = [term for term in blueprint.terms if term.names == names] or [
            t for t in blueprint.terms if len(names) == 1 and names <= t.names
        ]
        if not named:
            raise InputError(f"The option 'keep' names '{name}', which is not a term of the formula.")
        pinned += named
    return pinned


def eliminate(
    batch: Batch, blueprint: Blueprint, options: Options, kept: Array, first: Solution, progress: Progress | None = None
) -> tuple[Array, Array, list[list[Step]]]:
    """Return each problem's final columns and theta, which is NaN if a refit failed, and its steps."""
    terms, pinned = blueprint.terms, pinned_terms(blueprint, options)
    kept, theta = kept.copy(), first.theta.copy()
    deviance = batch.deviance(np.arange(len(theta)), first) if options.criterion == "aic" else np.zeros(len(theta))
    contains = np.array([[inner.names < outer.names for inner in terms] for outer in terms]).reshape(
        len(terms), len(terms)
    )
    by_name = np.array(sorted(range(len(terms)), key=lambda place: sorted(terms[place].names)), dtype=int)
    steps: list[list[Step]] = [[] for _ in theta]
    active = np.flatnonzero(first.converged)
    while len(active) and terms:
        if progress:
            progress(len(steps[0]), len(terms) + 1, "step")
        present = np.column_stack([kept[:, term.columns][active].any(axis=1) for term in terms])
        removable = present & ~(present @ contains) & np.array([term not in pinned for term in terms])
        if not blueprint.intercept:
            removable &= present.sum(axis=1, keepdims=True) > 1
        if options.criterion == "aic":
            measures = _aic_changes(batch, terms, active, kept, theta, deviance, removable)
            case = np.where(removable & (measures < 0), -measures, np.nan)
        else:
            measures = wald_p_values(batch, terms, active, kept, theta, removable)
            case = np.where(removable & (measures > options.selection_threshold), measures, np.nan)
        failed = (removable & np.isnan(measures)).any(axis=1)
        theta[active[failed]] = np.nan
        going = np.flatnonzero(~np.isnan(case).all(axis=1) & ~failed)
        # Of terms that only rounding tells apart, the first by name goes, however the formula orders them.
        tied = case[going] >= np.nanmax(case[going], axis=1, keepdims=True) - _TIED
        for row, weakest in zip(going, by_name[tied[:, by_name].argmax(axis=1)], strict=True):
            kept[active[row], list(terms[weakest].columns)] = False
            steps[active[row]].append(Step(terms[weakest], float(measures[row, weakest])))
        active = active[going]
        if len(active):
            solution = batch.solve(active, kept[active], theta[active])
            theta[active] = np.where(solution.converged[:, None], solution.theta, np.nan)
            if options.criterion == "aic":
                deviance[active] = batch.deviance(active, solution)
            active = active[solution.converged]
    if progress:
        progress(len(terms) + 1, len(terms) + 1, "step")
    return kept, theta, steps


def wald_p_values(
    batch: Batch, terms: Sequence[Term], active: Array, kept: Array, theta: Array, removable: Array
) -> Array:
    problem, method = batch.problem, batch.method
    covariance = method.covariances(problem, batch.weights, theta[active], active, batch.subspaces(kept[active]))
    sound = np.isfinite(covariance).all(axis=(1, 2))  # a GEE's correlation can leave its range in the last step
    residual_df = method.residual_df(problem.sampling, batch.widened(kept[active[sound]]).sum(axis=1))
    p_values = np.full(removable.shape, np.nan)
    for place in np.flatnonzero(removable.any(axis=0)).tolist():
        directions = np.linalg.qr(problem.to_coefficients[problem.of_columns(terms[place].columns)].T)[0]
        statistic, df = wald(theta[active[sound]], covariance[sound], directions)
        df = np.maximum(df, 1)
        statistic, own_df = method.adjusted(statistic, df, residual_df)
        p_values[sound, place] = (
            special.chdtrc(df, statistic) if np.isinf(residual_df).all() else special.fdtrc(df, own_df, statistic / df)
        )
    return p_values


def _aic_changes(
    batch: Batch, terms: Sequence[Term], active: Array, kept: Array, theta: Array, deviance: Array, removable: Array
) -> Array:
    """Many terms' refits go in one batch, since a small batch is all overhead."""
    changes, (size, rows) = np.full(removable.shape, np.nan), batch.problem.rows.basis.shape
    without = np.array([~np.isin(np.arange(size), term.columns) for term in terms])
    pairs, length = np.argwhere(removable), max(_CELLS // max(rows, size * size), 1)
    for start in range(0, len(pairs), length):
        own, places = pairs[start : start + length].T
        members, smaller = active[own], kept[active[own]] & without[places]
        solution = batch.solve(members, smaller, theta[members])
        lost = np.where(solution.converged, batch.deviance(members, solution) - deviance[members], np.nan)
        changes[own, places] = lost - 2 * batch.widened(kept[members] & ~smaller).sum(axis=1)
    return changes
