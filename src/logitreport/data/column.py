"""One typed column: numbers, or levels with the spellings that stand for them."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from ..errors import InputError, clipped, suggestion
from .arrays import Array
from .doubt import Doubt
from .levels import level_key
from .names import cleaned
from .numbers import number_of

Cell = str | float


@dataclass(frozen=True)
class Level:
    """`cells` are the raw values in the file that mean this level; `code` is its number, if it has one."""

    label: str
    cells: tuple[Cell, ...] = ()
    code: float | None = None


@dataclass(frozen=True)
class Variable:
    """All that a model remembers of a column. A variable with no levels is a number."""

    name: str
    label: str
    levels: tuple[Level, ...] = ()
    missing: tuple[Cell, ...] = ()
    range: tuple[float, ...] = ()  # of a number, in the rows that were fitted


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are the numbers, or the places of the levels, with NaN for missing.

    A column with a `problem` cannot be a predictor as it stands, though `C()` may still take its levels. One that is
    `suspect` holds what may be codes for missing, and cannot be used as a number.
    """

    variable: Variable
    values: Array = field(repr=False)
    notes: tuple[str, ...] = ()
    problem: str | None = None
    ordered: bool = False  # its levels are in an order that the user or the file chose
    single: bool = False  # stored in single precision, so that another program sees 23.1 as 23.100000381
    labels: Mapping[float, str] = field(default_factory=dict)  # the file's value labels
    valid: tuple[float, ...] = ()
    suspect: str | None = None
    doubts: tuple[Doubt, ...] = ()
    unportable: str | None = None  # why another program would read it differently

    def by_row(self, by_level: Iterable[float | None]) -> Array:
        """For each row, the number given for its level. A gap or None is NaN."""
        numbers = np.array([*by_level, np.nan], dtype=float)
        return np.asarray(numbers[np.nan_to_num(self.values, nan=-1).astype(np.intp)])

    def numbers(self) -> Array:
        """The values, or the code of each row's level."""
        return self.by_row(level.code for level in self.variable.levels) if self.variable.levels else self.values

    def take(self, rows: Array | slice) -> "Column":
        """These rows, without the levels that none of them has."""
        values, levels = self.values[rows], self.variable.levels
        if not levels:
            return replace(self, values=values)
        places = np.fmin(values, len(levels)).astype(np.intp)
        used = np.bincount(places, minlength=len(levels))[: len(levels)] > 0
        if used.all():
            return replace(self, values=values)
        kept = tuple(level for level, is_used in zip(levels, used, strict=True) if is_used)
        moved = np.append(np.cumsum(used) - 1.0, np.nan)
        return replace(self, variable=replace(self.variable, levels=kept), values=moved[places])

    def coded_as(self, variable: Variable) -> "Column":
        """With another reading's levels. A value that is none of them becomes missing."""
        if not variable.levels or variable.levels == self.variable.levels:
            return replace(self, variable=variable)
        places = {level: place for place, level in enumerate(variable.levels)}
        return replace(self, variable=variable, values=self.by_row(map(places.get, self.variable.levels)))


def place_of(value: Cell, levels: tuple[Level, ...]) -> int | None:
    """The level that a value names: by its label, its code, a cell that stands for it, or another spelling."""
    text = cleaned(value)
    number = number_of(value)
    if _is_ambiguous(value, levels):
        return None
    searches = (
        (level.label == text for level in levels),
        (not math.isnan(number) and level.code == number for level in levels),
        (text in map(cleaned, level.cells) for level in levels),
        (level_key(level.label) == level_key(text) for level in levels),
        (level_key(text) in (level_key(cleaned(cell)) for cell in level.cells) for level in levels),
    )
    for search in searches:
        places = [place for place, hit in enumerate(search) if hit]
        if len(places) == 1:
            return places[0]
    return None


def _is_ambiguous(value: Cell, levels: tuple[Level, ...]) -> bool:
    """The number 250.1 may have been typed as 250.10."""
    return isinstance(value, float) and sum(level.code == value for level in levels) > 1


def find_level(value: Cell, levels: tuple[Level, ...], name: str) -> int:
    place = place_of(value, levels)
    if place is None:
        text = cleaned(value)
        if _is_ambiguous(value, levels):
            raise InputError(f"'{name}' has several levels that equal the number {text}. Write the level in quotes.")
        hint = suggestion(text, (level.label for level in levels), "levels")
        raise InputError(f"'{name}' has no level '{clipped(text)}' in the rows analysed. {hint}")
    level, key = levels[place], level_key(cleaned(value))
    members = {level_key(cleaned(cell)) for cell in level.cells}
    if level.code is None and key != level_key(level.label) and len(members) > 1:
        raise InputError(
            f"In '{name}', {cleaned(value)} is joined with other values as '{level.label}'. Use that name."
        )
    return place
