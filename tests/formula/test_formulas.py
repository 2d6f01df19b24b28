import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from support import R, assert_like_r, estimates, finding, near, refusal

import logitreport as lr
from logitreport.data.arrays import Distribution
from logitreport.formula import design
from logitreport.formula.splines import harrell_knots


@pytest.mark.parametrize("expected", R["formulas"], ids=lambda expected: expected["formula"])
def test_r_formulas_give_rs_coefficients(births, expected):
    assert_like_r(lr.fit(expected["formula"], births), expected)


def test_natural_spline_spans_rs(births):
    assert lr.fit("low ~ ns(lwt, 3)", births).fit_statistics().minus_2_log_likelihood == near(R["natural_deviance"])


@pytest.mark.parametrize("name", R["knots"])
def test_knots_are_those_of_rms(name):
    x = np.array(R["knots"][name]["x"], dtype=float)
    for count, expected in enumerate(R["knots"][name]["knots"], 3):
        assert harrell_knots(Distribution.of(x, np.ones(len(x))), count) == near(expected)


@pytest.mark.parametrize(
    "terms",
    [
        "C(race, Treatment('white')) * smoke",
        "C(race, Treatment(reference='other'), levels=['white', 'other', 'black'])",
        "np.log(lwt) + np.sqrt(age) + Q('ui')",
        "center(age) + I(center(age) ** 2)",
        "I(lwt - lwt.mean()) + np.where(age > 20, 1, 0)",
        "bs(lwt, df=4, degree=2)",
        "cr(lwt, df=3, constraints='center')",
        "race:smoke",
        "age:smoke",
        "smoke / lwt - 1",
    ],
)
def test_patsy_formulas_give_patsys_fit(births, terms):
    theirs = smf.logit(f"low ~ {terms}", births).fit(disp=0)
    assert lr.fit(f"low ~ {terms}", births).predict(births)["probability"].to_numpy() == near(theirs.predict())


@pytest.mark.parametrize(
    "name", ["C", "I", "Q", "T", "log", "class", "in", "sample.yr", "µg", "อายุ", "年龄", "30day", "v0", "Intercept"]
)
def test_bare_names(births, name):
    data = births[["low", "age"]].rename(columns={"age": name})
    assert estimates(lr.fit(f"low ~ {name} + I({name}^2)", data)) == near(
        estimates(lr.fit("low ~ age + I(age**2)", births))
    )


def test_a_name_with_a_sign_is_never_read_as_arithmetic(births):
    data = births.assign(PD=births["lwt"], **{"PD-1": births["age"]})
    assert "`PD-1`" in refusal("low ~ PD-1", data)
    assert estimates(lr.fit("low ~ `PD-1`", data)) == near(estimates(lr.fit("low ~ age", data)))


@pytest.mark.parametrize(
    ("term", "label"),
    [
        ("I(age > 25)", "Age > 25"),
        ("np.log(age)", "log(Age)"),
        ("I((age + 1)^2)", "(Age + 1)²"),
        ("center(age)", "Age, centred at 23.2381"),
        ("I(race == 'WHITE')", "race = white"),
        ("factor(ui)", "ui"),
    ],
)
def test_readable_labels(births, term, label):
    assert lr.fit(f"low ~ {term}", births, labels={"age": "Age"}).coefficients()["label"].iloc[1] == label


def test_a_term_can_be_given_a_label(births):
    labels = {"I(age>25)": "Older", "np.log(lwt)": "Log weight"}
    text = repr(lr.fit("low ~ I(age > 25) + log(lwt)", births, labels=labels))
    assert "Older" in text
    assert "Log weight, per unit" in text


def test_cut_labels_and_closed_sides(births):
    right, left = (
        lr.fit(f"low ~ cut(age, [0, 20, 30, Inf]{side})", births).effects() for side in ("", ", right=False")
    )
    assert list(right["level"]) == ["> 0 to 20", "> 20 to 30", "> 30"]
    assert list(left["level"]) == ["0 to < 20", "20 to < 30", "≥ 30"]
    assert (right["n"].iloc[0], left["n"].iloc[0]) == ((births["age"] <= 20).sum(), (births["age"] < 20).sum())


@pytest.mark.parametrize(
    "term",
    ["I(age > 25)", "standardize(age)", "bs(age, df=4)", "cut(age, 3)", "ifelse(age > 20, 1, 0)", "I(!(age < 20))"],
)
def test_missing_stays_missing(births, term):
    gaps = births.assign(age=births["age"].mask(births.index < 9))
    assert estimates(lr.fit(f"low ~ {term}", gaps)) == near(estimates(lr.fit(f"low ~ {term}", births[9:])))


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("low ~ age^2", "I(age^2)"),
        ("low ~ log(age)**2", "I(log(age)^2)"),
        ("low ~ log(ptl)", "159 of the rows"),
        ("low ~ I(log(ptl) > 0)", "'ptl'"),
        ("low ~ I(age / ptl)", "undefined"),
        ("low ~ cut(age, c(20, 30, 40))", "outside a cut"),
        ("low ~ . - agee", "Did you mean 'age'?"),
        ("low ~ age smoke", "lacks a +"),
        ("low ~ age + (age | race)", "cluster="),
        ("cbind(low, ui) ~ age", "trials="),
        ("low ~ I(race == 'wihte')", "Did you mean 'white'?"),
        ("low ~ log(race)", "holds categories"),
        ("low ~ C(race, Sum)", "Sum"),
        ("low ~ ptl + C(ptl)", "both as categories and as a number"),
        ("low ~ low", "both sides"),
        ("low + ui ~ age", "one outcome"),
        ("age + smoke", "one ~"),
        ("low ~ (age", "brackets"),
        ("race ~ age", "3 values (black, other, white)"),
    ],
)
def test_refusals_name_the_cause(births, formula, words):
    assert words in refusal(formula, births)


@pytest.mark.parametrize(
    "term",
    [
        "open('{}', 'w')",
        "I(age.to_csv('{}'))",
        "I(np.save('{}', age))",
        "I(__import__('pathlib').Path('{}').touch())",
        "I([open('{}', 'w') for x in age])",
        "I((lambda: 1)())",
        "I(age.__class__)",
        "I(age[0])",
        "I(secret)",
        "I(9 ** 9 ** 9 ** 9 + age)",
    ],
)
def test_a_formula_is_not_code(births, tmp_path, term):
    secret = births["age"]  # noqa: F841
    assert refusal(f"low ~ {term.format(tmp_path / 'made')}", births)
    assert not list(tmp_path.iterdir())


def test_limits(births, monkeypatch):
    wide = pd.DataFrame(np.random.default_rng(0).integers(0, 2, (30, 700))).add_prefix("x")
    assert "limit is 20,000" in refusal("low ~ " + "age + " * 4000 + "age", births)
    assert "terms in a row" in refusal("low ~ " + "age + " * 2000 + "age", births)
    assert "nests" in refusal("low ~ " + "I(" * 30 + "age" + ")" * 30, births)
    assert "too long" in refusal("low ~ I(" + "0 < (" * 15 + "age" + ") < 30" * 15 + ")", births)
    assert "expands" in refusal("x0 ~ .^5", wide)
    assert "500 parameters" in refusal("x0 ~ .", wide)
    assert "500 parameters" in refusal("low ~ C(lwt) * C(age)", births)
    assert "500 levels" in refusal("y ~ C(x)", pd.DataFrame({"y": [0, 1] * 400, "x": range(800)}))
    monkeypatch.setattr(design, "MAX_CELLS", 300)
    assert "cells" in refusal("low ~ age", births)


@pytest.mark.parametrize(
    ("other", "event"),
    [
        (0, 1),
        (False, True),
        ("No", "Yes"),
        ("negative", "POSITIVE"),
        ("absent", "present"),
        ("control", "case"),
        ("N", "Y"),
    ],
)
def test_the_event_is_the_affirmative(births, other, event):
    coded = births.assign(y=births["low"].map({0: other, 1: event}))
    assert estimates(lr.fit("y ~ age", coded)) == near(estimates(lr.fit("low ~ age", births)))


@pytest.mark.parametrize(("other", "event"), [(1, 2), ("male", "female"), ("alive", "dead"), (-1, 1)])
def test_any_other_pair_needs_the_event_named(births, other, event):
    coded = births.assign(y=births["low"].map({0: other, 1: event}))
    assert "event=" in refusal("y ~ age", coded)
    assert estimates(lr.fit("y ~ age", coded, event=str(event))) == near(estimates(lr.fit("low ~ age", births)))


def test_per_and_reference_must_apply(births):
    assert "categorical" in refusal("low ~ race", births, per={"race": 2})
    assert "'at'" in refusal("low ~ rcs(age, 3)", births, per={"age": 10})
    assert "C(ptl)" in refusal("low ~ ptl", births, reference={"ptl": 1})
    assert "no predictor 'lwt'" in refusal("low ~ age", births, per={"lwt": 10})
    doubling = lr.fit("low ~ log(lwt)", births, per={"log(lwt)": np.log(2)})
    assert estimates(doubling)[1] == near(estimates(lr.fit("low ~ log2(lwt)", births))[1])


def test_a_level_that_repeats_another_term_has_no_odds_ratio(births):
    model = lr.fit("low ~ white + race", births.assign(white=births["race"] == "white"))
    assert finding(model, "aliased").variables == ("race",)
    table = model.odds_ratios().set_index(["term", "level"])["odds_ratio"]
    assert np.isnan(table["race", "white"])
    assert table["race", "other"] == near((25 / 42) / (11 / 15))


def test_an_empty_cell_of_an_interaction_gets_no_answer(births):
    data = births[(births["race"] != "black") | (births["smoke"] == "no")]
    model = lr.fit("low ~ race * smoke", data)
    strata = model.stratum_odds_ratios().query("term == 'smoke'")
    assert list(strata["odds_ratio"].isna()) == [True, False, False]
    assert model.predict({"race": "black", "smoke": "yes"})["probability"].isna().all()


@pytest.mark.parametrize("unknown", ["not applicable", "Not stated", "unknown"])
def test_a_lack_of_answer_is_not_the_highest_grade_of_an_ordinal_outcome(births, unknown):
    data = births.assign(pain=np.resize(["mild", "moderate", "severe", unknown], len(births)))
    with pytest.raises(lr.InputError, match=f"the category {unknown}, which has no place in an order"):
        lr.fit("pain ~ age", data, kind="ordinal")


@pytest.mark.parametrize("term", ["scale(age, scale=10)", "scale(age, 30)", "standardize(age, center='no')"])
def test_scale_does_not_take_a_number_for_true(births, term):
    with pytest.raises(lr.InputError, match="must be TRUE or FALSE"):
        lr.fit(f"low ~ {term}", births)


def test_the_base_of_a_log_may_be_computed(births):
    computed, plain = (lr.fit(f"low ~ {term}", births).odds_ratios() for term in ("log(age, 1 + 1)", "log2(age)"))
    assert computed["odds_ratio"].tolist() == near(plain["odds_ratio"].tolist())


def test_the_first_of_the_listed_levels_is_the_reference_after_relevel(births):
    table = lr.fit("low ~ C(relevel(race, 'other'), levels=['white', 'other', 'black'])", births).odds_ratios()
    assert table.loc[table["reference"], "level"].tolist() == ["white"]


@pytest.mark.parametrize("term", ["I(week_no > > 3)", "I(week_no = 3)"])
def test_a_refusal_spells_a_column_as_it_is_named(births, term):
    with pytest.raises(lr.InputError, match=r"I\(week_no"):
        lr.fit(f"low ~ {term}", births.assign(week_no=births["age"]))
