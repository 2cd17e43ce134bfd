"""The preview's HTTP server, on this computer only: it serves the page, the status and the frames."""

from __future__ import annotations

import errno
import json
import math
import socketserver
import sys
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from importlib.resources import files
from typing import Any
from urllib.parse import parse_qsl

from animc import limits
from animc.diagnostics import InputError
from animc.preview.session import PreviewSession

_LOOPBACK = "127.0.0.1"
_PAGE = {
    "/": ("index.html", "text/html"),
    "/page.css": ("page.css", "text/css"),
    "/page.js": ("page.js", "text/javascript"),
    "/sliders.js": ("sliders.js", "text/javascript"),
    "/inspector.js": ("inspector.js", "text/javascript"),
}
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; frame-ancestors 'none'",
}
_STATUS_WAIT_SECONDS = 1.0  # Short, as all tabs share the browser's six connections.
_MOST_BODY_BYTES = 100_000


class PreviewServer(socketserver.ThreadingTCPServer):
    """Not an HTTPServer, which looks up the machine's name on the network as it starts."""

    daemon_threads = True
    request_queue_size = 32
    allow_reuse_address = sys.platform != "win32"  # There it would let two programs share a port.

    def __init__(self, session: PreviewSession, port: int = 0) -> None:
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
            hint = "choose another --port, or leave it out to get a free one"
            raise InputError(f"cannot listen on port {port}: {cause}", hint=hint) from None
        self.session, port = session, self.server_address[1]
        self.url = f"http://{_LOOPBACK}:{port}/"
        self.hosts = {name if port == 80 else f"{name}:{port}" for name in (_LOOPBACK, "localhost")}

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # which is only a closed tab
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    server: PreviewServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def parse_request(self) -> bool:
        """Refuses requests that another site makes a browser send, DNS rebinding included."""
        if not super().parse_request():
            return False
        hosts = self.headers.get_all("Host", [])
        known = len(hosts) == 1 and hosts[0].lower() in self.server.hosts
        own = known and self.headers.get("Origin") in (None, f"http://{hosts[0].lower()}")
        if own and (self.path == "/" or self.headers.get("Sec-Fetch-Site") in (None, "same-origin", "none")):
            return True
        self.send_error(HTTPStatus.FORBIDDEN, explain=f"The preview is at {self.server.url}")
        return False

    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        given = dict(parse_qsl(query))
        try:
            if path in _PAGE:
                name, media = _PAGE[path]
                self._send(f"{media}; charset=utf-8", (files(__package__) / "page" / name).read_bytes())
            elif path == "/status":
                known = int(given["after"]) if "after" in given else None
                self._send("application/json", _json(self.server.session.status(known, _STATUS_WAIT_SECONDS)))
            elif path == "/frame":
                self._send_frame(int(given["number"]), int(given["width"]))
            else:
                self.send_error(HTTPStatus.NOT_FOUND)
        except (KeyError, ValueError):
            self.send_error(HTTPStatus.BAD_REQUEST)

    def _send_frame(self, number: int, width: int) -> None:
        """A line of JSON, then bare RGBA pixels: on one computer, packing them takes longer than sending."""
        if not (0 <= number <= limits.FRAMES and 0 < width <= limits.SIDE_PX):
            self.send_error(HTTPStatus.BAD_REQUEST)
        elif frame := self.server.session.frame(number, width):
            self._send("application/octet-stream", _json(frame.info) + b"\n", frame.pixels)
        else:
            self.send_error(HTTPStatus.CONFLICT, explain="The scene has not loaded.")

    def do_POST(self) -> None:
        if self.path != "/sliders":
            self.send_error(HTTPStatus.NOT_FOUND)
            return
        try:
            self.server.session.slide(self._numbers())
        except (KeyError, ValueError, RecursionError):
            self.send_error(
                HTTPStatus.BAD_REQUEST, explain="Send a JSON object with a number for each slider."
            )
        else:
            self._send("application/json", b"{}")

    def _numbers(self) -> dict[str, float]:
        length = int(self.headers.get("Content-Length", ""))
        if not (0 < length <= _MOST_BODY_BYTES and self.headers.get_content_type() == "application/json"):
            raise ValueError
        values = json.loads(self.rfile.read(length), parse_int=float)
        if isinstance(values, dict) and all(type(v) is float and math.isfinite(v) for v in values.values()):
            return values
        raise ValueError

    def _send(self, media: str, *parts: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        length = str(sum(map(len, parts)))
        for name, value in {"Content-Type": media, "Content-Length": length, **_HEADERS}.items():
            self.send_header(name, value)
        self.end_headers()
        for part in parts:
            self.wfile.write(part)

    def log_message(self, format: str, *args: Any) -> None:
        """The terminal stays quiet."""


def _json(content: object) -> bytes:
    return json.dumps(content).encode("ascii")
