"""Sentences about the sample and its effects. The summary, the sections and the manuscript all draw on them.

They speak of association and of odds: never of cause, and never of risk where the number is an odds ratio. Each
clause takes its number, direction, comparison and condition from one row.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from .. import phrases
from ..formula.blueprint import Predictor, Term
from ..phrases import category, joined, noun, opening
from ..stats.effect import Effect
from ..stats.trend import named_for_trend
from . import numbers, trend, who
from .context import Context
from .wording import step_of, with_unit

MAX_SENTENCES = 6
MAX_COMPARISONS = 12  # of an exposure, that get a sentence each
_LISTED = 4  # effects in one sentence


def comparisons(c: Context, predictor: Predictor) -> list[Effect]:
    """A row for each comparison with the reference."""
    return [row for row in c.effects if row.term == predictor.name and row.order == 1 and not row.reference]


def _known(rows: Sequence[Effect]) -> list[Effect]:
    return [row for row in rows if row.known]


def _is_arm(c: Context, predictor: Predictor) -> bool:
    return c.options.randomized and predictor == c.analysis.study.exposure and bool(predictor.levels)


def group(c: Context, predictor: Predictor, point: float, verb: str = "was") -> str:
    """with smoking; when race was white; in the placebo arm."""
    cell = predictor.shown(point)
    return f"in {who.arm(numbers.value(cell))}" if _is_arm(c, predictor) else c.words.when({predictor.name: cell}, verb)


def other_group(c: Context, predictor: Predictor, verb: str = "was") -> str:
    """The reference, just after another `group`: without; when it was black."""
    whole = group(c, predictor, predictor.reference, verb)
    if _is_arm(c, predictor):
        return whole
    return whole.split()[0] if phrases.is_presence(predictor) else f"when it {verb} {whole.partition(f' {verb} ')[2]}"


def against(c: Context, row: Effect, verb: str = "was") -> str:
    """What follows "higher": with smoking than without; at higher values of age."""
    predictor = c.words.predictor(row.term)
    if predictor.step is not None:
        return f"at higher values of {noun(step_of(predictor)[0])}"
    return f"{group(c, predictor, row.points[0], verb)} than {other_group(c, predictor, verb)}"


def subject_of(c: Context, row: Effect) -> str:
    """smoking; race (white versus black); age (per 10 years)."""
    predictor = c.words.predictor(row.term)
    if predictor.step is not None:
        return f"{noun(step_of(predictor)[0])} ({c.words.change(predictor, 1)})"
    level, reference = (numbers.value(predictor.shown(x)) for x in (row.points[0], predictor.reference))
    if _is_arm(c, predictor):
        return f"{who.arm(level)} versus {who.arm(reference)}"
    if phrases.is_presence(predictor):
        return f"{'' if phrases.is_yes(level) else 'the absence of '}{noun(predictor.label)}"
    if comparison := phrases.compared_in(predictor):
        return phrases.relation(*comparison, "being", phrases.is_yes(level))
    return f"{noun(predictor.label)} ({c.words.change(predictor, row.points[0], 'versus')})"


def measure(c: Context, predictor: Predictor) -> str:
    """An effect is adjusted if the model has a predictor besides those that it is given within."""
    adjusted = len(c.predictors) > 1 + len(c.blueprint.modifiers(predictor))
    return f"adjusted {c.words.effect}" if adjusted else c.words.effect


def per(c: Context, row: Effect) -> str:
    predictor = c.words.predictor(row.term)
    return f" {c.words.change(predictor, 1)}" if predictor.step is not None else ""


def _listing(c: Context, rows: list[Effect], where: Callable[[Effect], str]) -> str:
    """Each of a few effects, or the range of many."""
    if len(rows) <= _LISTED:
        return "was " + joined(f"{c.words.quoted(row)} {where(row)}" for row in rows)
    ends = (end(rows, key=lambda row: round(row.estimate / (abs(rows[0].estimate) or 1), 9)) for end in (min, max))
    return "ranged from " + " to ".join(f"{c.words.quoted(row)} {where(row)}" for row in ends)


def _comparison(c: Context, row: Effect) -> str:
    """One comparison, overall or within each stratum."""
    words, predictor, subject = c.words, c.words.predictor(row.term), subject_of(c, row)
    own = _known([other for other in c.strata if (other.term, other.points) == (row.term, row.points)] or [row])
    if not own:
        return f"The {words.effect} for {subject} could not be estimated apart from the other terms."
    name = measure(c, predictor)
    if row.at:
        return f"The {name} for {subject} {_listing(c, own, lambda row: words.when(row.at))}."
    estimate, limits = words.stated(row)
    size = f"{name} {estimate}{per(c, row)}, {limits}"
    if c.is_clear(row.p_value):
        return opening(f"{words.stood(row.estimate)} {against(c, row)} ({size}).")
    if _is_arm(c, predictor):
        return f"There was no clear evidence of a difference in {words.quantity} for {subject} ({size})."
    subject = noun(step_of(predictor)[0]) if predictor.step is not None else subject
    if versus := re.fullmatch(r"(.*) \(([^()]* versus .*)\)", subject):
        subject, size = versus[1], f"{name} {estimate} for {versus[2]}, {limits}"
        if len(comparisons(c, predictor)) > 1:
            pair = " and ".join(with_unit(predictor, predictor.shown(x)) for x in (row.points[0], predictor.reference))
            size = f"{name} {estimate}, {limits}"
            return f"For {subject}, there was no clear evidence of a difference between {pair} ({size})."
    return f"There was no clear evidence that {subject} was associated with {words.event} ({size})."


def _in_category(c: Context, row: Effect) -> str:
    return f"for {category(row.outcome or '')} {c.words.when(row.at)}".rstrip()


def _tests_across_categories(c: Context, predictors: Sequence[Predictor]) -> Iterator[str]:
    """The one test of each predictor: those with clear evidence, and then the others."""
    p_values = {p: value for p in predictors if not numbers.absent(value := association_p(c, p))}
    lead = f"Across all categories of {c.words.event}, there"
    for clear, last in ((True, "and"), (False, "or")):
        if own := [predictor for predictor, p in p_values.items() if c.is_clear(p) == clear]:
            each = (f"{noun(p.label)} ({numbers.p_clause(p_values[p])})" for p in own)
            claim = f"an association with {joined(each, last)}"
            if _is_arm(c, own[0]):
                claim = f"a difference between the arms ({numbers.p_clause(p_values[own[0]])})"
            yield f"{lead} was {evidence(c, p_values[own[0]])} of {claim}."
            lead = "There"


def _by_category(c: Context, predictor: Predictor) -> Iterator[str]:
    """A predictor's comparisons, if they are few enough to read in prose."""
    words, rows, is_exposure = c.words, comparisons(c, predictor), predictor == c.analysis.study.exposure
    moves = {row.points: row for row in rows}
    for points, first in moves.items() if len(moves) <= (_LISTED if is_exposure else 2) else ():
        overall = [row for row in rows if row.points == points]
        own = _known([row for row in c.strata if (row.term, row.points) == (predictor.name, points)] or overall)
        if not own:
            yield _comparison(c, first)
            continue
        listing = _listing(c, own, lambda row: _in_category(c, row))
        yield f"With {words.base} as the base, the {measure(c, predictor)} for {subject_of(c, first)} {listing}."
        crude = [replace(row.crude, outcome=row.outcome, at={}) for row in overall if row.crude and row.crude.known]
        if is_exposure and len(c.predictors) > 1 and crude and not predictor.curved:
            whole = ", in the whole sample," if c.blueprint.modifiers(predictor) else ""
            yield f"The crude {words.effect}{whole} {_listing(c, crude, lambda row: _in_category(c, row))}."


def effect(c: Context, predictor: Predictor) -> str:
    """A predictor's effects, in a sentence or a few."""
    words, rows = c.words, comparisons(c, predictor)
    if c.blueprint.modifiers(predictor):
        strata = _known([row for row in c.strata if row.term == predictor.name])
        if len(rows) > 2 and len(strata) > _LISTED:
            listing = _listing(
                c,
                strata,
                lambda row: f"for {words.change(predictor, row.points[0], 'versus')} {words.when(row.at)}",
            )
            return f"For {noun(predictor.label)}, the {measure(c, predictor)} {listing}."
    elif len(rows) > 1 and _known(rows):
        reference = with_unit(predictor, predictor.shown(predictor.reference))
        listing = _listing(c, _known(rows), lambda row: f"for {with_unit(predictor, predictor.shown(row.points[0]))}")
        known = (
            f"For {noun(predictor.label)} (overall {numbers.p_clause(c.term_p[predictor.name])}), with {reference} as "
            f"the reference, the {measure(c, predictor)} {listing}."
        )
        return " ".join([known, *(_comparison(c, row) for row in rows if not row.known)])
    return " ".join(_comparison(c, row) for row in rows)


def trends(c: Context, predictors: Sequence[Predictor]) -> list[str]:
    tests = trend.tested(c)
    return [
        f"There was {evidence(c, row.p_value)} of a linear trend across the levels of {noun(row.label)} "
        f"({trend.ROW}{numbers.p_clause(row.p_value).removeprefix('p')})."
        for row in (tests[predictor.name] for predictor in predictors if predictor.name in tests)
    ]


def adjusters_trends(c: Context) -> list[str]:
    """Beside an exposure, only those that were asked for."""
    chosen, named = c.analysis.study.exposure, named_for_trend(c.analysis.study)
    return trends(c, [p for p in c.predictors if p != chosen and p.name in named]) if chosen else []


def _with_trends(c: Context, predictors: Sequence[Predictor]) -> list[str]:
    return [sentence for predictor in predictors for sentence in (effect(c, predictor), *trends(c, [predictor]))]


def interaction(c: Context, term: Term) -> str:
    p, names = c.term_p[term.name], joined(noun(predictor.label) for predictor in term.predictors)
    if numbers.absent(p):
        why = "the model lacks a main effect" if c.blueprint.lacking(term) else "the data are too few"
        return f"The interaction between {names} was not tested, as {why}."
    return (
        f"There was {evidence(c, p)} of an interaction between {names} ({c.method.test} test, {numbers.p_clause(p)})."
    )


def interactions(c: Context, within: Predictor | None = None) -> list[str]:
    """The highest interactions. One that lies inside another has no single size to speak of."""
    terms = [term for term in c.blueprint.terms if len(term.predictors) > 1 and not c.blueprint.relatives(term)]
    meant = [term for term in terms if c.blueprint.is_product(term) or not c.blueprint.lacking(term)]
    own = [term for term in meant if within is None or within in term.predictors]
    more = len(own[MAX_COMPARISONS:])
    rest = [f"The other {'one is' if more == 1 else f'{more} are'} in the table of term tests."] if more else []
    return [*(interaction(c, term) for term in own[:MAX_COMPARISONS]), *rest]


def evidence(c: Context, p_value: float) -> str:
    return "evidence" if c.is_clear(p_value) else "no clear evidence"


def adjusters(c: Context, predictor: Predictor) -> str:
    modifiers = c.blueprint.modifiers(predictor)
    return joined((noun(p.label) for p in c.predictors if p != predictor and p not in modifiers), most=10)


def exposure(c: Context, predictor: Predictor) -> list[str]:
    """Every comparison of the exposure, each beside its own crude value."""
    rows, modifiers, sentences = comparisons(c, predictor), c.blueprint.modifiers(predictor), []
    if len(rows) > MAX_COMPARISONS or predictor.curved:
        return [effect(c, predictor)]
    if len(rows) > 1 and not modifiers and not numbers.absent(p := c.term_p[predictor.name]):
        claim = f"{noun(predictor.label)} was associated with {c.words.event}"
        claim = f"{c.words.quantity} differed between the arms" if _is_arm(c, predictor) else claim
        sentences.append(
            f"Overall, there was {evidence(c, p)} that {claim} ({c.method.test} test, {numbers.p_clause(p)})."
        )
    for row in rows:
        text = _comparison(c, row)
        if len(c.predictors) > 1 and row.crude and row.crude.known:
            whole = ", in the whole sample," if modifiers else ""
            text += f" The crude {c.words.effect}{whole} was {c.words.quoted(row.crude)}."
        sentences.append(text)
    return sentences


def association_p(c: Context, predictor: Predictor) -> float:
    """The p-value that the report gives for a predictor as a whole."""
    if c.blueprint.modifiers(predictor):
        tests = c.analysis.association_tests
        return float(tests.loc[tests["term"] == predictor.name, "p_value"].iloc[0])
    rows = comparisons(c, predictor)
    return float(rows[0].p_value if len(rows) == 1 else c.term_p[predictor.name])


def by_evidence(c: Context) -> tuple[list[Predictor], list[Predictor]]:
    """The predictors with clear evidence of an association and those without, in the order of the formula."""
    p_values = {p: value for p in c.predictors if not numbers.absent(value := association_p(c, p))}
    return [p for p in p_values if c.is_clear(p_values[p])], [p for p in p_values if not c.is_clear(p_values[p])]


def names_of(predictors: Sequence[Predictor], last: str = "and") -> str:
    return joined((noun(predictor.label) for predictor in predictors), last)


def _multinomial_results(c: Context) -> list[str]:
    """The tests come first. Each predictor has many odds ratios, so fewer predictors get sentences."""
    focus = [p for p in c.predictors if p in c.analysis.focus]
    told = focus if len(focus) <= MAX_SENTENCES // 2 else by_evidence(c)[0][: MAX_SENTENCES // 2]
    sizes = (sentence for predictor in told for sentence in _by_category(c, predictor))
    return [*_tests_across_categories(c, focus), *sizes, *trends(c, focus), *interactions(c, c.analysis.study.exposure)]


def main_results(c: Context) -> list[str]:
    """The exposure if there is one. Otherwise every predictor, or of many, those with clear evidence."""
    if not c.predictors:
        return ["Selection removed every predictor." if c.analysis.study.steps else "No predictor is in the model."]
    if c.words.by_category:
        return _multinomial_results(c)
    if chosen := c.analysis.study.exposure:
        return [*exposure(c, chosen), *trends(c, [chosen]), *interactions(c, chosen)]
    if len(c.predictors) <= MAX_SENTENCES:
        return [*_with_trends(c, c.predictors), *interactions(c)]
    clear, unclear = by_evidence(c)
    told, rest = clear[:MAX_SENTENCES], clear[MAX_SENTENCES:]
    sentences = _with_trends(c, told)
    if rest:
        sentences.append(f"There was also evidence of an association for {names_of(rest)}.")
    if unclear:
        sentences.append(f"There was no clear evidence of an association for {names_of(unclear, 'or')}.")
    return [*sentences, *trends(c, [p for p in c.predictors if p not in told]), *interactions(c)]


def beside_complete_cases(c: Context) -> Iterator[str]:
    """With the exposure's own estimate, if it has just one."""
    if not c.predictors or not (complete := c.analysis.complete_cases):
        return
    if complete.failure:
        yield f"The model could not be fitted to the complete cases alone, as {complete.failure}."
        return
    cases, exposure = c.counted(complete.n, ("complete case", "complete cases")), c.analysis.study.exposure
    pairs = zip(c.effects, complete.effects, strict=True)
    own = [alone for row, alone in pairs if exposure and row.term == exposure.name and not row.reference]
    if exposure and len(own) == 1 and own[0] and not c.blueprint.modifiers(exposure):
        how = ", by Firth's penalized likelihood" if complete.separated else ""
        yield (
            f"In the {cases} alone{c.cite('complete cases')}, the {measure(c, exposure)} for "
            f"{subject_of(c, own[0])} was {c.words.quoted(own[0])}{how}."
        )
    elif where := c.where("complete cases"):
        yield f"{where} sets the pooled estimates beside those from the {cases}."
