"""A plan file from the page's choices, and back. The paths in one are only names here: none is looked up."""

from collections.abc import Mapping
from pathlib import Path, PureWindowsPath
from typing import Any

from ..data.source import Upload
from ..errors import InputError
from ..storage.plan import decode
from ..storage.plan_writing import as_written, encode, encode_testing, name_beside
from .existing import models_of, sent_model
from .wire import checked, sent


def plan_file(asked: Mapping[str, Any]) -> str:
    chosen, data = checked(asked["options"]), str(asked.get("data"))
    if "models" in asked:  # a cutoff of 0.5 is no default here, where the model has its own
        options = as_written({name: getattr(chosen, name) for name in asked["options"]})
        return encode_testing(models_of(asked, str), data, str(asked.get("outcome")), options)
    options = as_written(chosen.given())
    if "validation_data" in options:
        options["validation_data"] = name_beside(str(options["validation_data"]), data)
    return encode(asked["formula"], data, options)


def opened_plan(file: Upload) -> dict[str, Any]:
    try:
        plan = decode(file.content, Path(file.name), lambda path: Path(PureWindowsPath(path).name))
    except InputError as error:
        if error.option != "models":
            raise
        raise InputError(
            f"{file.name} is an equation. Load your data, and choose “Validate a saved or published model”."
        ) from None
    options = {name: sent(name, own.name if isinstance(own, Path) else own) for name, own in plan.options.items()}
    existing = {"models": list(map(sent_model, plan.models)), "outcome": plan.outcome}
    return {**(existing if plan.models else {"formula": plan.formula}), "data": plan.data.name, "options": options}
