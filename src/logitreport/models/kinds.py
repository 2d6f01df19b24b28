"""The table of models. Statistics and sections ask for traits; nothing else knows one kind from another."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from ..data.arrays import Array
from ..errors import NotApplicable
from . import links, reported
from .clusters import Exchangeable
from .conditional import Conditional
from .likelihood import Likelihood, Rows


class Trait(Enum):
    BINARY = "binary"
    CONTINUOUS = "continuous"
    ODDS = "odds"  # exponentiated coefficients are odds ratios
    INDEPENDENT = "independent"  # there is a likelihood to test with
    PREDICTS = "predicts"  # each row has a fitted value
    POPULATION = "population"  # and that value holds outside the sample
    CLUSTERED = "clustered"
    MATCHED = "matched"


FOR_FIRTH = (Trait.ODDS, Trait.INDEPENDENT, Trait.PREDICTS)


@dataclass(frozen=True)
class Kind:
    """`lacks` gives the reason for each trait that is absent. `commands` names the model in other programs."""

    name: str
    title: str
    link: links.Link
    fitter: reported.Fitter
    effect: str
    abbreviation: str
    scale: str  # of the linear predictor
    inverse: str  # the inverse link, written out
    method: str
    lacks: Mapping[Trait, str]
    commands: Mapping[str, str]


@dataclass(frozen=True)
class Structure:
    """How rows depend on each other. `method` is set where statsmodels is too slow and the solver's fit is reported."""

    name: str
    title: str
    objective: Callable[[Rows, Array], Likelihood | Conditional]
    lacks: Mapping[Trait, str]
    method: str | None = None


_BINARY = {Trait.CONTINUOUS: "it is for a continuous outcome"}
_NO_ODDS = {**_BINARY, Trait.ODDS: "this model's coefficients are not log odds"}
_CONTINUOUS = dict.fromkeys((Trait.BINARY, Trait.ODDS), "it is for a binary outcome")
KINDS = {
    kind.name: kind
    for kind in (
        Kind(
            "logistic",
            "logistic regression",
            links.LOGIT,
            reported.logit,
            "odds ratio",
            "OR",
            "log odds",
            "1 / (1 + exp(−z))",
            "ml",
            _BINARY,
            {
                "r": "binomial",
                "stata": "logit",
                "stata family": "family(binomial) link(logit)",
                "spss": "LOGIT",
                "statsmodels": "Logit",
            },
        ),
        Kind(
            "probit",
            "probit regression",
            links.PROBIT,
            reported.glm("Probit"),
            "probit coefficient",
            "B",
            "probit",
            "Φ(z)",
            "ml",
            _NO_ODDS,
            {
                "r": 'binomial("probit")',
                "stata": "probit",
                "stata family": "family(binomial) link(probit)",
                "spss": "PROBIT",
                "statsmodels": "Probit",
            },
        ),
        Kind(
            "cloglog",
            "complementary log-log regression",
            links.CLOGLOG,
            reported.glm("CLogLog"),
            "cloglog coefficient",
            "B",
            "complementary log-log",
            "1 − exp(−exp(z))",
            "ml",
            _NO_ODDS,
            {
                "r": 'binomial("cloglog")',
                "stata": "cloglog",
                "stata family": "family(binomial) link(cloglog)",
                "spss": "CLOGLOG",
                "statsmodels": "CLogLog",
            },
        ),
        Kind(
            "linear",
            "linear regression",
            links.IDENTITY,
            reported.least_squares,
            "mean difference",
            "B",
            "mean",
            "z",
            "least-squares",
            _CONTINUOUS,
            {
                "r": "gaussian",
                "stata": "regress",
                "stata family": "family(gaussian) link(identity)",
                "spss": "IDENTITY",
            },
        ),
    )
}

_UNMATCHED = {Trait.MATCHED: "no matched sets were given"}
_UNCLUSTERED = {Trait.CLUSTERED: "no clusters were given"}
_DEPENDENT = {**_UNMATCHED, Trait.INDEPENDENT: "it assumes independent rows, and these are clustered"}
_NO_INTERCEPT = dict.fromkeys(
    (Trait.PREDICTS, Trait.POPULATION), "a conditional model has no intercept, so no probabilities"
)
STRUCTURES = {
    structure.name: structure
    for structure in (
        Structure("independent", "{}", lambda rows, counts: Likelihood(rows), {**_UNMATCHED, **_UNCLUSTERED}),
        Structure(
            "clustered", "{} with cluster-robust standard errors", lambda rows, counts: Likelihood(rows), _DEPENDENT
        ),
        Structure("gee", "{} by generalized estimating equations", Exchangeable, _DEPENDENT, method="gee"),
        Structure(
            "matched",
            "conditional {}",
            lambda rows, counts: Conditional(rows),
            {**_UNCLUSTERED, **_NO_INTERCEPT},
            method="conditional",
        ),
    )
}


@dataclass(frozen=True)
class Family:
    kind: Kind
    structure: Structure
    case_control: bool = False

    @cached_property
    def lacks(self) -> Mapping[Trait, str]:
        sampled = {Trait.POPULATION: "a case-control study fixes the share of cases, so it cannot estimate risks"}
        return {**(sampled if self.case_control else {}), **self.structure.lacks, **self.kind.lacks}

    @property
    def title(self) -> str:
        return self.structure.title.format(self.kind.title)

    def has(self, *traits: Trait) -> bool:
        return not any(trait in self.lacks for trait in traits)

    def require(self, *traits: Trait) -> None:
        for trait in traits:
            if trait in self.lacks:
                raise NotApplicable(self.lacks[trait])
