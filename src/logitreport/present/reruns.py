"""The rows of a table or a forest plot that has the exposure's effect in several analyses."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ..data.names import cleaned
from ..document import Role
from ..models.kinds.kind import Measure
from ..models.traits import Trait
from ..phrases import is_presence, is_yes, joined, noun, opening
from ..stats.effect import Effect
from ..stats.rerun import Rerun
from . import by_category, effect_rows, numbers, results
from .context import Context
from .plots.rows import Axis, Line
from .wording import Wording, bare_name

_MARK = "†"


def words_of(c: Context, rerun: Rerun) -> Wording:
    """With the main table's decimals, unless its measure is of another sort."""
    alike = rerun.equation.family.measure.is_ratio == c.words.is_ratio
    return Wording(rerun.equation, c.words.shown_decimals if alike else c.options.decimals, rerun.effects)


def comparison(words: Wording, row: Effect) -> str:
    """Smoking, yes vs no; Age, per 10 years, when sex is male; part time vs no work: Age, per year."""
    predictor = words.predictor(row.term)
    name = bare_name(predictor)
    change = ", ".join(filter(None, [name, words.change(predictor, row.points[0]), words.when(row.at, "is")]))
    return ": ".join(filter(None, [by_category.against(words, row.outcome), change]))


def subject(c: Context, rerun: Rerun) -> str:
    """What the effects are of, for a caption: smoking; arm (new versus usual)."""
    rerun = rerun.part(rerun.effects[0].outcome)
    exposure, row = rerun.exposure, rerun.effects[0]
    if len(rerun.effects) > 1:
        return noun(exposure.label)
    if is_presence(exposure) and is_yes(numbers.value(row.level)):
        return noun(exposure.label)
    return results.subject_of(c, row)


def is_comparable(c: Context, rerun: Rerun) -> bool:
    """Whether its estimates are in the main analysis's measure, with intervals of the same level."""
    own, main = rerun.equation, c.fit.equation
    return own.family.measure == main.family.measure and own.confidence == main.confidence


def shares_categories(c: Context, rerun: Rerun) -> bool:
    """Whether it compares the same categories as a multinomial main analysis, with the same base."""
    own, main = rerun.equation, c.fit.equation
    alike = own.outcomes == main.outcomes and own.blueprint.outcome.levels == main.blueprint.outcome.levels
    return alike and own.blueprint.outcome.name == main.blueprint.outcome.name


def _abbreviation(c: Context, measure: Measure) -> str:
    """An odds ratio and a common one share theirs, which the main analysis keeps."""
    main = c.words.measure
    return (
        measure.name
        if measure.abbreviation == main.abbreviation and measure.name != main.name
        else measure.abbreviation
    )


def counts(n: float, events: float | None) -> str:
    return f"{n:,.0f}" if events is None else f"{events:,.0f}/{n:,.0f}"


def counts_heading(c: Context) -> str:
    return "Events/n" if c.has(Trait.BINARY) else "n"


def cells(c: Context, rerun: Rerun, row: Effect) -> tuple[str, str]:
    """The effect and its p-value. One that differs from the column's heading says how."""
    words = words_of(c, rerun)
    effect, p_value = effect_rows.cells(words, row)
    if row.known and not is_comparable(c, rerun):
        estimate, low, high = words.parts(row)
        effect = f"{_abbreviation(c, words.measure)} {estimate} ({words.limits(low, high)})"
    return effect + (_MARK if row.known and variants(c, [rerun]) else ""), p_value


@dataclass(frozen=True, eq=False, kw_only=True)
class Entry:
    """One line: an analysis with its one effect, or its heading, or one of its several effects."""

    label: str
    role: Role
    rerun: Rerun
    row: Effect | None


def entries(c: Context, reruns: Sequence[Rerun], main: Rerun) -> Iterator[Entry]:
    """An analysis takes one line if it has just the one comparison that the main analysis has."""
    usual = [comparison(words_of(c, main), row) for row in main.effects]
    for rerun in reruns:
        own = [comparison(words_of(c, rerun), row) for row in rerun.effects]
        if len(own) == 1 and own == usual:
            yield Entry(label=rerun.name, role="plain", rerun=rerun, row=rerun.effects[0])
            continue
        yield Entry(label=rerun.name, role="heading", rerun=rerun, row=None)
        for label, row in zip(own, rerun.effects, strict=True):
            yield Entry(label=label, role="level", rerun=rerun, row=row)


def line(c: Context, entry: Entry, before: tuple[str, ...], after: str = "") -> Line:
    own = effect_rows.Labelled(entry.label, entry.role, entry.row)
    drawn = effect_rows.forest_line(words_of(c, entry.rerun), own, hollow=False)
    return replace(drawn, text=cells(c, entry.rerun, entry.row)[0] if entry.row else "", before=before, after=after)


def axis(c: Context, before: tuple[str, ...], after: str = "") -> Axis:
    scale = " (log scale)" if c.words.is_ratio else ""
    return replace(effect_rows.forest_axis(c.words), label=opening(c.words.effect) + scale, before=before, after=after)


def key(c: Context, reruns: Sequence[Rerun]) -> list[str]:
    """The notes that every such table has."""
    kinds = [c.fit.family.measure, *(rerun.equation.family.measure for rerun in reruns)]
    kinds = [each for each in kinds if _abbreviation(c, each) == each.abbreviation]
    names = "; ".join(dict.fromkeys(f"{each.abbreviation}, {each.name}" for each in kinds))
    return [f"{names}; CI, confidence interval.", *meanings(c, reruns), *method_note(c, reruns)]


def meanings(c: Context, reruns: Sequence[Rerun]) -> list[str]:
    """What the ratios of several categories mean. If analyses differ in that, each meaning names those that have it."""
    having: dict[str, list[str]] = {}
    for rerun in reruns:
        having.setdefault(" ".join(by_category.note(Wording(rerun.equation))), []).append(f"“{cleaned(rerun.name)}”")
    if len(having) < 2:
        return by_category.note(c.words)
    return [f"In {joined(names, most=50)}, {text[0].lower()}{text[1:]}" for text, names in having.items() if text]


def variants(c: Context, reruns: Sequence[Rerun]) -> str:
    """Any unusual method that fitted some of these, and not the main model."""
    return joined(dict.fromkeys(each.variant for each in reruns if each.variant not in ("", c.method.variant)), "or")


def method_note(c: Context, reruns: Sequence[Rerun]) -> list[str]:
    return [f"{_MARK} By {used}."] if (used := variants(c, reruns)) else []
