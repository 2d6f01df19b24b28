"""Each predictor against the outcome, drawn before any adjustment."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...document import Block, Figure
from ...models.traits import Trait
from ...phrases import circumstance, level_text, noun
from ...stats.describe import group_labels, level_counts, level_shares, thinned
from .. import numbers, pooled
from ..context import Context, first_panels, points_drawn
from ..described import group_names
from ..plots.canvas import panels
from ..plots.curves import paint_boxes, paint_points
from ..plots.rows import Axis, Line, pages, rows_figure
from ..plots.stacked import Panel, drawings
from ..wording import with_unit

_PERCENTILES = ("p5", "q1", "median", "q3", "p95")
_OBSERVED = "Imputed values are left out."


def figures(c: Context) -> Iterator[Block]:
    yield from _by_category(c) if c.has(Trait.CATEGORIES) else (*_continuous(c), *_categorical(c))


def _by_category(c: Context) -> Iterator[Block]:
    fit, described, drawn = c.analysis.study.candidates, _by_predictor(c), []
    shown, cut = first_panels([p for p in fit.blueprint.predictors if not p.levels])
    names = dict(zip(group_labels(fit), map(level_text, fit.blueprint.outcome.levels), strict=True))
    for predictor in shown:
        rows = {names[row["group"]]: (row["median"], row["q1"], row["q3"]) for row in described[predictor.name][1:]}
        whole = not (np.array(list(rows.values())) % 1).any()
        spread = described[predictor.name][0]["sd"]
        decimals = 0 if whole else numbers.places(spread, 2) or int(spread < 100)
        lines = [Line(name, numbers.interval(*numbers.triple(own, decimals)), *own) for name, own in rows.items()]
        drawn.append(Panel(lines, Axis(predictor.label, "Median (IQR)"), predictor.label))
    caption = (
        f"Continuous predictors in each category of {c.words.named_event}, unadjusted. Squares are medians, and lines "
        "span the interquartile range (IQR)."
    )
    caption += (" All of these are weighted." if c.has(Trait.SURVEY) else "") + pooled.aside(c, _OBSERVED) + cut
    yield from (Figure("distributions", caption, draw) for draw in (drawings(drawn) if drawn else ()))


def _by_predictor(c: Context) -> dict[str, list[dict[str, Any]]]:
    described: dict[str, list[dict[str, Any]]] = {}
    for row in c.analysis.description.to_dict("records"):
        described.setdefault(row["term"], []).append(row)
    return described


def _continuous(c: Context) -> Iterator[Block]:
    fit, described = c.analysis.study.candidates, _by_predictor(c)
    shown, cut = first_panels([p for p in fit.blueprint.predictors if not p.levels])
    for at in range(0, len(shown), 12):
        some = shown[at : at + 12]
        if c.has(Trait.BINARY):
            boxes = {p: np.array([[row[q] for q in _PERCENTILES] for row in described[p.name][1:]]) for p in some}
            widest = max(some, key=lambda p: np.ptp(boxes[p][:, 2]) / described[p.name][0]["sd"])
            without, among = (with_unit(widest, median) for median in boxes[widest][:, 2])
            caption = (
                "Continuous predictors by outcome. Boxes show the median and quartiles, and lines the 5th and 95th "
                f"percentiles. The median {noun(widest.label)} was {among} with the event and {without} without."
            )
            caption += " All of these are weighted." if c.has(Trait.SURVEY) else ""
            painters = [partial(paint_boxes, label=p.label, groups=group_names(c), quantiles=boxes[p]) for p in some]
        else:
            low, high = map(numbers.value, (fit.sample.y.min(), fit.sample.y.max()))
            caption = f"The outcome, which ran from {low} to {high}, against each continuous predictor, unadjusted."
            caption += points_drawn(c) + (" The points are not weighted." if c.has(Trait.SURVEY) else "")
            designs = ((p, fit.design.having(p)) for p in some)
            points = {p: thinned(own.inputs[p.expression], own.sample.y) for p, own in designs}
            outcome = fit.blueprint.outcome.label
            painters = [partial(paint_points, x=x, y=y, labels=(p.label, outcome)) for p, (x, y) in points.items()]
        caption += pooled.aside(c, _OBSERVED)
        yield Figure("distributions", caption + cut, partial(panels, painters, 0.62 if c.has(Trait.BINARY) else 1.4))


def _categorical(c: Context) -> Iterator[Block]:
    fit, lines, shares = c.analysis.study.candidates, [], []
    independent = fit.sampling.groups is None
    for predictor in (p for p in fit.blueprint.predictors if p.levels and c.has(Trait.BINARY)):
        people, events = level_counts(fit.design, predictor)
        estimates = zip(*level_shares(fit, predictor), strict=True)
        lines.append(Line(predictor.label))
        for level, n, hits, (estimate, low, high) in zip(predictor.levels, people, events, estimates, strict=True):
            share = numbers.percent(estimate)
            lines.append(
                Line(
                    label=level.label,
                    text=f"{hits:,.0f}/{n:,.0f} ({share})",
                    estimate=estimate,
                    low=low,
                    high=high,
                    indent=True,
                )
            )
            shares.append((estimate, f"{share} {circumstance([(predictor, level.label)])}"))
    if lines:
        intervals = f", with {c.words.ci}s" if independent else ""
        caption = (
            f"The share with the event at each level of the categorical predictors, unadjusted{intervals}. "
            f"It ran from {min(shares)[1]} to {max(shares)[1]}."
        ) + pooled.aside(c, _OBSERVED)
        caption += " Counts are unweighted, and the shares are weighted." if c.has(Trait.SURVEY) else ""
        whole = "Weighted share" if c.has(Trait.SURVEY) else "Share of the sample"
        axis = Axis(f"{whole} with {c.words.named_event}", "Events/n", "percent", bars=True)
        yield from (Figure("proportions", caption, partial(rows_figure, page, axis)) for page in pages(lines))
