"""The text of an SPSS, Stata or SAS file, decoded column by column so that one bad byte spoils only its own column.

Nothing is guessed: the encoding is the user's, or else the file's own.
"""

import codecs
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from ..errors import InputError, clipped
from ..remedy import Advice, example
from .source import Declared

BYTES = "ISO-8859-1"  # has pyreadstat hand over each byte as one character


def check_encoding(encoding: str) -> None:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise InputError(
            Advice(
                f"The encoding '{clipped(encoding)}' is not known. Pass one such as ",
                example("encoding", "cp1252"),
                " or ",
                example("encoding", "utf-8"),
                ".",
            ),
            option="encoding",
        ) from None


def read_bytes(load: Callable[..., Any]) -> tuple[pd.DataFrame, Any, set[str]]:
    """The frame, its metadata, and the strL columns that had to be left empty."""
    meta = load(encoding=BYTES, metadataonly=True)[1]
    long = [name for name in meta.column_names if is_strl(name, meta)]
    frame = load(encoding=BYTES, usecols=[name for name in meta.column_names if name not in long] if long else None)[0]
    unread = set()
    for name in long:
        try:
            frame[name] = load(encoding=BYTES, usecols=[name])[0][name]
        except UnicodeDecodeError:
            unread.add(name)
    return frame.reindex(columns=meta.column_names), meta, unread


def is_strl(name: str, meta: Any) -> bool:
    """Stata's long strings, which pyreadstat takes as UTF-8 whatever encoding it is given."""
    return bool(meta.readstat_variable_types[name] == "string" and not meta.variable_storage_width[name])


def decoded(cells: pd.Series, declared: Declared, encoding: str, in_bytes: bool) -> tuple[pd.Series, Declared]:
    """A column that `read_bytes` gave, with its name and labels. Its cells are decoded if they are `in_bytes`."""
    spoilt: list[str] = []

    def text(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        raw = cell.encode(BYTES)
        try:
            # These programs cut a text at a number of bytes, which may fall inside the last of its characters.
            return codecs.getincrementaldecoder(encoding)().decode(raw, final=raw[:-3].isascii())
        except UnicodeError:
            spoilt.append(raw.decode(encoding, "replace"))
            return spoilt[-1]

    if in_bytes:
        cells = cells.map({cell: text(cell) for cell in cells.dropna().unique()})
    cells = cells.rename(text(cells.name))
    declared = replace(
        declared,
        label=text(declared.label),
        value_labels={text(code): text(label) for code, label in declared.value_labels.items()},
        missing=tuple((text(low), text(high)) for low, high in declared.missing),
    )
    if not spoilt:
        return cells, declared
    problem = Advice(
        f"The column '{cells.name}' has text that is not in the encoding {encoding}, such as '{clipped(spoilt[0])}'. "
        "Pass the one that it was typed in, such as ",
        example("encoding", "cp1252"),
        " for Western European Windows.",
    )
    return cells, replace(declared, problem=declared.problem or problem)
