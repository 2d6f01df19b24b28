"""Which values are missing because the file or the user declares them so."""

from collections.abc import Sequence

import numpy as np

from ..errors import listed
from .arrays import Array
from .column import Cell
from .levels import level_key
from .names import cleaned
from .numbers import number_of
from .source import Declared


def labels_of_numbers(declared: Declared) -> dict[float, str]:
    return {float(code): text for code, text in declared.value_labels.items() if isinstance(code, int | float)}


def codes_named(cells: Sequence[Cell], declared: Declared) -> list[float]:
    """The numbers that these cells stand for, by themselves or as value labels."""
    words = {level_key(cell) for cell in cells if isinstance(cell, str)}
    codes = list(map(number_of, cells))
    codes += [code for code, text in labels_of_numbers(declared).items() if level_key(text) in words]
    return [code for code in codes if not np.isnan(code)]


def absent_numbers(values: Array, missing: Sequence[Cell], declared: Declared) -> Array:
    absent: Array = np.isin(values, codes_named(missing, declared))
    for low, high in declared.missing:
        if not isinstance(low, str):
            absent |= (values >= low) & (values <= high)
    return absent


def absent_texts(texts: Sequence[str], missing: Sequence[Cell], declared: Declared, exactly: bool = False) -> Array:
    """Cells named as missing, or by their label. If `exactly`, a spelling that occurs does not stand for others."""
    named = {cleaned(cell) for cell in (*missing, *(low for low, _ in declared.missing))}
    if not named:
        return np.zeros(len(texts), dtype=bool)
    keys = set(map(level_key, named - set(texts) if exactly else named))
    named |= {cleaned(code) for code, label in declared.value_labels.items() if level_key(label) in keys}
    return np.array([text in named or (bool(keys) and level_key(text) in keys) for text in texts], dtype=bool)


def missing_note(name: str, values: Sequence[str], count: int) -> tuple[str, ...]:
    return (f"{name}: {listed(values)} was taken as missing, as declared ({count:,} of the rows).",) if count else ()
