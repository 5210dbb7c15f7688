"""Turns HTML into screens with a real browser, for the matcher's benchmarks and tests."""

import json
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Page, Route, sync_playwright

from optics.drivers.playwright.browsers import system_browser
from optics.drivers.web.tree import FrameReading, page_script, screen_from
from optics.screen import Node, Screen

_IDS_AT = """paths => paths.map(path => {
  const reading = JSON.parse(__optics.call('xpath', path));
  return reading.matches.map(row => reading.rows[row][0]);
})"""


class Reader:
    def __init__(self, page: Page) -> None:
        self.page = page
        self._html = b""
        # Every request is answered here, so a saved page reaches no network.
        page.route("**/*", self._answer)
        page.add_init_script(page_script())

    def _answer(self, route: Route) -> None:
        is_page = route.request.is_navigation_request() and route.request.frame == self.page.main_frame
        route.fulfill(body=self._html if is_page else b"", content_type="text/html; charset=utf-8")

    def open(self, html: str | bytes, path: str = "/") -> Screen:
        self._html = html.encode() if isinstance(html, str) else html
        self.page.goto(f"http://127.0.0.1{path}")
        return self.screen()

    def show(self, body: str) -> Screen:
        """Replace the page's content, which is many times quicker than opening another."""
        self.page.evaluate("body => { document.body.setHTMLUnsafe(body); scrollTo(0, 0); }", body)
        return self.screen()

    def screen(self) -> Screen:
        return screen_from(self.reading())

    def reading(self) -> FrameReading:
        reading: FrameReading = json.loads(self.page.evaluate("__optics.call('everything')"))
        return reading

    def ids_at(self, *xpaths: str) -> list[list[str]]:
        ids: list[list[str]] = self.page.evaluate(_IDS_AT, xpaths)
        return ids

    def lookup(self, xpath: str) -> Node:
        """The first match as a step sees it: with its ancestors and nothing else."""
        return screen_from(json.loads(self.page.evaluate("path => __optics.call('xpath', path)", xpath))).matches[0]

    def find(self, screen: Screen, *xpaths: str) -> list[list[Node]]:
        """For each path, its nodes in a screen of the page that is open."""
        by_id = {getattr(node.handle, "id", None): node for node in screen.nodes}
        return [[by_id[key] for key in keys if key in by_id] for keys in self.ids_at(*xpaths)]


@contextmanager
def open_reader(width: int = 1280, height: int = 720) -> Iterator[Reader]:
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=system_browser()) as browser:
        reader = Reader(browser.new_page(viewport={"width": width, "height": height}))
        reader.open("<!doctype html><body>")
        yield reader
