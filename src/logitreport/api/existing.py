"""Saved and published models: reading one, and the report of testing them, which each front asks for in one way."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from ..data.read import check_bytes, content_of
from ..data.source import Upload
from ..document import Document
from ..findings.finding import Findings
from ..findings.validation import validation_findings
from ..importers.from_coefficients import Coefficients, published_equation
from ..options import DEFAULTS
from ..options.validating import FOR_NEW_DATA, PRESENTING, PUBLISHED, REPORTING, VALIDATION_OPTIONS
from ..present.validating.report import validation_brief
from ..render.files import PathLike
from ..storage import published, saved_model
from ..storage.plan import Plan
from .comparison import comparison_report
from .keywords import showing
from .plan import testing_plan_text
from .prediction import PredictionModel
from .reports import Report, paths_of

Existing: TypeAlias = str | Path | Upload | Mapping[str, Any]  # a file, or the arguments of `from_coefficients`


@showing(PUBLISHED)
def from_coefficients(
    coefficients: Coefficients,
    *,
    outcome: str = "outcome",
    std_errors: Coefficients | None = None,
    covariance: Any = None,
    ranges: Mapping[str, Sequence[float]] | None = None,
    **options: Any,
) -> PredictionModel:
    """A model from a published equation. A categorical predictor lists all its levels, with 0 for the reference.

    `std_errors` gives intervals for single coefficients, and `covariance` for everything. `ranges` are needed to draw.

    >>> import logitreport as lr
    >>> model = lr.from_coefficients({"Intercept": -0.143, "arm": {"standard": 0, "new": 0.716}, "score": -0.025})
    >>> round(float(model.predict({"arm": "new", "score": 10})["probability"].iloc[0]), 3)
    0.58
    """
    chosen = DEFAULTS.only(PUBLISHED, **options)
    return PredictionModel(
        published_equation(coefficients, outcome, chosen, std_errors, covariance, ranges or {}), chosen
    )


def load(path: PathLike) -> PredictionModel:
    """Read a model that `model.save` wrote, or a published equation in a .toml file.

    >>> import logitreport as lr
    >>> lr.fit("low ~ smoke", lr.example("births")).save("model.json")
    >>> lr.load("model.json").predict({"smoke": "yes"})["probability"].round(3).tolist()
    [0.405]
    """
    file = Path(path).expanduser()
    return model_in(Upload(file.name, content_of(file, saved_model.MAX_BYTES)))


def model_in(file: Upload) -> PredictionModel:
    typed = file.name.lower().endswith(".toml")
    check_bytes(len(file.content), published.MAX_BYTES if typed else saved_model.MAX_BYTES)
    if typed:
        return from_coefficients(**published.decode(file.content, file.name))
    equation, cutoff = saved_model.decode(file.content, file.name)
    return PredictionModel(equation, DEFAULTS.changed(cutoff=cutoff))


def opened(model: Existing) -> PredictionModel:
    if isinstance(model, Mapping):
        return from_coefficients(**model)
    return model_in(model) if isinstance(model, Upload) else load(model)


@dataclass(frozen=True, kw_only=True)
class Tested:
    """`model` is the one that was tested, as any update left it. A comparison has none."""

    report: Report
    brief: Callable[[], Document]
    model: PredictionModel | None
    findings: Findings


def tested(
    named: Sequence[Existing], data: str | Path | Upload, outcome: str | None, given: Mapping[str, Any], *read: Path
) -> Tested:
    """One model is validated, and perhaps updated. Several are compared. No output may replace what is `read`."""
    chosen = DEFAULTS.only(VALIDATION_OPTIONS if len(named) == 1 else (*PRESENTING, *FOR_NEW_DATA), **given)
    models, inputs = [opened(own) for own in named], paths_of(data, *named, *read)
    kept = {name: getattr(chosen, name) for name, own in given.items() if own is not None}
    plan = partial(testing_plan_text, named, data, outcome, kept)
    if len(models) != 1:
        report = comparison_report(models, outcome, {**given, "validation_data": data})._planned(plan, inputs)
        return Tested(report=report, brief=lambda: report.document.without_figures(), model=None, findings=Findings())
    [model], reading = models, {name: own for name, own in given.items() if name not in (*REPORTING, "update")}
    updated = model.update(data, outcome, chosen.update, **reading) if chosen.update else None
    result = updated or model.validate(data, outcome, **reading)
    return Tested(
        report=result.report(**{name: given[name] for name in REPORTING if name in given})._planned(plan, inputs),
        brief=partial(validation_brief, result._validation),
        model=updated or model,
        findings=validation_findings(result._validation),
    )


def tested_by(plan: Plan, options: Mapping[str, Any]) -> Tested:
    with plan.places.traced(options):
        return tested(plan.models, plan.data, plan.outcome, plan.overlaid(options), plan.path)
