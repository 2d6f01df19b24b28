"""A stray cell far from a worksheet's table."""

import io
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter
from support import WINE, estimates, finding, near, refusal, simulated

import logitreport as lr

if WINE:
    pytest.skip("Wine cannot load calamine", allow_module_level=True)

from python_calamine import CalamineWorkbook

from logitreport.data import extent


def workbook(path, stray, value="x", sheet="Data"):
    frame = simulated(100)[["y", "x", "z"]]
    with xlsxwriter.Workbook(path) as book:
        sheets = {name: book.add_worksheet(name) for name in ("Data", "R&D")}
        for row, cells in enumerate([list(frame), *frame.to_numpy().tolist()]):
            sheets["Data"].write_row(row, 0, cells)
        sheets[sheet].write(stray, value, book.add_format({"bold": True}))
    return path


@pytest.mark.parametrize("cell", ["AZ1048576", "A1048576", "XFD1048576", "XFD200"])
def test_a_far_cell_is_skipped_and_named(tmp_path, cell):
    model = lr.fit("y ~ x", path := workbook(tmp_path / "stray.xlsx", cell))
    assert estimates(model) == near(estimates(lr.fit("y ~ x", simulated(100))))
    assert cell in finding(model, "skipped-cells").message
    assert not finding(lr.fit("y ~ x", path, table="A1:C101"), "skipped-cells")


def test_a_far_row_may_be_data_so_the_table_must_be_named(tmp_path):
    book = openpyxl.load_workbook(workbook(tmp_path / "stray.xlsx", "AZ900000"))
    book["Data"]["A900000"] = 1
    book.save(path := tmp_path / "row.xlsx")
    assert re.search("as far as AZ900000.* pass table", refusal("y ~ x", path))
    assert estimates(lr.fit("y ~ x", path, table="1:101")) == near(estimates(lr.fit("y ~ x", simulated(100))))


def test_the_size_that_a_sheet_states_is_not_trusted(tmp_path):
    honest = zipfile.ZipFile(workbook(io.BytesIO(), "AZ100000"))
    with zipfile.ZipFile(tmp_path / "false.xlsx", "w") as false:
        for name in honest.namelist():
            false.writestr(name, honest.read(name).replace(b"A1:AZ100000", b"A1"))
    assert "AZ100000" in str(lr.fit("y ~ x", tmp_path / "false.xlsx").findings)


@pytest.mark.parametrize(
    ("cell", "value", "sheet"), [("XFD1048576", None, "Data"), ("XFD1048576", "x", "R&D"), ("AZ300", "x", "Data")]
)
def test_formatting_another_sheet_or_a_near_cell_does_no_harm(tmp_path, cell, value, sheet):
    model = lr.fit("y ~ x", workbook(tmp_path / "stray.xlsx", cell, value, sheet))
    assert model.coefficients()["estimate"].tolist() == pytest.approx(
        lr.fit("y ~ x", simulated(100)).coefficients()["estimate"].tolist()
    )


def test_a_sheet_of_any_format_is_checked_once_it_is_open(tmp_path):
    book = CalamineWorkbook.from_path(workbook(tmp_path / "stray.xlsx", "CV20001", sheet="R&D"))
    with pytest.raises(lr.InputError, match=r"as far as CV20001\."):
        extent.checked(book.get_sheet_by_name("R&D", load_merged_cells=False))
