"""One measure from several groups, pooled by a random-effects meta-analysis."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from ..data.arrays import Array

FEWEST_TO_POOL = 3
FEWEST_TO_PREDICT = 5  # with fewer, the variance between groups is little more than a guess


@dataclass(frozen=True, kw_only=True)
class MetaAnalysis:
    """`tau` is the SD between groups, and `p_value` is that of Cochran's Q. The prediction limits may be NaN."""

    groups: int
    estimate: float
    conf_low: float
    conf_high: float
    prediction_low: float
    prediction_high: float
    tau: float
    p_value: float


def meta_analysis(estimates: Array, errors: Array, confidence: float) -> MetaAnalysis | None:
    """REML with Hartung and Knapp's interval, never narrower than a plain t interval: `rma(test = "adhoc")` in metafor.

    The prediction interval is Higgins, Thompson and Spiegelhalter's (2009), on t with two df fewer than the groups.
    """
    usable = np.isfinite(estimates) & np.isfinite(errors) & (errors > 0)
    count, share = int(usable.sum()), (1 + confidence) / 2
    if count < FEWEST_TO_POOL:
        return None
    values, variances = estimates[usable], errors[usable] ** 2
    between = _between(values, variances)
    mean, scatter = _weighted(values, variances + between)
    variance = max(scatter / (count - 1), 1) / (1 / (variances + between)).sum()
    reach = float(special.stdtrit(count - 1, share) * np.sqrt(variance))
    wider = float(special.stdtrit(count - 2, share) * np.sqrt(variance + between))
    wider = wider if count >= FEWEST_TO_PREDICT else np.nan
    return MetaAnalysis(
        groups=count,
        estimate=mean,
        conf_low=mean - reach,
        conf_high=mean + reach,
        prediction_low=mean - wider,
        prediction_high=mean + wider,
        tau=between**0.5,
        p_value=float(special.chdtrc(count - 1, _weighted(values, variances)[1])),
    )


def _weighted(values: Array, variances: Array) -> tuple[float, float]:
    """The inverse-variance mean, and the sum of squared standardized distances from it."""
    mean = float(np.average(values, weights=1 / variances))
    return mean, float(((values - mean) ** 2 / variances).sum())


def _between(values: Array, variances: Array) -> float:
    """The restricted likelihood may have two peaks, so a grid finds the higher before it is climbed."""
    from scipy import optimize  # slow to import, and seldom wanted

    def deviance(tau: float) -> float:
        total = variances + tau**2
        return float(np.log(total).sum() + np.log((1 / total).sum()) + _weighted(values, total)[1])

    if not (span := float(np.ptp(values))):
        return 0.0
    grid = span * np.append(0, np.geomspace(1e-4, 2, 80))
    best = int(np.argmin([deviance(tau) for tau in grid]))
    if not best:
        return 0.0
    bounds = grid[best - 1], grid[min(best + 1, len(grid) - 1)]
    return float(optimize.minimize_scalar(deviance, bounds=bounds, options={"xatol": 1e-10 * span}).x ** 2)
