"""Cutoffs of one marker, from a model or from two columns."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..data.names import cleaned
from ..data.read import read
from ..data.terms import quoted
from ..document import Block, Paragraph, Section
from ..errors import InputError, NotApplicable, listed
from ..findings.design import ENOUGH_CLUSTERS
from ..formula.coding import draw_up
from ..formula.sample import Sample
from ..models.combinations import family_of
from ..models.family import Family
from ..models.preparation import sample_of
from ..models.traits import Trait
from ..options import DEFAULTS
from ..present.build import numbered, titled
from ..present.marker import MarkerText, records
from ..present.performance import auc_parts
from ..present.plots.canvas import panels
from ..remedy import Setting
from ..stats import marker as markers
from ..stats.analysis import Analysis
from .keywords import showing
from .prediction import plotted
from .reports import Report

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OPTIONS = ("event", "required_sensitivity", "design", "confidence", "bootstrap", "seed", "missing", "valid", "labels")
MAX_CUTOFFS = 100


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Roc(markers.Marker):
    """A marker's cutoffs, unrounded in the tables `chosen`, `others` and `new_data`. `excluded` rows were not used."""

    event: str
    excluded: int
    predictive_values: bool
    cautions: tuple[str, ...]

    @property
    def _text(self) -> MarkerText:
        return MarkerText(self, self.predictive_values)

    def _paragraphs(self) -> list[str]:
        text, (area, low, high) = self._text, auc_parts(self.auc.estimate, self.auc.conf_low, self.auc.conf_high)
        limits = f" ({text.ci} {low} to {high})" if self.auc.conf_low < self.auc.conf_high else ""
        lead = f"Of {self.n:,} observations, {self.events:,} had the event ({self.event})."
        lead += f" Rows left out: {self.excluded:,}." if self.excluded else ""
        lead += f" With {self.direction} values of {text.noun} as positive, the AUC was {area}{limits}."
        return [lead, *(" ".join(text.sentences(row)) for row in records(self.chosen)), *self.cautions]

    def _blocks(self) -> list[Block]:
        return [*map(Paragraph, self._paragraphs()), *self._text.tables()]

    def _report(self, blocks: list[Block]) -> Report:
        section = Section("marker", "Cutoffs", tuple(numbered(blocks, Counter(), "", {})))
        return Report(partial(titled, [section], DEFAULTS, f"Accuracy of {self._text.noun}", ""), self.to_dict, None)

    def report(self) -> Report:
        """The sentences, tables and figure, to save in any format.

        >>> import logitreport as lr
        >>> women = lr.example("diabetes")
        >>> lr.roc(women["type"], women["glu"]).report().save("glucose.docx")
        """
        return self._report([*self._blocks(), self._text.figure()])

    def __repr__(self) -> str:
        return str(self._report(self._blocks()))

    def _repr_html_(self) -> str:
        return self.report()._repr_html_()

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """The ROC curve, with cutoffs marked in the marker's units.

        >>> import logitreport as lr
        >>> women = lr.example("diabetes")
        >>> lr.roc(women["type"], women["glu"]).plot().figure.savefig("roc.png")
        """
        paint = self._text.painter()
        return plotted(paint, ax, partial(panels, [paint], square=True))


def _cautions(sample: Sample) -> Iterator[str]:
    yield from (f"{doubt.message} {doubt.advice}" for doubt in sample.account.doubts)
    if sample.sampling.clusters is not None and (count := sample.sampling.clusters.max() + 1) < ENOUGH_CLUSTERS:
        yield f"With only {count} clusters, the intervals may be too narrow."


def _shown(marker: markers.Marker, sample: Sample, family: Family) -> Roc:
    return Roc(
        **vars(marker),
        event=f"{sample.outcome.label}: {sample.outcome.levels[1]}",
        excluded=sum(step["excluded"] for step in sample.account.flow()),  # type: ignore[misc]
        cautions=tuple(_cautions(sample)),
        predictive_values=family.has(Trait.POPULATION),
    )


class MarkerHelpers:
    _analysis: Analysis

    def marker_cutoffs(self) -> Roc:
        """For a model of one number: cutoffs in its own units, with their accuracy, corrected for their choice.

        >>> import logitreport as lr
        >>> model = lr.fit("type ~ log(glu)", lr.example("diabetes"))
        >>> model.marker_cutoffs().chosen["cutoff"].tolist()
        [124.0]
        """
        marker, fit = self._analysis.marker, self._analysis.fit
        if marker is None:
            raise NotApplicable("cutoffs in a marker's units are for a model of one number, as 'diabetes ~ glucose' is")
        return _shown(marker, fit.sample, fit.family)


def _table(given: dict[str, Any]) -> tuple[pd.DataFrame, dict[str, str]]:
    """The columns side by side, and the name of each, which is a Series's own unless two would share one."""
    for role, values in given.items():
        if (
            not pd.api.types.is_list_like(values)
            or np.ndim(values if hasattr(values, "ndim") else np.array(values, object)) != 1
        ):
            raise InputError(f"'{role}' must be one column of values, such as data['glucose'], not {values!r:.40}.")
    if len({len(values) for values in given.values()}) > 1:
        sizes = ", ".join(f"'{role}' has {len(values):,}" for role, values in given.items())
        raise InputError(f"Each column needs one value for each person, but {sizes}.")
    indexes = [values.index for values in given.values() if isinstance(values, pd.Series)]
    if not all(index.equals(indexes[0]) for index in indexes):
        raise InputError("The Series have different indexes, so their rows may not match. Take them from one table.")
    own = {role: getattr(values, "name", None) for role, values in given.items()}
    names = {role: name.strip() if isinstance(name, str) and name.strip() else role for role, name in own.items()}
    if len({name.casefold() for name in names.values()}) < len(names):
        names = {
            role: names[role] if role == "marker" and names[role].casefold() not in given else role for role in given
        }
    return pd.DataFrame({names[role]: pd.Series(values).array for role, values in given.items()}), names


def _cutoffs(given: Any) -> list[float]:
    try:
        values = np.array(list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given], float)
    except (TypeError, ValueError):
        values = np.array([np.nan])
    if values.ndim != 1 or len(values) > MAX_CUTOFFS or not np.isfinite(values).all():
        raise InputError(f"'cutoffs' must be at most {MAX_CUTOFFS} numbers, such as [110, 126], not {given!r:.40}.")
    return list(values.tolist())


@showing(_OPTIONS)
def roc(
    outcome: ArrayLike,
    marker: ArrayLike,
    *,
    direction: Literal["higher", "lower"] | None = None,
    cutoffs: float | Iterable[float] = (),
    weights: ArrayLike | None = None,
    cluster: ArrayLike | None = None,
    survey_weights: ArrayLike | None = None,
    survey_strata: ArrayLike | None = None,
    **options: Any,
) -> Roc:
    """The ROC curve of one marker, with cutoffs in its own units. Rows with a missing value are left out.

    `direction` says which values point to the event; without it, the data decide. `cutoffs` are your own, to show in
    place of round ones. `weights` (counts), `cluster` and the survey's design are columns, as the outcome is.

    >>> import logitreport as lr
    >>> women = lr.example("diabetes")
    >>> lr.roc(women["type"], women["glu"]).chosen["cutoff"].tolist()
    [124.0]
    """
    if direction not in (None, *markers.SIGNS):
        raise InputError(f"'direction' must be 'higher' or 'lower', not {direction!r}.")
    design = {"weights": weights, "cluster": cluster, "survey_weights": survey_weights, "survey_strata": survey_strata}
    design = {role: values for role, values in design.items() if values is not None}
    table, names = _table({"outcome": outcome, "marker": marker, **design})
    chosen = DEFAULTS.only(_OPTIONS, **options).changed(**{role: names[role] for role in design})
    family, name = family_of(chosen), names["marker"]
    try:
        sample = sample_of(f"{quoted(names['outcome'])} ~ {quoted(name)}", read(table, chosen), family, chosen)
    except InputError as error:
        if not any(isinstance(each, Setting) and each.option == "kind" for each in error.remedies):
            raise
        raise InputError(  # the usual advice is another kind of model
            f"The outcome '{names['outcome']}' has more than two values, and a ROC curve needs two. Give it as true "
            "or false, such as grade >= 2. The outcome comes first, and the marker second."
        ) from None
    if sample.sampling.residual_df(0) < 1:
        raise InputError("'cluster' has too few groups to give an interval. Check it, or leave it out.")
    column = next(own for own in sample.dataset.columns.values() if own.variable.name == cleaned(name))
    if column.variable.levels:
        shown = listed(level.label for level in column.variable.levels)
        raise InputError(
            f"The marker '{name}' holds categories ({shown}), and a cutoff needs numbers. Pass its measured values."
        )
    draw_up(sample.formula, sample.outcome, sample.dataset, chosen)  # refuses what a model would, such as codes of 999
    try:
        return _shown(markers.of_sample(sample, column.variable, direction, chosen, _cutoffs(cutoffs)), sample, family)
    except NotApplicable as why:
        raise InputError(
            f"No cutoff of '{name}' can be chosen, as {why.reason}. Check the marker, 'event' and 'direction'."
        ) from None
