"""The coefficients as SPSS lays them out, the tests of terms, and the equation."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from ...document import Block, Paragraph, Row, Table
from ...formula.blueprint import Parameter, Predictor
from ...formula.expression import evaluate
from ...models.traits import FOR_ONE_PERSON, Trait
from ...phrases import joined, level_text, noun, opening, state, with_article
from .. import by_category, mixed_text, numbers, pooled
from ..context import Context
from ..wording import Wording, multiple_of, step_of


def _origin(predictor: Predictor) -> str:
    """Where a predictor's columns are zero."""
    if not predictor.numeric:
        return state(predictor, numbers.value(predictor.shown(predictor.reference)), "is")
    if (predictor.curved and predictor.origin is None) or predictor.definition:
        return f"the terms of {noun(predictor.label)} are 0"
    if predictor.origin is None and predictor.step_label:
        return f"{noun(predictor.step_label)} is 0"
    return state(predictor, numbers.value(predictor.origin or 0), "is")


def _never_zero(predictor: Predictor) -> bool:
    """Whether the data lie wholly to one side of where a slope's column is zero."""
    if not predictor.span or predictor.curved:
        return False
    values = evaluate(predictor.step or predictor.expression, {predictor.expression: np.array(predictor.span)})
    return (
        bool(values.min() > 0 or values.max() < 0)
        if predictor.step
        else not values.min() <= (predictor.origin or 0) <= values.max()
    )


def name_of(words: Wording, parameter: Parameter) -> str:
    blueprint, own = words.equation.blueprint, set(parameter.predictors)
    others = {
        p: None for term in blueprint.terms if own and own < term.names for p in term.predictors if p.name not in own
    }
    return words.parameter(parameter)[0] + (f", when {' and '.join(map(_origin, others))}" if others else "")


def _is_bare_level(words: Wording, parameter: Parameter) -> bool:
    """Whether exp(B) would be a prediction, from a model that makes none."""
    family, blueprint = words.equation.family, words.equation.blueprint
    if family.has(Trait.CATEGORIES):
        return not parameter.pieces
    if not family.has(Trait.FITTED) or family.has(Trait.PREDICTS):
        return False
    own = [each for each in blueprint.parameters if each.predictors == parameter.predictors]
    return not parameter.pieces or len(own) == math.prod(len(words.predictor(n).levels) for n in parameter.predictors)


def _df(words: Wording, row: Any) -> str:
    return pooled.degrees(row.t_df) if hasattr(row, "t_df") else numbers.count(words.equation.df)


def _cells(words: Wording, parameter: Parameter, row: Any, tangled: bool, decimals: int) -> tuple[str, ...]:
    """A coefficient that is `tangled` with a dropped column, or part of a curve, has no odds ratio of its own."""
    name, multiple = words.parameter(parameter)
    values = multiple * row.estimate, multiple * row.std_error
    legible = numbers.places(values[1], 2) <= 6
    b, se = (numbers.fixed(x, decimals) if legible else numbers.significant(x) for x in values)
    test = (numbers.fixed(row.wald), "1") if not words.equation.uses_t else (numbers.fixed(row.t), _df(words, row))
    estimate, low, high = numbers.triple(
        words.values(row, multiple), words.shown_decimals if words.is_ratio else decimals, words.is_ratio
    )
    effect = (estimate, f"{low} to {high}") if words.is_ratio else (f"{low} to {high}",)
    in_curve = any(words.predictor(name).curved for name in parameter.predictors)
    if words.is_ratio and (tangled or in_curve or _is_bare_level(words, parameter)):
        effect = ("", "")
    name = f"{name} †" if tangled else name_of(words, parameter)
    return (name, b, se, *test, numbers.p_value(row.p_value), *effect)


def _under_categories(c: Context, rows: list[Row]) -> list[Row]:
    """The rows of each of a multinomial model's categories in turn, under a divider that names it."""
    if not c.has(Trait.NOMINAL):
        return rows
    size = len(c.fit.blueprint.parameters)
    return [
        row
        for place, outcome in enumerate(c.fit.equation.outcomes)
        for row in (Row((by_category.against(c.words, outcome),), "divider"), *rows[place * size : (place + 1) * size])
    ]


def _thresholds(c: Context, decimals: int) -> Iterator[Row]:
    yield Row(("Thresholds",), "divider")
    for own in c.analysis.thresholds.itertuples():
        cells = (numbers.fixed(x, decimals) for x in (own.estimate, own.std_error))
        yield Row((f"Between {level_text(own.below)} and {level_text(own.above)}", *cells))


def table(c: Context) -> Iterator[Block]:
    words, blueprint, with_t = c.words, c.fit.blueprint, c.fit.equation.uses_t
    tangled = np.any([alias.weights for alias in blueprint.aliases] or np.zeros((1, len(blueprint.parameters))), axis=0)
    first = c.fit.equation.layout.shared  # an ordinal model's intercepts are its thresholds
    parameters, outcomes = blueprint.parameters[first:], len(words.equation.outcomes)
    listed = zip(
        parameters * outcomes, c.analysis.coefficients.itertuples(), [*tangled[first:]] * outcomes, strict=True
    )
    errors = c.analysis.coefficients["std_error"] * ([words.parameter(each)[1] for each in parameters] * outcomes)
    usual = numbers.column_decimals(errors, least=3 if words.is_ratio else 1)
    decimals = usual if words.decimals is None else words.decimals + 1
    rows = _under_categories(c, [Row(_cells(words, *each, decimals)) for each in listed])
    if c.has(Trait.ORDERED):
        rows += _thresholds(c, decimals)
    yield Paragraph(_reading(c))
    header = (
        "Term",
        "B",
        "SE",
        "t" if with_t else "Wald χ²",
        "df",
        "p",
        *([words.short] if words.is_ratio else []),
        words.ci,
    )
    note = f"{opening(c.method.intervals)}."
    note += pooled.aside(c, "Each df is Barnard and Rubin's.")
    if c.fit.profile:
        note += " So p is not that of the Wald χ²."
    if words.is_ratio:
        odds = c.has(Trait.ODDS) and not c.has(Trait.CATEGORIES)
        note += f" {words.short} is exp(B)" + (
            f"; for the intercept it is the odds{mixed_text.at_zero(c)}" if blueprint.intercept and odds else ""
        )
        if blueprint.unnested is blueprint and any(len(term.predictors) > 1 for term in blueprint.terms):
            note += f"; for a product it is a ratio of {words.short}s"
        note += "."
        if odds and c.has(Trait.FITTED) and not blueprint.intercept:
            note += " With no intercept, it is the odds for a factor that has a row for every level."
    note = " ".join([note, *by_category.note(words)])
    if c.has(Trait.ORDERED):
        note += " The log odds of being below a threshold are its B minus the sum of the predictors' terms."
    if blueprint.unnested is not blueprint and any(len(term.predictors) > 1 for term in blueprint.terms):
        note += " Where a product has a row for every level of a factor, each row holds within that level."
    if any(p.curved for p in c.predictors):
        note += " The terms of a curve mean little one by one; see the section on nonlinear effects."
    if tangled.any():
        note += " † This coefficient also stands in for a column that was dropped, so it cannot be read alone."
    yield Table(
        name="coefficients",
        caption=f"Coefficients of the model for {words.named_event}",
        header=header,
        rows=tuple(rows),
        note=note,
    )


def _reading_of_categories(c: Context) -> str:
    if c.has(Trait.ORDERED):
        return (
            "A predictor's B is a difference in the log odds of a higher category. A threshold is the log odds of "
            "being below it when every term is 0."
        )
    intercept = "An intercept is those log odds when every other term is 0."
    if c.fit.family.case_control:
        intercept = (
            "The intercepts reflect how many were sampled in each category, and have no meaning outside this study."
        )
    return (
        f"A predictor's B is a difference in the log odds of that category rather than “{by_category.base(c.words)}”. "
        f"{intercept}"
    )


def _reading(c: Context) -> str:
    words, blueprint, sentences = c.words, c.fit.blueprint, []
    if c.has(Trait.CATEGORIES):
        return _reading_of_categories(c)
    estimates, scale = c.fit.equation.coefficients, c.fit.family.measure.scale
    unit = f" {words.outcome_unit}".rstrip() if c.has(Trait.CONTINUOUS) else ""
    of = f"mean {words.event}" if c.has(Trait.CONTINUOUS) else f"{scale} of {words.event}"
    if blueprint.intercept and c.has(*FOR_ONE_PERSON):
        zeros = [*map(_origin, blueprint.predictors), *(["the offset is 0"] if blueprint.offset else [])]
        where = "" if not zeros else f" when {joined(zeros)}" if len(zeros) <= 6 else " when every other term is 0"
        beyond = any(map(_never_zero, blueprint.predictors))
        at_zero = {p.expression: p.reference if not p.numeric else p.origin or 0.0 for p in blueprint.inputs}
        beyond |= bool(blueprint.unsupported((1, at_zero)).any())
        sentences.append(
            f"The intercept, {numbers.significant(estimates[0], 4)}{unit}, is the {of}{mixed_text.at_zero(c)}{where}"
            + (", which lies outside the data." if beyond else ".")
        )
    elif blueprint.intercept and c.fit.family.case_control:
        sentences.append(
            "The intercept reflects how many cases and controls were sampled, and has no meaning outside this study."
        )
    slopes = [
        (t.predictors[0], t.columns[0])
        for t in blueprint.terms
        if len(t.predictors) == 1 and t.predictors[0].step is not None and not blueprint.relatives(t)
    ]
    for predictor, place in slopes[:1]:
        name, amount = step_of(predictor)
        sentences.append(
            f"For each additional {amount} of {noun(name)}, the {of} differs by B = "
            f"{numbers.significant(multiple_of(predictor) * estimates[place])}{unit}."
        )
    return " ".join(sentences or [f"Each B is a difference in the {of}."])


def tests(c: Context) -> Iterator[Block]:
    tested = c.analysis.term_tests
    in_anova = c.has(Trait.CONTINUOUS, Trait.INDEPENDENT) and not c.fit.imputations
    if len(tested) and not in_anova:
        rows = (
            Row((t.label, numbers.fixed(t.statistic), pooled.test_df(c, t), numbers.p_value(t.p_value)))
            for t in tested.itertuples()
        )
        header = ("Term", c.words.statistic, "df", "p")
        note = "Type II: each term is tested after all the others, except the interactions that contain it."
        if c.has(Trait.NOMINAL):
            note += " Each test is across all categories."
        if c.fit.imputations:
            note += " F is the statistic D1."
        elif (
            c.has(Trait.LIKELIHOOD, Trait.INDEPENDENT)
            and not c.fit.profile
            and (not c.has(Trait.NOMINAL) or 1 in set(tested["df"]))
        ):
            note += " On 1 df, p can differ a little from the Wald p that goes with an interval."
        yield Table(
            name="term tests",
            caption=f"{opening(c.method.test)} test of each term",
            header=header,
            rows=tuple(rows),
            note=note,
        )


def clusters(c: Context) -> Iterator[Block]:
    if not c.has(Trait.CLUSTERED) or c.has(Trait.RANDOM):
        return
    groups = c.analysis.groups
    assert groups.errors is not None
    ratios = groups.errors["ratio"]
    sizes = f"{groups.smallest:,} to {c.counted(groups.largest)} (median {numbers.value(groups.median)})"
    sizes = f"{c.counted(groups.largest)} each" if groups.smallest == groups.largest else sizes
    text = f"There are {c.counted(groups.count, c.group_unit)} with {sizes}. "
    if groups.correlation is not None:
        text += (
            f"The working correlation within {with_article(c.group_unit[0])} is "
            f"{numbers.fixed(groups.correlation, 3)}{pooled.aside(c, 'on average over the imputations')}. "
        )
    if not len(ratios):  # an ordinal model with only thresholds
        yield Paragraph(text.strip())
        return
    yield Paragraph(
        f"{text}The standard errors are {numbers.fixed(ratios.min())} to {numbers.fixed(ratios.max())} times those "
        "that independent rows would give."
    )
    parameters = c.fit.blueprint.parameters[c.fit.equation.layout.shared :] * len(c.fit.equation.outcomes)
    names, multiples = zip(*map(c.words.parameter, parameters), strict=True)
    errors = groups.errors[["naive_std_error", "std_error"]].to_numpy() * np.array(multiples)[:, None]
    decimals = numbers.column_decimals(errors.ravel(), 3)
    rows = (
        Row((name, *(numbers.fixed(x, decimals) for x in own), numbers.fixed(ratio)))
        for name, own, ratio in zip(names, errors, ratios, strict=True)
    )
    yield Table(
        name="clusters",
        caption="Standard errors with and without clustering",
        header=("Term", "SE if independent", "Robust SE", "Ratio"),
        rows=tuple(_under_categories(c, list(rows))),
        note=pooled.aside(c, "Both include the variance between imputations.").strip(),
    )
