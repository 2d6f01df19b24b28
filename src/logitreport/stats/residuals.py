"""Residuals of a linear model."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array, Distribution
from ..models.fit import Fit
from ..models.leverage import Unclustered
from .calibration import smooth
from .describe import ruled, thinned
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Spread(Record):
    """Koenker's form of the Breusch-Pagan test, which is the default of R's `lmtest::bptest`."""

    statistic: float
    df: int
    p_value: float
    skewness: float


def spread(fit: Fit) -> Spread:
    sampling, residual = fit.sampling, (fit.sample.y - fit.fitted) / (fit.equation.residual_sd or 1)
    variance = sampling.mean(residual**2)
    excess = residual**2 - variance
    statistic = Unclustered(fit).explained(excess) / max(sampling.mean(excess**2), 1e-300)
    skewness = sampling.mean(residual**3) / variance**1.5
    return Spread(
        statistic=statistic,
        df=fit.slopes,
        p_value=float(special.chdtrc(fit.slopes, statistic)) if fit.slopes else np.nan,
        skewness=skewness,
    )


@dataclass(frozen=True, eq=False)
class ResidualPoints:
    fitted: Array
    residual: Array
    trend: pd.DataFrame
    normal: Array
    quantiles: Array


def residual_points(fit: Fit) -> ResidualPoints:
    residual, weights = fit.sample.y - fit.fitted, fit.sampling.weights
    # Equal fitted values are pooled, so that the order of the rows cannot matter.
    place = np.unique(ruled(fit.fitted)[0], return_inverse=True)[1]
    people, x, y = (np.bincount(place, weights * each) for each in (1, fit.fitted, residual))
    trend = smooth(x / people, y / people, people) if len(people) >= 8 else pd.DataFrame(columns=["x", "y"])
    values = Distribution.of(residual / (fit.equation.residual_sd or 1), weights)
    edge = special.ndtri(0.5 / values.total)
    ranks = (
        np.arange(round(values.total))
        if values.total <= 400
        else np.unique(np.floor(special.ndtr(np.linspace(edge, -edge, 400)) * values.total))
    )
    fitted, shown = thinned(fit.fitted, residual)
    return ResidualPoints(
        fitted=fitted,
        residual=shown,
        trend=trend,
        normal=special.ndtri((ranks + 0.5) / values.total),
        quantiles=values.ranked(ranks),
    )
