"""The ways to get a model or a report."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from ..data.overview import overview
from ..data.read import Data, content_of, read
from ..errors import InputError
from ..models import imported, published, stored
from ..models.combinations import family_of
from ..models.study import conduct
from ..options import DEFAULTS, READING_A_FILE
from ..present.comparison import comparison_document
from ..present.export import comparison_dict
from ..render.files import PathLike
from ..stats import comparison
from ..stats.analysis import Analysis
from .model import Model, paths_of
from .prediction import PredictionModel
from .progress import Bar
from .reports import Report


def fit(formula: str, data: Data, **options: Any) -> Model:
    """Fit a model to a DataFrame or a file. `logitreport fit --help` and docs/options.md list the options.

    >>> model = fit("low ~ lwt + smoke", "notebooks/data/birthwt.csv")
    >>> model.events_per_variable().value
    29.5
    """
    chosen = DEFAULTS.changed(**options)
    family_of(chosen)  # before a large file is read
    return Model(Analysis(conduct(formula, read(data, chosen), chosen), Bar()), paths_of(data))


def report(formula: str, data: Data, **options: Any) -> Report:
    """`fit(...).report()` in one call."""
    return fit(formula, data, **options).report()


def compare(*models: Model, **options: Any) -> Report:
    """Models side by side, refitted on their common rows if need be, with tests for those that are nested."""
    if not all(isinstance(model, Model) for model in models):
        raise InputError("Give the models from lr.fit one after another: lr.compare(first, second).")
    chosen = DEFAULTS.only(("title", "author", "notes", "paper", "decimals", "templates"), **options)
    found = comparison.compare([model._analysis.study for model in models])
    inputs = tuple(path for model in models for path in model._inputs)
    return Report(
        partial(comparison_document, found, chosen), partial(comparison_dict, found), chosen.templates, inputs
    )


def from_statsmodels(result: Any, **options: Any) -> Model:
    """The helpers and the report for a Logit or binomial GLM that was fitted in statsmodels."""
    return Model(Analysis(imported.adopt(result, DEFAULTS.changed(**options)), Bar()))


def from_coefficients(
    coefficients: published.Coefficients,
    *,
    outcome: str = "outcome",
    std_errors: published.Coefficients | None = None,
    covariance: Any = None,
    ranges: Mapping[str, Sequence[float]] | None = None,
    **options: Any,
) -> PredictionModel:
    """A model from a published equation. A categorical predictor lists all its levels, with 0 for the reference.

    `std_errors` gives intervals for single coefficients, and `covariance` for everything. `ranges` are needed to draw.

    >>> model = from_coefficients({"Intercept": -0.143, "treatment": {"standard": 0, "new": 0.716}, "score": -0.025})
    >>> round(float(model.predict({"treatment": "new", "score": 10})["probability"].iloc[0]), 3)
    0.58
    """
    chosen = DEFAULTS.only(("kind", "per", "labels", "confidence", "cutoff", "design", "at", "decimals"), **options)
    return PredictionModel(
        published.published_equation(coefficients, outcome, chosen, std_errors, covariance, ranges or {}), chosen
    )


def load(path: PathLike) -> PredictionModel:
    """Read a model that `model.save` wrote."""
    equation, cutoff = stored.decode(content_of(Path(path).expanduser(), stored.MAX_BYTES), Path(path).name)
    return PredictionModel(equation, DEFAULTS.changed(cutoff=cutoff))


def columns(data: Data, **options: Any) -> pd.DataFrame:
    """Each column's type, label, levels and missing count, to help in writing a formula."""
    chosen = DEFAULTS.only(READING_A_FILE, **options)
    return overview(read(data, chosen), chosen)
