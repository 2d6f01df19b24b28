"""Figures without pyplot, laid out by arithmetic: matplotlib's layout engines would double the drawing time."""

import textwrap
import unicodedata
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import fonts
from ...data.rounding import round_values
from ...direction import anchored
from .. import numbers

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH, SIZE = 6.5, 8.0  # inches; points
_LEFT = 0.66  # inches, for the ticks and label of a panel
INK, GREY, PALE, BLUE = "#1c2733", "#6b7683", "#c9d0d8", "#0b5c96"
# Okabe and Ito's colours, each with a line and a marker of its own.
SERIES = (
    (BLUE, "-", "o"),
    ("#d55e00", "--", "s"),
    ("#007a5a", "-.", "^"),
    (INK, ":", "D"),
    ("#b0578a", (0, (6, 1, 1, 1, 1, 1)), "v"),
    ("#b07a00", (0, (1, 2.5)), "P"),
)
Painter = Callable[["Axes"], None]


def words(text: str, size: float = SIZE, color: str = INK) -> dict[str, Any]:
    """The arguments that draw any user's text as it stands. Two bare dollar signs would start a formula."""
    shown = anchored(text).replace("$", r"\$")
    return {"s": shown, "fontfamily": fonts.families(text), "fontsize": size, "color": color}


def inches(text: str, size: float = SIZE) -> float:
    """A generous guess at the width of the longest line."""
    widths = (
        sum(
            1.05
            if unicodedata.east_asian_width(c) in "WF" or c in "MWmw%@"
            else 0.36
            if c in " .,:;il()'|"
            else 0.72
            if c.isupper()
            else 0.63
            for c in line
        )
        for line in text.split("\n")
    )
    return max(widths) * size / 72


def wrapped(text: str, width: float, lines: int = 2) -> str:
    """Text that is too long loses its middle, since its end holds the unit, the scale or the level."""
    if inches(text) <= width:
        return text
    letters = max(int(len(text) * width / inches(text)), 4)
    broken = textwrap.wrap(text, letters)
    return "\n".join(broken if len(broken) <= lines else [*broken[: lines - 1], "…" + text[1 - letters :].lstrip()])


def told_apart(texts: Sequence[str], width: float) -> list[str]:
    """Names wrapped to as many lines as it takes for no two to read alike."""
    for lines in range(2, max(map(len, texts))):
        shown = [wrapped(text, width, lines) for text in texts]
        if len(set(shown)) == len(set(texts)):
            return shown
    return list(texts)


def blank(width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    return Figure((width, height), facecolor="white")


def axes(figure: "Figure", left: float, bottom: float, width: float, height: float) -> "Axes":
    across, up = figure.get_size_inches()
    return figure.add_axes((left / across, bottom / up, width / across, height / up))


def dress(ax: "Axes") -> None:
    for side, spine in ax.spines.items():
        spine.set(visible=side in ("left", "bottom"), color=GREY, linewidth=0.6)
    ax.tick_params(labelsize=SIZE - 0.5, color=GREY, labelcolor=INK, width=0.6, length=2.5, pad=2)


def scale(ax: "Axes", which: str, low: float, high: float, style: str = "plain", most: int = 6) -> None:
    """Set an axis's limits and round ticks. The style is "plain", "percent" or "log"."""
    from matplotlib.ticker import NullLocator

    if not high > low:
        low, high = (low / 2, low * 2) if style == "log" else (low - 0.5, low + 0.5)
    axis = getattr(ax, which + "axis")
    if style == "log":
        getattr(ax, f"set_{which}scale")("log")
        axis.set_minor_locator(NullLocator())
    ticks = _log_ticks(low, high, most) if style == "log" else _even_ticks(low, high, most)
    axis.set_ticks(ticks, [_tick(100 * t) + "%" if style == "percent" else _tick(t) for t in ticks])
    getattr(ax, f"set_{which}lim")(low, high)


def _tick(tick: float) -> str:
    """With every digit: a rounded label would name another place on the axis."""
    digits = len(f"{abs(tick):.11e}".partition("e")[0].replace(".", "").rstrip("0"))
    if abs(tick) >= 1e7:
        return numbers.scientific(tick, max(digits, 2))
    return numbers.value(tick) if digits <= 4 else numbers.significant(tick, digits)


def _even_ticks(low: float, high: float, most: int) -> Any:
    """One tick alone gives no scale."""
    ticks = round_values(low, high, most)
    return ticks if len(ticks) > 1 else round_values(low, high, 2 * most)


def _log_ticks(low: float, high: float, most: int) -> Any:
    if high / low < 5:  # which may hold only one of 1, 2, 5 and 10
        return _even_ticks(low, high, most)
    powers = np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1)
    for every, steps in ((1, (1, 2, 5)), (1, (1, 3)), *((every, (1,)) for every in range(1, 9))):
        ticks = np.outer(10.0 ** powers[powers % every == 0], steps).ravel()
        ticks = ticks[(ticks >= low) & (ticks <= high)]
        if len(ticks) <= most + 1:
            break
    return ticks


def name_axes(ax: "Axes", x: str = "", y: str = "") -> None:
    """Labels at fixed distances, which spares matplotlib from measuring every tick."""
    across, up = ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi
    ticks = max((inches(tick.get_text(), SIZE - 0.5) for tick in ax.get_yticklabels()), default=0) if y else 0
    for axis, text, room, place in (
        (ax.xaxis, x, across + 0.2, (0.5, -0.22 / up)),
        (ax.yaxis, y, up + 0.3, (-(ticks + 0.1) / across, 0.5)),
    ):
        style = words(wrapped(text, room))
        axis.set_label_text(style.pop("s"), **style)
        axis.set_label_coords(*place)
    ax.set_title("", y=1)  # a title at no fixed height has all ticks measured again


def key(ax: "Axes", handles: Sequence[Any], labels: Sequence[str], where: Any = "best", title: str = "") -> None:
    styles = [words(text, SIZE - 0.5) for text in (wrapped(title, 1.7), *told_apart(labels, 1.7))]
    font = {"family": fonts.families(title + "".join(labels)), "size": SIZE - 0.5}
    legend = ax.legend(
        handles,
        [style["s"] for style in styles[1:]],
        loc=where,
        title=styles[0]["s"] or None,
        prop=font,
        title_fontproperties=font,
        alignment="left",
        labelcolor=INK,
        edgecolor="none",
        framealpha=0.8,
        borderpad=0.3,
    )
    legend.set_zorder(1.5)  # over bands, but under lines and markers, which it must not hide


def segments(ax: "Axes", x0: Any, y0: Any, x1: Any, y1: Any, **style: Any) -> None:
    """Many line segments as one artist."""
    x0, y0, x1, y1 = np.broadcast_arrays(*(np.asarray(each, dtype=float) for each in (x0, y0, x1, y1)))
    gap = np.full(x0.shape, np.nan)
    ax.plot(np.ravel([x0, x1, gap], "F"), np.ravel([y0, y1, gap], "F"), solid_capstyle="butt", **style)


def panels(painters: Sequence[Painter], height: float = 1.65, square: bool = False, wide: bool = False) -> "Figure":
    """A grid of up to three plots across. One alone fits a phone or a journal's column, unless it is `wide`."""
    across = len(painters) if len(painters) < 3 else 2 if len(painters) == 4 else 3
    down = -(-len(painters) // across)
    total = WIDTH if across > 1 or wide else 2.9 if square else 3.65
    width = total / across - _LEFT - 0.14
    height = width if square else height * {1: 1.15, 2: 1, 3: 0.9}[across]
    figure = blank(total, down * (height + 0.64))
    for place, paint in enumerate(painters):
        row, column = divmod(place, across)
        paint(axes(figure, column * total / across + _LEFT, (down - 1 - row) * (height + 0.64) + 0.54, width, height))
    return figure
