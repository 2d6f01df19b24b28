"""Every sentence of a report is understood and true, and none that is due is missing."""

import itertools
from dataclasses import replace
from functools import cache

import pytest

import logitreport as lr
from logitreport.document import EquationBlock, Paragraph

from . import (  # noqa: F401
    sentences_categories,
    sentences_category_sections,
    sentences_described,
    sentences_designs,
    sentences_elsewhere,
    sentences_findings,
    sentences_further,
    sentences_imputed,
    sentences_marker,
    sentences_missing,
    sentences_predictions,
    sentences_screening,
    sentences_shapes,
    sentences_shares,
    sentences_stability,
    sentences_summary,
    studies_categories,
    studies_designs,
    studies_further,
    studies_imputed,
)
from .sentences import OVERALL, PATTERNS
from .sentences_comparison import Comparison
from .sentences_study import Reading
from .studies import LABELS, USUAL, Study, people, with_gaps

SHAPES = [*sentences_shapes.SHAPES, *studies_further.SHAPES, *studies_imputed.SHAPES, *studies_designs.SHAPES]
SHAPES += studies_categories.SHAPES
USUAL = [
    *USUAL,
    "ordinal, further",
    "multinomial, further",
    "multinomial",
    "further",
    "further, trial",
    "stacked",
    "chained, validated",
    "mixed",
    "survey",
]
READINGS = [*((shape, "all") for shape in SHAPES), *itertools.product(USUAL, ("default", "manuscript"))]
COMPARED = {
    "nested": [("y ~ smoke", {}), ("y ~ smoke + age + dose", {}), ("y ~ smoke + age + dose + exposed", {})],
    "not nested": [("y ~ dose", {}), ("y ~ sex + smoke + age", {"select": "backward", "keep": ["sex"]})],
    "other rows": [("y ~ dose", {"subset": ["sex == 'male'"]}), ("y ~ dose", {}), ("y ~ dose + sex", {})],
}


def study(shape):
    return next(
        (own for own in (studies_further, studies_imputed, studies_designs, studies_categories) if shape in own.SHAPES),
        sentences_shapes,
    ).study(shape)


def read(r):
    r.read_report()
    r.section = "brief"
    r.read(" ".join(str(r.study.model).split("\n\n")[0].split()))
    everywhere = {section for pattern in PATTERNS for section in pattern.where}
    r.miss(*(["manuscript"] if r.view == "manuscript" else everywhere))
    r.section = "the report"
    for check in OVERALL:
        r.attempt("as a whole", check)
    return r


@cache
def reading(shape, view):
    return read(Reading(study(shape), view))


@cache
def comparison(name):
    data = with_gaps(people(360, 1))
    studies = [Study(formula, data, {"labels": LABELS, **options}) for formula, options in COMPARED[name]]
    report = lr.compare(*(each.model for each in studies))
    assert report.document.title == "Models of relapse"
    r = Comparison(studies, report.to_dict())
    r.read_sections(report.document.sections[:1])  # test_contest.py reads the performance
    r.miss("comparison")
    return r


@pytest.mark.parametrize(("shape", "view"), READINGS)
def test_every_sentence_is_true(shape, view):
    assert not reading(shape, view).faults, "\n".join(reading(shape, view).faults)


@pytest.mark.parametrize("name", COMPARED)
def test_every_sentence_of_a_comparison_is_true(name):
    assert not comparison(name).faults, "\n".join(comparison(name).faults)


def test_every_pattern_is_met():
    readers = [*itertools.starmap(reading, READINGS), *map(comparison, COMPARED)]
    met = {pattern for r in readers for patterns in r.met.values() for pattern in patterns}
    assert [pattern.template for pattern in PATTERNS if pattern not in met] == []


def reworded(block, true, false):
    if isinstance(block, EquationBlock):
        return replace(block, lines=tuple((a, tuple(x.replace(true, false) for x in b)) for a, b in block.lines))
    return replace(block, text=block.text.replace(true, false)) if isinstance(block, Paragraph) else block


@pytest.mark.parametrize(
    ("shape", "true", "false"),
    [
        ("exposure", "The crude", "The adjusted"),
        ("exposure", "with smoking", "without smoking"),
        ("exposure", "95% CI", "90% CI"),
        ("exposure", "relapse", "None"),
        ("exposure", "Table 1 gives", "Table 2 gives"),
        ("exposure", "confidence intervals (CIs)", "CIs"),
        ("two arms", "lower", "higher"),
        ("two arms", "control arm", "exercise arm"),
        ("comparison as modifier", "above 55", "at most 55"),
        ("further", "Model 1", "Model 2"),
        ("further", "“Men”", "“More”"),
        ("further, modified", "was male", "was female"),
        ("cross-sectional", "prevalence", "risk"),
        ("named rows", "visits", "infants"),
        ("good validation", "In the external data", "In the holdout sample"),
        ("spline", ")³", ")²"),
        ("transforms", "(Dose (mg) −", "(Dose (mg) +"),
    ],
)
def test_the_reader_objects_to_a_changed_word(shape, true, false):
    r = Reading(study(shape))
    sections = (replace(x, blocks=tuple(reworded(b, true, false) for b in x.blocks)) for x in r.document.sections)
    r.document = replace(r.document, sections=tuple(sections))
    assert set(read(r).faults) - set(reading(shape, "all").faults)
