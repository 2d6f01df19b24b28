"""Table 1, from one line of data for each person and SciPy's tests."""

import itertools

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.oneway import anova_oneway

from .tables_page import Says, interval, one, p_value, same


def grouped_by(t):
    return t.exposure if t.exposure in t.levels else t.outcome if t.binary else None


def between_arms(t):
    return t.trial and grouped_by(t) == t.exposure


def caption(t):
    by = grouped_by(t)
    words = by and ("arm" if between_arms(t) else "outcome" if by == t.outcome else t.noun(by))
    subject = "Baseline characteristics" if between_arms(t) else "Characteristics"
    return f"{subject} of the sample" + (f", by {words}" if by else "")


def indicators(x):
    return pd.get_dummies(x).to_numpy(float)[:, 1:]


def robust_p(x, groups, clusters, matched=False):
    """The generalized score test, from each row's own score."""
    a, b = (each - each.mean(axis=0) for each in (x, indicators(groups)))
    b = b - pd.DataFrame(b).groupby(np.asarray(clusters)).transform("mean").to_numpy() if matched else b
    scores = pd.DataFrame(np.einsum("ni,nj->nij", a, b).reshape(len(a), -1)).groupby(np.asarray(clusters)).sum()
    total, variance = scores.sum().to_numpy(), scores.T.to_numpy() @ scores.to_numpy()
    return stats.chi2.sf(total @ np.linalg.pinv(variance) @ total, np.linalg.matrix_rank(variance))


def distance(a, b):
    """Yang and Dalton's, between two matrices of indicators or two columns of numbers."""
    is_number = a.ndim == 1
    gap = np.atleast_1d(a.mean(axis=0) - b.mean(axis=0))
    spread = np.atleast_2d(sum(np.cov(each.T, ddof=int(is_number)) for each in (a, b)) / 2)
    found = np.linalg.lstsq(spread, gap)[0]
    return np.sqrt(gap @ found) if np.allclose(spread @ found, gap) else np.nan


def compared(x, kind, groups, clusters, matched=False):
    """The test, its p-value (None for Fisher's, which other tests hold to R) and the standardized difference."""
    coded = indicators(x) if kind == "count" else x.to_numpy(float)
    parts = [coded[groups == each] for each in np.unique(groups)]
    smd = np.max([distance(a, b) for a, b in itertools.combinations(parts, 2)])
    if clusters is not None:
        coded = stats.rankdata(coded) if kind == "median" else coded
        return "robust-score", robust_p(coded.reshape(len(x), -1), groups, clusters, matched), smd
    if kind == "count":
        test = stats.chi2_contingency(pd.crosstab(x, groups), correction=False)
        return ("fisher", None, smd) if test.expected_freq.min() < 5 else ("pearson", test.pvalue, smd)
    if kind == "mean":
        return "welch", anova_oneway(parts).pvalue, smd
    return "kruskal-wallis", stats.kruskal(*parts).pvalue, smd


def listed(words):
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def tests_named(records, two, within, noun):
    """The words for the tests that the JSON's rows name."""
    records = [record for record in records if record["p_value"] is not None]
    used = {record["test"] for record in records}
    if "robust-score" in used:
        ranks = " (on ranks, for medians)" if any(record["summary"] == "median" for record in records) else ""
        return f"score tests that allow for {within}{ranks}"
    exact = [noun(record["label"]) for record in records if record["test"] == "fisher"]
    words = {
        "welch": "Welch's t test for means" if two else "Welch's analysis of variance for means",
        "kruskal-wallis": "the Wilcoxon rank-sum test for medians" if two else "the Kruskal-Wallis test for medians",
        "pearson": "Pearson's χ² test for categories",
        "fisher": f"Fisher's exact test for {listed(exact)} (expected count under 5)",
    }
    return listed([text for test, text in words.items() if test in used])


def columns_of(t, by):
    """Who is in each column, by its heading."""
    names = {}
    if by == t.outcome:
        names = dict(enumerate(("No event", "Event") if t.population else ("Controls", "Cases")))
    elif by:
        names = {level: f"{t.labels[by]}: {level}" for level in t.levels[by]}
    columns = {"All": t.people} | {name: t.people[t.people[by] == level] for level, name in names.items()}
    return {name if t.clustered else f"{name} (n\xa0=\xa0{len(own):,})": own for name, own in columns.items()}


def cells_of(t, v, kind, columns):
    """The line of one variable, and those under it."""
    heading = f"{t.labels[v]}, " + {"mean": "mean (SD)", "median": "median (IQR)", "count": "n (%)"}[kind]
    if kind == "mean":
        return heading, {heading: {c: Says("# (#)", own[v].mean(), own[v].std()) for c, own in columns.items()}}
    if kind == "median":
        return heading, {heading: {c: interval(*own[v].quantile([0.5, 0.25, 0.75])) for c, own in columns.items()}}
    levels = sorted(set(t.people[v]))
    counts = {
        str(level): {
            c: Says("# (#)", (own[v] == level).sum(), 100 * (own[v] == level).mean()) for c, own in columns.items()
        }
        for level in levels
    }
    if levels == ["no", "yes"] or t.labels[v] in ("Scarring", "Relapse"):
        return heading, {heading: counts[str(levels[1])]}
    return heading, {heading: {}} | {(heading, level): cells for level, cells in counts.items()}


def characteristics(t, page):
    by, together = grouped_by(t), t.options.get("cluster", t.options.get("strata"))
    columns, has_p, rows = columns_of(t, by), by and not between_arms(t), {}
    variables = [v for v in (*t.candidates, *([] if between_arms(t) else [t.outcome])) if v != by]
    records = t.json["table_one"]
    assert sorted(record["label"] for record in records) == sorted(t.labels[v] for v in variables)
    clusters = f"{t.options['clusters_are']}s" if "clusters_are" in t.options else "families"
    if t.clustered:
        rows[clusters.capitalize()] = rows[t.units.capitalize()] = {}
        rows[f"Number of {clusters}"] = {c: own[together].nunique() for c, own in columns.items()}
        rows[f"Number of {t.units}"] = {c: len(own) for c, own in columns.items()}
    for v in variables:
        x, record = t.people[v], one(records, label=t.labels[v])
        is_category = v in t.levels or (v == t.outcome and t.binary)
        kind = "count" if is_category else "median" if abs(stats.skew(x)) > 1 else "mean"
        assert (record["summary"], record["n"], record["missing"]) == (kind, t.n, 0)
        heading, own = cells_of(t, v, kind, columns)
        rows |= own
        if by:
            matched = t.matched and by == t.outcome
            test, p, smd = compared(x, kind, t.values[by], t.people[together] if together else None, matched)
            assert record["test"] == test
            p = record["p_value"] if p is None else same(record["p_value"], p)
            rows[heading] |= {"SMD": Says("#", same(record["smd"], smd))} | ({"p": p_value(p)} if has_p else {})
    page.has("Characteristic", rows)
    kinds, two = {record["summary"] for record in records}, len(columns) == 3
    event = t.event if "labels" in t.options else f"a value of 1 rather than 0 for “{t.outcome}”"
    within = "the matching" if t.matched else f"clustering within {clusters}".removesuffix(" within clusters")
    named = tests_named(records, two, within, lambda label: t.noun(next(v for v in variables if t.labels[v] == label)))
    shared = by and t.clustered and (t.people.groupby(together)[by].nunique() > 1).any()
    page.notes(
        {
            f"The event is {event}.": by == t.outcome,
            "Percentages are of each column.": "count" in kinds,
            "The interquartile range (IQR) runs from the first quartile to the third.": "median" in kinds,
            f"{clusters.capitalize()} with {t.units} in several columns are counted in each of them.": shared,
            "SMD is the standardized mean difference, without its sign.": two,
            "SMD is the largest standardized mean difference between any two groups, without its sign.": by and not two,
            f"P-values are from {named}.": has_p and named,
            "A dash marks a comparison for which the data are too few, or vary too little.": by
            and any(None in (record["smd"], record["p_value"]) for record in records),
            "The holdout sample is not included.": "holdout" in t.options,
        }
    )
