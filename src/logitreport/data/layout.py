"""Find the table in a sheet or text file: its names below any titles, and its rows without headings or blanks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..remedy import Advice, Setting
from .area import Area
from .doubt import Doubt
from .footer import footer_of
from .habits import NO_ANSWER, NUMBER, habits_of, texts
from .names import cleaned
from .source import Source

HEAD = 200  # rows that are looked at
_HEADINGS = 3  # rows of them, at most, under the names
_UNIT = re.compile(
    r"[(\[].+[)\]]|.*[%°=].*|\S*[^\W\d]\S*/\S+|\d(/\d)+|\S*10\^?\S+/\S+|(in )?([kmcµμnd]?[glm]|mm ?hg|kpa|bpm|kcal|iu|"
    r"y|yrs?|years?|months?|weeks?|days?|h|hours?|min|minutes|s|sec|lbs?|grams?|score|points|count|units?|jahre|años|ans)",
    re.IGNORECASE,
)
_SURVEY_MONKEY = {"Response", "Open-Ended Response"}


@dataclass(frozen=True, kw_only=True)
class Top:
    """Rows are counted from 0."""

    header: int
    body: int  # the first row under the names and any further headings
    names: tuple[str, ...]

    @property
    def settings(self) -> dict[str, int]:
        return {"skip": self.header, "headings": self.body - self.header - 1}


def top_of(head: Sequence[Sequence[object]], area: Area) -> Top:
    """`head` has the file's rows from the first, but only the columns of the `area`."""
    header = _header_place(head) if area.top is None else area.top
    names = [cleaned(cell) for cell in head[header]] if header < len(head) else []
    if not any(names):
        raise InputError(f"The option 'table' starts at row {header + 1}, which has no names there. Check the range.")
    below = [(place, texts(row)) for place, row in enumerate(head[header + 1 : header + 60], header + 1)]
    below = [(place, row) for place, row in below if any(row)]
    rows = [row for _, row in below]
    count = max((i + 1 for i, row in enumerate(rows[:_HEADINGS]) if _is_exported(row)), default=0)
    if count and _SURVEY_MONKEY & set(rows[0]):  # a question's further answers are named only in the second row
        names = [name or answer for name, answer in zip(names, rows[0] + [""] * len(names), strict=False)]
    while count < min(_HEADINGS, len(rows)) and _is_heading(rows[count], rows[count + 1 :]):
        count += 1
    return Top(header=header, body=(below[count - 1][0] if count else header) + 1, names=tuple(names))


def _header_place(head: Sequence[Sequence[object]]) -> int:
    """The row of names: the fullest one above the first row of data. Titles and group headings are sparser."""
    rows = [(place, [cleaned(cell) for cell in row]) for place, row in enumerate(head[:60])]
    rows = [(place, row) for place, row in rows if any(row)]
    if not rows:
        raise InputError("The file is empty. Check that it was saved or exported completely.")
    filled = sorted(sum(map(bool, row)) for _, row in rows)
    width = filled[len(filled) * 3 // 4]
    named = [len(set(row) - {""}) for _, row in rows]
    first = next((i for i, count in enumerate(named) if count >= max(min(2, width), 0.6 * width)), 0)
    data = next(
        (
            i
            for i in range(first + 1, len(rows))
            if any(map(NUMBER.fullmatch, rows[i][1])) and _is_full(rows[i][1], width)
        ),
        first + 1,
    )
    fullest = max(range(first, min(data, first + 12)), key=named.__getitem__)
    # An export's second row of headings, or a row of units, may be fuller than a row of names that has gaps or twins.
    while fullest and (_is_exported(rows[fullest][1]) or (fullest > first and _is_units(rows[fullest][1]))):
        fullest -= 1
    return rows[fullest][0]


def _is_full(row: list[str], width: int) -> bool:
    return sum(map(bool, row)) >= 0.75 * width


def _is_exported(row: list[str]) -> bool:
    """Whether this is the last row of headings that Qualtrics or SurveyMonkey writes."""
    if any(map(NUMBER.fullmatch, row[:1])):
        return False
    answers = sum(text in _SURVEY_MONKEY for text in row)
    qualtrics = any(re.match(r"""\{["']ImportId["']""", text) for text in row)
    return qualtrics or answers > 1 or "Open-Ended Response" in row


def _is_units(row: list[str]) -> bool:
    return 2 * sum(bool(_UNIT.fullmatch(text)) for text in row) > sum(map(bool, row)) > 1


def _is_heading(row: list[str], below: list[list[str]]) -> bool:
    """Units, labels or questions: no cell is like those under it, nor like a patient's "unknown" or "<5"."""
    if any(map(NUMBER.fullmatch, row)):
        return False
    columns = list(zip(habits_of(below, len(row)), row, strict=True))
    if any(text and habit.has(text) for habit, text in columns):
        return False
    over_numbers = [text for habit, text in columns if habit.numeric]
    words = list(filter(None, over_numbers))
    if any(_UNIT.fullmatch(text) and not NO_ANSWER.fullmatch(text) for text in words):
        return True
    if any(NO_ANSWER.fullmatch(text) and len(text.split()) < 4 for text in words):
        return False
    over_categories = [text for habit, text in columns if not habit.numeric and not habit.free and text]
    if words:
        return len(set(words)) > len(over_numbers) / 2 and len(words) + len(over_categories) > 1
    return len(over_categories) > 1 and all(row) and any(text.endswith("?") and len(text) > 9 for text in row)


def tidied(source: Source, area: Area, verbatim: bool) -> Source:
    """Leave out what is under the data, and empty rows, or if `verbatim` only those at the end."""
    header, headings = int(source.settings["skip"]), int(source.settings["headings"])
    if header and area.top is None:
        said = f"The column names were found in row {header + 1}; the rows above were skipped."
        source = skipping(source, said, "If the names are in another row, pass table with that row's number.")
    if headings:
        said = f"{_span(header + 2, header + headings + 1)} skipped as units or further headings under the names."
        source = skipping(source, said, "If that is data, empty the cells that have words in place of numbers.")
    empty = np.ones(len(source.frame), dtype=bool)
    for place in (place for place, name in enumerate(source.names) if name or verbatim):
        cells = source.cells(place)
        empty[empty.copy()] = _blank(cells if empty.all() else cells[empty])
        if not empty.any():
            break
    kept = ~empty
    filled = source.keeping(kept) if empty.any() else source
    footer = None if area.bottom else footer_of(filled)
    end = len(filled.rows) if footer is None else footer[0]
    last = int(filled.rows[end - 1]) if end else 0
    inside = source.rows <= last
    kept = inside if verbatim else inside & kept
    if skipped := int((~kept & inside).sum() if footer else (~kept).sum()):
        source = source.noting(f"Empty rows were skipped ({skipped:,}).")
    if footer:
        said = f"{_span(filled.rows[end], filled.rows[-1])} skipped as {footer[1]} under the data."
        whole = f"{header + 1}:{filled.rows[-1]}"
        source = skipping(
            source,
            said,
            Advice("If that is data, pass table with the last row of data, as in ", Setting("table", whole), "."),
        )
    if footer or area.bottom:
        source = replace(source, settings={**source.settings, "rows": last - header - 1})
    if kept.all():
        return source
    source = source.keeping(kept)
    return replace(source, frame=source.frame.infer_objects())


def skipping(source: Source, message: str, advice: str) -> Source:
    """Tell of a part of the file that was left out, in the account of the sample and as a finding."""
    doubt = Doubt(code="skipped-cells", message=message, advice=advice)
    return replace(source.noting(message), doubts=(*source.doubts, doubt))


def _span(first: int, last: int) -> str:
    return f"Row {first} was" if first == last else f"Rows {first} to {last} were"


def _blank(cells: pd.Series) -> np.ndarray:
    blank = cells.isna()
    if not pd.api.types.is_numeric_dtype(cells):
        blank |= cells.isin([" " * count for count in range(9)] + ["\t", "\xa0", "\x1a"])
    return np.asarray(blank)
