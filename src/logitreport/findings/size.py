"""Whether there is enough data for the model."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..errors import listed
from ..formula.blueprint import Term
from ..models.family import CLUSTERED, INDEPENDENT
from ..models.fit import Fit
from ..models.traits import Trait
from ..phrases import category, circumstance
from ..remedy import Advice, Setting, example
from ..stats.analysis import Analysis
from ..stats.diagnostics import cells
from ..stats.statistic import maybe
from .finding import Finding, counted, first_few, tenths, variables_of

ENOUGH_EVENTS, TOO_FEW_EVENTS = 10, 5  # for each parameter: Peduzzi 1996; Vittinghoff and McCulloch 2007
SPARSE = 5


def separation(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.unnested
    if fit.separation:
        shown = [text for term in fit.separation[:3] if (text := _separated_by(fit, term))]
        together = (
            f"Taken together, {listed(term.label for term in fit.separation)} tell events from non-events exactly in "
            "some rows."
        )
        intervals = "pooled by Rubin's rules" if fit.imputations else "with penalized profile-likelihood intervals"
        where = " in at least one imputation" if fit.imputations else ""
        yield Finding(
            code="separation",
            severity="serious",
            variables=variables_of(fit.separation),
            message=f"{' '.join(shown) or together} The usual odds ratio would be infinite or zero{where}, so this "
            f"report gives Firth's penalized fit, {intervals}.",
            advice="Report the method. Trust the direction more than the size, and check that the variable is not "
            "part of the outcome's definition. Joining rare levels may remove the problem.",
        )


def _cell(term: Term, row: pd.Series) -> str:
    where = circumstance(zip(term.predictors, row["levels"], strict=True), "is")
    return f"{counted(row['events'], 'event')} and {counted(row['non_events'], 'non-event')} {where}"


def _thin_cells(fit: Fit, term: Term, below: int) -> list[str]:
    if not all(predictor.levels for predictor in term.predictors):
        return []
    table = cells(fit, term)
    thin = table[(table["n"] > 0) & (np.minimum(table["events"], table["non_events"]) < below)]
    return [_cell(term, row) for _, row in thin.iterrows()]


def _separated_by(fit: Fit, term: Term) -> str:
    if empty := _thin_cells(fit, term, 1):
        return f"The {'observed ' if fit.imputations else ''}data have {first_few(empty)}."
    if len(term.predictors) == 1 and not term.predictors[0].levels:
        design = fit.design.having(*term.predictors)
        x = design.inputs[term.predictors[0].expression]
        events, others = x[design.sample.y == 1], x[design.sample.y == 0]
        if len(events) and len(others) and (events.min() >= others.max() or events.max() <= others.min()):
            touch = events.min() == others.max() or events.max() == others.min()
            return (
                f"{term.label}{', where observed,' if fit.imputations else ''} "
                f"is {events.min():g} to {events.max():g} among events and {others.min():g} to "
                f"{others.max():g} among non-events, {'which meet at one value only' if touch else 'with no overlap'}."
            )
    return ""


def is_graded(fit: Fit) -> bool:
    """Whether its size is Whitehead's effective one, and not a count of its rarest outcome."""
    return fit.family.has(Trait.ORDERED) and len(fit.blueprint.outcome.levels) > 2


def _available(analysis: Analysis) -> str:
    fit, count = analysis.fit, analysis.events_per_variable.events
    if is_graded(fit):
        return f"The effective sample size is {count:,}"
    if fit.family.has(Trait.CATEGORIES):
        sizes = np.bincount(fit.sample.y.astype(np.intp), fit.sampling.counts)
        rarest = category(fit.blueprint.outcome.levels[sizes.argmin()])
        return f"The rarest category, {rarest}, has {counted(count, 'observation')}"
    return f"There are {counted(count, 'event' if count == analysis.events else 'non-event')}"


def _could_shrink(analysis: Analysis) -> bool:
    fit = analysis.fit
    plain = fit.family.structure in (INDEPENDENT, CLUSTERED) and not fit.imputations and fit.blueprint.intercept
    return plain and analysis.options.kind == "logistic" and analysis.options.chosen_aim != "association"


def _few_for_a_penalty(analysis: Analysis) -> Finding:
    epv = analysis.events_per_variable
    return Finding(
        code="few-events",
        severity="warning",
        variables=(),
        message=f"{_available(analysis)} for {counted(epv.parameters, 'candidate parameter')}: "
        f"{tenths(epv.value):.1f} for each. A penalty limits overfitting on average, but with so few the right amount "
        "of shrinkage is itself uncertain.",
        advice="Look at how far the predictions move between resamples, and test the model on new data before use.",
    )


def few_events(analysis: Analysis) -> Iterator[Finding]:
    epv = analysis.events_per_variable
    if epv.value < ENOUGH_EVENTS and analysis.options.penalty:
        yield _few_for_a_penalty(analysis)
    elif epv.value < ENOUGH_EVENTS:
        serious = epv.value < TOO_FEW_EVENTS
        parameters = counted(epv.parameters, "candidate parameter" if analysis.options.select else "parameter")
        message = (
            f"{_available(analysis)} for {parameters}: {tenths(epv.value):.1f} for "
            f"each, where {ENOUGH_EVENTS} is the usual minimum. Estimates are {'likely' if serious else 'apt'} to be "
            "too extreme."
        )
        advice = "Validate the model by the bootstrap, and use fewer predictors if you can."
        resamples = analysis.fit.family.has(Trait.PREDICTS) and not (
            analysis.options.select and analysis.fit.sampling.survey
        )
        if not resamples or analysis.options.chosen_aim == "association":
            advice = "Use fewer predictors, chosen from prior knowledge."
        elif (validation := maybe(lambda: analysis.bootstrap)) is not None:
            slope = (
                ""
                if np.isnan(validation.calibration_slope)
                else f", and the calibration slope is {validation.calibration_slope:.2f}"
            )
            message += (
                f" Corrected for overfitting, the AUC is {validation.auc:.2f} (apparent "
                f"{analysis.auc.estimate:.2f}){slope}."
            )
            shrinks = validation.shrunken is not None and validation.shrinkage < 1
            advice = "Report the corrected figures."
            if shrinks and analysis.fit.family.has(Trait.POPULATION):
                advice = "Report the corrected figures, and use the shrunken equation for prediction."
        if serious:
            advice = (
                f"Use at most {counted(max(epv.events // TOO_FEW_EVENTS, 1), 'parameter')}, chosen from prior "
                "knowledge, or treat the results as exploratory."
            )
        if _could_shrink(analysis):
            advice = Advice(
                f"{advice} For a prediction model, ", example("penalty", "ridge"), " or 'lasso' limits overfitting."
            )
        if len(analysis.fit.equation.outcomes) > 1:
            message += " Each category but the base has parameters of its own."
            advice = "Join rare categories of the outcome with the option levels, or use fewer predictors."
        yield Finding(
            code="few-events",
            severity="serious" if serious else "warning",
            variables=(),
            message=message,
            advice=advice,
        )


def few_rows(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.study.candidates
    fit.family.require(Trait.CONTINUOUS)
    if fit.sampling.people < ENOUGH_EVENTS * fit.slopes:
        yield Finding(
            code="few-rows",
            severity="warning",
            variables=(),
            message=f"There are {fit.sampling.people:,.0f} observations for {counted(fit.slopes, 'parameter')}, fewer "
            f"than {ENOUGH_EVENTS} for each, so R² overstates how well the model would do on new data.",
            advice=f"Report the {'' if fit.family.penalty else 'adjusted or '}corrected R², and use fewer predictors "
            "if you can.",
        )


def sparse_cells(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.unnested
    fit.family.require(Trait.BINARY, Trait.INFERENCE)
    sparse = {t: thin for t in fit.blueprint.terms if t not in fit.separation and (thin := _thin_cells(fit, t, SPARSE))}
    if sparse:
        when = " before imputation" if fit.imputations else ""
        join = "Join small levels where that makes clinical sense"
        yield Finding(
            code="sparse-cells",
            severity="warning",
            variables=variables_of(sparse),
            message=f"Some groups have fewer than {SPARSE} of one outcome{when}: "
            f"{first_few([c for own in sparse.values() for c in own])}. Their estimates are imprecise and tend to be "
            "exaggerated.",
            advice=Advice(f"{join}, or use ", Setting("method", "firth"), ".")
            if fit.method.for_separation
            else f"{join}.",
        )
