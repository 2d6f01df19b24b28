"""The study's question and its answer, in the present tense and without p-values, for the first page."""

from ..formula.blueprint import Predictor
from ..models.traits import Trait
from ..phrases import category, joined, noun, opening
from ..stats.effect import Effect
from . import absolute, numbers, results
from .context import Context

_LISTED = 3  # categories whose odds ratios the answer gives


def question(c: Context) -> str:
    exposure, words = c.analysis.study.exposure, c.words
    if exposure is None:
        allowing = ", each allowing for the others" if len(c.predictors) > 1 else ""
        return f"Which predictors are associated with {words.named_event}{allowing}?"
    others = results.adjusters(c, exposure)
    adjusted = f", after adjustment for {others}" if others else ""
    if c.options.randomized:
        return f"Does the randomized arm ({noun(exposure.label)}) affect {words.named_event}{adjusted}?"
    return f"Is {noun(exposure.label)} associated with {words.named_event}{adjusted}?"


def answer(c: Context) -> list[str]:
    if exposure := c.analysis.study.exposure:
        return [*_of_exposure(c, exposure), *_risks(c)]
    clear, unclear = results.by_evidence(c)
    sentences = [f"There is evidence of an association for {results.names_of(clear)}."] if clear else []
    if unclear:
        of = "" if clear else " of an association"
        sentences.append(f"There is no clear evidence{of} for {results.names_of(unclear, 'or')}.")
    if sentences and c.words.by_category:
        sentences.append("Each predictor has one test, across all categories.")
    return sentences or ["No predictor could be tested."]


def _of_exposure(c: Context, exposure: Predictor) -> list[str]:
    words, rows, p_value = c.words, results.comparisons(c, exposure), results.association_p(c, exposure)
    link = "an effect" if c.options.randomized else "an association"
    if numbers.absent(p_value):
        return ["The data are too few to test it."]
    lead = "Across all categories, there" if words.by_category else "There"
    sentences = [f"{lead} is {results.evidence(c, p_value)} of {link}."]
    if modifiers := c.blueprint.modifiers(exposure):
        sentences.append(f"The model lets it vary with {results.names_of(modifiers)}, so the table gives each case.")
    elif len(rows) > len(words.equation.outcomes):
        sentences.append(f"The table compares each {'value' if exposure.curved else 'level'} with the reference.")
    elif words.by_category:
        sentences.append(_in_each_category(c, exposure, rows))
    else:
        row, (estimate, low, high) = rows[0], words.parts(rows[0])
        unit = words.stated(row)[0].removeprefix(estimate)
        size = (
            f"the {results.measure(c, exposure)} is {estimate}{unit}{results.per(c, row)} ({words.limits(low, high)})"
        )
        if c.is_clear(p_value):
            size = f"{words.stood(row.estimate, present=True)} {results.against(c, row, 'is')}: {size}"
        elif exposure.levels:
            size = f"for {words.change(exposure, row.points[0], 'versus')}, {size}"
        sentences.append(f"{opening(size)}.")
    if not c.is_clear(p_value):
        sentences.append(f"Lack of evidence does not show that there is no {link.removeprefix('an ')}.")
    return sentences


def _in_each_category(c: Context, exposure: Predictor, rows: list[Effect]) -> str:
    words = c.words
    if len(rows) > _LISTED:
        return f"The table gives the {words.effect} for each category."
    parts = ((row.outcome or "", *words.parts(row)) for row in rows)
    each = joined(f"{size} ({words.limits(low, high)}) for {category(own)}" for own, size, low, high in parts)
    name = f"{results.measure(c, exposure)} for {results.subject_of(c, rows[0])}"
    return f"With {words.base} as the base, the {name} is {each}."


def _risks(c: Context) -> list[str]:
    rows = absolute.compared(c) if "standardized-risks" in c.covered else []
    if len(rows) != 1 or c.analysis.overlap:
        return []
    whom = "the survey's population" if c.has(Trait.SURVEY) else "this sample"
    lead = f"Standardized to {whom}, the" if len(c.blueprint.inputs) > 1 else "The"
    return [f"{lead} {c.words.risk} is {absolute.pair(c, rows[0], 'is')}."]
