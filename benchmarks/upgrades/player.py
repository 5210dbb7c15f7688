"""Playing a test with its oracles alone, in plain Playwright."""

import re
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from playwright.sync_api import Browser, Error, Locator, Page, Playwright

from benchmarks.upgrades.catalog import ROOT
from benchmarks.upgrades.model import Test
from benchmarks.upgrades.stage import Stage
from benchmarks.upgrades.steps import Age, Find, Keyword, Step
from optics.drivers.playwright.browsers import system_browser
from optics.drivers.playwright.launching import LEAN_ARGUMENTS

_SCRIPTS = "".join((ROOT / f"browser/{name}.js").read_text() for name in ("addresses", "inspector", "oracle"))
_USES = {Keyword.ENTER: "type", Keyword.READ: "read", Keyword.ASSERT_TEXT: "read"}
# The second kind is for drawn lists that have no roles.
_OPTIONS = ("[role=option], [role=menuitem], [role=menuitemradio]", "[role=listbox] *, li, [class*=option]")
_SECONDS = 20


@dataclass(frozen=True)
class Sighting:
    """A step's element, just before the step."""

    copies: list[str]  # Copy selector, Copy XPath and Copy full XPath.
    reaching: list[str]  # Of the locators that were tried, those which lead to it.
    addresses: list[str]
    html: str


@dataclass
class Play:
    sightings: dict[int, Sighting] = field(default_factory=dict)
    writes: list[str] = field(default_factory=list)
    failed_at: int | None = None
    error: str = ""


def open_browser(playwright: Playwright) -> Browser:
    return playwright.chromium.launch(executable_path=system_browser(), args=LEAN_ARGUMENTS)


def play(
    browser: Browser,
    stage: Stage,
    test: Test,
    age: Age,
    tried: Mapping[int, Sequence[str]],
    before_step: Callable[[int, Locator, list[Locator]], None] | None = None,
) -> Play:
    """Steps count from 1. `tried` holds the locators to try at each.

    `before_step` is given the step's number, its element, and the elements that do the same.
    """
    stage.begin(test.name)
    result = Play(writes=stage.records[test.name].writes)
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        # Optics accepts a dialog too.
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(stage.address + test.path, timeout=60_000)
        page.set_default_timeout(_SECONDS * 1000)
        for number, step in enumerate(test.steps, 1):
            try:
                if find := step.oracle(age):
                    element = _locate(page, find)
                    also = step.also if age == "new" else ()
                    result.sightings[number] = _sight(element, step, also, tried.get(number, ()))
                    if before_step:
                        before_step(number, element, [_locate(page, other) for other in also])
                    _act(element, step)
                else:
                    _check(page, step)
            except (Error, AssertionError) as error:
                result.failed_at, result.error = number, str(error)[:1500]
                break
        _rest(page)
    return result


def _locate(page: Page, find: Find) -> Locator:
    return (page.locator(find) if isinstance(find, str) else find(page)).filter(visible=True)


def _call(element: Locator, function: str, argument: object = None) -> Any:
    return element.evaluate(f"(element, argument) => {{ {_SCRIPTS}; return {function}(element, argument) }}", argument)


def _rest(page: Page) -> None:
    # A navigation ends the script, and the page that follows must rest too.
    for _ in range(3):
        with suppress(Error):
            page.wait_for_load_state()
            _call(page.locator(":root"), "rest")
            return


def _sight(element: Locator, step: Step, also: Sequence[Find], locators: Sequence[str]) -> Sighting:
    element.first.wait_for()
    _rest(element.page)
    use = _USES.get(step.keyword, "press")
    if use == "read":
        _wait_until(lambda: _call(element, "textOf") == step.value, lambda: f"It reads {_call(element, 'textOf')!r}")
    element.scroll_into_view_if_needed()
    others = [handle for find in also for handle in _locate(element.page, find).element_handles()]
    # A copied class may be there only under the pointer. Such a test never passes, so the tester copies another.
    finding = _call(element, "thoseThatFind", list(locators))
    if use == "press":
        element.hover()
    return Sighting(**_call(element, "examine", {"use": use, "also": others, "locators": finding}))


def _act(element: Locator, step: Step) -> None:
    if step.keyword is Keyword.ENTER:
        element.clear()
        element.press_sequentially(step.value.removesuffix("<enter>"))
        if step.value.endswith("<enter>"):
            element.page.keyboard.press("Enter")
    elif step.keyword is Keyword.SELECT:
        _select(element, step.value)
    elif step.keyword not in _USES:
        element.click()


def _select(element: Locator, option: str) -> None:
    if element.evaluate("element => element.matches('select')"):
        element.select_option(label=option)
        return
    page = element.page
    element.click()
    # A list may draw a tick beside its options.
    text = re.compile(rf"^\W*{re.escape(option)}\W*$")
    with_role, without = (_locate(page, selector).filter(has_text=text) for selector in _OPTIONS)
    with_role.or_(without).first.wait_for()
    _rest(page)
    (with_role if with_role.count() else without).last.click()


def _check(page: Page, step: Step) -> None:
    words = re.compile(rf"(?<!\w){re.escape(step.value)}(?!\w)", re.IGNORECASE)

    def is_shown() -> bool:
        return any(words.search(" ".join(frame.locator("body").inner_text().split())) for frame in page.frames)

    _rest(page)
    is_wanted = step.keyword is Keyword.SEE
    _wait_until(lambda: is_shown() == is_wanted, lambda: f"The page reads {page.inner_text('body')!r}")


def _wait_until(holds: Callable[[], bool], complaint: Callable[[], str]) -> None:
    deadline = time.monotonic() + _SECONDS
    while not holds():
        assert time.monotonic() < deadline, complaint()
        time.sleep(0.1)
