"""An ordinal model's thresholds, and whether its odds ratios are the same at every cut."""

from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from ..errors import InputError, NotApplicable
from ..models.equation import Estimator
from ..models.fit import Fit
from ..models.fitting import solve
from ..models.hypotheses import coefficient_tests, columns_for_tests
from ..models.kinds.ordinal import SPLITS
from ..options import Options
from .record import Record


def thresholds(model: Estimator) -> pd.DataFrame:
    """The log odds of the category `below` or a lower one, where every column is 0: as in R's clm, Stata and SPSS."""
    equation, levels = model.equation, model.equation.blueprint.outcome.levels
    intervals = equation.intervals(-np.eye(len(equation.coefficients))[equation.places[:, 0]])
    return pd.DataFrame({"below": levels[:-1], "above": levels[1:], **intervals._asdict()}).drop(columns="p_value")


def at_each_cut(fit: Fit, options: Options) -> Fit:
    """A logistic model at every cut. An effect's `outcome` is the lowest category above the cut."""
    if fit.equation.layout.width < 2:
        raise NotApplicable("with two categories there is only one cut")
    if not fit.slopes:
        raise NotApplicable("the model has no predictors")
    try:
        return solve(fit.design, replace(fit.family, kind=SPLITS), replace(options, ci=None, method="auto"))
    except InputError as error:
        cause = str(error).partition(". So ")[0].removeprefix("The ") if "separated by" in str(error) else ""
        raise NotApplicable(
            f"it needs a fit at each cut, and {f'at one the {cause}' if cause else 'that failed'}"
        ) from None


@dataclass(frozen=True, eq=False, repr=False)
class ProportionalOdds(Record):
    """Brant's (1990) Wald test that every slope is the same at each cut, as in Stata's `brant`, and that of each term.

    With clusters or a survey it has their variance. The statistic is an F where there is a finite `residual_df`.
    """

    statistic: float
    df: int
    p_value: float
    residual_df: float
    terms: pd.DataFrame


def brant(splits: Fit) -> ProportionalOdds:
    blueprint, unit = splits.blueprint, np.eye(len(splits.equation.coefficients))
    gaps = np.diff(unit[splits.equation.places], axis=0)
    chosen = [list(range(1, len(blueprint.parameters))), *(list(term.columns) for term in blueprint.terms)]
    whole, *each = coefficient_tests(splits, [(gaps[:, own].reshape(-1, len(unit)), unit[:0]) for own in chosen])
    rows = [
        {"term": term.name, "label": term.label, **asdict(test)}
        for term, test in zip(blueprint.terms, each, strict=True)
    ]
    return ProportionalOdds(
        **asdict(whole), terms=pd.DataFrame(rows, columns=["term", "label", *columns_for_tests(splits)])
    )
