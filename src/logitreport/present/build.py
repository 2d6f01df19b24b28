"""Assemble parts into a Document, numbering its tables and figures."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from .. import __version__
from ..data.names import cleaned
from ..document import Block, Document, Figure, Paragraph, Section, Table
from ..errors import NotApplicable
from ..models.traits import Trait
from ..options import Options
from ..phrases import opening
from ..stats.analysis import Analysis
from .context import Context
from .outline import Outline, covered_parts, outlines, shown_parts
from .sections import PARTS, reproduction
from .sections.manuscript import manuscript_text
from .sections.summary import UNNUMBERED, callouts


def context_for(analysis: Analysis) -> Context:
    options, family = analysis.options, analysis.fit.family
    shown = shown_parts(options, family)
    if options.layout == "manuscript":  # its text takes the place of these
        shown = shown - {"summary", "calculator", "syntax", "checklist", "methods"} | {"manuscript"}
    return Context(analysis, shown=frozenset(shown), covered=frozenset(covered_parts(options, family)))


def report_document(c: Context) -> Document:
    sections = _as_manuscript(c) if c.options.layout == "manuscript" else _as_report(c)
    title = f"{opening(c.fit.family.model)} of {c.words.named_event}"
    return titled(sections, c.options, title, c.fit.sample.formula.text)


def _made(c: Context, key: str) -> list[Block]:
    try:
        return list(PARTS[key].blocks(c))
    except NotApplicable as why:
        c.omitted[PARTS[key].title] = why.reason
        return []


def _as_report(c: Context) -> list[Section]:
    plan, counts = outlines(c.options.chosen_aim, set(c.shown), c.has(Trait.CATEGORIES)), Counter[str]()

    def make(late: bool) -> None:
        for outline in plan:
            for key in (key for key in outline.parts if PARTS[key].late == late):
                c.blocks[key] = numbered(_made(c, key), counts, "S" if outline.appendix else "", c.numbers)

    make(late=False)
    plan = [outline for outline in plan if any(c.blocks.get(key, True) for key in outline.parts)]
    numbers = _section_numbers(plan)
    for outline, number in zip(plan, numbers, strict=True):
        c.sections.append((outline.key, number if outline.appendix else f"Section {number}"))
    make(late=True)
    effect = "shrunken coefficient" if c.options.penalty else c.words.effect
    return [
        Section(
            key=outline.key,
            title=opening(outline.title.format(effect=effect, risk=c.words.risk)),
            blocks=tuple(block for key in outline.parts for block in c.blocks[key]),
            appendix=outline.appendix,
            number=number,
        )
        for outline, number in zip(plan, numbers, strict=True)
    ]


def _section_numbers(plan: list[Outline]) -> list[str]:
    main = sum(not outline.appendix for outline in plan)
    appendices = string.ascii_uppercase[: len(plan) - main]
    return [*map(str, range(1, main + 1)), *(f"Appendix {letter}" for letter in appendices)]


def _cited(c: Context, exhibits: Iterable[Table | Figure]) -> list[str]:
    """Their names, in order, from a draft of the text in which each has its marked name in place of a number."""
    c.numbers.update((block.name, f"\0{block.name}\0") for block in exhibits)
    draft = " ".join(paragraph.text for paragraph in manuscript_text(c)["Results"])
    c.numbers.clear()
    return list(dict.fromkeys(re.findall("\0(.*?)\0", draft)))


def _as_manuscript(c: Context) -> list[Section]:
    """The tables and figures that the text cites, in the order cited. The rest are its supplement."""
    blocks = [block for key in PARTS if key in c.shown and key != "manuscript" for block in _made(c, key)]
    exhibits = [block for block in blocks if isinstance(block, Table | Figure)]
    cited, counts = _cited(c, exhibits), Counter[str]()
    main = numbered((block for name in cited for block in exhibits if block.name == name), counts, "", c.numbers)
    equation = _made(c, "equation") if "equation" in c.shown else []
    rest = numbered((block for block in exhibits if block.name not in cited), counts, "S", c.numbers)
    warnings = callouts(finding for finding in c.findings if finding.severity != "note")
    attention: list[Block] = [*warnings, *(Paragraph(cleaned(note)) for note in c.options.notes)]
    sections = [
        *(Section(title.lower(), title, tuple(own)) for title, own in manuscript_text(c).items()),
        Section("tables", "Tables", tuple(block for block in main if isinstance(block, Table))),
        Section("figures", "Figures", tuple(block for block in main if isinstance(block, Figure))),
        Section("supplement", "Supplementary material", (*rest, *equation)),
        Section("reproduction", reproduction.TITLE, tuple(reproduction.blocks(c) if "methods" in c.covered else ())),
        Section("attention", "For the authors, before submission", tuple(attention)),
    ]
    return [section for section in sections if section.blocks]


def titled(sections: Iterable[Section], options: Options, title: str, subtitle: str) -> Document:
    return Document(
        title=cleaned(options.title or title),
        sections=tuple(sections),
        subtitle=cleaned(subtitle) if options.layout == "report" else "",
        author=cleaned(options.author or ""),
        footer=f"logitreport {__version__}",
        paper=options.paper,
        layout=options.layout,
    )


def numbered(blocks: Iterable[Block], counts: Counter[str], prefix: str, numbers: dict[str, str]) -> list[Block]:
    """`numbers` gets the number of each name, and says if there are more blocks of it."""
    in_order = []
    for block in blocks:
        if isinstance(block, Table | Figure) and block.name not in UNNUMBERED:
            series = f"{type(block).__name__} {prefix}"
            counts[series] += 1
            block = replace(block, number=f"{series}{counts[series]}")
            first = numbers.get(block.name, "").removesuffix(" onwards")
            numbers[block.name] = f"{first} onwards" if first else block.number
        in_order.append(block)
    return in_order
