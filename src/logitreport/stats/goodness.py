"""How much the model explains."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from ..models.fit import Fit
from ..models.hypotheses import omnibus
from ..models.traits import Trait
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class FitStatistics(Record):
    """A statistic that has no meaning for the model is None.

    Cox-Snell and Nagelkerke are SPSS's; McFadden's is Stata's "Pseudo R2"; Tjur's is the gap in mean prediction between
    events and non-events. AIC and BIC are R's.
    """

    minus_2_log_likelihood: float | None = None
    omnibus_chi2: float | None = None
    f_statistic: float | None = None
    omnibus_df: int | None = None
    residual_df: float | None = None
    omnibus_p: float | None = None
    cox_snell: float | None = None
    nagelkerke: float | None = None
    mcfadden: float | None = None
    tjur: float | None = None
    r_squared: float | None = None
    adjusted_r_squared: float | None = None
    residual_sd: float | None = None
    aic: float | None = None
    bic: float | None = None
    brier: float | None = None


def from_deviances(deviance: float, null_deviance: float, people: float, slopes: int) -> FitStatistics:
    """What follows from −2 log-likelihood with and without the predictors."""
    gain = null_deviance - deviance
    cox_snell = float(-np.expm1(-gain / people))
    return FitStatistics(
        deviance,
        gain,
        omnibus_df=slopes,
        omnibus_p=float(special.chdtrc(slopes, max(gain, 0))),
        cox_snell=cox_snell,
        nagelkerke=cox_snell / float(-np.expm1(-null_deviance / people)),
        mcfadden=gain / null_deviance,
    )


def fit_statistics(fit: Fit) -> FitStatistics:
    family, sample, people, size = fit.family, fit.sample, fit.sampling.people, len(fit.equation.coefficients)
    deviance, null_deviance = fit.deviance, fit.null_deviance
    if family.has(Trait.CONTINUOUS):
        explained = 1 - deviance / null_deviance
        adjusted = None if family.penalty else 1 - (1 - explained) * (people - size + fit.slopes) / (people - size)
        summary = FitStatistics(r_squared=explained, adjusted_r_squared=adjusted, residual_sd=fit.equation.residual_sd)
        deviance, size = people * (float(np.log(2 * np.pi * deviance / people)) + 1), size + 1
    else:
        summary = from_deviances(deviance, null_deviance, people, fit.slopes)
    if family.has(Trait.BINARY, Trait.PREDICTS):
        means = [np.average(fit.fitted, weights=sample.sampling.weights * (sample.y == value)) for value in (0, 1)]
        brier = fit.sampling.mean((sample.y - fit.fitted) ** 2)
        summary = replace(summary, tjur=float(means[1] - means[0]), brier=brier)
    if family.has(Trait.MATCHED):  # R's clogit counts the events for BIC; the other two have no agreed n
        summary, people = replace(summary, cox_snell=None, nagelkerke=None), float(sample.y.sum())
    if family.has(Trait.RANDOM):  # a pseudo R² has no agreed n or null model here
        summary, size = replace(summary, cox_snell=None, nagelkerke=None, mcfadden=None), size + len(fit.equation.sds)
    if family.has(Trait.LIKELIHOOD) and not family.has(Trait.RANDOM, Trait.CONTINUOUS):
        summary = replace(
            summary,
            minus_2_log_likelihood=deviance,
            aic=deviance + 2 * size,
            bic=deviance + size * float(np.log(people)),
        )
    else:
        summary = replace(summary, minus_2_log_likelihood=None, cox_snell=None, nagelkerke=None, mcfadden=None)
    test = omnibus(fit)
    summary = replace(summary, omnibus_df=test.df, omnibus_p=test.p_value)
    if not fit.equation.uses_t:
        return replace(summary, omnibus_chi2=test.statistic)
    return replace(summary, omnibus_chi2=None, f_statistic=test.statistic, residual_df=test.residual_df)


def anova(fit: Fit, term_tests: pd.DataFrame) -> pd.DataFrame:
    """The regression, each term's type II sum of squares, the residual and the total."""
    residual, total, df = fit.deviance, fit.null_deviance, fit.equation.df
    whole = omnibus(fit)
    rows: list[tuple[str, float, float, float, float]] = [
        ("Regression", total - residual, whole.df, whole.statistic, whole.p_value)
    ]
    rows += [
        (t.label, t.statistic * t.df * residual / df, t.df, t.statistic, t.p_value) for t in term_tests.itertuples()
    ]
    rows += [("Residual", residual, df, np.nan, np.nan), ("Total", total, df + whole.df, np.nan, np.nan)]
    table = pd.DataFrame(rows, columns=["source", "sum_of_squares", "df", "statistic", "p_value"])
    return table.assign(mean_square=table["sum_of_squares"] / table["df"])
