"""A model without its data: all that prediction, curves and Wald contrasts need."""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..formula.blueprint import Blueprint
from ..formula.expression import Inputs, evaluate
from .family import Family
from .rubin import Pooled


class Intervals(NamedTuple):
    estimate: Array
    std_error: Array
    conf_low: Array
    conf_high: Array
    p_value: Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Equation:
    """The covariance is `root` × `root`ᵀ; the root keeps digits that the product loses on correlated columns.

    A published equation may have no root, or standard errors alone (`correlated` is false).
    One that is pooled over `imputations` also has a root of the covariance `between` them, and `df` is then that of
    complete data.
    """

    blueprint: Blueprint
    family: Family
    coefficients: Array
    root: Array | None
    confidence: float = 0.95
    df: float = np.inf
    residual_sd: float | None = None
    correlated: bool = True
    imputations: int = 0
    between: Array | None = None

    @property
    def equation(self) -> "Equation":
        return self

    @property
    def uses_t(self) -> bool:
        """Whether estimates are referred to t and F, and not to the normal distribution and chi-square."""
        return bool(np.isfinite(self.df))

    @property
    def critical(self) -> float:
        """The multiple of a standard error on each side of an estimate, where nothing was imputed."""
        share = (1 + self.confidence) / 2
        return float(special.stdtrit(self.df, share) if self.uses_t else special.ndtri(share))

    def std_errors(self, contrasts: Array) -> Array:
        if self.root is None:
            return np.full(len(contrasts), np.nan)
        errors: Array = np.linalg.norm(contrasts @ self.root, axis=1)
        return errors if self.correlated else np.where(np.count_nonzero(contrasts, axis=1) > 1, np.nan, errors)

    def pooled(self, gradients: Array) -> Pooled | None:
        if self.between is None:
            return None
        total, between = self.std_errors(gradients) ** 2, np.square(gradients @ self.between).sum(axis=1)
        return Pooled(total=total, between=between, count=self.imputations, complete_df=self.df)

    def criticals(self, gradients: Array) -> Array | float:
        """After imputation, each estimate has degrees of freedom of its own."""
        return pooled.critical(self.confidence) if (pooled := self.pooled(gradients)) else self.critical

    def criticals_by_share(self, steps: int = 400) -> list[float]:
        """At even steps, from 0, of the share of an estimate's variance that is due to imputation."""
        if not self.imputations:
            return []
        between = np.arange(steps) / steps / (1 + 1 / self.imputations)
        pooled = Pooled(total=np.ones(steps), between=between, count=self.imputations, complete_df=self.df)
        return list(pooled.critical(self.confidence).clip(max=1e6).round(5).tolist())

    def around(self, estimate: Array, gradients: Array) -> Intervals:
        """Wald intervals for any smooth functions of the coefficients, by the delta method."""
        error, pooled, critical = self.std_errors(gradients), self.pooled(gradients), self.criticals(gradients)
        with np.errstate(all="ignore"):
            z = -np.abs(estimate / error)
        p_value = 2 * (special.stdtr(pooled.df if pooled else self.df, z) if self.uses_t else special.ndtr(z))
        return Intervals(
            estimate=estimate,
            std_error=error,
            conf_low=estimate - critical * error,
            conf_high=estimate + critical * error,
            p_value=p_value,
        )

    def intervals(self, contrasts: Array) -> Intervals:
        return self.around(contrasts @ self.coefficients, contrasts)

    def estimable_predictor(self, inputs: Inputs, columns: Array) -> Array:
        """For new rows: NaN where a dropped column leaves the model without an answer."""
        with np.errstate(invalid="ignore"):
            return np.where(self.blueprint.unsupported((1, inputs)), np.nan, self.linear_predictor(inputs, columns))

    def linear_predictor(self, inputs: Inputs, columns: Array) -> Array:
        """Summed column by column, so that equal rows get exactly equal values; a matrix product does not."""
        offset = self.blueprint.offset
        eta: Array = np.zeros(columns.shape[1]) + (evaluate(offset.expression, inputs) if offset else 0)
        for coefficient, column in zip(self.coefficients, columns, strict=True):
            eta += coefficient * column
        return eta


def root_of(covariance: Array) -> Array:
    """A square root, even of a singular covariance. It is taken of the correlations, so that no scale is lost."""
    errors = np.sqrt(np.maximum(np.diag(covariance), 1e-300))
    variances, axes = np.linalg.eigh(covariance / errors / errors[:, None])
    return np.asarray(errors[:, None] * axes * np.sqrt(np.maximum(variances, 0)))


class Estimator(Protocol):
    """An Equation, or a Fit, which may also profile its likelihood."""

    @property
    def equation(self) -> Equation: ...

    def intervals(self, contrasts: Array) -> Intervals: ...
