"""The patterns of missing values, the rows that have them, and the account of their imputation."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest
from drawn import Plot, assert_same, words
from support import estimates, near, simulated

import logitreport as lr

FORMULA = "y ~ x + z + group"


def gappy(rows=300, seed=0):
    data = simulated(rows, seed)
    return data.assign(x=data["x"].mask(data.index % 5 == 0), group=data["group"].mask(data.index % 7 == 0))


def exhibit(model, name):
    document = model.report(sections="sample,imputation").document
    return next((each for each in (*document.tables, *document.figures) if each.name == name), None)


def column(model, term, place):
    return model.included_and_excluded().set_index("term").loc[term, "columns"][place]


def wide(seed, columns):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(rng.normal(size=(600, columns))).add_prefix("v")
    return data.mask(rng.random(data.shape) < 0.5 / columns).assign(y=rng.integers(0, 2, 600))


@pytest.mark.parametrize(("seed", "columns"), [(0, 2), (1, 4), (2, 40), (3, 70)])
def test_patterns_are_the_commonest_and_sum_to_everyone(seed, columns):
    data = wide(seed, columns)
    due = Counter(frozenset(data.columns[gaps]) for gaps in data.isna().to_numpy())
    table = lr.fit("y ~ .", data).missing_patterns()
    shown = table.dropna(subset="missing")
    assert [due[frozenset(names)] for names in shown["missing"]] == list(shown["people"])
    assert list(shown["people"]) == sorted(due.values(), reverse=True)[: len(shown)]
    assert (table["people"].sum(), table["patterns"].sum()) == (len(data), len(due))
    assert lr.fit("y ~ .", data[::-1]).missing_patterns().equals(table)


def test_the_figure_marks_each_missing_value_under_its_count():
    model = lr.fit("y ~ .", wide(2, 40))
    table, plot = model.missing_patterns(), Plot(model.plot_missing_patterns())
    squares, names = next(line for line in plot.markers if line.get_marker() == "s"), plot.ticks("y")
    marked = {(x, names[y]) for x, y in squares.get_xydata()}
    assert marked == {(x, name) for x, own in enumerate(table["missing"]) for name in own or ()}
    *counts, rest = (f"{count:.0f}" for count in table["people"])
    assert [words(tick.label2) for tick in plot.ax.xaxis.get_major_ticks()] == [*counts, f"Other {rest}"]
    assert f"sums {table['patterns'].iloc[-1]} rarer patterns" in exhibit(model, "missing patterns").caption


def test_counts_and_trials_are_as_their_people():
    rows = [
        ("a", "p", 3, 9),
        ("b", "p", 5, 8),
        ("a", "q", 2, 7),
        ("b", "q", 4, 6),
        (None, "q", 1, 5),
        ("a", "p", None, 4),
    ]
    trials = pd.DataFrame(rows, columns=["x", "z", "y", "n"])
    each = trials.loc[trials.index.repeat(trials["n"])]
    each = each.assign(y=(each.groupby(level=0).cumcount() < each["y"]).astype(float).mask(each["y"].isna()))
    counted = each.drop(columns="n").groupby(["x", "z", "y"], dropna=False).size().reset_index(name="n")
    for model in (
        lr.fit("y ~ x + z", each),
        lr.fit("y ~ x + z", counted, weights="n"),
        lr.fit("y ~ x + z", trials, trials="n"),
    ):
        assert model.missing_patterns()[["missing", "people"]].to_numpy().tolist() == [[[], 30], [["x"], 5], [["y"], 4]]
        assert column(model, "z", 2)["counts"] == {"p": 4, "q": 5}
        assert (list(column(model, "y", 2)["counts"].values()), column(model, "y", 2)["missing"]) == ([4, 1], 4)


def test_a_row_that_lacks_its_count_is_shown_as_a_row():
    data = simulated(60).assign(n=lambda d: np.where(d.index < 3, np.nan, 2))
    model = lr.fit("y ~ x", data, weights="n")
    assert list(Plot(model.plot_missing_patterns()).ticks("x").values()) == ["114", "3 rows"]
    assert exhibit(model, "included and excluded") is None


def test_a_level_of_excluded_rows_alone_is_shown():
    data = gappy().assign(flag=lambda d: np.where(d.index == 5, 2, d.index % 2))
    data.loc[[5, 10], "group"] = "d"
    model = lr.fit("y ~ x + group + flag", data)
    assert [column(model, "group", place)["counts"]["d"] for place in (1, 2)] == [0, 2]
    assert [column(model, "flag", place)["counts"]["2"] for place in (1, 2)] == [0, 1]


def test_a_code_for_missing_in_an_excluded_row_is_no_part_of_a_mean():
    data = gappy().assign(z=lambda d: d["z"].mask(d.index.isin([5, 10]), 999))
    model, excluded = lr.fit(FORMULA, data), data[data.isna().any(axis=1)]["z"]
    assert (column(model, "z", 2)["mean"], column(model, "z", 2)["missing"]) == (near(excluded[excluded < 9].mean()), 2)
    assert exhibit(model, "included and excluded").note.endswith(
        "A value of 999 for z looks like a code for missing, and is counted as missing here."
    )
    assert column(lr.fit(FORMULA, data, valid={"z": [999]}), "z", 2)["mean"] == near(excluded.mean())


def test_complete_data_have_none_of_this():
    model = lr.fit(FORMULA, simulated(200))
    keys = ("missing_patterns", "included_and_excluded", "imputation", "complete_cases", "observed_and_imputed")
    assert [model.report(bootstrap=0).to_dict()[key] for key in keys] == [None] * 5
    for helper in (model.missing_patterns, model.included_and_excluded, model.imputations, model.plot_imputed):
        with pytest.raises(lr.NotApplicable):
            helper()


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("y ~ x * group + z", {}),
        ("y ~ rcs(x, 3) + group", {"cluster": "home"}),
        ("z ~ x + C(code)", {"kind": "linear"}),
    ],
)
def test_the_stacked_imputations_give_the_same_model(formula, options):
    data = gappy().assign(
        home=lambda d: d.index // 3, code=lambda d: d["group"].map({"a": 10, "b": 2, "c": 7}), other=1
    )
    data = data.assign(y=data["y"].mask(data.index == 1), group=pd.Categorical(data["group"], list("cab")))
    model = lr.fit(formula, data, impute=3, **options)
    stacked = model.imputations()
    assert set(stacked) == {"Imputation_", *(name for name in data if name in f"{formula} {options.get('cluster')}")}
    assert stacked.notna().all(axis=1).groupby(stacked["Imputation_"]).all().tolist() == [False, True, True, True]
    again = lr.fit(formula, stacked, imputed="Imputation_", **options)
    assert estimates(again) == near(estimates(model))
    assert again.coefficients()["std_error"].to_numpy() == near(model.coefficients()["std_error"])


def test_the_figures_of_imputation_draw_the_stacked_values():
    model = lr.fit(FORMULA, gappy(), impute=3)
    observed, *copies = (own.reset_index() for _, own in model.imputations().groupby("Imputation_"))
    filled = {name: [own[name][observed[name].isna()] for own in copies] for name in ("x", "group")}
    commonest = observed["group"].mode()[0]
    for name, label, ends in (
        ("x", "x", [own.mean() for own in filled["x"]]),
        ("group", f"group: {commonest}", [(own == commonest).mean() for own in filled["group"]]),
    ):
        plot = Plot(model.plot_convergence(name))
        assert (plot.x_name, plot.y_name) == ("Cycle", label)
        assert_same([line.get_ydata()[-1] for line in plot.curves], ends)
        plot.assert_axis("y", "plain" if name == "x" else "percent", *(line.get_ydata() for line in plot.curves))
    boxes = Plot(model.plot_imputed())
    assert list(boxes.ticks("y").values()) == ["Observed", "Imputed"]
    assert_same(boxes.segments[:2, [0, 2]], [x.quantile([0.05, 0.95]) for x in (observed["x"], pd.concat(filled["x"]))])
    rows = {row.label: row for row in Plot(model.plot_imputed("group")).rows()[1]}
    assert len(rows) == 6
    for which, x in (("observed", observed["group"]), ("imputed", pd.concat(filled["group"]))):
        for level, share in x.value_counts(normalize=True).items():
            row = rows[f"{level}, {which}"]
            assert (row.heading, row.text) == ("group", f"{share:.1%}")
            assert_same(row.bar, [0, share])
    with pytest.raises(lr.InputError, match="No value of 'z' was imputed"):
        model.plot_imputed("z")


def test_hosmer_lemeshow_is_a_range_over_the_imputations():
    model = lr.fit(FORMULA, gappy(), impute=3)
    copies = model.imputations().query("Imputation_ > 0").groupby("Imputation_")
    tests = [lr.fit(FORMULA, own.drop(columns="Imputation_")).hosmer_lemeshow() for _, own in copies]
    statistics, p, own = [t.statistic for t in tests], [t.p_value for t in tests], model.imputation().hosmer_lemeshow
    due = [min(statistics), max(statistics), min(p), max(p)]
    assert [own.statistic_low, own.statistic_high, own.p_low, own.p_high] == near(due)


@pytest.mark.parametrize(("level", "lost"), [("c", ["c"]), ("a", ["b", "c"])])
def test_a_level_that_no_complete_case_has_is_not_estimable(level, lost):
    data = simulated(300).assign(x=lambda d: d["x"].mask(d["group"] == level))
    model = lr.fit(FORMULA, data, impute=2)
    table = exhibit(model, "complete cases")
    assert [row.cells[0] for row in table.rows if row.cells[1] == "not estimable"] == lost
    assert table.note.endswith("The complete cases lack a level, or the variation, that some estimates need.")
    assert model.complete_cases()["complete_estimate"][0] == near(estimates(lr.fit(FORMULA, data))[1])


@pytest.mark.parametrize(
    ("change", "note"),
    [
        (lambda d: d.assign(x=d["x"].mask(d.index % 2 == 0), z=d["z"].mask(d.index % 2 == 1)), "as they are too few."),
        (lambda d: d.assign(x=d["x"].mask(d["y"] == 1)), "as they all have the same outcome."),
        (lambda d: d.assign(x=d["x"].mask((d["y"] == 1) & (d["group"] == "c"))), "so theirs is Firth's fit"),
    ],
)
def test_complete_cases_that_cannot_be_fitted_alike(change, note):
    data = simulated(200)
    stacked = pd.concat([change(data), data, data.assign(x=change(data)["x"].fillna(0))], keys=range(3), names=["m"])
    assert note in exhibit(lr.fit(FORMULA, stacked.reset_index(level=0), imputed="m"), "complete cases").note
