"""A report as blocks that any format can show. All text is finished and plain; nothing here is markup."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from .remedy import Remedy, remedies_in

if TYPE_CHECKING:
    import matplotlib.figure

Role = Literal["plain", "heading", "level", "reference", "divider"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    text: str
    small: bool = False


@dataclass(frozen=True)
class Callout:
    severity: str
    title: str
    text: str
    advice: str


@dataclass(frozen=True)
class Row:
    """A level or reference is indented under its heading. A divider is one text across the whole table."""

    cells: tuple[str, ...]
    role: Role = "plain"


@dataclass(frozen=True)
class Table:
    """The first `text_columns` hold words and may wrap. `spans` groups the columns under wider headings."""

    name: str
    caption: str
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    note: str = ""
    spans: tuple[tuple[str, int], ...] = ()
    text_columns: int = 1
    number: str = ""

    def __post_init__(self) -> None:
        padded = tuple(Row(row.cells + ("",) * (len(self.header) - len(row.cells)), row.role) for row in self.rows)
        object.__setattr__(self, "rows", padded)


@dataclass(frozen=True)
class Figure:
    """`draw` is called only by a format that shows the figure."""

    name: str
    caption: str
    draw: Callable[[], "matplotlib.figure.Figure"] = field(repr=False)
    number: str = ""


@dataclass(frozen=True)
class EquationBlock:
    """Lines of a left and a right side. A right side is in parts, between which it may wrap."""

    lines: tuple[tuple[str, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Calculator:
    """A form that only HTML can run; other formats show `instead`."""

    model: Mapping[str, Any]
    instead: str


Block = Heading | Paragraph | Callout | Table | Figure | EquationBlock | Code | Calculator


def kind_of(block: Block) -> str:
    """Its name in the templates."""
    return type(block).__name__.lower().removesuffix("block")


@dataclass(frozen=True)
class Section:
    key: str
    title: str
    blocks: tuple[Block, ...]
    appendix: bool = False
    number: str = ""


@dataclass(frozen=True)
class Document:
    title: str
    sections: tuple[Section, ...]
    subtitle: str = ""
    author: str = ""
    footer: str = ""
    paper: str = "a4"
    layout: str = "report"  # in a "manuscript", each table and figure starts a page

    def reworded(self, say: Callable[[str, tuple[Remedy, ...]], str]) -> "Document":
        """With the advice of each finding as `say` words it."""

        def block(own: Block) -> Block:
            return replace(own, advice=say(own.advice, remedies_in(own.advice))) if isinstance(own, Callout) else own

        return replace(
            self, sections=tuple(replace(own, blocks=tuple(map(block, own.blocks))) for own in self.sections)
        )

    def without_figures(self) -> "Document":
        sections = (
            replace(own, blocks=tuple(block for block in own.blocks if not isinstance(block, Figure)))
            for own in self.sections
        )
        return replace(self, sections=tuple(sections))

    def blocks(self) -> Iterator[Block]:
        return (block for section in self.sections for block in section.blocks)

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks() if isinstance(block, Table)]

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks() if isinstance(block, Figure)]
