"""What a mixed model's groups mean for its results."""

from collections.abc import Iterator

from ..data.terms import quoted
from ..models.traits import Trait
from ..stats.analysis import Analysis
from ..stats.random_effects import zeros
from .finding import SEVERITIES, Finding

ENOUGH_GROUPS, TOO_FEW_GROUPS = 30, 10


def zero_variance(analysis: Analysis) -> Iterator[Finding]:
    fit = analysis.fit
    fit.family.require(Trait.RANDOM)
    for name, count in zip(fit.sample.formula.random, zeros(fit), strict=True):
        if not count:
            continue
        where = f" in {count:,} of {fit.imputations:,} imputations" if fit.imputations else ""
        those = "The estimates there" if fit.imputations else "The estimates"
        bound = "" if fit.imputations else ": the upper limit of the SD says how far they may differ"
        yield Finding(
            code="zero-variance",
            severity="note",
            variables=(name,),
            message=f"The variance of the random intercept for '{name}' is estimated as zero{where}, as its groups "
            f"differ no more than the rest of the model leads one to expect. {those} are those of the model without "
            f"that intercept. This does not show that the groups are alike{bound}.",
            advice="Report it as a result, and keep the intercept if the study's design calls for it.",
        )


def few_groups(analysis: Analysis) -> Iterator[Finding]:
    """A linear model's REML and Satterthwaite's degrees of freedom allow for them, so its finding is a step milder."""
    analysis.fit.family.require(Trait.RANDOM)
    name, count, binary = analysis.study.cluster or "", analysis.groups.count, analysis.fit.family.has(Trait.BINARY)
    if count < ENOUGH_GROUPS:
        narrow = (
            " It tends to be too small, and intervals too narrow, above all for predictors that are constant within "
            "a group."
        )
        yield Finding(
            code="few-groups",
            severity=SEVERITIES[(count >= TOO_FEW_GROUPS) + (not binary)],
            variables=(name,),
            message=f"The random intercept for '{name}' rests on only {count} groups. With fewer than about "
            f"{ENOUGH_GROUPS}, the variance between them is poorly estimated.{narrow if binary else ''}",
            advice="Treat borderline results with caution. If the groups are large, and the predictors vary within "
            f"them, compare with a model that has C({quoted(name)}) as a predictor instead.",
        )
