"""The rows that are complete, or that imputation completes, as a sample with its outcome read."""

from dataclasses import replace

import numpy as np

from ..data.arrays import Array
from ..data.column import Column
from ..data.names import is_identifier, plain
from ..data.source import Source
from ..data.suspects import suspect_codes, suspect_problem
from ..data.threads import shared_map
from ..errors import InputError, listed
from ..options import Options
from ..sampling import Sampling
from .copies import filled_from, unfilled
from .eligible import Eligible
from .imputations import Imputations
from .outcome import OutcomeReader, numeric_outcome
from .sample import Account, Sample
from .surveyed import NO_WEIGHT
from .value import Dataset

MAX_PEOPLE = 1e12
TRIAL_LEVELS = ("no event", "event")


def complete_cases(eligible: Eligible, options: Options, read_outcome: OutcomeReader) -> Sample:
    source, roles = eligible.source, {role: column.values for role, column in eligible.roles.items()}
    absent = {name: np.isnan(column.values) for name, column in eligible.columns.items()}
    absent |= {column.variable.name: np.isnan(column.values) for column in eligible.roles.values()}
    lost = absent | _still_absent(eligible, options)
    incomplete = np.logical_or.reduce([np.zeros(len(source.rows), dtype=bool), *lost.values()])
    people = roles.get("weights", np.ones(len(incomplete))) * roles.get("trials", 1.0)
    kept, missing = (
        ~incomplete & (people * roles.get("survey_weights", 1.0) > 0),
        {name: int(mask.sum()) for name, mask in absent.items()},
    )
    _check_some(kept, {name: int(mask.sum()) for name, mask in lost.items()})
    rows: Array | slice = slice(None) if kept.all() else np.flatnonzero(kept)
    taken = shared_map(lambda column: _checked(column.take(rows)), eligible.columns.values(), len(kept))
    columns = dict(zip(eligible.columns, taken, strict=True))
    gaps = [name for name in columns if missing[name] and absent[name][rows].any()]
    dataset = Dataset(columns=columns, weights=people[rows], rows=source.rows[rows], gaps=bool(gaps))
    nothing = NO_WEIGHT if eligible.survey else "a count of 0"
    excluded = {"a missing value": int(incomplete.sum()), nothing: int((~incomplete & ~kept).sum())}
    account = Account(
        file=source.file,
        settings=source.settings,
        spellings=eligible.spellings,
        rows_read=eligible.rows_read,
        missing=missing,
        excluded={reason: count for reason, count in excluded.items() if count},
        people_missing=float(np.nansum(people[incomplete])),
        notes=_notes(eligible, dataset, options),
        weights=eligible.weights,
        repeated_identifier=None if roles.keys() - {"survey_weights"} else _repeated_identifier(source, rows),
        conditions=eligible.conditions,
        eligible=eligible.keys,
        doubts=eligible.doubts,
        unportable=eligible.unportable,
    )
    read_outcome = numeric_outcome if options.trials else read_outcome
    outcome = read_outcome(eligible.formula, dataset, options, eligible.ordered)
    sample = Sample(
        formula=eligible.formula,
        dataset=dataset,
        outcome=outcome,
        y=dataset.values(outcome.expression, outcome.name),
        sampling=_sampling(eligible, rows, dataset.weights),
        keys=eligible.keys[rows],
        account=account,
        source=eligible.whole,
        eligible=source,
        stack=eligible.stack,
        imputations=_made_elsewhere(eligible, dataset, gaps),
    )
    if sample.sampling.people > MAX_PEOPLE:
        raise InputError(f"The counts add up to {sample.sampling.people:.3g} people; the limit is {MAX_PEOPLE:.0e}.")
    if options.trials:
        rows, y, counts = split_trials(sample.y, roles["trials"][rows], dataset, outcome.name)
        outcome = replace(outcome, event=1.0, levels=TRIAL_LEVELS, affirmative=True)
        sample = replace(sample.take(rows, counts), y=y, outcome=outcome)
    if sample.y.min() == sample.y.max():
        raise InputError(
            f"The outcome '{outcome.name}' is the same for everyone analysed, so there is nothing to model."
        )
    return sample


def _sampling(eligible: Eligible, rows: Array | slice, counts: Array) -> Sampling:
    if eligible.survey:
        return Sampling(counts=counts, survey=eligible.survey.take(rows))
    clusters, sets, inner = (
        np.unique(eligible.roles[role].values[rows], return_inverse=True)[1] if role in eligible.roles else None
        for role in ("cluster", "strata", "inner")
    )
    if inner is not None and clusters is not None:  # one patient's tooth 16 is not another's
        inner = np.unique(clusters * (inner.max() + 1) + inner, return_inverse=True)[1]
    return Sampling(counts=counts, clusters=clusters, sets=sets, inner=inner)


def _still_absent(eligible: Eligible, options: Options) -> dict[str, Array]:
    """By column, the gaps that imputation leaves. It never fills the outcome, nor what says how rows were sampled."""
    formula, rows = eligible.formula, eligible.source.rows
    fixed = {*formula.columns(formula.outcome).values(), *(own.variable.name for own in eligible.roles.values())}
    names = [name for name in eligible.columns if name not in fixed]
    if eligible.stack and options.impute:
        raise InputError(
            f"The option 'impute' cannot be combined with the imputations numbered by '{eligible.stack.column}'. "
            "Leave it out to pool those."
        )
    if eligible.stack and options.impute is None:
        return unfilled({name: eligible.stacked[name] for name in names}, eligible.stack, rows)
    return dict.fromkeys(names if options.impute else (), np.zeros(len(rows), dtype=bool))


def _made_elsewhere(eligible: Eligible, dataset: Dataset, gaps: list[str]) -> Imputations | None:
    if not (stack := eligible.stack) or not gaps:
        return None
    filled = {name: filled_from(eligible.stacked[name], dataset.columns[name], stack, dataset.rows) for name in gaps}
    return Imputations(count=len(stack.places) - 1, filled=filled, column=stack.column)


def _check_some(kept: Array, missing: dict[str, int]) -> None:
    if not kept.any():
        worst = listed(f"{name}: {count:,}" for name, count in sorted(missing.items(), key=lambda c: -c[1]) if count)
        cause = f"Missing values, of {len(kept):,} rows: {worst}. Leave out the emptiest"
        raise InputError(f"No row is left to analyse. {cause if worst else 'Every count is 0. Check that'} column.")


def _notes(eligible: Eligible, dataset: Dataset, options: Options) -> tuple[str, ...]:
    notes = [*eligible.source.notes, *(note for column in eligible.columns.values() for note in column.notes)]
    if eligible.weights and not options.weights:
        notes.append(f"Rows were weighted by {eligible.source.weight}, because WEIGHT BY is on in the SPSS file.")
    for name, column in eligible.columns.items():
        levels, used = column.variable.levels, set(dataset.columns[name].variable.levels)
        if len(levels) < 1000 and (lost := [level.label for level in levels if level not in used]):
            notes.append(f"{name}: no row analysed has the level {listed(lost)}, so it was left out.")
    return tuple(notes)


def _checked(column: Column) -> Column:
    return replace(column, suspect=suspect_problem(column, suspect_codes(column)))


def split_trials(events: Array, trials: Array, dataset: Dataset, name: str) -> tuple[Array, Array, Array]:
    """The source row, outcome and weight of each group of events and of non-events."""
    wrong = (events < 0) | (events > trials) | (events % 1 != 0)
    if wrong.any():
        at = np.argmax(wrong)
        raise InputError(
            f"With trials, the outcome '{name}' must count events, from 0 to the total. Row {dataset.rows[at]} has "
            f"{plain(events[at])} out of {plain(trials[at])}."
        )
    weights = (np.column_stack([trials - events, events]) * np.round(dataset.weights / trials)[:, None]).ravel()
    used = np.flatnonzero(weights)
    return used // 2, (used % 2).astype(float), weights[used]


def _repeated_identifier(source: Source, rows: Array | slice) -> tuple[str, int] | None:
    for place, name in enumerate(source.names):
        if is_identifier(name):
            # Reading a column again as text costs time, and can only tell more values apart.
            for read in (source.cells, source.as_typed):
                cells = read(place).iloc[rows].dropna()
                distinct = cells.astype(str).nunique() if cells.dtype == object else cells.nunique()
                if distinct == len(cells):
                    break
            if 2 < distinct < len(cells):
                return name, int(distinct)
    return None
