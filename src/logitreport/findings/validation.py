"""What limits a validation on new data."""

from collections.abc import Iterator

import numpy as np

from ..models.description import update_of
from ..stats.analysis import Analysis
from ..stats.validation_study import ValidationStudy
from .finding import Finding, Findings, counted
from .fit import poor_calibration

WHERE = "the validation data"
EVENTS, PEOPLE = 100, 235  # Vergouwe and others (2005); for a continuous outcome, Archer and others (2021)
EXCLUDED = 0.1


def validation_findings(study: ValidationStudy) -> Findings:
    return Findings(
        finding for check in (_same, _few, _chance, _calibration, _excluded, _doubts) for finding in check(study)
    )


def external_findings(analysis: Analysis) -> Iterator[Finding]:
    """For a model's own report. Its other checks cover the calibration, and doubts about the file."""
    if study := analysis.elsewhere:
        yield from (*_same(study), *_few(study), *_excluded(study))


def _warning(code: str, message: str, advice: str, variables: tuple[str, ...] = ()) -> Finding:
    return Finding(code=code, severity="warning", variables=variables, message=message, advice=advice)


def _same(study: ValidationStudy) -> Iterator[Finding]:
    old, new, tested = study.old, study.new, study.tested
    advice = "If they are the same data, this is apparent performance and no validation. Use other data."
    if update_of(study.equation) and abs(tested.calibration_intercept) < 1e-7 * (tested.outcome_sd or 1):
        yield _warning("same-data", "The calibration intercept is exactly 0, as in the data of the update.", advice)
        return
    if not old or old.mean is None or new.mean is None or old.n != new.n or not np.isclose(old.mean, new.mean, 1e-9, 0):
        return
    if all(np.allclose(shares, new.shares[name]) for name, shares in old.shares.items()):
        yield _warning(
            "same-data",
            "The validation data have the same size and mean outcome as those that the model was developed on.",
            advice,
        )


def _few(study: ValidationStudy) -> Iterator[Finding]:
    tested = study.tested
    if tested.events is None:
        had, needed = counted(tested.n, "observation"), f"{PEOPLE}" if tested.n < PEOPLE else ""
    else:
        had = f"{counted(tested.events, 'event')} and {counted(tested.n - tested.events, 'non-event')}"
        needed = f"{EVENTS} of each" if min(tested.events, tested.n - tested.events) < EVENTS else ""
    if needed:
        yield _warning(
            "few-validation-events",
            f"The validation data have {had}, too few to judge the model: at least {needed} are advised.",
            "Read the intervals rather than the estimates, and test the model on more data"
            f"{', since an update on so few can make it worse' if study.update else ''}.",
        )


def _chance(study: ValidationStudy) -> Iterator[Finding]:
    if study.tested.auc_low is not None and study.tested.auc_low <= 0.5:
        yield _warning(
            "no-discrimination",
            f"In {WHERE}, there was no clear evidence that the model discriminated better than chance.",
            "Check that the event and the predictors are coded as the model's were. Recalibration cannot mend this.",
        )


def _calibration(study: ValidationStudy) -> Iterator[Finding]:
    return poor_calibration(study.equation.family, WHERE, study.tested, bool(study.update))


def _excluded(study: ValidationStudy) -> Iterator[Finding]:
    sample = study.sample
    eligible = sample.rows_read - study.tested.outside_subset
    if sample.incomplete > EXCLUDED * eligible:
        yield _warning(
            "many-excluded",
            f"Of {eligible:,} eligible rows in {WHERE}, {sample.incomplete:,} had a missing value and were left out.",
            "Say why the values are missing. Performance may differ in those who were left out.",
        )


def _doubts(study: ValidationStudy) -> Iterator[Finding]:
    return (_warning(each.code, each.message, each.advice, each.variables) for each in study.sample.doubts)
