"""Figures as bytes: the same whatever the user's matplotlib settings, and the same each time."""

import io
import re
import threading
import warnings
from typing import TYPE_CHECKING, Any

from .. import fonts
from ..document import Figure

if TYPE_CHECKING:
    import matplotlib.figure

FORMATS = ("svg", "pdf", "png", "tiff")
DPI = 300
_STYLE = {"font.sans-serif": [fonts.BASE], "pdf.fonttype": 42, "savefig.dpi": DPI}
_SAVING: dict[str, dict[str, Any]] = {
    "svg": {"metadata": {"Date": None, "Creator": None, "Format": None, "Type": None}},
    "pdf": {"metadata": {"CreationDate": None}},
    "png": {"pil_kwargs": {"compress_level": 2}},
    "tiff": {"pil_kwargs": {"compression": "tiff_lzw"}},
}
_LOCK = threading.Lock()  # matplotlib's settings are global


def picture(figure: Figure, suffix: str, outlines: bool = True) -> bytes:
    """An SVG without `outlines` leaves its text to the viewer's fonts; all else needs a font for every letter."""
    import matplotlib

    defaults = {name: value for name, value in dict.items(matplotlib.rcParamsDefault) if name not in ("backend", "interactive")}
    own = {"svg.fonttype": "path" if outlines else "none", "svg.hashsalt": figure.number + figure.name}
    with _LOCK, matplotlib.rc_context(), warnings.catch_warnings():
        dict.update(matplotlib.rcParams, defaults)  # unchecked, which is several times as fast
        matplotlib.rcParams.update({**_STYLE, **own})  # type: ignore[arg-type]
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        drawn, stream = figure.draw(), io.BytesIO()
        if outlines:
            fonts.require(_text(drawn))
        drawn.savefig(stream, format=suffix, **_SAVING[suffix])
    return stream.getvalue()


def _text(drawn: "matplotlib.figure.Figure") -> str:
    from matplotlib.text import Text

    return "".join(text.get_text() for text in drawn.findobj(Text))


class Pictures:
    """Each figure's SVG, drawn once for HTML and PDF together."""

    def __init__(self) -> None:
        self._drawn: dict[Figure, str] = {}

    def svg(self, figure: Figure) -> str:
        if figure not in self._drawn:
            self._drawn[figure] = inline_svg(figure)
        return self._drawn[figure]


def inline_svg(figure: Figure) -> str:
    text = picture(figure, "svg", outlines=False).decode()
    # The prologue has no place inside HTML, and every figure numbers its groups alike.
    return re.sub(r'(?<=>)\n\s*|(?<=<g) id="[^"]*"', "", text[text.index("<svg") :])
