"""Choosing a cutoff of a marker, and how much the choice flatters it.

A cutoff is a place among the marker's distinct values in order of rising risk: that value and all above are positive.
"""

from collections.abc import Iterator
from decimal import ROUND_FLOOR, Decimal

import numpy as np

from ..data.arrays import Array
from ..sampling import Sampling
from .ranking import Ranking

_ALL_TRIED = 2000  # distinct values, up to which a resample tries every one


def accuracy(non_events: Array, events: Array) -> Array:
    """The sensitivity and the specificity at each place."""
    missed, cleared = ((np.cumsum(counts) - counts) / counts.sum() for counts in (events, non_events))
    return np.array([1 - missed, cleared])


def choose(non_events: Array, events: Array, required: float | None) -> list[int]:
    """Youden's cutoff, the most sensitive of any that tie; then the most specific with the `required` sensitivity.

    These are `coords(roc, "best")` of R's pROC and a row of `coords(roc, "all")`, which prints midpoints instead.
    """
    sensitivity, specificity = accuracy(non_events, events)
    youden = np.where(events > 0, (sensitivity + specificity).round(12), -1)
    enough = [np.flatnonzero((sensitivity >= required - 1e-12) & (events > 0))[-1]] if required else []
    return [int(place) for place in (np.argmax(youden), *enough)]


def printable(values: Array, place: int) -> float:
    """The value there. One of more than four digits is rounded down, as far as leaves everyone on the same side."""
    exact, below = Decimal(repr(float(values[place]))), values[place - 1] if place else -np.inf
    steps = (Decimal(1).scaleb(-decimals) for decimals in range(max(3 - exact.adjusted(), 0), 14 - exact.adjusted()))
    rounded = (float(exact.quantize(step, ROUND_FLOOR)) for step in steps)
    return next((cutoff for cutoff in rounded if cutoff > below), float(exact))


def _tried(size: int, chosen: list[int]) -> Array:
    """Of very many places, all of those near the `chosen`, and ever fewer further off, where few resamples go."""
    if size <= _ALL_TRIED:
        return np.arange(size)
    away = np.append(0, np.geomspace(1, size, _ALL_TRIED // 2).astype(int))
    return np.unique(np.add.outer(chosen, np.append(-away, away)).clip(0, size - 1))


def _resampled_counts(ranking: Ranking, places: Array, resamples: int, seed: int) -> Iterator[Array]:
    """The non-events and events from each of the `places` up to the next. Independent rows need only their totals."""
    generator, sampling, size = np.random.default_rng(seed), ranking.sampling, 2 * len(places)
    cells = np.searchsorted(places, ranking.place, "right") - 1 + len(places) * ranking.y.astype(np.intp)
    if sampling.independent:
        totals = np.bincount(cells, sampling.counts, size)
        cells = np.flatnonzero(totals)
        sampling = Sampling(counts=totals[cells])
    elif sampling.survey:  # whose draws follow the order of its rows
        order = np.lexsort((sampling.survey.units, sampling.weights, cells))
        cells, sampling = cells[order], sampling.take(order)
    for _ in range(resamples):
        yield np.bincount(cells, sampling.resamples(generator, 1)[0], size).reshape(2, -1)


def chosen_again(ranking: Ranking, required: float | None, resamples: int, seed: int) -> tuple[Array, Array]:
    """Each resample's cutoffs, and their optimism: sensitivity and specificity in it, less those in the data.

    This is Harrell's bootstrap, applied to the choice. A resample with a single outcome is left out.
    """
    first = choose(ranking.non_events, ranking.events, required)
    tried, in_data = _tried(len(ranking.people), first), accuracy(ranking.non_events, ranking.events)
    places, optimism = [], []
    for non_events, events in _resampled_counts(ranking, tried, resamples, seed):
        if non_events.any() and events.any():
            own = choose(non_events, events, required)
            places.append(tried[own])
            optimism.append(accuracy(non_events, events)[:, own] - in_data[:, tried[own]])
    return np.array(places), np.array(optimism)
