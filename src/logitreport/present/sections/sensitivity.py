"""The exposure's effect in each sensitivity analysis, and its E-value."""

from collections.abc import Iterator
from dataclasses import replace

from ...data.names import cleaned
from ...document import Block, Figure, Row, Table
from ...models.traits import Trait
from ...phrases import joined, opening
from ...stats.rerun import Rerun
from .. import by_category, changes, confounding, numbers, reruns
from ..context import Context
from ..plots.rows import Axis, Line
from ..plots.stacked import Panel, drawings, on_one_scale
from ..reruns import Entry


def _counts(c: Context, entry: Entry) -> str:
    """As the main analysis's heading has them, whatever this one's outcome."""
    events, binary = entry.rerun.events, c.has(Trait.BINARY)
    shown = reruns.counts(entry.rerun.n, events if binary else None)
    return "" if entry.role == "level" else f"{numbers.NONE}/{shown}" if binary and events is None else shown


def _caption(c: Context) -> str:
    subject = reruns.subject(c, c.analysis.variations[0].rerun)
    return f"{opening(c.words.effect)}s for {c.words.named_event} in sensitivity analyses: {subject}"


def table(c: Context) -> Iterator[Block]:
    """Categories have groups of columns if every analysis has the same ones, and else rows of their own."""
    analyses = [each.rerun for each in c.analysis.variations]
    if c.has(Trait.NOMINAL) and analyses and all(reruns.shares_categories(c, each) for each in analyses):
        tables = [_table(c, [each.part(outcome) for each in analyses]) for outcome in c.fit.equation.outcomes]
        yield from by_category.side_by_side(c.words, tables, before=(0, 1), own=(2, 3))
    elif analyses:
        yield _table(c, analyses)


def _table(c: Context, analyses: list[Rerun]) -> Table:
    variations = c.analysis.variations
    rows = (
        Row((own.label, _counts(c, own), *(reruns.cells(c, own.rerun, own.row) if own.row else ())), own.role)
        for own in reruns.entries(c, analyses, analyses[0])
    )
    told = (f"{each.rerun.name}: {changes.described(c, each)}." for each in variations[1:])
    weighted = any(each.equation.family.has(Trait.SURVEY) for each in analyses)
    notes = [*reruns.key(c, analyses), *(["Counts are unweighted."] if weighted else [])]
    return Table(
        name="sensitivity",
        caption=_caption(c),
        header=("Analysis", reruns.counts_heading(c), f"{c.words.short} ({c.words.ci})", "p"),
        rows=tuple(rows),
        note=" ".join([*notes, "Each analysis differs from the main one as follows.", *told]),
    )


def _is_drawn(c: Context, rerun: Rerun) -> bool:
    return reruns.is_comparable(c, rerun) and (not c.has(Trait.NOMINAL) or reruns.shares_categories(c, rerun))


def panels_of(c: Context) -> list[Panel]:
    outcomes = c.fit.equation.outcomes
    return on_one_scale([Panel(*forest_of(c, each), by_category.against(c.words, each)) for each in outcomes])


def forest_of(c: Context, outcome: str | None = None) -> tuple[list[Line], Axis]:
    analyses = [each.rerun.part(outcome) for each in c.analysis.variations if _is_drawn(c, each.rerun)]
    lines = [
        replace(reruns.line(c, entry, (_counts(c, entry),)), summary=entry.rerun is analyses[0])
        for entry in reruns.entries(c, analyses, analyses[0])
    ]
    return lines, reruns.axis(c, (reruns.counts_heading(c),))


def forest(c: Context) -> Iterator[Block]:
    analyses = [each.rerun for each in c.analysis.variations]
    others = [f"“{cleaned(each.name)}”" for each in analyses if not _is_drawn(c, each)]
    if len(analyses) - len(others) < 2:
        return
    caption = [f"{_caption(c)}.", f"Lines are {c.words.ci}s, and a diamond marks the main analysis."]
    if others:
        outcome = "outcome, base, " if c.has(Trait.NOMINAL) else ""
        caption.append(
            f"Not drawn, for having another {outcome}measure or level of confidence: {joined(others, most=50)}."
        )
    if c.has(Trait.BINARY) and len({bool(each.random) for each in analyses}) > 1:
        caption.append("Estimates with a random intercept are conditional, and the others population-averaged.")
    drawn = [each for each in analyses if _is_drawn(c, each)]
    caption += [*reruns.meanings(c, drawn), *reruns.method_note(c, drawn)]
    for draw in drawings(panels_of(c)):
        yield Figure("sensitivity forest", " ".join(caption), draw)


def e_value(c: Context) -> Iterator[Block]:
    yield from c.unless_in_manuscript(*confounding.sentences(c))
