"""An integer risk score that can be added up on paper, and how far it strays from the model.

A number is cut into bands where its effect passes from one whole point to the next, so no band hides more than about
a point. Finer points make narrower bands. The score is the coarsest that stays close to the model.
"""

import itertools
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.arrays import Array, Distribution
from ..data.column import Cell
from ..errors import InputError, NotApplicable
from ..models.fit import Fit
from ..sampling import Sampling
from .describe import places_of
from .discrimination import auc
from .points import Part, effect_of, parts_of, roundest_near, widest_effect
from .ranking import Ranking
from .record import Record

TOLERANCE, SHARE = 0.05, 0.95
PRINTING_ERROR = 0.0005  # a risk is printed to a tenth of a percent
MAX_BANDS, MAX_TOTAL = 25, 200  # what fits on paper
_POINTS = (10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 70, 85, 100)


@dataclass(frozen=True, eq=False, repr=False)
class RiskScore(Record):
    """After Sullivan, Massaro and D'Agostino (2004): a point is `unit` on the model's scale.

    A continuous predictor is cut into bands from `low` up to but not including `high`, each scored at its mean effect.
    A gap is the distance between a person's risk by the score and by the model. `gap_95` covers 95% of the sample, and
    the score is `close_to_model` if that is within 0.05, however the risks are rounded in print.
    """

    unit: float
    auc: float
    auc_lost: float
    close_to_model: bool
    gap_95: float
    worst_gap: float
    worst_score_risk: float
    worst_model_risk: float
    points: pd.DataFrame
    risks: pd.DataFrame


@dataclass(frozen=True, eq=False)
class _Cells:
    """The people from each of a part's values up to the next: each row's cell, and each cell's size and mean effect."""

    part: Part
    of_row: Array
    people: Array
    effects: Array


def _cells(fit: Fit, part: Part) -> _Cells:
    predictor, weights, size = part.predictor, fit.sampling.weights, len(part.values)
    if predictor.levels:
        return _Cells(part=part, of_row=places_of(fit.design, predictor), people=np.ones(size), effects=part.effects)
    x = fit.design.inputs[predictor.expression]
    of_row = np.searchsorted(part.values, x, "right") - 1
    # A sliver of a person at each value gives an effect to a band that the sample leaves empty.
    sliver = 0.01
    people = np.bincount(of_row, weights, size) + sliver
    sums = np.bincount(of_row, weights * effect_of(fit, predictor, x), size) + sliver * part.effects
    return _Cells(part=part, of_row=of_row, people=people, effects=sums / people)


def _bands(cells: _Cells, unit: float) -> tuple[Array, Array]:
    """The first cell of each band, and the band's points."""
    part = cells.part
    heights = (cells.effects - part.effects.min()) / unit
    if part.predictor.levels:
        return np.arange(len(heights)), np.round(heights).astype(np.intp)
    nearest, borders = np.round(heights), np.append(-np.inf, (heights[:-1] + heights[1:]) / 2)
    cuts = {
        roundest_near(part, borders, place, (nearest[place - 1] + nearest[place]) / 2, 0.2)
        for place in (np.flatnonzero(np.diff(nearest)) + 1).tolist()
    }
    starts = np.array([0, *sorted(cut for cut in cuts if part.roundness[cut])])
    while True:
        people = np.add.reduceat(cells.people, starts)
        means = np.add.reduceat(cells.people * heights, starts) / people
        # Ward's criterion: what joining two neighbours adds to the squared error. Equal points join for nothing.
        costs = np.diff(np.round(means)) ** 2 / (1 / people[:-1] + 1 / people[1:])
        if len(starts) <= MAX_BANDS and costs.all():
            return starts, np.round(means - np.round(means.min())).astype(np.intp)
        starts = np.delete(starts, np.argmin(costs) + 1)


def _rows(part: Part, starts: Array, scores: Array) -> list[dict[str, object]]:
    predictor = part.predictor
    bands: list[tuple[Cell | None, float, float]]
    if predictor.levels:
        bands = [(predictor.shown(point), np.nan, np.nan) for point in predictor.points]
    else:
        edges = [-np.inf, *part.values[starts[1:]].tolist(), np.inf]
        bands = [(None, low, high) for low, high in itertools.pairwise(edges)]
    return [
        {"term": predictor.name, "label": predictor.label, "level": level, "low": low, "high": high, "points": score}
        for (level, low, high), score in zip(bands, scores, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class _Tally:
    """One choice of points: the table's rows, each person's total and gap, and the risk at each total."""

    unit: float
    rows: list[dict[str, object]]
    totals: Array
    gaps: Array
    risk: Array
    close_to_model: bool


def _tally(fit: Fit, predictors: list[_Cells], unit: float, exact: Array) -> _Tally:
    weights = fit.sampling.weights
    totals, most, rows = np.zeros(len(weights), dtype=np.intp), 0, []
    for cells in predictors:
        starts, scores = _bands(cells, unit)
        totals += np.repeat(scores, np.diff(starts, append=len(cells.people)))[cells.of_row]
        most += scores.max()
        rows += _rows(cells.part, starts, scores)
    base = np.average(fit.eta - unit * totals, weights=weights)
    risk = fit.equation.mean(base + unit * np.arange(most + 1))
    gaps = np.abs(risk[totals] - exact)
    close = bool(weights @ (gaps + PRINTING_ERROR <= TOLERANCE) >= SHARE * weights.sum())
    return _Tally(unit=unit, rows=rows, totals=totals, gaps=gaps, risk=risk, close_to_model=close)


def _score(fit: Fit, tally: _Tally, exact: Array, exact_auc: float) -> RiskScore:
    y, weights = fit.sample.y, fit.sampling.weights
    rows, totals, gaps, risk = tally.rows, tally.totals, tally.gaps, tally.risk
    every = np.arange(len(risk))
    people, events = (np.bincount(totals, weights * each, len(every)) for each in (1, y))
    area = auc(
        Ranking(probability=risk, people=people, events=events, place=totals, y=y, sampling=Sampling(counts=weights))
    ).estimate
    counted, seen = (np.bincount(totals, fit.sampling.counts * each, len(every)) for each in (1, y))
    worst, ranked = np.argmax(gaps), Distribution.of(gaps, weights)
    gap_95 = float(ranked.ranked(np.ceil(SHARE * ranked.total) - 1))
    table = pd.DataFrame(rows)
    table["level"] = pd.Series([row["level"] for row in rows], dtype=object)
    return RiskScore(
        unit=tally.unit,
        auc=area,
        auc_lost=exact_auc - area,
        close_to_model=tally.close_to_model,
        gap_95=gap_95,
        worst_gap=float(gaps[worst]),
        worst_score_risk=float(risk[totals[worst]]),
        worst_model_risk=float(exact[worst]),
        points=table,
        risks=pd.DataFrame(
            {"total": every, "risk": risk, "n": counted.astype(np.int64), "events": seen.astype(np.int64)}
        ),
    )


def risk_score(fit: Fit, exact_auc: float, points: int | None = None) -> RiskScore:
    """`points` is the most that any one predictor can score. By default, the fewest that stay close to the model."""
    parts = parts_of(fit)
    predictors, widest = [_cells(fit, part) for part in parts], widest_effect(parts)
    exact = fit.equation.mean(fit.eta)
    if points is not None:
        if isinstance(points, bool) or not isinstance(points, int) or not 1 <= points <= 100:
            raise InputError(f"The most points for a predictor must be a whole number from 1 to 100, not {points!r}.")
        return _score(fit, _tally(fit, predictors, widest / points, exact), exact, exact_auc)
    for most in _POINTS:
        tally = _tally(fit, predictors, widest / most, exact)
        if len(tally.risk) - 1 > MAX_TOTAL:
            break
        if tally.close_to_model:
            return _score(fit, tally, exact, exact_auc)
    raise NotApplicable(
        f"no score that is short enough for paper ({MAX_BANDS} bands for a predictor, {MAX_TOTAL} points in all) came "
        f"within {100 * TOLERANCE:g} percentage points of the model's risk for {SHARE:.0%} of the sample"
    )
