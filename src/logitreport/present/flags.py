"""An option's value as the words of a command line."""

from collections.abc import Mapping
from typing import Any

from ..data.names import cleaned
from ..errors import InputError
from ..options import OPTIONS
from ..options.option import typed_pair
from ..options.typed import typed_options
from ..storage.plan_writing import as_written

PATHS = ("validation_data", "templates")


def flag_words(name: str, value: Any) -> list[str] | None:
    """The flag and its words, as often as they repeat. None if the command would read them as another value."""
    typed = [value] if name in PATHS and isinstance(value, str) else _typed(name, value)
    if OPTIONS[name].shape == "by name" and not _means(name, typed, value):
        return None
    return [part for word in typed for part in _flagged(name, word)]


def _flagged(name: str, word: str) -> list[str]:
    """Standing alone, a word with a dash is taken for a flag, and Windows PowerShell drops an empty one."""
    flag = "--" + name.replace("_", "-")
    return [f"{flag}={word}"] if word[:1] in ("-", "") else [flag, word]


def _typed(name: str, value: Any) -> list[str]:
    """The words that follow this option's flag, one each time that it is repeated."""
    if name == "levels" and value:
        return [typed_pair(key, _typed_levels(levels)) for key, levels in value.items()]
    if name == "sensitivity":
        return [
            f"{key}={'; '.join(f'{option}={word}' for option, own in changes.items() for word in _typed(option, own))}"
            for key, changes in value.items()
        ]
    if isinstance(value, Mapping):
        return [typed_pair(key, word) for key, own in value.items() for word in _typed("", own)] or [""]
    return [cleaned(item) for item in (value if isinstance(value, list) else [value]) if item is not None] or [""]


def _typed_levels(levels: Any) -> str:
    parts = [f"{code}:{name}" for code, name in levels.items()] if isinstance(levels, Mapping) else _typed("", levels)
    return (";" if any("," in part for part in parts) else ",").join(parts)


def _means(name: str, typed: list[str], value: Any) -> bool:
    """Whether the command line reads these words as that value."""
    try:
        read = as_written({name: OPTIONS[name].checked(name, typed_options({name: typed})[name])})[name]
    except InputError:
        return False
    return bool(_as_text(read) == _as_text(value))


def _as_text(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _as_text(own) for key, own in value.items()}
    return _typed("", value)
