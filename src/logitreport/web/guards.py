"""Keep other web sites in the same browser from using the server."""

from flask import Response, request
from werkzeug.exceptions import Forbidden

_PAGE = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; frame-src 'self'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)
_REPORT = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src "
    "data:; frame-ancestors 'self'"
)


def refuse_strangers() -> None:
    """A foreign Host is a DNS-rebinding attack; a foreign Origin or fetch site is another page's request."""
    host, port = request.headers.get("Host", ""), request.environ["SERVER_PORT"]
    own = {f"{name}:{port}" for name in ("127.0.0.1", "localhost")} | (
        {"127.0.0.1", "localhost"} if port == "80" else set()
    )
    opening = request.method == "GET" and request.path == "/" and request.headers.get("Sec-Fetch-Mode") == "navigate"
    foreign = request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin") and not opening
    if host not in own or foreign or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
        raise Forbidden("This server answers only its own page, on this computer.")


def protect(response: Response) -> Response:
    response.headers.update(
        {
            "Content-Security-Policy": _REPORT if request.path.startswith("/runs/") else _PAGE,
            "Cache-Control": "no-store",  # so that no patient data reaches the browser's disk cache
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "same-origin",
        }
    )
    return response
