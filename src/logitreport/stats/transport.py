"""Whether performance carries over: to each group when it is left out of the fit, and to subgroups."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..data.arrays import Array
from ..data.names import find, plain
from ..data.read import read
from ..data.terms import quoted
from ..errors import InputError, clipped
from ..formula.covariate import Covariate, covariate, covariate_of
from ..formula.expression import column
from ..formula.sample import Sample
from ..models.equation import Equation
from ..models.study import Study, fit_sample
from ..models.variation import without_constants
from ..progress import Progress
from ..remedy import Advice, Setting
from .measures import Scored, measured, measures_for, std_error
from .meta_analysis import MetaAnalysis, meta_analysis
from .record import Record
from .subgroups import MAX_SUBGROUPS, MAX_VALUES, as_levels, check_modifiers, is_made_from
from .validation import external_options, for_columns, predicted_external

MAX_GROUPS = 100
NOT_FITTED = "the model could not be fitted to the rest"
POOLED = ("auc", "calibration_slope", "calibration_intercept", "observed_expected")
_LIMITS = ("estimate", "conf_low", "conf_high", "prediction_low", "prediction_high")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Transport(Record):
    """`groups` has a row for each group, and `pooled` one for each measure that enough groups have.

    A group's `constant` lists the terms that did not vary without it, and `refusal` is why no model could be fitted.
    `tau` is on the scale of pooling: logit for the AUC, and log for observed/expected. `missing` counts the people
    with no group, who are in no fit and no test, and `incomplete` those who were imputed for fitting but not tested.
    """

    column: str
    label: str
    missing: int
    incomplete: int
    groups: pd.DataFrame
    pooled: pd.DataFrame


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class WithinSubgroups(Record):
    """`data` is "external", "holdout" or "apparent". The first row is of everyone; `missing` is by variable."""

    data: str
    missing: dict[str, int]
    rows: pd.DataFrame


def left_out_in_turn(study: Study, progress: Progress | None) -> Transport | None:
    """Internal-external cross-validation (Royston, Parmar and Sylvester 2004). Any holdout takes no part."""
    if not (name := study.options.validate_by):
        return None
    sample = study.preparation.design.sample if study.options.holdout else study.preparation.whole
    by = _groups(study, sample, name)
    complete, rows, errors = _complete(sample), [], []
    members = list(_members(by))
    for done, (label, own) in enumerate(members):
        if progress:
            progress(done, len(members), "group")
        others = np.flatnonzero((by.values != by.values[own[0]]) & ~np.isnan(by.values))
        row, error = _tested(
            study, sample.narrowed(others, "a place in another group"), sample.take(own[complete[own]])
        )
        rows.append({"group": label, **row})
        errors.append(error)
    if progress:
        progress(len(members), len(members), "group")
    groups, counts, absent = pd.DataFrame(rows), sample.sampling.counts, np.isnan(by.values)
    return Transport(
        column=by.name,
        label=by.label,
        missing=int(counts[absent].sum()),
        incomplete=int(counts[~absent & ~complete].sum()),
        groups=groups,
        pooled=_pooled(groups, pd.DataFrame(errors), study.options.confidence),
    )


def _groups(study: Study, sample: Sample, name: str) -> Covariate:
    refusal = f"The option 'validate_by' cannot use '{clipped(name)}'"
    if sample.imputations:
        raise InputError(
            Advice(
                "The option 'validate_by' cannot be combined with 'imputed': the group that is left out has helped to "
                "impute the others. Use 'impute' on the original data, or pass ",
                Setting("impute", 0),
                " for the complete cases.",
            )
        )
    try:
        place = find(name, sample.source.names)
    except InputError as error:
        raise error.within("In the option 'validate_by'", "validate_by") from None
    if place in sample.formula.places():
        raise InputError(
            f"{refusal}, which is in the formula: a model has no coefficient for a group that it has not seen. Take "
            "it out of the formula, or give it as 'subgroups'."
        )
    by = as_levels(covariate_of(sample, quoted(sample.source.names[place]), study.options, "validate_by"), MAX_GROUPS)
    known = ~np.isnan(by.values)
    if not 2 <= (count := len(np.unique(by.values[known]))) <= MAX_GROUPS:
        advice = "Join small ones, as by region" if count > 1 else "Name a column such as the centre"
        raise InputError(
            f"{refusal}: it takes 2 to {MAX_GROUPS} groups, and the rows analysed have {count:,}. {advice}."
        )
    if (clusters := sample.sampling.clusters) is not None:
        own = clusters[known]
        if len(np.unique(own * len(by.levels) + by.values[known])) > len(np.unique(own)):
            raise InputError(
                f"{refusal}, which divides rows that share '{study.cluster}': the model would be tested on clusters "
                "that it has seen. Name a column that keeps each of them whole."
            )
    return by


def _members(by: Covariate) -> Iterator[tuple[str, Array]]:
    for place in np.unique(by.values[~np.isnan(by.values)]):
        yield by.levels[int(place)].label, np.flatnonzero(by.values == place)


def _complete(sample: Sample) -> Array:
    return sample.dataset.known(*map(column, sample.dataset.columns))


def _tested(study: Study, training: Sample, test: Sample) -> tuple[dict[str, Any], dict[str, float]]:
    """One group's measures, and the standard errors of those that are pooled."""
    try:
        equation, constant = _refitted(study, training)
    except InputError as error:
        nothing = Scored(eta=np.full(len(test.y), np.nan), y=test.y, sampling=test.sampling)
        return measured(study.fit.equation, nothing) | {"note": NOT_FITTED, "constant": None, "refusal": str(error)}, {}
    scored = Scored.of(equation, test)
    row = measured(equation, scored) | {"constant": ", ".join(constant) or None, "refusal": None}
    limits: dict[str, Any] = {name: row[name + "_low"] for name in POOLED if name in measures_for(equation.family)}
    names = (name for name, low in limits.items() if np.isfinite(low))
    return row, {name: std_error(equation, scored, row, name) for name in names}


def _refitted(study: Study, training: Sample) -> tuple[Equation, tuple[str, ...]]:
    """A predictor that varies only in the group left out has no part in the model of the others."""
    if not np.ptp(training.y):
        raise InputError("The other groups all have the same outcome.")
    options = replace(study.options, holdout=None, at={})
    formula, constant = without_constants(training, replace(options, exposure=None))
    if constant:
        places = {place for term in formula.terms for tree in term for place in formula.columns(tree)}
        gone = {name for place, name in training.formula.places().items() if place not in places}

        def stays(name: str) -> bool:
            return not {own.casefold() for own in (*gone, *constant)} & set(name.casefold().split(":"))

        options = replace(
            options,
            exposure=options.exposure if stays(options.exposure or "") else None,
            keep=tuple(filter(stays, options.keep)),
            per={name: own for name, own in options.per.items() if stays(name)},
            reference={name: own for name, own in options.reference.items() if stays(name)},
        )
    return fit_sample(replace(training, formula=formula), options).fit.equation, constant


def _pooled(groups: pd.DataFrame, errors: pd.DataFrame, confidence: float) -> pd.DataFrame:
    """The AUC on the logit scale and observed/expected on the log scale, as Snell and others (2018) advise."""
    rows = []
    for name in (name for name in POOLED if name in errors):
        values, error = groups[name].to_numpy(float), errors[name].to_numpy(float)
        back: Callable[[float], Any] = float
        with np.errstate(all="ignore"):
            if name == "auc":
                values, error, back = special.logit(values), error / (values * (1 - values)), special.expit
            elif name == "observed_expected":
                values, back = np.log(values), np.exp
            if result := meta_analysis(values, error, confidence):
                rows.append({"measure": name, **asdict(result), **{x: back(getattr(result, x)) for x in _LIMITS}})
    return pd.DataFrame(rows, columns=["measure", *MetaAnalysis.__annotations__])


def within_subgroups(study: Study) -> WithinSubgroups | None:
    """The one fitted model in each subgroup of the sternest data that there are."""
    options, equation = study.options, study.fit.equation
    if not options.subgroups or options.chosen_aim != "prediction":
        return None
    check_modifiers(options.subgroups)
    data, scored, variable = _judged_on(study)
    rows: list[dict[str, Any]] = [
        {"variable": None, "label": None, "subgroup": "Overall", **measured(equation, scored)}
    ]
    missing = {}
    for by in {own.expression: own for own in (_subgroups(study, variable, x) for x in options.subgroups)}.values():
        missing[by.name] = int(scored.sampling.counts[np.isnan(by.values) & np.isfinite(scored.eta)].sum())
        rows += [
            {"variable": by.name, "label": by.label, "subgroup": label, **measured(equation, scored.take(own))}
            for label, own in _members(by)
        ]
    return WithinSubgroups(data=data, missing=missing, rows=pd.DataFrame(rows))


def _judged_on(study: Study) -> tuple[str, Scored, Callable[[str], Covariate]]:
    """The name of the data, their rows, and how to read another variable on them."""
    options, equation = study.options, study.fit.equation
    if options.validation_data is None:
        sample = study.preparation.holdout or study.fit.sample
        sample = sample.take(np.flatnonzero(_complete(sample))) if sample.dataset.gaps else sample
        scored = Scored.of(equation, sample)
        data = "holdout" if options.holdout else "apparent"
        return data, scored, lambda text: covariate_of(sample, text, options, "subgroups")
    options = external_options(study)
    source = read(options.validation_data, options)
    new = predicted_external(equation, source, options)

    def variable(text: str) -> Covariate:
        try:
            return covariate(
                text, source, new.rows, new.sampling.weights, for_columns(options, source.names), "subgroups"
            )
        except InputError as error:
            raise error.apart("In validation_data", "validation_data") from None

    return "external", Scored(eta=new.eta, y=new.y, sampling=new.sampling), variable


def _subgroups(study: Study, variable: Callable[[str], Covariate], text: str) -> Covariate:
    by, refusal = as_levels(variable(text), MAX_VALUES), f"The option 'subgroups' cannot use \"{clipped(text)}\""
    if is_made_from(by, study.fit.blueprint.outcome.expression):
        raise InputError(f"{refusal}, which is made from the outcome. Leave it out.")
    if not by.levels:
        raise InputError(
            f"{refusal}, a number with more than {MAX_VALUES} values. Divide it into groups, as in I({text} >= "
            f"{plain(np.nanquantile(by.values, 0.5, method='lower'))}) or quantiles({text}, 3)."
        )
    if len(by.levels) > MAX_SUBGROUPS:
        raise InputError(f"{refusal}, which has {len(by.levels):,} levels; the limit is {MAX_SUBGROUPS}. Join some.")
    return by
