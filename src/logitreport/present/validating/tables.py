"""The tables of a validation."""

from collections.abc import Iterator, Mapping

import numpy as np

from ...document import Row, Table
from ...formula.blueprint import Parameter, Predictor
from ...formula.expression import column
from ...models.description import Description
from ...models.traits import Trait
from ...phrases import level_text, opening
from ...stats.validation import Validation
from ...stats.validation_study import ValidationStudy
from .. import numbers
from ..performance import printed_measures
from ..wording import Wording


def measures(study: ValidationStudy, tested: Validation) -> dict[str, tuple[str, str, str]]:
    """Of the model as it was or after its update, with the same decimals."""
    return printed_measures(study.equation.family, tested, study.tested.brier)


def named(measure: str) -> str:
    """In the middle of a sentence."""
    if measure == "R²":
        return measure
    return f"the {measure if measure in ('AUC', 'Brier score') else measure.lower()}"


def performance_table(study: ValidationStudy, words: Wording) -> Table:
    before = measures(study, study.tested)
    note = "The ideal calibration slope is 1; below it, predictions are too extreme."
    if "Calibration intercept" in before:
        note += " The intercept is fitted with the slope held at 1; above 0, predictions are too low on average."
    if "Observed/expected ratio" in before:
        note += " The ideal observed/expected ratio is 1."
    return Table(
        name="performance",
        caption=f"Performance in predicting {words.named_event} in the validation data",
        header=("Measure", f"Estimate ({words.ci})"),
        rows=tuple(Row((name, numbers.interval(*parts))) for name, parts in before.items()),
        note=note + weighted(study),
    )


def weighted(study: ValidationStudy) -> str:
    return " Estimates are weighted." if study.tested.design == "survey" else ""


def update_table(study: ValidationStudy) -> Table:
    assert study.update
    before, after = measures(study, study.tested), measures(study, study.update.after)
    return Table(
        name="update",
        caption="Performance before and after the update",
        header=("Measure", f"Before ({Wording(study.equation).ci})", "After, apparent"),
        rows=tuple(Row((name, numbers.interval(*before[name]), after[name][0])) for name in before),
        note="The update was fitted to these same data, so the figures after it are optimistic, and what was refitted "
        f"is ideal by construction. The updated model needs a validation of its own.{weighted(study)}",
    )


def _term(parameter: Parameter) -> str:
    names = (
        f"{piece.label}: {level_text(piece.level)}"
        if piece.level is not None
        else piece.label + ("" if piece.per == 1 else f" / {numbers.value(piece.per)}")
        for piece in parameter.pieces
    )
    return " × ".join(names) or "Intercept"


def coefficient_table(study: ValidationStudy) -> Table:
    equation, blueprint = study.equation, study.equation.blueprint
    columns = {"As validated": equation.coefficients}
    columns |= {"Updated": study.update.equation.coefficients} if study.update else {}
    rows = (
        Row((_term(parameter), *(numbers.significant(own[place], 5) for own in columns.values())))
        for place, parameter in enumerate(blueprint.parameters)
    )
    note = "The linear predictor, z, is the sum of each coefficient times its term"
    note += f", plus {blueprint.offset.label}." if blueprint.offset else "."
    if equation.family.has(Trait.BINARY, Trait.POPULATION) and not equation.averaging:
        note += f" The probability is {equation.family.kind.inverse}."
    if any(parameter.level for parameter in blueprint.parameters):
        note += " A level is 1 if it holds and 0 if not."
    if any(each.curved for each in blueprint.predictors):
        note += " The saved model defines the terms of each curve."
    return Table(
        name="coefficients", caption="The model's coefficients", header=("Term", *columns), rows=tuple(rows), note=note
    )


def _is_range_alone(span: tuple[float, ...]) -> bool:
    """A published equation's percentiles are only even steps along the range that was given."""
    steps = np.interp([0, 0.05, 0.25, 0.5, 0.75, 0.95, 1], [0, 1], (span[0], span[-1]))
    return bool(np.allclose(span, steps, 1e-12, 0))


def _number_rows(predictor: Predictor, study: ValidationStudy) -> Iterator[Row]:
    span, quartiles = predictor.span, study.quartiles[predictor.name]
    old = span[2:5] if span and not _is_range_alone(span) else ()
    shown = [*old, *quartiles]
    most = min(numbers.places(max(map(abs, shown)), 3), 6)
    decimals = next((d for d in range(most) if np.allclose(np.round(shown, d), shown, 1e-9, 0)), most)
    cells = (
        numbers.interval(*numbers.triple((own[1], own[0], own[2]), decimals)) if len(own) else numbers.NONE
        for own in (old, quartiles)
    )
    yield Row((predictor.label, *cells))
    ranges = {column(each.name): each.range for each in study.equation.blueprint.variables}
    ends, values = ranges.get(predictor.expression), study.sample.inputs[predictor.expression]
    if ends and (outside := study.sample.sampling.counts @ ((values < ends[0]) | (values > ends[1]))):
        low, high = map(numbers.value, ends)
        yield Row((f"Outside the model's range, {low} to {high}", "", numbers.count(outside)), "level")


def _level_rows(predictor: Predictor, both: tuple[Description | None, Description]) -> Iterator[Row]:
    yield Row((predictor.label,), "heading")
    shares = [own.shares.get(predictor.name) if own else None for own in both]
    for place, level in enumerate(predictor.levels):
        cells = (numbers.percent(own[place] if own else None, 1) for own in shares)
        yield Row((level_text(level.label), *cells), "level")


def _outcome_cell(own: Description | None, decimals: int) -> str:
    if own is None or own.mean is None:
        return numbers.NONE
    if own.events is None:
        return f"{numbers.fixed(own.mean, decimals)} ({numbers.fixed(own.sd, decimals)})"
    return f"{own.events:,} ({numbers.percent(own.mean, 1)})"


def sample_table(study: ValidationStudy, units: str) -> Table:
    equation, both = study.equation, (study.old, study.new)
    outcome = "Events" if study.tested.events is not None else f"{equation.blueprint.outcome.label}, mean (SD)"
    rows = [
        Row((opening(units), *(numbers.count(own and own.n) for own in both))),
        Row((outcome, *(_outcome_cell(own, numbers.places(study.new.sd, 3)) for own in both))),
    ]
    for each in equation.blueprint.predictors:
        rows += _level_rows(each, both) if each.levels else _number_rows(each, study)
    notes: Mapping[str, object] = {
        "Measured predictors are shown as median (quartiles).": study.quartiles,
        "A dash is a figure that the model does not hold.": any(numbers.NONE in row.cells for row in rows),
        "Development figures are of the values that were observed.": equation.imputations,
        "In a survey's data, all but the counts are weighted.": equation.family.has(Trait.SURVEY) or weighted(study),
    }
    return Table(
        name="samples",
        caption="The development and validation samples",
        header=("Characteristic", "Development", "Validation"),
        rows=tuple(rows),
        note=" ".join(note for note, holds in notes.items() if holds),
    )
