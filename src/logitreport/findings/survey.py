"""What a survey's design means for the analysis, and signs of one that was not declared."""

from collections.abc import Iterator

from ..data.names import folded
from ..models.traits import Trait
from ..phrases import joined
from ..remedy import Advice, example
from ..stats.analysis import Analysis
from .finding import Finding, counted, p_clause
from .survey_names import recognized

ENOUGH_DF = 8  # under which the US National Center for Health Statistics reviews an estimate before it is shown
UNEVEN, HEAVY, MANY_TIMES = 3, 0.05, 10
LARGE_SET = 50
_NOT_FOR_SURVEYS = {"method": "firth", "ci": "profile"}


def lone_rule(count: int) -> str:
    which = "One stratum has" if count == 1 else f"{count:,} strata have"
    return (
        f"{which} a single sampling unit. Such a unit was compared with the mean of all units, which tends to widen "
        "the intervals."
    )


def lone_units(analysis: Analysis) -> Iterator[Finding]:
    if count := analysis.survey.lone_strata:
        yield Finding(
            code="single-unit-stratum",
            severity="warning",
            variables=(analysis.options.survey_strata or "",),
            message=lone_rule(count),
            advice="If rows were deleted from the file, use the whole file and choose them with subset. Otherwise "
            "state this rule in the paper, or join strata as the survey's guide says.",
        )


def few_degrees_of_freedom(analysis: Analysis) -> Iterator[Finding]:
    """A subpopulation keeps the whole design's, though only the units that hold some of it inform its errors."""
    own, slopes = analysis.survey, analysis.fit.slopes
    left = min(own.df, own.units_analysed - own.strata_analysed)
    if left >= max(ENOUGH_DF, slopes):
        return
    message = f"The design has only {counted(own.df, 'degree')} of freedom"
    if left < own.df:
        message = (
            f"The rows analysed lie in only {own.units_analysed:,} of the {own.units:,} sampling units, which alone "
            f"would give {counted(left, 'degree')} of freedom and not the design's {own.df:,}"
        )
    harm = "intervals may be too narrow" if left < own.df else "standard errors are themselves imprecise"
    together = f" The {slopes:,} coefficients cannot all be tested together." if slopes > own.df else ""
    yield Finding(
        code="few-design-df",
        severity="serious" if own.units_analysed <= len(analysis.coefficients) else "warning",
        variables=tuple(filter(None, (analysis.options.survey_strata, analysis.options.cluster))),
        message=f"{message}, so the {harm}.{together}",
        advice="Treat borderline results with caution. Use fewer terms, or add more years of the survey.",
    )


def extreme_weights(analysis: Analysis) -> Iterator[Finding]:
    own, rows = analysis.survey, len(analysis.fit.sample.y)
    share = own.largest_weight / own.population
    if own.weights_design_effect > UNEVEN or (share > HEAVY and share * rows > MANY_TIMES):
        yield Finding(
            code="extreme-weights",
            severity="warning" if share > HEAVY else "note",
            variables=(analysis.options.survey_weights or "",),
            message=f"The weights are very uneven. The largest is {own.largest_weight / own.median_weight:,.0f} times "
            f"the median, and the {rows:,} rows are worth about {rows / own.weights_design_effect:,.0f} of equal "
            "weight. A few rows may decide the results.",
            advice="Check that this is the right column of weights, and whether the results hold when the largest are "
            "capped.",
        )


def poor_fit(analysis: Analysis) -> Iterator[Finding]:
    test = analysis.archer_lemeshow
    if test.p_value < (0.001 if test.sparse else 0.05):
        gap = (test.groups["observed"] - test.groups["expected"]).abs().max()
        where = " in a typical imputation" if analysis.fit.imputations else ""
        yield Finding(
            code="poor-calibration",
            severity="warning" if test.p_value < 0.001 and gap > 0.03 and not test.sparse else "note",
            variables=(),
            message=f"Predicted and observed weighted proportions differ by up to {100 * gap:.1f} percentage points"
            f"{where} (Archer-Lemeshow {p_clause(test.p_value)}). The model may lack a curve or an interaction.",
            advice="Look at a calibration plot and the tests of linearity before using the probabilities.",
        )


def unused_design(analysis: Analysis) -> Iterator[Finding]:
    """It names columns that the analysis did not use, which a report otherwise avoids."""
    options, sample = analysis.options, analysis.study.preparation.whole
    if not (known := recognized(sample.source.names)):
        return
    unused = {option: name for option, name in known.columns.items() if not getattr(options, option)}
    modelled = set(map(folded, sample.dataset.columns))
    if not unused or all(folded(name) in modelled for name in known.columns.values()):
        return
    weighted, several = bool(options.survey_weights), len(unused) > 1
    harm = "the intervals and p-values may be wrong"
    harm = harm if weighted else f"the estimates may not describe the population, and {harm}"
    advice = f"pass {', '.join(f'{option}={name!r}' for option, name in unused.items())}"
    if not weighted and not known.weights:
        advice += ", with the column of weights as survey_weights"
    clashing = [name for name in ("weights", "trials", "strata", "correlation", "holdout") if getattr(options, name)]
    clashing += [f"{name}={value!r}" for name, value in _NOT_FOR_SURVEYS.items() if getattr(options, name) == value]
    clashing += ["the random intercept"] if sample.formula.random else []
    advice += f", and leave out {joined(clashing)}." if clashing else "."
    if not weighted and len(known.weights) > 1:
        advice += f" The data has {len(known.weights):,} columns of weights, and the survey's guide says which to use."
    yield Finding(
        code="unused-survey-design",
        severity="warning",
        variables=tuple(unused.values()),
        message=f"The column{'s' * several} {joined(map(repr, unused.values()))} {'are' if several else 'is'} named as "
        f"in the design of {known.survey}, but {'were' if several else 'was'} not used as such. If the data are from "
        f"that survey, {harm}.",
        advice=f"To allow for the design, {advice}",
    )


def strata_of_a_survey(analysis: Analysis) -> Iterator[Finding]:
    analysis.fit.family.require(Trait.MATCHED)
    name, sets = analysis.options.strata or "", analysis.groups
    if sets.median >= LARGE_SET:
        yield Finding(
            code="large-matched-sets",
            severity="warning",
            variables=(name,),
            message=f"The option 'strata' is for matched sets, but '{name}' makes {counted(sets.count, 'set')} with a "
            f"median of {sets.median:,.0f} rows. Are they a survey's strata?",
            advice=Advice(
                "If so, pass ",
                example("survey_strata", name),
                " in its place, with survey_weights. If they are centres or matched groups, the analysis stands.",
            ),
        )


CHECKS = (unused_design, strata_of_a_survey, lone_units, few_degrees_of_freedom, extreme_weights, poor_fit)
