"""Group a formula's factors into the predictors that a reader thinks in, and apply `reference` and `per`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Distribution
from ..data.column import Level
from ..data.names import cleaned, matches, plain
from ..data.problems import FEW
from ..data.terms import as_categories, quoted
from ..errors import InputError, at_fault
from ..options import Options
from ..remedy import Advice, example
from .blueprint import SPAN, Predictor, find_predictor
from .expression import Expression, column, columns_in
from .functions import MAX_LEVELS
from .tokens import tight
from .value import Dataset, Value


@dataclass(frozen=True)
class Factor:
    name: str
    value: Value
    predictors: tuple[str, ...] = ()
    per: float = 1.0

    @property
    def scaled(self) -> Expression:
        return self.value.expression if self.per == 1 else ("/", self.value.expression, self.per)


def arrange(factors: Sequence[Factor], dataset: Dataset, options: Options) -> tuple[list[Factor], list[Predictor]]:
    labels = {tight(name): cleaned(label) for name, label in options.labels.items() if name not in dataset.columns}
    factors = [replace(f, value=replace(f.value, label=labels.get(tight(f.name)) or f.value.label)) for f in factors]
    factors = [_used_levels(factor, dataset) for factor in factors]
    uses = Counter(name for factor in factors for name in columns_in(factor.value.expression))
    predictors: dict[str, Predictor] = {}
    for place, factor in enumerate(factors):
        names = columns_in(factor.value.expression)
        alone = all(uses[name] == 1 for name in names)
        own = (
            [_sole(factor, dataset)] if alone else [_shared(n, factors, dataset) for n in names if n not in predictors]
        )
        predictors |= {predictor.name: predictor for predictor in own}
        factors[place] = replace(factor, predictors=(own[0].name,) if alone else names)
    in_order = list(predictors.values())
    for name, unit in options.per.items():
        _set_unit(name, unit, factors, in_order)
    in_order = [_described(predictor, dataset) for predictor in in_order]
    for name, level in options.reference.items():
        _set_reference(name, level, factors, in_order)
    return factors, in_order


def _used_levels(factor: Factor, dataset: Dataset) -> Factor:
    value = factor.value
    if refusal := value.problem or (None if value.levels else value.suspect):
        raise InputError(refusal)
    if len(value.levels) > MAX_LEVELS:
        raise InputError(
            f"'{factor.name}' has {len(value.levels):,} levels; the limit is {MAX_LEVELS}. Join the rare ones."
        )
    if not len(dataset.weights):
        return factor
    values = dataset.observed(value.expression, factor.name)[0]
    if values.min() == values.max():
        only = value.levels[value.points.index(values[0])].label if value.levels else plain(values[0])
        raise InputError(
            f"The predictor '{factor.name}' is constant: it is {only} in every row analysed, so it has no effect to "
            "estimate. Leave it out of the formula."
        )
    if value.levels and (dataset.wider or value.expression[0] != "column"):  # type: ignore[index]
        used = np.flatnonzero(np.isin(value.points, np.unique(values))).tolist()
        reference = used.index(value.reference) if value.reference in used else 0
        levels, points = tuple(value.levels[i] for i in used), tuple(value.points[i] for i in used)
        return replace(factor, value=replace(value, levels=levels, points=points, reference=reference))
    return factor


def _sole(factor: Factor, dataset: Dataset) -> Predictor:
    """The predictor of a factor that shares its columns with no other."""
    value, names = factor.value, columns_in(factor.value.expression)
    if value.levels:
        reference = value.points[value.reference]
        return Predictor(
            name=factor.name,
            label=value.label,
            expression=value.expression,
            levels=value.levels,
            points=value.points,
            reference=reference,
            numeric=False,
        )
    variable = dataset.columns[names[0]].variable
    if len(names) > 1 or variable.levels:
        step = None if value.basis else value.expression
        return Predictor(factor.name, value.label, value.expression, step=step, definition=value.definition)
    own = Predictor(
        variable.name, variable.label, column(variable.name), origin=value.origin, definition=value.definition
    )
    if value.basis:
        return own
    return replace(own, step=value.expression, step_label=value.label if value.origin is None else "")


def _shared(name: str, factors: Sequence[Factor], dataset: Dataset) -> Predictor:
    """The predictor of a column that enters several factors, as age does in `age + I(age^2)`."""
    variable = dataset.columns[name].variable
    own = [factor.value for factor in factors if name in columns_in(factor.value.expression)]
    whole = next((value for value in own if value.expression == column(name) and value.levels), None)
    if whole and not variable.levels:
        raise InputError(
            Advice(
                f"'{name}' is in the formula both as categories and as a number. Use ",
                as_categories(name),
                f" everywhere or nowhere; with a dot, write . - {quoted(name)} + ",
                as_categories(name),
                ".",
            )
        )
    if variable.levels:
        points = whole.points if whole else tuple(map(float, range(len(variable.levels))))
        levels, reference = (whole.levels, points[whole.reference]) if whole else (variable.levels, 0.0)
        return Predictor(
            name=name,
            label=variable.label,
            expression=column(name),
            levels=levels,
            points=points,
            reference=reference,
            numeric=False,
        )
    definition = "; ".join(value.definition for value in own if value.definition)
    return Predictor(name, variable.label, column(name), origin=None, definition=definition)


def _set_unit(name: str, unit: float, factors: list[Factor], predictors: list[Predictor]) -> None:
    written = matches(tight(name), [tight(factor.name) for factor in factors])
    place = find_predictor(factors[written[0]].predictors[0] if written else name, predictors)
    predictor = predictors[place]
    linear = [
        i
        for i, factor in enumerate(factors)
        if factor.predictors == (predictor.name,)
        and not factor.value.levels
        and not factor.value.basis
        and (i in written or factor.value.origin is not None)
    ]
    if not linear:
        term = next(f.name for f in factors if predictor.name in f.predictors)
        remedy: str = Advice("Name the term: ", example("per", {term: unit}, f"per={{{term!r}: {plain(unit)}}}"), ".")
        if predictor.step is None:
            remedy = "It is categorical." if predictor.levels else "Choose the values of a curve with the option 'at'."
        raise InputError(
            Advice(f"The option 'per' cannot apply to '{name}', which has no single slope in the model. ", remedy)
        )
    for i in linear:
        factors[i] = replace(factors[i], per=unit)
    step = factors[linear[0]].scaled if predictor.step is not None else None
    predictors[place] = replace(predictor, per=unit, step=step)


def _described(predictor: Predictor, dataset: Dataset) -> Predictor:
    """Add what the rows say: the typical value, the range, and whether a number is really a 0/1 indicator."""
    if not len(dataset.weights):
        return replace(predictor, typical=predictor.reference)
    values = Distribution.of(*dataset.observed(predictor.expression, predictor.name))
    commonest = float(values.values[np.argmax(values.counts)])
    if predictor.levels:
        return replace(predictor, typical=commonest)
    span = (
        values.quantiles(SPAN)
        if len(values.values) > FEW
        else values.ranked(np.floor(np.multiply(SPAN, values.total - 1)))
    )
    predictor = replace(predictor, typical=float(span[3]), reference=float(span[3]), span=tuple(span.tolist()))
    if len(values.values) == 2 and np.ptp(values.values) == 1 and predictor.per == 1 and not predictor.step_label:
        points = tuple(values.values.tolist())
        levels = tuple(Level(plain(point), code=point) for point in points)
        return replace(predictor, levels=levels, points=points, reference=points[0], typical=commonest, step=None)
    return predictor


def _set_reference(name: str, level: str | float, factors: list[Factor], predictors: list[Predictor]) -> None:
    place = find_predictor(name, predictors)
    predictor = predictors[place]
    if predictor.numeric and not predictor.curved:
        raise InputError(
            Advice(
                f"'{name}' is in the model as a number, so it has no reference level. To treat its values as "
                "categories, write ",
                as_categories(name),
                " in the formula.",
            ),
            option="reference",
        )
    with at_fault("reference"):
        point = predictor.point(level)
    predictors[place] = replace(predictor, reference=point)
    for i, factor in enumerate(factors):
        if factor.value.expression == predictor.expression and factor.value.levels:
            factors[i] = replace(factor, value=replace(factor.value, reference=factor.value.points.index(point)))


def offset_predictor(values: Sequence[Value], dataset: Dataset) -> Predictor | None:
    if not values:
        return None
    expression = ("+", *(value.number() for value in values))
    typical = Distribution.of(*dataset.observed(expression, "The offset")).quantiles(0.5)
    return Predictor("offset", " + ".join(value.label for value in values), expression, typical=float(typical))
