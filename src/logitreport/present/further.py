"""What the manuscript says of the further analyses of the exposure."""

from collections.abc import Iterator

from ..data.names import cleaned
from ..models.traits import Trait
from ..phrases import circumstance, joined, noun
from ..stats.rerun import Rerun
from ..stats.subgroups import Modifier
from . import changes, confounding, numbers, reruns
from .citations import Citations
from .context import Context
from .sections.adjustment import added
from .sections.subgroups import a_test

_LISTED = 4  # subgroups whose effects a sentence gives


def _count(number: int, one: str, many: str) -> str:
    words = "one two three four five six seven eight nine".split()
    return f"{words[number - 1] if 0 < number < 10 else f'{number:,}'} {one if number == 1 else many}"


def _names(modifiers: list[Modifier], last: str = "and") -> str:
    return joined((noun(each.predictor.label) for each in modifiers), last, most=50)


def methods(c: Context, cite: Citations) -> Iterator[str]:
    if "adjustment-table" in c.covered and (steps := c.analysis.adjustment_steps[1:]):
        each = ", then ".join(
            f"{'also ' if place else ''}for {added(step)} ({step.rerun.name})" for place, step in enumerate(steps)
        )
        yield f"In the same {c.unit[1]}, we adjusted {'first ' if len(steps) > 1 else ''}{each}."
    if "subgroup-table" in c.covered and (examined := c.analysis.subgroups):
        modifiers = list(examined.modifiers)
        yield (
            f"We examined subgroups by {_names(modifiers)}, adding {'it' if len(modifiers) == 1 else 'one at a time'} "
            f"to the model with its interaction with {noun(examined.overall.rerun.exposure.label)}, and tested that "
            f"with {a_test(c)}."
        )
        if (made := c.fit.sample.imputations) and made.chains:
            yield "For this we made a second set of imputations, whose model included those interactions."
        if used := reruns.variants(c, [own.rerun for each in modifiers for own in each.subgroups]):
            yield f"Where a subgroup's data were separated, that model was fitted by {used}."
    if "sensitivity-table" in c.covered and (others := c.analysis.variations[1:]):
        told = joined((f"“{cleaned(own.rerun.name)}” ({changes.described(c, own)})" for own in others), most=50)
        yield f"We made {_count(len(others), 'sensitivity analysis', 'sensitivity analyses')}: {told}."
    if values := confounding.reported(c):
        yield (
            f"Sensitivity to unmeasured confounding was measured by the E-value{cite.of([confounding.SOURCE])} of "
            f"{confounding.basis(c, values[0])}."
        )


def results(c: Context) -> Iterator[str]:
    for part, sentences in (
        ("adjustment-table", _steps),
        ("subgroup-table", _subgroups),
        ("sensitivity-table", _varied),
    ):
        if part in c.covered:
            yield from sentences(c)
    yield from confounding.sentences(c)


def _steps(c: Context) -> Iterator[str]:
    between = [step.rerun for step in c.analysis.adjustment_steps[1:-1]]
    if between and all(len(each.effects) == 1 and each.effects[0].known for each in between):
        told = joined((f"{c.words.quoted(each.effects[0])} in {each.name}" for each in between), most=50)
        yield f"Before full adjustment, the {c.words.effect} was {told}{c.cite('adjustment')}."
    elif where := c.where("adjustment"):
        yield f"{where} gives the {c.words.effect}s at each step of adjustment."


def _subgroups(c: Context) -> Iterator[str]:
    if not (examined := c.analysis.subgroups):
        return
    modifiers, effect = list(examined.modifiers), c.words.effect + "s" * c.words.by_category
    size = sum(bool(own.rerun.n) for each in modifiers for own in each.subgroups)
    yield (
        f"We examined {_count(size, 'subgroup', 'subgroups')}, of {_count(len(modifiers), 'variable', 'variables')}"
        f"{c.cite('subgroups', 'subgroup forest')}."
    )
    tested = [each for each in modifiers if not numbers.absent(each.p_value)]
    clear = [each for each in tested if c.is_clear(each.p_value)]
    for each in clear:
        yield (
            f"There was evidence that the {effect} differed by {_names([each])} (interaction "
            f"{numbers.p_clause(each.p_value)}){_within(c, each)}."
        )
    if unclear := [each for each in tested if each not in clear]:
        least = (
            f"{'smallest ' if len(unclear) > 1 else ''}interaction "
            f"{numbers.p_clause(min(each.p_value for each in unclear))}"
        )
        yield f"There was no clear evidence that the {effect} differed by {_names(unclear, 'or')} ({least})."
    if untested := [each for each in modifiers if each not in tested]:
        yield f"An interaction could not be tested for {_names(untested, 'or')}."
    if clear and len(tested) > 1:
        yield (
            f"Among {_count(len(tested), 'test', 'tests')} with no correction for multiplicity, a small p-value may "
            f"be due to chance."
        )


def _within(c: Context, modifier: Modifier) -> str:
    known = [own.rerun for own in modifier.subgroups if own.rerun.effects[0].known]
    if not 0 < len(known) <= _LISTED or len(known[0].effects) > 1:
        return ""
    each = (
        f"{c.words.parts(own.effects[0])[0]} ({c.words.limits(*c.words.parts(own.effects[0])[1:])}) "
        f"{circumstance([(modifier.predictor, own.name)])}"
        for own in known
    )
    return f": it was {joined(each)}"


def _has_same_outcome(c: Context, rerun: Rerun) -> bool:
    """Categories that are joined, or in another order, make another outcome."""
    own, main = rerun.equation.blueprint.outcome, c.blueprint.outcome
    return own.name == main.name and (own.levels == main.levels or not c.has(Trait.CATEGORIES))


def _varied(c: Context) -> Iterator[str]:
    if not (variations := c.analysis.variations):
        return
    main, *others = (each.rerun for each in variations)
    exhibits = "sensitivity", "sensitivity forest"
    single = [entry.rerun for entry in reruns.entries(c, others, main) if entry.role == "plain"]
    same = [each for each in single if each.effects[0].known and _has_same_outcome(c, each)]
    alike = sorted((each for each in same if reruns.is_comparable(c, each)), key=lambda each: each.effects[0].estimate)
    which = "the sensitivity analysis" if len(others) == 1 else "the sensitivity analyses"
    if told := [_result(c, each) for each in alike]:
        if len(told) < len(others):
            number = _count(len(told), "sensitivity analysis", "sensitivity analyses")
            which = f"the {number} with the same outcome, comparison and measure"
        span = f"was {joined(told)}" if len(told) < 3 else f"ranged from {told[0]} to {told[-1]}"
        yield f"In {which}{c.cite(*exhibits)}, the {c.words.effect} {span}."
    elif where := c.where(*exhibits):
        yield f"The results of {which} are shown in {where}."
    yield from (
        f"The {each.equation.family.measure.name} was {_result(c, each)}." for each in same if each not in alike
    )


def _result(c: Context, rerun: Rerun) -> str:
    differs = c.has(Trait.BINARY) and bool(rerun.random) != c.has(Trait.RANDOM)
    meaning = (" (conditional)" if rerun.random else " (population-averaged)") if differs else ""
    return f"{reruns.words_of(c, rerun).quoted(rerun.effects[0])} for “{cleaned(rerun.name)}”{meaning}"
