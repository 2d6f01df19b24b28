"""Sentences about who was analysed, and what the outcome was."""

import re
from collections.abc import Sequence

from .. import phrases
from ..data.names import cleaned
from ..data.units import split_unit
from ..formula.subset import Condition
from ..formula.surveyed import NO_WEIGHT
from ..models.preparation import HELD_OUT
from ..models.traits import Trait
from ..phrases import joined, level_word, noun, opening, with_article
from ..stats.describe import level_counts
from . import categories, numbers, pooled, survey_text
from .context import Context

_NAME = r"`([^`]+)`|([\w.]+)"
_COMPARISON = re.compile(rf"""(?:{_NAME})\s*(==|!=|>=|<=|>|<)\s*(?:'([^']*)'|"([^"]*)"|(-?[\d.]+))""")
_GAP = re.compile(rf"(!|not )?\s*is\.na\((?:{_NAME})\)")


def criterion(c: Context, condition: Condition) -> str:
    """age was at least 18 years; or, if it is more than comparisons joined in one way, the condition as typed."""
    variables = [column.variable for column in {**condition.columns, **c.fit.sample.dataset.columns}.values()]
    labels = {each.name.casefold(): each.label for each in variables}
    labels |= {name.casefold(): cleaned(label) for name, label in c.options.labels.items() if name in condition.columns}
    for sign, word in ((r"&|\band\b", "and"), (r"\||\bor\b", "or")):
        clauses = [_clause(labels, part.strip()) for part in re.split(sign, condition.text)]
        if all(clauses):
            return joined(clauses, word)
    return f"the condition “{condition.text}” held"


def _clause(labels: dict[str, str], text: str) -> str:
    if (gap := _GAP.fullmatch(text)) and (label := labels.get((gap[2] or gap[3]).casefold())):
        return f"{noun(label)} was {'recorded' if gap[1] else 'missing'}"
    if (parts := _COMPARISON.fullmatch(text)) and (label := labels.get((parts[1] or parts[2]).casefold())):
        number = parts[6] and phrases.with_singular_unit(parts[6].replace("-", "−"), split_unit(label)[1])
        return phrases.relation(noun(label), parts[3], number or level_word(parts[4] or parts[5] or ""), "was")
    return ""


def criteria(c: Context) -> str:
    """age was at least 18, and sex was female."""
    return ", and ".join(criterion(c, each) for each in c.fit.sample.account.conditions)


def in_groups(c: Context) -> str:
    """1,908 visits in 294 patients."""
    within = "" if c.fit.sampling.groups is None else f" in {c.counted(c.analysis.groups.count, c.group_unit)}"
    return c.counted(c.fit.sampling.people) + within


def outcome(c: Context) -> str:
    """What follows "The outcome was". The event's code is given wherever its name does not say it."""
    defined, words = c.fit.blueprint.outcome, c.words
    if c.has(Trait.CATEGORIES):
        return categories.defined(words)
    if not defined.levels:
        return noun(defined.label) + (f", in {words.outcome_unit}" if words.outcome_unit else "")
    if c.options.trials:
        return f"the event counted in “{defined.label}”, out of the totals in “{c.options.trials}”"
    if words.event_noun:
        return words.event_noun
    if comparison := re.fullmatch(r"([^=≠<>≤≥]+) ([=≠<>≤≥]) ([^=≠<>≤≥]+)", defined.label):
        value = phrases.with_singular_unit(level_word(comparison[3]), split_unit(comparison[1])[1])
        return "that " + phrases.relation(noun(comparison[1]), comparison[2], value, "was", defined.event == "yes")
    other, event = (f"“{level}”" if isinstance(defined.event, str) else level for level in defined.levels)
    return f"a value of {event} rather than {other} for “{defined.label}”"


def event(c: Context) -> str:
    """What follows "The event is"."""
    return c.words.named_event if c.options.trials else outcome(c)


def model(c: Context) -> str:
    """The model and its sample in the present tense, for a first page."""
    fit, events, defined = c.fit, c.analysis.events, c.fit.blueprint.outcome
    errors = fit.family.title.removeprefix(fit.family.model)
    text = f"This is {with_article(fit.family.model)} of {in_groups(c)}{errors and f',{errors}'}."
    if c.has(Trait.CATEGORIES):
        return f"{text} {categories.summary(c)}"
    if events is None:
        return f"{text} The outcome is {outcome(c)}."
    coded = f" (coded {level_word(defined.levels[1])})" if c.words.event_noun and not c.options.trials else ""
    if not c.has(Trait.POPULATION):
        controls = numbers.count(fit.sampling.people - events)
        return f"{text} The outcome is {outcome(c)}{coded}, with {numbers.count(events)} cases and {controls} controls."
    share = survey_text.share(fit.sampling, fit.sample.y)
    return f"{text} The outcome is {outcome(c)}{coded}, seen in {numbers.count(events)} ({share})."


def arm(level: str) -> str:
    """the placebo arm; arm B."""
    if phrases.level_word(level) != level or not re.search(r"[^\W\d]{2}", level):
        return f"arm {level if level.isalnum() and len(level) < 3 and level.casefold() != 'no' else level_word(level)}"
    return f"the {noun(level)} arm"


def analysed(c: Context) -> list[str]:
    """The manuscript's account of the sample and its events."""
    fit, events, exposure = c.fit, c.analysis.events, c.analysis.study.exposure
    verb = "The model was developed on" if c.analysis.unseen else "The analysis included"
    split = ""
    if exposure and exposure.levels and c.options.randomized:
        counts = level_counts(fit.design, exposure)[0]
        sizes = [(size, f"in {arm(level.label)}") for size, level in zip(counts, exposure.levels, strict=True)]
        if fit.imputations and (unknown := fit.sampling.people - counts.sum()):
            sizes.append((unknown, "whose arm was imputed"))
        split = ": " + joined(
            f"{numbers.count(size) if fit.sampling.groups is None else c.counted(size)} {where}"
            for size, where in sizes
        )
    elif events is not None and not c.has(Trait.POPULATION):
        split = f": {numbers.count(events)} cases and {numbers.count(fit.sampling.people - events)} controls"
    sentences = [f"{verb} {in_groups(c)}{split}{c.cite('flow')}."]
    if events is not None and c.has(Trait.POPULATION):
        seen = "was present" if c.words.risk == "prevalence" else "occurred"
        share = "" if c.has(Trait.SURVEY) else f" ({numbers.percent(events / fit.sampling.people)})"
        sentences.append(f"{opening(c.words.event)} {seen} in {c.counted(events)}{share}.")
    if c.has(Trait.CATEGORIES):
        sentences.append(f"{opening(c.words.event)} was {categories.spread(c)}.")
    return [*sentences, *survey_text.results(c)]


def row_unit(c: Context) -> tuple[str, str]:
    """Exclusions count rows, which are people only if each stands for one."""
    return ("row", "rows") if c.fit.sample.account.weights or c.options.trials else c.unit


def unmet(rows_read: int, conditions: Sequence[Condition]) -> str:
    lost = joined(
        (f"{each.excluded:,} did not meet the condition {each.text}" for each in conditions), most=len(conditions)
    )
    return lost and f"Of {rows_read:,} rows read, {lost}."


def excluded(c: Context) -> dict[str, int]:
    """Eligible rows that no part of the analysis used, by reason."""
    return {reason: count for reason, count in c.fit.sample.account.excluded.items() if reason != HELD_OUT}


def beside_excluded(c: Context) -> list[str]:
    where = c.where("included and excluded")
    return [f"{where} compares the {row_unit(c)[1]} that had missing values with the rest."] if where else []


def left_out(c: Context) -> list[str]:
    """The manuscript's account of exclusions."""
    account, sentences, unit = c.fit.sample.account, [], row_unit(c)
    if account.conditions:
        failed = account.rows_read - len(account.eligible)
        sentences.append(
            f"Of {c.counted(account.rows_read, unit)}, {f'{failed:,}' if failed else 'none'} failed to meet the "
            f"inclusion criteria."
        )
    if lost := account.excluded.get(pooled.MISSING):
        among = f"the remaining {len(account.eligible):,}" if account.conditions else c.counted(account.rows_read, unit)
        why = f"lacking {pooled.lacked(c)}" if c.fit.imputations else f"missing values{c.cite('missing patterns')}"
        sentences.append(
            f"Of {among}, {lost:,} ({numbers.percent(lost / len(account.eligible))}) "
            f"{'was' if lost == 1 else 'were'} excluded for {why}."
        )
    if weightless := account.excluded.get(NO_WEIGHT):
        sentences.append(f"We left out {c.counted(weightless)} with {NO_WEIGHT}.")
    if sets := c.analysis.study.preparation.uninformative_sets:
        sentences.append(f"We left out {c.counted(sets, c.group_unit)} without both a case and a control.")
    if holdout := c.analysis.study.preparation.holdout:
        sentences.append(f"We set aside {c.counted(holdout.sampling.people)} as the holdout sample.")
    return sentences
