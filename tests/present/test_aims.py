"""Which parts each aim's report has, in what order, and how `sections` and `layout` change that."""

import io
import re

import pandas as pd
import pypdf
import pytest
from support import data_file, refusal

import logitreport as lr
from logitreport.cli import main
from logitreport.document import Calculator, Callout, Figure, Paragraph, Table
from logitreport.present.outline import outlines
from logitreport.present.sections import PARTS

BIRTHS, README = data_file("birthwt.csv"), "low ~ age + lwt + race + smoke"
PIMA = "type ~ glu + rcs(bmi, 3) + age", data_file("pima_train.csv")
AIMS = {
    "classic": (README, BIRTHS, {"per": {"age": 10}}),
    "association": (README, BIRTHS, {"exposure": "smoke"}),
    "prediction": (*PIMA, {"validation_data": data_file("pima_test.csv")}),
}


def report(aim, **more):
    formula, data, options = AIMS[aim]
    return lr.report(formula, data, **options, **more)


def names(made):
    """Of the tables and figures, in order."""
    blocks = (block for block in made.document.blocks() if isinstance(block, Table | Figure | Calculator))
    return [getattr(block, "name", "calculator") for block in blocks]


def pages(made):
    return [" ".join(page.extract_text().split()) for page in pypdf.PdfReader(io.BytesIO(made.to_bytes(".pdf"))).pages]


def test_the_classic_report_has_its_parts_in_eight_pages():
    made = report("classic")
    assert names(made) == [
        *("effects", "sample", "forest", "s-curves", "predictions", "model curve", "coefficients", "term tests", "fit"),
        *("hosmer-lemeshow", "calibration", "classification", "accuracy", "roc", "collinearity", "linearity"),
        *("influence", "bootstrap"),
    ]
    assert "events per variable are 11.8" in str(made).replace("\n", " ")
    assert len(pages(made)) <= 8


def test_an_association_has_nothing_about_classifying_or_screening():
    made = report("association")
    main_part = [section.key for section in made.document.sections if not section.appendix]
    assert main_part == ["summary", "sample", "effects", "risks", "predictions", "assumptions", "manuscript"]
    assert [table.name for table in made.document.tables if table.number in ("Table 1", "Table 2")] == [
        "sample",
        "effects",
    ]
    assert not re.search(r"AUC|ROC|[Nn]omogram|screening|[Bb]ootstrap|[Cc]utoff|calculator", str(made))


def test_prediction_leads_with_unseen_data():
    made = report("prediction")
    assert [section.key for section in made.document.sections][:7] == [
        *("summary", "validation", "calibration", "discrimination", "net-benefit", "equation", "tools")
    ]
    assert made.document.sections[0].blocks[0].text.startswith("In the external data")
    assert made.document.tables[0].header[1] == "External data"
    assert {"external calibration", "external roc", "external decision curve", "nomogram"} <= set(names(made))
    assert not {"calibration", "roc", "decision curve"} & set(names(made))


@pytest.mark.parametrize("aim", AIMS)
def test_page_one_has_the_main_table_and_what_needs_attention(aim):
    formula, data, options = AIMS[aim]
    model = lr.fit(formula, data, **options, subset="age < 24" if aim != "prediction" else "age < 30", bootstrap=20)
    first, last = pages(model.report())[0], model.odds_ratios().iloc[-1]
    assert f"{last['odds_ratio']:.2f} ({last['odds_ratio_low']:.2f} to {last['odds_ratio_high']:.2f})" in first
    assert "What needs attention" in first
    assert "few-events" in first


@pytest.mark.parametrize(
    ("options", "wanted"),
    [({"holdout": 0.3}, "holdout"), ({"bootstrap": 20}, "bootstrap"), ({"cutoff": 0.3}, "classification")],
)
def test_an_association_has_what_another_option_asks_for(options, wanted):
    assert wanted in names(report("association", **options))


def test_an_aim_can_be_given_after_the_fit():
    model = lr.fit(README, BIRTHS, bootstrap=20)
    assert "nomogram" in names(model.report(aim="prediction"))
    assert "Which predictors are associated" in str(model.report(aim="association"))


@pytest.mark.parametrize("aim", [None, "association", "prediction"])
def test_every_aim_has_a_place_for_every_part(aim):
    assert sorted(part for outline in outlines(aim, set(PARTS)) for part in outline.parts) == sorted(PARTS)


def test_sections_add_and_remove():
    model = lr.fit(README, BIRTHS, bootstrap=20)
    usual, everything = (set(names(model.report(sections=own))) for own in (None, "all"))
    assert set(names(model.report(sections=["+nomogram", "-fit"]))) == usual - {
        "fit",
        "hosmer-lemeshow",
        "calibration",
    } | {"nomogram"}
    assert {"nomogram", "calculator", "score", "checklist", "cutoffs", "risks", "distributions"} <= everything - usual
    assert set(names(model.report(sections="all, -forest"))) == everything - {"forest"}
    assert names(model.report(sections="effects")) == ["effects", "forest"]
    assert "Did you mean 'nomogram'" in refusal(README, BIRTHS, sections="+nomogramm")
    assert "removes every part" in refusal(README, BIRTHS, sections="-all")


def test_the_command_removes_a_section(tmp_path):
    target = tmp_path / "report.html"
    assert main(["fit", README, str(BIRTHS), "--sections", "-validation,+syntax", "-o", str(target)]) == 0
    assert "glm(m_outcome" in target.read_text(encoding="utf-8")
    assert "Bootstrap validation" not in target.read_text(encoding="utf-8")


def test_the_json_keeps_every_key():
    classic = report("association", sections="all", bootstrap=20).to_dict()
    narrow = report("association", sections="summary", bootstrap=20).to_dict()
    assert {key for key in classic if classic[key]} == {key for key in narrow if narrow[key]}
    assert all(narrow[key] for key in ("auc", "classification", "risk_score", "decision_curve"))
    assert narrow["validation"]["bootstrap"] == classic["validation"]["bootstrap"] is not None


@pytest.mark.parametrize(
    "options",
    [
        {"aim": "prediction", "strata": "ftv"},
        {"aim": "prediction", "kind": "modified-poisson"},
        {"s_curves": "profile", "kind": "modified-poisson"},
        {"s_curves": "profile", "design": "case-control"},
        {"clusters_are": "patients"},
    ],
)
def test_what_cannot_be_written_is_refused_by_name(options):
    message = refusal(README, BIRTHS, **options)
    assert all(name in message for name in options)


@pytest.mark.parametrize("aim", AIMS)
def test_a_manuscript_cites_its_tables_and_figures_in_order(aim):
    sections = {section.key: section.blocks for section in report(aim, layout="manuscript").document.sections}
    assert list(sections)[:5] == ["statistical methods", "results", "references", "tables", "figures"]
    text = " ".join(block.text for block in sections["results"])
    for key, word in (("tables", "Table"), ("figures", "Figure")):
        numbers = [block.number for block in sections[key]]
        assert numbers == [f"{word} {place + 1}" for place in range(len(numbers))]
        assert list(dict.fromkeys(re.findall(rf"{word} S?\d+", text))) == numbers
    assert sections["tables"][0].name == "sample"
    assert all(" S" in block.number for block in sections["supplement"] if isinstance(block, Table | Figure))


@pytest.mark.parametrize(
    ("formula", "options"),
    [("third ~ lwt + age", {"kind": "ordinal", "exposure": "lwt"}), ("low ~ rare + age", {"exposure": "rare"})],
)
def test_a_figure_that_no_sentence_cites_is_in_the_supplement(formula, options):
    """An ordinal model's text cites the stacked plot in its place. A rare exposure has no span to speak of."""
    data = pd.read_csv(BIRTHS)
    data = data.assign(third=pd.qcut(data["bwt"], 3, labels=False), rare=[0] * 182 + [1, 2, 3, 4, 5, 6, 7])
    made = lr.report(formula, data, layout="manuscript", bootstrap=0, **options)
    sections = {section.key: section.blocks for section in made.document.sections}
    text = " ".join(block.text for block in sections["results"])
    assert list(dict.fromkeys(re.findall(r"Figure S?\d+", text))) == [block.number for block in sections["figures"]]
    assert "s-curves" in [block.name for block in sections["supplement"] if isinstance(block, Figure)]


def test_a_manuscript_keeps_its_warnings_for_the_authors():
    last = report("association", layout="manuscript", subset="age < 24").document.sections[-1]
    assert "few-events" in [block.title for block in last.blocks if isinstance(block, Callout)]


def test_a_trial_speaks_of_arms_and_gets_consort(visits):
    options = {"exposure": "treat", "cluster": "patient", "levels": {"treat": {"P": "placebo", "A": "active"}}}
    trial, cohort = (lr.report("outcome ~ treat + age", visits, design=own, **options) for own in ("trial", "cohort"))
    text = " ".join(str(trial).split())
    assert "were higher in the active arm than in the placebo arm" in text
    assert "228 observations in the placebo arm and 216 observations in the active arm" in text
    assert "causal" not in text
    assert "need not be causal" in " ".join(str(cohort).split())
    assert [each.document.tables[-1].caption.split(" of ")[1] for each in (trial, cohort)] == ["CONSORT 2025", "STROBE"]


def test_a_cross_sectional_study_has_prevalences_and_no_number_needed():
    made = report("association", design="cross-sectional", labels={"low": "Low birth weight"}, sections="-checklist")
    text = " ".join(str(made).split())
    assert "Low birth weight was present in 59 observations (31.2%)." in text
    assert not re.search(r"[Rr]isk|NN[TH]", text)


@pytest.mark.parametrize("aim", ["association", "prediction"])
def test_the_manuscript_spells_out_each_abbreviation_once(aim):
    section = next(each for each in report(aim).document.sections if each.key == "manuscript")
    text = " ".join(block.text for block in section.blocks if isinstance(block, Paragraph) and not block.small)
    used = set(re.findall(r"\b([A-Z]{2,})s?\b", text))
    assert used == ({"CI"} if aim == "association" else {"CI", "AUC"})
    for short in used:
        assert re.search(rf"\(?{short}s?\)?", text)[0] in (f"({short})", f"({short}s)")
    assert text.count("confidence interval") == 1


def test_a_manuscript_keeps_the_notes_for_its_authors(births):
    document = lr.report("low ~ smoke", births, layout="manuscript", notes="Ask about twins.", bootstrap=0).document
    assert document.sections[-1].blocks[-1].text == "Ask about twins."


@pytest.mark.parametrize(
    ("main", "other", "column"),
    [
        (("bwt", "linear"), ("low", "logistic"), ["n", "189", "189"]),
        (("low", "logistic"), ("bwt", "linear"), ["Events/n", "59/189", "–/189"]),
    ],
)
def test_the_counts_of_another_outcome_suit_their_heading(births, main, other, column):
    changed = {"Other": {"formula": f"{other[0]} ~ smoke", "kind": other[1]}}
    report = lr.report(f"{main[0]} ~ smoke", births, kind=main[1], exposure="smoke", sensitivity=changed)
    [table] = (table for table in report.document.tables if table.name == "sensitivity")
    assert [table.header[1], *(row.cells[1] for row in table.rows)] == column
