"""Clusters and matched sets: how many, how large, and what they did to the standard errors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..models.fit import Fit
from ..models.kinds import Trait
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Groups(Record):
    """`errors` compares each robust standard error with the one that independent rows would give."""

    count: int
    smallest: int
    median: float
    largest: int
    correlation: float | None
    errors: pd.DataFrame | None


def groups(fit: Fit, coefficients: pd.DataFrame) -> Groups:
    if fit.sample.groups is None:
        fit.family.require(Trait.CLUSTERED)
    sizes, errors = np.bincount(np.asarray(fit.sample.groups), fit.sample.weights), None
    if fit.family.has(Trait.CLUSTERED):
        to = fit.problem.to_coefficients
        scale = (fit.equation.residual_sd or 1) / fit.problem.unit
        naive = scale * np.sqrt(np.einsum("pk,pk->p", to @ fit.naive_covariance, to))
        errors = coefficients[["term", "label", "level", "std_error"]].assign(naive_std_error=naive)
        errors["ratio"] = errors["std_error"] / naive
    return Groups(len(sizes), int(sizes.min()), float(np.median(sizes)), int(sizes.max()), fit.correlation, errors)
