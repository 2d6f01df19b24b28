"""An ordinal model's thresholds, and whether its odds ratios are the same at every cut."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError, NotApplicable
from ..formula.blueprint import Predictor, Term
from ..formula.expression import evaluate
from ..models.equation import Estimator
from ..models.fit import Fit
from ..models.fitting import solve
from ..models.hypotheses import coefficient_tests, columns_for_tests
from ..models.kinds.ordinal import SPLITS
from ..options import Options
from .effect import Effect
from .record import Record

MATTERS = 1.5  # the ratio between a term's odds ratios at two cuts


def thresholds(model: Estimator) -> pd.DataFrame:
    """The log odds of the category `below` or a lower one, where every column is 0: as in R's clm, Stata and SPSS."""
    equation, levels = model.equation, model.equation.blueprint.outcome.levels
    intervals = equation.intervals(-np.eye(len(equation.coefficients))[equation.places[:, 0]])
    return pd.DataFrame({"below": levels[:-1], "above": levels[1:], **intervals._asdict()}).drop(columns="p_value")


def at_each_cut(fit: Fit, options: Options) -> Fit:
    """A logistic model at every cut that has a finite fit. An effect's `outcome` is the lowest category above it."""
    if fit.equation.layout.width < 2:
        raise NotApplicable("with two categories there is only one cut")
    if not fit.slopes:
        raise NotApplicable("the model has no predictors")
    cuts = list(range(1, fit.equation.layout.width + 1))
    if (whole := _at_cuts(fit, cuts, options)) is not None:
        return whole
    kept = [cut for cut in cuts if _at_cuts(fit, [cut], options) is not None]
    if 1 < len(kept) < len(cuts) and (part := _at_cuts(fit, kept, options)) is not None:
        return part
    raise NotApplicable("it needs a logistic fit at two cuts or more, and the data are too sparse for that")


def _at_cuts(fit: Fit, cuts: list[int], options: Options) -> Fit | None:
    """The categories between these cuts are joined, under the name of their lowest. None if there is no finite fit."""
    design, outcome = fit.design, fit.blueprint.outcome
    outcome = replace(outcome, levels=tuple(outcome.levels[place] for place in (0, *cuts)))
    sample = replace(design.sample, outcome=outcome, y=np.searchsorted(cuts, design.sample.y, "right").astype(float))
    design = replace(design, sample=sample, blueprint=replace(design.blueprint, outcome=outcome))
    try:
        return solve(design, replace(fit.family, kind=SPLITS), replace(options, ci=None, method="auto"))
    except InputError:
        return None


@dataclass(frozen=True, eq=False, repr=False)
class ProportionalOdds(Record):
    """Brant's (1990) Wald test that every slope is the same at each cut, as in Stata's `brant`, and that of each term.

    With clusters or a survey it has their variance. The statistic is an F where there is a finite `residual_df`.
    `left_out` has the lowest category above each cut that could not be fitted.
    """

    statistic: float
    df: int
    p_value: float
    residual_df: float
    left_out: tuple[str, ...]
    terms: pd.DataFrame


def brant(splits: Fit, categories: tuple[str, ...]) -> ProportionalOdds:
    blueprint, unit = splits.blueprint, np.eye(len(splits.equation.coefficients))
    gaps = np.diff(unit[splits.equation.places], axis=0)
    # Alone, a term of an interaction would be tested where the other is 0, which may be nowhere near the data.
    wholes = ([other for other in blueprint.terms if term.names <= other.names] for term in blueprint.terms)
    chosen = [[place for term in own for place in term.columns] for own in (blueprint.terms, *wholes)]
    whole, *each = coefficient_tests(splits, [(gaps[:, own].reshape(-1, len(unit)), unit[:0]) for own in chosen])
    rows = [
        {"term": term.name, "label": term.label, **asdict(test)}
        for term, test in zip(blueprint.terms, each, strict=True)
    ]
    return ProportionalOdds(
        **asdict(whole),
        left_out=tuple(each for each in categories if each not in blueprint.outcome.levels),
        terms=pd.DataFrame(rows, columns=["term", "label", *columns_for_tests(splits)]),
    )


@dataclass(frozen=True, kw_only=True)
class Departure:
    """A term whose odds ratio differs between cuts, clearly and by enough to matter.

    `lowest` and `highest` are its comparison that differs most, at the two cuts that are furthest apart.
    """

    term: Term
    p_value: float
    lowest: Effect
    highest: Effect


def _usual_change(predictor: Predictor) -> float:
    """The steps from the 25th to the 75th percentile, or between wider ones if those tie. Units then do not matter."""
    if predictor.step is None:
        return 1.0
    span = evaluate(predictor.step, {predictor.expression: np.array(predictor.span)})
    return next((width for inner in (2, 1, 0) if (width := float(abs(span[-1 - inner] - span[inner])))), 0.0)


def departures(fit: Fit, by_cut: Sequence[Effect], test: ProportionalOdds) -> list[Departure]:
    """The terms with p below 0.05 after Bonferroni's correction, and odds ratios over `MATTERS` times apart."""
    departing = []
    for term, p_value in zip(fit.blueprint.terms, test.terms["p_value"], strict=True):
        comparisons: dict[tuple[float, ...], list[Effect]] = {}
        for row in by_cut:
            if row.term == ":".join(p.name for p in term.predictors) and row.known and not row.reference:
                comparisons.setdefault(row.points, []).append(row)
        if not comparisons or not p_value * len(test.terms) < 0.05:
            continue
        widest = max(comparisons.values(), key=lambda rows: np.ptp([row.estimate for row in rows]))
        lowest, *_, highest = sorted(widest, key=lambda row: row.estimate)
        if (highest.estimate - lowest.estimate) * np.prod(list(map(_usual_change, term.predictors))) > np.log(MATTERS):
            departing.append(Departure(term=term, p_value=p_value, lowest=lowest, highest=highest))
    return departing
