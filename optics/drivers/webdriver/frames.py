"""Reading every frame of a tab into one Screen."""

import json
from typing import Any

from optics.drivers.protocol import NotDelivered
from optics.drivers.web.tree import FrameReading, handle_of, screen_from, set_into
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.window import MAIN, Frame, WebDriverWindow
from optics.screen import Point, Screen

# Frames nested deeper than this are not read, as each costs several commands. The screen is then marked incomplete.
_DEEPEST_FRAME = 5


class InvalidSelector(Exception):
    pass


def read_frames(window: WebDriverWindow, name: str, *parameters: Any, frame: Frame = MAIN) -> Screen:
    with window.inside(frame):
        answer = window.call("read", name, *parameters)
    if answer.get("invalid"):
        raise InvalidSelector
    reading: FrameReading = json.loads(answer["reading"])
    if reading.get("invalid"):
        raise InvalidSelector
    screen = screen_from(reading, frame, frame.name)
    screen.complete &= not answer["unsettled"]
    for place, host_reading in enumerate(map(json.loads, answer["hosts"])):
        host = screen_from(host_reading, frame, frame.name).matches[0]
        host_name = host.attributes.get("name") or place
        inner_frame = Frame((*frame.hosts, handle_of(host).id), f"{frame.name}/{host_name}")
        inner_screen = _inner_screen(window, inner_frame, name, parameters)
        set_into(screen, host, Point(*host_reading["origin"]), inner_screen)
    return screen


def _inner_screen(window: WebDriverWindow, frame: Frame, name: str, parameters: tuple[Any, ...]) -> Screen:
    if len(frame.hosts) > _DEEPEST_FRAME:
        return Screen(complete=False)
    try:
        return read_frames(window, name, *parameters, frame=frame)
    except (NotDelivered, WebDriverError):
        return Screen(complete=False)


def read_frame(window: WebDriverWindow, frame: Frame, name: str, *parameters: Any) -> Screen:
    """Read one frame, and return its nodes in the coordinates of the whole screen."""
    with window.inside(frame):
        screen = screen_from(json.loads(window.call("call", name, *parameters)), frame, frame.name)
    while frame.hosts:
        host_id = frame.hosts[-1]
        frame = Frame(frame.hosts[:-1], frame.name.rpartition("/")[0])
        with window.inside(frame):
            reading = json.loads(window.call("host", host_id))
        outer = screen_from(reading, frame, frame.name)
        set_into(outer, outer.matches.pop(), Point(*reading["origin"]), screen)
        screen = outer
    return screen
