"""How well the predictions tell events from non-events."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from .ranking import Ranking
from .record import Record

_CORNERS = 600  # of a curve, at most


@dataclass(frozen=True, eq=False, repr=False)
class Auc(Record):
    estimate: float
    std_error: float
    conf_low: float
    conf_high: float


def auc(ranking: Ranking) -> Auc:
    """The area under the ROC curve with DeLong's interval, as R's pROC gives it. Clusters are taken as the units."""
    area, influence = _influence(ranking)
    error = _std_error(ranking, influence)
    low, high = np.clip([area - ranking.critical * error, area + ranking.critical * error], 0, 1).tolist()
    return Auc(estimate=area, std_error=error, conf_low=low, conf_high=high)


@dataclass(frozen=True, kw_only=True)
class AucDifference:
    estimate: float
    std_error: float
    conf_low: float
    conf_high: float
    p_value: float


def auc_difference(first: Ranking, second: Ranking) -> AucDifference:
    """The second AUC less the first, on the same rows: `roc.test(paired = TRUE, method = "delong")` in R's pROC.

    With clusters or a survey, the variance is that of the rows' influences, by the design.
    """
    (before, one), (after, two) = _influence(first), _influence(second)
    change, survey = after - before, first.sampling.survey
    error = _std_error(first, two - one) or np.nan  # models that rank alike have nothing to test
    z, reach = -abs(change / error), first.critical * error
    p_value = float(2 * (special.stdtr(survey.df, z) if survey else special.ndtr(z)))
    return AucDifference(
        estimate=change, std_error=error, conf_low=change - reach, conf_high=change + reach, p_value=p_value
    )


def _influence(ranking: Ranking) -> tuple[float, Array]:
    """The area, and the influence on it of one person in each row."""
    events, others, place = ranking.events, ranking.non_events, ranking.place
    m, n = events.sum(), others.sum()
    beaten = (np.cumsum(others) - others / 2) / n  # the share of non-events below an event at each probability
    beating = 1 - (np.cumsum(events) - events / 2) / m
    area = float(events @ beaten / m)
    return area, np.where(ranking.y, (beaten[place] - area) / m, (beating[place] - area) / n)


def _std_error(ranking: Ranking, influence: Array) -> float:
    if not ranking.sampling.independent:
        return float(np.sqrt(ranking.clustered_variance(influence)))
    m, n = ranking.events.sum(), ranking.non_events.sum()
    if min(m, n) <= 1:
        return np.nan
    return float(np.sqrt(ranking.sampling.weights @ (influence**2 * np.where(ranking.y, m / (m - 1), n / (n - 1)))))


def roc(ranking: Ranking) -> pd.DataFrame:
    """The curve's corners, thinned evenly along its length where there are more than a figure can show."""
    tpr, fpr = (np.append(0, np.cumsum(counts[::-1])) / counts.sum() for counts in (ranking.events, ranking.non_events))
    shown = np.arange(len(tpr))
    if len(tpr) > _CORNERS:
        shown = np.unique(np.searchsorted(tpr + fpr, np.linspace(0, tpr[-1] + fpr[-1], _CORNERS)))
    return pd.DataFrame({"false_positive_rate": fpr[shown], "sensitivity": tpr[shown]})
