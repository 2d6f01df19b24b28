"""The groups' own effects in rank order: a caterpillar plot."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from .canvas import BLUE, GREY, PALE, dress, name_axes, scale, segments

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_GROUPS = 300  # that are drawn


def evenly_ranked(effects: pd.DataFrame) -> pd.DataFrame:
    """The first, the last, and as many between them as can be told apart."""
    return effects.iloc[np.linspace(0, len(effects) - 1, min(len(effects), MAX_GROUPS)).round().astype(int)]


def paint_effects(ax: "Axes", effects: pd.DataFrame, labels: tuple[str, str]) -> None:
    dress(ax)
    rank, low, high = (effects[name].to_numpy() for name in ("rank", "conf_low", "conf_high"))
    few, margin = len(effects) <= 60, 0.04 * (high.max() - low.min())
    segments(ax, rank, low, rank, high, color=GREY if few else PALE, linewidth=0.7)
    ax.axhline(0, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
    ax.plot(rank, effects["effect"].to_numpy(), "o", color=BLUE, markersize=3.5 if few else 1.8, markeredgewidth=0)
    beside = max(0.5, 0.01 * rank[-1])
    scale(ax, "x", 1 - beside, rank[-1] + beside, most=min(6, len(rank)))
    scale(ax, "y", min(low.min(), 0) - margin, max(high.max(), 0) + margin)
    name_axes(ax, *labels)
