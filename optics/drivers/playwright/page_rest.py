"""Whether a tab has come to rest, from what its page says and from the requests that only the browser sees."""

import time
from collections.abc import Callable
from typing import Any, NamedTuple

from playwright.async_api import Error, Page, Request

from optics.drivers.activity import LEAVING, Activity
from optics.drivers.playwright import frames
from optics.drivers.playwright.traffic import Traffic
from optics.drivers.web.activity import PageActivity
from optics.drivers.web.users import BrowserUsers

# A page knows that it is being left a moment before Playwright reports the navigation.
_LEAVING_MS = 300
# An answer of this age is hardly older than one that is asked for now will be when it arrives.
_NOTED_REST_SECONDS = 0.003


class _NotedRest(NamedTuple):
    page: Page
    activity: Activity
    noted_at: float


class PageRest:
    def __init__(
        self, driver: BrowserUsers, traffic: Traffic, settle_timeout_ms: float, has_moved_on: Callable[[Page], bool]
    ) -> None:
        self._activity = PageActivity(driver, settle_timeout_ms)
        self._traffic = traffic
        self._settle_seconds = settle_timeout_ms / 1000
        self._has_moved_on = has_moved_on
        self._noted: _NotedRest | None = None
        self._arrived_at = 0.0

    def acting(self) -> None:
        self._activity.acting()
        self._noted = None

    def arrived(self) -> None:
        """A navigation has ended, so the new page's requests get their whole time."""
        self._arrived_at = time.monotonic()

    async def call_and_note(self, page: Page, name: str, *parameters: Any) -> Any:
        """Make a call in the main frame, and ask with it whether the page is at rest, which often comes next."""
        question = self._activity.question(for_absence=False, leaving_ms=_LEAVING_MS)
        answer = await frames.call(page.main_frame, "thenActivity", question, name, *parameters)
        self._activity.note_clock(answer["activity"])
        is_at_rest = not (answer["activity"]["awaited"] or answer["activity"]["overdue"] or self._loading_in(page))
        self._noted = None
        if is_at_rest and not any(frame in self._traffic.frames_heard for frame in page.frames[1:]):
            self._noted = _NotedRest(page, self._activity.combine([answer["activity"]]), time.monotonic())
        return answer["result"]

    def take_noted(self, page: Page | None) -> Activity | None:
        """What the last call has just said, if this page was at rest and nothing has been heard of it since."""
        noted, self._noted = self._noted, None
        if noted is None or noted.page is not page or time.monotonic() - noted.noted_at > _NOTED_REST_SECONDS:
            return None
        return noted.activity if self._traffic.last_request_at < noted.noted_at else None

    async def activity(self, page: Page, *, for_absence: bool) -> Activity:
        loading = self._loading_in(page)
        question = self._activity.question(
            for_absence=for_absence, leaving_ms=_LEAVING_MS, open_addresses=[request.url for request in loading]
        )
        inner = [frame for frame in page.frames[1:] if for_absence or frame in self._traffic.frames_heard]
        try:
            answers = await frames.ask_frames(page, inner, "activity", question)
        except Error as error:
            if not frames.is_gone(error):
                raise
            return LEAVING
        if self._has_moved_on(page):
            return LEAVING
        return self._activity.combine(answers, self._also_awaited(page, answers))

    def _also_awaited(self, page: Page, answers: list[dict[str, Any]]) -> list[str]:
        """The open requests that the page scripts cannot see: script and frame loads, workers' requests, streams."""
        unawaited: set[str] = set()
        for answer in answers:
            unawaited.update(answer["unawaited"])
        loading = [request for request in self._loading_in(page) if request.url not in unawaited]
        return [f"{request.method} {request.url.partition('?')[0]}" for request in loading]

    def _loading_in(self, page: Page) -> list[Request]:
        acted_at = time.monotonic() - self._activity.since_action
        since = max(acted_at, self._arrived_at)
        if time.monotonic() - since >= self._settle_seconds:
            return []
        return self._traffic.loading(page, since)
