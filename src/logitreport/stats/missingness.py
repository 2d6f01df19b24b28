"""Which values are missing together, and how the rows that lack some differ from the rest."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.column import Column
from ..data.names import matches
from ..data.suspects import codes_beyond, suspect_codes
from ..formula.categories import MAX_CATEGORIES
from ..formula.complete import TRIAL_LEVELS
from ..formula.eligible import Eligible, eligible_rows
from ..formula.expression import column, columns_in
from ..formula.functions import MAX_LEVELS
from ..models.study import Study
from ..models.traits import Trait
from ..options import DEFAULTS
from ..sampling import Sampling
from .characteristic import MAX_GROUPS, Characteristic, is_two_valued
from .table_one import Line, TableOne, tabulated

MAX_PATTERNS = 10
_TOO_FEW = 9


@dataclass(frozen=True, eq=False, kw_only=True)
class Missingness:
    """Of the rows that meet the conditions. `labels` has the columns with gaps, the emptiest first.

    `fillable` rows lack only predictors. `comparison` is None if no one is complete, or no one incomplete. It leaves
    out the `doubted` values, which look like codes for missing.
    """

    labels: Mapping[str, str]
    patterns: pd.DataFrame
    fillable: int
    without_outcome: int
    comparison: TableOne | None
    groups: tuple[str, str]
    doubted: Mapping[str, list[float]]

    def rows(self) -> pd.DataFrame | None:
        """Without tests: whether rows differ by more than chance does not say whether it matters."""
        return self.comparison.rows().drop(columns=["counted", "test", "p_value"]) if self.comparison else None

    @property
    def widest(self) -> Line | None:
        """The variable in which the groups differ most, of those that most of the incomplete have.

        There is none where they are too few to judge by, or where an undefined difference may be an infinite one.
        """
        lines = self.comparison.lines if self.comparison else ()
        lines = tuple(line for line in lines if line.summaries[2].n > max(line.summaries[2].missing, _TOO_FEW))
        if any(np.isnan(line.difference.smd) for line in lines):
            return None
        return max(lines, key=lambda line: line.difference.smd, default=None)


def missingness(study: Study) -> Missingness | None:
    whole = study.preparation.whole
    if not (whole.dataset.gaps or whole.account.excluded.get("a missing value")):
        return None
    eligible = eligible_rows(whole.formula.text, whole.table, study.options)
    roles = {own.variable.name: own for own in eligible.roles.values()}
    columns, size = roles | dict(eligible.columns), len(eligible.source.rows)
    absent = {name: gaps for name, own in columns.items() if (gaps := np.isnan(own.values)).any()}
    absent = dict(sorted(absent.items(), key=lambda item: (-item[1].sum(), item[0])))
    people = np.ones(size)
    for role in eligible.roles.keys() & {"weights", "trials"}:
        people *= eligible.roles[role].values

    def lacking(*names: str) -> Array:
        return np.asarray(np.logical_or.reduce([np.zeros(size, bool), *(absent[n] for n in names if n in absent)]))

    incomplete, without_outcome = lacking(*absent), lacking(*columns_in(whole.outcome.expression))
    # Only then is a row analysed just when it is complete.
    simply = not (whole.dataset.gaps or study.preparation.uninformative_sets)
    groups = ("Included", "Excluded") if simply else ("Complete", "Incomplete")
    doubted = {name: codes for name, own in eligible.columns.items() if (codes := _doubted(own, study))}
    return Missingness(
        labels={name: columns[name].variable.label for name in absent},
        patterns=patterns(absent, people),
        fillable=int((incomplete & ~without_outcome & ~lacking(*roles)).sum()),
        without_outcome=int(without_outcome.sum()),
        comparison=_compared(study, eligible, doubted, people, incomplete, groups),
        groups=groups,
        doubted=doubted,
    )


def patterns(absent: Mapping[str, Array], people: Array) -> pd.DataFrame:
    """The commonest sets of columns that are `missing` together, as from `md.pattern` in R's mice.

    A last row, with None for its columns, sums the other patterns. `people` is NaN where the count itself is missing.
    """
    codes = np.zeros(len(people), np.int64)
    for place, gaps in enumerate(absent.values(), 1):
        codes = 2 * codes + gaps
        if place % 30 == 0 or place == len(absent):  # before they overflow
            codes = pd.factorize(codes, sort=True)[0]
    rows, sums, example = np.bincount(codes), np.bincount(codes, people), np.zeros(codes.max() + 1, np.intp)
    example[codes] = np.arange(len(codes))
    order = np.argsort(-np.nan_to_num(sums), kind="stable")
    order = order[sums[order] != 0]
    shown, rest = np.split(order, [MAX_PATTERNS + (len(order) == MAX_PATTERNS + 1)])
    lines = [([name for name, gaps in absent.items() if gaps[example[at]]], 1, rows[at], sums[at]) for at in shown]
    others = [(None, len(rest), rows[rest].sum(), np.nansum(sums[rest]))] if len(rest) else []
    return pd.DataFrame([*lines, *others], columns=["missing", "patterns", "rows", "people"])


def _doubted(own: Column, study: Study) -> list[float]:
    """Only the rows analysed were checked for such codes, and one in another row would give a false mean."""
    if own.variable.levels:
        return []
    analysed = study.preparation.whole.dataset.columns[own.variable.name]
    codes = {*suspect_codes(own), *codes_beyond(own.values, (np.nanmin(analysed.values), np.nanmax(analysed.values)))}
    new = {code for code in codes if code not in own.valid and code not in analysed.values}
    return sorted(new.union(suspect_codes(analysed) if analysed.suspect else ()))


def _compared(
    study: Study,
    eligible: Eligible,
    doubted: Mapping[str, list[float]],
    people: Array,
    incomplete: Array,
    groups: tuple[str, str],
) -> TableOne | None:
    rows = np.flatnonzero((eligible.survey.given if eligible.survey else people) > 0)
    if incomplete[rows].all() or not incomplete[rows].any():
        return None
    everyone = len(rows) == len(people)  # whose columns need no copies
    variables, counts = list(_variables(study, eligible, doubted, slice(None) if everyone else rows)), people[rows]
    if study.options.trials:
        variables, rows, counts = _by_trial(variables, eligible.roles["trials"].values[rows], rows, counts)
    by = Characteristic(name="", label="", expression=0.0, levels=groups, values=incomplete[rows].astype(float))
    numbers = [each.name for each in variables if not each.levels]
    chosen = {name: summary for name, summary in study.options.describe_as.items() if matches(name, numbers)}
    sampling = Sampling(counts=counts, survey=eligible.survey and eligible.survey.take(rows))
    return tabulated(variables, by, sampling, replace(DEFAULTS, describe_as=chosen), arms=False)


def _variables(
    study: Study, eligible: Eligible, doubted: Mapping[str, list[float]], rows: Array | slice
) -> Iterator[Characteristic]:
    """The columns themselves, since a transform may be undefined in a row that was excluded. The outcome is last."""
    whole = study.preparation.whole
    outcome = columns_in(whole.outcome.expression)
    factors = {p.expression for p in study.candidates.blueprint.predictors if p.levels}
    if study.fit.family.has(Trait.CATEGORIES):  # its numbers are names, unless it was cut from a measurement
        few = (name for name in outcome if len(np.unique(whole.dataset.columns[name].values)) <= MAX_CATEGORIES)
        factors |= set(map(column, few))
    for name in sorted(eligible.columns, key=outcome.__contains__):
        own = eligible.columns[name].take(rows)
        made = Characteristic(
            name=name,
            label=own.variable.label,
            expression=column(name),
            levels=tuple(level.label for level in own.variable.levels),
            values=np.where(np.isin(own.values, doubted[name]), np.nan, own.values) if name in doubted else own.values,
            is_outcome=name in outcome,
        )
        if made.is_outcome and study.options.trials:
            yield replace(made, levels=(), values=own.numbers())
        elif made.levels:
            if len(made.levels) <= (MAX_LEVELS if made.expression in factors else MAX_GROUPS):
                yield made
        elif made.expression in factors or is_two_valued(whole.dataset.columns[name].values):
            distinct = made.distinct
            yield made.as_categories(distinct) if len(distinct) <= MAX_LEVELS else made
        else:
            yield made


def _by_trial(
    variables: list[Characteristic], trials: Array, rows: Array, people: Array
) -> tuple[list[Characteristic], Array, Array]:
    """Each row as its non-events and its events, or as people with no outcome if its events cannot be read."""
    *predictors, outcome = variables
    events = outcome.values
    known = (events >= 0) & (events <= trials) & (events % 1 == 0)
    having = np.where(known, events, 0) * np.round(people / trials)
    counts, y = np.append(people - having, having), np.append(np.where(known, 0, np.nan), np.ones(len(rows)))
    used = np.flatnonzero(counts)
    split = [replace(each, values=each.values[used % len(rows)]) for each in predictors]
    return [*split, replace(outcome, levels=TRIAL_LEVELS, values=y[used])], rows[used % len(rows)], counts[used]
