"""The checks of every HTTP request: its Host and Origin headers, and its bearer token."""

import contextlib
import secrets
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from optics.errors import Code
from optics.hosts import is_loopback
from optics.server.replies import RequestError

# Paths that need no token. A health probe or an address bar cannot send a token, and these paths reveal nothing about
# the host.
_OPEN_PATHS = ("/health", "/docs", "/openapi.json")


class _AccessDenial(NamedTuple):
    status: HTTPStatus
    message: str


class AuthMiddleware:
    def __init__(self, app: ASGIApp, token: str | None, *, on_loopback: bool) -> None:
        self._app = app
        self._token = token
        self._on_loopback = on_loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        denial = self._check(scope)
        if denial is None:
            await self._app(scope, receive, send)
            return
        headers = None
        if denial.status is HTTPStatus.UNAUTHORIZED:
            headers = {"WWW-Authenticate": "Bearer"}
        body = RequestError.with_message(Code.BAD_PARAMETER, denial.message, denial.status).body
        await JSONResponse(body, denial.status, headers)(scope, receive, send)

    def _check(self, scope: Scope) -> _AccessDenial | None:
        if scope["type"] == "lifespan":
            return None
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        origin = headers.get("origin")
        # Against DNS rebinding: a web page can point its own name at loopback.
        # On any other address we do not know our own name, and the token protects the server.
        if self._on_loopback and not _names_loopback(host):
            message = "the Host header is not this server's. Use 127.0.0.1 or localhost."
            return _AccessDenial(HTTPStatus.FORBIDDEN, message)
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return _AccessDenial(HTTPStatus.FORBIDDEN, "a web page of another origin may not use this server.")
        if self._token and scope["path"] not in _OPEN_PATHS and not _has_token(headers, self._token):
            message = "the token is missing or wrong. Send Authorization: Bearer TOKEN."
            return _AccessDenial(HTTPStatus.UNAUTHORIZED, message)
        return None


def _has_token(headers: Headers, token: str) -> bool:
    scheme, _, given = headers.get("authorization", "").partition(" ")
    is_right = secrets.compare_digest(given.strip().encode("latin-1"), token.encode())
    return is_right and scheme.lower() == "bearer"


def _names_loopback(host: str) -> bool:
    if "@" in host or "/" in host:
        return False
    with contextlib.suppress(ValueError):
        return is_loopback(urlsplit(f"//{host}").hostname or "")
    return False
