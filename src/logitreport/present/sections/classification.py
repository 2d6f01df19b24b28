"""Classifying at a cutoff, and across cutoffs."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from ...document import Block, Figure, Paragraph, Row, Table
from ...models.family import Family
from ...models.traits import Trait
from ...phrases import joined
from ...stats.classification import Classification
from ...stats.discrimination import roc
from ...stats.validation import Validation
from .. import numbers, pooled, survey_text
from ..context import Context
from ..performance import auc_method, auc_parts, how_judged, own_data
from ..plots.canvas import Painter, panels
from ..plots.performance import paint_decision_curve, paint_roc

NAMES = {
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "Positive predictive value",
    "npv": "Negative predictive value",
    "accuracy": "Correct overall",
}


def count_table(counts: Classification, name: str, where: str = "", weighted: bool = False) -> Table:
    rows = (
        Row(
            ("Event", f"{counts.true_positive:,}", f"{counts.false_negative:,}", numbers.percent(counts.sensitivity, 1))
        ),
        Row(
            (
                "No event",
                f"{counts.false_positive:,}",
                f"{counts.true_negative:,}",
                numbers.percent(counts.specificity, 1),
            )
        ),
        Row(("Overall", "", "", numbers.percent(counts.accuracy, 1))),
        Row(("Overall, with no predictors", "", "", numbers.percent(counts.null_accuracy, 1))),
    )
    note = (
        f"A prediction of {counts.cutoff:g} or more is classed as an event. With no predictors, everyone is classed as "
        "the commoner outcome."
    )
    note += " Counts are unweighted, and percentages are weighted." if weighted else ""
    return Table(
        name=name,
        caption=f"Classification{where} at a cutoff of {counts.cutoff:g}",
        header=("Observed", "Event", "No event", "Correct"),
        rows=rows,
        note=note,
        spans=(("", 1), ("Predicted", 2), ("", 1)),
    )


def measure_rows(family: Family, counts: Classification) -> Iterator[Row]:
    for row in counts.measures.itertuples():
        if family.has(Trait.POPULATION) or row.measure not in ("ppv", "npv"):
            yield Row((NAMES[row.measure], numbers.percents(row.estimate, row.conf_low, row.conf_high, 1)))


def at_cutoff(c: Context) -> Iterator[Block]:
    counts = c.analysis.classification
    yield Paragraph(
        f"In {own_data(c)}, a cutoff of {counts.cutoff:g} classes {numbers.percent(counts.accuracy, 1)} correctly, "
        f"against {numbers.percent(counts.null_accuracy, 1)} with no predictors. It finds "
        f"{numbers.percent(counts.sensitivity, 1)} of the events and clears {numbers.percent(counts.specificity, 1)} "
        f"of the non-events.{survey_text.aside(c, 'These percentages are weighted.')}"
    )
    table = count_table(counts, "classification", weighted=c.has(Trait.SURVEY))
    yield replace(table, note=table.note + pooled.aside(c, "Counts are means over the imputations, rounded."))
    widened = {"clustering": c.has(Trait.CLUSTERED), "the design": c.has(Trait.SURVEY), "imputation": c.fit.imputations}
    causes = joined(cause for cause, holds in widened.items() if holds)
    note = (
        "Wilson intervals"
        + (f", widened for {causes}." if causes else ".")
        + " These figures are for the data that were fitted, so they are optimistic."
        + how_judged(c)
    )
    note += (
        ""
        if c.has(Trait.POPULATION)
        else " Predictive values are left out, and the cutoff is no risk: both depend on the share of cases sampled."
    )
    yield Table(
        name="accuracy",
        caption=f"Accuracy at a cutoff of {counts.cutoff:g}",
        header=("Measure", f"Estimate ({c.words.ci})"),
        rows=tuple(measure_rows(c.fit.family, counts)),
        note=note,
    )


def roc_painter(curve: pd.DataFrame, area: float | None, counts: Classification) -> Painter:
    name, point = f"Model, AUC {numbers.fixed(area, 3)}", (1 - counts.specificity, counts.sensitivity)
    return partial(paint_roc, curve=curve, area=name, cutoff=f"Cutoff {counts.cutoff:g}", point=point)


def roc_caption(c: Context, where: str, tested: Validation | None = None) -> str:
    """Of the data that were fitted, or of those `tested`."""
    own = c.analysis.auc
    area, low, high = (
        (tested.auc, tested.auc_low, tested.auc_high) if tested else (own.estimate, own.conf_low, own.conf_high)
    )
    estimate, first, last = auc_parts(area, low, high)
    limits = c.words.limits(first, last) + ("" if first == numbers.NONE else f", by {auc_method(c, tested)}")
    return (
        f"ROC curve in {where}. The AUC is {estimate} ({limits}): of two {c.unit[1]}, one with the event and one "
        f"without, the model ranks the first higher {numbers.percent(area, 0)} of the time, with ties counted as half."
    ) + how_judged(c, tested)


def discrimination(c: Context) -> Iterator[Block]:
    area = c.analysis.auc
    painter = roc_painter(roc(c.analysis.ranking), area.estimate, c.analysis.classification)
    caption = roc_caption(c, own_data(c))
    caption += pooled.aside(c, "The AUC is pooled by Rubin's rules, without transformation.") + pooled.together(c)
    yield Figure("roc", caption, partial(panels, [painter], square=True))


def _best_cutoff(c: Context, value: float) -> str:
    """It is an observed prediction, so it is rounded down, to enough digits that no one changes sides."""
    predictions = c.analysis.ranking.probability
    below = predictions[predictions < value].max(initial=-1)
    scales = (10 ** numbers.places(value, digits) for digits in range(4, 13))
    rounded = (int(value * scale) / scale for scale in scales)
    return f"{next((cutoff for cutoff in rounded if cutoff > below), value):.12g}"


def cutoffs(c: Context) -> Iterator[Block]:
    table = c.analysis.cutoffs
    if not c.fit.slopes:
        return
    names = [name for name in NAMES if name != "accuracy" and (c.has(Trait.POPULATION) or name not in ("ppv", "npv"))]
    if c.fit.imputations:  # sums of fractions of a person can miss 0% or 100% by a rounding error
        table = table.round(dict.fromkeys(names, 7))
    best = next(table[table["best"]].itertuples())
    shown = _best_cutoff(c, best.cutoff)
    yield Paragraph(
        f"Youden's index is highest at a cutoff of {shown}, with a sensitivity of "
        f"{numbers.percent(best.sensitivity, 1)} and a specificity of {numbers.percent(best.specificity, 1)}. It "
        f"weighs the two equally and was chosen on these data; a clinical cutoff should follow from the cost of each "
        f"error."
    )
    rows = (
        Row(
            (
                f"{shown} (Youden's best)" if row.best else f"{row.cutoff:g}",
                *(numbers.percent(getattr(row, name), 1) for name in names),
                numbers.fixed(row.youden, 3),
            )
        )
        for row in table.itertuples()
    )
    header = ("Cutoff", *(name.upper() if name.endswith("pv") else NAMES[name] for name in names), "Youden's index")
    note = (
        "PPV and NPV are the positive and negative predictive values. " if "ppv" in names else ""
    ) + "Youden's index is sensitivity + specificity − 1."
    note += pooled.aside(c, "The table is of every imputation's predictions together.") + how_judged(c)
    yield Table(name="cutoffs", caption="Accuracy across cutoffs", header=header, rows=tuple(rows), note=note)


def useful_thresholds(curve: pd.DataFrame) -> str:
    """The longest run of thresholds at which the model beats both simple policies, if there is one."""
    better = curve["model"] > curve["everyone"].clip(lower=0) + 1e-9
    if not better.any():
        return ""
    runs = (better != better.shift()).cumsum()[better]
    span = curve["threshold"][runs.index[runs == runs.mode()[0]]]
    return f"{numbers.percent(span.min(), 0)} to {numbers.percent(span.max(), 0)}"


def decision_figure(name: str, where: str, curve: pd.DataFrame) -> Figure:
    span = useful_thresholds(curve)
    reading = f"beats both simple policies from a threshold of about {span}"
    caption = (
        f"Decision curve in {where}. Net benefit is the share of true positives, less false positives weighted by the "
        f"odds of the threshold. The model "
        f"{reading if span else 'does not beat both simple policies at any threshold'}."
    )
    return Figure(name, caption, partial(panels, [partial(paint_decision_curve, curve=curve)], 1.35))


def decisions(c: Context) -> Iterator[Block]:
    curve = c.analysis.decision_curve
    if c.fit.slopes:
        figure = decision_figure("decision curve", own_data(c), curve)
        yield replace(figure, caption=figure.caption + how_judged(c) + pooled.together(c))
