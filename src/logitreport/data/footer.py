"""Where a table ends: above any notes and summary rows.

A word proves nothing, since Total is a kind of denture, Max a name and N an answer. So a summary row must also hold
the statistics of the rows above it, and a note must be unlike them. What looks like a summary and is none is refused.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from ..errors import InputError
from ..remedy import Advice, Setting
from .arrays import Array
from .habits import NO_ANSWER, NUMBER, Habit, decimals, habits_of, texts, value
from .source import Source

DEPTH = 40  # rows with something in them that notes and summaries may take
_SAMPLE, _WIDEST = 100, 60  # the rows above those, and the columns, that show what the data are like
_STATISTICS: dict[str, Callable[[Array], list[float]]] = {
    r"(grand |sub ?)?totals?|totale|totaal|sum|summe|suma|gesamt|all|overall|合計|合计|รวม": lambda x: [
        *(x.sum(), x.mean(), len(x), 100 * x.mean())
    ],
    r"means?|average|avg|mittelwert|moyenne|media|média|promedio|平均|เฉลี่ย": lambda x: [x.mean(), 100 * x.mean()],
    r"s\.?d|std|st(d|andard)?\.? ?dev(iation)?": lambda x: [x.std(ddof=1), x.std()],
    r"s\.?e\.?m?|st(d|andard)\.? ?err(or)?": lambda x: [x.std(ddof=1) / len(x) ** 0.5],
    r"var(iance)?": lambda x: [x.var(ddof=1), x.var()],
    r"min(imum)?": lambda x: [x.min()],
    r"max(imum)?": lambda x: [x.max()],
    r"median[ae]?": lambda x: [float(np.median(x))],
    r"n|count|valid n": lambda x: [len(x), x.sum()],
}
_LABELS = {
    re.compile(rf"(?:overall |column )?(?:{words})(?: patients| subjects| values?)?[.: ]*(?:[(±=].*)?", re.I): statistic
    for words, statistic in _STATISTICS.items()
}
_NOTE = re.compile(r"[*†‡#]+ ?\w|(foot)?notes?\b|(source|abbreviations?|legend|key|codes?|exported|generated)\b", re.I)


@dataclass
class _Body:
    """The rows above `end`, against which those from `end` on are judged."""

    source: Source
    places: list[int]
    habits: list[Habit]
    end: int = 0
    _numbers: dict[int, Array] = field(default_factory=dict)

    def filled(self, row: list[str]) -> list[tuple[Habit, str]]:
        return [(habit, text) for habit, text in zip(self.habits, row, strict=True) if text]

    def numbers(self, row: list[str]) -> dict[int, str]:
        """By column. Of "49.3 (16.7)" or "49.3 ± 16.7", the first."""
        leading = {i: re.split(r" ?[(±]", text)[0] for i, text in enumerate(row) if self.habits[i].numeric}
        return {i: text for i, text in leading.items() if NUMBER.fullmatch(text)}

    def above(self, column: int) -> Array:
        if column not in self._numbers:
            cells = self.source.cells(self.places[column])
            if not pd.api.types.is_numeric_dtype(cells):
                cells = pd.Series([value(text) if NUMBER.fullmatch(text) else np.nan for text in texts(cells)])
            self._numbers[column] = cells.to_numpy(dtype=float)
        values = self._numbers[column][: self.end]
        finite: Array = values[np.isfinite(values)]
        return finite

    def agrees(self, column: int, number: str, statistic: Callable[[Array], list[float]]) -> bool:
        values = self.above(column)
        rounding = min(0.51 * 10.0 ** -decimals(number), 0.1 * self.habits[column].largest)
        return len(values) > 1 and bool(np.isclose(value(number), statistic(values), rtol=1e-9, atol=rounding).any())

    def oddities(self, row: list[str]) -> int:
        return sum(self.habits[i].is_odd(number) for i, number in self.numbers(row).items())

    def stands_out(self, row: list[str]) -> bool:
        """A few rows say little of what is usual, so under those each number must be the largest, as a total is."""
        numbers = {i: value(text) for i, text in self.numbers(row).items()}
        largest = all(number > self.habits[i].largest for i, number in numbers.items())
        return self.oddities(row) > 1 and (self.end > 9 or (largest and max(numbers.values()) > 9))

    def has_new_gap(self, row: list[str]) -> bool:
        return any(not text and not habit.blanks for habit, text in zip(self.habits, row, strict=True))

    def label(self, row: list[str]) -> tuple[Habit, Callable[[Array], list[float]]] | None:
        """The column and meaning of a statistic's name, if that is not one of the column's own values."""
        new = [(habit, text) for habit, text in self.filled(row) if not habit.has(text)]
        return next(
            ((habit, _LABELS[words]) for habit, text in new for words in _LABELS if words.fullmatch(text)), None
        )

    def has_category(self, row: list[str]) -> bool:
        return any(not habit.numeric and habit.has(text) and not _is_label(text) for habit, text in self.filled(row))

    def is_slight(self, row: list[str]) -> bool:
        """Under a few rows, a whole row may equal their statistics by chance, unless it is large, as totals are."""
        numbers = {i: value(text) for i, text in self.numbers(row).items()}
        if self.end > 9 or not all(row) or not 0 < len(numbers) == sum(habit.numeric for habit in self.habits):
            return False
        return max(numbers.values()) < 10 or any(number < self.habits[i].largest for i, number in numbers.items())

    def is_summary(self, row: list[str], among_others: bool) -> bool:
        numbers, odd, label = self.numbers(row), self.oddities(row), self.label(row)
        if not numbers:
            return False
        if label:
            agreeing = sum(self.agrees(i, number, label[1]) for i, number in numbers.items())
            if odd or label[0].numeric:
                return 2 * agreeing > len(numbers)
            return agreeing == len(numbers) and (among_others or self.has_new_gap(row)) and not self.has_category(row)
        telling = sum(self.habits[i].largest > 5 for i in numbers)  # anyone may have the lowest or highest code
        unusual = (
            among_others or (odd and (len(numbers) > 1 or self.end > 9)) or (telling > 1 and self.has_new_gap(row))
        )
        return (
            bool(unusual)
            and not self.has_category(row)
            and any(all(self.agrees(i, text, each) for i, text in numbers.items()) for each in _STATISTICS.values())
        )

    def is_patient(self, row: list[str]) -> bool:
        cells = self.filled(row)
        if _NOTE.match(cells[0][1]) and not cells[0][0].has(cells[0][1]) and (cells[0][0].numeric or len(cells) < 3):
            return False
        return sum(habit.has(text) for habit, text in cells) >= min(2, len(cells))

    def is_note(self, row: list[str], apart: bool) -> bool:
        (habit, text), *others = self.filled(row)
        if habit.has(text) or self.is_patient(row) or (NO_ANSWER.fullmatch(text) and len(text.split()) < 4):
            return False
        if _NOTE.match(text):
            return True
        if any(other.has(cell) for other, cell in others) and not (apart and habit.numeric and not NUMBER.search(text)):
            return False
        prose = len(text.split()) > 2 or ":" in text or "=" in text
        return apart or (prose and not habit.free) or (habit.numeric and not NUMBER.search(text))


def _is_label(text: str) -> bool:
    return any(words.fullmatch(text) for words in _LABELS)


def footer_of(source: Source) -> tuple[int, str] | None:
    """The place of the first row under the data, and what the rows from there on are. `source` has no empty rows."""
    places = [place for place, name in enumerate(source.names) if name or place == 0][:_WIDEST]
    start = max(len(source.frame) - DEPTH - _SAMPLE, 0)
    rows = [texts(row) for row in source.frame.iloc[start:, places].to_numpy(dtype=object)]
    first = max(len(rows) - DEPTH, 2)
    table = _Body(source, places, habits_of(rows[:first], len(places)))
    for at in range(first, len(rows)):
        row, table.end = rows[at], start + at
        if any(row) and not table.is_slight(row) and (kind := _opened(table, row, rows[at + 1 :])):
            return table.end, kind
        for habit, text in zip(table.habits, row, strict=True):
            habit.see(text)
    return None


def _opened(table: _Body, row: list[str], below: list[list[str]]) -> str | None:
    """What kind of footer starts at this row, if any."""
    numbers, below = table.source.rows, [each for each in below if any(each)]
    apart = bool(numbers[table.end] > numbers[table.end - 1] + 1)
    label = table.label(row)
    summary = table.is_summary(row, among_others=bool(label and below and table.label(below[0])))
    if summary or table.is_note(row, apart):
        sums = [table.is_summary(each, among_others=summary) for each in below]
        named = [(summary or any(sums)) and (table.label(each) or _is_captioned(table, each)) for each in below]
        if all(a or b or not table.is_patient(each) for a, b, each in zip(sums, named, below, strict=True)):
            return "summary rows" if summary or any(sums) else "notes"
        # With patients under it, a row that merely equals some statistic is most likely a patient too.
        telling = table.stands_out(row) or (label and (label[0].numeric or (table.end > 9 and table.oddities(row))))
        if not (summary and telling) and not (apart and len(table.filled(row)) > 1):
            return None
    elif table.has_category(row) or not (label and table.numbers(row) and (label[0].numeric or table.stands_out(row))):
        return None
    above = Setting("table", f"{int(table.source.settings['skip']) + 1}:{numbers[table.end - 1]}")
    raise InputError(
        Advice(
            f"Row {numbers[table.end]} looks like a summary or a heading, but the rows around it do not bear that "
            "out, so it is not clear where the data end. Pass table with the row of names and the last row of data: ",
            above,
            " if they end above that row. If data follow it and it holds none itself, delete that row.",
        )
    )


def _is_captioned(table: _Body, row: list[str]) -> bool:
    """Whether a row starts with a caption, such as Skewness, where the data have a number or a code."""
    habit, text = table.filled(row)[0]
    return not habit.has(text) and not habit.free and not table.has_category(row)
