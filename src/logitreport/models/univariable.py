"""Each candidate alone, and the rule that enters those whose crude p-value is under a threshold.

A candidate has one p-value, as in the report's other tables: that of its coefficient if it has one, or else the test
of the whole term. For maximum likelihood these are `summary(glm)` and `drop1(test = "LRT")` in R.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..errors import InputError
from ..formula.available import Available
from ..formula.blueprint import Blueprint, Predictor, Term
from ..formula.design import Design
from ..options import Options
from ..remedy import Advice, Setting, example
from ..solver.newton import maximize, times
from .fit import Fit
from .fitting import solve
from .hypotheses import tests
from .preparation import Preparation
from .selection import Batch, Step, pinned_terms, wald_p_values


@dataclass(frozen=True, eq=False, kw_only=True)
class Crude:
    """One candidate on all the rows that have it. Without a `fit` it has no p-value, and `doubt` may say why."""

    predictor: Predictor
    design: Design
    fit: Fit | None
    p_value: float
    doubt: str | None


def crude_fit(design: Design, like: Fit, options: Options) -> Fit | None:
    """By the method of another fit, or by Firth's if the candidate alone separates the outcomes."""
    method = "firth" if like.method.penalized else options.method
    try:
        fit = solve(design, like.family, replace(options, method=method, ci="profile" if like.profile else options.ci))
    except InputError:
        return None
    return fit if fit.blueprint.terms else None


def screen(preparation: Preparation, like: Fit, options: Options) -> tuple[Crude, ...]:
    available, screened = Available(preparation.design, preparation.holdout, options), []
    blueprint = preparation.design.blueprint
    for predictor in (each for each in blueprint.predictors if blueprint.alone(each).predictors):
        design = available.alone(predictor)
        (own,), doubt = design.blueprint.predictors, available.doubt(design)
        design = design.alone(own) or design
        fit = None if doubt else crude_fit(design, like, options)
        screened.append(Crude(predictor=own, design=design, fit=fit, p_value=_p_value(fit), doubt=doubt))
    return tuple(screened)


def _p_value(fit: Fit | None) -> float:
    if fit is None:
        return np.nan
    unit = np.eye(len(fit.blueprint.parameters))
    own = unit[list(fit.blueprint.terms[0].columns)]
    lifted = fit.equation.layout.lifted(own)
    return float(fit.intervals(lifted).p_value[0]) if len(lifted) == 1 else tests(fit, [(own, unit[:0])])[0].p_value


def forced_terms(blueprint: Blueprint, options: Options) -> list[Term]:
    """Those that enter whatever their p-value: the exposure, the terms in `keep`, and the main effects within them."""
    pinned = pinned_terms(blueprint, options)
    forced = [term for term in blueprint.terms if any(term.names <= other.names for other in pinned)]
    if joint := [term.name for term in blueprint.terms if len(term.predictors) > 1 and term not in forced]:
        raise InputError(
            Advice(
                f"With select='univariable' each predictor is judged alone, so the term '{joint[-1]}' has no crude "
                "p-value. Pass ",
                example("keep", joint[-1]),
                " to enter it with its main effects, or use ",
                Setting("select", "backward"),
                ".",
            )
        )
    return forced


def enter(blueprint: Blueprint, screened: Sequence[Crude], options: Options) -> tuple[list[int], list[Step]]:
    """The columns that the rule enters, and a step for each term that it does not."""
    forced, p_values = forced_terms(blueprint, options), {each.predictor.name: each.p_value for each in screened}
    if doubt := next((each.doubt for each in screened if each.doubt), None):
        raise InputError(doubt)
    judged = (Step(term, p_values[term.name]) for term in blueprint.terms if term not in forced)
    steps = [step for step in judged if not step.measure < options.selection_threshold]
    kept = sorted({*range(len(blueprint.parameters))}.difference(*(step.term.columns for step in steps)))
    if not kept:
        raise InputError(
            f"No candidate has a crude p-value under {options.selection_threshold:g}, and this model has no intercept, "
            "so nothing is left to fit. Raise the option 'threshold', or name a term in 'keep'."
        )
    return kept, steps


def resampled_p_values(batch: Batch, crude: Fit, kept: Array, profile: bool) -> Array:
    """A candidate's p-value under each of a batch's weights. `kept` marks the columns that each can estimate."""
    (term,), members = crude.blueprint.terms, np.arange(len(kept))
    solution = batch.solve(members, kept, np.tile(crude.solved.maximum.theta, (len(kept), 1)))
    df, p_values = kept[:, term.columns].sum(axis=1), np.full(len(kept), np.nan)
    sound, by_ratio = solution.converged & (df > 0), profile | (batch.method.tests_by_refitting & (df > 1))
    if len(own := np.flatnonzero(sound & ~by_ratio)):
        p_values[own] = wald_p_values(batch, [term], own, kept, solution.theta, np.ones((len(own), 1), bool))[:, 0]
    if len(own := np.flatnonzero(sound & by_ratio)):
        # Firth's test keeps the larger model's penalty.
        objective = batch.method.objective(batch.problem, batch.weights[own], batch.subspaces(kept[own]))
        free = batch.subspaces(kept[own] & ~np.isin(np.arange(kept.shape[1]), term.columns))
        assert free is not None
        null = maximize(objective, times(free, solution.theta[own]), batch.hessian, free, batch.tolerance)
        gain = np.where(null.converged, 2 * np.maximum(solution.value[own] - null.value, 0), np.nan)
        p_values[own] = special.chdtrc(df[own], gain)
    return p_values
