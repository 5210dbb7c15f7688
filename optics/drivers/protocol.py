"""The driver interface. Only abstract methods are required. The others have a default, or raise E0105 (unsupported)."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from optics.drivers.access import HomeSite
from optics.drivers.activity import Activity
from optics.drivers.dialog_guard import DialogGuard
from optics.drivers.network import Network
from optics.drivers.tracing import Tracer
from optics.errors import Code, OpticsError
from optics.locator import Locator
from optics.project.settings import Engine
from optics.screen import Node, Point, Screen
from optics.words import shorten, tidy

Direction = Literal["up", "down", "left", "right"]
Platform = Literal["browser", "android", "ios"]
ToggleState = Literal["on", "off", "mixed"]

# Android lets a person raise its limit for a long press from 0.4 s to 1 s.
LONG_PRESS_MS = 1100


class NotDelivered(Exception):
    """The action certainly did not reach the app, so it is safe to find the element again and retry."""


class Option(NamedTuple):
    label: str
    value: str
    enabled: bool


class Tab(NamedTuple):
    title: str
    url: str


class Download(NamedTuple):
    name: str  # As the app suggests it, so it may hold anything.
    data: bytes


@dataclass(frozen=True, repr=False)
class SavedSession:
    """A user's cookies and storage, shaped as in Playwright's storage state. It is never written anywhere."""

    cookies: list[dict[str, Any]]
    origins: list[dict[str, Any]]
    tab_storage: dict[str, dict[str, str]]  # The current tab's `sessionStorage`, by origin.


@dataclass
class Troubles:
    """The console errors and failed requests since the last call of `take_troubles`."""

    console_errors: list[str] = field(default_factory=list)
    failed_requests: list[str] = field(default_factory=list)


def displacement(direction: Direction, distance: float) -> Point:
    across, down = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}[direction]
    return Point(across * distance, down * distance)


class Driver(ABC):
    """Every call returns or raises OpticsError within a bounded time, and no call repeats an action."""

    platform: Platform = "browser"
    element_timeout: float = 10
    ignored_requests: Sequence[str] = ()  # The `ignore_requests` setting. It is set before `start`.
    network: Network = Network()  # A driver that can see or hold the app's requests sets its own.
    tracer: Tracer = Tracer()

    def __init__(self, engine: Engine, project_root: Path) -> None:
        self.engine = engine
        self.project_root = project_root
        self.home_site = HomeSite()  # The session puts its own here before `start`.
        self.broken = False  # Set with E0106. The session then stops this driver and starts another.
        self.dialog_answer: tuple[bool, str | None] | None = None
        self.dialog_count = 0  # How many have been answered.
        self.dialog_guard: DialogGuard | None = None
        self.notes: list[str] = []

    def unsupported(self, what: str) -> OpticsError:
        place = "in a browser" if self.platform == "browser" else f"on {self.platform}"
        return OpticsError(Code.NOT_ON_THIS_PLATFORM, f"{what} is not available {place} with {self.engine.name}.")

    # Life cycle

    @abstractmethod
    def start(self) -> None:
        """Raises E0102 with a fix."""

    @abstractmethod
    def stop(self) -> None:
        """Takes at most about three seconds, never raises, and leaves no process."""

    def isolate(self) -> None:
        """Forget cookies, storage and tabs."""
        self.close_app()

    # Hooks. A session calls them only on a running driver, and reports their errors as warnings.

    def on_test_begin(self) -> None:  # noqa: B027
        """After the suite's setup and any isolation, and before the test's own setup."""

    def on_step_end(self) -> None:  # noqa: B027
        """After each step, whether it passed or not."""

    def on_test_end(self, *, passed: bool) -> None:  # noqa: B027
        """After the test's own teardown. `stop` may be called without this hook having run."""

    def on_recovery(self) -> None:  # noqa: B027
        """After `start`, when this driver replaces one that has died."""

    # Users

    def switch_user(self, name: str) -> None:
        """Every other call is then about this user's app. A new user has no cookies, no storage and no app."""
        raise self.unsupported("Switching users")

    def forget_user(self) -> None:
        """Close the current user's app, and free all that it took. `switch_user` comes next."""
        self.close_app()

    def save_session(self) -> SavedSession:
        raise self.unsupported("Saving a session")

    def load_session(self, saved: SavedSession) -> None:
        """Close the user's app, and have its next launch start with just these cookies and this storage."""
        raise self.unsupported("Loading a session")

    # The app

    def session_id(self) -> str:
        raise self.unsupported("A session id")

    @abstractmethod
    def launch(self, app: str, activity: str = "") -> None:
        """Open `app`, which is a URL or an app id. An empty `app` means the configured app."""

    @abstractmethod
    def close_app(self) -> None: ...

    def launch_other(self, app: str) -> None:
        raise self.unsupported("Launching another app")

    def terminate(self, app: str) -> None:
        raise self.unsupported("Terminating an app")

    def app_version(self, app: str) -> str:
        raise self.unsupported("An app's version")

    def go_back(self) -> None:
        self.press_key("Back")

    def reload(self) -> None:
        raise self.unsupported("Reloading a page")

    def download(self, start: Callable[[], None], timeout: float) -> Download:
        """Call `start` once, and return the file whose download it begins."""
        raise self.unsupported("Downloading a file")

    def url(self) -> str:
        raise self.unsupported("A URL")

    def tabs(self) -> list[Tab]:
        raise self.unsupported("Switching tabs")

    def switch_tab(self, position: int) -> None:
        raise self.unsupported("Switching tabs")

    def answer_next_dialog(self, accept: bool, text: str | None) -> None:
        if self.platform != "browser":
            raise self.unsupported("Answering a dialog")
        self.dialog_answer = (accept, text)

    def take_dialog_answer(self, kind: str, message: str) -> tuple[bool, str | None]:
        """For a driver that meets a dialog: whether to accept it, and with what text."""
        self.dialog_count += 1
        accept, text = self.dialog_answer or (True, None)
        if accept and self.dialog_guard and self.dialog_guard.dismisses(kind, message):
            accept, text = False, None
        else:
            self.dialog_answer = None
        self._note_dialog(accept, f"{kind} dialog", message)
        return accept, text

    def _note_dialog(self, accept: bool, dialog: str, message: str) -> None:
        self.notes.append(f"{'Accepted' if accept else 'Dismissed'} the {dialog} '{shorten(tidy(message), 300)}'.")

    def run_script(self, script: str, arguments: Sequence[Any]) -> Any:
        raise self.unsupported("Running a script")

    # Reading. None of these changes the app.

    @property
    def has_app(self) -> bool:
        """Whether there is anything to read."""
        return True

    @abstractmethod
    def screen(self) -> Screen:
        """Every node."""

    def screen_to_learn_from(self) -> Screen:
        """Like `screen`, but it may be the last such screen brought up to date, whose nodes the next call changes.

        It is for the memory alone. No check, heal or guard may rest on it.
        """
        return self.screen()

    @abstractmethod
    def screenshot(self) -> bytes:
        """A PNG of the screen, at any pixel density."""

    def quick_screenshot(self) -> bytes:
        """Like `screenshot`, for an illustration. It may be a larger file, and need not wait for fonts."""
        return self.screenshot()

    def still_screenshot(self) -> bytes:
        """Like `screenshot`, without what differs from one moment to the next, such as the caret."""
        return self.screenshot()

    @property
    def browser_name(self) -> str:
        """Such as `chromium` or `firefox`. Empty for a native app."""
        return ""

    def mentioning(self, text: str) -> Screen:
        """A screen with at least the nodes whose text or name contains `text`, ignoring case, and their ancestors."""
        return self.screen()

    def with_role(self, role: str, name: str) -> Screen:
        """Like `mentioning(name)`, but only the nodes that have this role need be included."""
        return self.screen()

    def select(self, locator: Locator) -> Screen:
        """A screen whose `matches` are what a CSS, XPath, attribute or class locator finds."""
        raise self.unsupported(f"The locator '{locator}'")

    def add_details(self, nodes: Sequence[Node]) -> None:  # noqa: B027
        """Give nodes of a whole screen what only a lookup's matches have, such as `veil` and `obscured`."""

    def node_at(self, point: Point) -> Node | None:
        under = [node for node in self.screen().nodes if node.on_screen and node.box.holds(point)]
        return under[-1] if under else None

    def focused(self) -> Node | None:
        return next((node for node in reversed(self.screen().nodes) if node.focused), None)

    def text_of(self, node: Node) -> str:
        """All its text, or a field's value."""
        return node.value if node.editable else node.text

    def texts_of(self, nodes: Sequence[Node]) -> list[str]:
        return [self.text_of(node) for node in nodes]

    def attribute_of(self, node: Node, name: str) -> str | None:
        """None when the element has no such attribute."""
        return node.attributes.get(name)

    def options_of(self, node: Node) -> list[Option] | None:
        """A native list's options, or None for any other element."""
        return None

    def toggle_state(self, node: Node) -> ToggleState:
        """The state of a checkbox or a switch as it is now. Raises NotDelivered if the element has gone."""
        twin = self.screen().twin(node)
        if twin is None:
            raise NotDelivered("it was replaced on the screen")
        if twin.attributes.get("aria-checked") == "mixed":
            return "mixed"
        return "on" if twin.checked else "off"

    def area_meant_by(self, node: Node, direction: Direction) -> Node | None:
        """The scrolling area that the node is, holds, names or is in. None for the screen as a whole."""
        raise self.unsupported("Scrolling within an element")

    def page_text(self) -> str:
        return " ".join(node.own_text for node in self.screen().nodes if node.visible and node.own_text)

    def page_source(self) -> str:
        raise self.unsupported("The page source")

    def settle(self) -> None:  # noqa: B027
        """Wait, for a short while at most, until the app has finished what the last action started."""

    def finish_last_action(self) -> None:
        """Call this before the app is closed or its page is left, which would cut off what the last input sends."""
        self.settle()

    def activity(self, *, for_absence: bool = False) -> Activity:
        """What the app is still doing about the last action. A driver that cannot tell waits until it has settled."""
        self.settle()
        return Activity()

    def take_notes(self) -> list[str]:
        """Return and clear the notes about side events, such as a dialog that was answered or a new tab."""
        notes = self.notes.copy()
        del self.notes[: len(notes)]
        return notes

    def take_troubles(self) -> Troubles:
        return Troubles()

    # Acting. The methods that take a node may raise NotDelivered.

    def reveal(self, node: Node) -> Node:
        """Bring the node on screen if it can be, and read it again with `cover` and `moving`."""
        return node

    @abstractmethod
    def press_at(self, point: Point) -> None: ...

    @abstractmethod
    def type_text(self, text: str) -> None:
        """Type wherever the focus is."""

    @abstractmethod
    def press_key(self, key: str) -> None:
        """Press a key: a name from `optics.drivers.keys` or a character, with any modifiers, as in `Control+a`."""

    def press(self, node: Node) -> None:
        self.press_at(node.box.centre)

    def double_press(self, node: Node) -> None:
        raise self.unsupported("A double press")

    def right_press(self, node: Node) -> None:
        raise self.unsupported("A right press")

    def long_press(self, node: Node) -> None:
        raise self.unsupported("A long press")

    def drag(self, node: Node, target: Node | None, find_target: Callable[[], Node]) -> None:
        """Drag the node onto the target. Raises OpticsError if that certainly did nothing.

        `find_target` waits for a target that was not there yet, or that has been replaced.
        """
        raise self.unsupported("Dragging")

    def focus(self, node: Node) -> None:
        self.press(node)

    def fill(self, node: Node, text: str) -> None:
        """Replace what the field holds."""
        raise self.unsupported("Replacing a field's text")

    def hover(self, node: Node) -> None:
        raise self.unsupported("Hovering")

    def choose(self, node: Node, position: int) -> None:
        raise self.unsupported("Choosing from a native list")

    def choose_several(self, node: Node, positions: Sequence[int]) -> None:
        """Leave exactly these options of a native list chosen."""
        raise self.unsupported("Choosing several options of a native list")

    def upload(self, node: Node, file: Path) -> None:
        raise self.unsupported("Uploading a file")

    def scroll(self, direction: Direction, distance: float | None = None, origin: Node | Point | None = None) -> None:
        """Reveal what lies in that direction. With no distance, most of a screenful."""
        raise self.unsupported("Scrolling")

    def scroll_steps(self, direction: Direction, area: Node | None) -> Iterator[bool]:
        """Scroll on each time, by so little that no row is skipped, and yield whether anything is known to have moved.

        It has no end, since a list may grow. With no area, whatever can scroll does.
        """
        while True:
            self.scroll(direction)
            self.settle()
            yield False

    def end_scroll_steps(self, found: Node) -> None:  # noqa: B027
        """Scroll back the areas that `scroll_steps` has moved, and that do not hold the node."""

    def swipe(self, origin: Node | Point, direction: Direction, distance: float) -> None:
        """On a phone the finger moves in that direction. In a browser the view does."""
        self.scroll(direction, distance, origin)

    def swipe_by_percentage(self, percent_x: float, percent_y: float, direction: Direction, length: float) -> None:
        reach = self.point(length, length)
        self.swipe(self.point(percent_x, percent_y), direction, reach.y if direction in ("up", "down") else reach.x)

    def size(self) -> Point:
        screen = self.screen()
        return Point(screen.width, screen.height)

    def point(self, percent_x: float, percent_y: float) -> Point:
        width, height = self.size()
        return Point(min(width * percent_x / 100, width - 1), min(height * percent_y / 100, height - 1))
