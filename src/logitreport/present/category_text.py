"""What the manuscript says of the probabilities and the checks of an ordinal or multinomial model."""

from collections.abc import Iterator

from ..models.traits import Trait
from ..phrases import category, joined, noun
from ..stats.category_fit import Concordance, FagerlandHosmer
from ..stats.proportional import ProportionalOdds
from ..stats.standardize import Risk
from ..stats.statistic import maybe
from . import absolute, numbers, pooled
from .citations import Citations
from .context import Context
from .performance import auc_parts
from .wording import term_noun

BRANT = (
    "Brant R. Assessing proportionality in the proportional odds model for ordinal logistic regression. Biometrics "
    "1990;46:1171–8."
)
ORDINAL_FIT = (
    "Fagerland MW, Hosmer DW. A goodness-of-fit test for the proportional odds regression model. Stat Med "
    "2013;32:2235–49."
)
MULTINOMIAL_FIT = (
    "Fagerland MW, Hosmer DW, Bofin AM. Multinomial goodness-of-fit tests for logistic regression models. Stat Med "
    "2008;27:4238–53."
)
_MOST = 4  # differences that get a sentence each


def standardized(c: Context) -> list[Risk]:
    return (maybe(lambda: c.risks) or []) if c.has(Trait.CATEGORIES) and "standardized-risks" in c.covered else []


def probabilities(c: Context) -> Iterator[str]:
    if where := c.where("shift"):
        yield f"{where} shows the observed share of each category."
    rows = [row for row in standardized(c) if not numbers.absent(row.risk_difference)]
    kind = "standardized" if len(c.blueprint.inputs) > 1 else "estimated"
    if c.options.exposure and 0 < len(rows) <= _MOST:
        shown = absolute.RiskFormat.of(c)
        for row in rows:
            (gap, *limits), first = shown.difference(row), row is rows[0]
            yield (
                f"{f'The {kind} probability' if first else 'That'} of {category(row.outcome or '')} was "
                f"{absolute.pair(c, row)}{c.cite('risks') if first else ''}, a difference of {gap} percentage points "
                f"({c.words.limits(*limits)})."
            )
        if c.analysis.overlap:
            yield "These probabilities are extrapolations, as part of the sample had next to no one at some level."
    elif rows and (where := c.where("risks")):
        yield f"{where} gives the {kind} probability of each category."
    exposure = c.analysis.study.exposure
    if exposure and not exposure.levels and (where := c.where("stacked") or c.where("s-curves")):
        yield f"{where} shows how the probabilities change with {noun(exposure.label)}."


def _brant(c: Context) -> ProportionalOdds | None:
    test = maybe(lambda: c.analysis.proportional_odds) if "brant" in c.covered else None
    return test if test and not numbers.absent(test.p_value) else None


def _fit_test(c: Context) -> FagerlandHosmer | None:
    test = maybe(lambda: c.analysis.fagerland_hosmer) if "fagerland-hosmer" in c.covered else None
    # A saturated model's expected counts are the observed ones.
    return test if test and test.applicable and test.statistic >= 1e-6 else None


def _concordance(c: Context) -> Concordance | None:
    return maybe(lambda: c.analysis.concordance) if "concordance" in c.covered and c.predictors else None


def methods(c: Context, cite: Citations) -> Iterator[str]:
    if _brant(c):
        yield f"We checked proportional odds with Brant's test{cite.of([BRANT])} and with the odds ratios at each cut."
    if _concordance(c):
        yield "Discrimination was measured by the c index."
    if _fit_test(c):
        source = ORDINAL_FIT if c.has(Trait.ORDERED) else MULTINOMIAL_FIT
        yield f"Fit was assessed with Fagerland and Hosmer's test{cite.of([source])}."


def _proportionality(c: Context, test: ProportionalOdds) -> Iterator[str]:
    df, statistic = pooled.test_df(c, test), numbers.fixed(test.statistic)
    size = f"F = {statistic} on {df} df" if " and " in df else f"χ² = {statistic}, {df} df"
    yield (
        f"Brant's test {'indicated' if test.p_value < 0.05 else 'did not detect'} a departure from proportional odds "
        f"({size}; {numbers.p_clause(test.p_value)}){c.cite('brant', 'cuts')}."
    )
    if test.left_out:
        cuts = f"cut{'s' * (len(test.left_out) > 1)} just below {joined(map(category, test.left_out), most=20)}"
        yield f"It left out the {cuts}, where the data were too sparse."
    if departures := c.analysis.departures:
        yield (
            f"The odds ratios for {joined(term_noun(each.term) for each in departures)} differed between the cuts"
            f"{c.cite('cut odds ratios')}, so a common odds ratio is only their summary."
        )


def checks(c: Context) -> Iterator[str]:
    if test := _brant(c):
        yield from _proportionality(c, test)
    if own := _concordance(c):
        index, low, high = auc_parts(own.estimate, own.conf_low, own.conf_high)
        yield f"In the data that were fitted, the c index was {index} ({c.words.limits(low, high)})."
    if fit := _fit_test(c):
        sparse = ", though it is unreliable with expected counts this small" if fit.sparse else ""
        yield (
            f"Fagerland and Hosmer's test {'indicated' if fit.p_value < 0.05 else 'did not detect'} a lack of fit "
            f"(χ² = {numbers.fixed(fit.statistic)}, {fit.df} df; {numbers.p_clause(fit.p_value)}){sparse}."
        )
