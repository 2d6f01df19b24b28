"""How far each person's prediction moves when the model is developed again on a resample (Riley and Collins 2023)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..models.equation import Equation
from .record import Record

FOLLOWED = 200  # rows whose prediction is kept from every resample


@dataclass(frozen=True, eq=False, repr=False)
class Stability(Record):
    """`mean_absolute_difference` is between a resample's prediction and the model's, over everyone and every resample.

    It is the mean absolute prediction error of R's pminternal. `ranges` has the model's `prediction` for up to 200
    rows, evenly spaced in its order, with the 2.5th and 97.5th percentiles of theirs in the resamples.
    """

    mean_absolute_difference: float
    ranges: pd.DataFrame


def followed(eta: Array, order: Array) -> Array:
    """Ties fall in the `order` given, which does not depend on the file's."""
    ranked = order[_rising(eta[order])]
    return np.asarray(ranked[np.linspace(0, len(eta) - 1, min(FOLLOWED, len(eta))).round().astype(np.intp)])


def stability(equation: Equation, eta: Array, moves: Array, difference: float) -> Stability:
    """`eta` is the linear predictor of the rows followed, and `moves` has its change in each resample."""
    inverse = equation.family.kind.link.inverse
    low, high = np.quantile(inverse(eta + moves), [0.025, 0.975], axis=0)
    ranges = pd.DataFrame({"prediction": inverse(eta), "low": low, "high": high})
    return Stability(difference, ranges.iloc[_rising(eta)].reset_index(drop=True))


def _rising(eta: Array) -> Array:
    """Values that only rounding has split keep their order."""
    return np.argsort(np.round(eta / (np.abs(eta).max() or 1), 7), kind="stable")
