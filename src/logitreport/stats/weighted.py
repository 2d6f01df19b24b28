"""Summaries and tests of a survey's rows, as in R's survey. NaN stands for undefined."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from ..data.arrays import Array, Distribution
from ..survey import Survey

_MAX_CELLS = 100_000_000


def quantiles(spread: Distribution, shares: ArrayLike) -> Array:
    """The lowest value with at least each share of the weight at or below it: `svyquantile`."""
    return np.asarray(
        spread.values[np.searchsorted(spread.cumulative, np.asarray(shares) * spread.total * (1 - 1e-11))]
    )


def sd(values: Array, weights: Array) -> float:
    """The root of the weighted mean square about the weighted mean, times n / (n − 1) for n rows: `svyvar`."""
    square = np.average((values - np.average(values, weights=weights)) ** 2, weights=weights)
    return float(np.sqrt(square * len(values) / max(len(values) - 1, 1)))


def _variance_of_totals(survey: Survey, cells: Array, size: int, amounts: Array) -> Array:
    return survey.variance(cells == np.arange(size)[:, None], amounts)


def means(values: Array, groups: Array, survey: Survey) -> tuple[Array, Array]:
    """The weighted mean in each group, and their covariance: `svyby(svymean, covmat = TRUE)`. No group is empty."""
    totals = np.bincount(groups, survey.weights)
    each = np.bincount(groups, survey.weights * values) / totals
    influence = survey.weights * (values - each[groups]) / totals[groups]
    return each, _variance_of_totals(survey, groups, len(totals), influence)


def all_equal(each: Array, covariance: Array) -> float:
    """Wald's χ² that they are equal, unless the design is too small to give every difference a variance."""
    steps = np.diff(np.eye(len(each)), axis=0)
    estimates, covariance = steps @ each, steps @ covariance @ steps.T
    errors = np.sqrt(np.maximum(np.diag(covariance), 0))
    if not errors.min() > 1e-12:
        return np.nan
    variances, axes = np.linalg.eigh(covariance / np.outer(errors, errors))
    return float(((estimates / errors @ axes) ** 2 / variances).sum()) if variances[0] > 1e-10 else np.nan


def equal_means(values: Array, groups: Array, survey: Survey) -> float:
    """The p of Wald's F for k groups, on k − 1 and the design's df less k − 1: `regTermTest` of `svyglm`.

    For two groups it is `svyttest`, and on weighted mid-ranks `svyranktest`.
    """
    groups = np.unique(groups, return_inverse=True)[1]
    df = int(groups.max())
    if survey.df <= df or not np.ptp(values) or np.bincount(groups).min() < 2:
        return np.nan
    statistic = all_equal(*means(values / np.ptp(values), groups, survey)) / df
    return float(special.fdtrc(df, survey.df - df, statistic))


def rao_scott(levels: Array, groups: Array, survey: Survey) -> float:
    """The p of Pearson's χ² with Rao and Scott's (1984) second-order correction, as an F: `svychisq`."""
    levels, groups = (np.unique(each, return_inverse=True)[1] for each in (levels, groups))
    height, width = int(levels.max()) + 1, int(groups.max()) + 1
    cells, size, weights = levels * width + groups, height * width, survey.weights / len(levels)
    if size * max(len(survey.strata), 20 * size) > _MAX_CELLS:
        return np.nan
    shares = np.bincount(cells, weights, size)
    expected = np.outer(np.bincount(levels, weights), np.bincount(groups, weights)).ravel()
    contrasts = np.kron(np.diff(np.eye(height)), np.diff(np.eye(width)))
    scaled = contrasts / np.where(shares > 0, shares, np.inf)[:, None]
    slopes = scaled - shares @ scaled  # with respect to the cells' totals, whose sum varies too
    simple = contrasts.T @ scaled
    if np.linalg.matrix_rank(simple, hermitian=True) < len(simple):
        return np.nan
    effects = np.linalg.solve(simple, slopes.T @ _variance_of_totals(survey, cells, size, weights) @ slopes)
    if not (total := np.trace(effects)) > 1e-16:
        return np.nan
    df = total**2 / (effects * effects.T).sum()
    return float(special.fdtrc(df, df * survey.df, ((shares - expected) ** 2 / expected).sum() / total))


def mean_with_error(values: Array, survey: Survey) -> tuple[float, float]:
    """`svymean`."""
    each, covariance = means(values, np.zeros(len(values), np.intp), survey)
    return float(each[0]), float(np.sqrt(covariance[0, 0]))


def share_limits(shares: Array, errors: Array, critical: float) -> tuple[Array, Array]:
    """Symmetric on the logit scale: `svyciprop(method = "xlogit")`. A share with no error has none."""
    with np.errstate(all="ignore"):
        half = np.where(errors > 1e-12, critical * errors / (shares * (1 - shares)), np.nan)
        return special.expit(special.logit(shares) - half), special.expit(special.logit(shares) + half)


def critical(survey: Survey, confidence: float) -> float:
    return float(special.stdtrit(survey.df, (1 + confidence) / 2))


def shares_by(y: Array, groups: Array, size: int, survey: Survey, confidence: float) -> tuple[Array, Array, Array]:
    """The weighted share with the event in each group, and its limits."""
    totals = np.bincount(groups, survey.weights, size)
    shares = np.bincount(groups, survey.weights * y, size) / np.where(totals > 0, totals, np.nan)
    influence = survey.weights * (y - shares[groups]) / totals[groups]
    variances = [survey.variance((groups == at)[None], influence)[0, 0] for at in range(size)]
    return shares, *share_limits(shares, np.sqrt(variances), critical(survey, confidence))
