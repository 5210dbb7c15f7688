"""Leaving the browser to a person, and passing on what a script in its pages tells of them."""

import asyncio
import contextlib
import json
import queue
import secrets
from concurrent.futures import Future, wait
from dataclasses import dataclass
from typing import Any

from playwright.async_api import Browser, Error, Frame, Page, Request

from optics.drivers.playwright import frames
from optics.drivers.playwright.loop import Loop
from optics.drivers.playwright.window import PlaywrightWindow
from optics.drivers.web.tree import FrameReading, page_script_with, screen_from
from optics.screen import Screen

_BINDING = "__opticsHear"
_ROOM_ON_SCREEN = (
    "navigator.userAgent.includes('Headless') ? null : screen.availHeight - (outerHeight - innerHeight) - 20"
)


@dataclass(frozen=True)
class PageMessage:
    tab: int  # Counted from 0, in the order that the tabs opened.
    facts: dict[str, Any]
    screen: Screen | None = None  # The whole tab, for a message that came with its frame's `reading`.


class PersonAtBrowser:
    """The script runs in every frame, beside the page scripts.

    It may call `tell(facts)`, and it sets `onState` to get what `show` is given.
    The browser's own messages have the `kind` "download" or "address".
    """

    def __init__(self, script: str, loop: Loop) -> None:
        # The app's scripts can reach the binding too, but they do not know this.
        self._token = secrets.token_hex(16)
        self._script = page_script_with(_with_channel(script, self._token))
        self._loop = loop
        self._messages: queue.SimpleQueue[Future[PageMessage]] = queue.SimpleQueue()
        self._awaited: Future[PageMessage] | None = None
        self._tabs: list[Page] = []
        self._state = "null"

    async def join(self, window: PlaywrightWindow) -> None:
        context = window.context
        window.answers_dialogs = False
        await context.expose_binding(_BINDING, self._hear)
        await context.add_init_script(self._script)
        context.on("page", self._opened)
        for page in context.pages:
            self._opened(page)
            await self._run_in(page.frames, self._script)

    @property
    def has_left(self) -> bool:
        """Whether the person has closed every tab, and all that they did has been passed on."""
        is_closed = bool(self._tabs) and all(page.is_closed() for page in self._tabs)
        return is_closed and self._awaited is None and self._messages.empty()

    def next_message(self, seconds: float) -> PageMessage | None:
        """The next one in the order that they were sent, or None if it takes longer."""
        try:
            self._awaited = self._awaited or self._messages.get(timeout=seconds)
        except queue.Empty:
            return None
        # A page that shows a dialog cannot be read until the person has answered it.
        if not wait([self._awaited], seconds).done:
            return None
        done, self._awaited = self._awaited, None
        return done.result()

    def show(self, state: object) -> None:
        """Give the state to the script in every frame, now and in those that are yet to load."""
        self._state = json.dumps(state)
        self._loop.begin(self._show())

    def is_opened_by_page(self, tab: int) -> bool:
        return self._loop.run(self._tabs[tab].opener(), 5) is not None

    async def _show(self) -> None:
        every_frame = [frame for page in self._tabs for frame in page.frames]
        await self._run_in(every_frame, "window.__opticsAsk?.()")

    @staticmethod
    async def _run_in(every_frame: list[Frame], expression: str) -> None:
        await asyncio.gather(*(frame.evaluate(expression) for frame in every_frame), return_exceptions=True)

    def _opened(self, page: Page) -> None:
        if page not in self._tabs:
            self._tabs.append(page)
            page.on("download", lambda _: self._pass_on(page, {"kind": "download"}))
            page.on("request", lambda request: self._note_address(page, request))

    def _note_address(self, page: Page, request: Request) -> None:
        """A page knows only the address that it was redirected to, and not the one that the person typed."""
        if request.is_navigation_request() and request.frame is page.main_frame and not request.redirected_from:
            self._pass_on(page, {"kind": "address", "url": request.url})

    def _hear(self, source: dict[str, Any], token: object = None, written: str = "") -> str | None:
        if token != self._token:
            return None
        if not written:
            return self._state
        self._opened(source["page"])
        self._pass_on(source["page"], json.loads(written), source["frame"])
        return None

    def _pass_on(self, page: Page, facts: dict[str, Any], frame: Frame | None = None) -> None:
        self._messages.put(self._loop.begin(self._message_of(page, facts, frame)))

    async def _message_of(self, page: Page, facts: dict[str, Any], frame: Frame | None) -> PageMessage:
        reading = facts.pop("reading", None)
        screen = await _whole_screen(page, frame, reading) if frame and reading else None
        return PageMessage(self._tabs.index(page), facts, screen)


async def room_on_screen(browser: Browser) -> int | None:
    """The height of the tallest page whose window fits this machine's screen. None for a browser with no window."""
    # A context with a viewport also pretends to have a screen of that size.
    context = await browser.new_context(no_viewport=True)
    try:
        page = await context.new_page()
        room: int | None = await page.evaluate(_ROOM_ON_SCREEN)
        return room
    finally:
        await context.close()


async def _whole_screen(page: Page, frame: Frame, reading: FrameReading) -> Screen:
    """One frame's reading from before an input, with the other frames as they are now."""

    async def read(other: Frame) -> FrameReading:
        if other is frame:
            return reading
        now: FrameReading = await frames.call(other, "everything")
        return now

    alone = screen_from(reading, frame)
    with contextlib.suppress(Error):
        whole = await frames.read_frames(page, read)
        if not alone.nodes or whole.twin(alone.nodes[0]):
            return whole
    # The input has taken its frame or its page away.
    return alone


def _with_channel(script: str, token: str) -> str:
    return f"""
const hear = window.{_BINDING};
const tell = (facts) => {{ hear('{token}', JSON.stringify(facts)).catch(() => {{}}); }};
let onState = () => {{}};
const askForState = () => {{ hear('{token}').then((state) => onState(JSON.parse(state)), () => {{}}); }};
Object.defineProperty(window, '__opticsAsk', {{ value: askForState, configurable: true }});
{script}
askForState();"""
