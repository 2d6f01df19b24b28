"""What is said because a model has random intercepts, or its rows are a survey's."""

import math

import numpy as np

from .printed import value
from .sentences import fixed, gaps, iff, p_is, same, says
from .sentences_methods import CITE, cited, cites, has
from .sentences_study import singular, unit

# Random intercepts


def levels(r):
    """What one group of each level is called."""
    return [singular(r.groups), *r.random[1:]]


def intercepts(r, outer, inner):
    assert outer == levels(r)[0]
    assert inner == (f", and one for each {r.random[1]} within a {outer}" if r.random[1:] else "")


def the_same(r, name, groups):
    assert (name.lower(), groups) == (r.measure, " and ".join(levels(r)))


def conditional(r):
    return r.conditional and r.predictors


INTERCEPTS = "a random intercept for each ~<, and one for each ~|>"
says(f"It has {INTERCEPTS}.", "summary brief", lambda r: r.random)(intercepts)
says(f"The model had {INTERCEPTS}, taken to be normally distributed.", "manuscript", lambda r: r.random)(intercepts)
says("Its ~s are therefore conditional: they are for the same ~.", "manuscript", conditional)(the_same)
says("<Odds ratio|Probit coefficient>s are for the same ~.", "methods", conditional)(the_same)


@says(
    "Its ~s are for the same ~, and tend to lie further from <0|1> than those averaged over ~.",
    "summary brief",
    conditional,
)
def further_from_null(r, name, groups, null, outer):
    the_same(r, name, groups)
    iff(null == "1", r.ratio)
    assert outer == r.groups


def at_zero(r):
    which = "random intercepts" if r.random[1:] else "a random intercept"
    return f" for {'an' if levels(r)[-1][0] in 'aeiou' else 'a'} {levels(r)[-1]} with {which} of 0"


@says("The equation is< for ~ of 0>.", "coefficients", lambda r: r.conditional)
def equation_at_zero(r, words):
    assert words == at_zero(r)


@says(
    "The report's predictions differ from it: they are the mean probability when a normal value with mean 0 and SD # "
    "is added to z.",
    "coefficients",
    lambda r: r.conditional and any(level.sd for level in r.j.random_effects),
)
def spread(r, sd):
    same(sd, math.hypot(*(level.sd for level in r.j.random_effects)))
    r.tell("spread", value(sd)[0])


def of_groups(r, groups):
    assert groups == r.groups


def linear_mixed(r):
    return r.random and r.linear


for template, where, when in (
    ("The equation gives the mean over ~, without their random intercepts.", "coefficients", linear_mixed),
    ("Both figures count the variation between ~ as unexplained.", "manuscript", linear_mixed),
    ("Predictions averaged over the random intercepts, as they would for new ~.", "manuscript", lambda r: r.random),
):
    says(template, where, when)(of_groups)
fixed("Predictions average over the random intercepts.", "predictions", lambda r: r.conditional)
fixed("Each residual includes its random intercepts.", "assumptions", linear_mixed)
fixed(
    "Cook's distance and the shift in a coefficient are one-step approximations, in the model without random "
    "intercepts.",
    "methods",
    lambda r: r.random and has("influence")(r),
)
fixed(
    "Optimism is the mean gap between a resample's model on that resample and on the data. That model is one Newton "
    "step from the fit, which gives the optimism to first order.",
    "methods",
    lambda r: r.random and has("bootstrap")(r),
)
cited(
    "The model was fitted by maximum likelihood with adaptive Gauss-Hermite quadrature",
    "Pinheiro",
    lambda r: r.conditional,
)
cited(
    "The model was fitted by restricted maximum likelihood, with Satterthwaite's df",
    "Satterthwaite",
    linear_mixed,
)
_TESTS = (
    "at the 95% level. Terms have type II {} tests. All p-values are two-sided, with no correction for multiple "
    "testing. Only complete rows are used."
)
fixed(
    "The model was fitted in logitreport by restricted maximum likelihood, as in R's lmerTest. Effects have Student's "
    f"t intervals and p-values on Satterthwaite's degrees of freedom, {_TESTS.format('F')}",
    "methods",
    linear_mixed,
)


@says(
    "We measured clustering by the SD of the intercepts<, the| and the> intraclass correlation< on the "
    f"latent scale|>< and the median odds ratio [#]|>, and tested it by the likelihood ratio, allowing for a "
    f"variance's lower bound of zero{CITE}.",
    "manuscript",
    lambda r: r.random,
)
def measured(r, joint, latent, ratio, numbers):
    iff(latent, r.binary)
    cites(r, ratio, *(["Merlo"] if r.odds else []))
    cites(r, numbers, "Self")


@says("There was <evidence|no clear evidence> of clustering (<p ~>)@.", "manuscript", lambda r: r.random)
def clustering(r, words, clause, table):
    r.evidence(words, clause, r.j.clustering_test.p_value)
    r.cited(table, "random effects")


def with_limits(r, text, level, name, after=""):
    number, words, limits = gaps("#< _|>< (~)|>", text)
    same(number, level[name])
    assert words.strip() == after
    iff(limits, level[f"{name}_low"] is not None)
    if limits:
        r.limits(limits[2:-1], level[f"{name}_low"], level[f"{name}_high"])


@says(
    "Between ~, the SD of the intercepts was ~< and the median odds ratio ~|>.",
    "manuscript",
    lambda r: r.random,
)
def between(r, which, sd, ratio):
    level = r.j.random_effects[which != r.groups]
    assert which in (r.groups, f"the {len(r.rows[r.random].drop_duplicates())} families within them")
    with_limits(r, sd, level, "sd", unit(r.outcome) if r.linear else "")
    iff(ratio, r.odds)
    if ratio:
        with_limits(r, ratio.removeprefix(" and the median odds ratio "), level, "median_odds_ratio")


@says("The intraclass correlation was ~; with no predictors, it was ~.", "manuscript", lambda r: r.random)
def correlations(r, *texts):
    for text, own in zip(texts, (r.j.random_effects, r.j.empty_model.random_effects), strict=True):
        parts = gaps(f"~ within a {levels(r)[0]} and ~ within a family", text) if r.random[1:] else [text]
        for part, level in zip(parts, own, strict=True):
            with_limits(r, part, level, "icc")


# Surveys


def design(r):
    """Its units and strata, counted in the whole file."""
    data = r.study.data
    strata = data[r.o["survey_strata"]].nunique() if "survey_strata" in r.o else 1
    return len(data[[r.o["survey_strata"], r.o["cluster"]]].drop_duplicates() if "cluster" in r.o else data), strata


def units_in_strata(r, text):
    iff("sampling units" in text, "cluster" in r.o)
    assert "cluster" not in r.o or text == "{} primary sampling units in {} strata".format(*design(r))


says(
    "Estimates are for the survey's population, and intervals allow for <its |the weights alone, as no ><# primary "
    "sampling units in # strata|strata or units were given>.",
    "summary brief",
    lambda r: r.survey,
)(lambda r, lead, text: units_in_strata(r, text))


@says(
    "The design had the weights in “~” and <# primary sampling units in # strata|no strata or clusters>, which gave # "
    "df.",
    "manuscript",
    lambda r: r.survey,
)
def the_design(r, column, text, df):
    assert column == r.o["survey_weights"]
    units_in_strata(r, text)
    same(df, design(r)[0] - design(r)[1])


@says(
    "The ~ analysed were treated as a subpopulation, so that the design stayed whole.",
    "manuscript",
    lambda r: r.survey and len(r.rows) < len(r.original),
)
def subpopulation(r, who):
    assert who == r.unit


@says(
    "The weighted <risk|prevalence|mean> of ~ was #< mm|> (~), with a design effect of #.",
    "manuscript",
    lambda r: r.survey and not r.graded,
)
def weighted_mean(r, word, event, mean, after, limits, effect):
    assert (word, event) == ("mean" if r.linear else r.risk, r.event)
    same(mean, np.average(r.rows[r.j.model.outcome], weights=r.rows[r.o["survey_weights"]]))
    r.limits(limits, r.j.survey.conf_low, r.j.survey.conf_high)
    same(effect, r.j.survey.design_effect)


@says("~ describes the survey's design.", "manuscript", lambda r: r.survey)
def design_table(r, table):
    assert [table] == r.numbers("survey design")


def tests_fit(r):
    return r.j.get("archer_lemeshow") and r.numbers("archer-lemeshow")


cited("Fit was assessed with the Archer-Lemeshow test", "Archer", tests_fit)
cited(
    "Estimates were weighted, and standard errors allowed for the design by Taylor linearization",
    "Binder",
    lambda r: r.survey,
)


@says(
    "The Archer-Lemeshow test <indicated|did not detect> a lack of fit (F = # on # and # df; <p ~>)<, though it does "
    "so too often with groups this sparse|>.",
    "manuscript",
    tests_fit,
)
def lack_of_fit(r, verdict, statistic, above, below, clause, sparse):
    own = r.j.archer_lemeshow
    archer_lemeshow(r, statistic, above, below, clause)
    iff(verdict == "indicated", own.p_value < 0.05)
    iff(sparse, own.p_value < 0.05 and min(x.n * min(x.expected, 1 - x.expected) for x in own.groups) < 5)


fixed("Counts are unweighted, and estimates are weighted.", when=lambda r: r.survey)
fixed("Estimates are weighted.", when=lambda r: r.survey)
fixed("These percentages are weighted.", "classification:accuracy", lambda r: r.survey and r.j.classification)
fixed(
    "The model was fitted in logitreport with the survey's weights, as in R's svyglm. Effects have design-based "
    f"Student's t intervals and p-values, {_TESTS.format('adjusted Wald')}",
    "methods",
    lambda r: r.survey,
)
fixed(
    "Quartiles and standard deviations are weighted. Any knots and cut points of the model are not.",
    "methods",
    lambda r: r.survey and has("sample")(r),
)
fixed(
    "Those of a risk allow for the sampling of the other predictors; those of a marginal effect or a curve do not.",
    "methods",
    lambda r: r.survey and has("risks")(r),
)


@says(
    "The survey is weighted by “~”. It has # <sampling units in # strata|rows, each its own sampling unit, and no "
    "strata>, which gives # degrees of freedom.",
    "sample",
    lambda r: r.survey,
)
def extent(r, column, units, strata, df):
    assert column == r.o["survey_weights"]
    same(units, design(r)[0], strata.split()[3] if "survey_strata" in r.o else "1", design(r)[1])
    same(df, design(r)[0] - design(r)[1])


@says("The ~ analysed are a subpopulation, and their errors come from the whole design.", when=lambda r: r.survey)
def part_of_design(r, count):
    r.counted(count, len(r.rows))


@says(
    "For the <share with the event|mean of the outcome>, the design effect is #, so the sample is as precise as a "
    "simple random one of about #.",
    "sample",
    lambda r: r.survey and not r.graded,
)
def effective_size(r, what, effect, size):
    iff("mean" in what, r.linear)
    same(effect, r.j.survey.design_effect, size, len(r.rows) / r.j.survey.design_effect)


@says("The Archer-Lemeshow test gives F = # on # and # df (<p ~>).", "fit", tests_fit)
def archer_lemeshow(r, statistic, above, below, clause):
    own = r.j.archer_lemeshow
    same(statistic, own.statistic, above, own.df, below, own.residual_df)
    p_is(clause, own.p_value)


fixed("The points are not weighted.", when=lambda r: r.survey and r.linear)
fixed("All of these are weighted.", when=lambda r: r.survey)
fixed("Counts are unweighted, and the shares are weighted.", when=lambda r: r.survey)
fixed("Counts were unweighted, and all other summaries used the survey's weights.", "manuscript", lambda r: r.survey)
