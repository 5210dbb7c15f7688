"""Input through Playwright. Each action is delivered once, or raises NotDelivered having sent nothing."""

import asyncio
import contextlib
import re
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from playwright.async_api import Error, Locator, Page, Position
from playwright.async_api import TimeoutError as PlaywrightTimeout

from optics.drivers.keys import PHONE_KEYS, UNNAMED_CODE
from optics.drivers.playwright import frames
from optics.drivers.playwright.connection import PlaywrightConnection
from optics.drivers.playwright.direct_press import Button, press_directly
from optics.drivers.playwright.keyboard import type_keys
from optics.drivers.playwright.tab_session import session_of
from optics.drivers.protocol import LONG_PRESS_MS, Direction, NotDelivered
from optics.drivers.web.dragging import PageDragging
from optics.drivers.web.pointer import MouseStep, PlacedFrame
from optics.drivers.web.scrolling import PageScrolling, scroll_offset, scroll_point
from optics.drivers.web.tree import Handle, handle_of
from optics.errors import Code, OpticsError
from optics.screen import Node, Point, Screen

# The timeout for Playwright's own checks before an action. It is short, since the element was ready a moment ago.
_TURN_MS = 4000
_SECONDS_A_KEY = 0.05
NO_WHEEL = "Mouse wheel is not supported in mobile WebKit"


def _element(node: Node, how: str = "elementOf") -> Locator:
    handle = handle_of(node)
    locator: Locator = handle.frame.locator(f"optics={how}:{handle.id}")
    return locator


def _position(node: Node) -> Position | None:
    if node.spot is None:
        return None
    return {"x": node.spot.x, "y": node.spot.y}


def _why_not_sent(error: Error) -> str:
    if cover := re.findall(r"- (<\w+[^>]{0,80}>).*intercepts pointer events", error.message):
        return f"{cover[-1]} came over it"
    if "outside of the viewport" in error.message:
        return "the browser found no part of it on the screen"
    if frames.is_gone(error):
        return "it was replaced on the page"
    return "it kept moving"


async def _turn_wheel(page: Page, point: Point, by: Point) -> bool:
    """False in a browser that has none."""
    await page.mouse.move(*point)
    try:
        await page.mouse.wheel(*by)
    except Error as error:
        if NO_WHEEL not in error.message:
            raise
        return False
    return True


class PlaywrightActions(PlaywrightConnection, PageDragging, PageScrolling):
    def reveal(self, node: Node) -> Node:
        if not isinstance(node.handle, Handle):
            return node
        handle = node.handle
        screen = self._on_node(lambda: frames.read_frame(handle.frame, "reveal", handle.id))
        return screen.matches[0]

    def press(self, node: Node) -> None:
        self._press(node)

    def double_press(self, node: Node) -> None:
        self._press(node, count=2)

    def right_press(self, node: Node) -> None:
        self._press(node, button="right")

    def long_press(self, node: Node) -> None:
        self._press(node, hold_ms=LONG_PRESS_MS)

    def _press(self, node: Node, button: Button = "left", count: int = 1, hold_ms: int = 0) -> None:
        if isinstance(node.handle, Handle):
            self._on_page(lambda page: self._click(page, node, button, count, hold_ms))
        else:
            self._input(
                lambda page: page.mouse.click(*node.box.centre, button=button, click_count=count, delay=hold_ms)
            )

    async def _click(self, page: Page, node: Node, button: Button = "left", count: int = 1, hold_ms: int = 0) -> None:
        self.window.acting(may_open_tab=True)
        if await press_directly(self.window, page, handle_of(node), button, count, hold_ms):
            return
        try:
            await _element(node, "surfaceOf").click(
                position=_position(node), button=button, click_count=count, delay=hold_ms, timeout=_TURN_MS + hold_ms
            )
        except Error as error:
            if await self._was_sent(node, error):
                # The click may have started a slow navigation. The next call waits for it, up to navigation_timeout_ms.
                return
            if isinstance(error, PlaywrightTimeout) or frames.is_gone(error):
                raise NotDelivered(_why_not_sent(error)) from error
            raise

    async def _was_sent(self, node: Node, error: Error) -> bool:
        """Whether a click that raised an error still reached the page.

        Playwright's call log usually tells. If the log ends in mid-click, the page scripts are asked.
        """
        _, performing, after = error.message.rpartition("performing click action")
        if not performing or "retrying" in after:
            return False
        if "click action done" in after or not isinstance(error, PlaywrightTimeout):
            return True
        await self.window.let_page_react()
        try:
            return not await frames.call(handle_of(node).frame, "missed", handle_of(node).id)
        except Error:
            return True

    def press_at(self, point: Point) -> None:
        self._input(lambda page: page.mouse.click(*point))

    def hover(self, node: Node) -> None:
        if not isinstance(node.handle, Handle):
            self._input(lambda page: page.mouse.move(*node.box.centre))
            return
        # Forced, because what shows on hover often takes no pointer events until it has shown.
        self._change(lambda: _element(node, "surfaceOf").hover(position=_position(node), force=True, timeout=_TURN_MS))

    def focus(self, node: Node) -> None:
        if isinstance(node.handle, Handle):
            self._change(lambda: _element(node).focus(timeout=_TURN_MS))
        else:
            self.press(node)

    def fill(self, node: Node, text: str) -> None:
        if isinstance(node.handle, Handle):
            self._fill_field(node, text)
            return
        self.press(node)
        self.press_key("ControlOrMeta+a")
        if text:
            self.type_text(text)
        else:
            self.press_key("Delete")

    def _call_in(self, frame: Any, name: str, *parameters: Any) -> Any:
        return self._on_node(lambda: frames.call(frame or self.window.current.main_frame, name, *parameters))

    def _change_in(self, frame: Any, name: str, *parameters: Any) -> Any:
        async def change() -> Any:
            self.window.acting()
            return await frames.call(frame or self.window.current.main_frame, name, *parameters)

        return self._on_node(change)

    def _read_in(self, frame: Any, name: str, *parameters: Any) -> Screen:
        return self._on_node(lambda: frames.read_frame(frame, name, *parameters))

    def _use_mouse(self, place: PlacedFrame, steps: Sequence[MouseStep]) -> None:
        async def use(page: Page) -> None:
            for step in steps:
                if isinstance(step, Point):
                    await page.mouse.move(*place.on_screen(step))
                elif isinstance(step, int):
                    await asyncio.sleep(step / 1000)
                elif step == "down":
                    await page.mouse.down()
                else:
                    await page.mouse.up()
                await self.window.let_page_react()

        self._input(use, is_last=False)

    def _send_keys(self, frame: Any, text: str) -> None:
        self._input(lambda page: type_keys(page, text), patience=len(text) * _SECONDS_A_KEY, is_last=False)

    def _can_send_keys_at_once(self, frame: Any) -> bool:
        # Only Playwright's own keys are slowed down.
        return session_of(frame.page) is not None and not self.options.slow_mo

    def _send_keys_at_once(self, frame: Any, text: str) -> None:
        self._input(partial(type_keys, text=text, at_once=True), patience=len(text) * _SECONDS_A_KEY, is_last=False)

    def _paste(self, frame: Any, text: str) -> None:
        self._input(lambda page: page.keyboard.insert_text(text), is_last=False)

    def _let_page_react(self) -> None:
        self._run(self.window.let_page_react())

    def _let_page_answer_keys(self, frame: Any) -> None:
        if self.window.is_open and frame is self.window.current.main_frame:
            with contextlib.suppress(NotDelivered):
                if self._on_node(lambda: self.window.rest.call_and_note(frame.page, "afterKeys")):
                    return
        self._let_page_react()

    def choose(self, node: Node, position: int) -> None:
        self.choose_several(node, [position])

    def choose_several(self, node: Node, positions: Sequence[int]) -> None:
        self._change(lambda: _element(node).select_option(index=positions, force=True, timeout=0))
        self._let_page_react()

    def upload(self, node: Node, file: Path) -> None:
        if node.attributes.get("type") == "file":
            self._change(lambda: _element(node).set_input_files(file, timeout=0))
            return

        async def through_chooser(page: Page) -> None:
            try:
                async with page.expect_file_chooser(timeout=_TURN_MS + self.options.settle_timeout_ms) as chooser:
                    await self._click(page, node)
            except PlaywrightTimeout as error:
                message = f"pressing {node} opened no file chooser. Name the file input."
                raise OpticsError(Code.FAILED, message) from error
            opened = await chooser.value
            await opened.set_files(file)

        self._on_page(through_chooser)

    def press_key(self, key: str) -> None:
        if key in PHONE_KEYS or key.startswith(UNNAMED_CODE):
            raise self.unsupported(f"The key {key}")
        if key == "Back":
            self.go_back()
        else:
            self._input(lambda page: page.keyboard.press(key))

    def scroll(self, direction: Direction, distance: float | None = None, origin: Node | Point | None = None) -> None:
        size = self.size()
        by = scroll_offset(size, direction, distance)
        point = scroll_point(size, origin)

        async def scroll() -> bool:
            page = await self.window.page()
            self.window.acting()
            if isinstance(origin, Node) and isinstance(origin.handle, Handle):
                moved = await frames.call(origin.handle.frame, "scroll", origin.handle.id, *by)
            elif origin is None:
                moved = await frames.call(page.main_frame, "scroll", None, *by)
            else:
                moved = await frames.call(page.main_frame, "scrollAt", *point, *by)
            # Frames, canvases and maps answer only to the wheel.
            is_done = moved or await _turn_wheel(page, point, by)
            await self.window.let_page_react()
            return bool(is_done)

        if self._on_node(scroll):
            return
        under = self.node_at(point)
        if under and under.frame:
            self._change_in(handle_of(under).frame, "scroll", handle_of(under).id, *by)
            self._let_page_react()

    def _change(self, work: Callable[[], Awaitable[object]]) -> None:
        """Run an input that sets a state, such as hover or focus.

        Raises NotDelivered if the element went away before Playwright sent the input.
        """

        async def change(_: Page) -> None:
            self.window.acting()
            try:
                await work()
            except Error as error:
                unsent = "stale element" in error.message or "locator resolved" not in error.message
                if isinstance(error, PlaywrightTimeout) or (frames.is_gone(error) and unsent):
                    raise NotDelivered(_why_not_sent(error)) from error
                if not frames.is_gone(error) or self._is_dead:
                    raise

        self._on_page(change)

    def _input(self, work: Callable[[Page], Awaitable[None]], patience: float = 0, *, is_last: bool = True) -> None:
        async def send(page: Page) -> None:
            self.window.acting(may_open_tab=True)
            try:
                await work(page)
            except Error:
                # A key or a press may close its own pop-up.
                if not page.is_closed() or self._is_dead:
                    raise
            if is_last:
                await self.window.let_page_react()

        self._on_page(send, patience)
