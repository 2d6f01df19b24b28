import io
import re
import shutil
import subprocess
import sys
import tempfile

import pypdf
import pytest
from playwright.sync_api import expect
from support import data_file

import logitreport as lr
from logitreport.web import app, create_app
from logitreport.web.store import Store


@pytest.fixture(scope="module")
def address():
    server = subprocess.Popen(
        [sys.executable, "-m", "logitreport", "serve", "--no-browser"], stdout=subprocess.PIPE, text=True
    )
    yield re.search(r"http\S+", server.stdout.readline())[0]
    server.kill()
    server.wait()


def paste(page, text):
    page.evaluate("text => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("Control+V")


def tick(page, *names):
    for name in names:
        page.get_by_role("checkbox", name=name, exact=True).check()


def report_of(page):
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#result")).to_be_visible(timeout=30_000)
    return page.frame_locator("#report")


def test_paste_choose_run_download(page, address, births):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(address)
    paste(page, births.to_csv(sep="\t", index=False))
    expect(page.locator("#preview")).to_contain_text("black, other, white")
    tick(page, "age", "race", "ui")
    page.get_by_label("Units of age").fill("10")
    page.get_by_label("Reference level of race").select_option("white")
    page.get_by_label("Treatment of ui").select_option("categorical")
    page.get_by_label("Name to print for race").fill("<i>Race</i>")
    page.get_by_label("with", exact=True).select_option("ui")
    page.get_by_role("button", name="Add").click()
    formula = "low ~ age + race + C(ui) + age:C(ui)"
    expect(page.locator("#formula")).to_have_value(formula)
    row = (
        lr.fit(formula, births, per={"age": 10}, reference={"race": "white"})
        .odds_ratios()
        .query("level == 'black'")
        .iloc[0]
    )
    expected = f"{row['odds_ratio']:.2f} ({row['odds_ratio_low']:.2f} to {row['odds_ratio_high']:.2f})"
    table = report_of(page).locator("#summary table")
    expect(table.locator("tr", has_text="black")).to_contain_text(expected)
    expect(table).to_contain_text("<i>Race</i>")
    assert "--per age=10" in page.text_content("#command")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download PDF").click()
    assert expected in "".join(own.extract_text() for own in pypdf.PdfReader(download.value.path()).pages)
    assert all(url.removeprefix("blob:").startswith(address) for url in requests)


def test_an_spss_file_by_keyboard(page, address):
    page.goto(address)
    page.set_input_files("#file", data_file("labelled.sav"))
    expect(page.locator("#preview")).to_contain_text("Normal weight")
    page.get_by_role("checkbox", name="All predictors").focus()
    page.keyboard.press("Space")
    page.keyboard.press("Enter")
    expect(page.frame_locator("#report").locator("h1")).to_have_text(
        "Logistic regression of low weight", timeout=30_000
    )
    unlabelled = "all => all.filter(control => !control.labels.length && !control.ariaLabel).length"
    assert page.eval_on_selector_all("input, select, textarea", unlabelled) == 0


def test_an_error_is_shown_at_its_field_and_loses_nothing(page, address):
    page.goto(address)
    page.set_input_files("#file", data_file("odd_columns.csv"))
    page.get_by_label("Outcome", exact=True).select_option("status")
    tick(page, "Mother's weight (lb)")
    page.get_by_label("Units of Mother's weight (lb)").fill("10")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#event-problem")).to_contain_text("either could be the event")
    page.get_by_label("Event", exact=True).select_option("2")
    page.get_by_text("More settings").click()
    page.get_by_label("Confidence level").fill("95")
    page.get_by_text("More settings").click()
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#confidence-problem")).to_be_visible()
    expect(page.get_by_label("Confidence level")).to_be_focused()
    page.get_by_label("Confidence level").fill("0.9")
    expect(report_of(page).locator("#summary table")).to_contain_text("Mother's weight, per 10 lb")


def test_an_ordinal_outcome_takes_its_order_and_no_event(page, address):
    page.goto(address)
    page.set_input_files("#file", data_file("womenlf.csv"))
    page.get_by_label("Outcome", exact=True).select_option("partic")
    tick(page, "children")
    order = page.get_by_label("Categories, lowest or base first")
    expect(order).to_be_hidden()
    page.get_by_text("More settings").click()
    page.get_by_label("Kind of model").select_option("ordinal")
    expect(page.get_by_label("Event", exact=True)).to_be_disabled()
    order.fill("not.work, parttime, fulltime")
    expect(report_of(page).locator("#summary")).to_contain_text("0.14 (0.08 to 0.25)")  # from R's clm


def test_levels_codes_and_a_subset_reach_the_model(page, address, births):
    births.loc[0, "age"], births.loc[1, "lwt"] = 999, 999
    page.goto(address)
    paste(page, births.to_csv(sep="\t", index=False))
    expect(page.locator("#preview p").first).to_contain_text("999")
    tick(page, "age", "lwt", "ui")
    page.get_by_label("Treatment of ui").select_option("categorical")
    page.get_by_label("Levels in order of ui").fill("1:irritable, 0:calm")
    page.get_by_label("Codes for missing in age").fill("999")
    page.get_by_label("Real values of lwt").fill("999")
    page.get_by_text("More settings").click()
    page.get_by_label("Only rows where").fill("race != 'black'")
    summary = report_of(page).locator("#summary")
    kept = births.query("race != 'black' and age != 999")
    calm = kept.loc[kept["ui"] == 0, "low"]
    expect(summary).to_contain_text(f"{len(kept)} observations")
    expect(summary.locator("tr", has_text="irritable")).to_contain_text("1 (reference)")
    expect(summary.locator("tr", has_text="calm")).to_contain_text(f"{calm.sum()}/{len(calm)}")


def test_the_papers_options_and_its_plan(page, address, tmp_path):
    page.goto(address)
    page.get_by_role("button", name="Load an example").click()
    tick(page, "age", "lwt", "race", "smoke")
    page.get_by_text("More settings").click()
    chosen = {"exposure": "smoke", "select": "univariable", "describe_by": "ht", "describe_p": "hide"}
    for name, value in (chosen | {"percentages": "row"}).items():
        page.select_option(f"#{name}", value)
    typed = {"describe": "ftv\n\nptl\n", "describe_as": "age=median", "adjust": "lwt", "subgroups": "ui\nage >= 25"}
    for name, text in (typed | {"trend": "race", "threshold": "0.5", "sensitivity": "subset=age>=18"}).items():
        page.fill(f"#{name}", text)
    page.get_by_label("Name to print for ftv").fill("Visits")
    page.get_by_label("Levels in order of ui").fill("0:calm, 1:irritable")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#sensitivity-problem")).to_contain_text("needs a name")
    page.get_by_label("Sensitivity analyses").fill("Age>=18=subset=aeg>=18")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#sensitivity-problem")).to_contain_text("Did you mean 'age'?")
    page.get_by_label("Sensitivity analyses").fill("Age>=18=subset=age>=18; kind=probit\nCrude=formula=low ~ smoke")
    expect(report_of(page).locator("body")).to_contain_text("Visits")
    expected = lr.report(
        "low ~ age + lwt + race + smoke",
        shutil.copy(data_file("birthwt.csv"), tmp_path),
        **chosen,
        percentages="row",
        describe=["ftv", "ptl"],
        describe_as={"age": "median"},
        adjust="lwt",
        subgroups=["ui", "age >= 25"],
        trend="race",
        threshold=0.5,
        sensitivity={"Age>=18": {"subset": "age>=18", "kind": "probit"}, "Crude": {"formula": "low ~ smoke"}},
        labels={"ftv": "Visits"},
        levels={"ui": {0: "calm", 1: "irritable"}},
    ).to_dict()
    assert page.request.get(address.rstrip("/") + page.get_attribute("#report", "src")[:-4] + "json").json() == expected
    assert page.text_content("#plan") == expected["made_with"]["plan"]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the plan").click()
    download.value.save_as(tmp_path / download.value.suggested_filename)
    assert lr.run(tmp_path / "plan.toml").to_dict() == expected


def test_two_tabs_keep_their_data_apart_and_pasted_text_stays_text(page, address, births):
    page.goto(address)
    page.get_by_role("button", name="Load an example").click()
    other = page.context.new_page()
    other.goto(address)
    name = "<img src=x onerror=document.title=1>"
    paste(other, births[["low", "lwt"]][100:].rename(columns={"lwt": name}).to_csv(sep="\t", index=False))
    tick(other, name)
    tick(page, "lwt")
    expect(report_of(other).locator("#summary")).to_contain_text("89 observations")
    expect(report_of(page).locator("#summary")).to_contain_text("189 observations")
    assert (other.locator("img").count(), other.title()) == (0, "logitreport")


@pytest.fixture
def client():
    return create_app().test_client()


def finished(client, data, **options):
    found = client.post("/runs", json={"data": data, "formula": "low ~ age", "options": options}).json
    while found.get("state") == "running":
        found = client.get(f"/runs/{found['run']}").json
    return found


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "null"},
        {"Origin": "http://localhost:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_other_hosts_and_origins_are_refused(client, headers):
    assert client.post("/example", headers={"Origin": "http://localhost"}).status_code == 200
    assert client.post("/example", headers=headers).status_code == 403
    assert client.get("/", headers=headers).status_code == 403


def test_it_listens_on_loopback_alone(monkeypatch):
    from werkzeug.serving import BaseWSGIServer

    from logitreport.web import serve

    bound = []
    monkeypatch.setattr(
        BaseWSGIServer,
        "serve_forever",
        lambda server: (bound.append(server.socket.getsockname()[0]), server.server_close()),
    )
    serve(open_browser=False)
    assert bound == ["127.0.0.1"]


def test_a_path_in_a_request_is_never_opened(client, tmp_path):
    path, data = str(data_file("birthwt.csv")), client.post("/example").json["data"]
    assert finished(client, data)["state"] == "done"
    assert "no longer in memory" in finished(client, path)["error"]
    assert "no longer in memory" in finished(client, data, validation_data=path)["error"]
    assert "no option 'templates'" in finished(client, data, templates=str(tmp_path))["error"]
    named = client.post("/data", query_string={"name": path}, data=b"").json["data"]
    assert "empty" in finished(client, named)["error"]
    assert client.get("/report.typ").status_code == 404


def test_a_large_upload_is_refused_unread_and_none_touches_the_disk(client, monkeypatch):
    class Unreadable(io.BytesIO):
        def readinto(self, _):
            raise AssertionError

    response = client.post(
        "/data", input_stream=Unreadable(), environ_overrides={"CONTENT_LENGTH": str(app.MAX_UPLOAD + 1)}
    )
    assert (response.status_code, "100 MB" in response.json["error"]) == (413, True)
    monkeypatch.setattr(tempfile, "_mkstemp_inner", None)
    data = client.post("/data", data=b"low,age\n" + b"0,1\n1,2\n0,2\n1,1\n" * 100_000).json["data"]
    assert client.post("/columns", json={"data": data}).json["rows"] == 400_000
    assert client.get("/").headers["Cache-Control"] == "no-store"


def test_memory_is_bounded():
    from werkzeug.exceptions import Gone

    store = Store(most_bytes=100, most_items=3)
    first, second = store.put("a", 40), store.put("b", 40)
    store.get(first, str)
    store.put("c", 40)
    assert store.get(first, str) == "a"
    for key, kind in ((second, str), (first, bytes)):
        with pytest.raises(Gone):
            store.get(key, kind)
