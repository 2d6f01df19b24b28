"""Numbers that were typed as text.

`2,523` is two thousand in Boston and two and a half in Bonn. A mark is believed only on evidence: some value in the
same column that can be read one way alone (`82,6`, `0.364`), or the file's semicolons. Otherwise the column is refused.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from .arrays import Array

# Missing in any column. "None", "-" and "na" are left out: they are categories too.
MISSING_MARKS = (
    *("", ".", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NULL", "null", "<NA>"),
    *("#N/A", "#NA", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"),
)
MISSING_AMONG_NUMBERS = re.compile(r"n\.?/?a\.?|nan|null|\.[a-z]", re.IGNORECASE)
_ANSWERS = re.compile(r"(?:1?[1-9]|10|20)(?:,(?:1?[1-9]|10|20))+")
_OTHER = {".": ",", ",": "."}
_FORMS = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, other in _OTHER.items()
}


def parse(text: str, mark: str) -> float:
    """The number that a text spells with this decimal mark, else NaN."""
    if not text.isascii() and any(unicodedata.category(sign) == "No" for sign in text):  # NFKC makes 10² into 102
        return np.nan
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if not _FORMS[mark].fullmatch(text):
        return np.nan
    return float(re.sub(f"[{_OTHER[mark]} '’]", "", text).replace(mark, "."))


def number_of(cell: str | float) -> float:
    """A value that an option gave, as a number, else NaN. Text there has a decimal point."""
    return parse(cell, ".") if isinstance(cell, str) else float(cell)


def evident_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of the telling values use."""
    votes = {".": 0, ",": 0}
    for text in texts:
        if "." in text or "," in text:
            readable = [mark for mark in votes if not np.isnan(parse(text, mark))]
            if len(readable) == 1:
                votes[readable[0]] += 1
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def may_be_answers(texts: Sequence[str]) -> bool:
    """Whether every comma could part the ticked boxes of one question, as in 1, 2 and "1,2"."""
    return all(
        _ANSWERS.fullmatch(text) and len(set(text.split(","))) > text.count(",") for text in texts if "," in text
    )


def are_percentages(texts: Sequence[str]) -> bool:
    """Whether all but zeros and gaps end in a percent sign. Beside 78%, a bare 0.5 could be either 50% or 0.5%."""
    signed = [text.endswith(("%", "％")) for text in texts]
    return any(signed) and all(
        sign or not any(abs(parse(text, mark)) > 0 for mark in _OTHER) for text, sign in zip(texts, signed, strict=True)
    )


def parse_all(texts: list[str], mark: str) -> Array:
    series = pd.Series(texts, dtype=object)
    if mark == ",":
        series = series.str.translate(str.maketrans(".,", ",."))
    values: Array = np.array(pd.to_numeric(series, errors="coerce"), dtype=float)
    for place in np.flatnonzero(np.isnan(values)):
        values[place] = parse(texts[place], mark)
    return values


def shortest(values: Array) -> Array:
    """Single-precision values as they were typed: 23.1, not 23.100000381, so that `bmi > 23.1` is false for it."""
    codes, distinct = pd.factorize(values.astype(np.float32))
    widened: Array = np.append(distinct.astype(str).astype(float), np.nan)[codes]
    return widened
