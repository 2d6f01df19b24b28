"""Logistic regression."""

from typing import Any

import numpy as np
from scipy import special

from ...data.arrays import Array
from ...solver.link import Link
from ..statsmodels_call import Call, glm
from ..traits import Trait
from .kind import Kind, Measure, Names


def _expit(eta: Array) -> Array:
    """Several times as fast as SciPy's, since NumPy's exp is vectorized."""
    odds_against = np.exp(np.minimum(-eta, 700))
    return np.asarray(1 / (1 + odds_against))


def _evaluate(eta: Array, y: Array) -> tuple[Array, Array]:
    sign = 2 * y - 1
    against = np.multiply(eta, -sign)  # the log odds against what was observed
    beyond = np.maximum(against - 700, 0) if against.max() > 700 else None
    if beyond is not None:
        against -= beyond
    np.exp(against, out=against)
    total = against + 1
    against /= total
    against *= sign
    np.negative(np.log(total, out=total), out=total)
    return (total if beyond is None else total - beyond), against


def _information(eta: Array) -> Array:
    small = np.exp(-np.abs(eta))
    return np.asarray(small / np.square(1 + small))


def _logit(call: Call) -> Any:
    if call.counts is not None:  # Logit ignores weights
        return glm(call)
    from statsmodels.discrete.discrete_model import Logit

    model = Logit(call.y, call.x, offset=call.offset, check_rank=False)
    return model.fit(**call.newton, callback=lambda params: None, **call.variance)


LOGISTIC = Kind(
    name="logistic",
    title="logistic regression",
    link=Link(
        forward=special.logit,
        inverse=_expit,
        derivative=_information,
        evaluate=_evaluate,
        observed_information=lambda eta, y: _information(eta),
        information=_information,
        canonical=True,
    ),
    inverse="1 / (1 + exp(−z))",
    measure=Measure(name="odds ratio", abbreviation="OR", scale="log odds", compared="{} odds", column="odds_ratio"),
    traits=frozenset({Trait.BINARY, Trait.FITTED, Trait.ODDS, Trait.LIKELIHOOD, Trait.PREDICTS, Trait.POPULATION}),
    names=Names(family="Binomial", link="Logit", r="binomial", stata="logit"),
    fit_in_statsmodels=_logit,
)
