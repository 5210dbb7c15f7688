import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def playwright(slow):
    with sync_playwright() as playwright:
        yield playwright
