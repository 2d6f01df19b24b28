"""Plain text, for a terminal."""

import textwrap
import unicodedata
from collections.abc import Iterator

from ..document import Bullets, Callout, Document, Heading, Paragraph, Table

WIDTH = 100


def render_text(document: Document) -> str:
    parts = []
    for block in document.blocks():
        match block:
            case Heading(text):
                parts.append(text)
            case Paragraph(text):
                parts.append(textwrap.fill(text, WIDTH))
            case Bullets(items):
                parts += [textwrap.fill(item, WIDTH, initial_indent="- ", subsequent_indent="  ") for item in items]
            case Callout(severity, title, text, advice):
                parts.append(
                    textwrap.fill(
                        f"{severity.capitalize()} [{title}] {text} {advice}",
                        WIDTH,
                        initial_indent="- ",
                        subsequent_indent="  ",
                        break_on_hyphens=False,
                    )
                )
            case Table():
                parts.append("\n".join(line.rstrip() for line in _table(block)))
    return "\n\n".join(parts)


def _width(text: str) -> int:
    return sum(
        0 if unicodedata.category(c) in ("Mn", "Cf") else 2 if unicodedata.east_asian_width(c) in "WF" else 1
        for c in text
    )


def _table(table: Table) -> Iterator[str]:
    rows = [("  " * (row.role in ("level", "reference")) + row.cells[0], *row.cells[1:]) for row in table.rows]
    body = [cells for cells, row in zip(rows, table.rows, strict=True) if row.role != "divider"]
    widths = [max(map(_width, column)) for column in zip(table.header, *body, strict=True)]

    def line(cells: tuple[str, ...]) -> str:
        gaps = (" " * (width - _width(text)) for text, width in zip(cells, widths, strict=True))
        return "  ".join(
            text + gap if place < table.text_columns else gap + text
            for place, (text, gap) in enumerate(zip(cells, gaps, strict=True))
        )

    yield table.caption
    if table.spans:
        edges = [sum(span for _, span in table.spans[:place]) for place in range(len(table.spans))]
        yield "  ".join(
            name.center(sum(widths[at : at + span]) + 2 * span - 2)
            for (name, span), at in zip(table.spans, edges, strict=True)
        )
    yield line(table.header)
    yield "-" * (sum(widths) + 2 * len(widths) - 2)
    yield from map(line, rows)
    yield from textwrap.wrap(table.note, WIDTH)
