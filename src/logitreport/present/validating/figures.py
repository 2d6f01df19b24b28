"""The figures of a validation."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from ...data.arrays import Array
from ...document import Figure
from ...findings.finding import counted
from ...findings.validation import WHERE
from ...models.traits import Trait
from ...stats.validation_study import ValidationStudy
from ..performance import auc_parts
from ..plots.canvas import panels
from ..plots.flow import Flow, Stage, flow_figure
from ..plots.performance import paint_agreement
from ..sections.classification import decision_figure, roc_painter
from ..sections.fit import calibration_caption, calibration_painter
from ..wording import Wording
from .tables import weighted

MOST_POINTS = 2000


def losses(study: ValidationStudy) -> dict[str, int]:
    """Rows that were left out, by reason."""
    sample = study.sample
    lost = {f"did not meet the condition {each.text}": each.excluded for each in sample.conditions}
    lost |= {"had a missing value": sample.incomplete}
    lost |= {"had no weight or no prediction": sample.excluded - sample.incomplete}
    return {reason: count for reason, count in lost.items() if count}


def flow(study: ValidationStudy, people: str) -> Figure:
    tested, left = study.tested, tuple(f"{count:,} {reason}" for reason, count in losses(study).items())
    events = () if tested.events is None else (counted(tested.events, "event"),)
    stages = (Stage((f"{counted(study.sample.rows_read, 'row')} read",)), Stage((f"{people} analysed", *events), left))
    return Figure("flow", f"Flow of rows in {WHERE}.", partial(flow_figure, Flow(stages)))


def calibration(study: ValidationStudy, words: Wording, after: bool = False, data: str = WHERE) -> Figure:
    """After an update the band is left off, since the predictions were then fitted to these rows."""
    update = study.update if after else None
    tested, name = (update.after, "updated calibration") if update else (study.tested, "calibration")
    where = f"{data} after the update (apparent)" if update else data
    if tested.calibration_groups is None or tested.calibration_curve is None:
        eta = update.intercept + update.slope * study.sample.eta if update else study.sample.eta
        return _agreement(study, name, where, eta)
    groups, curve = tested.calibration_groups, tested.calibration_curve
    painter = calibration_painter(
        groups, curve[["x", "y"]] if update else curve, words.equation.family.has(Trait.POPULATION)
    )
    caption = calibration_caption(words.ci, groups, where, None if update else curve) + weighted(study)
    return Figure(name, caption, partial(panels, [painter], square=True))


def _agreement(study: ValidationStudy, name: str, where: str, predicted: Array) -> Figure:
    y, step = study.sample.y, -(-len(predicted) // MOST_POINTS)
    shown, label = np.lexsort((y, predicted))[::step], study.equation.blueprint.outcome.label
    which = f"One row in {step:,} is drawn." if step > 1 else "Each circle is a row."
    painter = partial(paint_agreement, predicted=predicted[shown], observed=y[shown], label=label)
    caption = f"Observed against predicted values in {where}. {which} The dashed diagonal is ideal."
    return Figure(name, caption, partial(panels, [painter], square=True))


def curves(study: ValidationStudy, words: Wording) -> Iterator[Figure]:
    tested = study.tested
    if tested.classification:
        area, low, high = auc_parts(tested.auc, tested.auc_low, tested.auc_high)
        caption = f"ROC curve in {WHERE}. The AUC is {area} ({words.limits(low, high)}).{weighted(study)}"
        painter = roc_painter(tested.roc_curve, tested.auc, tested.classification)
        yield Figure("roc", caption, partial(panels, [painter], square=True))
    if tested.decision_curve is not None:
        figure = decision_figure("decision curve", WHERE, tested.decision_curve)
        yield replace(figure, caption=figure.caption + weighted(study))
