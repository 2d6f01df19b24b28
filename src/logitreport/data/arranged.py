"""The option `levels`: a column's categories in the user's order, under the user's names."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..errors import InputError, listed
from .column import Cell, Column, Level
from .instructions import Request
from .levels import joined_spellings, level_key, merged
from .names import cleaned, plain
from .numbers import number_of
from .numeric import as_levels


def arranged(request: Request, column: Column) -> Column:
    """`column` has each spelling as a level of its own. Codes that are given one name become one level."""
    wanted, name = request.told.levels, column.variable.name
    entries = list(wanted.items()) if isinstance(wanted, Mapping) else [(cell, "") for cell in wanted]
    entries = [(key, cleaned(text)) for key, text in entries]
    keys = [cleaned(key) for key, _ in entries]
    if repeated := [key for key in keys if keys.count(key) > 1]:
        raise InputError(f"The option 'levels' lists '{repeated[0]}' twice for '{name}'. List each value once.")
    column = column if column.variable.levels else as_levels(column)
    present = column.variable.levels
    owners, joined = _owners(present, entries)
    unlisted = [level.label for level, owner in zip(present, owners, strict=True) if owner is None]
    if unlisted and not request.told.keep_unlisted:
        raise InputError(
            f"The column '{name}' has {listed(map(repr, unlisted))} (first in "
            f"{request.row(column.values == owners.index(None))}), which the option 'levels' does not list. Add it "
            "there, or to the option 'missing' if it means missing."
        )
    absent = {cleaned(cell) for cell in column.variable.missing}
    numeric = all(isinstance(cell, float) for level in present for cell in level.cells)
    members: dict[str, list[Level]] = defaultdict(list)
    names = {}
    for entry, (key, text) in enumerate(entries):
        own = [level for level, owner in zip(present, owners, strict=True) if owner == entry]
        if own or keys[entry] not in absent:
            by_code = own and own[0].code is not None and own[0].code == _number(key)
            names[entry] = text or (own[0].label if by_code else keys[entry])
            code = _number(key) if numeric else None
            members[names[entry]] += own or [Level(keys[entry], (keys[entry] if code is None else code,), code)]
    for level, owner in zip(present, owners, strict=True):
        if owner is None:
            members[level.label].append(level)
    order = {label: place for place, label in enumerate(members)}
    places = [
        order[level.label if owner is None else names[owner]] for level, owner in zip(present, owners, strict=True)
    ]
    return replace(
        column,
        variable=replace(column.variable, levels=tuple(_level(label, own) for label, own in members.items())),
        values=column.by_row(places),
        problem=None,
        doubts=(joined_spellings(name, joined),) if joined else (),
    )


def _number(key: Cell) -> float | None:
    number = number_of(key)
    return None if np.isnan(number) else number


def _level(label: str, members: list[Level]) -> Level:
    codes = {level.code for level in members}
    cells = tuple(dict.fromkeys(cell for level in members for cell in level.cells))
    return Level(label, cells, codes.pop() if len(codes) == 1 else None)


def _owners(present: tuple[Level, ...], entries: list[tuple[Cell, str]]) -> tuple[list[int | None], dict[str, str]]:
    """The entry that lists each level, and the spellings that were joined to a listed one."""
    labels = [level.label for level in present]
    exact = {text: i for i, (_, text) in enumerate(entries) if text} | {
        cleaned(key): i for i, (key, _) in enumerate(entries)
    }
    usual = dict(zip(labels, merged(labels, [1] * len(labels)), strict=True)) if labels else {}
    owners: list[int | None] = []
    joined = {}
    for level in present:
        # A labelled code is known by its number too, but 250.10 is not the 250.1 of another cell.
        spellings = [level.label, *(plain(cell) if isinstance(cell, float) else cleaned(cell) for cell in level.cells)]
        near = [exact[text] for text in spellings if text in exact][:1]
        if not near and level.code is not None:
            near = [
                i
                for i, (key, _) in enumerate(entries)
                if _number(key) == level.code and not (isinstance(key, str) and cleaned(key) in usual)
            ]
        if not near:
            alike = [
                text
                for text in exact
                if level_key(text) == level_key(level.label) and usual.get(text) in (None, usual[level.label])
            ]
            near = list({exact[text] for text in alike})
            if len(near) == 1 and alike[0] in usual:
                joined[level.label] = alike[0]
        owners.append(near[0] if len(near) == 1 else None)
    return owners, joined
