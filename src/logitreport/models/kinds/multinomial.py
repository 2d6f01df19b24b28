"""Multinomial logistic regression: the odds of each category against a base."""

from typing import Any

import numpy as np

from ...data.arrays import Array
from ...errors import NotApplicable
from ...formula.categories import nominal_outcome
from ...solver.several import Nominal
from ..statsmodels_call import Call
from ..traits import Trait
from .kind import Kind, Names
from .logistic import LOGISTIC
from .ordinal import ONE_VALUE


def _mnlogit(call: Call) -> Any:
    """statsmodels has the coefficients category by category."""
    from statsmodels.discrete.discrete_model import MNLogit

    if call.counts is not None or call.variance:
        raise NotApplicable("statsmodels' MNLogit takes no counts or clusters")
    start = call.start.reshape(call.x.shape[1], -1).T.ravel()
    model = MNLogit(call.y.astype(int), call.x, check_rank=False)
    return model.fit(**call.newton | {"start_params": start}, callback=lambda params: None)


def _estimates(result: Any) -> tuple[Array, Array]:
    order = np.arange(result.params.size).reshape(result.params.shape[::-1]).T.ravel()
    return np.asarray(result.params).ravel(), np.asarray(result.cov_params())[np.ix_(order, order)]


MULTINOMIAL = Kind(
    name="multinomial",
    title="multinomial logistic regression",
    link=LOGISTIC.link,
    inverse="exp(z) / (1 + Σ exp(z))",
    measure=LOGISTIC.measure,
    traits=frozenset({Trait.CATEGORIES, Trait.NOMINAL, Trait.ODDS, Trait.LIKELIHOOD}),
    reasons={Trait.PREDICTS: ONE_VALUE, Trait.POPULATION: ONE_VALUE},
    names=Names(family="Multinomial", link="Logit", r="logit", stata="mlogit"),
    read_outcome=nominal_outcome,
    fit_in_statsmodels=_mnlogit,
    read_statsmodels=_estimates,
    form=Nominal,
)
