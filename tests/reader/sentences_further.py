"""Sentences about adjustment steps, subgroups, sensitivity analyses and E-values."""

import math
import re

from .sentences import fixed, gaps, iff, items, overall, p_is, same, says
from .sentences_effects import NAME
from .sentences_methods import CITE, cites
from .sentences_study import noun, one

WORDS = "none one two three four five six seven eight nine".split()


def asked(option):
    return lambda r: option in r.o


def counted(words, number, singular, plural):
    assert words == f"{WORDS[number] if number < 10 else number} {singular if number == 1 else plural}"


def name_of(r, modifier):
    bound = re.fullmatch(r"I\((\w+) (> \d+)\)", modifier)
    return noun(f"{r.label(bound[1])} {bound[2]}" if bound else r.label(modifier))


def p_values(r):
    return {name_of(r, row.modifier): row.interaction_p for row in r.j.subgroups or [] if row.modifier}


def quoted(r, text, row):
    r.effect(*gaps("~ (~)", text), row)


@says("In the same ~, we adjusted ~.", "manuscript", asked("adjust"))
def steps(r, unit, text):
    assert unit == r.unit
    due = {row.name: row.added.split(", ") for row in r.j.adjustment if row.added}
    told = [gaps("<first |also |>for ~ (Model #)", step)[1:] for step in text.split(", then ")]
    assert {f"Model {number}": r.terms(names) for names, number in told} == due


def between(r):
    rows = r.j.adjustment or []
    return rows[1:-1] if len({row.name for row in rows}) == len(rows) else []


@says(f"Before full adjustment, the {NAME} was ~ <(Table #)>.", "manuscript", between)
def before_full_adjustment(r, name, text, cited):
    assert name == r.measure
    r.cited(f" {cited}", "adjustment")
    for part, row in zip(items(text), between(r), strict=True):
        effect, model = gaps("~ in <Model #>", part)
        assert model == row.name
        quoted(r, effect, row)


@says(
    f"<Table #> gives the {NAME}s at each step of adjustment.",
    "manuscript",
    lambda r: r.j.adjustment and not between(r),
)
def steps_are_in_a_table(r, table, name):
    assert (name, [table]) == (r.measure, r.numbers("adjustment"))


@says(
    "We examined subgroups by ~, adding <it|one at a time> to the model with its interaction with ~, and tested that "
    "with <a|an> ~ test.",
    "manuscript",
    asked("subgroups"),
)
def subgroups_were_examined(r, names, how, exposure, article, test):
    assert items(names) == list(p_values(r))
    iff(how == "it", len(p_values(r)) == 1)
    assert (r.term(exposure), test, article) == (r.exposure, r.test, "an" if r.test[0] in "Fa" else "a")


def penalized(r):
    return not r.firth and any(row.method == "firth" for row in r.j.subgroups or [])


fixed(
    "Where a subgroup's data were separated, that model was fitted by Firth's penalized likelihood.",
    "manuscript",
    penalized,
)


@says("We examined <# subgroups|_ subgroups>, of <_ variables|one variable>@.", "manuscript", asked("subgroups"))
def how_many(r, subgroups, variables, cited):
    counted(
        subgroups,
        len({(row.modifier, row.subgroup) for row in r.j.subgroups if row.modifier and row.n}),
        "subgroup",
        "subgroups",
    )
    counted(variables, len(r.o["subgroups"]), "variable", "variables")
    r.cited(cited, "subgroups", "subgroup forest")


def clear(r, wanted=True):
    return {name: p for name, p in p_values(r).items() if p is not None and r.clear(p) == wanted}


@says(f"There was evidence that the {NAME}<s|> differed by _ (interaction _)<: it was ~|>.", "manuscript", clear)
def differed(r, measure, plural, name, clause, within):
    iff(plural, r.by_category)
    assert measure == r.measure
    p_is(clause, clear(r)[name])
    r.tell("differed", name)
    rows = [row for row in r.j.subgroups if row.modifier and name_of(r, row.modifier) == name and row.estimate]
    iff(within, len(r.comparisons(r.exposure)) == 1 and len(rows) <= 4)
    for part, row in zip(items(within.removeprefix(": it was ")), rows, strict=True) if within else ():
        estimate, limits, which = gaps(f"# (~) when {name} was ~", part)
        assert which == row.subgroup
        same(estimate, r.size(row.estimate))
        r.limits(limits, r.size(row.conf_low), r.size(row.conf_high))


@overall
def every_clear_interaction_is_told(r):
    assert r.facts("manuscript", "differed") == (list(clear(r)) if "manuscript" in r.shown else [])


@says(
    f"There was no clear evidence that the {NAME}<s|> differed by _ (<smallest |>interaction _).",
    "manuscript",
    lambda r: clear(r, False),
)
def did_not_differ(r, measure, plural, names, smallest, clause):
    iff(plural, r.by_category)
    due = clear(r, False)
    assert (measure, items(names, "or")) == (r.measure, list(due))
    iff(smallest, len(due) > 1)
    p_is(clause, min(due.values()))


@says("An interaction could not be tested for ~.", "manuscript", lambda r: None in p_values(r).values())
def untested(r, names):
    assert items(names, "or") == [name for name, p in p_values(r).items() if p is None]


@says(
    "Among _ with no correction for multiplicity, a small p-value may be due to chance.",
    "manuscript",
    lambda r: clear(r) and len(clear(r) | clear(r, False)) > 1,
)
def chance(r, tests):
    counted(tests, len(clear(r) | clear(r, False)), "test", "tests")


@says(
    f"{'<Odds|Common odds|Risk|Prevalence> ratios|Mean differences|Probit coefficients'.join('<>')} for ~ in "
    f"<subgroups|sensitivity analyses>: ~."
)
def caption(r, measure, event, where, subject):
    assert (measure.lower(), event) == (f"{r.measure}s", r.named_event)
    assert r.block.name == ("subgroup forest" if where == "subgroups" else "sensitivity forest")
    several = where != "subgroups" and len(r.comparisons(r.exposure)) > 1
    assert (r.term(subject) if several else r.subject(subject)[0]) == r.exposure


@says("Lines are ~s, and <the diamond is the estimate for everyone|a diamond marks the main analysis>.")
def lines(r, level, diamond):
    assert level == r.ci
    iff("everyone" in diamond, r.block.name == "subgroup forest")


@says("Each variable has a model of its own: the main one, with that variable and its interaction with ~.")
def own_model(r, exposure):
    assert r.term(exposure) == r.exposure


@says(
    "The p for interaction is <a|an> ~ test<, of all the comparisons< and categories|> together|>, with no "
    "correction for multiple testing."
)
def its_test(r, article, test, together):
    assert test == r.test
    iff("categories" in together, r.by_category)
    iff(together, len(r.comparisons(r.exposure)) > 1)


fixed("A dash marks an interaction that could not be tested.", when=lambda r: None in p_values(r).values())
fixed("† By Firth's penalized likelihood.", when=penalized)


@says("~ with a missing value are left out of that variable's subgroups: # for ~.")
def lacking(r, unit, count, name):
    column = next(each for each in r.o["subgroups"] if name_of(r, each) == name)
    assert (unit.lower(), int(count)) == (r.unit, r.rows[column].isna().sum())


@says("Not drawn, for having another measure or level of confidence: “~”.")
def not_drawn(r, name):
    assert {row.name for row in r.j.sensitivity if row.measure != r.measure} == {name}


@says("We made _ sensitivity <analysis|analyses>: ~.", "manuscript", asked("sensitivity"))
def sensitivity_analyses(r, count, word, text):
    counted(f"{count} {word}", len(r.o["sensitivity"]), "analysis", "analyses")
    (table,) = (each for each in r.document.tables if each.name == "sensitivity")
    told = re.findall(r"“(.*?)” \((.*?)\)(?=, “| and “|$)", text)
    assert [name for name, _ in told] == list(r.o["sensitivity"])
    assert all(f" {name}: {changes}." in table.note for name, changes in told)


def alike(r):
    rows = [row for row in r.j.sensitivity or [] if row.name != "Main analysis" and row.measure == r.measure]
    return sorted(rows, key=lambda row: row.estimate) if rows and len(r.comparisons(r.exposure)) == 1 else []


@says(
    f"In the <_ |>sensitivity <analysis|analyses>< with the same outcome, comparison and measure|>@, the {NAME} "
    "<was|ranged from> ~.",
    "manuscript",
    alike,
)
def sensitivity_results(r, count, word, some, cited, measure, verb, text):
    rows = alike(r)
    assert (measure, word) == (r.measure, "analysis" if len(rows) == 1 else "analyses")
    iff(some, len(rows) < len(r.o["sensitivity"]))
    assert count == (f"{WORDS[len(rows)]} " if some else "")
    iff(verb == "was", len(rows) < 3)
    r.cited(cited, "sensitivity", "sensitivity forest")
    told = re.findall(r"(?:^| and | to )(.*?\)) for “(.*?)”", text)
    for (effect, name), row in zip(told, rows if len(rows) < 3 else [rows[0], rows[-1]], strict=True):
        assert name == row.name
        quoted(r, effect, row)


@says(
    "The results of the sensitivity <analysis|analyses> are shown in ~.",
    "manuscript",
    lambda r: r.j.sensitivity and not alike(r),
)
def sensitivity_in_a_table(r, word, where):
    iff(word == "analysis", len(r.o["sensitivity"]) == 1)
    assert items(where) == r.numbers("sensitivity", "sensitivity forest")


def other_measures(r):
    return [row for row in r.j.sensitivity or [] if row.measure != r.measure]


@says(f"The {NAME} was # (~ # to #; ~) for “~”.", "manuscript", other_measures)
def in_another_measure(r, measure, estimate, level, low, high, clause, name):
    row = one(other_measures(r), name=name, measure=measure)
    same(estimate, row.estimate, low, row.conf_low, high, row.conf_high)
    p_is(clause, row.p_value)
    assert level == r.ci


def e_values(r):
    """A predictor that the report rescales has none in the text, and nor has one with many levels."""
    rows = r.j.e_value or []
    rescaled = r.exposure == "income" and "income" not in r.o.get("per", {})
    return rows if len(rows) <= 4 and not rescaled else []


def ratios(r, row):
    """What the E-value is of, with its limits, and the words for that."""
    if r.binary and r.population and r.levels(r.exposure):
        own = one(r.j.standardized_risks, level=row.level)
        return [own.risk_ratio, own.risk_ratio_low, own.risk_ratio_high], f"the standardized {r.risk} ratio"
    own = one(r.comparisons(r.exposure), level=row.level)
    if r.linear:
        factor, words = 0.91 / r.j.fit.residual_sd, "an approximate risk ratio"
    elif r.poisson:
        factor, words = 1, f"the {r.risk} ratio"
    elif not r.population or r.j.sample.events < 0.15 * r.j.sample.n:
        factor, words = 1, "the odds ratio, which stands for a risk ratio if the outcome is rare"
    else:
        factor, words = 0.5, "the square root of the odds ratio"
    return [math.exp(factor * own[name]) for name in ("estimate", "conf_low", "conf_high")], words


@says(f"Sensitivity to unmeasured confounding was measured by the E-value{CITE} of ~.", "manuscript", e_values)
def e_value_method(r, numbers, basis):
    cites(r, numbers, "VanderWeele")
    assert not r.trial
    assert basis.startswith(ratios(r, e_values(r)[0])[1])


def explains_away(e, ratio):
    """A confounder of strength e with both can bias a ratio by at most e² / (2e − 1)."""
    assert math.isclose(e * e / (2 * e - 1), max(ratio, 1 / ratio), rel_tol=1e-6)
    return e


@says("The E-value was ~.", "manuscript", e_values)
def e_value(r, text):
    parts = re.findall(r"(?:^|, | and )([\d.,]+\d)(?: \((.*?association)\))?(?: for (.*?)(?=, \d| and \d|$))?", text)
    for (estimate, limit, subject), row in zip(parts, e_values(r), strict=True):
        ratio, low, high = ratios(r, row)[0]
        same(estimate, explains_away(row.estimate, ratio))
        if low is None:
            assert not limit
        elif low <= 1 <= high:
            assert (limit, row.limit) == ("1 for the interval, which includes no association", 1)
        else:
            (number,) = gaps("# for the confidence limit nearer to no association", limit)
            same(number, explains_away(row.limit, low if low > 1 else high))
        iff(subject, row.level is None or len(r.comparisons(r.exposure)) > 1)
        if subject:
            assert r.comparison(*r.subject(subject))[0].level == row.level


@says(
    "An unmeasured confounder would need a <risk|prevalence> ratio of that size with both the exposure and the "
    "outcome, beyond any adjustment, to explain the estimate away.",
    "manuscript",
    e_values,
)
def its_meaning(r, risk):
    assert risk == r.risk
