"""Table 1: which variables it describes, in which columns, and what it counts."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.names import matches
from ..errors import InputError, clipped, suggestion
from ..formula.covariate import covariate_of
from ..formula.tokens import tight
from ..models.study import Study
from ..options import Options
from ..sampling import Sampling
from .characteristic import MAX_GROUPS, Characteristic, as_columns, of_covariate, of_outcome, of_predictor
from .tabulation import Categories, Difference, Numbers, Summary, Units

_NUMBERS = {"count": (), "mean": ("mean", "sd"), "median": ("mean", "sd", "median", "q1", "q3")}
_MAX_CATEGORIES = 7  # of an outcome that gives the columns unasked; more would not be legible on a page
_FIELDS = ("term", "label", "summary", "counted", "n", "missing", "test", "p_value", "smd", "columns")


@dataclass(frozen=True, eq=False, kw_only=True)
class Line:
    """`shown_as` is "mean", "median" or "count". There is a summary for all, and then for each column."""

    name: str
    label: str
    levels: tuple[str, ...]
    is_outcome: bool
    shown_as: str
    of_clusters: bool
    summaries: tuple[Summary, ...]
    difference: Difference


@dataclass(frozen=True, eq=False, kw_only=True)
class TableOne:
    """`sizes` count everyone, then each level of `by`, then any who lack it. `cluster_sizes` do so for clusters."""

    by: Characteristic | None
    between_arms: bool
    sizes: tuple[int, ...]
    cluster_sizes: tuple[int, ...]
    lines: tuple[Line, ...]
    weighted: bool

    @property
    def groups(self) -> tuple[str, ...]:
        return self.by.levels if self.by else ()

    @property
    def ungrouped(self) -> int:
        return sum(self.sizes[len(self.groups) + 1 :])

    def rows(self) -> pd.DataFrame:
        """A row for each variable. Its `columns` hold the numbers behind each cell."""
        return pd.DataFrame(map(self._row, self.lines), columns=_FIELDS)

    def _row(self, line: Line) -> dict[str, Any]:
        columns = []
        for name, own in zip(("All", *self.groups, None), line.summaries, strict=False):
            numbers = {key: getattr(own, key) for key in ("n", "missing", *_NUMBERS[line.shown_as])}
            counts: dict[str, Any] = {"counts": dict(zip(line.levels, own.counts, strict=True))} if line.levels else {}
            if line.levels and self.weighted:
                counts["shares"] = dict(zip(line.levels, own.shares, strict=True))
            columns.append({"column": name, **numbers, **counts})
        return {
            "term": line.name,
            "label": line.label,
            "summary": line.shown_as,
            "counted": "clusters" if line.of_clusters else "observations",
            "n": line.summaries[0].n,
            "missing": line.summaries[0].missing,
            **asdict(line.difference),
            "columns": columns,
        }


def of_study(study: Study) -> TableOne:
    """The candidate predictors, the variables in `describe`, and the outcome, unless this is a trial's baseline."""
    options, design = study.options, study.candidates.design
    outcome = of_outcome(design.sample)
    exposure = of_predictor(design, design.blueprint.predictor(options.exposure)) if options.exposure else None

    def named(text: str, option: str) -> Characteristic:
        if matches(tight(text), [tight(outcome.name)]):  # with trials, its column holds counts and not the outcome
            return outcome
        return of_covariate(covariate_of(design.sample, text, options, option))

    by: Characteristic | None = outcome if 0 < len(outcome.levels) <= _MAX_CATEGORIES else None
    if options.describe_by:
        by = as_columns(named(options.describe_by, "describe_by"), "describe_by")
    elif exposure and 0 < len(exposure.levels) <= MAX_GROUPS:
        by = exposure
    variables = [of_predictor(design, predictor) for predictor in design.blueprint.predictors]
    variables += [named(text, "describe") for text in options.describe]
    arms = bool(options.randomized and by and exposure and by.expression == exposure.expression)
    return tabulated([*variables, *([] if arms else [outcome])], by, design.sample.sampling, options, arms)


def tabulated(
    variables: Iterable[Characteristic], by: Characteristic | None, sampling: Sampling, options: Options, arms: bool
) -> TableOne:
    if by is None and (options.describe_p == "show" or options.percentages == "row"):
        asked = "percentages='row'" if options.percentages == "row" else "describe_p='show'"
        raise InputError(f"The option {asked} needs groups, and Table 1 has none. Name them, or leave it out.")
    distinct: dict[object, Characteristic] = {}
    for each in variables:
        if by is None or each.expression != by.expression:
            distinct.setdefault((each.expression, bool(each.levels)), each)
    chosen = _chosen_summaries(list(distinct.values()), options.describe_as)
    counter = _Counter(sampling, by)
    lines = [counter.line(each, chosen.get(each)) for each in distinct.values()]
    sizes = (sampling.people, *counter.rows.sizes)
    clusters = (len(counter.clusters.counts), *counter.presences.sizes) if counter.clustered else ()
    return TableOne(
        by=by,
        between_arms=arms,
        sizes=tuple(map(int, sizes[: counter.width])),
        cluster_sizes=tuple(map(int, clusters[: counter.width])),
        lines=tuple(sorted(lines, key=lambda line: not line.of_clusters)),
        weighted=sampling.survey is not None,
    )


def _chosen_summaries(variables: Sequence[Characteristic], asked: Mapping[str, str]) -> dict[Characteristic, str]:
    numbers, chosen = [each for each in variables if not each.levels], {}
    for name, summary in asked.items():
        places = matches(tight(name), [tight(each.name) for each in numbers])
        if not places:
            advice = suggestion(name, [each.name for each in numbers], "numbers") if numbers else "Leave it out."
            raise InputError(
                f"The option 'describe_as' names '{clipped(name)}', which is no number in Table 1. {advice}"
            )
        chosen[numbers[places[0]]] = summary
    return chosen


class _Counter:
    """A variable that never varies within a cluster is the cluster's own, and is counted once for each.

    A cluster whose rows fall in several columns is present in each of them, so those columns are not independent.
    """

    def __init__(self, sampling: Sampling, by: Characteristic | None) -> None:
        self.sampling, self.groups = sampling, len(by.levels) if by else 0
        columns = (np.nan_to_num(by.values, nan=self.groups) if by else np.zeros(len(sampling.counts))).astype(np.intp)
        together = sampling.groups is not None and sampling.groups.max() + 1 < sampling.people
        self.clustered = together and sampling.clusters is not None
        sets = sampling.sets
        self.rows = Units(
            counts=sampling.counts,
            columns=columns,
            groups=self.groups,
            related=sampling.groups if together else None,
            matched=sets is not None and bool((np.bincount(_pairs(sets, columns, self.groups)[0]) > 1).all()),
            survey=sampling.survey,
        )
        self.width = 1 + self.groups + bool(self.groups and self.rows.sizes[-1])

    @cached_property
    def _owners(self) -> Array:
        assert self.sampling.clusters is not None
        return self.sampling.clusters

    @cached_property
    def _present(self) -> tuple[Array, Array]:
        return _pairs(self._owners, self.rows.columns, self.groups)

    @cached_property
    def clusters(self) -> Units:
        size = self._owners.max() + 1
        return Units(counts=np.ones(size), columns=np.zeros(size, np.intp), groups=0)

    @cached_property
    def presences(self) -> Units:
        owners, columns = self._present
        shared = (np.diff(owners[columns < self.groups]) == 0).any()
        related = owners if shared else None
        return Units(counts=np.ones(len(owners)), columns=columns, groups=self.groups, related=related)

    def _of_clusters(self, values: Array) -> Array | None:
        if not self.clustered:
            return None
        known = ~np.isnan(values)
        owners, values = (self._owners, values) if known.all() else (self._owners[known], values[known])
        own = np.full(len(self.clusters.counts), np.nan)
        own[owners] = values
        return own if (own[owners] == values).all() else None

    def line(self, variable: Characteristic, shown_as: str | None) -> Line:
        def tally(values: Array, units: Units) -> Categories | Numbers:
            return Categories(values, len(variable.levels), units) if variable.levels else Numbers(values, units)

        own = self._of_clusters(variable.values)
        whole = tally(variable.values, self.rows) if own is None else tally(own, self.clusters)
        parts = whole if own is None else tally(own[self._present[0]], self.presences)
        shown_as = shown_as or ("count" if isinstance(whole, Categories) else "median" if whole.is_skewed else "mean")
        summaries = parts.summaries(shown_as)[: self.width]
        return Line(
            name=variable.name,
            label=variable.label,
            levels=variable.levels,
            is_outcome=variable.is_outcome,
            shown_as=shown_as,
            of_clusters=own is not None,
            summaries=tuple(summaries if own is None else [whole.summaries(shown_as)[0], *summaries[1:]]),
            difference=parts.difference(shown_as),
        )


def _pairs(owners: Array, columns: Array, groups: int) -> tuple[Array, Array]:
    """Each cluster or set and each column that have a row in common."""
    return np.divmod(np.flatnonzero(np.bincount(owners * (groups + 1) + columns)), groups + 1)
