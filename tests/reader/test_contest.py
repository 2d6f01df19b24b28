"""How well compared models predict: the numbers against pROC, and each sentence, cell and curve against them."""

import json
from functools import cache

import numpy as np
import pytest
from drawn import assert_prints, assert_same, style

import logitreport as lr
from logitreport.cli import main
from logitreport.document import Figure, Paragraph

OLD, NEW = lr.example("diabetes"), lr.example("diabetes_test")
SMALL, LARGE = "type ~ glu", "type ~ glu + bmi + ped"
DIFFERENCE = ("estimate", "conf_low", "conf_high", "p_value")
PROC = [0.05179577899, 0.0189857851, 0.08460577289, 0.001974016206]  # roc.test(method = "delong") in the new data


@cache
def model(formula, **options):
    return lr.fit(formula, OLD, **options)


def difference(report, place=0):
    return [report.to_dict()["performance"]["differences"][place][name] for name in DIFFERENCE]


def blocks(report, kind):
    return [each for each in report.document.sections[-1].blocks if isinstance(each, kind)]


def prose(report):
    return " ".join(each.text for each in blocks(report, Paragraph))


def table(report, name):
    return next(each for each in report.document.tables if each.name == name)


def test_new_data_agree_with_proc_and_are_told_truly():
    report = lr.compare(model(SMALL), model(LARGE), validation_data=NEW)
    rows = report.to_dict()["performance"]["models"]
    assert difference(report) == pytest.approx(PROC)
    assert [row["brier"] for row in rows] == pytest.approx([0.1603358024, 0.1452472448])
    assert prose(report) == (
        "The models were applied, unchanged, to the same 332 observations, with 109 events. The AUC of Model 2 was "
        "higher than that of Model 1 (difference 0.052, 95% CI 0.019 to 0.085; p = 0.002)."
    )
    assert table(report, "auc differences").rows[0].cells == ("Model 2 less Model 1", "0.052 (0.019 to 0.085)", "0.002")
    shown, names = table(report, "performance"), ("auc", "brier", "calibration_slope", "calibration_intercept")
    assert shown.header[1:] == ("AUC", "Brier score", "Calibration slope", "Calibration intercept")
    for row, own in zip(shown.rows, rows, strict=True):
        assert_prints(" ".join(row.cells[1:]), [own[name + end] for name in names for end in ("", "_low", "_high")])
    swapped = lr.compare(model(LARGE), model(SMALL), validation_data=NEW)
    assert "Model 2 was lower than that of Model 1 (difference −0.052, 95% CI −0.085 to −0.019" in prose(swapped)


def test_models_that_are_not_nested_are_tested_on_their_own_data():
    report = lr.compare(model(SMALL), model("type ~ bmi + age"))
    assert difference(report) == pytest.approx([-0.02573529412, -0.1093984359, 0.05792784771, 0.5465772724])
    assert "The apparent AUC of Model 2 was not clearly different from that of Model 1" in prose(report)


@pytest.mark.parametrize(
    ("options", "data", "why"),
    [
        ({}, None, "the likelihood-ratio test is the test of the added terms"),
        ({"penalty": "ridge", "strength": 0.1}, None, "A penalized model gives up fit"),
        ({}, OLD[::-1], "not tested here on the data that it was fitted to"),
    ],
)
def test_no_p_where_it_would_mislead(options, data, why):
    report = lr.compare(model(LARGE, **options), model(SMALL), validation_data=data)
    assert difference(report)[3] is None
    assert why in table(report, "auc differences").note
    assert "p" not in table(report, "auc differences").header
    assert ("used to fit Model 1 and Model 2" in prose(report)) == (data is not None)


@pytest.mark.parametrize("seed", range(3))
def test_copies_within_clusters_add_nothing_and_counts_are_copies(seed):
    data = NEW.assign(person=NEW.index, count=np.random.default_rng(seed).integers(1, 4, len(NEW)))
    pair = model(SMALL), model(LARGE)
    twice = lr.compare(*pair, validation_data=data.loc[data.index.repeat(2 + seed)], cluster="person")
    assert difference(twice)[:3] == pytest.approx(PROC[:3], abs=2e-4)
    assert "Intervals allow for the clusters." in table(twice, "auc differences").note
    copied = difference(lr.compare(*pair, validation_data=data.loc[data.index.repeat(data["count"])]))
    assert difference(lr.compare(*pair, validation_data=data, weights="count")) == pytest.approx(copied)
    surveyed = difference(lr.compare(*pair, validation_data=data, survey_weights="count"))
    assert surveyed[0] == pytest.approx(copied[0])
    assert surveyed[1] < copied[1]


def test_saved_and_published_models_share_the_rows_that_all_can_predict(tmp_path):
    model(LARGE).save(tmp_path / "large.json")
    published = lr.from_coefficients({"Intercept": -5.5, "glu": 0.04})
    gaps = NEW.assign(bmi=NEW["bmi"].where(NEW.index >= 10))
    report = lr.compare(published, lr.load(tmp_path / "large.json"), validation_data=gaps)
    expected = difference(lr.compare(model(SMALL), model(LARGE), validation_data=NEW[10:]))
    assert difference(report) == pytest.approx(expected)
    assert "We left out 10 rows without the outcome or a prediction from every model." in prose(report)
    with pytest.raises(lr.InputError, match="Give validation_data"):
        lr.compare(published, model(SMALL))
    with pytest.raises(lr.InputError, match="differ in their outcome"):
        lr.compare(model(SMALL), model("I(bmi > 30) ~ glu"), validation_data=NEW)


def test_the_curves_are_each_models_own_and_differ_without_colour():
    pair = model(SMALL), model(LARGE)
    roc, calibration, benefit = (each.draw().axes[0] for each in blocks(lr.compare(*pair, validation_data=NEW), Figure))
    y = (NEW["type"].str.lower() == "yes").to_numpy()
    for place, own in enumerate(pair):
        alone, risk = own.validate(NEW), own.predict(NEW)["probability"].to_numpy()[:, None]
        assert_same(roc.lines[1 + place].get_xydata(), alone.roc_curve)
        assert_same(calibration.lines[1 + place].get_xydata(), alone.calibration_curve[["x", "y"]])
        assert roc.get_legend().get_texts()[place].get_text() == f"Model {place + 1}, AUC {alone.auc:.3f}"
        at, drawn = benefit.lines[2 + place].get_data()
        assert_same(drawn, ((risk >= at) * np.where(y[:, None], 1, -at / (1 - at))).mean(axis=0))
    assert_same(benefit.lines[0].get_ydata(), y.mean() - (1 - y.mean()) * at / (1 - at))
    assert all(one != two for one, two in zip(style(roc.lines[1]), style(roc.lines[2]), strict=True))


def test_the_command_takes_formulas_plans_and_saved_models(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    OLD.to_csv("old.csv", index=False)
    NEW.to_csv("new.csv", index=False)
    assert main(["compare", SMALL, LARGE, "old.csv"]) == 0
    assert "Model 2 fits better than Model 1" in capsys.readouterr().out
    lr.report(SMALL, "old.csv").save("small.toml")
    model(LARGE).save("large.json")
    assert main(["compare", "small.toml", "large.json", "--validation-data", "new.csv", "-o", "out.json"]) == 0
    row = json.loads((tmp_path / "out.json").read_text())["performance"]["differences"][0]
    assert [row[name] for name in DIFFERENCE] == pytest.approx(PROC)
    for words, message in (
        ([SMALL, LARGE], "Formulas need one data file"),
        (["small.toml", "large.json", "new.csv"], "--validation-data"),
        (["small.toml", "large.json", "--validation-data", "new.csv", "-o", "large.json"], "large.json"),
    ):
        assert main(["compare", *words]) == 2
        assert message in capsys.readouterr().err
