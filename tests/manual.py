"""The manual's pages, read as someone who copies from them would."""

import re

from support import ROOT

FOR_CONTRIBUTORS = {"architecture.md", "evidence.md", "speed.md"}  # their commands need the checkout, and R
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
RECIPES = [path for path in PAGES if path.parent.name == "recipes" and path.name != "README.md"]


def name_of(path):
    return path.relative_to(ROOT).as_posix()


def blocks(text):
    """The language and content of each fenced block."""
    return re.findall(r"^```(\w*)\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


def section(text, heading):
    return text.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]


def table_rows(text):
    """The cells of every table's body."""
    bodies = re.findall(r"^\|---.*\n((?:\|.*\n)+)", text, re.MULTILINE)
    return [line[2:-2].split(" | ") for body in bodies for line in body.splitlines()]
