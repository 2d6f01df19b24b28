"""Read new rows in the coding that a model was fitted with."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..errors import InputError, listed
from .arrays import Array
from .column import Cell, Column, Level, Variable, place_of
from .instructions import Instructions
from .names import cleaned, find, plain
from .numeric import as_levels
from .source import Source
from .typed import type_column


def conform(source: Source, variable: Variable, told: Instructions) -> Column:
    """The variable in other data: its values are numbers, or places among the fitted levels."""
    place = find(variable.name, source.names)
    # The model's levels decide which spellings are one. A few new rows could not tell that AA and aa are genotypes.
    own = Instructions(
        missing=variable.missing + told.missing,
        valid=told.valid,
        as_codes=bool(variable.levels),
        join_spellings=False,
        fitted=tuple(level.label for level in variable.levels),
    )
    column = type_column(source, place, variable.name, own)
    if not variable.levels:
        return replace(column, variable=variable, values=_numbers(source, column))
    column = column if column.variable.levels else as_levels(column)
    present = column.variable.levels
    names = told.levels if isinstance(told.levels, Mapping) else {}
    places = _places(
        present, variable, names, stored_as_numbers=source.retype is None and source.cells(place).dtype.kind == "f"
    )
    values = column.by_row(places)
    unseen = ~np.isnan(column.values) & np.isnan(values)
    if unseen.any():
        strange = (f"'{level.label}'" for level, at in zip(present, places, strict=True) if at is None)
        raise InputError(
            f"The column '{variable.name}' has {listed(strange)} (first in row {source.rows[np.argmax(unseen)]}), "
            f"which the model was not fitted with. Its levels are: {listed(level.label for level in variable.levels)}."
        )
    return Column(variable, values)


def _places(
    present: tuple[Level, ...], variable: Variable, names: Mapping[Cell, str], stored_as_numbers: bool
) -> list[int | None]:
    """Labels are matched before codes, and codes only while no label shows that the two files differ in them."""
    fitted = variable.levels
    renamed = {cleaned(key): name for key, name in names.items()}
    labelled = [level.code is not None and level.label != plain(level.code) for level in present]
    places = [
        place_of(level.code if stored_as_numbers and level.code is not None and not own else level.label, fitted)
        for level, own in zip(present, labelled, strict=True)
    ]
    recoded = any(
        own and at is not None and fitted[at].code not in (None, level.code)
        for level, own, at in zip(present, labelled, places, strict=True)
    )
    if recoded:
        return [at if own else None for own, at in zip(labelled, places, strict=True)]
    bare = {level.code: at for at, level in enumerate(fitted) if level.cells == (level.code,) and _is_bare(level)}
    for i, level in enumerate(present):
        if places[i] is None:
            given = (renamed[key] for key in map(cleaned, (level.label, *level.cells)) if key in renamed)
            name = next(given, None)
            places[i] = bare.get(level.code) if name is None else place_of(name, fitted)
    return places


def _is_bare(level: Level) -> bool:
    return level.code is not None and level.label == plain(level.code)


def _numbers(source: Source, column: Column) -> Array:
    levels = column.variable.levels
    if all(level.code is not None for level in levels):
        return column.numbers()
    text = next(place for place, level in enumerate(levels) if level.code is None)
    raise InputError(
        column.problem
        or f"The model takes '{column.variable.name}' as a number, but row "
        f"{source.rows[np.argmax(column.values == text)]} has '{levels[text].label}'. Correct the cell or empty it."
    )
