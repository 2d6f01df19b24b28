"""How to make a report again: as a plan, a command and a Python call. None names a folder or an unused column."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..data.names import matches
from ..data.source import Upload
from ..formula.tokens import names_in, tight, without_backticks
from ..options import Options
from ..storage.plan_writing import as_written, encode, name_beside
from .context import Context
from .flags import PATHS, flag_words
from .shells import command_line

_BY_COLUMN = ("labels", "missing", "valid", "levels")
_NAMING = "formula subset exposure cluster strata weights trials survey_weights survey_strata survey_population".split()


@dataclass(frozen=True)
class Recipes:
    """There is no plan or command for a DataFrame.

    There is no command where it, or one of the shells, would read a value in another way. The plan then serves.
    """

    plan: str | None
    command: str | None
    call: str


class _Name(str):
    """A Python variable, which prints without quotes."""

    def __repr__(self) -> str:
        return str(self)


def recipes(c: Context) -> Recipes:
    given, formula, file = _given(c), c.fit.sample.formula.text, c.fit.sample.account.file
    arguments = [
        repr(formula),
        repr(file) if file and file != "-" else "data",
        *(f"{name}={value!r}" for name, value in given.items()),
    ]
    call = f"import logitreport as lr\n\nlr.report({', '.join(arguments)}).save('report.html')"
    if not file or isinstance(given.get("validation_data"), _Name):
        return Recipes(None, None, call)
    return Recipes(_plan(formula, file, given), _command(formula, file, given), call)


def _given(c: Context) -> dict[str, Any]:
    used = _used(c)
    given = _only_of(used, as_written(c.options.given()))
    if "sensitivity" in given:
        given["sensitivity"] = {name: _only_of(used, changes) for name, changes in given["sensitivity"].items()}
    for name in PATHS:
        if (value := given.get(name)) is not None:
            given[name] = (
                value.name
                if isinstance(value, Upload)
                else Path(value).name
                if isinstance(value, str | os.PathLike)
                else _Name(name)
            )
    if "validation_data" in given:
        given["validation_data"] = name_beside(given["validation_data"], c.fit.sample.account.file or "")
    return {name: value for name, value in given.items() if value != {}}


def _used(c: Context) -> list[str]:
    """The columns and terms of the model, its conditions, and the paper's other tables."""
    sample = c.fit.sample
    used = [*sample.account.spellings, *(p.name for p in c.analysis.study.candidates.blueprint.predictors)]
    used += [name for each in sample.account.conditions for name in each.spellings]
    for text in _further(c.options):
        names = [text] if matches(text, sample.source.names) else names_in(text)
        used += [text, *(sample.source.names if "." in names else names)]
        used += [term for term in c.options.labels if "(" in term and tight(term) in tight(text)]
    return [tight(name) for name in used]


def _further(options: Options) -> Iterator[str]:
    yield from (*options.further_terms, *options.trend, *options.adjust)
    for changes in options.sensitivity.values():
        for value in filter(None, map(changes.get, _NAMING)):
            yield from [value] if isinstance(value, str) else value


def _only_of(used: list[str], options: Mapping[str, Any]) -> dict[str, Any]:
    return {
        name: {key: own for key, own in value.items() if matches(tight(key), used)}
        if name in _BY_COLUMN and value
        else value
        for name, value in options.items()
    }


def _plan(formula: str, file: str, given: Mapping[str, Any]) -> str:
    run = "logitreport run plan.toml -o report.html"
    if "templates" in given:
        flag = command_line(flag_words("templates", given["templates"]) or [])
        run += f" {flag}" if flag else "\n# Add --templates and the folder of the templates."
    note = f"# Save this as plan.toml beside the data, and run: {run}\n"
    if file == "-":
        note, file = f"{note}# The data came from standard input. Save them as data.csv.\n", "data.csv"
    return note + encode(formula, file, given, folded=True).rstrip()


def _command(formula: str, file: str, given: Mapping[str, Any]) -> str | None:
    path = f"./{file}" if file.startswith("-") and file != "-" else file
    words = ["logitreport", "fit", without_backticks(formula), path]
    for name, value in given.items():
        if (own := flag_words(name, value)) is None:
            return None
        words += own
    return command_line([*words, "-o", "report.html"])
