"""Selection, and how the model can be expected to do on new observations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from ...document import Block, EquationBlock, Figure, Paragraph, Row, Table
from ...formula.blueprint import Term
from ...models.traits import Trait
from ...models.univariable import forced_terms
from ...phrases import joined
from ...stats.bootstrap import Bootstrap
from ...stats.statistic import maybe
from ...stats.validation import Validation
from .. import numbers, performance, pooled
from ..context import Context
from ..measures import HEADINGS
from ..plots.canvas import panels
from ..selection import crude_p, is_univariable, left_out, resampled_rows, rule
from .classification import count_table, decision_figure, measure_rows, roc_caption, roc_painter
from .equation import right_side
from .fit import calibration_caption, calibration_painter

_MEASURES = HEADINGS | {"nagelkerke": "Nagelkerke R²"}


def selection(c: Context) -> Iterator[Block]:
    if not c.options.select:
        return
    optimistic = "The final p-values and intervals take no account of the selection, so they are optimistic."
    if is_univariable(c):
        yield Paragraph(f"Univariable screening, {rule(c)}, left out {left_out(c)}. {optimistic}")
        yield _selection_table(c, "Univariable screening", "Crude p", _screened_lines(c))
        return
    yield Paragraph(
        f"Backward selection, {rule(c)}, removed {left_out(c)}. Every step used the same rows, and an interaction's "
        f"main effects stayed with it. {optimistic}"
    )
    by_aic, steps = c.options.criterion == "aic", c.analysis.study.steps
    show = numbers.fixed if by_aic else numbers.p_value
    lines = [(step.term, f"removed at step {place}", show(step.measure)) for place, step in enumerate(steps, 1)]
    lines += [(term, "kept", "") for term in c.fit.blueprint.terms]
    yield _selection_table(c, "Steps of backward selection", "Change in AIC" if by_aic else "p when removed", lines)


def _screened_lines(c: Context) -> Iterator[tuple[Term, str, str]]:
    study = c.analysis.study
    p_values = {each.predictor.name: crude_p(c, each.p_value) for each in study.crude}
    forced, out = forced_terms(study.candidates.blueprint, c.options), [step.term for step in study.steps]
    for term in study.candidates.blueprint.terms:
        fate = "always kept" if term in forced else "not entered" if term in out else "entered"
        yield term, fate, p_values.get(term.name, "")


def _selection_table(c: Context, caption: str, measure: str, lines: Iterable[tuple[Term, str, str]]) -> Table:
    boot = maybe(lambda: c.analysis.bootstrap)
    shares = {} if boot is None or boot.selected is None else boot.selected.set_index("term")["share"].to_dict()
    rows = (
        Row((term.label, fate, own, *([numbers.percent(shares[term.name], 0)] if shares else [])))
        for term, fate, own in lines
    )
    note = f"A term kept in few resamples owes its place partly to chance. {resampled_rows(c)}".strip()
    return Table(
        name="selection",
        caption=caption,
        header=("Term", "Result", measure, *(["Kept in resamples"] if shares else [])),
        rows=tuple(rows),
        note=note if shares else "",
        text_columns=2,
    )


def _troubles(boot: Bootstrap) -> str:
    parts = [
        f"{boot.separated:,} {'was' if boot.separated == 1 else 'were'} separated and got Firth's fit"
        if boot.separated
        else "",
        f"{boot.lost_level:,} lacked a level, which then had no coefficient" if boot.lost_level else "",
        f"{boot.resamples - boot.used:,} could not be fitted and did not count" if boot.used < boot.resamples else "",
    ]
    return f"Of the resamples, {joined(filter(None, parts))}." if any(parts) else "Every resample was fitted normally."


def resampled(c: Context) -> str:
    """What follows "resamples"."""
    if c.has(Trait.SURVEY):
        units = "sampling units" if c.options.cluster else c.unit[1]
        return f" of {units}{' within strata' if c.options.survey_strata else ''}, with rescaled weights"
    return f" of whole {c.group_unit[1]}" if c.has(Trait.CLUSTERED) else ""


def bootstrap(c: Context) -> Iterator[Block]:
    boot = c.analysis.bootstrap
    name = "auc" if c.has(Trait.BINARY) else "r_squared"
    main = boot.measures.set_index("measure").loc[name]
    what = "The model, with its selection," if c.options.select else c.method.subject
    slope = (
        ""
        if numbers.absent(boot.calibration_slope)
        else (
            f" The corrected calibration slope is {numbers.fixed(boot.calibration_slope)}, where 1 is ideal and less "
            "means "
            "predictions that are too extreme."
        )
    )
    if slope and c.fit.family.penalty and boot.calibration_slope > 1:
        slope += " Above 1, they are not spread out enough."
    mixed = c.has(Trait.RANDOM)
    how = "updated by one Newton step, in place of a full refit," if mixed else "fitted again"
    yield Paragraph(
        f"{what} was {how} on {boot.resamples:,} bootstrap "
        f"resamples{resampled(c)}. On new {(c.group_unit if mixed else c.unit)[1]} from the "
        f"same population, its {_MEASURES[name]} is expected to be {numbers.fixed(main['corrected'], 3)}, against "
        f"{numbers.fixed(main['apparent'], 3)} on its own data.{slope}{'' if mixed else f' {_troubles(boot)}'} "
        f"{'' if 'manuscript' in c.shown else resampled_rows(c)}".rstrip()
    )
    errors = boot.measures.loc[boot.measures["measure"].isin(["brier", "rmse"]), "apparent"]
    rows, decimals = [], numbers.column_decimals(errors, least=3)
    for row in boot.measures.itertuples():
        rows.append(
            Row(
                (
                    _MEASURES[row.measure],
                    *(numbers.fixed(x, decimals) for x in (row.apparent, row.optimism, row.corrected)),
                )
            )
        )
    note = (
        "Corrected is apparent less optimism. The calibration intercept is fitted together with the slope. Seed "
        f"{boot.seed}."
    ) + pooled.aside(c, "The imputations share the resamples. Imputation is not repeated, so optimism may be greater.")
    if c.fit.family.penalty:
        note += " The corrected calibration slope and intercept are medians over the resamples."
    yield Table(
        name="bootstrap",
        caption="Bootstrap validation",
        header=("Measure", "Apparent", "Optimism", "Corrected"),
        rows=tuple(rows),
        note=note,
    )
    if boot.shrunken is not None and boot.shrinkage < 1 and c.has(Trait.POPULATION) and c.fit.slopes:
        yield Paragraph(
            f"For prediction, the slopes can be multiplied by {numbers.fixed(boot.shrinkage, 3)} and the "
            "intercept estimated again. The shrunken equation is:"
        )
        yield EquationBlock(
            (
                (
                    "z" if c.has(Trait.BINARY) else c.fit.blueprint.outcome.label,
                    right_side(c, boot.shrunken["estimate"].to_numpy()),
                ),
            )
        )


def new_data(c: Context) -> Iterator[Block]:
    for where, tested in c.analysis.unseen:
        yield from _new_data(c, performance.name_of(where), where, tested)


def _new_data(c: Context, name: str, where: str, tested: Validation) -> Iterator[Block]:
    yield from c.unless_in_manuscript(performance.validation(c, where, tested))
    rows = [Row(cells) for cells in performance.measure_cells(c, tested).items()]
    if tested.classification:
        rows.append(
            Row((f"Classed wrongly at a cutoff of {c.options.cutoff:g}", numbers.percent(tested.prediction_error)))
        )
        rows += measure_rows(c.fit.family, tested.classification)
    note = "The ideal slope is 1."
    if c.has(Trait.POPULATION):
        note += " The intercept is fitted with the slope held at 1; above 0, predictions are too low on average."
    note += pooled.aside(c, "No value was imputed in these data.") + performance.how_judged(c, tested)
    yield Table(
        name=name,
        caption=f"Performance in {where}",
        header=("Measure", f"Estimate ({c.words.ci})"),
        rows=tuple(rows),
        note=note,
    )
    if tested.classification:
        yield count_table(
            tested.classification, f"{name} classification", f" of {where}", performance.is_weighted(c, tested)
        )


def new_calibration(c: Context) -> Iterator[Block]:
    for where, tested in c.analysis.unseen:
        if tested.calibration_groups is not None:
            painter = calibration_painter(tested.calibration_groups, tested.calibration_curve, c.has(Trait.POPULATION))
            caption = calibration_caption(c.words.ci, tested.calibration_groups, where, tested.calibration_curve)
            caption += performance.how_judged(c, tested)
            yield Figure(f"{performance.name_of(where)} calibration", caption, partial(panels, [painter], square=True))


def new_roc(c: Context) -> Iterator[Block]:
    for where, tested in c.analysis.unseen:
        if tested.classification:
            painter = roc_painter(tested.roc_curve, tested.auc, tested.classification)
            caption = roc_caption(c, where, tested)
            yield Figure(f"{performance.name_of(where)} roc", caption, partial(panels, [painter], square=True))


def new_decisions(c: Context) -> Iterator[Block]:
    for where, tested in c.analysis.unseen:
        if tested.decision_curve is not None and c.fit.slopes:
            figure = decision_figure(f"{performance.name_of(where)} decision curve", where, tested.decision_curve)
            yield replace(figure, caption=figure.caption + performance.how_judged(c, tested))
