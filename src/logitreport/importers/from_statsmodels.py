"""Take over a fit that the user made in statsmodels, by making it again here and checking that it is the same."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.source import Source
from ..data.terms import quoted
from ..errors import InputError
from ..formula.categories import naming_outcome
from ..models.fit import Fit
from ..models.kinds import KINDS
from ..models.study import Study, fit_study
from ..models.traits import Trait
from ..options import Options

_CHANGE_THE_FIT = (
    "kind",
    "method",
    "event",
    "missing",
    "select",
    "holdout",
    "cluster",
    "correlation",
    "strata",
    "weights",
    "trials",
    "survey_weights",
    "subset",
    "penalty",
    "impute",
    "imputed",
)


def adopt(result: Any, options: Options) -> Study:
    if changed := [name for name in _CHANGE_THE_FIT if name in options.given()]:
        raise InputError(f"The option '{changed[0]}' would change the fit. Use lr.fit(formula, data, ...) for that.")
    kind = _kind(result)
    model = result.model
    y: Any = np.asarray(model.endog, dtype=float)
    extra = {"offset": getattr(model, "offset", None)}
    settings: dict[str, Any] = {"kind": kind, "method": "ml"}
    if (np.asarray(getattr(model, "freq_weights", 1)) != 1).any():
        extra["count"], settings["weights"] = model.freq_weights, "count"
    trials = np.asarray(getattr(model, "n_trials", 1), dtype=float)
    outcome, levels = _outcome_name(model), dict(options.levels)
    if Trait.CATEGORIES in KINDS[kind].traits:
        if naming_outcome(outcome, [*options.levels, *options.reference]):
            raise InputError(f"The fit has settled the categories of '{outcome}'. Use lr.fit to change them.")
        labels = _categories(model)
        y, levels[outcome] = pd.Categorical.from_codes(model.endog, labels), tuple(labels)
    elif (trials != 1).any():
        y, extra["trials"], settings["trials"] = np.round(y * trials), trials, "trials"
    elif not np.isin(y, (0, 1)).all():
        raise InputError("The outcome holds proportions without their totals. Fit it as two columns of counts.")
    failure = InputError(
        "Its coefficients are not the maximum-likelihood ones. Fit it again without a penalty or constraint."
        + (" Pass method='bfgs', as its usual method often stops short." if kind == "ordinal" else "")
    )
    for formula, frame, references in _descriptions(model, y, {k: v for k, v in extra.items() if v is not None}):
        if kind == "multinomial":
            references[outcome] = labels[0]
        try:
            chosen = options.changed(**settings, levels=levels, reference={**references, **options.reference})
            study = fit_study(formula, Source.of(frame), chosen)
        except InputError as error:
            failure = error
            continue
        if _is_same(study.fit, result):
            return study
    raise InputError(f"This statsmodels fit cannot be reported faithfully. {failure}")


def _is_same(fit: Fit, result: Any) -> bool:
    return (
        "a missing value" not in fit.sample.account.excluded
        and len(fit.equation.coefficients) == np.size(result.params)
        and np.allclose(fit.eta, _linear_predictors(result)[..., fit.sample.dataset.rows - 1], atol=1e-3)
    )


def _linear_predictors(result: Any) -> Array:
    model, params = result.model, np.asarray(result.params)
    x, offset = np.asarray(model.exog), getattr(model, "offset", None)
    eta = (x @ params[: x.shape[1]]).T + (0 if offset is None else np.asarray(offset))
    return np.asarray(eta - model.transform_threshold_params(params)[1:-1, None] if _is_ordered(model) else eta)


def _is_ordered(model: Any) -> bool:
    from statsmodels.miscmodels.ordinal_model import OrderedModel

    return type(model) is OrderedModel


def _categories(model: Any) -> list[str]:
    """In statsmodels' order. An MNLogit may have been given a column for each."""
    given = pd.DataFrame(model.data.orig_endog)
    if _is_ordered(model):
        labels = model.labels
    elif given.shape[1] > 1:
        labels = given.columns
    else:
        labels = _used(model, given).iloc[np.unique(model.endog, return_index=True)[1], 0]
    return [f"{label:.15g}" if isinstance(label, float) else str(label) for label in labels]


def _used(model: Any, frame: pd.DataFrame) -> pd.DataFrame:
    """Without the rows that statsmodels dropped, if they are still there."""
    dropped = getattr(model.data, "missing_row_idx", []) if len(frame) > len(model.endog) else []
    return frame.iloc[np.delete(np.arange(len(frame)), dropped)]


def _outcome_name(model: Any) -> str:
    names = model.data.ynames
    return re.sub(r"\[(.*)\]$", r" = \1", names if isinstance(names, str) else names[0])


def _kind(result: Any) -> str:
    from statsmodels.discrete.discrete_model import Logit, MNLogit
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    model: Any = getattr(result, "model", None)
    link = "Logit" if type(model) is Logit else None
    if type(model) is GLM and isinstance(model.family, Binomial):
        link = type(model.family.link).__name__.lower()
    binomial = (kind for kind in KINDS.values() if kind.names.family == "Binomial")
    kinds = [kind.name for kind in binomial if link and kind.names.link.lower() == link.lower()]
    if type(model) is MNLogit:
        kinds = ["multinomial"]
    elif _is_ordered(model):
        if model.distr.name != "logistic":
            raise InputError("The OrderedModel must have a logit link. Fit it again with distr='logit'.")
        kinds = ["ordinal"]
    if not kinds:
        raise InputError(
            "Give the result of .fit() on a statsmodels Logit, OrderedModel or MNLogit, or on a binomial GLM with a "
            f"logit, probit or cloglog link, not {type(result if model is None else model).__name__}."
        )
    if getattr(result, "cov_type", "nonrobust").lower() not in ("nonrobust", "eim") or getattr(result, "scale", 1) != 1:
        raise InputError("The fit has robust or rescaled standard errors. Use lr.fit(..., cluster='column') for those.")
    if (np.asarray(getattr(model, "var_weights", 1)) != 1).any():
        raise InputError("The fit has var_weights, which need not be counts. Use lr.fit with weights or trials.")
    return kinds[0]


def _descriptions(model: Any, y: Any, extra: dict[str, Any]) -> Iterator[tuple[str, pd.DataFrame, dict[str, str]]]:
    """First the user's formula, which knows factors and interactions; then the bare columns."""
    outcome = _outcome_name(model)
    offset = " + offset(offset)" if "offset" in extra else ""
    formula, frame = getattr(model, "formula", None), getattr(model.data, "frame", None)
    x = np.asarray(model.exog, dtype=float)
    names = model.exog_names[: x.shape[1]]  # an OrderedModel's thresholds come after
    if isinstance(formula, str) and isinstance(frame, pd.DataFrame):
        frame = _used(model, frame)
        right = formula.partition("~")[2]
        frame = frame.drop(columns=[name for name in frame if str(name) not in right])
        if len(frame) == len(y):
            yield (
                f"{quoted(outcome)} ~ {right}{offset}",
                frame.assign(**{outcome: y}, **extra),
                _references(model, frame),
            )
        if any(":" in name or re.search(r"\]$", name) for name in names):
            return  # as bare columns, its interactions and splines would be read as separate effects
    ones = (x == 1).all(axis=0)
    columns = {name: x[:, i] for i, name in enumerate(names) if not ones[i]}
    right = " + ".join(["1" if ones.any() or _is_ordered(model) else "0", *map(quoted, columns)])
    yield f"{quoted(outcome)} ~ {right}{offset}", pd.DataFrame({outcome: y, **columns, **extra}), {}


def _references(model: Any, frame: pd.DataFrame) -> dict[str, str]:
    """statsmodels sorts capitals first, so its reference level may not be ours."""
    references: dict[str, str] = {}
    for name in frame:
        coded = {
            m[1]
            for each in model.exog_names
            if (m := re.fullmatch(rf"(?:C\()?{re.escape(str(name))}\)?\[T\.(.*)\]", each))
        }
        if coded and not pd.api.types.is_numeric_dtype(frame[name]):
            left = set(map(str, frame[name].dropna().unique())) - coded
            references |= {str(name): left.pop()} if len(left) == 1 else {}
    return references
