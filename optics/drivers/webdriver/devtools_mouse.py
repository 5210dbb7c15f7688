"""The mouse of Chrome and Edge, worked through DevTools.

Their driver forgets between two commands which button is down, and the page then loses its pointer capture.
"""

import time
from collections.abc import Sequence

from optics.drivers.web.pointer import MouseStep
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.window import WebDriverWindow
from optics.screen import Point

_COMMAND = "devtools"
_CAPABILITIES = ("goog:chromeOptions", "ms:edgeOptions")
_FRAME_SECONDS = 0.02


class DevToolsMouse:
    def __init__(self, window: WebDriverWindow) -> None:
        self.window = window
        self.is_available = self._connect()
        self._at = Point(0, 0)
        self._is_down = False

    def _connect(self) -> bool:
        session = self.window.session
        vendor = next((name.partition(":")[0] for name in _CAPABILITIES if name in session.capabilities), None)
        if vendor is None:
            return False
        session.add_command(_COMMAND, f"/session/$sessionId/{vendor}/cdp/execute")
        try:
            self.window.ask(_COMMAND, cmd="Browser.getVersion", params={})
        except WebDriverError:
            # A hosted grid may not pass the command on.
            return False
        return True

    def use(self, steps: Sequence[MouseStep]) -> None:
        """Points are measured from the corner of the screen."""
        for step in steps:
            if isinstance(step, Point):
                self._at = step
                self._send("mouseMoved", button="left" if self._is_down else "none")
            elif isinstance(step, int):
                time.sleep(step / 1000)
            else:
                self._is_down = step == "down"
                self._send("mousePressed" if self._is_down else "mouseReleased", button="left", clickCount=1)
            time.sleep(_FRAME_SECONDS)

    def _send(self, kind: str, **details: object) -> None:
        event = {"type": kind, "x": self._at.x, "y": self._at.y, "buttons": int(self._is_down), **details}
        self.window.act(_COMMAND, cmd="Input.dispatchMouseEvent", params=event)
