"""Whether the model fits. Several tests are run on every model, so a warning needs strong evidence and real size."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..data.terms import quoted
from ..errors import NotApplicable, listed
from ..models.family import Family
from ..models.traits import Trait
from ..remedy import Advice, Rewrite, Setting
from ..stats.analysis import EXTERNAL, Analysis
from ..stats.calibration import HosmerLemeshow
from ..stats.validation import Validation
from .finding import Finding, p_clause

HIGH_VIF, VERY_HIGH_VIF = 5, 10
SMALL_SAMPLE, LARGE_SAMPLE = 500, 25_000  # for Hosmer-Lemeshow
COOKS_DISTANCE, SHIFT = 0.5, 1.0
UNEQUAL = 0.01  # the p-value of Breusch and Pagan's test
FLAT, STEEP = 0.7, 1.4  # calibration slopes
OFF_LEVEL, OFF_MEAN = 0.4, 0.2  # calibration intercepts: on the link's scale, and in SDs of a continuous outcome


def inflation(analysis: Analysis) -> pd.DataFrame:
    """The terms that are in no interaction. A product is correlated with its own factors, which harms nothing."""
    blueprint, table = analysis.unnested.blueprint, analysis.collinearity
    apart = [term.name for term in blueprint.terms if len(term.predictors) == 1 and not blueprint.relatives(term)]
    return table[table["term"].isin(apart)] if len(table) > 1 else table[:0]


def bent(analysis: Analysis) -> pd.DataFrame:
    """The straight lines that fail their test, allowing for the number of tests as Bonferroni does."""
    table = analysis.linearity.dropna()
    return table[table["p_value"] * len(table) < 0.05]


def heavy_rows(analysis: Analysis) -> pd.DataFrame:
    rows = analysis.influence.rows.dropna()
    return rows[(rows["cooks_distance"] > COOKS_DISTANCE) | (rows["shift"] > SHIFT)]


def collinearity(analysis: Analysis) -> Iterator[Finding]:
    table = inflation(analysis)
    high = table[table["adjusted"] > HIGH_VIF]
    if len(high):
        yield Finding(
            code="collinearity",
            severity="warning" if high["adjusted"].max() > VERY_HIGH_VIF else "note",
            variables=tuple(name for term in high["term"] for name in analysis.fit.blueprint.predictor(term).variables),
            message="Some predictors carry much the same information: "
            f"{listed(f'{r.label} (VIF {r.adjusted:,.1f})' for r in high.itertuples())}. Their separate effects are "
            "imprecise, though predictions are not harmed.",
            advice="Keep the one that answers your question, or combine them into a single measure.",
        )


def nonlinearity(analysis: Analysis) -> Iterator[Finding]:
    fit, table = analysis.fit, analysis.linearity.dropna()
    for row in bent(analysis).itertuples():
        predictor = fit.blueprint.predictor(row.term)
        as_f = (fit.imputations or fit.family.has(Trait.SURVEY)) and not fit.family.has(
            Trait.CONTINUOUS, Trait.INDEPENDENT
        )
        clear = row.p_value * len(table) < 0.002 and row.statistic * (row.df if as_f else 1) > 2e-3 * (
            analysis.events_per_variable.events if analysis.events else fit.sampling.people / 4
        )
        template = f"rcs({{}}, {row.knots})" if row.knots else "poly({}, 2)"
        formula, name = fit.sample.formula.replacing(predictor.variables, template), predictor.variables[0]
        term = template.format(quoted(name))
        as_it_is = len(predictor.variables) == 1 and term in formula  # not log(x), which the curve would be of
        yield Finding(
            code="nonlinearity",
            severity="warning" if clear else "note",
            variables=predictor.variables,
            message=f"The {fit.family.measure.scale} may not follow a straight line in {row.label} "
            f"({p_clause(row.p_value)}), so one {fit.family.measure.name} may not hold across its range.",
            advice=Advice("Try a curve: ", Rewrite(name, "curve", term, formula=formula) if as_it_is else formula),
        )


def influential_rows(analysis: Analysis) -> Iterator[Finding]:
    heavy = heavy_rows(analysis)
    if len(heavy):
        worst = heavy.loc[heavy["shift"].idxmax()]
        numbers = list(dict.fromkeys(heavy["row"]))
        yield Finding(
            code="influential-rows",
            severity="warning",
            variables=tuple(dict.fromkeys(heavy["term"])),
            message=f"{'Row' if len(numbers) == 1 else 'Rows'} {listed(numbers)} of the data "
            f"{'has' if len(numbers) == 1 else 'have'} a large effect on the fit (Cook's distance up to "
            f"{heavy['cooks_distance'].max():.2f}). Leaving out row {worst['row']} would move the estimate for "
            f"{worst['term']} by about {worst['shift']:.1f} standard errors.",
            advice="Check for errors of entry. If the values are right, keep them, and say whether the conclusion "
            "holds without them.",
        )


def each_hosmer_lemeshow(analysis: Analysis) -> list[HosmerLemeshow]:
    """Each imputation's test, by p-value. There are none unless all can detect something."""
    tests, rankings = analysis.of_copies["hosmer_lemeshow"], analysis.of_copies["ranking"]
    if isinstance(tests, NotApplicable):
        raise NotApplicable(tests.reason)
    if isinstance(rankings, NotApplicable):
        raise NotApplicable(rankings.reason)
    saturated = min(own.shape[1] for own in rankings) <= len(analysis.unnested.blueprint.parameters)
    return [] if saturated or not all(own.applicable for own in tests) else sorted(tests, key=lambda own: own.p_value)


def calibration(analysis: Analysis) -> Iterator[Finding]:
    people, imputed = analysis.fit.sampling.people, analysis.fit.imputations
    tests = each_hosmer_lemeshow(analysis) if imputed else [analysis.hosmer_lemeshow]
    if not tests or not (test := tests[len(tests) // 2]).applicable:
        return
    where = " in a typical imputation" if imputed else ""
    groups = test.groups
    gaps = (groups["observed"] - groups["expected"]).abs()
    gap = float((gaps / groups["n"]).max())
    rarer = np.minimum(groups["expected"], groups["n"] - groups["expected"])
    matters = gap > 0.03 or bool(((gaps > rarer / 3) & (gaps > 3 * np.sqrt(rarer))).any())
    if test.p_value < 0.05 and (matters or people <= LARGE_SAMPLE):
        yield Finding(
            code="poor-calibration",
            severity="warning" if test.p_value < 0.001 and matters else "note",
            variables=(),
            message=f"Predicted and observed proportions differ by up to {100 * gap:.1f} percentage points{where} "
            f"(Hosmer-Lemeshow {p_clause(test.p_value)}). The model may lack a curve or an interaction.",
            advice="Look at a calibration plot and the tests of linearity before using the probabilities.",
        )
    if people < SMALL_SAMPLE:
        yield Finding(
            code="hosmer-lemeshow-small-sample",
            severity="note",
            variables=(),
            message=f"With {people:,.0f} observations the Hosmer-Lemeshow test has little power, so a large p-value "
            "does not show that the model fits.",
            advice="Judge the fit by a calibration plot.",
        )
    elif people > LARGE_SAMPLE:
        yield Finding(
            code="hosmer-lemeshow-large-sample",
            severity="note",
            variables=(),
            message=f"With {people:,.0f} observations the Hosmer-Lemeshow test finds even trivial misfit significant. "
            f"The largest gap between predicted and observed is {100 * gap:.1f} percentage points{where}.",
            advice="Judge the fit by the size of the gaps, not by the p-value.",
        )


def miscalibration(family: Family, tested: Validation) -> list[str]:
    """How predictions fail on new data. A fault must be both large and beyond chance."""
    faults = []
    enough = OFF_LEVEL if tested.outcome_sd is None else OFF_MEAN * tested.outcome_sd
    if family.has(Trait.POPULATION):
        if tested.calibration_intercept > enough and tested.calibration_intercept_low > 0:
            faults.append("too low on average")
        if tested.calibration_intercept < -enough and tested.calibration_intercept_high < 0:
            faults.append("too high on average")
    if tested.calibration_slope_high < 0:
        faults.append("in the wrong order")
    elif tested.calibration_slope < FLAT and tested.calibration_slope_high < 1:
        faults.append("too extreme")
    elif tested.calibration_slope > STEEP and tested.calibration_slope_low > 1:
        faults.append("not spread out enough")
    return faults


def new_data_calibration(analysis: Analysis) -> Iterator[Finding]:
    for where, tested in analysis.unseen:
        updated = where == EXTERNAL and bool(analysis.options.update)
        yield from poor_calibration(analysis.fit.family, where, tested, updated)


def _recalibrating(where: str, faults: list[str]) -> str:
    if where != EXTERNAL:
        return " To recalibrate them, use model.update or logitreport validate --update."
    refit = "intercept" if all("on average" in fault for fault in faults) else "slope"
    return Advice(" To recalibrate them, pass ", Setting("update", refit), ".")


def poor_calibration(family: Family, where: str, tested: Validation, updated: bool) -> Iterator[Finding]:
    if faults := miscalibration(family, tested):
        names = ("slope", "intercept") if family.has(Trait.POPULATION) else ("slope",)
        figures = [f"{n} {x:.2f}".replace("-", "−") for n in names if np.isfinite(x := tested[f"calibration_{n}"])]
        mendable = family.has(Trait.POPULATION) and not family.has(Trait.RANDOM) and tested.calibration_slope > 0
        yield Finding(
            code="poor-calibration",
            severity="warning",
            variables=(),
            message=f"In {where}, the predictions were {' and '.join(faults)} (calibration {', '.join(figures)}).",
            advice="This was before the update. Report it, and test the updated model on other data."
            if updated
            else Advice(
                "Report this, and do not use the predictions in that population as they stand.",
                _recalibrating(where, faults) if mendable else "",
            ),
        )


def residuals(analysis: Analysis) -> Iterator[Finding]:
    fit, spread = analysis.fit, analysis.spread
    people, chi_square = fit.sampling.people, spread.statistic * (spread.df if fit.imputations else 1)
    if spread.p_value < UNEQUAL and fit.family.has(Trait.INDEPENDENT):
        yield Finding(
            code="unequal-variance",
            severity="warning" if spread.p_value < 0.001 and chi_square > 0.01 * people else "note",
            variables=(fit.sample.outcome.name,),
            message=f"The residuals' spread changes with the predictors (Breusch-Pagan {p_clause(spread.p_value)}), so "
            "confidence intervals, and above all prediction intervals, may be too narrow for some observations.",
            advice="Model the logarithm of the outcome, or get robust errors by passing a column of row numbers as "
            "cluster.",
        )
    if abs(spread.skewness) > max(1, 3 * np.sqrt(6 / people)):
        yield Finding(
            code="skewed-residuals",
            severity="warning" if people < 100 else "note",
            variables=(fit.sample.outcome.name,),
            message=f"The residuals are skewed (skewness {spread.skewness:.1f}), so prediction intervals are "
            "unreliable.",
            advice="Look at the Q-Q plot, and consider the logarithm of the outcome.",
        )
