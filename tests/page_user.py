"""Someone using the page, who finds each control by its label."""

import re
import tomllib

import pandas as pd
import pytest
from support import data_file, near

PYTHON = re.compile(r"\w=['\"{\[\d]|[{}]|\b[Pp]ass\b|\boptions? '|\bC\(|\blr\.")
expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)


def excel_text(frame):
    """As Excel puts cells on the clipboard: tabs, CRLF after each row, and quotes around a cell with a line break."""
    return frame.to_csv(sep="\t", index=False, lineterminator="\r\n")


class User:
    def __init__(self, page, address):
        self.page, self.address = page, address
        page.goto(address)

    def _loading(self, act):
        with self.page.expect_response("**/columns"):
            act()
        expect(self.page.locator("#loaded")).not_to_have_text("Reading…")

    def paste(self, cells):
        text = excel_text(cells) if isinstance(cells, pd.DataFrame) else cells
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.focus("#paste")
        self._loading(lambda: self.page.keyboard.press("Control+V"))

    def load(self, file):
        self._loading(lambda: self.page.set_input_files("#file", data_file(file) if isinstance(file, str) else file))

    def control(self, label):
        return self.page.get_by_label(label, exact=True)

    def checkbox(self, name):
        return self.page.locator("#predictors").get_by_role("checkbox", name=name, exact=True)

    def row(self, name):
        return self.page.locator(".column", has=self.page.get_by_role("checkbox", name=name, exact=True))

    def tick(self, *names):
        for name in names:
            self.checkbox(name).check()

    def set(self, label, value):
        control = self.control(label).last
        control.select_option(value) if control.evaluate("own => own.tagName") == "SELECT" else control.fill(value)

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).last.click()

    def unfold(self, *questions):
        for question in questions:
            self.page.locator("details:not([open]) > summary", has_text=question).click()

    @property
    def formula(self):
        return self.page.input_value("#formula")

    def wait(self):
        expect(self.page.locator("#run")).not_to_have_attribute("aria-disabled", "true")

    def refusal(self):
        self.press("Run")
        self.wait()
        text = self.page.inner_text("#problem")
        assert not PYTHON.search(text), text
        return text

    def result(self):
        """The numbers of the report that is shown."""
        self.wait()
        complaints = self.page.locator("#problem, #stale").all_inner_texts()
        assert not complaints, complaints
        return self.page.request.get(self.address + self.page.get_attribute("#report", "src")[1:-4] + "json").json()

    def run(self):
        self.press("Run")
        return self.result()

    def download(self, name):
        with self.page.expect_download() as download:
            self.press(name)
        return download.value.path()

    def plan(self):
        return tomllib.loads(self.download("Save the plan").read_text(encoding="utf-8"))


def assert_same_fit(numbers, model):
    """The order of the terms is free."""
    own, expected = (pd.DataFrame(table) for table in (numbers["coefficients"], model.coefficients()))
    for name in ("estimate", "std_error"):
        assert sorted(own[name]) == near(sorted(expected[name]), 1e-5)
