"""The short form of a model that a terminal or a notebook shows."""

from collections.abc import Iterable

import pandas as pd

from ..data.terms import quoted
from ..document import Block, Document, Heading, Paragraph, Row, Section, Table
from ..errors import clipped, listed
from ..models.equation import Equation
from ..phrases import opening
from ..stats.effects import effects
from . import effect_rows, mixed_text, numbers, pooled, shrinkage, survey_text, who
from .context import Context
from .sections import summary
from .sections.effects import main_tables
from .sections.shrinkage import main_table
from .wording import Wording


def _document(blocks: Iterable[Block]) -> Document:
    return Document("", (Section("brief", "", tuple(blocks)),))


def model_brief(c: Context) -> Document:
    lead = Paragraph(
        " ".join(
            filter(
                None, [who.model(c), mixed_text.summary(c), survey_text.summary(c), pooled.summary(c), c.method.brief]
            )
        )
    )
    findings: list[Block] = [*summary.callouts(c.findings)] or [Paragraph(summary.ALL_CLEAR)]
    if c.options.penalty:
        told = Paragraph(" ".join(shrinkage.outcome(c)))
        return _document([lead, told, main_table(c, resampled=False), Heading("Findings"), *findings])
    return _document([lead, *(main_tables(c) if c.predictors else []), Heading("Findings"), *findings])


def equation_brief(equation: Equation) -> Document:
    rows = effects(equation, {})
    words = Wording(equation, effects=rows)
    lines = effect_rows.labelled(words, rows)
    blocks = [
        effect_rows.plain_table(words, "effects", f"{opening(equation.family.title)} of {words.named_event}", lines)
    ]
    return _document(blocks)


def columns_brief(table: pd.DataFrame) -> Document:
    lines = []
    for row in table.itertuples():
        values = (
            listed(map(numbers.value, row.levels))
            if row.levels
            else ""
            if numbers.absent(row.low)
            else f"{numbers.value(row.low)} to {numbers.value(row.high)}"
        )
        lines.append(
            Row(
                (
                    quoted(row.name),
                    row.type,
                    row.label if row.label != row.name else "",
                    clipped(values, 70),
                    f"{row.missing:,}",
                )
            )
        )
    header = ("Column", "Type", "Label", "Levels or range", "Missing")
    return _document(
        [
            Table(name="columns", caption=f"{len(table):,} columns", header=header, rows=tuple(lines), text_columns=4),
            *(Paragraph(text) for text in table["problem"] if text),
        ]
    )
