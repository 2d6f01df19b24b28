import json
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st
from support import REFERENCE, R, estimates, near

import logitreport as lr
from logitreport.data.rounding import outwards

NEW = {"lwt": [100, 160], "race": ["white", "black"], "smoke": ["no", "yes"]}


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("low ~ rcs(age, 4) * smoke + center(lwt) + C(ui)", {"per": {"lwt": 10}, "cutoff": 0.3}),
        ("low ~ bs(lwt, df=4) + cut(age, [0, 25, Inf]) + offset(ptl / 2)", {"kind": "cloglog"}),
        ("log(bwt) ~ poly(lwt, 2) + race * C(ptl)", {"kind": "linear"}),
    ],
)
def test_a_saved_model_predicts_identically(births, tmp_path, formula, options):
    model = lr.fit(formula, births, **options)
    model.save(tmp_path / "model.json")
    loaded = lr.load(tmp_path / "model.json")
    pd.testing.assert_frame_equal(loaded.predict(births), model.predict(births), check_exact=True)
    assert loaded.effects()["estimate"].equals(model.effects()["estimate"])


def measured(rows=150):
    rng = np.random.default_rng(3)
    data = pd.DataFrame({name: rng.lognormal(3, 0.5, rows) for name in ("a", "b", "c", "d", "e", "time", "size")})
    return data.assign(change=rng.normal(-3, 9, rows), y=rng.integers(0, 2, rows))


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ a + log(b) + I(c / d) + change + offset(log(time))", {}),
        ("y ~ rcs(a, 4) + poly(b, 2) + cut(c, [0, 20, Inf]) + scale(d) * change", {"holdout": 0.2}),
        ("y ~ bs(a, df=4, lower_bound=0, upper_bound=200) + cr(b, df=3, lower_bound=0, upper_bound=200)", {}),
        ("size ~ a + I(a^2) + sqrt(b)", {"kind": "linear"}),
    ],
)
def test_no_ones_extreme_value_is_saved_or_in_the_calculator(tmp_path, formula, options):
    data = measured()
    model = lr.fit(formula, data, **options)
    model.save(tmp_path / "model.json")
    form = next(block for block in model.report(sections="tools").document.blocks() if hasattr(block, "instead"))
    values = data.drop(columns="y").assign(ratio=data["c"] / data["d"]).to_numpy()
    extremes = np.sort(values, axis=0)[[0, 1, -2, -1]].ravel()
    for text in ((tmp_path / "model.json").read_text(encoding="utf-8"), json.dumps(form.model)):
        held = np.array(re.findall(r"-?\d+\.\d+(?:e[+-]\d+)?", text), dtype=float)
        assert not np.isclose(held[:, None], extremes, rtol=1e-6, atol=0).any()


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (56, 199, [40, 200]),
        (18.2, 47.9, [15, 50]),
        (0.085, 2.288, [0.08, 2.4]),
        (-47.9, -0.37, [-50, -0.3]),
        (-3.3, 7.1, [-4, 8]),
        (0, 3, [0, 3]),
        (0.3, 0.7, [0.3, 0.7]),
        (1978.5, 1993.2, [1978, 1994]),
        (11, 36, [10, 40]),
        (11, 35.9, [10, 36]),
    ],
)
def test_a_range_is_rounded_outwards(tmp_path, low, high, expected):
    x = np.linspace(low, high, 101)
    model = lr.fit("y ~ x", pd.DataFrame({"x": x, "y": np.arange(101) % 3 == 0}))
    model.save(tmp_path / "model.json")
    saved = json.loads((tmp_path / "model.json").read_text(encoding="utf-8"))
    assert next(each["range"] for each in saved["variables"] if each["name"] == "x") == expected
    quantiles = np.quantile(x, [0.05, 0.25, 0.5, 0.75, 0.95])
    assert saved["predictors"][0]["span"] == near([expected[0], *quantiles, expected[1]])
    cases = {"x": [expected[0] - 1e-6, *expected, expected[1] + 1e-6]}
    for each in (model, lr.load(tmp_path / "model.json")):
        assert list(each.predict(cases)["flag"]) == [
            "x is outside the fitted range",
            "",
            "",
            "x is outside the fitted range",
        ]


@given(st.floats(-1e6, 1e6), st.floats(1e-4, 1e6))
def test_a_rounded_range_holds_the_true_one_and_little_more(low, width):
    high = low + width
    below, above = outwards(low, high)
    assert low - 0.21 * width <= below <= low and high <= above <= high + 0.21 * width
    assert (below > 0, above < 0) == (low > 0, high < 0)


def test_a_loaded_curve_is_drawn_where_its_rounded_range_leaves_a_log_undefined(births, tmp_path):
    model = lr.fit("low ~ log(age - 13)", births)
    model.save(tmp_path / "model.json")
    x, y = lr.load(tmp_path / "model.json").plot_s_curve("age").lines[0].get_data()
    assert x[0] <= 14 and x[-1] >= 45
    assert y == near(model.predict({"age": x})["probability"])


def test_a_published_range_is_saved_as_given(tmp_path):
    lr.from_coefficients({"Intercept": 0, "age": 0.1}, ranges={"age": (18, 93)}).save(tmp_path / "model.json")
    x, _ = lr.load(tmp_path / "model.json").plot_s_curve("age").lines[0].get_data()
    assert (x[0], x[-1]) == (18, 93)


ADDED = {
    "penalty": None,
    "development": None,
    "updated": None,
    "version": 3,
    "design": None,
    "imputations": 0,
    "between_root": None,
}
ADDED |= {"random_sds": [], "random_sd_root": None, "variance_slopes": None}


def test_a_file_of_version_1_is_saved_again_whole(tmp_path):
    lr.load(REFERENCE / "model-v1.json").save(tmp_path / "model.json")
    old = json.loads((REFERENCE / "model-v1.json").read_text(encoding="utf-8"))
    assert not old.pop("case_control")
    assert json.loads((tmp_path / "model.json").read_text(encoding="utf-8")) == old | ADDED


def test_a_case_control_model_of_version_1_still_gives_no_risks(tmp_path):
    old = json.loads((REFERENCE / "model-v1.json").read_text(encoding="utf-8"))
    (tmp_path / "model.json").write_text(json.dumps(old | {"case_control": True}))
    with pytest.raises(lr.NotApplicable, match="case-control"):
        lr.load(tmp_path / "model.json").plot_s_curve("lwt")


def test_a_file_of_version_2_opens_with_its_design():
    model = lr.load(REFERENCE / "model-v2.json")
    assert json.loads(model.to_json())["design"] == "cross-sectional"
    assert model.predict({"smoke": ["no", "yes"]})["probability"].to_numpy() == near([29 / 115, 30 / 74])


def test_a_file_of_version_1_still_opens():
    """It holds low ~ center(lwt) + race + smoke, per 10 lb."""
    model = lr.load(REFERENCE / "model-v1.json")
    for name, expected in R["predict"].items():
        assert model.predict(NEW)[name].to_numpy() == near(expected)


def test_nothing_unused_is_saved_or_reported(births, tmp_path):
    data = births.assign(surname=[f"Zz{i}" for i in births.index], clinic=[f"Qq{i % 50}" for i in births.index])
    model = lr.fit("low ~ age + smoke", data, cluster="clinic", labels={"surname": "Family name"})
    model.save(tmp_path / "model.json")
    report = model.report(sections="all")
    for text in ((tmp_path / "model.json").read_text(encoding="utf-8"), json.dumps(report.to_dict()), str(report)):
        assert not any(word in text for word in ("surname", "Family", "Zz", "Qq", "lwt"))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda saved: saved.update(version=99), "version 99"),
        (lambda saved: saved.pop("format"), "not a saved model"),
        (lambda saved: saved["coefficients"].pop(), "not a whole"),
        (lambda saved: saved["predictors"].pop(), "not a whole"),
        (lambda saved: saved["parameters"][1]["pieces"][0].update(expression=["eval", 1]), "unknown operation"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, words):
    saved = json.loads((REFERENCE / "model-v1.json").read_text(encoding="utf-8"))
    damage(saved)
    (tmp_path / "model.json").write_text(json.dumps(saved))
    with pytest.raises(lr.InputError, match=words):
        lr.load(tmp_path / "model.json")


def test_a_published_equation_with_its_covariance_is_the_fitted_model(births):
    result = smf.logit("low ~ race + smoke + lwt", births).fit(disp=0)
    b = result.params.to_numpy()
    equation = {
        "Intercept": b[0],
        "race": {"other": b[1], "black": 0, "white": b[2]},
        "smoke": {"no": 0, "yes": b[3]},
        "lwt": b[4],
    }
    model = lr.from_coefficients(equation, covariance=result.cov_params(), outcome="low", ranges={"lwt": (110, 250)})
    found = model.predict(NEW)
    assert found["conf_high"].to_numpy() == near(R["predict"]["conf_high"])
    assert list(found["flag"]) == ["lwt is outside the fitted range", ""]
    assert model.validate(births.assign(low=births["low"].map({0: "no", 1: "yes"}))).calibration_slope == near(1)
    assert model.plot_s_curve("lwt", by="smoke").get_xlabel() == "lwt"


def test_published_transforms_and_products(tmp_path):
    model = lr.from_coefficients(
        {"log(psa)": 0.5, "Constant": -2, "I(age > 65)": 0.3, "sex": {"f": 0, "m": 0.2}, "sex:log(psa)": 0.1}
    )
    model.save(tmp_path / "model.json")
    found = lr.load(tmp_path / "model.json").predict({"psa": np.e, "age": 70, "sex": "m"})
    assert found["probability"].item() == near(1 / (1 + np.exp(2 - 0.5 - 0.3 - 0.2 - 0.1)))


@pytest.mark.parametrize(
    ("equation", "words"),
    [
        ({"age": 1}, "Intercept"),
        ({"Intercept": 0, "sex": {"m": 1}}, "reference"),
        ({"Intercept": 0, "center(age)": 1}, "constants"),
        ({"Intercept": 0, "age": "a lot"}, "needs a number"),
    ],
)
def test_an_incomplete_equation_is_refused(equation, words):
    with pytest.raises(lr.InputError, match=words):
        lr.from_coefficients(equation)


def fits(births):
    gaps = births.assign(
        age=births["age"].mask(births.index < 5), race=births["race"].replace("white", "White")
    ).set_axis([0] * 189)
    x, binomial = sm.add_constant(births[["age", "lwt"]]), sm.families.Binomial()
    return {
        "formula": lambda: smf.logit("low ~ age * smoke + C(race) + np.log(lwt)", gaps).fit(disp=0),
        "text outcome": lambda: smf.glm("smoke ~ age", births, family=binomial).fit(),
        "own function": lambda: smf.logit("low ~ np.tanh(age / 30)", births).fit(disp=0),
        "frame": lambda: sm.Logit(births["low"], x).fit(disp=0),
        "arrays": lambda: sm.Logit(births["low"].to_numpy(), x.to_numpy()[:, ::-1], offset=births["ui"]).fit(disp=0),
        "counts": lambda: sm.GLM(births["low"], x, binomial, freq_weights=births["ftv"] + 1).fit(),
        "trials": lambda: sm.GLM(np.column_stack([births["ptl"], 4 - births["ptl"]]), x, binomial).fit(),
        "probit": lambda: sm.GLM(births["low"], x, sm.families.Binomial(sm.families.links.Probit())).fit(),
    }


@pytest.mark.parametrize(
    "name", ["formula", "text outcome", "own function", "frame", "arrays", "counts", "trials", "probit"]
)
def test_a_statsmodels_fit_is_taken_over(births, name):
    result = fits(births)[name]()
    model = lr.from_statsmodels(result)
    assert np.sort(estimates(model)) == near(np.sort(result.params), 1e-4)
    assert np.sort(model.coefficients()["std_error"]) == near(np.sort(result.bse), 1e-4)
    assert "[T." not in str(model.report(bootstrap=0, sections="all"))


@pytest.mark.parametrize(
    "make",
    [
        lambda d: smf.ols("low ~ age", d).fit(),
        lambda d: smf.glm("ftv ~ age", d, family=sm.families.Poisson()).fit(),
        lambda d: smf.logit("low ~ age", d),
        lambda d: smf.logit("low ~ age", d).fit(disp=0, cov_type="HC0"),
        lambda d: smf.logit("low ~ ui + ht", d).fit_regularized(disp=0, alpha=5),
        lambda d: smf.logit("low ~ C(race, Sum)", d).fit(disp=0),
        lambda d: smf.glm("low ~ age", d, family=sm.families.Binomial(), var_weights=d["lwt"] / 100).fit(),
    ],
)
def test_what_cannot_be_represented_is_refused(births, make):
    with pytest.raises(lr.InputError):
        lr.from_statsmodels(make(births))
