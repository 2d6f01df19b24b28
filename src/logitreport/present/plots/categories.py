"""Plots of the shares of several categories. Neighbours differ in lightness, so they survive greyscale."""

import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ... import fonts
from ...data.arrays import Array
from .. import numbers
from .canvas import (
    GREY,
    INK,
    SERIES,
    SIZE,
    WIDTH,
    axes,
    blank,
    dress,
    inches,
    name_axes,
    scale,
    segments,
    told_apart,
    words,
    wrapped,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LIGHT, _MIDDLE, _DARK = (0.92, 0.95, 0.98), (0.38, 0.62, 0.81), (0.03, 0.17, 0.32)
_LUMINANCE = np.array([0.3, 0.59, 0.11])
_PAGE = 5.2  # inches of bars that fit one
_SHADES = 5  # that the eye can match with a key
_BAR, _TEXT, _SMALL = 0.4, 0.135, SIZE - 1  # inches; inches for a line; points


@dataclass(frozen=True)
class Key:
    """The names of the categories, as shaded areas or else as `lines`. Only `ordered` ones run from light to dark."""

    title: str
    names: Sequence[str]
    lines: bool = False
    ordered: bool = True

    @property
    def tags(self) -> list[str]:
        """What is written on each area: its name if all are short, and a letter if the shades are too many."""
        if max(map(len, self.names)) <= 3:
            return list(self.names)
        lettered = len(self.names) > (_SHADES if self.ordered else 2)
        return list(string.ascii_uppercase[: len(self.names)]) if lettered else [""] * len(self.names)

    def shade(self, place: int) -> Array:
        from matplotlib.colors import to_rgb

        if self.ordered:
            ramp = np.transpose((_LIGHT, _MIDDLE, _DARK))
            return np.array([np.interp(place / (len(self.names) - 1), (0, 0.5, 1), own) for own in ramp])
        return np.asarray(1 - (1 - np.array(to_rgb(SERIES[place % len(SERIES)][0]))) * (0.45 if place % 2 else 1))

    def ink(self, place: int) -> str:
        return "white" if self.shade(place) @ _LUMINANCE < 0.5 else INK

    def entries(self, width: float) -> list[str]:
        tagged = (
            f"{tag}: {name}" if tag not in ("", name) else name for tag, name in zip(self.tags, self.names, strict=True)
        )
        return told_apart(list(self.names if self.lines else tagged), width)

    def handles(self) -> list[Any]:
        from matplotlib.lines import Line2D
        from matplotlib.patches import Patch

        if self.lines:
            styles: Sequence[Any] = SERIES[: len(self.names)]
            return [Line2D([], [], color=color, linestyle=line, linewidth=1.4) for color, line, _ in styles]
        return [Patch(facecolor=tuple(self.shade(at)), edgecolor=GREY, linewidth=0.4) for at in range(len(self.names))]


def paint_key(ax: "Axes", key: Key, width: float, **place: Any) -> float:
    """In rows that read across, within this width. It returns the height that it takes; both are in inches."""
    entries, handles = key.entries(min(width - 0.7, 2.6)), key.handles()
    across = int(np.clip(width // (max(inches(entry, SIZE - 0.5) for entry in entries) + 0.5), 1, len(entries)))
    order = sorted(range(len(entries)), key=lambda at: at % across)  # matplotlib fills columns first
    font, title = (
        {"family": fonts.families(key.title + "".join(entries)), "size": SIZE - 0.5},
        wrapped(key.title, width),
    )
    legend = ax.legend(
        [handles[at] for at in order],
        [words(entries[at])["s"] for at in order],
        ncols=across,
        title=words(title)["s"],
        prop=font,
        title_fontproperties=font,
        labelcolor=INK,
        frameon=False,
        columnspacing=1.2,
        handlelength=2.4 if key.lines else 1.4,
        borderaxespad=0,
        **place,
    )
    legend.set_zorder(1.5)
    for text in (legend.get_title(), *legend.get_texts()):
        text.set_linespacing(1.1)  # or the height would follow the font, which each format chooses later
    return 1.06 * float(legend.get_window_extent().height / ax.figure.dpi)


def with_key(draw: Callable[[], "Figure"], key: Key) -> "Figure":
    """The figure, lengthened to hold one key beneath all of its panels."""
    figure = draw()
    width, height = figure.get_size_inches()
    more = paint_key(
        figure.axes[0], key, width - 0.2, loc="lower center", bbox_to_anchor=(0.5, 0), bbox_transform=figure.transFigure
    )
    figure.set_size_inches(width, height + more)
    for ax in figure.axes:
        left, bottom, across, up = ax.get_position().bounds
        ax.set_position((left, (bottom * height + more) / (height + more), across, up * height / (height + more)))
    return figure


@dataclass(frozen=True, eq=False)
class Bar:
    """One without `shares` is a heading."""

    label: str
    shares: Array | None = None


def _labels(bars: Sequence[Bar]) -> list[str]:
    return [wrapped(bar.label, 6.2 if bar.shares is None else 1.8, 2 if bar.shares is None else 6) for bar in bars]


def _heights(bars: Sequence[Bar]) -> Array:
    texts = (_TEXT * (label.count("\n") + 1.7) for label in _labels(bars))
    return np.array([text if bar.shares is None else max(text, _BAR) for bar, text in zip(bars, texts, strict=True)])


def bar_pages(bars: Sequence[Bar]) -> list[list[Bar]]:
    """Figures that each fit a page, repeating a heading whose bars run on."""
    sheets, used, heading = [list[Bar]()], 0.0, bars[0]
    for bar, height in zip(bars, _heights(bars), strict=True):
        if used + height + 2 * _BAR * (bar.shares is None) > _PAGE:
            sheets.append([] if bar.shares is None else [Bar(f"{heading.label} (continued)")])
            used = 0
        heading = bar if bar.shares is None else heading
        sheets[-1].append(bar)
        used += height
    return sheets


def bars_figure(bars: Sequence[Bar], key: Key, x_label: str) -> "Figure":
    named = (inches(label) for label, bar in zip(_labels(bars), bars, strict=True) if bar.shares is not None)
    left, height = max(named) + 0.3, float(_heights(bars).sum())
    figure = blank(WIDTH, height + 0.58)
    paint_bars(axes(figure, left, 0.5, WIDTH - left - 0.25, height), bars, key, x_label, margin=left - 0.05)
    return with_key(lambda: figure, key)


def paint_bars(ax: "Axes", bars: Sequence[Bar], key: Key, x_label: str, margin: float = 0) -> None:
    """Lines join each boundary to the same one in the next bar. Headings start `margin` inches to the left."""
    dress(ax)
    heights, width, before = _heights(bars), ax.bbox.width / ax.figure.dpi, None
    ax.spines["left"].set_visible(False)
    ax.set(yticks=[], ylim=(heights.sum(), 0))
    scale(ax, "x", 0, 1, "percent")
    for bar, label, y in zip(bars, _labels(bars), np.cumsum(heights) - heights / 2, strict=True):
        if bar.shares is None:
            ax.text(-margin / width, y, **words(label), va="center", fontweight="bold")
        else:
            ax.text(-0.08 / width, y, **words(label), ha="right", va="center", linespacing=1.1)
        if bar.shares is None or np.isnan(bar.shares).any():
            before = None
            if bar.shares is not None:
                ax.text(0.01, y, **words("not estimable", color=GREY), va="center")
            continue
        edges, half = np.append(0, np.cumsum(bar.shares)), 0.37 * _BAR
        for place, (start, share) in enumerate(zip(edges, bar.shares, strict=False)):
            _area(ax, np.array([start, start + share]), np.full(2, y - half), np.full(2, y + half), key.shade(place))
            fitting = (
                text for text in (key.tags[place], numbers.percent(share, 0)) if inches(text, _SMALL) < share * width
            )
            _write(ax, start + share / 2, y, "\n".join(fitting).strip(), key.ink(place))
        if before:
            segments(ax, before[0][1:-1], before[1] + half, edges[1:-1], y - half, color=GREY, linewidth=0.4)
        before = edges, y
    name_axes(ax, x_label)


def _area(ax: "Axes", x: Array, low: Array, high: Array, shade: Array) -> None:
    ax.fill(np.append(x, x[::-1]), np.append(low, high[::-1]), facecolor=tuple(shade), edgecolor=INK, linewidth=0.35)


def _write(ax: "Axes", x: float, y: float, text: str, ink: str) -> None:
    if text:
        ax.text(x, y, **words(text, _SMALL, ink), ha="center", va="center", linespacing=1)


def paint_stack(ax: "Axes", x: Array, shares: Array, key: Key, labels: tuple[str, str]) -> None:
    """`shares` is categories by values of x. The first is at the bottom, and each is tagged where it is thickest."""
    dress(ax)
    width, height = ax.bbox.width / ax.figure.dpi, ax.bbox.height / ax.figure.dpi
    scale(ax, "y", 0, 1, "percent")
    scale(ax, "x", x[0], x[-1], most=max(int(width * 2.6), 4))
    tops, inner = np.cumsum(shares, axis=0), np.abs(x - (x[0] + x[-1]) / 2) <= 0.42 * np.ptp(x)
    for place, (own, top) in enumerate(zip(shares, tops, strict=True)):
        _area(ax, x, top - own, top, key.shade(place))
        at = int(np.argmax(np.nan_to_num(own) * inner))
        if own[at] * height > 0.1:
            _write(ax, x[at], top[at] - own[at] / 2, key.tags[place], key.ink(place))
    name_axes(ax, *labels)
