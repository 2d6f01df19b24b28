"""The example plans give a whole paper, with the numbers that statsmodels finds from the same rows."""

import io
import json
import re

import docx
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from support import ROOT, data_file, near

import logitreport as lr
from logitreport.cli import main


def paper(name):
    word = docx.Document(io.BytesIO(lr.run(ROOT / "examples" / f"{name}.toml").to_bytes(".docx")))
    paragraphs = ("".join(each.text or "" for each in own.iter("{*}t")) for own in word.element.iter("{*}p"))
    return " ".join(" ".join(paragraphs).split())


def interval(formula, rows):
    fit = smf.logit(formula, rows).fit(disp=0)
    return "{:.2f} ({:.2f} to {:.2f})".format(*np.exp([fit.params.iloc[1], *fit.conf_int().iloc[1]]))


def test_the_trial():
    text, rows = paper("trial"), pd.read_csv(data_file("colon.csv")).query("rx != 'levamisole'")
    formula = "died ~ rx + age + sex + obstruct + adhere"
    assert f"Main analysis 291/619 {interval(formula, rows)}" in text
    assert f"Under 75 273/570 {interval(formula, rows.query('age < 75'))}" in text
    assert all(words in text for words in ("Baseline characteristics", "Flow of patients", "13 subgroups, of six"))
    assert "E-value" not in text
    assert 'data = "colon.csv"' in text


def test_the_survey_and_its_page_of_the_manual():
    text, manual = paper("survey"), (ROOT / "docs/surveys.md").read_text(encoding="utf-8")
    plan, result = re.findall("```(?:toml|text)\n(.*?)\n```", manual, re.DOTALL)
    assert set(plan.splitlines()) <= set((ROOT / "examples/survey.toml").read_text(encoding="utf-8").splitlines())
    assert " ".join(result.split()) in text
    assert "353/2,760 0.81 (0.68 to 0.96) 0.018 0.80 (0.68 to 0.96)" in text  # svyglm: 0.8048 (0.6762 to 0.9580)


def test_the_cohort():
    text, rows = paper("cohort"), pd.read_csv(data_file("rotterdam.csv")).query("nodes > 0")
    assert f"Crude {interval('death ~ hormones', rows)}" in text
    assert all(words in text for words in ("Model 3", "p for trend", "p for interaction", "The E-value was"))


def test_the_visits_and_their_page_of_the_manual():
    """The odds ratio is that of lme4 with 50 quadrature points."""
    plan, manual = ROOT / "examples/visits.toml", (ROOT / "docs/mixed.md").read_text(encoding="utf-8")
    recipe = manual.partition("## Recipe")[2].partition("\n## ")[0]
    printed = {f"| {' | '.join(row.cells)} |" for table in lr.run(plan).document.tables for row in table.rows}
    quoted = [line for line in recipe.splitlines() if line.endswith(") |")]
    assert len(quoted) == 4
    assert set(quoted) <= printed
    assert "{:.2f} ({:.2f} to {:.2f})".format(*np.exp(2.068461 + np.array([0, -1.96, 1.96]) * 0.553003)) in quoted[-1]
    assert recipe.partition("```toml\n")[2].partition("```")[0].splitlines() == [
        line for line in plan.read_text(encoding="utf-8").splitlines() if line and f"\n{line}\n" in recipe
    ]


def test_the_prediction_study_and_its_validation(tmp_path):
    plan, new, model = ROOT / "examples/prediction.toml", data_file("gbsg.csv"), tmp_path / "model.json"
    files = ["-o", str(tmp_path / "first.json"), "--save", str(model)]
    assert main(["run", str(plan), "--bootstrap", "0", *files]) == 0
    rows, loaded = pd.read_csv(new).dropna(), lr.load(model)
    rows["risk"] = loaded.predict(rows)["probability"].to_numpy()
    slope = smf.logit("relapse ~ I(np.log(risk / (1 - risk)))", rows).fit(disp=0).params.iloc[1]
    external = json.loads((tmp_path / "first.json").read_text("utf-8"))["validation"]["external"]
    assert (external["n"], external["events"]) == (623, 165)
    assert [external["calibration_slope"], external["observed_expected"]] == near([slope, 165 / rows["risk"].sum()])
    reports = lr.run(plan, bootstrap=20), loaded.update(new, refit="slope").report()
    lists = (next(table for table in own.document.tables if table.name == "checklist") for own in reports)
    first, second = ({row.cells[0]: row.cells[2] != "Not in this report" for row in own.rows} for own in lists)
    for_the_author = {"9a", "13", "16", "18e"}
    assert {item for item in first if not (first[item] or second.get(item))} == for_the_author
