"""What `model.validate` returns."""

from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from ..findings.finding import Findings
from ..findings.validation import validation_findings
from ..options.validating import REPORTING
from ..present.validating.report import validation_dict, validation_document
from ..stats.validation import Validation
from ..stats.validation_study import ValidationStudy
from .keywords import showing
from .reports import Report


class ExternalValidation(Validation):
    """A model's performance on new data: its numbers, its findings and its report.

    >>> import logitreport as lr
    >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
    >>> round(model.validate(lr.example("diabetes_test")).observed_expected, 2)
    1.02
    """

    _validation: ValidationStudy
    _inputs: tuple[Path, ...]

    @property
    def findings(self) -> Findings:
        """What limits the validation, or speaks against the model.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.validate(lr.example("diabetes_test")[:100]).findings[0].code
        'few-validation-events'
        """
        return validation_findings(self._validation)

    @showing(REPORTING)
    def report(self, **options: Any) -> Report:
        """The whole report of the validation, with text for a manuscript.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bmi", lr.example("diabetes"))
        >>> model.validate(lr.example("diabetes_test")).report(rows_are="women").save("validation.html")
        """
        return report_of(self._validation, self._inputs, options)


def result_of(study: ValidationStudy, inputs: tuple[Path, ...]) -> ExternalValidation:
    """The study is no field, since the fields are the numbers that are printed and exported."""
    result = ExternalValidation(**{field.name: study.tested[field.name] for field in fields(Validation)})
    result._validation, result._inputs = study, inputs
    return result


def report_of(study: ValidationStudy, inputs: tuple[Path, ...], options: dict[str, Any]) -> Report:
    study = replace(study, options=study.options.only(REPORTING, **options))
    return Report(partial(validation_document, study), partial(validation_dict, study), study.options.templates, inputs)
