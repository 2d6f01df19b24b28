"""A survey's Table 1, design and test of fit. Expected values are from R's survey 4.5, by the functions named."""

import doctest
import json
from functools import cache

import numpy as np
import pandas as pd
import pytest
from support import data_file, near, simulated

import logitreport as lr
from logitreport import cli
from logitreport.api import survey as helpers
from logitreport.stats.describe import level_shares, observed

NHANES = {"survey_weights": "WTMEC2YR", "survey_strata": "SDMVSTRA", "cluster": "SDMVPSU"}
STRATIFIED = {"survey_weights": "weight", "survey_strata": "type", "survey_population": "schools"}
ADULTS = "age != '00-19'"
SCHOOLS = pd.read_csv(data_file("schools.csv")).assign(
    x=lambda d: d["meals"] + d.index / 1000,
    band=lambda d: pd.cut(d["ell"], [-1, 5, 25, 100], labels=list("abc")),
    gap=lambda d: d["mobility"].mask(d.index % 7 == 0),
)


@cache
def adults():
    return lr.fit("high_chol ~ sex + age + race", lr.example("nhanes"), exposure="sex", subset=ADULTS, **NHANES)


def line(by, name, summary=None):
    chosen = {name: summary} if summary else {}
    return lr.table_one(SCHOOLS, by, [name], describe_as=chosen, **STRATIFIED).to_dict()["table_one"][0]


@pytest.mark.parametrize(
    ("by", "name", "summary", "p"),
    [
        ("met", "ell", "mean", 0.718497625),  # svyttest
        ("met", "gap", "mean", 0.0170299833),  # svyglm, on the whole design's df less 1
        ("band", "mobility", "mean", 0.0114894538),  # regTermTest
        ("met", "x", "median", 0.98345318),  # svyranktest
        ("band", "x", "median", 7.39849992e-31),
        ("met", "meals", "median", 0.989478329),  # svyttest of weighted mid-ranks, as there are ties
        ("band", "type", None, 0.0635409985),  # svychisq
    ],
)
def test_the_tests_of_table_one(by, name, summary, p):
    assert line(by, name, summary)["p_value"] == pytest.approx(p, rel=1e-6, abs=0)


def test_rao_and_scott_in_a_subpopulation_and_with_an_empty_cell():
    assert adults().table_one()["p_value"].to_numpy() == near([0.00810286704, 0.0361932242, 0.0177183121])
    table = lr.table_one(lr.example("nhanes"), "age", ["race"], subset="(race != 'other') | (age != '60+')", **NHANES)
    assert table.to_dict()["table_one"][0]["p_value"] == pytest.approx(1.71276218e-09, rel=1e-6, abs=0)


def test_means_and_quantiles():
    """svymean, svyvar and svyquantile."""
    ell, gap = line("met", "ell", "mean"), line("met", "gap", "mean")["columns"][0]
    _, no, yes = ell["columns"]
    assert [yes["mean"], yes["sd"], no["mean"], no["sd"]] == near([22.6105072, 21.3345964, 24.0819094, 21.1457286])
    assert ell["smd"] == near((24.0819094 - 22.6105072) / np.sqrt((21.3345964**2 + 21.1457286**2) / 2))
    assert [gap[key] for key in ("n", "missing", "mean", "sd")] == near([171, 29, 17.6638935, 11.9747033])
    assert [line("met", "x", "median")["columns"][2][q] for q in ("q1", "median", "q3")] == [24.15, 43.161, 75.008]
    described = lr.fit("met ~ x + ell", SCHOOLS, **STRATIFIED).describe().set_index(["term", "group"])
    assert described.loc[("x", "event"), "p5":].tolist() == near([6.018, 24.15, 43.161, 75.008, 98.164])
    count = (SCHOOLS["met"] == "yes").sum()
    assert described.loc[("ell", "event"), ["n", "mean", "sd"]].tolist() == near([count, 22.6105072, 21.3345964])


def test_shares_are_weighted_and_counts_are_not():
    men, fit = adults().describe().query("level == 'male' and group == 'all'").iloc[0], adults()._analysis.fit
    rows = lr.example("nhanes").query(ADULTS).dropna()
    assert [men["n"], men["share"]] == near([2760, np.average(rows["sex"] == "male", weights=rows["WTMEC2YR"])])
    limits = np.array(level_shares(fit, fit.blueprint.predictor("sex")))[:, 1]
    assert limits == near([0.12329106, 0.106097487, 0.142825741])  # svyciprop, xlogit


def test_the_points_under_a_curve():
    fit = lr.fit("met ~ x", SCHOOLS, **STRATIFIED)._analysis.fit
    means, rows = observed(fit, fit.blueprint.predictors[0]).means, SCHOOLS.sort_values("x")
    groups = rows.groupby(np.repeat(means.index, means["n"].astype(int)))
    assert means["estimate"].tolist() == near([np.average(g["met"] == "yes", weights=g["weight"]) for _, g in groups])


def test_the_summary_of_the_design():
    """svyciprop and svymean, and the variances of svyglm over those of glm with weights of mean 1."""
    own = adults().survey()
    assert (own.df, own.strata, own.units, own.lone_strata, own.zero_weights) == (16, 15, 31, 0, 0)
    assert [own.mean, own.std_error, own.conf_low, own.conf_high, own.design_effect, own.population] == near(
        [0.136178298, 0.00657267569, 0.12283544, 0.15072147, 2.09144343, 207216825]
    )
    expected = [1.00000814, 1.09261271, 2.15938671, 1.96275843, 0.734249903, 2.21291279, 0.938808899]
    assert own.coefficients["design_effect"].to_numpy() == near(expected, 1e-5)
    own = lr.fit("ell ~ meals", SCHOOLS, kind="linear", **STRATIFIED).survey()
    assert [own.mean, own.conf_low, own.conf_high, own.design_effect] == near(
        [22.8636648, 19.5601368, 26.1671929, 1.24090157]
    )


@pytest.mark.parametrize("kind", ["logistic", "probit", "modified-poisson", "linear"])
def test_the_design_effect_of_weights_that_are_noise_is_kishs(kind):
    rows = simulated(20_000).assign(w=np.tile([1, 5], 10_000))
    rows["y"] *= 1000 if kind == "linear" else 1
    own = lr.fit("y ~ group", rows, kind=kind, survey_weights="w").survey()
    assert own.weights_design_effect == near(13 / 9)
    assert [own.design_effect, *own.coefficients["design_effect"]] == near([13 / 9] * 4, 0.03)


def test_archer_lemeshow():
    """regTermTest of svyglm(residual ~ group), cut at svyquantile's deciles, with Korn and Graubard's adjustment."""
    test = adults().archer_lemeshow()
    assert [test.df, test.residual_df, test.statistic, test.p_value] == near([9, 8, 5.89612207, 0.0100770533])
    assert test.groups["n"].tolist() == [786, 279, 523, 793, 585, 868, 519, 292, 752, 299]


def test_archer_lemeshow_seldom_rejects_a_sound_model():
    design = {"w": np.tile([1, 1.5, 4], 400), "unit": np.arange(1200) // 30}
    models = (
        lr.fit("y ~ x + z + group", simulated(1200, seed).assign(**design), survey_weights="w", cluster="unit")
        for seed in range(100)
    )
    p_values = np.array([model.archer_lemeshow().p_value for model in models])
    assert (p_values < 0.05).sum() <= 11  # which a test of the right size passes 99.6% of the time
    assert 0.4 < p_values.mean() < 0.65


def test_archer_lemeshow_gives_its_reasons():
    rows = simulated(600).assign(w=1.5, unit=np.arange(600) % 9)
    with pytest.raises(lr.NotApplicable, match="10 groups need 9 design degrees of freedom, not 8"):
        lr.fit("y ~ x", rows, survey_weights="w", cluster="unit").archer_lemeshow()
    with pytest.raises(lr.NotApplicable, match="a parameter for each distinct prediction"):
        lr.fit("y ~ group", rows, survey_weights="w").archer_lemeshow()


@pytest.mark.parametrize("seed", range(3))
def test_neither_the_order_of_rows_nor_the_scale_of_weights_matters(seed):
    rng = np.random.default_rng(seed)
    rows = simulated(400, seed).assign(w=rng.integers(1, 4, 400), unit=rng.integers(30, size=400))
    rows["x"] = rows["x"].round()

    def numbers(data):
        model = lr.fit("y ~ x + z + group", data, survey_weights="w", cluster="unit", describe_as={"x": "median"})
        tables = (model.table_one(), model.describe(), model.archer_lemeshow().groups, model.survey().coefficients)
        return np.concatenate([each.select_dtypes("number").fillna(0).to_numpy(float).ravel() for each in tables])

    assert numbers(rows.sample(frac=1, random_state=seed).assign(w=lambda d: d["w"] / 7e3)) == near(numbers(rows))


def test_the_command_takes_a_design_and_does_not_describe_it(tmp_path):
    flags = [f"--{option.replace('_', '-')}={name}" for option, name in NHANES.items()]
    cli.main(["table-one", str(data_file("nhanes.csv")), "--by", "age", *flags, "-o", str(tmp_path / "t.json")])
    lines = json.loads((tmp_path / "t.json").read_text(encoding="utf-8"))["table_one"]
    assert {row["term"]: row["test"] for row in lines} == dict.fromkeys(["high_chol", "sex", "race"], "rao-scott")


def test_the_helpers_examples_run():
    assert doctest.testmod(helpers) == (0, 6)


@pytest.mark.parametrize(("outcome", "kind"), [("y", "logistic"), ("grade", "ordinal")])
def test_the_omnibus_test_has_no_chi_square_from_the_weighted_deviance(outcome, kind):
    data = simulated(150).assign(weight=lambda d: 1 + d.index % 7, grade=lambda d: d.index % 3)
    summary = lr.fit(f"{outcome} ~ x", data, kind=kind, survey_weights="weight").fit_statistics()
    assert summary.f_statistic > 0
    assert summary.omnibus_chi2 is None
