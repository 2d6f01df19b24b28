"""The first page: the question, its answer, and what was modelled."""

from .sentences import fixed, gaps, iff, items, overall, same, says
from .sentences_effects import EVIDENCE, MEASURE, QUANTITY, RISK, association_p, risks_due, stated, stood, two_risks
from .sentences_methods import model_name, outcome_is
from .sentences_performance import NEW, area_is, faults, like_chance, new
from .sentences_sample import cases_and_controls, in_groups, spread

ADJUSTED = "<, after adjustment for ~|>"


@says("This is <a|an> ~ regression of ~<, with ~|, by ~|>.", "summary brief")
def model(r, article, name, who, how):
    iff(article == "an", name[0] in "aeiou")
    assert f"{name} regression" == model_name(r)
    in_groups(r, who)
    errors = (
        ", by generalized estimating equations" if "correlation" in r.o else ", with cluster-robust standard errors"
    )
    assert how.startswith(errors) if r.clustered else not how


@says("The outcome is ~< (coded 1)|><, seen in # (<weighted |>#)|, with # cases and # controls|>.", "summary brief")
def outcome(r, text, coded, events):
    if r.graded:
        name, _, each = text.partition(": ")
        assert name == r.event + ", from lowest to highest" * r.ordinal
        spread(r, each)
    else:
        outcome_is(r, text)
    iff(coded, r.binary and r.is_named and "trials" not in r.o)
    if r.binary and r.population:
        count, share = gaps(", seen in # (~)", events)
        same(count, r.j.sample.events)
        r.is_share(share)
    else:
        assert events == (f", with {cases_and_controls(r)}" if r.binary else "")


def asks(r):
    return r.aim == "association" and r.predictors


def asks_of_exposure(r):
    return asks(r) and r.exposure


@says(
    "Question: Which predictors are associated with ~<, each allowing for the others|>?",
    "summary",
    lambda r: asks(r) and not r.exposure,
)
def open_question(r, event, allowing):
    assert event == r.named_event
    iff(allowing, r.several)


def question(r, subject, event, adjusted):
    assert (r.term(subject), event) == (r.exposure, r.named_event)
    others = set(r.predictors) - {r.exposure} - r.modifiers(r.exposure)
    iff(adjusted, others)
    if others:
        r.names(adjusted.removeprefix(", after adjustment for "), others)


says(f"Question: Is ~ associated with ~{ADJUSTED}?", "summary", lambda r: asks_of_exposure(r) and not r.trial)(question)
says(f"Question: Does the randomized arm (~) affect ~{ADJUSTED}?", "summary", lambda r: r.trial)(question)
fixed("Answer:", "summary", asks)


def by_evidence(r, clear):
    p_values = {term: association_p(r, term) for term in r.predictors if not r.exposure and r.aim != "prediction"}
    return [term for term, p in p_values.items() if p is not None and r.clear(p) == clear]


@says("There is evidence of an association for ~.", "summary", lambda r: by_evidence(r, True))
def clear(r, names):
    assert r.terms(names) == by_evidence(r, True)


@says("There is no clear evidence< of an association|> for ~.", "summary", lambda r: by_evidence(r, False))
def unclear(r, of_what, names):
    assert r.terms(names, "or") == by_evidence(r, False)
    assert of_what or by_evidence(r, True), "nothing says what it would be evidence of"


def is_clear(r):
    return r.clear(association_p(r, r.exposure))


@says(
    f"There is {EVIDENCE} of an <association|effect>.", "summary", lambda r: asks_of_exposure(r) and not r.by_category
)
def verdict(r, words, link):
    iff(words == "evidence", is_clear(r))
    iff(link == "effect", r.trial)


@says(
    "Lack of evidence does not show that there is no <association|effect>.",
    "summary",
    lambda r: asks_of_exposure(r) and not is_clear(r),
)
def absence(r, link):
    iff(link == "effect", r.trial)


@says(
    "The model lets it vary with ~, so the table gives each case.",
    "summary",
    lambda r: asks_of_exposure(r) and r.modifiers(r.exposure),
)
def varies(r, names):
    r.names(names, r.modifiers(r.exposure))


def comparisons(r):
    """How many there are of an exposure that nothing modifies."""
    return (
        len({row.level for row in r.comparisons(r.exposure)})
        if asks_of_exposure(r) and not r.modifiers(r.exposure)
        else 0
    )


@says("The table compares each <value|level> with the reference.", "summary", lambda r: comparisons(r) > 1)
def each_level(r, word):
    iff(word == "level", r.levels(r.exposure))


says(
    f"The {QUANTITY} <are|is> <higher|lower> ~: the {MEASURE} is ~ (<# CI ~>).",
    "summary",
    lambda r: comparisons(r) == 1 and is_clear(r) and not r.by_category,
)(stood)


@says(
    f"<For ~, the|The> {MEASURE} is ~< per ~|> (<# CI ~>).",
    "summary",
    lambda r: comparisons(r) == 1 and not is_clear(r) and not r.by_category,
)
def size(r, which, adjusted, name, estimate, per, limits):
    iff(per, which == "The")
    stated(r, *r.comparison(r.exposure, per[1:] or which[4:-5]), adjusted, name, estimate, limits)


@overall
def the_answer_is_about_the_exposure(r):
    assert {term for term, _ in r.facts("summary", "effect")} <= {r.exposure}


@says(
    f"<Standardized to <this sample|the survey's population>, the|The> {RISK} is # ~ and # ~.",
    "summary",
    lambda r: asks(r) and len(risks_due(r)) == 1 and not r.j.overlap,
)
def risks(r, lead, word, *pair):
    iff(lead != "The", r.several or r.offset)
    iff("survey" in lead, r.survey and lead != "The")
    assert word == r.risk
    two_risks(r, *pair, "is")


@says(f"The model is poorly calibrated in {NEW}, where its predictions are ~.")
def poorly_calibrated(r, where, text):
    assert items(text) == faults(r, new(r, where, "miscalibrated"))


@says(f"It is not clear that the model discriminates better than chance in {NEW}.")
def chance(r, where):
    assert like_chance(new(r, where, "chance"))


def predicts(r):
    return r.aim == "prediction" and r.predictors


@says(
    f"In {NEW}, which the model was not fitted to, <the AUC|R²> is #< (~)|>.",
    "summary",
    lambda r: predicts(r) and r.unseen,
)
def sternest(r, where, name, number, limits):
    assert where.split()[0] == r.unseen[0]
    iff(name == "R²", r.linear)
    if r.linear:
        same(number, r.validation[r.unseen[0]].r_squared)
    else:
        area_is(r, number, limits[2:-1], r.validation[r.unseen[0]])


def is_untested(r):
    return predicts(r) and not r.unseen


fixed("The model has not been tested on new data.", "summary", is_untested)
fixed("Its apparent performance is likely to be optimistic.", "summary", lambda r: is_untested(r) and not r.boot)


@says(
    "By the bootstrap, <the AUC|R²> to expect in the same population is #.",
    "summary",
    lambda r: is_untested(r) and r.boot,
)
def expected(r, name, number):
    iff(name == "R²", r.linear)
    same(number, r.boot.r_squared if r.linear else r.boot.auc)
