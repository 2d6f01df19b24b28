"""How well several models predict the same rows: sentences, tables and overlaid curves."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ..data.names import cleaned
from ..document import Block, Figure, Paragraph, Row, Table
from ..findings.finding import counted
from ..models.traits import Trait
from ..options import Options
from ..phrases import joined
from ..stats.contest import NESTED, PENALIZED, SEEN, Contest
from . import numbers
from .measures import HEADINGS, Formats, lacking
from .plots.overlaid import overlaid_figure, paint_calibrations, paint_decision_curves, paint_rocs
from .wording import Wording

_UNTESTED = {
    NESTED: "Where one model contains the other, DeLong's test is not valid on the data that they were fitted to, and "
    "its interval is only a rough guide: the {test} test is the test of the added terms.",
    PENALIZED: "A penalized model gives up fit to its own data in order to predict better, so it is not tested on "
    "them, and its interval is only a rough guide.",
    SEEN: "A model is not tested here on the data that it was fitted to, and its interval is only a rough guide.",
}


def wording(contest: Contest) -> Wording:
    return Wording(contest.equations[0])


def title(contest: Contest) -> str:
    return "Apparent performance" if contest.data == "apparent" else "Performance in the validation data"


def _where(contest: Contest) -> str:
    return "the data that they were fitted to" if contest.data == "apparent" else "the validation data"


def _names(contest: Contest) -> list[str]:
    return [f"Model {place}" for place in contest.models["model"]]


def named(contest: Contest, options: Options) -> list[Block]:
    """For a report that has no other list of the models, nor a place for the author's notes."""
    lines = [
        Paragraph(f"{name}: {text}", small=True) for name, text in zip(_names(contest), contest.names, strict=True)
    ]
    return [*lines, *(Paragraph(text) for text in map(cleaned, options.notes))]


def blocks(contest: Contest) -> Iterator[Block]:
    yield Paragraph(" ".join([*_sample(contest), *_verdicts(contest)]))
    yield _measures(contest)
    if contest.rankings:
        yield _differences(contest)
        yield from _figures(contest)


def _sample(contest: Contest) -> Iterator[str]:
    if contest.data == "apparent":
        yield (
            "Performance on the data that a model was fitted to flatters it, and flatters larger models most. New data "
            "give a fair comparison."
        )
    else:
        first = contest.models.iloc[0]
        events = f", with {counted(first['events'], 'event')}" if "events" in first else ""
        yield f"The models were applied, unchanged, to the same {counted(first['n'], 'observation')}{events}."
    if contest.seen:
        yield f"These appear to be the data that were used to fit {joined(f'Model {n}' for n in contest.seen)}."
        yield "A model is flattered by its own data, so this is no external validation."
    if contest.excluded:
        yield f"We left out {counted(contest.excluded, 'row')} without the outcome or a prediction from every model."
    if any(equation.averaging for equation in contest.equations):
        yield "Predictions are for a new group, and do not use any group's own intercept."


def _decimals(contest: Contest) -> int:
    rows = contest.differences.dropna(subset="conf_low")[["estimate", "conf_low", "conf_high"]].to_numpy(float)
    return max(numbers.interval_decimals(rows, False), 3)


def _change(contest: Contest, row: Any) -> list[str]:
    return [numbers.fixed(value, _decimals(contest)) for value in (row.estimate, row.conf_low, row.conf_high)]


def _verdicts(contest: Contest) -> Iterator[str]:
    level, ci = round(1 - contest.equations[0].confidence, 12), wording(contest).ci
    apparent = "apparent " if contest.data == "apparent" else ""
    row: Any
    for row in contest.differences.dropna(subset="p_value").itertuples():
        estimate, low, high = _change(contest, row)
        side = "higher than" if row.estimate > 0 else "lower than"
        verdict = side if row.p_value < level else "not clearly different from"
        yield (
            f"The {apparent}AUC of Model {row.model} was {verdict} that of Model {row.against} "
            f"(difference {estimate}, {ci} {low} to {high}; {numbers.p_clause(row.p_value)})."
        )


def _design(contest: Contest) -> list[str]:
    sampling = contest.scored[0].sampling
    if sampling.independent:
        return []
    return [f"Intervals allow for the {'survey design' if sampling.survey else 'clusters'}."]


def _measures(contest: Contest) -> Table:
    """On their own data, models are calibrated by construction."""
    table, formats = contest.models, Formats(contest.models)
    names = (
        ["auc", *(["brier"] if contest.has(Trait.POPULATION) else [])] if contest.rankings else ["r_squared", "rmse"]
    )
    notes = [f"Brackets hold {wording(contest).ci}s.", *_design(contest)]
    notes += ["A higher AUC and a lower Brier score are better."] if "brier" in names else []
    if contest.data != "apparent":
        level = contest.has(Trait.POPULATION)
        names += ["calibration_slope", *(["calibration_intercept"] if level else [])]
        notes.append(
            f"Ideally the calibration slope is 1{' and the intercept, with the slope held at 1, is 0' * level}."
        )
        notes += lacking(_names(contest), table["note"])
    rows = zip(_names(contest), table.to_dict("records"), strict=True)
    return Table(
        name="performance",
        caption=f"Performance of the models in {_where(contest)}",
        header=("Model", *(HEADINGS[name] for name in names)),
        rows=tuple(Row((label, *(formats.cell(name, row) for name in names))) for label, row in rows),
        note=" ".join(notes),
    )


def _differences(contest: Contest) -> Table:
    table = contest.differences
    tested = bool(table["p_value"].notna().any())
    rows = (
        Row(
            (
                f"Model {row.model} less Model {row.against}",
                numbers.interval(*_change(contest, row)),
                *([numbers.p_value(row.p_value)] if tested else []),
            )
        )
        for row in table.itertuples()
    )
    notes = ["Differences are paired, by DeLong's method.", *_design(contest)]
    notes += [text.format(test=contest.test) for why, text in _UNTESTED.items() if (table["untested"] == why).any()]
    notes += ["A difference has no interval if the models rank alike, or an outcome occurs once."] * bool(
        table["std_error"].isna().any()
    )
    notes += ["P-values are not adjusted for the number of comparisons."] if table["p_value"].count() > 1 else []
    return Table(
        name="auc differences",
        caption=f"Differences in AUC between the models in {_where(contest)}",
        header=("Comparison", f"Difference in AUC ({wording(contest).ci})", *(["p"] if tested else [])),
        rows=tuple(rows),
        note=" ".join(notes),
    )


def _figures(contest: Contest) -> Iterator[Figure]:
    names, where = _names(contest), _where(contest)

    def figure(name: str, caption: str, paint: Any, curves: Any, labels: list[str]) -> Figure:
        return Figure(name, caption, lambda: overlaid_figure(partial(paint, curves=curves(), names=labels)))

    areas = [f"{name}, AUC {numbers.fixed(area, 3)}" for name, area in zip(names, contest.models["auc"], strict=True)]
    yield figure("roc", f"ROC curves of the models in {where}.", paint_rocs, contest.roc_curves, areas)
    if contest.has(Trait.POPULATION):
        few = any(len(ranking.probability) < 8 for ranking in contest.rankings)
        caption = f"Calibration of the models in {where}. Curves are smoothed."
        caption += " A model with few distinct predictions is drawn as points." if few else ""
        yield figure("calibration", caption, paint_calibrations, contest.calibration_curves, names)
        caption = (
            f"Decision curves of the models in {where}. At each threshold, the highest curve has most net benefit."
        )
        yield figure("decision-curve", caption, paint_decision_curves, contest.decision_curves, names)
