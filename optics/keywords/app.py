"""The keywords that open and close the app, switch tabs, answer dialogs and sleep."""

import time
from typing import Literal

from optics.drivers.protocol import Tab
from optics.errors import Code, Evidence, OpticsError
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse, Trait
from optics.keywords.parameters import Addresses, Seconds
from optics.keywords.registry import keyword
from optics.locate.deadline import Deadline
from optics.words import fold


@keyword(Group.APP, Effect.LAUNCH, model=ModelUse.AUTHORING)
def launch_app(
    context: Context, app_identifier: Addresses = None, app_activity: str = "", event_name: str = ""
) -> None:
    """Open a URL, an app id, or an HTML file of the project. With the app already open, go there."""
    *preferred, last = app_identifier or [""]
    for app in preferred:
        try:
            context.driver.launch(context.address(app), app_activity)
            return
        except OpticsError as error:
            if error.code not in (Code.FAILED, Code.MISSING):
                raise
            context.note(error.message)
    context.driver.launch(context.address(last), app_activity)


@keyword(Group.APP, Effect.MANAGE_APP)
def launch_other_app(context: Context, app_name: Addresses, event_name: str = "") -> None:
    """Open another app beside this one. In a browser, open a URL in a new tab."""
    app = app_name[0] if app_name else ""
    context.driver.launch_other(context.address(app))


@keyword(Group.APP, Effect.MANAGE_APP)
def close_and_terminate_app(context: Context) -> None:
    """Close the app. A browser's next Launch App starts with no cookies or storage."""
    if context.driver.has_app:
        context.driver.finish_last_action()
    context.driver.close_app()


@keyword(Group.APP, Effect.MANAGE_APP)
def force_terminate_app(context: Context, app_name: str = "", event_name: str = "") -> None:
    """Stop an app on a phone, by default the configured one."""
    context.driver.terminate(app_name)


@keyword(Group.APP, Effect.READ)
def get_app_version(context: Context, app_package: str = "") -> str:
    """Return the version of an app on a phone, by default the configured one."""
    return context.driver.app_version(app_package)


@keyword(Group.APP, Effect.MANAGE_APP)
def start_appium_session(context: Context, event_name: str = "") -> str:
    """Open the configured app on a phone, and return the session's id."""
    if context.driver.engine.name != "appium":
        raise context.driver.unsupported("Start Appium Session")
    context.driver.launch("")
    return context.driver.session_id()


@keyword(Group.APP, Effect.READ)
def get_driver_session_id(context: Context) -> str:
    """Return the id of the driver's session."""
    return context.driver.session_id()


@keyword(Group.APP, Effect.NONE)
def initialise_setup(context: Context) -> None:
    """Do nothing, because the driver has started before the first step. It is here for existing suites."""


@keyword(Group.ACTION, Effect.GO_BACK, model=ModelUse.AUTHORING)
def go_back(context: Context, event_name: str = "") -> None:
    """Go to the page or screen before this one."""
    context.driver.go_back()


@keyword(Group.ACTION, Effect.GO_BACK, traits=Trait.SHOWS_THE_SAME)
def reload_page(context: Context) -> None:
    """Load the current page again. A page that came from a form sends that form once more, as a browser does."""
    context.driver.reload()


@keyword(Group.ACTION, Effect.SWITCH_TAB, model=ModelUse.AUTHORING)
def switch_tab(context: Context, tab: str) -> None:
    """Make a tab the current one, by its number (the first is 1), its title, or a part of its title or URL."""
    tabs: list[Tab] = []
    for _ in Deadline(context.driver.element_timeout).polls():
        tabs = context.driver.tabs()
        position = _position_of(tab, tabs)
        if position is not None:
            context.driver.switch_tab(position)
            context.matched(f"tab '{tabs[position].title}'")
            return
    listing = ", ".join(f"{number}: '{other.title}' at {other.url}" for number, other in enumerate(tabs, 1))
    message = f"no tab is '{tab}'. The tabs are {listing}."
    raise OpticsError(Code.NOT_FOUND, message, evidence=Evidence(expected=tab, actual=listing))


def _position_of(wanted: str, tabs: list[Tab]) -> int | None:
    """The tab's index, from 0. A whole title wins over a part of a title or of a URL."""
    if wanted.isdecimal() and len(wanted) <= 2:
        number = int(wanted)
        return number - 1 if 1 <= number <= len(tabs) else None
    for position, tab in enumerate(tabs):
        if fold(tab.title) == fold(wanted):
            return position
    for position, tab in enumerate(tabs):
        if fold(wanted) in fold(tab.title) or wanted in tab.url:
            return position
    return None


@keyword(Group.ACTION, Effect.ANSWER_DIALOG, model=ModelUse.AUTHORING)
def answer_next_dialog(context: Context, answer: Literal["accept", "dismiss"], text: str | None = None) -> None:
    """Say how to answer the next alert, confirm or prompt. Put it before the step that opens the dialog.

    Without it a dialog is accepted. Either way it is recorded with the step that opened it.
    """
    context.driver.answer_next_dialog(answer == "accept", text)


@keyword(Group.FLOW, Effect.WAIT)
def sleep(context: Context, duration: Seconds) -> None:
    """Wait for a number of seconds. Actions and checks wait by themselves, so this is seldom needed."""
    time.sleep(duration)
