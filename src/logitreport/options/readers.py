"""Each reader takes a Python value or the text that a user typed, so that the three fronts refuse the same things.

A refusal is a ValueError that says what was wanted.
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any

Reader = Callable[[Any], Any]


def read_text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("text")
    return value


def read_choice(*choices: str) -> Reader:
    def read(value: Any) -> str:
        if not isinstance(value, str) or value.lower() not in choices:
            raise ValueError("one of " + ", ".join(map(repr, choices)))
        return value.lower()

    return read


def read_path(value: Any) -> str:
    if not isinstance(value, str | os.PathLike):
        raise ValueError("a path")
    return os.fspath(value)


def read_cell(value: Any) -> str | float:
    value = value.item() if hasattr(value, "item") else value  # NumPy's scalars
    if not isinstance(value, str | int | float) or (isinstance(value, float) and not math.isfinite(value)):
        raise ValueError("a label or a number")
    return value


def read_number(wanted: str, holds: Callable[[float], bool], cast: Callable[[float], float] = float) -> Reader:
    def read(value: Any) -> float:
        try:
            number = float(value)
        except (TypeError, ValueError, OverflowError):
            raise ValueError(wanted) from None
        if isinstance(value, bool) or not math.isfinite(number) or not holds(number) or cast(number) != number:
            raise ValueError(wanted)
        return cast(number)

    return read


def read_whole(low: int, high: int) -> Reader:
    return read_number(f"a whole number from {low} to {high:,}", lambda number: low <= number <= high, int)


def read_imputations(most: int) -> Reader:
    wanted = f"'auto', or a whole number from 2 to {most:,} (0 turns it off)"
    number = read_number(wanted, lambda count: count == 0 or 2 <= count <= most, int)
    return lambda value: "auto" if isinstance(value, str) and value.strip().lower() == "auto" else number(value)


def read_share(example: float) -> Reader:
    return read_number(f"a number between 0 and 1, such as {example}", lambda number: 0 < number < 1)


def read_several(read: Reader) -> Reader:
    def read_all(value: Any) -> tuple[Any, ...]:
        single = isinstance(value, str) or not isinstance(value, Iterable)
        return tuple(read(item) for item in ([value] if single else value))

    return read_all


def read_levels(value: Any) -> tuple[str | float, ...] | dict[str | float, str]:
    """Text is how the command line and the page give them: never,former,current, or 0:no,1:yes to name codes."""
    if isinstance(value, str):
        value = [part.strip() for part in value.split(";" if ";" in value else ",") if part.strip()]
        pairs = [re.fullmatch(r"(?!\d\d?:\d\d$)([^:]+?)\s*:\s*(.+)", part) for part in value]  # 8:30 is a time
        value = {pair[1]: pair[2] for pair in pairs if pair} if all(pairs) else value
    if isinstance(value, Mapping):
        return {read_cell(code): read_text(name) for code, name in value.items()}
    return tuple(read_several(read_cell)(value))


def read_paragraphs(value: Any) -> tuple[str, ...]:
    return tuple(
        " ".join(part.split()) for note in read_several(read_text)(value) for part in note.split("\n\n") if part.strip()
    )
