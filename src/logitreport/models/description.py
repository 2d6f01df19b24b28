"""A sample in a few numbers, so that the one a model was developed on can be shown beside a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace

import numpy as np

from ..data.arrays import Array
from ..formula.expression import Expression, column, evaluate
from ..sampling import Sampling
from .equation import Equation, Estimator
from .fit import Fit
from .traits import Trait

FEW = 10  # a count below this could point to someone


@dataclass(frozen=True, kw_only=True)
class Description:
    """`mean` and `sd` are the outcome's. `shares` are of each predictor's levels. All but the counts are weighted."""

    n: int
    events: int | None
    mean: float | None
    sd: float | None
    shares: Mapping[str, tuple[float, ...]]


@dataclass(frozen=True, eq=False, kw_only=True)
class KeptEquation(Equation):
    """An equation that has left its data. `updated` is what has been refitted since: "intercept" or "slope"."""

    development: Description | None = None
    updated: str | None = None

    @classmethod
    def of(cls, equation: Equation, development: Description | None, updated: str | None) -> "KeptEquation":
        own = {field.name: getattr(equation, field.name) for field in fields(Equation)}
        return cls(**own, development=development, updated=updated)


def described(
    equation: Equation, y: Array, sampling: Sampling, inputs: Mapping[Expression, Array], least: int = 0
) -> Description:
    """Among those who have each value. What rests on fewer than `least` people is withheld."""
    shares = {}
    for each in (each for each in equation.blueprint.predictors if each.levels):
        values = np.broadcast_to(inputs[each.expression], y.shape)
        people, weights = np.array(
            [(sampling.counts @ (own := values == point), sampling.weights @ own) for point in each.points]
        ).T
        if people.min() >= least and weights.any():
            shares[each.name] = tuple((weights / weights.sum()).tolist())
    known = np.isfinite(y)
    y, counts, weights = y[known], sampling.counts[known], sampling.weights[known]
    whole = Description(n=int(sampling.people), events=None, mean=None, sd=None, shares=shares)
    mean = float(np.average(y, weights=weights))
    if equation.family.has(Trait.BINARY) and min(counts @ y, counts @ (1 - y)) >= least and known.all():
        return replace(whole, events=int(counts @ y), mean=mean)
    if equation.family.has(Trait.CONTINUOUS) and (people := counts.sum()) >= max(least, 2):
        variance = np.average((y - mean) ** 2, weights=weights) * people / (people - 1)
        return replace(whole, mean=mean, sd=float(variance**0.5))
    return whole


def development_of(model: Estimator, least: int = 0) -> Description | None:
    if not isinstance(model, Fit):
        return model.development if isinstance(model, KeptEquation) else None
    sample, blueprint = model.sample, model.equation.blueprint
    raw = {column(v.name): sample.dataset.columns[v.name].coded_as(v).values for v in blueprint.variables}
    inputs = {}
    for each in (each for each in blueprint.predictors if each.levels):
        gaps = np.logical_or.reduce([np.isnan(raw[column(name)]) for name in each.variables])
        inputs[each.expression] = np.where(gaps, np.nan, evaluate(each.expression, raw))
    return described(model.equation, sample.y, sample.sampling, inputs, least)


def update_of(equation: Equation) -> str | None:
    return equation.updated if isinstance(equation, KeptEquation) else None
