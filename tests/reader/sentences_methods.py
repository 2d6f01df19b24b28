"""Sentences about what was run."""

import platform
import re
from importlib.metadata import version

from .abbreviations import LISTED
from .sentences import fixed, gaps, iff, items, overall, same, says, texts
from .sentences_effects import additive
from .sentences_study import RELATIONS, in_words, noun, one, unit

CITE = "< [#]| [#, #]>"


def model_name(r):
    kind = r.j.model.kind
    name = {"cloglog": "complementary log-log", "modified-poisson": "modified Poisson"}.get(kind, kind)
    name += " logistic" * r.graded
    how = "conditional " if r.matched else "mixed-effects " if r.random else "survey-weighted " if r.survey else ""
    return f"{how}{name} regression"


def cites(r, numbers, *authors):
    for number, author in zip(re.findall(r"\d+", numbers), authors, strict=True):
        r.tell("cited", number, author)


def cited(template, author, when):
    says(f"{template}{CITE}.", "manuscript", when)(lambda r, numbers: cites(r, numbers, author))


@says("[#] ~. ~. ~ #;#:~.")
def source(r, number, authors, *rest):
    r.tell("source", number, authors.split()[0])


@overall
def citations_point_at_their_sources(r):
    assert list(dict.fromkeys(r.facts("manuscript", "cited"))) == r.facts("manuscript", "source")


@overall
def title(r):
    name = model_name(r)
    assert r.document.title == f"{name[0].upper()}{name[1:]} of {r.named_event}"
    assert r.document.subtitle == ("" if r.view == "manuscript" else r.j.model.formula)


def outcome_is(r, text):
    if r.linear:
        assert text == f"{r.event}, in {unit(r.outcome)}"
    elif "trials" in r.o:
        assert text == f"the event counted in “{r.outcome}”, out of the totals in “{r.o['trials']}”"
    elif r.is_named:
        assert text == r.event
    else:
        event = r.j.model.event
        (other,) = set(r.rows[r.j.model.outcome]) - {event}
        event, other = (f"“{level}”" if isinstance(level, str) else level for level in (event, other))
        assert text == f"a value of {event} rather than {other} for “{r.outcome}”"


says(
    "The outcome was ~.",
    "manuscript",
    lambda r: (r.binary and not r.is_named) or "trials" in r.o or not r.predictors,
)(outcome_is)
fixed(
    "To have this text name things in your own words, give the options labels and rows_are.",
    "manuscript:manuscript",
    lambda r: r.binary and not r.is_named and r.view != "manuscript",
)
fixed("Estimates are from Firth's penalized likelihood.", "brief", lambda r: r.firth)


@says("Note: ~.", "summary", lambda r: "notes" in r.o)
def note(r, text):
    assert f"Note: {text}." in r.o["notes"]


def says_no_predictors(r):
    return not r.predictors and r.aim != "prediction"


fixed("No predictor is in the model.", "summary manuscript", lambda r: says_no_predictors(r) and not r.candidates)
fixed("Selection removed every predictor.", "summary manuscript", lambda r: says_no_predictors(r) and r.candidates)


@says("Backward <selection|elimination> removed ~@.", "summary manuscript", lambda r: r.backward and r.j.selection)
def removed(r, word, names, table=""):
    r.cited(table, "selection")
    assert ([] if names == "no term" else list(map(r.product, items(names)))) == list(map(r.parts, r.j.selection))


def rule(r, text):
    which = f"with the largest Wald p-value above {r.o.get('threshold', 0.05):g}"
    if r.o.get("criterion") == "aic":
        which = "whose removal lowered AIC most"
    kept = " and ".join(filter(None, [*r.o.get("keep", []), r.exposure]))
    assert text == which + (f" and always keeping {kept}" if kept else "")


says(
    "Terms were chosen by backward elimination, removing at each step the term ~; the reported intervals and "
    "p-values do not allow for this selection.",
    "manuscript",
    lambda r: r.backward,
)(rule)


@says(
    "Backward selection, removing at each step the term ~, removed ~. Every step used the same rows, and an "
    "interaction's main effects stayed with it. The final p-values and intervals take no account of the selection, "
    "so they are optimistic.",
    "selection",
    lambda r: r.backward,
)
def selection(r, text, names):
    rule(r, text)
    removed(r, "selection", names)


def criteria(r, unit, text):
    assert unit.lower() == r.unit
    for part, condition in zip(text.split(", and "), r.o["subset"], strict=True):
        column, sign, value = condition.replace("'", "").split()
        words = {sign: words for words, sign in RELATIONS.items()}[sign]
        after = "".join(re.findall(r" \((\w+)\)$", r.label(column)))
        assert part == f"{noun(r.label(column))} was {words} {value} {after}".strip()


says("~ were included only if ~.", "summary", lambda r: "subset" in r.o)(criteria)
says("We included ~ only if ~.", "manuscript", lambda r: "subset" in r.o)(criteria)


@says(
    "<Because the data are separated, the|The> estimates are from Firth's penalized likelihood<, with penalized "
    "profile intervals|>.",
    "summary",
    lambda r: r.firth,
)
def firth(r, because, profile):
    iff(because != "The", r.separated)
    iff(profile, r.profile)


@says(
    f"<Because the data were separated by ~, we|We> used Firth's penalized likelihood{CITE}.",
    "manuscript",
    lambda r: r.firth,
)
def used_firth(r, because, numbers):
    iff(because != "We", r.separated)
    iff("imputation" in because, r.separated and r.imputed)
    if r.separated:
        named = set().union(*map(r.product, items(because[35:-4].removesuffix(" in at least one imputation"))))
        assert named == set(one(r.j.findings, code="separation").variables)
    cites(r, numbers, "Firth", "Heinze")


ADJUSTING = "<, adjusting for ~|, with ~ as candidate adjusters|>"


def adjusting(r, name, event, others):
    assert (name, event) == (model_name(r), r.event)
    names = gaps(", with ~ as candidate adjusters" if r.select else ", adjusting for ~", others) if others else ()
    assert {term for text in names for term in r.terms(text)} == set(r.candidates) - {r.exposure}


@says(
    f"We used ~ to estimate the association of ~ with ~{ADJUSTING}.",
    "manuscript",
    lambda r: r.exposure and not r.trial and r.aim != "prediction",
)
def aim_of_exposure(r, name, subject, event, others):
    assert r.term(subject) == r.exposure
    adjusting(r, name, event, others)


says(f"We used ~ to compare ~ between the randomized arms{ADJUSTING}.", "manuscript", lambda r: r.trial)(adjusting)


def purpose(r, name, event, candidate, names):
    assert (name, event, set(r.terms(names))) == (model_name(r), r.event, set(r.candidates))
    iff(candidate, r.select)


says(
    "We used ~ to relate ~ to <the candidate predictors |>~.",
    "manuscript",
    lambda r: r.candidates and not r.exposure and r.aim != "prediction",
)(purpose)
says(
    "We used ~ to develop a model that predicts ~ from <the candidate predictors |>~.",
    "manuscript",
    lambda r: r.candidates and r.aim == "prediction",
)(purpose)


@says("We used ~ with no predictors.", "manuscript", lambda r: not r.candidates)
def no_aim(r, name):
    assert name == model_name(r)


def written(r, words, form):
    """The arguments of a function of the column that some words name."""
    column = next(name for name in r.columns if noun(r.label(name)) == words)
    r.tell("transform", column)
    found = re.search(form.format(column), r.study.formula)
    assert found, f"the formula has no {form}"
    return column, *found.groups()


def spline(r, words, text):
    column, count = written(r, words, r"rcs\({}, (\d)\)")
    knots = re.findall(r"[\d.]*\d", gaps("restricted cubic spline with ~", text)[0])[-int(count) :]
    shares = {"3": [0.1, 0.5, 0.9], "4": [0.05, 0.35, 0.65, 0.95]}[count]
    for knot, quantile in zip(knots, r.rows[column].quantile(shares), strict=True):
        same(knot, quantile)


@says(f"We modelled ~ with a ~{CITE}.")
def modelled(r, words, text, numbers):
    spline(r, words, text)
    cites(r, numbers, "Durrleman")


@says("~ enters as a ~.", "coefficients", lambda r: "rcs(" in r.study.formula)
def spline_in_equation(r, label, text):
    spline(r, noun(label), text)


@says("We treated ~ as categorical.")
def categorical(r, words):
    column, *_ = written(r, words, "{}")
    assert r.levels(column)


@says("We divided ~ into the groups ~.")
def divided(r, words, names):
    written(r, words, r"cut\({}")
    assert names == f"{in_words(r.levels(r.term(words)))} {unit(r.candidates[r.term(words)])}".strip()


@says("We grouped ~ by whether it was above # ~.")
def grouped(r, words, number, after):
    column, bound = written(r, words, r"I\({} > (\d+)\)")
    same(number, float(bound))
    assert after == unit(r.label(column))


@says("We centred ~ at #.")
def centred(r, words, number):
    same(number, float(written(r, words, r"I\({} - (\d+)\)")[1]))


@says("We standardized ~ by its mean and SD.")
def standardized(r, words):
    written(r, words, r"scale\({}\)")


@says("We entered ~ as ~.")
def entered(r, words, forms):
    column, *_ = written(r, words, "{}")
    due = re.findall(rf"I\(({column}[^()]*)\)|(\w+\({column}\))|(?<!\w\()\b({column})\b", r.study.formula)
    assert {form.replace(" ", "") for form in items(forms)} == {"".join(form).replace(" ", "") for form in due}


@overall
def every_transform_is_told(r):
    if "manuscript" not in r.shown:
        return
    due = set(re.findall(r"\w\((\w+)", re.sub(r"offset\(.*", "", r.study.formula))) & set(r.columns)
    assert due <= set(r.facts("manuscript", "transform"))


def products(r):
    """Those of the formula, but for the ones that only nest one factor in another."""
    return [r.parts(row) for row in [*r.j.interaction_tests, *(r.j.selection or [])] if "×" in row.label]


@says("The <candidates|model> included the interaction <term|terms> ~.", "manuscript", products)
def included_products(r, whose, word, names):
    iff(whose == "candidates", r.select)
    assert sorted(map(sorted, map(r.product, items(names)))) == sorted(map(sorted, products(r)))


@says("The model had ~ as an offset.", "manuscript", lambda r: r.offset)
def offset(r, words):
    assert f"offset({words})" in r.study.formula


fixed("Each row of the data was counted as many times as its frequency.", "manuscript", lambda r: "weights" in r.o)


@says(
    "We excluded ~ with a missing value in any of these variables (complete-case analysis).",
    "manuscript",
    lambda r: r.lost and not r.imputed,
)
def complete_cases(r, unit):
    assert unit == r.unit


@says(
    "A random # of the ~, stratified by outcome, was set aside for validation, and the model was "
    "developed on the rest.",
    "manuscript",
    lambda r: "holdout" in r.o,
)
def set_aside(r, share, what):
    same(share, r.o["holdout"])
    assert what == (r.groups or "sample")


fixed("The likelihood was conditioned on the matched sets.", "manuscript", lambda r: r.matched)
cited("The model had a log link and robust (sandwich) standard errors", "Zou", lambda r: r.poisson)


def allowed_for(r, groups, numbers):
    assert groups == r.groups
    cites(r, numbers, "Liang")


says(
    "To allow for correlation within ~, we fitted the model by generalized estimating equations with an "
    f"exchangeable working correlation and robust standard errors{CITE}.",
    "manuscript",
    lambda r: "correlation" in r.o,
)(allowed_for)
says(
    f"To allow for correlation within ~, we used cluster-robust (sandwich) standard errors{CITE}.",
    "manuscript",
    lambda r: r.clustered and "correlation" not in r.o,
)(allowed_for)


def interval_kind(r):
    if r.survey:
        return "design-based"
    if r.profile:
        return f"{'penalized ' if r.firth else ''}profile-likelihood"
    return "Student's t" if r.linear and "t" in r.j.coefficients[0] else "Wald"


@says(
    "We report <crude and adjusted |>~s with # <~ |>CIs and two-sided p-values, and tested whole terms with ~ tests"
    "< across all categories|>.",
    "manuscript",
    lambda r: r.predictors,
)
def reported(r, crude, name, level, kind, test, across):
    iff(across, r.by_category)
    iff(crude, r.several)
    assert (name, f"{level} CI", test) == (r.measure, r.ci, r.test)
    assert not kind if r.imputed else (kind.strip() or "Student's t") == interval_kind(r)


cited("Interaction on the additive scale was measured by the RERI", "Knol", additive)


@says(
    f"<Risks|Prevalences> and their differences and ratios were obtained by marginal standardization{CITE}, with "
    "intervals by the delta method<, which fails for a predictor that separates the outcomes|>.",
    "manuscript",
    lambda r: r.binary and r.j.standardized_risks and "risks" in r.shown,
)
def standardization(r, word, numbers, fails):
    assert word.lower() == f"{r.risk}s"
    cites(r, numbers, "Muller")
    iff(fails, r.separated)


fixed(
    "Because sampling depended on the outcome, we did not estimate absolute risks.",
    "manuscript",
    lambda r: r.o.get("design") == "case-control",
)
CHECKS = {
    "collinearity (generalized variance inflation factors)": "collinearity",
    "nonlinearity (tests of added terms, with Bonferroni's correction)": "linearity",
    "influential observations (Cook's distance)": "influence",
    "the distribution of the residuals": "residuals",
}


@says("We checked ~.")
def checked(r, names):
    for name in items(names):
        r.tell("method", CHECKS[name])


@says(f"Fit was assessed< in each imputation|> with the Hosmer-Lemeshow test{CITE}.")
def assessed(r, each, numbers):
    iff(each, r.imputed)
    cites(r, numbers, "Hosmer")
    r.tell("method", "hosmer-lemeshow")


@overall
def each_check_has_its_result(r):
    assert sorted(r.facts("manuscript", "method")) == sorted(r.facts("manuscript", "result"))


def delong(r, words):
    assert (
        words
        == ("a cluster-robust form of " if r.grouped else "a design-based form of " if r.survey else "")
        + "DeLong's method"
    )


def resampled(r):
    if r.survey:
        units = "sampling units" if "cluster" in r.o else r.unit
        return f" of {units}{' within strata' if 'survey_strata' in r.o else ''}, with rescaled weights"
    return f" of whole {r.groups}" if r.grouped else ""


def speaks_of_auc(r):
    return r.j.auc and r.candidates and (r.unseen or {"roc", "bootstrap"} & r.shown)


@says(f"Discrimination was measured by the AUC, with its interval by ~{CITE}.", "manuscript", speaks_of_auc)
def discrimination(r, words, numbers):
    delong(r, words)
    cites(r, numbers, "DeLong")


@says(
    "Performance was corrected for optimism with # bootstrap resamples< of ~|><, taking one Newton step in each|>"
    f"<, of which # could be fitted|><, repeating the selection in each|>{CITE}.",
    "manuscript:manuscript:bootstrap",
    lambda r: r.boot,
)
def corrected_with(r, count, clusters, stepped, used, repeating, numbers):
    same(count, r.o.get("bootstrap", r.boot.resamples), used.split()[3] if used else count, r.boot.used)
    assert clusters == resampled(r)
    iff(stepped, r.random)
    iff(repeating, r.select)
    cites(r, numbers, "Harrell", *(["Rao"] if r.survey else []))


@says(
    "The model was then applied, unchanged, to an external data set<, with the same inclusion criteria|>.",
    "manuscript",
    lambda r: "validation_data" in r.o,
)
def applied(r, rows):
    iff(rows, "subset" in r.o)


@says(
    "Calibration in new data was measured by the calibration slope<, and by the calibration intercept with the slope "
    "held at 1|>.",
    "manuscript",
    lambda r: r.unseen,
)
def calibration_measured(r, intercept):
    iff(intercept, r.population)


def benefit(r):
    """The sternest data that have a decision curve, its figure's name, and its rows."""
    if not (r.j.decision_curve and r.predictors):
        return None
    if r.unseen and "new-figures" in r.shown:
        name = r.unseen[0]
        where = "the external data" if name == "external" else "the holdout sample"
        return where, f"{name} decision curve", r.validation[name].decision_curve
    return (r.own_data, "decision curve", r.j.decision_curve) if "decisions" in r.shown else None


cited("Net benefit was assessed by decision curve analysis", "Vickers", benefit)


@says("Analyses used logitreport ~< with statsmodels ~|> in Python.", "manuscript")
def software(r, own, library):
    assert own == r.j.made_with.logitreport
    assert library == (f" with statsmodels {version('statsmodels')}" if r.j.model.fitted_by == "statsmodels" else "")


@says("Made with ~.", "methods")
def made_with(r, names):
    for name, number in map(str.split, items(names)):
        assert number == (platform.python_version() if name == "Python" else version(name))


FITS = {
    "quadrature": "by maximum likelihood with adaptive Gauss-Hermite quadrature",
    "ml": "by maximum likelihood",
    "quasi-likelihood": "by Poisson quasi-likelihood",
    "least-squares": "by least squares",
    "firth": "by Firth's penalized likelihood as in R's logistf, with standard errors from the information",
    "gee": "with the exchangeable correlation estimated as in R's geepack",
    "conditional": "by the exact conditional likelihood as in R's clogit",
}


@says(
    "The model was fitted in ~. Effects have <cluster-robust |robust |>~ intervals <and|with likelihood-ratio> "
    "p-values, at the # level. Terms have type II ~ tests. All p-values are two-sided, with no correction for "
    "multiple testing. Only complete rows are used.",
    "methods",
    lambda r: not (r.imputed or r.survey or (r.random and r.linear)),
)
def conventions(r, how, robust, kind, p_values, level, test):
    assert robust == ("cluster-robust " if r.clustered else "robust " if r.poisson else "")
    iff(p_values != "and", r.profile)
    assert (kind, f"{level} CI", test) == (interval_kind(r), r.ci, r.test)
    assert how == f"{r.j.model.fitted_by} {FITS[r.j.model.method]}"


fixed(
    "Crude models and any refits for tests or validation are by logitreport's own solver.",
    "methods",
    lambda r: r.j.model.fitted_by == "statsmodels",
)


@says("The reference level is ~.", "methods", lambda r: any(isinstance(x.level, str) for x in r.j.effects))
def references(r, text):
    assert set(items(re.sub("[“”]", "", text))) == {
        f"{x.level} for {x.label}" for x in r.j.effects if x.reference and isinstance(x.level, str)
    }


def has(name):
    return lambda r: any(getattr(block, "name", "") == name for block in r.document.blocks())


says("The AUC counts ties as one half. Its interval is by ~.", "methods", has("roc"))(delong)
for convention, applies in {
    "The sandwich has the factor G / (G − 1) for G clusters, as in Stata and R's vcovCL.": lambda r: (
        r.clustered and "correlation" not in r.o
    ),
    "A standardized probability is the mean prediction over the rows analysed, with any weights. Its interval is by "
    "the delta method, on the logit scale.": lambda r: has("risks")(r) and r.graded,
    "Separation is detected exactly, by linear programming.": lambda r: r.binary,
    "Quartiles are R's default (type 7), and standard deviations divide by n − 1.": lambda r: (
        has("sample")(r) and not r.survey
    ),
    "The sandwich has no small-sample factor, as in R's sandwich.": lambda r: (
        r.poisson and not (r.clustered or r.survey)
    ),
    "The limits of a curve are Wald intervals of the linear predictor, transformed.": lambda r: (
        r.numbers("s-curves", "predictions") and "s_curves" in r.o
    ),
    "Hosmer-Lemeshow groups aim at a tenth of the sample each and never split equal predictions, by the rule that SAS "
    "documents; SPSS, Stata and R packages may group differently.": has("hosmer-lemeshow"),
    "The calibration curve is a local linear regression over two thirds of the data at each point.": has("calibration"),
    "Variance inflation is the generalized measure of Fox and Monette, as in R's car.": has("collinearity"),
    "Cook's distance and the shift in a coefficient are one-step approximations that treat rows as "
    "independent.": lambda r: has("influence")(r) and not r.random,
    "Optimism is the mean gap between a resample's model on that resample and on the data, as in R's rms. Spline knots "
    "and centring stay fixed across resamples.": lambda r: has("bootstrap")(r) and not r.random,
}.items():
    fixed(convention, "methods", applies)


@says(
    "Standardized ~s and marginal effects average the predictions over the <rows analysed|weighted rows>. Their "
    "intervals are by the delta method: "
    "on the <logit|log> scale for a ~, and the log scale for a ~ ratio.",
    "methods",
    lambda r: has("risks")(r) and not r.graded,
)
def standardized_how(r, word, rows, scale, *words):
    iff(rows == "weighted rows", r.survey)
    assert {word, *words} == {r.risk}
    iff(scale == "log", r.poisson)


@says(
    "The limits of a curve are by the delta method, on the <logit|log> scale for a probability.",
    "methods",
    lambda r: r.numbers("s-curves", "predictions") and "s_curves" not in r.o,
)
def curve_limits(r, scale):
    iff(scale == "log", r.poisson)


@says("Abbreviations: ~.", "methods")
def abbreviations(r, text):
    """Just those that the report uses."""
    blocks = [block for section in r.document.sections[:-1] for block in section.blocks]
    used = [text for block in blocks for text in texts(block)]
    for table in r.document.tables:
        used += [table.caption, table.note, *table.header, *(cell for row in table.rows for cell in row.cells)]
    due = {short: long for short, long in LISTED.items() if re.search(rf"\b{short}s?\b", " ".join(used))}
    assert dict(part.split(", ") for part in text.split("; ")) == due


OMITTED = {
    "a log link can give probabilities above 1, so prediction is left to logistic regression": lambda r: r.poisson,
    "the model has no predictors": lambda r: not r.candidates,
    "it is for 1 to 20 predictors of at most 30 levels": lambda r: not r.predictors,
    "points can only be added up in a model without interactions, offsets or dropped levels": lambda r: (
        r.j.stratum_effects or r.offset or "aliased" in r.codes
    ),
    "it is for a binary outcome": lambda r: r.linear,
    "it assumes independent rows, and these are clustered": lambda r: r.grouped,
    "it assumes a simple random sample, and this is a weighted survey": lambda r: r.survey,
    "no other program draws the same holdout sample, so there is no faithful equivalent": lambda r: "holdout" in r.o,
    "a conditional model has no intercept, so no probabilities": lambda r: r.matched,
    "a case-control study fixes the share of cases, so it cannot estimate risks": lambda r: (
        r.o["design"] == "case-control"
    ),
    "a case-control study fixes the share of cases, so it cannot estimate probabilities": lambda r: (
        r.graded and not r.population
    ),
    "it needs one fitted value for each row, and there is one for each category": lambda r: r.graded,
    "its groups differ between imputations, so it has no pooled value": lambda r: r.graded and r.imputed,
    "no resamples were asked for": lambda r: r.o["bootstrap"] == 0,
    "no score that is short enough for paper (25 bands for a predictor, 200 points in all) came within 5 percentage "
    "points of the model's risk for 95% of the sample": lambda r: r.predictors and not r.j.risk_score,
    "no predictor changes the prediction": lambda r: all(abs(row.estimate) < 1e-6 for row in r.j.effects),
}
STATISTICS = {
    "Standardized risks": "standardized_risks",
    "Hosmer-Lemeshow test": "hosmer_lemeshow",
    "ROC curve": "auc",
    "Decision curve": "decision_curve",
    "Risk score": "risk_score",
}


@says(f"~: <{'|'.join(OMITTED)}>.")
def omitted(r, names, why):
    assert OMITTED[why](r)
    assert not any(r.j[STATISTICS[name]] for name in names.split("; ") if name in STATISTICS)
    assert not ("Bootstrap validation" in names and r.boot)
