"""Who may talk to the server at all."""

import contextlib
import secrets
from http import HTTPStatus
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from optics.errors import Code
from optics.hosts import is_loopback
from optics.server.replies import RequestError

# A probe and a browser's address bar cannot send a token, and these tell nothing of the host.
_OPEN_PATHS = ("/health", "/docs", "/openapi.json")


class AuthMiddleware:
    def __init__(self, app: ASGIApp, token: str | None, *, on_loopback: bool) -> None:
        self._app, self._token, self._on_loopback = app, token, on_loopback

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or not (objection := self._objection(scope)):
            await self._app(scope, receive, send)
            return
        status, message = objection
        challenge = {"WWW-Authenticate": "Bearer"} if status is HTTPStatus.UNAUTHORIZED else None
        body = RequestError.saying(Code.BAD_PARAMETER, message, status).body
        await JSONResponse(body, status, challenge)(scope, receive, send)

    def _objection(self, scope: Scope) -> tuple[HTTPStatus, str] | None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        # A web page can point its own name at loopback. Elsewhere the name is unknown to us, and the token guards.
        if self._on_loopback and not _names_loopback(host):
            return HTTPStatus.FORBIDDEN, "the Host header is not this server's. Use 127.0.0.1 or localhost."
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            return HTTPStatus.FORBIDDEN, "a web page of another origin may not use this server."
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and scope["path"] not in _OPEN_PATHS:
            is_right = secrets.compare_digest(given.strip().encode("latin-1"), self._token.encode())
            if not is_right or scheme.lower() != "bearer":
                return HTTPStatus.UNAUTHORIZED, "the token is missing or wrong. Send Authorization: Bearer TOKEN."
        return None


def _names_loopback(host: str) -> bool:
    with contextlib.suppress(ValueError):
        return "@" not in host and "/" not in host and is_loopback(urlsplit(f"//{host}").hostname or "")
    return False
