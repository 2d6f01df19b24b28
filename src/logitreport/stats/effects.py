"""The effects that a paper reports: of each predictor, within strata, along curves, and between two profiles."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.column import Cell, Level, find_level
from ..errors import InputError, listed
from ..formula.blueprint import Blueprint, Predictor
from ..formula.newrows import profile_inputs
from ..models.equation import Estimator
from ..models.fit import Fit
from ..models.hypotheses import columns_for_tests, tests
from ..models.traits import Trait
from .contrasts import At, Move, chosen, combine, difference, evaluate, stacked_contrasts, steps
from .describe import level_counts
from .effect import Effect
from .record import Record, estimates

MAX_STRATA = 24  # by default, for one predictor


def _rows(
    blueprint: Blueprint, predictors: Sequence[Predictor], held: Mapping[Predictor, float], at: At
) -> tuple[list[Effect], Array]:
    """The effect of one predictor, or the interaction of several, where others are held."""
    plans = [steps(predictor, at) for predictor in predictors]
    ends = [[end for end in values if len(plans) == 1 or end != start] for _, start, values in plans]
    grid = list(itertools.product(*ends))
    moves = [
        Move(expression, start, np.array(own))
        for (expression, start, _), own in zip(plans, zip(*grid, strict=True), strict=True)
    ]
    rows = []
    for point in grid:
        levels = [p.shown(end) for p, end in zip(predictors, point, strict=True) if p.step is None]
        rows.append(
            Effect(
                term=":".join(p.name for p in predictors),
                label=" × ".join(p.label for p in predictors),
                level=None if not levels else levels[0] if len(plans) == 1 else ":".join(map(_text, levels)),
                points=point,
                reference=bool(point[0] == plans[0][1]),
                at={p.name: p.shown(value) for p, value in held.items()},
                order=len(plans),
            )
        )
    return rows, difference(blueprint, moves, {p.expression: value for p, value in held.items()})


def _text(level: Cell) -> str:
    return level if isinstance(level, str) else f"{level:g}"


def _estimated(model: Estimator, parts: Sequence[tuple[list[Effect], Array]]) -> list[Effect]:
    intervals = evaluate(model, [contrasts for _, contrasts in parts])
    columns = intervals._asdict()
    if parts and (pooled := model.equation.pooled(stacked_contrasts(model.equation, [own for _, own in parts]))):
        columns["fraction_missing"] = pooled.fraction_missing
    described = (replace(row, outcome=each) for each in model.equation.outcomes for own, _ in parts for row in own)
    rows = zip(described, np.transpose(list(columns.values())).tolist(), strict=True)
    return [replace(row, **dict(zip(columns, numbers, strict=True))) for row, numbers in rows]


def comparisons(
    model: Estimator, predictor: Predictor, at: At, strata: Sequence[Mapping[Predictor, float]]
) -> list[Effect]:
    """One predictor against its reference, in each stratum in turn."""
    parts = [_rows(model.equation.blueprint, [predictor], held, at) for held in strata]
    return [row for row in _estimated(model, parts) if not row.reference]


def held_at(predictor: Predictor) -> float:
    return predictor.reference if predictor.levels else predictor.typical


def effects(model: Estimator, at: At) -> list[Effect]:
    """Each predictor against its reference, then each interaction as a ratio (`order` above 1).

    Under an interaction an effect holds only where the other predictor is as `at` says: at its reference level or
    its median. The coefficient itself holds at zero, which may be nowhere near the data.
    """
    blueprint, parts = model.equation.blueprint, []
    joint = [term.predictors for term in blueprint.unnested.terms if len(term.predictors) > 1]
    for group in [(p,) for p in blueprint.predictors] + [group for group in joint if not any(p.curved for p in group)]:
        others = {
            p: None
            for term in blueprint.terms
            if set(group) <= set(term.predictors)
            for p in term.predictors
            if p not in group
        }
        parts.append(_rows(blueprint, group, {p: held_at(p) for p in others}, at))
    return _estimated(model, parts)


def effects_with_crude(fit: Fit, crude_fits: Mapping[str, Fit], at: At) -> list[Effect]:
    """The adjusted effects, with the counts at each level and the crude effects on the same rows."""
    crude = {(row.term, row.points, row.outcome): row for own in crude_fits.values() for row in effects(own, at)}
    counts: dict[tuple[str, tuple[float, ...]], tuple[float, float]] = {}
    for predictor in fit.blueprint.predictors:
        if predictor.levels:
            people = zip(predictor.points, *level_counts(fit.design, predictor), strict=True)
            counts |= {(predictor.name, (point,)): (n, events) for point, n, events in people}
        elif not predictor.curved:
            sample = fit.design.having(predictor).sample
            counts[predictor.name, (1.0,)] = sample.sampling.people, float(sample.sampling.counts @ sample.y)
    rows, binary = [], fit.family.has(Trait.BINARY)
    for row in effects(fit, at):
        if own := counts.get((row.term, row.points)):
            row = replace(row, n=int(own[0]), events=int(own[1]) if binary else None)
        rows.append(replace(row, crude=crude.get((row.term, row.points, row.outcome))))
    return rows


def stratum_effects(model: Estimator, at: At) -> list[Effect]:
    """The effect of each interacting predictor at each level or chosen value of those that it depends on."""
    blueprint, parts = model.equation.blueprint, []
    for predictor in blueprint.predictors:
        others = blueprint.modifiers(predictor)
        values = [chosen(other, at) for other in others]
        grid: list[tuple[float, ...]] = []
        if math.prod(map(len, values)) <= MAX_STRATA or len(others) == 1:
            grid = list(itertools.product(*values)) if others else []
        else:  # one at a time, with the rest held
            base = [held_at(other) for other in others]
            grid = list(
                dict.fromkeys((*base[:i], value, *base[i + 1 :]) for i, own in enumerate(values) for value in own)
            )
        parts += [_rows(blueprint, [predictor], dict(zip(others, point, strict=True)), at) for point in grid]
    return [row for row in _estimated(model, parts) if not row.reference]


def effect_curve(model: Estimator, predictor: Predictor, grid: Array, held: Mapping[Predictor, float]) -> pd.DataFrame:
    """The effect of each value against the reference value, with a pointwise Wald band.

    Of a multinomial model, give one `part` of the equation.
    """
    equation = model.equation.part(0) if model.equation.layout.shared else model.equation
    move = Move(predictor.expression, predictor.reference, grid)
    intervals = equation.intervals(
        difference(equation.blueprint, [move], {p.expression: value for p, value in held.items()})
    )
    shown = np.exp if equation.family.measure.is_ratio else np.asarray
    with np.errstate(over="ignore"):
        return pd.DataFrame(
            {"x": grid, **{name: shown(getattr(intervals, name)) for name in ("estimate", "conf_low", "conf_high")}}
        )


def curve_tests(fit: Fit) -> pd.DataFrame:
    """For each curve, the tests that it is flat and that it is straight, with all of its interactions.

    These are the "Total" and "Nonlinear" rows of `anova` in R's rms.
    """
    blueprint, hypotheses, rows = fit.blueprint, [], []
    unit = np.eye(len(blueprint.parameters))
    for predictor in (p for p in blueprint.predictors if p.curved):
        own, bends = unit[blueprint.involving(predictor)], _bends(fit, predictor)
        for name, contrasts in (("overall", own), ("nonlinear", bends)):
            if name == "overall" or 0 < len(bends) < len(own):
                hypotheses.append((contrasts, unit[:0]))
                rows.append({"term": predictor.name, "label": predictor.label, "test": name})
    tested = [{**row, **asdict(test)} for row, test in zip(rows, tests(fit, hypotheses) if rows else [], strict=True)]
    return pd.DataFrame(tested, columns=["term", "label", "test", *columns_for_tests(fit)])


def _bends(fit: Fit, predictor: Predictor) -> Array:
    """Independent contrasts that are all zero just when the curve is straight at every value of its modifiers."""
    blueprint = fit.blueprint
    own = blueprint.involving(predictor)
    low, high = predictor.span[0], predictor.span[-1]
    inputs = fit.as_one().design.inputs
    share = (inputs[predictor.expression] - low) / (high - low)
    actual, first, last = (
        blueprint.columns({**inputs, predictor.expression: x + 0 * share}, [blueprint.parameters[i] for i in own])
        for x in (inputs[predictor.expression], low, high)
    )
    scale = np.abs(actual).max(axis=1) + 1e-300
    off_chord = np.nan_to_num(actual - (1 - share) * first - share * last) / scale[:, None]
    _, sizes, directions = np.linalg.svd(np.linalg.qr(off_chord.T, mode="r"))
    contrasts = np.zeros((int((sizes > 1e-11).sum()), len(blueprint.parameters)))
    contrasts[:, own] = directions[: len(contrasts)] * scale
    return contrasts


@dataclass(frozen=True, eq=False, repr=False)
class Contrast(Record):
    """The first profile against the second, on the model's scale and as the model's ratio if it has one."""

    estimate: float
    std_error: float
    conf_low: float
    conf_high: float
    p_value: float
    odds_ratio: float | None = None
    odds_ratio_low: float | None = None
    odds_ratio_high: float | None = None
    risk_ratio: float | None = None
    risk_ratio_low: float | None = None
    risk_ratio_high: float | None = None


def _category(model: Estimator, outcome: Cell | None) -> int:
    labels = [label for label in model.equation.outcomes if label]
    if outcome is None and len(labels) > 1:
        raise InputError(f"Name the category to compare with the base, as in outcome={labels[0]!r}.")
    if outcome is not None and not labels:
        raise InputError("Only a multinomial model has a contrast for each outcome. Leave out 'outcome'.")
    return (
        0 if outcome is None else find_level(outcome, tuple(map(Level, labels)), model.equation.blueprint.outcome.name)
    )


def contrast(
    model: Estimator, first: Mapping[str, Cell], second: Mapping[str, Cell], outcome: Cell | None = None
) -> Contrast:
    """R's `rms::contrast`, Stata's `lincom`. What neither profile names is the same in both, and cancels."""
    blueprint = model.equation.blueprint
    a, b = profile_inputs(blueprint, first), profile_inputs(blueprint, second)
    if alone := [p.name for p in blueprint.inputs if (p.expression in a) != (p.expression in b)]:
        raise InputError(f"Only one of the profiles gives {listed(alone)}. Give it in both, or in neither.")
    moved = [p for p in blueprint.predictors if a.get(p.expression) != b.get(p.expression)]
    if unstated := {other.name for p in moved for other in blueprint.modifiers(p) if other.expression not in a}:
        raise InputError(
            f"Through an interaction, this contrast depends on {listed(sorted(unstated))}. Give it in both profiles."
        )
    vector = combine(blueprint, [(1, {**blueprint.typical(), **a}), (-1, {**blueprint.typical(), **b})])
    if np.isnan(vector).any():
        raise InputError(
            "The model cannot estimate this contrast: a value is undefined, or no one has that combination."
        )
    intervals = model.intervals(model.equation.layout.lifted(vector)[[_category(model, outcome)]])
    if blueprint.offset and blueprint.offset.expression in a:
        shift = float(a[blueprint.offset.expression] - b[blueprint.offset.expression])
        intervals = intervals._replace(
            estimate=intervals.estimate + shift,
            conf_low=intervals.conf_low + shift,
            conf_high=intervals.conf_high + shift,
            p_value=intervals.p_value * (np.nan if shift else 1),
        )
    row = estimates([{}], intervals, model.equation).drop(columns=["term", "label", "level"]).iloc[0]
    return Contrast(**{name: float(value) for name, value in row.items()})
