"""The JSON report: every statistic, unrounded, with null for what is undefined or does not apply."""

from functools import partial
from typing import Any

from .. import __version__
from ..models.traits import Trait
from ..stats.analysis import Analysis
from ..stats.comparison import Comparison
from ..stats.contest import Contest
from ..stats.record import jsonable
from ..stats.statistic import STATISTICS, maybe
from .context import Context
from .recipes import recipes


def _statistics(analysis: Analysis) -> dict[str, Any]:
    nested: dict[str, Any] = {}
    for name, statistic in STATISTICS.items():
        if statistic.key:
            group, _, key = statistic.key.rpartition(".")
            (nested.setdefault(group, {}) if group else nested)[key] = maybe(partial(getattr, analysis, name))
    return nested


def _model(analysis: Analysis) -> dict[str, Any]:
    fit, options = analysis.fit, analysis.options
    account, outcome = fit.sample.account, fit.blueprint.outcome
    return {
        "model": {
            "formula": fit.sample.formula.text,
            "kind": fit.family.kind.name,
            "method": fit.method.name,
            "fitted_by": fit.fitted_by,
            "outcome": outcome.name,
            "event": int(outcome.event)
            if isinstance(outcome.event, float) and outcome.event.is_integer()
            else outcome.event,
            **({"categories": outcome.levels} if fit.family.has(Trait.CATEGORIES) else {}),
            "structure": fit.family.structure.name,
            "ci": "profile" if fit.profile else "wald",
            "confidence": options.confidence,
            "design": options.design,
            "exposure": options.exposure,
        },
        "sample": {
            "rows_read": account.rows_read,
            "n": int(fit.sampling.people),
            "events": analysis.events,
            "excluded": account.excluded,
            "missing": account.missing,
            "notes": account.notes,
        },
        "flow": account.flow(),
    }


def report_dict(context: Context) -> dict[str, Any]:
    analysis = context.analysis
    made = {"logitreport": __version__, **vars(recipes(context))}
    return dict(
        jsonable({**_model(analysis), **_statistics(analysis), "findings": context.findings, "made_with": made})
    )


def comparison_dict(comparison: Comparison | None, contest: Contest | None) -> dict[str, Any]:
    performance = contest and {
        name: getattr(contest, name) for name in ("data", "seen", "excluded", "models", "differences")
    }
    if comparison is None:
        return dict(jsonable({"models": [], "tests": [], "performance": performance}))
    models = [
        {
            **_model(analysis),
            "rows_lost": lost,
            "coefficients": analysis.coefficients,
            "effects": analysis.effects_table,
            "fit": analysis.fit_statistics,
        }
        for analysis, lost in zip(comparison.analyses, comparison.rows_lost, strict=True)
    ]
    return dict(jsonable({"models": models, "tests": comparison.tests, "performance": performance}))
