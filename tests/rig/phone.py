"""The device behind the stand-in Appium driver. It shows page sources, and says what reached it."""

import base64
import copy
import io
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from xml.etree import ElementTree

from PIL import Image
from rig.phone_screens import APP

_ELEMENT = "element-6066-11e4-a52e-4f735466cecf"
_PRESSED_ON_IOS = ("Button", "Cell", "Switch", "TextField")
_DEPTH = "snapshotMaxDepth"
# From UiAutomator2's SnapshotMaxDepth and WebDriverAgent's FBConfiguration. XCTest fails on a tree beyond 62 levels.
_USUAL_DEPTHS, _ANDROID_DEPTHS, _DEEPEST_ON_IOS = {"android": 70, "ios": 50}, range(10, 501), 62
# UiAutomator2's NotificationListener keeps only the latest toast, for this long.
_TOAST_SECONDS = 3.5
_LONG_PRESS_MS, _BETWEEN_TAPS_MS = 500, range(40, 301)
# Each command's required and optional arguments, as the drivers' own method maps have them.
_MOBILE = {
    "android": {
        "activateApp": ("appId", ""),
        "deepLink": ("url", "package waitForLaunch"),
        "pressKey": ("keycode", "metastate flags isLongPress source"),
        "queryAppState": ("appId", ""),
        "shell": ("command", "args timeout includeStderr"),
        "startActivity": ("", "intent wait stop action uri component package"),
        "terminateApp": ("appId", "timeout"),
        "type": ("text", ""),
    },
    "ios": {
        "activateApp": ("bundleId", ""),
        "deepLink": ("url", "bundleId"),
        "listApps": ("", "applicationType returnAttributes"),
        "pressButton": ("name", "durationSeconds"),
        "queryAppState": ("bundleId", ""),
        "terminateApp": ("bundleId", ""),
    },
}


@dataclass
class DeviceError(Exception):
    name: str  # One of Appium's error classes.
    message: str = ""


@dataclass
class App:
    """`then` gives, by the start of an event, the next source or a function of the phone to call."""

    source: str
    then: dict = field(default_factory=dict)
    events: list = field(default_factory=list)
    reads: int = 0


class Phone:
    """A link `app://NAME` opens the app of that name."""

    def __init__(self, kit):
        self.kit, self.apps, self.sessions, self.ended = kit, {}, [], 0
        self.app, self.failure, self.web_view = App(""), None, None
        self.settings, self.overflows_at = {}, None
        self._root = self._focus = self._toast = None
        self._coming = iter(())
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Command)
        self._server.phone = self
        self._server.handle_error = lambda *_: None
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self._server.shutdown()
        self._server.server_close()

    def show(self, source):
        self._root, self._focus = ElementTree.fromstring(source), None

    def toast(self, text):
        self._toast = (text, time.monotonic())

    def show_in_turn(self, sources):
        """One for each reading of the source. The last stays."""
        self._coming = iter(sources)

    def put(self, words, text):
        """The app's own change to a field."""
        self._hold(next(each for each in self._root.iter() if _is_field(each) and _words(each) == words), text)

    def run(self, command, parameters):
        if self.failure and command not in ("createSession", "deleteSession"):
            raise self.failure
        return getattr(self, re.sub("([A-Z])", r"_\1", command).lower())(*parameters)

    def _tell(self, event):
        self.app.events.append(event)
        for start, outcome in self.app.then.items():
            if event.startswith(start):
                outcome(self) if callable(outcome) else self.show(outcome)

    def create_session(self, capabilities):
        if capabilities.get("udid") == "unplugged":
            raise DeviceError("SessionNotCreatedError", f"No device fits {json.dumps(capabilities)}")
        self.failure = None
        # UiAutomator2 reports its server's settings too, and XCUITest only those that were changed.
        self.settings = {_DEPTH: _USUAL_DEPTHS["android"]} if self.kit.name == "android" else {}
        self.sessions.append(capabilities)
        return {"deviceScreenSize": "1170x2532"} if self.kit.name == "android" else {}

    def delete_session(self):
        self.ended += 1

    def get_settings(self, *_):
        return self.settings

    def update_settings(self, settings, *_):
        assert self.kit.name == "ios" or settings[_DEPTH] in _ANDROID_DEPTHS, settings
        self.settings |= settings

    def get_page_source(self, *_):
        self.app.reads += 1
        if source := next(self._coming, None):
            self.show(source)
        root = copy.deepcopy(self._root)
        depth = _cut(root, self.settings.get(_DEPTH, _USUAL_DEPTHS[self.kit.name]))
        if self.kit.name == "ios" and depth > _DEEPEST_ON_IOS:
            raise DeviceError("StaleElementReferenceError", "Error kAXErrorIllegalArgument getting snapshot")
        if self.overflows_at and depth >= self.overflows_at:
            raise DeviceError("UnknownError", "java.lang.StackOverflowError")
        if self._toast and time.monotonic() - self._toast[1] <= _TOAST_SECONDS:
            # These are all the attributes that UiElementSnapshot gives a toast, with that package whatever the app.
            own = {"index": str(len(root)), "package": "com.android.settings", "class": "android.widget.Toast"}
            ElementTree.SubElement(root, own["class"], own, text=self._toast[0], displayed="true")
        return ElementTree.tostring(root, encoding="unicode", xml_declaration=True)

    def get_screenshot(self, *_):
        picture = io.BytesIO()
        Image.new("RGB", (1170, 2532), "white").save(picture, "PNG", compress_level=1)
        return base64.b64encode(picture.getvalue()).decode()

    def get_window_rect(self, *_):
        return {"x": 0, "y": 0, "width": self.kit.size[0], "height": self.kit.size[1]}

    def get_contexts(self, *_):
        return ["NATIVE_APP", "WEBVIEW_chrome", *([f"WEBVIEW_{APP}"] if self.web_view else [])]

    def set_context(self, name):
        if name != f"WEBVIEW_{APP}":
            raise DeviceError("NoSuchContextError")
        return self.web_view

    def back(self, *_):
        self._tell("back")

    def find_el_or_els(self, _strategy, name, *_):
        return [{_ELEMENT: str(place)} for place, element in enumerate(self._root.iter()) if element.tag == name]

    def active(self, *_):
        if self._focus is None:
            raise DeviceError("NoSuchElementError")
        return {_ELEMENT: str(list(self._root.iter()).index(self._focus))}

    def get_element_rect(self, element, *_):
        return dict(zip(("x", "y", "width", "height"), _box(self._element(element)), strict=True))

    def click(self, element, *_):
        self._focus = self._element(element)
        self._tell(f"tap {_words(self._focus)}")

    def clear(self, element, *_):
        self._hold(self._element(element), "")

    def set_value(self, text, element, *_):
        target = self._element(element)
        self._hold(target, "".join(text))
        self._focus = target if self.kit.name == "ios" else self._focus
        self._tell(f"{_words(target)}={''.join(text)}")

    def _type(self, text):
        if self._focus is not None and _is_field(self._focus) and text.isprintable():
            held = self._focus.get("text" if self.kit.name == "android" else "value")
            self._hold(self._focus, text if held == _words(self._focus) else held + text)

    def _hold(self, target, text):
        if target.get("password") == "true" or target.tag.endswith("SecureTextField"):
            text = "•" * len(text)
        if self.kit.name == "android":
            target.attrib |= {"text": text or target.get("hint"), "showing-hint": str(not text).lower()}
        else:
            target.set("value", text or target.get("placeholderValue"))

    def _element(self, element):
        return list(self._root.iter())[int(element)]

    def perform_actions(self, sources, *_):
        (source,) = sources
        kinds = [action["type"] for action in source["actions"]]
        if source["type"] == "key":
            assert kinds == ["keyDown", "keyUp"] * (len(kinds) // 2)
            keys = "".join(action["value"] for action in source["actions"][::2])
            self._type(keys)
            return self._tell("type " + keys.replace("\ue007", "<enter>"))
        assert source["parameters"] == {"pointerType": "touch"}
        assert (kinds[:2], kinds[-1]) == (["pointerMove", "pointerDown"], "pointerUp")
        points = [(action["x"], action["y"]) for action in source["actions"] if action["type"] == "pointerMove"]
        after_press = source["actions"][2]
        is_held = after_press["type"] == "pause" and after_press["duration"] >= _LONG_PRESS_MS
        if len(points) == 1:
            return self._tap(*points[0], "hold" if is_held else "double tap" if _is_double_tap(source) else "tap")
        return self._tell(
            ("carry " if is_held else "drag ")
            + " to ".join(f"{x // self.kit.scale},{y // self.kit.scale}" for x, y in points)
        )

    def _tap(self, x, y, how):
        def is_hit(element):
            left, top, width, height = _box(element)
            is_control = element.get("clickable") == "true" or (
                element.tag.endswith(_PRESSED_ON_IOS) and element.get("type")
            )
            return is_control and left <= x < left + width and top <= y < top + height

        hits = list(filter(is_hit, self._root.iter()))
        self._focus = hits[-1] if hits else None
        self._tell(f"{how} {_words(hits[-1])}" if hits else f"{how} at {x // self.kit.scale},{y // self.kit.scale}")

    def execute(self, script, arguments, *_):
        name, (given,) = script.removeprefix("mobile: "), arguments
        if name not in _MOBILE[self.kit.name]:
            raise DeviceError("UnknownMethodError", f"Unsupported execute method '{script}'")
        required, optional = (set(names.split()) for names in _MOBILE[self.kit.name][name])
        assert required <= given.keys() <= required | optional, given
        first = next(iter(given.values()))
        answers = {
            "queryAppState": 0 if first == "com.example.absent" else 4,
            "shell": "Packages:\n    versionCode=7\n    versionName=2.4.1\n",
            "listApps": {APP: {"CFBundleShortVersionString": "2.4.1"}},
        }
        if name == "deepLink":
            self.app = self.apps[first.removeprefix("app://")]
            self._toast, self._coming = None, iter(())
            self.show(self.app.source)
        elif name not in answers:
            if name == "type":
                self._type(first)
            self._tell(f"{name} {first}" + (f" with {given['metastate']}" if "metastate" in given else ""))
        return answers.get(name)


def after(seconds, source):
    """For `App.then`: the next screen comes late."""
    return lambda phone: threading.Timer(seconds, phone.show, [source]).start()


def hang(_):
    time.sleep(8)


def _cut(root, limit):
    """Drop what lies below the limit, with no mark, and give the depth that is left. A window's or an app's is 1."""
    level, depth = [root], 0
    while depth < limit and (below := [child for element in level for child in element]):
        level, depth = below, depth + 1
    for element in level:
        del element[:]
    return depth


def _is_double_tap(source):
    actions = source["actions"]
    lifted = [action["type"] for action in actions].index("pointerUp")
    return len(actions) > lifted + 2 and actions[lifted + 1].get("duration") in _BETWEEN_TAPS_MS


def _is_field(element):
    return element.tag.endswith(("EditText", "TextField"))


def _box(element):
    if bounds := element.get("bounds"):
        left, top, right, bottom = map(int, re.findall(r"-?\d+", bounds))
        return left, top, right - left, bottom - top
    return tuple(int(element.get(side, 0)) for side in ("x", "y", "width", "height"))


def _words(element):
    names = ("hint", "placeholderValue", "content-desc", "label", "text")
    return next((part.get(name) for part in element.iter() for name in names if part.get(name)), "")


class _Command(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        try:
            reply = {"value": self.server.phone.run(request["command"], request["parameters"])}
        except DeviceError as error:
            reply = {"error": error.name, "message": error.message}
        except AssertionError as error:
            reply = {"error": "InvalidArgumentError", "message": f"The real driver would refuse this: {error}"}
        body = json.dumps(reply).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
