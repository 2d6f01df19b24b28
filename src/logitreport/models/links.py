"""Each link's inverse, and a row's log-likelihood with its derivatives in the linear predictor `eta`."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from ..data.arrays import Array


@dataclass(frozen=True)
class Link:
    """`slope` gives the log-likelihood and its first derivative; `bend` is minus the second.

    `information` is the expected value of `bend`, from which R's glm takes its standard errors.
    """

    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    derivative: Callable[[Array], Array]
    slope: Callable[[Array, Array], tuple[Array, Array]]
    bend: Callable[[Array, Array], Array]
    information: Callable[[Array], Array]


def _expit(eta: Array) -> Array:
    """Several times as fast as SciPy's, since NumPy's exp is vectorized."""
    odds_against = np.exp(np.minimum(-eta, 700))
    found: Array = 1 / (1 + odds_against)
    return found


def _logit_slope(eta: Array, y: Array) -> tuple[Array, Array]:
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


def _logit_information(eta: Array) -> Array:
    small = np.exp(-np.abs(eta))
    found: Array = small / np.square(1 + small)
    return found


def _log_density(eta: Array) -> Array:
    found: Array = -0.5 * (eta * eta + np.log(2 * np.pi))
    return found


def _probit_slope(eta: Array, y: Array) -> tuple[Array, Array]:
    sign = 2 * y - 1
    value = special.log_ndtr(sign * eta)
    return value, sign * np.exp(_log_density(eta) - value)


def _probit_bend(eta: Array, y: Array) -> Array:
    score = _probit_slope(eta, y)[1]
    found: Array = score * (score + eta)
    return found


def _hazard(eta: Array) -> Array:
    found: Array = np.exp(np.clip(eta, -600, 300))
    return found


def _cloglog_slope(eta: Array, y: Array) -> tuple[Array, Array]:
    hazard = _hazard(eta)
    risk = -np.expm1(-hazard)
    return np.where(y, np.log(risk), -hazard), np.where(y, hazard * np.exp(-hazard) / risk, -hazard)


def _cloglog_bend(eta: Array, y: Array) -> Array:
    hazard, score = _hazard(eta), _cloglog_slope(eta, y)[1]
    return np.where(y, np.maximum(score * (score + hazard - 1), 0), hazard)


def _cloglog_information(eta: Array) -> Array:
    hazard = _hazard(eta)
    found: Array = hazard * (hazard * np.exp(-hazard) / -np.expm1(-hazard))
    return found


LOGIT = Link(
    special.logit, _expit, _logit_information, _logit_slope, lambda eta, y: _logit_information(eta), _logit_information
)
PROBIT = Link(
    special.ndtri,
    special.ndtr,
    lambda eta: np.exp(_log_density(eta)),
    _probit_slope,
    _probit_bend,
    lambda eta: np.exp(2 * _log_density(eta) - special.log_ndtr(eta) - special.log_ndtr(-eta)),
)
CLOGLOG = Link(
    lambda risk: np.log(-np.log1p(-risk)),
    lambda eta: -np.expm1(-_hazard(eta)),
    lambda eta: _hazard(eta) * np.exp(-_hazard(eta)),
    _cloglog_slope,
    _cloglog_bend,
    _cloglog_information,
)
IDENTITY = Link(
    np.asarray,
    np.asarray,
    np.ones_like,
    lambda eta, y: (-0.5 * (y - eta) ** 2, y - eta),
    lambda eta, y: np.ones_like(eta),
    np.ones_like,
)
