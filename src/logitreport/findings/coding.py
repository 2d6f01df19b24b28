"""What is doubtful about the data as they were read and coded."""

import re
from collections.abc import Iterator

import numpy as np

from ..data.names import plain
from ..data.terms import as_categories
from ..errors import listed
from ..formula.expression import column, columns_in
from ..models.traits import Trait
from ..remedy import Advice
from ..stats.analysis import Analysis
from .finding import Finding

_COUNTS = re.compile(r"count|number|num_|^n_|^no_|visits|parity|births|children|teeth|times|score", re.IGNORECASE)


def doubts(analysis: Analysis) -> Iterator[Finding]:
    for doubt in analysis.fit.sample.account.doubts:
        yield Finding(
            code=doubt.code, severity="warning", variables=doubt.variables, message=doubt.message, advice=doubt.advice
        )
    for doubt in (analysis.external and analysis.external.doubts) or ():
        advice = "Check that file. If it was misread, save the table by itself as CSV UTF-8."
        yield Finding(
            code=doubt.code,
            severity="warning",
            variables=doubt.variables,
            message=f"In the external data: {doubt.message}",
            advice=advice,
        )


def missing_main_effect(analysis: Analysis) -> Iterator[Finding]:
    blueprint = analysis.unnested.blueprint
    for term in blueprint.terms:
        if blueprint.is_product(term) and (lacking := blueprint.lacking(term)):
            yield Finding(
                code="missing-main-effect",
                severity="warning",
                variables=tuple(name for predictor in term.predictors for name in predictor.variables),
                message=f"The model has {term.label} without "
                f"{listed(' × '.join(p.label for p in part) for part in lacking)} alone. The product stands in for "
                "what is left out, so it is no measure or test of interaction.",
                advice="Join the predictors with * in place of : unless you mean to leave that out.",
            )


def aliased(analysis: Analysis) -> Iterator[Finding]:
    fit, seen = analysis.unnested, set()
    every = (*analysis.study.candidates.blueprint.parameters, *fit.blueprint.parameters)
    labels = {parameter.name: parameter.label for parameter in every}
    for dropped in fit.dropped:
        parameter = dropped.parameter
        if parameter.name in seen:
            continue
        seen.add(parameter.name)
        levels = [
            each.parameter.level
            for each in fit.dropped
            if each.parameter.name == parameter.name and each.parameter.level
        ]
        what = parameter.label + (f" ({listed(levels)})" if levels else "")
        if dropped.constant and fit.family.has(Trait.MATCHED):
            why, advice = (
                "does not vary within any matched set",
                "Matching already adjusts for it; leave it out of the formula.",
            )
        elif dropped.constant or len(parameter.predictors) > 1:
            why, advice = (
                "has a combination with too few rows to tell apart",
                "Join levels, or leave out the interaction.",
            )
        else:
            why = f"is an exact combination of {listed(map(labels.get, dropped.repeats)) or 'the intercept'}"
            advice = (
                "Keep one of the terms that carry the same information; the estimate of the one kept includes the "
                "other's."
            )
        yield Finding(
            code="aliased",
            severity="warning",
            variables=columns_in(parameter.expression),
            message=f"{what} {why}, so it was dropped from the model.",
            advice=advice,
        )


def category_codes(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.fit
    for predictor in fit.blueprint.predictors:
        low, *_, high = predictor.span or (0, 0)
        if (
            predictor.step == column(predictor.name)
            and low in (0, 1)
            and 2 <= high - low <= 8
            and not _COUNTS.search(predictor.name)
        ):
            observed = fit.design.having(predictor)
            values = observed.inputs[predictor.expression]
            counts = np.bincount((values - low).astype(np.intp), observed.sample.sampling.counts)
            like_a_count = low == 0 and (np.diff(counts) < 0).all() and counts[-1] < 0.05 * counts.sum()
            if (values % 1 == 0).all() and counts.all() and not like_a_count:
                yield Finding(
                    code="category-codes",
                    severity="note",
                    variables=(predictor.name,),
                    message=f"{predictor.label} takes only the values {low:g} to {high:g}. It was analysed as a "
                    "quantity, with the same effect for each step.",
                    advice=Advice(
                        "If the numbers stand for categories, write ",
                        as_categories(predictor.name),
                        " in the formula.",
                    ),
                )


def extrapolation(analysis: Analysis) -> Iterator[Finding]:
    for predictor in analysis.fit.blueprint.predictors:
        asked = [*analysis.at.get(predictor.name, ()), predictor.reference] if predictor.span else []
        if beyond := [x for x in asked if not predictor.span[0] <= x <= predictor.span[-1]]:
            yield Finding(
                code="extrapolation",
                severity="warning",
                variables=predictor.variables,
                message=f"Effects are given for {predictor.label} at {listed(map(plain, beyond))}, but the data run "
                f"only from {predictor.span[0]:g} to {predictor.span[-1]:g}.",
                advice="Choose values within the data.",
            )
