"""What a kind of model must say about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...data.arrays import Array
from ...formula.outcome import OutcomeReader, binary_outcome
from ...solver.link import Link
from ...solver.several import Several
from ..sentence import Sentence
from ..statsmodels_call import Call, glm
from ..traits import Trait


@dataclass(frozen=True, kw_only=True)
class Measure:
    """What an effect is. A ratio is exp(coefficient), and has `column` as its name in tables of numbers.

    `compared` has a place for "higher" or "lower". `scale` is what the linear predictor is.
    """

    name: str
    abbreviation: str
    scale: str
    compared: str
    column: str | None = None

    @property
    def is_ratio(self) -> bool:
        return self.column is not None


@dataclass(frozen=True, kw_only=True)
class Names:
    """The model in other programs. `family` and `link` are statsmodels' classes, and serve Stata and SPSS too.

    `stata` is a command of its own, if that takes the expected information as glm does.
    """

    family: str
    link: str
    r: str
    stata: str | None = None


def _estimates(result: Any) -> tuple[Array, Array]:
    return np.asarray(result.params), np.asarray(result.cov_params())


def signed_by_outcome(basis: Array, y: Array) -> Array:
    return np.asarray((basis * (2 * y - 1)).T)


@dataclass(frozen=True, eq=False, kw_only=True)
class Kind:
    """`traits` are those that it opts into, and `reasons` replaces the usual words for one that it lacks.

    `measure_in` has its measure under any study design that gives it another name. `inverse` writes out the inverse
    link. `separating` gives the vectors that a direction with no finite estimate is never opposed to.
    """

    name: str
    title: str
    link: Link
    inverse: str
    measure: Measure
    traits: frozenset[Trait]
    names: Names
    read_outcome: OutcomeReader = binary_outcome
    fit_in_statsmodels: Callable[[Call], Any] = glm
    separating: Callable[[Array, Array], Array] = signed_by_outcome
    form: type[Several] | None = None  # the likelihood of an outcome with several categories
    read_statsmodels: Callable[[Any], tuple[Array, Array]] = _estimates
    estimator: str = "ml"
    slow_in_statsmodels: bool = False
    estimation: str = "by maximum likelihood"
    sentences: tuple[Sentence, ...] = ()
    measure_in: Mapping[str, Measure] = field(default_factory=dict)
    reasons: Mapping[Trait, str] = field(default_factory=dict)
