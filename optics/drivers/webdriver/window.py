"""A session's tabs and dialogs, and calling the page scripts in any frame of the current tab."""

import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from selenium.webdriver.remote.command import Command

from optics.drivers.activity import LEAVING, Activity
from optics.drivers.protocol import Driver, NotDelivered, Tab
from optics.drivers.web.activity import PageActivity
from optics.drivers.web.downloads import MARK_AS_STAYING
from optics.drivers.web.tree import page_script, script_source
from optics.drivers.webdriver.errors import (
    DialogOpen,
    DocumentClosed,
    NoDialog,
    ScriptFailed,
    StaleElement,
    TimedOut,
    WebDriverError,
    page_was_left,
)
from optics.drivers.webdriver.network import WebDriverNetwork
from optics.drivers.webdriver.options import SessionOptions
from optics.drivers.webdriver.preload import preload_in_tab
from optics.drivers.webdriver.session import WebDriverSession
from optics.errors import Code, Interrupted, OpticsError
from optics.words import shorten

_CALL = """const [takesNotes, name, ...parameters] = arguments;
if (!window.__opticsDriver) return {};
const answer = window.__opticsDriver[name](...parameters) ?? null;
return { answer, notes: takesNotes ? window.__opticsRecord.takeNotes() : null };"""
_MOST_DIALOGS = 20
_PAUSE = 0.03
# A tab that opens this soon after an action counts as opened by it.
_TAB_SECONDS = 10


class Frame(NamedTuple):
    """The frame elements that lead to a document, outermost first. The main document has none."""

    hosts: tuple[str, ...] = ()
    name: str = ""


MAIN = Frame()


@cache
def _installer() -> str:
    own = files(__package__).joinpath("page.js").read_text(encoding="utf-8")
    shared = f"{page_script()};\n{script_source('downloads.js')}"
    return f"{shared};\nif (!window.__opticsDriver) (() => {{\n{own}\n}})();\n{_CALL}"


class WebDriverWindow:
    def __init__(
        self,
        session: WebDriverSession,
        options: SessionOptions,
        driver: Driver,
        *,
        has_tabs: bool = True,
        network: WebDriverNetwork | None = None,
    ) -> None:
        self.session = session
        self._options = options
        self._driver = driver
        self._network = network
        self._has_tabs = has_tabs
        self._navigation_seconds = options.navigation_timeout_ms / 1000
        self._tabs: list[str] = []
        if has_tabs:
            self._tabs.append(session.send(Command.W3C_GET_CURRENT_WINDOW_HANDLE))
        self._visited = self._tabs.copy()  # The current tab is last.
        self._follow_tabs_until = 0.0
        self._activity = PageActivity(driver, options.settle_timeout_ms)
        self._acted_in = self._inside = MAIN
        # Set during a press that is to begin a download. It tells whether one has begun.
        self.has_download_begun: Callable[[], bool] | None = None

    @property
    def is_holding(self) -> bool:
        """Whether a navigation may end with no new page, since it is held back or turns into a download."""
        is_held = self._network is not None and self._network.is_holding
        return is_held or self.has_download_begun is not None

    def _is_downloading(self) -> bool:
        return self.has_download_begun is not None and self.has_download_begun()

    # Commands

    def ask(self, command: str, **parameters: Any) -> Any:
        """Send a command that changes nothing. If a dialog blocks it, answer the dialog and send it again."""
        for _ in range(_MOST_DIALOGS):
            try:
                return self.session.send(command, self._navigation_seconds, **parameters)
            except DialogOpen:
                self.answer_dialog()
            except TimedOut as error:
                raise self.session.lost("the page has stopped answering") from error
            except DocumentClosed:
                if self._inside is not MAIN or not self._leave_closed_tab():
                    raise
        raise self.session.lost("the page opens one dialog after another")

    def act(self, command: str, patience: float = 0, **parameters: Any) -> Any:
        """Send a command that changes the app, only once. The caller has just read the page, so no dialog was open."""
        if self._has_tabs and time.monotonic() > self._follow_tabs_until:
            # Record the tabs that are already open, so that none of them counts as opened by this action.
            self._open_tabs()
        self._activity.acting()
        self._acted_in = self._inside
        try:
            return self.session.send(command, self._navigation_seconds + patience, **parameters)
        except (DialogOpen, DocumentClosed):
            # The input itself opened the dialog, or closed its own pop-up or frame.
            return None
        except TimedOut as error:
            fix = "Check that it is up, or raise navigation_timeout_ms."
            message = f"the app did not answer within {self._navigation_seconds:g} s. {fix}"
            raise OpticsError(Code.FAILED, message) from error
        finally:
            self._follow_tabs_until = time.monotonic() + max(self._options.element_timeout_ms / 1000, _TAB_SECONDS)

    def navigate(self, url: str) -> None:
        self.ask(Command.GET_CURRENT_URL)
        if self._network:
            self._network.collect_notes()
        self._activity.acting()
        self._acted_in = MAIN
        self._follow_tabs_until = 0
        with contextlib.suppress(DialogOpen):
            self.session.send(Command.GET, self._navigation_seconds, url=url)

    def call(self, name: str, *parameters: Any) -> Any:
        """Call a function of `page.js` that changes nothing in the app. Raises NotDelivered if the page was left."""
        script = _CALL
        takes_notes = self._network is not None and self._network.needs_notes
        for _ in range(_MOST_DIALOGS):
            try:
                reply = self.ask(Command.W3C_EXECUTE_SCRIPT, script=script, args=[takes_notes, name, *parameters])
            except WebDriverError as error:
                if page_was_left(error):
                    raise NotDelivered("it was replaced on the page") from error
                raise
            # A script gives null when a dialog opens while it runs.
            if reply and "answer" in reply:
                if self._network and takes_notes:
                    self._network.take_collected(reply.get("notes"))
                return reply["answer"]
            script = _installer()
        raise self.session.lost("the page does not run scripts")

    def change(self, name: str, *parameters: Any) -> Any:
        """Call a function of `page.js` that changes the app. None if a dialog or a navigation cut off its result."""
        self.call("state", 0)
        try:
            reply = self.act(Command.W3C_EXECUTE_SCRIPT, script=_CALL, args=[False, name, *parameters])
        except WebDriverError as error:
            if isinstance(error, ScriptFailed) and "optics: stale element" in error.reason:
                raise NotDelivered("it was replaced on the page") from error
            if page_was_left(error):
                return None
            raise
        if reply == {}:
            raise NotDelivered("the page was left")
        return reply and reply["answer"]

    @contextlib.contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        """Switch the session into the frame for the block, and back to the main document afterwards."""
        if not frame.hosts:
            yield
            return
        self._inside = frame
        try:
            for host in frame.hosts:
                try:
                    self.ask(Command.SWITCH_TO_FRAME, id=self.call("element", host))
                except StaleElement as gone:
                    raise NotDelivered("its frame was replaced") from gone
            yield
        finally:
            self._inside = MAIN
            # After Ctrl-C the server may still be busy with the last command, and would keep this one waiting.
            if not isinstance(sys.exception(), Interrupted | KeyboardInterrupt) and not self._driver.broken:
                self.ask(Command.SWITCH_TO_FRAME, id=None)

    def answer_dialog(self) -> None:
        with contextlib.suppress(NoDialog):
            message = self.session.send(Command.W3C_GET_ALERT_TEXT) or ""
            # WebDriver does not say which kind of dialog it is.
            accept, text = self._driver.take_dialog_answer("browser", message)
            if accept and text is not None:
                # Only a prompt takes text.
                with contextlib.suppress(WebDriverError):
                    self.session.send(Command.W3C_SET_ALERT_VALUE, text=text, value=list(text))
            self.session.send(Command.W3C_ACCEPT_ALERT if accept else Command.W3C_DISMISS_ALERT)

    # Waiting

    def state(self) -> dict[str, Any]:
        try:
            state: dict[str, Any] = self.call("state", self._options.settle_timeout_ms)
        except NotDelivered:
            return {"arriving": True}
        return state

    def let_page_react(self) -> None:
        """Wait for any dialog, tab or page that the last input opened immediately."""
        time.sleep(_PAUSE)
        self.state()
        if self._network:
            self._network.await_decisions()
        self.follow_new_tab()
        self.wait_while(lambda: self.state()["arriving"] and not self._is_downloading())

    def evaluate(self, expression: str, frame: Frame = MAIN) -> Any:
        """The value of an expression that changes nothing in the app. Raises NotDelivered if the page was left."""
        try:
            with self.inside(frame):
                return self.ask(Command.W3C_EXECUTE_SCRIPT, script=f"return (\n{expression}\n);", args=[])
        except WebDriverError as error:
            if page_was_left(error):
                raise NotDelivered("it was replaced on the page") from error
            raise

    def activity(self, *, for_absence: bool) -> Activity:
        self.follow_new_tab()
        question = self._activity.question(for_absence=for_absence, leaving_ms=self._options.settle_timeout_ms)
        try:
            answers = [json.loads(self.call("call", "activity", question))]
        except NotDelivered:
            return LEAVING
        if self._acted_in is not MAIN:
            # The action may have removed its own frame.
            with contextlib.suppress(NotDelivered), self.inside(self._acted_in):
                answers.append(json.loads(self.call("call", "activity", question)))
        return self._activity.combine(answers)

    def wait_while(self, condition: Callable[[], object]) -> None:
        end = time.monotonic() + self._options.settle_timeout_ms / 1000
        while condition() and time.monotonic() < end:
            time.sleep(_PAUSE)

    # Tabs

    def follow_new_tab(self) -> None:
        if not self._has_tabs or time.monotonic() > self._follow_tabs_until:
            return
        known = self._tabs
        if opened := [tab for tab in self._open_tabs() if tab not in known]:
            with contextlib.suppress(DocumentClosed):
                self._switch(opened[-1])
                self.wait_while(self._is_arriving_or_blank)
                if self._is_downloading():
                    return
                address = shorten(self.ask(Command.GET_CURRENT_URL), 200)
                self._driver.notes.append(f"A new tab opened and is now the current one: {address}")

    def _is_arriving_or_blank(self) -> bool:
        state = self.state()
        return bool(state["arriving"] or state["blank"]) and not self._is_downloading()

    @contextlib.contextmanager
    def staying_in_tab(self) -> Iterator[None]:
        """Wrap a download. A tab that opened only for it is closed, and the page no longer counts as being left."""
        tab, known = self._visited[-1], self._open_tabs()
        try:
            yield
        except OpticsError as error:
            if error.code is Code.FAILED:
                self._return_to(tab, known)
            raise
        self._return_to(tab, known)

    def _return_to(self, tab: str, known: list[str]) -> None:
        for opened in [each for each in self._open_tabs() if each not in known]:
            with contextlib.suppress(DocumentClosed):
                self.session.send(Command.SWITCH_TO_WINDOW, handle=opened)
                # Firefox shows a downloaded PDF in a tab.
                if self.session.send(Command.GET_CURRENT_URL).startswith(("about:blank", "file:")):
                    self.session.send(Command.CLOSE)
        remaining = self._open_tabs()
        self._visited = [each for each in self._visited if each in remaining]
        self._switch((self._visited or remaining)[-1])
        if self._visited[-1] == tab:
            with contextlib.suppress(NotDelivered):
                self.evaluate(MARK_AS_STAYING)
                self.evaluate(MARK_AS_STAYING, self._acted_in)

    def new_tab(self) -> None:
        self.state()
        tab = self.session.send(Command.NEW_WINDOW, type="tab")["handle"]
        self._open_tabs()
        self._switch(tab)

    def tabs(self) -> list[Tab]:
        """List the open tabs. WebDriver reads only the current tab, so this switches to each in turn."""
        self.state()
        listed = []
        for tab in self._open_tabs():
            try:
                self.session.send(Command.SWITCH_TO_WINDOW, handle=tab)
                listed.append(Tab(self.session.send(Command.GET_TITLE), self.session.send(Command.GET_CURRENT_URL)))
            except (DialogOpen, DocumentClosed):
                listed.append(Tab("", ""))
        self._switch(self._visited[-1])
        return listed

    def switch_tab(self, position: int) -> None:
        self._switch(self._tabs[position])

    def _switch(self, tab: str) -> None:
        self.session.send(Command.SWITCH_TO_WINDOW, handle=tab)
        if tab not in self._visited:
            preload_in_tab(self.session)
        others = [other for other in self._visited if other != tab]
        self._visited = [*others, tab]

    def _open_tabs(self) -> list[str]:
        """Update and return the tabs' handles, oldest first. The server may list them in another order."""
        handles = self.session.send(Command.W3C_GET_WINDOW_HANDLES)
        self._tabs = [tab for tab in dict.fromkeys([*self._tabs, *handles]) if tab in handles]
        return self._tabs

    def _leave_closed_tab(self) -> bool:
        if not self._has_tabs:
            return False
        remaining = self._open_tabs()
        if not remaining:
            raise self.session.lost("the browser's last tab was closed")
        self._visited = [tab for tab in self._visited if tab in remaining]
        with contextlib.suppress(DocumentClosed):
            self._switch((self._visited or remaining)[-1])
        return True
