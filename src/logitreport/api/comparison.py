"""The report that compares models, on their own data or on new data."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from ..data.names import matches
from ..data.read import read
from ..data.source import Source
from ..data.weights import check_weighting
from ..errors import InputError, NotApplicable
from ..models.traits import Trait
from ..options import DEFAULTS, Options
from ..options.validating import COMPARING, FOR_NEW_DATA
from ..phrases import joined
from ..present.comparison import comparison_document, described
from ..present.export import comparison_dict
from ..stats import contest
from ..stats.comparison import MAX_MODELS, Comparison, compare
from ..stats.validation import Predicted, external_options, predicted_external
from .model import Model
from .prediction import PredictionModel
from .reports import Report, paths_of


def comparison_report(models: Sequence[PredictionModel], outcome: str | None, options: Mapping[str, Any]) -> Report:
    if not all(isinstance(model, PredictionModel) for model in models):
        raise InputError("Give the models from lr.fit one after another: lr.compare(first, second).")
    if not 2 <= len(models) <= MAX_MODELS:
        raise InputError(f"Give 2 to {MAX_MODELS} fitted models to compare.")
    chosen, reading = DEFAULTS.only(COMPARING, **options), {n: x for n, x in options.items() if n in FOR_NEW_DATA}
    data = _shared_data(models) if chosen.validation_data is None else chosen.validation_data
    studies = [model._analysis.study for model in models if isinstance(model, Model)]
    compared: Comparison | None
    if data is not None:
        judged: contest.Contest | None = _on_new_data(models, data, outcome, reading)
        compared = _unchanged(models)
    elif len(studies) < len(models):
        raise InputError("A saved or published model has no data of its own. Give validation_data to compare it on.")
    elif idle := next(iter(reading), outcome and "outcome"):
        raise InputError(f"The option '{idle}' does not apply here without 'validation_data'. Give it to lr.fit.")
    else:
        compared = compare(studies)
        judged = contest.on_own_data(compared)
    inputs = (*(path for model in models for path in model._inputs), *paths_of(data))
    document, numbers = (
        partial(comparison_document, compared, judged, chosen),
        partial(comparison_dict, compared, judged),
    )
    return Report(document, numbers, chosen.templates, inputs)


def _shared_data(models: Sequence[PredictionModel]) -> Any:
    """The validation data that all were fitted with, if there are any."""
    first, *rest = (model._options.validation_data for model in models)
    if isinstance(first, str | os.PathLike):
        same = all(
            isinstance(own, str | os.PathLike) and os.path.abspath(own) == os.path.abspath(first) for own in rest
        )
        return first if same else None
    return first if all(own is first for own in rest) else None


def _unchanged(models: Sequence[PredictionModel]) -> Comparison | None:
    """Side by side, unless that would show other fits than those that the new data judge."""
    studies = [model._analysis.study for model in models if isinstance(model, Model)]
    try:
        compared = compare(studies) if len(studies) == len(models) else None
    except InputError:
        return None
    return None if compared is None or any(compared.rows_lost) else compared


def _on_new_data(
    models: Sequence[PredictionModel], data: Any, outcome: str | None, given: Mapping[str, Any]
) -> contest.Contest:
    equations = [model._equation for model in models]
    for place, equation in enumerate(equations, 1):
        try:
            equation.family.require(Trait.PREDICTS)
        except NotApplicable as why:
            raise InputError(f"Model {place} cannot be compared on 'validation_data': {why.reason}.") from None
    if len({(each.family.has(Trait.BINARY), each.confidence) for each in equations}) > 1:
        raise InputError(
            "The models must share their confidence level, and all be of a binary or a continuous outcome."
        )
    options = [_reading(model, given) for model in models]
    try:
        source = read(data, options[0])
    except InputError as error:
        raise error.apart("In validation_data", "validation_data") from None
    predicted = [
        _predicted(place, model, source, own, outcome or _borrowed_outcome(model, models, source))
        for place, (model, own) in enumerate(zip(models, options, strict=True), 1)
    ]
    pairs = zip(models, predicted, strict=True)
    seen = [isinstance(model, Model) and contest.was_fitted_to(model._analysis.fit, rows) for model, rows in pairs]
    return contest.on_new_data(equations, [_name(model) for model in models], predicted, seen)


def _reading(model: PredictionModel, given: Mapping[str, Any]) -> Options:
    """A fitted model reads new data as its own report would, inclusion criteria and all."""
    if isinstance(model, Model):
        return external_options(model._analysis.study).changed(**given)
    return model._for_new_data().changed(**given)


def _borrowed_outcome(model: PredictionModel, models: Sequence[PredictionModel], source: Source) -> str | None:
    """A published equation that names no outcome takes that of the other models."""
    if model._equation.blueprint.outcome.name != "outcome" or matches("outcome", source.names):
        return None
    return next((name for each in models if matches(name := each._equation.blueprint.outcome.name, source.names)), None)


def _predicted(place: int, model: PredictionModel, source: Source, options: Options, outcome: str | None) -> Predicted:
    try:
        if not isinstance(model, Model):
            check_weighting(options, source)
        return predicted_external(model._equation, source, options, outcome)
    except InputError as error:
        raise error.apart(f"In validation_data, for Model {place}", "validation_data") from None


def _name(model: PredictionModel) -> str:
    if isinstance(model, Model):
        return described(model._analysis.study)
    labels = joined((predictor.label for predictor in model._equation.blueprint.predictors), most=100)
    return f"an existing equation in {labels}" if labels else "an existing equation with no predictors"
