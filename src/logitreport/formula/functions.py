"""The functions that a formula may call. Each one's Python signature is its signature in a formula."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.column import Cell, Level, find_level
from ..data.names import cleaned, plain
from ..data.units import unit_within
from ..errors import InputError, listed
from . import splines
from .bands import quantile_bands
from .expression import Expression, evaluate
from .value import Dataset, Value

MAX_LEVELS = 500


class Unusable(Exception):
    """An argument of the wrong sort; the caller adds the term that it is in."""


def constant(argument: Any) -> Any:
    """The Python value of an argument that involves no column."""
    if isinstance(argument, list):
        return [constant(item) for item in argument]
    if isinstance(argument, Value):
        if isinstance(argument.expression, tuple):
            raise Unusable(f"{argument.label} must be a fixed number")
        return argument.expression
    return argument


def numeric(argument: Any) -> Expression:
    if not isinstance(argument, Value):
        raise Unusable("a column or number is needed where text or a list was given")
    return argument.number()


def apply(operation: str, label: str, *arguments: Any) -> Value:
    expression: Expression = (operation, *map(numeric, arguments))
    if isinstance(expression, tuple) and not any(isinstance(part, tuple) for part in expression[1:]):
        expression = float(evaluate(expression, {}))
    return Value(expression, label)


def fixed(number: float) -> Value:
    return Value(float(number), plain(number))


def _whole(argument: Any, name: str, low: int, high: int = splines.MAX_COLUMNS) -> int:
    number = constant(argument)
    if not isinstance(number, int | float) or not low <= number <= high or number % 1:
        raise Unusable(f"{name} must be a whole number from {low} to {high}")
    return int(number)


def _numbers(argument: Any, name: str, most: int = splines.MAX_COLUMNS) -> list[float]:
    numbers = constant(argument if isinstance(argument, list) else [argument])
    if len(numbers) > most or not all(isinstance(n, float) and not math.isnan(n) for n in numbers):
        raise Unusable(f"{name} must be a list of at most {most} numbers")
    return sorted(set(numbers))


def _cell(argument: Any) -> Cell:
    cell = constant(argument)
    if not isinstance(cell, str | int | float):
        raise Unusable("a level must be a number, or text in quotes")
    return cell


def _short(number: float) -> str:
    return plain(float(f"{number:.6g}"))


def categorical(dataset: Dataset, x: object, contrast: Any = None, levels: Any = None, labels: Any = None) -> Value:
    if not isinstance(x, Value) or x.basis:
        raise Unusable("it needs a column")
    if not x.levels:
        points = tuple(dataset.distribution(x.expression, x.label).values.tolist())
        x = Value(
            expression=x.expression,
            label=x.label,
            levels=tuple(Level(plain(point), code=point) for point in points[: MAX_LEVELS + 1]),
            points=points,
        )
    if len(x.points) > MAX_LEVELS:
        raise Unusable(f"{x.label} has {len(x.points):,} different values, and the limit is {MAX_LEVELS} levels")
    x = replace(x, problem=None)
    if levels is not None:
        order = [
            find_level(_cell(level), x.levels, x.label) for level in (levels if isinstance(levels, list) else [levels])
        ]
        if sorted(order) != list(range(len(x.levels))):
            raise Unusable(f"levels must name each of these once: {listed(level.label for level in x.levels)}")
        x = replace(x, levels=tuple(x.levels[i] for i in order), points=tuple(x.points[i] for i in order), reference=0)
    if labels is not None:
        x = replace(x, levels=_relabelled(x.levels, labels))
    if contrast is None:
        return x
    if not isinstance(contrast, Reference):
        raise Unusable("the second argument must be Treatment(level), or be named, as in levels=[...]")
    return x if contrast.level is None else relevel(dataset, x, contrast.level)


class Reference:
    """patsy's `Treatment`."""

    def __init__(self, dataset: Dataset, reference: Any = None) -> None:
        self.level = reference


def relevel(dataset: Dataset, x: Any, ref: Any) -> Value:
    value = categorical(dataset, x)
    return replace(value, reference=find_level(_cell(ref), value.levels, value.label))


def _relabelled(levels: tuple[Level, ...], labels: Any) -> tuple[Level, ...]:
    texts = [cleaned(_cell(label)) for label in labels] if isinstance(labels, list) else []
    if len(set(texts)) != len(levels) or len(texts) != len(levels):
        raise Unusable(f"labels must be {len(levels)} different texts")
    return tuple(replace(level, label=text) for level, text in zip(levels, texts, strict=True))


def cut(
    dataset: Dataset, x: Any, breaks: Any, labels: Any = None, right: Any = True, include_lowest: Any = False
) -> Value:
    """R's `cut`: intervals are closed on the right unless `right` is false."""
    number, right = numeric(x), bool(constant(right))
    if isinstance(breaks, list):
        edges = _numbers(breaks, "breaks", 50)
    else:
        values = dataset.distribution(number, x.label).values
        inner = np.linspace(values[0], values[-1], _whole(breaks, "breaks", 2, 50) + 1)[1:-1]
        edges = [-math.inf, *inner.tolist(), math.inf]
    if len(edges) < 3:
        raise Unusable("breaks needs at least three numbers, the ends included, such as [0, 30, Inf]")
    above, below = (">", "<=") if right else (">=", "<")
    closed = bool(constant(include_lowest))
    place: Expression = ("+", *((above, number, edge) for edge in edges[1:-1]))
    for sign, edge in ((">=" if closed else above, edges[0]), ("<=" if closed else below, edges[-1])):
        if math.isfinite(edge):
            place = ("if", (sign, number, edge), place, ("undefined",))
    names = [
        _interval(low, high, right, closed and (low, high)[not right] in (edges[0], edges[-1]))
        for low, high in itertools.pairwise(edges)
    ]
    levels = tuple(Level(name) for name in names)
    return Value(
        expression=place,
        label=x.label,
        levels=levels if labels is None else _relabelled(levels, labels),
        points=tuple(map(float, range(len(levels)))),
    )


def quantiles(dataset: Dataset, x: Any, groups: Any = 4, labels: Any = None) -> Value:
    """Bands of about equal size, closed on the right. The outer ones have no end, so any new value has a band."""
    number = numeric(x)
    cuts, members = quantile_bands(dataset.distribution(number, x.label), _whole(groups, "groups", 2, 50))
    if not cuts:
        raise Unusable(
            f"so many values of {x.label} are tied that its quantiles leave one group; choose the bands with cut()"
        )
    bands = zip(itertools.pairwise([-math.inf, *cuts, math.inf]), members, strict=True)
    levels = tuple(Level(_interval(*ends, right=True, closed=False, shown=plain), cells=own) for ends, own in bands)
    return Value(
        expression=("+", *((">", number, each) for each in cuts)),
        label=x.label,
        levels=levels if labels is None else _relabelled(levels, labels),
        points=tuple(map(float, range(len(levels)))),
    )


def _interval(low: float, high: float, right: bool, closed: bool, shown: Callable[[float], str] = _short) -> str:
    if math.isinf(low):
        return f"{'≤' if right else '<'} {shown(high)}"
    if math.isinf(high):
        return f"{'>' if right else '≥'} {shown(low)}"
    return f"{'> ' if right and not closed else ''}{shown(low)} to {'' if right or closed else '< '}{shown(high)}"


def center(dataset: Dataset, x: Any) -> Value:
    mean = dataset.distribution(numeric(x), x.label).mean
    origin = None if x.origin is None else x.origin + mean
    return Value(("-", numeric(x), mean), f"{x.label}, centred at {_short(mean)}", origin=origin)


def standardize(dataset: Dataset, x: Any, center: Any = True, scale: Any = True) -> Value:
    """With the sample's standard deviation, as in R and SPSS; patsy's own divides by n."""
    if constant(center) not in (0, 1) or constant(scale) not in (0, 1):
        raise Unusable("center and scale must be TRUE or FALSE; for numbers of your own, write I((x - 30) / 10)")
    values = dataset.distribution(numeric(x), x.label)
    shifted = ("-", numeric(x), values.mean if constant(center) else 0.0)
    if not constant(scale):
        return Value(shifted, f"{x.label}, centred")
    return Value(("/", shifted, values.sd or 1.0), f"{x.label}, in SDs of {values.sd:.3g}")


def _summary(statistic: Callable[[Any], Any]) -> Callable[[Dataset, Any], Value]:
    def summarize(dataset: Dataset, x: Any) -> Value:
        number = float(statistic(dataset.distribution(numeric(x), x.label)))
        return Value(number, _short(number))

    return summarize


def _natural(x: Any, knots: list[float]) -> Value:
    if len(knots) < 3 or not all(map(math.isfinite, knots)):
        raise Unusable(f"{x.label} has too few different values for three knots; use it as it is, or as C({x.label})")
    definition = f"restricted cubic spline with knots at {', '.join(map(_short, knots))}"
    return Value(numeric(x), x.label, basis=tuple(splines.restricted_cubic(numeric(x), knots)), definition=definition)


def rcs(dataset: Dataset, x: Any, parms: Any = 5, knots: Any = None) -> Value:
    knots = parms if knots is None else knots
    if isinstance(knots, list):
        return _natural(x, _numbers(knots, "knots"))
    count = _whole(knots, "the number of knots", 3)
    return _natural(x, splines.harrell_knots(dataset.distribution(numeric(x), x.label), count))


def _edges(
    dataset: Dataset, x: Any, inner: int, knots: Any, bounds: tuple[Any, Any], distinct: bool = False
) -> list[float]:
    """The ends of the data, unless given, around knots that are given or at quantiles."""
    ends = [None if bound is None else _numbers(bound, "a bound", 1)[0] for bound in bounds]
    if knots is None or None in ends:
        values = dataset.distribution(numeric(x), x.label)
        ends = [float(values.values[i]) if end is None else end for i, end in zip((0, -1), ends, strict=True)]
    if knots is None:
        shares = np.linspace(0, 1, inner + 2)[1:-1]
        knots = (np.quantile(values.values, shares) if distinct else values.quantiles(shares)).tolist()
    low, high = _numbers(ends[0], "a bound")[0], _numbers(ends[1], "a bound")[0]
    if not -math.inf < low < high < math.inf:
        raise Unusable(f"{x.label} needs a lower bound below its upper bound")
    return [low, *(knot for knot in _numbers(knots, "knots") if low < knot < high), high]


def ns(dataset: Dataset, x: Any, df: Any = 3, knots: Any = None) -> Value:
    return _natural(x, _edges(dataset, x, _whole(df, "df", 2) - 1, knots, (None, None)))


def cr(
    dataset: Dataset,
    x: Any,
    df: Any = 4,
    knots: Any = None,
    lower_bound: Any = None,
    upper_bound: Any = None,
    constraints: Any = None,
) -> Value:
    """patsy's knots. The constant that patsy's basis repeats is left to the intercept."""
    inner = _whole(df, "df", 2) - (2 if constraints is None else 1)
    return _natural(x, _edges(dataset, x, inner, knots, (lower_bound, upper_bound), distinct=True))


def bs(
    dataset: Dataset,
    x: Any,
    df: Any = None,
    knots: Any = None,
    degree: Any = 3,
    lower_bound: Any = None,
    upper_bound: Any = None,
) -> Value:
    degree = _whole(degree, "degree", 1, 5)
    count = 0 if df is None else _whole(df, "df", degree) - degree
    low, *inner, high = _edges(dataset, x, count, knots, (lower_bound, upper_bound))
    definition = f"B-spline of degree {degree} with knots at {', '.join(map(_short, [low, *inner, high]))}"
    return Value(
        numeric(x), x.label, basis=tuple(splines.b_splines(numeric(x), inner, low, high, degree)), definition=definition
    )


def poly(dataset: Dataset, x: Any, degree: Any = 2, raw: Any = False) -> Value:
    degree, number = _whole(degree, "degree", 1, 10), numeric(x)
    if constant(raw):
        powers = tuple(("^", number, float(k)) if k > 1 else number for k in range(1, degree + 1))
        return Value(number, x.label, basis=powers, definition=f"polynomial of degree {degree}")
    values = dataset.distribution(number, x.label)
    if len(values.values) <= degree:
        raise Unusable(f"{x.label} has only {len(values.values)} different values")
    basis = tuple(splines.orthogonal_polynomials(number, values, degree))
    return Value(number, x.label, basis=basis, definition=f"orthogonal polynomial of degree {degree}")


def _elementwise(name: str) -> Callable[[Dataset, Any], Value]:
    return lambda dataset, x: apply(name, f"{name}({_label(x)})", x)


def _label(argument: Any) -> str:
    numeric(argument)
    return unit_within(argument.label)


def log(dataset: Dataset, x: Any, base: Any = None) -> Value:
    if base is None:
        return apply("log", f"log({_label(x)})", x)
    if constant(base) in (2.0, 10.0):
        return _elementwise(f"log{plain(constant(base))}")(dataset, x)
    return apply("/", f"log({_label(x)}, base {_label(base)})", log(dataset, x), log(dataset, base))


def is_missing(dataset: Dataset, x: Any) -> Value:
    raise Unusable("is.na belongs in the option 'subset', alone or joined to other conditions by & and |")


def offset(dataset: Dataset, x: Any) -> Value:
    raise Unusable("an offset is a whole term, added with +")


FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: _elementwise(name) for name in "log2 log10 exp sqrt abs floor ceil round sin cos".split()},
    **{f.__name__: f for f in (relevel, cut, center, standardize, rcs, ns, cr, bs, poly, log, offset, is_missing)},
    "quantiles": quantiles,
    "I": lambda dataset, x: x,
    "C": categorical,
    "Treatment": Reference,
    "scale": standardize,
    "numeric": lambda dataset, x: Value(numeric(x), x.label),
    "c": lambda dataset, *items: list(items),
    "log1p": lambda dataset, x: apply("log", f"log({_label(x)} + 1)", apply("+", "", x, fixed(1))),
    "square": lambda dataset, x: apply("^", f"{_label(x)}²", x, fixed(2)),
    "power": lambda dataset, x, k: apply("^", f"{_label(x)}^{_label(k)}", x, k),
    "pmin": lambda dataset, x, y: apply("min", f"min({_label(x)}, {_label(y)})", x, y),
    "pmax": lambda dataset, x, y: apply("max", f"max({_label(x)}, {_label(y)})", x, y),
    "ifelse": lambda dataset, test, yes, no: apply(
        "if", f"{_label(yes)} if {_label(test)}, else {_label(no)}", test, yes, no
    ),
    "mean": _summary(lambda values: values.mean),
    "median": _summary(lambda values: values.quantiles(0.5)),
    "sd": _summary(lambda values: values.sd),
    "min": _summary(lambda values: values.values[0]),
    "max": _summary(lambda values: values.values[-1]),
}


def refusal(code: str, cause: object) -> InputError:
    return InputError(f"The term {code} cannot be used: {cause}.")
