"""Tables of an outcome with several categories: what their ratios mean, and a group of columns for each category."""

import itertools
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..document import Row, Table
from ..models.traits import Trait
from ..phrases import level_text, opening
from ..stats.effect import Effect
from .wording import Wording

ACROSS = 3  # categories that fit a page, with one estimate each


def is_nominal(words: Wording) -> bool:
    return words.equation.family.has(Trait.NOMINAL)


def base(words: Wording) -> str:
    return level_text(words.equation.blueprint.outcome.levels[0])


def heading(words: Wording, text: str) -> str:
    """Categories that are bare numbers need the outcome's name before them."""
    outcome = words.equation.blueprint.outcome
    return f"{outcome.label} {text}" if all(name.isdecimal() for name in outcome.levels) else text


def against(words: Wording, outcome: str | None) -> str:
    """part time vs no work. It is empty for a model that has one set of effects."""
    return "" if outcome is None else heading(words, f"{level_text(outcome)} vs {base(words)}")


def of(effects: Iterable[Effect], outcome: str | None) -> list[Effect]:
    """One category's rows, for a place whose heading names it."""
    return [replace(row, outcome=None) if outcome else row for row in effects if row.outcome == outcome]


def note(words: Wording) -> list[str]:
    """What a table or a figure of ratios must say to stand alone."""
    names = [level_text(name) for name in words.equation.blueprint.outcome.levels]
    if is_nominal(words):
        return [f"Each ratio is of the odds of that category rather than the base, “{names[0]}”, and not of risks."]
    if words.equation.family.has(Trait.ORDERED):
        order = ("; " if any("," in name for name in names) else ", ").join(names)
        return [f"An odds ratio above 1 means higher categories, which run from lowest to highest: {order}."]
    return []


def intervals(words: Wording, method: str) -> str:
    """How they were made, for a table whose p-values are instead those of tests across the categories."""
    return opening(re.sub(" (and|with likelihood-ratio) p-values", "", method) if is_nominal(words) else method)


def side_by_side(
    words: Wording,
    tables: Sequence[Table],
    *,
    before: Sequence[int],
    own: Sequence[int],
    after: Sequence[int] = (),
    across: int = ACROSS,
) -> list[Table]:
    """One table for each of `equation.outcomes`, all with the same rows, joined into as few as fit a page.

    Each category keeps its `own` columns. Those `before` and `after` are the same for all, and are shown once.
    """
    if not is_nominal(words):
        return list(tables)
    first, count = tables[0], math.ceil(len(tables) / across)
    over = [name for name, width in first.spans for _ in range(width)] or [""] * len(first.header)

    def spans(columns: Sequence[int]) -> list[tuple[str, int]]:
        return [(name, len(list(run))) for name, run in itertools.groupby(over[at] for at in columns)]

    joined = []
    for sheet in range(count):
        places = range(math.ceil(sheet * len(tables) / count), math.ceil((sheet + 1) * len(tables) / count))
        picks = [*((0, at) for at in before), *itertools.product(places, own), *((0, at) for at in after)]
        rows = (
            Row(tuple(alike[place].cells[at] for place, at in picks), alike[0].role)
            for alike in zip(*(table.rows for table in tables), strict=True)
        )
        groups = [(against(words, words.equation.outcomes[place]), len(own)) for place in places]
        joined.append(
            replace(
                first,
                caption=first.caption + (f" (part {sheet + 1} of {count})" if count > 1 else ""),
                header=tuple(first.header[at] for _, at in picks),
                rows=tuple(rows),
                spans=(*spans(before), *groups, *spans(after)),
            )
        )
    return joined
