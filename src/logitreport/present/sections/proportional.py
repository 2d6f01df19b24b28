"""Whether an ordinal model's odds ratios are the same at every cut."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from ...document import Block, Figure, Paragraph, Row, Table
from ...phrases import category, joined
from ...stats.effect import Effect
from ...stats.proportional import MATTERS
from ...stats.statistic import maybe
from .. import effect_rows, numbers, pooled
from ..context import Context
from ..plots.rows import PER_FIGURE, Axis, Line, pages, rows_figure
from ..wording import term_noun
from .probabilities import evenly, part_of, series_name

_MOST_LINES = 3 * PER_FIGURE


def _testable(c: Context) -> bool:
    return len(c.blueprint.outcome.levels) > 2 and bool(c.fit.slopes)


def _cuts(c: Context) -> tuple[str, ...]:
    return c.analysis.splits.blueprint.outcome.levels[1:]


def _at(c: Context) -> dict[tuple[str, tuple[float, ...], str | None], Effect]:
    return {(row.term, row.points, row.outcome): row for row in c.analysis.cut_effects}


def _left_out(c: Context) -> str:
    if not (lost := c.analysis.proportional_odds.left_out):
        return ""
    cuts, verb = ("cuts", "are") if len(lost) > 1 else ("cut", "is")
    return (
        f" The {cuts} just below {joined(map(category, lost), most=20)} {verb} left out, as the data there are too "
        f"sparse for a logistic fit{pooled.aside(c, 'in every imputation')}."
    )


def _reading(c: Context) -> str:
    test, departing = c.analysis.proportional_odds, [term_noun(each.term) for each in c.analysis.departures]
    if departing:
        return f"For {joined(departing)}, the odds ratios differ between cuts clearly, and by enough to matter."
    if numbers.absent(test.p_value):
        return "There are too few independent units to test all terms together."
    if test.p_value < 0.05:
        return (
            "That is evidence against the assumption, though no one term differs both clearly and by more than "
            f"{MATTERS:g} times between cuts."
        )
    return "That is no clear evidence against the assumption, which is not proof that it holds."


def _test_row(label: str, test: Any, is_f: bool) -> Row:
    df = f"{test.df}, {pooled.degrees(test.residual_df)}" if is_f and not numbers.absent(test.p_value) else str(test.df)
    return Row((label, numbers.fixed(test.statistic), df, numbers.p_value(test.p_value)))


def tables(c: Context) -> Iterator[Block]:
    if not _testable(c):
        return
    test, is_f = c.analysis.proportional_odds, c.analysis.splits.equation.uses_t
    overall = "" if numbers.absent(test.p_value) else f"Brant's test of this gives {numbers.p_clause(test.p_value)}. "
    nested = any(map(c.blueprint.relatives, c.blueprint.terms))
    yield Paragraph(
        f"The model assumes that each odds ratio is the same wherever {c.words.named_event} is cut into higher and "
        f"lower categories. {overall}{_reading(c)}{_left_out(c)}"
    )
    errors = (
        ""
        if c.fit.sampling.independent
        else f" It allows for {'the design' if c.fit.sampling.survey else 'clustering'}."
    )
    yield Table(
        name="brant",
        caption="Brant's test of proportional odds",
        header=("Term", "F" if is_f else "χ²", "df", "p"),
        rows=(
            _test_row("All terms", test, is_f),
            *(_test_row(row.label, row, is_f) for row in test.terms.itertuples()),
        ),
        note="A Wald test that a term's odds ratios are equal at the cuts; a small p is evidence that they are not."
        + (" A term that is part of an interaction is tested together with it." if nested else "")
        + errors
        + pooled.aside(c, "It is pooled over the imputations.")
        + _left_out(c),
    )
    yield from _cut_tables(c)


def _how(c: Context) -> str:
    adjusted = ", with the same predictors" if len(c.predictors) > 1 else ""
    wald = ", and has a Wald interval" if c.fit.profile else ""
    return (
        f"The odds ratio at a cut is from a logistic regression of the categories named against all lower ones"
        f"{adjusted}{wald}.{_left_out(c)}"
    )


def _cut_tables(c: Context) -> Iterator[Table]:
    words, at = c.words, _at(c)
    lines = effect_rows.labelled(words, c.effects, c.analysis.study.exposure)
    runs = evenly(_cuts(c), 3)
    for place, cuts in enumerate(runs, 1):
        rows = []
        for line in lines:
            own = [at[line.row.term, line.row.points, cut] for cut in cuts] if line.row else []
            rows.append(Row((line.label, *(effect_rows.cells(words, row)[0] for row in (line.row, *own))), line.role))
        yield Table(
            name="cut odds ratios",
            caption=f"Odds ratios ({words.ci}) at each cut of {c.words.named_event}" + part_of(place, len(runs)),
            header=("Predictor", "Common", *(series_name(c, cut) for cut in cuts)),
            rows=tuple(rows),
            note=_how(c),
        )


def cut_lines(c: Context) -> list[list[Line]]:
    """For each comparison, a heading, its common odds ratio and that at each cut. Departures follow the exposure."""
    words, at, exposure = c.words, _at(c), c.analysis.study.exposure
    departing, groups, heading = {each.lowest.term for each in c.analysis.departures}, [], ""
    for line in effect_rows.labelled(words, c.effects, exposure):
        heading = line.label if line.role == "heading" else heading
        if (row := line.row) is None or row.reference or not row.known:
            continue
        change = words.change(words.predictor(row.term), row.points[0]) if row.order == 1 else line.label
        named = [("Common", row), *((series_name(c, cut), at[row.term, row.points, cut]) for cut in _cuts(c))]
        common, *each = (
            effect_rows.forest_line(words, effect_rows.Labelled(name, "level", own), False) for name, own in named
        )
        lines = [
            Line(line.label if line.role == "plain" else f"{heading}: {change}"),
            replace(common, summary=True),
            *each,
        ]
        groups.append(((exposure not in words.terms[row.term], row.term not in departing), lines))
    return [lines for rank, lines in sorted(groups, key=lambda group: group[0]) if exposure is None or not all(rank)]


def cut_axis(c: Context) -> Axis:
    return Axis(label="Odds ratio (log scale)", heading=f"OR ({c.words.ci})", style="log", null=1.0)


def plot(c: Context) -> Iterator[Block]:
    if not _testable(c) or maybe(lambda: c.analysis.splits) is None or not (groups := cut_lines(c)):
        return
    drawn = groups[: _MOST_LINES // len(groups[0])]
    caption = (
        f"The common odds ratio (diamond) and the odds ratio at each cut of {c.words.named_event} (squares), with "
        f"{c.words.ci}s. Under proportional odds they differ only by chance. {_how(c)}"
    )
    if len(drawn) < len(groups):
        caption += f" The first {len(drawn)} of {len(groups)} comparisons are drawn."
    for own in evenly(drawn, max(PER_FIGURE // len(drawn[0]), 1)):
        for page in pages([line for lines in own for line in lines]):
            yield Figure("cuts", caption, partial(rows_figure, page, cut_axis(c)))
