"""Read a plan: a TOML file of a formula or an existing model, the data's path and options. Nothing in it is run."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from typing import Any

from ..errors import InputError, clipped, suggestion
from ..options import OPTIONS
from ..options.declared import VARIABLE
from ..options.validating import COMPARING, VALIDATION_OPTIONS
from . import published
from .toml_text import BACKSLASH, Keys, Statement, dotted, leaves, statements, tables_of, text_of

VERSION = 1
MAX_BYTES = 1_000_000
PATHS = ("data", "validation_data")
KEYS = ("version", "formula", "data", *(name for name in OPTIONS if name != "templates"))
_OF_EXISTING = ("model", "outcome")  # not among KEYS, since a column is often called one of these
_NEEDED = {"formula": "low ~ age + smoke", "data": "births.csv"}
_ELSEWHERE = {
    "outcome": "The formula names the outcome, before its ~. This key is for a plan that tests a model.",
    "templates": "A plan names no templates, since they can run code. Give --templates when you run it.",
    **dict.fromkeys(
        ("o", "out", "output", "outputs", "save", "save_updated", "save_plan", "figures", "figure_format"),
        "A plan names no files to write. Give them when you run it: logitreport run plan.toml -o paper.docx",
    ),
}
_WRITTEN = (str, int, float, list, tuple, Mapping)  # a DataFrame is not searched for a name
_MOVE = "If it is an option of the whole analysis, move it above the first [table] line."


@dataclass(frozen=True)
class Places:
    """Where a plan says each thing."""

    file: str
    statements: tuple[Statement, ...]

    def entries(self) -> Iterator[tuple[Keys, Any, int]]:
        for each in self.statements:
            yield from ((keys, value, each.line) for keys, value in leaves(each.content, each.table).items())

    def refusal(self, keys: Keys, message: str | InputError) -> InputError:
        line = next(line for own, _, line in self.entries() if own[: len(keys)] == keys)
        error = InputError(message) if isinstance(message, str) else message
        return error.within(f"{self.file}, line {line}, {dotted(keys)}")

    @contextmanager
    def at(self, keys: Keys) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise self.refusal(keys, error) from None

    @contextmanager
    def traced(self, overlay: Mapping[str, Any]) -> Iterator[None]:
        """Give its place to a refusal that needed the data, if just one entry can be meant, and the plan has it."""
        try:
            yield
        except InputError as error:
            laid = leaves({name: value for name, value in overlay.items() if isinstance(value, _WRITTEN)})
            entries = {keys: value for keys, value, _ in self.entries()} | laid
            meant = _meant(str(error), {keys: value for keys, value in entries.items() if keys})
            if len(meant) != 1 or meant[0][0] in overlay:
                raise
            raise self.refusal(meant[0], error) from None


def _meant(message: str, entries: Mapping[Keys, Any]) -> list[Keys]:
    """The entries that have the name which a refusal could not find, else the analysis or option that it names."""
    named: Keys = ()
    if found := re.match(r"In the (sensitivity) analysis '(.*?)': ", message) or re.search(r"option '(\w+)'", message):
        named = found.groups()
    within = {keys: value for keys, value in entries.items() if keys[: len(named)] == named}
    if unknown := re.search(r"\bno \w+ '(.+?)'[ .,]", message):
        word = re.compile(rf"(?<![\w.]){re.escape(unknown[1])}(?![\w.])")
        holding = [keys for keys, value in within.items() if unknown[1] in keys[1:] or word.search(str(value))]
        if len(holding) == 1:
            return holding
    return [named] if named and within else []


@dataclass(frozen=True, kw_only=True)
class Plan:
    """It fits a `formula`, or else tests `models`: files, or published equations as `from_coefficients` takes them."""

    path: Path
    formula: str
    models: tuple[Path | Mapping[str, Any], ...]
    outcome: str | None
    data: Path
    options: Mapping[str, Any]
    places: Places

    def overlaid(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """An option by name gains or changes the names given, so that one more label does not undo the others."""
        options = dict(self.options)
        for name, value in given.items():
            if value is not None:
                joins = isinstance(options.get(name), Mapping) and isinstance(value, Mapping) and value
                options[name] = {**options[name], **value} if joins else value
        return options


def decode(content: bytes, path: Path, locate: Callable[[str], Path] | None = None) -> Plan:
    """`path` is where the plan is. Its own paths start from there and must be of files, unless `locate` reads them."""
    text, locate = text_of(content, path.name), locate or partial(_file, folder=path.absolute().parent)
    given = tables_of(text, path.name)
    if "coefficients" in given:
        raise InputError(f'{path.name} is an equation. To test it, a plan has: model = "{path.name}"', option="models")
    places = Places(path.name, tuple(statements(text)))
    with places.at(("version",)):
        _check_version(given.pop("version", VERSION))
    _check_headers(places)
    existing = {name: given.pop(name) for name in _OF_EXISTING if name in given} if "model" in given else {}
    for name, value in given.items():
        _check_entry(places, (name,), value)
    for name, example in _NEEDED.items():
        if name not in given and not (existing and name == "formula"):
            raise InputError(f'{path.name} has no {name}. Above any [table] line, add one like: {name} = "{example}"')
    for name in (name for name in PATHS if name in given):
        with places.at((name,)):
            given[name] = locate(given[name])
    data, models = given.pop("data"), _models(places, existing, locate) if existing else ()
    if models:
        _check_testing(places, given, len(models))
    return Plan(
        path=path,
        formula=given.pop("formula", ""),
        models=models,
        outcome=existing.get("outcome"),
        data=data,
        options=given,
        places=places,
    )


def _models(
    places: Places, existing: Mapping[str, Any], locate: Callable[[str], Path]
) -> tuple[Path | Mapping[str, Any], ...]:
    if not isinstance(existing.get("outcome", ""), str):
        raise places.refusal(("outcome",), 'It needs the name of a column in quotes, such as "died".')
    named = existing["model"] if isinstance(existing["model"], list) else [existing["model"]]
    with places.at(("model",)):
        if not named or not all(own and isinstance(own, str | Mapping) for own in named):
            raise InputError('It needs a file in quotes, such as "model.json", or a table [model.coefficients].')
        return tuple(locate(own) if isinstance(own, str) else published.checked(own) for own in named)


def _check_testing(places: Places, given: Mapping[str, Any], models: int) -> None:
    allowed, doing = (VALIDATION_OPTIONS, "tests a model") if models == 1 else (COMPARING, "compares models")
    for name in given:
        if name == "formula":
            raise places.refusal((name,), "A plan fits a formula or tests a model, and this has both. Delete one.")
        if name not in allowed or name == "validation_data":
            raise places.refusal((name,), f"It has no effect in a plan that {doing} on its data. Delete the line.")


def _check_version(version: Any) -> None:
    if type(version) is not int or version < 1:
        raise InputError(f"This is the version of the plan's format. Write version = {VERSION}, or leave it out.")
    if version > VERSION:
        raise InputError(
            f"The plan is in version {version} of the format, and this logitreport reads up to {VERSION}. "
            "Upgrade logitreport."
        )


def _in_analysis(table: Keys) -> bool:
    return len(table) == 2 and table[0] == "sensitivity"


def takes_names(table: Keys) -> bool:
    """Whether the keys under this header are the user's own names, and not options."""
    return bool(table) and not _in_analysis(table) and table != ("model",)


def _check_headers(places: Places) -> None:
    """TOML gives a table every line below its header. Quotes tell a column named like an option from a slip."""
    for each in places.statements:
        if each.bare not in KEYS or each.table in ((), ("model",)) or each.table[0] not in (*KEYS, "model"):
            continue
        below = f"This line is below [{dotted(each.table)}], so it belongs to that table"
        if each.table == ("sensitivity",):
            advice = 'If it is a change to try, give the analysis a name: [sensitivity."Its name"].'
            raise places.refusal((*each.table, each.bare), f"{below}. {_MOVE} {advice}")
        if takes_names(each.table):
            advice = f'If it is a name of your own, put it in quotes: "{each.bare}".'
            raise places.refusal((*each.table, each.bare), f"{below}. {_MOVE} {advice}")
        if each.bare not in ("formula", *VARIABLE):
            raise places.refusal(
                (*each.table, each.bare), f"{below}, and a sensitivity analysis cannot change it. {_MOVE}"
            )


def _check_entry(places: Places, keys: Keys, value: Any) -> None:
    """One option, of the whole analysis or of a sensitivity analysis. In one of those, "" is the default."""
    name, blank = keys[-1], isinstance(value, str) and not value.strip()
    with places.at(keys):
        _check_key(keys)
        if name in ("formula", *PATHS) and (blank or not isinstance(value, str)):
            example = _NEEDED.get(name, "other.csv")
            raise InputError(f'It needs text in quotes, such as "{example}"; it was given {clipped(repr(value))}.')
        if name in ("formula", *PATHS) or (blank and len(keys) > 1):
            return
        if OPTIONS[name].shape != "by name":
            _check_value(name, value)
            return
        if not isinstance(value, Mapping):
            header = '[sensitivity."Its name"]' if name == "sensitivity" else f"[{dotted(keys)}]"
            raise InputError(f"It needs a table: a line {header}, and below it lines of name = value.")
    for key, own in value.items():
        _check_named(places, (*keys, key), own)


def _check_key(keys: Keys) -> None:
    name = keys[-1]
    if name in _ELSEWHERE:
        raise InputError(_ELSEWHERE[name])
    if len(keys) == 1 and name not in KEYS:
        raise InputError(f"A plan has no key '{clipped(name)}'. {suggestion(name, (*KEYS, 'model'), 'keys')}")
    if len(keys) > 1 and name not in ("formula", *VARIABLE):
        OPTIONS["sensitivity"].checked("sensitivity", {keys[1]: {name: None}})  # which says why it is refused


def _check_named(places: Places, keys: Keys, value: Any) -> None:
    name = keys[-2]
    if name == "sensitivity" and isinstance(value, Mapping) and value:
        for option, own in value.items():
            _check_entry(places, (*keys, option), own)
        return
    with places.at(keys):
        if max(map(len, leaves(value))) > (name == "levels"):
            raise InputError('A dot in a name starts another table. Put such a name in quotes: "birth.weight".')
        _check_value(name, value, keys[-1])


def _check_value(name: str, value: Any, key: str | None = None) -> None:
    if isinstance(value, Mapping) and name not in ("levels", "sensitivity"):
        raise InputError(f"The option '{name}' is not a table. Write {name} = ... above the first [table] line.")
    try:
        OPTIONS[name].checked(name, value if key is None else {key: value})
    except InputError as error:
        near = get_close_matches(str(value).lower(), OPTIONS[name].choices, n=1)
        raise InputError(f"{error} Did you mean '{near[0]}'?" if near else str(error)) from None


def _file(text: str, folder: Path) -> Path:
    if text == "-":
        raise InputError("A plan cannot read standard input. Save the data as a file, and give its path.")
    if re.search(r"[\0-\x1f]", text):
        raise InputError(BACKSLASH)
    # A plan that was written on Windows runs anywhere.
    paths = [folder / os.path.expanduser(each) for each in (text, text.replace("\\", "/"))]
    if found := next(filter(os.path.isfile, paths), None):
        return found
    near: list[str] = []
    with suppress(OSError, ValueError):
        near = get_close_matches(paths[1].name, os.listdir(paths[1].parent), n=1)
    raise InputError(
        f"There is no file '{clipped(text, 200)}'. A path starts from the plan's folder, '{folder}'."
        + (f" Did you mean '{near[0]}'?" if near and near[0] != paths[1].name else "")
    )
