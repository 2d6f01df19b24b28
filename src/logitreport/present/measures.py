"""Tables and forest plots with a model's performance in each row."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from ..phrases import joined, opening
from ..stats.measures import ENDS, NO_ROWS, ONE_OUTCOME, ONE_UNIT, TOO_FEW
from ..stats.transport import NOT_FITTED
from . import numbers
from .plots.rows import Axis, Line

NAMES = {
    "auc": "AUC",
    "r_squared": "R²",
    "rmse": "root mean squared error",
    "brier": "Brier score",
    "calibration_slope": "calibration slope",
    "calibration_intercept": "calibration intercept",
    "observed_expected": "observed/expected ratio",
}
HEADINGS = {name: opening(text) for name, text in NAMES.items()} | {"observed_expected": "Observed / expected"}
IDEAL = {"calibration_slope": 1.0, "calibration_intercept": 0.0, "observed_expected": 1.0}
_LACKING = {
    NO_ROWS: "There are no results",
    NOT_FITTED: "There are no results",
    ONE_OUTCOME: "Most measures are undefined",
    ONE_UNIT: "There are no intervals",
    TOO_FEW: "There are no intervals",
}


class Formats:
    """One precision for each measure of a table."""

    def __init__(self, table: pd.DataFrame) -> None:
        self._decimals = dict.fromkeys(NAMES, 2) | {"auc": 3, "r_squared": 3}
        for name, least in (("brier", 3), ("rmse", 0)):
            if name in table:
                self._decimals[name] = numbers.column_decimals(table[name], 3 if name == "rmse" else 2, least)
        if "rmse" in table:  # both are in the outcome's unit
            self._decimals["calibration_intercept"] = self._decimals["rmse"]

    def number(self, name: str, value: float) -> str:
        return numbers.fixed(value, self._decimals[name])

    def span(self, name: str, low: float, high: float) -> str:
        return numbers.NONE if numbers.absent(low) else f"{self.number(name, low)} to {self.number(name, high)}"

    def interval(self, name: str, values: Iterable[float]) -> str:
        return numbers.interval(*(self.number(name, value) for value in values))

    def cell(self, name: str, row: Mapping[Any, Any]) -> str:
        return self.interval(name, limits(name, row))


def limits(name: str, row: Mapping[Any, Any]) -> tuple[float, float, float]:
    estimate, low, high = (row[name + end] for end in ENDS)
    return estimate, low, high


def counts(row: Mapping[Any, Any]) -> list[str]:
    return [numbers.count(row[name]) for name in ("n", "events") if name in row]


def count_headings(table: pd.DataFrame) -> list[str]:
    return ["n", "Events"] if "events" in table else ["n"]


def lacking(names: Iterable[str], notes: Iterable[Any]) -> list[str]:
    """A sentence for each reason why some rows have gaps."""
    by_reason: dict[str, list[str]] = {}
    for name, note in zip(names, notes, strict=True):
        if not numbers.absent(note):
            by_reason.setdefault(note, []).append(name)
    return [
        f"{_LACKING.get(why, 'There is no calibration slope')} for {joined(own)}, where {why}."
        for why, own in by_reason.items()
    ]


def forest_axis(name: str, ci: str, lines: Iterable[Line]) -> Axis:
    """It holds all of these lines, so that the pages of one plot share their scale."""
    reach = tuple(value for line in lines for value in (line.estimate, line.low, line.high))
    short = {"observed_expected": "Ratio", "calibration_slope": "Slope", "calibration_intercept": "Intercept"}
    return Axis(
        label=HEADINGS[name], heading=f"{short.get(name, NAMES[name])} ({ci})", null=IDEAL.get(name), reach=reach
    )
