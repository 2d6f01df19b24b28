"""The flow diagram."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...data.arrays import Array
from ...document import Block, Figure
from ...formula.blueprint import Predictor
from ...models.traits import Trait
from ...phrases import level_text, opening
from ...sampling import Sampling
from ...stats.describe import places_of
from .. import categories, numbers, pooled, survey_text, who
from ..context import Context
from ..plots.canvas import Painter
from ..plots.flow import ABREAST, Flow, Stage, flow_figure, paint_flow

if TYPE_CHECKING:
    import matplotlib.figure

MAX_LISTED = 12  # variables with missing values, or groups
_IN_A_GROUP = 6  # categories of the outcome
_SHORT = 20  # letters


def diagram(c: Context) -> Iterator[Block]:
    flow = flow_of(c)
    if len(flow.stages) > 1 or c.options.exposure:
        yield Figure("flow", " ".join(_caption(c)), partial(flow_figure, flow))


def flow_painting(c: Context) -> tuple[Painter, Callable[[], "matplotlib.figure.Figure"]]:
    """What paints the diagram on given axes, and what draws it at its own size."""
    flow = flow_of(c)
    return partial(paint_flow, flow=flow), partial(flow_figure, flow)


def _caption(c: Context) -> Iterator[str]:
    account = c.fit.sample.account
    yield f"Flow of {c.unit[1]} through the analysis."
    if len(account.conditions) > 1:
        yield "The inclusion criteria were applied in the order shown."
    if sum(count for _, count in pooled.excluding_gaps(c)) > account.excluded.get(pooled.MISSING, 0):
        yield "Some lacked more than one value."
    if _shares_clusters(c):
        yield f"Some {c.group_unit[1]} are in more than one group."
    if c.has(Trait.BINARY):
        yield f"The event is {who.event(c)}."


def _shares_clusters(c: Context) -> bool:
    exposure, clusters = c.analysis.study.exposure, c.fit.sampling.clusters
    if exposure is None or clusters is None or not 0 < len(exposure.levels) <= MAX_LISTED:
        return False
    return bool(len(np.unique(clusters * (MAX_LISTED + 1) + _places(c, exposure))) > clusters.max() + 1)


def _places(c: Context, exposure: Predictor) -> Array:
    """Of each row's level. Rows in which it was imputed come after the last."""
    design = c.fit.design
    places = np.full(len(design.sample.y), len(exposure.levels))
    places[~np.isnan(design.inputs[exposure.expression])] = places_of(design.having(exposure), exposure)
    return places


def flow_of(c: Context) -> Flow:
    """Exclusions count rows, which are people only if each stands for one."""
    account, unit = c.fit.sample.account, who.row_unit(c)
    stages, remaining = [Stage((f"{c.counted(account.rows_read, unit)} in the data",))], account.rows_read
    if account.conditions:
        remaining = account.conditions[-1].remaining
        unmet = (
            f"• {each.excluded:,} did not meet the criterion that {who.criterion(c, each)}"
            for each in account.conditions
        )
        left = (f"{c.counted(account.rows_read - remaining, unit)} excluded by the inclusion criteria", *unmet)
        stages.append(Stage((f"{c.counted(remaining, unit)} eligible",), left))
    if left := tuple(_excluded(c)):
        remaining = len(account.eligible) - sum(who.excluded(c).values())
        stages.append(Stage((f"{c.counted(remaining, unit)} remaining",), left))
    preparation = c.analysis.study.preparation
    if holdout := preparation.holdout:
        if unit != c.unit:
            stands = f"standing for {c.counted(preparation.whole.sampling.people)}"
            stages[-1] = replace(stages[-1], lines=(*stages[-1].lines, stands))
        aside = (
            f"{_people(c, holdout.sampling)} set aside as the holdout sample",
            *_events(c, holdout.sampling, holdout.y),
        )
        stages.append(Stage((), aside))
    fate = "used to develop the model" if c.analysis.unseen else "analysed"
    rows = (f"from {c.counted(remaining, unit)}",) if unit != c.unit and not holdout else ()
    lines = (f"{_people(c, c.fit.sampling)} {fate}", *rows, *_events(c, c.fit.sampling, c.fit.sample.y))
    if c.fit.imputations:
        lines += (f"{pooled.incomplete(c):,} with at least one value imputed",)
    listed, groups = _split(c)
    return Flow((*stages[:-1], replace(stages[-1], lines=(*lines, *listed))), groups)


def _excluded(c: Context) -> Iterator[str]:
    unit = who.row_unit(c)
    for reason, count in who.excluded(c).items():
        yield f"{c.counted(count, unit)} excluded for {reason}"
        if reason == pooled.MISSING:
            gaps = sorted(pooled.excluding_gaps(c), key=lambda gap: -gap[1])
            yield from (f"• {label}: {n:,}" for label, n in gaps[:MAX_LISTED])
            if rest := len(gaps[MAX_LISTED:]):
                yield f"• and {c.counted(rest, ('other variable', 'other variables'))}"


def _people(c: Context, sampling: Sampling) -> str:
    groups = sampling.groups
    return c.counted(sampling.people) + ("" if groups is None else f" in {c.counted(groups.max() + 1, c.group_unit)}")


def _events(c: Context, sampling: Sampling, y: Array) -> tuple[str, ...]:
    if c.has(Trait.CATEGORIES):
        each = categories.sizes(c, sampling, y).items()
        return (f"{c.blueprint.outcome.label}:", *(f"• {level_text(level)}: {size}" for level, size in each))
    if not c.has(Trait.BINARY):
        return ()
    events = float(sampling.counts @ y)
    if c.has(Trait.POPULATION):
        return (f"{numbers.count(events)} with the event ({survey_text.share(sampling, y, 1)})",)
    cases, controls = c.counted(events, ("case", "cases")), c.counted(sampling.people - events, ("control", "controls"))
    return (f"{cases} and {controls}",)


def _split(c: Context) -> tuple[tuple[str, ...], tuple[tuple[str, ...], ...]]:
    """The exposure's levels: as lines of the last box if they are many, and else as boxes of their own."""
    exposure = c.analysis.study.exposure
    if exposure is None or not 0 < len(exposure.levels) <= MAX_LISTED:
        return (), ()
    places, label = _places(c, exposure), f"{exposure.label}:"
    unknown = ["(imputed)"] if places.max() == len(exposure.levels) else []
    names = [*(level_text(level.label) for level in exposure.levels), *unknown]
    counts = [_counts(c, np.flatnonzero(places == place)) for place in range(len(names))]
    if len(names) > ABREAST:
        return (label, *(f"• {name}: {', '.join(own)}" for name, own in zip(names, counts, strict=True))), ()
    headings: list[tuple[str, ...]]
    if c.options.randomized:
        headings = [(opening(who.arm(level.label).removeprefix("the ")),) for level in exposure.levels]
        headings += [("Arm imputed",) for _ in unknown]
    else:  # a long label has lines of its own, so that shortening it never touches the level
        headings = [(label, name) if len(label) > _SHORT else (f"{label} {name}",) for name in names]
    return (), tuple((*heading, *own) for heading, own in zip(headings, counts, strict=True))


def _counts(c: Context, rows: Array) -> tuple[str, ...]:
    own = c.fit.sampling.take(rows)
    people = _people(c, own) if own.sets is None else c.counted(own.people)
    exposure = c.analysis.study.exposure
    crowded = len(c.blueprint.outcome.levels) > _IN_A_GROUP or (exposure and _places(c, exposure).max() >= ABREAST)
    if c.has(Trait.CATEGORIES) and crowded:
        return (people,)
    return people, *_events(c, own, c.fit.sample.y[rows])
