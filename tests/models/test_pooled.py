"""Pooled results against R's mice, from the same eight imputations."""

import json

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special
from support import REFERENCE, data_file, estimates, near, refusal, simulated

import logitreport as lr
from logitreport.cli import main

MICE = json.loads((REFERENCE / "imputed.json").read_text(encoding="utf-8"))
STACK = pd.read_csv(data_file("pbc_imputed.csv"))
ORIGINAL = STACK.query("Imputation_ == 0").drop(columns="Imputation_")
MAIN = "died ~ age + copper + ascites + stage"
PATIENT = {"age": 50, "copper": 100, "ascites": "yes", "stage": "III"}


def pooled(formula=MAIN, data=STACK, **options):
    return lr.fit(formula, data, **{"imputed": "Imputation_"} | options)


def assert_as_mice(row, name, keys=("estimate", "std_error", "conf_low", "conf_high")):
    assert [row[key] for key in keys] == near([MICE[name][key] for key in keys], 1e-5)


def copper(table):
    return table[table["term"] == "copper"].iloc[0]


def test_crude_effects_contrasts_and_the_omnibus_test():
    model = pooled()
    assert_as_mice(copper(model.crude()), "crude")
    assert_as_mice(model.contrast({"stage": "IV", "copper": 100}, {"stage": "II", "copper": 50}), "contrast")
    summary = model.fit_statistics()
    assert_as_mice({"statistic": summary.f_statistic, "p_value": summary.omnibus_p}, "omnibus", MICE["omnibus"])
    assert summary.aic is None


def test_standardized_risks_slopes_and_the_auc():
    model = pooled()
    risk = model.standardized_risks("ascites").iloc[1]
    limits = [MICE["risk_difference"][key] for key in ("estimate", "conf_low", "conf_high")]
    assert risk[["risk_difference", "risk_difference_low", "risk_difference_high"]].tolist() == near(limits, 1e-5)
    assert_as_mice(copper(model.marginal_effects()), "slope")
    assert_as_mice(model.auc(), "auc")


@pytest.mark.parametrize("source", ["fitted", "saved", "stored"])
def test_a_prediction_has_its_own_degrees_of_freedom(source, tmp_path):
    pooled().save(tmp_path / "model.json")
    paths = {"saved": tmp_path / "model.json", "stored": REFERENCE / "model-v3.json"}
    model = pooled() if source == "fitted" else lr.load(paths[source])
    limits = model.predict(PATIENT)[["probability", "conf_low", "conf_high"]].iloc[0]
    assert special.logit(limits.to_numpy(float)) == near(
        [MICE["prediction"][k] for k in ("estimate", "conf_low", "conf_high")], 1e-5
    )


def test_subgroups_of_an_imputed_variable():
    for formula in ("died ~ age + copper + stage", "died ~ age + copper"):  # within the model, and outside it
        table = pooled(formula, exposure="copper", subgroups="stage").subgroups()
        last = table.iloc[-1]
        assert_as_mice(last, "subgroup")
        assert last["interaction_p"] == near(MICE["interaction"]["p_value"], 1e-5)
        assert abs(last["n"] - MICE["in_stage_four"]) < 1
        assert table["n"].iloc[1:].sum() == len(ORIGINAL)


def test_adjustment_steps_and_sensitivity_analyses():
    changes = {"Older": {"subset": "age >= 50"}, "Complete": {"impute": 0}, "Cleared": {"imputed": None}}
    model = pooled("died ~ age + copper + stage", exposure="copper", adjust="age", sensitivity=changes)
    assert_as_mice(model.adjustment().iloc[1], "step")
    rows = model.sensitivity().set_index("name")
    assert_as_mice(rows.loc["Older"], "older")
    complete = copper(lr.fit("died ~ age + copper + stage", ORIGINAL).coefficients())
    assert rows.loc[["Complete", "Cleared"], "std_error"].tolist() == near([complete["std_error"]] * 2)


def test_linear_and_robust_fits():
    model = pooled("age ~ copper + stage", kind="linear")
    assert_as_mice(copper(model.coefficients()), "linear")
    assert model.fit_statistics().r_squared == near(MICE["r_squared"])
    assert_as_mice(copper(pooled("died ~ copper + stage", kind="modified-poisson").coefficients()), "risk_ratio")


def test_counts_are_means_over_the_imputations():
    model = pooled()
    each = [lr.fit(MAIN, own.drop(columns="Imputation_")) for number, own in STACK.groupby("Imputation_") if number]
    assert model.classification(0.3).true_positive == round(
        np.mean([own.classification(0.3).true_positive for own in each])
    )
    at_half = [own.cutoffs().query("cutoff == 0.5")["specificity"].item() for own in (model, *each)]
    assert at_half[0] == near(np.mean(at_half[1:]))
    assert model.collinearity()["vif"].to_numpy() == near(np.mean([own.collinearity()["vif"] for own in each], axis=0))
    measures = model.bootstrap(resamples=20).measures.set_index("measure")
    assert measures.loc["auc", "apparent"] == near(MICE["auc"]["estimate"], 1e-5)
    assert model.bootstrap(resamples=5).used == 5  # fewer than there are imputations


def test_knots_and_cut_points_are_those_of_the_observed_values():
    cuts = ", ".join(map(repr, ORIGINAL["copper"].quantile([1 / 3, 2 / 3]).tolist()))
    written = pooled(f"died ~ cut(copper, [0, {cuts}, Inf])")
    assert estimates(pooled("died ~ quantiles(copper, 3)")) == near(estimates(written))


def test_only_observed_values_are_counted_and_described():
    model = pooled()
    rows = model.effects().query("term == 'ascites'")
    assert rows["n"].tolist() == ORIGINAL["ascites"].value_counts().sort_index().tolist()
    assert copper(model.describe())["mean"] == near(ORIGINAL["copper"].mean())


def gapped(seed, rows=120):
    data = simulated(rows, seed)
    return data, data.assign(x=data["x"].mask(data.index % 4 == 0))


def stacked(original, *copies):
    return pd.concat([own.assign(m=number) for number, own in enumerate((original, *copies))], ignore_index=True)


@given(st.integers(0, 1000), st.integers(2, 5))
def test_imputations_that_agree_give_the_ordinary_fit(seed, count):
    data, original = gapped(seed)
    table, plain = (
        pooled("y ~ x * z", stacked(original, *[data] * count), imputed="m").coefficients(),
        lr.fit("y ~ x * z", data).coefficients(),
    )
    assert table[["estimate", "std_error"]].to_numpy() == near(plain[["estimate", "std_error"]])
    assert table["t_df"].to_numpy() == near([117 / 119 * 116] * 4)


def test_if_one_imputation_is_separated_all_get_firths_fit():
    data = simulated(60).assign(rare=lambda d: ((d.index < 12) & (d["y"] == 1)) * 1.0)
    control = data.index[data["y"] == 0][-1]
    original, other = (data.assign(rare=data["rare"].mask(data.index == control, value)) for value in (np.nan, 1))
    model = pooled("y ~ x + rare", stacked(original, other, data), imputed="m")
    each = [estimates(lr.fit("y ~ x + rare", own, method="firth")) for own in (other, data)]
    assert estimates(model) == near(np.mean(each, axis=0))
    assert "separation" in [finding.code for finding in model.findings]


def test_a_column_that_one_imputation_cannot_estimate_is_dropped_from_all():
    data = simulated(100).assign(twin=lambda d: d["x"])
    original, other = (data.assign(twin=data["twin"].mask(data.index < 5, value)) for value in (np.nan, 0.5))
    model = pooled("y ~ x + twin", stacked(original, other, data), imputed="m")
    assert estimates(model) == near(estimates(lr.fit("y ~ x", data)))


def test_mices_and_statas_layouts(tmp_path):
    people = STACK.groupby("Imputation_").cumcount() + 1
    long = STACK.rename(columns={"Imputation_": ".imp"}).assign(**{".id": people})
    shuffled = long.sample(frac=1, random_state=1)
    assert estimates(pooled(data=shuffled, imputed=".imp")) == near(estimates(pooled()))
    mlong = STACK.rename(columns={"Imputation_": "_mi_m"}).assign(_mi_id=people)
    mlong = mlong[(mlong["_mi_m"] == 0) | ORIGINAL.isna().any(axis=1).to_numpy()[people - 1]]
    pyreadstat.write_dta(mlong, tmp_path / "a.dta")
    assert estimates(pooled(data=tmp_path / "a.dta", imputed="_mi_m")) == near(estimates(pooled()))


def test_rows_that_the_imputations_leave_empty_or_that_lack_the_outcome_are_left_out():
    data, original = gapped(1)
    original = original.assign(y=original["y"].mask(original.index == 1), z=original["z"].mask(original.index == 2))
    copy = data.assign(z=original["z"])
    model = pooled("y ~ x + z", stacked(original, copy, copy), imputed="m")
    assert estimates(model) == near(estimates(lr.fit("y ~ x + z", data.drop(index=[1, 2]))))


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda d: d.query("Imputation_ > 0"), "include = TRUE"),
        (lambda d: d.query("Imputation_ < 2"), "numbers 1 beside"),
        (lambda d: d.iloc[:-1], "417 rows"),
        (lambda d: d.sort_values(["Imputation_", "copper"]), "same order"),
        (lambda d: d.assign(Imputation_=d["Imputation_"].mask(d.index == 500)), "empty in row 501"),
        (
            lambda d: d.assign(
                stage=d["stage"].mask(d["Imputation_"].eq(2) & np.tile(ORIGINAL["stage"].isna(), 9), "V")
            ),
            "level V",
        ),
    ],
)
def test_a_stack_that_is_not_whole_is_refused(change, words):
    assert words in refusal(MAIN, change(STACK), imputed="Imputation_")


@pytest.mark.parametrize(
    "other",
    [
        {"select": "backward"},
        {"holdout": 0.3},
        {"ci": "profile"},
        {"weights": "died"},
        {"trials": "died"},
        {"strata": "stage"},
    ],
)
def test_what_imputation_cannot_take_is_refused_by_name(other):
    for data, own in ((ORIGINAL, {"impute": 5}), (STACK, {"imputed": "Imputation_"})):
        message = refusal("ascites ~ age + copper", data, **own, **other)
        assert f"'{next(iter(own))}' cannot be combined with" in message and next(iter(other)) in message


def test_other_refusals():
    assert "without 'impute'" in refusal(MAIN, ORIGINAL, auxiliary="bili")
    assert "'impute' cannot be combined" in refusal(MAIN, data_file("pbc_imputed.sav"), impute=5)
    assert "'auto', or a whole number" in refusal(MAIN, ORIGINAL, impute=1)
    assert "cannot use 'Imputation_'" in refusal(MAIN, STACK, imputed="Imputation_", subset="Imputation_ < 4")
    assert "cannot be imputed" in refusal(
        "died ~ age + copper",
        ORIGINAL.assign(
            copper=ORIGINAL["copper"].where(ORIGINAL.index < 5), died=ORIGINAL["died"].mask(ORIGINAL.index < 5)
        ),
        impute=5,
    )
    with pytest.raises(lr.InputError, match="cannot be compared"):
        lr.compare(pooled(), pooled("died ~ age + copper"))
    with pytest.raises(lr.InputError, match="'holdout'"):
        pooled().report(holdout=0.3)
    with pytest.raises(lr.NotApplicable, match="range"):
        pooled().hosmer_lemeshow()


def test_the_command_a_plan_and_a_later_seed_give_the_numbers_of_python(tmp_path):
    path, options = data_file("pbc.csv"), {"impute": 3, "auxiliary": ["albumin"], "bootstrap": 0}
    expected = lr.report(MAIN, path, seed=4, **options).to_dict()["coefficients"]
    words = "--impute 3 --auxiliary albumin --bootstrap 0 --seed 4".split()
    assert (
        main(["fit", MAIN, str(path), *words, "-o", str(tmp_path / "r.json"), "--save-plan", str(tmp_path / "p.toml")])
        == 0
    )
    assert json.loads((tmp_path / "r.json").read_bytes())["coefficients"] == expected
    assert lr.run(tmp_path / "p.toml").to_dict()["coefficients"] == expected
    assert lr.fit(MAIN, path, **options).report(seed=4).to_dict()["coefficients"] == expected


def test_subgroups_are_imputed_so_as_to_keep_their_own_effects():
    """With one slope in the imputation model, half of the gap between the two slopes would be lost."""
    data = simulated(6000, 3, lambda d: (d["group"] == "a") * -1.6 * d["x"]).assign(a=lambda d: (d["group"] == "a") * 1)
    options = {"exposure": "x", "subgroups": "a"}
    whole = lr.fit("y ~ x + z", data, **options).subgroups()["estimate"].to_numpy()
    gaps = data.assign(x=data["x"].mask(data.index % 2 == 0))
    model = lr.fit("y ~ x + z", gaps, impute=5, **options)
    assert model.subgroups()["estimate"].to_numpy() == pytest.approx(whole, abs=0.15)
    assert np.array_equal(estimates(model), estimates(lr.fit("y ~ x + z", gaps, impute=5)))


def test_turned_off_it_leaves_the_complete_cases_of_the_original_data():
    options = {"select": "univariable", "threshold": 0.01}
    assert estimates(pooled(impute=0, **options)) == near(estimates(lr.fit(MAIN, ORIGINAL, **options)))
