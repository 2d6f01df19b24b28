"""Interaction between two binary factors, laid out as Knol and VanderWeele (2012) recommend."""

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..errors import NotApplicable
from ..formula.blueprint import Predictor
from ..models.fit import Fit
from ..models.traits import Trait
from .contrasts import combine, evaluate
from .effects import held_at
from .record import Record, estimates
from .standardize import delta_holds


@dataclass(frozen=True, eq=False, repr=False)
class AdditiveInteraction(Record):
    """`joint` compares each of the four cells with the one that has both reference levels. `within` has the first
    factor's ratio in each stratum of the second, the second's in each of the first, and their ratio.

    RERI = OR₁₁ − OR₁₀ − OR₀₁ + 1, with the delta-method interval of Hosmer and Lemeshow (1992).
    """

    term: str
    first: str
    second: str
    at: dict[str, str | float]
    reri: float
    reri_low: float
    reri_high: float
    joint: pd.DataFrame
    within: pd.DataFrame


def additive_interactions(fit: Fit, exposure: Predictor | None) -> list[AdditiveInteraction]:
    if not fit.family.measure.is_ratio:
        raise NotApplicable(fit.family.lacks[Trait.ODDS])
    fit.family.require(Trait.BINARY)
    blueprint = fit.blueprint
    pairs = [t for t in blueprint.terms if [len(p.levels) for p in t.predictors] == [2, 2] and not blueprint.lacking(t)]
    return [_one(fit, term.name, *sorted(term.predictors, key=lambda p: p != exposure)) for term in pairs]


def _one(fit: Fit, name: str, first: Predictor, second: Predictor) -> AdditiveInteraction:
    blueprint, sample, inputs = fit.blueprint, fit.sample, fit.design.inputs
    held = {p: held_at(p) for own in (first, second) for p in blueprint.modifiers(own) if p not in (first, second)}
    base = {**blueprint.typical(), **{p.expression: value for p, value in held.items()}}
    cells = np.array(
        list(itertools.product(*(sorted(p.points, key=lambda x: x != p.reference) for p in (first, second))))
    )
    a, b = cells.T
    contrasts = combine(
        blueprint,
        [
            (1, {**base, first.expression: a, second.expression: b}),
            (-1, {**base, first.expression: a[0], second.expression: b[0]}),
        ],
    )
    rows: list[dict[str, Any]] = []
    for x, z in cells:
        people = sample.sampling.counts * ((inputs[first.expression] == x) & (inputs[second.expression] == z))
        rows.append(
            {"term": first.name, "label": first.label, "level": first.shown(x), "at": {second.name: second.shown(z)}}
        )
        rows[-1] |= {"events": int(people @ sample.y), "n": int(people.sum())}
    joint = estimates(rows, evaluate(fit, [contrasts]), fit.equation)
    signed = joint[fit.family.measure.column].to_numpy() * [1, -1, -1, 1]
    reri = fit.equation.around(np.array([signed.sum()]), (signed @ contrasts)[None] * delta_holds(fit, first, second))
    pairs = np.array([[-1, 0, 1, 0], [0, -1, 0, 1], [-1, 1, 0, 0], [0, 0, -1, 1], [1, -1, -1, 1]])
    named = [
        (p, {other.name: other.shown(x)})
        for p, other, xs in ((first, second, b[:2]), (second, first, a[::2]))
        for x in xs
    ]
    rows = [{"term": p.name, "label": p.label, "at": at} for p, at in named] + [
        {"term": name, "label": f"{first.label} × {second.label}", "at": {}}
    ]
    within = estimates(rows, evaluate(fit, [pairs @ contrasts]), fit.equation)
    at = {p.name: p.shown(value) for p, value in held.items()}
    return AdditiveInteraction(
        term=name,
        first=first.name,
        second=second.name,
        at=at,
        reri=reri.estimate[0],
        reri_low=reri.conf_low[0],
        reri_high=reri.conf_high[0],
        joint=joint,
        within=within,
    )
