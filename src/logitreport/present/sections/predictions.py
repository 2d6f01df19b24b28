"""S-curves or fitted lines, the prediction at each level, and the whole model's S-curve."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from ...document import Block, Figure
from ...formula.blueprint import Predictor
from ...models.traits import Trait
from ...phrases import level_text, noun, opening
from ...stats.s_curves import model_curve
from ...stats.standardize import limits_scale
from .. import mixed_text, numbers, pooled, survey_text
from ..context import Context, first_panels, points_drawn
from ..performance import how_judged
from ..plots.canvas import Painter, panels
from ..plots.curves import paint_curves
from ..plots.model_curve import paint_model_curve
from ..plots.rows import Axis, Line, pages, rows_figure
from ..series import grouper, groups_of, shared_limits
from ..wording import unit_after, with_unit


def _shown(c: Context, estimate: Any, low: Any = None, high: Any = None) -> str:
    if c.has(Trait.BINARY):
        return numbers.percents(estimate, low, high)
    decimals = numbers.places(c.fit.equation.residual_sd or 1, 3)
    return numbers.interval(*(numbers.fixed(x, decimals) for x in (estimate, low, high)))


def _is_standardized(c: Context) -> bool:
    return c.curves.standardizer is not None and len(c.blueprint.inputs) > 1


def _quantity(c: Context, event: str) -> str:
    """standardized risk of death; predicted mean weight."""
    of = f"{c.words.risk} of" if c.has(Trait.BINARY) else "mean"
    return f"{'standardized' if _is_standardized(c) else 'predicted'} {of} {event}"


def _interval(c: Context) -> str:
    return f"Wald {c.words.ci}" if c.fit.profile else c.words.ci


def _whose(c: Context, drawn: list[Predictor], each: str) -> str:
    """Whom a figure's predictions are for."""
    if _is_standardized(c):
        mean = "weighted mean" if c.has(Trait.SURVEY) else "mean"
        return f" Each is the {mean} prediction if everyone analysed had that {each} and kept their other values."
    fixed = {other for p in drawn for other in c.blueprint.inputs if other not in (p, grouper(c.blueprint, p))}
    held = c.words.held(p for p in c.blueprint.inputs if p in fixed)
    return f" Other predictors are at their median or commonest level: {held.removeprefix('when ')}." if fixed else ""


def across(c: Context, predictor: Predictor, cited: str = "") -> str:
    """The prediction from the 5th to the 95th percentile."""
    ends = np.array([predictor.span[1], predictor.span[-2]])
    values = c.curves.at_values(predictor, ends)
    if not np.isfinite(values).all() or ends[0] == ends[1]:
        return ""
    unit = unit_after(c.blueprint.outcome.label) if c.has(Trait.CONTINUOUS) else ""
    profiled = not c.curves.standardizer and len(c.blueprint.inputs) > 1
    held = ", with the other predictors at their median or commonest level" if profiled else ""
    return (
        f"From the 5th to the 95th percentile of {noun(predictor.label)} ({numbers.value(ends[0])} to "
        f"{with_unit(predictor, ends[1])}), the {_quantity(c, c.words.event)} went from {_shown(c, values[0])} to "
        f"{_shown(c, values[1])}{unit}{held}{cited}."
    )


def curves(c: Context) -> Iterator[Block]:
    c.fit.family.require(Trait.POPULATION)
    shown, cut = first_panels([p for p in c.predictors if not p.levels])
    if not shown:
        return
    plots = [c.curves.plot(predictor) for predictor in shown]
    lead = f"{opening(_quantity(c, c.words.named_event))} against each continuous predictor"
    lead += f", with a {_interval(c)}." if c.has(Trait.INFERENCE) else "."
    single, marks = any(len(plot.series) == 1 for plot in plots), ""
    if c.has(Trait.BINARY):
        if single:
            marks = f" Circles are observed proportions, which are{survey_text.aside(c, 'weighted but')} unadjusted."
        marks += f" The grey histogram shows where the{survey_text.aside(c, 'weighted')} data lie."
        marks += pooled.aside(c, "Imputed values shape the curves, and are not themselves drawn.")
        if limits_scale(c.fit) == "log":
            marks += " No curve is drawn where this model would exceed 100%."
    elif single:
        adjusted = ", adjusted for the other predictors" if len(c.predictors) > 1 else ""
        marks = f" Dotted lines bound the prediction interval for one {c.unit[0]}." if c.has(Trait.INFERENCE) else ""
        marks += f" Points are the data{adjusted}."
        marks += pooled.aside(c, "Rows with an imputed value are not drawn.") + points_drawn(c)
    limits = shared_limits(plots)
    for at in range(0, len(plots), 9):
        painters = [partial(paint_curves, plot=plot, limits=limits) for plot in plots[at : at + 9]]
        yield Figure(
            "s-curves",
            lead + _whose(c, shown[at : at + 9], "value") + mixed_text.averaged(c) + marks + cut,
            partial(panels, painters),
        )


def categories(c: Context) -> Iterator[Block]:
    if not c.has(Trait.POPULATION):
        return
    lines, drawn = [], [p for p in c.predictors if p.levels]
    for predictor in drawn:
        for _, held in groups_of(c.blueprint, predictor, c.analysis.at)[1]:
            when = c.words.when({by.name: by.shown(point) for by, point in held.items()}, "is")
            lines.append(Line(f"{predictor.label}, {when}" if when else predictor.label))
            for level, row in zip(predictor.levels, c.curves.curve(predictor, held).itertuples(), strict=True):
                text = _shown(c, row.estimate, row.conf_low, row.conf_high)
                limits = {"estimate": row.estimate, "low": row.conf_low, "high": row.conf_high}
                lines.append(Line(level_text(level.label), text, **limits, indent=True))
    if any(np.isfinite(line.estimate) for line in lines):
        heading = f"Prediction ({_interval(c)})" if c.has(Trait.INFERENCE) else "Prediction"
        axis = Axis(c.words.response, heading, "percent" if c.has(Trait.BINARY) else "plain")
        caption = f"{opening(_quantity(c, c.words.named_event))} at each level of the categorical predictors."
        for page in pages(lines):
            yield Figure(
                "predictions",
                caption + _whose(c, drawn, "level") + mixed_text.averaged(c),
                partial(rows_figure, page, axis),
            )


def model_curve_painter(c: Context, with_cutoff: bool) -> Painter:
    curve, cutoff, population = model_curve(c.fit, c.analysis.ranking), c.options.cutoff, c.has(Trait.POPULATION)
    position = float(c.fit.family.kind.link.forward(np.asarray(cutoff)))
    return partial(
        paint_model_curve,
        curve=curve,
        labels=(
            f"{'Averaged prediction' if c.has(Trait.RANDOM) else 'Linear predictor'} ({c.words.measure.scale})",
            c.words.response if population else "Fitted share of cases in this sample",
        ),
        groups=("Events", "Non-events") if population else ("Cases", "Controls"),
        cutoff=(position, cutoff) if with_cutoff else None,
    )


def whole_model(c: Context) -> Iterator[Block]:
    if not c.has(Trait.BINARY) or not c.fit.slopes:
        return
    with_cutoff = bool({"accuracy", "new-data"} & c.shown)
    painter = model_curve_painter(c, with_cutoff)
    top, bottom = ("events", "non-events") if c.has(Trait.POPULATION) else ("cases", "controls")
    intervals = f", with {c.words.ci}s" if c.fit.sampling.independent else ""
    caption = (
        f"The whole model's S-curve. Bars show where the {top} (top) and the {bottom} (bottom) lie along it, each on "
        f"its own scale. Circles are observed proportions in groups of similar predictions{intervals}."
    )
    if with_cutoff:
        caption += f" The dashed line marks the cutoff of {c.options.cutoff:g}."
    caption += how_judged(c) + pooled.together(c, intervals=bool(intervals))
    yield Figure("model curve", caption, partial(panels, [painter], 1.9, wide=True))
