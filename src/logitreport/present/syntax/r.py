"""The model in R."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ...data.area import area_of
from ...errors import NotApplicable
from ...models.fit import Fit
from ...models.methods.syntax import Statements
from ...options import Options
from .lines import pieces, wrapped
from .script import Language, Script, check_unpooled


def _text(text: str) -> str:
    parts = [json.dumps(piece, ensure_ascii=False) for piece in pieces(text)]
    return parts[0] if len(parts) == 1 else f"paste0({', '.join(parts)})"


def _column(name: str) -> str:
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9_.]{0,59}", name) and name not in _RESERVED
    return f"d${name}" if plain else f"d[[{_text(name)}]]"


_RESERVED = "if else repeat while function for in next break TRUE FALSE NULL Inf NaN NA".split()
R = Language(
    operations={
        "min": "pmin({}, {})",
        "max": "pmax({}, {})",
        "ceil": "ceiling({})",
        "round": "round({})",
        "if": "ifelse({}, {}, {})",
        "undefined": "NA",
        "log2": "log2({})",
    },
    columns=lambda names: {name: _column(name) for name in names},
    text=_text,
    trimmed="trimws({})",
    upper="toupper({})",
    present="!is.na({})",
)
_QUOTED = r'"(?:\\.|[^"\\])*"'
_HAVEN = {".sav": "read_sav", ".zsav": "read_sav", ".dta": "read_dta", ".sas7bdat": "read_sas", ".xpt": "read_xpt"}


def program(fit: Fit, options: Options) -> str:
    check_unpooled(fit)
    script = Script(fit, options, R)
    own = fit.method.r(script.defined)
    rest = _pooling(script, own) if fit.imputations else [*_selection(script), *_columns(script, own.setup), *own.fit]
    statements = [*_reading(script), *rest]
    return "\n".join(wrapped(each, "\n# " if each.startswith("#") else "\n  ", _QUOTED) for each in statements)


def _reading(script: Script) -> Iterator[str]:
    account = script.fit.sample.account
    file, settings, suffix = _text(account.file or ""), account.settings, Path(account.file or "").suffix.lower()
    if suffix in _HAVEN:
        yield f"d <- as.data.frame(haven::zap_labels(haven::{_HAVEN[suffix]}({file})))"
        return
    area = area_of(script.options.table)  # R would take a column left of the table for one of the same name
    if "separator" in settings and account.file != "-" and suffix != ".zip" and not area.left:
        yield f'd <- read.csv({", ".join([file, *_csv_settings(script)])}, check.names = FALSE, na.strings = "")'
    elif suffix in (".xlsx", ".xlsm", ".xls") and not area.left:
        sheet = _text(str(settings["sheet"]))
        rows = f"skip = {settings['skip']}" + (f", n_max = {settings['rows']}" if "rows" in settings else "")
        yield f"d <- as.data.frame(readxl::read_excel({file}, {sheet}, {rows}, guess_max = 1e6))"
    else:
        yield "# d is the data, with the same columns and codes"
        return
    if settings["headings"]:
        mark = _text(str(settings.get("decimal", ".")))
        yield f"d <- type.convert(d[-seq_len({settings['headings']}), ], as.is = TRUE, dec = {mark})"
    # Any word for a missing value makes R read a column of numbers as text.
    numbers = [
        variable.name
        for variable in script.variables
        if all(isinstance(cell, float) for level in variable.levels for cell in level.cells)
    ]
    counts = account.weights, script.options.trials, script.options.survey_weights, script.options.survey_population
    for name in dict.fromkeys(filter(None, (*numbers, *counts))):
        gaps = account.conditions or account.missing.get(name) or account.missing.get(account.spellings[name])
        if gaps or settings.get("mixed"):
            own = script.column(name)
            text = f'chartr(",", ".", {own})' if settings.get("decimal") == "," else own
            yield f"{own} <- suppressWarnings(as.numeric({text}))"


def _csv_settings(script: Script) -> Iterator[str]:
    account = script.fit.sample.account
    settings = account.settings
    encoding = str(settings["encoding"]).upper().replace("-SIG", "-BOM").replace("-16-", "-16")
    if settings["separator"] != ",":
        yield f"sep = {_text(str(settings['separator']).strip(' '))}"
    if settings["decimal"] == ",":
        yield 'dec = ","'
    if settings["skip"]:
        yield f"skip = {settings['skip']}"
    if "rows" in settings:
        yield f"nrows = {settings['rows']}"
    if "rows" in settings or settings["headings"]:
        yield "blank.lines.skip = FALSE"
    if settings["quoting"] == csv.QUOTE_NONE:
        yield 'quote = ""'
    if encoding not in ("UTF-8", "ASCII"):
        yield f"fileEncoding = {_text(encoding)}"
    initials = [
        f'{json.dumps(script.spellings[variable.name], ensure_ascii=False)} = "character"'
        for variable in script.variables
        if {level.label for level in variable.levels} == {"T", "F"}  # which R would read as TRUE and FALSE
    ]
    if initials:
        yield f"colClasses = c({', '.join(dict.fromkeys(initials))})"
    yield "strip.white = TRUE"


def _pooling(script: Script, own: Statements) -> Iterator[str]:
    """The original data choose the rows, and each imputation is fitted to those."""
    stack, equation = script.fit.sample.stack, script.fit.equation
    assert stack is not None
    if not own.to_pool:
        raise NotApplicable("it has no built-in fit of this sort to pool")
    if (np.diff(stack.places) <= 0).any() or (stack.places[1:] == stack.places[0]).any():
        raise NotApplicable("the imputations do not each hold every row, in one order")
    number, original = _column(stack.column), 1 + int((stack.places[:, 0] < stack.places[0, 0]).sum())
    yield f"copies <- split(d, factor({number}, unique({number})))"
    yield f"d <- copies[[{original}]]"
    yield f"copies <- copies[-{original}]"
    yield f"use <- {' & '.join(script.conditions) or 'TRUE'}"
    yield f"for (d in copies) use <- use & {' & '.join(script.filled_conditions)}"
    yield "each <- lapply(copies, function(d) {"
    yield _keeping(script, "use")
    yield from _columns(script, own.setup)
    yield from own.to_pool
    yield f"data.frame(term = names({own.coefficients}), estimate = {own.coefficients}, std.error = sqrt(diag(v)))"
    yield "})"
    yield f"mice::pool.table(do.call(rbind, each), dfcom = {equation.df:.0f}, conf.level = {equation.confidence:g})"


def _keeping(script: Script, test: str) -> str:
    """A survey's other rows stay in its design."""
    return f"d$m_use <- ({test}) %in% TRUE" if script.defined.survey else f"d <- d[which({test}), , drop = FALSE]"


def _selection(script: Script) -> Iterator[str]:
    if script.conditions:
        yield _keeping(script, " & ".join(script.conditions))


def _columns(script: Script, setup: Sequence[str]) -> Iterator[str]:
    yield from setup
    yield from (f"d${name} <- as.numeric({code})" for name, code in script.definitions.items())
    if script.defined.group:
        yield f"d$m_group <- factor({script.defined.group})"
    if script.defined.inner:
        yield f"d$m_inner <- factor({script.defined.inner})"
