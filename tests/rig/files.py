"""A server on loopback that answers with files, in all the ways that a download can go."""

import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, quote, urlsplit

LEDGER = "item,count,price\nKettle,42,7\nToaster,3,19.50\n"


def pdf(text):
    content = f"BT /F1 12 Tf 20 50 Td ({text}) Tj ET"
    font = "<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 100]/Contents 4 0 R/Resources{font}>>",
        f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
    ]
    body, table = "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
    for number, part in enumerate(parts, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{part}\nendobj\n"
    return f"{body}{table}trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n".encode()


class FileServer:
    """Any path is a file of that name, or of `?name=`. `/page` is a page whose body is `?text=`.

    It also takes `?text=`, `?status=`, `?delay=SECONDS` before the answer, `?pause=SECONDS` halfway, and `?cut=yes`.
    """

    def __init__(self):
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Request)
        self._server.requests = self.requests
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Request(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        address = urlsplit(self.path)
        asked = {name: values[0] for name, values in parse_qs(address.query, keep_blank_values=True).items()}
        self.server.requests.append(f"{self.command} {address.path}")
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        time.sleep(float(asked.get("delay", 0)))
        body = pdf(asked["text"]) if address.path.endswith(".pdf") else asked.get("text", LEDGER).encode()
        # A browser holds back the first kilobyte or so, to tell what kind of file it is.
        padding = b"Filler,0,0\n" * 2000 if {"pause", "cut"} & asked.keys() else b""
        self.send_response(int(asked.get("status", 200)))
        if address.path == "/page":
            self.send_header("Content-Type", "text/html; charset=utf-8")
        else:
            self.send_header("Content-Type", "application/pdf" if body.startswith(b"%PDF") else "text/csv")
            name = quote(asked.get("name", address.path[1:]), safe="")
            self.send_header("Content-Disposition", f"attachment; filename*=UTF-8''{name}")
        self.send_header("Content-Length", str(len(padding + body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(padding)
        time.sleep(float(asked.get("pause", 0)))
        if "cut" not in asked:
            self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass
