"""One model fitted to every imputation, and pooled by Rubin's rules. Only one imputation's rows are held at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from itertools import islice
from typing import Any, Literal

import numpy as np

from ..data.arrays import Array
from ..errors import NotApplicable
from ..formula.design import Design
from ..options import Options
from .equation import Equation
from .estimable import Dropped
from .fit import Fit
from .methods.method import Description
from .rubin import joined_root


@dataclass(frozen=True, eq=False, kw_only=True)
class PooledFit(Fit):
    """`design` is as observed, with its gaps. `solved` is the first imputation's, and tells only how columns relate."""

    equations: tuple[Equation, ...]
    by_statsmodels: bool
    mean_nuisance: dict[str, float]

    @property
    def fitted_by(self) -> Literal["statsmodels", "logitreport"]:
        return "statsmodels" if self.by_statsmodels else "logitreport"

    @property
    def eta(self) -> Array:
        raise NotApplicable("each imputation has fitted values of its own")

    @property
    def nuisance(self) -> dict[str, float]:
        return self.mean_nuisance

    def described(self, separated_by: str) -> Description:
        own = super().described(separated_by)
        errors = f", from {own.errors} standard errors" if own.errors else ""
        return replace(
            own,
            test="pooled Wald",
            intervals=f"intervals and p-values by Rubin's rules{errors}",
            limits="",
            likelihood="Imputations have no one likelihood, so there is no AIC.",
        )

    def evaluated(self) -> Iterator[Fit]:
        return map(self._on, self.design.copies(), self.equations)

    def on_observed(self) -> Fit:
        return self._on(self.design.having(*self.blueprint.inputs), self.equation)

    def on_copies(self) -> Iterator[Fit]:
        return (self._on(design, self.equation) for design in self.design.copies())

    def _on(self, design: Design, equation: Equation) -> Fit:
        return Fit(**_fields(self, design=design, equation=equation))


def _fields(fit: Fit, **changed: Any) -> dict[str, Any]:
    return {field.name: getattr(fit, field.name) for field in fields(Fit)} | changed


def pooled_fit(
    design: Design, fitted: Callable[[Design, Options], Fit], options: Options, dropped: tuple[Dropped, ...] = ()
) -> PooledFit:
    """All get one model: without a column that some cannot estimate, and by Firth's fit if one is separated."""
    assert design.sample.imputations is not None
    count, first, own = design.sample.imputations.count, None, []
    distinct = count if design.imputed_inputs else 1
    for copy in islice(design.copies(), distinct):
        fit = fitted(copy, options)
        if fit.dropped:
            return pooled_fit(design.recoded(fit.blueprint), fitted, options, (*dropped, *fit.dropped))
        if fit.separation and options.method != "firth":
            return pooled_fit(design, fitted, replace(options, method="firth"), dropped)
        first = first or replace(fit, result=None)
        own.append((fit.equation, fit.deviance, fit.nuisance, fit.separation, fit.result is not None))
    assert first is not None
    equations, deviances, nuisances, separations, retained = zip(*own * (count // distinct), strict=True)
    complete_df = (
        first.equation.df if first.equation.uses_t else first.sampling.residual_df(len(first.equation.coefficients))
    )
    common = _fields(
        first,
        equation=pooled_equation(equations, float(complete_df)),
        design=design,
        deviance=float(np.mean(deviances)),
        profile=False,
        separation=tuple(term for term in design.blueprint.terms if any(term in each for each in separations)),
        dropped=dropped,
    )
    return PooledFit(
        **common,
        equations=equations,
        by_statsmodels=all(retained),
        mean_nuisance={name: float(np.mean([each[name] for each in nuisances])) for name in nuisances[0]},
    )


def pooled_equation(equations: tuple[Equation, ...], complete_df: float) -> Equation:
    count, estimates = len(equations), np.array([each.coefficients for each in equations])
    between = joined_root((estimates - estimates.mean(axis=0)).T / np.sqrt(count - 1))
    within = (each.root / np.sqrt(count) for each in equations if each.root is not None)
    spreads = [each.residual_sd**2 for each in equations if each.residual_sd is not None]
    pooled = replace(
        equations[0],
        coefficients=estimates.mean(axis=0),
        root=joined_root(*within, between * np.sqrt(1 + 1 / count)),
        between=between,
        variance_slopes=None,
        imputations=count,
        df=complete_df,
        residual_sd=float(np.sqrt(np.mean(spreads))) if spreads else None,
    )
    return _with_sds(pooled, equations) if pooled.sds else pooled


def _with_sds(pooled: Equation, equations: tuple[Equation, ...]) -> Equation:
    """The standard deviations are pooled with the coefficients, on their own scale."""
    count, size = len(equations), len(pooled.coefficients)
    estimates = np.array([(*each.coefficients, *each.sds) for each in equations])
    within = (
        np.vstack([np.pad(each.root, ((0, 0), (0, each.sd_root.shape[1] - size))), each.sd_root]) / np.sqrt(count)
        for each in equations
        if each.root is not None and each.sd_root is not None
    )
    root = joined_root(*within, (estimates - estimates.mean(axis=0)).T * np.sqrt((1 + 1 / count) / (count - 1)))
    return replace(
        pooled, root=root[:size, :size], sds=tuple(estimates.mean(axis=0)[size:].tolist()), sd_root=root[size:]
    )
