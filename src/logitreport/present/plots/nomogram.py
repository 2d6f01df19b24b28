"""The nomogram: rulers for points, each predictor, the total and the prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from .canvas import INK, SIZE, WIDTH, axes, blank, inches, segments, words, wrapped

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TICK = SIZE - 1.5


@dataclass(frozen=True)
class Ruler:
    """Positions run from 0 to 100. Marks come in order of importance, since crowded ones are left out."""

    label: str
    start: float
    end: float
    marks: Sequence[tuple[float, str]]


def nomogram_figure(rulers: Sequence[Ruler]) -> "Figure":
    names = [wrapped(ruler.label, 1.6) for ruler in rulers]
    left = max(map(inches, names)) + 0.45
    width, height = WIDTH - left - 0.35, min(0.42, 8 / len(rulers)) * len(rulers)
    figure = blank(WIDTH, height + 0.1)
    ax = axes(figure, left, 0.05, width, height)
    ax.set(xlim=(0, 100), ylim=(len(rulers) - 0.5, -0.5))
    ax.set_axis_off()
    ax.set_title("", y=1)
    strokes: list[tuple[float, float, float, float]] = []
    for y, (ruler, name) in enumerate(zip(rulers, names, strict=True)):
        ax.text(-100 * (left - 0.05) / width, y, **words(name), va="center")
        strokes.append((ruler.start, y, ruler.end, y))
        taken: dict[int, list[tuple[float, float]]] = {-1: [], 1: []}
        for x, mark in ruler.marks:
            text = wrapped(mark, 0.8, 1)
            half = 100 * (inches(text, _TICK) + 0.04) / width / 2
            side = next((s for s in taken if all(abs(x - other) > half + room for other, room in taken[s])), None)
            if side is not None and np.isfinite(x):
                taken[side].append((x, half))
                strokes.append((x, y, x, y + 0.1 * side))
                ax.text(x, y + 0.13 * side, **words(text, _TICK), ha="center", va="bottom" if side < 0 else "top")
    segments(ax, *np.transpose(strokes), color=INK, linewidth=0.7, clip_on=False)
    return figure
