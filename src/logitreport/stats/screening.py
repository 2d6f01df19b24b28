"""Each candidate alone, on all the rows that have it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..models.study import Study
from ..models.traits import Trait
from ..models.univariable import Crude, screen
from .coefficients import coefficients, slopes_only
from .contrasts import At
from .describe import level_counts
from .effect import Effect
from .effects import effects


@dataclass(frozen=True, eq=False)
class Screening:
    """`in_model` names the candidates that the final model has."""

    candidates: tuple[Crude, ...]
    in_model: frozenset[str]

    def rows(self) -> pd.DataFrame:
        """The coefficients of `glm(y ~ x)` in R for each candidate x. One that could not be fitted has an empty row."""
        tables = []
        for each in self.candidates:
            name, fit = each.predictor.name, each.fit
            table = (
                slopes_only(coefficients(fit), fit)
                if fit
                else pd.DataFrame({"term": [name], "label": each.predictor.label})
            )
            people = int(each.design.sample.sampling.people)
            tables.append(table.assign(n=people, term_p_value=each.p_value, in_model=name in self.in_model))
        columns = ["term", "label", "n", "term_p_value", "in_model"]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)


def screened(study: Study) -> Screening:
    candidates = study.crude or screen(study.preparation, study.fit, study.options)
    return Screening(candidates, frozenset(predictor.name for predictor in study.fit.blueprint.predictors))


def crude_effects(crude: Crude, at: At) -> list[Effect]:
    """A candidate's effects, with the people and the events at each of its levels."""
    rows, predictor = effects(crude.fit, at) if crude.fit else [], crude.predictor
    if not predictor.levels:
        return rows
    counts = dict(zip(predictor.points, np.transpose(level_counts(crude.design, predictor)), strict=True))
    several = bool(crude.fit and crude.fit.family.has(Trait.CATEGORIES))
    pairs = ((row, counts[row.points[0]]) for row in rows)
    return [replace(row, n=int(n), events=None if several else int(events)) for row, (n, events) in pairs]
