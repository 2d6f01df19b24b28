"""Sentences that read a model's own numbers. The summary, the sections and the manuscript all draw on them.

They speak of association and of odds: never of cause, and never of risk where the number is an odds ratio.
"""

from collections.abc import Callable
from typing import Any

from ..formula.blueprint import Predictor, Term
from ..models.hypotheses import test_name
from ..models.kinds import Trait
from ..stats.analysis import maybe
from . import numbers
from .context import Context
from .voice import joined, noun, opening, split_unit, step_of, with_unit

MAX_SENTENCES = 6
_LISTED = 4  # effects in one sentence


def modelled(c: Context, event: str = "the event") -> str:
    fit, events = c.fit, c.analysis.events
    verb = "The model was developed on" if c.options.holdout else "The analysis included"
    text = f"{verb} {numbers.count(fit.sample.people)} observations"
    if fit.sample.groups is not None:
        text += f" in {numbers.count(c.analysis.groups.count)} {'matched sets' if c.has(Trait.MATCHED) else 'clusters'}"
    if events is None:
        return text + "."
    if not c.has(Trait.POPULATION):
        return f"{text}: {numbers.count(events)} cases and {numbers.count(fit.sample.people - events)} controls."
    return f"{text}; {numbers.count(events)} ({numbers.percent(events / fit.sample.people)}) had {event}."


def outcome_definition(c: Context) -> str:
    outcome = c.fit.blueprint.outcome
    if not outcome.levels:
        return noun(outcome.label) + (f", in {c.voice.outcome_unit}" if c.voice.outcome_unit else "")
    if c.options.trials:
        return f"{noun(outcome.label)}, counted as events out of {c.options.trials}"
    other, event = (f"“{level}”" if isinstance(outcome.event, str) else level for level in outcome.levels)
    return f"{noun(outcome.label)}, with {event} as the event and {other} as the non-event"


def _rows(c: Context, predictor: Predictor) -> list[Any]:
    own = (row for row in c.effects if row.term == predictor.name and row.order == 1)
    return [row for row in own if not row.reference and not numbers.absent(row.estimate)]


def _subject(c: Context, predictor: Predictor, row: Any) -> str:
    if predictor.step is None:
        return f"{noun(predictor.label)} ({c.voice.change(predictor, row.points[0], 'versus')})"
    name, amount = step_of(predictor)
    return f"each additional {amount} of {noun(name)}"


def _listing(c: Context, rows: list[Any], where: Callable[[Any], str]) -> str:
    """Each of a few effects, or the range of many."""
    if len(rows) <= _LISTED:
        return "was " + joined(f"{c.voice.quoted(row)} {where(row)}" for row in rows)
    ends = (end(rows, key=lambda row: row.estimate) for end in (min, max))
    return "ranged from " + " to ".join(f"{c.voice.quoted(row)} {where(row)}" for row in ends)


def effect(c: Context, predictor: Predictor) -> str:
    voice, rows = c.voice, _rows(c, predictor)
    if c.fit.blueprint.modifiers(predictor):
        return _conditional(c, predictor)
    if not rows:
        return f"The {voice.effect} for {noun(predictor.label)} could not be estimated apart from the other terms."
    if len(rows) == 1 and not predictor.curved:
        return opening(f"{_subject(c, predictor, rows[0])} was associated with {voice.size(rows[0])}.")
    reference = with_unit(predictor, predictor.shown(predictor.reference))
    word = "at" if predictor.curved and len(rows) <= _LISTED else "for"
    listing = _listing(c, rows, lambda row: f"{word} {with_unit(predictor, row.level)}")
    overall = numbers.p_clause(c.term_p.get(predictor.name))
    return (
        f"For {noun(predictor.label)} (overall {overall}), with {reference} as the reference, the {voice.effect} "
        f"{listing}."
    )


def _conditional(c: Context, predictor: Predictor) -> str:
    voice, own = c.voice, [row for row in c.strata if row.term == predictor.name and not numbers.absent(row.estimate)]
    others = joined(noun(other.label) for other in c.fit.blueprint.modifiers(predictor))
    if not own:
        return f"The {voice.effect} for {noun(predictor.label)} could not be estimated apart from {others}."
    point = own[-1 if predictor.curved else 0].points
    rows = [row for row in own if row.points == point]
    listing = _listing(c, rows, lambda row: f"when {voice.condition(row.at)}")
    name = noun(step_of(predictor)[0] if predictor.step is not None else predictor.label)
    return f"The {voice.effect} for {name} ({voice.change(predictor, point[0], 'versus')}) {listing}."


def interaction(c: Context, term: Term) -> str:
    p = c.term_p[term.name]
    names = joined(noun(predictor.label) for predictor in term.predictors)
    strength = "evidence" if p < 1 - c.options.confidence else "no clear evidence"
    return f"There was {strength} of an interaction between {names} ({test_name(c.fit)} test, {numbers.p_clause(p)})."


def exposure(c: Context) -> list[str]:
    predictor = c.analysis.study.exposure
    if predictor is None:
        return []
    voice, rows, sentence = c.voice, _rows(c, predictor), effect(c, predictor)
    modified = c.fit.blueprint.modifiers(predictor)
    if others := joined((noun(p.label) for p in c.predictors if p != predictor and p not in modified), most=10):
        start = sentence if sentence.startswith(noun(predictor.label)) else sentence[0].lower() + sentence[1:]
        sentence = f"After adjustment for {others}, {start}"
    found = [sentence]
    known = [row for row in rows if not numbers.absent(row.crude_estimate)]
    if len(c.predictors) > 1 and known:
        row = max(known, key=lambda row: abs(row.estimate - row.crude_estimate))
        which = f" for {with_unit(predictor, row.level)}" if len(rows) > 1 else ""
        moved = "" if modified else f", so adjustment {change_in_estimate(c, row)}"
        found.append(f"The crude {voice.effect}{which} was {voice.quoted(row, 'crude_')}{moved}.")
    return found


def strongest(c: Context) -> list[str]:
    """The predictor with the clearest evidence, and the one that adjustment changed most."""
    tests = c.analysis.term_tests.sort_values(["p_value", "statistic"], ascending=[True, False])
    best = next(term.predictors[0] for term in c.fit.blueprint.terms if term.name == tests["term"].iloc[0])
    rows = [row for p in c.predictors for row in _rows(c, p) if not row.at and not numbers.absent(row.crude_estimate)]
    if len(c.predictors) == 1 or not rows:
        return [effect(c, best)]
    row = max(rows, key=lambda row: abs(row.estimate - row.crude_estimate) / (row.std_error + 1e-300))
    predictor, voice = c.voice.predictor(row.term), c.voice
    name = f"{noun(predictor.step_label or predictor.label)} ({voice.change(predictor, row.points[0], 'versus')})"
    return [
        effect(c, best),
        f"Adjustment mattered most for {name}, whose {voice.effect} went from {voice.parts(row, 'crude_')[0]} to "
        f"{voice.parts(row)[0]}.",
    ]


def relative_change(c: Context, row: Any) -> float:
    crude, adjusted = (row.crude_odds_ratio, row.odds_ratio) if c.voice.is_ratio else (row.crude_estimate, row.estimate)
    return float(adjusted / crude - 1) if crude else float("nan")


def change_in_estimate(c: Context, row: Any) -> str:
    change = relative_change(c, row)
    if row.estimate * row.crude_estimate < 0:
        return "reversed its direction"
    if not abs(change) >= 0.005:
        return "left it almost unchanged"
    return (
        f"moved it {abs(change):.0%} {'away from' if abs(row.estimate) > abs(row.crude_estimate) else 'towards'} "
        f"{c.voice.null}"
    )


def main_results(c: Context, most: int = MAX_SENTENCES) -> list[str]:
    """The exposure if there is one. Otherwise every predictor, or of many, those with the clearest evidence."""
    blueprint, alpha = c.fit.blueprint, 1 - c.options.confidence
    if not c.predictors:
        return ["No predictor is in the model." if not c.options.select else "Selection removed every predictor."]
    chosen = c.analysis.study.exposure
    joint = [
        term for term in blueprint.terms if len(term.predictors) > 1 and (chosen is None or chosen in term.predictors)
    ]
    tested = [interaction(c, term) for term in joint if not blueprint.relatives(term)][:4]
    if chosen:
        return [*exposure(c), *tested]
    p_values = {
        p: min((c.term_p[t.name] for t in blueprint.terms if p in t.predictors), default=1) for p in c.predictors
    }
    if len(c.predictors) <= most:
        return [*(effect(c, predictor) for predictor in c.predictors), *tested]
    clear = sorted((p for p in c.predictors if p_values[p] < alpha), key=p_values.__getitem__)
    found = [effect(c, predictor) for predictor in clear[:most]]
    if rest := clear[most:]:
        found.append(f"There was also evidence of an association for {joined(noun(p.label) for p in rest)}.")
    if unclear := [p for p in c.predictors if p_values[p] >= alpha]:
        found.append(
            f"The data did not show a clear association for {joined((noun(p.label) for p in unclear), 'or')}, which "
            "does not rule one out."
        )
    return [*found, *tested]


def risk(c: Context, row: Any) -> str:
    voice, predictor = c.voice, c.voice.predictor(row.term)
    base = next(other for other in c.risks if other.term == row.term and other.reference)
    gap, low, high = numbers.points(row.risk_difference, row.risk_difference_low, row.risk_difference_high)
    ratio, lower, upper = numbers.triple(row.risk_ratio, row.risk_ratio_low, row.risk_ratio_high, voice.decimals, True)
    name = split_unit(noun(predictor.label))[0]
    return (
        f"The {'standardized ' if len(c.predictors) > 1 else ''}risk of {voice.event} was {numbers.percent(row.risk)} "
        f"with {name} = {numbers.value(row.level)} and {numbers.percent(base.risk)} with {name} = "
        f"{numbers.value(base.level)}, a difference of {gap} percentage points ({voice.limits(low, high)}) and a risk "
        f"ratio of {ratio} ({voice.limits(lower, upper)})."
    )


def leading_risk(c: Context) -> list[str]:
    """The clearest contrast in standardized risk, if the model has any."""
    if not c.has(Trait.BINARY, Trait.POPULATION):
        return []
    rows = [row for row in c.risks if not numbers.absent(row.risk_difference)]
    clearest = max(
        rows,
        key=lambda r: abs(r.risk_difference) / (r.risk_difference_high - r.risk_difference_low + 1e-300),
        default=None,
    )
    if clearest is None:
        return []
    among = (
        f"The clearest difference in risk was by {noun(clearest.label)}. "
        if len({row.term for row in rows}) > 1
        else ""
    )
    return [among + risk(c, clearest)]


def performance(c: Context) -> list[str]:
    analysis, voice, found = c.analysis, c.voice, []
    if not c.has(Trait.PREDICTS) or not c.analysis.study.candidates.slopes:
        return []
    boot = maybe(lambda: analysis.bootstrap)
    if c.has(Trait.BINARY):
        area = [numbers.fixed(x, 3) for x in (analysis.auc.estimate, analysis.auc.conf_low, analysis.auc.conf_high)]
        found.append(f"The area under the ROC curve (AUC) was {area[0]} ({voice.limits(*area[1:])}).")
        corrected = (
            boot and f"the AUC was {numbers.fixed(boot.auc, 3)}, the Brier score {numbers.significant(boot.brier)}"
        )
    else:
        fit = analysis.fit_statistics
        found.append(
            f"The model explained {numbers.percent(fit.r_squared)} of the variance, with a residual SD of "
            f"{numbers.significant(fit.residual_sd)} {voice.outcome_unit}".strip()
            + "."
        )
        corrected = boot and f"R² was {numbers.fixed(boot.r_squared, 3)}"
    if boot:
        slope = (
            ""
            if numbers.absent(boot.calibration_slope)
            else f" and the calibration slope {numbers.fixed(boot.calibration_slope)}"
        )
        found.append(f"Corrected for optimism by the bootstrap, {corrected}{slope}.")
    for where, new in (("holdout sample", analysis.holdout), ("external data", analysis.external)):
        if new:
            limits = voice.limits(numbers.fixed(new.auc_low, 3), numbers.fixed(new.auc_high, 3))
            main = (
                f"the AUC was {numbers.fixed(new.auc, 3)} ({limits})"
                if c.has(Trait.BINARY)
                else f"R² was {numbers.fixed(new.r_squared, 3)}"
            )
            found.append(
                f"In the {where} (n = {numbers.count(new.n)}), {main} and the calibration slope "
                f"{numbers.fixed(new.calibration_slope)}."
            )
    return found
