"""Assemble sections into a Document, numbering its tables and figures."""

import string
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from .. import __version__
from ..data.names import cleaned
from ..document import Block, Document, Figure, Section, Table
from ..errors import InputError, NotApplicable, suggestion
from ..options import Options
from .context import Context
from .sections import SECTIONS
from .voice import opening


def check_sections(options: Options) -> None:
    keys = [plan.key for plan in SECTIONS]
    for key in options.sections:
        if key not in keys:
            raise InputError(
                f"The option 'sections' names '{key}', which is no section. {suggestion(key, keys, 'sections')}"
            )


def report_document(context: Context) -> Document:
    options, counts, sections = context.options, Counter[str](), []
    for plan in (plan for plan in SECTIONS if plan.key in options.sections or not options.sections):
        blocks: list[Block] = []
        for name, part in plan.parts.items():
            try:
                blocks += numbered(list(part(context)), counts, "S" * plan.appendix, context.numbers)
            except NotApplicable as why:
                context.omitted[name] = why.reason
        if blocks:
            counts[f"section {plan.appendix}"] += 1
            place = counts[f"section {plan.appendix}"]
            number = f"Appendix {string.ascii_uppercase[place - 1]}" if plan.appendix else str(place)
            sections.append(
                Section(
                    plan.key,
                    opening(plan.title.format(effect=context.voice.effect)),
                    tuple(blocks),
                    plan.appendix,
                    number,
                )
            )
            context.sections[plan.key] = number if plan.appendix else f"Section {number}"
    title = f"{opening(context.voice.model)} of {context.voice.event}"
    return titled(sections, options, title, context.fit.sample.formula.text)


def titled(sections: Iterable[Section], options: Options, title: str, subtitle: str) -> Document:
    title, author = cleaned(options.title or title), cleaned(options.author or "")
    return Document(title, tuple(sections), cleaned(subtitle), author, f"logitreport {__version__}", options.paper)


def numbered(blocks: Iterable[Block], counts: Counter[str], prefix: str, numbers: dict[str, str]) -> list[Block]:
    found = []
    for block in blocks:
        if isinstance(block, Table | Figure):
            series = f"{type(block).__name__} {prefix}"
            counts[series] += 1
            block = replace(block, number=f"{series}{counts[series]}")
            numbers.setdefault(block.name, block.number)
        found.append(block)
    return found
