"""Write a formula, get a regression report fit to publish.

>>> import logitreport as lr
>>> model = lr.fit("low ~ age + smoke", lr.example("births"), per={"age": 10})
>>> round(float(model.odds_ratios()["odds_ratio"].iloc[-1]), 2)
2.0
"""

import importlib
from typing import TYPE_CHECKING, Any

from .errors import InputError, NotApplicable

if TYPE_CHECKING:
    from .api import (
        Model,
        PredictionModel,
        Report,
        auc,
        brier_score,
        classification,
        columns,
        compare,
        example,
        fit,
        from_coefficients,
        from_statsmodels,
        hosmer_lemeshow,
        load,
        report,
        roc,
        run,
        sample_size,
        two_by_two,
    )
    from .api.table_one import table_one

__version__ = "0.1.0"
__all__ = [
    "InputError",
    "Model",
    "NotApplicable",
    "PredictionModel",
    "Report",
    "auc",
    "brier_score",
    "classification",
    "columns",
    "compare",
    "example",
    "fit",
    "from_coefficients",
    "from_statsmodels",
    "hosmer_lemeshow",
    "load",
    "report",
    "roc",
    "run",
    "sample_size",
    "table_one",
    "two_by_two",
]


def __getattr__(name: str) -> Any:
    """The libraries take a second to load, which `--help` should not wait for."""
    if name not in __all__:
        raise AttributeError(f"module 'logitreport' has no attribute {name!r}")
    return getattr(importlib.import_module(".api", __name__), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
