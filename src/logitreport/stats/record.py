"""What results have in common: they display in a notebook and turn into JSON."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..console import printable
from ..models.equation import Equation, Intervals


@dataclass(frozen=True, eq=False, repr=False)
class Record:
    """A few named numbers, and perhaps tables. They are read as attributes, or by name as from a dict."""

    def to_dict(self) -> dict[str, Any]:
        return dict(jsonable(self))

    def __getitem__(self, name: str) -> Any:
        return self.__dict__[name]

    def _frames(self) -> list[pd.DataFrame]:
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        single = {
            name: value for name, value in values.items() if not isinstance(value, pd.DataFrame) and value is not None
        }
        tables = [value for value in values.values() if isinstance(value, pd.DataFrame)]
        shown = {name: f"{value:.6g}" if isinstance(value, float) else value for name, value in single.items()}
        return [pd.Series(shown, dtype=object).to_frame(type(self).__name__), *tables]

    def __repr__(self) -> str:
        return printable("\n\n".join(frame.to_string() for frame in self._frames()))

    def _repr_html_(self) -> str:
        return "".join(frame.to_html() for frame in self._frames())


def jsonable(value: Any) -> Any:
    """Plain lists, dicts and numbers, with None for what is undefined."""
    if isinstance(value, pd.DataFrame):
        return jsonable(value.to_dict("records"))
    if is_dataclass(value):
        return {field.name: jsonable(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, Mapping):
        return {str(key): jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [jsonable(item) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return None if value is pd.NA or (isinstance(value, float) and not math.isfinite(value)) else value


def with_limits(name: str, values: Iterable[float]) -> dict[str, Any]:
    return {name + end: float(x) for end, x in zip(("", "_low", "_high"), values, strict=True)}


def estimates(rows: list[dict[str, Any]], intervals: Intervals, equation: Equation) -> pd.DataFrame:
    """Rows with their estimates, and with ratios where the model has them."""
    names = dict.fromkeys(["term", "label", "level", *(name for row in rows for name in row)])
    columns: dict[str, Any] = {name: [row.get(name) for row in rows] for name in names}
    columns["level"] = pd.Series(columns["level"], dtype=object)  # labels, numbers and None
    return pd.DataFrame(columns | estimate_columns(intervals, equation))


def estimate_columns(intervals: Intervals, equation: Equation) -> dict[str, Any]:
    columns = intervals._asdict()
    if ratio := equation.family.measure.column:
        with np.errstate(over="ignore"):
            ratios = np.exp([intervals.estimate, intervals.conf_low, intervals.conf_high])
        columns |= dict(zip((ratio, f"{ratio}_low", f"{ratio}_high"), ratios, strict=True))
    return columns
