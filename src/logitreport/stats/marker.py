"""Cutoffs of one number, in its own units and direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.column import Variable
from ..data.read import read
from ..data.rounding import roundest
from ..errors import InputError, NotApplicable
from ..formula.blueprint import Blueprint, Parameter, Piece
from ..formula.expression import column, columns_in
from ..formula.sample import Sample
from ..models.equation import Equation
from ..models.study import Study
from ..options import Options
from . import cutpoints, validation
from .bootstrap import DEFAULT
from .classification import classification
from .discrimination import Auc, auc, roc
from .ranking import Ranking
from .record import Record

SIGNS = {"higher": 1, "lower": -1}
_COUNTS = ("true_positive", "false_positive", "true_negative", "false_negative")
_BANDS = np.linspace(0.05, 0.95, 7)  # of the people; each gives a round cutoff


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Marker(Record):
    """`direction` says whether "higher" or "lower" values point to the event. A value at the cutoff is positive.

    Each table has a row for a cutoff: those `chosen` on these data, the same ones in any `new_data`, and `others` that
    are round or were asked for. Limits end in _low and _high, and figures corrected for the choice in _corrected.
    `design` is "survey" or "clusters" if allowed for. Of the `resamples`, those `used` had both outcomes.
    """

    name: str
    label: str
    direction: str
    n: int
    events: int
    design: str | None
    confidence: float
    required_sensitivity: float | None
    resamples: int
    used: int
    auc: Auc
    chosen: pd.DataFrame
    others: pd.DataFrame
    curve: pd.DataFrame
    new_data: pd.DataFrame | None = None


def _likelihood_ratios(sensitivity: float, specificity: float) -> dict[str, Any]:
    """The shares of events and of non-events with each result. Sums of weights can miss 0 by a rounding error."""
    positive = np.array([sensitivity, 1 - specificity])
    positive = np.where(np.abs(positive - positive.round()) < 1e-12, np.abs(positive.round()), positive)
    return {"lr_positive": positive, "lr_negative": 1 - positive}


def _log_ratio_variance(ranking: Ranking, result: Array, shares: Array) -> float:
    """Simel, Samsa and Matchar's (1991), or by linearization if clusters or a survey's design make that larger."""
    hits = shares * [ranking.events.sum(), ranking.non_events.sum()]
    variance = float(((1 - shares) / hits).sum())
    if ranking.sampling.independent:
        return variance
    influence = np.where(ranking.y, (result - shares[0]) / hits[0], (shares[1] - result) / hits[1])
    return max(ranking.clustered_variance(influence), variance)


@np.errstate(all="ignore")
def _measures(ranking: Ranking, cutoff: float, population: bool) -> dict[str, Any]:
    counts, positive = classification(ranking, cutoff, population), ranking.probability[ranking.place] >= cutoff
    row = {name: counts[name] for name in _COUNTS}
    for name, own in counts.measures.set_index("measure").drop(index="accuracy").iterrows():
        row |= {f"{name}": own["estimate"], f"{name}_low": own["conf_low"], f"{name}_high": own["conf_high"]}
    ratios = _likelihood_ratios(counts.sensitivity, counts.specificity)
    for (name, shares), result in zip(ratios.items(), (positive, ~positive), strict=True):
        variance = _log_ratio_variance(ranking, result, shares) if shares.all() else 0
        ratio, reach = shares[0] / shares[1], np.exp(ranking.critical * np.sqrt(variance or np.nan))
        row |= {name: ratio, f"{name}_low": ratio / reach, f"{name}_high": ratio * reach}
    return row


@np.errstate(all="ignore")
def _corrected(row: dict[str, Any], optimism: Array, prevalence: float) -> dict[str, float]:
    """The predictive values and likelihood ratios follow from the corrected sensitivity and specificity."""
    sensitivity, specificity = np.clip([row["sensitivity"], row["specificity"]] - optimism, 0, 1)
    shares = _likelihood_ratios(sensitivity, specificity)
    positive, negative = (each * [prevalence, 1 - prevalence] for each in shares.values())
    figures = {"sensitivity": sensitivity, "specificity": specificity}
    figures |= {"ppv": positive[0] / positive.sum(), "npv": negative[1] / negative.sum()}
    figures |= {name: each[0] / each[1] for name, each in shares.items()}
    return {f"{name}_corrected": value for name, value in figures.items()}


@dataclass(frozen=True, eq=False, kw_only=True)
class _Scale:
    """`values` are the marker's distinct ones times `sign`, so that risk rises with them. `ranking` counts them."""

    values: Array
    sign: int
    ranking: Ranking
    population: bool

    @classmethod
    def of(cls, measured: Array, sample: Sample | validation.Predicted, sign: int, options: Options) -> "_Scale":
        values, places = np.unique(sign * measured, return_inverse=True)
        ranking = Ranking.of(sample.y, places + 1.0, sample.sampling, options.confidence)
        return cls(values=values, sign=sign, ranking=ranking, population=options.design != "case-control")

    def cutoff(self, place: int) -> float:
        return self.sign * cutpoints.printable(self.values, place) + 0.0

    def row(self, cutoff: float) -> dict[str, Any]:
        place = int(np.searchsorted(self.values, self.sign * cutoff))
        return {"cutoff": cutoff, **_measures(self.ranking, place + 0.5, self.population)}

    def round_cutoffs(self) -> Array:
        people = np.cumsum(self.ranking.people)
        edges = np.unique(self.values[np.searchsorted(people, _BANDS * people[-1])])
        if len(edges) < len(_BANDS):  # ties have joined some bands
            edges = np.union1d(edges, self.values[[0, -1]])
        return np.asarray(self.sign * roundest(edges[:-1], edges[1:])[0] + 0.0)

    def limits(self, chosen: int, resampled: Array) -> dict[str, float]:
        """Percentile limits, if there are enough resamples for one to lie in each tail. A width of 0 is no interval."""
        tail, low, high = (1 - self.ranking.confidence) / 2, np.nan, np.nan
        if beyond := int(tail * (len(resampled) + 1) + 1e-9):
            ends = np.sort(resampled)[[beyond - 1, -beyond]]
            low, high = sorted(map(self.cutoff, (min(ends[0], chosen), max(ends[1], chosen))))
        return (
            {"cutoff_low": low, "cutoff_high": high}
            if low < high
            else dict.fromkeys(("cutoff_low", "cutoff_high"), np.nan)
        )


def _chosen(scale: _Scale, options: Options, resamples: int) -> tuple[pd.DataFrame, int]:
    ranking, required, rows = scale.ranking, options.required_sensitivity, []
    places = cutpoints.choose(ranking.non_events, ranking.events, required)
    if cutpoints.accuracy(ranking.non_events, ranking.events)[:, places[0]].sum() <= 1 + 1e-12:
        raise NotApplicable(
            f"none does better than chance with {'higher' if scale.sign > 0 else 'lower'} values as positive"
        )
    again, optimism = cutpoints.chosen_again(ranking, required, resamples, options.seed)
    prevalence = ranking.events.sum() / ranking.people.sum() if scale.population else np.nan
    for number, (rule, place) in enumerate(zip(("youden", "sensitivity"), places, strict=False)):
        row = {"rule": rule, **scale.row(scale.cutoff(place))}
        row |= scale.limits(place, again[:, number] if len(again) else again)
        gap = optimism[:, :, number].mean(axis=0) if len(again) else np.full(2, np.nan)
        rows.append(row | _corrected(row, gap, prevalence))
    return pd.DataFrame(rows), len(again)


def of_sample(
    sample: Sample, variable: Variable, direction: str | None, options: Options, cutoffs: Sequence[float] = ()
) -> Marker:
    """Without a `direction`, it is the one that gives an AUC of at least a half."""
    measured, sampling = sample.dataset.columns[variable.name].values, sample.sampling
    scale = _Scale.of(measured, sample, SIGNS[direction or "higher"], options)
    area, resamples = auc(scale.ranking), DEFAULT if options.bootstrap is None else options.bootstrap
    if direction is None and area.estimate < 0.5:
        return of_sample(sample, variable, "lower", options, cutoffs)
    chosen, used = _chosen(scale, options, resamples)
    return Marker(
        name=variable.name,
        label=variable.label,
        direction=direction or "higher",
        n=int(sampling.people),
        events=int(sampling.counts @ sample.y),
        design=validation.design_of(sampling),
        confidence=options.confidence,
        required_sensitivity=options.required_sensitivity,
        resamples=resamples,
        used=used,
        auc=area,
        chosen=chosen,
        others=pd.DataFrame(map(scale.row, np.unique(cutoffs or scale.round_cutoffs()).tolist())),
        curve=roc(scale.ranking),
    )


def only_number(blueprint: Blueprint) -> Variable | None:
    """The one column of a model that has no other, if it is taken as a number and not in groups."""
    names = columns_in(*(each.expression for each in blueprint.inputs))
    if len(names) != 1 or not blueprint.predictors or any(each.levels for each in blueprint.predictors):
        return None
    return next((each for each in blueprint.variables if each.name == names[0] and not each.levels), None)


def _direction(study: Study, name: str) -> str:
    if study.fit.imputations:
        raise NotApplicable("a cutoff is for measured values, and some were imputed (impute=0 leaves those out)")
    equation, inputs = study.fit.equation, {column(name): np.unique(study.fit.sample.dataset.columns[name].values)}
    eta = equation.linear_predictor(inputs, equation.blueprint.columns(inputs))
    noise = 1e-9 * max(np.abs(eta).max(), 1)
    rises, falls = ((own - np.minimum.accumulate(own)).max() > noise for own in (eta, -eta))
    if rises and falls:
        raise NotApplicable("the fitted curve turns, so no one value divides higher probabilities from lower")
    if not (rises or falls):
        raise NotApplicable("the model gives everyone the same probability")
    return "higher" if rises else "lower"


def _as_equation(equation: Equation, marker: Marker) -> Equation:
    """One whose linear predictor is the marker itself, so that new rows are read as for any validation."""
    own = replace(equation.blueprint.predictors[0], expression=column(marker.name))
    slope = Parameter((Piece(own.expression, marker.name, marker.label),), (own.name,))
    blueprint = replace(equation.blueprint, predictors=(own,), parameters=(slope,), aliases=(), offset=None)
    return Equation(blueprint=blueprint, family=equation.family, coefficients=np.ones(1), root=None)


def _in_new_data(study: Study, marker: Marker) -> Iterator[dict[str, Any]]:
    options = validation.external_options(study)
    equation, unseen = _as_equation(study.fit.equation, marker), dict[str, validation.Predicted]()
    if options.validation_data is not None:
        unseen["external"] = validation.predicted_external(equation, read(options.validation_data, options), options)
    if study.preparation.holdout:
        unseen["holdout"] = validation.predicted_holdout(equation, study.preparation.holdout)
    for name, rows in unseen.items():
        scale = _Scale.of(rows.eta, rows, SIGNS[marker.direction], options)
        for rule, cutoff in zip(marker.chosen["rule"], marker.chosen["cutoff"], strict=True):
            yield {"data": name, "design": validation.design_of(rows.sampling), "rule": rule, **scale.row(cutoff)}


def _of_model(study: Study, variable: Variable) -> Marker:
    marker = of_sample(study.fit.sample, variable, _direction(study, variable.name), study.options)
    rows = list(_in_new_data(study, marker))
    return replace(marker, new_data=pd.DataFrame(rows)) if rows else marker


def of_study(study: Study) -> Marker | None:
    """None unless the formula is of one number: a marker that selection left would owe something to that choice too."""
    variable, required = only_number(study.candidates.blueprint), study.options.required_sensitivity
    if variable is None:
        if required:
            raise InputError(
                "The option 'required_sensitivity' is for a model of one number, such as 'diabetes ~ glucose', and "
                f"this one is '{study.fit.sample.formula.text}'. Leave it out, or give lr.roc the outcome and a score."
            )
        return None
    try:
        return _of_model(study, variable)
    except NotApplicable as why:
        if required:
            message = f"The option 'required_sensitivity' finds no cutoff of '{variable.name}': {why.reason}."
            raise InputError(f"{message} Leave it out, or use lr.roc on the values as they are.") from None
        raise
