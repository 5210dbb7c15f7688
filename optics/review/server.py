"""Serving the page on loopback, to the one browser that has its address."""

import errno
import hmac
import json
import os
import secrets
import socketserver
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from typing import Any

from optics.errors import Code, OpticsError
from optics.review.pages import ReviewPages, as_sentence
from optics.review.session import ReviewSession

_HOST = "127.0.0.1"
_LONGEST_BODY = 1000
_HTML = "text/html; charset=utf-8"
_HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}


class ReviewServer(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 64
    # On Windows this option would let another program take the same port.
    allow_reuse_address = os.name != "nt"

    def __init__(self, session: ReviewSession, port: int) -> None:
        self.session = session
        self.pages = ReviewPages(session)
        self.token = secrets.token_urlsafe(24)
        self.session_lock = threading.Lock()
        try:
            super().__init__((_HOST, port), _ReviewRequest)
        except OSError as error:
            cause = "is in use" if error.errno == errno.EADDRINUSE else f"cannot be used ({error.strerror})"
            fix = "Give --port another number, or leave it out for any free port."
            raise OpticsError(Code.BAD_PARAMETER, f"port {port} {cause}. {fix}") from None

    @property
    def url(self) -> str:
        return f"http://{_HOST}:{self.server_address[1]}/{self.token}/"

    def handle_error(self, request: Any, client_address: Any) -> None:
        # A browser drops a connection whenever it leaves the page.
        if not isinstance(sys.exception(), ConnectionError | TimeoutError):
            super().handle_error(request, client_address)


class _ReviewRequest(BaseHTTPRequestHandler):
    server: ReviewServer
    timeout = 30

    def do_GET(self) -> None:
        path = self._path_if_allowed()
        if path is None:
            return
        kind, _, name = path.partition("/")
        with self.server.session_lock:
            body, content_type = self._read(kind, name)
        if body is None:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such thing here now.")
        else:
            self._send(HTTPStatus.OK, body, content_type)

    def do_POST(self) -> None:
        path = self._path_if_allowed()
        if path is None:
            return
        length = self.headers.get("Content-Length", "")
        if self.headers.get("Origin") != f"http://{self.headers['Host']}":
            self._refuse(HTTPStatus.FORBIDDEN, "Only the review page may decide.")
        elif path != "decide" or not (length.isascii() and length.isdigit()) or float(length) > _LONGEST_BODY:
            self._refuse(HTTPStatus.BAD_REQUEST, "That is not a decision.")
        else:
            self._decide(ticket=self.rfile.read(int(length)).decode(errors="replace"))

    def log_message(self, format: str, *args: Any) -> None:
        """Nothing is logged, since every address holds the token."""

    def _read(self, kind: str, name: str) -> tuple[str | bytes | None, str]:
        session, pages = self.server.session, self.server.pages
        if kind == "pictures":
            return session.pictures.read(name), "image/png"
        if kind == "items":
            return pages.item(name), _HTML
        if kind == "listing":
            return pages.listing(session.listing()), _HTML
        return None if kind or name else pages.whole_page(), _HTML

    def _decide(self, ticket: str) -> None:
        session = self.server.session
        with self.server.session_lock:
            outcome = session.decide(ticket)
            listing = self.server.pages.listing(session.listing())
        reply = {"done": outcome.is_done, "lines": list(map(as_sentence, outcome.lines)), "listing": listing}
        self._send(HTTPStatus.OK, json.dumps(reply), "application/json")

    def _path_if_allowed(self) -> str | None:
        """The path after the token. None if the request has been refused."""
        port = self.server.server_address[1]
        # Another site can point its own name at this machine, and the browser then sends that name.
        hosts = [f"{name}{'' if port == 80 else f':{port}'}" for name in (_HOST, "localhost")]
        is_own_host = self.headers.get_all("Host") in [[host] for host in hosts]
        is_own_origin = self.headers.get("Origin") in (None, f"http://{self.headers.get('Host')}")
        token, slash, path = self.path.partition("?")[0].removeprefix("/").partition("/")
        has_token = hmac.compare_digest(token.encode(errors="replace"), self.server.token.encode())
        if is_own_host and is_own_origin and has_token and slash:
            return path
        self._refuse(HTTPStatus.FORBIDDEN, "Open the whole address that 'optics review' has printed in your terminal.")
        return None

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self._send(status, message, "text/plain; charset=utf-8")

    def _send(self, status: HTTPStatus, body: str | bytes, content_type: str) -> None:
        data = body.encode(errors="replace") if isinstance(body, str) else body
        self.send_response(status)
        own = {"Content-Type": content_type, "Content-Length": str(len(data))}
        for name, value in {**_HEADERS, **own, "Content-Security-Policy": self.server.pages.security_policy}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)
