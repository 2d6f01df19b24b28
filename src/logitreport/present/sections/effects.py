"""The main table, crude beside adjusted, and its forest plot."""

from collections.abc import Iterator
from functools import partial

from ...document import Block, Figure, Paragraph, Row, Table
from ...models.hypotheses import test_name
from ...models.kinds import Trait
from .. import effect_rows, numbers, results
from ..context import Context
from ..plots.rows import pages, rows_figure
from ..voice import noun, opening


def interval_method(c: Context) -> str:
    if c.fit.profile:
        return f"{'penalized ' * c.fit.firth}profile-likelihood intervals with likelihood-ratio p-values"
    kind = "Student's t" if c.fit.equation.df < float("inf") else "Wald"
    return f"{'cluster-robust ' * c.has(Trait.CLUSTERED)}{kind} intervals and p-values"


def exposure(c: Context) -> Iterator[Block]:
    if sentences := results.exposure(c):
        if c.voice.is_ratio and len(sentences) > 1:
            sentences.append("An odds ratio can move on adjustment even without confounding.")
        yield Paragraph(" ".join(sentences))


def main_table(c: Context) -> Table:
    voice, chosen = c.voice, c.analysis.study.exposure
    crude = len(c.predictors) > 1 and bool(c.analysis.crude_fits)
    lines = effect_rows.labelled(voice, c.effects, chosen)
    own = {term.name for term in c.fit.blueprint.terms if chosen in term.predictors} | {chosen.name if chosen else ""}
    rows, divided = [], chosen is None
    for line in lines:
        if line.term and line.term not in own and not divided:
            rows.append(Row((f"Adjusters: these {voice.effect}s are not total effects",), "divider"))
            divided = True
        row, counts = line.row, ""
        if row is not None and not numbers.absent(row.n):
            counts = f"{row.events:,}/{row.n:,}" if c.has(Trait.BINARY) else f"{row.n:,}"
        overall = numbers.p_value(c.term_p[line.term]) if line.term in c.term_p else ""
        before = effect_rows.cells(voice, row, "crude_") if crude else ()
        rows.append(Row((line.label, counts, *before, *effect_rows.cells(voice, row), overall), line.role))
    pair = (f"{voice.short} ({voice.ci})", "p")
    header = ("Predictor", "Events/n" if c.has(Trait.BINARY) else "n", *pair * (1 + crude), "Term p")
    note = f"{voice.short}, {voice.effect}; CI, confidence interval. {opening(interval_method(c))}. "
    if crude:
        note += (
            f"Crude and adjusted estimates use the same {c.fit.sample.people:,.0f} observations; adjusted ones allow "
            "for all other predictors shown. "
        )
    note += f"Term p is the {test_name(c.fit)} test of the whole term."
    if any(line.row is not None and line.row.at for line in lines):
        note += (
            " A row with “when” holds only at that value, because of an interaction; its crude estimate and counts "
            "are for everyone."
        )
    return Table(
        "effects",
        f"{'Crude and adjusted ' + voice.effect if crude else opening(voice.effect)}s for {voice.event}",
        header,
        tuple(rows),
        note,
        (("", 2), ("Crude", 2), ("Adjusted", 3)) if crude else (),
    )


def table(c: Context) -> Iterator[Block]:
    if c.predictors:
        voice = c.voice
        if c.options.exposure is None:
            yield Paragraph(" ".join(results.strongest(c)))
        meaning = (
            f"An odds ratio above 1 means higher odds of {voice.event} than at the reference, and one below 1 lower "
            "odds."
        )
        if not voice.is_ratio:
            meaning = f"Each estimate is a difference in the {c.fit.family.kind.scale} of {voice.event}."
            meaning += " The risks and curves below show what that means as a probability." * c.has(Trait.BINARY)
        yield Paragraph(f"{meaning} These are associations, which need not be causal.", small=True)
        yield main_table(c)


def forest(c: Context) -> Iterator[Block]:
    voice, chosen = c.voice, c.analysis.study.exposure
    lines = effect_rows.forest_lines(voice, c.effects, c.strata, chosen)
    drawn = [line for line in lines if not numbers.absent(line.low)]
    clear = sum(not line.low <= voice.is_ratio <= line.high for line in drawn)
    caption = (
        f"{'Adjusted ' + voice.effect if len(c.predictors) > 1 else opening(voice.effect)}s for {voice.event}, with "
        f"{voice.ci}s. "
    )
    caption += (
        f"Of the {len(drawn)} intervals, {clear} exclude{'s' * (clear == 1)} {voice.null}, the dashed line."
        if len(drawn) > 1
        else f"The interval {'excludes' if clear else 'includes'} {voice.null}, the dashed line."
    )
    caption += (
        f" Filled squares are for {noun(chosen.label)}, the exposure." if chosen and len(c.predictors) > 1 else ""
    )
    for page in pages(lines) if drawn else []:
        yield Figure("forest", caption, partial(rows_figure, page, effect_rows.forest_axis(voice)))
