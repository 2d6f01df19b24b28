"""A kind of model, on rows of some structure, in a study of some design. Together they decide what applies."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from ..errors import NotApplicable
from ..formula.blueprint import Outcome
from ..solver.layout import Layout
from .kinds.kind import Kind, Measure
from .traits import Trait


@dataclass(frozen=True, kw_only=True)
class Structure:
    """How a model takes rows to depend on each other. `model` and `title` have a place for the kind's title."""

    name: str
    traits: frozenset[Trait]
    model: str = "{}"
    title: str = "{}"
    reasons: Mapping[Trait, str] = field(default_factory=dict, compare=False)  # for traits that it lacks


_WITH_INTERCEPT = frozenset({Trait.FITTED, Trait.PREDICTS, Trait.POPULATION, Trait.INFERENCE})
INDEPENDENT = Structure(name="independent", traits=_WITH_INTERCEPT | {Trait.INDEPENDENT, Trait.LIKELIHOOD})
CLUSTERED = Structure(
    name="clustered", traits=_WITH_INTERCEPT | {Trait.CLUSTERED}, title="{} with cluster-robust standard errors"
)
EXCHANGEABLE = Structure(name="gee", traits=CLUSTERED.traits, title="{} by generalized estimating equations")
MATCHED = Structure(
    name="matched",
    traits=frozenset({Trait.MATCHED, Trait.INDEPENDENT, Trait.LIKELIHOOD, Trait.INFERENCE}),
    model="conditional {}",
)
MIXED = Structure(name="mixed", traits=CLUSTERED.traits | {Trait.RANDOM, Trait.LIKELIHOOD}, model="mixed-effects {}")
SURVEYED = Structure(
    name="survey",
    traits=_WITH_INTERCEPT | {Trait.SURVEY},
    model="survey-weighted {}",
    reasons={
        Trait.LIKELIHOOD: "a survey-weighted fit has no true likelihood",
        Trait.INDEPENDENT: "it assumes a simple random sample, and this is a weighted survey",
        Trait.CLUSTERED: "a survey's sampling units are part of its design",
    },
)
STRUCTURES = {each.name: each for each in (INDEPENDENT, CLUSTERED, EXCHANGEABLE, MATCHED, MIXED, SURVEYED)}
_SHRUNKEN = "shrunken coefficients have no valid standard errors or tests"


@dataclass(frozen=True, kw_only=True)
class Family:
    kind: Kind
    structure: Structure
    design: str | None = None
    penalty: str | None = None

    @property
    def case_control(self) -> bool:
        return self.design == "case-control"

    @property
    def measure(self) -> Measure:
        return self.kind.measure_in.get(self.design or "", self.kind.measure)

    def layout(self, outcome: Outcome) -> Layout:
        return Layout(len(outcome.levels) - 1, self.kind.form.shared) if self.kind.form else Layout()

    @property
    def risk(self) -> str:
        """The word for the share with the event. A study of one moment sees no one come to have it."""
        return "prevalence" if self.design == "cross-sectional" else "risk"

    @property
    def model(self) -> str:
        """Its name, without how its errors were found."""
        return self.structure.model.format(f"{self.penalty} {self.kind.title}" if self.penalty else self.kind.title)

    @property
    def title(self) -> str:
        return self.model if self.penalty else self.structure.title.format(self.model)

    @cached_property
    def lacks(self) -> Mapping[Trait, str]:
        """The reason for each trait that is absent."""
        sampled = {Trait.POPULATION: "a case-control study fixes the share of cases, so it cannot estimate risks"}
        own = self.structure.reasons
        return {
            **dict.fromkeys((Trait.INFERENCE, Trait.LIKELIHOOD) if self.penalty else (), _SHRUNKEN),
            **(sampled if self.case_control else {}),
            **{t: own.get(t, t.value.structure) for t in Trait if t.value.structure and t not in self.structure.traits},
            **{t: self.kind.reasons.get(t, t.value.kind) for t in Trait if t.value.kind and t not in self.kind.traits},
        }

    def has(self, *traits: Trait) -> bool:
        return not any(trait in self.lacks for trait in traits)

    def require_shares(self) -> None:
        """That it gives probabilities of several categories, which hold outside the sample."""
        self.require(Trait.CATEGORIES)
        if self.case_control:
            raise NotApplicable("a case-control study fixes the share of cases, so it cannot estimate probabilities")

    def require(self, *traits: Trait) -> None:
        for trait in traits:
            if trait in self.lacks:
                raise NotApplicable(self.lacks[trait])
