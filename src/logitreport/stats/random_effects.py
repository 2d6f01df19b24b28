"""How far the groups of a mixed model differ, and whether they differ at all."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..errors import InputError, NotApplicable
from ..formula.blueprint import Parameter
from ..formula.design import Design
from ..models.equation import Equation
from ..models.fit import Fit
from ..models.fitting import refit
from ..models.pooled import PooledFit
from ..models.rubin import Pooled
from ..models.traits import Trait
from ..models.variance_parts import VarianceParts
from ..options import Options
from .record import Record
from .statistic import Rule

_LATENT_VARIANCE = {"logistic": np.pi**2 / 3, "probit": 1.0, "cloglog": np.pi**2 / 6}
_MEDIAN_GAP = float(np.sqrt(2) * special.ndtri(0.75))  # between two draws from the standard normal


@dataclass(frozen=True, kw_only=True)
class Level:
    """The random intercepts of one column. Sizes count people, and what is undefined is NaN.

    `icc` is the correlation of two rows in one group, so that of an inner level takes in the outer variance: the
    cumulated `performance::icc(by_group = TRUE)` of R, and Stata's `estat icc`. `median_odds_ratio` is Larsen and
    Merlo's, between two groups that share any outer one. `zeros` counts the imputations whose SD is 0.
    """

    column: str
    groups: int
    smallest: int
    median: float
    largest: int
    sd: float
    sd_low: float
    sd_high: float
    icc: float
    icc_low: float
    icc_high: float
    median_odds_ratio: float
    median_odds_ratio_low: float
    median_odds_ratio_high: float
    residual_sd: float
    zeros: int


@dataclass(frozen=True, eq=False, repr=False)
class ClusteringTest(Record):
    """The likelihood ratio against no random intercepts. After imputation, it is the least of any imputation."""

    statistic: float
    p_value: float


@dataclass(frozen=True, kw_only=True)
class EmptyModel:
    """The random intercepts of the same rows with no predictors."""

    random_effects: list[Level]
    clustering_test: ClusteringTest


def _equations(fit: Fit) -> tuple[Equation, ...]:
    return fit.equations if isinstance(fit, PooledFit) else (fit.equation,)


def _within_variance(fit: Fit) -> float:
    """Of a continuous outcome within the innermost groups, or else of the latent variable behind a binary one."""
    if fit.family.has(Trait.BINARY):
        return _LATENT_VARIANCE[fit.family.kind.name]
    return float(np.mean([(each.residual_sd or 0) ** 2 - np.square(each.sds).sum() for each in _equations(fit)]))


def _pooled_limits(fit: Fit) -> Array:
    """Rubin's, on the SD's own scale. An SD of zero has no standard error, so a level that has one gets no limits."""
    each = _equations(fit)
    sds = np.array([equation.sds for equation in each])
    variances = [np.square(equation.sd_root).sum(axis=1) for equation in each if equation.sd_root is not None]
    pooled = Pooled.of(sds, variances, fit.equation.df)
    reach = np.where(sds.all(axis=0), pooled.critical(fit.equation.confidence) * np.sqrt(pooled.total), np.nan)
    return np.asarray(np.maximum(sds.mean(axis=0)[:, None] + np.outer(reach, [-1, 1]), 0))


def levels(fit: Fit) -> list[Level]:
    """Outermost first. The SD's limits are those of `confint(method = "profile")` in R's lme4.

    Another measure has limits where it is a function of that SD alone.
    """
    limits = _pooled_limits(fit) if fit.imputations else VarianceParts(fit).limits()
    sds, within, binary = (
        np.abs(np.column_stack([fit.equation.sds, limits])),
        _within_variance(fit),
        fit.family.has(Trait.BINARY),
    )
    iccs = np.cumsum(sds**2, axis=0) / (np.square(sds).sum(axis=0) + within)
    if len(sds) > 1 or not binary:
        iccs[:, 1:] = np.nan
    with np.errstate(over="ignore"):
        ratios = np.exp(sds * (_MEDIAN_GAP if fit.family.has(Trait.ODDS) else np.nan))
    rows = []
    for place, (column, groups) in enumerate(zip(fit.sample.formula.random, fit.sampling.levels, strict=True)):
        sizes = np.bincount(groups, fit.sampling.counts)
        measures = {
            name + end: value
            for name, values in (("sd", sds), ("icc", iccs), ("median_odds_ratio", ratios))
            for end, value in zip(("", "_low", "_high"), values[place].tolist(), strict=True)
        }
        rows.append(
            Level(
                column=column,
                groups=len(sizes),
                smallest=int(sizes.min()),
                median=float(np.median(sizes)),
                largest=int(sizes.max()),
                residual_sd=np.nan if binary else float(np.sqrt(within)),
                zeros=zeros(fit)[place] if fit.imputations else 0,
                **measures,
            )
        )
    return rows


def zeros(fit: Fit) -> list[int]:
    """For each level, how many fits put its SD at zero. There is one fit for each imputation, or else one in all."""
    return list((np.array([each.sds for each in _equations(fit)]) == 0).sum(axis=0).tolist())


def clustering_test(fit: Fit) -> ClusteringTest:
    """A variance cannot be negative, so the ratio has a mixture of chi-square distributions (Self and Liang 1987).

    For one level it is half 0 and half on 1 df, as Stata's chibar2(01). For two it is a quarter 0, half on 1 df and a
    quarter on 2, which gives too large a p-value as the two variances are told apart less well.
    """
    statistic = VarianceParts(fit).likelihood_ratio()
    shares = (0.5, 0.25)[: len(fit.equation.sds)]
    p_value = sum(share * special.chdtrc(df, statistic) for df, share in enumerate(shares, 1)) if statistic else 1
    return ClusteringTest(statistic, float(p_value))


def empty_model(fit: Fit, options: Options) -> EmptyModel:
    """It keeps any offset. With no predictors there is nothing to impute, so one fit serves."""
    blueprint = replace(fit.blueprint, parameters=(Parameter((), ()),), aliases=()).keeping([0])
    design = Design.of(fit.sample, blueprint)
    if design.imputed_inputs:
        raise NotApplicable("the offset was imputed, so each imputation has an empty model of its own")
    try:
        empty = refit(fit, next(design.copies()), options)
    except InputError:
        raise NotApplicable("the model with no predictors did not converge") from None
    return EmptyModel(random_effects=levels(empty), clustering_test=clustering_test(empty))


def ranked(effects: tuple[Array, Array], equation: Equation) -> pd.DataFrame:
    """The outermost groups' effects from least to greatest, with limits from their conditional SDs, and no names."""
    order = np.lexsort((effects[1], effects[0].round(10)))
    effect, error = effects[0][order], effects[1][order]
    reach = replace(equation, df=np.inf).critical * error
    columns = {"effect": effect, "std_error": error, "conf_low": effect - reach, "conf_high": effect + reach}
    return pd.DataFrame({"rank": np.arange(1, len(order) + 1), **columns})


def _pooled_effects(values: list[tuple[Array, Array]], fit: Fit) -> tuple[Array, Array]:
    effects = [effect for effect, _ in values]
    total = Pooled.of(effects, [error**2 for _, error in values], fit.equation.df).total
    return np.mean(effects, axis=0), np.sqrt(total)


GROUP_EFFECTS = Rule(_pooled_effects)
CLUSTERING_TEST = Rule(lambda tests, fit: min(tests, key=lambda test: test.statistic))
