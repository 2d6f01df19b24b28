"""The helpers for a paper's other tables."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import InputError, NotApplicable
from ..options import DEFAULTS
from ..present.build import context_for
from ..present.sections import sensitivity, subgroups
from ..present.sections.flow import flow_painting
from ..stats.analysis import Analysis
from ..stats.e_value import EValue
from .keywords import showing
from .prediction import plotted, plotted_panels

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_DESCRIBING = ("describe", "describe_by", "describe_as", "percentages")


class PaperHelpers:
    """Each takes the value of its option. Given none, it uses the one that the model was fitted with."""

    _analysis: Analysis

    def _with(self, **options: Any) -> Analysis:
        given = {name: value for name, value in options.items() if value}
        return (
            self._analysis.reported_with(self._analysis.options.changed(**given), set(given))
            if given
            else self._analysis
        )

    def _asking(self, option: str, value: Any, example: str) -> Analysis:
        analysis = self._with(**{option: value})
        if not getattr(analysis.options, option):
            raise NotApplicable(f"it has no option '{option}'; say which here, as in model.{example}")
        return analysis

    def _in_subgroups(self, modifiers: tuple[str, ...], helper: str) -> Analysis:
        analysis = self._asking("subgroups", modifiers, f'{helper}("sex")')
        if analysis.subgroups is None:
            raise NotApplicable("it has no exposure; with the option subgroups, see model.subgroup_performance()")
        return analysis

    def flow(self) -> pd.DataFrame:
        """The rows that each condition of `subset`, and each other cause, removed.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"), subset="age >= 18")
        >>> model.flow()["excluded"].tolist()
        [25, 0]
        """
        return pd.DataFrame(self._analysis.fit.sample.account.flow())

    def plot_flow(self, ax: "Axes | None" = None) -> "Axes":
        """The flow diagram, from the rows read to those analysed.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"), subset="age >= 18")
        >>> model.plot_flow().figure.savefig("flow.png")
        """
        paint, draw = flow_painting(context_for(self._analysis))
        return plotted(paint, ax, draw)

    @showing(_DESCRIBING)
    def table_one(self, **options: Any) -> pd.DataFrame:
        """Table 1: a row for each variable, with its missing count, test and standardized difference.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + smoke", lr.example("births"), exposure="smoke")
        >>> "race" in model.table_one(describe="race")["term"].tolist()
        True
        """
        DEFAULTS.only(_DESCRIBING, **options)
        return self._with(**options).table_one_rows.copy()

    def screening(self) -> pd.DataFrame:
        """Each candidate's crude effect, on all the rows that have it.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ age + smoke", lr.example("births"), select="univariable")
        >>> model.screening()["n"].tolist()
        [189, 189]
        """
        if (table := self._analysis.screening) is None:
            raise NotApplicable("no terms were selected; crude() has each predictor alone")
        return table.copy()

    def trend(self, *predictors: str) -> pd.DataFrame:
        """The p for trend of these predictors, and of any that `quantiles` or `cut` made.

        >>> import logitreport as lr
        >>> lr.fit("low ~ quantiles(lwt, 3) + smoke", lr.example("births")).trend()["p_value"].size
        1
        """
        return self._with(trend=predictors).trend.copy()

    def adjustment(self, *steps: str) -> pd.DataFrame:
        """The exposure's effect crude, after each step's adjusters are added, and in the full model.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke + age + lwt + race", lr.example("births"), exposure="smoke")
        >>> model.adjustment("age + lwt")["name"].tolist()
        ['Crude', 'Model 1', 'Model 2']
        """
        return pd.DataFrame(self._asking("adjust", steps, 'adjustment("age + sex")').adjustment, copy=True)

    def subgroups(self, *modifiers: str) -> pd.DataFrame:
        """The exposure's effect overall and in each subgroup, with the p for interaction.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke + age", lr.example("births"), exposure="smoke")
        >>> model.subgroups("race")["n"].tolist()
        [189, 26, 67, 96]
        """
        return pd.DataFrame(self._in_subgroups(modifiers, "subgroups").subgroup_rows, copy=True)

    def plot_subgroups(
        self, *modifiers: str, level: Any = None, outcome: Any = None, ax: "Axes | None" = None
    ) -> "Axes":
        """The forest plot of subgroups. Of an exposure with several comparisons, `level` chooses one.

        A multinomial model has a panel for each category, or for the one that `outcome` names.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke + age", lr.example("births"), exposure="smoke")
        >>> model.plot_subgroups("race", "I(age >= 25)").figure.savefig("subgroups.png")
        """
        analysis = self._in_subgroups(modifiers, "plot_subgroups")
        assert analysis.subgroups is not None
        equation = analysis.fit.equation
        overall = analysis.subgroups.overall.rerun.part(equation.outcomes[0])
        points = [row.points[0] for row in overall.effects]
        only = points[0] if len(points) == 1 else None
        wanted = only if level is None else overall.exposure.point(level)
        if wanted not in points:
            choices = ", ".join(repr(row.level) for row in overall.effects)
            raise InputError(f"Choose the exposure's level to draw against its reference: level is one of {choices}.")
        panels = subgroups.panels_of(context_for(analysis), analysis.subgroups, points.index(wanted))
        return plotted_panels(equation, panels, outcome, ax)

    def sensitivity(self, analyses: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """The exposure's effect in the main analysis, and with the formula or some options changed.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke + age", lr.example("births"), exposure="smoke")
        >>> model.sensitivity({"Adults": {"subset": "age >= 18"}})["n"].tolist()
        [189, 164]
        """
        return pd.DataFrame(self._varied(analyses).sensitivity, copy=True)

    def plot_sensitivity(
        self, analyses: Mapping[str, Any] | None = None, ax: "Axes | None" = None, outcome: Any = None
    ) -> "Axes":
        """The forest plot of those sensitivity analyses that have the main one's measure.

        A multinomial model has a panel for each category, or for the one that `outcome` names.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke + age", lr.example("births"), exposure="smoke")
        >>> model.plot_sensitivity({"Adults": {"subset": "age >= 18"}}).figure.savefig("sensitivity.png")
        """
        panels = sensitivity.panels_of(context_for(self._varied(analyses)))
        return plotted_panels(self._analysis.fit.equation, panels, outcome, ax)

    def _varied(self, analyses: Mapping[str, Any] | None) -> Analysis:
        return self._asking("sensitivity", analyses, 'sensitivity({"Adults": {"subset": "age >= 18"}})')

    def e_value(self) -> pd.DataFrame:
        """How strong unmeasured confounding must be to explain away each of the exposure's effects, and its `limit`.

        >>> import logitreport as lr
        >>> model = lr.fit("low ~ smoke", lr.example("births"), exposure="smoke")
        >>> model.e_value()["estimate"].round(2).tolist()  # for risks of 30 in 74 and 29 in 115
        [2.6]
        """
        return pd.DataFrame(map(asdict, self._analysis.e_values), columns=[field.name for field in fields(EValue)])
