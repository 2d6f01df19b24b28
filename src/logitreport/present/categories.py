"""What sentences say of an outcome of several categories: their order or their base, and who is in each."""

from ..data.arrays import Array
from ..formula.categories import MAX_CATEGORIES
from ..models.traits import Trait
from ..phrases import category, joined
from ..sampling import Sampling
from . import numbers
from .context import Context
from .wording import Wording


def _name(words: Wording) -> str:
    return f"{words.event} ({words.outcome_unit})" if words.outcome_unit else words.event


def defined(words: Wording) -> str:
    """stage, with the categories “I”, “II” and “III” from lowest to highest."""
    names = joined(map(category, words.equation.blueprint.outcome.levels), most=MAX_CATEGORIES)
    role = " from lowest to highest" if words.equation.family.has(Trait.ORDERED) else ", the first being the base"
    return f"{_name(words)}, with the categories {names}{role}"


def meaning(words: Wording) -> str:
    """How to read an odds ratio, for a first page."""
    if words.equation.family.has(Trait.ORDERED):
        return "An odds ratio above 1 means higher categories."
    return (
        f"Each odds ratio is for the odds of one category rather than the base, {words.base}, and is not a risk ratio."
    )


def sizes(c: Context, sampling: Sampling, y: Array) -> dict[str, str]:
    """21 (5.2%), by category. A share is left out where sampling fixed it."""
    levels = c.blueprint.outcome.levels
    counts = [numbers.count(sampling.counts @ (y == place)) for place in range(len(levels))]
    if c.fit.family.case_control:
        return dict(zip(levels, counts, strict=True))
    shares = [sampling.mean((y == place) * 1.0) for place in range(len(levels))]
    weighted = "weighted " if sampling.survey else ""
    own = zip(levels, counts, shares, strict=True)
    return {level: f"{count} ({weighted}{numbers.percent(share, 1)})" for level, count, share in own}


def spread(c: Context) -> str:
    """“I” in 21 (5.2%), “II” in 92 (22.9%) and “III” in 288 (71.8%)."""
    each = sizes(c, c.fit.sampling, c.fit.sample.y).items()
    return joined((f"{category(level)} in {size}" for level, size in each), most=MAX_CATEGORIES)


def summary(c: Context) -> str:
    order = ", from lowest to highest" if c.has(Trait.ORDERED) else ""
    return f"The outcome is {_name(c.words)}{order}: {spread(c)}." + (f" {meaning(c.words)}" if c.predictors else "")
