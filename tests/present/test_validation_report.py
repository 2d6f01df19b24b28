"""A model on new data. Constants are from R: glm for the lines, and survey::svyratio for the ratios."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from matplotlib.patches import Rectangle
from scipy import special
from support import ROOT, data_file, near

import logitreport as lr
from logitreport.cli import main
from logitreport.errors import InputError, NotApplicable

TRAIN, TEST = lr.example("diabetes"), lr.example("diabetes_test")
MODEL = lr.fit("type ~ glu + bmi", TRAIN)
LINE = lr.from_coefficients({"Intercept": -1, "x": 1}, outcome="y")


def limits(tested, name):
    return [tested[name + end] for end in ("", "_low", "_high")]


def cells(report, name):
    [table] = (table for table in report.document.tables if table.name == name)
    return {row.cells[0]: row.cells[1:] for row in table.rows}


def prose(report):
    return " ".join(getattr(block, "text", getattr(block, "caption", "")) for block in report.document.blocks())


def drawn(report, name):
    return next(figure for figure in report.document.figures if figure.name == name).draw().axes[0]


def cohort(rows, seed=0, intercept=-1.0, slope=1.0, size=1):
    random = np.random.default_rng(seed)
    x, chance = random.normal(size=rows), random.random(rows)
    frame = pd.DataFrame({"x": x, "y": 1 * (chance < special.expit(intercept + slope * x)), "id": range(rows)})
    return frame.loc[frame.index.repeat(size)]


def codes(tested):
    return [finding.code for finding in tested.findings]


@pytest.mark.parametrize(
    ("options", "ratio", "brier"),
    [
        ({}, [1.0204153811, 0.8971786509, 1.1605799457], [0.1538967697, 0.1323380279, 0.1789675735]),
        ({"cluster": "g"}, [1.0204153811, 0.8995818098, 1.1574795517], [0.1538967697, 0.1325014782, 0.1787468039]),
        (
            {"cluster": "g", "survey_weights": "w"},
            [1.0074824382, 0.8681188414, 1.1692187923],
            [0.1561097578, 0.1336459993, 0.1823493155],
        ),
    ],
)
def test_ratios_and_their_limits_are_those_of_r(options, ratio, brier):
    tested = MODEL.validate(TEST.assign(g=np.arange(332) // 4, w=1 + np.arange(332) % 3), **options)
    assert limits(tested, "observed_expected") == near(ratio)
    assert limits(tested, "brier") == near(brier)
    report = tested.report()
    assert cells(report, "performance")["Observed/expected ratio"] == ("{:.3f} ({:.3f} to {:.3f})".format(*ratio),)
    assert "the Brier score {:.3f} (95% CI {:.3f} to {:.3f})".format(*brier) in prose(report)
    assert ("allowed for clustering" in prose(report)) == (list(options) == ["cluster"])
    assert ("Estimates were weighted" in prose(report)) == ("survey_weights" in options)


def test_intervals_and_the_band_cover_a_true_model():
    hits = []
    for seed in range(100):
        tested = LINE.validate(cohort(400, seed))
        band = tested.calibration_curve.iloc[[0, 15, 30, 59]]
        ratio = tested.observed_expected_low < 1 < tested.observed_expected_high
        hits.append([ratio, *band["x"].between(band["conf_low"], band["conf_high"])])
    assert np.min(np.mean(hits, axis=0)) >= 0.88
    assert np.mean(hits) < 0.985


def test_copies_of_a_person_add_nothing_to_the_band():
    once, copied = LINE.validate(cohort(400)), LINE.validate(cohort(400, size=4), cluster="id")
    widths = [(own.calibration_curve["conf_high"] - own.calibration_curve["conf_low"]).mean() for own in (once, copied)]
    assert widths[1] == pytest.approx(widths[0], rel=0.1)


def test_the_band_is_drawn_where_it_is():
    tested = MODEL.validate(TEST)
    corners = {tuple(point) for point in drawn(tested.report(), "calibration").collections[0].get_paths()[0].vertices}
    curve = tested.calibration_curve
    assert corners == {(row.x, end) for row in curve.itertuples() for end in (row.conf_low, row.conf_high)}


@pytest.mark.parametrize(
    ("refit", "line"), [("intercept", (0.04285076856, 1)), ("slope", (0.05329758017, 1.0156010798))]
)
def test_an_update_is_that_of_r_and_survives_saving(refit, line, tmp_path):
    updated = MODEL.update(TEST, refit=refit)
    assert (updated.intercept, updated.slope) == near(line)
    updated.save(tmp_path / "new.json")
    loaded = lr.load(tmp_path / "new.json")
    predicted, old = loaded.predict(TEST), special.logit(MODEL.predict(TEST)["probability"])
    assert list(predicted["probability"]) == near(list(special.expit(line[0] + line[1] * old)))
    assert predicted["conf_low"].isna().all()
    assert "had since been updated" in prose(loaded.validate(TEST).report())
    report, brier = updated.report(), np.mean((predicted["probability"] - (TEST["type"] == "Yes")) ** 2)
    assert cells(report, "update")["Brier score"] == ("0.154 (0.132 to 0.179)", f"{brier:.3f}")
    assert cells(report, "update")["Calibration intercept"][1] == "0.000"
    assert f"adding {line[0]:.5f} to the intercept" in prose(report)
    assert f"was 0.154 before it and {brier:.3f} after it" in prose(report)
    assert [float(x) for x in cells(report, "coefficients")["glu"]] == near(
        [MODEL.coefficients()["estimate"][1] * each for each in (1, line[1])], 1e-4
    )
    assert "apparent" in repr(updated)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"kind": "probit", "select": "backward"},
        {"penalty": "lasso", "holdout": 0.2},
        {"cluster": "g", "subset": "age > 22"},
        {"cluster": "g", "survey_weights": "w"},
        {"weights": "w"},
        {"impute": 3},
    ],
)
def test_the_option_updates_as_the_method_does(options):
    train, test = (own.assign(g=own.index // 4, w=1 + own.index % 3) for own in (TRAIN, TEST))
    train["bmi"] = train["bmi"].mask(train.index % 9 == 0)
    model = lr.fit("type ~ glu + bmi + bp", train, validation_data=test, update="slope", bootstrap=0, **options)
    apart = model.update(test, refit="slope", subset=options.get("subset"))
    assert model.updated().to_json() == apart.to_json()
    report = model.report()
    assert cells(report, "update") == cells(apart.report(), "update")
    assert cells(report, "samples") == cells(apart.report(), "samples")
    assert "The coefficients before" in str(report)
    assert model.report(update="intercept").to_dict()["validation"]["update"]["slope"] == 1


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ x", {"validation_data": None}, "no effect without 'validation_data'"),
        ("y ~ x", {"design": "case-control"}, "cannot be combined with 'design'"),
        ("y ~ x", {"kind": "modified-poisson"}, "cannot be combined with kind="),
        ("y ~ x + (1 | id)", {}, "cannot be combined with the random intercept"),
        ("y ~ x - 1", {}, "no intercept to update"),
        ("y ~ x", {"validation_data": cohort(500, slope=-1)}, "reverse every effect"),
    ],
)
def test_the_option_is_refused_by_name(formula, options, words):
    with pytest.raises(InputError, match=words) as caught:
        lr.fit(formula, cohort(300), **{"validation_data": cohort(300, 1), "update": "slope", **options})
    assert re.search("'update'|'validation_data'", str(caught.value))


def test_a_model_with_validation_data_has_the_findings_of_a_validation():
    def findings(data):
        return {own.code: own for own in lr.fit("y ~ x", cohort(1000), validation_data=data).findings}

    assert not {"few-validation-events", "same-data", "many-excluded"} & set(findings(cohort(1000, 1)))
    assert "few-validation-events" in findings(cohort(200, 1))
    assert "same-data" in findings(cohort(1000))
    for data, refit in ((cohort(1000, 1, intercept=0), "intercept"), (cohort(1000, 1, slope=0.4), "slope")):
        assert [str(own) for own in findings(data)["poor-calibration"].remedies] == [f"update='{refit}'"]


def test_a_linear_model_is_validated_and_updated():
    model = lr.fit("bmi ~ skin + glu", TRAIN, kind="linear")
    predicted = model.predict(TEST).iloc[:, 0]
    slope, intercept = np.polyfit(predicted, TEST["bmi"], 1)
    updated = model.update(TEST, refit="slope")
    assert (updated.intercept, updated.slope) == near((intercept, slope))
    squares = np.sum((TEST["bmi"] - intercept - slope * predicted) ** 2)
    assert json.loads(updated.to_json())["residual_sd"] == near(np.sqrt(squares / 330))
    report = updated.report()
    explained = 1 - np.mean((TEST["bmi"] - predicted) ** 2) / TEST["bmi"].var(ddof=0)
    assert f"R² was {explained:.3f} (" in prose(report)
    assert cells(report, "samples")["bmi, mean (SD)"] == tuple(
        f"{own['bmi'].mean():.2f} ({own['bmi'].std():.2f})" for own in (TRAIN, TEST)
    )
    x, y = drawn(report, "calibration").lines[0].get_data()
    assert [x @ y, len(x)] == near([predicted @ TEST["bmi"], 332])


def test_the_samples_are_side_by_side_and_every_row_is_accounted_for(tmp_path):
    lr.fit("type ~ glu + I(age > 30)", TRAIN).save(tmp_path / "model.json")
    data = TEST.assign(glu=TEST["glu"].mask(TEST.index < 50))
    tested = lr.load(tmp_path / "model.json").validate(data, subset="npreg > 0")
    report, eligible = tested.report(rows_are="women"), data.query("npreg > 0")
    used = eligible.dropna()
    table, lost = cells(report, "samples"), len(eligible) - len(used)
    assert table["Women"] == ("200", str(len(used)))
    assert table["Events"] == ("68 (34.0%)", f"{sum(used['type'] == 'Yes')} ({np.mean(used['type'] == 'Yes'):.1%})")
    assert table["yes"] == tuple(f"{np.mean(own['age'] > 30):.1%}" for own in (TRAIN, used))
    for cell, own in zip(table["glu"], (TRAIN, used), strict=True):
        assert list(map(float, re.findall(r"[\d.]+", cell))) == pytest.approx(
            list(own["glu"].quantile([0.5, 0.25, 0.75])), abs=0.5
        )
    assert (
        f"Of 332 rows read, we left out {332 - len(eligible)} that did not meet the condition npreg > 0 and {lost} "
        f"that had a missing value. Values were missing for glu ({lost})."
    ) in prose(report)
    assert "many-excluded" in codes(tested)


def test_a_saved_model_withholds_small_counts():
    rows = cohort(60).assign(rare=["a"] * 51 + ["b"] * 9, common=["a", "b"] * 30)
    saved = json.loads(lr.fit("y ~ rare + common", rows).to_json())["development"]
    assert (saved["n"], saved["events"], saved["shares"]) == (60, rows["y"].sum(), {"common": [0.5, 0.5]})
    assert json.loads(lr.fit("y ~ x", rows[:20]).to_json())["development"]["events"] is None


def test_a_published_range_is_not_shown_as_quartiles():
    model = lr.from_coefficients({"Intercept": -1, "x": 1}, outcome="y", ranges={"x": (-2, 2)})
    table = cells(model.validate(rows := cohort(300)).report(), "samples")
    assert table["x"][0] == table["Events"][0] == "–"
    assert table["Outside the model's range, −2 to 2"] == ("", str(sum(rows["x"].abs() > 2)))


@pytest.mark.parametrize(("events", "others", "few"), [(99, 300, True), (100, 100, False), (300, 99, True)])
def test_too_few_events(events, others, few):
    rows = cohort(2000)
    tested = LINE.validate(pd.concat([rows.query("y == 1")[:events], rows.query("y == 0")[:others]]))
    assert ("few-validation-events" in codes(tested)) == few
    assert (f"have {events} events and {others} non-events" in repr(tested.findings)) == few


def test_other_findings():
    assert codes(LINE.validate(cohort(1000))) == []
    [finding] = LINE.validate(cohort(1000, intercept=0)).findings
    assert "too low on average" in finding.message
    assert "model.update" in finding.advice
    assert "no-discrimination" in codes(LINE.validate(cohort(1000, slope=-1)))
    assert "same-data" in codes(MODEL.validate(TRAIN))
    assert "same-data" in codes(MODEL.update(TEST).validate(TEST))
    assert "same-data" not in codes(MODEL.update(TEST).validate(TEST[1:]))


def test_a_binary_mixed_model_is_validated_by_its_average_over_the_groups():
    visits = lr.example("respiratory")
    model, new = lr.fit("outcome ~ treat + age + (1 | patient)", visits[:300]), visits[300:]
    b, (sd,) = model.coefficients()["estimate"], model.random_effects()["sd"]
    eta = b[0] + b[1] * (new["treat"] == model.coefficients()["level"][1]) + b[2] * new["age"]
    nodes, weights = np.polynomial.hermite_e.hermegauss(80)
    risk = special.expit(np.add.outer(eta.to_numpy(), sd * nodes)) @ weights / weights.sum()
    tested, event = model.validate(new), new["outcome"] == model.report().to_dict()["model"]["event"]
    assert (tested.observed_expected, tested.brier) == near((event.sum() / risk.sum(), np.mean((event - risk) ** 2)))
    assert "averaging over its random intercepts" in prose(tested.report())
    assert tested.design == "clusters"


def test_one_centre_is_no_clustering():
    tested = MODEL.validate(TEST.assign(centre="A"), cluster="centre")
    assert (tested.design, tested.brier_low) == (None, near(0.1323380279))


def test_updates_that_are_refused():
    with pytest.raises(InputError, match="reverse every effect"):
        LINE.update(cohort(500, slope=-1), refit="slope")
    with pytest.raises(InputError, match="not 'all'"):
        LINE.update(cohort(500), refit="all")
    with pytest.raises(NotApplicable, match="offset"):
        lr.fit("type ~ glu + offset(ped)", TRAIN).update(TEST, refit="slope")
    with pytest.raises(NotApplicable, match="no intercept"):
        lr.fit("type ~ glu - 1", TRAIN).update(TEST)


@pytest.mark.parametrize("layout", ["report", "manuscript"])
def test_what_is_cited_exists(layout):
    report = MODEL.update(TEST).report(layout=layout)
    numbers = {each.number for each in (*report.document.tables, *report.document.figures)}
    cited = set(re.findall(r"(?:Table|Figure) S?\d+", prose(report)))
    assert len(cited) == 9
    assert cited <= numbers


def test_the_command_takes_the_manuals_equation(tmp_path, capsys):
    manual = (ROOT / "docs/prediction.md").read_text(encoding="utf-8")
    (file := tmp_path / "published.toml").write_text(re.search("```toml\n(.*?)```", manual, re.DOTALL)[1])
    outputs = [tmp_path / f"report.{suffix}" for suffix in ("json", "html", "pdf", "docx", "xlsx")]
    words = ["validate", str(file), str(data_file("pima_test.csv")), "--save", str(tmp_path / "new.json")]
    assert main(words) == 2
    assert "Add --update" in capsys.readouterr().err
    assert main([*words, "--update", "intercept", *(f"--output={path}" for path in outputs)]) == 0
    expected = special.expit(-9.5 + 0.03 * TEST["glu"] + 0.08 * TEST["bmi"] + 0.9 * (TEST["age"] > 30)).sum()
    assert json.loads(outputs[0].read_text("utf-8"))["validation"]["external"]["observed_expected"] == near(
        109 / expected
    )
    assert lr.load(tmp_path / "new.json").predict(TEST)["probability"].sum() == near(109)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('formula = "y ~ x"', "is a plan"),
        ("[coefficient]\nx = 1", "no key 'coefficient'"),
        ('[coefficients]\nIntercept = 1\noutcome = "y"', "move it above"),
        ("coefficients = 1", "needs a table"),
        ("", "has no coefficients"),
        pytest.param("#" * 1_000_001, "over the limit of 1 MB", id="too long"),
    ],
)
def test_a_faulty_equation_is_refused(text, words, tmp_path):
    (tmp_path / "model.toml").write_text(text)
    with pytest.raises(InputError, match=words):
        lr.load(tmp_path / "model.toml")


def test_the_flow_has_no_empty_box_where_no_row_was_lost():
    model = lr.fit("type ~ glu", lr.example("diabetes"))
    figures = model.validate(lr.example("diabetes")).report().document.figures
    (ax,) = next(figure for figure in figures if figure.name == "flow").draw().axes
    assert sum(isinstance(patch, Rectangle) for patch in ax.patches) == 2
