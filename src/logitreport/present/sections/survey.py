"""A survey's design, and the test of fit that allows for it."""

from collections.abc import Iterator

import pandas as pd

from ...document import Block, Paragraph, Row, Table
from ...findings.finding import counted
from ...findings.survey import lone_rule
from ...formula.surveyed import design_names
from ...models.traits import Trait
from ...options import Options
from ...phrases import level_text
from ...stats.archer_lemeshow import MIN_EXPECTED, ArcherLemeshow
from ...stats.coefficients import slopes_only
from ...stats.survey import category_shares
from .. import numbers, pooled
from ..context import Context


def extent(strata: int, units: int, df: int, options: Options) -> str:
    """Of the whole design."""
    within = f" in {strata:,} strata" if strata > 1 else " and no strata"
    sampled = f"{units:,} sampling units" if options.cluster else f"{units:,} rows, each its own sampling unit,"
    corrected = " Errors have a finite population correction." if options.survey_population else ""
    return (
        f"The survey is weighted by “{options.survey_weights}”. It has {sampled}{within}, which gives "
        f"{counted(df, 'degree')} of freedom.{corrected}"
    )


def design(c: Context) -> Iterator[Block]:
    if not c.has(Trait.SURVEY):
        return
    note = (
        "A design effect is a variance divided by that from a simple random sample of the same size. Kish's is what "
        "the unequal weights alone would give. The sum of the weights is the size of the population only if they "
        "were scaled to it."
    )
    yield Paragraph(" ".join(_sentences(c)))
    yield Table(
        name="survey design",
        caption="The survey's design",
        header=("Measure", "Value"),
        rows=tuple(map(Row, _measures(c))),
        note=note + pooled.aside(c, "The coefficients' design effects are from the variances within imputations."),
    )


def _outcome(c: Context) -> tuple[str, str]:
    """What the outcome's weighted mean is called, and its value with its limits."""
    own = c.analysis.survey
    values = (own.mean, own.conf_low, own.conf_high)
    if c.has(Trait.BINARY):
        return "share with the event", numbers.percents(*values)
    return "mean of the outcome", numbers.interval(*numbers.triple(values, numbers.interval_decimals([values], False)))


def _outcomes(c: Context) -> list[tuple[str, str, float]]:
    """The same with the design effect, for each category if there are several."""
    if not c.has(Trait.CATEGORIES):
        return [(*_outcome(c), c.analysis.survey.design_effect)]
    return [
        (
            f"share in “{level_text(own.outcome)}”",
            numbers.percents(own.share, own.conf_low, own.conf_high),
            own.design_effect,
        )
        for own in category_shares(c.fit).itertuples()
    ]


def _sentences(c: Context) -> Iterator[str]:
    own, rows = c.analysis.survey, len(c.fit.sample.y)
    yield extent(own.strata, own.units, own.df, c.options)
    account = c.fit.sample.account
    outside = sum(account.missing.get(name, 0) for name in design_names(c.options).values())
    if rows + own.zero_weights + outside < account.rows_read:
        yield f"The {c.counted(rows)} analysed are a subpopulation, and their errors come from the whole design."
    if own.lone_strata:
        yield lone_rule(own.lone_strata)
    if own.design_effect > 0.01:
        yield (
            f"For the {_outcome(c)[0]}, the design effect is {numbers.fixed(own.design_effect)}, so the sample is as "
            f"precise as a simple random one of about {numbers.count(rows / own.design_effect)}."
        )


def _measures(c: Context) -> Iterator[tuple[str, str]]:
    own = c.analysis.survey
    for name, whole, analysed, given in (
        ("Strata", own.strata, own.strata_analysed, c.options.survey_strata),
        ("Sampling units", own.units, own.units_analysed, c.options.cluster),
    ):
        if given:
            yield name, f"{whole:,}" + (f" ({analysed:,} with rows analysed)" if analysed < whole else "")
    yield "Design degrees of freedom", numbers.count(own.df)
    yield "Rows analysed", numbers.count(len(c.fit.sample.y))
    if own.zero_weights:
        yield "Rows left out for a weight of 0", numbers.count(own.zero_weights)
    yield "Sum of the weights", numbers.fixed(own.population, numbers.places(own.population, 3))
    weights = (own.median_weight, own.smallest_weight, own.largest_weight)
    yield "Weight, median (range)", numbers.interval(*numbers.triple(weights, numbers.column_decimals(weights, 3)))
    outcomes = _outcomes(c)
    yield from ((f"Weighted {name} ({c.words.ci})", value) for name, value, _ in outcomes)
    yield "Design effect of the weights (Kish)", numbers.fixed(own.weights_design_effect)
    yield from ((f"Design effect for the {name}", numbers.fixed(effect)) for name, _, effect in outcomes)
    effects = slopes_only(own.coefficients, c.fit)["design_effect"] if c.fit.slopes else pd.Series()
    if len(effects) > 1:
        spread = numbers.triple((effects.median(), effects.min(), effects.max()), 2)
        yield "Design effects for the predictors' coefficients, median (range)", numbers.interval(*spread)
    elif len(effects):
        yield "Design effect for the predictor's coefficient", numbers.fixed(effects.iloc[0])


def _verdict(test: ArcherLemeshow) -> str:
    if test.p_value >= 0.05:
        return "That is no clear evidence of misfit, which is not the same as a good fit."
    if test.sparse:
        return (
            f"That is only weak evidence of misfit: a group expects under {MIN_EXPECTED} rows with one of the "
            "outcomes, and the test then rejects sound models too often."
        )
    return "Observed and expected shares differ by more than chance would explain."


def archer_lemeshow(c: Context) -> Iterator[Block]:
    if not c.has(Trait.SURVEY):
        return
    test = c.analysis.archer_lemeshow
    if (each := test.imputations) is not None:
        low, high = (numbers.fixed(end(each["statistic"])) for end in (min, max))
        yield Paragraph(
            f"The Archer-Lemeshow test has no pooled value, as its groups differ between imputations. Its F runs from "
            f"{low} to {high}, and p is below 0.05 in {int((each['p_value'] < 0.05).sum()) or 'none'} of the "
            f"{len(each):,} imputations."
        )
        return
    yield Paragraph(
        f"The Archer-Lemeshow test gives F = {numbers.fixed(test.statistic)} on {test.df} and {test.residual_df:,} df "
        f"({numbers.p_clause(test.p_value)}). {_verdict(test)}"
    )
    decimals = numbers.share_decimals(test.groups["expected"])
    rows = (
        Row((str(place), f"{g.n:,}", numbers.percent(g.observed, decimals), numbers.percent(g.expected, decimals)))
        for place, g in enumerate(test.groups.itertuples(), 1)
    )
    yield Table(
        name="archer-lemeshow",
        caption="Groups of the Archer-Lemeshow test",
        header=("Group", "n", "Observed", "Expected"),
        rows=tuple(rows),
        note="Groups run from the lowest predictions to the highest, and are cut at the weighted deciles. Equal "
        "predictions stay in one group. Shares are of those with the event, and counts are unweighted.",
        spans=(("", 2), ("Weighted share", 2)),
    )
