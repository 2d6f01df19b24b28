"""A published equation as TOML, with the arguments of `from_coefficients` as its keys."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError, clipped, suggestion
from ..options.validating import PUBLISHED
from .toml_text import tables_of, text_of

MAX_BYTES = 1_000_000
_TABLES = ("coefficients", "std_errors", "ranges")
_KEYS = (*_TABLES, "outcome", "covariance", *PUBLISHED)


def decode(content: bytes, name: str) -> Mapping[str, Any]:
    given = tables_of(text_of(content, name), name)
    if "formula" in given:
        raise InputError(f"'{name}' is a plan. Save its model first: logitreport run {name} --save model.json")
    if "model" in given:
        raise InputError(f"'{name}' is the plan of a validation, not a model. Open or run it as a plan.")
    try:
        return checked(given)
    except InputError as error:
        raise error.within(name) from None


def checked(given: Mapping[str, Any]) -> Mapping[str, Any]:
    for key, value in given.items():
        if key not in _KEYS:
            raise InputError(f"An equation has no key '{clipped(key)}'. {suggestion(key, _KEYS, 'keys')}")
        if key in _TABLES and not isinstance(value, Mapping):
            raise InputError(f"'{key}' needs a table: a line [{key}], and below it lines of name = value.")
    if "coefficients" not in given:
        raise InputError("It has no coefficients. Add a line [coefficients], and below it lines like: age = 0.04")
    for key, value in given["coefficients"].items():
        if isinstance(value, str | bool | list):
            raise InputError(
                f"The coefficient '{clipped(key)}' is {clipped(repr(value))}, and must be a number without "
                "quotes. If the line is an option, move it above the first [table] line."
            )
    if not isinstance(given.get("outcome", ""), str):
        raise InputError('The outcome is the name of a column, in quotes, such as outcome = "died".')
    return given
