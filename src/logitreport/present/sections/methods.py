"""Each convention used, what was left out and why, and how to make the report again."""

from collections.abc import Iterator

from ...document import Block, Calculator, Code, Heading, Paragraph
from ...models.traits import Trait
from ...phrases import joined, level_word
from ...stats.standardize import limits_scale
from .. import mixed_text, pooled
from ..abbreviations import listed_in
from ..context import Context
from ..performance import auc_method
from . import reproduction

# What is said when the report has the table or figure of that name.
_CONVENTIONS = {
    "sample": "Quartiles are R's default (type 7), and standard deviations divide by n − 1.",
    "risks": (
        "Standardized {risk}s and marginal effects average the predictions over the rows analysed. Their intervals are "
        "by the delta method: on the {scale} scale for a {risk}, and the log scale for a {risk} ratio."
    ),
    "hosmer-lemeshow": (
        "Hosmer-Lemeshow groups aim at a tenth of the sample each and never split equal predictions, by the rule "
        "that SAS documents; SPSS, Stata and R packages may group differently."
    ),
    "calibration": "The calibration curve is a local linear regression over two thirds of the data at each point.",
    "roc": "The AUC counts ties as one half. Its interval is by {auc}.",
    "collinearity": "Variance inflation is the generalized measure of Fox and Monette, as in R's car.",
    "influence": (
        "Cook's distance and the shift in a coefficient are one-step approximations that treat rows as independent."
    ),
    "bootstrap": (
        "Optimism is the mean gap between a resample's model on that resample and on the data, as in R's rms. Spline "
        "knots and centring stay fixed across resamples."
    ),
}
_OF_MIXED = {
    "influence": (
        "Cook's distance and the shift in a coefficient are one-step approximations, in the model without random "
        "intercepts."
    ),
    "bootstrap": (
        "Optimism is the mean gap between a resample's model on that resample and on the data. That model is one "
        "Newton step from the fit, which gives the optimism to first order."
    ),
}
_OF_SURVEY = {
    "sample": "Quartiles and standard deviations are weighted. Any knots and cut points of the model are not.",
    "risks": _CONVENTIONS["risks"].replace("rows analysed", "weighted rows")
    + " Those of a {risk} allow for the sampling of the other predictors; those of a marginal effect or a curve do "
    "not.",
}
_OF_CATEGORIES = {
    "risks": (
        "A standardized probability is the mean prediction over the rows analysed, with any weights. Its interval is "
        "by the delta method, on the logit scale."
    )
}
_OF_PENALTY = {
    "bootstrap": (
        "Optimism is the mean gap between a resample's model on that resample and on the data. The corrected "
        "calibration slope and intercept are medians over those models, on the data; one with no predictors has "
        "neither. Spline knots and standardization stay fixed across folds and resamples."
    )
}
_BANDS = {
    "standardized": "The limits of a curve are by the delta method, on the {scale} scale for a probability.",
    "profile": "The limits of a curve are Wald intervals of the linear predictor, transformed.",
}


def appendix(c: Context) -> Iterator[Block]:
    yield from (*_conventions(c), *_omitted(c), Heading(reproduction.TITLE), *reproduction.blocks(c))


def _complete_rows(c: Context) -> str:
    varied = c.analysis.variations if "sensitivity" in c.numbers else []
    imputes = any(each.rerun.equation.imputations for each in varied)
    return f"Only complete rows are used{' in the main analysis' if imputes else ''}."


def _of_penalty(c: Context) -> list[str]:
    text = [f"The model was fitted in logitreport {c.method.estimation}.", _complete_rows(c)]
    text.append("Each column is divided by its SD, so the fit depends on reference levels and on how curves are coded.")
    if c.analysis.shrinkage.folds:
        counted = c.fit.sampling.counted and not c.has(Trait.CLUSTERED)
        text.append(
            f"The folds are random, from seed {c.options.seed}{'' if counted else ', and balanced by outcome'}."
        )
    return text


def _of_fit(c: Context) -> list[str]:
    fit = c.fit
    text = [
        f"The model was fitted{pooled.aside(c, 'to each imputation')} in {fit.fitted_by} {c.method.estimation}. "
        f"Effects have {c.method.intervals}, at the "
        f"{100 * c.options.confidence:g}% level."
    ]
    text.append(
        f"Terms have type II {c.method.test} tests. All p-values are two-sided, with no correction for multiple "
        "testing."
    )
    text += list(pooled.conventions(c)) or [_complete_rows(c)]
    if fit.fitted_by == "statsmodels":
        text.append("Crude models and any refits for tests or validation are by logitreport's own solver.")
    text += mixed_text.note(c) if c.predictors else []
    if c.method.convention:
        text.append(c.method.convention)
    if c.has(Trait.BINARY):
        text.append("Separation is detected exactly, by linear programming.")
    factors = (p for p in c.predictors if not p.numeric)
    if references := [f"{level_word(str(p.shown(p.reference)))} for {p.label.rstrip('?: ')}" for p in factors]:
        text.append(f"The reference level is {joined(references)}.")
    return text


def _conventions(c: Context) -> Iterator[Block]:
    yield Paragraph(" ".join(_of_penalty(c) if c.options.penalty else _of_fit(c)))
    own = _OF_MIXED if c.has(Trait.RANDOM) else _OF_SURVEY if c.has(Trait.SURVEY) else {}
    own = own | _OF_CATEGORIES if c.has(Trait.CATEGORIES) else _OF_PENALTY if c.options.penalty else own
    used = [sentence for name, sentence in (_CONVENTIONS | own).items() if name in c.numbers]
    if {"s-curves", "predictions"} & c.numbers.keys() and c.has(Trait.INFERENCE):
        used.append(_BANDS["standardized" if c.has(Trait.CATEGORIES) else c.options.s_curves])
    if used:
        yield Paragraph(" ".join(used).format(auc=auc_method(c), risk=c.words.risk, scale=limits_scale(c.fit)))
    printed = (block for blocks in c.blocks.values() for block in blocks if not isinstance(block, Code | Calculator))
    if abbreviations := listed_in(" ".join(map(repr, printed))):
        yield Paragraph(f"Abbreviations: {abbreviations}.", small=True)


def _omitted(c: Context) -> Iterator[Block]:
    reasons: dict[str, list[str]] = {}
    for name, reason in c.omitted.items():
        reasons.setdefault(reason, []).append(name)
    if reasons:
        yield Heading("Not in this report")
        yield from (Paragraph(f"{'; '.join(names)}: {reason}.", small=True) for reason, names in reasons.items())
