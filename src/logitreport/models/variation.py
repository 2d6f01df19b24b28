"""The study again, with its formula or some options changed. It keeps whatever of the rest still has a meaning."""

import ast
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..data.names import find, matches
from ..errors import InputError
from ..formula.bind import bind
from ..formula.categories import naming_outcome
from ..formula.expression import column
from ..formula.parse import Formula, parse
from ..formula.sample import Sample
from ..formula.tokens import tight
from ..options import AFTER_THE_FIT, DEFAULTS, Options
from ..progress import Progress
from .combinations import family_of
from .preparation import sample_of
from .study import Study, fit_sample

_SIDES = {ast.Gt: "below", ast.GtE: "below", ast.Lt: "above", ast.LtE: "above", ast.Eq: "both", ast.In: "both"}
# An option goes with the one that it serves.
_SERVES = {"correlation": "cluster", "criterion": "select", "threshold": "select", "keep": "select"}
# Sampling units go with the design, as their numbers may repeat between its strata.
_SURVEY = ("survey_strata", "survey_population", "cluster")


def varied(study: Study, changes: Mapping[str, Any], progress: Progress | None = None) -> tuple[Study, tuple[str, ...]]:
    """Also gives the factors that were left out for being constant in its rows, as sex is among women."""
    main = study.fit.sample
    text = changes.get("formula", main.formula.text)
    options = _options(study, parse(text, main.source.names), changes)
    sample = sample_of(text, main.table, family_of(options, text), options)
    formula, constant = without_constants(sample, options)
    options = replace(options, keep=tuple(name for name in options.keep if name not in constant))
    return fit_sample(replace(sample, formula=formula), options, progress), constant


def _options(study: Study, formula: Formula, changes: Mapping[str, Any]) -> Options:
    old, sample = study.options, study.fit.sample
    given = {
        name: own
        for name, own in old.given().items()
        if name not in AFTER_THE_FIT or name in ("at", "holdout", "seed", "validate_by")
    }
    same_outcome = formula.code(formula.outcome) == sample.formula.code(sample.formula.outcome)
    given |= _of_predictors(study, formula, "exposure" in changes, same_outcome and "kind" not in changes)
    terms = {tight(formula.code(tree)) for term in formula.terms for tree in term}
    given["labels"] = {n: own for n, own in old.labels.items() if tight(n) in terms or matches(n, sample.source.names)}
    if not same_outcome:
        given.pop("event", None)
    for name, served in _SERVES.items():
        if (changes.get(served, getattr(old, served)) != getattr(old, served) and name != "keep") or changes.get(
            served, ""
        ) is None:
            given.pop(name, None)
    if changes.get("survey_weights", "") is None:
        given = {name: own for name, own in given.items() if name not in _SURVEY}
    if formula.random and not sample.formula.random:  # they take the place of clusters
        given = {name: own for name, own in given.items() if name not in ("cluster", "correlation")}
    if "impute" in changes and not changes["impute"]:
        given.pop("auxiliary", None)
    for name, own in changes.items():
        given[name] = {**given.get(name, {}), **own} if isinstance(own, Mapping) else own
    if changes.get("subset"):
        given["subset"] = _conditions(old.subset, changes["subset"], sample.source.names)
    if sample.stack and (changes.get("impute", 1) is None or changes.get("imputed", 1) is None):
        given |= {"impute": 0, "imputed": sample.stack.column}  # the complete cases of the original data
    return DEFAULTS.changed(**{name: own for name, own in given.items() if name != "formula"})


def _of_predictors(study: Study, formula: Formula, other_exposure: bool, keeps_base: bool) -> dict[str, Any]:
    """The options that name predictors, for those that matter to the exposure's effect and are written as before."""
    old, exposure, blueprint = study.options, study.exposure, study.candidates.blueprint
    assert exposure is not None
    sample = study.fit.sample

    def as_before(name: str) -> bool:
        places = {find(each, sample.source.names) for each in blueprint.predictor(name).variables}
        return _factors(formula, places) == _factors(sample.formula, places)

    base = {key: old.reference[key] for key in naming_outcome(sample.outcome.name, old.reference)}
    matter = blueprint.predictors if other_exposure else [exposure, *blueprint.modifiers(exposure)]
    kept: dict[str, Any] = {
        option: {
            n: own
            for n, own in getattr(old, option).items()
            if n not in base and as_before(n) and blueprint.predictor(n) in matter
        }
        for option in ("per", "reference", "at")
    }
    if keeps_base:
        kept["reference"] |= base
    kept["keep"] = [name for name in old.keep if all(map(as_before, name.split(":")))]
    return kept | {"exposure": old.exposure if as_before(exposure.name) else exposure.variables[0]}


def _factors(formula: Formula, places: Collection[int]) -> set[str]:
    return {formula.code(tree) for term in formula.terms for tree in term if formula.columns(tree).keys() & places}


def _conditions(main: tuple[str, ...], own: tuple[str, ...], names: tuple[str, ...]) -> tuple[str, ...]:
    """A list that repeats a main condition is whole. Any other adds to them, or moves the same bound."""
    if {*map(tight, main)} & {*map(tight, own)}:
        return own
    moved = {_bound(text, names) for text in own} - {None}
    return (*(text for text in main if _bound(text, names) not in moved), *own)


def _bound(text: str, names: tuple[str, ...]) -> tuple[str, str] | None:
    """What a condition such as age >= 18 limits, and from which side. One of any other form has none."""
    condition = parse(f"I({text}) ~ 1", names)
    match condition.outcome:
        case ast.Call(_, [ast.Compare(left, [sign], [right])]) if type(sign) in _SIDES and not condition.columns(right):
            return ast.unparse(left), _SIDES[type(sign)]
    return None


def without_constants(sample: Sample, options: Options) -> tuple[Formula, tuple[str, ...]]:
    formula, dataset, constant = sample.formula, sample.dataset, dict[str, None]()
    for tree in (tree for term in formula.terms for tree in term):
        names = formula.columns(tree).values()
        if matches(options.exposure or "", [*names, formula.code(tree)]):
            continue
        try:
            fixed = not any(np.ptp(dataset.observed(column(name), name)[0]) for name in names)
            if fixed or not np.ptp(dataset.observed(bind(tree, formula, dataset).expression, "")[0]):
                constant[formula.code(tree)] = None
        except InputError:
            continue  # the fit refuses it, in its own words
    terms = (tuple(tree for tree in term if formula.code(tree) not in constant) for term in formula.terms)
    return replace(formula, terms=tuple(sorted(filter(None, terms), key=len))), tuple(constant)
