"""Whether a survey's predicted probabilities match its weighted proportions."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..errors import NotApplicable
from ..models.fit import Fit
from . import weighted
from .ranking import Ranking
from .record import Record
from .statistic import Rule

GROUPS, MIN_EXPECTED = 10, 5


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ArcherLemeshow(Record):
    """`groups` has each one's rows, and its weighted shares `observed` and `expected`.

    After imputation it is the test with the median p-value, and `imputations` has every one.
    """

    statistic: float
    df: int
    residual_df: int
    p_value: float
    groups: pd.DataFrame
    imputations: pd.DataFrame | None = None

    @property
    def sparse(self) -> bool:
        """Whether some group expects so few rows with one outcome that the test rejects sound models too often."""
        expected = self.groups["expected"]
        return bool((self.groups["n"] * np.minimum(expected, 1 - expected)).min() < MIN_EXPECTED)


def archer_lemeshow(ranking: Ranking, parameters: int) -> ArcherLemeshow:
    """The F-adjusted mean residual test (Archer and Lemeshow, Stata Journal 2006;6:97–105).

    W is Wald's χ² that the weighted mean of outcome − prediction is the same in g weighted tenths of the predictions,
    as from `regTermTest` of `svyglm(residual ~ group)`. With f design df, (f − g + 2) W / (f (g − 1)) is referred to F
    on g − 1 and f − g + 2. The paper's own W tests all g means against 0, which rejects far too often for rare events.
    """
    survey = ranking.sampling.survey
    assert survey is not None
    if len(ranking.probability) <= parameters:
        raise NotApplicable("the model has a parameter for each distinct prediction, so it cannot detect anything")
    groups = _tenths(ranking.people)[ranking.place]
    count, predicted = int(groups.max()) + 1, ranking.probability[ranking.place]
    if count < 3:
        raise NotApplicable("the predictions form fewer than three groups")
    if survey.df < count - 1:
        raise NotApplicable(f"its {count} groups need {count - 1} design degrees of freedom, not {survey.df}")
    residuals, covariance = weighted.means(ranking.y - predicted, groups, survey)
    if np.isnan(wald := weighted.all_equal(residuals, covariance)):
        raise NotApplicable("too few sampling units have rows in its groups")
    observed = np.bincount(groups, survey.weights * ranking.y) / np.bincount(groups, survey.weights)
    residual_df = survey.df - count + 2
    statistic = wald * residual_df / (survey.df * (count - 1))
    return ArcherLemeshow(
        statistic=statistic,
        df=count - 1,
        residual_df=residual_df,
        p_value=float(special.fdtrc(count - 1, residual_df, statistic)),
        groups=pd.DataFrame({"n": np.bincount(groups), "observed": observed, "expected": observed - residuals}),
    )


def _tenths(weights: Array) -> Array:
    """Each distinct prediction's group. One that equals a weighted decile is in the group below, with all its ties."""
    below = (np.cumsum(weights) - weights) / weights.sum()
    return np.unique(np.minimum(np.floor(GROUPS * below + 1e-9), GROUPS - 1), return_inverse=True)[1]


def _pooled(values: list[ArcherLemeshow], fit: Fit) -> ArcherLemeshow:
    """Its groups differ between imputations, so it has a range and no pooled value."""
    each = pd.DataFrame([(own.statistic, own.p_value) for own in values], columns=["statistic", "p_value"])
    return replace(sorted(values, key=lambda own: own.p_value)[len(values) // 2], imputations=each)


POOLED = Rule(_pooled)
