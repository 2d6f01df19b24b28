"""Why a column of text is not a set of categories: it holds dates, damaged numbers or identifiers."""

import datetime
import re
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from ..errors import clipped
from ..remedy import Advice, Setting, example
from .arrays import Array
from .names import is_identifier
from .terms import as_categories

FEW = 12  # more distinct numbers than this are measurements, not categories
_DATE = re.compile(
    r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\2\d{2,4}|\d\d?[- ]?(?:{month})[a-z]*[- ]?\d{2,4}"
    r"|(?:{month})[a-z]* \d\d?, \d{4})([ T].*)?".replace("{month}", "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"),
    re.IGNORECASE,
)
_NUMBER_WITH_TEXT = re.compile(r"\W{0,3}\d[\d.,\s]*\D{0,12}")
_BAND = re.compile(r"\d+ ?(\+|or more|(-|–|to) ?\d+)|(≥|>=?) ?\d+")  # as in 0, 1-2, 3+


def text_problem(
    name: str,
    cells: Sequence[object],
    texts: Sequence[str],
    counts: Array,
    is_number: Array,
    row_of: Callable[[int], str],
) -> str | None:
    """Judge a column by its distinct cells that are not missing, in the order of the file. Some are not numbers."""
    words = np.flatnonzero(~is_number).tolist()
    first, some = clipped(texts[words[0]]), texts[:: len(texts) // 200 + 1]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(text)) for text in some) > len(some)

    if isinstance(cells[words[0]], datetime.date | datetime.time | datetime.timedelta | pd.Period) or mostly(_DATE):
        return (
            f"The column '{name}' holds dates or times, such as '{first}' in {row_of(words[0])}. "
            "Compute a number from it, such as an age, a year or days elapsed."
        )
    many = len(texts) > FEW
    banded = not many and all(_BAND.fullmatch(texts[i]) and counts[i] >= 5 for i in words)
    numeric = (
        is_number.sum() > FEW or 2 * counts[is_number].sum() > counts.sum() or (many and mostly(_NUMBER_WITH_TEXT))
    )
    if numeric and not banded:
        return Advice(
            f"The column '{name}' holds numbers, but {row_of(words[0])} has '{first}'. Correct the cell, or pass ",
            Setting("missing", {name: [first]}, example=first != texts[words[0]]),
            " if it means missing. If the column holds categories, write ",
            as_categories(name),
            ".",
        )
    if many and (2 * len(texts) > counts.sum() or is_identifier(name)):
        return identifier_problem(name, len(texts))
    return None


def identifier_problem(name: str, distinct: int) -> str:
    return Advice(
        f"The column '{name}' looks like an identifier: it has {distinct:,} different values. Leave it out of the "
        f"formula (with a dot, write . - {name}), or pass ",
        example("cluster", name),
        " if people have several rows.",
    )
