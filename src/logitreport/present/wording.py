"""The words for one model's outcome, predictors and effects, so that every section says them alike."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from .. import phrases
from ..data.column import Cell
from ..data.units import split_unit
from ..formula.blueprint import Parameter, Piece, Predictor, Term
from ..formula.expression import evaluate
from ..models.equation import Equation
from ..models.kinds.kind import Measure
from ..models.traits import Trait
from ..phrases import level_text, level_word, noun, with_singular_unit
from ..stats.effect import Effect
from . import numbers

_SLOTS = ("outcome", "y", "event")  # names that say nothing


def term_noun(term: Term) -> str:
    return " × ".join(noun(predictor.label) for predictor in term.predictors)


def amount(number: float, unit: str) -> str:
    """10 years; for one of them, year."""
    unit = unit or "units"
    if number == 1:
        return "percentage point" if unit == "%" else with_singular_unit("1", unit).removeprefix("1 ")
    return f"{numbers.value(number)} {'percentage points' if unit == '%' else unit}"


def unit_after(label: str) -> str:
    """What follows a number of this quantity."""
    unit = split_unit(label)[1]
    return unit if unit in ("", "%") else f" {unit}"


def with_unit(predictor: Predictor, cell: Cell) -> str:
    """A level or a number within a sentence."""
    if isinstance(cell, str):
        return phrases.level_with_unit(predictor, cell)
    return with_singular_unit(numbers.value(cell), split_unit(predictor.label)[1])


def readable_multiple(spread: float) -> float:
    """The power of ten of a predictor's units to show its effect for, where one unit is far too little or too much."""
    return 10.0 ** math.floor(math.log10(spread)) if 0 < spread < 0.02 or 1000 <= spread < math.inf else 1.0


def _spread(values: Any) -> float:
    """From a span: the interquartile range, or where values are tied the next range out."""
    return next((width for inner in (2, 1, 0) if (width := float(abs(values[-1 - inner] - values[inner])))), 0.0)


def multiple_of(predictor: Predictor, own_units: bool = False) -> float:
    """1 unless the user chose no `per` and the effect of one step, or of one of its `own_units`, could not be read."""
    if predictor.per != 1 or predictor.levels or not predictor.span or (predictor.step is None and not own_units):
        return 1.0
    step = predictor.expression if own_units or predictor.step is None else predictor.step
    return readable_multiple(_spread(evaluate(step, {predictor.expression: np.array(predictor.span)})))


def step_of(predictor: Predictor) -> tuple[str, str]:
    """What a slope is of, and the amount that it is per."""
    per = predictor.per * multiple_of(predictor)
    if predictor.step_label:
        name, _, spread = predictor.step_label.partition(", in SDs of ")
        if spread and per == 1:
            return split_unit(name)[0], f"SD ({f'{spread} {split_unit(name)[1]}'.strip()})"
    name, unit = split_unit(predictor.step_label or predictor.label)
    return name, amount(per, unit)


def bare_name(predictor: Predictor) -> str:
    """What a comparison is of, without its unit."""
    return step_of(predictor)[0] if predictor.step is not None else split_unit(predictor.label)[0]


class Estimated(Protocol):
    """An effect, or a row of a table of estimates."""

    @property
    def term(self) -> str: ...
    @property
    def estimate(self) -> float: ...
    @property
    def conf_low(self) -> float: ...
    @property
    def conf_high(self) -> float: ...


@dataclass(frozen=True)
class Wording:
    """`decimals` is None unless the user chose it. `effects` are those that must all be printed alike."""

    equation: Equation
    decimals: int | None = None
    effects: Sequence[Effect] = ()

    @property
    def by_category(self) -> bool:
        """Whether each comparison has several effects, one for each category but the base."""
        return len(self.equation.outcomes) > 1

    @property
    def base(self) -> str:
        return phrases.category(self.equation.blueprint.outcome.levels[0])

    @property
    def measure(self) -> Measure:
        return self.equation.family.measure

    @property
    def is_ratio(self) -> bool:
        return self.measure.is_ratio

    @property
    def effect(self) -> str:
        return self.measure.name

    @property
    def short(self) -> str:
        return self.measure.abbreviation

    @property
    def risk(self) -> str:
        return self.equation.family.risk

    @property
    def statistic(self) -> str:
        """Of a test of several coefficients."""
        return "F" if self.equation.uses_t else "χ²"

    @property
    def null(self) -> str:
        return "1" if self.is_ratio else "0"

    @property
    def ci(self) -> str:
        return f"{100 * self.equation.confidence:g}% CI"

    @cached_property
    def event_noun(self) -> str | None:
        """A name for the event that can stand in a sentence, if the outcome has one."""
        outcome = self.equation.blueprint.outcome
        if self.equation.family.has(Trait.CATEGORIES) and (outcome.label.casefold() in _SLOTS or "?" in outcome.label):
            return f"“{outcome.label}”"
        if not self.equation.family.has(Trait.BINARY):
            return noun(outcome.label)
        if outcome.affirmative:
            return noun(outcome.label) if phrases.names_a_condition(outcome.label, outcome.name) else None
        return noun(outcome.levels[1]) if phrases.names_a_condition(outcome.levels[1], outcome.levels[1]) else None

    @property
    def event(self) -> str:
        """What the odds are of, or the outcome whose mean is modelled, once the reader knows which it is."""
        return self.event_noun or "the outcome"

    @property
    def named_event(self) -> str:
        """The same, for a title, a caption or an axis, which must stand alone."""
        outcome = self.equation.blueprint.outcome
        if self.equation.family.has(Trait.CATEGORIES):
            return self.event
        level = "" if outcome.affirmative or not outcome.levels else f": {outcome.levels[1]}"
        if not level and outcome.label.casefold() in _SLOTS:
            return self.event
        return self.event_noun or f"the outcome “{outcome.label}{level}”"

    @property
    def outcome_unit(self) -> str:
        return split_unit(self.equation.blueprint.outcome.label)[1]

    @property
    def difference_unit(self) -> str:
        """Of a difference in a continuous outcome. Other outcomes have none."""
        unit = self.outcome_unit if self.equation.family.has(Trait.CONTINUOUS) else ""
        return "percentage points" if unit == "%" else unit

    @property
    def response(self) -> str:
        """What the model predicts, for an axis or a heading."""
        return (
            f"Probability of {self.named_event}"
            if self.equation.family.has(Trait.BINARY)
            else self.equation.blueprint.outcome.label
        )

    def predictor(self, name: str) -> Predictor:
        return next(p for p in self.equation.blueprint.predictors if p.name == name)

    @cached_property
    def terms(self) -> dict[str, tuple[Predictor, ...]]:
        """The predictors behind each name that a row of effects can have."""
        blueprint = self.equation.blueprint
        return {p.name: (p,) for p in blueprint.predictors} | {t.name: t.predictors for t in blueprint.unnested.terms}

    def values(self, row: Estimated, multiple: float | None = None) -> np.ndarray:
        """The effect in a row of estimates and its limits, per the amount that its label states."""
        if multiple is None:
            multiple = math.prod(map(multiple_of, self.terms[row.term]))
        scaled = multiple * np.array([row.estimate, row.conf_low, row.conf_high])
        with np.errstate(over="ignore"):
            return np.asarray(np.exp(scaled) if self.is_ratio else scaled)

    @cached_property
    def shown_decimals(self) -> int:
        """One precision for every effect, so that a column has one and a sentence agrees with it."""
        if self.decimals is not None:
            return self.decimals
        rows = (each for row in self.effects for each in (row, row.crude) if each and not each.reference)
        return numbers.interval_decimals(map(self.values, rows), self.is_ratio)

    def parts(self, row: Estimated) -> tuple[str, str, str]:
        return numbers.triple(self.values(row), self.shown_decimals, self.is_ratio)

    def cell(self, row: Estimated) -> str:
        return numbers.interval(*self.parts(row))

    def limits(self, low: str, high: str, p_value: Any = None) -> str:
        text = "no interval" if numbers.NONE in (low, high) else f"{self.ci} {low} to {high}"
        return text + ("" if numbers.absent(p_value) else f"; {numbers.p_clause(p_value)}")

    def stated(self, row: Effect) -> tuple[str, str]:
        """The effect with any unit, and its limits with its p-value."""
        estimate, low, high = self.parts(row)
        return f"{estimate} {self.difference_unit}".rstrip(), self.limits(low, high, row.p_value)

    def quoted(self, row: Effect) -> str:
        """2.87 (95% CI 1.36 to 6.04; p = 0.006)."""
        return "{} ({})".format(*self.stated(row))

    @property
    def quantity(self) -> str:
        """the odds of death; the mean weight."""
        family, outcomes = self.equation.family, self.equation.outcomes
        if family.has(Trait.ORDERED):
            return f"the odds of a higher category of {self.event}"
        if self.by_category:
            return f"the odds of each category of {self.event} rather than {self.base}"
        if family.has(Trait.NOMINAL):
            return f"the odds of {self.event} being {phrases.category(outcomes[0] or '')} rather than {self.base}"
        of = " of" if family.has(Trait.BINARY) else ""
        return f"the {self.measure.compared.split()[-1]}{of} {self.event}"

    def stood(self, estimate: float, present: bool = False) -> str:
        """the odds of death were higher."""
        verbs = ("was", "is") if self.measure.compared.startswith("a ") else ("were", "are")
        return f"{self.quantity} {verbs[present]} {'higher' if estimate > 0 else 'lower'}"

    def when(self, at: Mapping[str, Cell], verb: str = "was") -> str:
        """with smoking; when race was white."""
        return phrases.circumstance(((self.predictor(name), numbers.value(cell)) for name, cell in at.items()), verb)

    def change(self, predictor: Predictor, point: float, against: str = "vs") -> str:
        """yes vs no; per 10 years."""
        if predictor.step is not None:
            return f"per {step_of(predictor)[1]}"
        level, reference = predictor.shown(point), predictor.shown(predictor.reference)
        if isinstance(level, str) and isinstance(reference, str):
            unit = with_unit(predictor, reference).removeprefix(level_word(reference))
            return f"{level_text(level)} {against} {level_text(reference)}{unit}"
        return f"{numbers.value(level)} {against} {with_unit(predictor, reference)}"

    def held(self, inputs: Iterable[Predictor]) -> str:
        """Where these predictors are, for a prediction that varies the others."""
        return phrases.circumstance(((p, numbers.value(p.shown(p.typical))) for p in inputs), "is")

    def multiple(self, piece: Piece) -> float:
        owners = (p for p in self.equation.blueprint.predictors if p.step == piece.expression)
        return next(map(multiple_of, owners), 1.0)

    def parameter(self, parameter: Parameter) -> tuple[str, float]:
        """A coefficient's name, as in Race: white × Age, per 10 years, and the multiple of it that the name means."""
        names = []
        for piece in parameter.pieces:
            (name, unit), per = split_unit(piece.label), piece.per * self.multiple(piece)
            slope = f"{name}, per {amount(per, unit)}" if per != 1 else piece.label
            names.append(slope if piece.level is None else f"{piece.label}: {piece.level}")
        return " × ".join(names) or "Intercept", math.prod(map(self.multiple, parameter.pieces))
