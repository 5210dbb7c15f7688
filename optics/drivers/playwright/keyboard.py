"""Typing any character with key events. Playwright itself sends them only for the characters of a US keyboard."""

from playwright.async_api import Page


async def type_keys(page: Page, text: str) -> None:
    browser = page.context.browser
    if text.isascii() or not (browser and browser.browser_type.name == "chromium"):
        await page.keyboard.type(text)
        return
    session = await page.context.new_cdp_session(page)
    for character in text:
        if character.isascii():
            await page.keyboard.type(character)
        else:
            await session.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": character, "text": character})
            await session.send("Input.dispatchKeyEvent", {"type": "keyUp", "key": character})
    await session.detach()
