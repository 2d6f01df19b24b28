"""What must hold across a whole report: its order, its numbering, no repetition, and one precision to a column."""

import re
from collections import defaultdict
from dataclasses import replace

import pytest

from logitreport.document import Figure, Paragraph, Table

from .outline import ORDER, aim_of, parts_of
from .printed import NUMBER, value
from .studies import BY_AIM, SHAPES, USUAL, study
from .tables import READ_ELSEWHERE
from .tables_page import Page

DESCRIBING = ("sample", "samples", "included and excluded")


def exhibits(*sections):
    return [b for section in sections for b in section.blocks if isinstance(b, Table | Figure) and b.number]


def assert_numbered(blocks, prefix):
    for kind in (Table, Figure):
        numbers = [block.number for block in blocks if isinstance(block, kind)]
        assert numbers == [f"{kind.__name__} {prefix}{place}" for place in range(1, len(numbers) + 1)]


@pytest.mark.parametrize(("aim", "shape"), [(aim, shape) for aim, shapes in BY_AIM.items() for shape in shapes])
def test_sections_are_in_the_order_of_the_aim(aim, shape):
    options, sections = study(shape).options, study(shape).report("default").document.sections
    assert aim_of(options) == aim
    for names, appendix in zip(ORDER[aim].split("|"), (False, True), strict=True):
        own = [section for section in sections if section.appendix == appendix]
        keys = [section.key for section in own]
        assert keys == [name for name in names.split() if name in keys]
        assert_numbered(exhibits(*own), "S" if appendix else "")
    optional = {"manuscript", "checklist"} | ({"tools"} if aim != "prediction" else set())
    assert optional & {section.key for section in sections} == optional & parts_of(options, "default")


def content(block):
    return replace(block, number="") if isinstance(block, Table) else (block.name, block.caption)


@pytest.mark.parametrize("shape", USUAL)
def test_a_manuscript_has_the_exhibits_of_the_report_in_the_order_cited(shape):
    report, manuscript = (study(shape).report(view).document for view in ("default", "manuscript"))
    due = [block for block in exhibits(*report.sections) if block.name != "checklist"]
    assert sorted(map(str, map(content, exhibits(*manuscript.sections)))) == sorted(map(str, map(content, due)))
    sections = {section.key: section for section in manuscript.sections}
    order = [
        "statistical methods",
        "results",
        "references",
        "tables",
        "figures",
        "supplement",
        "reproduction",
        "attention",
    ]
    assert list(sections) == [key for key in order if key in sections]
    text = " ".join(block.text for key in order[:2] for block in sections[key].blocks)
    for key, kind in (("tables", "Table"), ("figures", "Figure")):
        own = exhibits(sections[key]) if key in sections else []
        assert list(dict.fromkeys(re.findall(rf"{kind} S?\d+", text))) == [block.number for block in own]
        assert_numbered(own, "")
    assert_numbered(exhibits(sections["supplement"]), "S")


@pytest.mark.parametrize("shape", SHAPES)
def test_no_long_sentence_is_in_two_sections(shape):
    places = defaultdict(set)
    for section in study(shape).report("default").document.sections:
        for block in (block for block in section.blocks if isinstance(block, Paragraph)):
            for sentence in re.split(r"(?<=[.?]) |(?<=^Answer:) ", block.text):
                places[sentence].add(section.key)
    assert {text: keys for text, keys in places.items() if len(keys) > 1 and len(text.split()) >= 8} == {}


def precisions(table):
    """The decimals in each column. Rows of different variables or measures are different quantities.

    A ratio under 0.01 or a share under 0.05% may keep its digits, as it would otherwise have next to none.
    """
    page, found = Page(table), defaultdict(set)
    for line in page.lines:
        is_own = table.name in DESCRIBING or page.first == "Measure"
        for column, text in line.cells.items():
            if (
                re.search(r"(^|: )p( when removed)?$", column)
                or "reference" in text
                or line.label == "Missing, n"
                or line.label.startswith(("Omnibus", "Outside the model's range"))
            ):
                continue
            quantity = (line.under or line.label) if is_own else ""
            numbers = [x for x in re.findall(NUMBER, text) if "∞" not in x and not re.search("10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]", x)]
            numbers = numbers[1:] if table.name in DESCRIBING and quantity.endswith(("n (%)", "Events")) else numbers
            is_ratio = re.search(r"[OPR]R\b|ratio", column) or (column.endswith("% CI") and "exp(B)" in table.note)
            least = 0.05 if "%" in text else 0.01 if is_ratio else 0
            numbers = [x for x in numbers if not 0 < value(x)[0] < least]
            found[column, quantity] |= {len(number.partition(".")[2]) for number in numbers}
    return found


@pytest.mark.parametrize("shape", SHAPES)
def test_a_column_has_one_precision(shape):
    unlike = (*READ_ELSEWHERE, "updated coefficients")  # an equation keeps five significant digits
    tables = [table for table in study(shape).report().document.tables if table.name not in unlike]
    mixed = {(table.name, *key): own for table in tables for key, own in precisions(table).items() if len(own) > 1}
    assert mixed == {}
