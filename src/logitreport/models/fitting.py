"""From a design to a fit. The solver finds the maximum, and statsmodels then makes the fit that is reported."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..errors import InputError, listed
from ..formula.blueprint import Term
from ..formula.design import Design
from ..options import Options
from ..remedy import Advice, Setting
from ..solver.maximum import Maximum
from ..solver.problem import Problem
from ..solver.separation import is_separated
from .equation import Equation, root_of
from .estimable import estimable
from .family import Family
from .fit import Fit, Solved
from .methods import method_for
from .methods.method import Method
from .methods.mixed import check_groups
from .ordering import by_content
from .pooled import pooled_fit
from .retained import with_statsmodels
from .separation import separated_categories, separating_terms
from .shrunk import shrunk_fit
from .traits import Trait

_FLAT = 1e-12  # a curvature that is only rounding
_SHARP = 1e-6  # and one that proves the data are not separated


def fit_design(design: Design, family: Family, options: Options) -> Fit:
    if design.sample.imputations:
        return pooled_fit(design, lambda copy, own: fit_design(copy, family, own), options)
    return with_statsmodels(solve(design, family, options))


def refit(fit: Fit, design: Design, options: Options) -> Fit:
    """Other columns on the same rows, by the same method and with the same intervals. The solver alone fits them."""
    same = replace(options, method="firth" if fit.method.penalized else "ml", ci="profile" if fit.profile else "wald")
    return solve(design, fit.family, same)


def solve(design: Design, family: Family, options: Options) -> Fit:
    if design.sample.imputations:
        return pooled_fit(design, lambda copy, own: solve(copy, family, own), options)
    if family.penalty:
        return shrunk_fit(design, family, options)
    design, problem, dropped = estimable(design, family)
    _check_size(design, problem, family)
    method, order = method_for(family), partial(by_content, design.sample)
    maximum, separation = method.maximum(problem, order), tuple[Term, ...]()
    doubtful = not family.has(Trait.CONTINUOUS) and (maximum is None or not maximum.flattest > _SHARP)
    if doubtful and is_separated(vectors := method.separating(problem), problem.triangle):
        separation = separating_terms(vectors, problem, design.blueprint)
        _check_remedy(separation, method, options, design)
    if (separation or options.method == "firth") and (penalized := method.for_separation):
        method, maximum = penalized, penalized.maximum(problem, order)
    if maximum is None or not maximum.flattest > _FLAT:
        raise InputError(
            Advice("The fit did not converge, so there is no result to report. ", _advice(method, options))
        )
    profile = options.ci == "profile" or bool(separation) or (method.penalized and options.ci is None)
    fit = _fit_at(maximum, problem, design, method, options.confidence)
    return replace(fit, profile=profile, separation=separation, dropped=dropped)


def _fit_at(maximum: Maximum, problem: Problem, design: Design, method: Method, confidence: float) -> Fit:
    theta, sampling, residual_sd = maximum.theta, problem.sampling, None
    deviance = method.deviance(problem, maximum)
    if method.family.has(Trait.CONTINUOUS):
        if deviance < 1e-20 * sampling.people:
            raise InputError(
                "The predictors give the outcome exactly, so nothing is uncertain. Leave out the one that it is made "
                "from."
            )
        residual_sd = float(problem.unit * np.sqrt(deviance / (sampling.people - len(theta))))
    covariance = method.covariance(problem, maximum)
    equation = Equation(
        blueprint=design.blueprint,
        family=method.family,
        coefficients=problem.to_coefficients @ theta,
        root=problem.to_coefficients @ root_of(covariance),
        confidence=confidence,
        df=float(method.residual_df(sampling, len(theta))),
        residual_sd=residual_sd,
    )
    equation = method.completed(equation, problem, maximum)
    solved = Solved(problem=problem, maximum=maximum, theta=theta, covariance=covariance, exact_covariance=covariance)
    deviance *= problem.unit**2
    return Fit(equation=equation, design=design, method=method, deviance=deviance, profile=False, solved=solved)


def _advice(method: Method, options: Options) -> str:
    if options.correlation:
        return "Leave out correlation: cluster-robust errors need none."
    if method.family.has(Trait.RANDOM):
        return "The groups may differ too much to measure. Leave out the random intercept, and pass 'cluster'."
    firth = Advice(", or pass ", Setting("method", "firth")) if method.for_separation else ""
    return Advice("The data are probably close to separated. Use fewer terms", firth, ".")


def _check_size(design: Design, problem: Problem, family: Family) -> None:
    sampling = design.sample.sampling
    if sampling.people <= len(problem.triangle):
        raise InputError(
            f"The model needs more rows than parameters, and only {sampling.people:,.0f} rows are complete. "
            "Use fewer predictors, or leave out those with many missing values."
        )
    if family.has(Trait.RANDOM):
        check_groups(design.sample)
    if sampling.clusters is not None and sampling.clusters.max() < 1:
        raise InputError("The column given as 'cluster' has one value, so there is a single cluster. Check the column.")


def _check_remedy(separation: tuple[Term, ...], method: Method, options: Options, design: Design) -> None:
    if method.family.has(Trait.CATEGORIES):
        raise InputError(separated_categories(separation, design, ordered=not method.family.has(Trait.NOMINAL)))
    cause = (
        f"The data are separated by {listed(f'{term.name!r}' for term in separation)}: some of the values go with only "
        "one outcome, so the maximum-likelihood estimate is infinite."
    )
    if method.for_separation is None:
        raise InputError(
            f"{cause} Firth's fit does not apply to {method.family.title}. Join rare levels, or leave the term out."
        )
    if options.method == "ml":
        raise InputError(f"{cause} Leave out method='ml' to get Firth's fit, or join rare levels.")
