"""Arithmetic on columns, as plain nested tuples.

`log(age / 10)` is `("log", ("/", ("column", "age"), 10.0))`. Whatever a formula learns from data, such as a mean or
a spline's knots, is written in as numbers. A categorical column evaluates to the place of each row's level.
The same tree is computed here, by the report's calculator, and by the R, Stata and SPSS syntax.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from typing import Any

import numpy as np

from ..data.arrays import Array

Expression = float | tuple[Any, ...]
Inputs = Mapping[Expression, Any]  # values, by the expression that they stand for


def _comparison(compare: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """An undefined operand stays undefined, where NumPy would answer False."""
    return lambda a, b: np.where(np.isfinite(a) & np.isfinite(b), compare(a, b), np.nan)


def _power(base: Any, exponent: Any) -> Any:
    return base * base * base if np.ndim(exponent) == 0 and exponent == 3 else np.power(base, exponent)


COMPARISONS = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": lambda *parts: reduce(np.add, parts),
    "*": lambda *parts: reduce(np.multiply, parts),
    "-": np.subtract,
    "/": np.divide,
    "^": _power,
    "min": np.minimum,
    "max": np.maximum,
    **{name: getattr(np, name) for name in ("log", "log2", "log10", "exp", "sqrt", "abs", "floor", "ceil", "round")},
    "sin": np.sin,
    "cos": np.cos,
    **{name: _comparison(compare) for name, compare in COMPARISONS.items()},
    "is": lambda value, point: np.equal(value, point).astype(float),
    "if": lambda test, yes, no: np.where(np.isnan(test), np.nan, np.where(test != 0, yes, no)),
    "undefined": lambda: np.nan,
}
JUMPS = {*COMPARISONS, "is", "if", "floor", "ceil", "round"}


def column(name: str) -> Expression:
    return ("column", name)


def evaluate(expression: Expression, inputs: Inputs) -> Array:
    """Any subtree that `inputs` has a value for takes that value. The result may be a scalar."""
    with np.errstate(all="ignore"):
        return np.asarray(_evaluate(expression, inputs), dtype=float)


def _evaluate(expression: Expression, inputs: Inputs) -> Any:
    if not isinstance(expression, tuple):
        return np.float64(expression)
    if expression in inputs:
        return inputs[expression]
    return OPERATIONS[expression[0]](*(_evaluate(part, inputs) for part in expression[1:]))


def nodes(expression: Expression) -> Iterator[tuple[Any, ...]]:
    if isinstance(expression, tuple):
        yield expression
        for part in expression[1:]:
            yield from nodes(part)


def columns_in(*expressions: Expression) -> tuple[str, ...]:
    return tuple(dict.fromkeys(node[1] for each in expressions for node in nodes(each) if node[0] == "column"))
