"""What a penalty did to a model: its strength, what it removed, and the path that it was chosen on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import NotApplicable
from ..models.shrunk import ShrunkFit
from ..models.study import Study
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Shrinkage(Record):
    """`strength` is lambda in R's glmnet. Where `folds` chose it, it is `lambda.min` of `cv.glmnet`.

    `parameters` counts the candidates besides the intercept, and `nonzero` those that are left. `removed` names the
    terms with none left. `cross_validation` has, at each strength tried, the mean deviance of a row that was left out
    (the mean squared error, for a linear model) and its standard error over the folds. `at_end` says if the best of
    them was the "strongest" or the "weakest".
    """

    penalty: str
    strength: float
    folds: int | None
    parameters: int
    nonzero: int
    removed: tuple[str, ...]
    at_end: str | None
    cross_validation: pd.DataFrame | None


def penalized(study: Study) -> ShrunkFit:
    """With every candidate, whether or not a lasso kept it."""
    if not isinstance(study.candidates, ShrunkFit):
        raise NotApplicable("the model has no penalty; pass penalty='ridge' or 'lasso'")
    return study.candidates


def shrinkage(study: Study) -> Shrinkage:
    fit, tried, at_end = penalized(study), None, None
    coefficients = fit.equation.coefficients
    if fit.tuned:
        deviance, error = fit.cross_validation()
        tried = pd.DataFrame({"strength": fit.path()[0], "deviance": deviance, "std_error": error})
        at_end = {len(tried) - 1: "weakest", 0: "strongest"}.get(fit.tuned.best)
    return Shrinkage(
        penalty=str(fit.family.penalty),
        strength=fit.strength,
        folds=fit.tuned.folds if fit.tuned else None,
        parameters=fit.slopes,
        nonzero=int(np.count_nonzero(coefficients[1:])),
        removed=tuple(term.name for term in fit.blueprint.terms if not coefficients[list(term.columns)].any()),
        at_end=at_end,
        cross_validation=tried,
    )


def path(study: Study) -> pd.DataFrame:
    """Each coefficient at each strength, for one SD of its column: `coef(glmnet(...))` in R, times those SDs."""
    fit = penalized(study)
    (strengths, slopes), parameters = fit.path(), fit.blueprint.parameters[1:]
    return pd.DataFrame(
        {
            "strength": np.repeat(strengths, len(parameters)),
            "term": [each.name for each in parameters] * len(strengths),
            "level": pd.Series([each.level for each in parameters] * len(strengths), dtype=object),
            "standardized": slopes.ravel(),
        }
    )
