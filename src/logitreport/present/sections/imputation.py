"""What was imputed, how the imputations behaved, and what they changed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from ...document import Block, Figure, Row, Table
from ...models.traits import Trait
from ...phrases import joined, level_text
from ...stats.effect import Effect
from ...stats.imputation import CompleteCases
from ...stats.imputed_values import PERCENTILES, levels_of
from .. import by_category, effect_rows, numbers
from ..context import MAX_PANELS, Context
from ..plots.canvas import Painter, panels
from ..plots.curves import paint_boxes
from ..plots.missing import paint_traces
from ..plots.rows import Axis, Line, pages, rows_figure

MAX_CHAINS, _IN_A_FIGURE = 20, 9  # that are drawn
SHARES = Axis("Share of the observed or of the imputed values", "Share", "percent", bars=True)
_METHODS = {
    "matching": "Predictive mean matching",
    "logistic": "Logistic regression",
    "multinomial": "Multinomial regression",
}


def variables(c: Context) -> Iterator[Block]:
    if (own := c.analysis.imputation) is None:
        return
    rows, decimals = [], numbers.share_decimals(own.variables["share"])
    for row in own.variables.itertuples():
        counts = (numbers.count(row.imputed), numbers.percent(row.share, decimals))
        once = f", once for each {c.group_unit[0]}" if row.of_clusters else ""
        cells = counts if own.column else (_METHODS[row.method] + once, *counts, numbers.fixed(row.r_hat))
        rows.append(Row((row.label, *cells)))
    notes = [f"Shares are of the {c.counted(own.n)} analysed."]
    if own.column:
        notes.append(f"The {own.imputations:,} imputations came with the data, which do not say how they were made.")
    else:
        notes.append(
            f"Each of the {own.imputations:,} imputations is the end of its own chain of {own.cycles} cycles. R-hat "
            "compares the chains over the later half of those. It is near 1 if they agree, though chains this short "
            "can give 1.5 by chance."
        )
    headings = ("Imputed", "Share")
    yield Table(
        name="imputation",
        caption="Imputed values by variable",
        header=("Variable", *headings) if own.column else ("Variable", "Method", *headings, "R-hat"),
        rows=tuple(rows),
        note=" ".join(notes),
        text_columns=1 if own.column else 2,
    )


def complete_cases(c: Context) -> Iterator[Block]:
    own, words = c.analysis.complete_cases, c.words
    if own is None or not c.predictors:
        return
    tables = [_complete_table(c, own, outcome) for outcome in words.equation.outcomes]
    if c.has(Trait.NOMINAL):
        names = [f"{name}, {words.short} ({words.ci})" for name in ("Complete cases", "Imputed")]
        sizes = f" There are {own.n:,} complete cases among {c.counted(c.fit.sampling.people)}."
        header = ("Predictor", names[0], "p", names[1], "p", "FMI")
        tables = [replace(each, header=header, spans=(), note=each.note + sizes) for each in tables]
    yield from by_category.side_by_side(words, tables, before=(0,), own=(1, 3, 5), across=2)


def _complete_table(c: Context, own: CompleteCases, outcome: str | None) -> Table:
    words, effects, rows = c.words, by_category.of(c.effects, outcome), []
    others = (other for row, other in zip(c.effects, own.effects, strict=True) if row.outcome == outcome)
    matching = dict(zip(map(id, effects), others, strict=True))
    for line in effect_rows.labelled(words, effects, c.analysis.study.exposure):
        row, fraction = line.row, ""
        if row and row.known and not row.reference:
            fraction = numbers.fixed(row.fraction_missing)
        before = _complete_cells(c, row, matching[id(row)]) if row else ("", "")
        rows.append(Row((line.label, *before, *effect_rows.cells(words, row), fraction), line.role))
    pair = (f"{words.short} ({words.ci})", "p")
    return Table(
        name="complete cases",
        caption=f"Complete-case and pooled {words.effect}s for {words.named_event}",
        header=("Predictor", *pair, *pair, "FMI"),
        spans=(
            ("", 1),
            (f"Complete cases (n\u00a0=\u00a0{own.n:,})", 2),
            (f"Imputed (n\u00a0=\u00a0{c.fit.sampling.people:,.0f})", 3),
        ),
        rows=tuple(rows),
        note=" ".join(_notes(c, own)),
    )


def _complete_cells(c: Context, pooled: Effect, own: Effect | None) -> tuple[str, str]:
    if own is None and not pooled.reference:
        return "not estimable", ""
    return effect_rows.cells(c.words, pooled if pooled.reference else own)


def _notes(c: Context, own: CompleteCases) -> Iterator[str]:
    yield (
        f"{c.words.short}, {c.words.effect}; CI, confidence interval; FMI, fraction of missing information, which is "
        "about the share of an estimate's variance that is due to the missing values."
    )
    yield from by_category.note(c.words)
    if own.failure:
        yield f"The model could not be fitted to the complete cases, as {own.failure}."
        return
    yield "Both are from the same model."
    if c.has(Trait.BINARY):
        yield f"Of the complete cases, {own.events:,} had the event, and of all analysed, {c.analysis.events:,}."
    if own.separated:
        yield "The complete cases are separated, so theirs is Firth's fit, with profile-likelihood intervals."
    if any(row.known and not row.reference and not other for row, other in zip(c.effects, own.effects, strict=True)):
        yield "The complete cases lack a level, or the variation, that some estimates need."


def imputed_names(c: Context) -> list[str]:
    return list(c.analysis.imputation.variables["name"]) if c.analysis.imputation else []


def trace_painter(c: Context, name: str) -> Painter:
    column, trace = c.fit.sample.dataset.columns[name], (c.analysis.traces or {})[name]
    levels, label = levels_of(c.fit.sample, name), column.variable.label
    if levels:
        commonest = max(levels, key=lambda value: (column.values == value).sum())
        label = f"{label}: {level_text(levels[commonest])}"
    return partial(paint_traces, trace=trace[:MAX_CHAINS], labels=("Cycle", label), is_share=bool(levels))


def boxes_painter(c: Context, name: str) -> Painter:
    own = _summaries(c, name)
    quantiles = own[list(PERCENTILES)].to_numpy(float)
    return partial(paint_boxes, label=own["label"].iloc[0], groups=("Observed", "Imputed"), quantiles=quantiles)


def share_lines(c: Context, names: list[str]) -> list[Line]:
    tables, lines = [_summaries(c, name) for name in names], []
    decimals = numbers.share_decimals(share for own in tables for share in own["share"])
    for own in tables:
        lines.append(Line(own["label"].iloc[0]))
        for level, pair in own.groupby("level", sort=False):
            for which, share in zip(pair["values"], pair["share"], strict=True):
                label, text = f"{level_text(level)}, {which}", numbers.percent(share, decimals)
                lines.append(Line(label=label, text=text, estimate=share, indent=True, hollow=which == "observed"))
    return lines


def _summaries(c: Context, name: str) -> pd.DataFrame:
    table = c.analysis.observed_and_imputed
    assert table is not None
    return table[table["name"] == name]


def _pages(names: list[str]) -> Iterator[tuple[list[str], str]]:
    """The variables of each figure, and what its caption must add."""
    cut = f" The first {MAX_PANELS} of {len(names)} variables are drawn." if len(names) > MAX_PANELS else ""
    names = names[:MAX_PANELS]
    return ((names[at : at + _IN_A_FIGURE], cut) for at in range(0, len(names), _IN_A_FIGURE))


def convergence(c: Context) -> Iterator[Block]:
    for names, cut in _pages(imputed_names(c)) if c.analysis.traces else ():
        levels, count = [levels_of(c.fit.sample, name) for name in names], c.fit.imputations
        drawn = ["the mean of the imputed values"] if not all(levels) else []
        drawn += ["the share imputed at the level named"] if any(levels) else []
        chains = f"the first {MAX_CHAINS} of {count:,}" if count > MAX_CHAINS else f"the {count}"
        caption = (
            f"Convergence of the imputations: {joined(drawn, 'or')}, at each cycle of {chains} chains. Lines that "
            f"mingle, with no trend in the later cycles, suggest convergence.{cut}"
        )
        yield Figure("convergence", caption, partial(panels, [trace_painter(c, name) for name in names], 1.3))


def values(c: Context) -> Iterator[Block]:
    categories = [name for name in imputed_names(c) if levels_of(c.fit.sample, name)]
    together = (
        f"All imputations are taken together. They may differ from what was observed if the incomplete {c.unit[1]} "
        "differ in other ways."
    )
    for names, cut in _pages([name for name in imputed_names(c) if name not in categories]):
        caption = (
            "Observed and imputed numbers. Boxes show the median and quartiles, and lines the 5th and 95th "
            f"percentiles. {together}{cut}"
        )
        yield Figure("observed and imputed", caption, partial(panels, [boxes_painter(c, name) for name in names], 0.62))
    for page in pages(share_lines(c, categories)) if categories else ():
        caption = f"Observed and imputed categories: the share at each level. {together}"
        yield Figure("observed and imputed", caption, partial(rows_figure, page, SHARES))
