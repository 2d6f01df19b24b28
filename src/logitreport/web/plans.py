"""A plan file from the page's choices, and back. The paths in one are only names here: none is looked up."""

from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Any

from ..errors import InputError, clipped, suggestion
from ..storage.plan import KEYS, PATHS, VERSION
from ..storage.plan_writing import as_written, encode, name_beside
from ..storage.toml_text import tables_of, text_of
from .wire import checked, sent


def plan_file(formula: str, data: str, given: Mapping[str, Any]) -> str:
    options = as_written(checked(given).given())
    if "validation_data" in options:
        options["validation_data"] = name_beside(str(options["validation_data"]), data)
    return encode(formula, data, options)


def opened_plan(content: bytes, name: str) -> dict[str, Any]:
    given = tables_of(text_of(content, name), name)
    if "coefficients" in given:
        raise InputError(f"{name} is an equation. Load your data, and choose “Validate a saved or published model”.")
    if given.pop("version", VERSION) != VERSION:
        raise InputError(f"{name} is in a version of the format that this logitreport cannot read. Upgrade it.")
    for key in given:
        if key not in KEYS:
            raise InputError(f"A plan has no key '{clipped(key)}'. {suggestion(key, KEYS, 'keys')}")
    given |= {key: PureWindowsPath(str(given[key])).name for key in PATHS if key in given}
    formula, data = given.pop("formula", None), given.pop("data", None)
    if not isinstance(formula, str) or not data:
        raise InputError(f"{name} lacks a formula or the name of its data. Is it a plan?")
    return {"formula": formula, "data": data, "options": {key: sent(key, value) for key, value in given.items()}}
