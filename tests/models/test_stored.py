import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from support import REFERENCE, R, estimates, near

import logitreport as lr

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


def test_a_file_of_version_1_still_opens():
    """It holds low ~ center(lwt) + race + smoke, per 10 lb."""
    model = lr.load(REFERENCE / "model-v1.json")
    for name, expected in R["predict"].items():
        assert model.predict(NEW)[name].to_numpy() == near(expected)


def test_nothing_unused_is_saved_or_reported(births, tmp_path):
    data = births.assign(surname=[f"Zz{i}" for i in births.index], clinic=[f"Qq{i % 50}" for i in births.index])
    model = lr.fit("low ~ age + smoke", data, cluster="clinic", labels={"surname": "Family name"})
    model.save(tmp_path / "model.json")
    report = model.report()
    for text in ((tmp_path / "model.json").read_text(), json.dumps(report.to_dict()), str(report)):
        assert not any(word in text for word in ("surname", "Family", "Zz", "Qq", "lwt"))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda saved: saved.update(version=2), "version 2"),
        (lambda saved: saved.pop("format"), "not a saved model"),
        (lambda saved: saved["coefficients"].pop(), "not a whole"),
        (lambda saved: saved["predictors"].pop(), "not a whole"),
        (lambda saved: saved["parameters"][1]["pieces"][0].update(expression=["eval", 1]), "unknown operation"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, damage, words):
    saved = json.loads((REFERENCE / "model-v1.json").read_text())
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
    assert "[T." not in str(model.report(bootstrap=0))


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
