"""What is doubtful about a penalized model."""

from collections.abc import Iterator

from ..stats.analysis import Analysis
from .finding import Finding, counted


def no_signal(analysis: Analysis) -> Iterator[Finding]:
    own = analysis.shrinkage
    if own.nonzero and own.at_end != "strongest":
        return
    message = "The lasso removed every predictor, so the model has nothing but its intercept."
    if own.nonzero:
        message = "Cross-validation chose the strongest penalty that it tried, which leaves every slope next to 0."
    message += " No weaker penalty predicted better in the rows that were left out." if own.folds else ""
    yield Finding(
        code="no-signal",
        severity="serious",
        variables=(),
        message=message,
        advice="Do not use this model. It needs more data or better predictors, and does not show that these have no "
        "effect."
        if own.folds
        else "Give a smaller strength, or leave it out so that cross-validation chooses one.",
    )


def weakest_penalty(analysis: Analysis) -> Iterator[Finding]:
    own = analysis.shrinkage
    if own.at_end == "weakest":
        yield Finding(
            code="weakest-penalty",
            severity="note",
            variables=(),
            message=f"Cross-validation chose the weakest penalty that it tried on the "
            f"{counted(own.parameters, 'candidate parameter')}, so a weaker one might predict as well or better.",
            advice="With ample data, a model with no penalty may do as well, and has intervals. If the fit is nearly "
            "perfect, check that no predictor is part of the outcome's definition.",
        )


CHECKS = (no_signal, weakest_penalty)
