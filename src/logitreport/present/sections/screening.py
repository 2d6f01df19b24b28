"""Every candidate's crude effect, beside the final model."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...document import Block, Row, Table
from ...models.fit import Fit
from ...models.methods.method import Description
from ...models.traits import Trait
from ...models.univariable import Crude
from ...phrases import joined, noun
from ...stats.effect import Effect
from ...stats.screening import crude_effects
from .. import by_category, effect_rows, numbers, results, selection, survey_text
from ..context import Context
from ..wording import Wording
from .effects import key


def table(c: Context) -> Iterator[Block]:
    if not (c.analysis.screened and c.analysis.screened.candidates):
        return
    exposure = c.analysis.study.exposure
    first = exposure.name if exposure else None
    candidates = sorted(c.analysis.screened.candidates, key=lambda each: each.predictor.name != first)
    effects = [crude_effects(each, c.analysis.at) for each in candidates]
    words = _wording(c, candidates, [row for own in effects for row in own])
    pair = (f"{words.short} ({words.ci})", "p")
    tables = [
        Table(
            name="screening",
            caption=f"Crude {words.effect}s for {words.named_event} of every candidate, beside the final model",
            header=("Candidate", "Events/n" if c.has(Trait.BINARY) else "n", *pair, *pair),
            rows=tuple(
                row
                for each, own in zip(candidates, effects, strict=True)
                for row in _rows(c, words, each, by_category.of(own, outcome), outcome)
            ),
            note=" ".join(_notes(c, candidates)),
            spans=(("", 1), ("Crude", 3), ("Final model", 2)),
        )
        for outcome in words.equation.outcomes
    ]
    if c.has(Trait.NOMINAL):
        header = ("Candidate", "n", f"Crude {pair[0]}", "Crude", f"Final {pair[0]}", "Final")
        tables = [replace(each, header=header, spans=(("", 3), ("p", 1), ("", 1), ("p", 1))) for each in tables]
    yield from by_category.side_by_side(words, tables, before=(0, 1), own=(2, 4), after=(3, 5), across=2)


def _wording(c: Context, candidates: Sequence[Crude], effects: Sequence[Effect]) -> Wording:
    """It knows the candidates that the final model lacks, and has at least the main table's precision."""
    predictors = tuple(each.predictor for each in candidates)
    equation = replace(c.fit.equation, blueprint=replace(c.blueprint, predictors=predictors, parameters=(), aliases=()))
    needed = Wording(equation, c.options.decimals, effects).shown_decimals
    return Wording(equation, max(needed, c.words.shown_decimals))


def _counts(c: Context, events: float | None, people: float | None) -> str:
    if people is None:
        return ""
    return f"{numbers.count(events)}/{numbers.count(people)}" if c.has(Trait.BINARY) else numbers.count(people)


def _rows(c: Context, words: Wording, crude: Crude, effects: Sequence[Effect], outcome: str | None) -> Iterator[Row]:
    """A candidate's first line has its totals and its one p-value in each model."""
    name, sample = crude.predictor.name, crude.design.sample
    first, *rest = effect_rows.labelled(words, effects) or [effect_rows.Labelled(crude.predictor.label, "plain")]
    fate, p_value = _fate(c, name)
    adjusted = {} if fate else {row.points: row for row in c.effects if (row.term, row.outcome) == (name, outcome)}

    def beside(row: Effect | None) -> str:
        return effect_rows.cells(words, adjusted.get(row.points) if row else None)[0]

    own = effect_rows.cells(words, first.row)[0] if effects else "not estimable"
    totals = _counts(c, float(sample.sampling.counts @ sample.y), sample.sampling.people)
    crude_p = selection.crude_p(c, crude.p_value) if effects else ""
    yield Row((first.label, totals, own, crude_p, fate or beside(first.row), p_value), first.role)
    for line in rest:
        counts = _counts(c, line.row.events, line.row.n) if line.row else ""
        yield Row((line.label, counts, effect_rows.cells(words, line.row)[0], "", beside(line.row), ""), line.role)


def _fate(c: Context, name: str) -> tuple[str, str]:
    """Why a candidate has no single effect in the final model, or else its p-value there."""
    predictor = next((each for each in c.predictors if each.name == name), None)
    if predictor is None:
        return "not entered" if selection.is_univariable(c) else "removed", ""
    if c.blueprint.modifiers(predictor):
        return "in an interaction", ""
    return "", numbers.p_value(results.association_p(c, predictor))


def _notes(c: Context, candidates: Sequence[Crude]) -> Iterator[str]:
    people = c.counted(c.fit.sampling.people)
    yield from key(c)
    yield from survey_text.note(c)
    yield from _other_methods(c, candidates)
    if selection.gains_rows(c):
        outside = " outside the holdout sample" if c.options.holdout else ""
        where = ", in matched sets with both a case and a control" if c.has(Trait.MATCHED) else ""
        yield (
            f"Each crude estimate uses all {c.unit[1]}{outside} that have that candidate and the outcome{where}. The "
            f"final model and the crude estimates in other tables use only the {people} complete for every candidate, "
            "so the two crude estimates can differ."
        )
    else:
        yield f"All estimates use the same {people}."
    if c.blueprint.offset:
        yield "Every estimate allows for the offset."
    if c.has(Trait.NOMINAL):
        yield f"Each p is the {c.method.test} test of the candidate across all categories."
    elif whole := [each.fit for each in candidates if each.fit and len(each.fit.blueprint.terms[0].columns) > 1]:
        names = dict.fromkeys([c.method.test, *(_method(fit).test for fit in whole)])
        yield f"For a curve, or three or more levels, p is the {joined(names, 'or')} test of the candidate as a whole."
    if any(len(term.predictors) > 1 for term in c.analysis.study.candidates.blueprint.terms):
        yield "Interactions have no crude estimate, and are not listed."
    if selection.is_univariable(c):
        yield f"The model was chosen by {selection.rule(c)}."
    yield from dict.fromkeys(each.doubt for each in candidates if each.doubt)


def _other_methods(c: Context, candidates: Sequence[Crude]) -> Iterator[str]:
    """Separation can leave a crude model with another method than the final one's."""
    others: dict[Description, list[str]] = {}
    for each in candidates:
        if each.fit and (method := _method(each.fit)).intervals != c.method.intervals:
            others.setdefault(method, []).append(noun(each.predictor.label))
    for method, names in others.items():
        which = joined(names, most=50)
        yield f"The crude models for {which} were fitted {method.estimation}, and have {method.intervals}."


def _method(fit: Fit) -> Description:
    return fit.method.described(fit.profile, "")
