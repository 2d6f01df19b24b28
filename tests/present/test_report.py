"""One contract for every kind of model: each helper and format works, or says why it does not apply."""

import inspect
import io
import json
import re
import shlex

import docx
import pandas as pd
import pypdf
import pytest
from support import ROOT, data_file

import logitreport as lr
from logitreport import cli
from logitreport.document import Code, Figure, Paragraph, Table
from logitreport.findings.finding import p_clause
from logitreport.options import OPTIONS
from logitreport.present import numbers
from logitreport.present.sections import SECTIONS

VISITS = "outcome ~ treat + sex + age"
KINDS = {
    "logistic": ("low ~ lwt + race + smoke", "birthwt.csv", {}),
    "Firth": ("HG ~ NV + PI + EH", "endometrial.csv", {}),
    "probit": ("low ~ lwt + smoke", "birthwt.csv", {"kind": "probit"}),
    "cloglog": ("low ~ lwt + smoke", "birthwt.csv", {"kind": "cloglog"}),
    "modified Poisson": ("low ~ lwt + smoke", "birthwt.csv", {"kind": "modified-poisson"}),
    "linear": ("bwt ~ lwt + race", "birthwt.csv", {"kind": "linear"}),
    "clustered": (VISITS, "respiratory.csv", {"cluster": "patient"}),
    "GEE": (VISITS, "respiratory.csv", {"cluster": "patient", "correlation": "exchangeable"}),
    "matched": ("case ~ spontaneous + C(induced)", "infert.csv", {"strata": "stratum"}),
    "case-control": ("low ~ lwt + smoke", "birthwt.csv", {"design": "case-control"}),
    "trials": ("Menarche ~ Age", "menarche.csv", {"trials": "Total"}),
    "weights": ("Survived ~ Class + Sex", "titanic_counts.csv", {"weights": "Freq", "holdout": 0.3}),
    "everything": (
        "low ~ smoke * ui + rcs(lwt, 3) + age",
        "birthwt.csv",
        {"exposure": "smoke", "select": "backward", "keep": ["lwt", "smoke:ui"], "ci": "profile"},
    ),
    "no predictors": ("low ~ 1", "birthwt.csv", {}),
}
NO_PREDICTIONS, NO_ODDS = ("matched", "modified Poisson"), ("probit", "cloglog", "modified Poisson", "linear")


@pytest.fixture(scope="module", params=KINDS)
def fitted(request):
    formula, file, options = KINDS[request.param]
    model = lr.fit(formula, data_file(file), **options, bootstrap=0 if request.param in NO_PREDICTIONS else 20)
    return request.param, model, model.report(sections="all")


def test_every_helper(fitted):
    kind, model, _ = fitted
    data, terms = pd.read_csv(data_file(KINDS[kind][1])), list(model.effects()["term"])
    given = {
        "predict": [data],
        "scored_csv": [data],
        "validate": [data],
        "update": [data],
        "contrast": [{}, {}],
        **dict.fromkeys(("plot_s_curve", "plot_probability", "plot_stacked"), terms[:1]),
    }
    absent = set()
    for name, method in inspect.getmembers(lr.Model, inspect.isfunction):
        if name[0] != "_" and name not in ("save", "report") and (terms or not name.startswith("plot")):
            try:
                assert repr(method(model, *given.get(name, [])))
            except lr.NotApplicable as why:
                absent.add(name)
                assert why.reason
    assert ("odds_ratios" in absent) == (kind in NO_ODDS)
    assert ("predict" in absent) == (kind in (*NO_PREDICTIONS, "case-control"))
    assert ("hosmer_lemeshow" in absent) == (kind in ("linear", "clustered", "GEE", *NO_PREDICTIONS))
    assert "<table" in model._repr_html_() or not terms


def test_every_format(fitted):
    kind, _, report = fitted
    title = report.document.title
    assert json.loads(report.to_bytes(".json"))["model"]["formula"] == KINDS[kind][0]
    assert title in " ".join(pypdf.PdfReader(io.BytesIO(report.to_bytes(".pdf"))).pages[0].extract_text().split())
    assert len(docx.Document(io.BytesIO(report.to_bytes(".docx"))).inline_shapes) == len(report.document.figures)
    assert len(pd.ExcelFile(io.BytesIO(report.to_bytes(".xlsx")), "calamine").sheet_names) == len(
        report.document.tables
    )
    assert report.to_html().count("<svg") == len(report.document.figures)


def test_wording(fitted):
    kind, _, report = fitted
    captions = [block.caption for block in report.document.blocks() if isinstance(block, Table | Figure)]
    text = " ".join([*str(report).split(), *captions])
    assert all(captions)
    assert not re.search(
        r"\[T\.|\bnan\b|\bNone\b(?! was)|\binf\b|p = 0\.000|times (the risk|as likely)|\bcaus(es|ed)\b", text
    )
    assert bool(
        re.search(r"odds|\bOR\b", text.split("Not in this report Additive")[0].replace("odds of the threshold", ""))
    ) == (kind not in NO_ODDS)


@pytest.mark.parametrize("fitted", list(KINDS)[:-4], indirect=True)  # the last four have no column
def test_the_docs_say_which_sections_each_kind_gets(fitted):
    kind, _, report = fitted
    rows = [
        line.strip("| ").split(" | ")
        for line in (ROOT / "docs/designs.md").read_text(encoding="utf-8").splitlines()
        if line.startswith("| ")
    ]
    header = next(row for row in rows if row[0] == "Part")
    column = next(place for place, name in enumerate(header) if kind in name.split(", "))
    made = {block.name for block in report.document.blocks() if isinstance(block, Table | Figure)}
    names = {
        "Standardized risks": "risks",
        "Predicted curves": "s-curves",
        "ANOVA table": "anova",
        "Hosmer-Lemeshow": "hosmer-lemeshow",
        "ROC curve": "roc",
        "Decision curve": "decision curve",
        "Residual plots": "residuals",
        "Bootstrap validation": "bootstrap",
        "Risk score": "score",
        "Nomogram": "nomogram",
    }
    documented = {row[0]: row[column] == "yes" for row in rows if row[0] in names}
    assert documented == {part: name in made for part, name in names.items()}


def test_the_docs_list_every_option_and_section():
    text = (ROOT / "docs/options.md").read_text(encoding="utf-8")
    assert re.findall(r"^\| `(\w+)` ", text, re.MULTILINE) == list(OPTIONS)
    reports = (ROOT / "docs/reports.md").read_text(encoding="utf-8")
    table = reports.partition("\n| Section |")[2].partition("\n\n")[0]
    rows = re.findall(r"^\| `([\w-]+)` (.*)", table, re.MULTILINE)
    assert [key for key, _ in rows] == list(SECTIONS)
    for key, rest in rows:
        assert set(SECTIONS[key]) <= {key, *re.findall(r"`([\w-]+)`", rest)}, key


def test_the_first_page_reads_the_models_numbers():
    model = lr.fit("low ~ age + weight_kg + race + smoke", data_file("labelled.sav"), per={"age": 10})
    report = model.report(sections=["summary"])
    text = " ".join(str(report).split())
    assert "189 observations. The outcome is low weight (coded Low weight), seen in 59 (31.2%)." in text
    assert "There is evidence of an association for mother's weight, race and smoking." in text
    assert "There is no clear evidence for mother's age." in text
    rows = {row.cells[0]: row.cells for row in report.document.tables[0].rows}
    assert (rows["yes"][1], rows["yes"][4][:4], rows["Mother's age, per 10 years"][1]) == ("30/74", "2.87", "59/189")
    text = " ".join(str(model.report(sections=["manuscript"])).split())
    assert "The odds of low weight were higher with smoking than without (adjusted odds ratio 2.87," in text
    assert "Corrected for optimism" in text
    assert "Firth" in str(lr.report("HG ~ NV + PI", data_file("endometrial.csv"), sections=["summary"]))


def test_table_one(births):
    table = lr.report("low ~ lwt + smoke", births, sections=["sample"]).document.tables[0]
    weights = births.loc[births["low"] == 1, "lwt"]
    assert table.header[1:4] == ("All (n\xa0=\xa0189)", "No event (n\xa0=\xa0130)", "Event (n\xa0=\xa059)")
    assert table.rows[0].cells[3] == "{:.1f} ({:.1f} to {:.1f})".format(*weights.quantile([0.5, 0.25, 0.75]))
    assert table.rows[1].cells[:4] == ("smoke, n (%)", "74 (39.2)", "44 (33.8)", "30 (50.8)")


def test_the_printed_equation_gives_the_predictions():
    data = pd.read_csv(data_file("flchain.csv")).rename(columns={"sample.yr": "year"})
    model = lr.fit("death ~ age + year + I(year^2)", data, per={"age": 10}, bootstrap=0)
    [equation] = [block for block in model.report().document.blocks() if type(block).__name__ == "EquationBlock"]
    z = data.eval(" ".join(equation.lines[0][1]).replace("−", "-").replace("×", "*").replace("²", "**2"))
    assert [left for left, _ in equation.lines] == ["logit, z", "odds", "probability"]
    assert (1 / (1 + 2.718281828**-z) - model.predict(data)["probability"]).abs().max() < 1e-3


@pytest.mark.parametrize(
    ("options", "phrases"),
    [
        ({}, ["logistic regression", "Wald confidence intervals", "200 bootstrap resamples [", "Table 1"]),
        ({"cluster": "patient", "holdout": 0.3}, ["cluster-robust", "30% of the patients", "In the holdout sample"]),
        ({"cluster": "patient", "correlation": "exchangeable", "bootstrap": 0}, ["estimating equations", "Liang KY"]),
        ({"method": "firth", "select": "backward", "bootstrap": 10}, ["Firth D.", "repeating the selection in each"]),
    ],
)
def test_the_manuscript_follows_what_was_run(visits, options, phrases):
    report = lr.report(VISITS, visits, sections="+manuscript", **options)
    [section] = [s for s in report.document.sections if s.key == "manuscript"]
    text = " ".join(block.text for block in section.blocks if isinstance(block, Paragraph))
    assert all(phrase in text for phrase in phrases)
    assert ("bootstrap" in text) == (options.get("bootstrap") != 0)


def test_the_checklist_suits_the_study(births):
    for options, name in (
        ({"exposure": "lwt"}, "STROBE"),
        ({"holdout": 0.3}, "TRIPOD+AI"),
        ({"checklist": "tripod"}, "TRIPOD+AI"),
    ):
        assert name in lr.report("low ~ lwt", births, **options).document.tables[-1].caption


def test_the_printed_plan_command_and_call_reproduce_the_report(tmp_path, monkeypatch):
    (tmp_path / "my births.csv").write_bytes(data_file("odd_columns.csv").read_bytes())
    monkeypatch.chdir(tmp_path)
    options = {
        "per": {"age": 10},
        "labels": {"age": '$(Age), "yrs"'},
        "missing": {"age": [14, 15]},
        "event": 2,
        "title": "-a; b",
        "notes": ["One.\n\nTwo."],
        "bootstrap": 10,
    }
    report = lr.report("status ~ age + `Mother's weight (lb)`", tmp_path / "my births.csv", **options)
    [plan] = (block.text for block in report.document.sections[-1].blocks if isinstance(block, Code))
    command, call = map(report.to_dict()["made_with"].get, ("command", "call"))
    (tmp_path / "plan.toml").write_text(plan, encoding="utf-8")
    assert lr.run("plan.toml").to_html() == report.to_html()
    assert str(tmp_path) not in report.to_html()
    assert cli.main(shlex.split(command)[1:]) == 0
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.to_html()
    (tmp_path / "report.html").unlink()
    exec(call)
    assert (tmp_path / "report.html").read_text(encoding="utf-8") == report.to_html()


def test_report_options_do_not_disturb_the_model(births):
    model = lr.fit("low ~ lwt + smoke", births)
    assert model.report().to_dict()["classification"]["cutoff"] == 0.5
    assert model.report(cutoff=0.3).to_dict()["classification"]["cutoff"] == 0.3
    assert model.classification().cutoff == 0.5
    assert "2.022 (1.081 to 3.783)" in str(model.report(decimals=3))  # 30 × 86 / (44 × 29), with Woolf's interval
    with pytest.raises(lr.InputError, match=r"lr\.fit"):
        model.report(per={"lwt": 10})


@pytest.mark.parametrize(
    ("p", "text"), [(0.0, "<0.001"), (0.0496, "0.0496"), (0.04999, "0.0499"), (0.05, "0.050"), (1.0, ">0.999")]
)
def test_p_values(p, text):
    assert numbers.p_value(p) == text


def test_a_finding_keeps_a_p_value_on_its_side_of_five_percent():
    assert p_clause(0.04975) == "p = 0.0497"


def test_a_narrow_interval_gets_more_decimals():
    narrow, wide = (1.0004, 1.0001, 1.0007), (-0.001, -0.9, 0.9)
    assert numbers.triple(narrow, numbers.interval_decimals([narrow], True), True) == ("1.0004", "1.0001", "1.0007")
    assert numbers.triple(wide, numbers.interval_decimals([wide], False)) == ("0.0", "−0.9", "0.9")
    assert numbers.triple((0.004, 1e-9, 250.0), 2, True) == ("0.0040", "1.0×10⁻⁹", "250.00")
