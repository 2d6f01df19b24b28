"""Random intercepts against R's lme4 and lmerTest (reference/grouped.R), on hard data, and what is refused."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special
from support import REFERENCE, data_file, estimates, near, refusal

import logitreport as lr
from logitreport.cli import main
from logitreport.models.variance_parts import VarianceParts
from logitreport.solver.variances import Point, sd_limits

LME4 = json.loads((REFERENCE / "grouped.json").read_text(encoding="utf-8"))["mixed"]
VISITS = pd.read_csv(data_file("respiratory.csv"))
MAIN = "outcome ~ treat + baseline + visit + (1 | patient)"
SIMPLE = "y ~ x + (1 | g)"


@pytest.fixture(scope="module")
def model():
    return lr.fit(MAIN, VISITS)


def sds(model):
    return list(model._analysis.fit.equation.sds)


def grouped(sizes, sd, intercept=0.0, seed=0):
    """`y` is binary and `amount` continuous, in groups `g` that hold pairs `t`."""
    rng, groups = np.random.default_rng(seed), np.repeat(np.arange(len(sizes)), sizes)
    data = pd.DataFrame({"g": groups, "t": np.arange(len(groups)) // 2, "x": rng.normal(size=len(groups))})
    eta = intercept + 0.5 * data["x"] + sd * rng.normal(size=len(sizes))[groups]
    return data.assign(y=1 * (eta + rng.logistic(size=len(eta)) > 0), amount=eta + rng.normal(size=len(eta)))


def assert_as_lme4(model, name):
    for key in ("estimate", "std_error"):
        assert model.coefficients()[key].to_numpy() == pytest.approx(LME4[name][key], rel=2e-4, abs=2e-5)
    assert sds(model) == near([LME4[name]["sd"]], 1e-4)


@pytest.mark.parametrize("kind", ["logistic", "probit", "cloglog"])
def test_each_link(kind):
    model = lr.fit(MAIN, VISITS, kind=kind)
    assert_as_lme4(model, kind)
    assert model.fit_statistics().minus_2_log_likelihood == pytest.approx(LME4[kind]["deviance"], abs=2e-3)


def test_counts_trials_offsets_and_crude_effects(model):
    assert_as_lme4(lr.fit(MAIN, VISITS.eval("count = 1 + visit % 2"), weights="count"), "counts")
    totals = VISITS.groupby(["patient", "treat"], as_index=False).agg(good=("outcome", "sum"), of=("outcome", "size"))
    assert_as_lme4(lr.fit("good ~ treat + (1 | patient)", totals, trials="of"), "crude")
    assert_as_lme4(lr.fit("outcome ~ treat + offset(age / 50) + (1 | patient)", VISITS), "offset")
    crude = model.crude().set_index("term").loc["treat", ["estimate", "std_error"]]
    assert crude.tolist() == near([LME4["crude"][key][1] for key in crude.index], 2e-4)


def test_the_limits_of_the_sd_its_test_and_the_groups_effects(model):
    parts = VarianceParts(model._analysis.fit)
    assert parts.limits()[0] == near(LME4["limits"], 1e-3)
    assert parts.likelihood_ratio() == near(LME4["ratio"], 1e-4)
    for ours, name in zip(parts.effects(), ("effects", "effect_errors"), strict=True):
        assert np.sort(ours) == pytest.approx(np.sort(LME4[name]), abs=0.01)


def test_predictions_and_risks_average_over_the_intercept(model, tmp_path):
    model.save(tmp_path / "model.json")
    for each in (model, lr.load(tmp_path / "model.json")):
        row = each.predict({"treat": "P", "baseline": 1, "visit": 2}).iloc[0]
        assert row[["probability", "conf_low", "conf_high"]].tolist() == near(LME4["prediction"], 2e-4)
    row = model.standardized_risks("treat").iloc[1]
    for name in ("risk", "risk_difference", "risk_ratio"):
        assert row[[name, f"{name}_low", f"{name}_high"]].tolist() == near(LME4[name], 3e-4)


@pytest.mark.parametrize(("name", "groups"), [("linear", "patient"), ("linear_nested", "patient/tooth")])
def test_linear_models_are_those_of_lmertest(name, groups, tmp_path):
    teeth = pd.read_csv(data_file("bleeding.csv"))
    teeth = teeth.eval("depth = plaque + bleeding + patient % 5 / 3 + (patient * tooth) % 7 / 5")
    teeth = teeth.assign(third=np.array(list("abc"))[teeth["patient"] % 3])[
        (teeth.index + 1) % 7 > teeth["patient"] % 5
    ]
    model, expected = lr.fit(f"depth ~ molar + third + site + (1 | {groups})", teeth, kind="linear"), LME4[name]
    for key in ("estimate", "std_error", "t_df", "p_value"):
        assert model.coefficients()[key].to_numpy() == near(expected[key], 2e-4)
    assert model.term_tests()["statistic"].to_numpy() == near(expected["f"], 1e-4)
    assert model.term_tests()["p_value"].to_numpy() == near(expected["f_p"], 2e-4)
    assert sds(model) == near(np.ravel(expected["sds"]), 1e-4)
    parts = VarianceParts(model._analysis.fit)
    assert parts.likelihood_ratio() == near(expected["ratio"])
    assert np.sort(parts.effects()[0]) == pytest.approx(np.sort(expected["effects"]), abs=1e-4)
    model.save(tmp_path / "model.json")
    pd.testing.assert_frame_equal(lr.load(tmp_path / "model.json").predict(teeth[:3]), model.predict(teeth[:3]))


@pytest.mark.parametrize(("sd", "shift"), [(1, 0), (1, 1e8), (1e4, 0)])
def test_balanced_groups_give_the_analysis_of_variance(sd, shift):
    data = grouped([4] * 30, sd)
    model = lr.fit("amount ~ (1 | g)", data.assign(amount=data["amount"] + shift), kind="linear")
    between, within = 4 * data.groupby("g")["amount"].mean().var(), data.groupby("g")["amount"].var().mean()
    assert sds(model) == near([np.sqrt((between - within) / 4)], 1e-5)
    assert model.coefficients().loc[0, ["std_error", "t_df"]].tolist() == near([np.sqrt(between / 120), 29], 1e-4)


@pytest.mark.parametrize(("outcome", "kind"), [("y", "logistic"), ("amount", "linear")])
def test_groups_that_are_copies_have_a_variance_of_zero(outcome, kind):
    data = pd.concat([grouped([12], 0).assign(g=group) for group in range(15)])
    model, plain = (lr.fit(f"{outcome} ~ x{term}", data, kind=kind) for term in (" + (1 | g)", ""))
    assert repr(sds(model)) == "[0.0]"
    for key in ("estimate", "std_error", "p_value"):
        assert model.coefficients()[key].to_numpy() == near(plain.coefficients()[key], 1e-3)
    low, high = VarianceParts(model._analysis.fit).limits()[0]
    assert low == 0 < high < 1


def log_likelihood(data, intercept, slope, sd):
    """By SciPy's general-purpose integration."""
    sign, groups = 2 * data["y"].to_numpy() - 1, data["g"].to_numpy()
    eta = intercept + slope * data["x"].to_numpy()

    def logs(u):
        return np.bincount(groups, special.log_expit(sign * (eta + sd * u))) - u**2 / 2

    top = np.max([logs(u) for u in np.linspace(-6, 6, 241)], axis=0)
    areas = integrate.quad_vec(lambda u: np.exp(logs(u) - top), -9, 9, points=np.linspace(-3, 3, 13), epsrel=1e-9)[0]
    return (np.log(areas / np.sqrt(2 * np.pi)) + top).sum()


@pytest.mark.parametrize(
    ("sizes", "sd", "intercept"),
    [([6] * 80, 9, 0), ([1500] * 3, 1, 0), ([1] * 200 + [1000, 3, 40], 1.5, 0), ([5] * 300, 1.5, -5.5)],
    ids=["huge SD", "three large groups", "unequal groups", "rare outcome"],
)
def test_hard_data_reach_the_top_of_the_exact_likelihood(sizes, sd, intercept):
    data = grouped(sizes, sd, intercept)
    model = lr.fit(SIMPLE, data)
    top = np.append(estimates(model), sds(model))
    nudges = np.diag([*model.coefficients()["std_error"], top[-1] / 5]) / 100
    value = log_likelihood(data, *top)
    assert model.fit_statistics().minus_2_log_likelihood == pytest.approx(-2 * value, abs=3e-3)
    assert all(log_likelihood(data, *(top + nudge)) < value for nudge in (*nudges, *-nudges))


def test_a_fit_that_fails_at_zero_does_not_put_zero_in_the_interval():
    class Parabola:
        sds = [0]  # noqa: RUF012

        def at(self, parameters):
            away, hessian = parameters - 5, np.eye(2) * (1 if parameters[0] else np.nan)
            return Point(parameters=parameters, value=-away @ away / 2, gradient=-away, hessian=hessian)

    assert sd_limits(Parabola(), Parabola().at(np.full(2, 5.0)), 0, [], 2) == pytest.approx((3, 7), abs=1e-3)


def test_a_rough_outer_rule_is_not_blamed_on_the_inner_level():
    """The top cannot lie below that of the model without the inner level, nor far above it where that has no SD."""
    data = grouped([12] * 40, 6, seed=1)
    one, two = (lr.fit(f"y ~ x + (1 | {groups})", data).fit_statistics() for groups in ("g", "g/t"))
    assert -3e-3 < one.minus_2_log_likelihood - two.minus_2_log_likelihood < 6


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("outcome", "kind"), [("y", "logistic"), ("amount", "linear")])
def test_order_labels_and_scale_change_nothing(outcome, kind, seed):
    data = grouped([8] * 25, 1.2, seed=seed)
    other = data.assign(g="p" + (99 - data["g"]).astype(str), t=data["t"] % 4, x=data["x"] * 1e-4 + 2000)
    other = other.sample(frac=1, random_state=seed)
    first, second = (lr.fit(f"{outcome} ~ x + (1 | g/t)", each, kind=kind) for each in (data, other))
    assert sds(second) == pytest.approx(sds(first), abs=1e-4)
    for key in ("estimate", "std_error"):
        assert second.coefficients()[key][1] * 1e-4 == near(first.coefficients()[key][1], 1e-4)


@pytest.mark.parametrize(
    "right",
    [
        ". + (1|`the patient`)",
        "(1 | `the patient`) + treat",
        "1 + ( 1|`the patient` ) + treat",
        "I(treat == 'P' | visit > 9) + (1 | `the patient`)",
    ],
)
def test_spellings(right):
    data = VISITS[["outcome", "treat", "patient", *["visit"] * ("visit" in right)]].rename(
        columns={"patient": "the patient"}
    )
    assert_as_lme4(lr.fit(f"outcome ~ {right}", data), "crude")


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("y ~ x + (x | g)", "random slope"),
        ("y ~ x + (1 + x || g)", "The nearest model has (1 | g)"),
        ("y ~ x + (1 | g) + (1 | t)", "crossed random effects are not fitted"),
        ("y ~ x + (1 | g/t/row)", "The nearest model has (1 | g/t)"),
        ("y ~ x * (1 | g)", "with +"),
        ("y ~ x + (1 | one)", "'one' has one value"),
        ("y ~ x + (1 | t/g)", "The larger unit goes first"),
        ("y ~ x + (1 | row)", "each has its own"),
        ("y ~ x + (1 | g/row)", "Leave 'row' out"),
        ("odd ~ x + (1 | g)", "never varies within one 'g'"),
        ("y ~ x + C(g) + (1 | g)", "already tell all 20 groups"),
        ("y ~ copy + (1 | g)", "separated by 'copy'"),
        ("y ~ x + (1 | nobody)", "nobody"),
    ],
)
def test_models_that_are_refused(formula, words):
    data = grouped([16] * 20, 1).assign(one=1, row=range(320)).eval("odd = g % 2").eval("copy = y * (x > 0)")
    assert words in refusal(formula, data)


def test_a_linear_model_needs_more_groups_than_predictors_of_them():
    data = grouped([20] * 2, 1).eval("arm = g")
    assert "already tell all 2 groups" in refusal("amount ~ x + arm + (1 | g)", data, kind="linear")


@pytest.mark.parametrize(
    "options",
    [
        {"cluster": "center"},
        {"strata": "center"},
        {"survey_weights": "age"},
        {"select": "backward"},
        {"method": "firth"},
        {"ci": "profile"},
        {"kind": "modified-poisson"},
    ],
    ids=str,
)
def test_options_that_are_refused(options):
    message = refusal(MAIN, VISITS, **options)
    assert next(iter(options)) in message and "cannot be combined with the random intercept (1 | patient)" in message


def test_the_command_and_its_plan(tmp_path):
    words = ["fit", MAIN, str(data_file("respiratory.csv")), "--bootstrap", "0", "-o", str(tmp_path / "r.json")]
    assert main([*words, "--save-plan", str(tmp_path / "plan.toml")]) == 0
    rows = json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["coefficients"]
    assert rows == lr.run(tmp_path / "plan.toml").to_dict()["coefficients"]
    assert [row["estimate"] for row in rows] == near(LME4["logistic"]["estimate"], 2e-4)
