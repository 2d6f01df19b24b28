"""The first page: what was modelled, the answer, what needs attention, and the main table."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ...data.names import cleaned
from ...document import Block, Callout, Heading, Paragraph, Table
from ...findings import Finding
from ...phrases import opening
from .. import answer, effect_rows, mixed_text, performance, pooled, results, selection, shrinkage, survey_text, who
from ..abbreviations import spelt_out
from ..context import Context
from ..performance_table import performance_table
from .effects import heading_tests, main_tables

# Beside a manuscript, these are previews of its own tables, which keep their numbers.
UNNUMBERED = ("main result", "main performance")
ALL_CLEAR = "The checks raised no warning. They cannot judge the study's design or confounding."


def first_page(c: Context) -> Iterator[Block]:
    aim, warnings = c.options.chosen_aim, [finding for finding in c.findings if finding.severity != "note"]
    if aim == "association" and c.predictors:
        text = [f"Question: {answer.question(c)}", f"Answer: {' '.join(answer.answer(c))}", _model(c)]
    elif aim == "prediction":
        text = [" ".join(performance.verdict(c)), _model(c)]
    else:
        text = [_model(c), " ".join(answer.answer(c)) if c.predictors else results.main_results(c)[0]]
    if aim != "prediction":
        text.append(" ".join(performance.failures(c)))
    yield from map(Paragraph, spelt_out(filter(None, text)))
    if aim == "prediction" and c.predictors:
        yield performance_table(c)
    if warnings:
        yield Heading("What needs attention")
        yield from callouts(warnings)
    if c.predictors and not c.options.penalty:
        yield from _main_tables(c)
    if remarks := [finding for finding in c.findings if finding.severity == "note"]:
        yield Heading("Also worth knowing")
        yield from callouts(remarks)
    if not warnings:
        yield Paragraph(ALL_CLEAR, small=True)
    yield from notes(c)


def _model(c: Context) -> str:
    sentences = [who.model(c), mixed_text.summary(c), survey_text.summary(c)]
    if criteria := who.criteria(c):
        sentences.append(f"{opening(c.unit[1])} were included only if {criteria}.")
    if c.analysis.study.steps:
        sentences.append(f"{selection.outcome(c, 'selection')}.")
    sentences += shrinkage.outcome(c) if c.options.penalty else []
    return " ".join(filter(None, [*sentences, pooled.summary(c), c.method.summary]))


def _main_tables(c: Context) -> list[Table]:
    """The report's own table, or beside a manuscript a preview: of the exposure alone, if there is one."""
    exposure, words = c.analysis.study.exposure, c.words
    if "manuscript" not in c.shown:
        return main_tables(c)
    if exposure and c.blueprint.modifiers(exposure):
        joint = [row for row in c.effects if row.order > 1 and exposure in words.terms[row.term]]
        lines = [*effect_rows.strata(words, c.strata, exposure), *effect_rows.labelled(words, joint)]
        caption = f"The {results.measure(c, exposure)} for {words.named_event} in each case"
        note = " ".join(mixed_text.note(c))
        if words.by_category:
            note = f"A p beside a heading is the {c.method.test} test of that interaction across all categories."
        return [effect_rows.plain_table(words, "main result", caption, lines, note, heading_tests(c))]
    return [replace(table, name="main result") for table in main_tables(c, only=exposure)]


def notes(c: Context) -> Iterator[Block]:
    if c.options.notes:
        yield Heading("Notes")
        yield from (Paragraph(cleaned(note)) for note in c.options.notes)


def callouts(findings: Iterable[Finding]) -> list[Callout]:
    return [
        Callout(severity=each.severity, title=each.code, text=each.message, advice=each.advice) for each in findings
    ]
