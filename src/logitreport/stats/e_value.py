"""The E-value of VanderWeele and Ding (2017), as in R's EValue.

It is the least risk ratio that an unmeasured confounder would need, with both the exposure and the outcome, to explain
an association away: RR + sqrt(RR (RR − 1)), with a ratio under 1 inverted first.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..data.column import Cell
from ..errors import NotApplicable
from ..formula.blueprint import Predictor
from ..models.fit import Fit
from ..models.traits import Trait
from .effect import Effect
from .standardize import Risk

Basis = Literal["standardized risk ratio", "risk ratio", "odds ratio", "root of odds ratio", "standardized difference"]
_RARE = 0.15
_PER_SD = 0.91  # log risk ratio


@dataclass(frozen=True, kw_only=True)
class EValue:
    """`limit` is for the confidence limit nearer to 1, and is 1 if the interval includes it."""

    term: str
    level: Cell | None
    basis: Basis
    risk_ratio: float
    estimate: float
    limit: float


def _of_ratio(ratio: float) -> float:
    ratio = max(ratio, 1 / ratio)
    return float(ratio + np.sqrt(ratio * (ratio - 1)))


def e_value(row: Risk | Effect, basis: Basis, ratios: Sequence[float]) -> EValue:
    ratio, low, high = ratios
    limit = np.nan if np.isnan(low + high) else 1.0 if low <= 1 <= high else min(map(_of_ratio, (low, high)))
    return EValue(term=row.term, level=row.level, basis=basis, risk_ratio=ratio, estimate=_of_ratio(ratio), limit=limit)


def of_risks(risks: Sequence[Risk]) -> list[EValue]:
    known = (row for row in risks if 0 < row.risk_ratio < np.inf)
    return [e_value(r, "standardized risk ratio", (r.risk_ratio, r.risk_ratio_low, r.risk_ratio_high)) for r in known]


def of_effects(fit: Fit, exposure: Predictor, effects: Sequence[Effect]) -> list[EValue]:
    """Where no risk can be standardized, by the authors' approximations to a risk ratio."""
    if fit.family.has(Trait.CATEGORIES):
        raise NotApplicable("it is defined for a binary or a continuous outcome")
    if fit.blueprint.modifiers(exposure):
        raise NotApplicable("the exposure has no one effect, as it is in an interaction")
    basis, factor = _approximation(fit)
    rows = [row for row in effects if row.term == exposure.name and row.known and not row.reference]
    logs = np.clip([factor * np.array([row.estimate, row.conf_low, row.conf_high]) for row in rows], -300, 300)
    return [e_value(row, basis, np.exp(own).tolist()) for row, own in zip(rows, logs, strict=True)]


def _approximation(fit: Fit) -> tuple[Basis, float]:
    """And what turns an effect on the model's scale into a log risk ratio."""
    if fit.equation.residual_sd:
        return "standardized difference", _PER_SD / fit.equation.residual_sd
    if fit.family.measure.column == "risk_ratio":
        return "risk ratio", 1.0
    if not fit.family.has(Trait.ODDS):
        raise NotApplicable("this link gives no ratio for a continuous exposure")
    rare = not fit.family.has(Trait.POPULATION) or fit.sampling.mean(fit.sample.y) < _RARE
    return ("odds ratio", 1.0) if rare else ("root of odds ratio", 0.5)
