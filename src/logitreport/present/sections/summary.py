"""The first page."""

from collections.abc import Iterator

from ...data.names import cleaned
from ...document import Block, Bullets, Callout, Facts, Heading, Paragraph
from ...findings.finding import tenths
from ...models.kinds import Trait
from ...stats.analysis import maybe
from .. import numbers, results
from ..context import Context
from ..voice import joined, noun


def overview(c: Context) -> Iterator[Block]:
    names = joined(noun(predictor.label) for predictor in c.predictors)
    text = f"This is a {c.fit.family.title}. The outcome is {results.outcome_definition(c)}."
    if names:
        text += f" The {'predictors are' if len(c.predictors) > 1 else 'predictor is'} {names}."
    if c.fit.firth:
        reason = "Because the data are separated, the" if c.fit.separation else "The"
        text += (
            f" {reason} estimates are from Firth's penalized "
            f"likelihood{', with penalized profile intervals' if c.fit.profile else ''}."
        )
    yield Paragraph(f"{text} {results.modelled(c)}")
    yield Facts(tuple(_facts(c)))
    yield Heading("Main results")
    if len(c.predictors) > 1 and not c.options.exposure:
        yield Paragraph("Each estimate is adjusted for the other predictors.")
    found = [
        *results.main_results(c, 4),
        *(results.leading_risk(c) if c.options.exposure else []),
        " ".join(results.performance(c)),
    ]
    yield Bullets(tuple(filter(None, found)))


def _facts(c: Context) -> Iterator[tuple[str, str]]:
    analysis, boot = c.analysis, maybe(lambda: c.analysis.bootstrap)
    yield numbers.count(c.fit.sample.people), "observations"
    if analysis.events is not None:
        yield numbers.count(analysis.events), "events" if c.has(Trait.POPULATION) else "cases"
        if analysis.events_per_variable.parameters:
            value = analysis.events_per_variable.value
            yield numbers.fixed(tenths(value), 1 if value < 100 else 0), "events per variable"
    if c.has(Trait.BINARY, Trait.PREDICTS):
        yield (
            numbers.fixed(boot.auc if boot else analysis.auc.estimate, 3),
            "AUC, corrected" if boot else "AUC, apparent",
        )
    elif c.has(Trait.CONTINUOUS):
        yield (
            numbers.fixed(boot.r_squared if boot else analysis.fit_statistics.r_squared, 3),
            "R², corrected" if boot else "R²",
        )
    if boot:
        yield numbers.fixed(boot.calibration_slope), "calibration slope"
    elif c.fit.sample.groups is not None:
        yield numbers.count(analysis.groups.count), "matched sets" if c.has(Trait.MATCHED) else "clusters"


def notes(c: Context) -> Iterator[Block]:
    if c.options.notes:
        yield Heading("Notes")
        yield from (Paragraph(cleaned(note)) for note in c.options.notes)


def findings(c: Context) -> Iterator[Block]:
    yield Heading("Findings")
    for finding in c.findings:
        yield Callout(finding.severity, finding.code, finding.message, finding.advice)
    if not c.findings:
        yield Paragraph("The checks found nothing to remark on. They cannot judge the study's design or confounding.")
