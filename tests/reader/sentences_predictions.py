"""Sentences about predictions, and about the coefficients behind them."""

import math
import re

import numpy as np

from .sentences import fixed, iff, overall, same, says
from .sentences_designs import at_zero
from .sentences_equation import LINKS, printed_z
from .sentences_study import near, one, singular, unit


def is_standardized(r):
    return "s_curves" not in r.o and (r.several or r.offset)


def quantity(r, words, event):
    kind = "standardized" if is_standardized(r) else "predicted"
    assert words.lower() == f"{kind} {'mean' if r.linear else f'{r.risk} of'} {event}".lower()


def predict(r, values):
    """A transformed column is given a value from the data that has that level."""
    row = {}
    for term, cell in values.items():
        if term in r.columns:
            row[term] = r.typical(term) if term in r.predictors and near(cell, r.typical(term)) else cell
        else:
            column = re.match(r"\w+\((\w+)", term)[1]
            numbers = re.findall(r"\d+", cell)
            row[column] = int(numbers[0]) + 1 if numbers else r.rows[column].agg("max" if cell == "yes" else "min")
    return r.predict(row)


def typical(r):
    return {name: r.rows[name].median() for name in r.columns[1:] if name == "exposed"} | {
        term: r.typical(term) for term in r.predictors
    }


def has_curves(r):
    return r.population and not r.graded and r.continuous(r.predictors)


def everyone_at(r, term, x):
    """The mean prediction. A model that predicts for no one person has only its equation."""
    rows = r.rows.assign(**{term: x})
    each = r.study.model.predict(rows).iloc[:, 0] if r.predicts else np.exp(printed_z(r, rows))
    return np.average(each[~np.isnan(each)], weights=r.weights)


@says(
    "From the 5th to the 95th percentile of ~ (# to ~), the ~ went from # to #< mm|><, with the other predictors at "
    "their median or commonest level|>@.",
    "manuscript",
    lambda r: has_curves(r) and r.exposure and not r.levels(r.exposure) and r.aim != "prediction",
)
def across(r, subject, low, high, words, first, last, after, held, figure):
    term = r.term(subject)
    assert term == r.exposure
    ends = r.rows[term].quantile([0.05, 0.95]).tolist()
    quantity(r, words, r.event)
    iff(after, r.linear)
    iff(held, "s_curves" in r.o and r.several)
    assert near(r.cell(term, high), ends[1])
    start, end = (predict(r, typical(r) | {term: x}) if held else everyone_at(r, term, x) for x in ends)
    same(low, ends[0], first, start, last, end)
    r.cited(figure, "s-curves")


@overall
def the_standardized_curves_are_mean_predictions(r):
    """Three points are enough to tell everyone's mean from one person's. A holdout's rows are not known here."""
    points = [x for x in r.j.s_curves or [] if x.term in r.columns and x.estimate is not None]
    if r.predicts and not {"holdout", "weights", "trials"} & set(r.o) and not r.imputed:
        for point in points[:: len(points) // 3 + 1]:
            assert math.isclose(everyone_at(r, point.term, point.value), point.estimate, rel_tol=1e-6, abs_tol=1e-9)


@says("~ against each continuous predictor, with a <Wald |>~.", "predictions", has_curves)
def curves_caption(r, words, wald, ci):
    quantity(r, words, r.named_event)
    iff(wald, r.profile)
    assert (ci, r.block.name) == (r.ci, "s-curves")
    r.tell("figure", r.block)


@says(
    "<Standardized ~|Predicted ~> at each level of the categorical predictors.",
    "predictions:categories",
    lambda r: not r.graded and any(point.estimate is not None and r.levels(point.term) for point in r.j.s_curves or []),
)
def levels_caption(r, words):
    quantity(r, words, r.named_event)
    assert r.block.name == "predictions"
    r.tell("figure", r.block)


@says(
    "Each is the <weighted |>mean prediction if everyone analysed had that <value|level> and kept their other values.",
    when=is_standardized,
)
def for_everyone(r, weighted, word):
    iff(weighted, r.survey)
    iff(word == "level", r.block.name == "predictions")
    r.tell("whose", r.block)


@says("Other predictors are at their median or commonest level: ~.", when=lambda r: "s_curves" in r.o)
def held_in_figure(r, text):
    drawn = [term for term in r.predictors if bool(r.levels(term)) == (r.block.name == "predictions")]
    named = r.condition(text if text.startswith("with") else f"when {text}", "is")
    assert all(near(cell, r.typical(term)) for term, cell in named.items())
    assert all(set(r.predictors) - set(named) <= {term, *r.modifiers(term)} for term in drawn)
    r.tell("whose", r.block)


@overall
def each_figure_says_whom_it_is_for(r):
    if r.graded:
        return
    assert r.facts("predictions", "whose") == (r.facts("predictions", "figure") if r.several or r.offset else [])


@says(
    "The whole model's S-curve. Bars show where the ~ (top) and the ~ (bottom) lie along it, each on its own scale. "
    "Circles are observed proportions in groups of similar predictions<, with ~s|>.< The dashed line marks the cutoff "
    "of #.|>",
    "predictions",
    lambda r: r.binary and r.predicts and r.predictors,
)
def whole_curve(r, top, bottom, ci, cutoff):
    assert (top, bottom) == (("events", "non-events") if r.population else ("cases", "controls"))
    assert (ci, r.block.name) == ("" if r.grouped or r.survey else f", with {r.ci}s", "model curve")
    iff(cutoff, "accuracy" in r.shown or r.unseen)
    assert not cutoff or cutoff.endswith(f" {r.o.get('cutoff', 0.5)}.")


def has_lone_curve(r):
    return has_curves(r) and not all(map(r.modifiers, r.continuous(r.predictors)))


says(
    "Circles are observed proportions, which are <weighted but |>unadjusted.",
    "predictions",
    lambda r: r.binary and has_lone_curve(r),
)(lambda r, weighted: iff(weighted, r.survey))
fixed("No curve is drawn where this model would exceed 100%.", "predictions", lambda r: r.poisson and has_curves(r))
says("The grey histogram shows where the <weighted |>data lie.", when=lambda r: r.binary or r.section == "curves")(
    lambda r, weighted: iff(weighted, r.survey)
)


@says(
    "Dotted lines bound the prediction interval for one ~. Points are the data<, adjusted for the other predictors|>.",
    "predictions",
    lambda r: r.linear and has_lone_curve(r),
)
def points(r, one, adjusted):
    assert one == singular(r.unit)
    iff(adjusted, r.several)


def on_scale(r, words, after):
    assert words == (f"mean {r.event}" if r.linear else f"{r.scale} of {r.event}")
    assert after == (f" {unit(r.outcome)}" if r.linear else "")


def has_intercept(r):
    return r.j.coefficients[0].term == "Intercept"


@says(
    "The intercept, #< mm|>, is the ~< for ~ of 0|>< when ~|><, which lies outside the data|>.",
    "coefficients",
    lambda r: has_intercept(r) and r.population and r.predicts,
)
def intercept(r, number, after, words, group, when, outside):
    assert group == (at_zero(r) if r.conditional else "")
    on_scale(r, words, after)
    same(number, estimate := r.j.coefficients[0].estimate)
    if re.search(r"\w\(", r.study.formula) or when == " when every other term is 0":
        return
    at = r.condition(when, "is")
    assert set(at) == set(r.predictors)
    unseen = math.isnan(predicted := predict(r, at))  # a combination that no one has
    assert unseen or r.conditional or math.isclose(predicted, LINKS[r.j.model.kind][1](estimate), rel_tol=1e-6)
    iff(outside, unseen or any(not r.rows[x].min() <= at[x] <= r.rows[x].max() for x in r.continuous(at)))


fixed(
    "The intercept reflects how many cases and controls were sampled, and has no meaning outside this study.",
    "coefficients",
    lambda r: has_intercept(r) and not (r.population or r.graded),
)


def lone_slopes(r):
    return [row for row in r.j.effects if row.order == 1 and row.level is None and not (row.at or r.graded)]


@says("For each additional ~ of ~, the ~ differs by B = #< mm|>.", "coefficients", lone_slopes)
def slope(r, amount, subject, words, number, after):
    row = one(lone_slopes(r), term=r.term(subject))
    on_scale(r, words, after)
    same(number, row.estimate * r.per(row.term, amount))
