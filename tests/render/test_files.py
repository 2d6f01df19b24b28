"""Writing files and printing, where the disk, the name or the stream is at fault."""

import errno
import io
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from support import data_file, simulated

import logitreport as lr
from logitreport import document as d
from logitreport.api.reports import SUFFIXES
from logitreport.cli import main
from logitreport.console import printable
from logitreport.render import files

BIRTHS = str(data_file("birthwt.csv"))


def tree(folder):
    return {str(path.relative_to(folder)): path.is_dir() or path.read_bytes() for path in folder.rglob("*")}


def fail_at(monkeypatch, method, call, error):
    """Make one call of a method of Path fail, among those that touch a draft or move a file."""
    real, calls = getattr(Path, method), []

    def failing(path, *more, **named):
        if method == "replace" or path.suffix == ".tmp":
            calls.append(path)
            if len(calls) == call:
                raise error
        return real(path, *more, **named)

    monkeypatch.setattr(Path, method, failing)


@pytest.mark.parametrize(
    ("method", "call"), [*(("open", n) for n in range(1, 5)), *(("replace", n) for n in range(1, 6))]
)
def test_a_failure_at_any_step_changes_nothing(tmp_path, monkeypatch, method, call):
    for name in ("a", "d"):
        (tmp_path / name).write_text("earlier")
    before, contents = tree(tmp_path), {tmp_path / name: b"new" for name in ("a", "b", "new/er/c", "d")}
    fail_at(monkeypatch, method, call, PermissionError(errno.EACCES, "Permission denied"))
    with pytest.raises(lr.InputError, match=r"Permission denied\. If another program has it open"):
        files.write(contents)
    assert tree(tmp_path) == before
    files.write(contents)
    assert [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()] == [b"new"] * 4


def test_reports_model_and_figures_are_written_together(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    words = ["fit", "low ~ age", BIRTHS, *"--sections effects -o r.json -o r.html --save m.json --figures f".split()]
    Path("r.json").write_text("earlier")
    fail_at(monkeypatch, "open", 4, OSError(errno.ENOSPC, "No space left on device"))
    assert main(words) == 2
    assert "cannot be written: No space left on device" in capsys.readouterr().err
    assert tree(tmp_path) == {"r.json": b"earlier"}
    assert main(words) == 0
    assert sum(path.is_file() for path in tmp_path.rglob("*")) == 4


@pytest.mark.parametrize("flag", ["-o", "--save", "--figures"])
def test_a_name_that_is_too_long(tmp_path, capsys, flag):
    assert main(["fit", "low ~ age", BIRTHS, "--sections", "effects", flag, str(tmp_path / f"{'n' * 300}.json")]) == 2
    assert "cannot be written" in capsys.readouterr().err
    assert not tree(tmp_path)


def test_a_read_only_file_is_kept_and_no_draft_is_left(tmp_path):
    target = tmp_path / "m.json"
    target.write_text("earlier")
    target.chmod(0o444)
    for attempt in (lambda: files.check_target(target, [".json"]), lambda: files.write({target: b"new"})):
        with pytest.raises(lr.InputError, match="read-only"):
            attempt()
    assert tree(tmp_path) == {"m.json": b"earlier"}


@pytest.mark.skipif(os.name != "nt", reason="Only Windows locks an open file")
def test_a_file_that_is_open_elsewhere_is_refused_before_the_run_and_kept(tmp_path):
    import _winapi

    target = tmp_path / "r.docx"
    target.write_bytes(b"earlier")
    with target.open("rb"), pytest.raises(lr.InputError, match="If another program has it open, close it"):
        files.write({tmp_path / "r.html": b"new", target: b"new"})
    as_word_does = _winapi.CreateFile(str(target), _winapi.GENERIC_WRITE, 1, 0, _winapi.OPEN_EXISTING, 0, 0)
    with pytest.raises(lr.InputError, match="If another program has it open, close it"):
        files.check_target(target, [".docx"])
    _winapi.CloseHandle(as_word_does)
    assert tree(tmp_path) == {"r.docx": b"earlier"}


@pytest.mark.skipif(os.name != "nt", reason="Only Windows forbids these names")
@pytest.mark.parametrize("name", ["run 10:30.html", "why?.html"])
def test_a_name_that_windows_forbids_is_refused_before_the_run(tmp_path, name):
    with pytest.raises(lr.InputError, match="Windows allows none of"):
        files.check_target(tmp_path / name, [".html"])


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="There are no named pipes")
def test_only_an_ordinary_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.json")
    with pytest.raises(lr.InputError, match="not an ordinary file"):
        files.write({tmp_path / "pipe.json": b"new"})


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="There is no /dev/full")
@pytest.mark.parametrize("words", [["--version"], ["columns", BIRTHS], ["predict", "m.json", BIRTHS]])
def test_standard_output_on_a_full_disk(tmp_path, monkeypatch, words):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    lr.fit("low ~ age", BIRTHS).save(tmp_path / "m.json")
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "logitreport", *words]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, cwd=tmp_path)
    said = "logitreport: Standard output cannot be written: No space left on device. Send it somewhere else.\n"
    assert (run.returncode, run.stderr) == (2, said)


@pytest.mark.parametrize("encoding", ["cp1252", "cp932", "ascii"])
def test_printing_into_a_pipe_with_a_code_page(monkeypatch, encoding):
    model = lr.fit("bwt ~ smoke + age", BIRTHS, kind="linear", labels={"age": "อายุ", "bwt": "น้ำหนัก"}, bootstrap=0)
    pipe = io.TextIOWrapper(io.BytesIO(), encoding)
    monkeypatch.setattr(sys, "stdout", pipe)
    print(model, model.report(), [model.report()], flush=True)
    model = lr.fit("low ~ age + lwt + race + ht + ui", BIRTHS, labels={"ht": "ความดัน", "age": "อายุ"}, bootstrap=0)
    print(model.findings, model.risk_score(), flush=True)
    assert rb"\u0e2d\u0e32\u0e22\u0e38" in pipe.buffer.getvalue()


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "χ² ≥ −1 é"), ("cp1252", "chi² >= -1 é")])
def test_only_the_signs_that_the_stream_lacks_are_spelt_out(monkeypatch, encoding, shown):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding))
    assert printable("χ² ≥ −1 é") == shown


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_every_format_takes_empty_blocks(suffix):
    blocks = (
        d.Table("empty", "No rows", ("Term", "p"), (), number="Table 1"),
        d.Table("divided", "A divider", ("Term", "p"), (d.Row(("None",), "divider"),), number="Table 2"),
        *(d.Paragraph(""), d.Code(""), d.EquationBlock(())),
    )
    report = lr.Report(lambda: d.Document("Title", (d.Section("key", "Part", blocks, number="1"),)), dict, None)
    assert report.to_bytes(suffix)
    assert "Table 1. No rows" in str(report)


def test_selection_with_nothing_to_select_is_saved_as_a_workbook():
    content = lr.report("y ~ 1", simulated(60), select="backward", bootstrap=0).to_bytes(".xlsx")
    assert b"coefficients" in zipfile.ZipFile(io.BytesIO(content)).read("xl/workbook.xml")
