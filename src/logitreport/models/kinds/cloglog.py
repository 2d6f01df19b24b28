"""Complementary log-log regression."""

import numpy as np

from ...data.arrays import Array
from ...solver.link import Link
from ..traits import Trait
from .kind import Kind, Measure, Names


def _hazard(eta: Array) -> Array:
    return np.asarray(np.exp(np.clip(eta, -600, 300)))


def _evaluate(eta: Array, y: Array) -> tuple[Array, Array]:
    hazard = _hazard(eta)
    risk = -np.expm1(-hazard)
    return np.where(y, np.log(risk), -hazard), np.where(y, hazard * np.exp(-hazard) / risk, -hazard)


def _observed_information(eta: Array, y: Array) -> Array:
    hazard, score = _hazard(eta), _evaluate(eta, y)[1]
    return np.where(y, np.maximum(score * (score + hazard - 1), 0), hazard)


def _information(eta: Array) -> Array:
    hazard = _hazard(eta)
    return np.asarray(hazard * (hazard * np.exp(-hazard) / -np.expm1(-hazard)))


CLOGLOG = Kind(
    name="cloglog",
    title="complementary log-log regression",
    link=Link(
        forward=lambda risk: np.log(-np.log1p(-risk)),
        inverse=lambda eta: -np.expm1(-_hazard(eta)),
        derivative=lambda eta: _hazard(eta) * np.exp(-_hazard(eta)),
        evaluate=_evaluate,
        observed_information=_observed_information,
        information=_information,
    ),
    inverse="1 − exp(−exp(z))",
    measure=Measure(
        name="cloglog coefficient", abbreviation="B", scale="complementary log-log", compared="a {} probability"
    ),
    traits=frozenset({Trait.BINARY, Trait.FITTED, Trait.LIKELIHOOD, Trait.PREDICTS, Trait.POPULATION}),
    names=Names(family="Binomial", link="CLogLog", r='binomial("cloglog")'),
)
