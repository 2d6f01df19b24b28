"""Options as the page sends and receives them.

JavaScript sorts an object's keys when they are numbers, which would turn the levels 1, 0 into 0, 1. So every mapping
travels as a list of pairs. A column's levels are pairs of a value and its name, which may be empty.
"""

from collections.abc import Mapping
from typing import Any

from werkzeug.exceptions import BadRequest

from ..data.names import cleaned
from ..errors import InputError, clipped
from ..options import DEFAULTS, OPTIONS, Options
from .controls import ON_THE_PAGE

FOREIGN = "The request is not the page's."


def received(options: Any) -> dict[str, Any]:
    if not isinstance(options, dict):
        raise BadRequest(FOREIGN)
    if unknown := set(options) - {*ON_THE_PAGE}:
        raise BadRequest(f"The page has no option '{clipped(min(unknown))}'.")
    try:
        return {name: _value(name, value) for name, value in options.items()}
    except (TypeError, ValueError, AttributeError):
        raise BadRequest(FOREIGN) from None


def _value(name: str, value: Any) -> Any:
    if name not in OPTIONS or OPTIONS[name].shape != "by name" or not isinstance(value, list):
        return value
    if name == "sensitivity":
        return {key: {option: _value(option, own) for option, own in changes.items()} for key, changes in value}
    return {key: _levels(own) if name == "levels" else own for key, own in value}


def _levels(pairs: list[list[str]]) -> Any:
    named = any(name for _, name in pairs)
    return {value: name or value for value, name in pairs} if named else [value for value, _ in pairs]


def checked(given: Mapping[str, Any]) -> Options:
    """One at a time, so that a refusal knows its option and its column."""
    for name, value in given.items():
        by_column = isinstance(value, Mapping) and name != "sensitivity"
        for key, own in [(key, {key: value[key]}) for key in value] if by_column else [("", value)]:
            try:
                DEFAULTS.changed(**{name: own})
            except InputError as error:
                raise InputError(f"For '{key}': {error}" if key else str(error), *error.remedies, option=name) from None
    return DEFAULTS.changed(**given)


def sent(name: str, value: Any) -> Any:
    """An option's value, in any form that Python takes."""
    if name not in OPTIONS or value is None or name == "validation_data":
        return value
    value = OPTIONS[name].checked(name, value)
    if name == "sensitivity":
        return [[key, {option: sent(option, own) for option, own in each.items()}] for key, each in value.items()]
    if name == "levels":
        return [
            [key, [[cleaned(cell), own[cell] if isinstance(own, Mapping) else ""] for cell in own]]
            for key, own in value.items()
        ]
    return [[key, _text(own)] for key, own in value.items()] if isinstance(value, Mapping) else _text(value)


def _text(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_text, value))
    return value if isinstance(value, str) else cleaned(value)
