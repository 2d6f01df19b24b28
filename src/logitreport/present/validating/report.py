"""A validation as a Document, and as JSON."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from ... import __version__
from ...data.names import cleaned
from ...document import Block, Document, Figure, Heading, Paragraph, Section, Table
from ...findings.validation import validation_findings
from ...stats.record import jsonable
from ...stats.validation_study import ValidationStudy
from ..build import numbered, titled
from ..sections.checklist import Item, listed_items
from ..sections.classification import count_table, measure_rows
from ..sections.summary import callouts
from . import figures, tables
from .text import Text

_TITLES = {
    "summary": "Summary",
    "sample": "Sample",
    "calibration": "Calibration",
    "discrimination": "Discrimination and net benefit",
    "update": "Update",
    "equation": "The model",
    "manuscript": "Text for the manuscript",
    "checklist": "Reporting checklist",
}


def _exhibits(text: Text) -> dict[str, list[Block]]:
    study, words = text.study, text.words
    return {
        "summary": [tables.performance_table(study, words)],
        "sample": [figures.flow(study, text.people(study.tested.n)), tables.sample_table(study, text.unit[1])],
        "calibration": [figures.calibration(study, words)],
        "discrimination": [*figures.curves(study, words), *_at_cutoff(text)],
        "update": [tables.update_table(study), figures.calibration(study, words, after=True)] if study.update else [],
        "equation": [tables.coefficient_table(study)],
    }


def _at_cutoff(text: Text) -> Iterator[Table]:
    study, design = text.study, text.study.tested.design
    if counts := study.tested.classification:
        yield count_table(counts, "classification", weighted=design == "survey")
        widened = {"survey": ", widened for the design", "clusters": ", widened for clustering"}.get(design or "", "")
        yield Table(
            name="accuracy",
            caption=f"Accuracy at a cutoff of {counts.cutoff:g}",
            header=("Measure", f"Estimate ({text.words.ci})"),
            rows=tuple(measure_rows(study.equation.family, counts)),
            note=f"Wilson intervals{widened}.{tables.weighted(study)}",
        )


def _paper(text: Text) -> dict[str, list[Block]]:
    parts = {"Methods": list(text.methods()), "Results": text.results()}
    parts["References"] = [f"{place}. {source}" for place, source in enumerate(text.citations.sources, 1)]
    return {title: [Paragraph(each, small=title == "References") for each in own] for title, own in parts.items()}


def validation_document(study: ValidationStudy) -> Document:
    numbers: dict[str, str] = {}
    text, options = Text(study, numbers), study.options
    sections = _as_manuscript(text, numbers) if options.layout == "manuscript" else _as_report(text, numbers)
    title = f"Validation{' and update' if study.update else ''} of a model of {text.words.named_event}"
    return titled(sections, options, title, "")


def _as_report(text: Text, numbers: dict[str, str]) -> list[Section]:
    study, counts, plain = text.study, Counter[str](), Text(text.study)
    blocks = {key: numbered(own, counts, "", numbers) for key, own in _exhibits(text).items() if own}
    blocks["summary"][:0] = [Paragraph(plain.model()), Paragraph(plain.performance())]
    if findings := callouts(validation_findings(study)):
        blocks["summary"] += [Heading("Findings"), *findings]
    blocks["summary"] += [Paragraph(cleaned(note)) for note in study.options.notes]
    blocks["sample"].insert(0, Paragraph(plain.sample()))
    if study.update:
        blocks["update"].insert(0, Paragraph(plain.update()))
    blocks["manuscript"] = [block for title, own in _paper(text).items() for block in (Heading(title), *own)]
    sections = [
        Section(key=key, title=_TITLES[key], blocks=tuple(own), number=str(place))
        for place, (key, own) in enumerate(blocks.items(), 1)
    ]
    places = [(section.key, f"Section {section.number}") for section in sections]
    checklist = tuple(numbered(listed_items("TRIPOD+AI", _items(study), places), counts, "S", numbers))
    appendix = Section(
        key="checklist", title=_TITLES["checklist"], blocks=checklist, appendix=True, number="Appendix A"
    )
    return [*sections, appendix]


def _as_manuscript(text: Text, numbers: dict[str, str]) -> list[Section]:
    """Tables and figures are numbered in the order in which the text cites them. The rest are its supplement."""
    cited = ("coefficients", "flow", "samples", "performance", "calibration", "roc", "decision curve", "update")
    named = {each.name: each for own in _exhibits(text).values() for each in own if isinstance(each, Table | Figure)}
    counts = Counter[str]()
    main = numbered([named.pop(name) for name in (*cited, "updated calibration") if name in named], counts, "", numbers)
    notes = [Paragraph(cleaned(note)) for note in text.study.options.notes]
    sections = [
        *(Section(title.lower(), title, tuple(own)) for title, own in _paper(text).items()),
        Section("tables", "Tables", tuple(block for block in main if isinstance(block, Table))),
        Section("figures", "Figures", tuple(block for block in main if isinstance(block, Figure))),
        Section("supplement", "Supplementary material", tuple(numbered(named.values(), counts, "S", numbers))),
        Section(
            "attention", "For the authors, before submission", (*callouts(validation_findings(text.study)), *notes)
        ),
    ]
    return [section for section in sections if section.blocks]


def _items(study: ValidationStudy) -> list[Item]:
    """Those that apply to the evaluation of a model."""
    updating = "manuscript" if study.update else ""
    rows = [
        ("7", "Preparation of the data", "sample", "Describe the cleaning done before this file."),
        ("8a, 9b", "Outcome and predictors", "summary", "Say how and when each was measured."),
        ("10", "Sample size", "", "Justify it by the precision that was needed."),
        ("11", "Missing data", "sample", "Say why any values are missing."),
        ("12d", "Allowance for centres or clusters", "manuscript" if study.tested.design else "", "Describe any."),
        ("12e", "Measures of performance", "manuscript", "Say why they suit the intended use."),
        ("12f", "Methods of updating", updating, "Say why the model was, or was not, updated."),
        ("12g", "How predictions were computed", "equation manuscript", "Cite the model's source."),
        ("14", "Fairness", "", "Examine performance in the groups that matter, with the option subset."),
        ("15", "Output and thresholds", "discrimination", "Justify any cutoff clinically."),
        ("16", "Differences between development and evaluation data", "", "Compare their setting and definitions."),
        ("18e, 18f", "Sharing of data and code", "", "Say where they can be had."),
        ("20a, 20b", "Flow and characteristics of participants", "sample", "Add earlier stages, dates and follow-up."),
        ("20c", "Participants beside those in development", "sample", "Fill any gaps from the model's own paper."),
        ("21", "Numbers of participants and events", "sample", "Nothing more."),
        ("23a", "Performance with intervals", "summary calibration discrimination", "Add key subgroups."),
        ("23b", "Performance across centres or clusters", "", "Report it, if it was examined."),
        ("24", "Results of updating", "update equation" if study.update else "", "Publish any updated model."),
    ]
    return [
        Item(number=number, topic=topic, sections=dict.fromkeys(keys.split(), True), left=left)
        for number, topic, keys, left in rows
    ]


def update_brief(study: ValidationStudy) -> Document:
    blocks = (Paragraph(Text(study).update()), tables.update_table(study), tables.coefficient_table(study))
    return Document("", (Section("brief", "", (*blocks, *callouts(validation_findings(study)))),))


def validation_brief(study: ValidationStudy) -> Document:
    if study.update:
        return update_brief(study)
    text = Text(study)
    blocks = (Paragraph(text.sample()), tables.performance_table(study, text.words))
    return Document("", (Section("brief", "", (*blocks, *callouts(validation_findings(study)))),))


def validation_dict(study: ValidationStudy) -> dict[str, Any]:
    sample, update = study.sample, study.update
    numbers = {
        "sample": {**asdict(study.new), "quartiles": study.quartiles, "rows_read": sample.rows_read},
        "missing": sample.missing,
        "flow": [{"reason": reason, "excluded": count} for reason, count in figures.losses(study).items()],
        "development": study.old,
        "validation": {"external": study.tested},
        "update": update and update.numbers(),
        "findings": validation_findings(study),
        "made_with": {"logitreport": __version__},
    }
    return dict(jsonable(numbers))
