"""A flow diagram: stages down the page, those who leave to the right, and the groups at the foot."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from .canvas import GREY, INK, SIZE, WIDTH, axes, blank, inches, segments, words

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

ABREAST = 5  # groups that fit side by side
_LINE, _PAD, _GAP, _EDGE = 0.145, 0.07, 0.12, 0.02  # inches
_STAGE, _ASIDE = 2.5, 3.7
_MAX_LINES, _MAX_HEIGHT = 4, 8.2


@dataclass(frozen=True)
class Stage:
    """The lines of a box, and of the box for those who left since the stage before."""

    lines: tuple[str, ...]
    left: tuple[str, ...] = ()


@dataclass(frozen=True)
class Flow:
    stages: tuple[Stage, ...]
    groups: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True, kw_only=True)
class _Box:
    """`top` is measured down the page."""

    lines: tuple[str, ...]
    centre: float
    top: float
    width: float
    centred: bool

    @property
    def bottom(self) -> float:
        return self.top + len(self.lines) * _LINE + 2 * _PAD


def _broken(text: str, width: float) -> list[str]:
    """A line that would take too many loses its middle, since its counts are at its ends."""
    indent = "   " if text.startswith("•") else ""
    for letters in range(min(len(text), 120), 5, -1):
        lines = textwrap.wrap(text, letters, subsequent_indent=indent)
        if max(map(inches, lines)) <= width:
            return lines if len(lines) <= _MAX_LINES else [*lines[: _MAX_LINES - 2], f"{indent}…", lines[-1]]
    return [text]


def _box(texts: Sequence[str], centre: float, top: float, width: float, centred: bool = True) -> _Box:
    lines = tuple(line for text in texts for line in _broken(text, width - 2 * _PAD))
    return _Box(lines=lines, centre=centre, top=top, width=width, centred=centred)


def _laid_out(flow: Flow) -> tuple[list[_Box], list[tuple[float, float, float, float]]]:
    """The boxes, and arrows from x and y to x and y. One that ends at no box is a plain line."""
    spine = _EDGE + _STAGE / 2 if len(flow.stages) > 1 else WIDTH / 2
    boxes, arrows, foot = [], [], _EDGE
    for place, stage in enumerate(flow.stages):
        top = foot
        if place and not stage.left:
            top = foot + 2 * _GAP
            arrows.append((spine, foot, spine, top))
        elif place:
            aside = _box(stage.left, WIDTH - _EDGE - _ASIDE / 2, foot + _GAP / 2, _ASIDE, centred=False)
            middle, top = (aside.top + aside.bottom) / 2, aside.bottom + _GAP / 2
            boxes.append(aside)
            arrows += [(spine, foot, spine, top), (spine, middle, aside.centre - _ASIDE / 2, middle)]
        boxes.append(_box(stage.lines, spine, top, _STAGE))
        foot = boxes[-1].bottom
    if flow.groups:
        count, fork = len(flow.groups), foot + _GAP
        width = min((WIDTH - 2 * _EDGE - _GAP * (count - 1)) / count, _STAGE)
        first = _EDGE + width / 2 if len(flow.stages) > 1 else (WIDTH - (count - 1) * (width + _GAP)) / 2
        centres = [first + place * (width + _GAP) for place in range(count)]
        boxes += [_box(lines, x, fork + 1.5 * _GAP, width) for lines, x in zip(flow.groups, centres, strict=True)]
        arrows += [(spine, foot, spine, fork), (centres[0], fork, centres[-1], fork)]
        arrows += [(x, fork, x, fork + 1.5 * _GAP) for x in centres]
    return boxes, arrows


def _height(boxes: Sequence[_Box]) -> float:
    return max(box.bottom for box in boxes) + _EDGE


def paint_flow(ax: "Axes", flow: Flow) -> None:
    """On axes of any size: the letters shrink with the boxes."""
    from matplotlib.patches import Rectangle

    boxes, arrows = _laid_out(flow)
    height = _height(boxes)
    scale = min(ax.bbox.width / ax.figure.dpi / WIDTH, ax.bbox.height / ax.figure.dpi / height, 1.5)
    ax.set(xlim=(0, WIDTH), ylim=(height, 0))
    ax.set_axis_off()
    for box in boxes:
        left = box.centre - box.width / 2
        ax.add_patch(Rectangle((left, box.top), box.width, box.bottom - box.top, fill=False, edgecolor=INK, lw=0.7))
        x, align = (box.centre, "center") if box.centred else (left + _PAD, "left")
        for place, line in enumerate(box.lines):
            y = box.top + _PAD + (place + 0.75) * _LINE
            ax.text(x, y, **words(line, SIZE * scale), ha=align, va="baseline")
    if arrows:
        segments(ax, *zip(*arrows, strict=True), color=GREY, linewidth=0.8)
    tops, sides = {box.top for box in boxes if box.centred}, {box.centre - box.width / 2 for box in boxes}
    for _, start, x, y in arrows:
        if y in tops and y > start:
            ax.fill([x - 0.035, x + 0.035, x], [y - 0.07, y - 0.07, y], color=GREY, lw=0)
        elif x in sides and y == start:
            ax.fill([x - 0.07, x - 0.07, x], [y - 0.035, y + 0.035, y], color=GREY, lw=0)


def flow_figure(flow: Flow) -> "Figure":
    height = _height(_laid_out(flow)[0])
    scale = min(_MAX_HEIGHT / height, 1)
    figure = blank(WIDTH * scale, height * scale)
    paint_flow(axes(figure, 0, 0, WIDTH * scale, height * scale), flow)
    return figure
