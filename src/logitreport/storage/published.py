"""A published equation as a TOML file, with the arguments of `from_coefficients` as its keys."""

from collections.abc import Collection, Mapping
from typing import Any

from ..errors import InputError, clipped, suggestion
from .toml_text import tables_of, text_of

MAX_BYTES = 1_000_000
_TABLES = ("coefficients", "std_errors", "ranges")
_OWN = (*_TABLES, "outcome", "covariance")


def decode(content: bytes, name: str, options: Collection[str]) -> dict[str, Any]:
    given, keys = tables_of(text_of(content, name), name), (*_OWN, *options)
    if "formula" in given:
        raise InputError(f"'{name}' is a plan. Save its model first: logitreport run {name} --save model.json")
    for key, value in given.items():
        if key not in keys:
            raise InputError(f"{name}: An equation has no key '{clipped(key)}'. {suggestion(key, keys, 'keys')}")
        if key in _TABLES and not isinstance(value, Mapping):
            raise InputError(f"{name}: '{key}' needs a table: a line [{key}], and below it lines of name = value.")
    if "coefficients" not in given:
        raise InputError(f"{name} has no coefficients. Add a line [coefficients], and below it lines like: age = 0.04")
    for key, value in given["coefficients"].items():
        if isinstance(value, str | bool | list):
            raise InputError(
                f"{name}: The coefficient '{clipped(key)}' is {clipped(repr(value))}, and must be a number without "
                "quotes. If the line is an option, move it above the first [table] line."
            )
    if not isinstance(given.get("outcome", ""), str):
        raise InputError(f'{name}: The outcome is the name of a column, in quotes, such as outcome = "died".')
    return given
