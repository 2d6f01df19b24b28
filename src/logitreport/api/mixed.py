"""The helpers for random intercepts."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import pandas as pd

from ..present.build import context_for
from ..present.sections.random_effects import effects_painter
from ..stats.analysis import Analysis
from ..stats.random_effects import ClusteringTest
from .prediction import plotted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class MixedHelpers:
    _analysis: Analysis

    def random_effects(self, empty: bool = False) -> pd.DataFrame:
        """Each level's groups, SD, intraclass correlation and median odds ratio; if `empty`, with no predictors.

        >>> import logitreport as lr
        >>> model = lr.fit("outcome ~ treat + (1 | patient)", lr.example("respiratory"))
        >>> model.random_effects()[["column", "groups", "largest"]].to_numpy().tolist()
        [['patient', 111, 4]]
        """
        own = self._analysis.empty_model if empty else self._analysis
        return pd.DataFrame(map(asdict, own.random_effects))

    def clustering_test(self, empty: bool = False) -> ClusteringTest:
        """The boundary-corrected likelihood-ratio test of the random intercepts; if `empty`, with no predictors.

        >>> import logitreport as lr
        >>> lr.fit("outcome ~ treat + (1 | patient)", lr.example("respiratory")).clustering_test().p_value < 0.001
        True
        """
        return (self._analysis.empty_model if empty else self._analysis).clustering_test

    def population_averaged(self) -> pd.DataFrame:
        """The effects that the same predictors have with `cluster` in place of the random intercepts.

        >>> import logitreport as lr
        >>> model = lr.fit("outcome ~ age + (1 | patient)", lr.example("respiratory"))
        >>> model.population_averaged()["term"].tolist()
        ['age']
        """
        return self._analysis.averaged_table.copy()

    def group_effects(self) -> pd.DataFrame:
        """The outermost groups' own intercepts less the average one, from least to greatest. No group is named.

        >>> import logitreport as lr
        >>> lr.fit("outcome ~ treat + (1 | patient)", lr.example("respiratory")).group_effects().shape
        (111, 5)
        """
        return self._analysis.group_effects.copy()

    def plot_group_effects(self, ax: "Axes | None" = None) -> "Axes":
        """Those effects with their intervals, in rank order. Of over 300 groups, evenly spaced ranks are drawn.

        >>> import logitreport as lr
        >>> model = lr.fit("outcome ~ treat + (1 | patient)", lr.example("respiratory"))
        >>> model.plot_group_effects().figure.savefig("patients.png")
        """
        return plotted(effects_painter(context_for(self._analysis)), ax)
