"""Adjustment steps, subgroups, sensitivity analyses and E-values. tests/reader refits each for every kind of model."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from support import data_file, near, refusal

import logitreport as lr

FORMULA = "died ~ rx + age + sex"


@pytest.fixture(scope="module")
def colon():
    return (
        pd.read_csv(data_file("colon.csv")).query("rx != 'levamisole'").assign(rx=lambda d: 1 * (d["rx"] != "control"))
    )


def fitted(data, formula=FORMULA, **options):
    return lr.fit(formula, data, exposure="rx", **options)


def slope(formula, data, name="rx"):
    return smf.logit(formula, data).fit(disp=0).params[name]


def table(model, name):
    return next(each for each in model.report(bootstrap=0).document.tables if each.name == name)


def test_every_step_has_the_rows_of_the_full_model(colon):
    steps = fitted(colon, f"{FORMULA} + nodes").adjustment("age", "age + sex")
    complete = colon.dropna(subset="nodes")
    assert steps["n"].tolist() == [len(complete)] * 4
    formulas = ["died ~ rx", "died ~ rx + age", FORMULA, f"{FORMULA} + nodes"]
    assert steps["estimate"].to_numpy() == near([slope(each, complete) for each in formulas])


def test_a_step_takes_each_adjuster_in_the_form_that_the_full_model_has(colon):
    steps = fitted(colon, "died ~ rx + (age + I(age^2)) * sex + obstruct").adjustment("age", "sex")
    formulas = ["died ~ rx + age + I(age**2)", "died ~ rx + (age + I(age**2)) * sex"]
    assert steps["estimate"].to_numpy()[1:3] == near([slope(each, colon) for each in formulas])


def test_a_last_step_that_is_the_full_model_is_not_repeated(colon):
    assert fitted(colon).adjustment("age", "sex")["name"].tolist() == ["Crude", "Model 1", "Model 2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"adjust": "nodes"}, "'nodes' is no predictor of the full model"),
        ({"adjust": "agee"}, "Did you mean 'age'"),
        ({"adjust": ["age", "age"]}, "adds no adjuster"),
        ({"adjust": "sex", "select": "backward"}, "Selection removed 'sex'"),
        ({"subgroups": "age"}, "Divide it into groups"),
        ({"subgroups": "rx"}, "made from the exposure"),
        ({"subgroups": "died"}, "made from the outcome"),
        ({"subgroups": "C(age)"}, "the limit is 50"),
        ({"subgroups": ["sex"] * 41}, "the limit is 40"),
        ({"subgroups": "__import__('os')"}, "subgroups"),
        ({"subgroups": "sex", "exposure": None}, "Name it with 'exposure'"),
        ({"sensitivity": {"A": {"subset": "age > 200"}}}, "In the sensitivity analysis 'A': No row is left"),
        ({"sensitivity": {"A": {"formula": "died ~ age"}}}, "no predictor 'rx'"),
        ({"sensitivity": {"A": {"subset": "rx == 1"}}}, "'rx' is constant"),
        ({"sensitivity": {"A": {"subst": "age > 1"}}}, "Did you mean 'subset'"),
        ({"sensitivity": {"A": {"templates": "x"}}}, "cannot change the option 'templates'"),
        ({"sensitivity": {"A": {"kind": "logit"}}}, "'kind' needs one of"),
        ({"sensitivity": {"A": {}}}, "one or more changes"),
        ({"sensitivity": {"A": "age > 50"}}, "OPTION=VALUE"),
        ({"sensitivity": {"main analysis": {"kind": "probit"}}}, "a name of its own"),
    ],
)
def test_what_cannot_be_done_is_refused_by_name(colon, options, words):
    assert words in refusal(FORMULA, colon, **{"exposure": "rx", **options})


@pytest.mark.parametrize("option", ["adjust", "subgroups"])
def test_an_exposure_in_an_interaction_has_no_one_effect(colon, option):
    assert "vary with 'sex'" in refusal("died ~ rx * sex + age", colon, exposure="rx", **{option: "age"})


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 60), min_size=12, max_size=12))
def test_with_no_adjusters_a_subgroup_has_the_odds_ratio_of_its_own_table(counts):
    cells = pd.MultiIndex.from_product([list("abc"), [0, 1], [0, 1]], names=["g", "rx", "died"]).to_frame(index=False)
    rows = fitted(cells.assign(n=counts), "died ~ rx", weights="n").subgroups("g")[1:]
    a, b, c, d = np.reshape(counts, (3, 4)).T
    assert rows["odds_ratio"].to_numpy() == near(a * d / (b * c))
    assert rows["std_error"].to_numpy() == near(np.sqrt(1 / a + 1 / b + 1 / c + 1 / d))
    assert (
        near([d, c + d, b, a + b]) == rows[["level_events", "level_n", "reference_events", "reference_n"]].to_numpy().T
    )


def test_a_number_in_the_model_can_also_make_subgroups(colon):
    rows, known = fitted(colon, "died ~ rx + grade").subgroups("grade")[1:], colon.dropna(subset="grade")
    expected = [slope("died ~ C(grade) + C(grade):rx", known, f"C(grade)[{level}.0]:rx") for level in (1, 2, 3)]
    assert rows["estimate"].to_numpy() == near(expected)


@pytest.mark.parametrize("options", [{}, {"kind": "probit"}, {"method": "ml"}])
def test_a_subgroup_with_no_events_says_so_and_leaves_the_others_alone(colon, options):
    data = colon.dropna(subset="grade").assign(died=lambda d: d["died"].mask(d["grade"] == 1, 0))
    model = fitted(data, subgroups=["grade", "sex"], **options)
    others = fitted(data.query("grade > 1"), **options).subgroups("grade")
    assert model.subgroups()["estimate"].to_numpy()[2:4] == near(others["estimate"][1:])
    assert table(model, "subgroups").rows[2].cells[3] == "no events"


def test_without_firths_fit_an_arm_with_no_events_is_not_estimable(colon):
    data = colon.assign(died=colon["died"].mask((colon["sex"] == "male") & (colon["rx"] == 1), 0))
    rows = fitted(data, "died ~ rx", method="ml").subgroups("sex")
    assert rows["estimate"][1] == pytest.approx(slope("died ~ rx", data.query("sex == 'female'")))
    assert rows.loc[2, ["estimate", "interaction_p"]].isna().all()


def test_a_curved_exposure_has_each_comparison_in_each_subgroup(colon):
    options = {"exposure": "age", "at": {"age": [45, 75]}, "reference": {"age": 60}}
    rows = lr.fit("died ~ age + I(age^2)", colon, **options).subgroups("sex")
    for sex, own in colon.groupby("sex"):
        b = smf.logit("died ~ age + I(age**2)", own).fit(disp=0).params.to_numpy()[1:]
        assert rows.loc[rows["subgroup"] == sex, "estimate"].to_numpy() == near(
            [b @ [x - 60, x * x - 3600] for x in (45, 75)]
        )


@pytest.mark.parametrize(
    ("subset", "query"),
    [
        (["sex == 'male'"], "age >= 50 and extent > 1 and sex == 'male'"),
        (["age >= 30"], "age >= 30 and extent > 1"),
        (["age < 70"], "50 <= age < 70 and extent > 1"),
        (["70 > age"], "50 <= age < 70 and extent > 1"),
        (["extent != 4"], "age >= 50 and 1 < extent < 4"),
        (["age>=50"], "age >= 50"),
        ([], "age > 0"),
        (None, "age > 0"),
    ],
)
def test_conditions_add_to_the_main_ones_unless_they_replace_them(colon, subset, query):
    model = fitted(colon, "died ~ rx", subset=["age >= 50", "extent > 1"])
    row, rows = model.sensitivity({"A": {"subset": subset}}).iloc[1], colon.query(query)
    assert (row["n"], row["estimate"]) == (len(rows), pytest.approx(slope("died ~ rx", rows)))


def test_an_adjuster_that_a_subset_makes_constant_is_left_out_and_named(colon):
    model = fitted(
        colon, "died ~ rx + age * sex", reference={"sex": "male"}, sensitivity={"Women": "subset=sex=='female'"}
    )
    assert model.sensitivity()["estimate"][1] == pytest.approx(slope("died ~ rx + age", colon.query("sex == 'female'")))
    assert (
        "Women: only if sex was female; sex and age × sex left out, being constant." in table(model, "sensitivity").note
    )


@pytest.mark.parametrize(
    ("main", "changes", "formula", "told"),
    [
        (
            {"per": {"age": 10}},
            {"formula": "died ~ rx + poly(age, 2) + sex"},
            f"{FORMULA} + I(age**2)",
            "age entered as poly(age, 2)",
        ),
        ({"reference": {"sex": "male"}}, {"formula": "died ~ rx + age"}, "died ~ rx + age", "sex left out"),
        ({"select": "backward", "keep": "age"}, {"select": None}, FORMULA, "sex added; select not used"),
        ({"cluster": "extent", "correlation": "exchangeable"}, {"cluster": ""}, FORMULA, "logistic regression"),
        (
            {"event": 1},
            {"formula": "I(extent > 2) ~ rx + age + sex"},
            "I(1 * (extent > 2)) ~ rx + age + sex",
            "extent above 2 as the outcome",
        ),
    ],
)
def test_options_that_lose_their_meaning_are_dropped(colon, main, changes, formula, told):
    model = fitted(colon, sensitivity={"A": changes}, **main)
    assert model.sensitivity()["estimate"][1] == pytest.approx(slope(formula, colon))
    assert f"A: {told}." in table(model, "sensitivity").note


def test_another_reference_or_unit_is_never_printed_as_the_main_comparison(colon):
    varied = {"Flipped": {"reference": {"sex": "male"}}, "Age": {"exposure": "age"}}
    model = lr.fit(FORMULA, colon, exposure="sex", per={"age": 10}, sensitivity=varied)
    labels = [row.cells[0] for row in table(model, "sensitivity").rows]
    assert labels == ["Main analysis", "Flipped", "sex, female vs male", "Age", "age, per 10 units"]
    assert model.sensitivity()["estimate"].to_numpy() == near(
        [slope(FORMULA, colon, "sex[T.male]"), -slope(FORMULA, colon, "sex[T.male]"), 10 * slope(FORMULA, colon, "age")]
    )
    assert "are shown in Table" in " ".join(str(model.report()).split()).partition("results of the sensitivity")[2]


def test_the_e_value_of_breastfeeding_in_vanderweele_and_ding():
    """Their first example: a risk ratio of 3.9 has an E-value of 7.26."""
    data = pd.DataFrame({"rx": [0, 0, 1, 1], "died": [0, 1, 0, 1], "n": [990, 10, 961, 39]})
    row = fitted(data, "died ~ rx", weights="n").e_value().iloc[0]
    low = 3.9 / np.exp(1.959964 * np.sqrt(1 / 39 + 1 / 10 - 2 / 1000))
    assert (round(row["estimate"], 2), row["limit"]) == (7.26, pytest.approx(low + np.sqrt(low * (low - 1))))


def test_a_randomized_exposure_has_no_e_value(colon):
    model = fitted(colon, design="trial")
    assert model.report().to_dict()["e_value"] is None
    assert "E-value" not in str(model.report())
    with pytest.raises(lr.NotApplicable, match="not randomized"):
        model.e_value()


def test_further_analyses_can_be_added_to_a_report_after_the_fit(colon):
    options = {"adjust": "age", "subgroups": "sex", "sensitivity": {"A": {"kind": "probit"}}}
    late, early = fitted(colon).report(**options).to_dict(), fitted(colon, **options).report().to_dict()
    assert late == early
    assert [len(late[key]) for key in ("adjustment", "subgroups", "sensitivity")] == [3, 3, 2]


def test_a_later_change_to_the_users_frame_changes_nothing(colon):
    data = colon.copy()
    model = fitted(data)
    data["sex"] = "female"
    data.loc[:, "age"] = 1
    assert model.subgroups("sex", "I(age > 60)").equals(fitted(colon).subgroups("sex", "I(age > 60)"))


@pytest.mark.parametrize(
    "change", [lambda path: path.write_text(path.read_text(encoding="utf-8")[::-1] + "\n"), Path.unlink]
)
def test_a_file_that_changed_after_the_fit_is_not_read_again(colon, tmp_path, change):
    colon.to_csv(path := tmp_path / "colon.csv", index=False)
    model = fitted(path)
    change(path)
    assert model.report().to_dict()["sample"]["n"] == len(colon)
    with pytest.raises(lr.InputError, match="changed or gone"):
        model.subgroups("C(extent)")


@pytest.mark.parametrize(("sections", "told"), [("-e-value", False), ("manuscript", True), ("-manuscript", True)])
def test_the_e_value_is_told_unless_it_is_removed(colon, sections, told):
    assert ("The E-value was" in " ".join(str(fitted(colon).report(sections=sections)).split())) == told
