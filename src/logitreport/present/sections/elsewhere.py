"""The sample of `validation_data` beside the model's own, and the model's update to it."""

from collections.abc import Iterator
from dataclasses import replace

from ...document import Block, Paragraph
from ...stats.analysis import EXTERNAL
from ..citations import Citations
from ..context import Context
from ..validating import figures, tables, updating


def samples(c: Context) -> Iterator[Block]:
    if study := c.analysis.elsewhere:
        table = tables.sample_table(study, c.unit[1])
        yield replace(table, caption="The development and external samples", header=(*table.header[:2], "External"))


def update(c: Context) -> Iterator[Block]:
    if not (study := c.analysis.elsewhere) or not study.update:
        return
    yield from c.unless_in_manuscript(updating.result(study))
    yield Paragraph("The tables, figures and tools of the other sections are of the model before this update.")
    yield replace(
        tables.coefficient_table(study),
        name="updated coefficients",
        caption="The coefficients before and after the update",
    )
    yield tables.update_table(study)
    yield figures.calibration(study, c.words, after=True, data=EXTERNAL)


def methods(c: Context, cite: Citations) -> Iterator[str]:
    if (study := c.analysis.elsewhere) and study.update:
        yield updating.method(study.update, EXTERNAL, cite)


def results(c: Context) -> Iterator[str]:
    if (study := c.analysis.elsewhere) and study.update:
        yield updating.result(study, c.cite("updated coefficients"), c.cite("update", "updated calibration"))
