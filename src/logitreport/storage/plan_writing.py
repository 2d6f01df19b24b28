"""Write a plan as a person would: short lists on one line, and whole numbers without a point."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import tomli_w

from ..data.names import cleaned, plain
from ..data.numbers import parse
from .plan import KEYS, VERSION, takes_names
from .toml_text import Keys, leaves

WIDTH = 96
_CELLS = ("event", "reference", "missing", "valid", "at")
_LIST = re.compile(r"^(.*\[)\n((?: {4}.*\n)+)\]$", re.MULTILINE)
_TEXT = re.compile(r"""( {4}|(?:[\w-]+|"(?:\\.|[^"\\])*") = )"(.*)"(,?)""")
_CHARACTER = r"\\u\w{4}|\\U\w{8}|\\.|."


def as_written(options: Mapping[str, Any]) -> dict[str, Any]:
    """Checked options as a user would write them, whichever front they came from."""
    return {
        name: {key: as_written(changes) for key, changes in value.items()}
        if name == "sensitivity"
        else _plain(value, name in _CELLS)
        for name, value in options.items()
    }


def _plain(value: Any, cell: bool) -> Any:
    """A `cell` that a command line gave as the text of a number is that number. A key is text, as it is in TOML."""
    if isinstance(value, Mapping):
        return {key if isinstance(key, str) else cleaned(key): _plain(item, cell) for key, item in value.items()}
    if isinstance(value, tuple):
        return [_plain(item, cell) for item in value]
    if cell and isinstance(value, str) and plain(parse(value, ".")) == value != "nan":
        value = float(value)
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def name_beside(name: str, data: str) -> str:
    """Without their folders, two files of one name would be one, and a model would be validated on its own data."""
    return f"validation-{name}" if name == data != "-" else name


def encode(formula: str, data: str, options: Mapping[str, Any], folded: bool = False) -> str:
    """`options` are `as_written`. `folded` is for a page, which has no room for a long line."""
    return _text({"formula": formula, "data": data}, options, folded)


def encode_testing(
    models: Sequence[str | Mapping[str, Any]], data: str, outcome: str | None, options: Mapping[str, Any]
) -> str:
    """Each model is a file's path, or a published equation."""
    first = {"model": models[0] if len(models) == 1 else list(models), "data": data}
    return _text(first | ({"outcome": outcome} if outcome else {}), options, folded=False)


def _text(first: Mapping[str, Any], options: Mapping[str, Any], folded: bool) -> str:
    own = {name: value for name, value in options.items() if name in KEYS}
    text = tomli_w.dumps(_blanked({"version": VERSION, **first, **own}))
    text = "".join(map(_visible, text.encode(errors="replace").decode()))
    lines = _names_quoted(_LIST.sub(_on_one_line, text).split("\n"))
    return "\n".join(map(_folded, lines) if folded else lines)


def _blanked(value: Any) -> Any:
    """TOML has no None."""
    if isinstance(value, Mapping):
        return {key: _blanked(item) for key, item in value.items()}
    return "" if value is None else value


def _visible(character: str) -> str:
    """What cannot be seen would be lost in copying."""
    if character == "\n" or (character.isprintable() and character != "\ufffd"):
        return character
    return f"\\u{ord(character):04x}" if ord(character) < 0x10000 else f"\\U{ord(character):08x}"


def _on_one_line(found: re.Match[str]) -> str:
    line = f"{found[1]}{' '.join(map(str.strip, found[2].splitlines())).removesuffix(',')}]"
    return line if len(line) <= WIDTH else found[0]


def _names_quoted(lines: list[str]) -> Iterator[str]:
    """A column that is named like an option needs quotes, or it is taken for an option that was put too low."""
    table: Keys = ()
    for line in lines:
        if line.startswith("["):
            [table] = leaves(tomllib.loads(line))
        key, equals, value = line.partition(" = ")
        yield f'"{key}"{equals}{value}' if key in KEYS and takes_names(table) else line


def _folded(line: str) -> str:
    """Within triple quotes, TOML drops a backslash that ends a line, and all the spaces after it."""
    found = _TEXT.fullmatch(line)
    if len(line) <= WIDTH or not found:
        return line
    lines = [f'{found[1]}"""']
    for word in re.findall(rf"(?:(?! )(?:{_CHARACTER})){{1,30}} *| +", found[2]):
        if len(lines[-1]) + len(word) > WIDTH - 4 and word.strip():
            lines.append("    ")
        lines[-1] += word
    return "\\\n".join(lines) + f'"""{found[3]}'
