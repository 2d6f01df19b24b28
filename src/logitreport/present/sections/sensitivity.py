"""The exposure's effect in each sensitivity analysis, and its E-value."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...data.names import cleaned
from ...document import Block, Figure, Row, Table
from ...models.traits import Trait
from ...phrases import joined, opening
from .. import changes, confounding, reruns
from ..context import Context
from ..plots.rows import Axis, Line, pages, rows_figure
from ..reruns import Entry


def _counts(entry: Entry) -> str:
    return "" if entry.role == "level" else reruns.counts(entry.rerun.n, entry.rerun.events)


def _caption(c: Context) -> str:
    subject = reruns.subject(c, c.analysis.variations[0].rerun)
    return f"{opening(c.words.effect)}s for {c.words.named_event} in sensitivity analyses: {subject}"


def table(c: Context) -> Iterator[Block]:
    if not (variations := c.analysis.variations):
        return
    analyses = [each.rerun for each in variations]
    rows = (
        Row((entry.label, _counts(entry), *(reruns.cells(c, entry.rerun, entry.row) if entry.row else ())), entry.role)
        for entry in reruns.entries(c, analyses, analyses[0])
    )
    told = (f"{each.rerun.name}: {changes.described(c, each)}." for each in variations[1:])
    weighted = any(each.equation.family.has(Trait.SURVEY) for each in analyses)
    notes = [*reruns.key(c, analyses), *(["Counts are unweighted."] if weighted else [])]
    yield Table(
        name="sensitivity",
        caption=_caption(c),
        header=("Analysis", reruns.counts_heading(c), f"{c.words.short} ({c.words.ci})", "p"),
        rows=tuple(rows),
        note=" ".join([*notes, "Each analysis differs from the main one as follows.", *told]),
    )


def forest_of(c: Context) -> tuple[list[Line], Axis]:
    analyses = [each.rerun for each in c.analysis.variations if reruns.is_comparable(c, each.rerun)]
    lines = [
        replace(reruns.line(c, entry, (_counts(entry),)), summary=entry.rerun is analyses[0])
        for entry in reruns.entries(c, analyses, analyses[0])
    ]
    return lines, reruns.axis(c, (reruns.counts_heading(c),))


def forest(c: Context) -> Iterator[Block]:
    analyses = [each.rerun for each in c.analysis.variations]
    others = [f"“{cleaned(each.name)}”" for each in analyses if not reruns.is_comparable(c, each)]
    if len(analyses) - len(others) < 2:
        return
    caption = [f"{_caption(c)}.", f"Lines are {c.words.ci}s, and a diamond marks the main analysis."]
    if others:
        caption.append(f"Not drawn, for having another measure or level of confidence: {joined(others, most=50)}.")
    if c.has(Trait.BINARY) and len({bool(each.random) for each in analyses}) > 1:
        caption.append("Estimates with a random intercept are conditional, and the others population-averaged.")
    lines, axis = forest_of(c)
    for page in pages(lines):
        text = " ".join(
            [*caption, *reruns.method_note(c, [each for each in analyses if reruns.is_comparable(c, each)])]
        )
        yield Figure("sensitivity forest", text, partial(rows_figure, page, axis))


def e_value(c: Context) -> Iterator[Block]:
    yield from c.unless_in_manuscript(*confounding.sentences(c))
