"""The main table, crude beside adjusted, and its forest plot."""

from collections import Counter
from collections.abc import Iterator

from ...document import Block, Figure, Paragraph, Row, Table
from ...formula.blueprint import Predictor
from ...models.traits import Trait
from ...phrases import noun, opening, with_article
from ...stats.coefficients import term_tests
from .. import by_category, category_table, effect_rows, mixed_text, numbers, pooled, results, survey_text, trend
from ..context import Context
from ..plots.stacked import drawings


def heading_tests(c: Context) -> dict[str, str]:
    """The p-values that stand beside headings, for questions that no one row answers.

    A term inside an interaction has none: its type II test would leave out the interaction.
    """
    rows = Counter(row.term for row in c.effects if not row.reference)
    return {
        term.name: numbers.p_value(c.term_p[term.name])
        for term in c.blueprint.terms
        if not c.blueprint.relatives(term)
        and (len(term.predictors) > 1 or rows[term.name] > 1 or c.has(Trait.NOMINAL))
        and not numbers.absent(c.term_p[term.name])
    }


def main_tables(c: Context, only: Predictor | None = None) -> list[Table]:
    """One, unless a multinomial outcome has too many categories for a page."""
    return _of_categories(c, only) if c.has(Trait.NOMINAL) else [_crude_and_adjusted(c, only)]


def _has_crude(c: Context) -> bool:
    return len(c.predictors) > 1 and bool(c.analysis.crude_fits)


def _usual_notes(c: Context) -> list[str]:
    notes = [*mixed_text.note(c), *survey_text.note(c)]
    if c.fit.imputations:
        notes.append(f"Estimates are pooled over {c.fit.imputations:,} imputations; counts leave out imputed values.")
    return notes + ["Every estimate allows for the offset."] * bool(c.blueprint.offset)


def key(c: Context) -> list[str]:
    words, intervals = c.words, by_category.intervals(c.words, c.method.intervals)
    return [f"{words.short}, {words.effect}; CI, confidence interval. {intervals}.", *by_category.note(words)]


def _category_notes(c: Context) -> list[str]:
    return [
        f"Under n are the {c.unit[1]} in each category.",
        *_usual_notes(c),
        f"Each p is the {c.method.test} test of that term across all categories.",
    ]


def _of_categories(c: Context, only: Predictor | None) -> list[Table]:
    effects = [row for row in c.effects if only is None or row.term == only.name]
    trends = {name: row.p_value for name, row in trend.tested(c).items() if only is None or name == only.name}
    notes, adjusted = key(c), len(c.predictors) > 1
    if adjusted:
        notes.append(f"Estimates allow for {results.adjusters(c, only) if only else 'all other predictors shown'}.")
    notes += [*_category_notes(c), *trend.note(c, trends)]
    if any(row.at for row in effects):
        notes.append(
            "A row that names a condition holds only there, because of an interaction; its counts are for everyone."
        )
    caption = f"{'Adjusted ' + c.words.effect if adjusted else opening(c.words.effect)}s for {c.words.named_event}"
    like = Table(name="effects", caption=caption, header=(), rows=(), note=" ".join(notes))
    return category_table.tables(c, effects, like, tests=heading_tests(c), trends=trends, adjusted=True)


def _crude_of_categories(c: Context) -> list[Table]:
    effects = [row.crude for row in c.effects if row.crude]
    tests = {name: numbers.p_value(term_tests(fit)["p_value"].iloc[0]) for name, fit in c.analysis.crude_fits.items()}
    same = f"Each predictor is alone in its model, which uses the same {c.counted(c.fit.sampling.people)}."
    like = Table(
        name="crude effects",
        caption=f"Crude {c.words.effect}s for {c.words.named_event}",
        header=(),
        rows=(),
        note=" ".join([*key(c), same, *_category_notes(c)]),
    )
    return category_table.tables(c, effects, like, tests=tests, trends={}, adjusted=False)


def _crude_and_adjusted(c: Context, only: Predictor | None) -> Table:
    words, chosen, crude = c.words, c.analysis.study.exposure, _has_crude(c)
    effects = [row for row in c.effects if only is None or row.term == only.name]
    lines, tests = effect_rows.labelled(words, effects, chosen), heading_tests(c)
    rows, divide_at = [], effect_rows.first_adjuster(words, lines, chosen)
    trends = {name: row for name, row in trend.tested(c).items() if only is None or name == only.name}
    last = {line.row.term: line for line in lines if line.row}
    for line in lines:
        if line is divide_at:
            rows.append(effect_rows.adjusters_divider(words))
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
    notes = key(c)
    if crude:
        others = results.adjusters(c, only) if only else "all other predictors shown"
        notes.append(
            f"Crude and adjusted estimates use the same {c.counted(c.fit.sampling.people)}; adjusted ones allow for "
            f"{others}."
        )
    notes += _usual_notes(c)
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
    if c.has(Trait.NOMINAL):
        meaning = (
            f"An odds ratio above 1 means that the odds of that category rather than “{by_category.base(words)}” are "
            "higher than at the reference level, or with each step up in a number. The category's own probability "
            "may still be lower, so these are not ratios of risks, though Stata calls them relative-risk ratios."
        )
    elif c.has(Trait.ORDERED):
        meaning = (
            "A common odds ratio above 1 means that the odds of a higher category are greater than at the reference "
            "level, or with each step up in a number. The model takes it to be the same wherever the scale is cut."
        )
    elif words.is_ratio:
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
        yield from main_tables(c)
    if c.has(Trait.NOMINAL) and _has_crude(c):
        yield from _crude_of_categories(c)


def forest(c: Context) -> Iterator[Block]:
    words, chosen = c.words, c.analysis.study.exposure
    panels = effect_rows.forest_panels(words, c.effects, c.strata, chosen)
    drawn = [line for panel in panels for line in panel.lines if not numbers.absent(line.low)]
    caption = (
        f"{'Adjusted ' + words.effect if len(c.predictors) > 1 else opening(words.effect)}s for {words.named_event}, "
        f"with {words.ci}s. The dashed line at {words.null} marks no association."
    )
    caption += pooled.aside(c, f"Estimates are pooled over {c.fit.imputations:,} imputations.")
    caption = " ".join([caption, *by_category.note(words), *mixed_text.note(c)])
    if chosen and len(c.predictors) > 1:
        caption += f" Filled squares are for {noun(chosen.label)}, the exposure."
    for draw in drawings(panels) if drawn else []:
        yield Figure("forest", caption, draw)
