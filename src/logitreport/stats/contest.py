"""How well several models predict the same rows, and the paired differences between their AUCs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import reduce
from itertools import combinations

import numpy as np
import pandas as pd

from ..errors import InputError
from ..models.equation import Equation
from ..models.fit import Fit
from ..models.hypotheses import nested_test
from ..models.traits import Trait
from .calibration import calibration_curve, calibration_points
from .classification import decision_curve
from .comparison import Comparison
from .discrimination import AucDifference, auc_difference, roc
from .measures import Scored, measured
from .ranking import Ranking
from .validation import Predicted

ALL_PAIRS = 4  # more models than this are each set against the first
NESTED, PENALIZED, SEEN = "nested", "penalized", "seen"


@dataclass(frozen=True, eq=False, kw_only=True)
class Contest:
    """`data` is "external" or "apparent". `excluded` counts the rows of new data that some model could not predict.

    A difference is the AUC of `model` less that of `against`. Its `untested` says why it has no p-value, and
    `test` names the test of nested models. `seen` numbers the models whose own data were given as new data.
    """

    data: str
    excluded: int
    equations: tuple[Equation, ...]
    names: tuple[str, ...]
    scored: tuple[Scored, ...]
    rankings: tuple[Ranking, ...]
    models: pd.DataFrame
    differences: pd.DataFrame
    test: str = ""
    seen: tuple[int, ...] = ()

    def has(self, *traits: Trait) -> bool:
        return all(equation.family.has(*traits) for equation in self.equations)

    def roc_curves(self) -> list[pd.DataFrame]:
        return [roc(ranking) for ranking in self.rankings]

    def calibration_curves(self) -> list[pd.DataFrame]:
        """Smoothed, or for a model with too few distinct predictions, the share of events at each."""
        return [
            curve
            if len(curve := calibration_curve(ranking))
            else calibration_points(ranking).rename(columns={"expected": "x", "observed": "y"})[["x", "y"]]
            for ranking in self.rankings
        ]

    def decision_curves(self) -> list[pd.DataFrame]:
        """At the same thresholds, which reach as far as any model's."""
        thresholds = max((decision_curve(ranking)["threshold"].to_numpy() for ranking in self.rankings), key=np.max)
        return [decision_curve(ranking, thresholds) for ranking in self.rankings]


def on_own_data(comparison: Comparison) -> Contest | None:
    """For models of one sample that predict a binary outcome, or a continuous one."""
    fits = [analysis.fit for analysis in comparison.analyses]
    if len(comparison.samples) > 1 or not all(fit.family.has(Trait.PREDICTS) for fit in fits):
        return None
    scored = [Scored.of(fit.equation, fit.sample) for fit in fits]
    known = np.logical_and.reduce([np.isfinite(own.eta) for own in scored])
    untested = {(a, b): _untestable(fits[a], fits[b]) for a, b in _pairs(len(fits))}
    equations, names = [fit.equation for fit in fits], [fit.sample.formula.text for fit in fits]
    scored = [own.take(known) for own in scored]
    contest = _contest("apparent", equations, names, scored, int((~known).sum()), untested)
    return replace(contest, test=fits[0].described("").test)


def _untestable(one: Fit, other: Fit) -> str | None:
    """DeLong's test fails for nested models on their own data (Demler, Pencina and D'Agostino 2012).

    Whether penalized models are nested depends on their tuning, so none is tested there.
    """
    if not (one.family.has(Trait.INFERENCE) and other.family.has(Trait.INFERENCE)):
        return PENALIZED
    return NESTED if nested_test(one, other) or nested_test(other, one) else None


def was_fitted_to(fit: Fit, rows: Predicted) -> bool:
    """Whether these rows have the outcomes and predictions of its complete rows, in any order."""
    own = Scored.of(fit.equation, fit.sample)
    known = np.isfinite(own.eta)
    if known.sum() != len(rows.y) or not np.array_equal(np.sort(own.y[known]), np.sort(rows.y)):
        return False
    return bool(np.allclose(np.sort(own.eta[known]), np.sort(rows.eta), rtol=1e-6))


def on_new_data(
    equations: Sequence[Equation], names: Sequence[str], predicted: Sequence[Predicted], seen: Sequence[bool]
) -> Contest:
    rows = reduce(np.intersect1d, (own.rows for own in predicted))
    scored = [Scored(eta=own.eta, y=own.y, sampling=own.sampling).take(np.isin(own.rows, rows)) for own in predicted]
    first = scored[0]
    if not all(np.array_equal(own.y, first.y) for own in scored):
        raise InputError(
            "The models differ in their outcome or its event in validation_data. Compare models of one outcome, or "
            "name it with 'outcome' and 'event'."
        )
    if len(np.unique(first.y)) < 2:
        raise InputError(
            f"The {len(rows):,} rows of validation_data that every model can predict do not differ in their outcome, "
            "so nothing can be compared on them. Leave out the model with the most gaps."
        )
    sampling = next((own.sampling for own in scored if not own.sampling.independent), first.sampling)
    if not all(np.array_equal(own.sampling.weights, sampling.weights) for own in scored):
        raise InputError(
            "The models weigh the rows of validation_data differently. Give compare the 'weights' or 'survey_weights' "
            "that they should share."
        )
    excluded = max(len(np.unique(own.rows)) + own.excluded for own in predicted) - len(rows)
    shared = [Scored(eta=own.eta, y=own.y, sampling=sampling) for own in scored]
    untested = {(a, b): SEEN if seen[a] or seen[b] else None for a, b in _pairs(len(seen))}
    contest = _contest("external", equations, names, shared, excluded, untested)
    return replace(contest, seen=tuple(place for place, own in enumerate(seen, 1) if own))


def _pairs(count: int) -> list[tuple[int, int]]:
    return [pair for pair in combinations(range(count), 2) if count <= ALL_PAIRS or not pair[0]]


def _contest(
    data: str,
    equations: Sequence[Equation],
    names: Sequence[str],
    scored: Sequence[Scored],
    excluded: int,
    untested: dict[tuple[int, int], str | None],
) -> Contest:
    pairs = list(zip(equations, scored, strict=True))
    rankings = [
        Ranking.of(own.y, equation.family.kind.link.inverse(own.eta), own.sampling, equation.confidence)
        for equation, own in pairs
        if equation.family.has(Trait.BINARY)
    ]
    differences = []
    for first, second in _pairs(len(rankings)):
        why, row = untested.get((first, second)), asdict(auc_difference(rankings[first], rankings[second]))
        differences.append(
            {"model": second + 1, "against": first + 1, **row, "untested": why} | ({"p_value": np.nan} if why else {})
        )
    models = pd.DataFrame({"model": place, **measured(*pair)} for place, pair in enumerate(pairs, 1))
    return Contest(
        data=data,
        excluded=excluded,
        equations=tuple(equations),
        names=tuple(names),
        scored=tuple(scored),
        rankings=tuple(rankings),
        models=models.drop(columns="unpredicted").assign(name=list(names)),
        differences=pd.DataFrame(differences, columns=["model", "against", *AucDifference.__annotations__, "untested"]),
    )
