"""The helpers for ordinal and multinomial outcomes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import pandas as pd

from ..data.column import Cell, Level, find_level
from ..errors import InputError, NotApplicable
from ..models.traits import Trait
from ..present.build import context_for
from ..present.plots.canvas import SERIES, Painter, panels
from ..present.plots.categories import Bar, Key, bars_figure, paint_bars, paint_key, with_key
from ..present.plots.curves import paint_curves
from ..present.plots.rows import paint_rows, rows_figure
from ..present.sections import probabilities, proportional
from ..present.series import groups_of
from ..stats import category_fit
from ..stats.analysis import Analysis
from ..stats.proportional import ProportionalOdds
from .prediction import plotted

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure


def _with_key(paint: Painter, key: Key, ax: "Axes | None", draw: Callable[[], "Figure"]) -> "Axes":
    """On the user's axes, the key goes to their right."""
    if ax is not None:
        paint_key(ax, key, 2, loc="upper left", bbox_to_anchor=(1.03, 1))
    return plotted(paint, ax, draw)


def _bars(bars: list[Bar], key: Key, label: str, ax: "Axes | None") -> "Axes":
    paint = partial(paint_bars, bars=bars, key=key, x_label=label)
    return _with_key(paint, key, ax, partial(bars_figure, bars, key, label))


class CategoryHelpers:
    _analysis: Analysis

    def thresholds(self) -> pd.DataFrame:
        """An ordinal model's log odds of the category `below` or a lower one, where every column is 0.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ age", lr.example("liver"), kind="ordinal").thresholds()["below"].tolist()
        ['I', 'II', 'III']
        """
        return self._analysis.thresholds.copy()

    def proportional_odds(self) -> ProportionalOdds:
        """Brant's test that each odds ratio is the same at every cut: overall, and for each of the `terms`.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ age + sex", lr.example("liver"), kind="ordinal").proportional_odds().df
        4
        """
        return self._analysis.proportional_odds

    def cut_odds_ratios(self) -> pd.DataFrame:
        """The odds ratios of a logistic model at each cut, for being in `outcome` or a higher category.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ age", lr.example("liver"), kind="ordinal").cut_odds_ratios()["outcome"].tolist()
        ['II', 'III', 'IV']
        """
        return self._analysis.cuts_table.copy()

    def concordance(self) -> category_fit.Concordance:
        """An ordinal model's c index with its interval, and Somers' D.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ albumin", lr.example("liver"), kind="ordinal").concordance().conf_low > 0.5
        True
        """
        return self._analysis.concordance

    def fagerland_hosmer(self, groups: int = 10) -> category_fit.FagerlandHosmer:
        """The goodness-of-fit test of an ordinal or multinomial model, and its observed and expected counts.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ age", lr.example("liver"), kind="ordinal").fagerland_hosmer().df
        26
        """
        _ = self._analysis.fagerland_hosmer  # which other kinds, clusters and imputations refuse
        return category_fit.fagerland_hosmer(self._analysis.fit, groups)

    def plot_cuts(self, ax: "Axes | None" = None) -> "Axes":
        """The odds ratio at each cut beside the common one: for the exposure and any term that departs, or for all.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ age + sex", lr.example("liver"), kind="ordinal").plot_cuts().figure.savefig("cuts.png")
        """
        c = context_for(self._analysis)
        lines, axis = [line for own in proportional.cut_lines(c) for line in own], proportional.cut_axis(c)
        if not lines:
            raise NotApplicable("no odds ratio can be estimated")
        return plotted(partial(paint_rows, lines=lines, axis=axis), ax, partial(rows_figure, lines, axis))

    def plot_shift(self, predictor: str | None = None, ax: "Axes | None" = None) -> "Axes":
        """The observed share of each category at each level of a predictor, by default the exposure.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ sex", lr.example("liver"), kind="ordinal").plot_shift("sex").figure.savefig("shift.png")
        """
        c = context_for(self._analysis)
        c.fit.family.require(Trait.CATEGORIES)
        chosen = c.blueprint.predictor(predictor) if predictor else self._analysis.study.exposure
        if chosen is None or not chosen.levels:
            cause = f"'{chosen.name}' is a number" if chosen else "the model has no exposure"
            raise InputError(f"The chart needs groups to compare, and {cause}. Name a categorical predictor.")
        return _bars(
            probabilities.observed_bars(c, chosen), probabilities.key_of(c), probabilities.observed_label(c), ax
        )

    def plot_stacked(self, predictor: str, ax: "Axes | None" = None) -> "Axes":
        """The standardized probabilities of all categories, stacked, along one predictor or at its levels.

        >>> import logitreport as lr
        >>> lr.fit("stage ~ age", lr.example("liver"), kind="ordinal").plot_stacked("age").figure.savefig("age.png")
        """
        c = context_for(self._analysis)
        c.fit.family.require_shares()
        chosen, key = c.blueprint.predictor(predictor), probabilities.key_of(c)
        if chosen.levels:
            return _bars(probabilities.level_bars(c, (chosen.label, chosen, {})), key, "Probability", ax)
        paint = probabilities.stack_painter(c, (chosen.label, chosen, {}))
        return _with_key(paint, key, ax, partial(with_key, partial(panels, [paint]), key))

    def plot_probability(
        self, predictor: str, outcome: Cell | None = None, by: str | None = None, ax: "Axes | None" = None
    ) -> "Axes":
        """Each category's standardized probability against a predictor; or that of one `outcome`, split `by` another.

        For an ordinal model, it is the probability of that category or a higher one.

        >>> import logitreport as lr
        >>> model = lr.fit("stage ~ age * sex", lr.example("liver"), kind="ordinal")
        >>> model.plot_probability("age", outcome="III", by="sex").figure.savefig("age.png")
        """
        c = context_for(self._analysis)
        c.fit.family.require_shares()
        chosen, named = c.blueprint.predictor(predictor), c.blueprint.outcome
        drawn = named.levels[c.has(Trait.ORDERED) :]
        if outcome is None and (by or len(drawn) > len(SERIES)):
            raise InputError(
                "One plot cannot hold the curves of so many categories or groups. Choose a category, as in "
                f"plot_probability({predictor!r}, outcome={drawn[-1]!r}{f', by={by!r}' if by else ''})."
            )
        if outcome is None:
            plot = replace(probabilities.curves_plot(c, (chosen.label, chosen, {}), drawn), group=named.label)
            return plotted(partial(paint_curves, plot=plot), ax)
        category = named.levels[find_level(outcome, tuple(map(Level, named.levels)), named.name)]
        if category not in drawn:
            raise InputError(f"Everyone is in {category!r} or a higher category. Choose another outcome.")
        title, groups = groups_of(c.blueprint, chosen, self._analysis.at, c.blueprint.predictor(by) if by else None)
        plot = replace(
            probabilities.curves_plot(c, (chosen.label, chosen, groups[0][1]), [category]),
            series=[(name, probabilities.curves_of(c, chosen, held)[category]) for name, held in groups],
            y_label=f"Probability of {named.label}: {probabilities.series_name(c, category)}",
            group=title,
        )
        return plotted(partial(paint_curves, plot=plot), ax)
