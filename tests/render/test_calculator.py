"""The report's calculator in Chromium, against `predict`."""

import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from support import data_file, near

import logitreport as lr

CASES = pd.DataFrame(
    {
        "lwt": [95, 170, 300],
        "age": [25, 22, 35],
        "smoke": ["yes", "no", "yes"],
        "race": ["white", "other", "black"],
        "ui": [1, 0, 1],
    }
)
PATIENT = {"glu": 185, "ped": 1.2}


def html(model):
    return model.report(sections="tools", bootstrap=0).to_html()


def controls(page):
    labels = page.locator(".calculator label").all()
    return {label.inner_text().split()[0]: label.locator("input, select") for label in labels}


def enter(page, case):
    for name, control in controls(page).items():
        is_menu = control.evaluate("control => control.tagName == 'SELECT'")
        control.select_option(label=str(case[name])) if is_menu else control.fill(str(case[name]))


def entered(page):
    shown = "control => control.selectedOptions?.[0].text ?? Number(control.value)"
    return {name: control.evaluate(shown) for name, control in controls(page).items()}


def answer(page):
    return page.eval_on_selector("output", "({dataset: d}) => d.estimate && [d.estimate, d.low, d.high].map(Number)")


def predicted(model, case):
    return near(model.predict(case).iloc[0, :3], 1e-8)


@pytest.fixture(scope="module")
def diabetes():
    model = lr.fit("type ~ glu + ped", data_file("pima_train.csv"), missing={"glu": [999]})
    return model, html(model)


@pytest.mark.parametrize(
    ("formula", "options"),
    [
        ("low ~ rcs(lwt, 4) * smoke + race + center(age)", {"per": {"age": 10}}),
        (
            "low ~ bs(lwt, df=4) + cut(age, [0, 22, Inf]) + C(ui) + I(race == 'white'):log(age) + offset(age / 50)",
            {"kind": "probit"},
        ),
        ("low ~ poly(lwt, 2) + round(age / 10)", {"kind": "cloglog"}),
        ("bwt ~ lwt * race + sqrt(age)", {"kind": "linear"}),
        ("low ~ lwt + ui + I(age >= 25) + I(smoke != 'no')", {"method": "firth"}),
        ("low ~ lwt + cut(age, [0, 25, Inf], right=False)", {"cluster": "clinic"}),
        ("low ~ quantiles(lwt, 4) * smoke + quantiles(age, 3)", {}),
        ("low ~ lwt + I(age <= 22) + smoke", {"cluster": "clinic", "correlation": "exchangeable"}),
        ("low ~ lwt + I(age < 25)", {"weights": "count"}),
    ],
)
def test_the_calculator_gives_what_predict_gives(births, page, formula, options):
    model = lr.fit(formula, births.assign(clinic=births.index % 40, count=births["ftv"] + 1), **options)
    page.set_content(html(model))
    assert answer(page) == predicted(model, entered(page))
    for case in CASES.to_dict("records"):
        enter(page, case)
        assert answer(page) == predicted(model, case)
    assert page.inner_text("output").endswith("\nlwt is outside the fitted range, 80 to 260.")


def test_the_words_give_the_numbers(births, page):
    case = {"lwt": 120, "smoke": "yes"}
    model = lr.fit("low ~ lwt + smoke", births, confidence=0.9)
    page.set_content(html(model))
    enter(page, case)
    risk, low, high = model.predict(case).iloc[0, :3]
    assert page.inner_text("output") == f"Probability of the outcome “low”: {risk:.1%} (90% CI {low:.1%} to {high:.1%})"
    model = lr.fit("bwt ~ lwt + smoke", births, kind="linear")
    page.set_content(html(model))
    enter(page, case)
    mean, low, high, least, most = (f"{x:,.5g}" for x in model.predict(case).iloc[0, :5])
    assert page.inner_text("output") == f"bwt: {mean} (95% CI {low} to {high})\nPrediction interval: {least} to {most}"


def test_risks_near_none_and_all_keep_their_meaning(page):
    data = pd.DataFrame({"x": [-1, -1, 0, 0, 1, 1], "y": [0, 1] * 3, "n": [90, 10, 50, 50, 10, 90]})
    page.set_content(html(lr.fit("y ~ x", data, weights="n")))
    shown = {0.9991: ">99.9%", 0.9989: "99.9%", 0.0102: "1.0%", 0.0098: "0.98%", 1.1e-6: "0.00011%", 9e-7: "<0.0001%"}
    for risk, text in shown.items():
        enter(page, {"x": np.log(risk / (1 - risk)) / np.log(9)})
        assert f": {text} (" in page.inner_text("output")


def test_the_form_opens_on_rounded_medians_and_the_commonest_levels(births, page):
    data = births.assign(year=1987 + births["ftv"], cost=births["bwt"] * 1000)
    model = lr.fit("low ~ weight_kg + year + race + I(cost / age) + ptl", data)
    page.set_content(html(model))
    assert entered(page) == {"weight_kg": 55, "year": 1987, "race": "white", "cost": 3_000_000, "age": 23, "ptl": 0}


def test_a_number_is_read_as_typed(diabetes, page):
    model, report = diabetes
    page.set_content(report)
    typed = {"0,2": 0.2, "0.2": 0.2, ",2": 0.2, " 0,125 ": 0.125, "1.234": 1.234, "1,25": 1.25, "1,2340": 1.234}
    for text, value in {**typed, "−0,5": -0.5, "2e-1": 0.2, "2,": 2, "+1": 1, "3.456": 3.456}.items():
        enter(page, {**PATIENT, "ped": ""})
        controls(page)["ped"].press_sequentially(text)
        assert answer(page) == predicted(model, {**PATIENT, "ped": value}), text


def test_what_is_unreadable_or_ambiguous_is_refused(diabetes, births, page):
    page.set_content(diabetes[1])
    unreadable = (
        "1,2,3",
        "1.2.3",
        "1,234.5",
        "1 2",
        "12 mg",
        "<5",
        "1-2",
        "0x10",
        "Infinity",
        "1e999",
        "10²",
        "-",
        ",",
    )
    messages = {
        text: f'glu: "{text}" is not a number. Type one such as 1250 or 0.2, with no unit.' for text in unreadable
    }
    messages |= {
        "1,234": 'glu: "1,234" can be read in two ways. Type 1234, or 1.2340 for the decimal.',
        "120,500": 'glu: "120,500" can be read in two ways. Type 120500, or 120.5000 for the decimal.',
        "999": "glu: 999 is the code for a missing value.",
        " ": "Enter glu.",
    }
    for text, message in messages.items():
        enter(page, {**PATIENT, "glu": text})
        assert (page.inner_text("output"), answer(page)) == (message, None)
        assert [control.get_attribute("aria-invalid") for control in controls(page).values()] == ["true", "false"]
    page.set_content(html(lr.fit("lwt ~ bwt", births, kind="linear")))
    enter(page, {"bwt": "2.523"})
    assert page.inner_text("output") == 'bwt: "2.523" can be read in two ways. Type 2523, or 2.5230 for the decimal.'


def test_the_range_is_flagged_as_predict_flags_it(diabetes, page):
    model, report = diabetes
    page.set_content(report)
    for glu, flagged in ((39.9, True), (40, False), (200, False), (200.1, True)):
        case = {**PATIENT, "glu": glu}
        enter(page, case)
        assert ("glu is outside the fitted range, 40 to 200." in page.inner_text("output")) == flagged
        assert bool(model.predict(case)["flag"].item()) == flagged


def test_there_is_no_answer_where_the_model_has_none(births, page):
    data = births[(births["race"] != "black") | (births["smoke"] == "no")]
    model = lr.fit("low ~ race * smoke + log(lwt) + C(round(age / 10))", data[data["age"].between(15, 34)])
    page.set_content(html(model))
    usual = {"race": "black", "smoke": "no", "lwt": 120, "age": 24}
    for change in ({"smoke": "yes"}, {"lwt": 0}, {"age": 60}):
        enter(page, usual)
        assert answer(page) == predicted(model, usual)
        enter(page, usual | change)
        assert (page.inner_text("output"), answer(page)) == ("The model has no answer for these values.", None)


def test_a_phone_offers_a_minus_where_values_can_be_negative(births, page):
    page.set_content(html(lr.fit("low ~ ptl + change", births.assign(change=births["age"] - 20))))
    assert [control.get_attribute("inputmode") for control in controls(page).values()] == ["decimal", None]


@pytest.mark.parametrize("parameters", [120, 121])
def test_the_most_parameters(parameters):
    data = pd.DataFrame({"y": np.sin(np.arange(400)), "site": [f"S{i % parameters}" for i in range(400)]})
    report = lr.report("y ~ site", data, kind="linear", sections=["tools", "methods"], bootstrap=0).to_html()
    assert ('<form class="calculator"' in report) == (parameters == 120)
    assert ("Calculator: it is for models of at most 120 parameters." in report) == (parameters == 121)


@pytest.fixture
def site(births, tmp_path):
    """A report and another page, served over HTTP because a browser keeps no file in its back-forward cache."""
    model = lr.fit("low ~ lwt + smoke", births)
    (tmp_path / "report.html").write_text(html(model), encoding="utf-8")
    (tmp_path / "other.html").write_text("<p>Another page</p>")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        yield model, {"http": f"http://127.0.0.1:{server.server_port}", "file": tmp_path.as_uri()}
        server.shutdown()


def leave_and_return(page, folder, case):
    page.goto(f"{folder}/report.html")
    enter(page, case)
    page.evaluate("window.sameDocument = true")
    page.goto(f"{folder}/other.html")
    page.go_back(wait_until="commit")
    page.wait_for_function("document.readyState == 'complete' && document.querySelector('output')")
    page.evaluate("new Promise(done => setTimeout(done, 100))")  # fields are restored after the page has loaded


@pytest.mark.parametrize("scheme", ["file", "http"])
def test_the_fields_and_the_risk_agree_after_back_and_reload(site, page, scheme):
    model, folders = site
    case = {"lwt": 85, "smoke": "yes"}
    leave_and_return(page, folders[scheme], case)
    assert answer(page) == predicted(model, entered(page))
    enter(page, case)
    page.reload()
    assert answer(page) == predicted(model, entered(page))


def test_they_agree_when_the_page_comes_from_the_back_forward_cache(site, browser):
    model, folders = site
    with browser.browser_type.launch(
        executable_path=shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome"),
        ignore_default_args=["--disable-back-forward-cache"],
    ) as caching:
        page = caching.new_page()
        leave_and_return(page, folders["http"], {"lwt": 85, "smoke": "yes"})
        assert page.evaluate("window.sameDocument")
        lwt, smoke = page.evaluate(
            "[document.querySelector('input').value, document.querySelector('select').selectedOptions[0].text]"
        )
        found = page.evaluate("Number(document.querySelector('output').dataset.estimate)")
        assert found == near(model.predict({"lwt": float(lwt), "smoke": smoke})["probability"].item())


def test_a_pooled_model(page):
    model = lr.fit("died ~ age + copper", data_file("pbc_imputed.sav"))
    page.set_content(html(model))
    for case in ({"age": 50, "copper": 100}, {"age": 70, "copper": 500}):
        enter(page, case)
        assert answer(page) == near(model.predict(case)[["probability", "conf_low", "conf_high"]].iloc[0], 1e-4)


@pytest.mark.parametrize("kind", ["logistic", "probit", "cloglog"])
def test_a_mixed_model_predicts_for_someone_new(page, visits, kind):
    model = lr.fit("outcome ~ age + treat + (1 | patient)", visits, kind=kind)
    page.set_content(html(model))
    for case in ({"age": 20, "treat": visits["treat"].min()}, {"age": 65, "treat": visits["treat"].max()}):
        enter(page, case)
        assert answer(page) == near(model.predict(case)[["probability", "conf_low", "conf_high"]].iloc[0], 1e-4)


def test_a_penalized_model_gives_no_interval(births, page):
    case, model = {"lwt": 120, "smoke": "yes"}, lr.fit("bwt ~ lwt + smoke", births, kind="linear", penalty="ridge")
    page.set_content(html(model))
    enter(page, case)
    assert page.inner_text("output") == f"bwt: {model.predict(case).iloc[0, 0]:,.5g}"
