"""Reading a trace, and opening it in Playwright's viewer."""

import contextlib
import json
import subprocess
import sys
import zipfile

import psutil
from playwright.sync_api import sync_playwright
from rig.processes import family_of
from rig.webdriver import free_port

from optics.drivers.playwright.browsers import system_browser


class Trace:
    def __init__(self, path):
        with zipfile.ZipFile(path) as archive:
            self.files = {name: archive.read(name) for name in archive.namelist()}
        self.text = "\n".join(data.decode(errors="replace") for data in self.files.values())
        self.events = [json.loads(line) for line in self.files["trace.trace"].splitlines()]
        self.requests = [json.loads(line)["snapshot"] for line in self.files["trace.network"].splitlines()]

    def of_type(self, kind):
        return [event for event in self.events if event["type"] == kind]

    @property
    def titles(self):
        return [event["title"] for event in self.of_type("before")]

    @property
    def errors(self):
        return [event["error"]["message"] for event in self.of_type("after") if event["error"]]

    @property
    def addresses_shown(self):
        """The page's address after each step."""
        snapshots = [event["snapshot"] for event in self.of_type("frame-snapshot")]
        return [each["frameUrl"] for each in snapshots if each["isMainFrame"] and "after" in each["snapshotName"]]


@contextlib.contextmanager
def viewer_of(path):
    """The page of `playwright show-trace`."""
    port = free_port()
    command = [sys.executable, "-m", "playwright", "show-trace", "--host", "127.0.0.1", "--port", str(port), path]
    server = subprocess.Popen(command, cwd=path.parent, stdout=subprocess.PIPE, text=True)
    with server, sync_playwright() as playwright:
        try:
            assert any("Listening" in line for line in server.stdout)
            page = playwright.chromium.launch(executable_path=system_browser()).new_page()
            page.goto(f"http://127.0.0.1:{port}")
            yield page
        finally:
            for process in family_of(server):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            server.kill()
