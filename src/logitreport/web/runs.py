"""One press of Run: the work goes on in a thread while the page asks how far it is."""

import logging
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..api import Model, PredictionModel, Report
from ..data.read import read
from ..data.source import Upload
from ..errors import InputError
from ..findings.finding import Finding
from ..models.combinations import family_of
from ..models.study import fit_study
from ..models.traits import Trait
from ..present.context import Context
from ..present.recipes import recipes
from ..stats.analysis import Analysis
from .messages import advice, in_page_terms, refusal
from .wire import checked

_WORK = {"resample": "Validating", "imputation": "Imputing", "group": "Leaving out", "step": "Selecting"}
_FAULT = "logitreport failed, through no fault of yours. The window in which you started it has the details."


class Cancelled(Exception):
    """Raised inside the work, the next time that it says how far it is."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """`model` is the one that predicts new rows, and `size` is about how many bytes all this holds."""

    model: PredictionModel | None
    updated: PredictionModel | None = None  # where `model` is the one that was developed
    report: Report
    findings: Sequence[Finding] = ()
    recipes: Mapping[str, Any] = field(default_factory=dict)
    size: int


Job = Callable[[Upload, Mapping[str, Any], "Run"], Result]


class Run:
    def __init__(self) -> None:
        self.state: dict[str, Any] = {"state": "running", "step": "Reading the data"}
        self.result: Result | None = None
        self.done, self.cancelled = threading.Event(), threading.Event()
        self.columns: tuple[str, ...] = ()

    def work(self, job: Job, file: Upload, given: Mapping[str, Any], finished: Callable[["Run"], None]) -> None:
        state: dict[str, Any] = {"state": "cancelled"}
        try:
            checked(given)
            state = self._keep(job(file, given, self))
        except Cancelled:
            pass
        except InputError as error:
            named = [key for value in given.values() if isinstance(value, Mapping) for key in value]
            state = {"state": "failed", "problem": refusal(error, given, self.columns or named)}
        except Exception:
            logging.getLogger(__name__).exception("A run failed")
            state = {"state": "failed", "problem": {"message": _FAULT}}
        finally:
            finished(self)
            self.state = state
            self.done.set()

    def _keep(self, result: Result) -> dict[str, Any]:
        columns = self.columns
        self.step("Making the report")
        report = result.report._reworded(lambda text, remedies: in_page_terms(text, remedies, columns))
        report.to_html()
        findings = [
            {"severity": own.severity, **advice(f"{own.message} {own.advice}", own.remedies, columns)}
            for own in result.findings
        ]
        self.result = replace(result, report=report)
        predicts = result.model is not None and _predicts(result.model)
        offers = {"predicts": predicts, "updated": result.updated is not None}
        return {"state": "done", "findings": findings, **offers, **result.recipes}

    def step(self, step: str, share: float | None = None) -> None:
        if self.done.is_set():
            return  # a download may compute more
        if self.cancelled.is_set():
            raise Cancelled
        self.state = {"state": "running", "step": step, "share": share}

    def advance(self, done: int, total: int, unit: str) -> None:
        if done < total:
            self.step(f"{_WORK.get(unit, 'Working')}: {unit} {done:,} of {total:,}", done / total)
        else:
            self.step("Making the report")


def fitted(formula: str, file: Upload, given: Mapping[str, Any], run: Run) -> Result:
    options = checked(given)
    family_of(options, formula)  # before a large file is read
    source = read(file, options)
    run.columns = source.names
    run.step("Fitting the model")
    analysis = Analysis(fit_study(formula, source, options, run.advance), run.advance)
    run.step("Making the report")
    model = Model(analysis)
    return Result(
        model=model,
        updated=model.updated() if options.update else None,
        report=model.report(),
        findings=model.findings,
        recipes=vars(recipes(Context(analysis))),
        size=4 * analysis.study.candidates.design.columns.nbytes,
    )


def _predicts(model: PredictionModel) -> bool:
    family = model._equation.family
    return family.has(Trait.PREDICTS) or family.has(Trait.CATEGORIES)
