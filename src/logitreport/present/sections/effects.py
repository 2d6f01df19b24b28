"""The main table, crude beside adjusted, and its forest plot."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from ...document import Block, Figure, Paragraph, Row, Table
from ...formula.blueprint import Predictor
from ...models.traits import Trait
from ...phrases import noun, opening, with_article
from .. import effect_rows, mixed_text, numbers, pooled, results, survey_text, trend
from ..context import Context
from ..plots.rows import pages, rows_figure


def heading_tests(c: Context) -> dict[str, str]:
    """The p-values that stand beside headings, for questions that no one row answers.

    A term inside an interaction has none: its type II test would leave out the interaction.
    """
    rows = Counter(row.term for row in c.effects if not row.reference)
    return {
        term.name: numbers.p_value(c.term_p[term.name])
        for term in c.blueprint.terms
        if not c.blueprint.relatives(term)
        and (len(term.predictors) > 1 or rows[term.name] > 1)
        and not numbers.absent(c.term_p[term.name])
    }


def main_table(c: Context, only: Predictor | None = None) -> Table:
    words, chosen = c.words, c.analysis.study.exposure
    crude = len(c.predictors) > 1 and bool(c.analysis.crude_fits)
    effects = [row for row in c.effects if only is None or row.term == only.name]
    lines, tests = effect_rows.labelled(words, effects, chosen), heading_tests(c)
    rows, divided = [], chosen is None
    trends = {name: row for name, row in trend.tested(c).items() if only is None or name == only.name}
    last = {line.row.term: line for line in lines if line.row}
    for line in lines:
        if line.term and chosen not in words.terms[line.term] and not divided:
            rows.append(Row((f"Adjusters: these {words.effect}s need not be total effects",), "divider"))
            divided = True
        row, counts = line.row, ""
        if row and row.n is not None:
            counts = f"{row.events:,}/{row.n:,}" if c.has(Trait.BINARY) else f"{row.n:,}"
        before = effect_rows.crude_cells(words, row) if crude else ()
        effect, p_value = effect_rows.cells(words, row)
        rows.append(Row((line.label, counts, *before, effect, tests.get(line.term or "", p_value)), line.role))
        if row and row.term in trends and line is last[row.term]:
            rows.append(Row((trend.ROW, *[""] * (2 + len(before)), numbers.p_value(trends[row.term].p_value)), "level"))
    pair = (f"{words.short} ({words.ci})", "p")
    header = ("Predictor", "Events/n" if c.has(Trait.BINARY) else "n", *pair * (1 + crude))
    notes = [f"{words.short}, {words.effect}; CI, confidence interval. {opening(c.method.intervals)}."]
    if crude:
        others = results.adjusters(c, only) if only else "all other predictors shown"
        notes.append(
            f"Crude and adjusted estimates use the same {c.counted(c.fit.sampling.people)}; adjusted ones allow for "
            f"{others}."
        )
    notes += [*mixed_text.note(c), *survey_text.note(c)]
    if c.fit.imputations:
        notes.append(f"Estimates are pooled over {c.fit.imputations:,} imputations; counts leave out imputed values.")
    if c.blueprint.offset:
        notes.append("Every estimate allows for the offset.")
    if any(line.term in tests for line in lines):
        notes.append(f"A p beside a heading is the {c.method.test} test of that term as a whole.")
    notes += trend.note(c, trends)
    if any(line.row is not None and line.row.at for line in lines):
        notes.append(
            "A row that names a condition holds only there, because of an interaction; any crude estimate and counts "
            "are for everyone."
        )
    return Table(
        name="effects",
        caption=f"{'Crude and adjusted ' + words.effect if crude else opening(words.effect)}s for {words.named_event}",
        header=header,
        rows=tuple(rows),
        note=" ".join(notes),
        spans=(("", 2), ("Crude", 2), ("Adjusted", 2)) if crude else (),
    )


def table(c: Context) -> Iterator[Block]:
    if not c.predictors:
        return
    words = c.words
    meaning = f"Each estimate is a difference in the {words.measure.scale} of {words.event}."
    if words.is_ratio:
        meaning = (
            f"{opening(with_article(words.effect))} above 1 means that {words.stood(1, present=True)} than at the "
            "reference level, or with each step up in a number."
        )
    sentences = [meaning]
    if not c.options.randomized:
        sentences.append("These are associations, which need not be causal.")
    if c.has(Trait.ODDS) and c.options.exposure and len(c.predictors) > 1:
        sentences.append("An odds ratio can move on adjustment even without confounding.")
    yield Paragraph(" ".join(sentences), small=True)
    if "effects" not in c.numbers:  # or it is on the first page
        yield main_table(c)


def forest(c: Context) -> Iterator[Block]:
    words, chosen = c.words, c.analysis.study.exposure
    lines = effect_rows.forest_lines(words, c.effects, c.strata, chosen)
    drawn = [line for line in lines if not numbers.absent(line.low)]
    caption = (
        f"{'Adjusted ' + words.effect if len(c.predictors) > 1 else opening(words.effect)}s for {words.named_event}, "
        f"with {words.ci}s. The dashed line at {words.null} marks no association."
    )
    caption += pooled.aside(c, f"Estimates are pooled over {c.fit.imputations:,} imputations.")
    caption = " ".join([caption, *mixed_text.note(c)])
    if chosen and len(c.predictors) > 1:
        caption += f" Filled squares are for {noun(chosen.label)}, the exposure."
    for page in pages(lines) if drawn else []:
        yield Figure("forest", caption, partial(rows_figure, page, effect_rows.forest_axis(words)))
