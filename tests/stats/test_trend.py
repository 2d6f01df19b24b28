"""Groups at quantiles, and tests for a trend."""

import numpy as np
import pandas as pd
import pytest
from support import estimates, near, refusal, simulated

import logitreport as lr

QUARTILES = "low ~ quantiles(lwt, 4) + smoke"


def levels(model):
    table = model.effects()
    return table.loc[table["term"].str.startswith("quantiles"), "level"].tolist()


def text_of(model):
    return " ".join(getattr(block, "text", "") for block in model.report(sections="manuscript").document.blocks())


def test_quartiles_agree_with_r(births):
    """cut(lwt, quantile(lwt), include.lowest = TRUE)."""
    model = lr.fit(QUARTILES, births)
    assert levels(model) == ["≤ 110", "> 110 to 121", "> 121 to 140", "> 140"]
    assert estimates(model) == near([-0.4185631157, -1.0395901898, -0.8678699808, -0.9067764061, 0.6415468282])


@pytest.mark.parametrize(
    ("formula", "options", "expected"),
    [
        (QUARTILES, {}, [-0.012088752697, 0.006829731123, 0.076724003804]),
        (QUARTILES, {"reference": {"lwt": "Q4"}}, [-0.012088752697, 0.006829731123, 0.076724003804]),
        (QUARTILES, {"kind": "probit"}, [-0.007222942923, 0.004042906013, 0.074006680910]),
        ("age ~ quantiles(lwt) + smoke", {"kind": "linear"}, [0.03868555505, 0.01551320725, 0.01351393787]),
        ("low ~ cut(lwt, c(0, 110, 121, 140, 300)) + smoke", {}, [-0.012088752697, 0.006829731123, 0.076724003804]),
    ],
)
def test_bands_are_scored_by_their_medians_as_in_r(births, formula, options, expected):
    (row,) = lr.fit(formula, births, **options).trend().to_dict("records")
    assert (row["scored_by"], row["scores"]) == ("median", [102, 119, 130, 168])
    assert [row["estimate"], row["std_error"], row["p_value"]] == near(expected, 1e-5)


@pytest.mark.parametrize("reference", ["white", "other"])
def test_other_levels_are_scored_by_rank_whichever_is_the_reference(births, reference):
    order = {"race": ["white", "other", "black"]}
    model = lr.fit("low ~ race + smoke", births, levels=order, reference={"race": reference}, trend="race")
    assert model.trend()[["estimate", "p_value"]].to_numpy()[0] == near([0.626529534811, 0.006966094945], 1e-5)


@pytest.mark.parametrize(
    "options",
    [
        {"cluster": "site"},
        {"cluster": "site", "correlation": "exchangeable"},
        {"strata": "site"},
        {"method": "firth"},
        {"ci": "profile"},
        {"weights": "n"},
        {"trials": "n"},
        {"kind": "modified-poisson"},
    ],
)
def test_a_trend_is_the_same_model_with_a_score(options):
    data = simulated(240).assign(site=np.arange(240) // 6, n=1 + np.arange(240) % 3)
    data["rank"] = data["group"].map({"a": 1, "b": 2, "c": 3})
    names, found = ["estimate", "std_error", "p_value"], lr.fit("y ~ group + x", data, trend="group", **options).trend()
    assert found[names].to_numpy() == near(lr.fit("y ~ x + rank", data, **options).coefficients()[names][-1:], 1e-5)


@pytest.mark.parametrize(
    ("formula", "name", "why"),
    [
        ("low ~ race + age", "age", "as a number"),
        ("low ~ race + smoke", "smoke", "two levels"),
        ("low ~ race * smoke", "race", "interaction"),
        ("low ~ smoke / race", "race", "interaction"),
        ("low ~ smoke", "race", "no predictor"),
    ],
)
def test_a_trend_with_no_meaning_is_refused_at_once(births, formula, name, why):
    message = refusal(formula, births, trend=name)
    assert all(part in message for part in ("'trend'", name, why)), message


@pytest.mark.parametrize("right", ["quantiles(lwt, 4) * smoke", "quantiles(lwt, 2)", "quantiles(lwt, 4) + lwt"])
def test_an_automatic_trend_that_cannot_be_made_is_absent(births, right):
    assert lr.fit(f"low ~ {right}", births).trend().empty


@pytest.mark.parametrize("seed", range(12))
def test_labels_state_the_groups_of_type_7_quantiles_of_the_counted_people(seed):
    rng = np.random.default_rng(seed)
    x = [rng.normal(size=150), rng.poisson(1.5, 150), 1e6 + rng.random(150), rng.lognormal(-9, 3, 150)][seed % 4]
    data, groups = pd.DataFrame({"x": x, "n": rng.integers(1, 4, 150), "y": rng.normal(size=150)}), 3 + seed
    table = lr.fit(f"y ~ quantiles(x, {groups})", data, kind="linear", weights="n").effects()
    people = np.repeat(x, data["n"])
    edges = np.unique(np.quantile(people, np.arange(groups + 1) / groups))
    sizes = [count for count in np.bincount(np.searchsorted(edges[1:-1], people)) if count]
    assert table["n"].tolist() == sizes
    assert [(people <= float(label.split()[-1])).sum() for label in table["level"][:-1]] == np.cumsum(sizes)[
        :-1
    ].tolist()


def test_ties_that_leave_fewer_groups_are_said_and_one_group_is_refused(births):
    model = lr.fit("low ~ quantiles(ftv, 4)", births, labels={"ftv": "Care (visits)"})
    assert "at its quartiles into the groups ≤ 1 and > 1 visits, as tied values left 2 groups of the 4" in text_of(
        model
    )
    assert "leave one group" in refusal("low ~ quantiles(ptl, 4)", births)
    assert "from 2 to 50" in refusal("low ~ quantiles(age, 1)", births)


def test_the_methods_give_the_cut_points_that_labels_hide(births):
    model = lr.fit("low ~ quantiles(lwt, 2, c('light', 'heavy'))", births)
    assert "We divided lwt at its median (121) into the groups light and heavy." in text_of(model)


@pytest.mark.parametrize("name", ["lwt", "quantiles(lwt, 4)", "quantiles(lwt,4)"])
def test_as_the_exposure_its_bands_carry_their_unit(births, name):
    text = text_of(lr.fit(QUARTILES, births, exposure=name, labels={"lwt": "Weight (lb)"}))
    assert "when weight was > 110 to 121 lb than when it was ≤ 110 lb" in text
    assert "no clear evidence of a linear trend across the levels of weight (p for trend = 0.077)" in text


def test_an_adjusters_trend_follows_all_that_is_said_of_the_exposure(births):
    text = text_of(lr.fit("low ~ smoke + race", births, exposure="smoke", trend="race"))
    assert text.index("The standardized risk") < text.index("linear trend across the levels of race")


def test_a_saved_model_puts_any_new_value_in_a_group(births, tmp_path):
    lr.fit("low ~ quantiles(lwt, 4)", births).save(tmp_path / "model.json")
    predicted = lr.load(tmp_path / "model.json").predict(pd.DataFrame({"lwt": [60, 110, 110.01, 140, 300]}))
    shares = births.groupby(pd.cut(births["lwt"], [0, 110, 121, 140, 250]))["low"].mean().to_numpy()
    assert predicted.iloc[:, 0].to_numpy() == near(shares[[0, 0, 1, 2, 3]])


def test_unknown_is_not_the_top_of_a_scale():
    data = simulated(400).assign(pain=np.resize(["mild", "moderate", "severe", "unknown"], 400))
    assert "'unknown', which has no place in an order" in refusal("y ~ pain", data, trend="pain")
    assert lr.fit("y ~ pain", data, trend="pain", missing={"pain": "unknown"}).trend()["scores"][0] == [1, 2, 3]
