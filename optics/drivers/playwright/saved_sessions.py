"""Reading a context's cookies and storage, and giving a new tab what another one had stored."""

import contextlib
import json

from playwright.async_api import BrowserContext, Error, Page

from optics.drivers.protocol import SavedSession
from optics.drivers.web.users import READ_TAB_STORAGE
from optics.project.origins import origin_of


async def read_session(context: BrowserContext, current_tab: Page) -> SavedSession:
    state = await context.storage_state(indexed_db=True)
    in_tab = await current_tab.evaluate(READ_TAB_STORAGE)
    cookies = [dict(cookie) for cookie in state["cookies"]]
    return SavedSession(cookies, [dict(origin) for origin in state["origins"]], dict([in_tab] if in_tab else []))


async def fill_tab_storage(tab: Page, stored: dict[str, dict[str, str]]) -> None:
    """Fill `sessionStorage` before the scripts of the site's first page. What the app then removes stays removed."""
    for origin, items in stored.items():
        if items:
            await _fill_once(tab, origin, items)


async def _fill_once(tab: Page, origin: str, items: dict[str, str]) -> None:
    script = await tab.add_init_script(
        f"""if (location.origin === {json.dumps(origin)} && !sessionStorage.length) {{
            for (const [name, value] of {json.dumps(list(items.items()))}) sessionStorage.setItem(name, value);
        }}"""
    )

    async def stop(_: Page) -> None:
        if origin_of(tab.url) == origin:
            tab.remove_listener("domcontentloaded", stop)
            with contextlib.suppress(Error):
                await script.close()

    tab.on("domcontentloaded", stop)
