"""Open whatever was given as data."""

import importlib
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from ..errors import InputError, clipped
from ..options import Options
from .area import area_of
from .content import Content
from .delimited import read_delimited
from .layout import tidied
from .packed import PACKED, unpacked
from .source import Source, Upload, check_size

Data: TypeAlias = pd.DataFrame | str | os.PathLike[str] | Upload
MAX_BYTES = 4_000_000_000
# Each reader is imported only for its own files, since the libraries behind them are slow to load.
READERS = {
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), ("sheets", "read_workbook")),
    **dict.fromkeys((".sav", ".zsav"), ("labelled", "read_spss")),
    ".por": ("labelled", "read_portable"),
    ".dta": ("labelled", "read_stata"),
    ".sas7bdat": ("labelled", "read_sas"),
    ".xpt": ("labelled", "read_xport"),
    **dict.fromkeys((".parquet", ".pq"), ("read", "read_parquet")),
}
_FROM_R = 'which is not read. In R, save the data with haven::write_sav(d, "data.sav") or write.csv(d, "data.csv")'
UNREAD = {
    **dict.fromkeys((".rds", ".rdata", ".rda"), f"a file of R's own, {_FROM_R}"),
    **dict.fromkeys((".7z", ".rar", ".tar", ".tgz", ".zst"), "an archive of a kind that is not read. Unpack it first"),
}


def read(data: Data, options: Options, verbatim: bool = False) -> Source:
    """Read a DataFrame, a path, an upload, or standard input for "-".

    `verbatim` is for rows that are written out again: empty ones stay, and text cells stay as typed, like the ID 007.
    """
    if isinstance(data, pd.DataFrame):
        # Later changes to the user's frame must not reach the model. From pandas 3, a shallow copy sees to that.
        source = Source.of(data.copy(deep=pd.__version__.startswith("2.")))
    elif isinstance(data, Upload):
        source = _parse(data, options, verbatim)
    elif not isinstance(data, str | os.PathLike):
        raise InputError(f"The data must be a pandas DataFrame or a file's path, not {type(data).__name__}.")
    elif data == "-":
        source = _parse(Upload("-", sys.stdin.buffer.read(MAX_BYTES + 1)), options, verbatim)
    else:
        source = _open(Path(data).expanduser(), options, verbatim)
    if options.sheet is not None and "sheet" not in source.settings:
        raise InputError("The option 'sheet' is for workbooks (.xlsx, .xls, .ods), and the data is not one.")
    if options.table is not None and not source.settings:
        raise InputError("The option 'table' is for workbooks and text files, and the data is neither. Use subset.")
    if "sheet" in source.settings:
        source = tidied(source, area_of(options.table), verbatim)
    check_size(*source.frame.shape)
    if not len(source.frame):
        raise InputError("The data has column names but no rows. Check that it was saved or exported completely.")
    return replace(source, chosen_decimal=options.decimal)


def _open(path: Path, options: Options, verbatim: bool) -> Source:
    with _opening(path, MAX_BYTES):
        if path.suffix.lower() not in (*PACKED, *UNREAD, *READERS) and path.is_file() and path.stat().st_size:
            return replace(read_delimited(Content(path.resolve()), options, verbatim), file=_legible(path.name))
    return _parse(Upload(path.name, content_of(path, MAX_BYTES)), options, verbatim)


def content_of(path: Path, limit: int) -> bytes:
    with _opening(path, limit), path.open("rb") as file:
        return file.read() if path.is_file() else file.read(limit + 1)  # a pipe has no size


@contextmanager
def _opening(path: Path, limit: int) -> Iterator[None]:
    try:
        if "\0" in str(path):
            raise OSError(0, "embedded null byte")
        check_bytes(path.stat().st_size, limit)
        yield
    except (OSError, UnicodeEncodeError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"The file '{clipped(str(path), 200)}' cannot be opened: {cause}. Check its path.") from None


def _legible(name: str) -> str:
    """A file's name may be in no known encoding."""
    return name.encode(errors="replace").decode()


def check_bytes(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"The file is over the limit of {limit // 10**6:,} MB. Save only what the model needs.")


def _parse(file: Upload, options: Options, verbatim: bool) -> Source:
    file = replace(file, name=_legible(file.name))
    check_bytes(len(file.content), MAX_BYTES)
    if not file.content:
        raise InputError("The file is empty. Check that it was saved or exported completely.")
    suffix = Path(file.name).suffix.lower()
    if suffix in PACKED:
        return replace(_parse(unpacked(file), options, verbatim), file=file.name)
    if suffix in UNREAD:
        raise InputError(f"'{file.name}' is {UNREAD[suffix]}.")
    if suffix not in READERS:
        return replace(read_delimited(Content(file.content), options, verbatim), file=file.name)
    module, function = READERS[suffix]
    reader: Callable[[Upload, Options], Source] = getattr(importlib.import_module(f"{__package__}.{module}"), function)
    try:
        return replace(reader(file, options), file=file.name)
    except (InputError, MemoryError):
        raise
    except Exception as error:  # each library has its own exceptions for a damaged file
        raise InputError(
            f"'{file.name}' cannot be read as a {suffix} file ({clipped(str(error), 200)}). "
            "Open it in the program that made it and save it again."
        ) from None


def read_parquet(file: Upload, options: Options) -> Source:
    import pyarrow.parquet

    table = pyarrow.parquet.ParquetFile(io.BytesIO(file.content))
    check_size(table.metadata.num_rows, table.metadata.num_columns)
    return Source.of(table.read().to_pandas())
