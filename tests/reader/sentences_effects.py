"""Sentences about effects, interactions, curves and risks."""

import re

from .sentences import fixed, gaps, iff, items, overall, p_is, same, says
from .sentences_study import near, noun, one

EVIDENCE = "<evidence|no clear evidence>"
NAME = (
    "<odds ratio|common odds ratio|risk ratio|prevalence ratio|mean difference|probit coefficient|cloglog coefficient>"
)
MEASURE = f"<adjusted |>{NAME}"
QUANTITY = "<odds of ~|risk of ~|prevalence of ~|probability of ~|mean ~>"
RISK = "<risk|prevalence>"


def measure(r, term, adjusted, name):
    iff(adjusted, set(r.predictors) - {term} - r.modifiers(term))
    assert name == r.measure


def stated(r, row, multiple, adjusted, name, estimate, rest):
    r.last = row, multiple
    assert not row.at, "it holds only under a condition"
    measure(r, row.term, adjusted, name)
    r.effect(estimate, rest, row, multiple)
    r.tell("effect", row.term, row.level)
    return row


def stood(r, quantity, verb, direction, against, adjusted, name, size, rest):
    """A clear effect, in either tense."""
    estimate, per = gaps("~< per ~|>", size)
    if per:
        row, multiple = r.comparison(r.term(*gaps("at higher values of ~", against)), per[1:])
    else:
        row, multiple = r.two_groups(*against.split(" than "), "is" if verb in ("is", "are") else "was"), 1
    stated(r, row, multiple, adjusted, name, estimate, rest)
    assert r.clear(row.p_value)
    assert quantity == r.quantity
    iff(direction == "higher", row.estimate > 0)
    iff(verb in ("are", "were"), r.odds)


says(f"The {QUANTITY} <were|was> <higher|lower> ~ ({MEASURE} ~, ~).")(stood)


@says(f"There was no clear evidence that ~ was associated with ~ ({MEASURE} ~< per ~| for ~|>, ~).")
def not_associated(r, subject, event, adjusted, name, estimate, change, rest):
    term, change = (r.term(subject), change[1:].removeprefix("for ")) if change else r.subject(subject)
    row = stated(r, *r.comparison(term, change), adjusted, name, estimate, rest)
    assert not r.clear(row.p_value)
    assert (event, len(r.comparisons(term))) == (r.event, 1)


@says(f"For ~, there was no clear evidence of a difference between ~ and ~ ({MEASURE} ~, ~).")
def levels_alike(r, subject, level, reference, *size):
    assert not r.clear(stated(r, *r.comparison(r.term(subject), f"{level} versus {reference}"), *size).p_value)


@says(f"There was no clear evidence of a difference in the ~ for ~ ({MEASURE} ~, ~).", when=lambda r: r.trial)
def arms_alike(r, quantity, subject, *size):
    assert not r.clear(stated(r, *r.comparison(*r.subject(subject)), *size).p_value)
    assert quantity == r.quantity


def listing(r, verb, text, find, rows):
    """Every one of the rows, or the least and the greatest."""
    named = []
    for part in re.split(r"(?:,| and| to) (?=\S+(?: \w+)? \(\d+% CI)", text):
        estimate, rest, which = gaps("~ (~) ~", part)
        row, multiple = r.last = find(which)
        r.effect(estimate, rest, row, multiple)
        named.append(row)
    rows = [row for row in rows if row.estimate is not None]
    if verb == "was":
        assert named == rows
    else:
        sizes = [row.estimate for row in rows]
        assert near(named[0].estimate, min(sizes))
        assert near(named[1].estimate, max(sizes))
    for row in rows:
        r.tell("effect", row.term, row.level)


@says(f"The {MEASURE} for ~ <was|ranged from> ~.")
def within_strata(r, adjusted, name, subject, verb, text):
    term, change = r.subject(subject)
    measure(r, term, adjusted, name)
    level = r.comparison(term, change)[0].level
    rows = [row for row in r.j.stratum_effects if (row.term, row.level) == (term, level)]
    listing(r, verb, text, lambda which: r.comparison(term, change, r.condition(which)), rows)


@says(f"For ~, the {MEASURE} <was|ranged from> ~.")
def levels_within_strata(r, subject, adjusted, name, verb, text):
    def find(which):
        change, condition = gaps("for ~ <when ~|with~>", which)
        return r.comparison(term, change, r.condition(condition))

    term = r.term(subject)
    measure(r, term, adjusted, name)
    listing(r, verb, text, find, [row for row in r.j.stratum_effects if row.term == term])


@says(f"For ~ (overall ~), with ~ as the reference, the {MEASURE} <was|ranged from> ~.")
def levels(r, subject, clause, reference, adjusted, name, verb, text):
    term = r.term(subject)
    assert not r.modifiers(term)
    measure(r, term, adjusted, name)
    p_is(clause, one(r.j.term_tests, term=term).p_value)
    listing(r, verb, text, lambda which: r.comparison(term, f"{which[4:]} versus {reference}"), r.comparisons(term))


@says(f"The {NAME} for ~ could not be estimated apart from the other terms.")
def not_estimable(r, name, subject):
    row, _ = r.comparison(*r.subject(subject))
    assert (name, row.estimate) == (r.measure, None)
    r.tell("effect", row.term, row.level)


@says(f"The crude {NAME}<, in the whole sample,|> was ~ (~).")
def crude(r, name, whole, estimate, rest):
    before, multiple = r.last
    row = one(r.comparisons(r.exposure), term=before.term, level=before.level)
    assert name == r.measure
    iff(whole, row.at)
    r.effect(estimate, rest, row, multiple, "crude_")
    r.tell("crude", row.level)


def states_effects(r):
    """A prediction paper leaves its effects to the table."""
    return r.aim != "prediction"


def has_overall_test(r):
    rows = r.comparisons(r.exposure)
    several = 1 < len(rows) <= 12 and not r.by_category
    return states_effects(r) and several and r.levels(r.exposure) and not r.modifiers(r.exposure)


@says(
    f"Overall, there was {EVIDENCE} that <~ was associated with ~|the ~ differed between the arms> (~ test, ~).",
    "manuscript",
    has_overall_test,
)
def overall_test(r, words, claim, test, clause):
    usual = f"{noun(r.predictors[r.exposure])} was associated with {r.event}"
    assert (claim, test) == (f"the {r.quantity} differed between the arms" if r.trial else usual, r.test)
    r.evidence(words, clause, one(r.j.term_tests, term=r.exposure).p_value)


def interaction_named(r, names):
    row = one(row for row in r.j.interaction_tests if r.parts(row) == set(r.terms(names)))
    r.tell("interaction", row.term)
    return row


@says(f"There was {EVIDENCE} of an interaction between ~ (~ test, ~).")
def interaction(r, words, names, test, clause):
    assert test == r.test
    r.evidence(words, clause, interaction_named(r, names).p_value)


@says("The interaction between ~ was not tested, as <the model lacks a main effect|the data are too few>.")
def untested(r, names, why):
    assert interaction_named(r, names).p_value is None
    iff("lacks" in why, "missing-main-effect" in r.codes)


def association_p(r, term):
    if r.modifiers(term):
        return one(r.j.association_tests, term=term).p_value
    rows = r.comparisons(term)
    return (rows[0] if len(rows) == 1 else one(r.j.term_tests, term=term)).p_value


@says("There was <also|no clear> evidence of an association for ~.")
def the_rest(r, words, names):
    for term in r.terms(names, "and" if words == "also" else "or"):
        iff(words == "also", r.clear(association_p(r, term)))
        r.tell("named", term)


@overall
def every_effect_is_told(r):
    if "manuscript" not in r.shown or not states_effects(r) or r.by_category:
        return
    told, named = r.facts("manuscript", "effect"), r.facts("manuscript", "named")
    assert len(told) == len(set(told)) or r.j.stratum_effects
    iff(named, not r.exposure and len(r.predictors) > 6 and {term for term, _ in told} != set(r.predictors))
    due = [r.exposure] if r.exposure else [term for term in r.predictors if term not in named]
    assert set(told) == {(term, row.level) for term in due for row in r.comparisons(term)}
    assert list(dict.fromkeys(term for term, _ in told)) == due, "not in the order of the formula"
    rows = r.comparisons(r.exposure)
    if r.exposure and r.several and len(rows) <= 12 and r.exposure not in curves(r):
        assert r.facts("manuscript", "crude") == [row.level for row in rows]
    assert not named or all(r.clear(association_p(r, term)) for term in due)


@overall
def every_highest_interaction_is_told(r):
    tests = [row for row in r.j.interaction_tests or [] if row.p_value is not None or "missing-main-effect" in r.codes]
    highest = [row for row in tests if not any(r.parts(row) < r.parts(other) for other in r.j.interaction_tests)]
    for section in ["interactions"] if "alone" in r.shown else ["manuscript"] if states_effects(r) else []:
        own = {row.term for row in highest if section == "interactions" or r.exposure in {None, *r.parts(row)}}
        assert own == set(r.facts(section, "interaction")) & {row.term for row in tests}, section


def curves(r):
    return [row.term for row in r.j.curve_tests or [] if row.test == "nonlinear"]


@says(f"There was {EVIDENCE} of a departure from a straight line for ~ (~)@.", "curves:alone", curves)
def departure(r, words, subject, clause, figure):
    r.cited(figure, "effect curves")
    r.evidence(words, clause, one(r.j.curve_tests, term=r.term(subject), test="nonlinear").p_value)
    r.tell("curve", r.term(subject))


@overall
def every_curve_is_told(r):
    due = [term for term in curves(r) if r.exposure in (None, term) and states_effects(r)]
    assert r.facts("manuscript", "curve") == (due if "manuscript" in r.shown else [])


def additive(r):
    rows = r.j.additive_interaction if "additive" in r.shown else None
    return [row for row in rows or [] if row.reri is not None and r.exposure in (None, row.first)]


@says(
    "On the additive scale@, the RERI of ~ and ~ was # (~)< when ~| with~|>.",
    "manuscript",
    lambda r: additive(r) and states_effects(r),
)
def reri(r, table, first, second, estimate, limits, when):
    row = one(additive(r), first=r.term(first), second=r.term(second))
    caption = f"Joint {r.measure}s for {first} and {second}"
    assert table == f" ({next(each.number for each in r.document.tables if each.caption == caption)})"
    assert near(row.at, r.condition(when))
    same(estimate, row.reri)
    r.limits(limits, row.reri_low, row.reri_high)


def differences(r):
    return [row for row in r.j.standardized_risks or [] if row.risk_difference is not None]


def risks_due(r):
    return differences(r) if r.binary and r.exposure and "risks" in r.shown and len(differences(r)) <= 12 else []


def two_risks(r, first, where, second, base, verb):
    effect = r.two_groups(where, base, verb)
    row = one(risks_due(r), term=effect.term, level=effect.level)
    reference = one(r.j.standardized_risks, term=row.term, reference=True)
    same(first, row.risk, second, reference.risk)
    return row, reference


@says(
    f"The <standardized|estimated> {RISK} of ~ was # ~ and # ~@, a difference of # percentage points (~)"
    "< and a ~ ratio of # (~)|>.",
    "manuscript",
    risks_due,
)
def risk(r, kind, word, event, first, where, second, base, table, gap, gap_limits, ratio):
    row, reference = two_risks(r, first, where, second, base, "was")
    assert (word, event) == (r.risk, r.event)
    iff(kind == "standardized", r.several or r.offset)
    r.cited(table, *([] if r.facts(r.section, "risk") else ["risks"]))
    same(gap, 100 * (row.risk - reference.risk))
    r.limits(gap_limits, *(x and 100 * x for x in (row.risk_difference_low, row.risk_difference_high)))
    iff(ratio, not r.poisson)  # whose own effect has that name
    if ratio:
        number, limits = gaps(f" and a {r.risk} ratio of # (~)", ratio)
        same(number, row.risk / reference.risk)
        r.limits(limits, row.risk_ratio_low, row.risk_ratio_high)
    r.tell("risk", row.term, row.level)


@overall
def every_risk_of_the_exposure_is_told(r):
    assert r.facts("manuscript", "risk") == [(row.term, row.level) for row in risks_due(r)]


@says(
    "These <risks|prevalences> are extrapolations, as part of the sample had next to no one at some level.",
    "manuscript",
    lambda r: r.j.overlap and risks_due(r),
)
def extrapolated(r, word):
    assert word == f"{r.risk}s"


@says(
    f"<Table ~> gives the standardized {RISK} at each level of the categorical predictors.",
    "manuscript",
    lambda r: r.binary and not r.exposure and states_effects(r) and "risks" in r.shown and r.j.standardized_risks,
)
def risks_in(r, table, word):
    assert ([table], word) == (r.numbers("risks"), r.risk)


@says("<Table ~> gives the estimates within strata.", "manuscript", lambda r: r.j.stratum_effects and states_effects(r))
def strata_in(r, table):
    assert [table] == r.numbers("strata")


@says(
    f"<With ~|Without ~|When ~>, the odds ratio is #< within one group|> and the {RISK} ratio #< over everyone|>.",
    when=lambda r: r.block.title == "common-outcome",
)
def odds_beside_risk(r, where, odds, own, word, ratio, whole):
    assert (own, whole) == ((" within one group", " over everyone") if r.random else ("", ""))
    ((term, level),) = r.condition(where[0].lower() + where[1:], "is").items()
    row, risk_ratio = one(r.comparisons(term), level=level), one(differences(r), term=term, level=level).risk_ratio
    assert not row.at
    assert word == r.risk
    same(odds, row.odds_ratio, ratio, risk_ratio)
    assert row.odds_ratio >= risk_ratio >= 1 or row.odds_ratio <= risk_ratio <= 1


fixed(
    "An odds ratio can move on adjustment even without confounding.",
    "effects",
    lambda r: r.odds and r.exposure and r.several,
)
fixed("These are associations, which need not be causal.", "effects", lambda r: r.predictors and not r.trial)


@says(
    f"<An|A> {NAME} above 1 means that the ~ <are|is> higher than at the reference level, or with each step up in a "
    "number.",
    "effects",
    lambda r: r.ratio and r.predictors and not r.graded,
)
def meaning_of_ratio(r, article, name, quantity, verb):
    assert (name, quantity) == (r.measure, r.quantity)
    assert (article, verb) == (("An", "are") if r.odds else ("A", "is"))


@says("Each <estimate|B> is a difference in the ~.")
def meaning_of_difference(r, which, what):
    assert what.replace(" of ", " ") == f"{r.scale} {r.event}"
    assert which == "B" or not r.ratio


@says("~s for ~, with ~s. The dashed line at # marks no association.", "effects:forest", lambda r: r.predictors)
def forest(r, name, event, ci, null):
    assert (name.lower(), event, ci) == (f"adjusted {r.measure}" if r.several else r.measure, r.named_event, r.ci)
    assert (null, r.block.name) == ("1" if r.ratio else "0", "forest")


@says("Filled squares are for ~, the exposure.", "effects:forest", lambda r: r.exposure and r.several)
def filled(r, subject):
    assert r.term(subject) == r.exposure


@says(f"The {NAME}s are shown in ~.", "manuscript", lambda r: r.predictors)
def shown_in(r, name, where):
    assert (name, items(where)) == (r.measure, r.numbers("effects", "forest"))


@says(
    "The study's design allows no probabilities, so each continuous predictor is drawn as an ~ against its median.",
    "curves",
    lambda r: not r.population and r.continuous(r.predictors) and not curves(r),
)
def no_probabilities(r, name):
    assert name == r.measure


@says(
    "~ for ~ across each predictor drawn, against its reference value, with a pointwise <Wald |>~.",
    "curves",
    lambda r: curves(r) or (not r.population and r.continuous(r.predictors)),
)
def effect_curves(r, name, event, wald, ci):
    assert (noun(name), event, ci, r.block.name) == (r.measure, r.named_event, r.ci, "effect curves")
    iff(wald, r.profile)


@says("The curves of ~ hold ~.", "curves", lambda r: any(len(r.modifiers(term)) > 1 for term in curves(r)))
def curves_hold(r, subject, condition):
    term, held = r.term(subject), r.condition(condition, "is")
    assert len(r.modifiers(term) - set(held)) == 1
    assert near(held, {name: r.comparisons(term)[0].at[name] for name in held})
