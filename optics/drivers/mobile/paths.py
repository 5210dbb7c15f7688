"""Evaluating XPath locally on a page source, so that the device need not read its screen again."""

import re
from collections.abc import Callable
from typing import Any

from lxml import etree

from optics.drivers.web.selectors import invalid_selector
from optics.locator import Locator


def _on_text(function: Callable[..., object]) -> Callable[..., object]:
    def call(_: object, *arguments: Any) -> object:
        return function(*map(_as_text, arguments))

    return call


def _as_text(argument: object) -> str:
    """An XPath function's argument as text. A node set arrives as a list, and only its first node is used."""
    if isinstance(argument, list):
        return str(next(iter(argument), ""))
    return str(argument)


def _matches(text: str, pattern: str, flags: str = "") -> bool:
    return re.search(pattern, text, re.IGNORECASE if "i" in flags else 0) is not None


# UiAutomator2 speaks XPath 2, and these are the functions of it that suites use.
_FROM_XPATH_2: dict[str, Callable[..., object]] = {
    "ends-with": str.endswith,
    "lower-case": str.lower,
    "upper-case": str.upper,
    "matches": _matches,
}
_EXTENSIONS = {(None, name): _on_text(function) for name, function in _FROM_XPATH_2.items()}


def evaluate(root: etree._Element, locator: Locator) -> list[etree._Element]:
    """The elements that the path finds. Where it finds an attribute or a text, that is the element which holds it."""
    try:
        found = root.getroottree().xpath(locator.value, extensions=_EXTENSIONS)
    except (etree.XPathError, re.error, TypeError, ValueError) as error:
        raise invalid_selector(locator) from error
    if not isinstance(found, list):
        raise invalid_selector(locator)
    elements = [each if etree.iselement(each) else each.getparent() for each in found]
    return list(dict.fromkeys(elements))
