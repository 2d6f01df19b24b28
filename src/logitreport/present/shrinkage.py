"""Sentences about a penalty, and about the stability of predictions. None of them claims evidence."""

from collections.abc import Iterator

from ..formula.blueprint import Term
from ..models.traits import Trait
from ..phrases import joined
from ..stats.stability import Stability
from ..stats.statistic import maybe
from . import numbers
from .citations import Citations
from .context import Context
from .wording import term_noun

_SOURCES = {
    "ridge": "Hoerl AE, Kennard RW. Ridge regression: biased estimation for nonorthogonal problems. Technometrics "
    "1970;12:55–67.",
    "lasso": "Tibshirani R. Regression shrinkage and selection via the lasso. J R Stat Soc Series B 1996;58:267–88.",
    "glmnet": "Friedman J, Hastie T, Tibshirani R. Regularization paths for generalized linear models via coordinate "
    "descent. J Stat Softw 2010;33(1):1–22.",
    "stability": "Riley RD, Collins GS. Stability of clinical prediction models developed using statistical or machine "
    "learning methods. Biom J 2023;65:e2200302.",
}


def strength(c: Context) -> str:
    return numbers.significant(c.analysis.shrinkage.strength)


def loss(c: Context) -> str:
    return "mean deviance" if c.has(Trait.BINARY) else "mean squared error"


def methods(c: Context, cite: Citations) -> Iterator[str]:
    own = c.analysis.shrinkage
    yield (
        f"The {own.penalty} penalty{cite.of([_SOURCES[own.penalty]])} was applied to every coefficient but the "
        "intercept, with each column standardized; coefficients are reported in the original units."
    )
    named = f"Its strength (λ, as defined in glmnet{cite.of([_SOURCES['glmnet']])})"
    if own.folds:
        whole = f", keeping {c.group_unit[1]} whole" if c.has(Trait.CLUSTERED) else ""
        yield f"{named} was chosen to minimize the {loss(c)} in {own.folds}-fold cross-validation{whole}."
    else:
        yield f"{named} was fixed at {strength(c)}."
    yield "Shrunken coefficients are biased towards zero by design, so we give no CIs or p-values for them."


def repeated(c: Context) -> str:
    """What follows "bootstrap resamples"."""
    if not c.options.penalty:
        return ""
    return ", choosing the strength again in each" if c.analysis.shrinkage.folds else ", at the same strength in each"


def _names(terms: list[Term]) -> str:
    return joined(map(term_noun, terms), most=12)


def outcome(c: Context) -> list[str]:
    """The strength, and what a lasso kept."""
    own, terms = c.analysis.shrinkage, c.analysis.study.candidates.blueprint.terms
    how = "Cross-validation chose a strength of" if own.folds else "The strength of the penalty was"
    sentences = [f"{how} {strength(c)}{c.cite('tuning')}."]
    if own.penalty == "lasso":
        kept, removed = ([term for term in terms if (term.name in own.removed) == gone] for gone in (False, True))
        if kept and removed:
            sentences.append(f"The lasso kept {_names(kept)}; it removed {_names(removed)}.")
        else:
            sentences.append(f"The lasso {'kept' if kept else 'removed'} every term.")
    return sentences


def results(c: Context) -> Iterator[str]:
    yield from outcome(c)
    if where := c.where("effects"):
        yield f"{where} gives the shrunken coefficients."
    if where := c.where("path"):
        yield f"{where} shows how they depend on the strength."


def _stability(c: Context) -> Stability | None:
    return maybe(lambda: c.analysis.stability) if "stability" in c.covered else None


def stability_methods(c: Context, cite: Citations) -> Iterator[str]:
    if _stability(c):
        yield (
            f"To assess stability{cite.of([_SOURCES['stability']])}, we compared each {c.unit[0]}'s prediction from "
            "the model with those from the resamples' models."
        )


def instability(c: Context) -> str:
    if not (own := _stability(c)):
        return ""
    if c.has(Trait.BINARY):
        what, size = (
            f"predicted {c.words.risk}",
            f"{numbers.significant(100 * own.mean_absolute_difference, 2)} percentage points",
        )
    else:
        unit = c.words.difference_unit
        what, size = "prediction", f"{numbers.significant(own.mean_absolute_difference, 2)} {unit}".strip()
    return (
        f"The mean absolute difference between each {c.unit[0]}'s {what} from the model and that from a resample's "
        f"model was {size}{c.cite('stability')}."
    )
