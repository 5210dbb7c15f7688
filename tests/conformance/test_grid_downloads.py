"""Downloads on a remote server. A stand-in adds the two commands of Selenium Grid to a real chromedriver."""

import base64
import contextlib
import io
import json
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import yaml
from rig import webdriver
from rig.files import FileServer


class _Command(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, answer = (200, self._files(body)) if self.path.endswith("/se/files") else self._forward(body)
        written = json.dumps({"value": answer}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(written)))
        self.end_headers()
        self.wfile.write(written)

    do_GET = do_DELETE = do_POST

    def _forward(self, body):
        reply = self.server.driver.request(self.command, self.path, content=body)
        answer = reply.json()["value"]
        if self.path == "/session" and b"se:downloadsEnabled" in body:
            answer["capabilities"]["se:downloadsEnabled"] = True
        return reply.status_code, answer

    def _files(self, body):
        folder = self.server.folder
        if self.command == "GET":
            return {"names": [path.name for path in folder.iterdir()]}
        name, packed = json.loads(body)["name"], io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.write(folder / name, name)
        return {"filename": name, "contents": base64.b64encode(packed.getvalue()).decode()}

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def grid(folder):
    with (
        webdriver.chromedriver(folder.parent) as chrome,
        httpx.Client(base_url=chrome.url, timeout=120, trust_env=False) as client,
        ThreadingHTTPServer(("127.0.0.1", 0), _Command) as server,
    ):
        server.driver, server.folder = client, folder
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_grid_gives_its_downloads_only_when_it_manages_them(project, site, tmp_path):
    folder = tmp_path / "node"
    folder.mkdir()
    chrome = webdriver.HEADLESS_CHROME | {"prefs": {"download.default_directory": str(folder)}}
    plain = {"goog:chromeOptions": chrome}
    with grid(folder) as url, FileServer() as files:
        configurations = {"managed": {"se:downloadsEnabled": True}, "unmanaged": {}}
        config = {"driver_sources": [{"selenium": {"url": url, "capabilities": plain}}]}
        project.write("config.yaml", yaml.safe_dump(config | {"configurations": configurations}))
        old, new = f"{files.url}/old.csv?pause=1&text=Old", f"{files.url}/new.csv?pause=0.5"
        page = site.show(f"<a href={old}>Old</a> <a href={new}>Export</a>")
        steps = ["Press Element | Old", "Download File | Export | store_as=file", "Assert File | ${file} | Kettle,42"]
        project.write_tests({"Export": [f"Launch App | {page}", *steps]})
        project.execute(exits=1)
    managed, unmanaged = project.results["tests"]
    assert managed["error"] is None
    assert (unmanaged["error"]["code"], "se:downloadsEnabled" in unmanaged["error"]["message"]) == ("E0105", True)
    assert site.events.count("pressed Export") == 1
