"""The findings on missing values and their imputation, and the captions of their figures."""

import re

from .sentences import fixed, iff, items, largest, same, says
from .sentences_study import noun
from .tables_missing import everyone, is_category, smd


def is_finding(r):
    return getattr(r.block, "title", None) == "missing-data"


def is_grave(r):
    return is_finding(r) and r.block.severity != "note"


def gaps_of(r):
    return r.eligible[r.columns].isna()


@says("Missing values excluded # of # rows (#): ~.", when=is_finding)
def excluded(r, count, n, share, text):
    same(count, r.lost, n, len(r.eligible), share, r.lost / len(r.eligible))
    assert r.lost == gaps_of(r).any(axis=1).sum()
    assert set(items(text)) == {f"{name} in {gap}" for name, gap in gaps_of(r).sum().items() if gap}
    iff("bias" in r.block.text, is_grave(r))


@says(
    "Of the variables that most of those rows have, they differ most from the rest in _ (standardized mean difference "
    "#).",
    when=is_grave,
)
def differ(r, words, size):
    if r.survey:  # whole weights are counts, but for the n - 1 of an SD
        d = r.eligible.loc[r.eligible.index.repeat((r.eligible[r.o["survey_weights"]] * 10).round()), r.columns]
        x = d[r.term(words)].reset_index(drop=True)
        same(size, smd(x, d.isna().any(axis=1).to_numpy()))
        return
    d = everyone(r.eligible, r.columns, r.o)
    incomplete = d.isna().any(axis=1).to_numpy()
    sizes = {noun(r.label(v)): smd(x, incomplete) for v, x in d.items() if x[incomplete].notna().mean() > 0.5}
    largest(words, sizes)
    same(size, sizes[words])


fixed("Leaving those rows out may bias the results.", when=is_grave)
fixed("State the number excluded in the paper.", when=lambda r: is_finding(r) and not is_grave(r))


@says('See the table of ~ rows<, and pass impute="auto" for multiple imputation|>.', when=is_grave)
def remedy(r, groups, imputing):
    iff(imputing, not {"weights", "trials", "strata", "select", "holdout"} & set(r.o) and r.o.get("ci") != "profile")
    assert any(table.caption == f"Characteristics of {groups} {r.unit}" for table in r.document.tables)


@says(
    "Patterns of missing values. Each column is a pattern, under its number of ~, and a square marks a missing value."
    "< Variables that would have no square are left out.|>",
    "sample",
    lambda r: gaps_of(r).any(axis=None),
)
def patterns(r, unit, hidden):
    assert unit == r.unit
    iff(hidden, not all(r.j.sample.missing.values()))


@says("Values were imputed in # of # rows (#): ~.", when=lambda r: is_finding(r) and r.imputed)
def imputed(r, count, n, share, text):
    gaps = r.rows[r.columns].isna()
    same(count, gaps.any(axis=1).sum(), n, len(gaps), share, gaps.any(axis=1).mean())
    assert set(items(text)) == {f"{name} in {gap}" for name, gap in gaps.sum().items() if gap}
    iff("excluded" in r.block.text, len(gaps) < len(r.eligible))


@says("Another # rows lacked <the outcome|a value that was not imputed>, and were excluded.", when=is_finding)
def still_excluded(r, count, what):
    lost = len(r.eligible) - len(r.rows)
    same(count, lost)
    iff(what == "the outcome", r.eligible[r.j.model.outcome].isna().sum() == lost)


fixed(
    "A row that lacks the outcome is left out even where the imputations filled it.",
    when=lambda r: "imputed" in r.o and r.eligible[r.j.model.outcome].isna().any(),
)
fixed(
    "Imputation assumes that values are missing at random: that, given what was observed, whether a value is missing "
    "does not depend on that value. The data cannot test this, so say why it is plausible.",
    when=lambda r: is_finding(r) and r.imputed,
)


@says(
    "With # imputations and up to # of the information missing, chance in the imputations moves an estimate by about "
    "# of its standard error. <Pass impute=#|Make at least # imputations> to bring that to about 10% or less.",
    when=lambda r: "few-imputations" in r.codes,
)
def too_few(r, count, fraction, error, advice):
    most, made = max(row.fraction_missing or 0 for row in r.j.effects), r.j.imputation.imputations
    same(count, made, fraction, most, error, (most / made) ** 0.5)
    assert 0 <= int(re.search(r"\d+", advice)[0]) - 100 * most < 10
    iff("Make" in advice, "imputed" in r.o)


def kinds_imputed(r):
    """Whether any is a number, and whether any is a category."""
    categories = [is_category(x) for _, x in r.rows[r.columns].items() if x.isna().any()]
    return not all(categories), any(categories)


@says(
    "Convergence of the imputations: ~, at each cycle of the # chains. Lines that mingle, with no trend in "
    "the later cycles, suggest convergence.",
    "imputation",
    lambda r: r.imputed and "impute" in r.o,
)
def convergence(r, drawn, count):
    same(count, r.j.imputation.imputations)
    parts = ("the mean of the imputed values", "the share imputed at the level named")
    assert items(drawn, "or") == [part for part, due in zip(parts, kinds_imputed(r), strict=True) if due]


fixed(
    "Observed and imputed numbers. Boxes show the median and quartiles, and lines the 5th and 95th percentiles.",
    "imputation",
    lambda r: r.imputed and kinds_imputed(r)[0],
)
fixed(
    "Observed and imputed categories: the share at each level.",
    "imputation",
    lambda r: r.imputed and kinds_imputed(r)[1],
)


@says(
    "All imputations are taken together. They may differ from what was observed if the incomplete ~ differ in other "
    "ways.",
    "imputation",
    lambda r: r.imputed,
)
def may_differ(r, unit):
    assert unit == r.unit
