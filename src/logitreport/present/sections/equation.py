"""The fitted equation, with every derived term written out."""

from collections.abc import Iterator, Sequence

import numpy as np

from ...data.arrays import Array
from ...document import Block, EquationBlock, Paragraph
from ...formula.blueprint import Piece
from ...models.estimable import outcome_unit
from ...models.traits import FOR_ONE_PERSON, Trait
from ...phrases import joined, level_text, with_article
from .. import by_category, mixed_text, numbers
from ..algebra import summands
from ..context import Context
from ..transforms import definition_of


def right_side(c: Context, coefficients: Array | Sequence[float]) -> tuple[str, ...]:
    """Enough digits are kept that the rounded equation gives the model's linear predictor to about 0.001."""
    parts: list[str] = []
    unit = outcome_unit(c.fit.family, c.fit.sample.y)
    columns = c.fit.as_one().design.columns
    sizes = np.maximum(columns.max(axis=1), -columns.min(axis=1)) / unit
    for parameter, coefficient, size in zip(c.fit.blueprint.parameters, coefficients, sizes, strict=True):
        if c.options.penalty and parameter.pieces and not coefficient:
            continue
        factors = [
            f"[{piece.label}: {piece.level}]"
            if piece.level is not None
            else f"({piece.label} / {numbers.value(piece.per)})"
            if piece.per != 1
            else f"({piece.label})"
            if any(sign in piece.label for sign in ",+−")
            else piece.label
            for piece in parameter.pieces
        ]
        number = f"{abs(coefficient):.{max(numbers.places(1 / size, 4), numbers.places(coefficient, 3))}f}"
        sign = "−" if coefficient < 0 else "+"
        parts.append((f"{sign} " if parts else sign.strip("+")) + " × ".join([number, *factors]))
    return (*parts, *([f"+ {c.fit.blueprint.offset.label}"] if c.fit.blueprint.offset else []))


Lines = list[tuple[str, tuple[str, ...]]]


def _ordinal(c: Context) -> tuple[Lines, str]:
    equation, names = c.fit.equation, [level_text(name) for name in c.fit.blueprint.outcome.levels]
    first, *rest = right_side(c, equation.part(0).coefficients)[1:] or ("0",)
    lines: Lines = [("z", (first.removeprefix("+ ").replace("− ", "−", first.startswith("− ")), *rest))]
    for place, intercept in enumerate(equation.coefficients[equation.places[:, 0]], 1):
        lines.append((f"P{place}", (f"1 / (1 + exp(z {'−' if intercept < 0 else '+'} {abs(intercept):.4f}))",)))
    each = joined((f"P{place} for “{name}”" for place, name in enumerate(names[:-1], 1)), most=50)
    return lines, (
        f"Each P is the probability of a category or any lower one: {each}. A category's own probability is its P "
        f"minus the one before, and that of “{names[-1]}” is 1 − P{len(names) - 1}."
    )


def _nominal(c: Context) -> tuple[Lines, str]:
    equation, names = c.fit.equation, [level_text(name) for name in c.fit.blueprint.outcome.levels]
    places = range(1, len(names))
    parts = equation.coefficients[equation.places]
    parts[np.abs(parts[:, 0]) < 1e-12, 0] = 0  # categories of equal size leave only rounding noise
    lines: Lines = [(f"z{place}", right_side(c, parts[place - 1])) for place in places]
    each = joined((f"z{place} for “{names[place]}”" for place in places), most=50)
    meaning = f"Each z is the log odds of a category rather than “{by_category.base(c.words)}”: {each}."
    if c.fit.family.case_control:
        return lines, meaning
    lines.append(("S", ("1", *(f"+ exp(z{place})" for place in places))))
    return lines, f"{meaning} A category's probability is the exp of its z divided by S, and the base's is 1 / S."


def _single(c: Context) -> tuple[Lines, str]:
    kind, right, words = c.fit.family.kind, right_side(c, c.fit.equation.coefficients), c.words
    if c.has(Trait.CONTINUOUS):
        lines = [(c.fit.blueprint.outcome.label, right)]
    elif c.has(Trait.MATCHED):
        lines = [
            (
                "log odds",
                (
                    "the matched set's own constant",
                    right[0].replace("−", "− ") if right[0][0] == "−" else f"+ {right[0]}",
                    *right[1:],
                ),
            )
        ]
    else:
        lines = [("logit, z" if c.has(Trait.ODDS) else f"{words.measure.scale}, z", right)]
        if c.has(*FOR_ONE_PERSON):
            lines += [*([("odds", ("exp(z)",))] if c.has(Trait.ODDS) else []), ("probability", (kind.inverse,))]
    return lines, ""


def written(c: Context) -> Iterator[Block]:
    lines, meaning = (_ordinal if c.has(Trait.ORDERED) else _nominal if c.has(Trait.NOMINAL) else _single)(c)
    yield Paragraph("The fitted equation is:")
    yield EquationBlock(tuple(lines))
    if meaning:
        yield Paragraph(meaning)
    if derived := _derived(c):
        yield Paragraph("Its derived terms are:")
        yield EquationBlock(derived)
    bracketed = any(parameter.level for parameter in c.fit.blueprint.parameters)
    notes = ["A term in square brackets is 1 if true and 0 if not."] if bracketed else []
    notes += [f"{p.label} enters as {with_article(definition_of(p))}." for p in c.predictors if p.definition]
    notes += mixed_text.beside_equation(c)
    if notes:
        yield Paragraph(" ".join(notes), small=True)


def _derived(c: Context) -> tuple[tuple[str, tuple[str, ...]], ...]:
    """Each piece whose name does not say how to compute it, as a spline's term or a centred value."""
    blueprint = c.fit.blueprint
    pieces = dict.fromkeys(piece for parameter in blueprint.parameters for piece in parameter.pieces)
    return tuple((piece.label, parts) for piece in pieces if (parts := _definition(c, piece)))


def _definition(c: Context, piece: Piece) -> tuple[str, ...]:
    expression = piece.expression
    if piece.level is not None:
        return ()
    if piece.per != 1:  # the equation itself divides by it
        assert isinstance(expression, tuple)
        expression = expression[1]
    parts = summands(expression, c.fit.blueprint.variables)
    return () if " ".join(parts) == piece.label else parts
