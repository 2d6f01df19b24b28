"""Advice from leaving out each group in turn."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from ..phrases import joined, noun
from ..stats.analysis import Analysis
from .finding import Finding

CLEAR = 0.01  # several measures are tested, and at 0.05 one in seven sound studies would be warned
# The SD between groups that matters: of the AUC, the slope and log observed/expected, and in SDs of a linear outcome.
MATTERS = {"auc": 0.03, "calibration_slope": 0.2, "observed_expected": 0.2, "calibration_intercept": 0.2}
_NAMES = {
    "auc": "the AUC",
    "calibration_slope": "the calibration slope",
    "observed_expected": "the ratio of observed to expected events",
    "calibration_intercept": "the calibration intercept",
}


def _spread(analysis: Analysis, row: Any) -> float:
    if row.measure == "auc":
        return float(row.tau * row.estimate * (1 - row.estimate))
    if row.measure != "calibration_intercept":
        return float(row.tau)
    y, sampling = analysis.fit.sample.y, analysis.fit.sampling
    linear = analysis.events is None  # otherwise observed/expected says the same
    return float(row.tau / np.sqrt(sampling.mean((y - sampling.mean(y)) ** 2))) if linear else 0


def varying_performance(analysis: Analysis) -> Iterator[Finding]:
    if not (result := analysis.transport):
        return
    rows = result.pooled.itertuples()
    varying = [row.measure for row in rows if row.p_value < CLEAR and _spread(analysis, row) >= MATTERS[row.measure]]
    if varying:
        local = "" if varying == ["auc"] else ", and recalibrate it there with model.update"
        yield Finding(
            code="varying-performance",
            severity="warning",
            variables=(result.column,),
            message=f"Between the groups of {noun(result.label)}, {joined(_NAMES[name] for name in varying)} "
            f"{'varies' if len(varying) == 1 else 'vary'} by more than chance, and by enough to matter. Average "
            "performance may not hold in a new group.",
            advice="Report each group's results beside the pooled ones. Test the model "
            f"wherever it is to be used{local}.",
        )


def untested_groups(analysis: Analysis) -> Iterator[Finding]:
    if not (result := analysis.transport) or not len(lost := result.groups[result.groups["n"] == 0]):
        return
    refusals = lost["refusal"].dropna()
    why = (
        f"Fitting to the rest was refused: {refusals.iloc[0]}" if len(refusals) else "No row there could be predicted."
    )
    yield Finding(
        code="untested-groups",
        severity="warning",
        variables=(result.column,),
        message=f"Of the groups of {noun(result.label)}, the model could not be tested on "
        f"{joined(lost['group'])}. {why}",
        advice="Join levels that only one group has, or leave out the predictor that has them.",
    )


CHECKS: tuple[Callable[[Analysis], Iterator[Finding]], ...] = (varying_performance, untested_groups)
