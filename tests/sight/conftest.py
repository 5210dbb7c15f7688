import io

import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from sight.canvas import VIEWPORT, button, canvas

from optics.drivers.playwright.browsers import downloaded_browser, system_browser
from optics.drivers.playwright.launching import LEAN_ARGUMENTS


@pytest.fixture(scope="session")
def templates(slow):
    """Files cut from screenshots, as a user would make them."""
    files, program = {}, system_browser() or downloaded_browser()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=LEAN_ARGUMENTS)
        for density in (1, 2):
            page = browser.new_page(viewport=VIEWPORT, device_scale_factor=density)
            page.set_content(canvas(button("Start game", 20, 20, 120), button("+", 200, 20, 36)))
            for name, x, width in (("start", 20, 120), ("plus", 200, 36)):
                clip = {"x": x - 2, "y": 18, "width": width + 4, "height": 40}
                files[f"pictures/{density}x/{name}{density}.png"] = page.screenshot(clip=clip)
        browser.close()
    blank = io.BytesIO()
    Image.new("RGB", (40, 40), "white").save(blank, "PNG")
    return files | {"blank.png": blank.getvalue(), "broken.png": b"not a picture"}
