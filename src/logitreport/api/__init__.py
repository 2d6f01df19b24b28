"""The Python interface."""

from ..stats.samplesize import sample_size
from ..stats.twobytwo import two_by_two
from .arrays import auc, brier_score, classification, hosmer_lemeshow
from .examples import example
from .existing import from_coefficients, load
from .functions import columns, compare, fit, from_statsmodels, report, run
from .marker import roc
from .model import Model
from .prediction import PredictionModel
from .reports import Report
from .table_one import table_one

__all__ = [
    "Model",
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
