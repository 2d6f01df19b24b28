"""The page's server. tests/page drives the page itself."""

import io
import tempfile
import zipfile

import pytest
from support import data_file

import logitreport as lr
from logitreport.errors import InputError
from logitreport.options import OPTIONS
from logitreport.remedy import Rewrite, Setting
from logitreport.web import app, create_app
from logitreport.web.controls import CHOICES, TITLES
from logitreport.web.messages import advice, in_page_terms, refusal
from logitreport.web.store import Store


@pytest.fixture
def client():
    return create_app().test_client()


def finished(client, data, **options):
    answer = client.post("/runs", json={"data": data, "formula": "low ~ age", "options": options}).json
    while answer.get("state") == "running":
        answer = client.get(f"/runs/{answer['run']}").json
    return answer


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
    path, data = str(data_file("birthwt.csv")), client.post("/example").json["key"]
    assert finished(client, data)["state"] == "done"
    assert "no longer in memory" in finished(client, path)["message"]
    assert "no longer in memory" in finished(client, data, validation_data=path)["message"]
    assert "no option 'templates'" in finished(client, data, templates=str(tmp_path))["message"]
    named = client.post("/data", query_string={"name": path}, data=b"").json["key"]
    assert "empty" in finished(client, named)["problem"]["message"]
    assert client.get("/report.typ").status_code == 404


def test_a_large_upload_is_refused_unread_and_none_touches_the_disk(client, monkeypatch):
    class Unreadable(io.BytesIO):
        def readinto(self, _):
            raise AssertionError

    response = client.post(
        "/data", input_stream=Unreadable(), environ_overrides={"CONTENT_LENGTH": str(app.MAX_UPLOAD + 1)}
    )
    assert (response.status_code, "100 MB" in response.json["message"]) == (413, True)
    monkeypatch.setattr(tempfile, "_mkstemp_inner", None)
    data = client.post("/data", data=b"low,age\n" + b"0,1\n1,2\n0,2\n1,1\n" * 100_000).json["key"]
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


def test_every_option_and_choice_has_its_words():
    assert set(TITLES) == set(OPTIONS) - {"templates"}
    assert len(set(TITLES.values())) == len(TITLES)
    for name, option in OPTIONS.items():
        assert set(option.choices) <= set(CHOICES.get(name, ()))


@pytest.mark.parametrize(
    ("python", "page"),
    [
        ("If so, pass missing={'age': [888, 999]}.", "If so, set “Codes for missing” of 'age' to 888, 999."),
        ("Pass decimal='.' or decimal=','.", "Set “Decimal mark” to “Point” or to “Comma”."),
        ("Say which with the option event, such as event='dead'.", "Say which with “Event”, such as 'dead'."),
        ("The options 'strata' and 'cluster' clash.", "“Matched sets” and “Cluster” clash."),
        ("If they are codes, write C(`a b`) in the formula.", "If they are codes, enter 'a b' as categories."),
        ("The column 'weights' is constant.", "The column 'weights' is constant."),
        ("Leave out method='ml' for that.", "Change “Method of fitting” from “Maximum likelihood” for that."),
    ],
)
def test_a_message_names_controls(python, page):
    assert in_page_terms(python, columns=["weights"]) == page


def test_only_a_remedy_that_can_be_applied_gets_a_button():
    remedies = [Rewrite("age", "curve", "rcs(age, 4)"), Setting("cluster", "id"), Setting("event", "x", example=True)]
    own = advice("Use rcs(age, 4), or pass cluster='id' and event='x'.", remedies, ["age", "id"])
    assert own["message"] == "Enter 'age' as a curve, or set “Cluster” to 'id' and “Event” set to 'x'."
    assert [button["label"] for button in own["remedies"]] == ["Enter age as a curve", "Set Cluster to 'id'"]
    assert refusal(InputError("No.", option="impute"))["option"] == "impute"


def test_an_opened_plans_paths_are_only_names(client):
    text = 'formula = "y ~ x"\ndata = "../absent/a.csv"\nvalidation_data = \'C:\\b.csv\'\n'
    text += 'levels = {x = {1 = "b", 0 = "a"}}'
    assert client.post("/plan/open?name=plan.toml", data=text).json == {
        "formula": "y ~ x",
        "data": "a.csv",
        "options": {"validation_data": "b.csv", "levels": [["x", [["1", "b"], ["0", "a"]]]]},
    }
    for wrong in ('templates = "x"\n' + text, "version = 2\n" + text, "kind = 3\n" + text, "x,y\n1,2", ""):
        assert client.post("/plan/open?name=plan.toml", data=wrong).status_code == 400
    assert "line 2, kind" in client.post("/plan/open?name=plan.toml", data="\nkind = 3\n" + text).json["message"]
    opened = client.post("/plan/open?name=plan.toml", data='model = "/absent/m.json"\ndata = "a.csv"').json
    assert opened["models"] == [{"name": "m.json"}]


@pytest.mark.parametrize("options", [[], {"per": [1]}, {"levels": [["a", [1]]]}, {"sensitivity": [["a", 1]]}])
def test_a_malformed_request_is_refused(client, options):
    assert client.post("/columns", json={"options": options}).status_code == 400


def test_a_result_gives_its_model_its_figures_and_predictions(client, births):
    run = finished(client, client.post("/example").json["key"], bootstrap=0, sections="summary,forest")["run"]
    scored = client.post(f"/runs/{run}/predictions.csv?name=new.csv", data="age\n20\n30\n").text
    expected = lr.fit("low ~ age", births).predict({"age": [20, 30]})["probability"]
    assert [float(line.split(",")[1]) for line in scored.splitlines()[1:]] == pytest.approx(expected, abs=1e-4)
    assert client.get(f"/runs/{run}/model.json").json["format"] == "logitreport model"
    assert zipfile.ZipFile(io.BytesIO(client.get(f"/runs/{run}/figures.zip").data)).namelist() == [
        "figure-1-forest.png"
    ]


def test_a_cancelled_run_stops_and_frees_its_place(client):
    data = client.post("/example").json["key"]
    for _ in range(app.MAX_RUNNING + 1):
        asked = {"data": data, "formula": "low ~ age", "options": {"bootstrap": 100_000}}
        run = client.post("/runs", json=asked).json["run"]
        client.post(f"/runs/{run}/cancel")
        while (state := client.get(f"/runs/{run}").json["state"]) == "running":
            pass
        assert state == "cancelled"
