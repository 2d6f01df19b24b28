import logging
import threading

import pytest
from werkzeug.serving import make_server

from logitreport.web import create_app


@pytest.fixture(scope="session")
def address():
    logging.getLogger("werkzeug").setLevel(logging.WARNING)
    server = make_server("127.0.0.1", 0, create_app(), threaded=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://127.0.0.1:{server.server_port}/"
    server.shutdown()


@pytest.fixture
def user(page, address):
    from page_user import User  # which skips the test without Playwright

    return User(page, address)
