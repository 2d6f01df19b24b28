"""The probability of each category of an ordinal or multinomial outcome: observed, by level, and along curves."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from ...data.units import split_unit
from ...document import Block, Figure, Row, Table
from ...formula.blueprint import Predictor
from ...models.traits import Trait
from ...phrases import level_text, noun
from ...stats import shares
from .. import absolute, pooled, survey_text
from ..context import MAX_PANELS, Context
from ..plots.canvas import SERIES, Painter, panels
from ..plots.categories import Bar, Key, bar_pages, bars_figure, paint_stack, with_key
from ..plots.curves import Curves, paint_curves
from ..series import groups_of, shared_limits

T = TypeVar("T")
View = tuple[str, Predictor, Mapping[Predictor, float]]  # a name, what varies, and what is held


def evenly(items: Sequence[T], most: int) -> list[Sequence[T]]:
    """In as few runs as have at most so many each, and of like length."""
    ends = np.linspace(0, len(items), -(-len(items) // most) + 1).round().astype(int)
    return [items[start:end] for start, end in itertools.pairwise(ends)]


def part_of(place: int, count: int) -> str:
    return f", part {place} of {count}" if count > 1 else ""


def key_of(c: Context) -> Key:
    return Key(
        c.blueprint.outcome.label, list(map(level_text, c.blueprint.outcome.levels)), ordered=c.has(Trait.ORDERED)
    )


def series_name(c: Context, category: str) -> str:
    """Of an ordinal outcome, the cut just below the category: III or higher."""
    higher = c.has(Trait.ORDERED) and category != c.blueprint.outcome.levels[-1]
    return level_text(category) + (" or higher" if higher else "")


def _kind(c: Context) -> str:
    return "Standardized" if len(c.blueprint.inputs) > 1 else "Estimated"


def _whose(c: Context, each: str) -> str:
    text = (
        f" Each probability is the{survey_text.aside(c, 'weighted')} mean prediction if everyone analysed had that "
        f"{each} and kept their other values."
    )
    pooling = pooled.aside(c, f"Estimates are pooled over {c.fit.imputations:,} imputations.")
    return (text if len(c.blueprint.inputs) > 1 else "") + pooling


def _by(label: str) -> str:
    unit = split_unit(label)[1]
    return f"by {noun(label)} ({unit})" if unit else f"by {noun(label)}"


def table(c: Context) -> Iterator[Block]:
    if not c.risks:
        return
    rows, shown = [], absolute.RiskFormat.of(c)
    for (_, label, category), own in itertools.groupby(c.risks, lambda row: (row.term, row.label, row.outcome)):
        rows.append(Row((f"{c.blueprint.outcome.label}: {level_text(category or '')}, {_by(label)}",), "heading"))
        rows += map(shown.line, sorted(own, key=lambda row: not row.reference))
    note = "At each level, the categories' probabilities add up to 100%, so their differences add up to 0."
    note += _whose(c, "level")
    if c.analysis.overlap:
        note += " Part of the sample has next to no one at some level, so these probabilities are extrapolations."
    names = ("Probability", "Difference, points", "Ratio of probabilities")
    yield Table(
        name="risks",
        caption=f"{_kind(c)} probability of each category of {c.words.named_event}",
        header=("Category and level", *(f"{name} ({c.words.ci})" for name in names)),
        rows=tuple(rows),
        note=note,
    )


def observed_bars(c: Context, predictor: Predictor) -> list[Bar]:
    by_level = shares.observed(c.fit.design, [predictor]).groupby("level", sort=False)
    bars = (
        Bar(f"{level_text(str(level))} (n = {own['n'].sum():,})", own["share"].to_numpy()) for level, own in by_level
    )
    return [Bar(predictor.label), *bars]


def observed_label(c: Context) -> str:
    return f"{'Weighted share' if c.has(Trait.SURVEY) else 'Share'} of {c.unit[1]}"


def shift(c: Context) -> Iterator[Block]:
    exposure = c.analysis.study.exposure
    if exposure is None or not exposure.levels:
        return
    caption = (
        f"Observed distribution of {c.words.named_event} {_by(exposure.label)}, without adjustment. Categories run "
        "from the lowest on the left to the highest on the right."
    )
    caption += survey_text.aside(c, "Counts are unweighted, and percentages are weighted.")
    caption += pooled.aside(c, "Imputed values are left out.")
    for page in bar_pages(observed_bars(c, exposure)):
        yield Figure("shift", caption, partial(bars_figure, page, key_of(c), observed_label(c)))


def _views(c: Context, categorical: bool) -> tuple[list[View], str]:
    """Each such predictor, once for every value of one that it interacts with; and a note if some are not drawn."""
    views, notes = list[View](), dict[str, None]()
    for predictor in (p for p in c.predictors if bool(p.levels) == categorical):
        title, groups = groups_of(c.blueprint, predictor, c.analysis.at)
        for _, held in groups:
            when = c.words.when({by.name: by.shown(point) for by, point in held.items()}, "is")
            views.append((f"{predictor.label}, {when}" if when else predictor.label, predictor, held))
            notes |= {
                f" Only the first {len(groups)} values of {noun(by.label)} are drawn.": None
                for by in held
                if title != by.label
            }
    if len(views) > MAX_PANELS:
        notes[f" The first {MAX_PANELS} of {len(views)} plots are drawn."] = None
    return views[:MAX_PANELS], "".join(notes)


def level_bars(c: Context, view: View) -> list[Bar]:
    name, predictor, held = view
    means = c.analysis.shares.means(predictor, np.array(predictor.points), held)[0]
    return [
        Bar(name),
        *(Bar(level_text(level.label), own) for level, own in zip(predictor.levels, means.T, strict=True)),
    ]


def by_level(c: Context) -> Iterator[Block]:
    views, cut = _views(c, categorical=True)
    bars = [bar for view in views for bar in level_bars(c, view)]
    caption = (
        f"{_kind(c)} probability of each category of {c.words.named_event} at each level of the categorical predictors."
    )
    for page in bar_pages(bars) if bars else []:
        yield Figure(
            "predictions", caption + _whose(c, "level") + cut, partial(bars_figure, page, key_of(c), "Probability")
        )


def curves_of(c: Context, predictor: Predictor, held: Mapping[Predictor, float]) -> dict[str, pd.DataFrame]:
    """By category: its probability, or for an ordinal outcome that of it or any higher."""
    curve = c.analysis.shares.curve(predictor, held, above=c.has(Trait.ORDERED))
    return {str(category): own.drop(columns="outcome") for category, own in curve.groupby("outcome", sort=False)}


def curves_plot(c: Context, view: View, categories: Sequence[str]) -> Curves:
    name, predictor, held = view
    own = curves_of(c, predictor, held)
    return Curves(
        series=[(series_name(c, category), own[category]) for category in categories],
        x_label=name,
        y_label="Probability",
        style="percent",
        levels=[level.label for level in predictor.levels],
    )


def _against(c: Context, what: str) -> str:
    return f"{_kind(c)} probability of {what} of {c.words.named_event}, against each continuous predictor"


def curves(c: Context) -> Iterator[Block]:
    views, cut = _views(c, categorical=False)
    ordered, outcome = c.has(Trait.ORDERED), c.blueprint.outcome
    what = "being in or above each category" if ordered else "each category"
    lead = f"{_against(c, what)}, with {'Wald ' if c.fit.profile else ''}{c.words.ci}s."
    runs = evenly(outcome.levels[ordered:], len(SERIES))
    for own, (place, categories) in itertools.product(evenly(views, 9), enumerate(runs, 1)):
        plots = [curves_plot(c, view, categories) for view in own]
        painters = [partial(paint_curves, plot=plot, limits=shared_limits(plots)) for plot in plots]
        key = Key(outcome.label, [name for name, _ in plots[0].series], lines=True)
        part = f" The categories are drawn in {len(runs)} sets, and this is set {place}." if len(runs) > 1 else ""
        yield Figure(
            "s-curves", lead + part + _whose(c, "value") + cut, partial(with_key, partial(panels, painters), key)
        )


def stack_painter(c: Context, view: View) -> Painter:
    name, predictor, held = view
    curve, key = c.analysis.shares.curve(predictor, held), key_of(c)
    x, means = (curve[column].to_numpy().reshape(len(key.names), -1) for column in ("x", "estimate"))
    return partial(paint_stack, x=x[0], shares=means, key=key, labels=(name, "Probability"))


def stacked(c: Context) -> Iterator[Block]:
    views, cut = _views(c, categorical=False)
    lead = (
        f"{_against(c, 'each category')}. A band's height is its probability, and the lowest category is at the bottom."
    )
    for own in evenly(views, 6):
        many = len(c.blueprint.outcome.levels) > 7
        draw = partial(panels, [stack_painter(c, view) for view in own], 2.4 if many else 1.65, wide=many)
        yield Figure("stacked", lead + _whose(c, "value") + cut, partial(with_key, draw, key_of(c)))
