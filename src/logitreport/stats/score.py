"""Paper-and-pencil forms of an additive model: an integer risk score and a nomogram."""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.column import Cell
from ..errors import InputError, NotApplicable
from ..formula.blueprint import Predictor
from ..models.fit import Fit
from ..models.kinds import Trait
from .describe import places_of
from .discrimination import auc
from .predict import grid_of
from .ranking import Ranking
from .record import Record

MAX_PREDICTORS, MAX_LEVELS = 20, 30


@dataclass(frozen=True, eq=False, repr=False)
class RiskScore(Record):
    """After Sullivan, Massaro and D'Agostino (2004): a point is `unit` on the model's scale.

    A continuous predictor is cut into bands from `low` up to but not including `high`, each scored at its mean effect.
    """

    unit: float
    auc: float
    auc_lost: float
    points: pd.DataFrame
    risks: pd.DataFrame


def _require_additive(fit: Fit) -> None:
    fit.family.require(Trait.POPULATION)
    blueprint = fit.blueprint
    if blueprint.offset or blueprint.aliases or any(len(term.predictors) > 1 for term in blueprint.terms):
        raise NotApplicable("points can only be added up in a model without interactions, offsets or dropped levels")
    if (
        not 0 < len(blueprint.predictors) <= MAX_PREDICTORS
        or max(len(p.levels) for p in blueprint.predictors) > MAX_LEVELS
    ):
        raise NotApplicable(f"it is for 1 to {MAX_PREDICTORS} predictors of at most {MAX_LEVELS} levels")


def _share(fit: Fit, predictor: Predictor, values: Array) -> Array:
    """The predictor's part of the linear predictor."""
    own = fit.blueprint.involving(predictor)
    columns = fit.blueprint.columns({predictor.expression: values}, [fit.blueprint.parameters[place] for place in own])
    return np.asarray(fit.equation.coefficients[own] @ columns)


def round_values(low: float, high: float, most: int) -> Array:
    """At most `most` evenly spaced round numbers within a range."""
    power = 10.0 ** np.floor(np.log10((high - low) / most))
    for step in power * np.array([1, 2, 5, 10, 20]):
        counts = np.arange(np.ceil(low / step - 1e-9), np.floor(high / step + 1e-9) + 1)
        if len(counts) <= most:
            break
    return np.array([float(f"{count * step:.12g}") + 0.0 for count in counts])


def _bands(fit: Fit, predictor: Predictor) -> tuple[Array, Array, list[tuple[Cell | None, float, float]]]:
    """Each row's band, and each band's effect and its level or limits."""
    x, weights = fit.design.inputs[predictor.expression], fit.sample.weights
    if predictor.levels:
        levels = [(predictor.shown(point), np.nan, np.nan) for point in predictor.points]
        return places_of(fit.design, predictor), _share(fit, predictor, np.array(predictor.points)), list(levels)
    low, inner, *_, outer, high = predictor.span
    cuts = round_values(*((inner, outer) if inner < outer else (low, high)), 5)
    band = sum((x >= cut for cut in cuts), np.zeros(len(x), dtype=np.intp))
    people = np.bincount(band, weights, len(cuts) + 1)
    used = people > 0
    effect = np.bincount(band, weights * _share(fit, predictor, x), len(used))[used] / people[used]
    edges = [-np.inf, *np.append(-np.inf, cuts)[used][1:].tolist(), np.inf]
    return (np.cumsum(used) - 1)[band], effect, [(None, low, high) for low, high in itertools.pairwise(edges)]


def risk_score(fit: Fit, exact_auc: float, points: int = 10) -> RiskScore:
    """`points` is the most that any one predictor can score."""
    fit.family.require(Trait.BINARY)
    _require_additive(fit)
    if isinstance(points, bool) or not isinstance(points, int) or not 1 <= points <= 100:
        raise InputError(f"The most points for a predictor must be a whole number from 1 to 100, not {points!r}.")
    sample, bands = fit.sample, {predictor: _bands(fit, predictor) for predictor in fit.blueprint.predictors}
    unit = max(np.ptp(effect) for _, effect, _ in bands.values()) / points
    if not unit > 1e-9:
        raise NotApplicable("no predictor changes the prediction")
    totals, most, rows = np.zeros(len(sample.y), dtype=np.intp), 0, []
    for predictor, (band, effect, names) in bands.items():
        own = np.round((effect - effect.min()) / unit).astype(np.intp)
        totals, most = totals + own[band], most + own.max()
        rows += [(predictor.name, predictor.label, *name, score) for name, score in zip(names, own, strict=True)]
    every = np.arange(most + 1)
    base = np.average(fit.eta - unit * totals, weights=sample.weights)
    people, events = (np.bincount(totals, sample.weights * each, len(every)) for each in (1, sample.y))
    risk = fit.family.kind.link.inverse(base + unit * every)
    area = auc(Ranking(risk, people, events, totals, sample.y, sample.weights)).estimate
    risks = pd.DataFrame(
        {"total": every, "risk": risk, "n": people.astype(np.int64), "events": events.astype(np.int64)}
    )
    table = pd.DataFrame(rows, columns=["term", "label", "level", "low", "high", "points"])
    table["level"] = pd.Series([row[2] for row in rows], dtype=object)
    return RiskScore(float(unit), area, exact_auc - area, table, risks)


@dataclass(frozen=True, eq=False)
class Scale:
    """One line of a nomogram: where each value lies, in points."""

    predictor: Predictor
    values: Array
    points: Array
    reach: float


@dataclass(frozen=True, eq=False)
class Nomogram:
    scales: tuple[Scale, ...]
    total: float
    predictions: Array
    totals: Array


def nomogram(fit: Fit) -> Nomogram:
    """As in R's rms: the predictor with the widest effect spans 100 points, and the total reads off the prediction."""
    _require_additive(fit)
    link = fit.family.kind.link
    shares = {p: _share(fit, p, grid_of(p)) for p in fit.blueprint.predictors}
    unit = max(np.nanmax(share) - np.nanmin(share) for share in shares.values()) / 100
    if not unit > 1e-11:
        raise NotApplicable("no predictor changes the prediction")
    scales = []
    for predictor, share in shares.items():
        values = grid_of(predictor) if predictor.levels else round_values(predictor.span[0], predictor.span[-1], 10)
        least = np.nanmin(share)
        scales.append(
            Scale(predictor, values, (_share(fit, predictor, values) - least) / unit, (np.nanmax(share) - least) / unit)
        )
    base = fit.equation.coefficients[0] * fit.blueprint.intercept + sum(np.nanmin(share) for share in shares.values())
    total = min(sum(scale.reach for scale in scales), 1.1 * float(fit.eta.max() - base) / unit)
    if fit.family.has(Trait.BINARY):
        predictions = np.array(
            [0.5, 0.1, 0.9, 0.01, 0.3, 0.7, 0.05, 0.2, 0.8, 0.95, 0.99, 0.001, 0.02, 0.4, 0.6, 0.005, 0.002, 1e-4]
        )
    else:
        predictions = round_values(base, base + unit * total, 10)
    totals = (link.forward(predictions) - base) / unit
    inside = (totals >= 0) & (totals <= total)
    return Nomogram(tuple(scales), total, predictions[inside], totals[inside])
