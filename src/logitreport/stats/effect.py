"""One row of a table of effects. A sentence or a cell takes all that it says from one of these."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.column import Cell
from ..models.equation import Equation, Intervals
from .record import estimate_columns, estimates

_DESCRIBING = {"reference": bool, "at": object, "order": int}


@dataclass(frozen=True, kw_only=True)
class Effect:
    """`term` moves to `points` from its reference, while other predictors are `at` their values.

    `order` is the number of predictors that move: above 1 it is an interaction. Numbers are on the model's own scale.
    `crude` is the same comparison with no other predictor, and `n` and `events` count those at the level.
    """

    term: str
    label: str
    level: Cell | None
    points: tuple[float, ...]
    reference: bool
    at: Mapping[str, Cell]
    order: int
    outcome: str | None = None  # the category whose odds are compared with the base's
    estimate: float = np.nan
    std_error: float = np.nan
    conf_low: float = np.nan
    conf_high: float = np.nan
    p_value: float = np.nan
    crude: "Effect | None" = None
    n: int | None = None
    events: int | None = None
    fraction_missing: float = np.nan  # of information, after imputation

    @property
    def known(self) -> bool:
        return not np.isnan(self.estimate)


def _intervals(effects: Sequence[Effect | None]) -> Intervals:
    return Intervals(*(np.array([getattr(each, name, np.nan) for each in effects]) for name in Intervals._fields))


def effect_table(effects: Sequence[Effect], equation: Equation) -> pd.DataFrame:
    outcome = ["outcome"] if any(equation.outcomes) else []
    rows = [
        {name: getattr(each, name) for name in ("term", "label", "level", *outcome, *_DESCRIBING)} for each in effects
    ]
    table = estimates(rows, _intervals(effects), equation)
    if equation.imputations:
        table["fraction_missing"] = [each.fraction_missing for each in effects]
    return table if rows else table.assign(**{name: pd.Series(dtype=kind) for name, kind in _DESCRIBING.items()})


def crude_and_adjusted(effects: Sequence[Effect], equation: Equation, binary: bool) -> pd.DataFrame:
    names = ("n", "events") if binary else ("n",)
    counts = {name: pd.array([getattr(each, name) for each in effects], dtype="Int64") for name in names}
    crude = estimate_columns(_intervals([each.crude for each in effects]), equation)
    return effect_table(effects, equation).assign(**counts, **{f"crude_{name}": own for name, own in crude.items()})
