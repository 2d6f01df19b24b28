"""Leaving out each group, pooling over groups, and performance in subgroups."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from drawn import assert_prints, assert_same
from scipy import special, stats

import logitreport as lr
from logitreport.data.read import read
from logitreport.document import Figure, Paragraph
from logitreport.models.study import fit_study
from logitreport.options import DEFAULTS
from logitreport.stats.meta_analysis import meta_analysis
from logitreport.stats.transport import left_out_in_turn

SHOWN = ("auc", "calibration_slope", "calibration_intercept", "observed_expected")
PARTS = "by-group,subgroup-performance"


def colon():
    data = pd.read_csv(Path(__file__).parents[2] / "notebooks" / "data" / "colon.csv")
    return data.assign(centre=np.arange(len(data)) // 160)


def centres(seed=0, shift=0.0, size=150, count=5):
    generator = np.random.default_rng(seed)
    centre = np.repeat(np.arange(count), size)
    x, z, noise = generator.normal(size=(3, len(centre)))
    y = generator.random(len(x)) < special.expit(x + 0.5 * z + shift * (centre - 2))
    names, sex = [f"C{each}" for each in centre], generator.choice(["female", "male"], len(x))
    return pd.DataFrame({"y": y.astype(int), "x": x, "z": z, "noise": noise, "sex": sex, "centre": names})


def by_centre(data, formula="y ~ x + z", **options):
    return lr.fit(formula, data, **{"validate_by": "centre", "bootstrap": 0, "sections": PARTS, **options})


def blocks(model, kind):
    return [each for section in model.report().document.sections for each in section.blocks if isinstance(each, kind)]


def prose(model):
    return " ".join(each.text for each in blocks(model, Paragraph))


def table(model, name):
    return next(each for each in model.report().document.tables if each.name == name)


def limits(row, name):
    return [row[name], row[f"{name}_low"], row[f"{name}_high"]]


def test_the_bcg_trials_pool_as_in_metafor():
    """metafor 3.8.1 on dat.bcg: rma(measure = "RR", test = "knha")."""
    a = np.array([4, 6, 3, 62, 33, 180, 8, 505, 29, 17, 186, 5, 27])
    b = np.array([119, 300, 228, 13536, 5036, 1361, 2537, 87886, 7470, 1699, 50448, 2493, 16886])
    c = np.array([11, 29, 11, 248, 47, 372, 10, 499, 45, 65, 141, 3, 29])
    d = np.array([128, 274, 209, 12619, 5761, 1079, 619, 87892, 7232, 1600, 27197, 2338, 17825])
    errors = np.sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))
    pooled = meta_analysis(np.log(a / (a + b) * (c + d) / c), errors, 0.95)
    seen = [pooled.estimate, pooled.tau**2, pooled.conf_low, pooled.conf_high]
    assert seen == pytest.approx([-0.71453235, 0.31324333, -1.10844372, -0.32062097], abs=1e-6)
    assert pooled.p_value == pytest.approx(stats.chi2.sf(152.233, 12), rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_equal_errors_pool_to_the_t_interval(seed):
    values = np.random.default_rng(seed).normal(size=4 + seed)
    pooled = meta_analysis(values, np.full(len(values), 0.05), 0.9)
    assert [pooled.conf_low, pooled.conf_high] == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval(0.9))
    assert pooled.tau**2 == pytest.approx(values.var(ddof=1) - 0.05**2)
    assert np.isnan(pooled.prediction_low) == (len(values) < 5)
    assert meta_analysis(values[:2], np.ones(2), 0.9) is None


def test_each_centre_and_the_pool_agree_with_r():
    """glm, splines::ns with its knots learnt again, pROC on predictions to 11 digits, and REML by optimize."""
    result = by_centre(colon(), "died ~ age + ns(nodes, 3) + obstruct").validation_by_group()
    expected = {
        "auc": [0.70821018, 0.61102941, 0.69152263, 0.63102103, 0.71487062, 0.64056765],
        "calibration_slope": [1.33680258, 0.59217524, 1.07197564, 0.61577051, 1.73443839, 0.80893087],
        "calibration_intercept": [0.35727109, -0.21403210, 0.22211132, -0.23596073, -0.10840140, -0.01339752],
        "observed_expected": [1.17140660, 0.89953843, 1.10708228, 0.89180047, 0.94701452, 0.99431305],
    }
    for name, values in expected.items():
        assert result.groups[name].tolist() == pytest.approx(values, abs=1e-5)
    pooled = result.pooled.set_index("measure").loc[:, "estimate":"prediction_high"]
    assert pooled.loc["auc"].tolist() == pytest.approx([0.667014, 0.618002, 0.712661, 0.607664, 0.721500], abs=1e-5)
    assert pooled.iloc[1].tolist() == pytest.approx([0.958264, 0.519159, 1.397368, 0.061184, 1.855344], abs=1e-4)
    assert pooled.iloc[2].tolist() == pytest.approx([0.002267, -0.254541, 0.259075, -0.556460, 0.560995], abs=1e-4)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x + z + noise + sex", {"select": "backward"}),
        ("y ~ x + z + noise", {"penalty": "lasso"}),
        ("y ~ x + z", {"impute": 2}),
        ("y ~ x + z", {"weights": "count"}),
        ("y ~ x + z", {"survey_weights": "count"}),
        ("y ~ x + z", {"cluster": "pair"}),
        ("z ~ x + y", {"kind": "linear"}),
    ],
)
def test_a_group_is_an_external_validation_of_the_rest(formula, options):
    data = centres(1, count=3).assign(count=lambda d: 1 + d.index % 3, pair=lambda d: d.index // 2)
    data.loc[::9, "z"] = np.nan
    own = by_centre(data, formula, **options).validation_by_group().groups.iloc[1]
    alone = lr.fit(formula, data[data["centre"] != "C1"], **options).validate(data[data["centre"] == "C1"])
    assert own["n"] == alone.n
    assert own["calibration_slope"] == pytest.approx(alone.calibration_slope, rel=1e-5)
    assert limits(own, "calibration_intercept") == pytest.approx(limits(alone, "calibration_intercept"), abs=5e-3)


def test_centres_that_are_the_random_intercepts_have_intervals_of_their_own():
    groups = by_centre(centres(shift=0.4), "y ~ x + (1 | centre)").validation_by_group().groups
    plain = by_centre(centres(shift=0.4), "y ~ x").validation_by_group().groups
    assert groups["auc_low"].tolist() == pytest.approx(plain["auc_low"].tolist())


def test_the_column_stays_out_of_a_dot():
    assert by_centre(centres(), "y ~ .").to_json() == by_centre(centres(), "y ~ x + z + noise + sex").to_json()


def test_awkward_groups_are_said():
    data = centres().assign(ward="a")
    data.loc[data["centre"] == "C0", "y"] = 0
    data.loc[150:169, "ward"] = "b"
    data.loc[150:169, "sex"] = "other"
    data.loc[740:, "centre"] = None
    model = by_centre(data, "y ~ x + ward + sex", reference={"sex": "male"})
    groups = model.validation_by_group().groups
    assert groups["n"].tolist() == [150, 130, 150, 150, 140]
    assert groups["auc"].isna().tolist() == [True, False, False, False, False]
    assert "We left out of this analysis 10 observations whose group was not recorded." in prose(model)
    assert "No prediction could be made for 20 observations with predictor values found in no other" in prose(model)
    assert "Without the group “C1”, ward did not vary, and had no part in that model." in prose(model)
    assert "The pooled AUC, from 4 of the groups, was" in prose(model)
    assert "Most measures are undefined for “C0”, where every outcome is the same." in table(model, "by-group").note


@pytest.mark.parametrize(("size", "pooled"), [(9, 4), (10, 5)])
def test_a_tiny_group_is_shown_but_not_pooled(size, pooled):
    model = by_centre(centres()[: 600 + size], "z ~ x", kind="linear")
    assert set(model.validation_by_group().pooled["groups"]) == {pooled}
    assert ("There are no intervals for “C4”" in table(model, "by-group").note) == (size < 10)


def test_a_group_that_cannot_be_tested_is_a_finding():
    data = centres(count=4).assign(ward=lambda d: np.where(d["centre"] == "C3", "own", d["sex"]))
    (finding,) = (each for each in by_centre(data, "y ~ x + ward").findings if each.code == "untested-groups")
    assert "could not be tested on C3." in finding.message


@pytest.mark.parametrize(("shift", "size", "raised"), [(0, 150, False), (0.6, 150, True), (0.1, 4000, False)])
def test_variation_must_be_clear_and_large_to_be_a_finding(shift, size, raised):
    model = by_centre(centres(shift=shift, size=size))
    assert (model.validation_by_group().pooled["p_value"].min() < 0.05) == bool(shift)
    assert ("varying-performance" in [each.code for each in model.findings]) == raised


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x + centre", {}, "which is in the formula"),
        ("y ~ x", {"validate_by": "noise"}, "2 to 100 groups, and the rows analysed have 750"),
        ("y ~ x", {"subset": "centre == 'C1'"}, "the rows analysed have 1"),
        ("y ~ x", {"validate_by": "center"}, "In the option 'validate_by'"),
        ("y ~ x", {"cluster": "seat"}, "divides rows that share 'seat'"),
        ("y ~ x", {"subgroups": "noise"}, "Divide it into groups"),
        ("y ~ x", {"subgroups": "y"}, "made from the outcome"),
        ("y ~ x", {"subgroups": "sex", "validation_data": centres().drop(columns="sex")}, "In validation_data"),
    ],
)
def test_refusals(formula, options, message):
    with pytest.raises(lr.InputError, match=message):
        by_centre(centres().assign(seat=lambda d: d.index % 50), formula, **options)


def test_progress_counts_the_groups():
    options, calls = DEFAULTS.changed(validate_by="centre"), []
    left_out_in_turn(fit_study("y ~ x", read(centres(count=3), options), options), lambda *call: calls.append(call))
    assert calls == [(done, 3, "group") for done in range(4)]


def test_the_table_text_and_forests_show_the_numbers():
    model = by_centre(centres(shift=0.3), select="backward")
    result, rows, text = model.validation_by_group(), table(model, "by-group").rows, prose(model)
    pooled = result.pooled.set_index("measure")
    for row, (_, own) in zip(rows, result.groups.iterrows(), strict=False):
        assert row.cells[0] == own["group"]
        assert_prints(" ".join(row.cells[1:]), [own["n"], own["events"], *(x for n in SHOWN for x in limits(own, n))])
    assert [row.cells[0] for row in rows[5:]] == ["Pooled", "95% prediction interval", "p for heterogeneity"]
    assert_prints(" ".join(rows[5].cells[1:]), pooled.loc[:, "estimate":"conf_high"].to_numpy().ravel())
    assert_prints(" ".join(rows[6].cells[1:]), pooled[["prediction_low", "prediction_high"]].to_numpy().ravel())
    assert_prints(rows[7].cells[3], [pooled.loc["auc", "p_value"]])
    assert "Each of the 5 groups defined by centre was left out in turn" in text
    assert "including the selection of predictors" in text
    assert_prints(
        re.search(r"AUC in that group ranged from (.*?)\. ", text)[1], result.groups["auc"].agg(["min", "max"])
    )
    names = {"auc": "AUC", "calibration_slope": "calibration slope", "observed_expected": "observed/expected ratio"}
    for (name, words), figure in zip(names.items(), blocks(model, Figure), strict=True):
        said = re.search(rf"The pooled {words} was (.*?)\)", text)[1].replace("95%", "")
        assert_prints(said, pooled.loc[name, "estimate":"prediction_high"])
        assert figure.caption.lower().startswith(words.lower())
        lines = figure.draw().axes[0].lines
        marks = {line.get_marker(): line.get_xdata() for line in lines if len(line.get_xdata())}
        assert_same(marks["s"][:5], result.groups[name])
        assert_same(marks["D"], [pooled.loc[name, "estimate"]])
        bars = np.reshape(marks["None"], (-1, 3))[:, :2]
        assert_same(bars[:5], result.groups[[f"{name}_low", f"{name}_high"]])
        assert_same(bars[5:].ravel(), pooled.loc[name, "conf_low":"prediction_high"])


def test_subgroups_of_external_data_agree_with_r():
    options = {"validation_data": lr.example("diabetes_test"), "subgroups": "I(age >= 30)", "bootstrap": 0}
    model = lr.fit("type ~ glu + bmi + ped", lr.example("diabetes"), sections=f"{PARTS},manuscript", **options)
    rows = model.subgroup_performance()
    assert rows["n"].tolist() == [332, 197, 135]
    assert limits(rows.iloc[1], "auc") == pytest.approx([0.84777266, 0.78040314, 0.91514218])
    assert limits(rows.iloc[2], "auc") == pytest.approx([0.83406497, 0.76263382, 0.90549612])
    assert rows["calibration_slope"][1:].tolist() == pytest.approx([0.97911734, 0.94604095], abs=1e-5)
    assert "in subgroups of the external data defined by age at least 30." in prose(model)
    assert "Across subgroups of the external data, the AUC ranged from 0.834 to 0.848 by age" in prose(model)
    shown = [row for row in table(model, "subgroup-performance").rows if row.role != "heading"]
    for row, (_, own) in zip(shown, rows.iterrows(), strict=True):
        assert row.cells[0] == own["subgroup"]
        assert_prints(" ".join(row.cells[1:]), [own["n"], own["events"], *(x for n in SHOWN for x in limits(own, n))])
    squares = next(line for line in blocks(model, Figure)[0].draw().axes[0].lines if line.get_marker() == "s")
    assert_same(squares.get_xdata()[1:], rows["auc"][1:])


@pytest.mark.parametrize(("options", "data", "n"), [({}, "apparent", 750), ({"holdout": 0.2}, "holdout", 150)])
def test_subgroups_say_which_data_they_are_of(options, data, n):
    people = centres()
    people.loc[::10, "sex"] = None
    model = lr.fit("y ~ x", people, aim="prediction", subgroups="sex", sections=PARTS, **options)
    rows, shown = model.subgroup_performance(), table(model, "subgroup-performance")
    assert (set(rows["data"]), rows["n"][0]) == ({data}, n)
    assert f"not recorded for {n - rows['n'][1:].sum()} observations" in shown.note
    assert shown.caption.startswith("Apparent") == ("the apparent AUC" in prose(model)) == (data == "apparent")


def test_the_manuscript_tells_the_procedure_and_cites_its_table():
    model = by_centre(centres(count=4), holdout=0.2, subgroups="sex", sections=f"{PARTS},manuscript")
    text, groups = prose(model), model.validation_by_group().groups
    assert groups["n"].sum() == 480
    assert "(internal–external cross-validation)" in text
    assert "The holdout sample took no part in this." in text
    assert "Performance was also assessed in subgroups of the holdout sample defined by sex." in text
    assert f"to {groups['auc'].max():.3f} ({table(model, 'by-group').number}, Figure 1)." in text
    assert "prediction interval" not in text
