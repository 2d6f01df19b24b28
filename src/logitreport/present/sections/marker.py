"""The cutoffs of a model of one number."""

from collections.abc import Iterator

from ...document import Block, Paragraph
from ...errors import NotApplicable
from ...models.traits import Trait
from ...phrases import noun
from ...stats.marker import only_number
from ...stats.statistic import maybe
from ..citations import Citations
from ..context import Context
from ..marker import MarkerText, records

YOUDEN = "Youden WJ. Index for rating diagnostic tests. Cancer 1950;3:32–5."


def text_of(c: Context) -> MarkerText | None:
    marker = c.analysis.marker
    return MarkerText(marker, c.has(Trait.POPULATION)) if marker else None


def _sentences(text: MarkerText, cited: str = "") -> Iterator[str]:
    for row in records(text.marker.chosen):
        yield from text.sentences(row, cited if row["rule"] == "youden" else "")


def cutoffs(c: Context) -> Iterator[Block]:
    variable = only_number(c.analysis.study.candidates.blueprint)
    if variable is None or not c.has(Trait.BINARY, Trait.PREDICTS):
        return
    try:
        text = text_of(c)
    except NotApplicable as why:
        yield Paragraph(f"No cutoff of {noun(variable.label)} is given, as {why.reason}.")
        return
    assert text is not None
    yield from c.unless_in_manuscript(*_sentences(text))
    yield from text.tables()
    yield text.figure()


def _covered(c: Context) -> MarkerText | None:
    return maybe(lambda: text_of(c)) if "marker" in c.covered else None


def methods(c: Context, cite: Citations) -> Iterator[str]:
    if not (text := _covered(c)):
        return
    marker = text.marker
    second = f", and another as the most specific with a sensitivity of at least {text.required}"
    yield (
        f"A cutoff of {text.noun} was chosen to maximize Youden's index{cite.of([YOUDEN])}"
        f"{second if marker.required_sensitivity else ''}."
    )
    if marker.used:
        limits = "" if marker.chosen["cutoff_low"].isna().all() else " and to give the cutoff a percentile interval"
        yield f"The choice was repeated in {text.resamples}, to correct its accuracy for optimism{limits}."


def results(c: Context) -> Iterator[str]:
    if text := _covered(c):
        yield from _sentences(text, c.cite("marker", "marker roc"))
