"""SPSS, Stata and SAS files, read as raw codes with their labels beside them."""

import io
import struct
from dataclasses import replace
from typing import Any

import pandas as pd
import pyreadstat

from ..options import Options
from .source import Declared, Source, Upload


def read_spss(file: Upload, options: Options) -> Source:
    frame, meta = pyreadstat.read_sav(io.BytesIO(file.content), encoding=options.encoding, user_missing=True)
    return replace(_source(frame, meta), weight=_weight_by(file.content, meta))


def read_stata(file: Upload, options: Options) -> Source:
    frame, meta = pyreadstat.read_dta(io.BytesIO(file.content), encoding=options.encoding)
    single = [name for name, kind in meta.readstat_variable_types.items() if kind == "float"]
    return _source(frame.astype({name: "float32" for name in single if frame[name].dtype == float}), meta)


def read_sas(file: Upload, options: Options) -> Source:
    return _source(*pyreadstat.read_sas7bdat(io.BytesIO(file.content), encoding=options.encoding))


def read_xport(file: Upload, options: Options) -> Source:
    return _source(*pyreadstat.read_xport(io.BytesIO(file.content), encoding=options.encoding))


def _source(frame: pd.DataFrame, meta: Any) -> Source:
    declared = {
        place: Declared(
            meta.column_names_to_labels.get(name),
            meta.variable_value_labels.get(name, {}),
            tuple((span["lo"], span["hi"]) for span in meta.missing_ranges.get(name, ())),
        )
        for place, name in enumerate(frame)
    }
    return replace(Source.of(frame), declared=declared)


def _weight_by(content: bytes, meta: Any) -> str | None:
    """The variable of WEIGHT BY, which pyreadstat does not report.

    The file's header holds its place at byte 76, counted from 1 in slots of eight bytes; byte 64 tells the byte order.
    """
    order = "<" if struct.unpack_from("<i", content, 64)[0] in (2, 3) else ">"
    wanted, slot = struct.unpack_from(order + "i", content, 76)[0], 1
    for name in meta.column_names:
        if slot == wanted:
            return str(name)
        width = meta.variable_storage_width[name]
        slot += -(-width // 8)
    return None
