"""The helpers for performance in groups that were left out, and in subgroups."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from ..errors import InputError, NotApplicable, listed
from ..present.build import context_for
from ..present.measures import forest_axis
from ..present.plots.rows import paint_rows, rows_figure
from ..present.sections.transport import group_lines, shown_measures
from ..stats import transport
from ..stats.analysis import Analysis
from .prediction import plotted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class TransportHelpers:
    _analysis: Analysis

    def validation_by_group(self) -> transport.Transport:
        """Performance in each group of `validate_by` when it is left out of the fit, and pooled over them.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ lwt + smoke", lr.example("births"), validate_by="race")
        >>> int(model.validation_by_group().groups["n"].sum())
        189
        """
        if not (result := self._analysis.transport):
            raise NotApplicable('no groups were named; pass validate_by="centre" to lr.fit')
        return result

    def plot_validation_by_group(self, measure: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """A forest plot of one column of those groups: the AUC, or R², unless another `measure` is named.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ lwt + smoke", lr.example("births"), validate_by="race")
        >>> model.plot_validation_by_group("calibration_slope").get_xlabel()
        'Calibration slope'
        """
        result, c = self.validation_by_group(), context_for(self._analysis)
        names = shown_measures(c)
        if (name := measure or names[0]) not in names:
            raise InputError(f"There is no measure {measure!r} to draw. Choose from {listed(names)}.")
        lines = group_lines(c, result, name)
        axis = forest_axis(name, c.words.ci, lines)
        return plotted(partial(paint_rows, lines=lines, axis=axis), ax, partial(rows_figure, lines, axis))

    def subgroup_performance(self) -> pd.DataFrame:
        """Performance within `subgroups`. The column `data` says where: "external", "holdout" or "apparent".

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ lwt + smoke", lr.example("births"), aim="prediction", subgroups="race")
        >>> set(model.subgroup_performance()["data"])
        {'apparent'}
        """
        if not (result := self._analysis.within_subgroups):
            raise NotApplicable('it needs aim="prediction" and subgroups, as in subgroups="sex"')
        return result.rows.assign(data=result.data)
