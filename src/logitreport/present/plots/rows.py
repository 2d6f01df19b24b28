"""Plots with one labelled row for each estimate: the forest plot and its relatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .canvas import (
    BLUE,
    GREY,
    INK,
    PALE,
    SIZE,
    WIDTH,
    axes,
    blank,
    dress,
    inches,
    name_axes,
    scale,
    segments,
    words,
    wrapped,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PER_FIGURE = 38  # lines of text that fit a page
_LINE, _LABEL = 0.17, 2.6


@dataclass(frozen=True)
class Line:
    """A row with no `text` is a heading. A `hollow` marker is for a reference or adjusting row.

    `before` and `after` are further columns of text, on either side of the plot. A `summary` is drawn as a diamond.
    """

    label: str
    text: str = ""
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    indent: bool = False
    hollow: bool = False
    summary: bool = False
    before: tuple[str, ...] = ()
    after: str = ""

    @property
    def shown(self) -> str:
        return wrapped(self.label, _LABEL - 0.55 * len(self.before) - 0.12 * self.indent, 8)

    @property
    def height(self) -> float:
        return 1 + 0.78 * self.shown.count("\n")


@dataclass(frozen=True)
class Axis:
    label: str
    heading: str
    style: str = "plain"
    null: float | None = None
    bars: bool = False
    before: tuple[str, ...] = ()  # the headings of those columns
    after: str = ""
    reach: tuple[float, ...] = ()  # more values that the scale must hold, so that panels share it


def pages(lines: Sequence[Line]) -> list[list[Line]]:
    """Split evenly into figures that each fit a page, repeating a heading whose rows run on."""
    total = sum(line.height for line in lines)
    room, sheets, used, heading = total / np.ceil(total / PER_FIGURE) + 1, [list[Line]()], 0.0, None
    for line in lines:
        if used + line.height + (not line.text) > room:
            sheets.append(
                [Line(f"{heading.label} (continued)", before=heading.before)] if line.indent and heading else []
            )
            used = 0
        heading = heading if line.indent else line
        sheets[-1].append(line)
        used += line.height
    return sheets


def _widths(lines: Sequence[Line], axis: Axis) -> tuple[list[float], float, float]:
    """In inches: each column before the plot, the estimates, and the column after them."""
    before = zip(axis.before, *(line.before for line in lines), strict=True)
    texts, after = (axis.heading, *(line.text for line in lines)), (axis.after, *(line.after for line in lines))
    last = max(map(inches, after)) + 0.1 if axis.after else 0
    return [max(map(inches, own)) + 0.1 for own in before], max(map(inches, texts)) + 0.2, last


class Size(NamedTuple):
    """In inches: the text on either side of the plot, its height, and what taller headings add."""

    left: float
    right: float
    height: float
    headings: float


def measured(lines: Sequence[Line], axis: Axis) -> Size:
    before, estimates, after = _widths(lines, axis)
    return Size(
        left=max(inches(line.shown) + 0.12 * line.indent for line in lines) + 0.2 + sum(before),
        right=estimates + after,
        height=_LINE * (sum(line.height for line in lines) + 0.4),
        headings=0.15 * max(heading.count("\n") for heading in (*axis.before, axis.after)),
    )


def rows_figure(lines: Sequence[Line], axis: Axis) -> "Figure":
    left, right, height, headings = measured(lines, axis)
    width = max(WIDTH - left - right, 1.5 if axis.before else 1)
    figure = blank(max(WIDTH, left + width + right) if axis.before else WIDTH, height + 0.74 + headings)
    paint_rows(axes(figure, left, 0.52, width, height), lines, axis, left - 0.05)
    return figure


def paint_rows(ax: "Axes", lines: Sequence[Line], axis: Axis, margin: float | None = None) -> None:
    """`margin` is the room for labels, in inches. Without it they are set right against the axes."""
    heights = np.array([line.height for line in lines])
    y = np.cumsum(heights) - heights / 2
    estimate, low, high = np.array([(line.estimate, line.low, line.high) for line in lines], dtype=float).T
    first, last = _limits(np.concatenate([estimate, low, high, axis.reach]), axis)
    dress(ax)
    ax.spines["left"].set_visible(False)
    ax.set(yticks=[], ylim=(heights.sum() + 0.2, -0.2))
    width = ax.bbox.width / ax.figure.dpi
    scale(ax, "x", first, last, axis.style, max(int(width * 2), 4))
    if axis.null is not None:
        ax.axvline(axis.null, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
    hollow = np.array([line.hollow for line in lines])
    if axis.bars:
        segments(ax, first, y, estimate, y, color=PALE, linewidth=8)
    segments(ax, np.clip(low, first, last), y, np.clip(high, first, last), y, color=INK, linewidth=0.9)
    for beyond, end, marker in ((low < first, first, "<"), (high > last, last, ">")):
        if beyond.any():
            ax.plot(np.full(beyond.sum(), end), y[beyond], marker, color=INK, markersize=3.5, clip_on=False)
    summary = np.array([line.summary for line in lines])
    for own, face in ((~hollow & ~summary, BLUE), (hollow, "white")):
        ax.plot(estimate[own], y[own], "o" if axis.bars else "s", color=BLUE, markerfacecolor=face, markersize=4)
    if summary.any():
        ax.plot(estimate[summary], y[summary], "D", color=INK, markersize=5)
    _paint_texts(ax, lines, axis, y, margin)
    name_axes(ax, axis.label)


def _paint_texts(ax: "Axes", lines: Sequence[Line], axis: Axis, y: np.ndarray, margin: float | None) -> None:
    across, width = ax.get_yaxis_transform(), ax.bbox.width / ax.figure.dpi
    before, estimates, after = _widths(lines, axis)
    ends = [-(sum(before[place + 1 :]) + 0.1) / width for place in range(len(before))]
    columns = [
        (1 + 0.12 / width, "left"),
        *((end, "right") for end in ends),
        (1 + (estimates + after - 0.05) / width, "right"),
    ]
    for (x, side), heading in zip(columns, (axis.heading, *axis.before, axis.after), strict=True):
        if heading:
            ax.text(
                x, -0.35, **words(heading), transform=across, ha=side, va="bottom", fontweight="bold", linespacing=1.1
            )
    for line, level in zip(lines, y, strict=True):
        place: dict[str, Any] = {"x": -0.02 - sum(before) / width, "ha": "right"}
        place = place if margin is None else {"x": -(margin - 0.12 * line.indent) / width}
        ax.text(**place, y=level, **words(line.shown, SIZE), transform=across, va="center", linespacing=1.1)
        for (x, side), text in zip(columns, (line.text, *line.before, line.after), strict=True):
            if text:
                ax.text(x, level, **words(text), transform=across, ha=side, va="center")


def _limits(values: np.ndarray, axis: Axis) -> tuple[float, float]:
    values = np.append(values[np.isfinite(values)], axis.null if axis.null is not None else [])
    if axis.style == "log":
        low, high = np.log(np.clip([values.min(), values.max()], 1e-4, 1e4))
        return float(np.exp(low - 0.05 * (high - low))), float(np.exp(high + 0.05 * (high - low)))
    if axis.style == "percent":
        return 0.0, min(1.05 * float(values.max(initial=0)), 1.0) or 1.0
    low, high = (values.min(), values.max()) if len(values) else (0, 1)
    return float(low - 0.05 * (high - low)), float(high + 0.05 * (high - low))
