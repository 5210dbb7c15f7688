"""Reading a phone's screen."""

import base64
import contextlib
import io
import re
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from selenium.webdriver.remote.command import Command

from optics.drivers.activity import LONGEST_WAIT_FOR_REST, Activity
from optics.drivers.appium.activity import PhoneActivity
from optics.drivers.appium.android_keyboard import keyboard_over
from optics.drivers.appium.capabilities import is_ios
from optics.drivers.appium.platforms import Android, Ios, PhonePlatform
from optics.drivers.appium.server import appium_session
from optics.drivers.appium.source_cache import SourceCache
from optics.drivers.appium.sources import Sources
from optics.drivers.appium.web_views import WebViews
from optics.drivers.mobile.hit_test import node_under
from optics.drivers.mobile.tree import HIDDEN_VALUE, Tree
from optics.drivers.protocol import Driver, NotDelivered, Option
from optics.drivers.web.tree import Handle
from optics.drivers.webdriver.errors import WebDriverError
from optics.drivers.webdriver.options import SessionOptions, split_capabilities
from optics.drivers.webdriver.page import Page
from optics.errors import Code, OpticsError
from optics.locator import Kind, Locator
from optics.project.settings import Amount, Engine
from optics.screen import Node, Point, Screen

_NATIVE_PATH = re.compile(r"androidx?\.|XCUIElementType|AppiumAUT|/hierarchy|@(resource-id|content-desc|text)\b")
POLL_SECONDS = 0.1
_USUAL_STATUS_BAR = 0.055  # As a share of the screen's longer side.


class PhoneOptions(SessionOptions):
    # Short, because UiAutomator2 and XCUITest wait for animations themselves, and the app's requests cannot be seen.
    settle_timeout_ms: Amount = 500
    web_views: bool = False


@dataclass
class ParsedSource:
    source: str
    tree: Tree
    # Set once a lookup needs the web view's page. `screen()` then includes that page, so that its nodes can be found
    # again.
    has_entered_page: bool = False
    with_page: Screen | None = None


class PhoneReading(Driver):
    sources: Sources  # Fetches the page sources of the open session.

    def __init__(self, engine: Engine, project_root: Path) -> None:
        super().__init__(engine, project_root)
        self.options, self.capabilities = split_capabilities(engine, PhoneOptions)
        self.element_timeout = self.options.element_timeout_ms / 1000
        self.session = appium_session(self, self.options, self.capabilities)
        if is_ios(self.capabilities):
            self.platform = "ios"
            self.device: PhonePlatform = Ios(self.session)
        else:
            self.platform = "android"
            self.device = Android(self.session)
        self.source_cache = SourceCache(self._read)
        self.web_views = WebViews(self, self.device, self.options)
        self.last_action = 0.0
        self.has_acted_in_page = False
        # Parts of passwords that landed in a plain field. Masking knows only whole secrets, so these are hidden
        # separately.
        self.strayed_passwords: set[str] = set()
        self.watch = PhoneActivity(self.options.settle_timeout_ms / 1000, self.element_timeout)
        self._expects_web_views = self.options.web_views

    @property
    def has_app(self) -> bool:
        return not self.broken and self.session.is_open

    def screen(self) -> Screen:
        return self._whole(self.source_cache.current())

    def mentioning(self, text: str) -> Screen:
        return self._whole(self.source_cache.for_lookup(("text", text)))

    def with_role(self, role: str, name: str) -> Screen:
        return self._whole(self.source_cache.for_lookup(("role", role, name)))

    def select(self, locator: Locator) -> Screen:
        parsed = self.source_cache.for_lookup(locator)
        tree = parsed.tree
        if tree.is_for_other_platform(locator):
            return super().select(locator)
        if locator.kind is Kind.CSS:
            return self._select_by_css(parsed, locator)
        screen = tree.select(locator)
        is_native = locator.kind is Kind.NATIVE_CLASS or _NATIVE_PATH.search(locator.value) or ":id/" in locator.value
        if screen.matches or is_native:
            return screen
        return self._try_page(parsed, lambda page: page.select(locator)) or screen

    def node_at(self, point: Point) -> Node | None:
        return node_under(point, self.screen())

    def text_of(self, node: Node) -> str:
        if isinstance(node.handle, Handle):
            with self.web_views.page() as page:
                return page.text_of(node)
        if node.password:
            twin, tree = self.present(node)
            is_filled = HIDDEN_VALUE in tree.elements[twin].attrib.values()
            return HIDDEN_VALUE if is_filled else ""
        if node.editable:
            return node.value
        return _visible_text(node) or node.value or node.name or node.text

    def options_of(self, node: Node) -> list[Option] | None:
        if not isinstance(node.handle, Handle):
            return None
        with self.web_views.page() as page:
            return page.options_of(node)

    def page_text(self) -> str:
        nodes = (node for node in self.screen().nodes if node.visible)
        texts = [node.own_text or node.attributes.get("aria-label") for node in nodes]
        return " ".join(filter(None, [*texts, *self.watch.take_toasts()]))

    def page_source(self) -> str:
        return self.source_cache.current().tree.source

    def screenshot(self) -> bytes:
        picture = base64.b64decode(self.session.send(Command.SCREENSHOT))
        self.source_cache.renew()
        return picture

    def still_screenshot(self) -> bytes:
        """With the status bar painted over, since its clock and icons are no part of the app."""
        from PIL import Image

        image = Image.open(io.BytesIO(self.screenshot())).convert("RGB")
        try:
            height = self.device.status_bar_height()
        except WebDriverError:
            height = max(image.size) * _USUAL_STATUS_BAR
            self._note_once(f"The server does not tell the status bar's height, so {height:.0f} pixels are left out.")
        image.paste("black", (0, 0, image.width, round(height)))
        picture = io.BytesIO()
        image.save(picture, "PNG", compress_level=1)
        return picture.getvalue()

    def size(self) -> Point:
        return self.device.size()

    def url(self) -> str:
        parsed = self.source_cache.current()
        if not (parsed.tree.web_views or self._expects_web_views):
            raise self.unsupported("A URL outside a web view")
        if self.from_page(parsed, Page.outline) is None:
            return ""
        return self.web_views.url

    def finish_last_action(self) -> None:
        """A phone shows no requests, and reading its screen is slow, so the app only gets its time to answer."""
        settled_at = self.last_action + self.options.settle_timeout_ms / 1000
        time.sleep(max(0.0, settled_at - time.monotonic()))

    def settle(self) -> None:
        self.finish_last_action()
        self.source_cache.drop()
        end = time.monotonic() + LONGEST_WAIT_FOR_REST
        while self.activity().awaited and time.monotonic() < end:
            time.sleep(POLL_SECONDS)

    def activity(self, *, for_absence: bool = False) -> Activity:
        # A source can take seconds to arrive, and may show the screen as it was when it was asked for.
        asked_at = time.monotonic()
        # Refresh the source, unless the run uses only screenshots and has never read one. The next lookup reuses it.
        if self.watch.latest:
            self.source_cache.for_lookup("activity")
        native = self.watch.at(asked_at, for_absence=for_absence)
        if not self.has_acted_in_page:
            return native
        try:
            with self.web_views.page() as page:
                inner = page.activity(for_absence=for_absence)
        except NotDelivered:
            self.has_acted_in_page = False
            return native
        return replace(inner, awaited=inner.awaited or native.awaited, busy=inner.busy or native.busy)

    def on_step_end(self) -> None:
        # The next step must read a fresh source.
        self.source_cache.drop()

    def present(self, node: Node) -> tuple[Node, Tree]:
        """Return the node as the device shows it now, with its tree.

        A touch uses coordinates, and the node may have moved while a heal was waiting.
        """
        tree = self.source_cache.current().tree
        twin = tree.screen.twin(node)
        if twin is None:
            raise NotDelivered("it was replaced on the screen")
        return twin, tree

    def _read(self) -> ParsedSource:
        source, tree = self.sources.read()
        tree.hide_entries(self.strayed_passwords)
        self.watch.observe(tree)
        self._expects_web_views |= bool(tree.web_views)
        if self.platform == "android":
            self._add_keyboard(tree)
        if tree.system_dialog:
            self._note_once(f"The system's dialog '{tree.system_dialog}' is over the app.")
        if tree.is_cut:
            self._note_once(f"Elements may be missing from {tree.screen.gap}")
        return ParsedSource(source, tree)

    def _add_keyboard(self, tree: Tree) -> None:
        tree.keyboard = keyboard_over(tree, self.device)
        if tree.keyboard is None:
            return
        self._note_once("The keyboard is open, and Android may leave out what is under it. Go Back closes it.")
        if not tree.keyboard.box.area:
            self._note_once("The server does not say where the keyboard is. Update UiAutomator2 to 6.5 or newer.")

    def _whole(self, parsed: ParsedSource) -> Screen:
        # A web view usually shows its words in the native tree, which is much quicker to ask.
        if any(_has_no_text(view) for view in parsed.tree.web_views):
            parsed.has_entered_page = True
        if parsed.has_entered_page and parsed.with_page is None:
            parsed.with_page = self._try_page(parsed, Page.screen) or parsed.tree.screen
        return parsed.with_page or parsed.tree.screen

    def _select_by_css(self, parsed: ParsedSource, locator: Locator) -> Screen:
        tree = parsed.tree
        if not self._expects_web_views:
            fix = "If one is about to open, set the capability web_views: true."
            raise OpticsError(Code.NOT_ON_THIS_PLATFORM, f"'{locator}' is CSS, which needs a web view. {fix}")
        screen = self.from_page(parsed, lambda page: page.select(locator))
        if screen is None and tree.web_views:
            self._note_once("The web view cannot be inspected. Turn on its debugging in the app.")
            gap = "a web view that cannot be inspected. Turn on its debugging in the app."
            return Screen(width=tree.view.width, height=tree.view.height, url=tree.screen.url, complete=False, gap=gap)
        return screen or tree.screen

    def _try_page(self, parsed: ParsedSource, reader: Callable[[Page], Screen]) -> Screen | None:
        try:
            return self.from_page(parsed, reader)
        except OpticsError as error:
            if error.code is not Code.FAILED:
                raise
            self._note_once(error.message)
            return None

    def from_page(self, parsed: ParsedSource, reader: Callable[[Page], Screen]) -> Screen | None:
        if not parsed.tree.web_views:
            return None
        # Parse a separate tree, because inserting the page's nodes modifies it.
        tree = self.sources.parse(parsed.source)
        host = max(tree.web_views, key=lambda view: view.box.area)
        screen = None
        with contextlib.suppress(NotDelivered):
            screen = self.web_views.read(tree, host, reader)
        parsed.has_entered_page |= screen is not None
        self.source_cache.renew()
        return screen

    def _note_once(self, note: str) -> None:
        if note not in self.notes:
            self.notes.append(note)


def _visible_text(node: Node) -> str:
    parts = (node, *node.descendants())
    return " ".join(part.own_text for part in parts if part.visible and part.own_text)


def _has_no_text(web_view: Node) -> bool:
    return not any(node.text for node in web_view.children)
