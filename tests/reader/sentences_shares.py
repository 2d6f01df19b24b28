"""The sections and findings that only an ordinal or multinomial outcome has."""

import math

import numpy as np

from .sentences import gaps, iff, items, p_is, same, says
from .sentences_findings import advice, finding
from .sentences_study import one


def quoted(names):
    return [f"“{name}”" for name in names]


def shifts(r):
    return r.ordinal and r.exposure and r.levels(r.exposure)


@says(
    "Observed distribution of ~ by ~, without adjustment. Categories run from the lowest on the left to the highest on "
    "the right.< Counts are unweighted, and percentages are weighted.|>< Imputed values are left out.|>",
    "effects",
    shifts,
)
def shift(r, outcome, exposure, weighted, imputed):
    assert (outcome, r.term(exposure), r.block.name) == (r.named_event, r.exposure, "shift")
    iff(weighted, r.survey)
    iff(imputed, r.imputed)


def has_brant(r):
    return bool(r.j.get("proportional_odds"))


def departing(r):
    """The terms in no interaction that depart, and the others, which may."""
    tests, sure, unsure = r.j.proportional_odds.terms, set(), set()
    for term in (row.term for row in tests if (row.p_value or 0) * len(tests) < 0.05):
        rows = [row for row in r.j.cut_odds_ratios if row.term == term and not row.reference]
        if not r.levels(term):
            unsure.add(term)
        elif max(np.ptp([x.estimate for x in rows if x.level == row.level]) for row in rows) > math.log(1.5):
            sure.add(term)
    return sure, unsure


def are_departing(r, names):
    (sure, unsure), named = departing(r), {":".join(map(r.term, name.split(" × "))) for name in names}
    assert sure <= named <= sure | unsure
    iff(named, "non-proportional-odds" in r.codes)
    return named


@says(
    "The model assumes that each odds ratio is the same wherever ~ is cut into higher and lower categories. Brant's "
    "test of this gives <p = #|p \\< #|p \\> #>. <For ~, the odds ratios differ between cuts clearly, and by enough to "
    "matter|That is evidence against the assumption, though no one term differs both clearly and by more than 1.5 "
    "times between cuts|That is no clear evidence against the assumption, which is not proof that it holds>.",
    "proportional-odds",
    has_brant,
)
def brant(r, outcome, clause, reading):
    assert outcome == r.named_event
    p_is(clause, r.j.proportional_odds.p_value)
    iff("just below" in r.block.text, r.j.proportional_odds.left_out)
    if not are_departing(r, items(gaps("For ~, the odds …", reading)[0]) if reading.startswith("For") else []):
        iff("no clear" in reading, r.j.proportional_odds.p_value >= 0.05)


@says(
    "The <cut|cuts> just below ~ <is|are> left out, as the data there are too sparse for a logistic fit"
    "< in every imputation|>."
)
def left_out(r, cuts, names, verb, imputed):
    assert items(names) == quoted(r.j.proportional_odds.left_out)
    assert (cuts, verb) == (("cuts", "are") if len(items(names)) > 1 else ("cut", "is"))
    iff(imputed, r.imputed)


@says(
    "The common odds ratio (diamond) and the odds ratio at each cut of ~ (squares), with ~s. Under proportional odds "
    "they differ only by chance. The odds ratio at a cut is from a logistic regression of the categories named against "
    "all lower ones<, with the same predictors|><, and has a Wald interval|>.",
    "proportional-odds",
    has_brant,
)
def cuts(r, outcome, interval, adjusted, wald):
    assert (outcome, interval, r.block.name) == (r.named_event, r.ci, "cuts")
    iff(adjusted, r.several)
    iff(wald, r.profile)


def drawn(r, categorical):
    return r.graded and r.population and any(bool(r.levels(term)) == categorical for term in r.predictors)


_WHOSE = (
    "< Each probability is the <weighted |>mean prediction if everyone analysed had that {} and kept their other "
    "values.|>< Estimates are pooled over # imputations.|>"
)


def standardized(r, name, kind, outcome, whose, pooled):
    assert (r.block.name, outcome) == (name, r.named_event)
    iff(kind == "Standardized", r.several or r.offset)
    iff(whose, kind == "Standardized")
    iff("weighted" in whose, r.survey and whose)
    assert pooled == (f" Estimates are pooled over {len(r.copies)} imputations." if r.imputed else "")


@says(
    "<Standardized|Estimated> probability of each category of ~ at each level of the categorical predictors."
    + _WHOSE.format("level"),
    "predictions:categories",
    lambda r: drawn(r, True),
)
def bars(r, *words):
    standardized(r, "predictions", *words)


@says(
    "<Standardized|Estimated> probability of <being in or above |>each category of ~, against each continuous "
    "predictor, with <Wald |>~s.< The categories are drawn in # sets, and this is set #.|>" + _WHOSE.format("value"),
    "predictions",
    lambda r: drawn(r, False),
)
def curves(r, kind, above, outcome, wald, interval, sets, *rest):
    standardized(r, "s-curves", kind, outcome, *rest)
    iff(above, r.ordinal)
    iff(wald, r.profile)
    assert interval == r.ci
    figures = [each for each in r.document.figures if each.name == "s-curves"]
    iff(sets, len(r.categories) - r.ordinal > 6)
    assert not sets or sets.endswith(f"in {len(figures)} sets, and this is set {figures.index(r.block) + 1}.")


@says(
    "<Standardized|Estimated> probability of each category of ~, against each continuous predictor. A band's height is "
    "its probability, and the lowest category is at the bottom." + _WHOSE.format("value"),
    "predictions",
    lambda r: r.ordinal and drawn(r, False),
)
def stacked(r, *words):
    standardized(r, "stacked", *words)


@says(
    "In the data that were fitted, the <weighted |>c index is # (_), and Somers' D is #. Of two ~ in different "
    "categories, the model puts them in the right order # of the time, with ties counted as half.< The c index is "
    "pooled by Rubin's rules.|>",
    "fit",
    lambda r: r.ordinal and r.predictors,
)
def concordance(r, weighted, index, limits, somers, unit, share, pooled):
    own = r.j.concordance
    same(index, own.estimate, somers, 2 * own.estimate - 1, share, own.estimate)
    r.limits(limits, own.conf_low, own.conf_high)
    assert unit == r.unit
    iff(weighted, r.survey)
    iff(pooled, r.imputed)


_READINGS = (
    "The model reproduces every group's counts exactly, so the test cannot detect anything",
    "Over a fifth of the expected counts are below 1, so that p-value is unreliable",
    "Observed and expected counts differ by more than chance would explain",
    "That is no clear evidence of misfit, which is not the same as a good fit",
)


@says(
    f"Fagerland and Hosmer's goodness-of-fit statistic is # on # df (_). <{'|'.join(_READINGS)}>.",
    "fit",
    lambda r: (r.j.get("fagerland_hosmer") or {}).get("applicable"),
)
def goodness(r, statistic, df, clause, reading):
    test = r.j.fagerland_hosmer
    same(statistic, test.statistic, df, test.df)
    p_is(clause, test.p_value)
    sparse = np.mean([cell.expected < 1 for cell in test.groups]) > 0.2
    assert reading == _READINGS[[test.statistic < 1e-6, sparse, test.p_value < 0.05, True].index(True)]


@says(
    "In the data that were fitted, the most probable category is the observed one for # of ~, against # if all are "
    "classed in the commonest.< These percentages are weighted.|>",
    "classification:accuracy",
    lambda r: r.graded and r.predictors,
)
def classified(r, share, unit, commonest, weighted):
    sizes = weights(r).groupby(r.rows[r.j.model.outcome]).sum()
    same(share, r.j.category_classification.accuracy, commonest, sizes.max() / sizes.sum())
    assert unit == r.unit
    iff(weighted, r.survey)


def people(r):
    return r.rows[r.o["weights"]] if "weights" in r.o else r.rows[r.j.model.outcome].notna().astype(int)


def weights(r):
    return r.weights if r.survey else people(r)


@finding(
    "non-proportional-odds",
    "By Brant's test, the odds ratio differs between the cuts of ~ for ~, and by enough to matter. There the common "
    "odds ratio is only an average over the cuts, and the model's probabilities may be off. <Report the odds ratio at "
    "each cut beside the common one, or pass kind='multinomial'|The exposure is not among these. Check that its odds "
    "ratios at the cuts tell the same story>.",
)
def departs(r, outcome, terms, then):
    assert outcome == r.event
    tested = dict(gaps("~ (_)", each) for each in items(terms))
    for name, clause in tested.items():
        p_is(clause, one(r.j.proportional_odds.terms, term=":".join(map(r.term, name.split(" × ")))).p_value)
    named = {part for term in are_departing(r, tested) for part in term.split(":")}
    iff(then.startswith("Report"), not r.exposure or r.exposure in named)


@finding(
    "rare-category",
    "Not every category of ~ has 10 observations: ~. <That does little harm to a common odds ratio, but probabilities "
    "and odds ratios at the cuts beside such a category are imprecise. Join it to a neighbour|Odds ratios that involve "
    "such a category are imprecise and tend to be exaggerated. Join it to a similar category> with the option levels, "
    "if that makes clinical sense.",
)
def rare(r, outcome, listed, then):
    sizes = people(r).groupby(r.rows[r.j.model.outcome]).sum()
    assert outcome == r.event
    assert listed.split("; ") == [f"“{name}” has {sizes[name]}" for name in r.categories if sizes[name] < 10]
    iff("neighbour" in then, r.ordinal)


@finding(
    "sparse-categories",
    "<Some|Before imputation, some> groups have fewer than 5 <in a category|above the lowest category, or below the "
    "highest>: ~. Their odds ratios are imprecise and tend to be exaggerated.",
)
def sparse(r, when, what, listed):
    iff("imputation" in when, r.imputed)
    iff("lowest" in what, r.ordinal)
    for cell in (each for each in listed.split("; ") if not each.endswith(" more")):
        count, total, side, category, where = gaps("# of # <in|above|below> “~” ~", cell)
        inside = np.all([r.cells(term) == level for term, level in r.condition(where, "is").items()], axis=0)
        is_it = r.rows[r.j.model.outcome] == category
        assert side == "in" or category == r.categories[0 if side == "above" else -1]
        same(total, people(r)[inside].sum(), count, people(r)[inside & (is_it == (side == "in"))].sum())
        assert int(count) < 5


advice("sparse-categories", "Join small levels or categories with the option levels, where that makes clinical sense.")


@finding(
    "poor-fit",
    "Predicted and observed shares of a category differ by up to # percentage points (Fagerland-Hosmer _). The model "
    "may lack a curve or an interaction<, or the odds may not be proportional|>. Look at the tests of linearity< and "
    "of proportional odds|> before using the probabilities.",
)
def poor_fit(r, gap, clause, cause, look):
    same(gap, max(100 * abs(cell.observed - cell.expected) / cell.n for cell in r.j.fagerland_hosmer.groups))
    p_is(clause, r.j.fagerland_hosmer.p_value)
    iff(cause, r.ordinal)
    iff(look, r.ordinal)
