"""The scales of a nomogram, as in R's rms: the widest effect spans 100 points, and the total gives the prediction."""

import itertools
from collections import deque
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ..data.arrays import Array
from ..data.rounding import as_typed, round_values, roundest
from ..errors import NotApplicable
from ..formula.blueprint import Predictor
from ..formula.expression import JUMPS, nodes
from ..models.fit import Fit
from ..models.traits import Trait
from .points import Part, effect_of, parts_of, roundest_near

MAX_STRETCHES = 12
_SPACING, _ERROR = 7, 0.25  # points between ticks, and points lost by reading between them as on a ruler
_RISKS = (0.5, 0.1, 0.9, 0.01, 0.99, 0.3, 0.7, 0.05, 0.95, 0.2, 0.8, 0.001, 0.999, 0.02, 0.4, 0.6, 0.98, 0.005, 0.002)
_RARE_RISKS = (1e-4, 1e-5, 5e-4, 2e-4)


@dataclass(frozen=True, eq=False)
class Scale:
    """A predictor's levels, or a stretch of its range on which its points never turn back.

    A stretch has its two ends first, then its other ticks in order of importance.
    """

    predictor: Predictor
    values: Array
    points: Array


@dataclass(frozen=True, eq=False)
class Nomogram:
    """`total_ticks` run from 0 to past everyone's total. Each of `predictions` lies at its place in `totals`."""

    scales: tuple[Scale, ...]
    total_ticks: Array
    predictions: Array
    totals: Array


def nomogram(fit: Fit) -> Nomogram:
    parts = [part if part.predictor.levels else _with_round_ends(fit, part) for part in parts_of(fit)]
    pieces = [_between_jumps(fit, part) for part in parts]
    effects = [np.concatenate([piece.effects for piece in own]) for own in pieces]
    unit = max(map(np.ptp, effects)) / 100
    scales = [
        scale for own, effect in zip(pieces, effects, strict=True) for scale in _scales(fit, own, effect.min(), unit)
    ]
    base = fit.equation.coefficients[0] * fit.blueprint.intercept + sum(map(np.min, effects))
    highest = min(sum(map(np.ptp, effects)), 1.1 * (fit.eta.max() - base)) / unit
    step = round_values(0, highest, 12)[1]
    total_ticks = step * np.arange(np.ceil(highest / step - 1e-9) + 1)
    link = fit.family.kind.link
    low, high = fit.equation.mean(base + unit * total_ticks[[0, -1]])
    predictions = np.array([risk for risk in (*_RISKS, *_RARE_RISKS) if low <= risk <= high])
    if not fit.family.has(Trait.BINARY):
        predictions = round_values(low, high, 12)
    elif len(predictions) < 6:
        predictions = np.array([risk for risk in round_values(low, high, 20) if 0 < risk < 1])
    etas, averaging = link.forward(predictions), fit.equation.averaging
    totals = ((averaging.conditional(etas) if averaging else etas) - base) / unit
    return Nomogram(scales=tuple(scales), total_ticks=total_ticks, predictions=predictions, totals=totals)


def _with_round_ends(fit: Fit, part: Part) -> Part:
    """Move each end out to the roundest value that barely lengthens the line, so that all lie between two ticks."""
    values, effects = part.values.copy(), part.effects.copy()
    margins = np.ptp(values) * 0.1 * 0.5 ** np.arange(80)
    for end, sign in ((0, 1), (-1, -1)):
        limit = np.full(len(margins), sign * values[end])
        candidates = np.append(sign * roundest(limit - margins, limit)[0] + 0.0, values[end])
        reached = effect_of(fit, part.predictor, candidates)
        first = np.argmax(np.abs(reached - effects[end]) <= 0.06 * np.ptp(part.effects) + 1e-12)
        values[end], effects[end] = candidates[first], reached[first]
    return replace(part, values=values, effects=effects)


def _between_jumps(fit: Fit, part: Part) -> list[Part]:
    """The part, cut wherever its effect jumps, as that of `floor(age / 10)` does: no value lies along a jump."""
    blueprint, effect = fit.blueprint, partial(effect_of, fit, part.predictor)
    own = (blueprint.parameters[place].expression for place in blueprint.involving(part.predictor))
    if part.predictor.levels or not any(node[0] in JUMPS for expression in own for node in nodes(expression)):
        return [part]
    low, high = part.values[:-1], part.values[1:]
    for _ in range(30):
        middle = (low + high) / 2
        left = np.abs(effect(middle) - effect(low)) > np.abs(effect(high) - effect(middle))
        low, high = np.where(left, low, middle), np.where(left, middle, high)
    step = 1 if part.whole else 10.0 ** np.floor(np.log10(np.ptp(part.values) / 1000))
    jumps = np.abs(effect(high) - effect(low)) > 1e-6 * np.ptp(part.effects)
    at = np.unique(as_typed(np.round(high[jumps] / step) * step))
    if not len(at):
        return [part]
    before, after = as_typed(at - step), as_typed(at + step)
    arrives = np.abs(effect(at) - effect(before)) > np.abs(effect(after) - effect(at))
    starts, stops = [part.values[0], *np.where(arrives, at, after)], [*np.where(arrives, before, at), part.values[-1]]
    pieces = []
    for start, stop in zip(starts, stops, strict=True):
        inside = (part.values > start) & (part.values < stop)
        values, roundness = np.array([start, *part.values[inside], stop]), np.pad(part.roundness[inside], 1)
        if start <= stop:
            pieces.append(replace(part, values=values, effects=effect(values), roundness=roundness))
    return pieces


def _scales(fit: Fit, pieces: list[Part], least: float, unit: float) -> list[Scale]:
    predictor, ticks = pieces[0].predictor, []
    for piece in pieces:
        if predictor.levels or piece.values[0] == piece.values[-1]:
            ticks.append(piece.values)
        else:
            points = (piece.effects - least) / unit
            ticks += [_stretch_ticks(piece, points, *ends) for ends in itertools.pairwise(_turns(piece, points))]
    if len(ticks) > MAX_STRETCHES:
        raise NotApplicable(f"the effect of {predictor.label} turns or steps too often to be drawn")
    return [Scale(predictor, values, (effect_of(fit, predictor, values) - least) / unit) for values in ticks]


def _turns(part: Part, points: Array) -> list[int]:
    """The ends of the stretches on which the points rise, fall or stay level."""
    slopes = np.diff(points) / np.diff(part.values) * np.ptp(part.values)
    directions = np.sign(np.round(slopes, 4))
    ends = {0, len(points) - 1}
    for place in (np.flatnonzero(np.diff(directions)) + 1).tolist():
        reverses = directions[place - 1] == -directions[place]
        ends.add(roundest_near(part, points, place, points[place], _ERROR) if reverses else place)
    return sorted(ends)


def _off_chord(part: Part, points: Array, first: int, last: int) -> float:
    values, own = part.values[first : last + 1], points[first : last + 1]
    return float(np.abs(own - np.interp(values, values[[0, -1]], own[[0, -1]])).max())


def _stretch_ticks(part: Part, points: Array, first: int, last: int) -> Array:
    """Even steps on a straight stretch. A curve is halved by points, again and again, at its roundest values."""
    if last - first > 1 and _off_chord(part, points, first, last) < 1e-6:
        low, high = part.values[[first, last]]
        even = round_values(low, high, int(abs(points[last] - points[first]) / _SPACING) + 2)
        return np.array([low, high, *(x for x in even if low < x < high and not (part.whole and x % 1))])
    places, gaps = [first, last], deque([(first, last)])
    while gaps:
        start, stop = gaps.popleft()
        length = abs(points[stop] - points[start])
        if stop - start > 1 and (length > 1.5 * _SPACING or _off_chord(part, points, start, stop) > _ERROR):
            between = np.arange(start + 1, stop)
            off_centre = np.abs(points[between] - (points[start] + points[stop]) / 2)
            central = off_centre <= 0.25 * length
            middle = int(between[np.lexsort((off_centre, -part.roundness[between] * central))[0]])
            places.append(middle)
            gaps += [(start, middle), (middle, stop)]
    return part.values[places]
