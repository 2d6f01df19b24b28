"""The words for one model's outcome, predictors and effects, so that every section says them alike."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ..data.column import Cell
from ..formula.blueprint import Parameter, Predictor
from ..models.equation import Equation
from ..models.kinds import Trait
from . import numbers

_UNIT = re.compile(r"(.*\S)\s+[(\[]([^()\[\]]{1,14})[)\]]")
_NOT_UNIT = re.compile(r"^[A-Z]{3,}|^[A-Z][a-z]{3}|[=<>≤≥]|^\d|\bno\b|\bof\b|baseline|total")
_PROPER = re.compile(
    r"(Apgar|Charlson|Elixhauser|Glasgow|Gleason|Karnofsky|Breslow|Bishop|Barthel|Rankin|Framingham|Mallampati|Angle|Little"
    r"|Parkinson|Alzheimer|Crohn|Hodgkin|Down|Barrett|Graves|Hamilton|Beck|Child|Caesarean|Doppler|Gram|Helicobacter"
    r"|Streptococcus|Candida|Mediterranean|Hispanic|African|Asian|European|Black|White|Medicaid|Medicare)\b"
)


def joined(words: Iterable[str], last: str = "and", most: int = 15) -> str:
    words = list(words)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} others"]
    return words[0] if len(words) == 1 else f"{', '.join(words[:-1])} {last} {words[-1]}" if words else ""


def opening(text: str) -> str:
    """With a capital, unless the first word has one inside, as pH does."""
    return text[0].upper() + text[1:] if text.split()[0].islower() and text[0].isascii() else text


def split_unit(label: str) -> tuple[str, str]:
    found = _UNIT.fullmatch(label)
    return (found[1], found[2]) if found and not _NOT_UNIT.search(found[2]) else (label, "")


def noun(label: str) -> str:
    """A label within a sentence: without its unit, and without a capital that only marked its start."""
    name = split_unit(label)[0]
    ordinary = (
        re.match(r"[A-Z][a-z][a-z'’-]*( |$)", name) and not _PROPER.match(name) and not re.search(r" [A-Z][a-z]", name)
    )
    return name[0].lower() + name[1:] if ordinary else name


def amount(number: float, unit: str) -> str:
    """10 years; for one of them, year."""
    unit = unit or "units"
    if number == 1:
        return (
            re.sub(r"\b(year|month|week|day|hour|minute|unit|point|pound|gram|degree)s\b", r"\1", unit)
            if unit != "%"
            else "percentage point"
        )
    return f"{numbers.value(number)} {'percentage points' if unit == '%' else unit}"


def unit_after(label: str) -> str:
    """What follows a number of this quantity."""
    unit = split_unit(label)[1]
    return unit if unit in ("", "%") else f" {unit}"


def with_unit(predictor: Predictor, cell: Cell) -> str:
    return cell if isinstance(cell, str) else numbers.value(cell) + unit_after(predictor.label)


def step_of(predictor: Predictor) -> tuple[str, str]:
    """What a slope is of, and the amount that it is per."""
    if predictor.step_label:
        name, _, spread = predictor.step_label.partition(", in SDs of ")
        if spread and predictor.per == 1:
            return split_unit(name)[0], f"SD ({f'{spread} {split_unit(name)[1]}'.strip()})"
        return predictor.step_label, amount(predictor.per, "")
    name, unit = split_unit(predictor.label)
    return name, amount(predictor.per, unit)


@dataclass(frozen=True)
class Voice:
    """`decimals` is None unless the user chose it."""

    equation: Equation
    decimals: int | None = None

    @property
    def is_ratio(self) -> bool:
        return self.equation.family.has(Trait.ODDS)

    @property
    def effect(self) -> str:
        return self.equation.family.kind.effect

    @property
    def short(self) -> str:
        return self.equation.family.kind.abbreviation

    @property
    def model(self) -> str:
        """The kind of model, without how its errors were found."""
        return re.split(" with | by ", self.equation.family.title)[0]

    @property
    def statistic(self) -> str:
        """Of a test of several coefficients."""
        return "F" if self.equation.df < float("inf") else "χ²"

    @property
    def null(self) -> str:
        return "1" if self.is_ratio else "0"

    @property
    def ci(self) -> str:
        return f"{100 * self.equation.confidence:g}% CI"

    @property
    def event(self) -> str:
        """What the odds are of, or the outcome whose mean is modelled."""
        outcome = self.equation.blueprint.outcome
        if not outcome.levels or (outcome.affirmative and (outcome.label != outcome.name or outcome.event != 1)):
            return noun(outcome.label)
        level = outcome.levels[1]
        if (
            isinstance(outcome.event, str)
            and re.search(r"[^\W\d]", level)
            and level.casefold() not in ("no", "n", "false", "negative", "absent")
        ):
            return noun(level) if " " in level else f"{noun(outcome.label)} “{level}”"
        return noun(outcome.label) if outcome.levels[1] == "event" else f"{noun(outcome.label)} = {level}"

    @property
    def outcome_unit(self) -> str:
        return split_unit(self.equation.blueprint.outcome.label)[1]

    @property
    def response(self) -> str:
        """What the model predicts, for an axis or a heading."""
        return (
            f"Probability of {self.event}"
            if self.equation.family.has(Trait.BINARY)
            else self.equation.blueprint.outcome.label
        )

    def predictor(self, name: str) -> Predictor:
        return next(p for p in self.equation.blueprint.predictors if p.name == name)

    def parts(self, row: Any, prefix: str = "") -> tuple[str, str, str]:
        """The effect in a row of estimates, and its limits."""
        names = (
            ("odds_ratio", "odds_ratio_low", "odds_ratio_high")
            if self.is_ratio
            else ("estimate", "conf_low", "conf_high")
        )
        estimate, low, high = (getattr(row, prefix + name) for name in names)
        return numbers.triple(estimate, low, high, self.decimals, self.is_ratio)

    def cell(self, row: Any, prefix: str = "") -> str:
        return numbers.interval(*self.parts(row, prefix))

    def limits(self, low: str, high: str, p_value: Any = None) -> str:
        if numbers.NONE in (low, high):
            return "no interval"
        return f"{self.ci} {low} to {high}" + ("" if numbers.absent(p_value) else f"; {numbers.p_clause(p_value)}")

    def quoted(self, row: Any, prefix: str = "") -> str:
        """2.87 (95% CI 1.36 to 6.04)."""
        estimate, low, high = self.parts(row, prefix)
        unit = self.outcome_unit if self.equation.family.has(Trait.CONTINUOUS) else ""
        return f"{estimate} {unit}".rstrip() + f" ({self.limits(low, high)})"

    def size(self, row: Any) -> str:
        """2.87 times the odds of death (95% CI ...; p ...)."""
        estimate, low, high = self.parts(row)
        limits = self.limits(low, high, row.p_value)
        if self.is_ratio:
            return f"{estimate} times the odds of {self.event} ({limits})"
        if self.equation.family.has(Trait.BINARY):
            return f"a difference of {estimate} in the {self.equation.family.kind.scale} of {self.event} ({limits})"
        return f"a difference of {f'{estimate} {self.outcome_unit}'.strip()} in mean {self.event} ({limits})"

    def condition(self, at: Mapping[str, Cell]) -> str:
        return " and ".join(
            f"{noun(self.predictor(name).label)} = {with_unit(self.predictor(name), cell)}" for name, cell in at.items()
        )

    def change(self, predictor: Predictor, point: float, against: str = "vs") -> str:
        """yes vs no; per 10 years."""
        if predictor.step is not None:
            return f"per {step_of(predictor)[1]}"
        reference = with_unit(predictor, predictor.shown(predictor.reference))
        return f"{numbers.value(predictor.shown(point))} {against} {reference}"

    def held(self) -> str:
        """Where the other predictors are, for a curve."""
        inputs = self.equation.blueprint.inputs
        return joined((f"{noun(p.label)} = {with_unit(p, p.shown(p.typical))}" for p in inputs), most=25)

    def parameter(self, parameter: Parameter) -> str:
        """A coefficient's name: Race: white × Age, per 10 years."""
        names = []
        for piece in parameter.pieces:
            name, unit = split_unit(piece.label)
            per = f"{name}, per {amount(piece.per, unit)}" if piece.per != 1 else piece.label
            names.append(per if piece.level is None else f"{piece.label}: {piece.level}")
        return " × ".join(names) or "Intercept"
