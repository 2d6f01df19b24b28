"""The ways to get a model or a report."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from ..data.overview import overview
from ..data.read import Data, read
from ..importers.from_statsmodels import adopt
from ..models.combinations import family_of
from ..models.study import fit_study
from ..options import DEFAULTS, READING_A_FILE, Options
from ..options.validating import COMPARING
from ..render.files import PathLike
from ..stats.analysis import Analysis
from ..storage.plan import Plan
from .comparison import comparison_report
from .existing import tested_by
from .keywords import keywords_of, showing
from .model import Model
from .plan import open_plan
from .prediction import PredictionModel
from .progress import Bar
from .reports import Report, paths_of


@dataclass
class _Fitting(Options):
    formula: str
    data: Data


@dataclass
class _Running(Options):
    path: PathLike


@keywords_of(_Fitting)
def fit(formula: str, data: Data, **options: Any) -> Model:
    """Fit a model. `formula` is such as "outcome ~ age + sex", and `data` is a DataFrame or a file's path.

    >>> import logitreport as lr
    >>> model = lr.fit("low ~ lwt + smoke", lr.example("births"), per={"lwt": 10})
    >>> model.events_per_variable().value
    29.5
    """
    return _fitted(formula, data, DEFAULTS.changed(**options))


def _fitted(formula: str, data: Data, chosen: Options, *other_inputs: PathLike) -> Model:
    family_of(chosen, formula)  # before a large file is read
    bar = Bar()
    return Model(Analysis(fit_study(formula, read(data, chosen), chosen, bar), bar), paths_of(data, *other_inputs))


@keywords_of(_Fitting)
def report(formula: str, data: Data, **options: Any) -> Report:
    """`fit(...).report()` in one call.

    >>> import logitreport as lr
    >>> lr.report("low ~ age + smoke", lr.example("births"), exposure="smoke").save("report.html")
    """
    return fit(formula, data, **options).report()


@keywords_of(_Running)
def run(path: PathLike, **options: Any) -> Report:
    """The report of a plan: a TOML file of `formula` or `model`, `data` and options. Those given here overlay its own.

    >>> import logitreport as lr
    >>> lr.example("births").to_csv("births.csv", index=False)
    >>> lr.report("low ~ age + smoke", "births.csv", exposure="smoke").save("plan.toml")
    >>> lr.run("plan.toml", title="Smoking").document.title
    'Smoking'
    """
    plan = open_plan(path)
    return tested_by(plan, options).report if plan.models else fit_plan(plan, options).report()


def fit_plan(plan: Plan, options: Mapping[str, Any]) -> Model:
    chosen = DEFAULTS.changed(**plan.overlaid(options))
    with plan.places.traced(options):
        return _fitted(plan.formula, plan.data, chosen, plan.path)


@showing(COMPARING)
def compare(*models: PredictionModel, outcome: str | None = None, **options: Any) -> Report:
    """Models side by side on their common rows, with tests for those that are nested, and how well each predicts.

    With `validation_data` they are judged on those data, and may be saved or published models. `outcome` names the
    column there, if the models call it something else.

    >>> import logitreport as lr
    >>> births = lr.example("births")
    >>> comparison = lr.compare(lr.fit("low ~ smoke", births), lr.fit("low ~ smoke + race", births))
    >>> comparison.to_dict()["tests"][0]["df"]
    2
    """
    return comparison_report(models, outcome, options)


def from_statsmodels(result: Any, **options: Any) -> Model:
    """The helpers and the report for a Logit, binomial GLM, OrderedModel or MNLogit that was fitted in statsmodels.

    It takes those options of `fit` that leave the fit as it is.

    >>> import logitreport as lr
    >>> import statsmodels.formula.api as smf
    >>> result = smf.logit("low ~ age + smoke", lr.example("births")).fit(disp=0)
    >>> lr.from_statsmodels(result).odds_ratios()["odds_ratio"].round(2).tolist()
    [0.95, 1.0, 2.0]
    """
    return Model(Analysis(adopt(result, DEFAULTS.changed(**options)), Bar()))


@showing(READING_A_FILE)
def columns(data: Data, **options: Any) -> pd.DataFrame:
    """Each column's type, label, levels and missing count, to help in writing a formula.

    >>> import logitreport as lr
    >>> lr.columns(lr.example("births")).set_index("name").loc["race", "type"]
    'category'
    """
    chosen = DEFAULTS.only(READING_A_FILE, **options)
    return overview(read(data, chosen), chosen)
