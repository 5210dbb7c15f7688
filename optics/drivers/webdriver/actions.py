"""Input to a web page through WebDriver. Each action is delivered once, or raises NotDelivered having sent nothing."""

import base64
import contextlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from selenium.webdriver.remote.command import Command

from optics.drivers.protocol import Direction, NotDelivered
from optics.drivers.web.dragging import PageDragging
from optics.drivers.web.pointer import MouseStep, PlacedFrame
from optics.drivers.web.scrolling import PageScrolling, scroll_offset, scroll_point
from optics.drivers.web.tree import Handle, handle_of
from optics.drivers.webdriver import inputs
from optics.drivers.webdriver.devtools_mouse import DevToolsMouse
from optics.drivers.webdriver.errors import NotInteractable, StaleElement, WebDriverError
from optics.drivers.webdriver.frames import read_frame
from optics.drivers.webdriver.window import MAIN, Frame, WebDriverWindow
from optics.errors import Code, OpticsError
from optics.screen import Node, Point, Screen

_SECONDS_A_KEY = 0.05


class PageActions(PageDragging, PageScrolling):
    _window: WebDriverWindow | None = None
    _known_mouse: DevToolsMouse | None = None

    @property
    def window(self) -> WebDriverWindow:
        if self._window is None:
            raise OpticsError(Code.NO_DRIVER, "no app is open. Start the test with Launch App.")
        return self._window

    def reveal(self, node: Node) -> Node:
        if not isinstance(node.handle, Handle):
            return node
        return read_frame(self.window, node.handle.frame, "reveal", node.handle.id).matches[0]

    def press(self, node: Node) -> None:
        if not isinstance(node.handle, Handle):
            self.press_at(node.box.centre)
            return
        with self._acting_in(node.handle.frame):
            self._click(node, node.handle)

    def _click(self, node: Node, handle: Handle) -> None:
        # After a navigation that is stopped, Element Click would wait for a page that never comes.
        may_be_stopped = self.window.is_holding and node.tag != "option"
        if not node.spot and not may_be_stopped:
            # Element Click waits for the page that it opens. It refuses some elements that a person can press.
            with contextlib.suppress(NotInteractable):
                surface = self.window.call("aim", handle.id, None)[0]
                self.window.act(Command.CLICK_ELEMENT, id=surface.id)
                return
        self._press_with_pointer(handle, inputs.CLICK)

    def _press_with_pointer(self, handle: Handle, how: inputs.PointerActions, kind: str = "mouse") -> None:
        node = read_frame(self.window, MAIN, "reveal", handle.id).matches[0]
        if node.cover:
            raise NotDelivered(f"{node.cover} came over it")
        if not node.on_screen:
            raise NotDelivered("it left the screen")
        self._point_at(node, handle, how, kind)

    def _point_at(self, node: Node, handle: Handle, then: inputs.PointerActions = (), kind: str = "mouse") -> None:
        spot = list(node.spot) if node.spot else None
        surface, *offset = self.window.call("aim", handle.id, spot)
        self.window.act(Command.W3C_ACTIONS, actions=[inputs.mouse(Point(*offset), surface, then, kind)])

    def press_at(self, point: Point) -> None:
        self._input(inputs.mouse(point, then=inputs.CLICK))

    def double_press(self, node: Node) -> None:
        how = inputs.DOUBLE_TAP if self._pointer_kind == "touch" else inputs.DOUBLE_CLICK
        # The driver counts on from a click just before, and only a second click makes a double one.
        self.window.ask(Command.W3C_CLEAR_ACTIONS)
        self._press_as(node, how, self._pointer_kind)

    def right_press(self, node: Node) -> None:
        self._press_as(node, inputs.RIGHT_CLICK, "mouse")

    def long_press(self, node: Node) -> None:
        self._press_as(node, inputs.LONG_PRESS, self._pointer_kind)

    def _press_as(self, node: Node, how: inputs.PointerActions, kind: str) -> None:
        if not isinstance(node.handle, Handle):
            self._input(inputs.mouse(node.box.centre, then=how, kind=kind))
            return
        with self._acting_in(node.handle.frame):
            self._press_with_pointer(node.handle, how, kind)

    @property
    def _pointer_kind(self) -> str:
        platform = str(self.window.session.capabilities.get("platformName")).lower()
        return "touch" if platform in ("android", "ios") else "mouse"

    @property
    def _is_gecko_or_safari(self) -> bool:
        return str(self.window.session.capabilities.get("browserName")).lower().startswith(("firefox", "safari"))

    @property
    def _replays_native_drags(self) -> bool:
        return self._is_gecko_or_safari

    @property
    def _devtools_mouse(self) -> DevToolsMouse:
        if self._known_mouse is None or self._known_mouse.window is not self.window:
            self._known_mouse = DevToolsMouse(self.window)
        return self._known_mouse

    def _use_mouse(self, place: PlacedFrame, steps: Sequence[MouseStep]) -> None:
        frame = place.frame or MAIN
        if not self._is_gecko_or_safari:
            # Chromium's driver measures from the corner of the screen, in whichever frame the session is.
            frame = MAIN
            steps = [place.on_screen(step) if isinstance(step, Point) else step for step in steps]
            if self._devtools_mouse.is_available:
                self._devtools_mouse.use(steps)
                return
        with self.window.inside(frame):
            self.window.act(Command.W3C_ACTIONS, actions=[inputs.mouse_steps(steps)])

    def hover(self, node: Node) -> None:
        if not isinstance(node.handle, Handle):
            self._input(inputs.mouse(node.box.centre))
            return
        with self._acting_in(node.handle.frame):
            self._point_at(node, node.handle)

    def focus(self, node: Node) -> None:
        if not isinstance(node.handle, Handle):
            self.press(node)
            return
        with self._acting_in(node.handle.frame):
            self.window.change("focus", node.handle.id)

    def fill(self, node: Node, text: str) -> None:
        if isinstance(node.handle, Handle):
            self._fill_field(node, text)
            return
        self.press(node)
        is_mac = "mac" in str(self.window.session.capabilities.get("platformName")).lower()
        self.press_key("Meta+a" if is_mac else "Control+a")
        if text:
            self.type_text(text)
        else:
            self.press_key("Delete")

    def _call_in(self, frame: Any, name: str, *parameters: Any) -> Any:
        with self.window.inside(frame or MAIN):
            return json.loads(self.window.call("call", name, *parameters))

    def _change_in(self, frame: Any, name: str, *parameters: Any) -> Any:
        with self.window.inside(frame or MAIN):
            return json.loads(self.window.change("call", name, *parameters) or "null")

    def _read_in(self, frame: Any, name: str, *parameters: Any) -> Screen:
        return read_frame(self.window, frame, name, *parameters)

    def _send_keys(self, frame: Any, text: str) -> None:
        with self.window.inside(frame or MAIN):
            self.window.act(Command.W3C_ACTIONS, patience=len(text) * _SECONDS_A_KEY, actions=[inputs.typing(text)])

    def _paste(self, frame: Any, text: str) -> None:
        with self.window.inside(frame):
            self.window.change("call", "insertText", text)

    def _let_page_react(self) -> None:
        self.window.let_page_react()

    def choose(self, node: Node, position: int) -> None:
        self.choose_several(node, [position])

    def choose_several(self, node: Node, positions: Sequence[int]) -> None:
        handle = handle_of(node)
        with self._acting_in(handle.frame):
            self.window.change("choose", handle.id, list(positions))

    def upload(self, node: Node, file: Path) -> None:
        handle = handle_of(node)
        path = self._path_on_server(file)
        with self._acting_in(handle.frame):
            if node.attributes.get("type") == "file":
                self._give_file(self.window.call("element", handle.id).id, path)
            else:
                self._upload_through_chooser(node, handle, path)

    def _upload_through_chooser(self, button: Node, handle: Handle, path: str) -> None:
        window = self.window
        window.call("catchChooser")
        self._click(button, handle)
        # The press has been delivered, so whatever goes wrong now must not make it be sent again.
        with contextlib.suppress(NotDelivered, StaleElement, NotInteractable):
            window.wait_while(lambda: not window.call("caughtChooser"))
            field = window.call("caughtChooser")
            window.call("releaseChooser")
            if field:
                self._give_file(field.id, path)
                return
        raise OpticsError(Code.FAILED, f"pressing {button} opened no file chooser. Name the file input.")

    def _give_file(self, field: str, path: str) -> None:
        self.window.act(Command.SEND_KEYS_TO_ELEMENT, id=field, text=path, value=list(path))

    def _path_on_server(self, file: Path) -> str:
        """Upload the file to a remote server as a zip, and return its path there.

        Without a remote server, or if the upload is refused, return the local path.
        """
        if self.engine.url:
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
                archive.write(file, file.name)
            encoded = base64.b64encode(packed.getvalue()).decode()
            with contextlib.suppress(WebDriverError):
                return str(self.window.session.send(Command.UPLOAD_FILE, file=encoded))
        return str(file)

    def press_key(self, key: str) -> None:
        if key == "Back":
            self.go_back()
            return
        values = [inputs.KEY_VALUES.get(part, part) for part in inputs.chord_parts(key)]
        if any(len(value) > 1 for value in values):
            raise self.unsupported(f"The key {key}")
        self._input(inputs.chord(values), self._frame_in_focus())

    def _frame_in_focus(self) -> Frame:
        node = self.focused()
        return handle_of(node).frame if node else MAIN

    def scroll(self, direction: Direction, distance: float | None = None, origin: Node | Point | None = None) -> None:
        size = self.size()
        by = scroll_offset(size, direction, distance)
        point = scroll_point(size, origin)
        frame = MAIN
        request: tuple[object, ...]
        if isinstance(origin, Node) and isinstance(origin.handle, Handle):
            frame = origin.handle.frame
            request = ("scroll", origin.handle.id)
        elif origin is None:
            request = ("scroll", None)
        else:
            request = ("scrollAt", *point)
        with self._acting_in(frame):
            moved = json.loads(self.window.change("call", *request, *by) or "true")
        if not moved and 0 <= point.x < size.x and 0 <= point.y < size.y:
            # Frames, canvases and maps answer only to the wheel, which a phone's browser does not have.
            with contextlib.suppress(WebDriverError):
                self._input(inputs.wheel(point, by))

    def _input(self, source: inputs.InputSource, frame: Frame = MAIN) -> None:
        self.window.state()
        with self._acting_in(frame):
            self.window.act(Command.W3C_ACTIONS, actions=[source])

    @contextlib.contextmanager
    def _acting_in(self, frame: Frame) -> Iterator[None]:
        with self.window.inside(frame):
            try:
                yield
            except StaleElement as gone:
                raise NotDelivered("it was replaced on the page") from gone
            except NotInteractable as error:
                raise NotDelivered(error.reason) from error
        self.window.let_page_react()
