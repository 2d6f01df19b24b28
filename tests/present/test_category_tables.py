"""The tables and forest plots of ordinal and multinomial models, cell by cell against statsmodels' own fits."""

import re
from functools import cache

import numpy as np
import pandas as pd
import patsy
import pytest
from drawn import Plot, assert_prints, assert_same, words
from matplotlib.figure import Figure
from reader.printed import shows
from scipy import stats
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

import logitreport as lr

NAMES = ["none", "mild", "moderate", "severe", "grave"]
KINDS = ["ordinal", "multinomial"]
SMOKE, Z = "smoke[T.yes]", stats.norm.ppf(0.975)
ROWS = {"yes": SMOKE, "age, per unit": "age", "b": "site[T.b]", "c": "site[T.c]"}


@cache
def people(count):
    random, n = np.random.default_rng(count), 600
    data = pd.DataFrame({"age": random.normal(50, 10, n).round(), "w": random.uniform(1, 4, n)})
    for name, levels in {"smoke": ["no", "yes"], "sex": ["f", "m"], "site": ["a", "b", "c"]}.items():
        data[name] = random.choice(levels, n)
    y = pd.qcut(0.04 * data["age"] + (data["smoke"] == "yes") + random.logistic(size=n), count, labels=False)
    pain = pd.Categorical.from_codes(y, NAMES[:count], ordered=True)
    return data.assign(y=y, pain=pain, gap=data["age"].mask(random.random(n) < 0.15), ward=np.arange(n) // 10)


class Expected:
    def __init__(self, kind, terms, data):
        x = patsy.dmatrix(terms, data, return_type="dataframe")
        y, self.ordinal = data["y"][x.index], kind == "ordinal"
        if self.ordinal:
            self.fit = OrderedModel(y, x.iloc[:, 1:], distr="logit").fit(method="newton", disp=False)
        else:
            self.fit = MNLogit(y, x).fit(disp=False)

    def of(self, column, place=0):
        """The coefficient and its standard error."""
        return [own[column] if self.ordinal else own.loc[column, place] for own in (self.fit.params, self.fit.bse)]

    def ratio(self, column, place=0):
        estimate, error = self.of(column, place)
        return np.exp(estimate + Z * error * np.array([0, -1, 1]))

    def wald(self, column, place=0):
        return 2 * stats.norm.sf(abs(np.divide(*self.of(column, place))))

    def against(self, smaller):
        return stats.chi2.sf(2 * (self.fit.llf - smaller.fit.llf), self.fit.params.size - smaller.fit.params.size)


@cache
def expected(kind, count, terms, subset="age > 0"):
    return Expected(kind, terms, people(count).query(subset))


@cache
def fitted(kind, count, terms="smoke + age + site"):
    further = {"adjust": ["age"], "subgroups": ["sex"], "sensitivity": {"Older": {"subset": "age > 45"}}}
    return lr.fit(f"pain ~ {terms}", people(count), kind=kind, exposure="smoke", **further)


def blocks(model, part, name):
    return [each for each in model.report(sections=[part]).document.blocks() if getattr(each, "name", "") == name]


def groups(tables):
    """Each row's cells by its label, under each span's heading. Those under none are together under ""."""
    made = {}
    for table in tables:
        over = [name for name, width in table.spans for _ in range(width)] or [""] * len(table.header)
        for name in set(over):
            own = {row.cells[0]: [x for x, at in zip(row.cells, over, strict=True) if at == name] for row in table.rows}
            assert made.setdefault(name, own) == own
    return made


def compared(count):
    return list(enumerate(f"{name} vs none" for name in NAMES[1:count]))


@pytest.mark.parametrize("count", [2, 3, 5])
@pytest.mark.parametrize("crude", [False, True])
def test_multinomial_main_table(count, crude):
    tables = blocks(fitted("multinomial", count), "effects-table", "crude effects" if crude else "effects")
    cells, data, terms = groups(tables), people(count), ["smoke", "age", "site"]
    assert len(tables) == (2 if count == 5 else 1)
    assert all("rather than the base, “none”, and not of risks" in table.note for table in tables)
    for label, column in ROWS.items():
        term = column.partition("[")[0]
        whole = expected("multinomial", count, term if crude else " + ".join(terms))
        rest = expected("multinomial", count, "1" if crude else " + ".join(t for t in terms if t != term))
        counts = (data if term == "age" else data[data[term] == label])["y"].value_counts()
        assert cells["none"][label] == [str(counts[0])]
        assert shows(cells[""][label if term == "age" else term][-1], whole.against(rest))
        for place, heading in compared(count):
            assert cells[heading][label][0] == str(counts[place + 1])
            assert_prints(cells[heading][label][1], whole.ratio(column, place))
            assert cells[heading]["no"][1] == cells[heading]["a"][1] == "1 (reference)"


def test_ordinal_main_table():
    [table] = blocks(fitted("ordinal", 4), "effects-table", "effects")
    cells = groups([table])
    assert "above 1 means higher categories, which run from lowest to highest: none, mild, moderate, sev" in table.note
    for label, column in ROWS.items():
        for heading, terms in (("Crude", column.partition("[")[0]), ("Adjusted", "smoke + age + site")):
            assert_prints(cells[heading][label][0], expected("ordinal", 4, terms).ratio(column))
            assert shows(cells[heading][label][1], expected("ordinal", 4, terms).wald(column))
    assert cells[""]["yes"][1] == str((people(4)["smoke"] == "yes").sum())


def test_a_base_that_is_not_first():
    model = lr.fit("pain ~ smoke", people(3), kind="multinomial", reference={"pain": "moderate"})
    cells, counts = groups(blocks(model, "effects-table", "effects")), pd.crosstab(people(3).smoke, people(3).pain)
    for name in NAMES[:2]:
        own = counts[[name, "moderate"]].to_numpy()
        ratio, error = own[1, 0] * own[0, 1] / own[1, 1] / own[0, 0], np.sqrt((1 / own).sum())
        assert cells[f"{name} vs moderate"]["yes"][0] == str(own[1, 0])
        assert_prints(cells[f"{name} vs moderate"]["yes"][1], ratio * np.exp(Z * error * np.array([0, -1, 1])))


def headings(kind, count):
    return [(0, "")] if kind == "ordinal" else compared(count)


def panels(figures):
    """Each panel's plot by its title."""
    made = {}
    for figure in (each.draw() for each in figures):
        titles = [words(text) for text in figure.texts] or [""]
        made |= dict(zip(titles, map(Plot, figure.axes), strict=True))
    return made


def assert_drawn(plot, label, ratio):
    """A marker and the ends of a line lie at the ratio and its limits, on the row that has the label."""
    [y] = [text.get_position()[1] for text in plot.ax.texts if words(text) == label]
    [marker] = [x for line in plot.markers for x, level in line.get_xydata() if level == y]
    [(low, _, high, _)] = plot.segments[plot.segments[:, 1] == y]
    assert_same([marker, low, high], ratio, 1e-3)
    plot.assert_axis("x", "log", ratio)
    assert plot.vertical == [1]


@pytest.mark.parametrize("kind", KINDS)
def test_forest(kind):
    plots = panels(blocks(fitted(kind, 5), "forest", "forest"))
    assert list(plots) == [heading for _, heading in headings(kind, 5)]
    assert len({plot.ax.get_xlim() for plot in plots.values()}) == 1
    for place, heading in headings(kind, 5):
        for row in (row for row in plots[heading].rows()[1] if row.label in ROWS):
            assert_prints(row.text, expected(kind, 5, "smoke + age + site").ratio(ROWS[row.label], place))
        for label, column in ROWS.items():
            assert_drawn(plots[heading], label, expected(kind, 5, "smoke + age + site").ratio(column, place))


@pytest.mark.parametrize("kind", KINDS)
def test_adjustment_and_sensitivity(kind):
    model, full = fitted(kind, 5), "smoke + age + site"
    steps = groups(blocks(model, "adjustment-table", "adjustment"))
    varied = groups(blocks(model, "sensitivity-table", "sensitivity"))
    plots = panels(blocks(model, "sensitivity-forest", "sensitivity forest"))
    assert varied[""]["Older"][1] == str((people(5)["age"] > 45).sum())
    for place, heading in headings(kind, 5):
        for cells, label, *fit in (
            (steps, "Crude", "smoke"),
            (steps, "Model 1", "smoke + age"),
            (steps, "Model 2", full),
            (varied, "Main analysis", full),
            (varied, "Older", full, "age > 45"),
        ):
            assert_prints(cells[heading][label][-2], expected(kind, 5, *fit).ratio(SMOKE, place))
            assert shows(cells[heading][label][-1], expected(kind, 5, *fit).wald(SMOKE, place))
        assert_drawn(plots[heading], "Older", expected(kind, 5, full, "age > 45").ratio(SMOKE, place))


@pytest.mark.parametrize("kind", KINDS)
def test_subgroups_and_strata(kind):
    nested = expected(kind, 3, "sex / smoke + age + site")
    p_value = nested.against(expected(kind, 3, "sex + smoke + age + site"))
    cells = groups(blocks(fitted(kind, 3), "subgroup-table", "subgroups"))
    plots = panels(blocks(fitted(kind, 3), "subgroup-forest", "subgroup forest"))
    strata = groups(blocks(lr.fit("pain ~ smoke * sex + age + site", people(3), kind=kind), "strata", "strata"))
    assert shows(cells[""]["sex"][-1], p_value)
    assert shows(strata[""]["smoke × sex (ratio of ORs)"][-1], p_value)
    for sex, counts in pd.crosstab(people(3).sex, people(3).smoke).iterrows():
        assert cells["n"][sex] == [str(counts["yes"]), str(counts["no"])]
        for place, heading in headings(kind, 3):
            ratio, at = nested.ratio(f"sex[{sex}]:{SMOKE}", place), kind == "ordinal"
            assert_prints(cells[heading][sex][at], ratio)
            assert_prints(strata[heading][f"when sex is “{sex}”"][at], ratio)
            assert_drawn(plots[heading], sex, ratio)


def test_a_subgroup_that_lacks_a_category_leaves_the_others():
    data = people(3).query("not (site == 'c' and y == 2)")
    model = lr.fit("pain ~ smoke", data, kind="multinomial", exposure="smoke", subgroups=["site"])
    [table] = blocks(model, "subgroup-table", "subgroups")
    cells = groups([table])["moderate vs none"]
    assert cells["c"] == ["not estimable"]
    assert_prints(cells["a"][0], expected("multinomial", 3, "smoke", "site == 'a'").ratio(SMOKE, 1))
    assert "lacks a category is left out" in table.note


def test_sensitivity_analyses_of_other_kinds_say_what_they_compare():
    others = {"Ordered": {"kind": "ordinal"}, "Base": {"reference": {"pain": "mild"}}, "Same": {"subset": "age > 45"}}
    model = lr.fit("pain ~ smoke", people(3), kind="multinomial", exposure="smoke", sensitivity=others)
    [table] = blocks(model, "sensitivity-table", "sensitivity")
    cells = {row.cells[0]: row.cells[2] for row in table.rows}
    assert cells["smoke, yes vs no"].startswith("common odds ratio ")
    assert_prints(cells["smoke, yes vs no"].replace("95%", ""), expected("ordinal", 3, "smoke").ratio(SMOKE))
    turned = 1 / expected("multinomial", 3, "smoke").ratio(SMOKE)[[0, 2, 1]]
    assert_prints(cells["none vs mild: smoke, yes vs no"], turned)
    assert "In “Base”, each ratio is of the odds of that category rather than the base, “mild”" in table.note
    [figure] = blocks(model, "sensitivity-forest", "sensitivity forest")
    assert re.search("Not drawn, .*: “Ordered” and “Base”", figure.caption)


@pytest.mark.parametrize("kind", KINDS)
def test_coefficients(kind):
    [table], own = blocks(fitted(kind, 3), "coefficient-table", "coefficients"), expected(kind, 3, "smoke + age + site")
    columns = {"Intercept": "Intercept", "smoke: yes": SMOKE, "age": "age", "site: b": ROWS["b"], "site: c": ROWS["c"]}
    rows = iter(table.rows)
    for place, heading in headings(kind, 3):
        assert not heading or next(rows).cells[0] == heading
        for label, column in list(columns.items())[kind == "ordinal" :]:
            name, b, se, wald, df, p_value, *ratio = next(rows).cells
            assert (name, df) == (label, "1")
            assert_prints(f"{b} {se} {wald}", [*own.of(column, place), np.divide(*own.of(column, place)) ** 2])
            assert shows(p_value, own.wald(column, place))
            assert_prints(" ".join(ratio), [] if label == "Intercept" else own.ratio(column, place))
    if kind == "ordinal":
        labels, estimates, errors = zip(*(row.cells[:3] for row in rows), strict=True)
        assert labels == ("Thresholds", "Between none and mild", "Between mild and moderate")
        assert_prints(" ".join(estimates), own.fit.model.transform_threshold_params(own.fit.params)[1:-1])
        slopes = np.array([[1, 0], [1, np.exp(own.fit.params.iloc[-1])]])
        assert_prints(" ".join(errors), np.sqrt(np.diag(slopes @ own.fit.cov_params().to_numpy()[-2:, -2:] @ slopes.T)))


@pytest.mark.parametrize("kind", KINDS)
def test_the_written_equation_gives_the_probabilities(kind):
    data, known = people(3), {"exp": np.exp, "age": people(3)["age"]}
    [block] = (x for x in fitted(kind, 3).report(sections=["equation"]).document.blocks() if hasattr(x, "lines"))
    for left, right in block.lines:
        text = re.sub(r"\[(\w+): (\w+)]", r"(data.\1 == '\2')", " ".join(right))
        known[left] = eval(text.replace("−", "-").replace("×", "*"), {"data": data}, known)
    if kind == "ordinal":
        shares = [known["P1"], known["P2"] - known["P1"], 1 - known["P2"]]
    else:
        shares = [np.exp(z) / known["S"] for z in (0, known["z1"], known["z2"])]
    assert_same(np.transpose(shares), expected(kind, 3, "smoke + age + site").fit.predict(), 1e-3)


def test_screening_and_complete_cases():
    model = lr.fit("pain ~ smoke + age", people(3), kind="multinomial", select="univariable")
    screened = groups(blocks(model, "screening", "screening"))
    imputed = lr.fit("pain ~ smoke + gap", people(3), kind="multinomial", impute=3)
    complete, pooled = groups(blocks(imputed, "complete-cases", "complete cases")), imputed.odds_ratios()
    crude, final = (expected("multinomial", 3, terms) for terms in ("smoke", "smoke + age"))
    assert shows(screened["p"]["smoke"][0], crude.against(expected("multinomial", 3, "1")))
    for place, heading in compared(3):
        assert_prints(" ".join(screened[heading]["yes"]), [*crude.ratio(SMOKE, place), *final.ratio(SMOKE, place)])
        assert_prints(complete[heading]["yes"][0], expected("multinomial", 3, "smoke + gap").ratio(SMOKE, place))
        own = pooled[(pooled["level"] == "yes") & (pooled["outcome"] == NAMES[place + 1])].iloc[0]
        assert_prints(complete[heading]["yes"][1], own[["odds_ratio", "odds_ratio_low", "odds_ratio_high"]])


def test_clusters_errors_stand_under_their_category():
    model = lr.fit("pain ~ smoke", people(3), kind="multinomial", cluster="ward")
    rows = blocks(model, "clusters", "clusters")[0].rows
    for place, heading in compared(3):
        assert [row.cells[0] for row in rows[3 * place : 3 * place + 3]] == [heading, "Intercept", "smoke: yes"]
        assert shows(rows[3 * place + 2].cells[1], expected("multinomial", 3, "smoke").of(SMOKE, place)[1])


def test_effect_curves():
    model = lr.fit("pain ~ age", people(3), kind="multinomial", design="case-control")
    [figure] = blocks(model, "curves", "effect curves")
    for place, plot in enumerate(map(Plot, figure.draw().axes)):
        x, y = plot.curves[0].get_xydata().T
        assert plot.y_name == f"OR for {NAMES[place + 1]} (log scale)"
        assert_same(np.log(y), (x - people(3)["age"].median()) * expected("multinomial", 3, "age").of("age", place)[0])
    assert place == 1


@pytest.mark.parametrize("kind", KINDS)
def test_numbered_categories_have_no_mean(kind):
    data = people(4)
    model = lr.fit("y ~ smoke + gap", data, kind=kind, survey_weights="w")
    described, used = model.describe(), data.dropna()
    assert described.query("term == 'smoke'")["mean"].isna().all()
    assert described.query("level == 'yes'")["n"].tolist()[1:] == list(np.bincount(used.y[used.smoke == "yes"]))
    assert set(model.included_and_excluded().query("term == 'y'")["summary"]) == {"count"}
    assert model.report(sections=["survey-design"]).to_dict()["survey"]["mean"] is None
    cells = dict(row.cells for row in blocks(model, "survey-design", "survey design")[0].rows)
    assert not any("mean" in label for label in cells)
    for name, share in (used.groupby("y")["w"].sum() / used["w"].sum()).items():
        assert shows(cells[f"Weighted share in “{name}” (95% CI)"].split()[0], share)


def test_distributions_and_table_one_are_by_category():
    model, ages = lr.fit("pain ~ age", people(4), kind="ordinal"), people(4).groupby("pain", observed=True)["age"]
    rows = panels(blocks(model, "distributions", "distributions"))["age"].rows()[1]
    [table] = blocks(model, "characteristics", "sample")
    for row, heading, cell, (name, own) in zip(rows, table.header[2:6], table.rows[0].cells[2:6], ages, strict=True):
        assert (row.label, heading) == (name, f"{name} (n\xa0=\xa0{len(own)})")
        assert_same([row.estimate, *row.interval], own.quantile([0.5, 0.25, 0.75]))
        assert_prints(row.text, own.quantile([0.5, 0.25, 0.75]))
        assert_prints(cell, [own.mean(), own.std()])


@pytest.mark.parametrize("kind", KINDS)
def test_fit_and_comparison(kind):
    models = [lr.fit(f"pain ~ {terms}", people(3), kind=kind) for terms in ("smoke", "smoke + age")]
    small, large = (expected(kind, 3, terms) for terms in ("smoke", "smoke + age"))
    table, tests = lr.compare(*models).document.tables
    assert shows(tests.rows[0].cells[-1], large.against(small))
    smokers = [row.cells for row in table.rows if row.cells[0] == "yes"]
    for (place, _), cells in zip(headings(kind, 3), smokers, strict=True):
        assert_prints(" ".join(cells), [*small.ratio(SMOKE, place), *large.ratio(SMOKE, place)])
    assert {row.cells[0]: row.cells[2] for row in table.rows}["Parameters"] == str(large.fit.params.size)
    measures = dict(row.cells for row in blocks(models[1], "fit-statistics", "fit")[0].rows)
    for name, number in (("AIC", large.fit.aic), ("BIC", large.fit.bic), ("McFadden R²", large.fit.prsquared)):
        assert shows(measures[name], number)


def test_models_with_different_bases_are_not_compared():
    models = [lr.fit("pain ~ smoke", people(3), kind="multinomial", reference={"pain": base}) for base in NAMES[:2]]
    with pytest.raises(lr.InputError, match="order or base"):
        lr.compare(*models)


def test_helpers_draw_every_category_or_the_one_named(tmp_path):
    model, own = fitted("multinomial", 3), expected("multinomial", 3, "smoke + age + site")
    model.save(tmp_path / "model.json")
    loaded = lr.load(tmp_path / "model.json")
    for draw, label in (
        (model.plot_forest, "yes"),
        (loaded.plot_forest, "yes"),
        (model.plot_subgroups, "Overall"),
        (model.plot_sensitivity, "Main analysis"),
    ):
        assert [words(text) for text in draw().figure.texts] == [heading for _, heading in compared(3)]
        assert_drawn(Plot(draw(outcome="moderate", ax=Figure().subplots())), label, own.ratio(SMOKE, 1))
        with pytest.raises(lr.InputError, match="outcome='mild'"):
            draw(ax=Figure().subplots())
    assert re.search("mild vs none.*moderate vs none", repr(loaded), re.DOTALL)
    with pytest.raises(lr.InputError, match="Only a multinomial"):
        fitted("ordinal", 3).plot_forest(outcome="mild")
    with pytest.raises(lr.NotApplicable, match="use predict"):
        loaded.plot_s_curve("age")


@pytest.mark.parametrize("kind", KINDS)
def test_a_survey_with_no_predictors(kind):
    [table] = blocks(lr.fit("pain ~ 1", people(3), kind=kind, survey_weights="w"), "survey-design", "survey design")
    assert table.rows[-1].cells[0] == "Design effect for the share in “moderate”"


def test_too_many_categories_for_columns_are_rows_of_table_one():
    data = people(3).assign(y=np.arange(600) % 8)
    assert lr.fit("y ~ age", data, kind="ordinal").table_one()["summary"].tolist() == ["mean", "count"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("ordinal", f"It is {600 - 3 * 200**3 / 600**2:.0f} and there are 4 parameters besides the thresholds"),
        ("multinomial", "occurs 200 times and there are 8 parameters across all categories"),
    ],
)
def test_events_per_variable(kind, text):
    assert text in next(fitted(kind, 3).report(sections=["events-per-variable"]).document.blocks()).text
