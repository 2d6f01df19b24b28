"""Decisions made at a cutoff. A probability at or above it is classed as an event."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..sampling import Sampling
from .ranking import Ranking, wilson
from .record import Record


@dataclass(frozen=True, eq=False, repr=False)
class Classification(Record):
    """SPSS's classification table, Stata's `estat classification`. `null_accuracy` guesses the commoner outcome."""

    cutoff: float
    true_positive: int
    false_positive: int
    true_negative: int
    false_negative: int
    accuracy: float
    null_accuracy: float
    sensitivity: float
    specificity: float
    ppv: float
    npv: float
    measures: pd.DataFrame


def _counts(ranking: Ranking, cutoffs: Array) -> tuple[Array, Array, Array, Array]:
    """True and false positives, true and false negatives."""
    first = np.searchsorted(ranking.probability, cutoffs)
    missed, cleared = (np.append(0, np.cumsum(counts))[first] for counts in (ranking.events, ranking.non_events))
    return ranking.events.sum() - missed, ranking.non_events.sum() - cleared, cleared, missed


def _shares(ranking: Ranking, cutoffs: Array, population: bool) -> dict[str, tuple[Array, Array]]:
    tp, fp, tn, fn = _counts(ranking, cutoffs)
    unknown = 1 if population else np.nan  # predictive values depend on the share of cases
    return {
        "sensitivity": (tp, tp + fn),
        "specificity": (tn, tn + fp),
        "ppv": (tp * unknown, tp + fp),
        "npv": (tn * unknown, tn + fn),
        "accuracy": (tp + tn, tp + fp + tn + fn),
    }


def classification(ranking: Ranking, cutoff: float, population: bool = True) -> Classification:
    """Intervals are Wilson's. With clusters they use the effective sample size.

    In a survey the shares are weighted, and the counts are of rows.
    """
    sampling, counted = ranking.sampling, ranking
    if sampling.survey:
        counted = Ranking.of(ranking.y, ranking.probability[ranking.place], Sampling(counts=sampling.counts))
    totals, events = _shares(counted, np.array([cutoff]), population), ranking.events.sum() / ranking.people.sum()
    cutoffs, rows = np.array([cutoff]), list[dict[str, Any]]()
    for name, ((hits,), (total,)) in _shares(ranking, cutoffs, population).items():
        share = hits / total if total else np.nan
        size = total / _design_effect(ranking, cutoff, name, share, total)
        low, high = wilson(share * size, size, ranking.critical)
        limits = {"conf_low": float(low), "conf_high": float(high)}
        rows.append({"measure": name, "estimate": share, **limits, "n": int(totals[name][1][0]), "effective_n": size})
    tp, fp, tn, fn = (int(count[0]) for count in _counts(counted, cutoffs))
    return Classification(
        cutoff=cutoff,
        true_positive=tp,
        false_positive=fp,
        true_negative=tn,
        false_negative=fn,
        null_accuracy=float(max(events, 1 - events)),
        **{row["measure"]: float(row["estimate"]) for row in rows},
        measures=pd.DataFrame(rows),
    )


def _design_effect(ranking: Ranking, cutoff: float, name: str, share: float, total: float) -> float:
    if ranking.sampling.independent or not 0 < share < 1:
        return 1.0
    positive, event = ranking.probability[ranking.place] >= cutoff, ranking.y == 1
    among = {"sensitivity": event, "specificity": ~event, "ppv": positive, "npv": ~positive}.get(name, True)
    variance = ranking.clustered_variance(among * ((positive == event) - share) / total)
    return max(variance / (share * (1 - share) / total), 1.0)


def cutoff_table(ranking: Ranking, population: bool = True) -> pd.DataFrame:
    """Round cutoffs across the predictions, and the best by Youden's index (sensitivity + specificity − 1)."""
    tp, fp, tn, fn = _counts(ranking, ranking.probability)
    best = ranking.probability[np.argmax((tp / (tp + fn) + tn / (tn + fp)).round(12))]
    usual = np.array(
        [0.0001, 0.0002, 0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, *np.arange(1, 10) / 10, 0.95, 0.98, 0.99]
    )
    tp, fp, tn, fn = _counts(ranking, usual)
    useful = (np.maximum(tp / (tp + fn), fp / (fp + tn)) > 0.005) & (np.maximum(fn / (tp + fn), tn / (fp + tn)) > 0.005)
    cutoffs = np.union1d(usual[useful], best)
    with np.errstate(invalid="ignore"):
        table = pd.DataFrame(
            {
                "cutoff": cutoffs,
                **{k: np.minimum(a / b, 1) for k, (a, b) in _shares(ranking, cutoffs, population).items()},
            }
        )
    return table.assign(youden=table["sensitivity"] + table["specificity"] - 1, best=cutoffs == best)


def decision_curve(ranking: Ranking, thresholds: Array | None = None) -> pd.DataFrame:
    """Net benefit (Vickers and Elkin 2006) of acting on the model, and on everyone, at each threshold."""
    people, share = ranking.people.sum(), ranking.events.sum() / ranking.people.sum()
    if thresholds is None:
        high = ranking.probability[np.searchsorted(np.cumsum(ranking.people), 0.995 * people)]
        thresholds = np.linspace(0, min(max(1.1 * high, 2 * share), 0.95), 96)[1:]
    tp, fp, _, _ = _counts(ranking, thresholds)
    odds = thresholds / (1 - thresholds)
    return pd.DataFrame(
        {"threshold": thresholds, "model": (tp - fp * odds) / people, "everyone": share - (1 - share) * odds}
    )
