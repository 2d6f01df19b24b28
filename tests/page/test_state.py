"""What the page shows is what is fitted, whatever was done before."""

import json

import pandas as pd
import pytest
from page_user import PYTHON, assert_same_fit, excel_text, expect
from support import data_file

import logitreport as lr


def test_a_second_paste_replaces_the_first_and_keeps_the_choices(user, births):
    user.paste(births)
    user.tick("race")
    user.set("Event", "0")
    user.set("Reference: race", "white")
    user.paste(births[57:])
    expect(user.page.locator("#loaded")).to_contain_text("132 rows")
    assert_same_fit(user.run(), lr.fit("low ~ race", births[57:], event=0, reference={"race": "white"}))
    user.press("Clear data and choices")
    expect(user.page.locator("#choices, #result, #preview")).to_have_count(0)
    user.paste(births)
    assert user.formula == "low ~ "


def test_a_row_follows_its_column_into_another_type(user, births):
    user.paste(births)
    user.tick("race", "ftv")
    user.set("Enters as: ftv", "categories")
    user.paste(births.assign(race=births["race"].factorize()[0], ftv=births["ftv"].map("v{}".format)))
    expect(user.control("Enters as: race")).to_have_value("number")
    assert user.formula == "low ~ race + ftv"
    user.set("Enters as: race", "categories")
    user.paste(births.drop(columns="ftv").assign(race=births["race"].factorize()[0]))
    assert user.formula == "low ~ C(race)"
    expect(user.page.locator("#loaded")).to_contain_text("no ftv")


def test_a_menu_that_passes_over_a_predictor_leaves_it_in_the_model(user):
    user.load("birthwt.csv")
    user.tick("age", "lwt")
    user.unfold("sampled")
    user.set("Cluster", "age")
    expect(user.checkbox("age")).not_to_be_checked()
    expect(user.row("age")).to_contain_text("Used for: Cluster")
    user.set("Cluster", "ftv")
    user.set("Outcome", "lwt")
    user.set("Outcome", "low")
    expect(user.checkbox("age")).to_be_checked()
    assert user.formula == "low ~ age + lwt"


def test_all_predictors_says_what_it_skips_and_why(user, births):
    cells = births[["low", "age", "lwt"]].astype(object).assign(patient=range(189))
    cells.loc[3, "lwt"] = "<20"
    user.paste(cells)
    user.tick("All predictors")
    expect(user.page.locator("#skipped")).to_have_text("Except lwt (needs mending), patient (an identifier).")
    expect(user.row("lwt")).to_contain_text("holds numbers, but row 5 has '<20'")
    assert not PYTHON.search(user.page.inner_text("#predictors"))
    expect(user.row("patient").locator(".caution")).to_have_count(0)


def test_a_sheet_is_chosen_from_a_list_and_outlasts_loading_again(user, births, tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        births[:50].to_excel(book, sheet_name="Pilot", index=False)
        births.to_excel(book, sheet_name="Main", index=False)
    user.load(path)
    expect(user.control("Worksheet").locator("option")).to_have_text(["Pilot", "Main"])
    user.set("Worksheet", "Main")
    expect(user.page.locator("#loaded")).to_contain_text("189 rows")
    user.load(path)
    expect(user.page.locator("#loaded")).to_contain_text("189 rows")
    user.paste(births[:70])
    expect(user.page.locator("#loaded")).to_contain_text("70 rows")


def test_codes_for_missing_reach_the_preview_and_the_model(user, births):
    coded = births.copy()
    coded.loc[0, "low"], coded.loc[[1, 2], "age"], coded.loc[3, "lwt"] = 9, [888, 999], 999
    user.paste(coded)
    user.set("Outcome", "low")
    user.tick("age", "lwt")
    user.press("The outcome's name, order and missing codes: low")
    user.set("Codes for missing: low", "9")
    user.press("More: age")
    user.set("Codes for missing: age", "777")
    expect(user.row("age")).to_contain_text("No cell holds that")
    user.set("Codes for missing: age", "888 999")
    user.press("Treat 999 in lwt as missing")
    expect(user.page.locator("#preview .gap")).to_have_count(4)
    assert_same_fit(user.run(), lr.fit("low ~ age + lwt", births[4:]))


def test_many_levels_and_a_decimal_comma(user, births):
    user.paste(births.assign(clinic=births.index % 14 + 1))
    user.tick("clinic", "age")
    user.set("Enters as: clinic", "categories")
    expect(user.control("Reference: clinic").locator("option")).to_have_count(15)
    user.set("Reference: clinic", "14")
    user.set("Per how many units: age", "0,5")
    plan = user.plan()
    assert (plan["per"], plan["reference"]) == ({"age": 0.5}, {"clinic": 14})
    user.paste(births.assign(clinic=[f"c{row % 6}" for row in births.index]))
    expect(user.row("clinic")).to_contain_text("c0, c1, c2, c3 and 2 more")
    user.set("Per how many units: age", "1,000")
    assert "“Per how many units” needs a number" in user.refusal()
    expect(user.control("Per how many units: age")).to_be_focused()


def test_a_result_is_marked_when_it_is_old_and_survives_back_and_reload(user):
    page = user.page
    user.load("birthwt.csv")
    user.tick("age")
    user.run()
    user.tick("smoke")
    expect(page.locator("#stale")).to_be_visible()
    expect(page.get_by_role("button", name="Download Word")).to_be_disabled()
    user.checkbox("smoke").uncheck()
    expect(page.locator("#stale")).to_have_count(0)
    user.tick("smoke")
    numbers = user.run()
    for leave in (page.reload, lambda: (page.go_back(), page.go_forward())):
        leave()
        expect(page.frame_locator("#report").locator("header")).to_contain_text("low ~ age + smoke")
        assert (user.formula, user.result()) == ("low ~ age + smoke", numbers)


def test_nothing_carries_over_unseen(user):
    user.load("birthwt.csv")
    user.tick("age")
    user.set("Kind of model", "probit")
    user.page.get_by_label("A model that predicts").check()
    user.unfold("How well")
    user.page.set_input_files("#validation-file", data_file("birthwt.csv"))
    expect(user.page.locator("#testing > summary")).to_contain_text("External data: birthwt.csv")
    assert user.plan()["validation_data"] == "validation-birthwt.csv"
    user.set("Recalibrate", "slope")
    assert user.run()["validation"]["update"]["slope"] == pytest.approx(1)  # these are the data that were fitted
    user.unfold("Predict for new rows")
    assert json.loads(user.download("Save the updated model").read_text("utf-8"))["updated"] == "slope"
    user.press("Remove the external data")
    assert "update" not in user.plan()
    user.set("Cutoff", "0.3")
    user.set("Share set aside", "0.3")
    user.page.get_by_label("Which factors").check()
    user.set("Outcome", "ui")
    expect(user.control("Kind of model")).to_have_value("logistic")
    assert user.plan() == {"version": 1, "formula": "ui ~ age", "data": "birthwt.csv"}


def test_a_file_may_change_on_disk_and_be_forgotten_by_the_server(user, births, tmp_path):
    births.to_csv(path := tmp_path / "births.csv", index=False)
    user.load(path)
    user.tick("age")
    births[:99].to_csv(path, index=False)
    for _ in range(41):
        user.page.request.post(user.address + "example")
    assert user.run()["sample"]["n"] == 189


def test_a_missing_header_or_name_is_remarked(user, births):
    user.paste(excel_text(births).split("\r\n", 1)[1])
    expect(user.page.locator("#data")).to_contain_text("looks like data")
    user.paste(births.rename(columns={"lwt": ""}))
    expect(user.page.locator("#data .caution")).to_contain_text("Column 3 has values but no name")


def test_an_edited_formula_is_kept_and_a_half_made_choice_stops_the_run(user):
    user.load("birthwt.csv")
    user.set("Formula", "low ~ sqrt(age) + C(ftv)")
    expect(user.control("Enters as: ftv")).to_have_value("categories")
    user.tick("smoke")
    assert user.formula == "low ~ sqrt(age) + C(ftv) + smoke"
    user.press("Add an interaction")
    expect(user.control("First predictor")).to_have_value("")
    assert "two different predictors" in user.refusal()
    user.set("Formula", "ui ~ age * smoke + I(bwt / lwt)")
    expect(user.checkbox("race")).to_be_disabled()
    expect(user.checkbox("lwt")).to_be_checked()
    expect(user.control("Outcome")).to_have_value("ui")
    user.load("birthwt.csv")
    assert user.plan()["formula"] == "ui ~ age * smoke + I(bwt / lwt)"


def test_a_refusal_is_shown_at_its_control(user):
    user.load("odd_columns.csv")
    user.set("Outcome", "status")
    user.tick("Mother's weight (lb)")
    assert "either could be the event" in user.refusal()
    expect(user.control("Event")).to_be_focused()
    user.set("Event", "2")
    user.unfold("be fitted")
    user.set("Confidence level", "95")
    user.page.click("#fitting > summary")
    assert "“Confidence level” needs a number between 0 and 1" in user.refusal()
    expect(user.control("Confidence level")).to_be_focused()


def test_a_column_named_with_an_equals_sign(user, births):
    user.paste(births.rename(columns={"age": "dose=high"}))
    user.tick("dose=high")
    user.set("Per how many units: dose=high", "10")
    assert_same_fit(user.run(), lr.fit("low ~ age", births, per={"age": 10}))
