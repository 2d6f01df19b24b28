"""A finished report, in any format."""

import html
import json
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

from ..console import printable
from ..document import Document
from ..errors import InputError
from ..remedy import Remedy
from ..render import files, pictures
from ..render.files import PathLike
from ..render.html import render_html
from ..render.pdf import render_pdf
from ..render.sheets import render_excel
from ..render.templates import environment
from ..render.text import render_text

SUFFIXES = (".html", ".pdf", ".docx", ".xlsx", ".json")
PLAN = ".toml"


def paths_of(*data: object) -> tuple[Path, ...]:
    return tuple(Path(each).expanduser().absolute() for each in data if isinstance(each, str | os.PathLike))


class Report:
    """Made by `model.report()`, `lr.report(...)` and `lr.compare(...)`. A notebook shows it whole.

    >>> import logitreport as lr
    >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
    >>> report.save("report.pdf")
    """

    def __init__(
        self,
        document: Callable[[], Document],
        numbers: Callable[[], dict[str, Any]],
        templates: str | None,
        inputs: tuple[Path, ...] = (),
        plan: Callable[[Path | None], str] | None = None,
    ) -> None:
        environment(templates)  # refuses a wrong folder now, not after the work
        self._document, self._numbers, self._templates, self._inputs = document, numbers, templates, inputs
        self._plan, self._pictures = plan, pictures.Pictures()

    @cached_property
    def document(self) -> Document:
        """The sections and blocks that every format shows.

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> report.document.title
        'Smoking'
        """
        return self._document()

    def _reworded(self, say: Callable[[str, tuple[Remedy, ...]], str]) -> "Report":
        """The same report, whose findings advise in the terms of the command or the page."""
        return Report(lambda: self.document.reworded(say), self._numbers, self._templates, self._inputs, self._plan)

    def _planned(self, plan: Callable[[Path | None], str], inputs: tuple[Path, ...]) -> "Report":
        return Report(self._document, self._numbers, self._templates, inputs, plan)

    def to_dict(self) -> dict[str, Any]:
        """Every number, unrounded: what a .json file holds.

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> report.to_dict()["sample"]["n"]
        189
        """
        return self._numbers()

    def to_html(self) -> str:
        """The report as one self-contained page.

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> "<title>Smoking</title>" in report.to_html()
        True
        """
        return render_html(self.document, self._pictures, self._templates)

    def to_bytes(self, suffix: str) -> bytes:
        """The content of a file with this suffix, such as ".pdf".

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> report.to_bytes(".pdf")[:4]
        b'%PDF'
        """
        match suffix.lower().removeprefix("."):
            case "html":
                return self.to_html().encode()
            case "pdf":
                return render_pdf(self.document, self._pictures, self._templates)
            case "docx":
                from ..render.word import render_word  # python-docx is slow to load

                return render_word(self.document, self._pictures)
            case "xlsx":
                return render_excel(self.document)
            case "json":
                return json.dumps(self.to_dict(), indent=1, ensure_ascii=False, allow_nan=False).encode()
            case "toml":
                return self.to_plan().encode()
        raise InputError(f"A report has no format '{suffix}'. The formats are {', '.join(SUFFIXES)}.")

    def to_plan(self, folder: PathLike | None = None) -> str:
        """The plan that makes this report again, for `lr.run`, if it is kept in `folder` or else beside its data.

        >>> import logitreport as lr
        >>> lr.example("births").to_csv("births.csv", index=False)
        >>> lr.report("low ~ smoke", "births.csv", exposure="smoke").to_plan("plans").splitlines()
        ['version = 1', 'formula = "low ~ smoke"', 'data = "../births.csv"', 'exposure = "smoke"']
        """
        if self._plan is None:
            raise InputError(
                "This report has no plan, as its models came from Python. Save it in another format. For a model in a "
                "file, logitreport validate --save-plan writes one."
            )
        return self._plan(None if folder is None else Path(folder).expanduser())

    def save(self, *paths: PathLike) -> None:
        """Write each file in the format of its suffix, or its plan for .toml. If one cannot be written, none is.

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> report.save("report.html", "report.docx")
        """
        targets = [files.check_target(path, (*SUFFIXES, PLAN), self._inputs) for path in paths]
        files.write({target: self._content(target) for target in targets})

    def _content(self, target: Path) -> bytes:
        return self.to_plan(target.parent).encode() if target.suffix.lower() == PLAN else self.to_bytes(target.suffix)

    def figure_files(self, folder: PathLike, format: str = "png") -> dict[Path, bytes]:
        """What `save_figures` would write, by path.

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> {path.suffix for path in report.figure_files("figures", "svg")}
        {'.svg'}
        """
        if format not in pictures.FORMATS:
            raise InputError(f"Figures cannot be saved as '{format}'. The formats are {', '.join(pictures.FORMATS)}.")
        figures = self.document.figures
        names = (f"{figure.number}-{figure.name}.{format}".lower().replace(" ", "-") for figure in figures)
        return {
            Path(folder, name).expanduser(): content
            for name, content in zip(names, self._pictures.files(figures, format), strict=True)
        }

    def save_figures(self, folder: PathLike, format: str = "png") -> list[Path]:
        """Write each figure as svg, pdf, or 300-dpi png or tiff, named like figure-2-forest.png.

        >>> import logitreport as lr
        >>> report = lr.report("low ~ smoke", lr.example("births"), title="Smoking", bootstrap=0)
        >>> paths = report.save_figures("figures", "svg")
        """
        made = self.figure_files(folder, format)
        files.write(made)
        return list(made)

    def __repr__(self) -> str:
        return printable(f"<Report: {self.document.title}. Write it with .save('report.html').>")

    def __str__(self) -> str:
        return printable(render_text(self.document))

    def _repr_html_(self) -> str:
        # Within a frame, a link to a section would load the notebook's own page, unless the base says otherwise.
        page = html.escape(self.to_html().replace("<head>", '<head><base href="about:srcdoc">', 1))
        return (
            '<div><iframe title="Report" sandbox="allow-scripts" style="width:100%;height:44em;border:1px solid '
            f'#d5dbe1" srcdoc="{page}"></iframe></div>'
        )
