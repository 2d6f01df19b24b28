"""Figures from published studies, to the rounding of their inputs."""

import math

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import logitreport as lr
from logitreport.stats.calibration import hosmer_lemeshow_of
from logitreport.stats.goodness import from_deviances


def test_hyperglycemia_in_dental_patients():
    b = {"Intercept": -3.729, "age": 0.371, "bmi_above_23": 0.961, "family_history": 0.558, "periodontal": 0.250}
    errors = dict(zip(b, (0.441, 0.071, 0.204, 0.175, 0.121), strict=True))
    table = lr.from_coefficients(b, std_errors=errors, per={"age": 10}).coefficients()
    assert list(table["odds_ratio"]) == approx([0.024, 1.449, 2.614, 1.747, 1.284], abs=1e-3)
    assert list(table["odds_ratio_low"][1:]) == approx([1.261, 1.752, 1.239, 1.013], abs=2e-3)
    assert list(table["odds_ratio_high"][1:]) == approx([1.665, 3.900, 2.463, 1.629], abs=2e-3)


def test_sex_from_tooth_widths():
    model = lr.from_coefficients({"Intercept": -20.089, "canine": 1.592, "intercanine": 0.247})
    assert list(model.odds_ratios()["odds_ratio"]) == approx([4.91, 1.28], abs=5e-3)
    [row] = model.predict({"canine": 8, "intercanine": 30}).itertuples()
    assert row.probability == approx(1 / (1 + math.exp(20.089 - 1.592 * 8 - 0.247 * 30)))
    assert math.isnan(row.conf_low)


def test_hypertension_in_a_sleep_clinic():
    model = lr.from_coefficients(
        {"Intercept": 0, "age": 0.805, "sex": {"female": 0, "male": 0.161}},
        std_errors={"Intercept": 1, "age": 0.1, "sex": {"male": 0.222 / 1.96}},
        per={"age": 10},
    )
    age, _, men = model.odds_ratios().itertuples()
    assert (age.odds_ratio, men.odds_ratio, men.odds_ratio_low, men.odds_ratio_high) == approx(
        (2.24, 1.17, 0.94, 1.47), abs=5e-3
    )
    both = model.contrast({"sex": "male", "age": 60}, {"sex": "female", "age": 50})
    assert both.odds_ratio == approx(2.63, abs=5e-3)
    assert math.isnan(both.odds_ratio_low)  # it would need the covariance


def test_remission_of_depression():
    table = lr.two_by_two(60, 40, 42, 58)
    assert (table.odds_exposed, table.odds_unexposed, table.odds_ratio) == approx((1.5, 0.7241, 2.071), abs=5e-4)
    equation = {"Intercept": -0.143, "new": 0.716, "score": -0.025}
    found = lr.from_coefficients(equation).predict({"new": [1, 0], "score": [10, 10]})
    assert list(found["probability"]) == approx([0.580, 0.403], abs=5e-4)
    model = lr.from_coefficients({**equation, "new:score": 0.02}, at={"score": [10, 30]})
    strata = model.stratum_odds_ratios().query("term == 'new'")
    assert list(strata["odds_ratio"]) == approx([math.exp(0.716 + m * 0.02) for m in (10, 30)])
    assert model.odds_ratios().query("order == 2")["odds_ratio"].item() == approx(math.exp(0.02))


def test_diabetes_from_blood_sugar_and_pressure():
    null = -2 * (112 * math.log(112 / 237) + 125 * math.log(125 / 237))
    fit = from_deviances(153.9832, null, 237, 2)
    assert (fit.omnibus_chi2, fit.cox_snell, fit.nagelkerke, fit.mcfadden) == approx(
        (173.8551, 0.5198, 0.6938, 0.5303), abs=1e-4
    )
    table = lr.classification(
        np.repeat([1, 1, 0, 0], [93, 19, 20, 105]), np.repeat([0.5, 0.2, 0.8, 0.2], [93, 19, 20, 105])
    )
    assert (table.sensitivity, table.specificity, table.accuracy) == approx((0.8304, 0.84, 0.8354), abs=5e-5)
    expected = [0.1702, 0.6735, 1.8918, 4.3815, 8.414, 13.1947, 16.9848, 21.5682, 23.7456, 20.9757]
    test = hosmer_lemeshow_of([24] * 9 + [21], [0, 0, 0, 10, 8, 14, 11, 24, 24, 21], expected)
    assert (test.statistic, test.df, test.p_value) == (approx(22.074, abs=1e-3), 8, approx(0.0048, abs=5e-5))


@pytest.mark.parametrize(("rule", "events"), [(10, 50), (5, 25), (9, 45)])
def test_events_for_five_predictors(rule, events):
    assert lr.sample_size(5, 0.25, events_per_variable=rule).events == events


def test_ten_wrong_of_fifty_is_an_error_of_a_fifth():
    data = pd.DataFrame(
        {"x": np.repeat([1, -1, 1, -1], [20, 20, 5, 5]), "outcome": np.repeat([1, 0, 0, 1], [20, 20, 5, 5])}
    )
    assert lr.from_coefficients({"Intercept": 0, "x": 1}).validate(data).prediction_error == approx(0.2)


def test_score_test_of_one_binary_predictor_is_pearsons_chi_square(births):
    from logitreport.models.hypotheses import score_tests

    [test] = score_tests(lr.fit("low ~ 1", births)._analysis.fit, [(births["smoke"] == "yes").to_numpy(float)[None]])
    assert test.statistic == approx(lr.two_by_two(30, 44, 29, 86).chi_square)
