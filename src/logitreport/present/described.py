"""A model's Table 1, and what the manuscript says of it."""

from collections.abc import Iterator

from ..models.traits import Trait
from ..phrases import joined, noun
from . import numbers, who
from .citations import Citations
from .context import Context
from .table_one import Printing, tests

YANG_AND_DALTON = (
    "Yang D, Dalton JE. A unified approach to measuring the effect size between two groups using SAS. SAS Global "
    "Forum 2012;335:1–6."
)
RAO_AND_SCOTT = (
    "Rao JNK, Scott AJ. On chi-squared tests for multiway contingency tables with cell proportions estimated from "
    "survey data. Ann Stat 1984;12:46–60."
)


def group_names(c: Context) -> tuple[str, str]:
    outcome = c.fit.blueprint.outcome
    if isinstance(outcome.event, str) and not outcome.affirmative:
        return outcome.levels[0], outcome.levels[1]
    return ("No event", "Event") if c.has(Trait.POPULATION) else ("Controls", "Cases")


def printing(c: Context) -> Printing:
    table = c.analysis.table_one
    by_event = table.by is not None and table.by.is_outcome and c.has(Trait.BINARY)
    return Printing(
        table=table,
        options=c.options,
        unit=c.unit,
        group_unit=c.group_unit,
        headings=group_names(c) if by_event else (),
        event=who.event(c) if by_event else "",
    )


def methods(c: Context, cite: Citations) -> Iterator[str]:
    if "characteristics" not in c.covered or not c.analysis.table_one.lines:
        return
    p = printing(c)
    used = {line.shown_as for line in p.table.lines}
    ranked = "skewed ones" if "mean" in used else "continuous variables"
    if "mean" in used and c.options.describe_as:  # the choice was then not by skewness alone
        ranked = joined(noun(line.label) for line in p.table.lines if line.shown_as == "median")
    summaries = {
        "mean": "continuous variables by the mean and SD",
        "median": f"{ranked} by the median and interquartile range",
        "count": "categorical variables by counts and percentages",
    }
    once = f", counting each {c.group_unit[0]}'s own characteristics once" if p.splits_clusters else ""
    observed = ", from the observed values" if c.fit.imputations else ""
    *first, last = (words for kind, words in summaries.items() if kind in used)
    yield f"We described {', '.join([*first, f'and {last}']) if first else last}{once}{observed}."
    if p.table.weighted:
        yield "Counts were unweighted, and all other summaries used the survey's weights."
    if p.table.by:
        groups = "arms" if p.table.between_arms else "groups"
        cited = cite.of([YANG_AND_DALTON])
        named = f", with p-values from {named}" if p.has_p and (named := tests(p)) else ""
        if named and any(line.difference.test == "rao-scott" for line in p.table.lines):
            named += cite.of([RAO_AND_SCOTT])
        yield f"We compared the {groups} by standardized mean differences{cited}{named}."


def results(c: Context) -> Iterator[str]:
    if not (where := c.where("sample")):
        return
    p = printing(c)
    subject = "baseline characteristics" if p.table.between_arms else "characteristics"
    yield f"{where} gives the {subject} of the sample{p.grouping and f', by {p.grouping}'}."
    compared = [line for line in p.table.lines if not line.is_outcome]
    # An undefined difference may be an infinite one, which would be the largest.
    if len(compared) > 1 and not p.table.between_arms and not any(numbers.absent(x.difference.smd) for x in compared):
        widest = max(compared, key=lambda line: line.difference.smd)
        size = numbers.fixed(widest.difference.smd)
        opened = "The" if len(compared) == len(p.table.lines) else "Apart from the outcome, the"
        yield f"{opened} largest standardized mean difference was {size}, for {noun(widest.label)}."
