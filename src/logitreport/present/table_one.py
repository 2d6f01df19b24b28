"""Table 1 as it is printed, with or without a model."""

from collections.abc import Iterator
from dataclasses import dataclass

from ..document import Row, Table
from ..options import Options
from ..phrases import is_yes, joined, level_text, names_a_condition, noun, opening
from ..stats import fisher
from ..stats.group_tests import MIN_EXPECTED
from ..stats.table_one import Line, TableOne
from ..stats.tabulation import Summary
from . import numbers
from .units import clustering

_SUMMARIES = {"mean": "mean (SD)", "median": "median (IQR)", "count": "n (%)"}
_MAX_DECIMALS = 8  # from here on, powers of ten are used
_YES_AND_NO = ({"no", "yes"}, {"n", "y"}, {"false", "true"}, {"absent", "present"})


@dataclass(frozen=True, kw_only=True)
class Printing:
    """The units are in the singular and the plural. Columns of the outcome have `headings`, and an `event` to note."""

    table: TableOne
    options: Options
    unit: tuple[str, str]
    group_unit: tuple[str, str]
    headings: tuple[str, ...] = ()
    event: str = ""

    @property
    def has_p(self) -> bool:
        usual = "hide" if self.table.between_arms else "show"
        return bool(self.table.by) and (self.options.describe_p or usual) == "show"

    @property
    def by_rows(self) -> bool:
        return bool(self.table.by) and self.options.percentages == "row"

    @property
    def grouping(self) -> str:
        """What follows "by"."""
        by = self.table.by
        return "" if by is None else "arm" if self.table.between_arms else "outcome" if self.event else noun(by.label)

    @property
    def splits_clusters(self) -> bool:
        return any(line.of_clusters for line in self.table.lines)


def printed(p: Printing) -> Table:
    table, by = p.table, p.table.by
    names = ["All", *(p.headings or map(level_text, table.groups)), "Not recorded"][: len(table.sizes)]
    if not table.cluster_sizes:
        names = [f"{name} (n\u00a0=\u00a0{size:,})" for name, size in zip(names, table.sizes, strict=True)]
    compared = ("SMD", "p")[: bool(by) + p.has_p]
    subject = "Baseline characteristics" if table.between_arms else "Characteristics"
    return Table(
        name="sample",
        caption=f"{subject} of the sample{p.grouping and f', by {p.grouping}'}",
        header=("Characteristic", *names, *compared),
        spans=(("", 2), (by.label, len(names) - 1), ("", len(compared))) if by and not p.event else (),
        rows=tuple(_body(p)),
        note=" ".join(_notes(p)),
    )


def _body(p: Printing) -> Iterator[Row]:
    table = p.table
    for of_clusters, unit, sizes in ((True, p.group_unit, table.cluster_sizes), (False, p.unit, table.sizes)):
        lines = [line for line in table.lines if line.of_clusters == of_clusters]
        if table.cluster_sizes:
            yield Row((opening(unit[1]),), "divider")
            yield Row((f"Number of {unit[1]}", *map(numbers.count, sizes)), "heading")
        for line in lines:
            yield from _rows(p, line)


def _rows(p: Printing, line: Line) -> Iterator[Row]:
    label, difference = f"{line.label}, {_SUMMARIES[line.shown_as]}", line.difference
    compared = (numbers.fixed(difference.smd), numbers.p_value(difference.p_value))[: bool(p.table.by) + p.has_p]
    if not line.levels:
        yield Row((label, *(_number(own, line) for own in line.summaries), *compared), "heading")
    elif _is_yes_or_no(line) and not p.by_rows:
        yield Row((label, *_counts(p, line, int(is_yes(line.levels[1]))), *compared), "heading")
    else:
        yield Row((label, *[""] * len(line.summaries), *compared), "heading")
        yield from (Row((level_text(name), *_counts(p, line, at)), "level") for at, name in enumerate(line.levels))
    if line.summaries[0].missing:
        yield Row(("Missing, n", *(numbers.count(own.missing) for own in line.summaries)), "level")


def _is_yes_or_no(line: Line) -> bool:
    """Whether its label alone says who is counted."""
    levels = {level.casefold() for level in line.levels}
    coded = levels == {"0", "1"} and names_a_condition(line.label, line.name)
    other_event = line.is_outcome and not is_yes(line.levels[-1])  # the label may then name either level
    return len(line.levels) == 2 and (levels in _YES_AND_NO or coded) and not other_event


def _decimals(line: Line) -> int:
    """Two digits of the spread, but none for medians and quartiles that are all whole, as those of counts often are."""
    whole, is_median = line.summaries[0], line.shown_as == "median"
    if is_median and not any(x % 1 for own in line.summaries if own.n for x in (own.median, own.q1, own.q3)):
        return 0
    spreads = (whole.q3 - whole.q1 if is_median else 0, whole.sd, whole.mean)
    spread = next((abs(each) for each in spreads if abs(each) > 0), 1.0)
    return min(numbers.places(spread, 2) or int(spread < 100), _MAX_DECIMALS)


def _number(own: Summary, line: Line) -> str:
    if not own.n:
        return numbers.NONE
    decimals = _decimals(line)
    mean, sd, *quartiles = (
        numbers.fixed(x, decimals) if decimals < _MAX_DECIMALS else numbers.significant(x)
        for x in (own.mean, own.sd, own.median, own.q1, own.q3)
    )
    return f"{mean} ({sd})" if line.shown_as == "mean" else numbers.interval(*quartiles)


def _counts(p: Printing, line: Line, level: int) -> Iterator[str]:
    for own in line.summaries:
        count, total = own.counts[level], line.summaries[0].weights[level] if p.by_rows else sum(own.weights)
        yield f"{count:,} ({numbers.percent(own.weights[level] / total, 1).rstrip('%')})" if total else numbers.NONE


def _notes(p: Printing) -> Iterator[str]:
    table, lines = p.table, p.table.lines
    if p.event:
        yield f"The event is {p.event}."
    if table.weighted:
        yield f"Counts are of the {p.unit[1]} in the sample, and all other figures are weighted."
    if any(line.levels for line in lines):
        known = ", without the missing values" if any(x.levels and x.summaries[0].missing for x in lines) else ""
        yield "Percentages are of each row." if p.by_rows else f"Percentages are of each column{known}."
    if any(line.shown_as == "median" for line in lines):
        yield "The interquartile range (IQR) runs from the first quartile to the third."
    if p.splits_clusters:
        yield f"A variable that is constant within every {p.group_unit[0]} is counted once for each."
    if table.by and table.cluster_sizes and sum(table.cluster_sizes[1:]) > table.cluster_sizes[0]:
        yield f"{opening(p.group_unit[1])} with {p.unit[1]} in several columns are counted in each of them."
    if not table.by:
        return
    largest = "largest " if len(table.groups) > 2 else ""
    yield f"SMD is the {largest}standardized mean difference{largest and ' between any two groups'}, without its sign."
    if p.has_p and (named := tests(p)):
        yield f"P-values are from {named}."
    if table.ungrouped:
        yield "The column “Not recorded” is left out of the comparisons."
    values = (x for line in lines for x in (line.difference.smd, line.difference.p_value)[: 1 + p.has_p])
    if any(map(numbers.absent, values)):
        yield "A dash marks a comparison for which the data are too few, or vary too little."


def tests(p: Printing) -> str:
    """Welch's t test for means and Pearson's χ² test for categories. Only those that gave a p-value are named."""
    lines = [line for line in p.table.lines if not numbers.absent(line.difference.p_value)]
    used, two = {line.difference.test for line in lines}, len(p.table.groups) == 2
    usual = {
        "welch": f"Welch's {'t test' if two else 'analysis of variance'} for means",
        "kruskal-wallis": f"the {'Wilcoxon rank-sum' if two else 'Kruskal-Wallis'} test for medians",
        "pearson": "Pearson's χ² test for categories",
        "design-wald": f"the design-based {'t' if two else 'Wald'} test for means",
        "design-rank": f"the design-based {'Wilcoxon rank-sum' if two else 'Kruskal-Wallis'} test for medians",
        "rao-scott": "the χ² test with Rao and Scott's second-order correction for categories",
    }
    parts = [words for test, words in usual.items() if test in used]
    for test, how in (("fisher", ""), ("fisher-simulated", f", from {fisher.SIMULATED:,} simulated tables,")):
        if own := [noun(line.label) for line in lines if line.difference.test == test]:
            parts.append(
                f"Fisher's exact test{how} for {joined(own, most=len(own))} (expected count under {MIN_EXPECTED})"
            )
    if "robust-score" not in used:
        return joined(parts)
    ranked = any(line.shown_as == "median" and line.difference.test == "robust-score" for line in lines)
    within = "the matching" if p.options.strata else clustering(p.group_unit)
    robust = f"score tests that allow for {within}{' (on ranks, for medians)' if ranked else ''}"
    return f"{robust} for the {p.unit[1]} and, for the {p.group_unit[1]}, {joined(parts)}" if parts else robust
