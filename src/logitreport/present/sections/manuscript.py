"""A Methods and a Results paragraph, written from what was run and found."""

from collections.abc import Iterable, Iterator
from importlib.metadata import version

from ... import __version__
from ...document import Block, Heading, Paragraph
from ...findings.finding import tenths
from ...findings.size import is_graded
from ...models.traits import FOR_ONE_PERSON, Trait
from ...phrases import joined, noun, opening
from ...stats.additive import AdditiveInteraction
from ...stats.statistic import maybe
from .. import (
    absolute,
    categories,
    category_text,
    checks,
    described,
    further,
    mixed_text,
    numbers,
    performance,
    pooled,
    results,
    selection,
    shrinkage,
    survey_text,
    transforms,
    trend,
    who,
)
from ..abbreviations import spelt_out
from ..citations import Citations
from ..context import Context
from ..wording import term_noun
from . import elsewhere, marker, transport
from .classification import useful_thresholds
from .interactions import nonlinearity, reri
from .predictions import across
from .validation import resampled

SOURCES = {
    "splines": "Durrleman S, Simon R. Flexible regression models with cubic splines. Stat Med 1989;8:551–61.",
    "knol": (
        "Knol MJ, VanderWeele TJ. Recommendations for presenting analyses of effect modification and interaction. "
        "Int J Epidemiol 2012;41:514–20."
    ),
    "muller": (
        "Muller CJ, MacLehose RF. Estimating predicted probabilities from logistic regression: different methods "
        "correspond to different target populations. Int J Epidemiol 2014;43:962–70."
    ),
    "delong": (
        "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
        "operating characteristic curves: a nonparametric approach. Biometrics 1988;44:837–45."
    ),
    "hosmer": (
        "Hosmer DW, Lemeshow S. Goodness of fit tests for the multiple logistic regression model. Commun Stat Theory "
        "Methods 1980;9:1043–69."
    ),
    "vickers": (
        "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. Med Decis "
        "Making 2006;26:565–74."
    ),
    "harrell": (
        "Harrell FE, Lee KL, Mark DB. Multivariable prognostic models: issues in developing models, evaluating "
        "assumptions and adequacy, and measuring and reducing errors. Stat Med 1996;15:361–87."
    ),
}


class _Citations(Citations):
    def __call__(self, *keys: str) -> str:
        return self.of([SOURCES[key] for key in keys])


def paragraphs(c: Context) -> Iterator[Block]:
    unlabelled = [p.name for p in c.predictors if p.label == p.name and " " not in p.name and not c.options.labels]
    if not c.words.event_noun or unlabelled:
        yield Paragraph(
            "To have this text name things in your own words, give the options labels and rows_are.", small=True
        )
    for title, blocks in manuscript_text(c).items():
        yield Heading(title)
        yield from blocks


def manuscript_text(c: Context) -> dict[str, list[Paragraph]]:
    cite, told = _Citations(), _paragraphs(*_results(c))
    opened = [*_model(c, cite), *_sample(c), *described.methods(c, cite)]
    methods = _paragraphs(opened, list(pooled.methods(c, cite)), *_inference_and_checks(c, cite))
    texts = spelt_out([*methods, *told])
    sources = [Paragraph(f"[{place}] {source}", small=True) for place, source in enumerate(cite.sources, 1)]
    parts = {
        "Statistical methods": map(Paragraph, texts[: len(methods)]),
        "Results": map(Paragraph, texts[len(methods) :]),
        "References": sources,
    }
    return {title: list(blocks) for title, blocks in parts.items() if blocks}


def _inference_and_checks(c: Context, cite: _Citations) -> list[list[str]]:
    """Further analyses that were asked for get a paragraph of their own."""
    parts = [list(part(c, cite)) for part in (_inference, further.methods, _checks)]
    asked = c.options.adjust or c.options.subgroups or c.options.sensitivity
    return parts if asked else [[sentence for part in parts for sentence in part]]


def _paragraphs(*groups: Iterable[str]) -> list[str]:
    return [text for sentences in groups if (text := " ".join(filter(None, sentences)))]


def _purpose(c: Context) -> str:
    options, exposure, title = c.options, c.analysis.study.exposure, c.fit.family.model
    candidates, event = c.analysis.study.candidates.blueprint.predictors, c.words.event
    others = joined((noun(p.label) for p in candidates if p != exposure or options.chosen_aim == "prediction"), most=25)
    if not candidates:
        return f"We used {title} with no predictors."
    among = "the candidate predictors " if options.select or options.penalty == "lasso" else ""
    if options.chosen_aim == "prediction":
        return f"We used {title} to develop a model that predicts {event} from {among}{others}."
    if exposure is None:
        return f"We used {title} to relate {event} to {among}{others}."
    role = "with {} as candidate adjusters" if options.select else "adjusting for {}"
    adjusting = f", {role.format(others)}" if others else ""
    if options.randomized:
        return f"We used {title} to compare {event} between the randomized arms{adjusting}."
    return f"We used {title} to estimate the association of {noun(exposure.label)} with {event}{adjusting}."


def _model(c: Context, cite: _Citations) -> Iterator[str]:
    candidates = c.analysis.study.candidates.blueprint.unnested
    if not c.words.event_noun or c.options.trials or not c.predictors or c.has(Trait.CATEGORIES):
        yield f"The outcome was {who.outcome(c)}."
    yield _purpose(c)
    for predictor in candidates.predictors:
        if form := transforms.described(candidates, predictor):
            yield form + (f"{cite('splines')}." if "restricted" in predictor.definition else ".")
    if joint := [term for term in candidates.terms if len(term.predictors) > 1 and candidates.is_product(term)]:
        whose = "candidates" if c.options.select else "model"
        yield (
            f"The {whose} included the interaction term{'s' if len(joint) > 1 else ''} {joined(map(term_noun, joint))}."
        )
    if candidates.offset:
        yield f"The model had {noun(candidates.offset.label)} as an offset."
    yield from mixed_text.methods(c)


def _sample(c: Context) -> Iterator[str]:
    options, account = c.options, c.fit.sample.account
    if criteria := who.criteria(c):
        yield f"We included {c.unit[1]} only if {criteria}."
    if account.weights:
        yield "Each row of the data was counted as many times as its frequency."
    if account.excluded.get(pooled.MISSING) and not c.fit.imputations:
        yield f"We excluded {c.unit[1]} with a missing value in any of these variables (complete-case analysis)."
    if options.holdout:
        how = f"of the {c.group_unit[1]}" if c.has(Trait.CLUSTERED) else "of the sample"
        yield (
            f"A random {100 * options.holdout:.3g}% {how}, stratified by outcome, was set aside for validation, and "
            "the model was developed on the rest."
        )
    if options.select:
        how = "univariable screening" if selection.is_univariable(c) else "backward elimination"
        yield (
            f"Terms were chosen by {how}, {selection.rule(c)}; the reported intervals and p-values do not allow for "
            "this selection."
        )
        if selection.gains_rows(c) and (selection.is_univariable(c) or "screening" in c.covered):
            outside = " outside the holdout sample" if options.holdout else ""
            yield (
                f"To screen a candidate, we used all {c.unit[1]}{outside} that had it and the outcome, whatever else "
                "they lacked."
            )


def _inference(c: Context, cite: _Citations) -> Iterator[str]:
    fit, words = c.fit, c.words
    if c.options.penalty:
        yield from shrinkage.methods(c, cite)
        return
    for sentence in (*fit.family.kind.sentences, *c.method.manuscript):
        yield f"{sentence.text.replace('within clusters', f'within {c.group_unit[1]}')}{cite.of(sentence.sources)}."
    yield from survey_text.methods(c)
    yield from mixed_text.measures(c, cite)
    if not c.predictors:
        return
    kind = f"{c.method.limits} " if c.method.limits else ""
    crude = "crude and adjusted " if len(c.predictors) > 1 and c.analysis.crude_fits else ""
    yield (
        f"We report {crude}{words.effect}s with {100 * c.options.confidence:g}% {kind}CIs and two-sided p-values, and "
        f"tested whole terms with {c.method.test} tests{' across all categories' * words.by_category}."
    )
    if c.has(Trait.ORDERED):
        yield f"A {words.effect} above 1 means higher odds of being in a higher category."
    elif c.has(Trait.NOMINAL):
        yield categories.meaning(words)
    yield from trend.methods(c)
    if _additive(c):
        yield f"Interaction on the additive scale was measured by the RERI{cite('knol')}."
    if "standardized-risks" in c.covered and c.has(Trait.BINARY, Trait.POPULATION) and c.risks:
        but = ", which fails for a predictor that separates the outcomes" if fit.separation else ""
        yield (
            f"{opening(words.risk)}s and their differences and ratios were obtained by marginal standardization"
            f"{cite('muller')}, with intervals by the delta method{but}."
        )
    if category_text.standardized(c):
        yield (
            "The categories' probabilities and their differences were obtained by marginal standardization"
            f"{cite('muller')}, with intervals by the delta method."
        )
    if fit.family.case_control:
        yield "Because sampling depended on the outcome, we did not estimate absolute risks."


def _additive(c: Context) -> list[AdditiveInteraction]:
    exposure = c.analysis.study.exposure
    every = (maybe(lambda: c.analysis.additive_interactions) or ()) if "additive" in c.covered else ()
    return [f for f in every if not numbers.absent(f.reri) and (exposure is None or exposure.name == f.first)]


def _assumptions(c: Context) -> list[checks.Check]:
    possible = checks.ASSUMPTIONS if c.has(Trait.INFERENCE) else ()
    return [check for check in possible if check.part in c.covered and check.result(c)]


def _checks(c: Context, cite: _Citations) -> Iterator[str]:
    analysis = c.analysis
    if made := [check.method for check in _assumptions(c)]:
        yield f"We checked {joined(made)}."
        parts = {check.part for check in _assumptions(c)}
        tested = "linearity" in parts or ("residuals" in parts and checks.tests_spread(c))
        yield from pooled.checks(c, averaged=bool(parts - {"linearity"}), tested=tested)
    if performance.discriminates(c):
        yield (
            f"Discrimination was measured by the AUC, with its interval by {performance.auc_method(c)}{cite('delong')}."
        )
        if c.fit.imputations:
            yield "It was pooled by Rubin's rules, without transformation."
    if c.fit.imputations and c.has(Trait.CONTINUOUS) and performance.internal(c):
        yield "R² was pooled on Fisher's z scale."
    if checks.hosmer_lemeshow(c):
        yield f"Fit was assessed{pooled.aside(c, 'in each imputation')} with the Hosmer-Lemeshow test{cite('hosmer')}."
    yield from survey_text.fit_method(c, cite)
    yield from category_text.methods(c, cite)
    if "bootstrap" in c.covered and (boot := maybe(lambda: analysis.bootstrap)):
        detail = resampled(c) + (", taking one Newton step in each" if c.has(Trait.RANDOM) else "")
        sources = [SOURCES["harrell"], *([survey_text.RAO] if c.has(Trait.SURVEY) else [])]
        detail += f", of which {boot.used:,} could be fitted" if boot.used < boot.resamples else ""
        detail += ", repeating the selection in each" if c.options.select else shrinkage.repeated(c)
        yield (
            f"Performance was corrected for optimism with {boot.resamples:,} bootstrap resamples{detail}"
            f"{cite.of(sources)}."
        )
        yield selection.resampled_rows(c)
        if c.options.penalty and not numbers.absent(boot.calibration_slope):
            yield "The corrected calibration slope was the median over the resamples."
        if c.fit.imputations:
            yield "The resamples were shared among the imputed data sets, and imputation was not repeated within them."
    yield from shrinkage.stability_methods(c, cite)
    if analysis.external:
        same = ", with the same inclusion criteria" if c.options.subset else ""
        yield f"The model was then applied, unchanged, to an external data set{same}."
        if c.fit.imputations:
            yield "No value was imputed in those data."
    if analysis.unseen:
        level = ", and by the calibration intercept with the slope held at 1" if c.has(Trait.POPULATION) else ""
        yield f"Calibration in new data was measured by the calibration slope{level}."
    yield from elsewhere.methods(c, cite)
    yield from transport.methods(c, cite)
    yield from marker.methods(c, cite)
    if _benefit(c):
        yield f"Net benefit was assessed by decision curve analysis{cite('vickers')}."
    library = f" with statsmodels {version('statsmodels')}" if c.fit.fitted_by == "statsmodels" else ""
    yield f"Analyses used logitreport {__version__}{library} in Python."


def _benefit(c: Context) -> str:
    """On the sternest data that the report has a decision curve for."""
    if not c.has(Trait.BINARY, *FOR_ONE_PERSON) or not c.fit.slopes:
        return ""
    if "new-decision-curve" in c.covered and c.analysis.unseen:
        where, tested = c.analysis.unseen[0]
        curve, name = tested.decision_curve, f"{performance.name_of(where)} decision curve"
    elif "decision-curve" in c.covered:
        where, curve, name = performance.own_data(c), c.analysis.decision_curve, "decision curve"
    else:
        return ""
    span = useful_thresholds(curve)
    how = f"for thresholds from about {span}" if span else "at no threshold"
    return f"In {where}, the model had more net benefit than acting on everyone or on no one {how}{c.cite(name)}."


def _per_parameter(c: Context) -> str:
    value = numbers.fixed(tenths(c.analysis.events_per_variable.value), 1)
    if is_graded(c.fit):
        return f"an effective sample size of {value}"
    return f"{value} {f'{c.unit[1]} in the rarest category' if c.has(Trait.CATEGORIES) else 'events'}"


def _cautions(c: Context) -> Iterator[str]:
    for finding in c.findings:
        if finding.code == "few-events":
            yield f"With {_per_parameter(c)} per parameter, the estimates should be interpreted with caution."
        elif finding.code == "few-clusters":
            yield f"With only {c.counted(c.analysis.groups.count, c.group_unit)}, the intervals may be too narrow."
        elif finding.code == "few-groups":
            yield f"With only {c.counted(c.analysis.groups.count, c.group_unit)}, their variance is poorly estimated."
        elif finding.code in ("aliased", "poor-overlap"):
            yield opening(finding.message)


def _effects(c: Context) -> Iterator[str]:
    exposure, steps = c.analysis.study.exposure, c.analysis.study.steps
    if c.options.penalty:
        yield from shrinkage.results(c)
        return
    if where := c.where("screening"):
        yield f"{where} gives the crude {c.words.effect} of every candidate."
    if steps:
        yield f"{selection.outcome(c, 'elimination')}{c.cite('selection')}."
    if c.predictors and (where := c.where("effects", "forest")):
        yield f"The {c.words.effect}s are shown in {where}."
    if where := c.where("crude effects"):
        yield f"{where} gives the crude ones."
    if c.options.chosen_aim == "prediction" and c.predictors:
        yield from results.beside_complete_cases(c)
        return
    yield from results.main_results(c)
    if c.strata and (where := c.where("strata")):
        yield f"{where} gives the estimates within strata."
    yield from (nonlinearity(c, p, c.cite("effect curves")) for p in c.analysis.focus if p.curved)
    yield from (reri(c, pair, c.cite("additive")) for pair in _additive(c))
    if c.has(Trait.CATEGORIES):
        yield from category_text.probabilities(c)
    elif "standardized-risks" in c.covered:
        yield from absolute.sentences(c)
        if not exposure and (where := c.where("risks")):
            yield f"{where} gives the standardized {c.words.risk} at each level of the categorical predictors."
    if exposure and not exposure.levels and "s-curves" in c.covered and c.has(Trait.POPULATION):
        yield across(c, exposure, c.cite("s-curves"))
    yield from results.adjusters_trends(c)
    yield from results.beside_complete_cases(c)


def _performance(c: Context) -> Iterator[str]:
    yield from performance.validations(c, failed=False)
    yield from performance.internal(c)
    yield shrinkage.instability(c)
    yield from transport.results(c)
    yield from marker.results(c)
    yield _benefit(c)
    yield from elsewhere.results(c)


def _results(c: Context) -> list[list[str]]:
    """A failed validation comes first, and for prediction all of the performance comes before the effects."""
    sample = [
        *who.left_out(c),
        *who.analysed(c),
        *pooled.amounts(c),
        *described.results(c),
        *survey_text.beside_design(c),
        *who.beside_excluded(c),
    ]
    opened = [sample, performance.validations(c, failed=True)]
    predicts = c.options.chosen_aim == "prediction"
    effects = (_effects, mixed_text.results, further.results)
    order = (_performance, *effects) if predicts and not c.options.penalty else (*effects, _performance)
    middle = [list(part(c)) for part in order]
    checked = [
        *category_text.checks(c),
        checks.hosmer_lemeshow(c),
        survey_text.fit_result(c),
        *(check.result(c) for check in _assumptions(c)),
        *_cautions(c),
    ]
    return [*opened, *middle, checked]
