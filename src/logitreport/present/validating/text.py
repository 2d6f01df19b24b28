"""The sentences of a validation, for a manuscript."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from ... import __version__
from ...findings.finding import counted
from ...findings.fit import miscalibration
from ...findings.validation import WHERE
from ...models.description import update_of
from ...models.traits import Trait
from ...phrases import joined, noun, with_article
from ...stats.validation_study import ValidationStudy
from .. import numbers
from ..citations import Citations
from ..performance import is_chance
from ..sections.classification import useful_thresholds
from ..sections.manuscript import SOURCES
from ..units import clustering, group_unit_of, unit_of
from ..wording import Wording
from . import updating
from .figures import losses
from .tables import measures, named

_CALIBRATION = (
    "Van Calster B, McLernon DJ, van Smeden M, Wynants L, Steyerberg EW. Calibration: the Achilles heel of predictive "
    "analytics. BMC Med 2019;17:230."
)


@dataclass(frozen=True, eq=False)
class Text:
    """`numbers` has the number of each table and figure, by name."""

    study: ValidationStudy
    numbers: Mapping[str, str] = field(default_factory=dict)
    citations: Citations = field(default_factory=Citations)

    @cached_property
    def words(self) -> Wording:
        """The outcome is named as these data have it, unless the model has a label for that same column."""
        equation, outcome = self.study.equation, self.study.sample.outcome
        if outcome.name == equation.blueprint.outcome.name:
            outcome = replace(outcome, label=equation.blueprint.outcome.label)
        return Wording(replace(equation, blueprint=replace(equation.blueprint, outcome=outcome)))

    @property
    def unit(self) -> tuple[str, str]:
        return unit_of(self.study.options)

    def people(self, n: int) -> str:
        return f"{n:,} {self.unit[n != 1]}"

    def cite(self, *names: str) -> str:
        known = [self.numbers[name] for name in names if name in self.numbers]
        return f" ({', '.join(known)})" if known else ""

    def model(self) -> str:
        equation, old = self.study.equation, self.study.old
        names = joined((noun(each.label) for each in equation.blueprint.predictors), most=30) or "no predictors"
        text = f"We evaluated {with_article(equation.family.model)} model that predicts {self.words.named_event} from "
        text += f"{names}{self.cite('coefficients')}."
        if old:
            events = "" if old.events is None else f" with {counted(old.events, 'event')}"
            text += f" It had been developed on {self.people(old.n)}{events}."
        if earlier := update_of(equation):
            text += f" Its {updating.REFITTED[earlier]} had since been updated."
        return text

    def methods(self) -> Iterator[str]:
        family, sample = self.study.equation.family, self.study.sample
        text = f"{self.model()} Its equation was applied unchanged"
        text += ", averaging over its random intercepts." if family.has(Trait.RANDOM) else "."
        yield text + (" Rows with a missing value were left out, and none was imputed." if sample.incomplete else "")
        yield " ".join(self._measures())
        if update := self.study.update:
            yield updating.method(update, WHERE, self.citations)
        yield f"The analysis used logitreport {__version__}."

    def _measures(self) -> Iterator[str]:
        tested, cite, ci = self.study.tested, self.citations.of, self.words.ci
        if tested.events is None:
            yield "Accuracy was measured by the root mean squared error and by R², the share of variance predicted."
        else:
            yield (
                f"Discrimination was measured by the area under the receiver operating characteristic (ROC) curve "
                f"(AUC), with DeLong's interval{cite([SOURCES['delong']])}, and overall accuracy by the Brier score."
            )
        yield f"The calibration slope came from regressing the outcome on the linear predictor{cite([_CALIBRATION])}."
        if self.study.equation.family.has(Trait.POPULATION):
            yield "The calibration intercept was fitted with that slope held at 1."
        if tested.calibration_curve is not None and len(tested.calibration_curve):
            yield "The calibration curve was a local linear regression."
        if tested.decision_curve is not None:
            yield f"Net benefit was assessed by a decision curve{cite([SOURCES['vickers']])}."
        ratios = "the Brier score and the observed/expected ratio" if tested.observed_expected else "the Brier score"
        ratios = "the root mean squared error and 1 − R²" if tested.events is None else ratios
        yield f"We report {ci}s; for {ratios} they came from the delta method on the log scale."
        if tested.design == "survey":
            yield "Estimates were weighted, and all intervals allowed for the survey's design."
        elif tested.design:
            yield f"All intervals allowed for {clustering(group_unit_of(self.study.options))}."
        elif self.study.equation.family.has(Trait.SURVEY):
            yield "These data had no survey weights, so estimates were unweighted."

    def sample(self) -> str:
        study, tested, outcome = self.study, self.study.tested, self.study.sample.outcome
        text = f"The validation data had {self.people(tested.n)}"
        if tested.events is not None:
            text += f" and {counted(tested.events, 'event')}"
        text += f"{self.cite('flow', 'samples')}."
        if outcome.levels and not outcome.affirmative:
            text += f" The event was “{outcome.levels[1]}”, as against “{outcome.levels[0]}”."
        if lost := [f"{count:,} that {reason}" for reason, count in losses(study).items()]:
            text += f" Of {counted(study.sample.rows_read, 'row')} read, we left out {joined(lost, most=len(lost))}."
        if gaps := [f"{noun(label)} ({count:,})" for label, count in study.sample.missing.items()]:
            text += f" Values were missing for {joined(gaps, most=len(gaps))}."
        return text

    def performance(self) -> str:
        """A failure comes before any number that could be mistaken for a success."""
        family, tested, sentences = self.study.equation.family, self.study.tested, []
        if faults := miscalibration(family, tested):
            sentences.append(f"The model was poorly calibrated: its predictions were {joined(faults)}.")
        if is_chance(tested):
            sentences.append("There was no clear evidence that the model discriminated better than chance.")
        said = [
            f"{named(name)}{'' if place else ' was'} {estimate} ({self.words.limits(low, high)})"
            for place, (name, (estimate, low, high)) in enumerate(measures(self.study, tested).items())
            if estimate != numbers.NONE
        ]
        sentences.append(f"In {WHERE}{self.cite('performance', 'calibration', 'roc')}, {joined(said)}.")
        if tested.no_slope:
            sentences.append(f"No calibration slope could be estimated, as {tested.no_slope}.")
        if family.has(Trait.BINARY, Trait.POPULATION):
            observed, predicted = map(numbers.percent, (tested.mean_observed, tested.mean_predicted))
            sentences.append(f"The observed {self.words.risk} was {observed}, and the mean prediction {predicted}.")
        return " ".join(sentences)

    def net_benefit(self) -> str:
        if (curve := self.study.tested.decision_curve) is None:
            return ""
        span, policies = useful_thresholds(curve), "net benefit than both acting on everyone and acting on no one"
        if span:
            return f"The model had more {policies} at thresholds of about {span}{self.cite('decision curve')}."
        return f"At no threshold did the model have more {policies}{self.cite('decision curve')}."

    def update(self) -> str:
        return updating.result(self.study, self.cite("coefficients"), self.cite("update", "updated calibration"))

    def results(self) -> list[str]:
        return list(filter(None, (self.sample(), f"{self.performance()} {self.net_benefit()}".strip(), self.update())))
