"""The example plans give a whole paper, with the numbers that statsmodels finds from the same rows."""

import io
import json
import tomllib

import docx
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special
from support import ROOT, data_file, near

import logitreport as lr
from logitreport.cli import main


def paper(name):
    word = docx.Document(io.BytesIO(lr.run(ROOT / "examples" / f"{name}.toml").to_bytes(".docx")))
    paragraphs = ("".join(each.text or "" for each in own.iter("{*}t")) for own in word.element.iter("{*}p"))
    return " ".join(" ".join(paragraphs).split())


def recipe(page):
    return (ROOT / f"docs/recipes/{page}.md").read_text(encoding="utf-8")


def printed(logarithms):
    return "{:.2f} ({:.2f} to {:.2f})".format(*np.exp(logarithms))


def interval(formula, rows):
    fit = smf.logit(formula, rows).fit(disp=0)
    return printed([fit.params.iloc[1], *fit.conf_int().iloc[1]])


def test_the_trial():
    text, rows = paper("trial"), pd.read_csv(data_file("colon.csv")).query("rx != 'levamisole'")
    formula = "died ~ rx + age + sex + obstruct + adhere"
    assert f"Main analysis 291/619 {interval(formula, rows)}" in text
    assert f"Under 75 273/570 {interval(formula, rows.query('age < 75'))}" in text
    assert all(words in text for words in ("Baseline characteristics", "Flow of patients", "13 subgroups, of six"))
    assert "E-value" not in text
    assert 'data = "colon.csv"' in text


def test_the_survey():
    text = paper("survey")
    assert "353/2,760 0.81 (0.68 to 0.96) 0.018 0.80 (0.68 to 0.96)" in text  # svyglm: 0.8048 (0.6762 to 0.9580)


def test_the_cohort():
    text, rows = paper("cohort"), pd.read_csv(data_file("rotterdam.csv")).query("nodes > 0")
    assert f"Crude {interval('death ~ hormones', rows)}" in text
    assert all(words in text for words in ("Model 3", "p for trend", "p for interaction", "The E-value was"))


@pytest.mark.parametrize(
    ("page", "estimate", "error"),
    [("visits", 2.068461, 0.553003), ("teeth", 0.4755146, 0.0802995)],
)
def test_the_recipes_with_random_intercepts_quote_r(page, estimate, error):
    """The visits are from lme4 with 50 quadrature points, and the teeth from the case mixed-nested."""
    assert printed(estimate + np.array([0, -1.96, 1.96]) * error) in recipe(page)


def test_the_prevalence_ratios_are_those_of_statsmodels():
    rows = pd.read_csv(data_file("pbc.csv")).dropna(subset="hepato")
    rows = rows.assign(y=(rows["hepato"] == "yes") * 1, third=pd.qcut(rows["bili"], 3), decades=rows["age"] / 10)
    fit = smf.poisson("y ~ decades + sex + third + albumin", rows).fit(disp=0, cov_type="HC0")
    for term in fit.params.index[1:]:
        assert printed([fit.params[term], *fit.conf_int().loc[term]]) in recipe("risk-factors")


@pytest.mark.parametrize("page", ["prediction", "published-score"])
def test_the_validations_are_those_of_the_definitions(page):
    old, new = (pd.read_csv(data_file(name)).eval("y = type == 'Yes'") for name in ("pima_train.csv", "pima_test.csv"))
    fitted = smf.logit("I(y * 1) ~ glu + bmi + ped + age", old).fit(disp=0).params
    typed = pd.Series(tomllib.loads((ROOT / "examples/published.toml").read_text("utf-8"))["coefficients"])
    assert typed.to_numpy() == near(fitted, rel=0.005)
    coefficients = fitted if page == "prediction" else typed
    risk = special.expit(new.assign(Intercept=1)[coefficients.index] @ coefficients)
    auc = (risk[new["y"]].to_numpy()[:, None] > risk[~new["y"]].to_numpy()).mean()
    assert f"| AUC | {auc:.3f} (" in recipe(page)
    assert f"| Observed/expected ratio | {new['y'].sum() / risk.sum():.3f} (" in recipe(page)


def test_the_practice_files_never_replace_a_changed_one(tmp_path, capsys):
    assert main(["examples", str(tmp_path)]) == 0
    (tmp_path / "trial.toml").write_text("mine")
    (tmp_path / "colon.csv").unlink()
    assert main(["examples", str(tmp_path)]) == 0
    assert "Wrote 1 of" in capsys.readouterr().out
    assert (tmp_path / "trial.toml").read_text() == "mine"
    assert (tmp_path / "colon.csv").read_bytes() == data_file("colon.csv").read_bytes()
    assert main(["examples", str(tmp_path / "trial.toml")]) == 2
    assert "cannot be made" in capsys.readouterr().err


def test_the_prediction_study_and_its_validation(tmp_path):
    plan, new, model = ROOT / "examples/prediction.toml", data_file("gbsg.csv"), tmp_path / "model.json"
    updated = tmp_path / "updated.json"
    files = ["-o", str(tmp_path / "first.json"), "--save", str(model), "--save-updated", str(updated)]
    assert main(["run", str(plan), "--bootstrap", "0", *files]) == 0
    rows, loaded = pd.read_csv(new).dropna(), lr.load(model)
    rows["risk"] = loaded.predict(rows)["probability"].to_numpy()
    slope = smf.logit("relapse ~ I(np.log(risk / (1 - risk)))", rows).fit(disp=0).params.iloc[1]
    external = json.loads((tmp_path / "first.json").read_text("utf-8"))["validation"]["external"]
    assert (external["n"], external["events"]) == (623, 165)
    assert [external["calibration_slope"], external["observed_expected"]] == near([slope, 165 / rows["risk"].sum()])
    assert lr.load(updated).predict(rows)["probability"].sum() == near(165)
    assert json.loads((tmp_path / "first.json").read_text("utf-8"))["validation"]["update"]["slope"] == near(slope)
    [checklist] = (table for table in lr.run(plan, bootstrap=20).document.tables if table.name == "checklist")
    for_the_author = {"9a", "13", "16", "18e"}
    assert {row.cells[0] for row in checklist.rows if row.cells[2] == "Not in this report"} == for_the_author
