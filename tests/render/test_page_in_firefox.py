"""The main way through the page in Firefox, with the server that the command starts. tests/page has the rest."""

import json
import re
import subprocess
import sys
import time
import urllib.request

import pytest
from page_user import excel_text


@pytest.fixture
def address():
    command = [sys.executable, "-m", "logitreport", "serve", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        yield re.search(r"http\S+", server.stdout.readline())[0]
        server.kill()


def test_paste_tick_run_and_reload(firefox, address, births):
    def wait_for(selector):
        deadline = time.monotonic() + 60
        while not firefox.run(f"() => Boolean(document.querySelector('{selector}'))"):
            assert time.monotonic() < deadline, selector
            time.sleep(0.1)

    def act(kind, *actions):
        firefox.send(
            "input.performActions", context=firefox.context, actions=[{"type": kind, "id": kind, "actions": actions}]
        )

    def click(selector):
        wait_for(selector)
        x, y = firefox.run(
            f"""() => {{
            const own = document.querySelector('{selector}');
            own.scrollIntoView({{block: "center"}});
            const box = own.getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        }}"""
        )
        press = ({"type": name, "button": 0} for name in ("pointerDown", "pointerUp"))
        act("pointer", {"type": "pointerMove", "x": x, "y": y}, *press)

    def with_control(key):
        keys = (("keyDown", "\ue009"), ("keyDown", key), ("keyUp", key), ("keyUp", "\ue009"))
        act("key", *({"type": name, "value": value} for name, value in keys))

    firefox.open("<textarea></textarea>", 1000)
    text = json.dumps(excel_text(births.rename(columns={"lwt": "Weight\n(lb)"})))
    firefox.run(f"() => document.querySelector('textarea').value = {text}")
    click("textarea")
    with_control("a")
    with_control("c")
    firefox.send("browsingContext.navigate", context=firefox.context, url=address, wait="complete")
    click("#paste")
    with_control("v")
    for place in range(1, 5):
        click(f"#column-{place}")
    click("#run")
    wait_for("#report")
    firefox.send("browsingContext.reload", context=firefox.context, wait="complete")
    wait_for("#result:not(.stale) #report")
    assert firefox.run("() => document.getElementById('formula').value") == "low ~ age + `Weight (lb)` + race + smoke"
    report = firefox.run("() => document.getElementById('report').src")
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(report) as response:
        assert "2.87 (1.36 to 6.04)" in response.read().decode()  # R's glm
