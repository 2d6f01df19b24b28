"""Sentences about who was analysed, and what they were like."""

import numpy as np

from .sentences import fixed, gaps, iff, items, largest, same, says
from .sentences_study import singular, unit


def in_groups(r, text):
    n, _, groups = text.partition(" in ")
    r.counted(n, r.j.sample.n)
    iff(groups, r.j.groups)
    if groups:
        r.counted(groups, r.j.groups.count, r.groups)


def sizes(r, weighted=False):
    """Of each category, from the data."""
    by = r.weights if weighted and r.survey else r.rows[r.o["weights"]] if "weights" in r.o else None
    y = r.rows[r.j.model.outcome]
    return np.array([((y == name) * (1 if by is None else by)).sum() for name in r.categories])


def spread(r, text):
    shares = sizes(r, weighted=True) / sizes(r, weighted=True).sum()
    for part, name, count, share in zip(items(text), r.categories, sizes(r), shares, strict=True):
        named, n, percent = gaps("“~” in #< (~)|>", part)
        assert named == name
        same(n, count)
        iff(percent, r.population)
        if percent:
            iff("weighted" in percent, r.survey)
            same(percent[2:-1].removeprefix("weighted "), share)


def cases_and_controls(r):
    return f"{r.j.sample.events:,} cases and {r.j.sample.n - r.j.sample.events:,} controls"


@says("<The model was developed on|The analysis included> ~<: ~|>@.", "manuscript")
def included(r, verb, who, split, table):
    iff("developed" in verb, r.unseen)
    in_groups(r, who)
    r.cited(table, "flow")
    if r.trial:
        sizes = r.rows[r.exposure].value_counts().sort_index()
        unknown = [f"{n} whose arm was imputed" for n in [r.rows[r.exposure].isna().sum()] if n]
        assert items(split[2:]) == [*(f"{n} in the {arm} arm" for arm, n in sizes.items()), *unknown]
    else:
        assert split == (f": {cases_and_controls(r)}" if r.binary and not r.population else "")


@says("~ <occurred|was present> in ~< (#)|>.", "manuscript", lambda r: r.binary and r.population)
def occurred(r, event, verb, count, share):
    assert event == r.event.capitalize()
    iff(verb == "was present", r.risk == "prevalence")
    r.counted(count, r.j.sample.events)
    iff(share, not r.survey)
    if share:
        r.is_share(share[2:-1])


def row_unit(r):
    """A row that stands for several people is no person."""
    return "rows" if {"weights", "trials"} & set(r.o) else r.unit


@says("Of ~, <#|none> failed to meet the inclusion criteria.", "manuscript", lambda r: "subset" in r.o)
def ineligible(r, among, count):
    r.counted(among, len(r.original), row_unit(r))
    same(count.replace("none", "0"), len(r.original) - len(r.eligible))


@says("Of # rows read, <# did not meet ~>.", "sample", lambda r: "subset" in r.o)
def unmet(r, n, text):
    rows = r.original
    same(n, len(rows))
    for part, condition in zip(items(text), r.o["subset"], strict=True):
        count, words = gaps("# did not meet the condition ~", part)
        same(count, len(rows) - len(rows := rows.query(condition)))
        assert words == condition


@says(
    "Of <the remaining |>#< rows read|>, <the analysis excluded ~|none was excluded<, and none had a missing value|>>.",
    "sample",
)
def excluded(r, remaining, n, read, fate):
    iff(remaining, "subset" in r.o)
    same(n, len(r.eligible))
    told = items(fate.removeprefix("the analysis excluded ")) if fate.startswith("the") else []
    due = (f"{count:,} for {why}" for why, count in r.j.sample.excluded.items() if "holdout" not in why)
    assert " and ".join(told) == " and ".join(due)
    assert r.lost == len(r.eligible) - len(r.rows)
    iff("none had" in fate, not told and not r.imputed)


@says("Of ~, # (#) <was|were> excluded for missing values@.", "manuscript", lambda r: r.lost and not r.imputed)
def lost_with_patterns(r, among, count, share, verb, figure):
    r.cited(figure, "missing patterns")
    lost(r, among, count, share, verb)


def lost(r, among, count, share, verb):
    assert among == (f"the remaining {len(r.eligible)}" if "subset" in r.o else f"{len(r.eligible)} {row_unit(r)}")
    same(count, r.lost, share, r.lost / len(r.eligible))
    iff(verb == "was", r.lost == 1)


@says("A holdout sample of ~ was then set aside.", "sample", lambda r: "holdout" in r.o)
@says("We set aside ~ as the holdout sample.", "manuscript", lambda r: "holdout" in r.o)
def set_aside(r, count):
    r.counted(count, r.j.validation.holdout.n)


def uninformative(r):
    return r.matched and int((r.rows.groupby(r.o["strata"])[r.j.model.outcome].nunique() == 1).sum())


@says("We left out ~ without both a case and a control.", "manuscript", uninformative)
def sets_lost(r, count):
    r.counted(count, uninformative(r), "matched sets")


@says("Each row was counted as many times as its ~.", "sample", lambda r: "weights" in r.o)
def counted(r, column):
    assert column == r.o["weights"]


@says("Done to the data: ~.", "sample", lambda r: r.j.sample.notes)
def done(r, note):
    assert [f"{note}."] == r.j.sample.notes


def groups(r, term, level=None):
    """Everyone, those with the event, and those without."""
    rows = [row for row in r.j.description if (row.term, row.level) == (term, level)]
    return rows[0], rows[2], rows[1]


def quantity(r, term, text, number):
    printed, _, after = text.partition(" ")
    same(printed, number)
    assert after == unit(r.candidates[term])


@says(
    "Continuous predictors by outcome. Boxes show the median and quartiles, and lines the 5th and 95th percentiles. "
    "The median ~ was ~ with the event and ~ without.",
    "sample:distributions",
    lambda r: r.binary and r.continuous(r.candidates),
)
def boxes(r, subject, among, without):
    term, drawn = r.term(subject), r.continuous(r.candidates)
    start = drawn.index(term) // 12 * 12  # a figure has twelve panels
    every = {name: groups(r, name) for name in drawn[start : start + 12]}
    quantity(r, term, among, every[term][1].median)
    quantity(r, term, without, every[term][2].median)
    largest(term, {name: abs(a.median - b.median) / whole.sd for name, (whole, a, b) in every.items()})


@says(
    "The outcome, which ran from # to #, against each continuous predictor, unadjusted.",
    "sample:distributions",
    lambda r: r.linear and r.continuous(r.candidates),
)
def scatter(r, low, high):
    same(low, r.rows[r.j.model.outcome].min(), high, r.rows[r.j.model.outcome].max())


@says(
    "The share with the event at each level of the categorical predictors, unadjusted<, with ~s|>. It ran from # ~ "
    "to <# with~|# when ~>.",
    "sample:distributions",
    lambda r: r.binary and any(map(r.levels, r.candidates)),
)
def shares(r, ci, low, lowest, last):
    high, highest = gaps("# ~", last)
    assert ci == ("" if r.grouped or "strata" in r.o else f", with {r.ci}s")
    every = {
        (x.term, x.level): groups(r, x.term, x.level)[1].n / x.n
        for x in r.j.description
        if x.level is not None and x.group == "all"
    }
    if r.survey:
        own = r.rows.assign(events=r.weights * r.rows[r.j.model.outcome], people=r.weights)
        sums = {term: own.groupby(term)[["events", "people"]].sum() for term, _ in every}
        every = {(term, level): sums[term].events[level] / sums[term].people[level] for term, level in every}
    for text, where, end in ((low, lowest, min), (high, highest, max)):
        same(text, end(every.values()), text, every[r.condition(where).popitem()])


@says("There are ~ with #< to #|> ~ <each|(median #)>.", "clusters", lambda r: r.clustered)
def cluster_sizes(r, count, smallest, to, unit, median):
    found = r.j.groups
    r.counted(count, found.count, r.groups)
    same(smallest, found.smallest, to[4:] or smallest, found.largest)
    same(smallest if median == "each" else median[8:-1], found.median)
    assert unit == r.unit


@says(
    "The working correlation within <a|an> ~ is #< on average over the imputations|>.",
    "clusters",
    lambda r: "correlation" in r.o,
)
def working_correlation(r, article, group, number, mean):
    iff(mean, r.imputed)
    iff(article == "an", group[0] in "aeiou")
    assert group == singular(r.groups)
    same(number, r.j.groups.correlation)


@says("The standard errors are # to # times those that independent rows would give.", "clusters", lambda r: r.clustered)
def widened(r, low, high):
    ratios = [row.std_error / row.naive_std_error for row in r.j.groups.errors]
    same(low, min(ratios), high, max(ratios))


fixed("Each point is a row, whatever its count.", "assumptions", lambda r: r.linear and "weights" in r.o)
fixed(
    "At most 1,500 points are drawn, the extremes among them.", "assumptions", lambda r: r.linear and len(r.rows) > 1500
)
