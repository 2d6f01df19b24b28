"""People sorted by predicted probability. One sort serves the ROC curve, cutoffs, calibration and Hosmer-Lemeshow."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from ..data.arrays import Array
from ..errors import InputError
from ..sampling import Sampling


def tied(probability: Array) -> Array:
    """To 12 significant digits, so that rounding noise neither splits equal predictions nor crosses a cutoff."""
    scale = 10.0 ** (11 - np.floor(np.log10(np.maximum(probability, 1e-280))))
    return np.asarray(np.round(probability * scale) / scale)


@dataclass(frozen=True, eq=False)
class Ranking:
    """The distinct probabilities in rising order, with the people and events at each. `place` is each row's."""

    probability: Array
    people: Array
    events: Array
    place: Array
    y: Array
    sampling: Sampling
    confidence: float = 0.95
    independent: bool = True  # so that a share of the people has a binomial interval

    @classmethod
    def of(cls, y: Array, probability: Array, sampling: Sampling, confidence: float = 0.95) -> "Ranking":
        distinct, place = np.unique(tied(probability), return_inverse=True)
        people, events = np.bincount(place, sampling.weights), np.bincount(place, sampling.weights * y)
        return cls(
            probability=distinct,
            people=people,
            events=events,
            place=place,
            y=y,
            sampling=sampling,
            confidence=confidence,
            independent=sampling.independent,
        )

    @classmethod
    def of_arrays(cls, observed: Any, predicted: Any, confidence: float = 0.95) -> "Ranking":
        try:
            y, probability = (np.asarray(values, dtype=float) for values in (observed, predicted))
        except (TypeError, ValueError):
            raise InputError(
                "Give the outcomes as 0 and 1 (or False and True), and the probabilities as numbers."
            ) from None
        if y.ndim != 1 or y.shape != probability.shape:
            raise InputError(
                f"Give one probability for each outcome; their shapes are {y.shape} and {probability.shape}."
            )
        if set(np.unique(y).tolist()) != {0, 1}:
            raise InputError("The outcomes must be 0 and 1, with both present and none missing.")
        if not ((probability >= 0) & (probability <= 1)).all():
            raise InputError("The probabilities must be between 0 and 1, with none missing. Log odds need converting.")
        return cls.of(y, probability, Sampling(counts=np.ones(len(y))), confidence=confidence)

    @property
    def non_events(self) -> Array:
        return np.asarray(self.people - self.events)

    @property
    def critical(self) -> float:
        share, survey = (1 + self.confidence) / 2, self.sampling.survey
        return float(special.stdtrit(survey.df, share) if survey else special.ndtri(share))

    def clustered_variance(self, influence: Array) -> float:
        """The variance of a statistic from each row's influence on it, by the clusters or the survey's design."""
        ones = np.ones((1, len(influence)))
        return float(self.sampling.score_variance(ones, self.sampling.weights * influence)[0, 0])


def wilson(hits: Any, total: Any, critical: float) -> tuple[Array, Array]:
    """Wilson's score interval for a proportion."""
    hits, total = np.asarray(hits, dtype=float), np.asarray(total, dtype=float)
    with np.errstate(all="ignore"):
        centre = (hits + critical**2 / 2) / (total + critical**2)
        half = critical * np.sqrt(hits * (total - hits) / total + critical**2 / 4) / (total + critical**2)
    return np.where(hits > 0, centre - half, 0 * half), np.where(hits < total, centre + half, 1 + 0 * half)
