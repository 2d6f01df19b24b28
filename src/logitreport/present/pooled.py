"""What a report says because values were imputed. The Methods give what Sterne and others (2009) ask for."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from ..formula.functions import MAX_LEVELS
from ..formula.imputations import Chains, Imputations
from ..formula.surveyed import design_names
from ..models.traits import Trait
from ..phrases import joined, noun, opening
from . import numbers
from .citations import Citations
from .context import Context

MISSING = "a missing value"
STERNE = (
    "Sterne JAC, White IR, Carlin JB, et al. Multiple imputation for missing data in epidemiological and clinical "
    "research: potential and pitfalls. BMJ 2009;338:b2393."
)
BARTLETT = (
    "Bartlett JW, Seaman SR, White IR, Carpenter JR. Multiple imputation of covariates by fully conditional "
    "specification: accommodating the substantive model. Stat Methods Med Res 2015;24:462–87."
)
RUBIN = "Rubin DB. Multiple Imputation for Nonresponse in Surveys. New York: Wiley; 1987."
BARNARD = "Barnard J, Rubin DB. Small-sample degrees of freedom with multiple imputation. Biometrika 1999;86:948–55."
FOR_THE_AUTHORS = (
    "[Authors: give the software and method of imputation, what it assumed, the variables in its model, and how it "
    "handled skewed variables, categories and any interactions.]"
)
_DRAWN_BY = {
    "matching": "predictive mean matching, which does not assume normality,",
    "logistic": "logistic regression",
    "multinomial": "multinomial logistic regression",
}
_MANY_DF = 100_000


def aside(c: Context, text: str) -> str:
    """Words to follow others, if anything was imputed."""
    return f" {text}" if c.fit.imputations else ""


def together(c: Context, intervals: bool = False) -> str:
    """What a caption adds if its figure is drawn from the fitted values."""
    narrow = ", and its intervals do not allow for imputation" if intervals else ""
    return aside(c, f"The figure is of every imputation's predictions together{narrow}.")


def degrees(df: float) -> str:
    """Pooled degrees of freedom are not whole, and have no bound where the imputations agree."""
    return f">{_MANY_DF:,}" if df > _MANY_DF else numbers.fixed(df, 1)


def test_df(c: Context, test: Any) -> str:
    """An F has a denominator of its own if it is pooled, or of a survey or a mixed model."""
    own = c.fit.imputations or c.has(Trait.SURVEY) or c.has(Trait.RANDOM)
    if not own or numbers.absent(test.p_value):
        return str(test.df)
    below = getattr(test, "residual_df", math.inf)
    return f"{test.df} and {residual_df(c, below)}" if c.fit.imputations or below < math.inf else str(test.df)


def residual_df(c: Context, df: float) -> str:
    """Satterthwaite's are no more whole than pooled ones."""
    return degrees(df) if c.fit.imputations or c.has(Trait.RANDOM) else numbers.count(df)


def _made(c: Context) -> Imputations:
    assert c.fit.sample.imputations is not None
    return c.fit.sample.imputations


def label_of(c: Context, name: str) -> str:
    columns = c.fit.sample.dataset.columns
    return columns[name].variable.label if name in columns else name


def _names(c: Context, names: Iterable[str]) -> str:
    return joined((noun(label_of(c, name)) for name in names), most=50)


def incomplete(c: Context) -> int:
    """The rows analysed that have an imputed value."""
    assert c.analysis.imputation is not None
    return c.analysis.imputation.incomplete


def _outcome_columns(c: Context) -> set[str]:
    formula = c.fit.sample.formula
    return set(formula.columns(formula.outcome).values())


def _never_filled(c: Context) -> dict[str, int]:
    """The gaps in the outcome, the groups and a survey's design."""
    account = c.fit.sample.account
    design = (c.options.cluster or "", *c.fit.sample.formula.random, *design_names(c.options).values())
    own = {name for name in account.missing if name.casefold() in map(str.casefold, design)} | _outcome_columns(c)
    return {name: count for name, count in account.missing.items() if count and name in own}


def _left_gaps(c: Context) -> bool:
    """Whether imputations made elsewhere may have cost rows by leaving a predictor empty."""
    lost = c.fit.sample.account.excluded.get(MISSING, 0)
    return _made(c).chains is None and lost > max(_never_filled(c).values(), default=0)


def excluding_gaps(c: Context) -> list[tuple[str, int]]:
    """By label, the missing values that rows were excluded for."""
    gaps = dict(c.fit.sample.account.missing)
    if c.fit.imputations and _left_gaps(c):
        gaps |= {name: gaps[name] - len(own.rows) for name, own in _made(c).filled.items()}
    elif c.fit.imputations:
        gaps = _never_filled(c)
    return [(label_of(c, name), count) for name, count in gaps.items() if count]


def lacked(c: Context) -> str:
    """What the excluded rows lacked."""
    gaps, outcome = _never_filled(c).keys(), _outcome_columns(c)
    parts = {
        "the outcome": gaps & outcome,
        f"a {c.group_unit[0]} identifier": gaps - outcome,
        "a value that the imputations had left empty": _left_gaps(c),
    }
    return joined((words for words, holds in parts.items() if holds), "or")


def summary(c: Context) -> str:
    """For a first page, in the present tense."""
    if not c.fit.imputations:
        return ""
    count, assumed = incomplete(c), ", assuming that they are missing at random" if _made(c).chains else " beforehand"
    return (
        f"Missing values in {c.counted(count)} ({numbers.percent(count / c.fit.sampling.people)}) were imputed "
        f"{c.fit.imputations:,} times{assumed}, and the results are pooled."
    )


def methods(c: Context, cite: Citations) -> Iterator[str]:
    if not c.fit.imputations:
        return
    made = _made(c)
    if c.fit.sample.account.excluded.get(MISSING):
        yield f"We excluded {c.unit[1]} that lacked {lacked(c)}."
    if made.chains:
        yield from _chained(c, made.chains, cite)
    else:
        yield (
            f"Missing values of {_names(c, made.filled)} had been filled in by multiple imputation"
            f"{cite.of([STERNE])}, with {made.count:,} imputations."
        )
        yield FOR_THE_AUTHORS
    yield (
        f"We fitted the model to each imputed data set, and pooled the results by Rubin's rules{cite.of([RUBIN])} with "
        f"Barnard and Rubin's small-sample correction{cite.of([BARNARD])}."
    )
    if c.predictors and (complete := c.analysis.complete_cases) and not complete.failure:
        yield "For comparison, we also fitted it to the complete cases."


def _chained(c: Context, chains: Chains, cite: Citations) -> Iterator[str]:
    made, blueprint = _made(c), c.analysis.study.candidates.blueprint
    yield (
        f"We handled missing values of {_names(c, made.filled)} by multiple imputation{cite.of([STERNE])}, assuming "
        "that they were missing at random."
    )
    yield (
        f"We made {made.count:,} imputations in logitreport, each by {chains.cycles:,} cycles of chained equations "
        f"that were compatible with the analysis model{cite.of([BARTLETT])}."
    )
    others = _names(c, (name for name in c.fit.sample.dataset.columns if name not in _outcome_columns(c)))
    auxiliary = joined((noun(variable.label) for variable in chains.auxiliary), most=50)
    role = "auxiliary variables" if chains.auxiliary[1:] else "an auxiliary variable"
    helped = auxiliary and f", with {auxiliary} as {role}"
    yield f"The imputation model included the outcome and the analysis model's variables ({others}){helped}."
    drawn = {how: [name for name in made.filled if chains.methods.get(name) == how] for how in _DRAWN_BY}
    *first, last = (f"{_DRAWN_BY[how]} for {_names(c, names)}" for how, names in drawn.items() if names)
    yield f"To draw values, we used {'; '.join([*first, f'and {last}']) if first else last}."
    derived = any(each[0] != "column" for each in c.fit.design.imputed_inputs if isinstance(each, tuple))
    shaped = (term for term in blueprint.terms if len(term.predictors) > 1 or term.predictors[0].curved)
    plain = (p for p in blueprint.predictors if p.step not in (None, p.expression))
    touched = (*(p for term in shaped for p in term.predictors), *plain)
    if derived or any(made.filled.keys() & set(p.variables) for p in touched):
        yield "Any transformed, nonlinear or interaction term was computed from the imputed values."
    if c.has(Trait.CLUSTERED):
        yield "The imputation model allowed for clustering with random intercepts."
    if survey := c.fit.sampling.survey:
        design = ["the logarithm of the weight", "its interactions with the predictors"]
        design += ["the strata"] if 1 < len(survey.sizes) <= MAX_LEVELS else []
        design += ["random intercepts for the sampling units"] if c.options.cluster else []
        yield f"To allow for the survey's design, the imputation model also had {joined(design)}."
    if once := [name for name in chains.of_clusters if name in made.filled]:
        yield f"We imputed {_names(c, once)} once for each {c.group_unit[0]}."
    if chains.helping:
        yield f"The imputation also drew on {c.counted(chains.helping)} without the outcome."


def amounts(c: Context) -> Iterator[str]:
    """How much was imputed, among the rows analysed."""
    if not c.fit.imputations:
        return
    count, people = incomplete(c), c.fit.sampling.people
    sizes = sorted(((len(own.rows), name) for name, own in _made(c).filled.items()), key=lambda gap: -gap[0])
    each = joined((f"{noun(label_of(c, name))} in {n:,} ({numbers.percent(n / people)})" for n, name in sizes), most=50)
    yield (
        f"Of the {c.counted(people)} analysed, {count:,} ({numbers.percent(count / people)}) had at least one value "
        f"imputed: {each}{c.cite('missing patterns')}."
    )


def checks(c: Context, averaged: bool, tested: bool) -> Iterator[str]:
    """How the checks of assumptions were pooled."""
    said = {"diagnostic measures were averaged": averaged, "tests of assumptions were pooled": tested}
    if c.fit.imputations and (parts := [words for words, holds in said.items() if holds]):
        yield f"{opening(joined(parts))} over the imputations."


def conventions(c: Context) -> Iterator[str]:
    if not c.fit.imputations:
        return
    yield (
        "Estimates are pooled by Rubin's rules on the scale of the coefficients, with Barnard and Rubin's degrees of "
        "freedom, as in R's mice."
    )
    yield "A test of several coefficients is the F statistic D1, with Reiter's degrees of freedom."
    if {"risks", "marginal effects", "s-curves", "predictions"} & c.numbers.keys() and not c.has(Trait.CONTINUOUS):
        yield "A standardized prediction is made in each imputation, and pooled as a probability."
    yield "Any knots, cut points and centring are the same in every imputation."
