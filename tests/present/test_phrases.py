"""Sentences read well whatever the columns are called."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import simulated

import logitreport as lr
from logitreport.phrases import names_a_condition, number_forms
from logitreport.present.abbreviations import spelt_out

DATA = simulated(400, 3).assign(
    time=np.resize([1, 1, 1, 3, 6], 400),
    size=np.resize(["<=20", ">20", ">20"], 400),
    grade=np.resize([1, 2, 3, 3], 400),
)


def text(formula, data=DATA, **options):
    return " ".join(
        str(lr.report(formula, data, **{"bootstrap": 0, "sections": "all,-syntax,-methods", **options})).split()
    )


@pytest.mark.parametrize(
    ("label", "name", "wanted"),
    [
        *((name, name, False) for name in ("low", "type", "y", "status", "died", "dm2")),
        *((name, name, True) for name in ("death", "Caries", "periodontitis", "hypertension", "Tooth loss")),
        *((label, "x", True) for label in ("Death within 5 years", "Smoking", "Major bleed", "Delirium")),
        *((label, "x", False) for label in ("Died", "Has diabetes", "Current smoker", "Ever smoked?", "Vital status")),
        *((label, "x", False) for label in ("Female", "Age > 65", "Diabetic", "Admitted to hospital")),
    ],
)
def test_what_counts_as_the_name_of_a_condition(label, name, wanted):
    assert names_a_condition(label, name) == wanted


@pytest.mark.parametrize(
    "forms",
    [
        *(("visit", "visits"), ("tooth", "teeth"), ("pregnant woman", "pregnant women"), ("family", "families")),
        *(("class", "classes"), ("case", "cases"), ("day", "days"), ("fetus", "fetuses"), ("person", "people")),
        ("prosthesis", "prostheses"),
    ],
)
def test_a_noun_may_be_given_in_either_number(forms):
    assert number_forms(forms[0]) == number_forms(forms[1]) == forms


@pytest.mark.parametrize(
    ("formula", "options", "wanted"),
    [
        ("y ~ x * time", {"labels": {"time": "Time (months)"}}, "when time was 1 month and"),
        ("y ~ x * size", {}, "when size was ≤20"),
        ("y ~ x * I(grade == 3)", {}, "when grade was not 3"),
        ("y ~ x * I(z > 0)", {}, "when z was at most 0"),
        ("y ~ x * I(z > 0 & time > 1)", {}, "” was false"),
        ("y ~ x", {"labels": {"y": "Death within 5 years"}}, "Death within 5 years occurred in"),
        ("y ~ x", {"labels": {"y": "Died"}}, "The outcome was a value of 1 rather than 0 for “Died”."),
        (
            "y ~ x",
            {"labels": {"y": "Relapse"}, "event": 0},
            "The outcome was a value of 0 rather than 1 for “Relapse”.",
        ),
        ("I(z < 0) ~ x", {}, "The outcome was that z was below 0."),
        ("I(z < 0) ~ x", {"event": "no"}, "The outcome was that z was at least 0."),
        (
            "y ~ x",
            {
                "subset": ["time >= 3 & group != 'a'", "!is.na(z)"],
                "labels": {"time": "Time (months)"},
                "rows_are": "tooth",
            },
            "We included teeth only if time was at least 3 months and group was not “a”, and z was recorded.",
        ),
        ("y ~ x", {"subset": "z + x < 2"}, "only if the condition “z + x < 2” held"),
    ],
)
def test_awkward_names_give_plain_sentences(formula, options, wanted):
    printed = text(formula, exposure="x", **options)
    assert wanted in printed
    assert not re.search(r"= [<>]|= \S+ = |1 months|odds of y|had (y|death)\b", printed)


def test_rows_and_clusters_take_their_names(visits):
    for options, wanted in (
        ({"rows_are": "visits"}, "444 visits in 111 patients"),
        ({"rows_are": "tooth", "clusters_are": "mouth"}, "444 teeth in 111 mouths"),
    ):
        assert f"The analysis included {wanted}" in text("outcome ~ treat", visits, cluster="patient", **options)


@pytest.mark.parametrize(
    ("reference", "wanted"), [("no", "higher with smoking than without"), ("yes", "lower without smoking than with ")]
)
def test_a_named_condition_is_had_or_not(births, reference, wanted):
    assert wanted in text("low ~ smoke", births, labels={"smoke": "Smoking"}, reference={"smoke": reference})


@given(st.text("abcdefghijklmnopqrstuvwxyz_", min_size=3, max_size=10).map("v{}".format))
def test_a_bare_name_never_stands_for_the_event(name):
    data = pd.DataFrame({name: [0, 1, 0, 1], "x": list("aabb"), "n": [30, 10, 10, 30]})
    printed = text(f"`{name}` ~ x", data, weights="n", exposure="x", sections="summary,manuscript")
    assert "The odds of the outcome were higher when x was “b” than when it was “a”" in printed


def test_an_abbreviation_is_given_only_if_it_comes_again():
    assert spelt_out(["The AUC was 0.7 (95% CI 0.6 to 0.8).", "It fell (95% CI 1 to 2) for CI users."]) == [
        "The area under the receiver operating characteristic curve was 0.7 (95% confidence interval [CI] 0.6 to 0.8).",
        "It fell (95% CI 1 to 2) for CI users.",
    ]


def test_a_questionnaires_heading_does_not_end_a_sentence(births):
    text = str(lr.report("low ~ race + `Smoker?`", births.rename(columns={"smoke": "Smoker?"}), bootstrap=0))
    assert "race and smoker" in " ".join(text.split())
    assert "?." not in text
