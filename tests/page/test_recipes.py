"""Each recipe's table of choices, followed on the page in a browser, gives the numbers that the recipe quotes."""

import re

import pytest
from manual import RECIPES, name_of, section, table_rows

from logitreport.api.examples import copy_examples

expect = pytest.importorskip("playwright.sync_api").expect


def tick(place, names):
    for name in names.split(", "):
        place.get_by_role("checkbox", name=name, exact=True).check()


def add_line(group):
    group.get_by_role("button", name=re.compile("^Add an? ")).click()
    return group.locator(".line").last


def unfold(page, title):
    if page.locator("summary", has_text=title).count():
        fold = page.locator("details", has=page.locator("summary", has_text=title))
        if fold.get_attribute("open") is None:
            fold.locator("summary").click()
    elif (button := page.get_by_role("button", name=title)).get_attribute("aria-expanded") == "false":
        button.click()


def set_control(control, value):
    if control.evaluate("own => own.tagName") == "SELECT":
        control.select_option(label=value)
    else:
        control.fill(value)


def type_equation(page, value):
    (_, intercept), *lines = (own.split() for own in value.split(", "))
    page.get_by_role("button", name="Type an equation").click()
    page.get_by_label("Intercept", exact=True).fill(intercept)
    for place, (name, coefficient) in enumerate(lines):
        if place:
            page.get_by_role("button", name="Add a predictor").click()
        set_control(page.get_by_label("Predictor", exact=True).last, name)
        page.get_by_label(f"Coefficient of {name}").fill(coefficient)


def choose(page, path, value, folder):
    *folds, title = path.split(" › ")
    for fold in folds:
        unfold(page, fold)
    group = page.get_by_role("group", name=title, exact=True)
    if title == "What do you want to find out?":
        group.get_by_role("radio", name=value).check()
    elif title in ("Predictors", "Adjust for"):
        tick(group, value)
    elif title == "Only rows where":
        line, parts = add_line(group), re.fullmatch(r"(\S+) (.*) (\S+)", value).groups()
        for label, part in zip(("Column", "Comparison", "Value"), parts, strict=True):
            set_control(line.get_by_label(label, exact=True), part)
    elif title == "Subgroups":
        for name in value.split(", "):
            set_control(add_line(group).get_by_label("Subgroups of"), name)
    elif title == "Steps of adjustment":
        for names in value.split("; then "):
            tick(add_line(group), names)
    elif title == "Type an equation":
        type_equation(page, value)
    elif value.endswith(".csv"):
        group.locator("input[type=file]").set_input_files(folder / value)
        expect(group).to_contain_text(value)
    else:
        set_control(page.get_by_label(re.compile(rf"^{re.escape(title)}( in \w+)?$")), value)


def follow(page, text, folder):
    """Gives the report's text."""
    steps = section(text, "On the page")
    page.set_input_files("#file", folder / re.search(r"Load (\S+)", steps)[1])
    for control, value in table_rows(steps):
        choose(page, control, value, folder)
    page.get_by_role("button", name="Run", exact=True).click()
    report = page.frame_locator("#report").locator("body")
    expect(report).to_contain_text("Summary", timeout=60_000)
    page.frames[-1].wait_for_load_state()
    return " ".join(report.inner_text().split())


def intervals(text):
    return [cell for row in table_rows(section(text, "The result")) for cell in row if re.search(r"\d to \d.*\)", cell)]


@pytest.mark.parametrize("path", RECIPES, ids=name_of)
def test_a_recipes_choices_give_its_numbers(path, page, address, tmp_path):
    text = path.read_text(encoding="utf-8")
    copy_examples(str(tmp_path))
    page.goto(address)
    report = follow(page, text, tmp_path)
    assert intervals(text)
    assert [cell for cell in intervals(text) if cell not in report] == []
