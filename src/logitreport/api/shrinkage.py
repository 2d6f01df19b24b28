"""The helpers for a penalty, and for the stability of predictions."""

from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from ..errors import NotApplicable
from ..present.build import context_for
from ..present.plots.canvas import panels
from ..present.plots.shrinkage import path_figure
from ..present.sections.shrinkage import path_painter, stability_painter, tuning_painter
from ..stats.analysis import Analysis
from ..stats.shrinkage import Shrinkage, path
from ..stats.stability import Stability
from .prediction import plotted

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class ShrinkageHelpers:
    _analysis: Analysis

    def shrinkage(self) -> Shrinkage:
        """A penalty's strength, the terms that a lasso removed, and the cross-validation that chose the strength.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bp + bmi", lr.example("diabetes"), penalty="lasso", strength=0.05)
        >>> model.shrinkage().removed
        ('bp',)
        """
        return self._analysis.shrinkage

    def path(self) -> pd.DataFrame:
        """Each coefficient of a penalized model, for one SD of its column, at each strength from strong to weak.

        >>> import logitreport as lr
        >>> list(lr.fit("type ~ glu + bp + bmi", lr.example("diabetes"), penalty="lasso").path())
        ['strength', 'term', 'level', 'standardized']
        """
        return path(self._analysis.study)

    def plot_path(self, ax: "Axes | None" = None) -> "Axes":
        """Those coefficients against the strength.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bp + bmi", lr.example("diabetes"), penalty="lasso")
        >>> model.plot_path().figure.savefig("path.png")
        """
        paint = path_painter(context_for(self._analysis))
        return plotted(paint, ax, partial(path_figure, paint))

    def plot_cross_validation(self, ax: "Axes | None" = None) -> "Axes":
        """The cross-validated deviance against the strength.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ glu + bp + bmi", lr.example("diabetes"), penalty="ridge")
        >>> model.plot_cross_validation().figure.savefig("tuning.png")
        """
        if (paint := tuning_painter(context_for(self._analysis))) is None:
            raise NotApplicable("the strength was given; leave it out to have cross-validation choose it")
        return plotted(paint, ax)

    def stability(self) -> Stability:
        """How far each person's prediction moves between the models of the bootstrap's resamples.

        >>> import logitreport as lr
        >>> lr.fit("type ~ glu + bmi", lr.example("diabetes")).stability().mean_absolute_difference < 0.05
        True
        """
        return self._analysis.stability

    def plot_stability(self, ax: "Axes | None" = None) -> "Axes":
        """The middle 95% of each person's predictions in the resamples, against the model's own.

        >>> import logitreport as lr
        >>> lr.fit("type ~ glu + bmi", lr.example("diabetes")).plot_stability().figure.savefig("stability.png")
        """
        paint = stability_painter(context_for(self._analysis))
        return plotted(paint, ax, partial(panels, [paint], square=True))
