"""Cutoffs of one marker, against pROC, R's survey package, counts of the rows and simulated truth."""

import re

import numpy as np
import pandas as pd
import pytest
from drawn import Plot
from scipy.stats import norm
from support import ROOT, data_file, near

import logitreport as lr
from logitreport.stats.cutpoints import printable

COUNTS = ["true_positive", "false_positive", "true_negative", "false_negative"]
WOMEN, OTHERS, LIVER = (pd.read_csv(data_file(name)) for name in ("pima_train.csv", "pima_test.csv", "pbc.csv"))


def counted(y, positive):
    y, positive = np.asarray(y, bool), np.asarray(positive)
    return [(y & positive).sum(), (~y & positive).sum(), (~y & ~positive).sum(), (y & ~positive).sum()]


@pytest.mark.parametrize(
    ("columns", "direction", "auc", "cutoffs", "counts", "limits"),
    [  # pROC: ci.auc; coords, whose thresholds are 123.5, 102.5, 3.315 and 3.945; ci.coords of the best threshold
        (
            (WOMEN["type"], WOMEN["glu"]),
            "higher",
            [0.7226985878, 0.7889928699, 0.8552871519],
            [124, 103],
            [[53, 38, 94, 15], [62, 80, 52, 6]],
            pytest.approx([114.5, 142.5], abs=2.5),
        ),
        (
            (LIVER["died"], LIVER["albumin"]),
            "lower",
            [0.5882495924, 0.6437151074, 0.6991806224],
            [3.31, 3.94],
            [[71, 49, 208, 90], [145, 215, 42, 16]],
            pytest.approx([3.235, 3.565], abs=0.03),
        ),
    ],
)
def test_cutoffs_are_those_of_proc(columns, direction, auc, cutoffs, counts, limits):
    result = lr.roc(*columns, required_sensitivity=0.9, bootstrap=1000)
    assert (result.direction, result.chosen["cutoff"].tolist()) == (direction, cutoffs)
    assert [result.auc.conf_low, result.auc.estimate, result.auc.conf_high] == near(auc)
    assert result.chosen[COUNTS].to_numpy().tolist() == counts
    assert result.chosen.loc[0, ["cutoff_low", "cutoff_high"]].tolist() == limits


def test_intervals_are_wilsons_and_simels():
    row = lr.roc(WOMEN["type"], WOMEN["glu"]).chosen.iloc[0]
    assert [row.sensitivity_low, row.sensitivity_high] == near([0.6674326123, 0.8615098761])  # prop.test
    assert [row.ppv, row.npv] == near([0.5824175824, 0.8623853211])
    for name, a, b in (("lr_positive", 53, 38), ("lr_negative", 15, 94)):
        reach = norm.ppf(0.975) * np.sqrt(1 / a - 1 / 68 + 1 / b - 1 / 132) * np.array([0, -1, 1])
        assert row[[name, f"{name}_low", f"{name}_high"]].tolist() == near(a / 68 / (b / 132) * np.exp(reach))
    found, missed = 68 * row.sensitivity_corrected, 132 * (1 - row.specificity_corrected)
    assert [row.ppv_corrected, row.lr_positive_corrected] == near([found / (found + missed), found / missed * 132 / 68])


def test_a_clustered_likelihood_ratio_is_that_of_the_survey_package():
    visits = pd.read_csv(data_file("respiratory.csv"))
    result = lr.roc(visits["outcome"], visits["age"], cluster=visits["patient"], direction="lower", cutoffs=30)
    assert result.others.loc[0, ["lr_positive", "lr_positive_low", "lr_positive_high"]].tolist() == near(
        [1.2143981117, 0.8732918894, 1.6887398035]
    )


@pytest.mark.parametrize("seed", range(12))
def test_a_printed_cutoff_classes_the_rows_as_stated(seed):
    rng = np.random.default_rng(seed)
    y = rng.random(80) < 0.4
    x = (rng.normal(1.5 * y) * rng.choice([-1, 1]) + rng.choice([0, 1000])) * 10.0 ** rng.integers(-6, 7)
    result = lr.roc(y, x.round(8) if seed % 2 else x, required_sensitivity=0.8, bootstrap=0)
    x, tables = x.round(8) if seed % 2 else x, result.report().document.tables
    texts = [row.cells[0] for table in tables for row in table.rows if " or " in row.cells[0]]
    rows = pd.concat([result.chosen, result.others])
    for text, counts in zip(texts, rows[COUNTS].to_numpy().tolist(), strict=True):
        number, _, side = text.split()[-3:]
        cutoff = float(number.replace("−", "-").replace(",", ""))
        assert counted(y, x >= cutoff if side == "more" else x <= cutoff) == counts
    sign = 1 if result.direction == "higher" else -1
    every = np.array([[(sign * x >= c)[y].mean(), (sign * x < c)[~y].mean()] for c in sign * x])
    assert result.chosen.loc[0, ["sensitivity", "specificity"]].sum() == near(every.sum(axis=1).max())
    assert result.chosen.loc[1, "specificity"] == near(every[every[:, 0] >= 0.8, 1].max())


def test_a_long_value_is_shortened_only_so_far():
    values = np.array([0.1, 0.312341, 0.312349, 0.5123456, 123456.0])
    assert [printable(values, place) for place in range(5)] == [0.1, 0.3123, 0.312349, 0.5123, 123456]


def test_correction_brings_the_figures_close_to_the_truth():
    rng, errors = np.random.default_rng(0), []
    for _ in range(60):
        y = rng.random(150) < 0.35
        row = lr.roc(y, rng.normal(1.0 * y), direction="higher", bootstrap=40, cutoffs=0).chosen.iloc[0]
        truth = norm.sf(row.cutoff - 1) + norm.cdf(row.cutoff)
        errors.append([row[f"sensitivity{end}"] + row[f"specificity{end}"] - truth for end in ("", "_corrected")])
    before, after = np.mean(errors, axis=0)
    assert before > 0.05
    assert abs(after) < before / 2


def test_many_values_give_a_narrow_interval_about_the_true_cutoff():
    rng = np.random.default_rng(1)
    y = rng.random(50_000) < 0.3
    chosen = lr.roc(y, rng.normal(1.0 * y), required_sensitivity=0.9).chosen
    truth = np.array([0.5, 1 - norm.ppf(0.9)])
    assert ((chosen["cutoff_low"] < truth) & (truth < chosen["cutoff_high"])).all()
    assert (chosen["cutoff_high"] - chosen["cutoff_low"] < [0.35, 0.08]).all()


@pytest.mark.parametrize("options", [{}, {"cluster": "age"}, {"survey_weights": "bmi"}, {"weights": "npreg"}])
def test_a_model_in_any_row_order_gives_what_the_columns_do(options):
    mixed = WOMEN.sample(frac=1, random_state=1)
    own = lr.roc(WOMEN["type"], WOMEN["glu"], **{role: WOMEN[name] for role, name in options.items()})
    pd.testing.assert_frame_equal(lr.fit("type ~ glu", mixed, **options).marker_cutoffs().chosen, own.chosen)


@pytest.mark.parametrize("term", ["log(glu)", "I(1 / glu)", "scale(glu)", "glu + (1 | age)"])
def test_a_transform_keeps_the_markers_units_in_new_data_too(term):
    result = lr.fit(f"type ~ {term}", WOMEN, validation_data=OTHERS, bootstrap=0).marker_cutoffs()
    assert (result.direction, result.chosen["cutoff"].tolist()) == ("higher", [124])
    assert result.new_data[COUNTS].iloc[0].tolist() == counted(OTHERS["type"] == "Yes", OTHERS["glu"] >= 124)


def test_a_holdout_has_the_rest_of_the_rows():
    result = lr.fit("died ~ albumin", LIVER, holdout=0.3).marker_cutoffs()
    both = result.chosen[COUNTS].iloc[0] + result.new_data[COUNTS].iloc[0]
    assert both.tolist() == counted(LIVER["died"], LIVER["albumin"] <= result.chosen["cutoff"][0])


def test_the_seed_is_followed_and_no_bootstrap_is_said():
    model = lr.fit("type ~ glu", WOMEN)
    first, second = (model.report(seed=seed).to_dict()["marker"]["chosen"][0] for seed in (1, 2))
    assert first["sensitivity_corrected"] != second["sensitivity_corrected"]
    text = " ".join(str(model.report(bootstrap=0, sections="marker")).split())
    assert "These figures are optimistic, as the cutoff was chosen on the same data." in text
    assert "Corrected" not in text


@pytest.mark.parametrize("options", [{}, {"aim": "prediction"}, {"holdout": 0.3}])
def test_the_default_report_has_the_part(options):
    assert "marker" in [table.name for table in lr.report("type ~ glu", WOMEN, bootstrap=0, **options).document.tables]


def test_a_curve_that_turns_says_so():
    text = " ".join(str(lr.report("type ~ I((glu - 120)^2)", WOMEN, sections="marker")).split())
    assert "No cutoff of glu is given, as the fitted curve turns" in text


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("died ~ albumin + age", {}),
        ("died ~ sex", {}),
        ("died ~ I(albumin > 3)", {}),
        ("died ~ I((albumin - 3.5)^2)", {}),
        ("died ~ copper", {"impute": 2}),
        ("age ~ albumin", {"kind": "linear"}),
    ],
)
def test_required_sensitivity_is_refused_for_any_other_model(formula, options):
    with pytest.raises(lr.InputError, match="required_sensitivity"):
        lr.fit(formula, LIVER, required_sensitivity=0.9, **options)


def test_few_clusters_get_a_caution():
    assert "With only 8 clusters" in str(lr.roc(WOMEN["type"], WOMEN["glu"], cluster=np.arange(200) % 8))


def test_gaps_and_an_outcome_in_words():
    result = lr.roc(["ill", "well", None, "ill", "well", "ill"], [5, 1, 3, None, 2, 4], event="ill")
    assert (result.n, result.excluded, result.chosen["cutoff"][0]) == (4, 2, 4)
    assert "Positive likelihood ratio ∞" in " ".join(repr(result).split())
    assert "<iframe" in result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "options", "words"),
    [
        (([0, 1, 1], [1, 2]), {}, "'outcome' has 3, 'marker' has 2"),
        ((WOMEN["type"], WOMEN["glu"][::-1]), {}, "different indexes"),
        ((WOMEN["type"], "glu"), {}, "one column of values"),
        (([0, 1, 0], ["a", "b", "c"]), {}, "holds categories"),
        (([0, 1, 0, 1], [2.5] * 4), {}, "'marker'"),
        ((WOMEN["type"], WOMEN["glu"].replace(100, 999)), {}, "code for missing"),
        (([0, 0, 1, 1], [1, 2, 3, 4]), {"direction": "lower"}, "better than chance"),
        (([0, 0, 1, 1], [1, 2, 3, 4]), {"direction": ">"}, "'higher' or 'lower'"),
        (([0, 0, 1, 1], [1, 2, 3, 4]), {"cluster": [1] * 4}, "too few groups"),
        (([0, 0, 1, 1], [1, 2, 3, 4]), {"cutoffs": "high"}, "'cutoffs' must be"),
    ],
)
def test_refusals(arguments, options, words):
    with pytest.raises(lr.InputError, match=words):
        lr.roc(*arguments, **options)


def test_the_figure_marks_each_cutoff_where_it_lies():
    plot = Plot(lr.roc(WOMEN["type"], WOMEN["glu"], required_sensitivity=0.9).plot())
    marked = {name: line.get_xydata()[0].tolist() for name, line in plot.legend().items()}
    assert marked == {
        "124 or more (Youden)": near([38 / 132, 53 / 68]),
        "103 or more (for 90%)": near([80 / 132, 62 / 68]),
    }
    assert plot.ax.texts
    for text in plot.ax.texts:
        tp, fp, _, _ = counted(WOMEN["type"] == "Yes", WOMEN["glu"] >= float(text.get_text()))
        assert text.get_position() == pytest.approx((fp / 132, tp / 68), abs=0.02)


def test_the_manuals_example(tmp_path, monkeypatch):
    manual, names = (ROOT / "docs/markers.md").read_text(encoding="utf-8"), {}
    code, printed = re.findall("```(?:python|text)\n(.*?)\n```", manual, re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec(code, names)
    assert " ".join(printed.split()) in " ".join(str(names["result"]).split())


@pytest.mark.parametrize("outcome", [[0, 1, 2] * 10, list(range(30)), list("abc") * 10])
def test_an_outcome_of_many_values_is_not_advised_another_model(outcome):
    with pytest.raises(lr.InputError, match="a ROC curve needs two"):
        lr.roc(outcome, range(30))
