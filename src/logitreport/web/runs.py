"""One press of Run: the work goes on in a thread while the page asks how far it is."""

import logging
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..api import Model, Report
from ..data.read import read
from ..data.source import Upload
from ..document import Block, Callout
from ..errors import InputError
from ..findings.finding import Finding
from ..models.combinations import family_of
from ..models.study import fit_study
from ..present.context import Context
from ..present.recipes import recipes
from ..stats.analysis import Analysis
from .messages import advice, in_page_terms, refusal
from .wire import checked

_WORK = {"resample": "Validating", "imputation": "Imputing"}


class Cancelled(Exception):
    """Raised inside the work, the next time that it says how far it is."""


class Run:
    def __init__(
        self, formula: str, upload: Upload, options: Mapping[str, Any], finished: Callable[["Run", int], None]
    ) -> None:
        """`finished` is told about how many bytes the result holds."""
        self.state: dict[str, Any] = {"state": "running", "step": "Reading the data"}
        self.report: Report | None = None
        self.model: Model | None = None
        self.done, self.cancelled = threading.Event(), threading.Event()
        self._arguments = formula, upload, options, finished
        self._columns: tuple[str, ...] = ()

    def work(self) -> None:
        formula, upload, given, finished = self._arguments
        size = 0
        state: dict[str, Any] = {"state": "cancelled"}
        try:
            size, state = self._fit(formula, upload, given)
        except Cancelled:
            pass
        except InputError as error:
            state = {"state": "failed", "problem": refusal(error, given, self._columns)}
        except Exception:
            logging.getLogger(__name__).exception("A run failed")
            fault = "logitreport failed, through no fault of yours. The window in which you started it has the details."
            state = {"state": "failed", "problem": {"message": fault}}
        finally:
            del self._arguments
            finished(self, size)
            self.state = state
            self.done.set()

    def _fit(self, formula: str, upload: Upload, given: Mapping[str, Any]) -> tuple[int, dict[str, Any]]:
        options = checked(given)
        family_of(options, formula)  # before a large file is read
        source = read(upload, options)
        self._columns = source.names
        self._step("Fitting the model")
        analysis = Analysis(fit_study(formula, source, options, self._advance), self._advance)
        self._step("Making the report")
        model = Model(analysis)
        report = _reworded(model.report(), model.findings, source.names)
        report.to_html()
        findings = [
            {"severity": own.severity, **advice(f"{own.message} {own.advice}", own.remedies, source.names)}
            for own in model.findings
        ]
        self._step("Making the report")
        self.model, self.report = model, report
        state = {"state": "done", "findings": findings, **vars(recipes(Context(analysis)))}
        return 4 * analysis.study.candidates.design.columns.nbytes, state

    def _step(self, step: str, share: float | None = None) -> None:
        if self.done.is_set():
            return  # a download may compute more
        if self.cancelled.is_set():
            raise Cancelled
        self.state = {"state": "running", "step": step, "share": share}

    def _advance(self, done: int, total: int, unit: str) -> None:
        if done < total:
            self._step(f"{_WORK.get(unit, 'Working')}: {unit} {done:,} of {total:,}", done / total)
        else:
            self._step("Making the report")


def _reworded(report: Report, findings: Iterable[Finding], columns: Collection[str]) -> Report:
    """The same report, whose advice names the page's controls."""
    said = {own.advice: in_page_terms(own.advice, own.remedies, columns) for own in findings}

    def block(own: Block) -> Block:
        return replace(own, advice=said.get(own.advice, own.advice)) if isinstance(own, Callout) else own

    sections = tuple(replace(own, blocks=tuple(map(block, own.blocks))) for own in report.document.sections)
    document = replace(report.document, sections=sections)
    return Report(lambda: document, report.to_dict, None, plan=report.to_plan)
