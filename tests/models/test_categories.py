"""Ordinal and multinomial models: what mathematics says of them, how the outcome is read, and what is refused."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from scipy.special import expit
from support import estimates, near, refusal, simulated

import logitreport as lr

KINDS = pytest.mark.parametrize("kind", ["ordinal", "multinomial"])
SURVEY = {"survey_weights": "n", "survey_strata": "stratum", "cluster": "unit"}


def graded(rows=300, seed=0, categories=3, slope=0.8):
    d, rng = simulated(rows, seed), np.random.default_rng(seed + 99)
    grade = pd.qcut(slope * d["x"] + 0.5 * (d["group"] == "b") + rng.logistic(size=rows), categories, labels=False)
    return d.assign(grade=grade, n=rng.integers(1, 4, rows), unit=d.index % 30, stratum=d.index % 3)


def assert_same(ours, theirs):
    ours, theirs = ours.select_dtypes("number"), theirs.select_dtypes("number")
    shared = [name for name in ours if name in theirs and not name.startswith("number_needed")]
    assert shared
    np.testing.assert_allclose(ours[shared].to_numpy(float), theirs[shared].to_numpy(float), rtol=2e-5, atol=1e-9)


@KINDS
@pytest.mark.parametrize(
    ("seed", "options"),
    list(enumerate([{}, {"ci": "profile"}, {"weights": "n"}, {"cluster": "unit"}, SURVEY, {"select": "backward"}])),
)
def test_two_categories_give_the_binary_model(kind, seed, options):
    data, formula = graded(seed=seed), "y ~ rcs(x, 3) + z * group" if seed % 2 else "y ~ x + z + group"
    ours, binary = (lr.fit(formula, data, kind=each, **options) for each in (kind, "logistic"))
    assert_same(ours.coefficients(), binary.coefficients().iloc[int(kind == "ordinal") :])
    for helper in ("term_tests", "odds_ratios"):
        assert_same(getattr(ours, helper)(), getattr(binary, helper)())
    if "group" in set(binary.term_tests()["term"]):
        assert_same(ours.standardized_risks().query("outcome == '1'"), binary.standardized_risks())
    assert_same(ours.predict(data).rename(columns=lambda name: name.removesuffix("_1")), binary.predict(data))


@KINDS
@pytest.mark.parametrize("options", [{}, {"ci": "profile"}, {"cluster": "unit"}])
def test_counts_equal_their_rows(kind, options):
    data, formula = graded(), "grade ~ rcs(x, 3) + group"
    counted = lr.fit(formula, data, kind=kind, weights="n", **options)
    expanded = lr.fit(formula, data.loc[data.index.repeat(data["n"])], kind=kind, **options)
    for helper in ("coefficients", "term_tests", "odds_ratios", "standardized_risks", "s_curves"):
        assert_same(getattr(counted, helper)(), getattr(expanded, helper)())


def test_turning_the_order_round_turns_the_signs():
    up, down = (
        lr.fit("grade ~ x + group", graded(), kind="ordinal", levels={"grade": own}) for own in ([0, 1, 2], [2, 1, 0])
    )
    assert estimates(up)[0] > 0.5
    assert estimates(down) == near(-estimates(up))


def test_another_base_subtracts_its_coefficients():
    first, last = (lr.fit("grade ~ x", graded(), kind="multinomial", reference={"grade": own}) for own in (0, 2))
    one, two = estimates(first).reshape(2, 2)
    assert last.coefficients()["outcome"].tolist() == ["0", "0", "1", "1"]
    assert estimates(last) == near([*-two, *(one - two)])


@KINDS
@pytest.mark.parametrize(("shift", "scale"), [(0, 1e-9), (0, 1e9), (1e6, 1)])
def test_a_predictor_s_scale_changes_no_test(kind, shift, scale):
    data = graded()
    plain, moved = (
        lr.fit("grade ~ x + z", each, kind=kind) for each in (data, data.eval(f"x = {shift} + x * {scale}"))
    )
    for helper, column in (("term_tests", "statistic"), ("odds_ratios", "p_value")):
        assert getattr(moved, helper)()[column].to_numpy() == near(getattr(plain, helper)()[column], 1e-4)


def lone():
    data = graded()
    return data.assign(grade=data["grade"].mask(data.index == data["x"].abs().idxmin(), 3))


@KINDS
@pytest.mark.parametrize("make", [lambda: graded(1500, categories=20), lone, lambda: graded(1000, slope=40)])
def test_hard_data_reach_the_maximum(kind, make):
    """Twenty categories, a category of one person, and a huge effect."""
    data = make()
    model = lr.fit("grade ~ x", data, kind=kind, ci="profile")
    shares = model.predict(data).filter(like="probability_").to_numpy()
    seen = np.eye(shares.shape[1])[data["grade"]]
    below_less_above = 2 * shares.cumsum(axis=1) - shares - 1  # the score of an ordinal model's shift
    residuals = (below_less_above * seen).sum(axis=1) if kind == "ordinal" else seen - shares
    assert np.abs(np.array([data["x"], data["x"] ** 0]) @ residuals).max() < 1e-5
    assert model.coefficients().eval("-1e4 < conf_low < estimate < conf_high < 1e4").all()


@KINDS
@pytest.mark.parametrize("side", [-1, 1])
def test_a_far_row_that_the_model_is_sure_of_changes_nothing(kind, side):
    data = graded()
    far = pd.concat([data, data.head(1).assign(x=side * 5000.5, grade=1 + side)])
    assert estimates(lr.fit("grade ~ x", far, kind=kind)) == near(estimates(lr.fit("grade ~ x", data, kind=kind)))


def test_thresholds_alone_give_the_observed_shares():
    data = graded(categories=4).iloc[:250]
    cuts = lr.fit("grade ~ 1", data, kind="ordinal")._analysis.thresholds["estimate"]
    assert expit(cuts.to_numpy()) == near([(data["grade"] <= each).mean() for each in range(3)])


def labelled(*labels):
    data = graded()
    return data.assign(grade=np.array(labels)[data["grade"]])


def order(data, formula="grade ~ x", kind="ordinal", **options):
    shares = lr.fit(formula, data, kind=kind, **options).predict({"x": 0}).filter(like="probability_")
    return [name.removeprefix("probability_") for name in shares]


FRUIT = ["pear", "apple", "fig"]


@pytest.mark.parametrize(
    ("data", "options", "expected"),
    [
        (labelled(12, 7, 10), {}, ["7", "10", "12"]),
        (labelled("severe", "mild", "moderate"), {}, ["mild", "moderate", "severe"]),
        (labelled("IV", "IX", "V"), {}, ["IV", "V", "IX"]),
        (labelled(*FRUIT), {"levels": {"grade": FRUIT}}, FRUIT),
        (graded(), {"levels": {"grade": {2: "pear", 0: "apple", 1: "fig"}}}, FRUIT),
        (labelled(*FRUIT).astype({"grade": pd.CategoricalDtype(FRUIT, ordered=True)}), {}, FRUIT),
        (labelled(1, 2, 9), {"missing": {"grade": 9}}, ["1", "2"]),
        (labelled(1, 2, 9), {"valid": {"grade": 9}}, ["1", "2", "9"]),
        (labelled(*FRUIT), {"kind": "multinomial", "reference": {"grade": "pear"}}, ["pear", "apple", "fig"]),
        (labelled(*FRUIT), {"kind": "multinomial", "levels": {"grade": FRUIT}}, FRUIT),
    ],
)
def test_the_order_of_the_categories(data, options, expected):
    assert order(data, **options) == expected


@pytest.mark.parametrize(("file", "write"), [("d.sav", pyreadstat.write_sav), ("d.dta", pyreadstat.write_dta)])
def test_a_file_s_codes_give_the_order(file, write, tmp_path):
    write(graded(), tmp_path / file, variable_value_labels={"grade": dict(enumerate(FRUIT))})
    assert order(tmp_path / file) == FRUIT


def test_bands_of_a_number_rise():
    data = graded()
    banded = lr.fit("cut(z, [-Inf, -0.5, 0.5, Inf]) ~ x", data, kind="ordinal")
    numbered = lr.fit("band ~ x", data.assign(band=np.digitize(data["z"], [-0.5, 0.5])), kind="ordinal")
    assert estimates(banded) == near(estimates(numbered))


@pytest.mark.parametrize(
    ("data", "options", "words"),
    [
        (labelled(*FRUIT), {}, "nothing says how its categories"),
        (labelled(*FRUIT).astype({"grade": "category"}), {}, "nothing says how its categories"),
        (labelled("mild", "severe", "unknown"), {}, "no place in an order"),
        (labelled(1, 2, 9), {}, "9"),
        (labelled(1, 2, 99), {}, "99"),
        (graded(), {"reference": {"grade": 1}}, "has no reference"),
        (graded(), {"design": "case-control"}, "Use 'multinomial'"),
        (graded(), {"kind": "logistic"}, "kind='ordinal' if they have an order, or kind='multinomial' if not"),
        (graded(), {"kind": "multinomial", "reference": {"grade": 7}}, "7"),
    ],
)
def test_an_outcome_that_cannot_be_read(data, options, words):
    assert words in refusal("grade ~ x", data, **{"kind": "ordinal", **options})


@KINDS
@pytest.mark.parametrize(
    ("formula", "data", "words"),
    [
        ("grade ~ x", graded(categories=21), "has 21 categories; the limit is 20"),
        ("grade ~ x", graded().assign(grade=1), "in every row"),
        ("grade ~ 0 + x", graded(), "needs its intercepts"),
        ("grade ~ x + (1 | unit)", graded(), "random intercept"),
        ("grade ~ x + group", graded().eval("grade = grade * (group != 'c')"), "group is c, grade is never 1 or 2"),
        ("grade ~ x + z", graded().eval("z = z / 100 + grade"), "separated by 'z'"),
    ],
)
def test_a_model_that_cannot_be_fitted(kind, formula, data, words):
    assert words in refusal(formula, data, kind=kind)


def test_an_empty_cell_separates_only_a_multinomial_model():
    data = graded().query("group != 'c' or grade != 1")
    assert "where group is c, grade is never 1." in refusal("grade ~ group", data, kind="multinomial")
    assert np.abs(estimates(lr.fit("grade ~ group", data, kind="ordinal"))).max() < 2


@KINDS
@pytest.mark.parametrize(
    "options",
    [
        {"event": 1},
        {"trials": "n"},
        {"cutoff": 0.3},
        {"strata": "unit"},
        {"correlation": "exchangeable", "cluster": "unit"},
        {"method": "firth"},
        {"bootstrap": 100},
        {"holdout": 0.3},
        {"validation_data": graded()},
        {"aim": "prediction"},
    ],
)
def test_options_with_no_meaning_are_refused_by_name(kind, options):
    message = refusal("grade ~ x", graded(), kind=kind, **options)
    assert next(iter(options)) in message and f"kind='{kind}'" in message
