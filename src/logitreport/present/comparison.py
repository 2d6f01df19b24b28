"""Models side by side, as journals print them."""

from collections import Counter

from ..document import Block, Document, Paragraph, Row, Section, Table
from ..findings.finding import counted
from ..models.study import Study
from ..models.traits import Trait
from ..options import Options
from ..phrases import joined, opening
from ..stats.comparison import Comparison
from ..stats.contest import Contest
from . import by_category, effect_rows, mixed_text, numbers, pooled
from . import contest as contest_blocks
from .build import numbered, titled
from .context import Context
from .sections import fit, summary
from .wording import Wording


def comparison_document(comparison: Comparison | None, contest: Contest | None, options: Options) -> Document:
    """The models as they were fitted, if they can be set side by side, and then how well they predict."""
    parts: list[tuple[str, str, list[Block]]] = []
    if comparison:
        parts.append(("comparison", "Models compared", _as_fitted(comparison, options)))
    if contest:
        listed = [] if comparison else contest_blocks.named(contest, options)
        parts.append(("performance", contest_blocks.title(contest), [*listed, *contest_blocks.blocks(contest)]))
    counts = Counter[str]()
    sections = [
        Section(key, title, tuple(numbered(blocks, counts, "", {})), number=str(place))
        for place, (key, title, blocks) in enumerate(parts, 1)
    ]
    equations = [each.fit.equation for each in comparison.analyses] if comparison else []
    words = Wording([*equations, *(contest.equations if contest else ())][0])
    return titled(sections, options, f"Models of {words.named_event}", "")


def described(study: Study) -> str:
    penalty = [f"a {study.options.penalty} penalty"] if study.options.penalty else []
    return ", with ".join(filter(None, [study.fit.sample.formula.text, joined([*study.options.subset, *penalty])]))


def _as_fitted(comparison: Comparison, options: Options) -> list[Block]:
    contexts = [
        Context(analysis.reported_with(analysis.options.changed(decimals=options.decimals), set()))
        for analysis in comparison.analyses
    ]
    first = contexts[0]
    names = [f"Model {place}" for place in range(1, len(contexts) + 1)]
    people = _people(comparison, contexts, names)
    blocks: list[Block] = [
        Paragraph(people),
        *(
            Paragraph(f"{name}: {described(c.analysis.study)}", small=True)
            for name, c in zip(names, contexts, strict=True)
        ),
    ]
    blocks += [Paragraph(reading)] if (reading := _reading(comparison, contexts)) else []
    blocks.append(_side_by_side(contexts, names))
    if len(comparison.tests):
        rows = (
            Row(
                (
                    f"Model {t.larger} against Model {t.smaller}",
                    numbers.fixed(t.statistic),
                    pooled.test_df(first, t),
                    numbers.p_value(t.p_value),
                )
            )
            for t in comparison.tests.itertuples()
        )
        header = ("Comparison", first.words.statistic, "df", "p")
        blocks.append(
            Table(
                name="nested tests",
                caption=f"{opening(first.method.test)} tests of nested models",
                header=header,
                rows=tuple(rows),
                note="A test is given only where one model contains the other.",
            )
        )
    blocks += summary.notes(Context(first.analysis.reported_with(first.options.changed(notes=options.notes), set())))
    return blocks


def _people(comparison: Comparison, contexts: list[Context], names: list[str]) -> str:
    if len(comparison.samples) == 1:
        text = f"All models are fitted to the same {contexts[0].fit.sampling.people:,.0f} observations."
    else:
        sizes = (
            f"{contexts[own[0]].fit.sampling.people:,.0f} for {joined(names[place] for place in own)}"
            for own in comparison.samples
        )
        text = (
            f"The models are fitted to different observations: {'; '.join(sizes)}. Models of different observations "
            "cannot be compared by a test or by their measures of fit."
        )
    lost = [
        f"{name} lost {counted(count, 'row')}" for name, count in zip(names, comparison.rows_lost, strict=True) if count
    ]
    return f"{text} Rows with a value missing for another model were left out: {', '.join(lost)}." if lost else text


def _reading(comparison: Comparison, contexts: list[Context]) -> str:
    sentences, one_sample = [], len(comparison.samples) == 1
    for test in comparison.tests.dropna().itertuples():
        sentences.append(
            f"Model {test.larger} "
            f"{'fits better' if contexts[0].is_clear(test.p_value) else 'does not clearly fit better'} than "
            f"Model {test.smaller} ({numbers.p_clause(test.p_value)})."
        )
    shrunken = [f"Model {i}" for i, c in enumerate(contexts, 1) if not c.has(Trait.INFERENCE)]
    if shrunken:
        sentences.append(f"Because of the penalty, {joined(shrunken)} cannot be judged by a test or by AIC.")
    elif one_sample and not len(comparison.tests):
        sentences.append("No model contains another, so none is tested against another.")
    aics = [(aic, i) for i, c in enumerate(contexts, 1) if (aic := c.analysis.fit_statistics.aic) is not None]
    if aics and one_sample and not shrunken:
        sentences.append(
            f"Model {min(aics)[1]} has the lowest AIC, {numbers.fixed(min(aics)[0], 1)}; a gap under 2 is slight."
        )
    if any(c.options.select for c in contexts):
        sentences.append("A model chosen by selection looks better here than it is.")
    return " ".join(sentences)


def _effect_rows(contexts: list[Context], outcome: str | None) -> list[Row]:
    """Rows match only if they mean the same: the same units, reference and values of any modifier."""
    blocks: dict[tuple[object, ...], tuple[list[effect_rows.Labelled], dict[int, list[str]]]] = {}
    for place, c in enumerate(contexts):
        groups: list[list[effect_rows.Labelled]] = []
        for line in effect_rows.labelled(c.words, by_category.of(c.effects, outcome), c.analysis.study.exposure):
            groups += [[]] if line.term else []
            groups[-1].append(line)
        for lines in groups:
            key = (lines[0].term, *((line.label, line.role) for line in lines))
            blocks.setdefault(key, (lines, {}))[1][place] = [effect_rows.cells(c.words, line.row)[0] for line in lines]
    rows = [
        Row((line.label, *(cells[place][i] if place in cells else "" for place in range(len(contexts)))), line.role)
        for lines, cells in blocks.values()
        for i, line in enumerate(lines)
    ]
    return [Row((by_category.against(contexts[0].words, outcome),), "divider"), *rows] if outcome else rows


def _side_by_side(contexts: list[Context], names: list[str]) -> Table:
    rows = [row for outcome in contexts[0].fit.equation.outcomes for row in _effect_rows(contexts, outcome)]
    measures = [
        {
            "Observations": numbers.count(c.fit.sampling.people),
            "Parameters": str(len(c.fit.equation.coefficients)),
            **fit.measures(c.analysis.fit_statistics),
        }
        for c in contexts
    ]
    shown = ("Observations", "Parameters", "−2 log-likelihood", "AIC", "BIC", "Nagelkerke R²", "R²", "Adjusted R²")
    rows += [
        Row(("Fit",), "divider"),
        *(
            Row((name, *(own.get(name, "") for own in measures)))
            for name in shown
            if any(name in own for own in measures)
        ),
    ]
    words = contexts[0].words
    methods = [
        opening(c.method.intervals).split(" intervals")[0] if c.has(Trait.INFERENCE) else "none" for c in contexts
    ]
    how = (
        methods[0]
        if len(set(methods)) == 1
        else "; ".join(f"{name}: {method}" for name, method in zip(names, methods, strict=True))
    )
    note = (
        f"Cells are {words.effect}s ({words.ci}), each adjusted for the other predictors in its model. Intervals: "
        f"{how}."
    )
    note = " ".join([note, *by_category.note(words), *mixed_text.note(contexts[0])])
    return Table(
        name="models",
        caption=f"{opening(words.effect)}s for {words.named_event} in each model",
        header=("Predictor", *names),
        rows=tuple(rows),
        note=note,
    )
