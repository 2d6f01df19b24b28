"""Patterns of missing values, and the traces of the chains that impute them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ...data.arrays import Array
from .canvas import (
    BLUE,
    PALE,
    SERIES,
    SIZE,
    WIDTH,
    axes,
    blank,
    dress,
    inches,
    name_axes,
    scale,
    told_apart,
    words,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LINE, _TALLEST, _NAMES = 0.17, 7.5, 1.9  # inches


@dataclass(frozen=True, eq=False)
class Grid:
    """`missing` is variables by patterns. A last one of the `headings` may have no pattern, and sum the others."""

    labels: Sequence[str]
    headings: Sequence[str]
    missing: Array

    @property
    def names(self) -> list[str]:
        return told_apart(self.labels, _NAMES)

    @property
    def step(self) -> float:
        lines = max(name.count("\n") + 1 for name in self.names)
        return min(_LINE + 0.11 * (lines - 1), _TALLEST / len(self.labels))


def _name_ticks(ax: "Axes", which: str, names: Sequence[str], size: float = SIZE - 0.5) -> None:
    shown, family = [words(name)["s"] for name in names], words("".join(names))["fontfamily"]
    getattr(ax, f"set_{which}ticks")(np.arange(len(names)), shown, fontfamily=family, fontsize=size)


def paint_patterns(ax: "Axes", grid: Grid) -> None:
    dress(ax)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    for marked, color, marker, size in ((~grid.missing, PALE, "o", 3.5), (grid.missing, BLUE, "s", 8)):
        y, x = np.nonzero(marked)
        ax.plot(x, y, linestyle="none", marker=marker, color=color, markersize=min(size, 55 * grid.step))
    lines = max(name.count("\n") + 1 for name in grid.names)
    _name_ticks(ax, "y", grid.names, min(SIZE - 0.5, 62 * grid.step / lines))
    _name_ticks(ax, "x", grid.headings)
    ax.set(xlim=(-0.5, len(grid.headings) - 0.5), ylim=(len(grid.labels) - 0.5, -0.5))


def patterns_figure(grid: Grid) -> "Figure":
    left, height = max(map(inches, grid.names)) + 0.12, grid.step * len(grid.labels)
    width = len(grid.headings) * max(0.4, max(inches(text, SIZE - 0.5) for text in grid.headings) + 0.06)
    margin = max((WIDTH - left - width) / 2, 0.05)
    figure = blank(left + width + 2 * margin, height + 0.26 + 0.18 * any("\n" in text for text in grid.headings))
    paint_patterns(axes(figure, margin + left, 0.04, width, height), grid)
    return figure


def paint_traces(ax: "Axes", trace: Array, labels: tuple[str, str], is_share: bool) -> None:
    """A line for each chain."""
    dress(ax)
    cycles = np.arange(1, trace.shape[1] + 1)
    for place, chain in enumerate(trace):
        ax.plot(cycles, chain, color=SERIES[place % len(SERIES)][0], linewidth=0.6, alpha=0.7)
    margin = 0.05 * np.ptp(trace)
    scale(ax, "x", 1, len(cycles), most=min(5, len(cycles) - 1))
    scale(ax, "y", trace.min() - margin, trace.max() + margin, "percent" if is_share else "plain", most=4)
    name_axes(ax, *labels)
