"""What was imputed and how, whether the chains mixed, and what the complete cases alone would give."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..errors import InputError, NotApplicable
from ..formula.sample import Sample
from ..models.fit import Fit
from ..models.fitting import solve
from ..models.traits import Trait
from ..options import Options
from .calibration import HosmerLemeshow
from .contrasts import At
from .effect import Effect, crude_and_adjusted
from .effects import effects
from .record import Record


@dataclass(frozen=True, eq=False, kw_only=True)
class CompleteCases:
    """The model on the `n` rows that have nothing imputed. `effects` match the pooled ones, row for row.

    `failure` says why there is no fit. `separated` says that it is Firth's because those rows alone are separated.
    """

    n: int
    events: int | None
    failure: str | None
    separated: bool
    effects: list[Effect | None]


@dataclass(frozen=True, kw_only=True)
class Extremes:
    """The least and greatest of a test over the `imputations` that have it."""

    imputations: int
    statistic_low: float
    statistic_high: float
    p_low: float
    p_high: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Imputation(Record):
    """`incomplete` of the `n` rows analysed have an imputed value. `helping` rows lack the outcome, and only helped.

    Imputations made elsewhere have the `column` that numbers them, and no `cycles`. `auxiliary` holds labels.
    """

    imputations: int
    column: str | None
    cycles: int | None
    auxiliary: tuple[str, ...]
    helping: int
    n: int
    incomplete: int
    largest_fraction_missing: float
    variables: pd.DataFrame
    hosmer_lemeshow: Extremes | None


def imputation(sample: Sample, pooled: Sequence[Effect], tests: list[HosmerLemeshow] | NotApplicable) -> Imputation:
    own = sample.imputations
    assert own is not None
    chains, worst = own.chains, least_informed(pooled)
    return Imputation(
        imputations=own.count,
        column=own.column,
        cycles=chains.cycles if chains else None,
        auxiliary=tuple(each.label for each in chains.auxiliary) if chains else (),
        helping=chains.helping if chains else 0,
        n=len(sample.y),
        incomplete=len(np.unique(np.concatenate([filled.rows for filled in own.filled.values()]))),
        largest_fraction_missing=worst.fraction_missing if worst else math.nan,
        variables=_variables(sample),
        hosmer_lemeshow=None if isinstance(tests, NotApplicable) else _range_of(tests),
    )


def least_informed(pooled: Sequence[Effect]) -> Effect | None:
    known = (row for row in pooled if not row.reference and row.known and not np.isnan(row.fraction_missing))
    return max(known, key=lambda row: row.fraction_missing, default=None)


def _variables(sample: Sample) -> pd.DataFrame:
    assert sample.imputations is not None
    filled, chains = sample.imputations.filled, sample.imputations.chains
    return pd.DataFrame(
        {
            "name": name,
            "label": column.variable.label,
            "imputed": len(filled[name].rows),
            "share": len(filled[name].rows) / len(sample.y),
            "method": chains.methods[name] if chains else None,
            "of_clusters": bool(chains and name in chains.of_clusters),
            "r_hat": r_hat(chains.traces[name]) if chains else math.nan,
        }
        for name, column in sample.dataset.columns.items()
        if name in filled
    )


def later_cycles(trace: Array) -> Array:
    return trace[:, trace.shape[1] // 2 :]


def r_hat(trace: Array) -> float:
    """Gelman and Rubin's (1992) potential scale reduction, of chains by cycles, over the later half of the cycles.

    It is the root of ((n − 1) W / n + B / n) / W, without the correction for degrees of freedom of R's coda.
    """
    later = later_cycles(trace)
    if min(later.shape) < 2 or not np.ptp(later, axis=1).any():
        return math.nan
    within, between = later.var(axis=1, ddof=1).mean(), later.mean(axis=1).var(ddof=1)
    return float(np.sqrt(1 - 1 / later.shape[1] + between / within))


def _range_of(tests: list[HosmerLemeshow]) -> Extremes | None:
    if not (made := [test for test in tests if test.applicable]):
        return None
    statistics, p_values = [test.statistic for test in made], [test.p_value for test in made]
    return Extremes(
        imputations=len(made),
        statistic_low=min(statistics),
        statistic_high=max(statistics),
        p_low=min(p_values),
        p_high=max(p_values),
    )


def complete_cases(fit: Fit, pooled: Sequence[Effect], options: Options, at: At) -> CompleteCases:
    """With the coding of the pooled model, so that knots, references and units are the same in both."""
    design = fit.design.having(*fit.blueprint.inputs)
    y, own, failure = design.sample.y, None, None
    if len(y) <= len(fit.equation.coefficients):
        failure = "they are too few"
    elif y.min() == y.max():
        failure = "they all have the same outcome"
    elif fit.family.has(Trait.CATEGORIES) and len(np.unique(y)) < len(fit.blueprint.outcome.levels):
        failure = "some category of the outcome never occurs among them"
    else:
        try:
            own = solve(design, fit.family, options)
        except InputError:
            failure = "they are too few, or some values go with only one outcome"
    rows = {_key(row): row for row in effects(own, at) if row.known} if own else {}
    return CompleteCases(
        n=len(y),
        events=int(y.sum()) if fit.family.has(Trait.BINARY) else None,
        failure=failure,
        separated=bool(own and own.separation),
        effects=[rows.get(_key(row)) for row in pooled],
    )


def _key(row: Effect) -> tuple[object, ...]:
    return row.outcome, row.term, row.points, tuple(row.at.items())


def side_by_side(fit: Fit, pooled: Sequence[Effect], complete: CompleteCases) -> pd.DataFrame:
    """The pooled effects, with those of the complete cases in columns that start with `complete_`."""
    paired = [replace(row, crude=own) for row, own in zip(pooled, complete.effects, strict=True)]
    table = crude_and_adjusted(paired, fit.equation, binary=False).drop(columns="n")
    return table.rename(columns=lambda name: name.replace("crude_", "complete_"))
