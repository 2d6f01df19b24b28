"""Sentences about fit, classification, assumptions and validation."""

import itertools

import pandas as pd

from .printed import shows
from .sentences import fixed, gaps, iff, items, largest, overall, p_is, same, says
from .sentences_methods import benefit, delong, resampled, speaks_of_auc
from .sentences_sample import row_unit
from .sentences_study import one, singular, unit

OWN, NEW = "<the development data|the data that were fitted>", "the <holdout sample|external data>"


@says(f"In {OWN}, the AUC was # (~)@.", "manuscript", speaks_of_auc)
def apparent_auc(r, where, area, limits, figure):
    assert where == r.own_data
    area_is(r, area, limits)
    r.cited(figure, "roc")


def area_is(r, area, limits, found=None):
    """In the data that were fitted, or in a validation's."""
    own = r.j.auc
    estimate, low, high = (
        (found.auc, found.auc_low, found.auc_high) if found else (own.estimate, own.conf_low, own.conf_high)
    )
    same(area, estimate)
    r.limits(limits, low, high)


def has_constant(r):
    """An intercept, or a column for every level of a factor."""
    return r.j.coefficients[0].term == "Intercept" or any(map(r.levels, r.predictors))


@says("It explains # of ~.", "fit", lambda r: r.linear)
def explains(r, share, whole):
    what = r.event + (" less the offset" if r.offset else "")
    assert whole == (f"the variance of {what}" if has_constant(r) else f"the sum of squares of {what} about 0")
    same(share, r.j.fit.r_squared)


@says(
    f"In {OWN}, the model explained # of ~, with a residual SD of # ~.",
    "manuscript",
    lambda r: r.linear and r.candidates,
)
def explained(r, where, share, whole, sd, after):
    assert (where, after) == (r.own_data, unit(r.outcome))
    explains(r, share, whole)
    same(sd, r.j.fit.residual_sd)


MEASURES = {
    "the AUC was": "auc",
    "the Brier score": "brier",
    "R² was": "r_squared",
    "the calibration slope": "calibration_slope",
    "the calibration intercept": "calibration_intercept",
}


def measures(r, text, found, due):
    named = []
    for part in items(text):
        words, number, limits = gaps("~ #< (~)|>", part)
        named.append(name := MEASURES[words])
        same(number, found[name])
        if f"{name}_low" in found:
            r.limits(limits[2:-1], found[f"{name}_low"], found[f"{name}_high"])
    assert named == [name for name in due if found[name] is not None]


@says("Corrected for optimism, ~@.", "manuscript:manuscript:bootstrap", lambda r: r.boot and r.candidates)
def corrected(r, text, table):
    r.cited(table, "bootstrap")
    measures(r, text, r.boot, ["auc", "brier", "r_squared", "calibration_slope"])


def new(r, where, kind):
    r.tell(kind, name := where.split()[0])
    r.new = r.validation[name]
    return r.new


def faults(r, found):
    """What is wrong with predictions, where it is both large and beyond chance."""
    level, slope, low, high = (found[f"calibration_{x}"] for x in ("intercept", "slope", "slope_low", "slope_high"))
    large, told = 0.2 * found.outcome_sd if r.linear else 0.4, []
    is_off = r.population and level is not None and abs(level) > large
    if is_off and found.calibration_intercept_low * found.calibration_intercept_high > 0:
        told.append("too low on average" if found.mean_predicted < found.mean_observed else "too high on average")
    if slope is not None and not low <= 1 <= high and not 0.7 <= slope <= 1.4:
        told.append("in the wrong order" if high < 0 else "too extreme" if slope < 1 else "not spread out enough")
    return told


def like_chance(found):
    return found.auc_low is not None and found.auc_low <= 0.5


@says(f"In {NEW}, the model was poorly calibrated: its predictions were ~.")
def poorly_calibrated(r, where, text):
    assert items(text) == faults(r, new(r, where, "miscalibrated"))


@says(f"In {NEW}, there was no clear evidence that the model discriminated better than chance.")
def no_better_than_chance(r, where):
    assert like_chance(new(r, where, "chance"))


@says("The <holdout sample|external data> had ~< and # events| and 1 event|>@<, after leaving out ~|>.")
def new_rows(r, where, n, events, table, lost):
    r.cited(table, *["samples"] * (where == "external data"))
    found = new(r, where, "rows")
    r.counted(n, found.n)
    same(events.split()[1] if events else "–", found.events)
    unmet, missing = found.outside_subset, found.excluded
    due = [f"{unmet} rows that did not meet the inclusion criteria"] if unmet else []
    due += [f"{missing} rows for which no prediction or outcome was available"] if missing else []
    assert lost.removeprefix(", after leaving out ") == " and ".join(due)
    if where == "external data":
        assert found.n + unmet + missing == len(r.o["validation_data"])


@says(f"In {NEW}@, <the AUC was ~|R² was ~>.")
def validated(r, where, exhibits, text):
    name = where.split()[0]
    r.cited(exhibits, name, f"{name} calibration", f"{name} roc")
    due = [
        "auc" if r.binary else "r_squared",
        "calibration_slope",
        *(["calibration_intercept"] if r.population else []),
    ]
    measures(r, text, new(r, where, "measures"), due)


@says(
    "No calibration slope could be estimated there, as ~.",
    "manuscript",
    lambda r: any(r.validation[x].no_slope for x in r.unseen),
)
def no_slope(r, why):
    assert (why, r.new.calibration_slope) == (r.new.no_slope, None)


@says(
    "The observed <risk|prevalence> there was #, and the mean prediction #.",
    "manuscript",
    lambda r: r.unseen and r.binary and r.population,
)
def mean_risk(r, word, observed, predicted):
    assert word == r.risk
    same(observed, r.new.events / r.new.n, predicted, r.new.mean_predicted)


@overall
def a_failed_validation_comes_first(r):
    for name in r.unseen:
        found, told = r.validation[name], r.told["manuscript"]
        due = [*(["miscalibrated"] if faults(r, found) else []), *(["chance"] if like_chance(found) else [])]
        assert [fact[0] for fact in told if fact[1] == name] == [*due, "rows", "measures"]
        assert [fact[0] for fact in r.told["summary"] if fact[1] == name] == (due if "summary" in r.shown else [])
        effects = [place for place, fact in enumerate(told) if fact[0] in ("effect", "named")]
        if effects:
            iff(told.index(("rows", name)) < effects[0], due)


@says(
    "<The model|The model, with its selection,|Firth's model> was <fitted again|updated by one Newton step, in place "
    "of a full refit,> on # bootstrap resamples< of ~|>. "
    "On new ~ from the same population, its <AUC|R²> is expected to be #, against # on its "
    "own data.",
    "validation:bootstrap",
    lambda r: r.boot,
)
def bootstrap(r, what, how, count, clusters, unit, name, expected, own):
    iff("selection" in what, r.select)
    iff("Firth" in what, r.firth and not r.select)
    assert (clusters, unit) == (resampled(r), r.groups if r.random else r.unit)
    iff("Newton" in how, r.random)
    row = one(r.boot.measures, measure="auc" if name == "AUC" else "r_squared")
    same(count, r.o.get("bootstrap", r.boot.resamples), expected, row.apparent - row.optimism, own, row.apparent)


@says(
    "The corrected calibration slope is #, where 1 is ideal and less means predictions that are too extreme.",
    "validation:bootstrap",
    lambda r: r.boot and r.boot.calibration_slope is not None,
)
def corrected_slope(r, slope):
    same(slope, r.boot.calibration_slope)


def troubles(r):
    counts = r.boot and {
        "separated and got Firth's fit": r.boot.separated,
        "lacked a level, which then had no coefficient": r.boot.lost_level,
        "could not be fitted and did not count": r.boot.resamples - r.boot.used,
    }
    return [f"{count} {what}" for what, count in (counts or {}).items() if count]


fixed("Every resample was fitted normally.", "validation:bootstrap", lambda r: r.boot and not (troubles(r) or r.random))


@says("Of the resamples, ~.", "validation:bootstrap", troubles)
def troubled(r, text):
    *first, last = troubles(r)
    assert text.replace(" was", "").replace(" were", "") == (f"{', '.join(first)} and {last}" if first else last)


def shrinks(r):
    return r.boot and r.boot.shrunken and r.boot.shrinkage < 1 and r.population and r.predictors


@says(
    "For prediction, the slopes can be multiplied by # and the intercept estimated again. The shrunken equation is:",
    "validation:bootstrap",
    shrinks,
)
def shrunk(r, factor):
    same(factor, r.boot.shrinkage)


@says(
    "The model <fits better|does not clearly fit better> than one with no predictors.",
    "fit",
    lambda r: r.j.fit.omnibus_p is not None,
)
def omnibus(r, verdict):
    iff(verdict == "fits better", r.clear(r.j.fit.omnibus_p))


fixed("The model has no predictors.", "fit", lambda r: not r.predictors)


def is_saturated(r):
    """The model has a parameter for each cell of its categories."""
    if r.continuous(r.predictors) or r.offset:
        return False
    return len(r.j.coefficients) >= len(pd.DataFrame({term: r.cells(term) for term in r.predictors}).drop_duplicates())


def is_grouped(r):
    return r.j.hosmer_lemeshow and r.j.hosmer_lemeshow.applicable


@says(
    "The Hosmer-Lemeshow test is not applicable: it needs three groups, and the # distinct <prediction "
    "forms|predictions form> only #.",
    "fit",
    lambda r: r.j.hosmer_lemeshow and not is_grouped(r),
)
def too_few_groups(r, distinct, words, groups):
    same(distinct, r.study.model.predict(r.rows).iloc[:, 0].round(9).nunique(), groups, len(r.j.hosmer_lemeshow.groups))


@says("The Hosmer-Lemeshow statistic is # on # df (~).", "fit", is_grouped)
def hosmer_lemeshow(r, statistic, df, clause):
    same(statistic, r.j.hosmer_lemeshow.statistic, df, r.j.hosmer_lemeshow.df)
    p_is(clause, r.j.hosmer_lemeshow.p_value)


def is_tested(r):
    return is_grouped(r) and not is_saturated(r)


def misfits(r):
    return is_tested(r) and r.j.hosmer_lemeshow.p_value < 0.05


fixed("Observed and expected counts differ by more than chance would explain.", "fit", misfits)
fixed(
    "That is no clear evidence of misfit, which is not the same as a good fit.",
    "fit",
    lambda r: (is_tested(r) and not misfits(r)) or (r.j.get("archer_lemeshow") or {}).get("p_value", 0) >= 0.05,
)
fixed(
    "The model has a parameter for each distinct prediction, so the test cannot detect anything.",
    "fit",
    lambda r: is_grouped(r) and is_saturated(r),
)


@says(
    "<In the development data, the|The> Hosmer-Lemeshow test <indicated|did not detect> a lack of fit "
    "(χ² = #, # df; ~).",
    "manuscript",
    is_tested,
)
def lack_of_fit(r, where, verdict, *test):
    iff(where != "The", r.unseen)
    iff(verdict == "indicated", misfits(r))
    hosmer_lemeshow(r, *test)
    r.tell("result", "hosmer-lemeshow")


def widest_gap(r):
    return 100 * max(abs(group.observed - group.expected) / group.n for group in r.j.hosmer_lemeshow.groups)


@says(
    "Calibration in ~. Circles are groups of similar predictions< with ~s|>, and any line is a local regression. The "
    "largest gap between a group and the ideal diagonal is # percentage points."
    "< The shaded band is the line's pointwise ~.|>"
)
def calibration(r, where, ci, points, band):
    drawn = r.section == "validation" and r.validation[where.split()[1]].calibration_curve
    assert band == (f" The shaded band is the line's pointwise {r.ci}." if drawn else "")
    assert ci in ("", f" with {r.ci}s")
    if r.block.name == "updated calibration":
        assert where == "the external data after the update (apparent)"
        groups = r.validation["update"].apparent.calibration_groups
        same(points, 100 * max(abs(x.observed - x.expected) for x in groups))
    elif r.section == "validation":
        name = where.split()[1]
        assert r.block.name == f"{name} calibration"
        same(points, 100 * max(abs(x.observed - x.expected) for x in r.validation[name].calibration_groups))
    else:
        assert (where, r.block.name) == (r.own_data, "calibration")
        if r.j.hosmer_lemeshow:
            same(points, widest_gap(r))


@says(
    f"In {OWN}, a cutoff of # classes # correctly, against # with no predictors. It finds # of the events and clears "
    "# of the non-events.",
    "classification:accuracy",
    lambda r: r.j.classification,
)
def classes(r, where, cutoff, correct, null, finds, clears):
    found, n, events = r.j.classification, r.j.sample.n, r.j.sample.events
    assert where == r.own_data
    if r.survey:
        y, weights = r.rows[r.j.model.outcome], r.rows[r.o["survey_weights"]]
        right = (r.study.model.predict(r.rows).iloc[:, 0].to_numpy() >= r.o.get("cutoff", 0.5)) == y
        for text, among in ((correct, 1), (finds, y), (clears, 1 - y)):
            same(text, (right * weights * among).sum() / (weights * among).sum())
        same(null, max(r.share(), 1 - r.share()))
        return
    same(cutoff, r.o.get("cutoff", 0.5), correct, (found.true_positive + found.true_negative) / n)
    same(
        null,
        max(events, n - events) / n,
        finds,
        found.true_positive / events,
        clears,
        found.true_negative / (n - events),
    )


def figure_data(r, where, name):
    """The validation that a figure is of, or None for the data that were fitted."""
    new = None if where == r.own_data else where.split()[1]
    assert r.block.name == (f"{new} {name}" if new else name)
    return new and r.validation[new]


@says(
    "ROC curve in ~. The AUC is # (~<, by ~|>): of two ~, one with the event and one without, the model ranks the "
    "first higher # of the time, with ties counted as half.",
    "classification:roc",
    lambda r: r.j.auc,
)
def roc(r, where, area, limits, method, unit, share):
    found = figure_data(r, where, "roc")
    area_is(r, area, limits, found)
    same(share, found.auc if found else r.j.auc.estimate)
    assert unit == r.unit
    if limits != "no interval":
        delong(r, method[5:])


@says(
    "Youden's index is highest at a cutoff of #, with a sensitivity of # and a specificity of #. It weighs the two "
    "equally and was chosen on these data; a clinical cutoff should follow from the cost of each error.",
    "classification:cutoffs",
    lambda r: r.j.cutoffs and r.predictors,
)
def youden(r, cutoff, sensitivity, specificity):
    best = one(r.j.cutoffs, best=True)
    assert best.youden >= max(row.youden for row in r.j.cutoffs) - 1e-12
    assert shows(cutoff, best.cutoff, down=True)
    same(sensitivity, best.sensitivity, specificity, best.specificity)


def useful(rows, span):
    """The longest run of thresholds at which the model beats treating all and treating none, if it ever does."""
    runs = itertools.groupby(rows, lambda row: row.model > max(row.everyone, 0) + 1e-9)
    run = max(([row.threshold for row in run] for better, run in runs if better), key=len, default=[])
    iff(span, run)
    if run:
        low, high = gaps("# to #", span)
        same(low, run[0], high, run[-1])


@says(
    "Decision curve in ~. Net benefit is the share of true positives, less false positives weighted by the odds of the "
    "threshold. The model <beats both simple policies from a threshold of about # to #|does not beat both simple "
    "policies at any threshold>.",
    "classification:decisions",
    lambda r: r.j.decision_curve and r.predictors,
)
def decisions(r, where, verdict):
    useful((figure_data(r, where, "decision curve") or r.j).decision_curve, verdict.partition("about ")[2])


@says(
    "In ~, the model had more net benefit than acting on everyone or on no one <for thresholds from about # to #|at no "
    "threshold>@.",
    "manuscript",
    benefit,
)
def net_benefit(r, where, verdict, figure):
    due, name, rows = benefit(r)
    assert where == due
    useful(rows, verdict.partition("about ")[2])
    r.cited(figure, name)


@overall
def each_data_set_has_its_figures(r):
    due = {"calibration"} if r.binary and r.predicts and r.predictors and "calibration" in r.shown else set()
    for name in r.unseen if r.binary else ():
        kinds = ["roc", *(["decision curve"] if r.population else [])] if "new-figures" in r.shown else []
        due |= {f"{name} {kind}" for kind in ("calibration", *kinds)}
    drawn = {figure.name for figure in r.document.figures}
    assert due <= drawn
    assert {name for name in drawn if name.startswith(("holdout", "external"))} <= due


def events_per_parameter(r, text):
    found = r.j.events_per_variable
    events = (r.rows[r.j.model.outcome] == r.categories[1]).sum() if r.graded else r.j.sample.events
    assert shows(text, min(events, r.j.sample.n - events) / found.parameters, down=True)


@says(
    "The rarer outcome occurs # <time|times> and there <is|are> # <candidate |><parameter|parameters>, so the events "
    "per variable are #. The usual minimum is 10, which here would take # of the rarer outcome<; 5 to 9 can do with "
    "bootstrap validation|>.",
    "assumptions",
    lambda r: (r.binary or len(r.categories) == 2) and r.candidates,
)
def events_per_variable(r, events, times, verb, parameters, candidate, word, each, needed, fewer):
    iff(fewer, r.predicts and "bootstrap" in r.shown)
    found = r.j.events_per_variable
    same(events, found.events, parameters, found.parameters, needed, 10 * found.parameters)
    events_per_parameter(r, each)
    iff(candidate, r.select)


def inflation(r):
    rows = r.j.collinearity or []
    return {x.term: x.adjusted for x in rows if x.term in r.predictors and not r.modifiers(x.term) and len(rows) > 1}


@says(
    "The largest variance inflation factor< outside interactions|> was #, for ~, <above|within> the usual limit of 5.",
    "assumptions:alone manuscript",
    inflation,
)
def collinearity(r, apart, number, subject, side):
    iff(apart, len(inflation(r)) < len(r.j.collinearity))
    largest(r.term(subject), inflation(r))
    same(number, worst := max(inflation(r).values()))
    iff(side == "above", worst > 5)
    r.tell("result", "collinearity")


def straight(r):
    return {row.term: row.p_value for row in r.j.linearity or [] if row.p_value is not None}


def bent(r):
    return {term: p for term, p in straight(r).items() if p < 0.05 / len(straight(r))}


def allowing(r, words):
    assert words == (f"Allowing for {len(straight(r))} tests, there" if len(straight(r)) > 1 else "There")
    r.tell("result", "linearity")


@says(
    "<Allowing for # tests, there|There> was evidence of nonlinearity for ~, which the model treated as linear.",
    "assumptions:alone manuscript",
    bent,
)
def nonlinear(r, words, text):
    allowing(r, words)
    for part, (term, p) in zip(items(text), bent(r).items(), strict=True):
        subject, clause = gaps("~ (<p ~>)", part)
        assert r.term(subject) == term
        p_is(clause, p)


@says(
    "<Allowing for # tests, there|There> was no clear evidence of nonlinearity for ~ (<smallest |><p ~>).",
    "assumptions:alone manuscript",
    lambda r: straight(r) and not bent(r),
)
def not_nonlinear(r, words, names, smallest, clause):
    allowing(r, words)
    assert r.terms(names, "or") == list(straight(r))
    iff(smallest, len(straight(r)) > 1)
    p_is(clause, min(straight(r).values()))


def heavy(r):
    rows = r.study.model.influence(rows=30).itertuples()  # the JSON has only five
    return [row for row in rows if row.cooks_distance > 0.5 or row.shift > 1]


def has_influence(r):
    return r.j.influence and r.j.influence.largest_cooks_distance is not None


@says(
    "<No ~ had|We found ~ with> a large influence on the fit (largest< mean|> Cook's distance #).",
    "assumptions:alone manuscript",
    has_influence,
)
def influence(r, who, mean, distance):
    iff(mean, r.imputed)
    count, unit = len({row.row for row in heavy(r)}), row_unit(r)
    if count:
        r.counted(*gaps("We found ~ with", who), count, unit)
    else:
        assert who == f"No {singular(unit)} had"
    same(distance, r.j.influence.largest_cooks_distance)
    r.tell("result", "influence")


@says(
    "Cook's distance of <each row|the # most influential rows>. The largest is #.",
    "assumptions:influence-plot",
    lambda r: has_influence(r) and not r.imputed,
)
def influence_plot(r, which, distance):
    same(distance, r.j.influence.largest_cooks_distance)


@says("The residuals had a skewness of #.", "manuscript", lambda r: r.linear)
def skewness(r, number):
    same(number, r.j.residuals.skewness)
    r.tell("result", "residuals")


def has_spread_test(r):
    return r.linear and not (r.grouped or r.survey) and r.predictors


@says(
    "There was <evidence|no clear evidence> that their variance was unequal (Breusch-Pagan test, ~).",
    "manuscript",
    has_spread_test,
)
def unequal(r, words, clause):
    iff(words == "evidence", r.j.residuals.p_value < 0.05)
    p_is(clause, r.j.residuals.p_value)


@says(
    "Residuals against fitted values, which should form a level band of even width, and a normal Q-Q plot, which "
    "should follow the line. The< Breusch-Pagan test of equal variance gives ~, and the|> residuals' skewness is #.",
    "assumptions",
    lambda r: r.linear,
)
def residual_plots(r, test, number):
    iff(test, has_spread_test(r))
    same(number, r.j.residuals.skewness)
    if test:
        p_is(*gaps(" Breusch-Pagan test of equal variance gives ~, and the", test), r.j.residuals.p_value)
