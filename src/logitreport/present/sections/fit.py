"""How well the model fits."""

from collections.abc import Iterator
from functools import partial

import pandas as pd

from ...document import Block, Figure, Paragraph, Row, Table
from ...errors import NotApplicable
from ...findings.fit import each_hosmer_lemeshow
from ...models.traits import Trait
from ...stats.calibration import calibration_curve, calibration_points
from .. import numbers, pooled
from ..checks import is_saturated, misfits
from ..context import Context
from ..performance import explained, how_judged, own_data
from ..plots.canvas import Painter, panels
from ..plots.performance import paint_calibration

_MEASURES = {
    "minus_2_log_likelihood": ("−2 log-likelihood", 2),
    "cox_snell": ("Cox-Snell R²", 3),
    "nagelkerke": ("Nagelkerke R²", 3),
    "mcfadden": ("McFadden R²", 3),
    "tjur": ("Tjur R²", 3),
    "r_squared": ("R²", 3),
    "adjusted_r_squared": ("Adjusted R²", 3),
    "residual_sd": ("Residual SD", 0),
    "aic": ("AIC", 2),
    "bic": ("BIC", 2),
    "brier": ("Brier score", 0),
}


def measures(summary: object) -> dict[str, str]:
    values = ((label, getattr(summary, name), decimals) for name, (label, decimals) in _MEASURES.items())
    return {
        label: numbers.fixed(x, decimals) if decimals else numbers.significant(x)
        for label, x, decimals in values
        if x is not None
    }


def _how_pooled(c: Context) -> str:
    if c.has(Trait.CONTINUOUS):
        return "R² is pooled on Fisher's z scale, and the residual SD is the root of the mean variance."
    return "Each measure of fit is a mean over the imputations." if measures(c.analysis.fit_statistics) else ""


def _of_mixed(c: Context) -> str:
    if c.has(Trait.BINARY):
        return "Tjur's R² and the Brier score are of predictions that average over the random intercepts."
    return f"R² is of the predictors alone, and the residual SD includes the variation between {c.group_unit[1]}."


def statistics(c: Context) -> Iterator[Block]:
    summary, rows = c.analysis.fit_statistics, []
    sentences = []
    if not numbers.absent(summary.omnibus_p):
        test = f"χ² = {numbers.fixed(summary.omnibus_chi2)} on {summary.omnibus_df} df"
        if summary.f_statistic is not None:
            below = pooled.residual_df(c, summary.residual_df or 0)
            test = f"F = {numbers.fixed(summary.f_statistic)} on {summary.omnibus_df} and {below} df"
        rows.append(Row((f"Omnibus {c.method.test} test", f"{test}, {numbers.p_clause(summary.omnibus_p)}")))
        better = "fits better" if c.is_clear(summary.omnibus_p or 0) else "does not clearly fit better"
        sentences.append(f"The model {better} than one with no predictors.")
    elif not (c.fit.family.penalty and c.predictors):
        sentences.append(
            "The predictors cannot be tested together." if c.predictors else "The model has no predictors."
        )
    if summary.r_squared is not None:
        sentences.append(f"{'It' if sentences else 'The model'} explains {explained(c)}.")
    if sentences:
        yield Paragraph(" ".join(sentences))
    pseudo = summary.tjur is not None or summary.mcfadden is not None
    notes = (
        "A pseudo R² is not a share of variance, and is usually far below a linear model's R²." if pseudo else "",
        "Lower AIC and BIC are better, between models of the same rows." if summary.aic is not None else "",
        _how_pooled(c) if c.fit.imputations else "",
        _of_mixed(c) if c.has(Trait.RANDOM) else "",
        c.method.likelihood,
    )
    note = " ".join(filter(None, notes))
    yield Table(
        name="fit",
        caption="Measures of fit",
        header=("Measure", "Value"),
        rows=(*rows, *map(Row, measures(summary).items())),
        note=note,
    )


def anova(c: Context) -> Iterator[Block]:
    if c.has(Trait.CONTINUOUS):
        table, rows = c.analysis.anova, []
        decimals = numbers.places(table["mean_square"].iloc[-2], 4)
        for place, row in enumerate(table.itertuples()):
            test = () if place >= len(table) - 2 else (numbers.fixed(row.statistic), numbers.p_value(row.p_value))
            cells = (
                row.source,
                numbers.fixed(row.sum_of_squares, decimals),
                numbers.count(row.df),
                numbers.fixed(row.mean_square, decimals),
                *test,
            )
            rows.append(Row(cells, "level" if 0 < place < len(table) - 2 else "plain"))
        note = "Terms have type II sums of squares, which need not add up to the regression's."
        yield Table(
            name="anova",
            caption="Analysis of variance",
            header=("Source", "Sum of squares", "df", "Mean square", "F", "p"),
            rows=tuple(rows),
            note=note,
        )


def _hosmer_lemeshow_range(c: Context) -> Paragraph:
    if not (tests := each_hosmer_lemeshow(c.analysis)):
        raise NotApplicable("some imputations have too few distinct predictions for it")
    low, high = (numbers.fixed(end(test.statistic for test in tests)) for end in (min, max))
    return Paragraph(
        f"The Hosmer-Lemeshow test has no pooled value, as its groups differ between imputations. Its statistic runs "
        f"from {low} to {high}, and p is below 0.05 in {misfits(tests)}."
    )


def hosmer_lemeshow(c: Context) -> Iterator[Block]:
    if c.fit.imputations:
        yield _hosmer_lemeshow_range(c)
        return
    test = c.analysis.hosmer_lemeshow
    distinct = len(c.analysis.ranking.probability)
    if not test.applicable:
        yield Paragraph(
            f"The Hosmer-Lemeshow test is not applicable: it needs three groups, and the {distinct} distinct "
            f"{'prediction forms' if distinct == 1 else 'predictions form'} only {len(test.groups)}."
        )
        return
    reading = (
        "Observed and expected counts differ by more than chance would explain."
        if test.p_value < 0.05
        else "That is no clear evidence of misfit, which is not the same as a good fit."
    )
    if is_saturated(c):
        reading = "The model has a parameter for each distinct prediction, so the test cannot detect anything."
    yield Paragraph(
        f"The Hosmer-Lemeshow statistic is {numbers.fixed(test.statistic)} on {test.df} df "
        f"({numbers.p_clause(test.p_value)}). {reading}"
    )
    rows = (
        Row(
            (
                str(place),
                f"{g.n:,}",
                f"{g.observed:,}",
                numbers.fixed(g.expected),
                f"{g.n - g.observed:,}",
                numbers.fixed(g.n - g.expected),
            )
        )
        for place, g in enumerate(test.groups.itertuples(), 1)
    )
    yield Table(
        name="hosmer-lemeshow",
        caption="Hosmer-Lemeshow contingency table",
        header=("Group", "n", "Observed", "Expected", "Observed", "Expected"),
        rows=tuple(rows),
        note="Groups run from the lowest predictions to the highest. Equal predictions stay in one group.",
        spans=(("", 2), ("Events", 2), ("Non-events", 2)),
    )


def calibration_painter(groups: pd.DataFrame, curve: pd.DataFrame, population: bool) -> Painter:
    labels = (
        ("Predicted probability", "Observed proportion")
        if population
        else ("Fitted share of cases in this sample", "Observed share of cases")
    )
    return partial(paint_calibration, groups=groups, curve=curve, labels=labels)


def calibration_caption(ci: str, groups: pd.DataFrame, where: str, band: pd.DataFrame | None = None) -> str:
    gap = numbers.fixed(100 * (groups["observed"] - groups["expected"]).abs().max(), 1)
    intervals = f" with {ci}s" if groups["conf_low"].notna().any() else ""
    return (
        f"Calibration in {where}. Circles are groups of similar predictions{intervals}, and any line is a local "
        f"regression. The largest gap between a group and the ideal diagonal is {gap} percentage points."
    ) + ("" if band is None or band.empty else f" The shaded band is the line's pointwise {ci}.")


def calibration(c: Context) -> Iterator[Block]:
    groups, curve = calibration_points(c.analysis.ranking), calibration_curve(c.analysis.ranking)
    painter = calibration_painter(groups, curve, c.has(Trait.POPULATION))
    caption = calibration_caption(c.words.ci, groups, own_data(c)) + how_judged(c)
    yield Figure(
        "calibration",
        caption + pooled.together(c, intervals=c.fit.sampling.independent),
        partial(panels, [painter], square=True),
    )
