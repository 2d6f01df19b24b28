"""What a report says because values were imputed. Counts come from the data, and tests from each copy fitted alone."""

import re
from functools import cache

import logitreport as lr

from .sentences import fixed, gaps, iff, items, p_is, same, says
from .sentences_findings import advice, finding
from .sentences_methods import CITE, FITS, cites
from .sentences_performance import has_influence
from .sentences_sample import lost
from .sentences_study import in_words, noun, one, singular
from .studies_imputed import COPIES


def imputed(r):
    return bool(r.imputed)


def chained(r):
    return imputed(r) and "impute" in r.o


def stacked(r):
    return imputed(r) and "imputed" in r.o


def filled(r):
    """How many values of each column were imputed."""
    return {name: int(count) for name, count in r.rows[r.columns].isna().sum().items() if count}


def incomplete(r):
    return int(r.rows[r.columns].isna().any(axis=1).sum())


def columns_named(r, text):
    known = {noun(r.label(name)): name for name in r.study.data}
    return {known[words] for words in items(text)}


def lacked(r):
    gaps = r.eligible[r.required].isna().any().tolist()
    return " or ".join(
        words for words, holds in zip(("the outcome", "a family identifier"), gaps, strict=False) if holds
    )


@cache
def hosmer_lemeshows(r):
    options = {"method": "firth"} if r.firth else {}
    return [lr.fit(r.study.formula, own, **options).hosmer_lemeshow() for own in r.copies]


def misfits(r, count, total):
    same(count.replace("none", "0"), sum(test.p_value < 0.05 for test in hosmer_lemeshows(r)), total, COPIES)


def is_grouped(r):
    return imputed(r) and r.predicts and r.binary and not r.clustered


@says(
    "Missing values in # ~ (#) were imputed # times<, assuming that they are missing at random| beforehand>, and the "
    "results are pooled.",
    "summary brief",
    imputed,
)
def on_the_first_page(r, count, unit, share, times, how):
    r.counted(f"{count} {unit}", incomplete(r))
    same(share, incomplete(r) / len(r.rows), times, COPIES)
    iff("random" in how, chained(r))


@says("Values were imputed in # of the # rows analysed.", "sample", imputed)
def rows_imputed(r, count, n):
    same(count, incomplete(r), n, len(r.rows))


@says("We excluded ~ that lacked ~.", "manuscript", lambda r: r.imputed and r.lost)
def were_excluded(r, unit, what):
    assert (unit, what) == (r.unit, lacked(r))


@says("Of ~, # (#) <was|were> excluded for lacking ~.", "manuscript", lambda r: r.imputed and r.lost)
def lost_for_lacking(r, among, count, share, verb, what):
    lost(r, among, count, share, verb)
    assert what == lacked(r)


@says(
    f"We handled missing values of ~ by multiple imputation{CITE}, assuming that they were missing at random.",
    "manuscript",
    chained,
)
def handled(r, names, source):
    assert columns_named(r, names) == set(filled(r))
    cites(r, source, "Sterne")


@says(
    f"Missing values of ~ had been filled in by multiple imputation{CITE}, with # imputations. [Authors: give the "
    "software and method of imputation, what it assumed, the variables in its model, and how it handled skewed "
    "variables, categories and any interactions.]",
    "manuscript",
    stacked,
)
def had_been_filled(r, names, source, count):
    handled(r, names, source)
    same(count, COPIES)


@says(
    "We made # imputations in logitreport, each by # cycles of chained equations that were compatible with the "
    f"analysis model{CITE}.",
    "manuscript",
    chained,
)
def made(r, count, cycles, source):
    same(count, COPIES, cycles, r.imputed.cycles)
    cites(r, source, "Bartlett")


@says(
    "The imputation model included the outcome and the analysis model's variables (_)<, with ~ as <an auxiliary "
    "variable|auxiliary variables>|>.",
    "manuscript",
    chained,
)
def imputation_model(r, names, helped):
    assert columns_named(r, names) == set(r.columns) - {r.j.model.outcome}
    auxiliary = [noun(r.label(name)) for name in r.o.get("auxiliary", [])]
    role = "auxiliary variables" if auxiliary[1:] else "an auxiliary variable"
    assert helped == (f", with {in_words(auxiliary)} as {role}" if auxiliary else "")


@says("To draw values, we used ~.", "manuscript", chained)
def drawn_by(r, text):
    told = {}
    for part in re.split("; (?:and )?", text):
        how, _, names = part.rpartition(" for ")
        told |= dict.fromkeys(columns_named(r, names), how)
    kinds = {2: "logistic regression", 3: "multinomial logistic regression"}
    matching = "predictive mean matching, which does not assume normality,"
    assert told == {name: kinds.get(r.rows[name].nunique(), matching) for name in filled(r)}


@says("We imputed ~ once for each ~.", "manuscript", lambda r: chained(r) and r.clustered)
def once_for_each(r, names, group):
    within = r.rows.groupby(r.o["cluster"])[list(filled(r))].nunique().max()
    assert (columns_named(r, names), group) == (set(within.index[within == 1]), singular(r.groups))


@says("The imputation also drew on ~ without the outcome.", "manuscript", lambda r: chained(r) and r.imputed.helping)
def helping(r, count):
    known = r.eligible.dropna(subset=r.required[1:])
    r.counted(count, int(known[r.j.model.outcome].isna().sum()))


@says(
    f"We fitted the model to each imputed data set, and pooled the results by Rubin's rules{CITE} with Barnard and "
    f"Rubin's small-sample correction{CITE}.",
    "manuscript",
    imputed,
)
def pooled(r, rules, correction):
    cites(r, rules, "Rubin")
    cites(r, correction, "Barnard")


@says("[#] Rubin DB. Multiple Imputation for Nonresponse in Surveys. New York: Wiley; 1987.", "manuscript", imputed)
def book(r, number):
    r.tell("source", number, "Rubin")


@says(
    "<Diagnostic measures were averaged|Diagnostic measures were averaged and tests of assumptions were pooled> over "
    "the imputations.",
    "manuscript",
    imputed,
)
def checks_were_pooled(r, how):
    iff("tests" in how, any(row.p_value is not None for row in r.j.linearity or []) or r.linear)


@says("Of the ~ analysed, # (#) had at least one value imputed: ~ (#)@.", "manuscript", imputed)
def amounts(r, who, count, share, text, last, figure):
    r.counted(who, len(r.rows))
    same(count, incomplete(r), share, incomplete(r) / len(r.rows))
    r.cited(figure, "missing patterns")
    told = [gaps("~ in # (#)", part) for part in items(f"{text} ({last})")]
    assert len(told) == len(filled(r))
    for words, n, part in told:
        (name,) = columns_named(r, words)
        same(n, filled(r)[name], part, filled(r)[name] / len(r.rows))


@says(
    "<Table S#|Table #> compares the ~ that had missing values with the rest.",
    "manuscript",
    lambda r: r.numbers("included and excluded"),
)
def beside_the_rest(r, table, unit):
    assert [table] == r.numbers("included and excluded")
    assert unit == ("rows" if {"weights", "trials"} & set(r.o) else r.unit)


def has_one_effect(r):
    return imputed(r) and r.exposure and len(r.comparisons(r.exposure)) == 1 and not r.modifiers(r.exposure)


@says(
    "<Table S#|Table #> sets the pooled estimates beside those from the # complete cases.",
    "manuscript",
    lambda r: imputed(r) and not has_one_effect(r),
)
def beside_complete_cases(r, table, n):
    assert [table] == r.numbers("complete cases")
    same(n, len(r.rows) - incomplete(r))


@says(
    "In the # complete cases alone@, the adjusted <common |>odds ratio for ~ was # (_).", "manuscript", has_one_effect
)
def in_complete_cases(r, n, table, common, subject, estimate, rest):
    iff(common, r.ordinal)
    kind = {name: r.o[name] for name in ("kind", "levels") if r.ordinal}
    complete = r.rows.dropna(subset=r.columns)
    same(n, len(complete))
    r.cited(table, "complete cases")
    row, multiple = r.comparison(*r.subject(subject))
    alone = lr.fit(r.study.formula, complete, **kind).report(bootstrap=0).to_dict()["effects"]
    r.effect(estimate, rest, one(alone, term=r.exposure, level=row.level), multiple)


@says(
    "The Hosmer-Lemeshow test has no pooled value, as its groups differ between imputations. Its statistic runs from "
    "# to #, and p is below 0.05 in <none|#> of the # imputations.",
    "fit",
    is_grouped,
)
def hosmer_lemeshow_range(r, low, high, count, total):
    statistics = [test.statistic for test in hosmer_lemeshows(r)]
    same(low, min(statistics), high, max(statistics))
    misfits(r, count, total)


@says(
    "<In the development data, the|The> Hosmer-Lemeshow test indicated a lack of fit in <none|#> of the # imputations "
    "(from ~ to ~).",
    "manuscript",
    is_grouped,
)
def lack_of_fit_in_each(r, where, count, total, low, high):
    iff(where != "The", r.unseen)
    misfits(r, count, total)
    p_is(low, min(test.p_value for test in hosmer_lemeshows(r)))
    p_is(high, max(test.p_value for test in hosmer_lemeshows(r)))
    r.tell("result", "hosmer-lemeshow")


@finding(
    "poor-calibration",
    "Predicted and observed proportions differ by up to # percentage points in a typical imputation "
    "(Hosmer-Lemeshow ~). The model may lack a curve or an interaction. Look at a calibration plot and the tests of "
    "linearity before using the probabilities.",
)
def typical_misfit(r, points, clause):
    middle = sorted(hosmer_lemeshows(r), key=lambda test: test.p_value)[COPIES // 2]
    same(points, 100 * ((middle.groups["observed"] - middle.groups["expected"]).abs() / middle.groups["n"]).max())
    p_is(clause, middle.p_value)


advice(
    "separation",
    "The usual odds ratio would be infinite or zero in at least one imputation, so this report gives Firth's "
    "penalized fit, pooled by Rubin's rules. Report the method. Trust the direction more than the size, and check "
    "that the variable is not part of the outcome's definition. Joining rare levels may remove the problem.",
    lambda r: r.firth and imputed(r),
)


@says(
    "Mean Cook's distance of <each row|the rows that are among the most influential in every imputation>. The largest "
    "is #.",
    "assumptions:influence-plot",
    lambda r: has_influence(r) and imputed(r),
)
def mean_influence(r, which, distance):
    same(distance, r.j.influence.largest_cooks_distance)


@says(
    "The model was fitted to each imputation in ~. Effects have intervals and p-values by Rubin's rules<, from ~ "
    "standard errors|>, at the # level. Terms have type II pooled Wald tests. All p-values are two-sided, with no "
    "correction for multiple testing. Estimates are pooled by Rubin's rules on the scale of the coefficients, with "
    "Barnard and Rubin's degrees of freedom, as in R's mice. A test of several coefficients is the F statistic D1, "
    "with Reiter's degrees of freedom.",
    "methods",
    imputed,
)
def pooled_conventions(r, how, errors, level):
    robust = "cluster-robust" if r.clustered else "robust" if r.poisson else ""
    assert errors == (robust and f", from {robust} standard errors")
    assert (how, f"{level} CI") == (f"{r.j.model.fitted_by} {FITS[r.j.model.method]}", r.ci)


@says("Estimates are pooled over # imputations.", "effects:forest", imputed)
def pooled_over(r, count):
    same(count, COPIES)


@says(
    "The figure is of every imputation's predictions together<, and its intervals do not allow for imputation|>.",
    when=imputed,
)
def together(r, narrow):
    iff(narrow, r.block.name in ("calibration", "model curve") and not r.clustered)


def is_derived(r):
    return chained(r) and any(re.search(rf"\({name}\b|{name} \*|\* {name}", r.study.formula) for name in filled(r))


for sentence, where, applies in [
    ("Any transformed, nonlinear or interaction term was computed from the imputed values.", "manuscript", is_derived),
    ("For comparison, we also fitted it to the complete cases.", "manuscript", imputed),
    (
        "For this we made a second set of imputations, whose model included those interactions.",
        "manuscript",
        lambda r: chained(r) and "subgroups" in r.o,
    ),
    ("It was pooled by Rubin's rules, without transformation.", "", lambda r: imputed(r) and r.j.auc),
    ("R² was pooled on Fisher's z scale.", "manuscript", lambda r: imputed(r) and r.linear),
    (
        "The resamples were shared among the imputed data sets, and imputation was not repeated within them.",
        "manuscript:bootstrap",
        lambda r: imputed(r) and r.boot,
    ),
    ("No value was imputed in those data.", "manuscript", lambda r: imputed(r) and r.unseen),
    ("Imputed values are left out.", "sample:distributions", imputed),
    ("The grey histogram shows where the observed data lie.", "", imputed),
    (
        "Imputed values shape the curves, and are not themselves drawn.",
        "predictions",
        lambda r: imputed(r) and r.binary,
    ),
    ("Rows with an imputed value are not drawn.", "predictions", lambda r: imputed(r) and r.linear),
    (
        "The plots are of the first imputation, and the numbers are from all of them.",
        "assumptions",
        lambda r: imputed(r) and r.linear,
    ),
    (
        "The AUC is pooled by Rubin's rules, without transformation.",
        "classification:roc",
        lambda r: imputed(r) and r.j.auc,
    ),
    ("Estimates are pooled over imputations, and counts are means over them, rounded.", "", imputed),
    (
        "A standardized prediction is made in each imputation, and pooled as a probability.",
        "methods",
        lambda r: imputed(r) and not r.linear,
    ),
    ("Any knots, cut points and centring are the same in every imputation.", "methods", imputed),
    (
        "The imputation model allowed for clustering with random intercepts.",
        "manuscript",
        lambda r: chained(r) and r.clustered,
    ),
    (
        "Syntax: no program has a faithful equivalent; in R, it has no built-in fit of this sort to pool.",
        "methods:syntax",
        lambda r: stacked(r) and r.firth,
    ),
    ("ANOVA table: sums of squares cannot be pooled.", "methods", lambda r: imputed(r) and r.linear),
    (
        "Syntax: no other program draws the same imputed values. To pool them elsewhere, save model.imputations(), "
        "which stacks them and numbers them in the column Imputation\\_.",
        "methods:syntax",
        chained,
    ),
]:
    fixed(sentence, where, applies)
