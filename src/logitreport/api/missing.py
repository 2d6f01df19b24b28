"""The helpers for missing values and their imputation."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from ..data.names import matches
from ..errors import InputError, NotApplicable, clipped, suggestion
from ..present.build import context_for
from ..present.plots.missing import paint_patterns, patterns_figure
from ..present.plots.rows import paint_rows, rows_figure
from ..present.sections.imputation import SHARES, boxes_painter, share_lines, trace_painter
from ..present.sections.missing import grid_of
from ..stats import imputation, imputed_values
from ..stats.analysis import Analysis
from ..stats.imputation import Imputation
from ..stats.missingness import Missingness
from .prediction import plotted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class MissingHelpers:
    _analysis: Analysis

    def _missingness(self) -> Missingness:
        if self._analysis.missingness is None:
            raise NotApplicable("no row has a missing value")
        return self._analysis.missingness

    def _imputation(self) -> Imputation:
        if self._analysis.imputation is None:
            raise NotApplicable("nothing was imputed; if predictors have missing values, pass impute=20 to lr.fit")
        return self._analysis.imputation

    def _imputed_name(self, variable: str | None) -> str:
        table = self._imputation().variables
        names = list(table["name"])
        if variable is None:
            return str(names[table["imputed"].argmax()])
        if not (places := matches(str(variable), names)):
            advice = suggestion(str(variable), names, "imputed variables")
            raise InputError(f"No value of '{clipped(str(variable))}' was imputed. {advice}")
        return str(names[places[0]])

    def missing_patterns(self) -> pd.DataFrame:
        """The commonest sets of variables that are `missing` together. A last row with None sums any others.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births).missing_patterns()[["missing", "rows"]].to_numpy().tolist()
        [[[], 151], [['lwt'], 38]]
        """
        table = self._missingness().patterns
        return table.assign(missing=[names and list(names) for names in table["missing"]])

    def plot_missing_patterns(self, ax: "Axes | None" = None) -> "Axes":
        """Each pattern as a column under its count, with a square for each missing value.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births).plot_missing_patterns().figure.savefig("patterns.png")
        """
        grid = grid_of(self._missingness())
        return plotted(partial(paint_patterns, grid=grid), ax, partial(patterns_figure, grid))

    def included_and_excluded(self) -> pd.DataFrame:
        """Each variable in the complete and in the incomplete rows, with their standardized mean difference.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births).included_and_excluded()["term"].tolist()
        ['age', 'lwt', 'low']
        """
        if (rows := self._missingness().rows()) is None:
            raise NotApplicable("it takes both complete and incomplete rows, with their counts, to compare them")
        return rows

    def imputation(self) -> Imputation:
        """How many imputations there are, and for each imputed variable how many values, by what method.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births, impute=5).imputation().variables["imputed"].tolist()
        [38]
        """
        own = self._imputation()
        return replace(own, variables=own.variables.copy())

    def imputations(self) -> pd.DataFrame:
        """The rows analysed, stacked: as observed where `Imputation_` is 0, and then as each imputation filled them.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births, impute=5).imputations().shape
        (1134, 4)
        """
        self._imputation()
        return imputed_values.stacked(self._analysis.fit.sample, self._analysis.options)

    def complete_cases(self) -> pd.DataFrame:
        """The pooled effects, with those of the complete cases in the columns that start with `complete_`.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> table = lr.fit("low ~ age + lwt", births, impute=5).complete_cases()
        >>> table[["odds_ratio", "complete_odds_ratio", "fraction_missing"]].shape
        (2, 3)
        """
        self._imputation()
        analysis = self._analysis
        assert analysis.complete_cases is not None
        return imputation.side_by_side(analysis.fit, analysis.effects, analysis.complete_cases)

    def plot_convergence(self, variable: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """Each chain's imputed values of one variable, summarized at each cycle. By default, of the emptiest.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births, impute=5).plot_convergence("lwt").figure.savefig("chains.png")
        """
        name = self._imputed_name(variable)
        if self._analysis.traces is None:
            raise NotApplicable("the imputations were made elsewhere, and the data do not hold their chains")
        return plotted(trace_painter(context_for(self._analysis), name), ax)

    def plot_imputed(self, variable: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """The observed values of one variable against the imputed ones. By default, of the emptiest.

        >>> import logitreport as lr
        >>> births = lr.example("births")
        >>> births["lwt"] = births["lwt"].mask(births.index % 5 == 0)
        >>> lr.fit("low ~ age + lwt", births, impute=5).plot_imputed("lwt").figure.savefig("imputed.png")
        """
        name, context = self._imputed_name(variable), context_for(self._analysis)
        if not imputed_values.levels_of(self._analysis.fit.sample, name):
            return plotted(boxes_painter(context, name), ax)
        lines = share_lines(context, [name])
        return plotted(partial(paint_rows, lines=lines, axis=SHARES), ax, partial(rows_figure, lines, SHARES))
