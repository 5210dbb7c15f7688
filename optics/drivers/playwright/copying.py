"""Copying a tab's documents for a trace."""

import asyncio
import contextlib
from itertools import count
from weakref import WeakKeyDictionary

from playwright.async_api import ElementHandle, Error, Frame, Page

from optics.drivers.playwright.frames import is_gone
from optics.drivers.tracing import FrameCopy
from optics.drivers.web.tree import Handle, script_source

# A frame that is slower than this, such as a stuck advertisement, stays blank.
_INNER_FRAME_SECONDS = 2
_NEXT_PAGE_MS = 300
_ids: WeakKeyDictionary[Page | Frame, str] = WeakKeyDictionary()
_numbers = count(1)


def id_of(part: Page | Frame) -> str:
    if part not in _ids:
        _ids[part] = f"{type(part).__name__.lower()}@{next(_numbers)}"
    return _ids[part]


async def copy_frames(page: Page, target: Handle | None) -> list[FrameCopy]:
    """The main frame and then the inner ones. If the page is being left, it copies the one that follows."""
    inner = [frame for frame in page.frames[1:] if frame.url and not frame.is_detached()]
    hosts: dict[Frame, ElementHandle] = {}

    async def find_host(frame: Frame) -> None:
        with contextlib.suppress(Error, TimeoutError):
            hosts[frame] = await asyncio.wait_for(frame.frame_element(), _INNER_FRAME_SECONDS)

    async def copy_inner(frame: Frame) -> FrameCopy | None:
        with contextlib.suppress(Error, TimeoutError):
            return await asyncio.wait_for(_copy(frame, hosts, target), _INNER_FRAME_SECONDS)
        return None

    await asyncio.gather(*map(find_host, inner))
    try:
        main = await _copy(page.main_frame, hosts, target)
    except Error as error:
        if page.is_closed() or not is_gone(error):
            raise
        await page.wait_for_load_state("domcontentloaded", timeout=_NEXT_PAGE_MS)
        return [await _copy(page.main_frame, {}, None)]
    return [main, *filter(None, await asyncio.gather(*map(copy_inner, hosts)))]


async def _copy(frame: Frame, hosts: dict[Frame, ElementHandle], target: Handle | None) -> FrameCopy:
    children = [child for child in frame.child_frames if child in hosts]
    request = {
        "hosts": [hosts[child] for child in children],
        "frames": [id_of(child) for child in children],
        "targetId": target.id if target and target.frame == frame else None,
    }
    return FrameCopy.of(id_of(frame), await frame.evaluate(script_source("snapshot.js"), request))
