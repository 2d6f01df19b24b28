"""The routes. A request names data only by the key that its upload was given, never by a path."""

import io
import mimetypes
import secrets
import threading
import zipfile
from collections.abc import Mapping
from functools import partial
from pathlib import PureWindowsPath
from typing import Any

from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest, HTTPException, NotFound, RequestEntityTooLarge, TooManyRequests

from ..api import PredictionModel
from ..api.examples import FILES, example_files
from ..api.reports import PLAN, SUFFIXES
from ..data.names import cleaned
from ..data.overview import sheets_of
from ..data.read import read
from ..data.source import Upload
from ..errors import InputError, clipped
from ..render.templates import environment, shipped, source
from ..storage.plan import MAX_BYTES
from .controls import declaration
from .existing import model_view, models_of, validated
from .guards import protect, refuse_strangers
from .messages import refusal
from .plans import opened_plan, plan_file
from .runs import Job, Result, Run, fitted
from .store import Store
from .tables import table_view
from .wire import FOREIGN, checked, received

MAX_UPLOAD = 100_000_000
MAX_HELD, MAX_ITEMS, MAX_RUNNING = 1_000_000_000, 40, 3


def create_app() -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_UPLOAD
    app.before_request(refuse_strangers)
    app.after_request(protect)
    app.register_error_handler(InputError, lambda error: (refusal(error), 400))
    app.register_error_handler(HTTPException, _failed)
    store = Store(MAX_HELD, MAX_ITEMS)
    _add_page(app)
    _add_data(app, store)
    _add_runs(app, store)
    _add_downloads(app, store)
    return app


def _failed(error: HTTPException) -> tuple[dict[str, str], int]:
    too_large = f"The file is over the page's limit of {(request.max_content_length or 0) // 10**6} MB."
    message = too_large if isinstance(error, RequestEntityTooLarge) else error.description or ""
    return {"message": message}, error.code or 500


def _add_page(app: Flask) -> None:
    templates = environment()
    assets = {"page.css", "blocks.css", *(name for name in templates.list_templates() if name.startswith("page/"))}

    @app.get("/")
    def page() -> str:
        return templates.get_template("page.html.j2").render(declared=declaration() | {"limit": MAX_UPLOAD})

    @app.get("/<path:name>")
    def asset(name: str) -> Response:
        if name not in assets:
            raise NotFound
        return Response(source(templates, name), mimetype="text/css" if name.endswith("css") else "text/javascript")


def _add_data(app: Flask, store: Store) -> None:
    def held(file: Upload) -> dict[str, Any]:
        return {"key": store.put(file, len(file.content)), "name": file.name, "sheets": sheets_of(file)}

    @app.post("/data")
    def upload() -> dict[str, Any]:
        return held(_uploaded())

    @app.post("/example")
    def example() -> dict[str, Any]:
        return held(Upload(FILES["births"], (shipped("notebooks/data") / FILES["births"]).read_bytes()))

    @app.get("/examples.zip")
    def examples() -> Response:
        return _zipped(example_files())

    @app.post("/model")
    def existing() -> dict[str, Any]:
        return model_view(store.get(_asked().get("data"), Upload))

    @app.post("/columns")
    def columns() -> Any:
        asked = _asked()
        options = checked(asked["options"])
        return table_view(read(store.get(asked.get("data"), Upload), options), options)

    @app.post("/plan/open")
    def open_plan() -> dict[str, Any]:
        request.max_content_length = MAX_BYTES
        return opened_plan(_uploaded())

    @app.post("/plan")
    def save_plan() -> Response:
        return _file(plan_file(_asked()).encode(), PLAN)


def _job(asked: Mapping[str, Any], store: Store) -> Job:
    if "models" not in asked:
        return partial(fitted, asked["formula"])
    return partial(validated, models_of(asked, lambda key: store.get(key, Upload)), str(asked.get("outcome")))


def _add_runs(app: Flask, store: Store) -> None:
    running = threading.Semaphore(MAX_RUNNING)

    def finished(key: str, run: Run) -> None:
        store.put(run, run.result.size if run.result else 0, key)
        running.release()

    @app.post("/runs")
    def start() -> dict[str, Any]:
        asked, key = _asked(), secrets.token_urlsafe(18)
        options, file = asked["options"], store.get(asked.get("data"), Upload)
        if options.get("validation_data") is not None:
            options["validation_data"] = store.get(options["validation_data"], Upload)
        job = _job(asked, store)
        if not running.acquire(blocking=False):
            raise TooManyRequests("Other runs are still going. Wait for one to end.")
        run = Run()
        store.put(run, 0, key)
        threading.Thread(target=run.work, args=(job, file, options, partial(finished, key)), daemon=True).start()
        return {"run": key, "state": "running", "step": "Starting"}

    @app.get("/runs/<key>")
    def progress(key: str) -> dict[str, Any]:
        run = store.get(key, Run)
        run.done.wait(0.4)
        return {"run": key, **run.state}

    @app.post("/runs/<key>/cancel")
    def cancel(key: str) -> dict[str, Any]:
        store.get(key, Run).cancelled.set()
        return {"run": key}


def _add_downloads(app: Flask, store: Store) -> None:
    def result(key: str) -> Result:
        if (own := store.get(key, Run).result) is None:
            raise NotFound("There is no such report.")
        return own

    def model_of(key: str) -> PredictionModel:
        if (own := result(key).model) is None:
            raise NotFound("A comparison has no one model.")
        return own

    @app.get("/runs/<key>/report<suffix>")
    def download(key: str, suffix: str) -> Response:
        if suffix not in (*SUFFIXES, PLAN):
            raise NotFound("There is no such report.")
        return _file(result(key).report.to_bytes(suffix), suffix)

    @app.get("/runs/<key>/figures.zip")
    def figures(key: str) -> Response:
        return _zipped({path.name: content for path, content in result(key).report.figure_files("").items()})

    @app.get("/runs/<key>/model.json")
    def model(key: str) -> Response:
        return _file(model_of(key).to_json().encode(), ".json")

    @app.get("/runs/<key>/updated.json")
    def updated(key: str) -> Response:
        if (own := result(key).updated) is None:
            raise NotFound("There was no update.")
        return _file(own.to_json().encode(), ".json")

    @app.post("/runs/<key>/predictions.csv")
    def predictions(key: str) -> Response:
        scored = model_of(key).scored_csv(_uploaded())
        return _file(scored.encode("utf-8" if scored.isascii() else "utf-8-sig"), ".csv")  # Excel needs the mark


def _file(content: bytes, suffix: str) -> Response:
    return Response(content, mimetype=mimetypes.guess_type(f"file{suffix}")[0] or "application/octet-stream")


def _zipped(files: Mapping[str, bytes]) -> Response:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return _file(packed.getvalue(), ".zip")


def _uploaded() -> Upload:
    """The body is the file itself. A form upload would be spooled to a temporary file on disk."""
    name = clipped(cleaned(PureWindowsPath(request.args.get("name", "")).name)[-120:], 120) or "pasted.tsv"
    return Upload(name, request.get_data(cache=False))


def _asked() -> dict[str, Any]:
    request.max_content_length = 1_000_000
    asked = request.get_json()
    if not isinstance(asked, dict) or not isinstance(asked.setdefault("formula", ""), str):
        raise BadRequest(FOREIGN)
    return asked | {"options": received(asked.get("options", {}))}
