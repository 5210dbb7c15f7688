"""A person at the window of `optics record`, with the browser's real mouse and keyboard events."""

import contextlib
import csv
import json
import signal

import httpx
import yaml
from rig.processes import wait_for
from rig.project import Outcome
from rig.webdriver import free_port
from websockets.sync.client import connect

from optics.locator import PLACE_KINDS, Kind, parse_locator

PATIENCE = 120


def open_to_person(project):
    """Let the project's browser run with no display, and take input on a port. Gives that port."""
    port = free_port()
    config = yaml.safe_load((project.folder / "config.yaml").read_text(encoding="utf-8"))
    capabilities = config["driver_sources"][0]["playwright"].setdefault("capabilities", {})
    capabilities["args"] = ["--headless=new", "--disable-gpu", f"--remote-debugging-port={port}"]
    project.write("config.yaml", yaml.safe_dump(config))
    return port


def saved_modules(project):
    """Each module's steps, as `Keyword | first | second`."""
    modules = {}
    with (project.folder / "modules.csv").open(encoding="utf-8", newline="") as file:
        for name, *cells in list(csv.reader(file))[1:]:
            modules.setdefault(name, []).append(" | ".join(filter(None, cells)))
    return modules


def _has_loaded(port):
    """Whether each tab has loaded with its frames, asked without attaching to them."""
    question = {"id": 1, "method": "Runtime.evaluate", "params": {"expression": "document.readyState"}}
    for target in httpx.get(f"http://127.0.0.1:{port}/json", timeout=PATIENCE, trust_env=False).json():
        if target["type"] == "page":
            with connect(target["webSocketDebuggerUrl"], proxy=None) as tab:
                tab.send(json.dumps(question))
                answer = json.loads(tab.recv(PATIENCE))
            if "error" in answer or answer["result"]["result"].get("value") != "complete":
                return False
    return True


class Person:
    def __init__(self, playwright, project, *arguments, process=None, port=None):
        """`process` is a recording that has been started already, with its browser on `port`."""
        self._port = port or open_to_person(project)
        self._log = project.folder.parent / f"record-{self._port}.log"
        self.process = process
        if process is None:
            with self._log.open("w") as log:
                self.process = project.start("record", *arguments, stdout=log, stderr=log)
            wait_for(lambda: "Recording." in self.printed or self.process.poll() is not None)
            assert self.process.poll() is None, self.printed
        # If a second Playwright attaches while another site's frame loads, the recorder may never hear from that frame.
        wait_for(lambda: _has_loaded(self._port))
        self.browser = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{self._port}")
        self.context = self.browser.contexts[0]
        self.context.set_default_timeout(PATIENCE * 250)
        self.page = self.context.pages[-1]

    @property
    def printed(self):
        return self._log.read_text(encoding="utf-8")

    # The app

    def click(self, element, delay=40, **options):
        """A text stands for the last thing on the screen that says just that."""
        if isinstance(element, str):
            element = self.page.get_by_text(element, exact=True).locator("visible=true").last
        element.click(delay=delay, **options)
        self.pause()

    def press(self, role, name):
        self.click(self.page.get_by_role(role, name=name, exact=True).last)

    def type(self, text, into=None):
        if isinstance(into, str):
            into = self.page.get_by_label(into, exact=True).locator("visible=true").last
        if into:
            self.click(into)
        self.page.keyboard.type(text, delay=15)
        self.pause()

    def key(self, *keys):
        for key in keys:
            self.page.keyboard.press(key, delay=20)
            self.pause()

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*start)
        mouse.down()
        mouse.move(start[0] + 8, start[1] + 2, steps=3)
        mouse.move(*end, steps=12)
        self.pause()
        mouse.up()
        self.pause()

    def pause(self):
        """The time that a person takes to see what an input has done."""
        if not self.page.is_closed():
            self.page.wait_for_load_state()
            self.page.wait_for_timeout(250)

    # The bar, which is in a closed shadow root that only the browser's own tools see into

    def _in_layer(self, function, *arguments):
        session = self.context.new_cdp_session(self.page)
        try:
            found = session.send("Runtime.evaluate", {"expression": "document.querySelector('optics-layer')"})["result"]
            if "objectId" not in found:
                return None
            host = session.send("DOM.describeNode", {"objectId": found["objectId"], "pierce": True})["node"]
            root = session.send("DOM.resolveNode", {"backendNodeId": host["shadowRoots"][0]["backendNodeId"]})["object"]
            call = {"objectId": root["objectId"], "functionDeclaration": function, "returnByValue": True}
            answer = session.send(
                "Runtime.callFunctionOn", call | {"arguments": [{"value": each} for each in arguments]}
            )
            return answer["result"].get("value")
        finally:
            session.detach()

    @property
    def bar_text(self):
        read = """function () {
          return [...this.querySelectorAll('.bar, dialog[open]')].map((each) => each.innerText).join(' ');
        }"""
        return self._in_layer(read) or ""

    def see(self, words):
        wait_for(lambda: words in self.bar_text, lambda: f"{self.bar_text}\n{self.printed}")

    def use_bar(self, label):
        centre_of_button = """function (label) {
          const buttons = [...(this.querySelector('dialog[open]') || this).querySelectorAll('button')];
          const button = buttons.find((each) => each.checkVisibility() && each.textContent === label);
          const box = button?.getBoundingClientRect();
          return box && [box.x + box.width / 2, box.y + box.height / 2];
        }"""
        wait_for(lambda: self._in_layer(centre_of_button, label), lambda: self.bar_text)
        self.page.mouse.click(*self._in_layer(centre_of_button, label))

    def check(self, element):
        if isinstance(element, str):
            element = self.page.get_by_text(element).locator("visible=true").last
        element.scroll_into_view_if_needed()
        self.use_bar("Add check")
        self.see("Click what the test should check")
        self.page.mouse.click(*centre(element))
        wait_for(lambda: "Click what" not in self.bar_text)

    def answer(self, title, name, button):
        self.see(title)
        self.page.keyboard.type(name)
        self.use_bar(button)

    def new_module(self, name):
        self.use_bar("New module")
        self.answer("Start a new module", name, "Start a new module")
        self.see(f"the module '{name}'")

    def save(self, name="", button="Save", exits=0):
        self.use_bar("Save")
        self.answer("Save the test", name, button)
        return self.outcome(exits)

    def follow_replay(self, words):
        """Go to the window in which a replay has stopped."""

        def has_stopped():
            self.page = self.context.pages[-1] if self.context.pages else self.page
            with contextlib.suppress(Exception):
                return words in self.bar_text
            # Only a call lets Playwright hear of the new window.
            self.browser.new_browser_cdp_session().detach()
            return False

        wait_for(has_stopped, lambda: self.printed)

    # The end

    def interrupt(self, exits=0):
        self.process.send_signal(signal.SIGINT)
        return self.outcome(exits)

    def outcome(self, exits=0):
        wait_for(self._has_ended, lambda: self.printed)
        assert (self.process.returncode, "Traceback" in self.printed) == (exits, False), self.printed
        return Outcome(exits, self.printed, "")

    def _has_ended(self):
        # A new window waits for every connected Playwright, which answers only during a call.
        with contextlib.suppress(Exception):
            self.browser.new_browser_cdp_session().detach()
        return self.process.poll() is not None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(Exception):
            self.browser.close()
        if self.process.poll() is None:
            self.process.terminate()
            self.process.wait(PATIENCE)


def centre(element, across=0.5):
    box = element.bounding_box()
    return box["x"] + box["width"] * across, box["y"] + box["height"] / 2


def locators_in(modules):
    """The element of each step that has one."""
    steps = (step.split(" | ") for steps in modules.values() for step in steps)
    without_element = (
        "Launch",
        "Press Keycode",
        "Switch Tab",
        "Answer",
        "Assert Url",
        "Read Data",
        "Go Back",
        "Reload",
    )
    return [cells[1] for cells in steps if not cells[0].startswith(without_element)]


def is_in_plain_words(locator):
    """Words, or words inside a scope. A box with no name may be `role=checkbox` in its row."""
    parts = parse_locator(locator).every_part
    return all(part.kind in (Kind.TEXT, *PLACE_KINDS) or (part.kind is Kind.ROLE and not part.value) for part in parts)
