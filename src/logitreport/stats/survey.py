"""PLACEHOLDER"""

from typing import Any

import pandas as pd

from ..models.fit import Fit

Summary = Any


def summary(fit: Fit, coefficients: pd.DataFrame) -> Any:
    return {"df": fit.sampling.survey and fit.sampling.survey.df}
