"""Item numbers are those of STROBE (von Elm 2007) and TRIPOD+AI (Collins 2024, BMJ 385:e078378)."""

import re
from dataclasses import replace
from functools import cache

import pytest
from support import data_file

import logitreport as lr
from logitreport.render.text import render_text

# The official number: a word of its topic, and a word of what is left to the author.
OFFICIAL = {
    "strobe": "7 confounders Define; 9 bias selection; 10 size decided; 11 quantitative cut; 12a confounding adjusters;"
    " 12b subgroups planned; 12c missing why; 12d Matching design; 12e Sensitivity Run; 13a stage eligible;"
    " 14a Characteristics outside; 14b Missing outside; 15 Outcome follow-up; 16a Unadjusted primary;"
    " 16b Boundaries grouped; 16c Absolute period; 17 Other tried; 19 Limitations bias",
    "tripod": "7 Preparation cleaning; 8a,9b Outcome measured; 9a candidate screened; 10 size Riley; 11 Missing why;"
    " 12a Use split; 12b Form cut; 12c internal choices; 12d clusters differences; 12e Measures suit;"
    " 12f Methods recalibration; 12g computed equation; 13 imbalance resampling; 14 Fairness groups;"
    " 15 thresholds cutoff; 16 Differences setting; 18e data data; 18f code code; 20a,20b Flow stages;"
    " 20c beside Tabulate; 21 events Nothing; 22 full Publish; 23a intervals subgroups; 23b across examined;"
    " 24 Results updated",
}
MODELS = {
    "categories": ("low ~ smoke + race", "birthwt.csv", {"bootstrap": 0}),
    "full": (
        "low ~ rcs(age, 3) + smoke * ui + lwt + I(ftv > 1)",
        "birthwt.csv",
        {"bootstrap": 5, "missing": {"age": 45}},
    ),
    "linear": ("bwt ~ lwt", "birthwt.csv", {"kind": "linear", "bootstrap": 0}),
    "empty": ("low ~ 1", "birthwt.csv", {"bootstrap": 0}),
    "matched": ("case ~ C(spontaneous)", "infert.csv", {"strata": "stratum"}),
    "clustered": ("outcome ~ treat", "respiratory.csv", {"cluster": "patient", "bootstrap": 0}),
    "holdout": (
        "low ~ lwt + smoke",
        "birthwt.csv",
        {"holdout": 0.3, "select": "backward", "keep": "lwt", "bootstrap": 0},
    ),
    "external": (
        "low ~ lwt",
        "birthwt.csv",
        {"validation_data": data_file("birthwt.csv"), "update": "slope", "bootstrap": 0},
    ),
}
ALL = " ".join(MODELS)
BINARY = ALL.replace("linear", "")
PREDICTING = ALL.replace("matched", "")
PROBABLE = PREDICTING.replace("linear", "")
SLOPED = ALL.replace("empty", "")
UNSEEN = "holdout external"
CLASSIC = " ".join(name for name in PROBABLE.split() if name not in UNSEEN)
PERFORMANCE = {
    "calibration": (UNSEEN, "Calibration"),
    "discrimination": (UNSEEN, "AUC"),
    "net-benefit": (UNSEEN, "Net benefit"),
}
SIZE = {"assumptions": (BINARY.replace("empty", ""), "events per variable")}
MISSING = {
    "sample": (ALL.replace("holdout", ""), "missing"),
    "manuscript": ("full", "missing"),
    "methods": (ALL, "complete"),
}
# For each item and section: the models whose report must name it, and words that the section must then hold.
WHERE = {
    "strobe": {
        "7": {"summary": (ALL, "outcome")},
        "10": SIZE,
        "11": {
            "effects": ("full linear holdout external", "lwt"),
            "curves": ("full", "age"),
            "assumptions": ("full linear holdout external", "Linearity"),
        },
        "12a": {"manuscript": (ALL, "regression"), "methods": (ALL, "fitted in .* by .*likelihood|least squares")},
        "12b": {"interactions": ("full", "smoke"), "manuscript": ("full", "interaction")},
        "12c": MISSING,
        "12d": {"manuscript": ("matched clustered", "matched|cluster"), "clusters": ("clustered", "clusters")},
        "13a": {"sample": (ALL, "rows read")},
        "14a": {"sample": (SLOPED, "Characteristics")},
        "14b": {"sample": (ALL.replace("holdout", ""), "missing")},
        "15": {"sample": (SLOPED, "event|case|mean"), "summary": ("empty", r"59 \(31\.2%\)")},
        "16a": {"effects": (SLOPED, "CI")},
        "16b": {"effects": ("full", "ftv > 1")},
        "16c": {"risks": ("categories full clustered holdout external", "risk|probability")},
        "17": {"interactions": ("full", "smoke"), "curves": ("full", "age"), "selection": ("holdout", "removed")},
    },
    "tripod": {
        "7": {"sample": ("full holdout", "excluded|set aside")},
        "8a, 9b": {"summary": (ALL, "outcome")},
        "10": SIZE,
        "11": MISSING,
        "12a": {
            "manuscript": ("holdout external", "set aside|external"),
            "validation": ("full holdout external", "resamples|holdout|external"),
        },
        "12b": {"curves": ("full", "age"), "coefficients": (SLOPED, "Coefficients")},
        "12c": {
            "manuscript": (ALL, "regression"),
            "selection": ("holdout", "removed"),
            "validation": ("full holdout", "resamples|holdout"),
        },
        "12d": {"clusters": ("clustered", "clusters")},
        "12e": {
            "manuscript": (PROBABLE.replace("empty", ""), "AUC|ROC"),
            "validation": ("full holdout external", "slope"),
            "methods": (PROBABLE, "AUC"),
            **PERFORMANCE,
        },
        "12f": {"manuscript": ("external", "We then updated")},
        "20c": {"validation": ("external", "development and external samples")},
        "24": {"update": ("external", "before and after")},
        "12g": {"equation": (UNSEEN, "z =")},
        "15": {
            "classification": (CLASSIC, "cutoff"),
            "discrimination": (UNSEEN, "cutoff"),
            "net-benefit": (UNSEEN, "threshold"),
        },
        "18f": {"syntax": (ALL.replace("holdout", ""), "m_outcome"), "methods": (ALL, "To reproduce it")},
        "20a, 20b": {"sample": (ALL, "rows read")},
        "21": {"summary": (ALL, "observations"), "validation": (UNSEEN, r"Event \d+ \d+ \S+ No event \d+ \d+")},
        "22": {
            "coefficients": (f"{CLASSIC} linear", "(z|bwt) ="),
            "equation": (UNSEEN, "z ="),
            "tools": (PREDICTING.replace("empty", ""), "calculator"),
        },
        "23a": {
            "fit": (PREDICTING, "R²|Brier"),
            "classification": (CLASSIC, "AUC"),
            **PERFORMANCE,
            "validation": ("full holdout external", "AUC"),
        },
    },
}


@cache
def fitted(name):
    formula, file, options = MODELS[name]
    return lr.fit(formula, data_file(file), **options)


def table_of(document):
    return next(table for table in document.tables if table.name == "checklist")


def named(document):
    """The sections that each item names."""
    sections = {s.number if s.appendix else f"Section {s.number}": s for s in document.sections}
    sections["the last appendix"] = document.sections[-1]
    return {
        item: {} if where == "Not in this report" else {sections[p].key: sections[p] for p in where.split(", ")}
        for item, _, where, _ in (row.cells for row in table_of(document).rows)
    }


@pytest.mark.parametrize("checklist", OFFICIAL)
def test_numbers_and_topics_are_the_official_ones(checklist):
    table = table_of(fitted("empty").report(checklist=checklist, sections=["checklist"]).document)
    assert table.header == ("Item", "Topic", "Where", "For the author")
    assert table.caption.endswith({"strobe": "STROBE", "tripod": "TRIPOD+AI"}[checklist])
    for row, official in zip(table.rows, OFFICIAL[checklist].split(";"), strict=True):
        number, topic, left = official.split()
        assert (row.cells[0].replace(" ", ""), row.cells[2]) == (number, "Not in this report")
        assert topic in row.cells[1]
        assert left in row.cells[3]


@pytest.mark.parametrize("checklist", OFFICIAL)
@pytest.mark.parametrize("name", MODELS)
def test_where_names_the_sections_that_bear_on_the_item_and_no_other(name, checklist):
    document = fitted(name).report(checklist=checklist, sections="all").document
    found, wanted = named(document), WHERE[checklist]
    if checklist == "strobe":
        assert list(found.pop("19")) == (["summary"] if fitted(name).findings else [])
    assert {item: set(sections) for item, sections in found.items()} == {
        item: {key for key, (models, _) in wanted.get(item, {}).items() if name in models.split()} for item in found
    }
    for item, sections in found.items():
        for key, section in sections.items():
            text = " ".join(render_text(replace(document, title="", subtitle="", sections=(section,))).split())
            assert re.search(wanted[item][key][1], text, re.IGNORECASE), (item, key)


def test_a_section_that_was_not_asked_for_is_not_named():
    document = fitted("full").report(sections=["effects", "checklist"]).document
    assert {item for item, sections in named(document).items() if sections} == {"11", "16a", "16b"}


@pytest.mark.parametrize(
    ("options", "name"),
    [
        ({}, "STROBE"),
        ({"select": "backward"}, "TRIPOD+AI"),
        ({"holdout": 0.3}, "TRIPOD+AI"),
        ({"validation_data": data_file("birthwt.csv")}, "TRIPOD+AI"),
        ({"select": "backward", "exposure": "smoke"}, "STROBE"),
    ],
)
def test_the_list_follows_the_purpose(births, options, name):
    assert table_of(lr.report("low ~ smoke", births, sections=["checklist"], **options).document).caption.endswith(name)
