"""A survey's design: its size, whom the rows stand for, and what the design does to precision."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..formula.surveyed import NO_WEIGHT
from ..models.fit import Fit
from ..models.leverage import Unclustered
from ..models.traits import Trait
from . import weighted
from .coefficients import reported
from .record import Record
from .statistic import Rule


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Summary(Record):
    """`strata`, `units` and `df` are of the whole design. The rest is of the rows analysed.

    `population` is the sum of their weights, and `mean` the weighted mean of the outcome, or its prevalence. A design
    effect is a variance over that from a simple random sample of as many rows, drawn with replacement.
    `weights_design_effect` is Kish's, 1 + CV², which is what unequal weights alone would give. An outcome of several
    categories has no mean.
    """

    df: int
    strata: int
    units: int
    strata_analysed: int
    units_analysed: int
    lone_strata: int
    zero_weights: int
    population: float
    mean: float
    std_error: float
    conf_low: float
    conf_high: float
    design_effect: float
    weights_design_effect: float
    smallest_weight: float
    median_weight: float
    largest_weight: float
    coefficients: pd.DataFrame


def summary(fit: Fit, coefficients: pd.DataFrame) -> Summary:
    """The mean and its design effect are those of `svymean(deff = "replace")` in R's survey."""
    survey, y = fit.sampling.survey, fit.sample.y
    assert survey is not None
    mean, error = (np.nan, np.nan) if fit.family.has(Trait.CATEGORIES) else weighted.mean_with_error(y, survey)
    critical = weighted.critical(survey, fit.equation.confidence)
    low, high = mean - critical * error, mean + critical * error
    if fit.family.has(Trait.BINARY):
        low, high = map(float, weighted.share_limits(np.array(mean), np.array(error), critical))
    analysed = np.flatnonzero(np.bincount(survey.units))
    return Summary(
        df=survey.df,
        strata=len(survey.sizes),
        units=len(survey.strata),
        strata_analysed=len(np.unique(survey.strata[analysed])),
        units_analysed=len(analysed),
        lone_strata=survey.lone,
        zero_weights=fit.sample.account.excluded.get(NO_WEIGHT, 0),
        population=float(survey.given.sum()),
        mean=mean,
        std_error=error,
        conf_low=low,
        conf_high=high,
        design_effect=len(y) * (error / weighted.sd(y, survey.weights)) ** 2,
        weights_design_effect=float(np.mean(survey.weights**2)),
        smallest_weight=float(survey.given.min()),
        median_weight=float(np.median(survey.given)),
        largest_weight=float(survey.given.max()),
        coefficients=_compared(coefficients, coefficients["std_error"].to_numpy(), _simple_errors(fit)),
    )


def category_shares(fit: Fit) -> pd.DataFrame:
    """Each category's weighted share, with limits on the logit scale as from `svyciprop(method = "xlogit")` in R."""
    survey, rows = fit.sampling.survey, []
    assert survey is not None
    critical = weighted.critical(survey, fit.equation.confidence)
    for place, name in enumerate(fit.blueprint.outcome.levels):
        own = (fit.sample.y == place).astype(float)
        share, error = weighted.mean_with_error(own, survey)
        low, high = map(float, weighted.share_limits(np.array(share), np.array(error), critical))
        rows.append((name, share, low, high, len(own) * (error / weighted.sd(own, survey.weights)) ** 2))
    return pd.DataFrame(rows, columns=["outcome", "share", "conf_low", "conf_high", "design_effect"])


def _simple_errors(fit: Fit) -> Array:
    """Those of a simple random sample of as many rows from the same population."""
    if not fit.family.has(Trait.CONTINUOUS) and Trait.LIKELIHOOD in fit.family.kind.traits:
        return np.asarray(Unclustered(fit).std_errors[reported(fit.equation)])
    # A sandwich, so that the design is not blamed for a variance that the model has wrong. Each weight enters once.
    root, information = Unclustered(fit).root, fit.sampling.weights * fit.family.kind.link.information(fit.eta)
    root = root / np.sqrt((root[:, 0] @ fit.design.columns) ** 2 @ information)  # without the dispersion
    squares = fit.sampling.weights * (fit.sample.y - fit.fitted) ** 2
    return np.sqrt([(row @ fit.design.columns) ** 2 @ squares for row in root @ root.T])


def _compared(names: pd.DataFrame, errors: Array, simple: Array) -> pd.DataFrame:
    effects = (errors / simple) ** 2
    return names.filter(["term", "label", "level", "outcome"]).assign(
        std_error=errors, simple_std_error=simple, design_effect=effects
    )


def _pooled(values: list[Summary], fit: Fit) -> Summary:
    """Each variance is its mean within the imputations, so that the design is not blamed for the missing values."""
    errors, simple = (
        np.sqrt(np.mean([each.coefficients[name] ** 2 for each in values], axis=0))
        for name in ("std_error", "simple_std_error")
    )
    return replace(values[0], coefficients=_compared(values[0].coefficients, errors, simple))


POOLED = Rule(_pooled)
