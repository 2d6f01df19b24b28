"""The statsmodels result that a fit reports, made in the user's own columns and kept.

statsmodels inverts the information as it stands, and clips probabilities. Where either would cost digits, as with a
calendar year and its square, the solver's fit is reported instead, and the report says so.
"""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..errors import InputError, NotApplicable
from .equation import root_of
from .fit import Fit
from .statsmodels_call import Call
from .traits import Trait

_CONDITION = 1e4  # of the weighted columns at unit length. Its square times 1e-16 is what an inverse loses
_SCALES = 1e8  # between the longest column and the shortest
_CERTAIN = 1e-9  # a row's information, below which its probability may be clipped
_APART = 1e-10  # squared standard errors between two answers that are the same


def statsmodels_result(fit: Fit) -> Any:
    """The result that was reported, or else the same model fitted now."""
    if fit.imputations:
        raise NotApplicable("each imputation has a fit of its own; model.imputations() gives their data")
    return _fitted(fit) if fit.result is None else fit.result


def with_statsmodels(fit: Fit) -> Fit:
    """The solver's fit, with statsmodels' coefficients, covariance and deviance in place of its own."""
    if fit.imputations or not fit.method.reports_statsmodels(fit.sampling) or _is_ill_conditioned(fit):
        return fit
    solved, continuous = fit.solved, fit.family.has(Trait.CONTINUOUS)
    triangle, result = solved.problem.triangle, _fitted(fit)
    with np.errstate(all="ignore"):
        coefficients, covariance = fit.family.kind.read_statsmodels(result)
        deviance = float(result.ssr if continuous else -2 * result.llf)
    gap = triangle @ coefficients - solved.theta
    same = gap @ solved.maximum.hessian @ gap < _APART and abs(deviance - fit.deviance) < 1e-8 * fit.deviance
    if not (same and np.isfinite(covariance).all()):
        if fit.family.kind.link.information(fit.eta).min() < _CERTAIN:
            return fit
        raise InputError(
            "statsmodels and logitreport's own solver give different answers for this model, so neither is reported. "
            "Centre or rescale predictors with extreme values, or install statsmodels again."
        )
    residual_sd = float(np.sqrt(deviance / result.df_resid)) if continuous else None
    return replace(
        fit,
        equation=replace(fit.equation, coefficients=coefficients, root=root_of(covariance), residual_sd=residual_sd),
        deviance=deviance,
        result=result,
        solved=replace(solved, theta=solved.theta + gap, covariance=triangle @ covariance @ triangle.T),
    )


def _is_ill_conditioned(fit: Fit) -> bool:
    problem = fit.solved.problem
    columns = root_of(fit.solved.maximum.hessian).T @ problem.triangle
    lengths = np.linalg.norm(columns, axis=0)
    exact = fit.family.has(Trait.CONTINUOUS) and fit.deviance < 1e-12 * fit.sampling.weights @ fit.sample.y**2
    return bool(exact or lengths.max() > _SCALES * lengths.min() or np.linalg.cond(columns / lengths) > _CONDITION)


def _fitted(fit: Fit) -> Any:
    names = [p.name + (f"[{p.level}]" if p.level else "") for p in fit.blueprint.parameters]
    call = Call(
        y=pd.Series(fit.sample.y, name=fit.sample.outcome.name),
        x=pd.DataFrame(fit.design.columns.T, columns=names, copy=False),
        counts=fit.sampling.counts if fit.sampling.counted else None,
        offset=fit.design.offset,
        start=fit.equation.coefficients,
        family_name=fit.family.kind.names.family,
        link_name=fit.family.kind.names.link,
        variance={},
    )
    with np.errstate(all="ignore"):
        return fit.method.in_statsmodels(call, fit.sampling)
