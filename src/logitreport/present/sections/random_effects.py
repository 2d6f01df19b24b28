"""How far a mixed model's groups differ, and what its effects compare."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from ...document import Block, Figure, Paragraph, Row, Table
from ...errors import NotApplicable
from ...findings.design import ENOUGH_CLUSTERS
from ...models.traits import Trait
from ...phrases import opening
from ...stats.random_effects import ClusteringTest, Level
from ...stats.statistic import maybe
from .. import effect_rows, mixed_text, numbers, pooled
from ..context import Context
from ..plots.canvas import Painter, panels
from ..plots.groups import MAX_GROUPS, evenly_ranked, paint_effects
from ..random_effects import Printed, icc_text, ratio_text, residual_text, sd_text
from ..units import clustering

_LATENT = {"logistic": "π²/3", "probit": "1", "cloglog": "π²/6"}


def variation(c: Context) -> Iterator[Block]:
    if not c.has(Trait.RANDOM):
        return
    yield Paragraph(" ".join([*_correlations(c), *_median_odds_ratios(c), _verdict(c)]))
    models = {"This model": (c.analysis.random_effects, c.analysis.clustering_test)}
    if c.predictors and (empty := maybe(lambda: c.analysis.empty_model)):
        models["With no predictors"] = (empty.random_effects, empty.clustering_test)
    levels, tests = zip(*models.values(), strict=True)
    yield Table(
        name="random effects",
        caption=f"Random intercepts of the model for {c.words.named_event}",
        header=("Measure", *models),
        rows=(*_level_rows(c, levels), *_test_rows(tests)),
        note=" ".join(_notes(c, len(models) > 1)),
    )


def _correlations(c: Context) -> Iterator[str]:
    outer, *inner = mixed_text.units(c)
    iccs = [icc_text(c, level)[0] for level in c.analysis.random_effects]
    further = f", and each {inner[0][0]} a further one" if inner else ""
    yield f"The model gives each {outer[0]} an intercept{further}."
    varying = "the underlying tendency to the outcome" if c.has(Trait.BINARY) else c.words.event
    left = ", after allowing for the predictors" if c.predictors else ""
    yield (
        f"The intraclass correlation, {iccs[0]}, is the share of the variance in {varying} that lies between "
        f"{outer[1]}{left}."
    )
    if inner:
        yield f"With the variance between {inner[0][1]} added, that share is {iccs[1]}."


def _median_odds_ratios(c: Context) -> Iterator[str]:
    """The first that is stated is also explained."""
    units, alike = mixed_text.units(c), " with the same predictors" if c.predictors else ""
    pairs = [f"two {units[0][1]}", f"two {units[-1][1]} of one {units[0][0]}"]
    varying = [(pair, level) for pair, level in zip(pairs, c.analysis.random_effects, strict=False) if level.sd]
    for place, (pair, level) in enumerate(varying if c.has(Trait.ODDS) else ()):
        ratio = ratio_text(c, level)[0]
        if place:
            yield f"For {pair}, it is {ratio}."
        else:
            yield (
                f"If {pair}{alike} are picked at random, the higher odds are over {ratio} times the lower in half of "
                "such pairs. That is the median odds ratio."
            )


def _verdict(c: Context) -> str:
    p_value = c.analysis.clustering_test.p_value
    shown = f"({numbers.p_clause(p_value)}{pooled.aside(c, 'in the imputation that shows it least')})"
    if c.is_clear(p_value):
        return f"There is evidence of clustering {shown}."
    return f"There is no clear evidence of clustering {shown}, which does not rule it out."


def _sizes(level: Level) -> str:
    if level.smallest == level.largest:
        return numbers.count(level.largest)
    return numbers.interval(numbers.value(level.median), numbers.count(level.smallest), numbers.count(level.largest))


def _level_rows(c: Context, models: Sequence[list[Level]]) -> Iterator[Row]:
    measures: dict[str, Callable[[Context, Level], Printed]] = {
        "SD of the intercepts": sd_text,
        "Intraclass correlation": icc_text,
        **({"Median odds ratio": ratio_text} if c.has(Trait.ODDS) else {}),
    }
    units = mixed_text.units(c)
    headings = [units[0][1], f"{units[-1][1]} within {units[0][1]}"]
    for heading, own in zip(headings, zip(*models, strict=True), strict=False):
        yield Row((opening(heading),), "heading")
        yield Row(("Number", *(numbers.count(level.groups) for level in own)), "level")
        spread = "" if own[0].smallest == own[0].largest else ", median (range)"
        yield Row((f"{opening(c.unit[1])} in each{spread}", *map(_sizes, own)), "level")
        for name, text in measures.items():
            printed = [text(c, level) for level in own]
            limits = f" ({c.words.ci})" if any(numbers.NONE not in each for each in printed) else ""
            yield Row((name + limits, *(numbers.interval(*each) for each in printed)), "level")
    if c.has(Trait.CONTINUOUS):
        yield Row((f"SD within {units[-1][1]}", *(residual_text(c, levels[0]) for levels in models)))


def _test_rows(tests: Sequence[ClusteringTest]) -> Iterator[Row]:
    yield Row(("Test against no clustering",), "heading")
    yield Row(("Likelihood ratio", *(numbers.fixed(test.statistic) for test in tests)), "level")
    yield Row(("p", *(numbers.p_value(test.p_value) for test in tests)), "level")


def _notes(c: Context, beside_empty: bool) -> Iterator[str]:
    units, levels, scale = mixed_text.units(c), c.analysis.random_effects, c.fit.family.measure.scale
    yield "SD, standard deviation; CI, confidence interval."
    if c.has(Trait.BINARY):
        latent = _LATENT[c.fit.family.kind.name]
        yield (
            f"SDs are on the {scale} scale, and the intraclass correlation takes the variance within "
            f"{units[-1][1]} as {latent}."
        )
        if beside_empty:
            yield f"Since that is fixed, a predictor that varies within {units[-1][1]} can raise an SD."
    else:
        yield "SDs are in the units of the outcome."
    if units[1:]:
        yield f"The intraclass correlation of {units[1][1]} includes the variance between {units[0][1]}."
        if c.has(Trait.ODDS):
            yield "Each median odds ratio is of one level's intercepts, with the other's held equal."
    if c.fit.imputations:
        yield "This model's SDs are pooled by Rubin's rules, and its test is the weakest of any imputation."
        if any(level.zeros for level in levels):
            yield "An SD that is 0 in some imputation has no interval."
    if beside_empty or not c.fit.imputations:
        yield (
            f"{'With no predictors, intervals' if c.fit.imputations else 'Intervals'} are from the profile "
            "likelihood, or Wald's on the log scale where an SD is over ten standard errors from 0."
        )
    if units[1:]:
        yield "As a variance cannot be negative, p is half that of χ² on 1 df plus a quarter of that on 2 df."
        yield "This is conservative."
    else:
        yield "As a variance cannot be negative, p is half that of χ² on 1 df."
    if c.analysis.clustering_test.statistic == 0:
        yield "A likelihood ratio of 0 has a p of 1."


def averaged(c: Context) -> Iterator[Block]:
    if not c.has(Trait.RANDOM) or not c.predictors:
        return
    words, exposure, count = c.words, c.analysis.study.exposure, c.analysis.random_effects[0].groups
    yield Paragraph(" ".join(_compared(c)))
    others = {id(row): other for row, other in zip(c.effects, c.analysis.averaged_effects, strict=True)}
    shown = [row for row in c.effects if exposure is None or exposure in words.terms[row.term]]
    rows = []
    for line in effect_rows.labelled(words, shown, exposure):
        pair = (line.row, line.row and others[id(line.row)])
        rows.append(Row((line.label, *(effect_rows.cells(words, row)[0] for row in pair)), line.role))
    note = (
        f"Both models have the same predictors and {c.unit[1]}. The second has no random intercepts, and its standard "
        f"errors are robust to {clustering(c.group_unit)}."
    )
    if count < ENOUGH_CLUSTERS:
        note += f" With only {c.counted(count, c.group_unit)}, its intervals may be too narrow."
    yield Table(
        name="population-averaged",
        caption=f"Conditional and population-averaged {words.effect}s for {words.named_event}",
        header=("Predictor", *[f"{words.short} ({words.ci})"] * 2),
        spans=(("", 1), ("Conditional (this model)", 1), ("Population-averaged", 1)),
        rows=tuple(rows),
        note=note,
    )


def _compared(c: Context) -> Iterator[str]:
    units, effects = mixed_text.units(c), f"{c.words.effect}s"
    yield (
        f"This model's {effects} are conditional: they compare {c.unit[1]} within one {units[-1][0]}, or in "
        f"{units[-1][1]} with the same intercept{'s' if units[1:] else ''}."
    )
    yield (
        f"The option 'cluster' gives population-averaged {effects} instead, which compare {c.unit[1]} across all "
        f"{units[0][1]}, whatever their intercepts."
    )
    if c.has(Trait.BINARY):
        yield (
            f"Those tend to lie nearer to {c.words.null}, and more so the more the intercepts vary. The two answer "
            "different questions, so a paper should say which it reports."
        )
    else:
        yield (
            "For a continuous outcome the two should be close. If they are not, a predictor may act differently "
            f"within {units[0][1]} and between them."
        )


def effects_painter(c: Context) -> Painter:
    effects = c.analysis.group_effects
    unit = f" ({c.words.outcome_unit})" if c.has(Trait.CONTINUOUS) and c.words.outcome_unit else ""
    labels = (f"{opening(c.group_unit[1])}, in rank order", f"Effect on the {c.fit.family.measure.scale}{unit}")
    if not c.fit.equation.sds[0]:
        raise NotApplicable(f"the variance between {c.group_unit[1]} is estimated as zero, and so is each one's effect")
    return partial(paint_effects, effects=evenly_ranked(effects), labels=labels)


def effects(c: Context) -> Iterator[Block]:
    if not c.has(Trait.RANDOM):
        return
    painter, count = effects_painter(c), len(c.analysis.group_effects)
    caption = (
        f"The effects of the {c.counted(count, c.group_unit)}: how far each one's intercept lies from the average, "
        f"with a {100 * c.options.confidence:g}% interval. Each is shrunk towards 0, the more so the less the data "
        "say. The ranks are uncertain, and the intervals take the model's estimates as known."
    )
    if count > MAX_GROUPS:
        caption += f" Of these, {MAX_GROUPS} are shown, at evenly spaced ranks from the first to the last."
    caption += pooled.aside(c, "Effects are pooled over the imputations.")
    yield Figure("group effects", caption, partial(panels, [painter], wide=True))
