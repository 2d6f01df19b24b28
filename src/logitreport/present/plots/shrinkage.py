"""Plots of a penalty's path, and of the stability of predictions."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ...data.arrays import Array
from .canvas import BLUE, GREY, INK, PALE, SERIES, WIDTH, axes, blank, dress, key, name_axes, scale, segments

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

NAMED = len(SERIES)
_DASHED = {"color": GREY, "linewidth": 0.7, "linestyle": (0, (3, 2))}


def _frame(ax: "Axes", strengths: Array, chosen: float, values: Array, label: str) -> None:
    dress(ax)
    ax.axvline(chosen, **_DASHED)  # type: ignore[arg-type]
    scale(ax, "x", min(strengths.min(), chosen) / 1.2, max(strengths.max(), chosen) * 1.2, "log", most=4)
    scale(ax, "y", values.min() - 0.05 * np.ptp(values), values.max() + 0.05 * np.ptp(values))
    name_axes(ax, "Strength of the penalty, λ (log scale)", label)


def paint_path(
    ax: "Axes", strengths: Array, slopes: Array, chosen: float, named: Sequence[tuple[int, str]], beside: bool = False
) -> None:
    """`slopes` is strengths by columns. Those that are not `named` are grey."""
    _frame(ax, strengths, chosen, np.append(slopes, 0), "Coefficient for one SD")
    rest = np.delete(slopes, [place for place, _ in named], axis=1)
    if rest.size:  # as one artist, since there may be hundreds
        gapped = np.vstack([rest, np.full(rest.shape[1], np.nan)])
        ax.plot(np.tile(np.append(strengths, np.nan), rest.shape[1]), gapped.ravel("F"), color=PALE, linewidth=0.7)
    handles = [
        ax.plot(strengths, slopes[:, place], color=color, linestyle=line, linewidth=1.3)[0]
        for (place, _), (color, line, _) in zip(named, SERIES, strict=False)
    ]
    key(ax, handles, [name for _, name in named], (1.03, 0) if beside else "best")


def path_figure(paint: Callable[..., None]) -> "Figure":
    figure = blank(WIDTH, 2.9)
    paint(axes(figure, 0.75, 0.54, 3.4, 2.25), beside=True)
    return figure


def paint_tuning(ax: "Axes", tried: pd.DataFrame, chosen: float, label: str) -> None:
    x, y, error = (tried[name].to_numpy() for name in ("strength", "deviance", "std_error"))
    ends = np.append(y - error, (y + error)[::-1])
    _frame(ax, x, chosen, ends, label)
    ax.fill(np.append(x, x[::-1]), ends, color=BLUE, alpha=0.18, linewidth=0)
    ax.plot(x, y, color=BLUE, linewidth=1.4)


def paint_stability(ax: "Axes", ranges: pd.DataFrame, what: str, percent: bool) -> None:
    dress(ax)
    x, low, high = (ranges[name].to_numpy() for name in ("prediction", "low", "high"))
    least, most = 0.0 if percent else ranges.to_numpy().min(), ranges.to_numpy().max()
    most = 1.0 if percent and most > 0.7 else most
    for which in "xy":
        margin = 0.02 * (most - least)
        scale(ax, which, least - margin, most + margin, "percent" if percent else "plain")
    segments(ax, x, low, x, high, color=BLUE, linewidth=0.7, alpha=0.45)
    ax.plot([least, most], [least, most], **(_DASHED | {"color": INK}))  # type: ignore[arg-type]
    name_axes(ax, f"{what} from the model", f"{what} from the resamples")
