"""The conditions of the option `subset`, applied in turn.

A comparison with a missing value is neither true nor false, and a row is kept only where its condition is true, as
in R's `subset` and SPSS's SELECT IF. So `not` is pushed down to the single comparisons, each of which first asks that
its columns have values. What is left is a tree of "&" and "|" that means the same in R, Stata and SPSS.
"""

import ast
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from ..data.arrays import Array
from ..data.column import Column
from ..data.instructions import Instructions
from ..data.names import cleaned
from ..data.source import Source
from ..data.suspects import suspect_codes, suspect_problem
from ..data.typed import type_column
from ..errors import InputError, clipped
from .bind import bind
from .expression import Expression, column, evaluate
from .parse import Formula, parse
from .value import NO_YES, Dataset


@dataclass(frozen=True, eq=False, kw_only=True)
class Condition:
    """`test` is ("&", ...), ("|", ...), ("present", name), ("absent", name), or an expression that is 0 or 1."""

    text: str
    test: Expression
    columns: Mapping[str, Column]
    spellings: Mapping[str, str]
    excluded: int
    remaining: int


def restrict(
    source: Source, texts: tuple[str, ...], told: Mapping[int, Instructions], codes: Collection[int]
) -> tuple[Source, tuple[Condition, ...]]:
    """`codes` are the places of the columns that name things in the model."""
    numbers: dict[str, Column] = {}
    whole, kept, conditions = source, np.ones(len(source.rows), dtype=bool), []
    for text in texts:
        try:
            formula = parse(f"I({text}) ~ 1", whole.names)
            places = formula.places()
            # Typed on every row, so that a level which an earlier condition removed can still be named.
            naming = formula.codes(codes)
            columns = {
                name: type_column(whole, at, name, replace(told[at], as_codes=at in naming, keep_unlisted=True))
                for at, name in places.items()
            }
            numbers |= {name: columns[name] for name in _ordered(formula)}
            columns = {name: replace(each, values=each.values[kept]) for name, each in columns.items()}
            test = _test(formula.outcome, formula, Dataset(columns, np.ones(kept.sum()), whole.rows[kept]), True)
        except InputError as error:
            raise error.within(f"In the option 'subset', at \"{clipped(text)}\"", "subset") from None
        meets = _holds(test, columns)
        if not meets.any():
            raise InputError(
                f"No row is left after the condition \"{clipped(text)}\" of the option 'subset'. Check it."
            )
        kept[kept] = meets
        conditions.append(
            Condition(
                text=cleaned(text),
                test=test,
                columns=columns,
                spellings={name: whole.names[at] for at, name in places.items()},
                excluded=int((~meets).sum()),
                remaining=int(meets.sum()),
            )
        )
    # Only now, since a condition such as age != 999 may be there to remove a code.
    for each in numbers.values():
        left = replace(each, values=each.values[kept])
        if problem := suspect_problem(left, suspect_codes(left)):
            raise InputError(problem).within("In the option 'subset'", "subset")
    return (whole.keeping(kept) if texts else whole), tuple(conditions)


def places_in(texts: tuple[str, ...], names: tuple[str, ...]) -> set[int]:
    """The columns that some conditions use. One that cannot be read is refused when it is applied."""
    places: set[int] = set()
    for text in texts:
        with suppress(InputError):
            places.update(parse(f"I({text}) ~ 1", names).places())
    return places


def _ordered(formula: Formula) -> Collection[str]:
    """The columns whose size a condition asks about."""
    return [name for place, name in formula.places().items() if place not in formula.codes(formula.places())]


def _test(tree: ast.expr, formula: Formula, dataset: Dataset, wanted: bool) -> Expression:
    """Where `tree` is known to be `wanted`."""
    match tree:
        case ast.Call(ast.Name("I"), [inner], []):
            return _test(inner, formula, dataset, wanted)
        case ast.UnaryOp(ast.Not(), inner):
            return _test(inner, formula, dataset, not wanted)
        case ast.BoolOp(sign, parts):
            joiner = "&" if isinstance(sign, ast.And) == wanted else "|"
            return (joiner, *(_test(part, formula, dataset, wanted) for part in parts))
        case ast.Call(ast.Name("is_missing"), [ast.Name() as name], []) if names := formula.columns(name):
            return ("absent" if wanted else "present", *names.values())
    names = formula.columns(tree)
    if not names:
        raise InputError("The condition names no column. A name with spaces goes in backticks, not quotes.")
    complete = ~np.logical_or.reduce([np.isnan(dataset.columns[name].values) for name in names.values()])
    if not complete.any():
        raise InputError("No row has a value to test.")
    own = {
        name: replace(dataset.columns[name], values=dataset.columns[name].values[complete]) for name in names.values()
    }
    value = bind(tree, formula, Dataset(own, dataset.weights[complete], dataset.rows[complete]))
    if value.levels != NO_YES:
        raise InputError("A condition must be a comparison, such as age >= 18 or sex == 'female'.")
    truth = value.expression if wanted else ("==", value.expression, 0.0)
    return ("&", *(("present", name) for name in names.values()), truth)


def _holds(test: Expression, columns: Mapping[str, Column]) -> Array:
    match test:
        case ("&" | "|" as joiner, *parts):
            join = np.logical_and if joiner == "&" else np.logical_or
            return np.asarray(join.reduce([_holds(part, columns) for part in parts]))
        case ("present" | "absent" as state, name):
            return np.asarray(np.isnan(columns[name].values) == (state == "absent"))
    return np.asarray(evaluate(test, {column(name): each.values for name, each in columns.items()}) == 1)
