"""Saved and published models, tested on the page's data.

The page sends a file as its key, or for a plan as its name. It sends a typed equation as pairs of a column and
its coefficient, where a category's are pairs too. One that its boxes cannot hold travels as {"equation": TOML}.
"""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import tomli_w
from werkzeug.exceptions import BadRequest

from ..api.existing import Existing, opened, tested
from ..data.source import Upload
from ..storage import published
from .runs import Result, Run
from .wire import FOREIGN


def model_view(model: Existing) -> dict[str, Any]:
    blueprint = opened(model)._equation.blueprint
    outcome = blueprint.outcome.name
    return {"outcome": outcome, "columns": [own.name for own in blueprint.variables if own.name != outcome]}


def sent_model(model: Path | Mapping[str, Any]) -> dict[str, Any]:
    """One of an opened plan. It has `pairs` if it is no more than coefficients."""
    if isinstance(model, Path):
        return {"name": model.name}
    pairs = [
        [name, list(own.items()) if isinstance(own, Mapping) else own] for name, own in model["coefficients"].items()
    ]
    plain = {"pairs": pairs} if set(model) <= {"coefficients", "outcome"} else {}
    return {"name": "The plan's equation", "equation": tomli_w.dumps(model), **model_view(model), **plain}


def models_of(asked: Mapping[str, Any], file_of: Callable[[Any], Upload | str]) -> list[Any]:
    if not isinstance(asked["models"], list) or not asked["models"]:
        raise BadRequest(FOREIGN)
    return [file_of(own) if isinstance(own, str) else _equation(own, asked.get("outcome")) for own in asked["models"]]


def _equation(sent: Any, outcome: Any) -> Mapping[str, Any]:
    if isinstance(sent, Mapping):
        return published.decode(str(sent.get("equation")).encode(errors="replace"), "The equation")
    try:
        coefficients = {name: dict(own) if isinstance(own, list) else own for name, own in sent}
    except (TypeError, ValueError):
        raise BadRequest(FOREIGN) from None
    return {"outcome": str(outcome), "coefficients": coefficients}


def validated(models: Sequence[Existing], outcome: str, file: Upload, given: Mapping[str, Any], run: Run) -> Result:
    run.step("Testing the model")
    own = tested(models, file, outcome, given)
    recipes = {"plan": own.report.to_plan()}
    return Result(model=own.model, report=own.report, findings=own.findings, recipes=recipes, size=len(file.content))
