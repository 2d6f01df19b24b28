"""Linear regression. Its log-likelihood is taken at a variance of 1, so its deviance is the residual sum of squares."""

from typing import Any

import numpy as np

from ...formula.outcome import numeric_outcome
from ...solver.link import Link
from ..statsmodels_call import Call
from ..traits import Trait
from .kind import Kind, Measure, Names


def _least_squares(call: Call) -> Any:
    from statsmodels.regression.linear_model import OLS, WLS

    y = call.y if call.offset is None else call.y - call.offset
    if call.counts is None:
        return OLS(y, call.x).fit(method="qr", use_t=True, **call.variance)
    model = WLS(y, call.x, weights=call.counts)
    model.df_resid = call.counts.sum() - call.x.shape[1]  # the weights count people
    return model.fit(method="qr")


LINEAR = Kind(
    name="linear",
    title="linear regression",
    link=Link(
        forward=np.asarray,
        inverse=np.asarray,
        derivative=np.ones_like,
        evaluate=lambda eta, y: (-0.5 * (y - eta) ** 2, y - eta),
        observed_information=lambda eta, y: np.ones_like(eta),
        information=np.ones_like,
        canonical=True,
    ),
    inverse="z",
    measure=Measure(name="mean difference", abbreviation="B", scale="mean", compared="a {} mean"),
    traits=frozenset({Trait.CONTINUOUS, Trait.FITTED, Trait.LIKELIHOOD, Trait.PREDICTS, Trait.POPULATION}),
    reasons={Trait.ODDS: "it is for a binary outcome"},
    names=Names(family="Gaussian", link="Identity", r="gaussian", stata="regress"),
    read_outcome=numeric_outcome,
    fit_in_statsmodels=_least_squares,
    estimator="least-squares",
    estimation="by least squares",
)
