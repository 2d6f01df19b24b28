"""Every cell and drawn coordinate of the parts that only an ordinal or multinomial outcome has."""

import re

import numpy as np
import pandas as pd
import pytest
from drawn import Plot, assert_prints, assert_same, words

import logitreport as lr

from .sentences import gaps, iff, same
from .sentences_shares import people, weights
from .sentences_study import Reading, noun, one
from .studies_categories import SHAPES, study

NAMES = ("", ", levels", ", modified", ", survey", ", imputed", ", small")
ORDINAL = [f"ordinal{name}" for name in NAMES]
BOTH = [*ORDINAL, *(f"multinomial{name}" for name in (*NAMES, ", many", ", two"))]
assert set(BOTH) <= set(SHAPES)


def tables(r, name):
    return [table for table in r.document.tables if table.name == name]


def panels(r, name):
    return [ax for figure in r.document.figures if figure.name == name for ax in figure.draw().axes]


def interval(cell, *due):
    for text, number in zip(gaps("# (# to #)", cell), due, strict=True):
        same(text + "%" * ("%" in cell and "%" not in text), number)


def cut_of(r, heading):
    category = heading.removesuffix(" or higher")
    iff(category == heading, category == r.categories[-1])
    return category


@pytest.mark.parametrize("shape", ORDINAL)
def test_brants_table(shape):
    r = Reading(study(shape))
    [table], test = tables(r, "brant"), r.j.proportional_odds
    assert table.header == ("Term", "F" if test.residual_df else "χ²", "df", "p")
    for row, due in zip(table.rows, [test, *test.terms], strict=True):
        assert row.cells[0] == due.get("label", "All terms")
        same(row.cells[1], due.statistic, row.cells[2].split(", ")[0], due.df, row.cells[3], due.p_value)
        if test.residual_df:
            same(row.cells[2].split(", ")[1], due.residual_df)
    nested, grouped, surveyed, pooled, lost = gaps(
        "A Wald test that a term's odds ratios are equal at the cuts; a small p is evidence that they are not.< A term "
        "that is part of an interaction is tested together with it.|>< It allows for clustering.|>< It allows for the "
        "design.|>< It is pooled over the imputations.|>< The cut…|>",
        table.note,
    )
    said = map(bool, (nested, grouped, surveyed, pooled, lost))
    assert list(said) == list(map(bool, ("*" in r.study.formula, r.clustered, r.survey, r.imputed, test.left_out)))


def ratios(row):
    return np.exp([row.estimate, row.conf_low, row.conf_high])


@pytest.mark.parametrize("shape", ORDINAL)
def test_the_odds_ratios_at_each_cut(shape):
    """A row is found by its common odds ratio, under the label that the main table gives it."""
    r = Reading(study(shape))
    [table], main = tables(r, "cut odds ratios"), tables(r, "effects")[-1]
    cuts = [cut_of(r, heading) for heading in table.header[2:]]
    assert cuts == [each for each in r.categories[1:] if each not in r.j.proportional_odds.left_out]
    assert table.caption == f"Odds ratios ({r.ci}) at each cut of {r.named_event}"
    assert {row.cells[:2] for row in table.rows} <= {(row.cells[0], row.cells[-2]) for row in main.rows}
    estimated = [row.cells for row in table.rows if " to " in row.cells[1]]
    assert len(estimated) == sum(not row.reference for row in r.j.effects)
    for cells in estimated:
        printed = [float(each) for each in gaps("# (# to #)", cells[1])]
        common = min((x for x in r.j.effects if not x.reference), key=lambda x: np.abs(ratios(x) - printed).sum())
        for cell, cut in zip(cells[2:], cuts, strict=True):
            interval(cell, *ratios(one(r.j.cut_odds_ratios, term=common.term, level=common.level, outcome=cut)))


@pytest.mark.parametrize("shape", ["ordinal", "ordinal, levels"])
def test_the_plot_of_the_cuts(shape):
    r, seen = Reading(study(shape)), []
    for ax in panels(r, "cuts"):
        for row in Plot(ax).rows()[1]:
            name, change = re.split(r": |, (?=per)", row.heading)
            common, _ = r.comparison(r.term(name), change.replace(" vs ", " versus "))
            own = {"term": common.term, "level": common.level}
            due = common if row.label == "Common" else one(r.j.cut_odds_ratios, **own, outcome=cut_of(r, row.label))
            assert_same([row.estimate, *row.interval], ratios(due))
            assert_prints(row.text, ratios(due))
            seen.append(common.term)
    for term in [r.exposure] if r.exposure else r.predictors:
        assert seen.count(term) == len(r.comparisons(term)) * len(r.categories)


@pytest.mark.parametrize("shape", [shape for shape in BOTH if "survey" not in shape])
def test_the_probabilities(shape):
    r, count = Reading(study(shape)), 0
    [table] = tables(r, "risks")
    assert table.caption == f"Standardized probability of each category of {r.named_event}"
    assert table.header[1:] == tuple(
        f"{x} ({r.ci})" for x in ("Probability", "Difference, points", "Ratio of probabilities")
    )
    for row in table.rows:
        if row.role == "heading":
            category, name = gaps(f"{r.outcome}: ~, by ~", row.cells[0])
            continue
        due, count = one(r.j.standardized_risks, term=r.term(name), outcome=category, level=row.cells[0]), count + 1
        interval(row.cells[1], due.risk, due.risk_low, due.risk_high)
        if due.reference:
            assert row.cells[2:] == ("0 (reference)", "1 (reference)")
        else:
            interval(row.cells[2], *(100 * due[f"risk_difference{end}"] for end in ("", "_low", "_high")))
            interval(row.cells[3], *(due[f"risk_ratio{end}"] for end in ("", "_low", "_high")))
    assert count == len(r.j.standardized_risks)
    iff("pooled" in table.note, r.imputed)


@pytest.mark.parametrize("shape", BOTH)
def test_the_tables_of_fit_and_classification(shape):
    r = Reading(study(shape))
    sizes, cells = people(r).groupby(r.rows[r.j.model.outcome]).sum(), 0
    for table in tables(r, "fagerland-hosmer"):
        iff("expected category" in table.note, r.ordinal)
        for row in table.rows:
            for category, cell in zip(table.header[2:], row.cells[2:], strict=True):
                due, (seen, expected) = (
                    one(r.j.fagerland_hosmer.groups, group=int(row.cells[0]), outcome=category),
                    gaps("# (#)", cell),
                )
                same(row.cells[1], due.n, seen, due.observed, expected, due.expected)
                cells += due.observed
    assert cells == (0 if r.survey or r.clustered or r.imputed else sizes.sum())
    [table], result = tables(r, "classification"), r.j.category_classification
    assert [row.cells[0] for row in table.rows] == [*r.categories, "Overall"]
    same(table.rows[-1].cells[-1], result.accuracy)
    for observed, *counts, correct in (row.cells for row in table.rows[:-1]):
        due = [one(result.counts, observed=observed, predicted=each).n for each in table.header[1:-1]]
        assert_prints(" ".join(counts), due)
        assert sum(due) == pytest.approx(sizes[observed])
        same(correct, one(result.categories, outcome=observed).correct)
    iff("weighted" in table.note, r.survey)
    iff("imputations" in table.note, r.imputed)


def by_shade(ax):
    """Each area, under the name that the key gives to its colour."""
    key = ax.figure.axes[0].get_legend()
    names = {
        own.get_facecolor(): re.sub(r"^[A-T]: ", "", words(text))
        for text, own in zip(key.get_texts(), key.legend_handles, strict=True)
    }
    return [(names[patch.get_facecolor()], patch.get_xy()) for patch in ax.patches]


def bars(ax):
    """By heading and label, the width of each category from left to right. What is written on it must agree."""
    Plot(ax).assert_axis("x", "percent", 0, 1)
    read, heading = {}, ""
    for text in (each for each in ax.texts if each.get_position()[0] <= 0):
        y = text.get_position()[1]
        own = [(name, xy[:, 0]) for name, xy in by_shade(ax) if xy[:, 1].min() < y < xy[:, 1].max()]
        heading = heading if own else words(text)
        if own:
            assert_same([x.min() for _, x in own], [0, *(x.max() for _, x in own[:-1])])
            read[heading, words(text)] = {name: np.ptp(x) for name, x in own}
        for mark in (each for each in ax.texts if each.get_position()[1] == y and words(each).endswith("%")):
            [width] = [np.ptp(x) for _, x in own if x.min() < mark.get_position()[0] < x.max()]
            same(words(mark).split()[-1], width)
    return read


@pytest.mark.parametrize("shape", ["ordinal, levels", "ordinal, imputed", "ordinal, survey"])
def test_the_shift_chart(shape):
    r = Reading(study(shape))
    term, [ax] = ("smoke", [r.study.model.plot_shift("smoke")]) if r.survey else (r.exposure, panels(r, "shift"))
    table = pd.crosstab(r.rows[term], r.rows["grade"], weights(r), aggfunc="sum", normalize="index")[r.categories]
    sizes, read = people(r).groupby(r.rows[term]).sum(), bars(ax)
    assert len(read) == len(table)
    for level, due in table.iterrows():
        own = read[r.label(term), f"{level} (n = {sizes[level]:,})"]
        assert list(own) == r.categories
        assert_same(list(own.values()), due)
    iff("Weighted" in Plot(ax).x_name, r.survey)


def mean_prediction(r, **values):
    """Of each category, with everyone at these values."""
    each = r.study.model.predict(r.rows.assign(**values))
    return np.average(each[[f"probability_{name}" for name in r.categories]], axis=0, weights=weights(r))


@pytest.mark.parametrize("shape", ["ordinal, modified", "multinomial, modified", "multinomial, survey"])
def test_the_bars_by_level(shape):
    r = Reading(study(shape))
    read = {place: own for ax in panels(r, "predictions") for place, own in bars(ax).items()}
    assert len(read) == (2 if r.survey else 8)
    for (heading, level), own in read.items():
        name, _, when = heading.partition(", ")
        assert list(own) == r.categories
        assert_same(list(own.values()), mean_prediction(r, **{r.term(name): level}, **r.condition(when, "is")))


@pytest.mark.parametrize("shape", ["ordinal", "ordinal, survey", "multinomial", "multinomial, many"])
def test_the_curves(shape):
    r, named = Reading(study(shape)), []
    for ax in panels(r, "s-curves"):
        plot = Plot(ax)
        assert noun(plot.x_name) == "age"
        for (name, line), band in zip(
            sorted(plot.legend().items(), key=lambda it: plot.curves.index(it[1])), plot.areas, strict=True
        ):
            place, (x, y) = r.categories.index(cut_of(r, name) if r.ordinal else name), line.get_xydata().T
            plot.assert_axis("y", "percent", y)
            for at in (0, -1):
                due = mean_prediction(r, age=x[at])
                assert_same(y[at], due[place:].sum() if r.ordinal else due[place])
            if r.nominal or place == len(r.categories) - 1:
                own = [row for row in r.j.s_curves if (row.term, row.outcome) == ("age", r.categories[place])]
                assert_same(band.get_xy()[:-1, 1], [row.conf_low for row in own] + [row.conf_high for row in own[::-1]])
            named.append(r.categories[place])
    assert named == r.categories[r.ordinal :]


def test_the_stacked_probabilities():
    r = Reading(study("ordinal"))
    [ax] = panels(r, "stacked")
    assert [name for name, _ in by_shade(ax)] == r.categories
    for place, (_, xy) in enumerate(by_shade(ax)):
        edges = np.append(0, np.cumsum(mean_prediction(r, age=xy[0, 0])))
        assert_same(xy[[0, -2], 1], edges[place : place + 2])


def test_one_category_is_split_by_its_modifier():
    r = Reading(study("ordinal, modified"))
    plot = Plot(r.study.model.plot_probability("smoke", outcome="grave"))
    assert plot.y_name == "Probability of Severity: grave or higher"
    assert len(plot.legend()) == 2
    for sex, line in plot.legend().items():
        assert_same(
            line.get_ydata(), [mean_prediction(r, smoke=x, sex=sex)[2:].sum() for x in plot.ticks("x").values()]
        )


@pytest.mark.parametrize(
    ("call", "said"),
    [
        (lambda m: m.plot_s_curve("age", by="smoke"), "plot_probability.'age', outcome='dire', by='smoke'"),
        (lambda m: m.plot_s_curve("age", profile=True), "standardized"),
        (lambda m: m.plot_probability("age", "slight"), "Everyone is in 'slight'"),
        (lambda m: m.plot_shift(), "no exposure"),
        (lambda m: m.plot_shift("age"), "'age' is a number"),
        (lambda m: m.classification(0.3), "leave out cutoff=0.3"),
    ],
)
def test_helpers_say_what_to_do(call, said):
    with pytest.raises(lr.InputError, match=said):
        call(study("ordinal").model)


@pytest.mark.parametrize("count", [11, 20])
def test_many_long_names_stay_within_their_figures(count):
    random, names = np.random.default_rng(0), [f"A long description of disability, grade {i}" for i in range(count)]
    data = pd.DataFrame({"x": random.normal(size=900), "arm": ["usual care", "new"] * 450})
    data["y"] = pd.qcut(data["x"] + random.logistic(size=900), count, labels=names)
    report = lr.fit("y ~ x + arm", data, kind="ordinal", exposure="arm").report(sections="shift,s-curves,stacked")
    for figure in (each.draw() for each in report.document.figures):
        ax = figure.axes[0]
        key = ax.get_legend().get_window_extent()
        assert 0 <= key.x0 < key.x1 <= figure.bbox.x1
        assert key.y1 < ax.xaxis.label.get_window_extent().y0
        assert figure.get_size_inches()[1] < 9
