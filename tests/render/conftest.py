import itertools
import json
import re
import shutil
import subprocess
from base64 import b64decode

import pytest


class Chromium:
    """A report in a browser, by the same few calls for each."""

    def __init__(self, page):
        self.page = page

    def open(self, html, width):
        self.page.set_viewport_size({"width": width, "height": 800})
        self.page.set_content(html)

    def run(self, function):
        return self.page.evaluate(function)

    def printed(self):
        return self.page.pdf(prefer_css_page_size=True)


class Firefox:
    """Driven by WebDriver BiDi, since Playwright runs only its own build."""

    def __init__(self, socket, folder):
        self.socket, self.folder, self.ids = socket, folder, itertools.count()
        self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **parameters):
        self.socket.send(json.dumps({"id": next(self.ids), "method": method, "params": parameters}))
        answer = json.loads(self.socket.recv(timeout=120))
        assert answer["type"] == "success", answer
        return answer["result"]

    def open(self, html, width):
        path = self.folder / f"{next(self.ids)}.html"
        path.write_text(html, encoding="utf-8")
        self.send("browsingContext.setViewport", context=self.context, viewport={"width": width, "height": 800})
        self.send("browsingContext.navigate", context=self.context, url=path.as_uri(), wait="complete")

    def run(self, function):
        expression = f"JSON.stringify(({function})())"
        answer = self.send(
            "script.evaluate", expression=expression, target={"context": self.context}, awaitPromise=False
        )
        assert answer["type"] == "success", answer
        return json.loads(answer["result"]["value"])

    def printed(self):
        return b64decode(
            self.send(
                "browsingContext.print", context=self.context, page={"width": 21, "height": 29.7}, shrinkToFit=False
            )["data"]
        )


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on PATH")
    from websockets.sync.client import connect

    folder = tmp_path_factory.mktemp("firefox")
    offline = {"network.dns.disabled": True, "network.proxy.type": 0, "ui.useOverlayScrollbars": 1}
    (folder / "user.js").write_text("".join(f'user_pref("{key}", {json.dumps(on)});\n' for key, on in offline.items()))
    command = [program, "--headless", "--no-remote", "--profile", folder, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(match[0] for line in process.stderr if (match := re.search(r"ws://\S+", line)))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket, folder)
        finally:
            process.kill()


@pytest.fixture(params=["chromium", "firefox"])
def viewer(request):
    if request.param == "firefox":
        return request.getfixturevalue("firefox")
    return Chromium(request.getfixturevalue("page"))
