"""Which of the page scripts' calls answers a locator."""

from optics.errors import Code
from optics.locator import InvalidLocator, Kind, Locator, quoted


def page_call(locator: Locator) -> tuple[str, str] | None:
    """Return the page function and its argument for a locator. None if the locator does not apply to web pages."""
    match locator.kind:
        case Kind.XPATH:
            return "xpath", locator.value
        case Kind.CSS:
            return "css", locator.value
        case Kind.ATTRIBUTE:
            return "css", f"[{locator.qualifier}={quoted(locator.value)}]"
    return None


def invalid_selector(locator: Locator) -> InvalidLocator:
    language = "XPath" if locator.kind is Kind.XPATH else "CSS"
    message = f"'{locator}' is not valid {language}. Correct it, or write text= before text on the page."
    return InvalidLocator(Code.BAD_PARAMETER, message)
