"""Surveys against R's survey package (reference/grouped.R), and what is refused."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from support import REFERENCE, data_file, near, refusal, simulated

import logitreport as lr
from logitreport.cli import main
from logitreport.stats.residuals import residual_points

SURVEY = json.loads((REFERENCE / "grouped.json").read_text(encoding="utf-8"))["survey"]
PEOPLE = pd.read_csv(data_file("nhanes.csv")).dropna()
DESIGN = {"survey_weights": "WTMEC2YR", "survey_strata": "SDMVSTRA", "cluster": "SDMVPSU"}
MAIN = "high_chol ~ race + sex"
ONE_UNIT = (PEOPLE["SDMVSTRA"] == 83) & (PEOPLE["SDMVPSU"] != 1)
BOTH = ["estimate", "std_error"]


def surveyed(data=PEOPLE, formula=MAIN, **options):
    return lr.fit(formula, data, reference={"race": "black"} if "race" in formula else {}, **DESIGN | options)


@pytest.fixture(scope="module")
def model():
    return surveyed()


def assert_as_survey(model, name):
    for key in BOTH:
        assert model.coefficients()[key].to_numpy() == near(SURVEY[name][key], 1e-5)


@pytest.mark.parametrize("kind", ["linear", "probit", "cloglog", "modified-poisson"])
def test_each_kind(kind):
    assert_as_survey(surveyed(kind=kind), kind.removeprefix("modified-"))


def test_crude_effects_and_contrasts(model):
    assert model.crude().set_index("term").loc["sex", BOTH].tolist() == near([SURVEY["crude"][k][1] for k in BOTH])
    contrast = model.contrast({"race": "white", "sex": "male"}, {"race": "hispanic", "sex": "female"})
    estimate, error = SURVEY["contrast"]
    assert [contrast["estimate"], contrast["conf_high"]] == near([estimate, estimate + stats.t.ppf(0.975, 16) * error])


def test_standardized_risks_and_the_auc(model):
    row, auc = model.standardized_risks("sex").iloc[1], model.auc()
    for name in ("risk", "risk_difference", "risk_ratio"):
        assert row[[name, f"{name}_low", f"{name}_high"]].tolist() == near(SURVEY[name], 1e-5)
    assert [auc.estimate, auc.conf_low, auc.conf_high] == near(SURVEY["auc"], 1e-5)


def test_a_lone_unit_is_compared_with_the_mean_of_all():
    assert_as_survey(surveyed(PEOPLE[~ONE_UNIT]), "lone")


@pytest.mark.parametrize("column", DESIGN.values())
def test_a_row_without_its_design_is_outside_it(column):
    assert_as_survey(surveyed(PEOPLE.assign(**{column: PEOPLE[column].mask(ONE_UNIT)})), "lone")


def test_zero_weights_and_missing_outcomes_keep_the_design_whole():
    for change in ({"WTMEC2YR": PEOPLE["WTMEC2YR"] * ~ONE_UNIT}, {"high_chol": PEOPLE["high_chol"].mask(ONE_UNIT)}):
        assert_as_survey(surveyed(PEOPLE.assign(**change)), "zeros")


def test_a_subgroup_is_a_subpopulation():
    rows = surveyed(formula="high_chol ~ sex", exposure="sex", subgroups=["race"]).subgroups()
    row, (estimate, error) = rows[rows["subgroup"] == "other"].iloc[0], (SURVEY["subgroup"][key][1] for key in BOTH)
    assert row[["estimate", "conf_high"]].tolist() == near([estimate, estimate + stats.t.ppf(0.975, 16) * error], 1e-5)


def test_external_validation_follows_the_design(model):
    validation = model.validate(PEOPLE)
    assert [validation.auc, validation.calibration_slope] == near([SURVEY["auc"][0], 1], 1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_scale_order_and_the_numbers_of_units_change_nothing(model, seed):
    data = PEOPLE.eval(f"WTMEC2YR = WTMEC2YR * {1e6 ** (seed - 1.5)}").eval("SDMVPSU = 9999 - 10 * SDMVSTRA - SDMVPSU")
    other = surveyed(data.sample(frac=1, random_state=seed))
    for table in ("coefficients", "term_tests", "standardized_risks", "cutoffs"):
        pd.testing.assert_frame_equal(getattr(other, table)(), getattr(model, table)(), rtol=1e-6)
    assert other.bootstrap(20).auc == near(model.bootstrap(20).auc)


def test_the_bootstrap_of_weights_alone_does_not_depend_on_the_order_of_rows():
    schools = pd.read_csv(data_file("schools.csv"))
    first, second = (lr.fit("met ~ ell + meals", each, survey_weights="weight") for each in (schools, schools[::-1]))
    assert first.bootstrap(20).auc == near(second.bootstrap(20).auc)


def test_resampled_totals_have_the_variance_of_the_design():
    data = pd.read_csv(data_file("schools.csv")).eval("schools = schools // 10")
    options = {"survey_weights": "weight", "survey_strata": "type", "survey_population": "schools"}
    sampling = lr.fit("met ~ ell", data, **options)._analysis.fit.sampling
    totals = sampling.resamples(np.random.default_rng(0), 4000) @ data["ell"].to_numpy()
    strata = data.assign(each=data["ell"] * data["weight"] / data["weight"].mean()).groupby("type")
    variance = (strata.size() * strata["each"].var() * (1 - strata.size() / strata["schools"].first())).sum()
    assert totals.mean() == near(strata["each"].sum().sum(), 0.005)
    assert totals.var() == near(variance, 0.07)


def test_a_term_with_more_parameters_than_the_design_has_degrees_of_freedom_has_no_test():
    model = surveyed(PEOPLE[PEOPLE["SDMVSTRA"].isin([75, 76])])
    assert model.term_tests().set_index("term")["p_value"].isna().to_dict() == {"race": True, "sex": False}
    assert np.isnan(model.fit_statistics().omnibus_p)
    assert "nan" not in str(model.report(bootstrap=0)).lower().split()


@pytest.mark.parametrize(
    ("change", "options", "words"),
    [
        ("WTMEC2YR = WTMEC2YR - 20000", {}, "numbers of 0 or more"),
        ("WTMEC2YR = 0", {}, "No row has a weight above 0"),
        ("WTMEC2YR = age", {}, "holds text"),
        ("SDMVPSU = 1", {}, "No stratum of the survey has two sampling units"),
        ("size = SDMVPSU + 9", {"survey_population": "size"}, "one value in each stratum"),
        ("size = 2", {"survey_population": "size"}, "where 3 were sampled"),
        ("size = 1", {"survey_population": "size"}, "every unit was sampled"),
        ("high_chol = high_chol * (sex == 'male')", {}, "separated by 'sex'"),
    ],
)
def test_designs_that_are_refused(change, options, words):
    assert words in refusal(MAIN, PEOPLE.eval(change), **DESIGN | options)


@pytest.mark.parametrize(
    "options",
    [
        {"weights": "SDMVPSU"},
        {"trials": "SDMVPSU"},
        {"strata": "age"},
        {"correlation": "exchangeable"},
        {"holdout": 0.3},
        {"method": "firth"},
        {"ci": "profile"},
        {"criterion": "aic", "select": "backward"},
    ],
    ids=str,
)
def test_options_that_are_refused(options):
    message = refusal(MAIN, PEOPLE, **DESIGN if "correlation" in options else {"survey_weights": "WTMEC2YR"}, **options)
    assert next(iter(options)) in message and "'survey_weights'" in message and "cannot be combined" in message


def test_the_command_and_its_plan(tmp_path):
    PEOPLE.to_csv(path := tmp_path / "people.csv", index=False)
    flags = [word for name, column in DESIGN.items() for word in (f"--{name.replace('_', '-')}", column)]
    words = ["fit", "high_chol ~ sex", str(path), *flags, "--bootstrap", "0", "-o", str(tmp_path / "r.json")]
    assert main([*words, "--save-plan", str(tmp_path / "plan.toml")]) == 0
    rows = json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["coefficients"]
    assert rows == lr.run(tmp_path / "plan.toml").to_dict()["coefficients"]
    assert [row["std_error"] for row in rows] == near(SURVEY["crude"]["std_error"], 1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_a_normal_plot_has_a_point_for_each_row_however_the_weights_round(seed):
    data = simulated(300, seed).assign(w=np.random.default_rng(seed).lognormal(size=300))
    points = residual_points(lr.fit("z ~ x", data, kind="linear", survey_weights="w")._analysis.fit)
    assert len(points.normal) == 300 and np.isfinite(points.normal).all()
