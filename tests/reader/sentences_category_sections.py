"""What the sections that every model has say of an ordinal or multinomial outcome."""

import re

import numpy as np
from scipy import special

from .sentences import fixed, iff, items, overall, same, says
from .sentences_categories import available, base_is, per_parameter
from .sentences_equation import printed_z
from .sentences_study import near, one


@says("An odds ratio above 1 means higher categories, which run from lowest to highest: ~.", when=lambda r: r.ordinal)
def order(r, names):
    assert names.split(", ") == r.categories


says(
    "Each ratio is of the odds of that category rather than the base, “~”, and not of risks.", when=lambda r: r.nominal
)(base_is)
fixed(
    "A common odds ratio above 1 means that the odds of a higher category are greater than at the reference level, or "
    "with each step up in a number. The model takes it to be the same wherever the scale is cut.",
    "effects",
    lambda r: r.ordinal and r.predictors,
)
says(
    "An odds ratio above 1 means that the odds of that category rather than “~” are higher than at the reference "
    "level, or with each step up in a number. The category's own probability may still be lower, so these are not "
    "ratios of risks, though Stata calls them relative-risk ratios.",
    "effects",
    lambda r: r.nominal and r.predictors,
)(base_is)


@says(
    "Continuous predictors in each category of ~, unadjusted. Squares are medians, and lines span the interquartile "
    "range (IQR).",
    "sample:distributions",
    lambda r: r.graded and r.continuous(r.candidates),
)
def medians(r, name):
    assert (name, r.block.name) == (r.event, "distributions")


@says("The reference for ~ is ~.", when=lambda r: r.nominal and r.block.name == "effect curves")
def curve_reference(r, name, value):
    term = r.term(name)
    assert near(r.cell(term, value), float(r.rows[term].median()))


fixed(
    "A predictor's B is a difference in the log odds of a higher category. A threshold is the log odds of being below "
    "it when every term is 0.",
    "coefficients",
    lambda r: r.ordinal,
)
says(
    "A predictor's B is a difference in the log odds of that category rather than “~”.",
    "coefficients",
    lambda r: r.nominal,
)(base_is)
fixed(
    "An intercept is those log odds when every other term is 0.", "coefficients", lambda r: r.nominal and r.population
)
fixed(
    "The intercepts reflect how many were sampled in each category, and have no meaning outside this study.",
    "coefficients",
    lambda r: r.nominal and not r.population,
)


@says(
    "Each P is the probability of a category or any lower one: ~. A category's own probability is its P minus the one "
    "before, and that of “~” is 1 − P#.",
    "coefficients",
    lambda r: r.ordinal,
)
def cumulative(r, text, highest, last):
    assert items(text) == [f"P{place} for “{name}”" for place, name in enumerate(r.categories[:-1], 1)]
    assert (highest, int(last)) == (r.categories[-1], len(r.categories) - 1)


@says("Each z is the log odds of a category rather than “~”: ~.", "coefficients", lambda r: r.nominal)
def logits(r, base, text):
    base_is(r, base)
    assert items(text) == [f"z{place} for “{name}”" for place, name in enumerate(r.categories[1:], 1)]


fixed(
    "A category's probability is the exp of its z divided by S, and the base's is 1 / S.",
    "coefficients",
    lambda r: r.nominal and r.population,
)


@overall
def the_equations_give_the_probabilities(r):
    if not r.graded:
        return
    rows, count, lines = r.copies[0], len(r.categories) - 1, dict(r.facts("coefficients", "line"))
    if r.ordinal:
        shifts = [re.fullmatch(r"1 / \(1 \+ exp\(z (. \S+)\)\)", lines[f"P{j + 1}"])[1] for j in range(count)]
        below = [special.expit(-printed_z(r, rows) - float(x.replace("−", "-").replace(" ", ""))) for x in shifts]
        shares = np.diff(below, axis=0, prepend=0, append=1)
    else:
        due = " + ".join(["1", *(f"exp(z{j + 1})" for j in range(count))])
        assert lines.get("S") == (due if r.population else None)
        shares = special.softmax([np.zeros(len(rows)), *(printed_z(r, rows, j) for j in range(count))], axis=0)
    if r.population:
        assert np.allclose(
            shares.T, r.study.model.predict(rows)[[f"probability_{name}" for name in r.categories]], atol=0.003
        )
    else:
        for j, name in enumerate(r.categories[1:]):
            gap = printed_z(r, rows.assign(age=1), j) - printed_z(r, rows.assign(age=0), j)
            assert np.allclose(gap, one(r.j.coefficients, term="age", outcome=name).estimate, atol=0.003)


def enough(r, count, parameters, candidate, each, needed):
    due = r.j.events_per_variable.parameters
    assert r.select or due == sum(row.term != "Intercept" for row in r.j.coefficients)
    same(count, available(r), parameters, due, needed, 10 * due)
    per_parameter(r, each)
    iff(candidate, r.select)


says(
    "For ordered categories, Whitehead's effective sample size takes the place of the events. It is # and there are # "
    "<candidate |>parameters besides the thresholds, which gives # for each. The usual minimum is 10, which here would "
    "take an effective size of #.",
    "assumptions",
    lambda r: r.ordinal and len(r.categories) > 2 and r.candidates,
)(enough)
says(
    "The rarest category occurs # times and there are # <candidate |>parameters across all categories, besides the "
    "intercepts, so the events per variable are #. The usual minimum is 10, which here would take # in the rarest "
    "category.",
    "assumptions",
    lambda r: r.by_category and r.candidates,
)(enough)
