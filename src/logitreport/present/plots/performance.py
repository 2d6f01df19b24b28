"""Plots of how the model performs."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ...data.arrays import Array
from .canvas import BLUE, GREY, INK, SERIES, SIZE, dress, key, name_axes, scale, segments, words

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def square_axes(ax: "Axes", high: float) -> list[Any]:
    dress(ax)
    for which in "xy":
        scale(ax, which, -0.015 * high, 1.015 * high, "percent")
    return list(ax.plot([0, high], [0, high], color=GREY, linewidth=0.7, linestyle=(0, (3, 2))))


def paint_roc(ax: "Axes", curve: pd.DataFrame, area: str, cutoff: str, point: tuple[float, float]) -> None:
    chance = square_axes(ax, 1)
    model = ax.plot(curve["false_positive_rate"].to_numpy(), curve["sensitivity"].to_numpy(), color=BLUE, linewidth=1.4)
    chosen = ax.plot(*point, "o", color=INK, markerfacecolor="white", markersize=5)
    key(ax, [*model, *chosen, *chance], [area, cutoff, "Chance"], "lower right")
    name_axes(ax, "1 − specificity", "Sensitivity")


def paint_calibration(ax: "Axes", groups: pd.DataFrame, curve: pd.DataFrame, labels: tuple[str, str]) -> None:
    top = max(groups[["expected", "observed", "conf_high"]].max().max(), curve.to_numpy(float).max(initial=0))
    handles, names = square_axes(ax, 1 if top > 0.7 else 1.05 * top), ["Ideal"]
    if len(curve):
        handles += ax.plot(curve["x"].to_numpy(), curve["y"].to_numpy(), color=BLUE, linewidth=1.4)
        names.append("Smoothed")
    if len(curve) and "conf_low" in curve:
        ax.fill_between(*curve[["x", "conf_low", "conf_high"]].to_numpy().T, color=BLUE, alpha=0.15, linewidth=0)
    x = groups["expected"].to_numpy()
    segments(ax, x, groups["conf_low"], x, groups["conf_high"], color=GREY, linewidth=0.6)
    handles += ax.plot(x, groups["observed"].to_numpy(), "o", color=INK, markerfacecolor="white", markersize=4)
    too_high = (groups["expected"] - groups["observed"]).max() > 0.3 * ax.get_xlim()[1]
    key(ax, handles, [*names, "Groups"], "upper left" if too_high else "lower right")
    name_axes(ax, *labels)


def paint_agreement(ax: "Axes", predicted: Array, observed: Array, label: str) -> None:
    dress(ax)
    low, high = min(predicted.min(), observed.min()), max(predicted.max(), observed.max())
    ax.plot(predicted, observed, "o", color=BLUE, markerfacecolor="none", markersize=3, markeredgewidth=0.5)
    ax.plot([low, high], [low, high], color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
    for which in "xy":
        scale(ax, which, low - 0.03 * (high - low), high + 0.03 * (high - low))
    name_axes(ax, f"Predicted: {label}", f"Observed: {label}")


def paint_decision_curve(ax: "Axes", curve: pd.DataFrame) -> None:
    dress(ax)
    x, top = curve["threshold"].to_numpy(), float(curve["everyone"].iloc[0])
    handles = []
    for y, (color, line, _) in zip((curve["model"], curve["everyone"], 0 * x), (*SERIES[:2], SERIES[3]), strict=True):
        handles += ax.plot(x, np.asarray(y), color=color, linestyle=line, linewidth=1.3)
    scale(ax, "x", 0, x[-1], "percent")
    scale(ax, "y", -0.15 * top, 1.1 * top)
    stays_high = curve["model"].iloc[len(x) // 2 :].max() > 0.7 * top
    below = (0.02 if top > 0.5 else 0.64, 0.16)  # on the roomier side of the line for everyone
    key(ax, handles, ["Act on the model", "Act on everyone", "Act on no one"], below if stays_high else "upper right")
    name_axes(ax, "Threshold probability", "Net benefit")


def paint_influence(ax: "Axes", rows: pd.DataFrame, first: int, last: int) -> None:
    dress(ax)
    x, y = rows["row"].to_numpy(), rows["cooks_distance"].fillna(0).to_numpy()
    segments(ax, x, 0, x, y, color=BLUE, linewidth=0.8)
    placed: list[float] = []
    for row, distance in zip(x[:3], y[:3], strict=True):
        if all(abs(row - other) > 0.07 * (last - first) for other in placed):
            ax.text(row, distance, **words(str(row), SIZE - 1), ha="center", va="bottom")
            placed.append(row)
    scale(ax, "x", first - 0.03 * (last - first), last + 0.03 * (last - first))
    scale(ax, "y", 0, 1.15 * y.max(), most=5)
    name_axes(ax, "Row of the data", "Cook's distance")
