"""What each check of the model found, whether it passed or not. Methods names a check only if it has a result."""

from collections.abc import Callable
from dataclasses import dataclass

from ..findings import fit as verdicts
from ..models.traits import Trait
from ..phrases import joined, noun
from ..stats.calibration import HosmerLemeshow
from ..stats.statistic import maybe
from . import numbers, pooled
from .context import Context
from .performance import own_data
from .wording import step_of


def collinearity(c: Context) -> str:
    table = verdicts.inflation(c.analysis)
    if not len(table):
        return ""
    worst = table.loc[table["adjusted"].round(6).idxmax()]
    apart = " outside interactions" if len(table) < len(c.analysis.collinearity) else ""
    side = "above" if worst["adjusted"] > verdicts.HIGH_VIF else "within"
    return (
        f"The largest variance inflation factor{apart} was {numbers.fixed(worst['adjusted'])}, for "
        f"{noun(worst['label'])}, {side} the usual limit of {verdicts.HIGH_VIF}."
    )


def _slope(c: Context, term: str) -> str:
    return noun(step_of(c.words.predictor(term))[0])


def linearity(c: Context) -> str:
    tested, bent = c.analysis.linearity.dropna(), verdicts.bent(c.analysis)
    if not len(tested):
        return ""
    allowing = f"Allowing for {len(tested)} tests, there" if len(tested) > 1 else "There"
    if len(bent):
        which = joined(
            (f"{_slope(c, row.term)} ({numbers.p_clause(row.p_value)})" for row in bent.itertuples()), most=25
        )
        return f"{allowing} was evidence of nonlinearity for {which}, which the model treated as linear."
    p = numbers.p_clause(tested["p_value"].min())
    return (
        f"{allowing} was no clear evidence of nonlinearity for "
        f"{joined((_slope(c, term) for term in tested['term']), 'or')} "
        f"({'smallest ' if len(tested) > 1 else ''}{p})."
    )


def influence(c: Context) -> str:
    if numbers.absent(largest := maybe(lambda: c.analysis.influence.largest_cooks_distance)):
        return ""
    heavy = verdicts.heavy_rows(c.analysis)["row"].nunique()
    unit = ("row", "rows") if c.fit.sampling.counted else c.unit
    who = f"We found {c.counted(heavy, unit)} with" if heavy else f"No {unit[0]} had"
    size = f"largest{pooled.aside(c, 'mean')} Cook's distance {numbers.significant(largest, 2)}"
    return f"{who} a large influence on the fit ({size})."


def tests_spread(c: Context) -> bool:
    return c.has(Trait.INDEPENDENT) and bool(c.analysis.spread.df)


def residuals(c: Context) -> str:
    if not c.has(Trait.CONTINUOUS):
        return ""
    spread = c.analysis.spread
    skewness = f"The residuals had a skewness of {numbers.fixed(spread.skewness)}."
    if not tests_spread(c):
        return skewness
    strength = "evidence" if spread.p_value < 0.05 else "no clear evidence"
    return (
        f"{skewness} There was {strength} that their variance was unequal (Breusch-Pagan test, "
        f"{numbers.p_clause(spread.p_value)})."
    )


def is_saturated(c: Context) -> bool:
    """With a parameter for each distinct prediction, observed and expected counts agree by construction."""
    return len(c.analysis.ranking.probability) <= len(c.blueprint.parameters)


def misfits(tests: list[HosmerLemeshow]) -> str:
    count = sum(test.p_value < 0.05 for test in tests)
    return f"{f'{count:,}' if count else 'none'} of the {len(tests):,} imputations"


def _in_each_imputation(c: Context) -> str:
    if not (tests := maybe(lambda: verdicts.each_hosmer_lemeshow(c.analysis))):
        return ""
    low, high = (numbers.p_clause(end(test.p_value for test in tests)) for end in (min, max))
    span = low if low == high else f"from {low} to {high}"
    lead = f"In {own_data(c)}, the" if c.analysis.unseen else "The"
    return f"{lead} Hosmer-Lemeshow test indicated a lack of fit in {misfits(tests)} ({span})."


def hosmer_lemeshow(c: Context) -> str:
    if c.fit.imputations:
        return _in_each_imputation(c)
    test = maybe(lambda: c.analysis.hosmer_lemeshow)
    if not test or not test.applicable or is_saturated(c):
        return ""
    lead = f"In {own_data(c)}, the" if c.analysis.unseen else "The"
    return (
        f"{lead} Hosmer-Lemeshow test {'indicated' if test.p_value < 0.05 else 'did not detect'} a "
        f"lack of fit (χ² = {numbers.fixed(test.statistic)}, {test.df} df; {numbers.p_clause(test.p_value)})."
    )


@dataclass(frozen=True)
class Check:
    part: str
    method: str
    result: Callable[[Context], str]


ASSUMPTIONS = (
    Check("collinearity", "collinearity (generalized variance inflation factors)", collinearity),
    Check("linearity", "nonlinearity (tests of added terms, with Bonferroni's correction)", linearity),
    Check("influence", "influential observations (Cook's distance)", influence),
    Check("residuals", "the distribution of the residuals", residuals),
)
