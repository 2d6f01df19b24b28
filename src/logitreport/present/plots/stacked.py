"""Plots of rows in titled panels, one above another, as for each category of an outcome."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from .canvas import WIDTH, axes, blank, words, wrapped
from .rows import PER_FIGURE, Axis, Line, measured, pages, paint_rows, rows_figure

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_AROUND = 5  # lines of text that a panel's title, headings and axis take


class Panel(NamedTuple):
    lines: list[Line]
    axis: Axis
    title: str = ""


def on_one_scale(panels: Sequence[Panel]) -> list[Panel]:
    if len(panels) == 1:
        return list(panels)
    reach = tuple(x for panel in panels for line in panel.lines for x in (line.estimate, line.low, line.high))
    return [panel._replace(axis=replace(panel.axis, reach=reach)) for panel in panels]


def drawings(panels: Sequence[Panel]) -> list[Callable[[], "Figure"]]:
    """One for each page that they take."""
    if not panels[0].title:
        return [partial(rows_figure, page, panel.axis) for panel in panels for page in pages(panel.lines)]
    sheets, used = list[list[Panel]](), float("inf")
    for piece in (panel._replace(lines=page) for panel in panels for page in pages(panel.lines)):
        height = sum(line.height for line in piece.lines) + _AROUND
        if used + height > PER_FIGURE + _AROUND:
            sheets.append([])
            used = 0
        sheets[-1].append(piece)
        used += height
    return [partial(stacked_figure, sheet) for sheet in sheets]


def stacked_figure(panels: Sequence[Panel]) -> "Figure":
    if not panels[0].title:
        return rows_figure(panels[0].lines, panels[0].axis)
    sizes = [measured(panel.lines, panel.axis) for panel in panels]
    left, right = max(size.left for size in sizes), max(size.right for size in sizes)
    width = max(WIDTH - left - right, 1.5)
    titles = [wrapped(panel.title, WIDTH - 0.6, 3) for panel in panels]
    heights = [
        size.height + size.headings + 0.72 + 0.15 * (1 + title.count("\n"))
        for size, title in zip(sizes, titles, strict=True)
    ]
    figure, top = blank(left + width + right, sum(heights)), sum(heights)
    for panel, size, title, height in zip(panels, sizes, titles, heights, strict=True):
        paint_rows(axes(figure, left, top - height + 0.52, width, size.height), panel.lines, panel.axis, left - 0.05)
        figure.text(0.05, top - 0.04, **words(title), transform=figure.dpi_scale_trans, va="top", fontweight="bold")
        top -= height
    return figure


def paint_panel(ax: "Axes", panel: Panel) -> None:
    paint_rows(ax, panel.lines, panel.axis)
    if panel.title:
        ax.text(0, 1.02, **words(panel.title), transform=ax.transAxes, va="bottom", fontweight="bold")
