"""The report of Table 1 without a model."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from .. import __version__
from ..data.names import cleaned
from ..document import Block, Document, Paragraph, Section
from ..findings.survey import lone_rule
from ..formula.surveyed import design_names
from ..options import Options
from ..phrases import joined
from ..stats.record import jsonable
from ..stats.table_one_alone import Described
from .build import titled
from .sections.survey import extent
from .table_one import Printing, printed
from .units import group_unit_of, unit_of
from .who import unmet


def described_document(described: Described, options: Options) -> Document:
    printing = Printing(
        table=described.table, options=options, unit=unit_of(options), group_unit=group_unit_of(options)
    )
    blocks: list[Block] = [Paragraph(cleaned(note)) for note in options.notes]
    blocks += [Paragraph(" ".join(_account(described, options))), replace(printed(printing), number="Table 1")]
    blocks += [Paragraph(text, small=True) for text in _left_out(described.left_out)]
    if described.notes:
        blocks.append(Paragraph("Done to the data: " + " ".join(described.notes), small=True))
    return titled([Section("sample", "Sample", tuple(blocks))], options, "Description of the sample", "")


def _account(described: Described, options: Options) -> Iterator[str]:
    yield unmet(described.rows_read, described.conditions) or f"The data have {described.rows_read:,} rows."
    if count := described.uncounted:
        names = design_names(options).values() or (described.weights, options.cluster or options.strata)
        lacking = [f"“{name}”" for name in names if name]
        zero = " or a count of 0" if described.weights else " or a weight of 0" if described.survey else ""
        yield f"{count:,} {'row' if count == 1 else 'rows'} had no value of {joined(lacking, 'or')}{zero}, and " + (
            "was left out." if count == 1 else "were left out."
        )
    if described.weights:
        yield f"Each row was counted as many times as its {described.weights}."
    if survey := described.survey:
        yield extent(len(survey.sizes), len(survey.strata), survey.df, options)
        if survey.lone:
            yield lone_rule(survey.lone)


def _left_out(reasons: dict[str, str]) -> Iterator[str]:
    """A reason is a few words, or the sentences of a refusal."""
    if brief := [f"{name} ({reason})" for name, reason in reasons.items() if not reason.endswith(".")]:
        yield f"Not described: {joined(brief, most=len(brief))}."
    yield from (f"Not described: {name}. {reason}" for name, reason in reasons.items() if reason.endswith("."))


def described_dict(described: Described) -> dict[str, Any]:
    table = described.table
    numbers = {
        "sample": {"rows_read": described.rows_read, "n": table.sizes[0], "notes": described.notes},
        "flow": [{"reason": c.text, "excluded": c.excluded, "remaining": c.remaining} for c in described.conditions],
        "by": table.by and table.by.name,
        "table_one": table.rows(),
        "left_out": described.left_out,
        "made_with": {"logitreport": __version__},
    }
    return dict(jsonable(numbers))
