"""A press as plain mouse events, with the checks of `pressing.js` in place of Playwright's slower ones."""

import asyncio
from typing import Any, Literal

from playwright.async_api import Error, Page

from optics.drivers.playwright import frames
from optics.drivers.playwright.tab_session import session_of
from optics.drivers.playwright.window import PlaywrightWindow
from optics.drivers.protocol import NotDelivered
from optics.drivers.web.tree import Handle
from optics.screen import Point

Button = Literal["left", "right"]

# How long the page gets to tell of a press by itself, once the browser has delivered it.
_OUTCOME_SECONDS = 0.03


async def press_directly(
    window: PlaywrightWindow, page: Page, handle: Handle, button: Button, count: int, hold_ms: int
) -> bool:
    """False if nothing has reached the app, and the press is left to Playwright.

    That is so in an inner frame, in other browsers than Chromium, and whenever a check or the guard says no.
    """
    tab = session_of(page)
    if tab is None or handle.frame is not page.main_frame:
        return False
    point = await _point_to_press(handle, count)
    if point and len(page.frames) > 1:
        # The guard cannot stop a press on a frame, and the pointer's coming may bring one over the element.
        await page.mouse.move(*point)
        point = await _point_to_press(handle, count)
    if point is None:
        return False
    asked_before, begun_before = tab.navigations_asked, window.traffic.navigations_of(page)
    # Asked before the press, since a page takes no question while the next one is on its way.
    outcome = asyncio.ensure_future(window.rest.call_and_note(page, "pressOutcome"))
    await asyncio.sleep(0)
    try:
        await page.mouse.click(*point, button=button, click_count=count, delay=hold_ms)
        has_arrived = await _has_arrived(page, outcome)
    except Error as error:
        # A press may close its own pop-up, or lead to another page.
        if not (page.is_closed() or frames.is_gone(error)):
            raise
        return True
    finally:
        outcome.cancel()
    if tab.navigations_asked > asked_before:
        await window.await_asked_navigation(page, begun_before)
    return has_arrived


async def _point_to_press(handle: Handle, count: int) -> Point | None:
    try:
        point = await frames.call(handle.frame, "beginPress", handle.id, count)
    except Error as error:
        if frames.is_gone(error):
            raise NotDelivered("it was replaced on the page") from error
        raise
    return Point(*point) if point else None


async def _has_arrived(page: Page, outcome: asyncio.Future[Any]) -> bool:
    await asyncio.wait([outcome], timeout=_OUTCOME_SECONDS)
    if not outcome.done():
        # The page hears no end of a press that has gone to a frame, or that a dialog has cut short.
        ending = asyncio.ensure_future(frames.call(page.main_frame, "endPress"))
        await asyncio.wait([outcome, ending], return_when=asyncio.FIRST_COMPLETED)
        ending.cancel()
    return bool(await outcome)
