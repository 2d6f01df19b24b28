"""How well an ordinal or multinomial model ranks, fits and classifies."""

from collections.abc import Iterator

from ...document import Block, Paragraph, Row, Table
from ...errors import NotApplicable
from ...models.traits import Trait
from ...phrases import level_text
from .. import numbers, pooled, survey_text
from ..context import Context
from ..performance import own_data
from .probabilities import evenly, part_of


def concordance(c: Context) -> Iterator[Block]:
    if not c.fit.slopes:
        return
    index = c.analysis.concordance
    estimate, low, high = numbers.triple((index.estimate, index.conf_low, index.conf_high), 3)
    yield Paragraph(
        f"In {own_data(c)}, the{survey_text.aside(c, 'weighted')} c index is {estimate} ({c.words.limits(low, high)}), "
        f"and Somers' D is {numbers.fixed(index.somers_d, 3)}. Of two {c.unit[1]} in different categories, the model "
        f"puts them in the right order {numbers.percent(index.estimate, 0)} of the time, with ties counted as half."
        + pooled.aside(c, "The c index is pooled by Rubin's rules.")
    )


def goodness(c: Context) -> Iterator[Block]:
    if not c.fit.slopes:
        return
    test = c.analysis.fagerland_hosmer
    if not test.applicable:
        raise NotApplicable("it needs three groups of distinct predictions")
    if test.statistic < 1e-6:
        reading = "The model reproduces every group's counts exactly, so the test cannot detect anything."
    elif test.sparse:
        reading = "Over a fifth of the expected counts are below 1, so that p-value is unreliable."
    elif test.p_value < 0.05:
        reading = "Observed and expected counts differ by more than chance would explain."
    else:
        reading = "That is no clear evidence of misfit, which is not the same as a good fit."
    yield Paragraph(
        f"Fagerland and Hosmer's goodness-of-fit statistic is {numbers.fixed(test.statistic)} on {test.df} df "
        f"({numbers.p_clause(test.p_value)}). {reading}"
    )
    levels = c.blueprint.outcome.levels
    order = "expected category" if c.has(Trait.ORDERED) else "probability of any category but the base"
    runs = evenly(levels, 6)
    for place, own in enumerate(runs, 1):
        rows = (
            Row(
                (
                    str(group),
                    f"{cells['n'].iloc[0]:,}",
                    *(f"{row.observed:,} ({numbers.fixed(row.expected, 1)})" for row in cells.itertuples()),
                )
            )
            for group, cells in test.groups[test.groups["outcome"].isin(own)].groupby("group")
        )
        yield Table(
            name="fagerland-hosmer",
            caption=f"Observed (expected) counts in each category of {c.words.named_event}" + part_of(place, len(runs)),
            header=("Group", "n", *map(level_text, own)),
            rows=tuple(rows),
            note=f"Groups run from the lowest {order} to the highest. Equal predictions stay in one group.",
        )


def classification(c: Context) -> Iterator[Block]:
    if not c.fit.slopes:
        return
    result, levels = c.analysis.category_classification, c.blueprint.outcome.levels
    yield Paragraph(
        f"In {own_data(c)}, the most probable category is the observed one for {numbers.percent(result.accuracy, 1)} "
        f"of {c.unit[1]}, against {numbers.percent(result.null_accuracy, 1)} if all are classed in the commonest."
        + survey_text.aside(c, "These percentages are weighted.")
    )
    counts = result.counts["n"].to_numpy().reshape(len(levels), -1)
    predicted = [at for at in range(len(levels)) if len(levels) <= 6 or counts[:, at].any()]
    note = f"Each {c.unit[0]} is classed in the most probable category."
    note += " These figures are for the data that were fitted, so they are optimistic."
    note += " A category that is never predicted has no column." if len(predicted) < len(levels) else ""
    note += survey_text.aside(c, "Counts are unweighted, and percentages are weighted.")
    note += pooled.aside(c, "Counts are means over the imputations, rounded.")
    note += " They also depend on the share of cases sampled." if c.fit.family.case_control else ""
    runs = evenly(predicted, 7)
    for place, own in enumerate(runs, 1):
        rows = (
            Row((level_text(level), *map(numbers.count, row[list(own)]), numbers.percent(correct, 1)))
            for level, row, correct in zip(levels, counts, result.categories["correct"], strict=True)
        )
        yield Table(
            name="classification",
            caption=f"Classification of {c.words.named_event}" + part_of(place, len(runs)),
            header=("Observed", *(level_text(levels[at]) for at in own), "Correct"),
            rows=(*rows, Row(("Overall", *[""] * len(own), numbers.percent(result.accuracy, 1)))),
            note=note,
            spans=(("", 1), ("Predicted", len(own)), ("", 1)),
        )
