"""Find the table in a sheet or text file: its header below any titles, and its rows without blanks or totals."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from .names import cleaned
from .numbers import parse
from .source import Source

HEAD = 200  # rows that are looked at
_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|avg", re.IGNORECASE)


def is_number(text: str) -> bool:
    return any(c.isdigit() for c in text[:2]) and not (np.isnan(parse(text, ".")) and np.isnan(parse(text, ",")))


def header_place(head: Sequence[Sequence[object]]) -> int:
    """The row of names: the fullest one above the first row of data. Titles and group headings are sparser."""
    rows = [(place, [cleaned(cell) for cell in row]) for place, row in enumerate(head[:60])]
    rows = [(place, row) for place, row in rows if any(row)]
    if not rows:
        raise InputError("The file is empty. Check that it was saved or exported completely.")
    filled = sorted(sum(map(bool, row)) for _, row in rows)
    width = filled[len(filled) * 3 // 4]
    named = [len(set(row) - {""}) for _, row in rows]
    first = next((i for i, count in enumerate(named) if count >= max(min(2, width), 0.6 * width)), 0)
    data = next(
        (i for i in range(first + 1, len(rows)) if any(map(is_number, rows[i][1])) and _is_full(rows[i][1], width)),
        first + 1,
    )
    return rows[max(range(first, min(data, first + 12)), key=named.__getitem__)][0]


def _is_full(row: list[str], width: int) -> bool:
    return sum(map(bool, row)) >= 0.75 * width


def tidied(source: Source, verbatim: bool) -> Source:
    """Leave out empty rows, or if `verbatim` only those at the end, and a row of totals under the data."""
    if header := int(source.settings["skip"]):
        source = source.noting(f"The column names were found in row {header + 1}; the rows above were skipped.")
    empty = np.arange(len(source.frame))
    for place in range(len(source.names)):
        cells = source.cells(place) if place == 0 else source.cells(place).iloc[empty]
        empty = empty[_blank(cells)]
        if not len(empty):
            break
    if verbatim:
        empty = empty[empty + np.arange(len(empty), 0, -1) == len(source.frame)]
    if len(empty):
        kept = np.ones(len(source.frame), dtype=bool)
        kept[empty] = False
        source = source.keeping(kept).noting(f"Empty rows were skipped ({len(empty):,}).")
    summaries = [row for row in range(max(len(source.frame) - 3, 2), len(source.frame)) if _is_labelled(source, row)]
    if summaries and all(_summarizes(source, row, summaries[0]) for row in summaries):
        note = f"Row {source.rows[summaries[0]]} sums up the rows above it and was skipped, with any rows below."
        source = source.keeping(np.arange(len(source.frame)) < summaries[0]).noting(note)
    return source


def _blank(cells: pd.Series) -> np.ndarray:
    blank = cells.isna()
    if not pd.api.types.is_numeric_dtype(cells):
        blank |= cells.isin([" " * count for count in range(9)] + ["\t", "\xa0", "\x1a"])
    return np.asarray(blank)


def _is_labelled(source: Source, row: int) -> bool:
    return any(isinstance(cell, str) and _SUMMARY.fullmatch(cell.strip(" :")) for cell in source.frame.iloc[row])


def _summarizes(source: Source, row: int, above: int) -> bool:
    """Whether most numbers in a row are their column's sum or mean: "Total" may also be a kind of denture."""
    agree = []
    for place in range(len(source.names)):
        values = np.asarray(pd.to_numeric(source.cells(place).astype(object), errors="coerce"), dtype=float)
        body = values[:above][np.isfinite(values[:above])]
        if np.isfinite(values[row]) and len(body):
            agree.append(np.isclose(values[row], [body.sum(), body.mean()], rtol=0.005).any())
    return bool(2 * sum(agree) > len(agree))
