"""Column widths for a page, shared by PDF and Word."""

import unicodedata

from ..document import Table

SIZE = 9.0  # points, of a table's text
_PADDING = 9.0


def _length(text: str) -> float:
    """Points in a Times-like face."""
    ems = (
        1.0
        if unicodedata.east_asian_width(c) in "WF" or c in "%∞mMW"
        else 0.3
        if c in " .,:;()/ilt"
        else 0.7
        if c.isupper()
        else 0.52
        for c in text
    )
    return SIZE * sum(ems)


def fitted(table: Table, room: float) -> tuple[list[float], float]:
    """Each column's width in points, and the size of text. Numbers keep to one line; words take what is left."""
    body = [row for row in table.rows if row.role != "divider"]
    wanted, roomy = [], []
    for place, name in enumerate(table.header):
        cells = (
            _length(row.cells[place]) * (1.08 if row.role == "heading" else 1)
            + 10 * (place == 0 and row.role in ("level", "reference"))
            for row in body
        )
        wanted.append(_PADDING + max(*cells, *(1.1 * _length(word[:24]) for word in name.split()), 0, 0))
        roomy.append(max(wanted[-1], _PADDING + 1.1 * _length(name)))
    if sum(roomy) <= room:
        total = room if sum(roomy) > 0.55 * room or len(roomy) > 4 else 0.7 * room
        return [width + (total - sum(roomy)) / len(roomy) for width in roomy], SIZE
    if sum(wanted) <= room:
        share = (room - sum(wanted)) / (sum(roomy) - sum(wanted))
        return [least + share * (most - least) for least, most in zip(wanted, roomy, strict=True)], SIZE
    words, numbers = wanted[: table.text_columns], wanted[table.text_columns :]
    left = max(room - sum(numbers), min(sum(words), 0.24 * room))
    squeeze = (room - left) / sum(numbers) if numbers else 1
    shares = [width**0.7 for width in words]
    return [left * share / sum(shares) for share in shares] + [width * squeeze for width in numbers], max(
        SIZE * squeeze, 7
    )
