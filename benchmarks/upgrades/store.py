"""The backend of the component libraries' apps: static files, and JSON records. Run with FOLDER SEED PORT.

GET and POST /api/KIND; GET, PUT, PATCH and DELETE /api/KIND/ID; POST /api/KIND/ID/ACTION, which is a PATCH.
/api/v2/ is the same as /api/, for a release that moves a path. POST /reset brings the seed back.
"""

import json
import re
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, ClassVar

_RECORDS = re.compile(r"/api(?:/v\d+)?/([\w-]+)(?:/(\d+))?")


class Handler(SimpleHTTPRequestHandler):
    seed: ClassVar[str]
    data: ClassVar[dict[str, list[dict[str, Any]]]]

    def do_GET(self) -> None:
        if _RECORDS.match(self.path):
            self._serve()
        else:
            super().do_GET()

    def _serve(self) -> None:
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        answer = self._answer(body)
        self.send_response(404 if answer is None else 200)
        content = json.dumps(answer).encode()
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def _answer(self, body: dict[str, Any]) -> Any:
        if self.path == "/reset":
            Handler.data = json.loads(self.seed)
            return {}
        if not (address := _RECORDS.match(self.path)):
            return None
        records = self.data.setdefault(address[1], [])
        if address[2]:
            return self._answer_for_one(records, int(address[2]), body)
        if self.command != "POST":
            return records
        records.append({**body, "id": max((record["id"] for record in records), default=0) + 1})
        return records[-1]

    def _answer_for_one(self, records: list[dict[str, Any]], number: int, body: dict[str, Any]) -> Any:
        record = next((record for record in records if record["id"] == number), None)
        if record and self.command == "DELETE":
            records.remove(record)
        elif record:
            record.update(body)
        return record


if __name__ == "__main__":
    folder, seed, port = sys.argv[1:]
    Handler.seed = Path(seed).read_text(encoding="utf-8")
    Handler.data = json.loads(Handler.seed)
    ThreadingHTTPServer.request_queue_size = 128
    ThreadingHTTPServer(("127.0.0.1", int(port)), partial(Handler, directory=folder)).serve_forever()
