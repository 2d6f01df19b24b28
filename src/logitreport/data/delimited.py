"""CSV and other delimited text. The first rows decide the layout; pandas then reads the body in one call."""

import codecs
import csv
import io
import itertools
import re
import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import InputError
from ..options import Options
from . import footer, layout, numbers
from .area import area_of
from .content import Content
from .guessed import with_guess
from .names import is_identifier
from .source import Source, check_size

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
_LARGE = 5_000_000  # bytes, above which reading in pieces and with several threads is faster
_NOT_TEXT = "The file is not text. Give it the suffix of its format, such as .xlsx or .sav, or pass encoding."
# A decimal that can be nothing else: neither thousands, as 2,523 can, nor a list of answers, as 1,2 can.
_DECIMAL = {
    ".": re.compile(r"(?![+-]?[1-9]\d{0,2}\.\d{3}$)[+-]?\d*\.\d+"),
    ",": re.compile(r"(?![+-]?[1-9]\d{0,2},\d{3}$|1?\d,1?\d$)[+-]?\d*,\d+"),
}
_DITTO = re.compile(r'(?<![^\t;,|\r\n]) *" *(?![^\t;,|\r\n])')


def read_delimited(content: Content, options: Options, verbatim: bool) -> Source:
    plain, quoted = content.scan()
    encoding = options.encoding or _encoding_of(content, plain)
    if encoding is None:
        raise InputError(_NOT_TEXT)
    try:
        encoding = codecs.lookup(encoding).name
        source = _read(content, quoted, encoding, options, verbatim)
    except (UnicodeError, LookupError) as error:
        raise InputError(
            f"The file cannot be read as {encoding} ({error}). Pass its encoding, such as 'cp1252'.", option="encoding"
        ) from None
    except (csv.Error, pd.errors.ParserError) as error:
        cause = str(error).split("C error: ")[-1].strip()
        raise InputError(
            f"The file's rows do not line up ({cause}). Look there for a stray separator or quote. If the table ends "
            "above that, pass table with its first and last rows, such as 1:120."
        ) from None
    if encoding.startswith(("utf", "ascii")):
        return source
    source = source.noting(f"The text was read as {encoding}; pass encoding if letters look wrong.")
    return source if options.encoding else with_guess(source)


def _encoding_of(content: Content, plain: bool) -> str | None:
    if plain and b"\0" not in content.read(0, 100):  # nothing to decide, and chardet would cost half the read
        return "utf-8"
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    return chardet.detect(content.read(), max_bytes=content.size + 1, encoding_era=era)["encoding"]


@dataclass(frozen=True, kw_only=True)
class _Records:
    """The file as the csv module sees it, which unlike pandas tells how many cells each row has."""

    content: Content
    encoding: str
    separator: str
    quoting: Literal[0, 3]

    def __iter__(self) -> Iterator[list[str]]:
        lines = _lines(self.content, self.encoding)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, quoting=self.quoting)

    def widest_at_end(self) -> int:
        """Notes under the table may hold more separators than its rows do."""
        last = self.content.read(max(self.content.size - 20_000, 0)).splitlines()[-4 * footer.DEPTH :]
        return max(line.count(self.separator.encode()) + 1 for line in last)


def _lines(content: Content, encoding: str) -> Iterator[str]:
    with io.TextIOWrapper(content.open(), encoding, newline="") as lines:
        yield lines.readline().removeprefix("\ufeff")
        yield from lines


def _read(content: Content, quoted: bool, encoding: str, options: Options, verbatim: bool) -> Source:
    area = area_of(options.table)
    text = cache(lambda: content.read().decode(encoding).removeprefix("\ufeff"))  # most large files never need it whole
    lines = list(itertools.islice(_lines(content, encoding), (area.top or 0) + layout.HEAD))
    _check_text("".join(lines)[:4000])
    quoting: Literal[0, 3] = csv.QUOTE_NONE if quoted and _quotes_are_dittos(text()) else csv.QUOTE_MINIMAL
    separator, head = _split(lines, area.top or 0, quoting)
    rows, head = _Records(content=content, encoding=encoding, separator=separator, quoting=quoting), head[: area.bottom]
    top = layout.top_of([row[area.columns] for row in head], area)
    body = head[top.body :]
    row_names = options.table is None and _has_row_names(head[top.header], body, separator, lines[top.body :])
    names = ("", *top.names) if row_names else top.names
    whole = len(head[top.header]) + row_names  # the cells of a row, with those beside the area
    width = max(whole, *map(len, body), rows.widest_at_end())
    check_size(0, width)

    shown = {mark: _showing(body, mark) for mark in _DECIMAL}
    european = separator == ";"
    commas = separator != "," and bool(shown[","] or (european and not shown["."]))
    mark = options.decimal or ("," if commas else ".")
    parsed_mark = "." if mark == separator else mark
    in_pieces = content.size > _LARGE
    if in_pieces:
        # Pieces may differ in type, and are typed later. The filter hides that from this module's calls alone, so
        # it can stay: taking it off again is not safe among threads.
        warnings.filterwarnings("ignore", category=pd.errors.DtypeWarning, module=re.escape(__name__))
    parse = partial(
        pd.read_csv,
        sep=separator,
        encoding=encoding,
        compression=None,
        header=None,
        low_memory=in_pieces,
        skiprows=top.body,
        nrows=area.bottom and area.bottom - top.body,
        quoting=quoting,
        skipinitialspace=separator == " " or any(f"{separator} " in line for line in lines),  # it is slow
        skip_blank_lines=False,
        decimal=parsed_mark,
        keep_default_na=False,
        na_values=[""] if verbatim else list(numbers.MISSING_MARKS),
        names=range(width + 1),
    )
    frame = parse(content.for_pandas(), dtype=str if verbatim else None)
    if not frame.index.equals(pd.RangeIndex(len(frame))):  # pandas makes an index of the cells that have no name
        raise csv.Error(f"row {top.body + 1} has more values than the header has names")

    def texts_of(places: list[int]) -> pd.DataFrame:
        # pandas picks columns only from as many as the rows have, so this starts at the row of names, which has all.
        again = parse(
            content.for_pandas(),
            dtype=str,
            usecols=places,
            names=range(max(places) + 1),
            index_col=False,
            low_memory=False,
            skiprows=top.header,
            nrows=len(frame) + top.body - top.header,
        )
        return again.iloc[top.body - top.header :].reset_index(drop=True)

    # The mark is chosen for speed and decides nothing: a column stays numbers only if its own cells bear the mark out.
    if parsed_mark != mark or (not options.decimal and (european or mark == ",")):
        unproven = [p for p in range(whole) if p not in shown[parsed_mark] and _has_mark(frame[p], parsed_mark, text())]
        if unproven:
            frame[unproven] = texts_of(unproven)
    places = range(area.left, area.left + len(names))
    source = Source(
        frame.iloc[:, places.start : places.stop],
        names,
        np.arange(top.body + 1, top.body + 1 + len(frame)),
        notes=("Numbers were read with decimal commas.",) if mark == "," and shown[","] and not shown["."] else (),
        european=european,
        settings={
            "separator": separator,
            "decimal": mark,
            "encoding": encoding,
            "quoting": quoting,
            "mixed": mark == "," and bool(shown["."]),
            **top.settings,
        },
        retype=cache(lambda place: texts_of([places[place]]).iloc[:, 0]),
    )
    if row_names:
        said = "Each row has one value more than there are names, so the first was skipped as a row name from R."
        source = layout.skipping(source, said, "If it is a column's name that is missing, add it to the file.")
    if quoting == csv.QUOTE_MINIMAL and quoted and max(map(text().count, "\r\n")) > top.body + len(frame) - 1:
        _check_quotes(rows, frame.iloc[:, :whole], top.body)
    source = layout.tidied(source, area, verbatim)
    beyond = frame.iloc[:, whole:].notna().to_numpy().any(axis=1)
    if beyond.any() and (beyond := beyond[source.frame.index]).any():
        raise InputError(
            f"Row {source.rows[np.argmax(beyond)]} has more values than the header has names ({whole}). "
            "Add the missing name, or put quotes around values that contain the separator."
        )
    named = max(place + 1 for place, name in enumerate(names) if name)
    expected = sum(max(len(row) - 1, 0) for row in head[: top.body]) + len(frame) * (area.left + named - 1)
    if source.cells(named - 1).hasnans and (quoted or text().count(separator) != expected):
        _check_short_rows(rows, range(top.body + 1, source.rows[-1] + 1), area.left + named)
    return source


def _check_text(start: str) -> None:
    """Any bytes decode as something. Text has few control characters, and a table has separators and line ends."""
    controls = len(re.findall(r"[\x00-\x08\x0e-\x19\x1c-\x1f]", start))
    plain = len(start.encode("ascii", errors="ignore"))
    if start.startswith(("%PDF-", "{\\rtf")) or 50 * controls > max(len(start), 50) or 50 * plain < len(start):
        raise InputError(_NOT_TEXT)


def _quotes_are_dittos(text: str) -> bool:
    """Whether every quote is a cell by itself, and so encloses nothing."""
    first = text.find('"')
    if first < 0 or not _DITTO.search(text, max(first - 3, 0), first + 5):
        return False
    return len(_DITTO.findall(text)) == text.count('"') and not re.search(r'"[\t;,|]"', text[first : first + 3])


def _has_row_names(names: list[str], body: list[list[str]], separator: str, lines: list[str]) -> bool:
    """R's write.table starts each row with a name of its own, and gives that column no heading."""
    rows = [row for row in body if row]
    if len(rows) < 2 or any(len(row) != len(names) + 1 for row in rows) or not any(row[-1] for row in rows):
        return False
    # Unquoted, the extra value may as well be the decimals after a comma, or a column whose name was forgotten.
    plausible = lines[0].startswith('"') or (separator != "," and not is_identifier(names[0]))
    return plausible and len({row[0] for row in rows}) == len(rows)


def _showing(body: list[list[str]], mark: str) -> set[int]:
    """The columns with a value that can only have this decimal mark."""
    return {i for row in body for i, cell in enumerate(row) if mark in cell and _DECIMAL[mark].fullmatch(cell.strip())}


def _has_mark(cells: pd.Series, mark: str, text: str) -> bool:
    """Whether pandas may have taken a mark in this column for a decimal one."""
    if cells.dtype == object:  # read in pieces, of which some may have become numbers
        return True
    return cells.dtype == float and (bool((cells % 1 > 0).any()) or (f"{mark}000" in text and cells.count() > 0))


def _check_quotes(rows: _Records, frame: pd.DataFrame, above: int) -> None:
    """A stray quote encloses all up to the next, so that whole rows become one cell."""
    for place in (place for place in frame if not pd.api.types.is_numeric_dtype(frame[place])):
        cells = frame[place].dropna().astype(str)
        for at, cell in cells[cells.str.contains(r"[\r\n]")].items():
            first, *inner, last = (line.count(rows.separator) for line in re.split(r"\r\n?|\n", cell))
            width = frame.shape[1]
            whole = inner.count(width - 1)
            closed = place + first == width - 1 and (last == place or whole) and 2 * whole >= len(inner)
            if closed and width > 1 and rows.separator != " " and (inner or first or last):
                raise InputError(
                    f'A quote (") in row {above + at + 1} is not closed until {len(inner) + 1:,} lines later, so the '
                    "rows between would be lost. Remove the stray quotes, or save the file again from a spreadsheet."
                )


def _check_short_rows(rows: _Records, numbers: range, width: int) -> None:
    """pandas fills a short row from the left, so a cell lost in the middle would shift the rest."""
    for number, row in enumerate(itertools.islice(rows, numbers.stop), 1):
        if 1 < len(row) < width and number in numbers and sum(map(bool, row)) > 1:
            raise InputError(
                f"Row {number} has fewer values ({len(row)}) than the header has names ({width}), so it is not clear "
                "which are missing. Add a separator for each empty cell, or save the file again from a spreadsheet."
            )


def _split(lines: list[str], top: int, quoting: Literal[0, 3]) -> tuple[str, list[list[str]]]:
    """The separator that gives the most rows one width. Unlike `csv.Sniffer`, this is not misled by titles."""
    tables = {
        mark: list(csv.reader(lines, delimiter=mark, skipinitialspace=True, quoting=quoting)) for mark in SEPARATORS
    }

    def agreement(mark: str) -> tuple[bool, bool, int]:
        widths = Counter(len(row) for row in tables[mark][top:] if row)
        width, rows = widths.most_common(1)[0] if widths else (0, 0)
        return width > 1 and mark != " ", width > 1, rows

    told = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
    best = told[1] if told and told[1] in tables else max(tables, key=agreement)
    if best == "," and not told and _has_names(tables[";"][top:]):
        best = ";"  # one decimal comma in each row also gives rows of one width
    if best == " " and not _is_spaced(tables[best][top:]):
        best = ","  # one column, with spaces in its values
    return best, tables[best]


def _has_names(rows: list[list[str]]) -> bool:
    """Whether most rows have one width, and the first of them has no comma."""
    width, count = (Counter(map(len, filter(None, rows))).most_common(1) or [(0, 0)])[0]
    return width > 1 and 2 * count > len(rows) and "," not in "".join(next(row for row in rows if len(row) == width))


def _is_spaced(rows: list[list[str]]) -> bool:
    """Whether nearly all rows have one number of words, as a table with a title and notes has."""
    widths = Counter(sum(map(bool, row)) for row in rows if row)
    return len(widths) < 3 or max(n for width, n in widths.items() if width > 1) > 0.9 * widths.total()
