"""How a sensitivity analysis differs from the main one, in words. They tell what was fitted, not what was typed."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..data.names import cleaned, plain
from ..formula.blueprint import Blueprint
from ..models.traits import Trait
from ..phrases import joined, noun
from ..stats.sensitivity import Variation
from . import who
from .context import Context
from .transforms import factor_of

_TOLD = ("formula", "subset", "kind", "exposure", "labels", "at", "per", "cluster", "strata", "correlation", "method")
_IMPUTING = ("impute", "imputed")


def described(c: Context, variation: Variation) -> str:
    """included only if nodes was above 0; also adjusted for grade."""
    return "; ".join(_changes(c, variation)) or "the same model and rows"


def _changes(c: Context, variation: Variation) -> Iterator[str]:
    main, equation, changes = c.fit.equation, variation.rerun.equation, variation.changes
    yield from _criteria(c, variation)
    if equation.blueprint.outcome.name != main.blueprint.outcome.name:
        yield f"{noun(equation.blueprint.outcome.label)} as the outcome"
    if variation.rerun.exposure.variables != c.analysis.variations[0].rerun.exposure.variables:
        yield f"{noun(variation.rerun.exposure.label)} as the exposure"
    yield from _terms(c.blueprint, equation.blueprint, bool(variation.constant) and "formula" not in changes)
    if equation.family.title != main.family.title:
        yield equation.family.title
    yield from _intercepts(c, variation)
    if variation.rerun.variant != c.method.variant:
        yield variation.rerun.variant or f"not by {c.method.variant}"
    if changes.keys() & _IMPUTING:
        yield _imputing(c, variation)
    unweighted = c.has(Trait.SURVEY) and not equation.family.has(Trait.SURVEY)
    if unweighted:
        yield "without the survey's weights and design"
    for name, value in changes.items():
        grouping = name in ("cluster", "strata") and value
        if unweighted and name == "survey_weights":
            continue
        if name not in (*_TOLD, *_IMPUTING) or grouping:
            yield f"{name} {'not used' if value is None else f'set to {_shown(value)}'}"


def _intercepts(c: Context, variation: Variation) -> Iterator[str]:
    """With a binary outcome, they change what the effect compares."""
    main, own, family = c.fit.sample.formula.random, variation.rerun.random, variation.rerun.equation.family
    if own == main:
        return
    names, binary = [f"“{name}”" for name in own or main], family.has(Trait.BINARY)
    if own:
        meaning = f", so that the {family.measure.name} is for the same {names[-1]}" if binary else ""
        yield f"{'random intercepts' if own[1:] else 'a random intercept'} for {joined(names)}{meaning}"
    else:
        yield "no random intercept" + (f", so that the {family.measure.name} is population-averaged" if binary else "")


def _imputing(c: Context, variation: Variation) -> str:
    count = variation.rerun.equation.imputations
    if not count:
        return "complete cases only, with no imputation"
    if c.fit.imputations:
        return f"with {count:,} imputations"
    how = "imputations by chained equations" if variation.changes.get("impute") else "imputations made beforehand"
    return f"with {count:,} {how}, pooled by Rubin's rules"


def _criteria(c: Context, variation: Variation) -> Iterator[str]:
    main = {each.text: each for each in c.fit.sample.account.conditions}
    own = {each.text: each for each in variation.conditions}
    if added := [who.criterion(c, each) for text, each in own.items() if text not in main]:
        yield f"only if {', and '.join(added)}"
    if lifted := [who.criterion(c, each) for text, each in main.items() if text not in own]:
        yield f"not requiring that {', or that '.join(lifted)}"


def _terms(main: Blueprint, other: Blueprint, constant: bool) -> Iterator[str]:
    before, after = _written(main), _written(other)
    for key in (key for key in after if key in before and after[key][1] != before[key][1]):
        yield f"{before[key][0]} entered as {' + '.join(after[key][1])}"
    if added := [name for key, (name, _) in after.items() if key not in before]:
        yield f"{joined(added, most=50)} added"
    if removed := [name for key, (name, _) in before.items() if key not in after]:
        yield f"{joined(removed, most=50)} left out{', being constant' if constant else ''}"


def _written(blueprint: Blueprint) -> dict[frozenset[str], tuple[str, list[str]]]:
    """Each term's name and its factors as typed, by the columns that it is made from."""
    terms = {}
    for term in blueprint.terms:
        pieces = (piece for place in term.columns for piece in blueprint.parameters[place].pieces)
        factors = dict.fromkeys(map(factor_of, pieces))
        columns = frozenset(name.casefold() for predictor in term.predictors for name in predictor.variables)
        name = " × ".join(noun(predictor.label) for predictor in term.predictors)
        typed = [f"C({each})" if _as_categories(blueprint, each) else each for each in factors]
        terms[columns] = name, typed if len(term.predictors) == 1 else []
    if blueprint.offset:
        terms[frozenset({"", blueprint.offset.label})] = f"the offset {noun(blueprint.offset.label)}", []
    return terms


def _as_categories(blueprint: Blueprint, name: str) -> bool:
    is_number = any(variable.name == name and not variable.levels for variable in blueprint.variables)
    return is_number and any(p.name == name and not p.numeric for p in blueprint.predictors)


def _shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return joined(f"{_shown(own)} for {key}" for key, own in value.items())
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value))
    return plain(value) if isinstance(value, float) else f"“{cleaned(value)}”"
