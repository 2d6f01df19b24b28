"""Every example in the manual runs as pasted, in an empty folder, and prints what its page says."""

import json
import re
import shlex
import shutil
from pathlib import Path

import docx
import pytest
from manual import FOR_CONTRIBUTORS, PAGES, RECIPES, blocks, name_of, section, table_rows
from support import ROOT

from logitreport.cli import main, parser

TEXTS = {path: path.read_text(encoding="utf-8") for path in PAGES}
RUNNABLE = [
    path
    for path, text in TEXTS.items()
    if path.name not in FOR_CONTRIBUTORS and {"sh", "python"} & {language for language, _ in blocks(text)}
]
FIRST = ROOT / "docs/first-report.md"


def run_line(line):
    for command in line.split(" && "):
        program, *words = shlex.split(command, comments=True)
        if Path(program).name in ("python3", "pip", "pytest"):
            continue  # .ci/run installs and tests by the README's own line
        assert Path(program).name == "logitreport", command
        if words[0] == "serve":
            parser().parse_args(words)  # it would never return
        else:
            assert main(words) == 0, command


def paste(path):
    names = {}
    for language, code in blocks(TEXTS[path]):
        if language == "python":
            exec(compile(code, name_of(path), "exec"), names)
        elif language == "sh":
            for line in code.splitlines():
                run_line(line)
        elif named := re.search(r"# save as (\S+)", code):
            Path(named[1]).write_text(code, encoding="utf-8")


def words_of(element):
    paragraphs = ("".join(each.text or "" for each in own.iter("{*}t")) for own in element.iter("{*}p"))
    return " ".join(" ".join(paragraphs).split())


def assert_printed(quoted):
    """The page's rows and sentences are in the Word file that its command wrote. Gives that file's text."""
    (file,) = Path().glob("*.docx")
    body = docx.Document(file).element
    printed = [[words_of(cell) for cell in row.iter("{*}tc")] for row in body.iter("{*}tr")]
    assert table_rows(quoted)
    for row in table_rows(quoted):
        assert row in printed
    for language, sentence in blocks(quoted):
        assert language != "text" or " ".join(sentence.split()) in words_of(body)
    return words_of(body)


@pytest.mark.parametrize("path", RUNNABLE, ids=name_of)
def test_a_page_runs_as_pasted(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if path.parent == ROOT:  # the README's reader is in the unpacked folder
        shutil.copytree(ROOT / "notebooks/data", "notebooks/data")
    paste(path)
    if path in RECIPES:
        assert_printed(section(TEXTS[path], "The result"))
    elif path == FIRST:
        summary, _, rest = TEXTS[path].partition("### The rest")
        report = assert_printed(summary)
        assert all(number in report for number in re.findall(r"0\.\d{3}", rest))


@pytest.mark.parametrize("path", RECIPES, ids=name_of)
def test_a_recipe_quotes_its_plan_and_is_listed(path):
    plan = ROOT / re.search(r"examples/\w+\.toml", TEXTS[path])[0]
    quoted = next(code for language, code in blocks(TEXTS[path]) if language == "toml")
    assert set(quoted.splitlines()) <= set(plan.read_text(encoding="utf-8").splitlines())
    assert f"[{TEXTS[path].splitlines()[0].removeprefix('# ')}]({path.name})" in TEXTS[path.with_name("README.md")]


def test_the_readmes_windows_command_is_the_other_in_its_own_spelling():
    (_, posix), (_, windows) = blocks(TEXTS[ROOT / "README.md"])[:2]
    assert windows == posix.replace("python3", "py").replace("/bin/", "/Scripts/").replace("/", "\\")


@pytest.mark.parametrize("path", PAGES, ids=name_of)
def test_links_lead_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", TEXTS[path], flags=re.DOTALL)
    for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose):
        file, _, anchor = link.partition("#")
        target = (path.parent / file).resolve() if file else path
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8").lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], link


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=name_of)
def test_a_notebook_shows_its_results_on_the_web(path):
    text = path.read_text(encoding="utf-8")
    cells = [cell for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    assert all(cell["outputs"] for cell in cells)
    assert {output["output_type"] for cell in cells for output in cell["outputs"]} <= {
        "execute_result",
        "display_data",
        "stream",
    }
    assert len(text) < 200_000
    assert not re.search(r"<script|<iframe|/tmp/|/home/|/Users/|site-packages| at 0x", text)
