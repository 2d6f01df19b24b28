"""A model without its data: all that prediction, curves and Wald contrasts need."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..formula.blueprint import Blueprint
from ..formula.expression import Inputs, evaluate
from ..solver.layout import Layout
from .averaging import Averaged
from .family import Family
from .kinds import LOGISTIC
from .rubin import Pooled
from .traits import Trait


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

    With several categories, `layout` says which of the flat `coefficients` each linear predictor has.

    `sds` are those of any random intercepts, outermost first. `sd_root` has their rows of a root of the covariance of
    all the estimates; it is wider than `root`, whose other columns would be zero. `residual_sd` then takes in the
    intercepts' variance too. `variance_slopes` give a contrast Satterthwaite's degrees of freedom.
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
    sds: tuple[float, ...] = ()
    sd_root: Array | None = None
    variance_slopes: Array | None = None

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

    @cached_property
    def averaging(self) -> Averaged | None:
        """A continuous outcome needs none, as its effects average out."""
        random = any(self.sds) and self.family.has(Trait.BINARY)
        return Averaged(self.family.kind.link, float(np.linalg.norm(self.sds))) if random else None

    def averaged(self, eta: Array) -> Array:
        """The linear predictor for someone new, from that of a group whose own intercept is average."""
        return self.averaging.predictor(eta)[0] if self.averaging else eta

    @cached_property
    def layout(self) -> Layout:
        return self.family.layout(self.blueprint.outcome)

    @cached_property
    def places(self) -> Array:
        """Linear predictors by the blueprint's parameters: the coefficient that each has."""
        return self.layout.places(len(self.blueprint.parameters))

    @property
    def outcomes(self) -> tuple[str | None, ...]:
        """What a contrast has an estimate for: each category but the base, or above each cut, or else just one."""
        several = self.family.kind.form and not self.layout.shared
        return self.blueprint.outcome.levels[1:] if several else (None,)

    def part(self, place: int) -> "Equation":
        """One linear predictor as a logistic model: of a category against the base, or of being above a cut."""
        own = self.places[place]
        return replace(
            self,
            family=replace(self.family, kind=LOGISTIC),
            coefficients=self.coefficients[own],
            root=None if self.root is None else self.root[own],
            between=None if self.between is None else self.between[own],
        )

    def mean(self, eta: Array) -> Array:
        """With several categories, the probability of each, along the first axis."""
        if form := self.family.kind.form:
            return form.probabilities(eta)
        return self.family.kind.link.inverse(self.averaged(eta))

    def mean_slopes(self, eta: Array) -> tuple[Array, Array, Array | None]:
        """The mean, its derivative, and its derivative in the standard deviation of any random intercepts."""
        link = self.family.kind.link
        if not self.averaging:
            return link.inverse(eta), link.derivative(eta), None
        averaged, in_eta, in_sd = self.averaging.predictor(eta)
        slope = link.derivative(averaged)
        return link.inverse(averaged), slope * in_eta, slope * in_sd

    @cached_property
    def total_sd_root(self) -> Array:
        """The row of `sd_root` for all the levels together."""
        assert self.sd_root is not None
        return np.asarray(np.divide(self.sds, np.linalg.norm(self.sds)) @ self.sd_root)

    def spread(self, gradients: Array, in_sd: Array | None = None) -> Array:
        """Rows of a root of some estimates' covariance, from their gradients in the coefficients and in that SD."""
        if self.root is None:
            return np.full((len(gradients), 1), np.nan)
        if in_sd is None or self.sd_root is None or not self.averaging:
            return np.asarray(gradients @ self.root)
        rows = np.outer(in_sd, self.total_sd_root)
        rows[:, : self.root.shape[1]] += gradients @ self.root
        return rows

    def satterthwaite(self, gradients: Array) -> Array:
        """Each estimate's degrees of freedom, as R's lmerTest gives them."""
        assert self.variance_slopes is not None and self.root is not None
        spread = gradients @ self.root
        with np.errstate(all="ignore"):
            spread = spread / np.linalg.norm(spread, axis=1, keepdims=True)
            return np.asarray(2 / np.square(np.vecdot(spread @ self.variance_slopes, spread)).sum(axis=0))

    def own_df(self, gradients: Array) -> Array | float:
        if pooled := self.pooled(gradients):
            return pooled.df
        return self.df if self.variance_slopes is None else self.satterthwaite(gradients)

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
        return self.with_errors(estimate, self.std_errors(gradients), self.own_df(gradients))

    def with_errors(self, estimate: Array, error: Array, df: Array | float) -> Intervals:
        share = (1 + self.confidence) / 2
        with np.errstate(all="ignore"):
            z = -np.abs(estimate / error)
            reach = (
                np.where(error == 0, 0, error * special.stdtrit(df, share)) if self.uses_t else error * self.critical
            )
        return Intervals(
            estimate=estimate,
            std_error=error,
            conf_low=estimate - reach,
            conf_high=estimate + reach,
            p_value=2 * (special.stdtr(df, z) if self.uses_t else special.ndtr(z)),
        )

    def intervals(self, contrasts: Array) -> Intervals:
        return self.around(contrasts @ self.coefficients, contrasts)

    def estimable_predictor(self, inputs: Inputs, columns: Array) -> Array:
        """For new rows: NaN where a dropped column leaves the model without an answer."""
        with np.errstate(invalid="ignore"):
            return np.where(self.blueprint.unsupported((1, inputs)), np.nan, self.linear_predictor(inputs, columns))

    def linear_predictor(self, inputs: Inputs, columns: Array) -> Array:
        """Summed column by column, so that equal rows get exactly equal values; a matrix product does not.

        With several categories, the linear predictors lie along the first axis.
        """
        if self.family.kind.form:
            return np.array([self.part(at).linear_predictor(inputs, columns) for at in range(self.layout.width)])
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
