"""One press of Run: the work goes on in a thread while the page asks how far it is."""

import logging
import re
import threading
from collections.abc import Callable, Mapping
from typing import Any

from ..api import Model, Report
from ..data.read import read
from ..data.source import Upload
from ..errors import InputError
from ..models.study import fit_study
from ..options import DEFAULTS, OPTIONS
from ..present.context import Context
from ..present.recipes import recipes
from ..stats.analysis import Analysis


class Run:
    def __init__(
        self, formula: str, upload: Upload, options: Mapping[str, Any], finished: Callable[["Run", int], None]
    ) -> None:
        """`finished` is told about how many bytes the result holds."""
        self.state: dict[str, Any] = {"state": "running", "step": "Fitting the model"}
        self.report: Report | None = None
        self.done = threading.Event()
        self._arguments = formula, upload, options, finished

    def work(self) -> None:
        formula, upload, given, finished = self._arguments
        size = 0
        try:
            options = DEFAULTS.changed(**given)
            analysis = Analysis(fit_study(formula, read(upload, options), options, self._advance), self._advance)
            self.state = {"state": "running", "step": "Making the report"}
            report = Model(analysis).report()
            report.to_html()
            made = recipes(Context(analysis))
            size = 4 * analysis.study.candidates.design.columns.nbytes
            self.report, self.state = report, {"state": "done", **vars(made)}
        except InputError as error:
            self.state = {"state": "failed", "error": str(error), "field": field_of(error, given)}
        except Exception as error:
            logging.getLogger(__name__).exception("A run failed")
            self.state = {
                "state": "failed",
                "error": f"logitreport failed unexpectedly ({type(error).__name__}).",
                "field": "run",
            }
        finally:
            del self._arguments
            finished(self, size)
            self.done.set()

    def _advance(self, done: int, total: int, unit: str) -> None:
        work = "Imputing" if unit == "imputation" else "Validating"
        self.state = {"state": "running", "step": f"{work}: {unit} {done:,} of {total:,}", "share": done / total}


def field_of(error: InputError, given: Mapping[str, Any]) -> str:
    """The control beside which to show a refusal: the option that it names, else the formula."""
    message = str(error)
    named = [
        name for name in re.findall(r"(?:[Oo]ptions?|[Ww]ith|In|given as|out) '?(\w+)", message) if name in OPTIONS
    ]
    if "sensitivity" in given and "sensitivity analysis" in message.lower():
        return "sensitivity"
    if message.startswith("The outcome"):
        return "event" if "event" in named else "outcome"
    return next((name for name in named if name in given), "formula")
