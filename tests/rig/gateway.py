"""Servers on loopback that ask for credentials: a site, with TLS if wanted, and a proxy."""

import base64
import contextlib
import select
import socket
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

import trustme


def basic(user, password):
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


@contextlib.contextmanager
def gateway(page, *, authorization=None, is_proxy=False, tls=False):
    """It shows the page at every address, and redirects one with `?to=`. `seen` has each request's headers."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), _Visit)
    server.page, server.authorization, server.is_proxy, server.seen = page, authorization, is_proxy, []
    server.handle_error = lambda *_: None
    server.url = f"http{'s' if tls else ''}://127.0.0.1:{server.server_port}"
    if tls:
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
        server.socket = context.wrap_socket(server.socket, server_side=True, do_handshake_on_connect=False)
    threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()


class _Visit(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.seen.append((self.path, {name.lower(): value for name, value in self.headers.items()}))
        given = self.headers.get("Proxy-Authorization" if server.is_proxy else "Authorization")
        if server.authorization and given != server.authorization:
            status, header = (407, "Proxy-Authenticate") if server.is_proxy else (401, "WWW-Authenticate")
            self._answer(status, "<h1>Locked</h1>", {header: 'Basic realm="staging"'})
        elif self.command == "CONNECT":
            self._tunnel()
        elif target := parse_qs(urlsplit(self.path).query).get("to"):
            self._answer(302, "", {"Location": target[0]})
        else:
            self._answer(200, server.page, {})

    do_CONNECT = do_GET

    def _tunnel(self):
        host, _, port = self.path.partition(":")
        # A browser also calls its maker.
        if host != "127.0.0.1":
            self._answer(403, "", {})
            return
        with socket.create_connection((host, int(port))) as server:
            self._answer(200, "", {})
            other_end = {server: self.connection, self.connection: server}
            while (ready := select.select(other_end, [], [], 30)[0]) and (data := ready[0].recv(65536)):
                other_end[ready[0]].sendall(data)

    def _answer(self, status, page, headers):
        self.send_response(status)
        for name, value in {"Content-Type": "text/html", "Content-Length": len(page.encode()), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_):
        pass
