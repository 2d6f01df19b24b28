"""A penalized model's coefficients and path, and the stability of any model's predictions."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...document import Block, Figure, Paragraph, Role, Row, Table
from ...formula.blueprint import Parameter
from ...models.traits import Trait
from ...phrases import joined, level_word, opening
from ...stats.shrinkage import penalized
from ...stats.statistic import maybe
from .. import mixed_text, numbers, pooled, shrinkage
from ..context import Context
from ..plots.canvas import Painter, panels
from ..plots.shrinkage import NAMED, paint_path, paint_stability, paint_tuning, path_figure
from ..wording import Wording
from .coefficients import name_of


def _cells(words: Wording) -> list[tuple[str, ...]]:
    """For each parameter: its name, B, and any odds ratio."""
    parameters = words.equation.blueprint.parameters
    values = words.equation.coefficients * [words.parameter(each)[1] for each in parameters]
    usual = min(numbers.column_decimals(values[1:], least=3 if words.is_ratio else 1), 4)
    decimals = usual if words.decimals is None else words.decimals + 1
    with np.errstate(over="ignore"):
        ratios = np.exp(values)
    ratio_decimals = decimals - 1 if words.decimals is not None else min(decimals, 3)
    rows = []
    for parameter, value, ratio in zip(parameters, values, ratios, strict=True):
        b = numbers.fixed(value, decimals) if abs(value) >= 10.0**-decimals else numbers.significant(value, 2)
        alone = parameter.pieces and not any(words.predictor(name).curved for name in parameter.predictors)
        shown = [numbers.ratio(ratio, ratio_decimals) if alone and value else ""] if words.is_ratio else []
        rows.append((name_of(words, parameter), b if value or not parameter.pieces else "removed", *shown))
    return rows


def _note(c: Context, words: Wording, with_shares: bool) -> str:
    blueprint = words.equation.blueprint
    notes = ["The penalty biases each B towards 0, so none has a confidence interval or a p-value."]
    if words.is_ratio:
        products = any(len(term.predictors) > 1 for term in blueprint.terms)
        notes.append(f"OR, odds ratio, is exp(B){'; for a product it is a ratio of ORs' if products else ''}.")
    if references := [
        f"{level_word(str(p.shown(p.reference)))} for {p.label}" for p in blueprint.predictors if not p.numeric
    ]:
        notes.append(f"The reference level is {joined(references, most=len(references))}.")
    if any(p.step is not None for p in blueprint.predictors):
        notes.append("A number's B is for one unit, unless the row says otherwise.")
    if any(p.curved for p in blueprint.predictors):
        notes.append("The terms of a curve mean little one by one.")
    if c.options.penalty == "lasso":
        notes.append("What the lasso removed has a B of 0, which does not show that it has no effect.")
    if with_shares:
        notes.append("The last column says how often a bootstrap resample's lasso kept any part of the term.")
    return " ".join(notes)


def main_table(c: Context, resampled: bool = True) -> Table:
    """Of every candidate. A term of several columns has a heading."""
    words = Wording(penalized(c.analysis.study).equation, c.options.decimals)
    boot = maybe(lambda: c.analysis.bootstrap) if resampled and "bootstrap" in c.covered else None
    shares = {} if boot is None or boot.selected is None else boot.selected.set_index("term")["share"].to_dict()
    cells = _cells(words)
    rows = [Row(cells[0])]
    for term in words.equation.blueprint.terms:
        share = (numbers.percent(shares[term.name], 0),) if shares else ()
        role: Role = "level" if len(term.columns) > 1 else "plain"
        if role == "level":
            rows.append(Row((term.label, *[""] * (len(cells[0]) - 1), *share), "heading"))
        for name, *own in (cells[place] for place in term.columns):
            named = name.removeprefix(f"{term.label}: ") if role == "level" else name
            rows.append(Row((named, *own, *(share if role == "plain" else ())), role))
    return Table(
        name="effects",
        caption=f"Shrunken coefficients of the {c.options.penalty} model for {words.named_event}",
        header=("Term", "B", *([words.short] if words.is_ratio else []), *(["Kept in resamples"] if shares else [])),
        rows=tuple(rows),
        note=_note(c, words, bool(shares)),
    )


def table(c: Context) -> Iterator[Block]:
    yield from c.unless_in_manuscript(*shrinkage.outcome(c))
    yield Paragraph(
        "These coefficients are for making predictions. They do not measure any one predictor's effect.", small=True
    )
    yield main_table(c)


def _column(parameter: Parameter) -> str:
    return " × ".join(each.label + ("" if each.level is None else f": {each.level}") for each in parameter.pieces)


def path_painter(c: Context) -> "partial[None]":
    fit = penalized(c.analysis.study)
    strengths, slopes = fit.path()
    largest = np.lexsort((-np.abs(slopes[-1]).round(6), -np.abs(fit.standardized).round(6)))[:NAMED]
    names = [(place, _column(fit.blueprint.parameters[place + 1])) for place in largest]
    return partial(paint_path, strengths=strengths, slopes=slopes, chosen=fit.strength, named=names)


def tuning_painter(c: Context) -> Painter | None:
    own = c.analysis.shrinkage
    if own.cross_validation is None:
        return None
    return partial(paint_tuning, tried=own.cross_validation, chosen=own.strength, label=opening(shrinkage.loss(c)))


def path(c: Context) -> Iterator[Block]:
    own, marked = c.analysis.shrinkage, f"The vertical line marks the model's strength, {shrinkage.strength(c)}."
    which = f"the {NAMED} largest there" if own.nonzero >= NAMED else f"{NAMED}, with all that are not 0 there"
    rest = f" The key names {which}; the rest are grey." if own.parameters > NAMED else ""
    yield Figure(
        "path",
        f"Each coefficient, for one SD of its column, as the {own.penalty} penalty grows. {marked}{rest}",
        partial(path_figure, path_painter(c)),
    )
    if painter := tuning_painter(c):
        yield Figure(
            "tuning",
            f"The {shrinkage.loss(c)} of the {c.unit[1]} left out in {own.folds}-fold cross-validation, with a band of "
            f"one standard error. Lower is better. {marked}",
            partial(panels, [painter]),
        )


def stability_painter(c: Context) -> Painter:
    what = opening(c.words.risk) if c.has(Trait.BINARY) else "Prediction"
    return partial(paint_stability, ranges=c.analysis.stability.ranges, what=what, percent=c.has(Trait.BINARY))


def stability(c: Context) -> Iterator[Block]:
    drawn, rows = len(c.analysis.stability.ranges), len(c.fit.sample.y)
    yield from c.unless_in_manuscript(shrinkage.instability(c))
    unit = "row of the data" if c.fit.sampling.counted else c.unit[0]
    caption = (
        f"Stability of the predictions. Each vertical line is one {unit}, and spans the middle 95% of the predictions "
        f"from the models of {c.analysis.bootstrap.used:,} bootstrap resamples. Shorter lines mean a more stable model."
    )
    if drawn < rows:
        caption += f" Of {rows:,} lines, {drawn} are drawn, evenly spaced in the order of their predictions."
    caption += pooled.aside(c, "The lines leave out the uncertainty of the imputed values.") + mixed_text.averaged(c)
    yield Figure("stability", caption, partial(panels, [stability_painter(c)], square=True))
