"""A WebDriver server's errors, classified by what they mean for the command that failed."""

import re

from selenium.common import exceptions as selenium

from optics.errors import Code, OpticsError
from optics.words import shorten

# Messages that mean the browser or device has died. Servers report that only as a generic "unknown error".
_DEAD = re.compile(
    r"chrome not reachable|^disconnected|session deleted|tab crashed|without establishing a connection"
    r"|failed to decode response from marionette|failed to write request to stream"
    r"|instrumentation process is not running|could not proxy|socket hang up|ECONNREFUSED|ECONNRESET"
    r"|device offline|device '[^']*' not found|no devices/emulators found|could not find a connected android device"
    r"|session is either terminated|session not started or terminated|unable to find session",
    re.IGNORECASE,
)
_PAGE_LEFT = re.compile(
    r"optics: stale element|unloaded|detached|execution context|\bnavigat(ed|ion)\b|discarded", re.IGNORECASE
)
_PREAMBLE = re.compile(
    r"^(An unknown server-side error occurred while processing the command\. Original error: |"
    r"A new session could not be created\. Details: |(unknown|javascript) error: |session not created: |Error: )+"
)


class WebDriverError(OpticsError):
    """The server answered with an error. Left uncaught, it fails the step."""

    reason = ""


class StaleElement(WebDriverError):
    """The element or its frame is no longer there."""


class DocumentClosed(StaleElement):
    """The tab, frame or web view was closed, perhaps by the command that got this error."""


class NotInteractable(WebDriverError):
    """The element cannot take the input, so none was sent."""


class DialogOpen(WebDriverError):
    pass


class NoDialog(WebDriverError):
    pass


class TimedOut(WebDriverError):
    pass


class ScriptFailed(WebDriverError):
    pass


_KINDS: dict[type[selenium.WebDriverException], type[WebDriverError]] = {
    selenium.StaleElementReferenceException: StaleElement,
    selenium.NoSuchElementException: StaleElement,
    selenium.NoSuchFrameException: DocumentClosed,
    selenium.NoSuchWindowException: DocumentClosed,
    selenium.ElementClickInterceptedException: NotInteractable,
    selenium.ElementNotInteractableException: NotInteractable,
    selenium.MoveTargetOutOfBoundsException: NotInteractable,
    selenium.UnexpectedAlertPresentException: DialogOpen,
    selenium.NoAlertPresentException: NoDialog,
    selenium.TimeoutException: TimedOut,
    selenium.JavascriptException: ScriptFailed,
}


def reason_of(error: selenium.WebDriverException) -> str:
    """The server's own sentence, without its stack trace and build details."""
    text = str(error.msg or "").partition("; For documentation on this error")[0].strip()
    first_line = text.partition("\n")[0]
    return _PREAMBLE.sub("", first_line).rstrip(". ") or type(error).__name__


def ends_session(error: selenium.WebDriverException) -> bool:
    if isinstance(error, selenium.InvalidSessionIdException):
        return True
    if isinstance(error, tuple(_KINDS)):
        # These errors may quote the page's text, which could match `_DEAD` by chance.
        return False
    return _DEAD.search(reason_of(error)) is not None


def page_was_left(error: WebDriverError) -> bool:
    """Whether the element, its frame or its page went away under a script."""
    return isinstance(error, StaleElement) or _PAGE_LEFT.search(error.reason) is not None


def error_from(error: selenium.WebDriverException, server: str, reason: str) -> WebDriverError:
    kind = next((ours for theirs, ours in _KINDS.items() if isinstance(error, theirs)), WebDriverError)
    # chromedriver reports a removed frame or a closed web view with errors that are not in the W3C standard.
    if kind is WebDriverError and ("frame detached" in reason or ends_session(error)):
        kind = DocumentClosed
    short_reason = shorten(reason, 400)
    converted = kind(Code.FAILED, f"{server} answered: {short_reason}.")
    converted.reason = short_reason
    return converted
