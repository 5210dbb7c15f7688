"""The steps of the speed benchmark as a hand-written Playwright script: URL ROUNDS FORMS LAUNCH_OPTIONS."""

import json
import sys

from playwright.sync_api import expect, sync_playwright

url, rounds, forms, options = sys.argv[1], int(sys.argv[2]), int(sys.argv[3]), json.loads(sys.argv[4])
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(**options)
    page = browser.new_page()
    page.goto(url, wait_until="domcontentloaded")
    for number in range(rounds):
        page.fill(f"#name{number % forms}", f"Guest {number}")
        page.click(f"#greet{number % forms}")
        expect(page.get_by_text(f"Hello, Guest {number}!")).to_be_visible()
    browser.close()
