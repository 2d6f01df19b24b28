"""Clusters and matched sets: how many, how large, and what they did to the standard errors."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..models.fit import Fit
from ..models.leverage import Unclustered
from ..models.traits import Trait
from .coefficients import reported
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
    if fit.sampling.groups is None:
        fit.family.require(Trait.CLUSTERED)
    sizes, errors = np.bincount(np.asarray(fit.sampling.groups), fit.sampling.counts), None
    if fit.family.has(Trait.CLUSTERED, Trait.INFERENCE) and not fit.family.has(Trait.RANDOM):
        naive = Unclustered(fit).std_errors[reported(fit.equation)]
        errors = coefficients.filter(["term", "label", "level", "outcome", "std_error"]).assign(naive_std_error=naive)
        errors["ratio"] = errors["std_error"] / naive
    return Groups(
        count=len(sizes),
        smallest=int(sizes.min()),
        median=float(np.median(sizes)),
        largest=int(sizes.max()),
        correlation=fit.nuisance.get("correlation"),
        errors=errors,
    )
