"""The ways through the page."""

import re
import shutil
import tomllib
from pathlib import Path

import pypdf
import pytest
from page_user import PYTHON, User, assert_same_fit, expect
from support import ROOT, data_file

import logitreport as lr
from logitreport import findings
from logitreport.findings.finding import Finding
from logitreport.options import DEFAULTS
from logitreport.remedy import Rewrite, Setting
from logitreport.storage.plan_writing import as_written
from logitreport.web.controls import ON_THE_PAGE, TITLES

QUESTIONS = ("Who is", "sampled", "missing values", "What else", "How well", "be fitted", "report look")


def test_a_first_report_takes_five_actions(user, births):
    requests = []
    user.page.on("request", lambda request: requests.append(request.url))
    births["remark"] = ['said "no"\nthen left', "a\tb", *[""] * 187]
    user.paste(births[["smoke", "low", "remark", "age", "lwt", "race"]].rename(columns={"lwt": "Weight\n(lb)"}))
    expect(user.page.locator("#loaded")).to_contain_text("189 rows and 6 columns")
    user.set("Outcome", "low")
    user.tick("smoke", "age", "Weight (lb)", "race")
    user.run()
    text = "".join(own.extract_text() for own in pypdf.PdfReader(user.download("Download PDF")).pages)
    assert "2.87 (1.36 to 6.04)" in text  # R's glm
    assert "kind=" not in text
    assert all(url.removeprefix("blob:").startswith(user.address) for url in requests)


def test_by_keyboard_alone(user):
    page, keys = user.page, user.page.keyboard

    def tab_to(control):
        for _ in range(40):
            keys.press("Tab")
            if control.evaluate("own => own === document.activeElement"):
                return
        raise AssertionError(control)

    expect(page.locator("#paste")).to_be_focused()
    tab_to(page.get_by_role("button", name="Load an example"))
    keys.press("Enter")
    tab_to(user.checkbox("race"))
    keys.press("Space")
    tab_to(user.control("More: race"))
    keys.press("Enter")
    tab_to(user.control("Move black down"))
    keys.press("Enter")
    keys.press("Enter")
    tab_to(page.locator("#who > summary"))
    keys.press("Enter")
    keys.press("Tab")
    keys.press("Enter")
    keys.type("age")
    keys.press("Tab")
    keys.press("Tab")
    keys.type("18")
    keys.press("Enter")
    expect(page.locator("#result-heading")).to_be_focused()
    plan = tomllib.loads(user.result()["made_with"]["plan"])
    assert (plan["subset"], plan["levels"]) == (["age >= 18"], {"race": ["other", "white", "black"]})


def test_every_option_has_a_labelled_control_that_fits_a_phone(user):
    page = user.page
    page.set_viewport_size({"width": 360, "height": 740})
    user.load("birthwt.csv")
    user.unfold(*QUESTIONS, "read wrongly")
    user.tick("age", "lwt", "race")
    user.set("Enters as: age", "curve")
    user.press("More: age")
    user.press("More: race")
    chosen = {"Cluster": "ftv", "Imputations": "20", "Selection of predictors": "backward"}
    for label, value in chosen.items():
        user.set(label, value)
    page.get_by_label("A model that predicts").check()
    user.set("Shrinkage", "ridge")
    page.set_input_files("#validation-file", data_file("birthwt.csv"))
    user.control("Recalibrate").wait_for()
    seen = page.inner_text("main")
    page.get_by_label("The effect of one exposure").check()
    user.set("Exposure", "smoke")
    user.set("Survey weights", "bwt")
    for name in ("an interaction", "a condition", "a step", "a subgroup", "an analysis", "a section"):
        user.press(f"Add {name}")
    seen += page.inner_text("main")
    assert {name for name in ON_THE_PAGE if TITLES[name] not in seen} <= {"aim", "sheet"}
    unlabelled = "all => all.filter(control => !control.labels.length && !control.ariaLabel).length"
    assert page.eval_on_selector_all("input, select, textarea", unlabelled) == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_paper_without_typing_a_formula(user, tmp_path):
    user.load("birthwt.csv")
    user.page.get_by_label("The effect of one exposure").check()
    user.set("Exposure", "smoke")
    user.tick("age", "lwt", "race", "ftv")
    user.unfold("What else", "report look")
    for label, value in {"Enters as: age": "curve", "Enters as: lwt": "thirds", "Enters as: ftv": "bands"}.items():
        user.set(label, value)
    assert "cut points" in user.refusal()
    user.set("Groups start at: ftv", "1 2")
    user.set("Reference: race", "white")
    user.press("More: race")
    user.set("Name for white in race", "White")
    user.press("Add a step")
    user.page.locator("#adjust").get_by_label("age").check()
    user.page.locator("#trend").get_by_label("lwt").check()
    user.press("Add a subgroup")
    user.set("Subgroups of", "ui")
    user.press("Add an analysis")
    user.set("Name of the analysis", "2")
    user.set("Change", "drop")
    user.set("Adjuster", "ftv")
    user.press("Add an analysis")
    user.set("Name of the analysis", "1")
    user.set("Change", "subset")
    user.set("Column", "race")
    user.set("Value", "White")
    user.press("Add a section")
    user.set("What to do", "")
    user.set("Section", "summary")
    formula = "low ~ smoke + rcs(age, 4) + quantiles(lwt, 3) + race"
    expected = lr.report(
        f"{formula} + cut(ftv, c(-Inf, 1, 2, Inf), right = FALSE)",
        shutil.copy(data_file("birthwt.csv"), tmp_path),
        exposure="smoke",
        reference={"race": "White"},
        levels={"race": {"black": "black", "other": "other", "white": "White"}},
        adjust="age",
        trend="lwt",
        subgroups="ui",
        sensitivity={"2": {"formula": formula}, "1": {"subset": "race == 'White'"}},
        sections="summary",
    ).to_dict()
    assert user.run() == expected


@pytest.mark.parametrize("name", ["cohort", "prediction", "stages", "teeth", "trial", "../tests/reference/plan-v1"])
def test_a_plan_that_is_opened_is_saved_the_same(user, name, tmp_path):
    def meaning(plan):
        own = {name: value for name, value in plan.items() if name not in ("version", "formula", "data")}
        options = DEFAULTS.changed(**own | {"validation_data": Path(own.get("validation_data", "")).name or None})
        return as_written(options.given()) | {"formula": plan["formula"], "aim": options.chosen_aim}

    path = ROOT / f"examples/{name}.toml"
    # The plan with every option has some that no one file or model could take.
    text = re.sub(r"(?m)^(sheet|table|decimal|trend) = .*", "", path.read_text(encoding="utf-8"))
    plan = tomllib.loads(text)
    (tmp_path / "plan.toml").write_text(text, encoding="utf-8")
    user.page.set_input_files("#plan-file", tmp_path / "plan.toml")
    expect(user.page.locator("#loaded")).to_contain_text("Now load its data")
    user.load(path.parent / plan["data"])
    assert meaning(user.plan()) == meaning(plan)


def test_an_ordinal_outcome_takes_its_order(user):
    user.load("womenlf.csv")
    user.set("Outcome", "partic")
    user.tick("children")
    user.set("Kind of model", "ordinal")
    expect(user.control("Event")).to_have_count(0)
    assert "needs an order" in user.refusal()
    user.press("Move fulltime down")
    user.press("Move fulltime down")
    user.run()
    expect(user.page.frame_locator("#report").locator("#summary")).to_contain_text("0.14 (0.08 to 0.25)")  # R's clm


def test_random_intercepts_and_a_split_outcome(user, visits):
    user.load("respiratory.csv")
    user.set("Outcome", "age")
    user.set("Kind of model", "logistic")
    user.control("Split into two").check()
    user.set("Value", "30,5")
    user.tick("treat")
    user.unfold("sampled")
    user.set("Random intercept for each", "patient")
    assert user.formula == "I(age >= 30.5) ~ treat + (1 | patient)"
    user.set("Outcome", "outcome")
    assert_same_fit(user.run(), lr.fit("outcome ~ treat + (1 | patient)", visits))


def test_a_remedy_is_applied_and_run_by_one_click(user, births, monkeypatch):
    remedies = (Rewrite("age", "curve", "rcs(age, 3)"), Setting("cluster", "bwt"))
    advice = "Write rcs(age, 3), or pass cluster='bwt'."
    own = Finding(code="made-up", severity="note", variables=(), message="So.", advice=advice, remedies=remedies)
    monkeypatch.setattr(findings, "CHECKS", [lambda analysis: [own]])
    user.load("birthwt.csv")
    user.tick("age")
    user.run()
    assert not PYTHON.search(user.page.inner_text("#findings"))
    user.press("Enter age as a curve")
    user.wait()
    user.press("Set Cluster to 'bwt'")
    assert_same_fit(user.result(), lr.fit("low ~ rcs(age, 3)", births, cluster="bwt"))
    expect(user.page.locator("#sampling > summary")).to_contain_text("Cluster: bwt")


def test_a_long_run_shows_progress_outlives_a_reload_and_is_cancelled(user):
    user.load("flchain.csv")
    user.tick("age")
    user.unfold("How well")
    user.set("Bootstrap resamples", "100000")
    user.press("Run")
    counting = re.compile(r"resample [\d,]+ of 100,000")
    expect(user.page.locator("#step")).to_contain_text(counting)
    user.page.reload()
    expect(user.page.locator("#step")).to_contain_text(counting)
    with user.page.expect_response("**/cancel"):
        user.press("Cancel")
    expect(user.page.locator("#run")).to_be_focused()
    expect(user.page.locator("progress, #result")).to_have_count(0)


def test_two_tabs_keep_their_data_apart_and_pasted_text_stays_text(user, births):
    user.load("birthwt.csv")
    other = User(user.page.context.new_page(), user.address)
    name = "<img src=x onerror=document.title=1>"
    other.paste(births[["low", "lwt", "age"]][100:].rename(columns={"lwt": name, "age": "__proto__"}))
    other.tick(name, "__proto__")
    other.set("Per how many units: __proto__", "10")
    assert_same_fit(other.run(), lr.fit("low ~ lwt + age", births[100:], per={"age": 10}))
    expect(user.page.locator("#loaded")).to_contain_text("189 rows")
    assert (other.page.locator("img").count(), other.page.title()) == (0, "logitreport")


def test_a_published_equation_is_typed_recalibrated_and_compared(user):
    equation, data = ROOT / "examples/published.toml", data_file("pima_test.csv")
    user.load(data)
    user.page.get_by_label("Validate a saved").check()
    assert "Choose a model's file" in user.refusal()
    user.press("Type an equation")
    user.set("Intercept", "−9,97")
    for place, (name, value) in enumerate({"glu": "0.0313", "bmi": "0.077", "ped": "1.72", "age": "0.0586"}.items()):
        if place:
            user.press("Add a predictor")
        user.set("Predictor", name)
        user.set(f"Coefficient of {name}", value)
    user.set("Recalibrate", "slope")
    assert user.run() == lr.load(equation).update(data, refit="slope").report().to_dict()
    user.set("Coefficient of age", "0")
    user.page.set_input_files("#model-file", equation)
    expect(user.page.locator("#models")).to_contain_text("type from glu, bmi, ped, age")
    typed = lr.from_coefficients(
        {"Intercept": -9.97, "glu": 0.0313, "bmi": 0.077, "ped": 1.72, "age": 0}, outcome="type"
    )
    assert user.run() == lr.compare(typed, lr.load(equation), validation_data=data).to_dict()


def reopened(user, folder, data):
    """Saves the plan beside its data, and opens it on a cleared page."""
    plan = folder / "plan.toml"
    plan.write_bytes(user.download("Save the plan").read_bytes())
    user.press("Clear data and choices")
    user.page.set_input_files("#plan-file", plan)
    expect(user.page.locator("#loaded")).to_contain_text(f"Now load its data, {data.name}")
    user.load(data)
    return plan


def test_a_validation_is_saved_and_opened_as_a_plan(user, tmp_path):
    data, model = Path(shutil.copy(data_file("birthwt.csv"), tmp_path)), tmp_path / "model.json"
    lr.fit("ui ~ lwt", data, cutoff=0.2).save(model)
    user.load(data)
    user.page.get_by_label("Validate a saved").check()
    user.press("Type an equation")
    user.set("Intercept", "-1.5")
    user.set("Predictor", "smoke")
    user.set("Coefficient of smoke: no", "0")
    user.set("Coefficient of smoke: yes", "0.7")
    user.set("Recalibrate", "intercept")
    first = user.run()
    plan = reopened(user, tmp_path, data)
    expect(user.control("Coefficient of smoke: yes")).to_have_value("0.7")
    assert user.run() == first == lr.run(plan).to_dict()

    user.page.set_input_files("#model-file", model)
    expect(user.page.locator("#models")).to_contain_text("ui from lwt")
    user.set("Outcome", "low")
    both = user.run()
    plan = reopened(user, tmp_path, data)
    assert "Choose the file model.json" in user.refusal()
    user.page.set_input_files("#model-file", model)
    expect(user.page.locator("#models")).to_contain_text("ui from lwt")
    assert user.run() == both == lr.run(plan).to_dict()


def test_an_equation_that_the_boxes_cannot_hold_is_kept_whole(user, tmp_path):
    data, plan = Path(shutil.copy(data_file("birthwt.csv"), tmp_path)), tmp_path / "typed.toml"
    plan.write_text(
        'data = "birthwt.csv"\n[model]\noutcome = "ui"\nkind = "probit"\n'
        '[model.coefficients]\nIntercept = 2\n"log(lwt)" = -0.6\n'
    )
    user.load(data)
    user.page.set_input_files("#plan-file", plan)
    expect(user.page.locator("#models")).to_contain_text("The plan's equation: ui from lwt")
    assert user.run() == lr.run(plan).to_dict() == lr.run(reopened(user, tmp_path, data)).to_dict()
