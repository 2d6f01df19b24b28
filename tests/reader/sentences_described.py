"""Sentences about Table 1 and the flow diagram."""

from .sentences import fixed, gaps, iff, largest, same, says
from .sentences_methods import cites
from .sentences_study import noun
from .tables_described import tests_named


def has_table(r):
    return bool(r.j.table_one)


def by_exposure(r):
    return r.exposure and 0 < len(r.levels(r.exposure)) <= 10


def has_groups(r):
    return has_table(r) and (not r.linear or by_exposure(r))


def between_arms(r):
    return r.trial and by_exposure(r)


@says("We described ~.", "manuscript", has_table)
def summaries(r, text):
    used = {row.summary for row in r.j.table_one}
    ranked = "skewed ones" if "mean" in used else "continuous variables"
    words = {
        "mean": "continuous variables by the mean and SD",
        "median": f"{ranked} by the median and interquartile range",
        "count": "categorical variables by counts and percentages",
    }
    parts = [own for kind, own in words.items() if kind in used]
    once = ", counting each family's own characteristics once" if r.clustered and "income" in r.columns else ""
    observed = ", from the observed values" if r.imputed else ""
    assert text == ", and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]])) + once + observed


@says(
    "We compared the <arms|groups> by standardized mean differences [#]<, with p-values from ~|>.",
    "manuscript",
    has_groups,
)
def comparisons(r, groups, source, tests):
    iff(groups == "arms", between_arms(r))
    cites(r, source, "Yang")
    if r.survey:
        *_, number = gaps(
            f", with p-values from the design-based {'t' if len(r.j.table_one[0].columns) == 3 else 'Wald'} test for "
            "means and the χ² test with Rao and Scott's second-order correction for categories [#]",
            tests,
        )
        cites(r, number, "Rao")
        return
    within = "the matching" if r.matched else f"clustering within {r.groups}".removesuffix(" within clusters")
    unknown = bool(r.imputed and r.exposure and r.cells(r.exposure).isna().any())  # these have a column too
    named = tests_named(r.j.table_one, len(r.j.table_one[0].columns) == 3 + unknown, within, noun)
    assert tests == (f", with p-values from {named}" if named and not between_arms(r) else "")


@says("~ gives the <baseline |>characteristics of the sample<, by ~|>.", "manuscript", has_table)
def cites_table(r, table, baseline, by):
    assert [table] == r.numbers("sample")
    iff(baseline, between_arms(r))
    words = "arm" if between_arms(r) else noun(r.candidates[r.exposure]) if by_exposure(r) else "outcome"
    words = r.event if r.graded and not by_exposure(r) else words
    assert by == (f", by {words}" if has_groups(r) else "")


def differences(r):
    return {row.term: row.smd for row in r.j.table_one if row.term != r.j.model.outcome}


@says(
    "<The|Apart from the outcome, the> largest standardized mean difference was #, for ~.",
    "manuscript",
    lambda r: len(differences(r)) > 1 and None not in differences(r).values() and not between_arms(r),
)
def widest(r, opening, size, subject):
    iff(opening != "The", len(differences(r)) < len(r.j.table_one))
    largest(r.term(subject), differences(r))
    same(size, differences(r)[r.term(subject)])


def has_flow(r):
    return bool(r.exposure or "subset" in r.o or r.j.sample.excluded or "holdout" in r.o)


@says("Flow of ~ through the analysis.", "sample", has_flow)
def flow(r, unit):
    assert unit == r.unit


@says("The event is ~.", "sample", lambda r: has_flow(r) and r.binary)
def event(r, words):
    assert words == r.named_event if r.is_named else r.outcome in words


def shares_clusters(r):
    column = next(iter(r.random), r.o.get("cluster"))
    return r.grouped and by_exposure(r) and (r.cells(r.exposure).groupby(r.rows[column]).nunique() > 1).any()


@says("Some ~ are in more than one group.", "sample", shares_clusters)
def shared(r, groups):
    assert groups == r.groups


fixed("The inclusion criteria were applied in the order shown.", "sample", lambda r: len(r.o.get("subset", ())) > 1)
fixed("Some lacked more than one value.", "sample", lambda r: (r.eligible[r.required].isna().sum(axis=1) > 1).any())
