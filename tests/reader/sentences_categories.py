"""What the first page and the manuscript say of an ordinal or multinomial outcome."""

import re

from .printed import shows
from .sentences import fixed, gaps, iff, items, overall, p_is, same, says
from .sentences_effects import EVIDENCE, MEASURE, association_p, differences, listing, measure
from .sentences_findings import advice, finding
from .sentences_methods import CITE, cited, cites
from .sentences_sample import sizes, spread
from .sentences_study import noun, one
from .sentences_summary import asks_of_exposure, comparisons, is_clear


@overall
def the_order_and_the_base_are_those_asked_for(r):
    if r.ordinal:
        assert r.categories == r.o["levels"][r.j.model.outcome]
    if r.nominal:
        assert r.categories[0] == r.o["reference"][r.j.model.outcome]
        assert set(r.categories) == set(r.rows[r.j.model.outcome])


@says("<Severity|Therapy> was <“~>.", "manuscript", lambda r: r.graded)
def analysed(r, name, text):
    assert name == r.outcome
    spread(r, text)


@says(
    "The outcome was ~, with the categories ~< from lowest to highest|, the first being the base>.",
    "manuscript",
    lambda r: r.graded,
)
def defined(r, name, names, role):
    assert (name, items(names)) == (r.event, [f"“{each}”" for each in r.categories])
    iff("lowest" in role, r.ordinal)


fixed("An odds ratio above 1 means higher categories.", "summary brief", lambda r: r.ordinal and r.predictors)
fixed(
    "A common odds ratio above 1 means higher odds of being in a higher category.",
    "manuscript",
    lambda r: r.ordinal and r.predictors,
)


@says(
    "Each odds ratio is for the odds of one category rather than the base, “~”, and is not a risk ratio.",
    "summary brief manuscript",
    lambda r: r.nominal and r.predictors,
)
def base_is(r, name):
    assert name == r.categories[0]


fixed(
    "Each predictor has one test, across all categories.",
    "summary",
    lambda r: r.by_category and r.predictors and not r.exposure,
)


@says(
    f"Across all categories, there is {EVIDENCE} of an <association|effect>.",
    "summary",
    lambda r: r.by_category and asks_of_exposure(r),
)
def verdict(r, words, link):
    iff(words == "evidence", is_clear(r))
    iff(link == "effect", r.trial)


fixed(
    "The table gives the odds ratio for each category.",
    "summary",
    lambda r: comparisons(r) == 1 and r.nominal and len(r.categories) > 4,
)


@says(
    f"<Across all categories of ~, there|There> was {EVIDENCE} of "
    "<a difference between the arms|an association with ~> (p _).",
    "manuscript",
    lambda r: r.by_category and r.predictors,
)
def across_categories(r, lead, words, claim, clause):
    iff("arms" in claim, r.trial)
    assert lead == ("There" if r.facts(r.section, "tested") else f"Across all categories of {r.event}, there")
    text = f"{claim.removeprefix('an association with ')} (p {clause})"
    for part in items(text, "and" if words == "evidence" else "or"):
        name, clause = gaps("~ (_)", part)
        term = r.exposure if r.trial else r.term(name)
        r.evidence(words, clause, association_p(r, term))
        r.tell("tested", term)


@says(f"With “~” as the base, the {MEASURE} for ~ <is|was|ranged from> <# (~>.", when=lambda r: r.by_category)
def by_category(r, base, adjusted, name, subject, verb, text):
    def find(which):
        outcome, condition = gaps("for “~”< ~|>", which)
        return r.comparison(term, change, r.condition(condition), outcome)

    base_is(r, base)
    term, change = r.subject(subject)
    measure(r, term, adjusted, name)
    level = r.comparison(term, change)[0].level
    rows = r.j.stratum_effects if r.modifiers(term) else r.comparisons(term)
    listing(r, verb.replace("is", "was"), text, find, [x for x in rows if (x.term, x.level) == (term, level)])


@says("The crude odds ratio<, in the whole sample,|> <was|ranged from> <# (~) for “~>.", when=lambda r: r.by_category)
def crude(r, whole, verb, text):
    before, multiple = r.last
    iff(whole, before.at)
    rows = [row for row in r.comparisons(r.exposure) if row.level == before.level]
    if verb != "was":
        rows = [end(rows, key=lambda row: row.crude_estimate) for end in (min, max)]
    for (estimate, rest, name), row in zip(re.findall(r"(\S+) \((.*?)\) for “(.*?)”", text), rows, strict=True):
        assert name == row.outcome
        r.effect(estimate, rest, row, multiple, "crude_")


@overall
def every_predictor_has_its_test(r):
    if r.by_category and "manuscript" in r.shown:
        assert sorted(r.facts("manuscript", "tested")) == ([r.exposure] if r.exposure else sorted(r.predictors))


@says("<Table ~> gives the crude ones.", "manuscript", lambda r: r.nominal and r.several)
def crude_in(r, table):
    assert [table] == r.numbers("crude effects")


def standardized(r):
    return r.graded and "risks" in r.shown and differences(r)


def told_apart(r):
    return standardized(r) and r.exposure and len(differences(r)) <= 4


@says(
    f"The categories' probabilities and their differences were obtained by marginal standardization{CITE}, with "
    "intervals by the delta method.",
    "manuscript",
    standardized,
)
def standardization(r, numbers):
    cites(r, numbers, "Muller")


@says(
    "<The standardized probability|The estimated probability|That> of “~” was # ~ and # ~@, a difference of # "
    "percentage points (~).",
    "manuscript",
    told_apart,
)
def probability(r, lead, name, first, where, second, base, table, gap, limits):
    effect, rows = r.two_groups(where, base), r.j.standardized_risks
    row = one(rows, term=effect.term, level=effect.level, outcome=name)
    reference = one(rows, term=effect.term, reference=True, outcome=name)
    iff(lead == "That", r.facts(r.section, "share"))
    assert lead == "That" or ("standardized" in lead) == r.several
    r.cited(table, *([] if lead == "That" else ["risks"]))
    same(first, row.risk, second, reference.risk, gap, 100 * (row.risk - reference.risk))
    r.limits(limits, 100 * row.risk_difference_low, 100 * row.risk_difference_high)
    r.tell("share", name)


@says(
    "<Table ~> gives the <standardized|estimated> probability of each category.",
    "manuscript",
    lambda r: standardized(r) and not told_apart(r),
)
def probabilities_in(r, table, kind):
    assert [table] == r.numbers("risks")
    iff(kind == "standardized", r.several)


@says("<Figure ~> shows the observed share of each category.", "manuscript", lambda r: r.numbers("shift"))
def shift_in(r, figure):
    assert [figure] == r.numbers("shift")


@says(
    "<Figure ~> shows how the probabilities change with ~.",
    "manuscript",
    lambda r: r.graded and r.exposure and not r.levels(r.exposure) and r.population,
)
def curves_in(r, figure, name):
    assert (figure, r.term(name)) == (r.numbers("stacked", "s-curves")[0], r.exposure)


def brant(r):
    return r.ordinal and r.j.proportional_odds and r.j.proportional_odds.p_value is not None


def fit_test(r):
    return r.graded and r.j.fagerland_hosmer and r.j.fagerland_hosmer.applicable


def ranks(r):
    return r.ordinal and r.predictors


cited("The model assumed proportional odds, with a logit link", "McCullagh", lambda r: r.ordinal)
says(
    f"We checked proportional odds with Brant's test{CITE} and with the odds ratios at each cut.", "manuscript", brant
)(lambda r, numbers: cites(r, numbers, "Brant"))
cited("Fit was assessed with Fagerland and Hosmer's test", "Fagerland", fit_test)
fixed("Discrimination was measured by the c index.", "manuscript", ranks)


def verdict_of(test, verb, statistic, df, clause):
    iff(verb == "indicated", test.p_value < 0.05)
    same(statistic, test.statistic, df, test.df)
    p_is(clause, test.p_value)


@says(
    "Brant's test <indicated|did not detect> a departure from proportional odds (<χ²|F> = #<,| on> #< and ~|> df; _)@.",
    "manuscript",
    brant,
)
def proportionality(r, verb, letter, statistic, _, df, below, clause, where):
    verdict_of(r.j.proportional_odds, verb, statistic, df, clause)
    iff(letter == "F", r.survey or r.imputed)
    iff(below, letter == "F")
    r.cited(where, "brant", "cuts")


@says(
    "It left out the <cut|cuts> just below ~, where the data were too sparse.",
    "manuscript",
    lambda r: brant(r) and r.j.proportional_odds.left_out,
)
def cuts_left_out(r, word, names):
    assert items(names) == [f"“{name}”" for name in r.j.proportional_odds.left_out]


@says(
    "The odds ratios for ~ differed between the cuts@, so a common odds ratio is only their summary.",
    "manuscript",
    lambda r: "non-proportional-odds" in r.codes,
)
def departing(r, names, table):
    terms = r.j.proportional_odds.terms
    r.cited(table, "cut odds ratios")
    for name in items(names):
        assert one(row for row in terms if noun(row.label) == name).p_value * len(terms) < 0.05


@says("In the data that were fitted, the c index was # (~).", "manuscript", ranks)
def concordance(r, index, limits):
    same(index, r.j.concordance.estimate)
    r.limits(limits, r.j.concordance.conf_low, r.j.concordance.conf_high)


@says(
    "Fagerland and Hosmer's test <indicated|did not detect> a lack of fit (χ² = #, # df; _)<, though it is "
    "unreliable with expected counts this small|>.",
    "manuscript",
    fit_test,
)
def goodness(r, verb, statistic, df, clause, sparse):
    verdict_of(r.j.fagerland_hosmer, verb, statistic, df, clause)
    iff(sparse, r.j.fagerland_hosmer.sparse)


def available(r):
    n = sizes(r)
    return int(n.sum() - (n**3).sum() / n.sum() ** 2) if r.ordinal else n.min()


def per_parameter(r, text):
    assert shows(text, available(r) / r.j.events_per_variable.parameters, down=True)


@finding(
    "few-events",
    "The <effective sample size is|rarest category, “~”, has> #< observations|> for # <candidate |>parameters: # for "
    "each, where 10 is the usual minimum. Estimates are <likely|apt> to be too extreme.",
)
def few(r, what, count, _, parameters, candidate, each, how):
    assert "effective" in what if r.ordinal else f"“{r.categories[sizes(r).argmin()]}”" in what
    same(count, available(r), parameters, r.j.events_per_variable.parameters)
    per_parameter(r, each)
    iff(candidate, r.select)
    iff(how == "likely", r.block.severity == "serious")


advice("few-events", "Each category but the base has parameters of its own.", lambda r: r.by_category)
advice(
    "few-events",
    "Join rare categories of the outcome with the option levels, or use fewer predictors.",
    lambda r: r.by_category,
)


@says(
    "With <an effective sample size of |>#< observations in the rarest category|> per parameter, the estimates should "
    "be interpreted with caution.",
    "manuscript",
    lambda r: r.graded and "few-events" in r.codes,
)
def caution(r, effective, each, rarest):
    assert (bool(effective), bool(rarest)) == (r.ordinal, r.nominal)
    per_parameter(r, each)
