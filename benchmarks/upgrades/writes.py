"""Telling one write from another."""

import json
import re
from dataclasses import dataclass
from email import message_from_bytes
from typing import Any
from urllib.parse import parse_qsl

_TOKEN = re.compile("csrf|xsrf", re.IGNORECASE)


@dataclass(frozen=True)
class Write:
    """A request other than GET, HEAD or OPTIONS, or a text message that the page sent on a WebSocket (`WS`)."""

    method: str
    path: str
    query: str = ""
    content_type: str = ""
    body: bytes = b""

    def fields(self) -> Any:
        """The body as data, whether it is JSON or a form. A form loses its tokens against forgery."""
        text = self.body.decode(errors="replace")
        if "multipart" in self.content_type:
            return _form(self._parts())
        if "urlencoded" in self.content_type:
            return _form(parse_qsl(text, keep_blank_values=True))
        try:
            return json.loads(text)
        except ValueError:
            return text

    def _parts(self) -> list[tuple[str, str]]:
        message = message_from_bytes(f"Content-Type: {self.content_type}\r\n\r\n".encode() + self.body)
        parts = [part for part in message.walk() if not part.is_multipart()]
        return [(str(part.get_param("name", header="content-disposition")), str(part.get_payload())) for part in parts]


def whole_request(write: Write) -> str | None:
    """The method, the path and the whole body. A pair whose writes hold random ids or times gives its own rule."""
    if write.method == "WS":
        return None
    return f"{write.method} {write.path} {json.dumps(write.fields(), sort_keys=True)}"


def _form(pairs: list[tuple[str, str]]) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for name, value in pairs:
        if not _TOKEN.search(name):
            fields.setdefault(name, []).append(value)
    return fields
