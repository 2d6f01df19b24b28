"""The words and numbers of each finding and its advice."""

import re

from .sentences import fixed, gaps, iff, items, overall, p_is, same, says
from .sentences_performance import NEW, bent, events_per_parameter, faults, heavy, inflation, shrinks, widest_gap
from .sentences_sample import uninformative
from .sentences_study import RELATIONS, noun, one


def finding(code, template):
    """A sentence of that finding, or of the manuscript's repetition of it."""
    return says(template, when=lambda r: code in r.codes and getattr(r.block, "title", code) == code)


def advice(code, template, when=lambda r: True):
    fixed(template, when=lambda r: r.block.title == code and when(r))


@overall
def every_finding_is_shown(r):
    blocks = [b for b in r.document.blocks() if hasattr(b, "advice")]
    assert r.view == "manuscript" or all(b in r.document.sections[0].blocks for b in blocks), "not on the first page"
    assert [(b.title, b.severity, b.text, b.advice) for b in blocks] == [
        (f.code, f.severity, f.message, f.advice)
        for f in r.j.findings
        if r.view != "manuscript" or f.severity != "note"
    ]
    for code in ("aliased", "poor-overlap") if "manuscript" in r.shown else ():
        assert len(r.facts("manuscript", code)) == r.codes.count(code), code


fixed(
    "The checks raised no warning. They cannot judge the study's design or confounding.",
    "summary",
    lambda r: all(finding.severity == "note" for finding in r.j.findings),
)


@finding(
    "missing-main-effect",
    "The model has ~ without ~ alone. The product stands in for what is left out, so it is no measure or test of "
    "interaction. Join the predictors with * in place of : unless you mean to leave that out.",
)
def lacks_main_effect(r, product, lacking):
    terms = [r.parts(row) for row in r.j.term_tests]
    assert r.product(product) in terms
    assert all(r.product(part) < r.product(product) and r.product(part) not in terms for part in items(lacking))


@finding(
    "aliased",
    "~ <is an exact combination of ~|does not vary within any matched set|has a combination with too few rows to "
    "tell apart>, so it was dropped from the model.",
)
def aliased(r, what, why):
    r.tell("aliased", why)
    columns = [name for name in r.columns if noun(r.label(name)) in map(noun, what.split(" × "))]
    if "matched" in why:
        assert r.rows.groupby(r.o["strata"])[columns[0]].nunique().max() == 1
    elif "exact" in why:
        other = next(name for name in r.columns if why.endswith(f" {r.label(name)}"))
        assert other not in columns
        assert r.rows.groupby(columns[0])[other].nunique().max() == 1
    else:
        assert r.rows.groupby(columns).ngroups < r.rows[columns].nunique().prod()


advice("aliased", "Matching already adjusts for it; leave it out of the formula.", lambda r: "matched" in r.block.text)
advice("aliased", "Join levels, or leave out the interaction.", lambda r: "too few" in r.block.text)
advice(
    "aliased",
    "Keep one of the terms that carry the same information; the estimate of the one kept includes the other's.",
    lambda r: "exact" in r.block.text,
)


@finding(
    "spellings-joined",
    "Spellings of ~ were joined: '~' as '~'. If they are different categories, list each in the option levels.",
)
def spellings_joined(r, column, rare, usual):
    assert rare != usual
    assert rare.casefold() == usual.casefold()
    assert usual in set(r.rows[column])


@finding(
    "category-codes",
    "~ takes only the values # to #. It was analysed as a quantity, with the same effect for each step. If the numbers "
    "stand for categories, write C(~) in the formula.",
)
def category_codes(r, label, low, high, column):
    assert r.term(label) == column
    same(low, r.rows[column].min(), high, r.rows[column].max())


@finding(
    "doubtful-unit",
    "~ is labelled as a percentage, but no value is above 1, as if they were fractions. It is reported as stored, "
    "with no "
    'unit. If 0.45 means 45%, write I(100 * ~) in the formula. If it means 0.45%, label it "~ (percent)".',
)
def doubtful_unit(r, label, column, again):
    assert r.term(label) == r.term(again) == column
    assert r.rows[column].max() <= 1


@finding(
    "extrapolation", "Effects are given for ~ at ~, but the data run only from # to #. Choose values within the data."
)
def extrapolation(r, label, values, low, high):
    column = r.rows[r.term(label)]
    same(low, column.min(), high, column.max())
    assert items(values) == [str(x) for x in r.o["at"][column.name] if not column.min() <= x <= column.max()]


@finding(
    "poor-overlap",
    "The data hold no real comparison ~, which is # of the sample: of those #, <none|only #> <was|were> seen ~. "
    "Estimates for the whole sample therefore rest on the model's assumptions.",
)
def overlap(r, part, share, n, exposed, verb, group):
    if bound := re.fullmatch(r"when (.*) was (at most|at least) (.*)", part):
        term = r.term(bound[1])
        r.part = r.rows.query(f"{term} {RELATIONS[bound[2]]} {r.cell(term, bound[3])}")
    else:
        ((term, cell),) = r.condition(part).items()
        r.part = r.rows[r.rows[term] == cell]
    same(n, len(r.part), share, len(r.part) / len(r.rows))
    same(exposed[5:] or "0", count := (r.part[r.exposure] == r.condition(group)[r.exposure]).sum())
    iff(verb == "was", count < 2)
    r.tell("poor-overlap", term)


@finding("poor-overlap", "Analyse those who could have had any level, with subset=[~].")
def overlap_advice(r, condition):
    assert set(r.rows.query(condition[1:-1]).index) == set(r.rows.index) - set(r.part.index)


@finding(
    "repeated-identifier",
    "The column '~' looks like a subject identifier, and has # values in # rows. The rows were analysed as "
    "independent; if they are not, intervals and p-values are wrong, usually too small. If rows share a subject, "
    "such as teeth in one mouth or repeated visits, pass cluster='~'.",
)
def identifier(r, column, distinct, n, again):
    assert (column, r.clustered) == (again, False)
    same(distinct, r.rows[column].nunique(), n, len(r.rows))


def clusters(r, count):
    same(count, r.rows[r.o["cluster"]].nunique())


finding(
    "few-clusters",
    "There are only # clusters. Robust standard errors need about 40; with fewer, intervals are too narrow and "
    "p-values too small. Treat borderline results with caution, or use a mixed model or a small-sample correction.",
)(clusters)


@says("With only ~, the intervals may be too narrow.", "manuscript", lambda r: "few-clusters" in r.codes)
def few_clusters(r, count):
    r.counted(count, r.rows[r.o["cluster"]].nunique(), r.groups)


@finding(
    "uninformative-sets",
    "Of # matched sets, # had only cases or only controls among the complete rows. Such sets say nothing about the "
    "odds ratios and were left out. State the number of sets analysed in the paper.",
)
def sets(r, total, count):
    same(total, r.rows[r.o["strata"]].nunique(), count, uninformative(r))


@finding(
    "selection",
    "<Backward selection removed|Univariable screening left out> # of # candidate <term|terms>. The same data chose "
    "the terms and estimated them, so the final p-values are optimistic, the intervals too narrow and the effects too "
    "large.< A term can matter only once others are allowed for, and screening misses it.|> Report all the "
    "candidates and the selection rule. Do not read a removed term as having no effect.",
)
def selection(r, how, removed, total, word, missed):
    iff("Backward" in how, r.backward)
    iff(missed, r.screens)
    same(removed, len(r.j.selection), total, len(r.j.selection) + len(r.j.term_tests))


@finding(
    "common-outcome",
    "The outcome is common (<<weighted |>#>), so an odds ratio overstates the ~ ratio: it lies further from 1.",
)
def common(r, share, word):
    r.is_share(share)
    assert word == r.risk


@finding("common-outcome", "Write about odds, or pass kind='modified-poisson' for ~ ratios<, with ~|>.")
def other_ratio(r, word, instead):
    assert instead == (f", with cluster='{r.random[0]}' in place of the random intercept" if r.random else "")
    assert word == r.risk


@finding(
    "collinearity",
    "Some predictors carry much the same information: ~. Their separate effects are imprecise, though predictions "
    "are not harmed. Keep the one that answers your question, or combine them into a single measure.",
)
def collinear(r, text):
    for part, term in zip(items(text), (term for term, vif in inflation(r).items() if vif > 5), strict=True):
        label, number = gaps("~ (VIF #)", part)
        assert r.term(label) == term
        same(number, inflation(r)[term])


@finding(
    "nonlinearity",
    "The ~ may not follow a straight line in ~ (<p ~>), so one ~ may not hold across its range. Try a curve: …",
)
def nonlinear(r, scale, label, clause, name, formula):
    assert (scale, name) == (r.scale, r.measure)
    p_is(clause, bent(r)[term := r.term(label)])
    knots = one(r.j.linearity, term=term).knots
    assert re.search(rf"rcs\(\S*{term}.*?, {knots}\)" if knots else rf"poly\({term}, 2\)", formula)


@finding(
    "influential-rows",
    "<Row|Rows> ~ of the data <has|have> a large effect on the fit (Cook's distance up to #). Leaving out row # "
    "would move the estimate for ~ by about # standard errors. Check for errors of entry. If the values are right, "
    "keep them, and say whether the conclusion holds without them.",
)
def influential(r, word, numbers, verb, distance, row, term, shift):
    worst = max(heavy(r), key=lambda row: row.shift)
    assert items(numbers)[:3] == [str(row.row) for row in heavy(r)][:3]
    assert term == worst.term
    same(distance, max(row.cooks_distance for row in heavy(r)), row, worst.row, shift, worst.shift)


@finding(
    "poor-calibration",
    "Predicted and observed proportions differ by up to # percentage points (Hosmer-Lemeshow ~). The model may lack "
    "a curve or an interaction. Look at a calibration plot and the tests of linearity before using the "
    "probabilities.",
)
def misfit(r, points, clause):
    same(points, widest_gap(r))
    p_is(clause, r.j.hosmer_lemeshow.p_value)


@finding(
    "hosmer-lemeshow-small-sample",
    "With # observations the Hosmer-Lemeshow test has little power, so a large p-value does not show that the model "
    "fits. Judge the fit by a calibration plot.",
)
def little_power(r, n):
    same(n, r.j.sample.n)


@finding(
    "hosmer-lemeshow-large-sample",
    "With # observations the Hosmer-Lemeshow test finds even trivial misfit significant. The largest gap between "
    "predicted and observed is # percentage points. Judge the fit by the size of the gaps, not by the p-value.",
)
def much_power(r, n, points):
    same(n, r.j.sample.n, points, widest_gap(r))


@finding(
    "poor-calibration",
    f"In {NEW}, the predictions were ~ (calibration ~). <Report this, and do not use the predictions in that "
    "population as they stand.< To recalibrate them, <use model.update or logitreport validate --update|pass "
    "update='~'>.|>|This was before the update. Report it, and test the updated model on other data.>",
)
def miscalibrated(r, where, text, figures, advised):
    found = r.validation[where.split()[0]]
    assert "recalibrate" not in advised or found.calibration_slope > 0
    iff("before the update" in advised, "update" in r.o and where == "external data")
    if "pass" in advised:
        assert where == "external data"
        iff("'slope'" in advised, any("average" not in fault for fault in items(text)))
    assert items(text) == faults(r, found)
    for name, number in map(str.split, items(figures)):
        same(number, found[f"calibration_{name}"])


@finding(
    "unequal-variance",
    "The residuals' spread changes with the predictors (Breusch-Pagan ~), so confidence intervals, and above all "
    "prediction intervals, may be too narrow for some observations. Model the logarithm of the outcome, or get "
    "robust errors by passing a column of row numbers as cluster.",
)
def unequal(r, clause):
    p_is(clause, r.j.residuals.p_value)


@finding(
    "skewed-residuals",
    "The residuals are skewed (skewness #), so prediction intervals are unreliable. Look at the Q-Q plot, and "
    "consider the logarithm of the outcome.",
)
def skewed(r, number):
    same(number, r.j.residuals.skewness)


def cells(r, text, below):
    for part in re.sub(r"; and \d+ more$", "", text).split("; "):
        events, _, others, _, where = gaps("# <event|events> and # <non-event|non-events> ~", part)
        rows = r.rows
        for term, level in r.condition(where, "is").items():
            rows = rows[r.cells(term)[rows.index] == level]
        y = rows[r.j.model.outcome] == r.j.model.event
        same(events, y.sum(), others, (~y).sum())
        assert min(y.sum(), (~y).sum()) < below


@finding("separation", "The <observed |>data have ~.")
def empty_cells(r, observed, text):
    iff(observed, r.imputed)
    cells(r, text, 1)


@finding(
    "separation",
    "~ is # to # among events and # to # among non-events, <which meet at one value only|with no overlap>.",
)
def apart(r, label, a, b, c, d, how):
    events, others = (r.rows.loc[r.rows["y"] == y, r.term(label)] for y in (1, 0))
    same(a, events.min(), b, events.max(), c, others.min(), d, others.max())
    iff("meet" in how, set(events) & set(others))


@finding("separation", "Taken together, ~ tell events from non-events exactly in some rows.")
def together(r, labels):
    assert r.terms(labels) == one(r.j.findings, code="separation").variables


advice(
    "separation",
    "The usual odds ratio would be infinite or zero, so this report gives Firth's penalized fit, with penalized "
    "profile-likelihood intervals. Report the method. Trust the direction more than the size, and check that the "
    "variable is not part of the outcome's definition. Joining rare levels may remove the problem.",
    lambda r: r.firth and r.profile,
)


@finding(
    "sparse-cells",
    "Some groups have fewer than 5 of one outcome< before imputation|>: ~. Their estimates are imprecise and tend to "
    "be exaggerated. Join small levels where that makes clinical sense<, or use method='firth'|>.",
)
def sparse(r, before, text, firth):
    iff(before, r.imputed)
    cells(r, text, 5)
    iff(firth, r.odds and not (r.firth or r.grouped or r.survey or r.matched))


@finding(
    "few-events",
    "There are # <non-|>events for # <candidate |><parameter|parameters>: # for each, where 10 is the usual minimum. "
    "Estimates are <likely|apt> to be too extreme.",
)
def few_events(r, count, non, parameters, candidate, word, each, how):
    same(count, r.j.sample.n - r.j.sample.events if non else r.j.sample.events)
    same(parameters, r.j.events_per_variable.parameters)
    events_per_parameter(r, each)
    iff(candidate, r.select)
    iff(how == "likely", r.block.severity == "serious")


says(
    "With # events per parameter, the estimates should be interpreted with caution.",
    "manuscript",
    lambda r: "few-events" in r.codes and not r.graded,
)(events_per_parameter)


@finding("few-events", "Corrected for overfitting, the AUC is # (apparent #)<, and the calibration slope is #|>.")
def overfitted(r, corrected, apparent, slope):
    same(
        corrected, r.boot.auc, apparent, r.j.auc.estimate, slope.split()[-1] if slope else "–", r.boot.calibration_slope
    )


@finding(
    "few-events",
    "Use at most # <parameter|parameters>, chosen from prior knowledge, or treat the results as exploratory.",
)
def at_most(r, count, word):
    same(count, max(r.j.events_per_variable.events // 5, 1))
    assert r.block.severity == "serious"


@finding("few-events", "Report the corrected figures<, and use the shrunken equation for prediction|>.")
def report_corrected(r, shrunken):
    assert r.boot
    iff(shrunken, shrinks(r))


advice(
    "few-events",
    "Validate the model by the bootstrap, and use fewer predictors if you can.",
    lambda r: not (r.boot or r.matched or r.aim == "association"),
)
advice(
    "few-events",
    "Use fewer predictors, chosen from prior knowledge.",
    lambda r: r.matched or r.graded or r.aim == "association",
)


@finding(
    "few-rows",
    "There are # observations for # parameters, fewer than 10 for each, so R² overstates how well the model would do "
    "on new data. Report the adjusted or corrected R², and use fewer predictors if you can.",
)
def few_rows(r, n, parameters):
    same(n, len(r.rows), parameters, len(r.j.coefficients) - 1)
