"""A reverse proxy that reports writes and adds a script to pages. It passes WebSockets and event streams."""

import http.client
import re
import socket
import threading
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, Protocol
from urllib.parse import parse_qsl, urlsplit

from websockets.frames import Opcode
from websockets.protocol import Protocol as WebSocketProtocol
from websockets.protocol import Side

from benchmarks.upgrades.writes import Write

OWN_PATH = "/__bench/"
# A release may name fonts or scripts on other hosts. This keeps the browser from asking for them.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
# With no compression and no validators, every page comes whole and can be changed.
_NOT_FORWARDED = {"connection", "accept-encoding", "if-none-match", "if-modified-since", "sec-websocket-extensions"}
_NOT_RETURNED = {"connection", "keep-alive", "content-length", "transfer-encoding", "content-security-policy"}
_PAGE_START = re.compile(rb"<head(\s[^>]*)?>", re.IGNORECASE)


class Owner(Protocol):
    @property
    def app_port(self) -> int: ...

    @property
    def script(self) -> str: ...

    def wrote(self, write: Write) -> None: ...

    def told(self, subject: str, values: dict[str, str]) -> None: ...


class Proxy(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, owner: Owner, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.owner = owner
        threading.Thread(target=self.serve_forever, daemon=True).start()


class _Handler(BaseHTTPRequestHandler):
    server: Proxy
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        # Browsers hang up, and apps are stopped, in the middle of requests.
        with suppress(OSError, http.client.HTTPException):
            super().handle()

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _serve(self) -> None:
        address = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if address.path.startswith(OWN_PATH):
            self.server.owner.told(address.path.removeprefix(OWN_PATH), dict(parse_qsl(address.query)))
            self.send_response(204)
            self.send_header("Cache-Control", "no-store")
            self.end_headers()
        elif self.headers.get("Upgrade", "").lower() == "websocket":
            self._tunnel(address.path)
        else:
            if self.command not in ("GET", "HEAD", "OPTIONS"):
                kind = self.headers.get("Content-Type", "")
                self.server.owner.wrote(Write(self.command, address.path, address.query, kind, body))
            self._forward(body)

    do_GET = do_HEAD = do_OPTIONS = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def _forwarded_headers(self) -> dict[str, str]:
        return {name: value for name, value in self.headers.items() if name.lower() not in _NOT_FORWARDED}

    def _forward(self, body: bytes) -> None:
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.owner.app_port)) as app:
            app.request(self.command, self.path, body or None, self._forwarded_headers())
            answer = app.getresponse()
            self.send_response_only(answer.status, answer.reason)
            for name, value in answer.getheaders():
                if name.lower() not in _NOT_RETURNED:
                    self.send_header(name, value)
            self.send_header("Content-Security-Policy", _POLICY)
            if "text/html" in answer.getheader("Content-Type", ""):
                self._send_whole(self._with_script(answer.read()))
            elif answer.length is None:
                self._send_stream(answer)
            else:
                self._send_whole(answer.read())

    def _with_script(self, page: bytes) -> bytes:
        script = f"<script>document.currentScript.remove();{self.server.owner.script}</script>".encode()
        return _PAGE_START.sub(lambda head: head[0] + script, page, count=1)

    def _send_whole(self, body: bytes) -> None:
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def _send_stream(self, answer: http.client.HTTPResponse) -> None:
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        while chunk := answer.read1():
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def _tunnel(self, path: str) -> None:
        self.close_connection = True
        headers = {**self._forwarded_headers(), "Connection": "Upgrade"}
        lines = [self.requestline, *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        with socket.create_connection(("127.0.0.1", self.server.owner.app_port)) as app:
            app.sendall("\r\n".join(lines).encode("latin-1"))
            threading.Thread(target=_copy, args=(app, self.connection), daemon=True).start()
            reader = WebSocketProtocol(Side.SERVER, max_size=None)
            while data := self.connection.recv(65536):
                app.sendall(data)
                reader.receive_data(data)
                for frame in reader.events_received():
                    if frame.opcode is Opcode.TEXT:
                        self.server.owner.wrote(Write("WS", path, body=bytes(frame.data)))
            app.shutdown(socket.SHUT_RDWR)


def _copy(source: socket.socket, target: socket.socket) -> None:
    with suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_RDWR)
