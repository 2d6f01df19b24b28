"""What each column holds, to help in choosing a model."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from ..errors import InputError, clipped, listed
from ..options import Options
from .column import Column
from .instructions import Instructions, instructions
from .names import cleaned
from .numbers import parse
from .problems import FEW
from .read import READERS
from .source import Declared, Source, Upload
from .suspects import suspect_codes, suspect_problem
from .typed import type_column

_PREVIEW = 5  # rows


@dataclass(frozen=True, kw_only=True)
class Described:
    """`column` is None if it could not be typed. `problem` is what a model of it would be refused for."""

    place: int
    name: str
    type: str
    label: str
    levels: tuple[str, ...] = ()
    numbers: tuple[float, ...] = ()  # the distinct ones, if there are not too many
    low: float = np.nan
    high: float = np.nan
    missing: int
    coded: bool = False
    column: Column | None = None
    problem: InputError | None = None


def described(source: Source, options: Options, most: int = FEW, strict: bool = True) -> Iterator[Described]:
    """Each named column as it is before the option `levels` arranges it, with any problem that is left after."""
    told = instructions(source, options, strict)
    for place, name in enumerate(source.names):
        if name:
            own = _describe(source, place, replace(told[place], levels=()), most)
            yield replace(own, problem=_describe(source, place, told[place], 0).problem) if told[place].levels else own


def _describe(source: Source, place: int, told: Instructions, most: int) -> Described:
    name = source.names[place]
    try:
        column = type_column(source, place, name, told)
    except InputError as error:
        absent = int(source.cells(place).isna().sum())
        return Described(place=place, name=name, type="unusable", label=name, missing=absent, problem=error)
    present, levels = np.unique(column.values[~np.isnan(column.values)]), column.variable.levels
    kind = "unusable" if column.problem else "empty" if not len(present) else "category" if levels else "number"
    return Described(
        place=place,
        name=name,
        type=kind,
        label=column.variable.label,
        levels=tuple(level.label for level in levels),
        numbers=tuple(present.tolist()) if not levels and len(present) <= most else (),
        low=present[0] if kind == "number" else np.nan,
        high=present[-1] if kind == "number" else np.nan,
        missing=int(np.isnan(column.values).sum()),
        coded=bool(levels) and all(level.code is not None for level in levels),
        column=column,
        problem=_problem(column),
    )


def _problem(column: Column) -> InputError | None:
    if column.problem:
        return InputError(column.problem)
    codes = [] if column.variable.levels else suspect_codes(column)
    message = suspect_problem(column, codes)
    return InputError(message) if message else None


def overview(source: Source, options: Options) -> pd.DataFrame:
    """`levels` holds a category's levels, or the values of a number that has few. `coded` levels have numbers."""
    rows = [
        {
            **vars(each),
            "levels": () if each.type == "unusable" else each.levels or each.numbers,
            "problem": str(each.problem or ""),
        }
        for each in described(source, options)
    ]
    return pd.DataFrame(rows, columns=["name", "type", "label", "levels", "low", "high", "missing", "coded", "problem"])


def first_cells(source: Source, own: Described) -> list[str | None]:
    """With value labels in place of codes, and None for what counts as missing."""
    labels = source.declared.get(own.place, Declared()).value_labels
    cells = source.cells(own.place).head(_PREVIEW).astype(object)
    absent = np.isnan(own.column.values[:_PREVIEW]) if own.column else cells.isna()
    return [
        None if gap else clipped(cleaned(labels.get(cell, cell) if labels else cell), 40)
        for cell, gap in zip(cells, absent, strict=True)
    ]


def header_warnings(source: Source) -> Iterator[str]:
    numbers = [name for name in source.names if not np.isnan(parse(name, ".")) or not np.isnan(parse(name, ","))]
    repeated = [
        name for at, name in enumerate(source.names[:50]) if name and name in set(map(cleaned, _top(source, at)))
    ]
    if 2 * len(numbers) > len(source.names) or repeated:
        yield (
            f"The first row was taken for the columns' names, but it looks like data ({listed(source.names, 4)}). "
            "Load the data again with a row of names above them."
        )
    unnamed = [at + 1 for at, name in enumerate(source.names) if not name and source.cells(at).notna().any()]
    if unnamed:
        which = f"Column {unnamed[0]} has" if len(unnamed) == 1 else f"Columns {listed(unnamed)} have"
        yield f"{which} values but no name, and cannot be used. Put a name in the first row, and load the data again."


def _top(source: Source, place: int) -> list[object]:
    return list(source.cells(place).head(200).dropna())


def sheets_of(file: Upload) -> list[str]:
    """Empty for another kind of file, or for a damaged one, which `read` refuses in its own words."""
    if READERS.get(Path(file.name).suffix.lower(), ("",))[0] != "sheets":
        return []
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

    try:
        sheets = CalamineWorkbook.from_filelike(io.BytesIO(file.content)).sheets_metadata
    except CalamineError:
        return []
    return [cleaned(sheet.name) for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet]
