"""An outcome of several categories: their order if it is ordinal, and their base if it is multinomial."""

from collections.abc import Collection, Sequence

from ..data.column import Level, find_level
from ..data.names import matches
from ..data.order import natural_order
from ..errors import InputError, listed
from ..options import Options
from ..remedy import Advice, Setting, example
from .blueprint import Outcome
from .expression import column, columns_in
from .outcome import UNKNOWN, bound_outcome, categories_of
from .parse import Formula
from .tokens import tight
from .value import Dataset, Value

MAX_CATEGORIES = 20


def naming_outcome(name: str, keys: Collection[str]) -> list[str]:
    """Those of an option's keys that mean the outcome."""
    return [key for key in keys if matches(tight(key), [tight(name)])]


def _read(formula: Formula, dataset: Dataset) -> tuple[str, Value, list[tuple[float, Level]]]:
    name, value = bound_outcome(formula, dataset)
    if value.suspect:
        raise InputError(value.suspect)
    present, levels = categories_of(name, value, dataset)
    if len(present) > MAX_CATEGORIES:
        advice = (
            "Join the rare ones with the option levels"
            if value.levels
            else Advice("Group it with cut(), or pass ", Setting("kind", "linear"))
        )
        raise InputError(
            Advice(
                f"The outcome '{name}' has {len(present):,} categories; the limit is {MAX_CATEGORIES}. ", advice, "."
            )
        )
    if len(present) < 2:
        raise InputError(
            f"The outcome '{name}' is {levels[0].label} in every row analysed, so there is nothing to model."
        )
    if not formula.intercept:
        raise InputError("An ordinal or multinomial model needs its intercepts. Leave the 0 or -1 out of the formula.")
    pairs = zip(present, levels, strict=True)
    return name, value, sorted(pairs, key=lambda pair: value.points.index(pair[0]) if value.points else pair[0])


def _numbered(name: str, value: Value, categories: Sequence[tuple[float, Level]]) -> Outcome:
    places = (("*", float(place), ("is", value.expression, point)) for place, (point, _) in enumerate(categories))
    labels = tuple(level.label for _, level in categories)
    return Outcome(name=name, label=value.label, expression=("+", *places), levels=labels)


def ordinal_outcome(formula: Formula, dataset: Dataset, options: Options, ordered: Collection[str]) -> Outcome:
    name, value, categories = _read(formula, dataset)
    if naming_outcome(name, options.reference):
        raise InputError(f"The ordinal outcome '{name}' has no reference. To turn its order round, use 'levels'.")
    if value.levels and value.expression == column(columns_in(value.expression)[0]):
        _check_order(name, [level for _, level in categories], dataset, options)
    return _numbered(name, value, categories)


def _check_order(name: str, levels: list[Level], dataset: Dataset, options: Options) -> None:
    own, labels = dataset.columns[name], [level.label for level in levels]
    if naming_outcome(name, options.levels) or own.variable.levels not in ((), tuple(levels)):
        return  # the user listed them
    if unknown := [label for label in labels if UNKNOWN.fullmatch(label) and not label.isdecimal()]:
        raise InputError(
            Advice(
                f"The ordinal outcome '{name}' has the category {listed(unknown)}, which has no place in an order. "
                "Pass ",
                Setting("missing", {name: unknown}),
                ", or list every category in the option levels.",
            )
        )
    scale = None if "other" in map(str.casefold, labels) else natural_order(labels)
    declared = own.ordered or all(level.code is not None for level in levels)
    if (scale is None and not declared) or (scale and labels not in (scale, scale[::-1] if declared else scale)):
        doubt = f"{'its codes put' if declared else 'it has'} them as {listed(labels)}, which is not their usual order"
        why = doubt if scale else f"nothing says how its categories ({listed(labels)}) are ranked"
        form = example("levels", {name: ["lowest", ..., "highest"]}, f"levels={{{name!r}: [lowest, ..., highest]}}")
        raise InputError(
            Advice(
                f"The outcome '{name}' needs an order, and {why}. List them from lowest to highest with the option "
                "levels, as in ",
                Setting("levels", {name: scale}) if scale else form,
                ". If they have none, pass ",
                Setting("kind", "multinomial"),
                ".",
            )
        )


def nominal_outcome(formula: Formula, dataset: Dataset, options: Options, ordered: Collection[str]) -> Outcome:
    """The base comes first."""
    name, value, categories = _read(formula, dataset)
    if formula.offsets:
        raise InputError("A multinomial model takes no offset, as each category would need its own. Leave it out.")
    base = next((at for at, (point, _) in enumerate(categories) if (point,) == value.points[value.reference :][:1]), 0)
    for key in naming_outcome(name, options.reference):
        base = find_level(options.reference[key], tuple(level for _, level in categories), name)
    return _numbered(name, value, [categories.pop(base), *categories])
