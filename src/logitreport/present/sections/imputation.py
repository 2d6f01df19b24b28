"""What was imputed, how the imputations behaved, and what they changed."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...document import Block, Figure, Row, Table
from ...models.traits import Trait
from ...phrases import joined, level_text, noun
from ...stats.effect import Effect
from ...stats.imputation import CompleteCases
from ...stats.imputed_values import PERCENTILES, levels_of
from .. import effect_rows, numbers
from ..context import MAX_PANELS, Context
from ..plots.canvas import Painter, panels
from ..plots.curves import paint_boxes
from ..plots.missing import paint_shares, paint_traces

MAX_CHAINS, MAX_LEVELS, _IN_A_FIGURE = 20, 6, 9  # that are drawn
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
    matching = {id(row): other for row, other in zip(c.effects, own.effects, strict=True)}
    rows = []
    for line in effect_rows.labelled(words, c.effects, c.analysis.study.exposure):
        row, fraction = line.row, ""
        if row and row.known and not row.reference:
            fraction = numbers.fixed(row.fraction_missing)
        before = _complete_cells(c, row, matching[id(row)]) if row else ("", "")
        rows.append(Row((line.label, *before, *effect_rows.cells(words, row), fraction), line.role))
    pair = (f"{words.short} ({words.ci})", "p")
    yield Table(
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


def values_painter(c: Context, name: str) -> Painter:
    table = c.analysis.observed_and_imputed
    assert table is not None
    own = table[table["name"] == name]
    label = own["label"].iloc[0]
    if own["level"].isna().all():
        quantiles = own[list(PERCENTILES)].to_numpy(float)
        return partial(paint_boxes, label=label, groups=("Observed", "Imputed"), quantiles=quantiles)
    observed, imputed = own["share"].to_numpy().reshape(2, -1)
    shown = np.sort(np.argsort(-observed, kind="stable")[:MAX_LEVELS])
    levels = [level_text(level) for level in own["level"].iloc[shown]]
    return partial(paint_shares, label=label, levels=levels, observed=observed[shown], imputed=imputed[shown])


def _pages(c: Context) -> Iterator[tuple[list[str], str]]:
    """The variables of each figure, and what its caption must add."""
    names = imputed_names(c)
    cut = f" The first {MAX_PANELS} of {len(names)} variables are drawn." if len(names) > MAX_PANELS else ""
    names = names[:MAX_PANELS]
    return ((names[at : at + _IN_A_FIGURE], cut) for at in range(0, len(names), _IN_A_FIGURE))


def _level_counts(c: Context, names: list[str]) -> dict[str, int]:
    return {name: len(levels_of(c.fit.sample, name)) for name in names}


def convergence(c: Context) -> Iterator[Block]:
    for names, cut in _pages(c) if c.analysis.traces else ():
        sizes, count = _level_counts(c, names).values(), c.fit.imputations
        drawn = ["the mean of the imputed values"] if not all(sizes) else []
        drawn += ["the share imputed at the level named"] if any(sizes) else []
        chains = f"each of the first {MAX_CHAINS} of {count:,}" if count > MAX_CHAINS else f"each of the {count}"
        caption = (
            f"Convergence of the imputations: {joined(drawn, 'or')}, at each cycle of {chains} chains. Lines that "
            f"mingle, with no trend in the later cycles, suggest convergence.{cut}"
        )
        yield Figure("convergence", caption, partial(panels, [trace_painter(c, name) for name in names], 1.3))


def values(c: Context) -> Iterator[Block]:
    for names, cut in _pages(c):
        sizes, columns = _level_counts(c, names), c.fit.sample.dataset.columns
        sentences = ["Observed values, and the imputed values of all imputations together."]
        if not all(sizes.values()):
            sentences.append("Boxes show the median and quartiles, and lines the 5th and 95th percentiles.")
        if any(sizes.values()):
            sentences.append("Points show the share at each level.")
        if many := [noun(columns[name].variable.label) for name in names if sizes[name] > MAX_LEVELS]:
            sentences.append(f"Only the {MAX_LEVELS} commonest levels are drawn for {joined(many)}.")
        sentences.append(f"The two may differ if the incomplete {c.unit[1]} differ in other ways.")
        draw = partial(panels, [values_painter(c, name) for name in names], 1.45 if any(sizes.values()) else 0.7)
        yield Figure("observed and imputed", " ".join(sentences) + cut, draw)
