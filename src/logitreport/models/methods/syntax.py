"""The pieces from which methods write their commands for R, Stata and SPSS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...errors import NotApplicable
from ..family import Family
from ..traits import Trait

R_COVARIANCE = "v <- vcov(m)"
R_ERRORS = "cbind(B = coef(m), SE = sqrt(diag(v)))"


@dataclass(frozen=True, kw_only=True)
class SurveyColumns:
    """A design's own columns, as a program writes them, and its degrees of freedom."""

    weights: str
    strata: str | None
    population: str | None
    df: int


@dataclass(frozen=True, kw_only=True)
class Variables:
    """What a program has defined before its model: m_outcome, the `predictors`, and any m_offset, m_group, m_inner.

    `weights`, `trials`, `group` and `inner` are the data's own columns, as that program writes them.
    """

    family: Family
    predictors: Sequence[str]
    intercept: bool
    offset: bool
    weights: str | None
    trials: str | None
    group: str | None
    confidence: float
    cutoff: float
    profile: bool
    rows_excluded: bool
    most_cases: float  # in one matched set
    inner: str | None = None
    points: int = 0  # of quadrature
    survey: SurveyColumns | None = None
    categories: int = 0  # of the outcome
    strength: float = 0  # of any penalty

    @property
    def level(self) -> str:
        """Of confidence, as a percentage."""
        return f"{100 * self.confidence:.10g}"

    @property
    def binomial(self) -> bool:
        return self.family.kind.names.family == "Binomial"


@dataclass(frozen=True, kw_only=True)
class Statements:
    """`setup` prepares the rows, and `fit` fits the model and prints it.

    In R, `to_pool` leaves the model in m and its covariance in v, if it can be pooled over imputations.
    """

    setup: Sequence[str] = ()
    fit: Sequence[str]
    to_pool: Sequence[str] = ()
    coefficients: str = "coef(m)"


def check_trials(v: Variables, possible: bool) -> None:
    if v.trials and not possible:
        raise NotApplicable("this fit needs one row for each trial")


def r_formula(v: Variables, *more: str, intercept: bool | None = None) -> str:
    terms = [*([] if intercept or v.intercept else ["0"]), *v.predictors, *more]
    outcome = f"cbind(m_outcome, {v.trials} - m_outcome)" if v.trials else "m_outcome"
    return f"{outcome} ~ {' + '.join([*terms, *(['offset(m_offset)'] if v.offset else [])]) or '1'}"


def r_data(v: Variables) -> str:
    return f"data = d, weights = {v.weights}" if v.weights else "data = d"


def r_expansion(v: Variables) -> list[str]:
    """R's weights are counts of people only in a binomial model of independent rows."""
    return [f"d <- d[rep(seq_len(nrow(d)), {v.weights}), ]"] if v.weights else []


def r_limits(v: Variables, function: str, *more: str) -> str:
    limits = f"cbind(coef(m), {function}({', '.join(['m', f'level = {v.confidence:g}', *more])}))"
    return f"exp({limits})" if v.family.measure.is_ratio else limits


def stata_family(v: Variables) -> str:
    names, trials = v.family.kind.names, f" {v.trials}" if v.trials else ""
    return f"family({names.family.lower()}{trials}) link({names.link.lower()})"


def stata_model(v: Variables, *errors: str) -> list[str]:
    """The kind's own command, or else glm."""
    if (command := v.family.kind.names.stata) and not v.trials:
        return stata_command(v, command, *errors)
    return stata_command(v, "glm", stata_family(v), "irls", *errors)


def stata_parts(v: Variables, command: str) -> tuple[list[str], list[str], list[str]]:
    """The lines above a command, its options for the offset and the intercept, and those for what it displays."""
    above, terms, display = [], [], []
    if v.offset and command in ("regress", "mixed"):
        above.append("replace m_outcome = m_outcome - m_offset")
    elif v.offset:
        terms.append("offset(m_offset)")
    if not v.intercept and command != "clogit":
        terms.append("noconstant")
    if re.fullmatch(r"\d\d(\.\d\d?)?", v.level):
        display.append(f"level({v.level})")
    else:
        above.append(f"* Stata cannot give {v.level}% intervals, so these are at its usual level")
    if command == "mlogit":
        terms.append("baseoutcome(0)")
        display.append("rrr")
    elif v.family.measure.is_ratio:
        display.append("or" if command.endswith("logit") else "eform")
    if v.profile:
        above.append("* Stata gives Wald intervals, not the profile intervals of this report")
    return above, terms, display


def stata_command(v: Variables, command: str, *options: str) -> list[str]:
    above, terms, display = stata_parts(v, command)
    extra = [*options, *terms, *display]
    rows = f"if m_use [fweight = {v.weights}]" if v.weights else "if m_use"
    return [*above, f"{' '.join([command, 'm_outcome', *v.predictors, rows])}, {' '.join(extra)}".removesuffix(", ")]


def spss_offset(v: Variables) -> list[str]:
    """For a linear model, whose procedures take none."""
    return ["COMPUTE m_outcome = m_outcome - m_offset"] if v.offset else []


def spss_procedure(v: Variables, start: str, intervals: str, end: str) -> list[str]:
    """One of the older procedures, which take a confidence level only as a whole number."""
    if v.level.isdecimal():
        return [f"{start} {intervals}({v.level}) {end}"]
    return [f"* The level must be a whole number here, so no {v.level}% intervals are asked for", f"{start} {end}"]


def spss_genlin(v: Variables, *variance: str) -> list[str]:
    def parts() -> Iterator[str]:
        names, kind = " ".join(v.predictors), v.family.kind.names
        outcome = f" OF {v.trials}" if v.trials else " (REFERENCE = FIRST)" if v.binomial else ""
        yield f"GENLIN m_outcome{outcome} WITH {names} /MODEL {names} INTERCEPT = {'YES' if v.intercept else 'NO'}"
        if v.offset:
            yield "OFFSET = m_offset"
        distribution = "NORMAL" if v.family.has(Trait.CONTINUOUS) else kind.family.upper()
        yield f"DISTRIBUTION = {distribution} LINK = {kind.link.upper()}"
        yield f"/CRITERIA METHOD = FISHER CILEVEL = {v.level}"
        yield from variance
        yield "/PRINT SOLUTION(EXPONENTIATED)" if v.family.measure.is_ratio else "/PRINT SOLUTION"

    return [" ".join(parts())]
