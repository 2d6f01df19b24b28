"""The exposure's effect at each step of adjustment."""

from collections.abc import Iterator

from ...document import Block, Row, Table
from ...phrases import joined, noun, opening
from ...stats.adjustment import Step
from .. import by_category, mixed_text, reruns
from ..context import Context


def added(step: Step) -> str:
    return joined((noun(predictor.label) for predictor in step.added), most=50)


def table(c: Context) -> Iterator[Block]:
    steps, words = c.analysis.adjustment_steps, c.words
    if not steps:
        return
    models = [step.rerun for step in steps]
    first, *later = steps[1:]
    notes = [
        *reruns.key(c, models),
        f"{first.rerun.name} is adjusted for {added(first)}.",
        *(f"{step.rerun.name} adds {added(step)}." for step in later),
        f"All use the same {c.counted(c.fit.sampling.people)}, and the last is the main model.",
        *mixed_text.note(c),
    ]
    if c.blueprint.offset:
        notes.append("Every estimate allows for the offset.")
    tables = []
    for outcome in words.equation.outcomes:
        own = [each.part(outcome) for each in models]
        rows = (
            Row((entry.label, *(reruns.cells(c, entry.rerun, entry.row) if entry.row else ())), entry.role)
            for entry in reruns.entries(c, own, own[-1])
        )
        tables.append(
            Table(
                name="adjustment",
                caption=f"{opening(words.effect)}s for {words.named_event} at each step of adjustment: "
                f"{reruns.subject(c, models[-1])}",
                header=("Model", f"{words.short} ({words.ci})", "p"),
                rows=tuple(rows),
                note=" ".join(notes),
            )
        )
    yield from by_category.side_by_side(words, tables, before=(0,), own=(1, 2))
