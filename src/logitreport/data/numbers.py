"""Numbers that were typed as text.

`2,523` is two thousand in Boston and two and a half in Bonn. A mark is believed only on evidence: some value in the
column, or failing that in the file, that can be read one way alone (`82,6`, `0.364`). Otherwise the column is refused.
"""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np
import pandas as pd

from .arrays import Array

# Missing in any column. "None", "-" and "na" are left out: they are categories too.
MISSING_MARKS = (
    *("", ".", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NULL", "null", "<NA>"),
    *("#N/A", "#NA", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"),
)
MISSING_AMONG_NUMBERS = re.compile(r"n\.?/?a\.?|nan|null|\.[a-z]", re.IGNORECASE)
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
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-")
    if not _FORMS[mark].fullmatch(text):
        return np.nan
    return float(re.sub(f"[{_OTHER[mark]} '’]", "", text).replace(mark, "."))


def evident_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of the telling values use."""
    votes = {".": 0, ",": 0}
    for text in texts:
        if "." in text or "," in text:
            readable = [mark for mark in votes if not np.isnan(parse(text, mark))]
            if len(readable) == 1:
                votes[readable[0]] += 1
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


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
