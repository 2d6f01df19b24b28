"""Ordinal and multinomial models against R's ordinal, VGAM, survey and mice (reference/categories.R)."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, ndtri, stdtrit
from support import REFERENCE, data_file, near

import logitreport as lr

R = json.loads((REFERENCE / "categories.json").read_text(encoding="utf-8"))
DATA = pd.read_csv(data_file("pbc.csv"))[["stage", "age", "sex", "bili", "albumin", "hepato", "died"]].dropna()
ROW = np.arange(len(DATA))
DATA = DATA.assign(unit=ROW % 40, stratum=ROW % 4, weight=1 + ROW % 7)
MAIN, STAGES, Z = "stage ~ age + bili + sex", ["I", "II", "III", "IV"], ndtri(0.975)
SURVEY = {"survey_weights": "weight", "survey_strata": "stratum", "cluster": "unit"}
pytestmark = pytest.mark.parametrize("kind", R)


def assert_agrees(table, expected):
    for name, values in expected.items():
        assert np.asarray(table[name]) == near(np.atleast_1d(values), 2e-5), name


def limits(expected, critical=Z):
    return np.add(expected["estimate"], np.outer([0, -critical, critical], expected["std_error"]))


def of_men(model, name):
    return model.standardized_risks().query("level == 'm'")[[name, f"{name}_low", f"{name}_high"]].to_numpy().T


@pytest.mark.parametrize(("name", "options"), [("clusters", {"cluster": "unit"}), ("survey", SURVEY)])
def test_robust_errors(kind, name, options):
    assert_agrees(lr.fit(MAIN, DATA, kind=kind, **options).coefficients(), R[kind][name])


def test_stacked_imputations_pool_as_in_mice(kind):
    model = lr.fit("stage ~ age + copper", data_file("pbc_imputed.csv"), kind=kind, imputed="Imputation_")
    assert_agrees(model.coefficients(), R[kind]["pooled"])


def test_only_an_ordinal_model_takes_an_offset(kind):
    if kind == "ordinal":
        assert_agrees(lr.fit("stage ~ age + offset(albumin)", DATA, kind=kind).coefficients(), R[kind]["offset"])
    else:
        with pytest.raises(lr.InputError, match="takes no offset"):
            lr.fit("stage ~ age + offset(albumin)", DATA, kind=kind)


def test_crude_effects_and_term_tests(kind):
    model = lr.fit(MAIN, DATA, kind=kind)
    assert_agrees(model.crude().query("term == 'sex'"), R[kind]["crude"])
    assert model.term_tests()["statistic"].to_numpy() == near(R[kind]["term_tests"])


def test_an_interaction_and_its_contrasts(kind):
    model, expected = lr.fit("stage ~ age * sex + bili", DATA, kind=kind), R[kind]["age_in_men"]
    assert model.interaction_tests()["p_value"].iloc[0] == near(R[kind]["interaction"])
    outcomes = [None] if kind == "ordinal" else STAGES[1:]
    contrasts = [model.contrast({"age": 51, "sex": "m"}, {"age": 50, "sex": "m"}, each) for each in outcomes]
    assert_agrees(pd.DataFrame(contrasts), expected)


def test_a_spline(kind):
    model = lr.fit("stage ~ ns(bili, df=3) + age", DATA, kind=kind)
    assert model.fit_statistics().minus_2_log_likelihood == near(R[kind]["spline"]["deviance"])
    assert model.curve_tests()["statistic"].iloc[1] == near(R[kind]["spline"]["nonlinear"])


def test_a_trend(kind):
    data = DATA.assign(band=pd.cut(DATA["age"], [0, 45, 55, 99], labels=list("abc")))
    model = lr.fit("stage ~ band + bili", data, kind=kind)
    assert model.trend("band")["p_value"].iloc[0] == near(R[kind]["trend"])


def test_subgroups(kind):
    table = lr.fit(MAIN, DATA, kind=kind, exposure="age").subgroups("sex")
    assert_agrees(table.query("subgroup == 'm'"), R[kind]["age_in_men"])
    assert table["interaction_p"].iloc[-1] == near(R[kind]["interaction"])


def test_a_sensitivity_analysis_may_change_the_kind(kind):
    other = next(each for each in R if each != kind)
    model = lr.fit("stage ~ sex", DATA, kind=other, exposure="sex")
    assert_agrees(model.sensitivity({"Other": {"kind": kind}}).query("name == 'Other'"), R[kind]["crude"])


def test_profile_limits(kind):
    table = lr.fit(MAIN, DATA, kind=kind, ci="profile").coefficients()
    assert table[["conf_low", "conf_high"]].to_numpy()[-1] == near(R[kind]["profile"], 1e-5)


@pytest.mark.parametrize("criterion", ["p", "aic"])
def test_selection_drops_what_r_s_tests_would(kind, criterion):
    model = lr.fit(MAIN, DATA, kind=kind, select="backward", criterion=criterion)
    kept = np.array(R[kind]["term_tests"]) > 2 * (1 if kind == "ordinal" else 3)  # by AIC; p < 0.05 says the same
    assert model.term_tests()["term"].tolist() == np.array(["age", "bili", "sex"])[kept].tolist() == ["age", "bili"]


def test_standardized_probabilities(kind):
    model = lr.fit(MAIN, DATA, kind=kind, exposure="sex")
    assert of_men(model, "risk") == near(expit(limits(R[kind]["standardized"])), 1e-5)
    assert of_men(model, "risk_difference") == near(limits(R[kind]["difference"]), 1e-5)


def test_standardized_differences_in_a_survey(kind):
    expected = limits(R[kind]["survey_difference"], stdtrit(36, 0.975))
    assert of_men(lr.fit(MAIN, DATA, kind=kind, exposure="sex", **SURVEY), "risk_difference") == near(expected, 1e-5)


@pytest.mark.parametrize("source", ["fitted", "saved now", "stored"])
def test_predictions(kind, source, tmp_path):
    model = lr.fit(MAIN, DATA, kind=kind)
    model.save(tmp_path / "model.json")
    if source != "fitted":
        model = lr.load(REFERENCE / f"model-{kind}.json" if source == "stored" else tmp_path / "model.json")
    row = model.predict(DATA.head(1)).iloc[0]
    ours = [[row[f"{name}_{stage}"] for stage in STAGES] for name in ("probability", "conf_low", "conf_high")]
    assert np.array(ours) == near(expit(limits(R[kind]["predicted"])), 1e-5)
    assert row["class"] == STAGES[np.argmax(R[kind]["predicted"]["estimate"])]
