"""Several models' curves on one pair of axes. Each has a line and a marker of its own, so colour is not needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from .canvas import GREY, SERIES, Painter, axes, blank, dress, key, name_axes, scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_SIDE, _BESIDE = 2.9, (1.04, 0)


def overlaid_figure(paint: Painter) -> "Figure":
    """With room for the key beside the plot, where it hides no curve."""
    figure = blank(_SIDE + 2.7, _SIDE + 0.64)
    paint(axes(figure, 0.66, 0.54, _SIDE, _SIDE))
    return figure


def _curves(ax: "Axes", curves: Sequence[pd.DataFrame], x: str, y: str, joined: bool = True) -> list[Any]:
    handles = []
    for place, curve in enumerate(curves):
        color, line, marker = SERIES[place % len(SERIES)]
        few = not joined and len(curve) < 11
        handles += ax.plot(
            curve[x].to_numpy(float),
            curve[y].to_numpy(float),
            color=color,
            linestyle="none" if few else line,
            linewidth=1.2,
            marker=marker,
            markersize=3.8,
            markerfacecolor=color if place < len(SERIES) else "white",
            markevery=None if few else (0.2 * (place + 1) / (len(curves) + 1), 0.2),  # staggered along the lines
        )
    return handles


def _diagonal(ax: "Axes", high: float) -> list[Any]:
    dress(ax)
    for which in "xy":
        scale(ax, which, -0.015 * high, 1.015 * high, "percent")
    return list(ax.plot([0, high], [0, high], color=GREY, linewidth=0.6))


def paint_rocs(ax: "Axes", curves: Sequence[pd.DataFrame], names: Sequence[str]) -> None:
    chance = _diagonal(ax, 1)
    key(ax, [*_curves(ax, curves, "false_positive_rate", "sensitivity"), *chance], [*names, "Chance"], _BESIDE)
    name_axes(ax, "1 − specificity", "Sensitivity")


def paint_calibrations(ax: "Axes", curves: Sequence[pd.DataFrame], names: Sequence[str]) -> None:
    top = max(curve.to_numpy(float).max() for curve in curves)
    ideal = _diagonal(ax, 1 if top > 0.7 else 1.05 * top)
    key(ax, [*_curves(ax, curves, "x", "y", joined=False), *ideal], [*names, "Ideal"], _BESIDE)
    name_axes(ax, "Predicted probability", "Observed proportion")


def paint_decision_curves(ax: "Axes", curves: Sequence[pd.DataFrame], names: Sequence[str]) -> None:
    dress(ax)
    x, everyone = (curves[0][name].to_numpy() for name in ("threshold", "everyone"))
    scale(ax, "x", 0, x[-1], "percent")
    scale(ax, "y", -0.15 * everyone[0], 1.1 * everyone[0])
    defaults = ax.plot(x, everyone, color=GREY, linewidth=0.6)
    defaults += ax.plot(x, np.zeros(len(x)), color=GREY, linewidth=0.6, linestyle=(0, (3, 2)))
    handles = [*_curves(ax, curves, "threshold", "model"), *defaults]
    key(ax, handles, [*names, "Act on everyone", "Act on no one"], _BESIDE)
    name_axes(ax, "Threshold probability", "Net benefit")
