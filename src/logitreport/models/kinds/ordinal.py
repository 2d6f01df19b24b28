"""Proportional odds: one odds ratio for being above a cut, whichever cut it is (McCullagh 1980)."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...errors import NotApplicable
from ...formula.categories import ordinal_outcome
from ...solver.several import Cumulative, Splits
from ..sentence import Sentence
from ..statsmodels_call import Call
from ..traits import Trait
from .kind import Kind, Measure, Names
from .logistic import LOGISTIC

_MCCULLAGH = "McCullagh P. Regression models for ordinal data. J R Stat Soc B 1980;42:109–42."
ONE_VALUE = "it needs one prediction for each row, and there is one for each category"


def _ordered_model(call: Call) -> Any:
    """It takes no weights, and its derivatives are numerical, which makes it too slow to be the reported fit."""
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    if call.counts is not None or call.variance:
        raise NotApplicable("statsmodels' OrderedModel takes no counts or clusters")
    cuts = call.y.nunique() - 1
    model = OrderedModel(call.y, call.x.iloc[:, 1:], offset=call.offset, distr="logit")
    start = np.concatenate([call.start[cuts:], -call.start[:1], np.log(-np.diff(call.start[:cuts]))])
    return model.fit(start_params=start, method="bfgs", disp=False)


ORDINAL = Kind(
    name="ordinal",
    title="ordinal logistic regression",
    link=LOGISTIC.link,
    inverse=LOGISTIC.inverse,
    measure=Measure(
        name="common odds ratio", abbreviation="OR", scale="log odds", compared="{} odds", column="odds_ratio"
    ),
    traits=frozenset({Trait.CATEGORIES, Trait.ORDERED, Trait.ODDS, Trait.LIKELIHOOD}),
    reasons={Trait.PREDICTS: ONE_VALUE, Trait.POPULATION: ONE_VALUE},
    names=Names(family="Ordinal", link="Logit", r="logit", stata="ologit"),
    read_outcome=ordinal_outcome,
    fit_in_statsmodels=_ordered_model,
    slow_in_statsmodels=True,
    form=Cumulative,
    sentences=(Sentence("The model assumed proportional odds, with a logit link", (_MCCULLAGH,)),),
)
# The same outcome with slopes of its own at each cut. It is no kind that a user asks for.
SPLITS = replace(
    ORDINAL,
    name="splits",
    measure=LOGISTIC.measure,
    traits=frozenset({Trait.CATEGORIES, Trait.ODDS}),
    form=Splits,
)
