"""What the first page, the notes and the manuscript say because a model has random intercepts."""

from collections.abc import Iterator

from ..models.traits import Trait
from ..phrases import joined, opening, with_article
from ..stats.random_effects import Level
from ..stats.statistic import maybe
from . import numbers, pooled
from .citations import Citations
from .context import Context
from .random_effects import Printed, icc_text, ratio_text, sd_text
from .units import is_named

_MERLO = (
    "Merlo J, Chaix B, Ohlsson H, et al. A brief conceptual tutorial of multilevel analysis in social epidemiology: "
    "using measures of clustering in multilevel logistic regression to investigate contextual phenomena. J Epidemiol "
    "Community Health 2006;60:290–7."
)
_SELF = (
    "Self SG, Liang KY. Asymptotic properties of maximum likelihood estimators and likelihood ratio tests under "
    "nonstandard conditions. J Am Stat Assoc 1987;82:605–10."
)


def units(c: Context) -> list[tuple[str, str]]:
    """Of each level, outermost first."""
    return [c.group_unit, c.inner_unit][: len(c.fit.sample.formula.random)]


def is_conditional(c: Context) -> bool:
    """A difference in means is the same within a group as over all of them, and no other effect is."""
    return c.has(Trait.RANDOM, Trait.BINARY)


def same(c: Context) -> str:
    """the same patient and tooth."""
    return f"the same {joined(one for one, _ in units(c))}"


def intercepts(c: Context) -> str:
    """a random intercept for each patient, and one for each tooth within it."""
    columns = c.fit.sample.formula.random
    outer, *inner = (
        unit[0] if is_named(unit) else f"{unit[0]} (“{column}”)" for unit, column in zip(units(c), columns, strict=True)
    )
    within = f", and one for each {inner[0]} within {with_article(c.group_unit[0])}" if inner else ""
    return f"a random intercept for each {outer}{within}"


def summary(c: Context) -> str:
    if not c.has(Trait.RANDOM):
        return ""
    text = f"It has {intercepts(c)}."
    if is_conditional(c) and c.predictors:
        further = f", and tend to lie further from {c.words.null} than those averaged over {c.group_unit[1]}"
        text += f" Its {c.words.effect}s are for {same(c)}{further if any(c.fit.equation.sds) else ''}."
    return text


def note(c: Context) -> list[str]:
    """Under a table of effects."""
    return [f"{opening(c.words.effect)}s are for {same(c)}."] if is_conditional(c) else []


def averaged(c: Context) -> str:
    """What follows a caption or a note about predictions."""
    return " Predictions average over the random intercepts." if is_conditional(c) else ""


def at_zero(c: Context) -> str:
    """What follows a value of the linear predictor."""
    if not is_conditional(c):
        return ""
    which = "random intercepts" if units(c)[1:] else "a random intercept"
    return f" for {with_article(units(c)[-1][0])} with {which} of 0"


def beside_equation(c: Context) -> Iterator[str]:
    if is_conditional(c):
        yield f"The equation is{at_zero(c)}."
        if averaging := c.fit.equation.averaging:
            yield (
                "The report's predictions differ from it: they are the mean probability when a normal value with mean "
                f"0 and SD {numbers.fixed(averaging.sd, 3)} is added to z."
            )
    elif c.has(Trait.RANDOM):
        yield f"The equation gives the mean over {c.group_unit[1]}, without their random intercepts."


def methods(c: Context) -> Iterator[str]:
    if not c.has(Trait.RANDOM):
        return
    yield f"The model had {intercepts(c)}, taken to be normally distributed."
    if is_conditional(c) and c.predictors:
        yield f"Its {c.words.effect}s are therefore conditional: they are for {same(c)}."


def measures(c: Context, cite: Citations) -> Iterator[str]:
    if not c.has(Trait.RANDOM):
        return
    named = ["the SD of the intercepts", "the intraclass correlation"]
    named[1] += " on the latent scale" if c.has(Trait.BINARY) else ""
    named += [f"the median odds ratio{cite.of([_MERLO])}"] if c.has(Trait.ODDS) else []
    yield (
        f"We measured clustering by {joined(named)}, and tested it{pooled.aside(c, 'in each imputation')} by the "
        f"likelihood ratio, allowing for a variance's lower bound of zero{cite.of([_SELF])}."
    )
    yield f"Predictions averaged over the random intercepts, as they would for new {c.group_unit[1]}."


def _with_limits(c: Context, printed: Printed, unit: str = "") -> str:
    estimate, low, high = printed
    return f"{estimate} {unit}".strip() + ("" if numbers.NONE in printed else f" ({c.words.limits(low, high)})")


def _level(c: Context, level: Level) -> str:
    sd = _with_limits(c, sd_text(c, level), c.words.difference_unit)
    ratio = f" and the median odds ratio {_with_limits(c, ratio_text(c, level))}" if c.has(Trait.ODDS) else ""
    return f"the SD of the intercepts was {sd}{ratio}"


def _correlations(c: Context, levels: list[Level]) -> str:
    each = (_with_limits(c, icc_text(c, level)) for level in levels)
    if len(levels) == 1:
        return next(each)
    return joined(f"{own} within {with_article(one)}" for own, (one, _) in zip(each, units(c), strict=True))


def results(c: Context) -> Iterator[str]:
    if not c.has(Trait.RANDOM):
        return
    levels, p_value = c.analysis.random_effects, c.analysis.clustering_test.p_value
    yield (
        f"There was {'evidence' if c.is_clear(p_value) else 'no clear evidence'} of clustering "
        f"({'largest ' if c.fit.imputations else ''}{numbers.p_clause(p_value)}){c.cite('random effects')}."
    )
    between = [c.group_unit[1], f"the {c.counted(levels[-1].groups, c.inner_unit)} within them"]
    yield from (f"Between {which}, {_level(c, level)}." for which, level in zip(between, levels, strict=False))
    empty = maybe(lambda: c.analysis.empty_model) if c.predictors else None
    without = f"; with no predictors, it was {_correlations(c, empty.random_effects)}" if empty else ""
    yield f"The intraclass correlation was {_correlations(c, levels)}{without}."
