"""The recipe that turns values into a row of the design matrix, with the names that a reader needs.

A formula is written in factors, but a reader thinks in predictors. In `age + I(age^2) + I(bmi > 30) * sex` the
predictors are age (one curve), "bmi > 30" (two levels) and sex. A term is every column that involves the same
predictors, so the two age columns are tested, selected and shown as one. Setting a predictor's `expression` in the
inputs moves all of its columns together, which is the whole mechanism behind contrasts, curves and risks.
"""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.arrays import Array
from ..data.column import Cell, Level, Variable, find_level
from ..data.names import find, matches
from ..data.numbers import number_of
from ..data.threads import shared_map
from ..errors import InputError
from .expression import Expression, Inputs, columns_in, evaluate
from .tokens import tight

SPAN = (0, 0.05, 0.25, 0.5, 0.75, 0.95, 1)  # the quantiles in a predictor's `span`


@dataclass(frozen=True)
class Predictor:
    """One with `levels` takes the values in `points`. One with a `step` has a single slope. Any other is a curve."""

    name: str
    label: str
    expression: Expression
    levels: tuple[Level, ...] = ()
    points: tuple[float, ...] = ()
    reference: float = 0.0  # the value that others are compared with
    numeric: bool = True  # false for categories; a 0/1 column has levels and is numeric
    step: Expression | None = None  # the quantity whose rise by 1 is the reported effect
    step_label: str = ""  # where that is a transform of the predictor
    per: float = 1.0
    origin: float | None = 0.0  # the value at which its columns are 0, if that is known
    typical: float = 0.0  # the median, or the commonest level
    span: tuple[float, ...] = ()  # minimum, 5th percentile, quartiles, 95th percentile, maximum
    definition: str = ""

    @property
    def curved(self) -> bool:
        return not self.levels and self.step is None

    @property
    def variables(self) -> tuple[str, ...]:
        return columns_in(self.expression)

    def point(self, value: Cell) -> float:
        """The input that stands for a level or number that a user gave."""
        if self.levels:
            return self.points[find_level(value, self.levels, self.name)]
        number = number_of(value)
        if not np.isfinite(number):
            raise InputError(f"'{self.name}' is a number, so {value!r} is not one of its values.")
        return number

    def shown(self, point: float) -> Cell:
        """The inverse of `point`."""
        return float(point) if self.numeric else self.levels[self.points.index(point)].label


@dataclass(frozen=True)
class Piece:
    """One factor's share of a column: an indicator of a level, a number, or one function of a spline's basis."""

    expression: Expression
    name: str
    label: str
    level: str | None = None
    per: float = 1.0


@dataclass(frozen=True)
class Parameter:
    """A column of the design matrix, which is the product of its pieces. The intercept has none."""

    pieces: tuple[Piece, ...]
    predictors: tuple[str, ...]

    @property
    def name(self) -> str:
        return ":".join(piece.name for piece in self.pieces) or "Intercept"

    @property
    def label(self) -> str:
        return " × ".join(piece.label for piece in self.pieces) or "Intercept"

    @property
    def level(self) -> str | None:
        return ":".join(piece.level for piece in self.pieces if piece.level is not None) or None

    @property
    def expression(self) -> Expression:
        parts = [piece.expression for piece in self.pieces]
        return 1.0 if not parts else parts[0] if len(parts) == 1 else ("*", *parts)


@dataclass(frozen=True)
class Term:
    predictors: tuple[Predictor, ...]
    columns: tuple[int, ...]

    @property
    def name(self) -> str:
        return ":".join(predictor.name for predictor in self.predictors)

    @property
    def label(self) -> str:
        return " × ".join(predictor.label for predictor in self.predictors)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(predictor.name for predictor in self.predictors)


@dataclass(frozen=True)
class Outcome:
    """`expression` is 1 for the event and 0 otherwise, or the number that is modelled.

    One of several categories has no `event`, and `expression` is the place of a row's category in `levels`.
    """

    name: str
    label: str
    expression: Expression
    event: Cell | None = None
    levels: tuple[str, ...] = ()  # the other value, then the event; or the categories, lowest or base first
    affirmative: bool = False  # the event is a plain "yes", so the label alone names it


@dataclass(frozen=True)
class Alias:
    """A column that was dropped because it equals the kept columns times `weights`."""

    parameter: Parameter
    weights: tuple[float, ...]


@dataclass(frozen=True)
class Blueprint:
    outcome: Outcome
    variables: tuple[Variable, ...]
    predictors: tuple[Predictor, ...]
    parameters: tuple[Parameter, ...]
    offset: Predictor | None = None
    aliases: tuple[Alias, ...] = ()

    @cached_property
    def terms(self) -> tuple[Term, ...]:
        columns: dict[tuple[str, ...], list[int]] = {}
        for place, parameter in enumerate(self.parameters):
            if parameter.predictors:
                columns.setdefault(parameter.predictors, []).append(place)
        named = {predictor.name: predictor for predictor in self.predictors}
        return tuple(Term(tuple(named[n] for n in names), tuple(places)) for names, places in columns.items())

    @property
    def intercept(self) -> bool:
        return bool(self.parameters) and not self.parameters[0].pieces

    @property
    def inputs(self) -> tuple[Predictor, ...]:
        """All that a prediction needs."""
        return self.predictors + ((self.offset,) if self.offset else ())

    def predictor(self, name: str) -> Predictor:
        return self.predictors[find_predictor(name, self.predictors)]

    def relatives(self, term: Term) -> list[Term]:
        """The interactions that contain a term."""
        return [other for other in self.terms if term.names < other.names]

    def modifiers(self, predictor: Predictor) -> list[Predictor]:
        """The predictors on which this one's effect depends."""
        names = {name for term in self.terms if predictor.name in term.names for name in term.names}
        return [other for other in self.predictors if other.name in names and other is not predictor]

    def lacking(self, term: Term) -> list[tuple[Predictor, ...]]:
        """The main effects and smaller interactions within a term that the model does not have."""
        present = {other.names for other in self.terms}
        sizes = range(1, len(term.predictors))
        parts = (part for size in sizes for part in itertools.combinations(term.predictors, size))
        return [part for part in parts if frozenset(p.name for p in part) not in present]

    def is_product(self, term: Term) -> bool:
        """Whether the formula crossed its predictors. One factor can also join several, as I(waist / hip) does."""
        return any(len(self.parameters[place].pieces) > 1 for place in term.columns)

    @cached_property
    def unnested(self) -> "Blueprint":
        """The same model, spelt with main effects and interactions; itself if it already is.

        `sex / smoke` has a column for smoking within each sex. The indicator of a reference level is 1 less those of
        the other levels, so striking it from a column changes no fitted value: female × smoker becomes smoker, and the
        model is `sex * smoke`. Tests of terms mean the same thing only in this spelling.
        """
        references: dict[Expression, str] = {
            ("is", p.expression, p.reference): p.name for p in self.predictors if not p.numeric
        }
        written = (*self.parameters, *(alias.parameter for alias in self.aliases))
        if not any(piece.expression in references for parameter in written for piece in parameter.pieces):
            return self
        parameters = []
        for parameter in written:
            struck = {references.get(piece.expression) for piece in parameter.pieces}
            pieces = tuple(piece for piece in parameter.pieces if piece.expression not in references)
            parameters.append(Parameter(pieces, tuple(name for name in parameter.predictors if name not in struck)))
        names = [predictor.name for predictor in self.predictors]
        parameters.sort(key=lambda each: (len(each.predictors), list(map(names.index, each.predictors))))
        return replace(self, parameters=tuple(parameters), aliases=())

    def alone(self, predictor: Predictor) -> "Blueprint":
        """The model of one predictor. One that is only in products gets the factors that it has there."""
        written, name = (*self.parameters, *(alias.parameter for alias in self.aliases)), (predictor.name,)
        pieces = dict.fromkeys(piece for parameter in written for piece in parameter.pieces)
        own = [parameter for parameter in written if parameter.predictors == name] or [
            Parameter((piece,), name) for piece in pieces if columns_in(piece.expression) == predictor.variables
        ]
        parameters = (*self.parameters[: self.intercept], *own)
        return replace(self, parameters=parameters, aliases=()).keeping(range(len(parameters)))

    def involving(self, predictor: Predictor) -> list[int]:
        return [place for place, parameter in enumerate(self.parameters) if predictor.name in parameter.predictors]

    def typical(self) -> dict[Expression, float]:
        return {predictor.expression: predictor.typical for predictor in self.inputs}

    def columns(self, inputs: Inputs, parameters: Sequence[Parameter] | None = None, rows: int | None = None) -> Array:
        """The design matrix with one row for each parameter, so that each column of data is contiguous."""
        parameters = self.parameters if parameters is None else parameters
        rows = max((np.size(value) for value in inputs.values()), default=1) if rows is None else rows
        matrix = np.empty((len(parameters), rows))
        shared_map(
            lambda at: np.copyto(matrix[at], evaluate(parameters[at].expression, inputs)), range(len(matrix)), rows
        )
        return matrix

    def unsupported(self, *signed: tuple[int, Inputs]) -> Array:
        """Where a prediction, or a signed sum of predictions, rests on a column that had to be dropped."""
        if not self.aliases:
            return np.zeros(1, dtype=bool)
        weights, dropped = np.array([a.weights for a in self.aliases]), [a.parameter for a in self.aliases]
        gap = size = np.zeros(1)
        for sign, values in signed:
            kept = self.columns(values)
            gap = gap + sign * (self.columns(values, dropped) - weights @ kept)
            size = size + np.abs(weights) @ np.abs(kept)
        return np.asarray((np.abs(gap) > 1e-6 * size + 1e-9).any(axis=0))

    def keeping(self, places: Iterable[int], aliases: Iterable[Alias] = ()) -> "Blueprint":
        """The model of these columns alone. A predictor that loses all of its columns goes, with its variables."""
        places = list(places)
        parameters = tuple(self.parameters[place] for place in places)
        terms = {parameter.predictors for parameter in parameters}
        old = (Alias(a.parameter, tuple(a.weights[i] for i in places)) for a in self.aliases)
        predictors = tuple(p for p in self.predictors if any(p.name in term for term in terms))
        kept = replace(self, parameters=parameters, predictors=predictors)
        used = columns_in(self.outcome.expression, *(predictor.expression for predictor in kept.inputs))
        return replace(
            kept,
            variables=tuple(variable for variable in self.variables if variable.name in used),
            aliases=tuple(a for a in (*old, *aliases) if any({*a.parameter.predictors} <= {*term} for term in terms)),
        )


def find_predictor(name: str, predictors: Sequence[Predictor]) -> int:
    """A predictor by its name, or by the one column that it is made from."""
    names = [predictor.name for predictor in predictors]
    if not matches(name, names):
        sources = [p.variables[0] if len(p.variables) == 1 else "" for p in predictors]
        if len(places := matches(tight(name), list(map(tight, names))) or matches(name, sources)) == 1:
            return places[0]
    return find(name, names, "predictor", "The model")
