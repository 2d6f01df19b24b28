"""Read new rows in the coding that a model was fitted with."""

import numpy as np

from ..errors import InputError, listed
from .arrays import Array
from .column import Cell, Column, Variable, place_of
from .names import cleaned, find
from .source import Source
from .typed import type_column


def conform(source: Source, variable: Variable) -> Array:
    """The variable's values in other data: numbers, or places among the fitted levels, with NaN for missing."""
    # The model's levels decide which spellings are one. A few new rows could not tell that AA and aa are genotypes.
    column = type_column(
        source, find(variable.name, source.names), variable.name, missing=variable.missing, join_spellings=False
    )
    if not variable.levels:
        return _numbers(source, column)
    found: list[Cell] = [level.label for level in column.variable.levels]
    present = ~np.isnan(column.values)
    places = column.values[present].astype(np.intp) if found else None
    if places is None:
        distinct, places = np.unique(column.values[present], return_inverse=True)
        found = distinct.tolist()
    fitted = np.array([np.nan if (place := place_of(cell, variable.levels)) is None else place for cell in found])
    values = np.full(len(present), np.nan)
    values[present] = fitted[places]
    unseen = present & np.isnan(values)
    if unseen.any():
        names = (f"'{cleaned(cell)}'" for cell, to in zip(found, fitted, strict=True) if np.isnan(to))
        raise InputError(
            f"The column '{variable.name}' has {listed(names)} (first in row {source.rows[np.argmax(unseen)]}), which "
            f"the model was not fitted with. Its levels are: {listed(level.label for level in variable.levels)}."
        )
    return values


def _numbers(source: Source, column: Column) -> Array:
    levels = column.variable.levels
    if not levels:
        return column.values
    if all(level.code is not None for level in levels):
        codes = np.array([*(level.code for level in levels), np.nan], dtype=float)
        values: Array = codes[np.nan_to_num(column.values, nan=-1).astype(np.intp)]
        return values
    text = next(place for place, level in enumerate(levels) if level.code is None)
    raise InputError(
        column.problem
        or f"The model takes '{column.variable.name}' as a number, but row "
        f"{source.rows[np.argmax(column.values == text)]} has '{levels[text].label}'. Correct the cell or empty it."
    )
