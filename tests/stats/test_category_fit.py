"""The c index, the tests of fit and of proportional odds, the classification and the findings of several categories."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats
from support import ROOT

import logitreport as lr
from logitreport.findings import categories

LIVER = lr.example("liver").dropna(subset=["hepato"]).reset_index(drop=True)
both_kinds = pytest.mark.parametrize("kind", ["ordinal", "multinomial"])


def test_the_c_index_is_that_of_survival():
    """Its variance lacks DeLong's n / (n − 1) for each category, and the G / (G − 1) for clusters."""
    index = lr.fit("stage ~ age + albumin", LIVER, kind="ordinal").concordance()
    assert (index.estimate, index.somers_d) == pytest.approx((0.668265026, 0.336530052))
    assert 1 < index.std_error / 0.022927969 < 1.015
    clustered = lr.fit("stage ~ age + albumin", LIVER.assign(g=LIVER.index % 40), kind="ordinal", cluster="g")
    assert clustered.concordance().std_error == pytest.approx(0.0224223475 * np.sqrt(40 / 39))


@pytest.mark.parametrize("option", ["weights", "survey_weights"])
def test_the_c_index_counts_every_weighted_pair(option):
    data = LIVER.assign(w=np.random.default_rng(0).integers(1, 5, len(LIVER)), age=LIVER["age"] // 10)
    model = lr.fit("stage ~ age", data, kind="ordinal", **{option: "w"})
    x, y, w = data["age"].to_numpy(), pd.Categorical(data["stage"]).codes, data["w"].to_numpy()
    pairs = np.outer(w, w) * (y[:, None] > y)
    assert model.concordance().somers_d == pytest.approx((pairs * np.sign(x[:, None] - x)).sum() / pairs.sum())


@both_kinds
def test_two_categories_give_the_binary_statistics(kind):
    binary, model = (lr.fit("low ~ age + smoke", lr.example("births"), kind=each) for each in ("logistic", kind))
    ours, theirs = model.fagerland_hosmer(), binary.hosmer_lemeshow()
    assert (ours.statistic, ours.df, ours.p_value) == pytest.approx((theirs.statistic, theirs.df, theirs.p_value))
    assert model.classification().accuracy == pytest.approx(binary.classification().accuracy)
    if kind == "ordinal":
        assert model.concordance().to_dict() == pytest.approx(
            binary.auc().to_dict() | {"somers_d": 2 * binary.auc().estimate - 1}
        )


@both_kinds
def test_fit_and_classification_follow_their_definitions(kind):
    data = LIVER[:300]
    model = lr.fit("stage ~ age + albumin", data, kind=kind)
    fitted, seen = model._analysis.fit.fitted.T, pd.get_dummies(data["stage"]).to_numpy(float)
    order = np.argsort(fitted @ [1, 2, 3, 4] if kind == "ordinal" else 1 - fitted[:, 0])
    observed, expected = (each[order].reshape(10, 30, 4).sum(axis=1) for each in (seen, fitted))
    statistic, df = ((observed - expected) ** 2 / expected).sum(), 26 if kind == "ordinal" else 24
    test = model.fagerland_hosmer()
    assert (test.statistic, test.df, test.p_value) == pytest.approx((statistic, df, stats.chi2.sf(statistic, df)))
    counts, result = seen.T @ np.eye(4)[fitted.argmax(axis=1)], model.classification()
    assert result.counts["n"].tolist() == counts.ravel().tolist()
    assert result.categories["correct"].tolist() == pytest.approx(np.diag(counts) / seen.sum(axis=0))
    assert (result.accuracy, result.null_accuracy) == pytest.approx((np.trace(counts) / 300, seen.mean(axis=0).max()))


@both_kinds
def test_counts_and_row_order_change_nothing(kind):
    rows = LIVER.assign(age=LIVER["age"] // 5)[["stage", "age", "sex"]]
    counted = rows.value_counts().reset_index()
    first, second = (
        lr.fit("stage ~ age + sex", rows, kind=kind),
        lr.fit("stage ~ age + sex", counted, kind=kind, weights="count"),
    )
    pd.testing.assert_frame_equal(first.fagerland_hosmer().groups, second.fagerland_hosmer().groups)
    pd.testing.assert_frame_equal(first.classification().counts, second.classification().counts)


def test_imputations_are_pooled():
    model = lr.fit("stage ~ age + chol", LIVER, kind="ordinal", impute=3)
    copies = [own for number, own in model.imputations().groupby("Imputation_") if number]
    each = [lr.fit("stage ~ age + chol", own.drop(columns="Imputation_"), kind="ordinal") for own in copies]
    areas, errors = np.transpose([(own.concordance().estimate, own.concordance().std_error) for own in each])
    assert model.concordance().estimate == pytest.approx(areas.mean())
    assert model.concordance().std_error ** 2 == pytest.approx((errors**2).mean() + 4 / 3 * areas.var(ddof=1))
    counts = np.mean([own.classification().counts["n"] for own in each], axis=0)
    assert model.classification().counts["n"].tolist() == pytest.approx(counts)
    with pytest.raises(lr.NotApplicable, match="no pooled value"):
        model.fagerland_hosmer()


def test_a_separated_cut_is_left_out():
    """No one in stage I has hepatomegaly. The other cuts have the estimates of R's glm."""
    model = lr.fit("stage ~ hepato + age", LIVER, kind="ordinal")
    assert (model.proportional_odds().left_out, model.proportional_odds().df) == (("II",), 2)
    rows = model.cut_odds_ratios().query("level == 'yes'")
    assert rows["outcome"].tolist() == ["III", "IV"]
    assert rows["estimate"].tolist() == pytest.approx([1.67115605, 2.04805132])
    assert rows["std_error"].tolist() == pytest.approx([0.29502119, 0.28995154], rel=1e-4)
    with pytest.raises(lr.NotApplicable, match="two cuts or more"):
        lr.fit("stage ~ hepato", LIVER.query("stage != 'IV'"), kind="ordinal").proportional_odds()


def test_brants_test_of_a_term_does_not_depend_on_where_its_modifier_is_zero():
    first, second = (
        lr.fit("stage ~ age * sex", LIVER.assign(age=LIVER["age"] - shift), kind="ordinal").proportional_odds().terms
        for shift in (0, 50)
    )
    assert first["df"].tolist()[:2] == [2 * first["df"].iloc[2]] * 2
    assert first["statistic"].tolist() == pytest.approx(second["statistic"].tolist())


def counted(*groups, kind="ordinal", **options):
    """Each group's counts in the categories 0, 1 and so on."""
    rows = [(f"g{g}", y, round(n)) for g, own in enumerate(groups) for y, n in enumerate(own)]
    return lr.fit("y ~ x", pd.DataFrame(rows, columns=["x", "y", "n"]), kind=kind, weights="n", **options)


def severity(model, code):
    return next((finding.severity for finding in model.findings if finding.code == code), None)


def with_ratios(first, second, people):
    """Two groups of three categories, with these odds ratios at the cuts."""
    above = special.expit(np.array([[1.0, -1.0], [1 + np.log(first), -1 + np.log(second)]]))
    return -people * np.diff(above, prepend=1, append=0)


@pytest.mark.parametrize(
    ("ratio", "people", "due"),
    [(1.49, 1e6, None), (1.51, 1e6, "warning"), (2, 75, None), (2, 100, "note"), (2, 135, "note"), (2, 170, "warning")],
)
def test_a_departure_must_be_clear_and_large(ratio, people, due):
    """With a ratio of 2, z is 0.693 / √(10.86 / people): p is 0.05 at 87 people, and 0.01 at 150."""
    assert severity(counted(*with_ratios(1, ratio, people)), "non-proportional-odds") == due


@pytest.mark.parametrize("unit", [1e-3, 1e3])
@pytest.mark.parametrize(("gap", "exposure", "due"), [(0.19, "x", None), (0.22, "x", "warning"), (0.22, "z", "note")])
def test_a_number_departs_by_its_interquartile_range(unit, gap, exposure, due):
    """The quartiles are 2 apart, and exp(2 × 0.203) is 1.5."""
    rows = [
        (x * unit, z, y, round(n))
        for x in range(-2, 3)
        for z in "ab"
        for y, n in enumerate(-1e5 * np.diff(special.expit([1, -1 + gap * x]), prepend=1, append=0))
    ]
    data = pd.DataFrame(rows, columns=["x", "z", "y", "n"])
    assert (
        severity(lr.fit("y ~ x + z", data, kind="ordinal", weights="n", exposure=exposure), "non-proportional-odds")
        == due
    )


@pytest.mark.parametrize(("kind", "due"), [("ordinal", "note"), ("multinomial", "warning")])
def test_a_category_is_rare_under_ten(kind, due):
    assert severity(counted([40, 5, 40], [40, 4, 40], kind=kind), "rare-category") == due
    assert severity(counted([40, 5, 40], [40, 5, 40], kind=kind), "rare-category") is None


@pytest.mark.parametrize(
    ("kind", "counts", "said"),
    [
        ("multinomial", [30, 4, 30], "4 of 64 in “1” when x is g1"),
        ("multinomial", [30, 5, 30], None),
        ("ordinal", [30, 1, 30], None),
        ("ordinal", [30, 2, 2], "4 of 34 above “0” when x is g1"),
        ("ordinal", [2, 2, 30], "4 of 34 below “2” when x is g1"),
        ("ordinal", [30, 3, 2], None),
    ],
)
def test_a_cell_is_sparse_under_five(kind, counts, said):
    raised = [f.message for f in counted([30, 30, 30], counts, kind=kind).findings if f.code == "sparse-categories"]
    assert [said in message for message in raised] == [True] * bool(said)


@pytest.mark.parametrize(
    ("p", "gap", "people", "sparse", "due"),
    [
        (0.051, 9, 500, False, []),
        (0.049, 9, 500, False, ["note"]),
        (0.049, 9, 500, True, []),
        (0.0011, 9, 500, False, ["note"]),
        (0.0009, 3.1, 25_001, False, ["warning"]),
        (0.0009, 2.9, 25_000, False, ["note"]),
        (0.0009, 2.9, 25_001, False, []),
    ],
)
def test_poor_fit_needs_evidence_and_size(p, gap, people, sparse, due):
    groups = pd.DataFrame({"n": [100], "observed": 50, "expected": 50 + gap})
    analysis = SimpleNamespace(
        fagerland_hosmer=SimpleNamespace(p_value=p, sparse=sparse, groups=groups),
        fit=SimpleNamespace(sampling=SimpleNamespace(people=people), family=SimpleNamespace(has=bool)),
    )
    assert [finding.severity for finding in categories.poor_fit(analysis)] == due


@both_kinds
def test_a_missing_curve_is_a_poor_fit(kind):
    random = np.random.default_rng(1)
    x = random.normal(size=2000)
    data = pd.DataFrame({"x": x, "y": np.digitize(x + x**2 + random.logistic(size=2000), [0, 2])})
    assert severity(lr.fit("y ~ x", data, kind=kind), "poor-fit") == "warning"


def test_the_stages_and_their_page_of_the_manual():
    """The odds ratios are those of R's clm and multinom."""
    plan, pages = ROOT / "examples/stages.toml", ("recipes/stages.md", "categories.md")
    manual = "\n".join((ROOT / "docs" / page).read_text(encoding="utf-8") for page in pages)
    ordinal, nominal = lr.run(plan), lr.run(plan, kind="multinomial").to_dict()
    printed = {f"| {' | '.join(row.cells)} |" for table in ordinal.document.tables for row in table.rows}
    quoted = [line for line in manual.splitlines() if line.startswith(("| yes", "| no "))]
    assert len(quoted) == 3
    assert set(quoted) <= printed
    assert "{:.2f} ({:.2f} to {:.2f})".format(*np.exp(1.856454 + np.array([0, -1.96, 1.96]) * 0.23778)) in quoted[0]
    assert f"p = {ordinal.to_dict()['proportional_odds']['p_value']:.3f}" in manual
    assert f"of {np.exp(0.9817056):.2f}." in manual
    assert nominal["effects"][1]["estimate"] == pytest.approx(0.9817056, rel=1e-5)
    without, having = (row["risk"] for row in nominal["standardized_risks"] if row["outcome"] == "III")
    assert f"{having:.1%} against {without:.1%}" in manual
    assert set(manual.partition("```toml\n")[2].partition("```")[0].splitlines()) <= set(
        plan.read_text("utf-8").splitlines()
    )
