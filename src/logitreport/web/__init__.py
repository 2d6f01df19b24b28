"""A local page for those who do not code. It is a front on the same options and the same report."""

import gc
import logging
import webbrowser

from werkzeug.serving import make_server

from ..api import report
from ..errors import InputError
from ..render.templates import shipped
from .app import create_app

__all__ = ["create_app", "serve"]


def serve(port: int = 0, open_browser: bool = True) -> None:
    """Listen on this computer's loopback address alone, until interrupted."""
    if not 0 <= port <= 65_535:
        raise InputError(f"The port must be from 0 to 65535, not {port}.")
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server("127.0.0.1", port, create_app(), threaded=True)
    address = f"http://127.0.0.1:{server.server_port}/"
    print(f"logitreport is at {address}  Your data stays on this computer. Press Ctrl-C to stop.", flush=True)
    if open_browser:
        webbrowser.open(address)
    _warm_up()
    server.serve_forever()


def _warm_up() -> None:
    """Load the libraries and fonts while the browser opens, and spare the garbage collector from walking them."""
    report("low ~ age + race", shipped("notebooks/data") / "birthwt.csv", bootstrap=8).to_html()
    gc.collect()
    gc.freeze()
