"""The ROC curve of one marker, with its cutoffs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pandas as pd

from .canvas import BLUE, GREY, SERIES, SIZE, inches, key, name_axes, words
from .performance import square_axes

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Mark = tuple[str, float, float]  # its text, 1 − specificity and sensitivity


def paint_marker(ax: "Axes", curve: pd.DataFrame, chosen: Sequence[Mark], others: Sequence[Mark], title: str) -> None:
    """The `chosen` are named in the key. The `others` are labelled on the curve, where there is room."""
    square_axes(ax, 1)
    ax.plot(curve["false_positive_rate"].to_numpy(), curve["sensitivity"].to_numpy(), color=BLUE, linewidth=1.4)
    handles, taken = [], [(x, y) for _, x, y in chosen]
    for (_, x, y), (color, _, shape), size in zip(chosen, SERIES[1:], (6, 5), strict=False):
        handles += ax.plot(x, y, shape, color=color, markerfacecolor="white", markersize=size)
    for text, x, y in others:
        width = inches(text, SIZE - 1) / 2
        if x + width < 1 and y > 0.3 and all(abs(x - a) > width + 0.02 or abs(y - b) > 0.06 for a, b in taken):
            ax.plot(x, y, "o", color=BLUE, markersize=2.5)
            ax.text(x + 0.015, y - 0.015, **words(text, SIZE - 1, GREY), ha="left", va="top")
            taken.append((x, y))
    key(ax, handles, [text for text, _, _ in chosen], "lower right", title)
    name_axes(ax, "1 − specificity", "Sensitivity")
