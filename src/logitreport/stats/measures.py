"""A model's performance in one set of rows as a row of a table, however few they are."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..formula.sample import Sample
from ..models.equation import Equation
from ..models.family import Family
from ..models.traits import Trait
from ..options import DEFAULTS
from ..sampling import Sampling
from .validation import Predicted, Validation, performance, predicted_holdout

ENDS = ("", "_low", "_high")
ONE_OUTCOME = "every outcome is the same"
NO_ROWS = "no row could be predicted"
FEWEST = 10  # a smaller group can have a tiny standard error by chance, and would then rule a pooled estimate
TOO_FEW = f"there are fewer than {FEWEST} observations"
ONE_UNIT = "all rows are from one sampling unit"


@dataclass(frozen=True, eq=False, kw_only=True)
class Scored:
    """Rows with their linear predictor, which is NaN where there is none."""

    eta: Array
    y: Array
    sampling: Sampling

    @classmethod
    def of(cls, equation: Equation, sample: Sample) -> "Scored":
        eta = np.full(len(sample.y), np.nan)
        if len(eta):
            numbered = replace(sample, dataset=replace(sample.dataset, rows=np.arange(len(eta))))
            predicted = predicted_holdout(equation, numbered)
            eta[predicted.rows] = predicted.eta
        return cls(eta=eta, y=sample.y, sampling=sample.sampling)

    def judged(self, equation: Equation) -> Validation:
        rows = Predicted(eta=self.eta, y=self.y, sampling=self.sampling, rows=np.arange(len(self.y)), excluded=0)
        return performance(equation, rows, DEFAULTS.cutoff)

    def take(self, rows: Array) -> "Scored":
        """Within one cluster, such as a hospital, the variance goes by any inner groups, or else by the rows."""
        sampling = self.sampling.take(rows)
        for _ in sampling.levels:
            if sampling.clusters is not None and not sampling.clusters.any():
                sampling = replace(sampling, clusters=sampling.inner, inner=None)
        return Scored(eta=self.eta[rows], y=self.y[rows], sampling=sampling)


def measures_for(family: Family) -> tuple[str, ...]:
    """Sampling by outcome fixes the share of events, so calibration in the large and the Brier score say nothing."""
    if family.has(Trait.CONTINUOUS):
        return ("r_squared", "rmse", "calibration_slope", "calibration_intercept")
    level = ("calibration_intercept", "observed_expected", "brier") if family.has(Trait.POPULATION) else ()
    return ("auc", "calibration_slope", *level)


def measured(equation: Equation, scored: Scored) -> dict[str, Any]:
    """`note` says why a measure or its interval is absent, and `unpredicted` counts the people with no prediction."""
    known = np.isfinite(scored.eta)
    own, family = scored.take(known), equation.family
    row: dict[str, Any] = {
        "n": int(own.sampling.people),
        **({"events": int(own.sampling.counts @ own.y)} if family.has(Trait.BINARY) else {}),
        **{name + end: np.nan for name in measures_for(family) for end in ENDS},
        "unpredicted": int(scored.sampling.counts[~known].sum()),
        "note": None,
    }
    if not known.any():
        return row | {"note": NO_ROWS}
    if not np.ptp(own.y):
        return row | {name: x for name, x in _of_one_outcome(equation, own).items() if name in row}
    result = own.judged(equation)
    values = {**vars(result), "rmse": result.prediction_error, "note": result.no_slope}
    alone = (survey := own.sampling.survey) and not np.ptp(survey.units)
    if why := TOO_FEW if row["n"] < FEWEST else ONE_UNIT if alone else None:
        values = {name: x for name, x in values.items() if not name.endswith(ENDS[1:])} | {"note": why}
    if values.get("auc_low") == values.get("auc_high"):  # a perfect ranking has no variance to go by
        values |= {"auc_low": np.nan, "auc_high": np.nan}
    return row | {name: x for name, x in values.items() if name in row}


def _of_one_outcome(equation: Equation, own: Scored) -> dict[str, Any]:
    predicted = equation.family.kind.link.inverse(own.eta)
    error, expected = own.sampling.mean((own.y - predicted) ** 2), own.sampling.mean(predicted)
    ratio = own.y[0] / expected if expected else np.nan
    return {"brier": error, "rmse": error**0.5, "observed_expected": ratio, "note": ONE_OUTCOME}


def std_error(equation: Equation, scored: Scored, row: dict[str, Any], name: str) -> float:
    """That behind a measure's interval: on the log scale for observed/expected, and else on its own."""
    estimate, low, high = (row[name + end] for end in ENDS)
    df: float = scored.sampling.survey.df if scored.sampling.survey else np.inf
    if equation.family.has(Trait.CONTINUOUS) and not scored.sampling.survey:
        df = row["n"] - (2 if name == "calibration_slope" else 1)
    # An AUC's limits stop at 0 and 1, so the further one counts.
    reach = np.log(high / estimate) if name == "observed_expected" else max(high - estimate, estimate - low)
    return float(reach / special.stdtrit(df, (1 + equation.confidence) / 2))
