"""The exposure's effect within the levels of one modifier at a time, and the test that it differs between them.

Each modifier has one model: the main one, the modifier, and their product, as `update(m, . ~ . + exposure * modifier)`
in R. It is spelt with a copy of the exposure's columns for each subgroup, and these come last. So whatever a subgroup
cannot estimate is dropped from its own copy, and leaves the other subgroups as they are.

After imputation a person may be in different subgroups or arms from one imputation to the next, so counts are means.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from ..data.arrays import Array
from ..data.column import Column, Level, Variable
from ..data.names import plain
from ..errors import InputError, clipped
from ..formula.blueprint import Parameter, Piece, Predictor
from ..formula.coding import MAX_PARAMETERS
from ..formula.covariate import Covariate, covariate_of, covariate_within
from ..formula.design import Design
from ..formula.expression import Expression, column, columns_in, evaluate
from ..formula.imputations import Filled
from ..models.fit import Fit
from ..models.fitting import solve
from ..models.hypotheses import Test, nested_test
from ..models.modifiers import with_modifiers
from ..models.study import Study
from ..models.traits import Trait
from ..options import Options
from ..progress import Progress
from .contrasts import At
from .describe import places_of
from .effects import comparisons
from .rerun import Rerun, exposure_for, redesigned, written

MAX_MODIFIERS = 40
MAX_SUBGROUPS = 50
MAX_VALUES = 10  # of a number whose values are taken as subgroups
_NAME = "\0subgroup"  # which no column of data has
_SUBGROUP = column(_NAME)


@dataclass(frozen=True, eq=False, kw_only=True)
class Subgroup:
    """`people` and `events` are by level of the exposure, or of everyone if it has no levels.

    Only a binary outcome's `events` have a meaning.
    """

    rerun: Rerun
    people: Array
    events: Array

    def part(self, outcome: str | None) -> "Subgroup":
        return replace(self, rerun=self.rerun.part(outcome))


@dataclass(frozen=True, eq=False, kw_only=True)
class Modifier:
    """`missing` counts the people who lack it. `test` is None where the interaction cannot be tested."""

    predictor: Predictor
    subgroups: tuple[Subgroup, ...]
    missing: int
    test: Test | None

    @property
    def p_value(self) -> float:
        return self.test.p_value if self.test else np.nan

    @property
    def is_fitted(self) -> bool:
        return any(row.known for each in self.subgroups for row in each.rerun.effects)


@dataclass(frozen=True, eq=False)
class Subgroups:
    overall: Subgroup
    modifiers: tuple[Modifier, ...]

    def part(self, outcome: str | None) -> "Subgroups":
        """The effects for one of `equation.outcomes`. The tests stay those across all of them."""
        modifiers = (replace(m, subgroups=tuple(each.part(outcome) for each in m.subgroups)) for m in self.modifiers)
        return Subgroups(self.overall.part(outcome), tuple(modifiers))

    def rows(self) -> pd.DataFrame:
        """The whole sample first. `n` and `events` are the subgroup's, and those with a prefix are of one arm."""
        tables = [_rows(self.overall, None, np.nan)]
        tables += [_rows(own, each.predictor.name, each.p_value) for each in self.modifiers for own in each.subgroups]
        return pd.concat(tables, ignore_index=True)


def _rows(subgroup: Subgroup, modifier: str | None, p_value: float) -> pd.DataFrame:
    rerun, arms = subgroup.rerun, {}
    if points := rerun.exposure.points:
        own, base = [points.index(row.points[0]) for row in rerun.effects], points.index(rerun.exposure.reference)
        counts = {"n": subgroup.people, **({} if rerun.events is None else {"events": subgroup.events})}
        arms = {
            f"{arm}_{name}": values[place].astype(int)
            for arm, place in (("level", own), ("reference", base))
            for name, values in counts.items()
        }
    table = rerun.rows(**arms, interaction_p=p_value).drop(columns="at").rename(columns={"name": "subgroup"})
    table.insert(0, "modifier", pd.Series([modifier] * len(table), dtype=object))
    return table


def subgroups(study: Study, fit: Fit, at: At, progress: Progress | None = None) -> Subgroups | None:
    texts = study.options.subgroups
    if not texts:
        return None
    check_modifiers(texts)
    overall = Rerun.of("Overall", fit, exposure_for(study, "subgroups"), at)
    covariates = {each.expression: each for each in (_grouping(study, text) for text in texts)}
    people, events = _counts(_placed(fit.design, np.zeros(len(fit.sample.y))), overall.exposure, 1)
    if fit.imputations:
        design = with_modifiers(fit, overall.exposure, list(covariates.values()), study.options, progress)
        fit = replace(fit, design=design)
    return Subgroups(
        Subgroup(rerun=overall, people=people[0], events=events[0]),
        tuple(_modifier(fit, overall, each, study.options, at) for each in covariates.values()),
    )


def check_modifiers(texts: Sequence[str]) -> None:
    if len(texts) > MAX_MODIFIERS:
        raise InputError(f"The option 'subgroups' names {len(texts):,} variables; the limit is {MAX_MODIFIERS}.")


def is_made_from(own: Covariate, expression: Expression) -> bool:
    return bool({name.casefold() for name in own.columns} & {name.casefold() for name in columns_in(expression)})


def as_levels(own: Covariate, most: int) -> Covariate:
    """A number's values become levels, unless there are more than `most`."""
    if own.levels or len(values := np.unique(own.values[~np.isnan(own.values)])) > most:
        return own
    points = tuple(values.tolist())
    own = replace(own, levels=tuple(Level(plain(value), code=value) for value in points), points=points)
    return replace(own, values=own.places_of(own.values))


def _grouping(study: Study, text: str) -> Covariate:
    read = covariate_within if study.fit.imputations else covariate_of
    own, exposure = read(study.fit.sample, text, study.options, "subgroups"), study.exposure
    assert exposure is not None
    refusal = f"The option 'subgroups' cannot use \"{clipped(text)}\""
    for role, expression in (("exposure", exposure.expression), ("outcome", study.fit.blueprint.outcome.expression)):
        if is_made_from(own, expression):
            raise InputError(f"{refusal}, which is made from the {role}. Leave it out.")
    own = as_levels(own, MAX_VALUES)
    if not own.levels:
        values = np.unique(own.values[~np.isnan(own.values)])
        raise InputError(
            f"{refusal}, a number with {len(values):,} values. Divide it into groups, as in I({text} >= "
            f"{plain(values[len(values) // 2])}) or quantiles({text}, 3)."
        )
    most = min(MAX_SUBGROUPS, MAX_PARAMETERS // len(study.fit.blueprint.involving(exposure)))
    if len(own.levels) > most:
        raise InputError(f"{refusal}, which has {len(own.levels):,} levels; the limit is {most}. Join some.")
    return own


def _placed(design: Design, places: Array) -> Design:
    return replace(design, inputs={**design.inputs, _SUBGROUP: places})


def _grouped(design: Design, covariate: Covariate) -> Design:
    """With each row's subgroup as an input. Where that is imputed, the input has the first imputation's."""
    sample, places = design.sample, covariate.values.copy()
    imputations, gaps = sample.imputations, np.flatnonzero(np.isnan(covariate.values))
    if imputations is None or not len(gaps):
        return _placed(design, places)
    lacking, each = sample.take(gaps), []
    for number in range(imputations.count):
        dataset = lacking.completed(number).dataset
        values = evaluate(covariate.expression, {column(name): own.values for name, own in dataset.columns.items()})
        each.append(covariate.places_of(np.where(dataset.known(covariate.expression), values, np.nan)))
    known = ~np.isnan(each).any(axis=0)
    filled = Filled(gaps[known], np.array(each)[:, known])
    places[filled.rows] = filled.values[0]
    columns = {**sample.dataset.columns, _NAME: Column(Variable(_NAME, covariate.label), places)}
    sample = replace(
        sample,
        dataset=replace(sample.dataset, columns=columns),
        imputations=replace(imputations, filled={**imputations.filled, **({_NAME: filled} if known.any() else {})}),
    )
    return _placed(replace(design, sample=sample), places)


def _counts(design: Design, exposure: Predictor, size: int) -> tuple[Array, Array]:
    """People and their outcomes' sum, as subgroups by arms."""
    arms, tables = len(exposure.levels) or 1, []
    known = ~np.isnan(design.inputs[_SUBGROUP])
    design = redesigned(design, (), rows=None if known.all() else np.flatnonzero(known))
    for copy in design.copies():
        cells = (copy.inputs[_SUBGROUP] * arms + (places_of(copy, exposure) if exposure.levels else 0)).astype(np.intp)
        counts = copy.sample.sampling.counts
        tables.append([np.bincount(cells, each, size * arms) for each in (counts, counts * copy.sample.y)])
    people, sums = np.mean(tables, axis=0).reshape(2, size, arms)
    return _whole(people), _whole(sums) if design.sample.outcome.levels else sums


def _whole(means: Array) -> Array:
    """Rounded so that they keep their total."""
    whole = np.floor(means + 1e-9)
    whole.flat[np.argsort(whole - means, axis=None, kind="stable")[: round(means.sum() - whole.sum())]] += 1
    return np.asarray(whole)


def _modifier(fit: Fit, overall: Rerun, covariate: Covariate, options: Options, at: At) -> Modifier:
    points, binary = tuple(map(float, range(len(covariate.levels)))), fit.family.has(Trait.BINARY)
    modifier = Predictor(
        name=covariate.name,
        label=covariate.label,
        expression=_SUBGROUP,
        levels=covariate.levels,
        points=points,
        numeric=False,
    )
    fit = replace(fit, design=_grouped(fit.design, covariate))
    people, events = _counts(fit.design, overall.exposure, len(points))
    options = replace(options, method="firth") if fit.method.penalized else options
    larger, test = _crossed(fit, overall.exposure, fit.design.inputs[_SUBGROUP], options)
    made = []
    for place, level in enumerate(covariate.levels):
        rerun = overall.unknown(level.label)
        if larger and (larger.design.inputs[_SUBGROUP] == place).any():
            rows = comparisons(larger, overall.exposure, at, [{modifier: place}])
            effects = (
                replace(row, at={}) if row.std_error > 0 else blank
                for row, blank in zip(rows, rerun.effects, strict=True)
            )
            rerun = replace(
                rerun,
                effects=tuple(effects),
                method=larger.method.name,
                variant=larger.method.described(larger.profile, "").variant,
            )
        rerun = replace(rerun, n=int(people[place].sum()), events=int(events[place].sum()) if binary else None)
        made.append(Subgroup(rerun=rerun, people=people[place], events=events[place]))
    missing = int(fit.sampling.people - people.sum())
    return Modifier(predictor=modifier, subgroups=tuple(made), missing=missing, test=test)


def _crossed(fit: Fit, exposure: Predictor, places: Array, options: Options) -> tuple[Fit | None, Test | None]:
    """The model with an effect in each subgroup, and its test against the model with one effect."""
    varying = fit.design.imputed_inputs  # every imputation must keep the same rows
    places = places if _SUBGROUP in varying else _without_one_outcome(fit, places, places)
    if larger := _fitted(fit, exposure, places, options, crossed=True):
        smaller = _fitted(fit, exposure, places, options, crossed=False)
        return larger, nested_test(smaller, larger) if smaller else None
    if {_SUBGROUP, exposure.expression} & {*varying}:
        return None, None
    # An arm with one outcome separates the data, and there is no Firth's fit to turn to.
    cells = places * len(exposure.levels) + places_of(fit.design, exposure) if exposure.levels else places
    leave_out = _without_empty_categories if fit.family.has(Trait.NOMINAL) else _without_one_outcome
    return _fitted(fit, exposure, leave_out(fit, places, cells), options, crossed=True), None


def _without_empty_categories(fit: Fit, places: Array, groups: Array) -> Array:
    """Groups in which some category never occurs become missing, since its odds there are 0."""
    codes, known, size = np.nan_to_num(groups).astype(np.intp), ~np.isnan(places), len(fit.blueprint.outcome.levels)
    rows = np.bincount(codes * size + fit.sample.y.astype(np.intp), known, (codes.max() + 1) * size)
    return np.where(rows.reshape(-1, size).min(axis=1)[codes] > 0, places, np.nan)


def _without_one_outcome(fit: Fit, places: Array, groups: Array) -> Array:
    """Groups with only events, or none, become missing. With an infinite intercept, they say nothing of a slope.

    The same holds for a group that lies wholly in the lowest or the highest of ordered categories.
    """
    if not (fit.family.has(Trait.BINARY) or fit.family.has(Trait.ORDERED)):
        return places
    codes, known = np.nan_to_num(groups).astype(np.intp), ~np.isnan(places)
    events, rows = np.bincount(codes, known * fit.sample.y), np.bincount(codes, known)
    highest = len(fit.blueprint.outcome.levels) - 1 if fit.family.has(Trait.ORDERED) else 1
    return np.where(((events == 0) | (events == highest * rows))[codes], np.nan, places)


def _fitted(fit: Fit, exposure: Predictor, places: Array, options: Options, crossed: bool) -> Fit | None:
    """The main model with the subgroups' intercepts, and if `crossed` with an effect of the exposure in each."""
    if fit.sampling.sets is not None:
        places = _without_one_outcome(fit, places, fit.sampling.sets)
    known, owner = ~np.isnan(places), (exposure.name,)
    within = [Piece(("is", _SUBGROUP, place), "subgroup", "subgroup") for place in np.unique(places[known]).tolist()]
    own = [each for each in written(fit) if each.predictors == owner]
    parameters = [each for each in written(fit) if each not in own]
    parameters += [Parameter((piece,), owner) for piece in within[fit.blueprint.intercept :]]
    parameters += [Parameter((*each.pieces, piece), owner) for piece in within for each in own] if crossed else own
    if not within:
        return None
    try:
        design = redesigned(fit.design, parameters, {_SUBGROUP: places}, None if known.all() else np.flatnonzero(known))
        return solve(design, fit.family, options)
    except InputError:
        return None
