"""Saved and published models, tested on the page's data."""

from collections.abc import Mapping, Sequence
from typing import Any

from werkzeug.exceptions import BadRequest

from ..api import PredictionModel, compare, from_coefficients
from ..api.functions import model_in
from ..data.source import Upload
from ..findings.validation import validation_findings
from ..options.validating import REPORTING
from .runs import Result, Run
from .store import Store
from .wire import FOREIGN


def model_view(file: Upload) -> dict[str, Any]:
    blueprint = model_in(file)._equation.blueprint
    outcome = blueprint.outcome.name
    return {"outcome": outcome, "columns": [own.name for own in blueprint.variables if own.name != outcome]}


def models_of(asked: Any, outcome: str, store: Store) -> list[PredictionModel]:
    """Each is the key of an upload, or the pairs of a typed equation. A category's coefficients are pairs too."""
    if not isinstance(asked, list):
        raise BadRequest(FOREIGN)
    return [model_in(store.get(own, Upload)) if isinstance(own, str) else _typed(own, outcome) for own in asked]


def _typed(pairs: Any, outcome: str) -> PredictionModel:
    try:
        coefficients = {name: dict(own) if isinstance(own, list) else own for name, own in pairs}
    except (TypeError, ValueError):
        raise BadRequest(FOREIGN) from None
    return from_coefficients(coefficients, outcome=outcome)


def tested(models: Sequence[PredictionModel], outcome: str, file: Upload, given: Mapping[str, Any], run: Run) -> Result:
    """One model is validated, and perhaps updated. Several are compared."""
    size = len(file.content)
    run.step("Testing the model")
    if len(models) != 1:
        report = compare(*models, outcome=outcome, **{**given, "validation_data": file})
        return Result(model=None, report=report, size=size)
    reading = {name: own for name, own in given.items() if name not in REPORTING}
    [model], update = models, reading.pop("update", None)
    result = model.update(file, outcome, update, **reading) if update else model.validate(file, outcome, **reading)
    return Result(
        model=result if isinstance(result, PredictionModel) else model,
        report=result.report(**{name: own for name, own in given.items() if name in REPORTING}),
        findings=validation_findings(result._validation),
        size=size,
    )
