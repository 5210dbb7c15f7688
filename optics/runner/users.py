"""A session's users: which of them outlast a test, what each is still to launch, and the sign-ins that are saved."""

from collections.abc import Callable, Iterator

from optics.drivers.network import DEFAULT_USER
from optics.drivers.protocol import Driver, SavedSession
from optics.errors import Code, OpticsError
from optics.keywords.app import launch_app
from optics.keywords.registry import keyword_of
from optics.keywords.users import unknown_session
from optics.project.model import Step
from optics.secrets import Secrets
from optics.secrets.tokens import tokens_in
from optics.words import fold

# Each is a browser context, or under Selenium a whole browser, and a server's client may ask for them.
_MOST_USERS = 20
_SHORTEST_HIDDEN_TOKEN = 16


class Users:
    def __init__(self, driver: Callable[[], Driver], secrets: Secrets, warn: Callable[[str], None]) -> None:
        self._driver = driver
        self._secrets = secrets
        self._saved: dict[str, SavedSession] = {}
        self._warn = warn
        self.begin_afresh()

    def begin_afresh(self, launch: Step | None = None) -> None:
        """Call this when no user has an app open. Each then starts with `launch`. The saved sessions stay."""
        self._current = DEFAULT_USER
        self.names = [DEFAULT_USER]
        self._lasting = {DEFAULT_USER}
        self._first_launch = launch
        self._launches: dict[str, Step | None] = {}
        self.are_used = False  # Whether a step has switched users or loaded a session since then.

    @property
    def pending_launch(self) -> Step | None:
        """What to run before the current user's next step that needs an app."""
        return self._launches.get(self._current, self._first_launch)

    @pending_launch.setter
    def pending_launch(self, launch: Step | None) -> None:
        self._launches[self._current] = launch

    @property
    def is_default(self) -> bool:
        return self._current == DEFAULT_USER

    def switch(self, name: str) -> None:
        name = fold(name)
        if name not in self.names and len(self.names) == _MOST_USERS:
            raise OpticsError(Code.BAD_PARAMETER, f"a test may have at most {_MOST_USERS} users.")
        self._driver().switch_user(name)
        self._current = name
        if name not in self.names:
            self.names.append(name)
        self.are_used = True

    def save_session(self, name: str) -> None:
        saved = self._driver().save_session()
        for token in _tokens_of(saved):
            self._secrets.add(token)
        if not (saved.cookies or any(saved.tab_storage.values()) or any(map(_has_storage, saved.origins))):
            self._warn(f"The session '{name}' was saved with no cookie and no storage, so it signs nobody in.")
        self._saved[fold(name)] = saved

    def load_session(self, name: str) -> None:
        driver = self._driver()
        saved = self._saved.get(fold(name))
        if saved is None:
            if driver.platform != "browser":
                raise driver.unsupported("Loading a session")
            raise OpticsError(Code.BAD_PARAMETER, unknown_session(name, self._saved))
        address = driver.url() if driver.has_app else ""
        self.are_used = True
        driver.load_session(saved)
        # It is opened only if no Launch App follows, since it may be a page that signs the user out.
        if address.startswith(("http", "file")):
            self.pending_launch = Step(keyword_of(launch_app).name, (address.replace("${", "%24%7B"),))

    def make_lasting(self) -> None:
        """The users so far are the suite's own, and keep their apps from one test to the next."""
        self._lasting = set(self.names)

    def end_test(self) -> None:
        """Close the apps of the test's own users, and return to the default one."""
        driver = self._driver()
        for name in reversed(self.names.copy()):
            self._become(name)
            driver.dialog_answer = None
            if name in self._lasting:
                driver.take_troubles()
            else:
                driver.forget_user()
                self.names.remove(name)
                self._launches.pop(name, None)

    def close_others(self) -> None:
        self._lasting = {DEFAULT_USER}
        self.end_test()

    def _become(self, name: str) -> None:
        if name != self._current:
            self._driver().switch_user(name)
            self._current = name


def _tokens_of(saved: SavedSession) -> Iterator[str]:
    for cookie in saved.cookies:
        yield from tokens_in(cookie["value"], cookie["name"])
        # A server hides from scripts what is worth stealing.
        if cookie["httpOnly"] and len(cookie["value"]) >= _SHORTEST_HIDDEN_TOKEN:
            yield cookie["value"]
    yield from tokens_in([saved.origins, saved.tab_storage])


def _has_storage(origin: dict[str, object]) -> bool:
    return any(stored for kind, stored in origin.items() if kind != "origin")
