"""What the page shows of the data before any model."""

from typing import Any

from ..data.names import plain
from ..data.overview import Described, described, first_cells, header_warnings
from ..data.source import Source
from ..data.terms import quoted
from ..formula.functions import MAX_LEVELS
from ..options import Options
from ..remedy import remedies_in
from ..stats.record import jsonable
from .messages import advice, in_page_terms


def table_view(source: Source, options: Options) -> Any:
    doubts = [doubt for doubt in source.doubts if doubt.code != "several-sheets"]  # the page lists the sheets
    told = {doubt.message for doubt in source.doubts}
    return jsonable(
        {
            "rows": len(source.rows),
            "sheet": source.settings.get("sheet"),
            "notes": [note for note in source.notes if note not in told],
            "warnings": [
                *header_warnings(source),
                *(
                    in_page_terms(f"{own.message} {own.advice}", remedies_in(own.advice), source.names)
                    for own in doubts
                ),
            ],
            "columns": [_column(source, own) for own in described(source, options, MAX_LEVELS, strict=False)],
        }
    )


def _column(source: Source, own: Described) -> dict[str, Any]:
    levels = own.column.variable.levels if own.column and len(own.levels) <= MAX_LEVELS else ()
    return {
        **{key: getattr(own, key) for key in ("name", "label", "low", "high", "missing", "coded")},
        "type": "identifier" if "looks like an identifier" in str(own.problem) else own.type,
        "quoted": quoted(own.name),
        "values": [level.label for level in levels] or list(map(plain, own.numbers)),
        "codes": ["" if level.code is None else plain(level.code) for level in levels],
        "distinct": len(own.levels or own.numbers) or None,
        "cells": first_cells(source, own),
        "notes": own.column.notes if own.column else (),
        "problem": own.problem and advice(str(own.problem), own.problem.remedies, [own.name]),
    }
