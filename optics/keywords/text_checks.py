"""The keywords that check or read what one element says: its text and its attributes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import regex

from optics.drivers.protocol import NotDelivered
from optics.errors import Code, OpticsError, mismatch
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import Alternatives, Element, ElementToRead, Seconds
from optics.keywords.presence import not_found
from optics.keywords.registry import keyword
from optics.keywords.typing import read_text
from optics.keywords.waiting import Proof, wait_until
from optics.locate.query import Inspection, Interaction, Query
from optics.locate.text_match import bare_caption, suits
from optics.locator import Kind
from optics.screen import Node
from optics.words import holds_words, tidy

Match = Literal["exact", "contains", "regex"]
_SECONDS_FOR_PATTERN = 1
_NO_ATTRIBUTE = "no such attribute"


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def assert_text(
    context: Context,
    element: ElementToRead,
    expected: Alternatives,
    timeout: Seconds = 10,
    event_name: str = "",
    *,
    match: Match = "exact",
) -> None:
    """Wait until an element's text, or a field's value, is exactly this. Only white space may differ.

    With `match=contains` it must hold these whole words, and with `match=regex` all of it must fit this pattern.
    """
    tests = [text_test(text, match) for text in expected]
    # A step that expects something other than the words by which it finds its element means that caption's field.
    own_words = {bare_caption(locator.value) for locator in element.locators if locator.kind is Kind.TEXT}
    expects_own_words = not own_words.isdisjoint(map(bare_caption, expected))
    query = replace(element.query(), reads_beside=not expects_own_words)
    whole_texts = [tidy(text) for text in expected] if match == "exact" else []
    seen = Inspection()
    actual: str | None = None

    def look() -> Proof | None:
        nonlocal seen, actual
        seen = context.inspect(query, expected=whole_texts)
        node = seen.best
        if not node or not _has_readable_text(node):
            actual = None
            return None
        try:
            actual = tidy(read_text(context, node))
        except NotDelivered:
            return None
        if node.password:
            for text in expected:
                context.secrets.add(text)
        # A pattern would fit the very words by which a caption is found, whatever its value is.
        is_only_caption = bare_caption(actual) in own_words and not suits(node, Interaction.READ)
        if any(test(actual) for test in tests) and not (is_only_caption and match == "regex"):
            return Proof(str(node), [node])
        return None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    if actual is None:
        raise not_found(context, query, seen, timeout, " or ".join(expected))
    what = {"exact": "", "contains": " does not contain this", "regex": " does not fit the pattern"}[match]
    error = mismatch(f"the text of '{element}'{what}", "' or '".join(expected), actual)
    if bare_caption(actual) in own_words:
        error.message += f" That is the caption itself. For the value beside it, write near={actual.rstrip(':')}"
    raise error


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def assert_attribute(
    context: Context, element: Element, name: str, expected: Alternatives, timeout: Seconds = 10
) -> None:
    """Wait until an attribute, such as `href` or `aria-expanded`, is exactly this, as the page has written it."""
    reader = _AttributeReader(context, element.query(), name)

    def look() -> Proof | None:
        node = reader.read()
        if node and node.password and name.lower() == "value":
            for text in expected:
                context.secrets.add(text)
        return Proof(str(node)) if node and reader.value in expected else None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    if not reader.has_element:
        raise not_found(context, element.query(), reader.seen, timeout, " or ".join(expected))
    actual = _NO_ATTRIBUTE if reader.value is None else reader.value
    raise mismatch(f"the {name} of '{element}'", "' or '".join(expected), actual)


@keyword(Group.DATA, Effect.READ)
def get_attribute(context: Context, element: Element, name: str) -> str:
    """Return an attribute of an element. It fails if the element has none of that name."""
    reader = _AttributeReader(context, element.query(), name)
    timeout = context.driver.element_timeout

    def look() -> Proof | None:
        node = reader.read()
        return Proof(str(node)) if node and reader.value is not None else None

    proof = wait_until(context, timeout, look)
    if proof and reader.value is not None:
        context.matched(proof.description)
        return reader.value
    if not reader.has_element:
        raise not_found(context, element.query(), reader.seen, timeout, f"an element with {name}")
    raise OpticsError(Code.FAILED, f"'{element}' has no attribute '{name}'.")


class _AttributeReader:
    def __init__(self, context: Context, query: Query, name: str) -> None:
        self._context = context
        self._query = query
        self._name = name.strip()
        self.seen = Inspection()
        self.value: str | None = None
        self.has_element = False

    def read(self) -> Node | None:
        """Look once. A selector may find a hidden element, and words only one that shows."""
        self.seen = self._context.inspect(self._query)
        best = self.seen.best
        self.has_element = best is not None and best in self.seen.present and not best.veil
        self.value = None
        if best is None or not self.has_element:
            return None
        try:
            self.value = self._value_of(best)
        except NotDelivered:
            return None
        return best

    def _value_of(self, node: Node) -> str | None:
        # The attribute keeps a field's first value, whatever has been typed since.
        if self._name.lower() == "value" and node.editable:
            return read_text(self._context, node)
        return self._context.driver.attribute_of(node, self._name)


def text_test(expected: str, match: Match) -> Callable[[str], bool]:
    """A test for a tidied text. Raises for one that could not fail."""
    if match == "exact":
        return lambda actual: actual == tidy(expected)
    if match == "contains":
        if not tidy(expected):
            raise OpticsError(Code.BAD_PARAMETER, "expected: every text contains the empty text. Write a part of it.")
        return lambda actual: tidy(expected) in actual and holds_words(actual, expected)
    return _pattern_test(expected)


def _pattern_test(written: str) -> Callable[[str], bool]:
    try:
        pattern = regex.compile(written)
    except regex.error as error:
        raise OpticsError(Code.BAD_PARAMETER, f"expected: '{written}' is no regular expression: {error}.") from error

    def fits(actual: str) -> bool:
        try:
            return pattern.fullmatch(actual, timeout=_SECONDS_FOR_PATTERN) is not None
        except TimeoutError as error:
            raise OpticsError(Code.BAD_PARAMETER, f"expected: '{written}' takes too long. Simplify it.") from error

    if all(map(fits, ("", "0", "Any text at all."))):
        raise OpticsError(Code.BAD_PARAMETER, f"expected: every text fits '{written}'. For any but none, write .+")
    return fits


def _has_readable_text(node: Node) -> bool:
    return not node.veil and (node.visible or node.blank)
