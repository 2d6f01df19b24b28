"""What the first page, the notes and the manuscript say because the rows are a weighted survey's."""

from collections.abc import Iterator

from ..data.arrays import Array
from ..models.traits import Trait
from ..phrases import joined
from ..sampling import Sampling
from ..stats.archer_lemeshow import ArcherLemeshow
from ..stats.statistic import maybe
from . import numbers
from .citations import Citations
from .context import Context

ARCHER = (
    "Archer KJ, Lemeshow S. Goodness-of-fit test for a logistic regression model fitted using survey sample data. "
    "Stata J 2006;6:97–105."
)
RAO = (
    "Rao JNK, Wu CFJ, Yue K. Some recent work on resampling methods for complex surveys. Surv Methodol 1992;18:209–17."
)
_UNITS, _STRATA = ("primary sampling unit", "primary sampling units"), ("stratum", "strata")


def share(sampling: Sampling, y: Array, decimals: int | None = None) -> str:
    """The percentage that stands beside a count of events."""
    shown = numbers.percent(sampling.mean(y), decimals)
    return f"weighted {shown}" if sampling.survey else shown


def aside(c: Context, text: str) -> str:
    """Words that only a survey needs, after a space."""
    return f" {text}" if c.has(Trait.SURVEY) else ""


def note(c: Context) -> list[str]:
    """Under a table of counts and effects."""
    return ["Counts are unweighted, and estimates are weighted."] if c.has(Trait.SURVEY) else []


def _design(c: Context) -> str:
    """31 primary sampling units in 15 strata; or nothing, if there are only weights."""
    survey = c.fit.sampling.survey
    assert survey is not None
    units = [c.counted(len(survey.strata), _UNITS)] if c.options.cluster else []
    return " in ".join([*units, *([c.counted(len(survey.sizes), _STRATA)] if c.options.survey_strata else [])])


def summary(c: Context) -> str:
    if not c.has(Trait.SURVEY):
        return ""
    allowing = f"its {design}" if (design := _design(c)) else "the weights alone, as no strata or units were given"
    return f"Estimates are for the survey's population, and intervals allow for {allowing}."


def methods(c: Context) -> Iterator[str]:
    if not (survey := c.fit.sampling.survey):
        return
    parts = [f"the weights in “{c.options.survey_weights}”", _design(c) or "no strata or clusters"]
    parts += ["a finite population correction"] if c.options.survey_population else []
    yield f"The design had {joined(parts)}, which gave {survey.df:,} df."
    if len(c.fit.sample.y) < c.fit.sample.account.rows_read:
        yield f"The {c.unit[1]} analysed were treated as a subpopulation, so that the design stayed whole."
    if survey.lone:
        yield (
            f"In {c.counted(survey.lone, _STRATA)} with a single sampling unit, that unit was centred on the mean of "
            "all units, which tends to overstate the variance."
        )


def results(c: Context) -> Iterator[str]:
    if not c.has(Trait.SURVEY, Trait.POPULATION):
        return
    own, what = c.analysis.survey, c.words.risk if c.has(Trait.BINARY) else "mean"
    if c.has(Trait.BINARY):
        mean, low, high = (numbers.percent(x, 1) for x in (own.mean, own.conf_low, own.conf_high))
    else:
        mean, low, high = numbers.triple((own.mean, own.conf_low, own.conf_high), numbers.places(own.std_error, 2))
        mean = f"{mean} {c.words.outcome_unit}".strip().replace(" %", "%")
    yield (
        f"The weighted {what} of {c.words.event} was {mean} ({c.words.limits(low, high)}), with a design effect of "
        f"{numbers.fixed(own.design_effect)}."
    )


def beside_design(c: Context) -> list[str]:
    where = c.where("survey design")
    return [f"{where} describes the survey's design."] if where else []


def fit_test(c: Context) -> ArcherLemeshow | None:
    return maybe(lambda: c.analysis.archer_lemeshow) if "archer-lemeshow" in c.covered else None


def fit_method(c: Context, cite: Citations) -> Iterator[str]:
    if fit_test(c):
        each = " in each imputation" if c.fit.imputations else ""
        yield f"Fit was assessed{each} with the Archer-Lemeshow test{cite.of([ARCHER])}."


def fit_result(c: Context) -> str:
    if not (test := fit_test(c)):
        return ""
    lead = "In the imputation with the median p-value, the" if c.fit.imputations else "The"
    own = " in the development data" if c.analysis.unseen else ""
    sparse = ", though it does so too often with groups this sparse" if test.sparse and test.p_value < 0.05 else ""
    return (
        f"{lead} Archer-Lemeshow test {'indicated' if test.p_value < 0.05 else 'did not detect'} a lack of fit{own} "
        f"(F = {numbers.fixed(test.statistic)} on {test.df} and {test.residual_df:,} df; "
        f"{numbers.p_clause(test.p_value)}){sparse}."
    )
