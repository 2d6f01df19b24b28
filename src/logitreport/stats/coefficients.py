"""The coefficients, the crude models beside them, and a test of each term."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..models.equation import Estimator
from ..models.fit import Fit, fit_design
from ..models.hypotheses import tests
from ..models.kinds import Trait
from ..options import Options
from .record import estimates


def coefficients(model: Estimator) -> pd.DataFrame:
    """One row for each column of the design: `summary(glm)` in R, "Variables in the Equation" in SPSS.

    `statistic` is z, or t for a linear model. `wald` is its square, which SPSS prints.
    """
    equation = model.equation
    rows = [
        {
            "term": parameter.name,
            "label": " × ".join(piece.label for piece in parameter.pieces) or "Intercept",
            "level": parameter.level,
            "per": float(np.prod([piece.per for piece in parameter.pieces])),
        }
        for parameter in equation.blueprint.parameters
    ]
    table = estimates(rows, model.intervals(np.eye(len(rows))), equation)
    statistic = table["estimate"] / table["std_error"]
    named = {"t": statistic} if np.isfinite(equation.df) else {"z": statistic}
    return table.assign(**named, wald=statistic**2, df=1)


def crude_fits(fit: Fit, options: Options) -> dict[str, Fit]:
    """Each predictor alone, on the same rows and by the same method as the adjusted model."""
    if not fit.blueprint.intercept and not fit.family.has(Trait.MATCHED):
        return {}
    options = replace(options, method="firth" if fit.firth else "ml", ci="profile" if fit.profile else "wald")
    found = {}
    for term in fit.blueprint.terms:
        if len(term.predictors) == 1:
            try:
                found[term.name] = fit_design(fit.design.alone(term), fit.family, options, confirm=False)
            except InputError:
                continue  # a crude GEE can fail where the adjusted one holds; its cells stay empty
    return found


def crude_coefficients(fits: dict[str, Fit]) -> pd.DataFrame:
    tables = [coefficients(fit).iloc[int(fit.blueprint.intercept) :] for fit in fits.values()]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def term_tests(fit: Fit) -> pd.DataFrame:
    """Type II tests, as in R's `car::Anova`: each term after all others but the interactions that contain it."""
    blueprint, unit = fit.blueprint, np.eye(len(fit.blueprint.parameters))
    hypotheses = [
        (unit[list(term.columns)], unit[[place for other in blueprint.relatives(term) for place in other.columns]])
        for term in blueprint.terms
    ]
    found = zip(blueprint.terms, tests(fit, hypotheses) if hypotheses else [], strict=True)
    rows = [{"term": term.name, "label": term.label, **asdict(test)} for term, test in found]
    return pd.DataFrame(rows, columns=["term", "label", "statistic", "df", "p_value"])
