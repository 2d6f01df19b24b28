"""Modified Poisson regression: a log link on a binary outcome, which gives risk ratios (Zou 2004).

The Poisson likelihood is only a working one, so the variance is a sandwich. Nothing keeps a fitted value under 1, so
the kind does not opt into prediction.
"""

from dataclasses import replace

import numpy as np

from ...data.arrays import Array
from ...solver.link import Link
from ..sentence import Sentence
from ..traits import Trait
from .kind import Kind, Measure, Names, signed_by_outcome

_ZOU = (
    "Zou G. A modified Poisson regression approach to prospective studies with binary data. Am J Epidemiol "
    "2004;159:702–6."
)
_RISK = Measure(name="risk ratio", abbreviation="RR", scale="log risk", compared="a {} risk", column="risk_ratio")
_PREVALENCE = replace(
    _RISK, name="prevalence ratio", abbreviation="PR", scale="log prevalence", compared="a {} prevalence"
)


def _mean(eta: Array) -> Array:
    return np.asarray(np.exp(np.minimum(eta, 300)))


def _evaluate(eta: Array, y: Array) -> tuple[Array, Array]:
    mean = _mean(eta)
    return y * eta - mean, y - mean


def _separating(basis: Array, y: Array) -> Array:
    """A risk can run off to 0, but not upwards, so a direction must leave every event where it is."""
    return np.vstack([signed_by_outcome(basis, y), -basis[:, y == 1].T])


MODIFIED_POISSON = Kind(
    name="modified-poisson",
    title="modified Poisson regression",
    link=Link(
        forward=np.log,
        inverse=_mean,
        derivative=_mean,
        evaluate=_evaluate,
        observed_information=lambda eta, y: _mean(eta),
        information=_mean,
        canonical=True,
    ),
    inverse="exp(z)",
    measure=_RISK,
    measure_in={"cross-sectional": _PREVALENCE},
    traits=frozenset({Trait.BINARY, Trait.FITTED, Trait.POPULATION}),
    reasons={Trait.PREDICTS: "a log link can give probabilities above 1, so prediction is left to logistic regression"},
    names=Names(family="Poisson", link="Log", r="poisson"),
    separating=_separating,
    estimator="quasi-likelihood",
    estimation="by Poisson quasi-likelihood",
    sentences=(Sentence("The model had a log link and robust (sandwich) standard errors", (_ZOU,)),),
)
