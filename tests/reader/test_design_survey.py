"""Every cell, note and sentence on a survey's design, Table 1 and test of fit, against the data."""

import re
from functools import cache

import numpy as np
import pytest
from drawn import Plot
from support import simulated

import logitreport as lr
from logitreport.document import Figure, Paragraph

from .tables_page import Page, Says, interval, p_value, percent, percents, same

_RANDOM = np.random.default_rng(3)
DATA = simulated(900, 3).assign(w=_RANDOM.lognormal(5, 0.6, 900) * (np.arange(900) % 100 > 0), unit=np.arange(900) % 41)
DATA = DATA.assign(layer=DATA["unit"] // 2, x=DATA["x"].mask(DATA.index % 10 == 3))
ROWS = DATA.dropna().query("w > 0")
DESIGN = {"survey_weights": "w", "survey_strata": "layer", "cluster": "unit"}
EXTENT = "The survey is weighted by “w”. It has 41 sampling units in 21 strata, which gives 20 degrees of freedom."
LONE = (
    "One stratum has a single sampling unit. Such a unit was compared with the mean of all units, which tends to widen "
    "the intervals."
)
WEIGHTED = "Counts are of the observations in the sample, and all other figures are weighted."
SMD = "SMD is the standardized mean difference, without its sign."


@cache
def made(**options):
    report = lr.report("y ~ x + group", DATA, bootstrap=0, sections=["all", "-tools"], **DESIGN, **options)
    return report, report.to_dict(), {table.name: Page(table) for table in report.document.tables}


def paragraph(report, start):
    [text] = [b.text for b in report.document.blocks() if isinstance(b, Paragraph) and b.text.startswith(start)]
    return text


def assert_says(text, words, *numbers):
    says = Says(words, *numbers)
    assert says.fits(re.fullmatch(says.pattern, text)), text


def mean(rows, values):
    return np.average(values, weights=rows["w"])


def test_the_design():
    report, json, pages = made()
    own, weights = json["survey"], ROWS["w"]
    effects = [row["design_effect"] for row in own["coefficients"][1:]]
    rows = {
        "Strata": 21,
        "Sampling units": 41,
        "Design degrees of freedom": 20,
        "Rows analysed": len(ROWS),
        "Rows left out for a weight of 0": 9,
        "Sum of the weights": weights.sum(),
        "Weight, median (range)": interval(weights.median(), weights.min(), weights.max()),
        "Weighted share with the event (95% CI)": percents(mean(ROWS, ROWS["y"]), own["conf_low"], own["conf_high"]),
        "Design effect of the weights (Kish)": 1 + weights.var(ddof=0) / weights.mean() ** 2,
        "Design effect for the share with the event": own["design_effect"],
        "Design effects for the predictors' coefficients, median (range)": interval(
            np.median(effects), min(effects), max(effects)
        ),
    }
    pages["survey design"].has("Measure", {name: {"Value": value} for name, value in rows.items()})
    assert_says(
        paragraph(report, EXTENT),
        f"{EXTENT} The # observations analysed are a subpopulation, and their errors come from the whole design. "
        f"{LONE} For the share with the event, the design effect is #, so the sample is as precise as a simple random "
        "one of about #.",
        *(len(ROWS), own["design_effect"], len(ROWS) / own["design_effect"]),
    )


def cells(columns, of_row=False):
    """Those of x and of each group, in a table with these columns of rows."""
    rows = {"x, mean (SD)": {}, "group, n (%)": {}}
    for name, own in columns.items():
        heading, known = f"{name} (n\xa0=\xa0{len(own)})", own.dropna()
        if n := len(known):
            variance = mean(known, (known["x"] - mean(known, known["x"])) ** 2) * n / (n - 1)
        rows["x, mean (SD)"][heading] = Says("# (#)", mean(known, known["x"]), np.sqrt(variance)) if n else "–"
        for level in "abc":
            having = own.query("group == @level")
            total = (columns["All"].query("group == @level") if of_row else own)["w"].sum()
            cell = Says("# (#)", len(having), 100 * having["w"].sum() / total)
            rows.setdefault(("group, n (%)", level), {})[heading] = cell
    return rows


@pytest.mark.parametrize("percentages", ["column", "row"])
def test_table_one(percentages):
    report, json, pages = made(**{"percentages": "row"} if percentages == "row" else {})
    rows = cells({"All": ROWS, "No event": ROWS.query("y == 0"), "Event": ROWS.query("y == 1")}, percentages == "row")
    for name, line in zip(("x, mean (SD)", "group, n (%)"), json["table_one"], strict=True):
        rows[name] |= {"SMD": line["smd"], "p": p_value(line["p_value"])}
    same(json["table_one"][1]["columns"][0]["shares"]["b"], mean(ROWS, ROWS["group"] == "b"))
    pages["sample"].has("Characteristic", rows)
    tests = (
        "the design-based t test for means and the χ² test with Rao and Scott's second-order correction for categories"
    )
    assert pages["sample"].note.endswith(
        f"{WEIGHTED} Percentages are of each {percentages}. {SMD} P-values are from {tests}."
    )
    text = " ".join(str(report).split())
    assert "Counts were unweighted, and all other summaries used the survey's weights." in text
    assert f"with p-values from {tests} [" in text


def test_included_and_excluded_rows():
    page, rows = made()[2]["included and excluded"], DATA.query("w > 0")
    expected = cells({"All": rows, "Included": ROWS, "Excluded": rows[rows["x"].isna()]})
    page.lines = [line for line in page.lines if line.key in expected]
    for line in page.lines:
        expected[line.key]["SMD"] = line.cells["SMD"]
    page.has("Characteristic", expected)
    assert f"Rows with a weight of 0, or without their weight, stratum or unit, are left out. {WEIGHTED}" in page.note


def test_table_one_alone():
    assert paragraph(lr.table_one(DATA, "y", **DESIGN), "The data have") == (
        "The data have 900 rows. 9 rows had no value of “w”, “layer” or “unit” or a weight of 0, and were left out. "
        f"{EXTENT} {LONE}"
    )


def test_rows_without_a_weight_are_outside_the_design():
    report = lr.report("y ~ z", DATA.assign(w=DATA["w"].mask(DATA.index < 5)), survey_weights="w", sections="sample")
    assert paragraph(report, "The survey is").startswith(
        "The survey is weighted by “w”. It has 895 rows, each its own sampling unit, and no strata, which gives 886 "
        "degrees of freedom. For the share"
    )


def test_the_figure_of_shares():
    [figure] = [b for b in made()[0].document.blocks() if isinstance(b, Figure) and b.name == "proportions"]
    assert figure.caption.endswith("Counts are unweighted, and the shares are weighted.")
    for drawn, (_, own) in zip(Plot(figure.draw().axes[0]).rows()[1], ROWS.groupby("group"), strict=True):
        share = mean(own, own["y"])
        assert_says(drawn.text, "#/# (#%)", own["y"].sum(), len(own), share)
        assert drawn.bar[1] == pytest.approx(share)
        assert drawn.interval[0] < share < drawn.interval[1]


@pytest.mark.parametrize(
    ("formula", "kind", "words"),
    [("y ~ x", "logistic", "All of these are weighted."), ("z ~ x", "linear", "The points are not weighted.")],
)
def test_the_figure_of_a_number_says_what_is_weighted(formula, kind, words):
    report = lr.report(formula, DATA, kind=kind, sections="distributions", **DESIGN)
    assert [b.caption.endswith(words) for b in report.document.blocks() if isinstance(b, Figure)] == [True]


def test_archer_lemeshow():
    report, json, pages = made()
    test, rows = json["archer_lemeshow"], ROWS.assign(p=lr.fit("y ~ x + group", DATA, **DESIGN)._analysis.fit.fitted)
    rows = rows.sort_values("p")
    groups = rows.groupby(1 + (10 * (rows["w"].cumsum() - rows["w"]) / rows["w"].sum()).astype(int))
    shares = {"Weighted share: Observed": "y", "Weighted share: Expected": "p"}
    pages["archer-lemeshow"].has(
        "Group",
        {str(at): {"n": len(g)} | {c: percent(mean(g, g[v])) for c, v in shares.items()} for at, g in groups},
    )
    assert test["p_value"] > 0.05
    assert_says(
        paragraph(report, "The Archer-Lemeshow test gives"),
        "The Archer-Lemeshow test gives F = # on 9 and 12 df (p = #). That is no clear evidence of misfit, which is "
        "not the same as a good fit.",
        *(test["statistic"], test["p_value"]),
    )


@pytest.mark.parametrize(("rows", "verdict"), [(3000, "more than chance would explain"), (100, "only weak evidence")])
def test_the_verdict_on_a_poor_fit(rows, verdict):
    data = simulated(rows, extra=lambda d: 3 * d["x"] ** 2 - 2).assign(w=2.5)
    report = lr.report("y ~ x", data, survey_weights="w", sections="archer-lemeshow")
    assert verdict in paragraph(report, "The Archer-Lemeshow test gives")


def test_after_imputation():
    report, json, pages = made(impute=3)
    each = json["archer_lemeshow"]["imputations"]
    statistics, count = [row["statistic"] for row in each], sum(row["p_value"] < 0.05 for row in each)
    assert_says(
        paragraph(report, "The Archer-Lemeshow test has"),
        "The Archer-Lemeshow test has no pooled value, as its groups differ between imputations. Its F runs from # to "
        f"#, and p is below 0.05 in {count or 'none'} of the 3 imputations.",
        *(min(statistics), max(statistics)),
    )
    same(json["survey"]["mean"], mean(DATA, DATA["y"]))
    assert "subpopulation" not in paragraph(report, EXTENT)
    assert pages["survey design"].note.endswith("design effects are from the variances within imputations.")
