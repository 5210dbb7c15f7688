"""The viewer's `resource-snapshot` events, which are HAR entries. It also takes a page's assets from them."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import parse_qsl

from optics.drivers.tracing import Exchange
from optics.secrets import MASK
from optics.traces.bodies import outline_of, read_body
from optics.traces.masking import TraceMasker
from optics.traces.resources import TraceResources
from optics.traces.timeline import Timeline

# Any other header shows only its name.
_PLAIN_HEADERS = frozenset(
    {"accept", "accept-encoding", "accept-language", "user-agent", "content-type", "content-length", "content-encoding"}
    | {"cache-control", "date", "expires", "last-modified", "retry-after", "server", "vary", "allow"}
    | {"access-control-allow-methods", "access-control-allow-headers", "access-control-allow-credentials"}
)
_ADDRESS_HEADERS = frozenset({"location", "referer", "origin", "host", "access-control-allow-origin"})


class RequestWriter:
    """It is used after the pages have been written, when it is known which assets they need."""

    def __init__(self, timeline: Timeline, masker: TraceMasker, resources: TraceResources) -> None:
        self._timeline = timeline
        self._masker = masker
        self._resources = resources

    def events(self, inherited: set[str]) -> Iterator[dict[str, Any]]:
        for exchange in self._exchanges(inherited):
            yield {"type": "resource-snapshot", "snapshot": self._entry(exchange)}

    def _exchanges(self, inherited: set[str]) -> Iterator[Exchange]:
        """Yield the test's requests, and one for each asset that a page had from before, or through a redirect."""
        used = self._resources.used
        loaded = set()
        for exchange in self._timeline.log.exchanges:
            # The viewer would serve a redirect in the asset's place.
            if not (exchange.url in used and 300 <= exchange.status < 400):
                yield exchange
            if exchange.status == 200 and exchange.url not in inherited:
                loaded.add(exchange.url)
        began = self._timeline.began
        for url, asset in used.items():
            if url not in loaded:
                yield Exchange("GET", url, asset.kind, began, began, status=200)

    def _entry(self, exchange: Exchange) -> dict[str, Any]:
        milliseconds = (exchange.ended - exchange.began) * 1000 if exchange.ended else -1
        return {
            "pageref": exchange.tab,
            "startedDateTime": datetime.fromtimestamp(exchange.began, UTC).isoformat(),
            "time": milliseconds,
            "request": self._request(exchange),
            "response": self._response(exchange),
            "timings": {"send": -1, "wait": milliseconds, "receive": -1},
            "_monotonicTime": exchange.began * 1000,
            "_resourceType": exchange.kind,
        }

    def _request(self, exchange: Exchange) -> dict[str, Any]:
        if exchange.url in self._resources.used:
            url = self._resources.address(exchange.url)
        else:
            url = self._address(exchange.url, exchange)
        query = parse_qsl(url.partition("?")[2], keep_blank_values=True)
        request: dict[str, Any] = {
            "method": exchange.method,
            "url": url,
            "headers": self._headers(exchange.request_headers, exchange),
            "cookies": [],
            "queryString": [{"name": name, "value": value} for name, value in query],
            "bodySize": len(exchange.request_body),
        }
        if body := read_body(exchange.request_headers, exchange.request_body):
            outline = outline_of(body, self._masker)
            request["postData"] = {"mimeType": "application/json", "text": json.dumps(outline), "params": []}
        return request

    def _response(self, exchange: Exchange) -> dict[str, Any]:
        headers = self._headers(exchange.response_headers, exchange)
        content_type = next((header["value"] for header in headers if header["name"] == "content-type"), "x-unknown")
        content: dict[str, Any] = {"size": -1, "mimeType": content_type}
        asset = self._resources.used.get(exchange.url)
        if asset and exchange.status == 200:
            content = self._content(asset.content_type, asset.body)
        elif body := read_body(exchange.response_headers, exchange.response_body):
            outline = outline_of(body, self._masker, is_error=exchange.status >= 400)
            content = self._content("application/json", json.dumps(outline).encode())
        return {
            "status": exchange.status,
            "statusText": "",
            "headers": headers,
            "cookies": [],
            "content": content,
            "bodySize": content["size"],
            "_failureText": exchange.failure and self._masker.text(exchange.failure),
        }

    def _content(self, content_type: str, body: bytes) -> dict[str, Any]:
        return {"size": len(body), "mimeType": content_type, "_sha1": self._resources.add_file(body)}

    def _headers(self, headers: Mapping[str, str], exchange: Exchange) -> list[dict[str, str]]:
        return [
            {"name": self._masker.text(name), "value": self._header(name, value, exchange)}
            for name, value in headers.items()
            # HTTP/2 has headers such as `:path`, which the viewer cannot serve.
            if not name.startswith(":")
        ]

    def _header(self, name: str, value: str, exchange: Exchange) -> str:
        if name in _ADDRESS_HEADERS:
            return self._address(value, exchange)
        if name in _PLAIN_HEADERS:
            return self._masker.text(value).replace("\n", ", ")
        return MASK

    def _address(self, url: str, exchange: Exchange) -> str:
        if self._timeline.was_typing_secret(exchange.began):
            return self._masker.address_while_typing(url)
        return self._masker.address(url)


def addresses_of(exchange: Exchange) -> Iterator[str]:
    yield exchange.url
    for headers in (exchange.request_headers, exchange.response_headers):
        yield from (value for name, value in headers.items() if name in _ADDRESS_HEADERS)
