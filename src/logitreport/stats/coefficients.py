"""The coefficients, the crude models beside them, and a test of each term."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.threads import shared_map
from ..errors import InputError
from ..formula.blueprint import Predictor
from ..models.equation import Equation, Estimator
from ..models.fit import Fit
from ..models.fitting import refit
from ..models.hypotheses import columns_for_tests, tests
from ..models.retained import with_statsmodels
from ..models.traits import Trait
from ..options import Options
from .record import estimates

_NODES = 30  # at which quadrature takes each row, roughly


def reported(equation: Equation) -> Array:
    """The coefficients that have a row in their table, in its order. An ordinal model's intercepts are thresholds."""
    return equation.places[0, 1:] if equation.layout.shared else equation.places.ravel()


def slopes_only(table: pd.DataFrame, fit: Fit) -> pd.DataFrame:
    parameters = fit.blueprint.parameters[fit.equation.layout.shared :]
    return table[[bool(each.pieces) for each in parameters] * len(fit.equation.outcomes)]


def coefficients(model: Estimator) -> pd.DataFrame:
    """One row for each column of the design: `summary(glm)` in R, "Variables in the Equation" in SPSS.

    `statistic` is z, or t for a linear model. `wald` is its square, which SPSS prints.
    After imputation it is t, on `t_df` degrees of freedom, and the rows are those of `pool` in R's mice.
    """
    equation, rows = model.equation, []
    places = reported(equation)
    for outcome in equation.outcomes:
        for parameter in equation.blueprint.parameters[equation.layout.shared :]:
            named = {"term": parameter.name, "label": parameter.label, "level": parameter.level}
            per = float(np.prod([piece.per for piece in parameter.pieces]))
            rows.append({**named, **({"outcome": outcome} if outcome else {}), "per": per})
    unit = np.eye(len(equation.coefficients))[places]
    table = estimates(rows, model.intervals(unit), equation)
    statistic = table["estimate"] / table["std_error"]
    tested = {"t": statistic} if equation.uses_t else {"z": statistic}
    if np.ndim(own_df := equation.own_df(unit)):
        tested["t_df"] = own_df
    if pooled := equation.pooled(unit):
        tested["fraction_missing"] = pooled.fraction_missing
    return table.assign(**tested, wald=statistic**2, df=1)


def unnested_fit(fit: Fit, options: Options) -> Fit:
    """The fit in the one spelling of its model that has every main effect that it implies."""
    if fit.blueprint.unnested is fit.blueprint or fit.family.penalty:  # a penalty depends on the spelling
        return fit
    return with_statsmodels(refit(fit, fit.design.unnested(), options))


def crude_fits(fit: Fit, options: Options) -> dict[str, Fit]:
    """Each predictor alone, on the same rows and by the same method as the adjusted model."""
    if fit.family.penalty or not (fit.blueprint.intercept or fit.family.has(Trait.MATCHED)):
        return {}

    def alone(predictor: Predictor) -> Fit | None:
        try:
            return refit(fit, design, options) if (design := fit.design.alone(predictor)) else None
        except InputError:
            return None  # a crude GEE can fail where the adjusted one holds; its cells stay empty

    predictors, rows = fit.blueprint.predictors, len(fit.sample.y) * (_NODES if fit.family.has(Trait.RANDOM) else 1)
    fits = zip(predictors, shared_map(alone, predictors, rows), strict=True)
    return {predictor.name: own for predictor, own in fits if own}


def crude_coefficients(fits: dict[str, Fit]) -> pd.DataFrame:
    tables = [slopes_only(coefficients(fit), fit) for fit in fits.values()]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()


def term_tests(fit: Fit) -> pd.DataFrame:
    """Type II tests, as in R's `car::Anova`: each term after all others but the interactions that contain it."""
    blueprint, unit = fit.blueprint, np.eye(len(fit.blueprint.parameters))
    hypotheses = [
        (unit[list(term.columns)], unit[[place for other in blueprint.relatives(term) for place in other.columns]])
        for term in blueprint.terms
    ]
    tested = zip(blueprint.terms, tests(fit, hypotheses) if hypotheses else [], strict=True)
    rows = [{"term": term.name, "label": term.label, **asdict(test)} for term, test in tested]
    return pd.DataFrame(rows, columns=["term", "label", *columns_for_tests(fit)])


def interaction_tests(fit: Fit, term_tests: pd.DataFrame) -> pd.DataFrame:
    """Each interaction against the model with main effects in its place.

    A product that lacks one of its main effects also stands in for it, so its test is none of interaction.
    """
    joint = {term.name: not fit.blueprint.lacking(term) for term in fit.blueprint.terms if len(term.predictors) > 1}
    table = term_tests[term_tests["term"].isin(list(joint))].reset_index(drop=True)
    table.loc[[not joint[name] for name in table["term"]], ["statistic", "p_value"]] = np.nan
    return table


def association_tests(fit: Fit) -> pd.DataFrame:
    """Each predictor with all of its interactions, like "Factor + Higher Order Factors" in R's rms."""
    blueprint, unit = fit.blueprint, np.eye(len(fit.blueprint.parameters))
    interacting = [predictor for predictor in blueprint.predictors if blueprint.modifiers(predictor)]
    tested = tests(fit, [(unit[blueprint.involving(p)], unit[:0]) for p in interacting]) if interacting else []
    rows = [{"term": p.name, "label": p.label, **asdict(test)} for p, test in zip(interacting, tested, strict=True)]
    return pd.DataFrame(rows, columns=["term", "label", *columns_for_tests(fit)])
