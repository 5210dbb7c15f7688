"""`/pick`: the element that the user clicks in the browser's window."""

import contextlib
from collections.abc import Callable
from importlib.resources import files

from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError
from optics.locate.deadline import Deadline
from optics.screen import Node, Point, Screen

_PATIENCE_SECONDS = 300


def pick(driver: Driver, on_ready: Callable[[], None]) -> tuple[Node, Screen] | None:
    """Wait for the user's click, and return its element with the screen. None if the user cancels."""
    is_headless = driver.engine.capabilities.get("headless", True) and not driver.engine.url
    if driver.platform != "browser" or is_headless:
        fix = "Start with 'optics live --headed', or use /elements and then /name NAME ROW."
        raise OpticsError(Code.NOT_ON_THIS_PLATFORM, f"/pick needs a browser with a window. {fix}")
    driver.run_script(files("optics.live").joinpath("pick.js").read_text(encoding="utf-8"), [])
    try:
        on_ready()
        answer = _wait_for_answer(driver)
    finally:
        with contextlib.suppress(OpticsError):
            driver.run_script("window.__opticsPick?.stop()", [])
    if not isinstance(answer, list):
        return None
    clicked = driver.node_at(Point(*answer))
    screen = driver.screen()
    if clicked is None:
        return None
    node = screen.twin(clicked)
    if node is None:
        return None
    return node.control() or node, screen


def _wait_for_answer(driver: Driver) -> object:
    """Return the result of pick.js, which is `[x, y]` after a click. None if the time runs out."""
    for _ in Deadline(_PATIENCE_SECONDS).polls():
        answer = driver.run_script("window.__opticsPick?.result", [])
        if answer != "waiting":
            return answer
    return None
