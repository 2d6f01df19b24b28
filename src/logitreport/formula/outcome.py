"""Decide which value of the outcome is the event."""

import re
from collections.abc import Callable, Collection

import numpy as np

from ..data.column import Level, find_level
from ..data.levels import level_key
from ..data.names import plain
from ..data.problems import FEW
from ..data.terms import quoted
from ..errors import InputError, at_fault, listed
from ..options import Options
from ..remedy import Advice, Setting, example
from .bind import bind
from .blueprint import Outcome
from .expression import columns_in
from .parse import Formula
from .value import NO_YES, Dataset, Value

OutcomeReader = Callable[[Formula, Dataset, Options, Collection[str]], Outcome]
_PAIRS = (
    "no/yes n/y false/true f/t negative/positive neg/pos -/+ absent/present control/case controls/cases "
    "non/oui nein/ja nee/ja nej/ja no/sí no/si no/sì não/sim nao/sim"
)
_AFFIRMATIVE = {frozenset(pair.split("/")): pair.split("/")[1] for pair in _PAIRS.split()}
UNKNOWN = re.compile(
    r"unknown|unk|missing|refused|unsure|don.?t know|dk|not (known|recorded|stated|applicable|assessed|done)"
    r"|\?|-9+|9{2,}|9+[78]|88+",
    re.IGNORECASE,
)


def bound_outcome(formula: Formula, dataset: Dataset) -> tuple[str, Value]:
    value = bind(formula.outcome, formula, dataset)
    if value.problem:
        raise InputError(value.problem)
    whole = value.expression[0] == "column"  # type: ignore[index]
    return columns_in(value.expression)[0] if whole else formula.code(formula.outcome), value


def categories_of(name: str, value: Value, dataset: Dataset) -> tuple[list[float], tuple[Level, ...]]:
    """The values that the rows have, and the first few as levels."""
    present = np.unique(dataset.values(value.number() if value.basis else value.expression, name)).tolist()
    known = dict(zip(value.points, value.levels, strict=True))
    return present, tuple(known.get(point) or Level(plain(point), code=point) for point in present[: len(known) or 100])


def numeric_outcome(formula: Formula, dataset: Dataset, options: Options, ordered: Collection[str]) -> Outcome:
    name, value = bound_outcome(formula, dataset)
    if any(level.code is None for level in value.levels):
        raise InputError(
            Advice(
                f"The outcome '{name}' holds categories ({listed(level.label for level in value.levels)}), and this "
                "model needs numbers. For an outcome of two values, use ",
                example("kind", "logistic"),
                " without trials.",
            )
        )
    return Outcome(name, value.label, value.number())


def binary_outcome(formula: Formula, dataset: Dataset, options: Options, ordered: Collection[str]) -> Outcome:
    """The `ordered` columns have a list in the option `levels`, so their first level is the reference."""
    name, value = bound_outcome(formula, dataset)
    present, levels = categories_of(name, value, dataset)
    if not value.levels and len(present) > FEW:
        raise InputError(
            Advice(
                f"The outcome '{name}' has {len(present):,} different values, and this model needs two. For a "
                "continuous outcome pass ",
                Setting("kind", "linear"),
                ", and for a graded one ",
                Setting("kind", "ordinal"),
                f". To model a threshold, write I({name} > ...); for counts, pass trials.",
            )
        )
    shown = listed(level.label for level in levels)
    if len(levels) == 1:
        raise InputError(f"The outcome '{name}' is {shown} in every row analysed. A model needs both outcomes.")
    if len(levels) > 2:
        raise InputError(
            Advice(
                f"The outcome '{name}' has {len(levels)} values ({shown}); this model needs two. ",
                _into_two(name, levels),
            )
        )
    usual = _usual_event(levels)
    if name in ordered:
        usual = None if usual == 0 else 1
    with at_fault("event"):
        place = usual if options.event is None else find_level(options.event, levels, name)
    if place is None:
        raise InputError(
            Advice(
                f"The outcome '{name}' has the values {shown}, and either could be the event. Say which with the "
                "option event, such as ",
                example("event", levels[1].label),
                ".",
            ),
            option="event",
        )
    chosen = levels[place]
    keys = [level_key(level.label) for level in (levels[1 - place], chosen)]
    plain_yes = keys == ["0", "1"] or keys[1] in ("yes", "y", "true", "t", "present", "oui", "ja", "sí", "si", "sim")
    comparison = value.levels == NO_YES and place == 1
    return Outcome(
        name=name,
        label=value.label,
        expression=value.expression if comparison else ("is", value.expression, present[place]),
        event=chosen.label if value.levels else present[place],
        levels=(levels[1 - place].label, chosen.label),
        affirmative=plain_yes,
    )


def _into_two(name: str, levels: tuple[Level, ...]) -> str:
    """How to model an outcome of several values without losing anyone whose outcome is known."""
    unknown = [level for level in levels if UNKNOWN.fullmatch(level.label)]
    known = [level for level in levels if level not in unknown]
    advice: list[str] = []
    if unknown and len(known) >= 2:
        cells = [level.label for level in unknown]
        advice.append(
            Advice(
                f"If {listed(cells)} means that the outcome is not known, pass ",
                Setting("missing", {name: cells}),
                ".",
            )
        )
    numeric = all(level.label == plain(level.code) if level.code is not None else False for level in levels)
    written = name if "(" in name else quoted(name)
    if numeric:
        split = f"{written} >= {(known or list(levels))[len(known) // 2].label}"
    else:
        split = f"{written} == {(known or list(levels))[-1].label!r}"
    advice.append(
        Advice(
            "To model them all, pass ",
            Setting("kind", "ordinal"),
            " if they have an order, or ",
            Setting("kind", "multinomial"),
            f" if not. To split them in two, write the event as a condition, such as I({split}) ~ ...",
        )
    )
    if numeric and unknown:
        advice.append(
            f"That counts {listed(level.label for level in unknown)} as real, so list it in the option valid."
        )
    if numeric and len(known) > 2:
        advice.append(Advice("To model the mean of a score, pass ", Setting("kind", "linear"), "."))
    return Advice(advice[0], *(Advice(" ", each) for each in advice[1:]))


def _usual_event(levels: tuple[Level, ...]) -> int | None:
    codes, keys = [level.code for level in levels], [level_key(level.label) for level in levels]
    if set(codes) == {0, 1}:
        return codes.index(1)
    return keys.index(_AFFIRMATIVE[frozenset(keys)]) if frozenset(keys) in _AFFIRMATIVE else None
