"""The measures of a mixed model's groups, against lme4 with 50 quadrature points and against their definitions."""

import doctest
from functools import cache

import numpy as np
import pandas as pd
import pytest
from drawn import Plot, assert_same
from scipy import stats
from support import case, data_file, finding, near

import logitreport as lr
from logitreport.api import mixed as helpers

VISITS = "outcome ~ treat + sex + age + baseline + (1 | patient)"
# Davies and Goldsmith's data, as lme4 has them.
DYESTUFF = (
    "1545 1440 1440 1520 1580 1540 1555 1490 1560 1495 1595 1550 1605 1510 1560 1445 1440 1595 1465 1545 1595 1630 "
    "1515 1635 1625 1520 1455 1450 1480 1445"
)
PASTES = (
    "62.8 62.6 60.1 62.3 62.7 63.1 60 61.4 57.5 56.9 61.1 58.9 58.7 57.5 63.9 63.1 65.4 63.7 57.1 56.4 56.9 58.6 64.7 "
    "64.5 55.1 55.1 54.7 54.2 58.8 57.5 63.4 64.9 59.3 58.1 60.5 60 62.5 62.6 61 58.7 56.9 57.7 59.2 59.4 65.2 66 64.8 "
    "64.1 54.8 54.8 64 64 57.7 56.8 58.3 59.3 59.2 59.2 58.9 56.6"
)


@cache
def visits(kind="logistic"):
    return lr.fit(VISITS, lr.example("respiratory"), kind=kind)


def batches(text, size):
    y = np.array(text.split(), dtype=float)
    return pd.DataFrame({"y": y, "batch": np.arange(len(y)) // size, "cask": np.arange(len(y)) // 2 % 3})


def grouped(groups, size=6, sd=1.0, seed=0):
    rng, group = np.random.default_rng(seed), np.arange(groups * size) // size
    x = rng.normal(size=len(group))
    score = x + sd * rng.normal(size=groups)[group] + rng.logistic(size=len(group))
    return pd.DataFrame({"g": [f"Secret{each}" for each in group], "x": x, "score": score, "y": (score > 0) * 1})


def alike(groups=30):
    """Every group has the same rows."""
    own = pd.DataFrame({"x": [0, 1, 2, 3, 4, 5.0], "y": [0, 1, 0, 0, 1, 1], "score": [1, 4, 2, 3, 7, 5.5]})
    return pd.concat([own.assign(g=f"Secret{each}") for each in range(groups)], ignore_index=True)


def stacked(*copies):
    original = copies[0].assign(x=copies[0]["x"].where(sum(each["x"] != copies[0]["x"] for each in copies) == 0))
    return pd.concat([each.assign(copy=number) for number, each in enumerate((original, *copies))])


def test_one_level_has_profile_limits_that_carry_over():
    (row,) = visits().random_effects().to_dict("records")
    sds = np.array([2.0364693, 1.4678494, 2.8022029])
    expected = {"sd": sds, "icc": sds**2 / (sds**2 + np.pi**2 / 3), "median_odds_ratio": np.exp(0.9538726 * sds)}
    for name, values in expected.items():
        assert [row[name + end] for end in ("", "_low", "_high")] == near(values, 1e-3)
    test = visits().clustering_test()
    assert (test.statistic, test.p_value) == (near(59.521151, 1e-4), pytest.approx(6.05e-15, rel=0.01, abs=0))


@pytest.mark.parametrize(
    ("kind", "sd", "ratio", "latent"),
    [
        ("logistic", 2.8492988, 125.2461, np.pi**2 / 3),
        ("probit", 1.6437626, 124.99484, 1),
        ("cloglog", 1.8706539, 123.1115, np.pi**2 / 6),
    ],
)
def test_the_empty_model_of_each_link(kind, sd, ratio, latent):
    row = visits(kind).random_effects(empty=True).iloc[0]
    assert [row["sd"], row["icc"]] == near([sd, sd**2 / (sd**2 + latent)], 1e-3)
    assert np.isnan(row["median_odds_ratio"]) == (kind != "logistic")
    assert visits(kind).clustering_test(empty=True).statistic == near(ratio, 1e-4)


def test_nested_levels_have_the_reference_values_and_no_limits_for_a_correlation():
    own = case("mixed-nested")
    table = lr.fit(own["formula"], data_file("bleeding.csv")).random_effects()
    expected = pd.DataFrame(own["expect"]["random_effects"])
    assert table[list(expected)].to_numpy() == near(expected, 1e-3)
    assert table[["icc_low", "icc_high"]].isna().all(axis=None)


def test_a_linear_model():
    model = lr.fit("y ~ (1 | batch)", batches(DYESTUFF, 5), kind="linear")
    row, test = model.random_effects().iloc[0], model.clustering_test()
    assert [row["sd"], row["residual_sd"], row["icc"]] == near([42.000595, 49.5101, 0.4184874], 1e-5)
    assert [test.statistic, test.p_value] == near([6.3689553, stats.chi2.sf(6.3689553, 1) / 2], 1e-5)
    effects = model.group_effects()
    assert effects["effect"].to_numpy() == near([-44.99529, -23.08454, -17.60685, 0.3912634, 28.56223, 56.73319], 1e-4)
    assert effects["std_error"].to_numpy() == near([19.58657] * 6, 1e-4)


def test_a_nested_linear_model():
    model = lr.fit("y ~ (1 | batch/cask)", batches(PASTES, 6), kind="linear")
    table, test, variances = model.random_effects(), model.clustering_test(), np.square([1.287366, 2.904077, 0.823408])
    assert table[["groups", "smallest", "largest"]].to_numpy().tolist() == [[10, 6, 6], [30, 2, 2]]
    assert [*table["sd"], table["residual_sd"][0]] == near(np.sqrt(variances), 1e-4)
    assert table["icc"].to_numpy() == near(np.cumsum(variances)[:2] / variances.sum(), 1e-4)
    assert test.statistic == near(63.188414, 1e-5)
    assert test.p_value == pytest.approx(stats.chi2.sf(63.188414, [1, 2]) @ [0.5, 0.25], rel=1e-3, abs=0)


def test_the_groups_effects_are_the_conditional_modes():
    rows = visits().group_effects().iloc[[0, 55, -1]]
    expected = [[-2.77570811, 0.94108032], [0.11986038, 0.99732672], [3.69241247, 1.03512335]]
    assert rows[["effect", "std_error"]].to_numpy() == near(expected, 2e-3)


def test_half_of_all_pairs_exceed_the_median_odds_ratio():
    row = visits().random_effects().iloc[0]
    first, second = np.random.default_rng(0).normal(0, row["sd"], (2, 200_000))
    assert np.mean(np.exp(np.abs(first - second)) > row["median_odds_ratio"]) == pytest.approx(0.5, abs=0.005)


@pytest.mark.parametrize("seed", range(3))
def test_counts_the_order_of_rows_and_the_groups_names_change_nothing(seed):
    data = grouped(15, seed=seed).assign(n=np.random.default_rng(seed).integers(1, 4, 90))
    spread = data.loc[data.index.repeat(data["n"])].sample(frac=1, random_state=seed)
    one = lr.fit("y ~ x + (1 | g)", data, weights="n")
    other = lr.fit("y ~ x + (1 | g)", spread.assign(g=spread["g"].str[::-1]))
    for table in (lr.Model.random_effects, lr.Model.group_effects, lambda model: model.random_effects(empty=True)):
        pd.testing.assert_frame_equal(table(one), table(other), rtol=2e-3, atol=1e-3)


def test_the_empty_model_keeps_the_rows_and_the_offset_and_has_an_intercept():
    data = grouped(20).assign(arm=lambda d: np.where(d.index % 7, np.where(d.index % 2, "a", "b"), None))
    ours = lr.fit("y ~ 0 + arm + offset(x) + (1 | g)", data).random_effects(empty=True)
    pd.testing.assert_frame_equal(ours, lr.fit("y ~ offset(x) + (1 | g)", data.dropna()).random_effects(), rtol=1e-4)


def test_imputations_pool_the_sd_and_the_effects_and_give_the_weakest_test():
    data, rng = grouped(30), np.random.default_rng(1)
    copies = [data.assign(x=data["x"].mask(data.index % 4 == 0, rng.normal(size=180))) for _ in range(3)]
    each = [lr.fit("score ~ x + (1 | g)", copy, kind="linear") for copy in copies]
    model = lr.fit("score ~ x + (1 | g)", stacked(*copies), kind="linear", imputed="copy")
    row, own = model.random_effects().iloc[0], pd.concat([one.random_effects() for one in each])
    assert [row["sd"], row["residual_sd"] ** 2] == near([own["sd"].mean(), np.mean(own["residual_sd"] ** 2)])
    assert row["sd_high"] - row["sd"] == near(row["sd"] - row["sd_low"])
    assert row["sd_high"] - row["sd_low"] == near((own["sd_high"] - own["sd_low"]).mean(), 0.15)
    assert model.clustering_test().p_value == near(max(one.clustering_test().p_value for one in each))
    assert model.group_effects()["effect"].std() == near(each[0].group_effects()["effect"].std(), 0.2)
    pd.testing.assert_frame_equal(model.random_effects(empty=True), each[0].random_effects(empty=True))


def test_a_variance_that_is_zero_in_one_imputation_has_no_limits_and_a_finding():
    data = alike()
    moved = data.assign(x=data["x"] + np.where(data.index < 60, 9, 0) * (data.index % 6 > 0) * (data.index % 12 < 6))
    model = lr.fit("score ~ x + (1 | g)", stacked(data, moved, data), kind="linear", imputed="copy")
    counted = 2 + (lr.fit("score ~ x + (1 | g)", moved, kind="linear").random_effects()["sd"][0] == 0)
    assert model.random_effects()[["sd_low", "sd_high"]].isna().all(axis=None)
    assert f"zero in {counted} of 3 imputations" in finding(model, "zero-variance").message


@pytest.mark.parametrize(("outcome", "kind"), [("y", "logistic"), ("score", "linear")])
def test_a_variance_of_zero_is_a_result(outcome, kind):
    model, plain = (lr.fit(f"{outcome} ~ x{more}", alike(), kind=kind) for more in (" + (1 | g)", ""))
    row, columns = model.random_effects().iloc[0], ["estimate", "conf_low", "p_value"]
    assert (row["sd"], row["sd_low"], row["icc"], model.clustering_test().p_value) == (0, 0, 0, 1)
    assert row["sd_high"] > 0
    assert finding(model, "zero-variance").variables == ("g",)
    assert model.coefficients()[columns].to_numpy() == near(plain.coefficients()[columns], 1e-3)
    with pytest.raises(lr.NotApplicable, match="estimated as zero"):
        model.plot_group_effects()
    assert not finding(lr.fit(f"{outcome} ~ x + (1 | g)", grouped(30), kind=kind), "zero-variance")


def test_only_the_level_without_variance_is_named():
    data = pd.concat([grouped(4).assign(centre=each) for each in range(12)])
    model = lr.fit("score ~ x + (1 | centre/g)", data.assign(score=data["score"] + 4 * (data.index < 6)), kind="linear")
    assert [each.variables for each in model.findings if each.code == "zero-variance"] == [("centre",)]


@pytest.mark.parametrize(
    ("groups", "binary", "linear"),
    [(9, "serious", "warning"), (10, "warning", "note"), (29, "warning", "note"), (30, None, None)],
)
def test_few_groups(groups, binary, linear):
    for outcome, kind, severity in (("y", "logistic", binary), ("score", "linear", linear)):
        own = finding(lr.fit(f"{outcome} ~ x + (1 | g)", grouped(groups), kind=kind), "few-groups")
        assert (own and own.severity) == severity
        assert not own or f"only {groups} groups" in own.message
        assert not own or ("too narrow" in own.message) == (kind == "logistic")


@pytest.mark.parametrize("groups", [3, 300, 301, 5000])
def test_the_plot_draws_each_rank_or_evenly_spaced_ones(groups):
    model = lr.fit("score ~ x + (1 | g)", grouped(groups, sd=3), kind="linear", confidence=0.9)
    plot, effects = Plot(model.plot_group_effects()), model.group_effects().set_index("rank")
    ranks, heights = plot.markers[0].get_xydata().T
    assert (len(ranks), ranks[0], ranks[-1]) == (min(groups, 300), 1, groups)
    assert np.ptp(np.diff(ranks)) <= 1
    assert (np.diff(heights) >= 0).all()
    effect, reach = effects["effect"][ranks], 1.6448536 * effects["std_error"][ranks]
    assert_same(heights, effect)
    assert_same(plot.segments, np.column_stack([ranks, effect - reach, ranks, effect + reach]))
    plot.assert_axis("x", "plain", ranks)
    plot.assert_axis("y", "plain", plot.segments[:, 1::2])
    assert all(place % 1 == 0 for place in plot.ticks("x"))
    assert (plot.horizontal, plot.y_name) == ([0], "Effect on the mean")


def test_no_output_names_a_group():
    model = lr.fit("y ~ x + (1 | g)", grouped(8), bootstrap=0)
    report = model.report(sections="summary,random-effects,influence")
    assert "Secret" not in f"{report.to_dict()} {report.to_bytes('.html')} {model.group_effects().to_csv()}"


@pytest.mark.parametrize(
    "helper", ["random_effects", "clustering_test", "population_averaged", "group_effects", "plot_group_effects"]
)
def test_a_model_without_random_intercepts_says_so(helper):
    with pytest.raises(lr.NotApplicable, match="no random intercept"):
        getattr(lr.fit("y ~ x", grouped(8), cluster="g"), helper)()


def test_the_helpers_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert doctest.testmod(helpers) == (0, 13)
