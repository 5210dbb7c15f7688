"""An app that keeps notes on its server, and pages for it that are honest or hopeful about a save."""

import html
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit

_PAGE = """<!doctype html><meta charset="utf-8"><title>Notes</title><h1>Notes</h1>
<label>Note <input id=note></label><p id=out role=status></p><ul id=list>{notes}</ul>
<script>
const post = (path, data) => fetch(path, {{method: 'POST', body: JSON.stringify(data)}});
const add = () => post('/notes' + location.search, {{text: note.value}});
const say = (text) => {{ out.textContent = text }};
const tellTruly = (reply) => say(reply.ok ? 'Saved' : 'Could not save');
</script>"""


def saving(does, label="Save"):
    return f"""<button onclick="{does}">{label}</button>"""


HONEST = saving("add().then(tellTruly)")
HOPEFUL = saving("add(); say('Saved')")


class Notes:
    """Each `?book=NAME` has its own notes, which its page lists. `writes` holds each POST, as `/notes?book=NAME`."""

    def __init__(self):
        self.pages, self.books, self.writes = {}, {}, []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Visit)
        self._server.app = self
        self._server.handle_error = lambda *_: None
        self.port = self._server.server_port
        self.url = f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def opening(self, book, body, *, keeps=False):
        """The step that opens this page. Unless it `keeps` them, the book forgets its notes."""
        self.pages[book] = body
        if keeps:
            self.books[book] = []
        return f"Launch App | {self.url}/?book={book}"

    def stop(self):
        self._server.shutdown()
        self._server.server_close()


class _Visit(BaseHTTPRequestHandler):
    def do_GET(self):
        app = self.server.app
        notes = "".join(f"<li>{html.escape(text)}</li>" for text in app.books.get(self._book, ()))
        self._answer(_PAGE.format(notes=notes) + app.pages.get(self._book, ""), "text/html")

    def do_POST(self):
        app, path = self.server.app, urlsplit(self.path).path
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        app.writes.append(f"{self.path} {body}" if path == "/graphql" else self.path)
        notes = app.books.get(self._book, [])
        if path == "/form":
            self._answer("<h1>Thank you</h1>", "text/html")
            return
        if path == "/notes":
            notes.append(json.loads(body)["text"])
        if path == "/once" and app.writes.count(self.path) > 1:
            self._answer("Taken", "text/plain")
            return
        if path == "/reset":
            notes.clear()
        self._answer('{"id": 1001}', "application/json")

    def do_OPTIONS(self):
        self._answer("", "text/plain")

    @property
    def _book(self):
        return parse_qs(urlsplit(self.path).query).get("book", [""])[0]

    def _answer(self, text, kind):
        self.send_response(200)
        self.send_header("Content-Type", f"{kind}; charset=utf-8")
        self.send_header("Content-Length", str(len(text.encode())))
        self.send_header("Access-Control-Allow-Origin", "*")
        self.send_header("Access-Control-Allow-Headers", "*")
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
