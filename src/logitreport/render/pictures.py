"""Figures as bytes: the same whatever the user's matplotlib settings, and the same each time."""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from .. import fonts
from ..document import Figure

if TYPE_CHECKING:
    import matplotlib.figure

DPI = 300
_VECTOR: dict[str, Any] = {"svg": dict.fromkeys(("Date", "Creator", "Format", "Type")), "pdf": {"CreationDate": None}}
_RASTER: dict[str, Any] = {"png": {"compress_level": 1}, "tiff": {"compression": "tiff_lzw"}}
FORMATS = (*_RASTER, *_VECTOR)
_LOCK = threading.Lock()  # matplotlib's settings are global


class Pictures:
    """Each figure is built once, for every format that shows it."""

    def __init__(self) -> None:
        self._built: dict[Figure, matplotlib.figure.Figure] = {}
        self._inline: dict[Figure, str] = {}

    def svg(self, figure: Figure) -> str:
        """For use inside a page. Its text stays text, so the viewer's own fonts draw it."""
        if figure not in self._inline:
            text = self._saved(figure, "svg", outlines=False).decode()
            # The prologue has no place inside HTML, and every figure numbers its groups alike.
            self._inline[figure] = re.sub(r'(?<=>)\n\s*|(?<=<g) id="[^"]*"', "", text[text.index("<svg") :])
        return self._inline[figure]

    def files(self, figures: Sequence[Figure], suffix: str) -> list[bytes]:
        """Files that need no fonts. Pixels are compressed in a second thread while the next figure is drawn."""
        if suffix in _VECTOR:
            return [self._saved(figure, suffix) for figure in figures]
        with ThreadPoolExecutor(1) as pool:
            made = [pool.submit(self._compressed, figure, self._saved(figure, "rgba"), suffix) for figure in figures]
        return [each.result() for each in made]

    def _saved(self, figure: Figure, suffix: str, outlines: bool = True) -> bytes:
        stream = io.BytesIO()
        with _style(outlines, figure.number + figure.name):
            if figure not in self._built:
                self._built[figure] = figure.draw()
            if outlines:
                fonts.require("".join(_texts(self._built[figure])))
            self._built[figure].savefig(stream, format=suffix, dpi=DPI, metadata=_VECTOR.get(suffix))
        return stream.getvalue()

    def _compressed(self, figure: Figure, pixels: bytes, suffix: str) -> bytes:
        from PIL import Image

        width, stream = int(self._built[figure].get_figwidth() * DPI + 1e-8), io.BytesIO()
        image = Image.frombuffer("RGBA", (width, len(pixels) // 4 // width), pixels).convert("RGB")
        image.save(stream, suffix, dpi=(DPI, DPI), **_RASTER[suffix])
        return stream.getvalue()


@contextmanager
def _style(outlines: bool, salt: str) -> Iterator[None]:
    import matplotlib

    own: dict[Any, Any] = {
        "font.sans-serif": [fonts.BASE],
        "pdf.fonttype": 42,
        "svg.fonttype": "path" if outlines else "none",
        "svg.hashsalt": salt,
    }
    defaults = {
        name: value for name, value in dict.items(matplotlib.rcParamsDefault) if name not in ("backend", "interactive")
    }
    with _LOCK, matplotlib.rc_context(), warnings.catch_warnings():
        dict.update(matplotlib.rcParams, defaults | own)  # unchecked, which is several times as fast
        warnings.filterwarnings(
            "ignore", "Glyph|Matplotlib currently does not support"
        )  # fonts.require has a clearer word
        yield


def _texts(built: "matplotlib.figure.Figure") -> Iterator[str]:
    from matplotlib.text import Text

    return (text.get_text() for text in built.findobj(Text))
