"""Sentences, rows and figures that only an unusual study reaches."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from support import near, refusal, simulated

import logitreport as lr
from logitreport.stats.group_tests import welch

DATA = simulated(600, 2).assign(site=lambda d: d.index % 6, score=lambda d: d["x"] + np.sin(d.index))
GAPPY = DATA.assign(x=DATA["x"].mask(DATA.index % 7 == 0))


def text(report):
    return " ".join(str(report).split())


def labels(report, name):
    [table] = (table for table in report.document.tables if table.name == name)
    return [row.cells[0] for row in table.rows]


def test_a_linear_models_groups_are_drawn_by_slope_and_intercept():
    report = lr.report("score ~ x", DATA, kind="linear", validate_by="site", sections="by-group")
    assert [own.caption.partition(" in each")[0] for own in report.document.figures] == [
        "Calibration slope",
        "Calibration intercept",
    ]


@pytest.mark.parametrize(
    ("options", "complete"), [({}, False), ({"impute": 2}, True), ({"impute": 2, "validation_data": DATA[::2]}, False)]
)
def test_subgroups_are_of_the_complete_cases_only_in_the_imputed_data(options, complete):
    report = lr.report("y ~ x + z", GAPPY, aim="prediction", subgroups="group", bootstrap=0, **options)
    assert ("subgroups of the complete cases of" in text(report)) == complete


def test_a_comparison_allows_for_clusters_that_one_model_has():
    plain, clustered = lr.fit("y ~ x", DATA), lr.fit("y ~ z", DATA, cluster="site")
    mixed, told = (
        lr.compare(plain, clustered, validation_data=DATA[::2], **own).to_dict()["performance"]["differences"]
        for own in ({}, {"cluster": "site"})
    )
    assert mixed == told


def test_selection_keeps_the_exposure_when_a_group_is_left_out():
    data, options = DATA.assign(w=np.cos(DATA.index), rare=1 * (DATA.index % 12 == 0)), {"validate_by": "site"}
    kept, exposed = (
        lr.fit("y ~ x + w + rare", data, select="backward", **own, **options).validation_by_group().groups["auc"]
        for own in ({"keep": "w"}, {"exposure": "w"})
    )
    assert list(exposed) == near(list(kept))


def test_validate_by_names_the_column_that_it_cannot_use():
    assert "The option 'validate_by' cannot use 'x'" in refusal("y ~ z", DATA, validate_by="x")


@pytest.mark.parametrize(("strength", "verb"), [(1e-4, "kept"), (9, "removed")])
def test_a_lasso_that_treats_every_term_alike(strength, verb):
    report = lr.report("y ~ x + z", DATA, penalty="lasso", strength=strength, bootstrap=0)
    assert f"The lasso {verb} every term." in text(report)


def test_the_band_of_the_cross_validation_spans_the_strengths():
    model = lr.fit("y ~ x + z", DATA, penalty="ridge", bootstrap=0)
    (ax,) = next(own for own in model.report().document.figures if own.name == "tuning").draw().axes
    assert set(ax.patches[0].get_xy()[:, 0]) == set(model.path()["strength"])


@pytest.mark.parametrize(("sign", "written"), [("==", "group = b"), ("!=", "group ≠ b")])
def test_the_equation_writes_a_condition_on_a_level(sign, written):
    report = lr.report(f"y ~ I(x * (group {sign} 'b'))", DATA, sections="equation")
    assert written in text(report).partition("z =")[2]


def test_a_mixed_models_influence_says_where_it_was_judged():
    report = lr.report("y ~ x + (1 | site)", DATA, sections="influence")
    assert "Influence is judged in the model without random intercepts." in text(report)


def test_a_nested_models_average_is_across_the_outer_groups():
    data = DATA.assign(patient=DATA.index // 12, tooth=DATA.index // 4)
    report = lr.report("y ~ x + (1 | patient/tooth)", data, sections="population-averaged")
    assert "across all patients, whatever their intercepts" in text(report)


def test_two_predictions_form_two_groups():
    assert "the 2 distinct predictions form only 2" in text(lr.report("y ~ I(x > 0)", DATA, sections="hosmer-lemeshow"))


@pytest.mark.parametrize(("design", "predictive"), [(None, True), ("case-control", False)])
def test_a_validation_has_predictive_values_unless_cases_were_sampled(design, predictive):
    rows = labels(lr.fit("y ~ x", DATA, design=design).validate(DATA[::2]).report(), "accuracy")
    assert "Sensitivity" in rows
    assert ("Positive predictive value" in rows) == ("Negative predictive value" in rows) == predictive


def test_a_validation_says_when_the_aucs_interval_takes_in_a_half():
    tested = lr.from_coefficients({"Intercept": 0, "site": 0.1}, outcome="y").validate(DATA)
    assert tested.auc_low < 0.5 < tested.auc_high
    assert "There was no clear evidence that the model discriminated" in text(tested.report())


@pytest.mark.parametrize(("p_value", "verb"), [(0.04, "indicated"), (0.06, "did not detect")])
def test_the_archer_lemeshow_verdict_turns_at_five_percent(p_value, verb):
    model = lr.fit("y ~ x + z", DATA.assign(w=1.5 + DATA["site"]), survey_weights="w", exposure="x")
    vars(model._analysis)["archer_lemeshow"] = replace(model.archer_lemeshow(), p_value=p_value)
    assert f"Archer-Lemeshow test {verb} a lack of fit" in text(model.report())


def test_a_category_called_all_is_not_taken_for_everyone():
    data = DATA.assign(teeth=np.resize(["none", "some", "all"], 600))
    assert set(lr.fit("teeth ~ x", data, kind="multinomial").describe()["group"]) == {
        "all",
        "teeth: all",
        "none",
        "some",
    }


def test_welchs_test_of_two_groups_allows_one_with_no_spread():
    expected = stats.ttest_ind_from_stats(1, 0, 10, 2, 1.5, 12, equal_var=False).pvalue
    assert welch(n=np.array([10, 12]), means=np.array([1.0, 2.0]), sds=np.array([0, 1.5])) == near(expected)


def test_a_subgroups_levels_count_its_people():
    data = DATA.assign(high=np.where(DATA["x"] > 0, "yes", "no"))
    rows = lr.fit("y ~ high", data, exposure="high", subgroups="group").subgroups()
    assert rows["level_n"].tolist()[1:] == data.query("high == 'yes'").groupby("group").size().tolist()
