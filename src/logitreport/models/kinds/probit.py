"""Probit regression."""

import numpy as np
from scipy import special

from ...data.arrays import Array
from ...solver.link import Link
from ..traits import Trait
from .kind import Kind, Measure, Names


def _log_density(eta: Array) -> Array:
    return np.asarray(-0.5 * (eta * eta + np.log(2 * np.pi)))


def _evaluate(eta: Array, y: Array) -> tuple[Array, Array]:
    sign = 2 * y - 1
    value = special.log_ndtr(sign * eta)
    return value, sign * np.exp(_log_density(eta) - value)


def _observed_information(eta: Array, y: Array) -> Array:
    score = _evaluate(eta, y)[1]
    return np.asarray(score * (score + eta))


PROBIT = Kind(
    name="probit",
    title="probit regression",
    link=Link(
        forward=special.ndtri,
        inverse=special.ndtr,
        derivative=lambda eta: np.exp(_log_density(eta)),
        evaluate=_evaluate,
        observed_information=_observed_information,
        information=lambda eta: np.exp(2 * _log_density(eta) - special.log_ndtr(eta) - special.log_ndtr(-eta)),
    ),
    inverse="Φ(z)",
    measure=Measure(name="probit coefficient", abbreviation="B", scale="probit", compared="a {} probability"),
    traits=frozenset({Trait.BINARY, Trait.FITTED, Trait.LIKELIHOOD, Trait.PREDICTS, Trait.POPULATION}),
    names=Names(family="Binomial", link="Probit", r='binomial("probit")'),
)
