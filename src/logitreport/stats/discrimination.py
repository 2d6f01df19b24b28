"""How well the predictions tell events from non-events."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .ranking import Ranking
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Auc(Record):
    estimate: float
    std_error: float
    conf_low: float
    conf_high: float


def auc(ranking: Ranking) -> Auc:
    """The area under the ROC curve with DeLong's interval, as R's pROC gives it. Clusters are taken as the units."""
    events, others = ranking.events, ranking.non_events
    m, n = events.sum(), others.sum()
    beaten = (np.cumsum(others) - others / 2) / n  # the share of non-events below an event at each probability
    beating = 1 - (np.cumsum(events) - events / 2) / m
    area = float(events @ beaten / m)
    if not ranking.sampling.independent:
        place = ranking.place
        variance = ranking.clustered_variance(
            np.where(ranking.y, (beaten[place] - area) / m, (beating[place] - area) / n)
        )
    elif min(m, n) > 1:
        variance = events @ (beaten - area) ** 2 / (m * (m - 1)) + others @ (beating - area) ** 2 / (n * (n - 1))
    else:
        variance = np.nan
    error = float(np.sqrt(variance))
    low, high = np.clip([area - ranking.critical * error, area + ranking.critical * error], 0, 1).tolist()
    return Auc(estimate=area, std_error=error, conf_low=low, conf_high=high)


def roc(ranking: Ranking, most: int = 600) -> pd.DataFrame:
    """The curve's corners, thinned evenly along its length where there are more than a figure can show."""
    tpr, fpr = (np.append(0, np.cumsum(counts[::-1])) / counts.sum() for counts in (ranking.events, ranking.non_events))
    shown = np.arange(len(tpr))
    if len(tpr) > most:
        shown = np.unique(np.searchsorted(tpr + fpr, np.linspace(0, tpr[-1] + fpr[-1], most)))
    return pd.DataFrame({"false_positive_rate": fpr[shown], "sensitivity": tpr[shown]})
