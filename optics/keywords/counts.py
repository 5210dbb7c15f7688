"""The keywords about all the matches of an element: how many there are, and what they say."""

from optics.drivers.protocol import NotDelivered
from optics.errors import Code, OpticsError, mismatch
from optics.keywords.absence import wait_until_gone
from optics.keywords.context import Context
from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.expected_counts import Count, ExpectedCount
from optics.keywords.items import Items
from optics.keywords.parameters import Element, Seconds
from optics.keywords.presence import not_found
from optics.keywords.registry import keyword
from optics.keywords.typing import read_text
from optics.keywords.waiting import Proof, wait_until
from optics.locate.query import Inspection, Interaction, Query
from optics.locate.text_match import suits
from optics.locator import Kind
from optics.screen import Node
from optics.words import plural, shorten, tidy

_LONGEST_SHOWN = 2000


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def assert_count(context: Context, element: Element, expected: Count, timeout: Seconds = 10) -> None:
    """Wait until an element has this many visible matches: `3`, `>=1` or `<10`."""
    matches = _Matches(context, element.query())
    if expected.holds(0):
        _wait_for_few(context, matches, expected, timeout)
        return

    def look() -> Proof | None:
        count = len(matches.read())
        return Proof(_in_words(count)) if matches.seen.complete and expected.holds(count) else None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    raise matches.failure("the count of", str(expected), str(len(matches.nodes)), timeout)


@keyword(Group.DATA, Effect.READ)
def get_count(context: Context, element: Element) -> int:
    """Return how many visible matches an element has, once the app is at rest."""
    matches = _Matches(context, element.query())
    timeout = context.driver.element_timeout

    def look() -> Proof | None:
        count = len(matches.read())
        return Proof(_in_words(count)) if matches.seen.complete and not matches.has_nowhere_to_look else None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return len(matches.nodes)
    raise matches.failure("the count of", "a number", "a page that has not loaded", timeout)


@keyword(Group.CHECK, Effect.READ, model=ModelUse.AUTHORING)
def assert_list(context: Context, element: Element, expected: Items, timeout: Seconds = 10) -> None:
    """Wait until the texts of all of an element's visible matches are exactly these (`a|b`), in this order."""
    matches = _Matches(context, element.query())
    wanted = [tidy(text) for text in expected]
    if not wanted:
        _wait_for_few(context, matches, ExpectedCount("", 0), timeout)
        return
    actual: list[str] = []

    def look() -> Proof | None:
        nonlocal actual
        try:
            actual = _texts_of(context, matches.read())
        except NotDelivered:
            return None
        return Proof(_in_words(len(actual))) if matches.seen.complete and actual == wanted else None

    if proof := wait_until(context, timeout, look):
        context.matched(proof.description)
        return
    error = matches.failure("the list", "|".join(wanted), shorten("|".join(actual), _LONGEST_SHOWN), timeout)
    if actual and actual != wanted:
        error.message += f" {_first_difference(wanted, actual)}"
    raise error


class _Matches:
    def __init__(self, context: Context, query: Query) -> None:
        self._context = context
        self.query = query
        self.seen = Inspection()
        self.nodes: list[Node] = []

    def read(self) -> list[Node]:
        return self.take(self._context.finder.inspect(self.query, until=lambda seen: seen.every))

    def take(self, seen: Inspection) -> list[Node]:
        self.seen = seen
        self.nodes = [] if self._is_veiled else seen.every
        for doubt in seen.doubts:
            self._context.warn(doubt)
        return self.nodes

    @property
    def has_nowhere_to_look(self) -> bool:
        """A column with no rows is empty. One with no header is not there, and neither is a missing section."""
        is_column = all(locator.kind is Kind.COLUMN for locator in self.query.target.locators)
        has_no_column = is_column and bool(self.seen.why_missing) and not self.seen.every
        return not self.seen.has_searched or has_no_column or self._is_veiled

    @property
    def _is_veiled(self) -> bool:
        on_screen = [node for node in self.seen.every if node.on_screen]
        return bool(on_screen) and all(node.veil for node in on_screen)

    def failure(self, what: str, expected: str, actual: str, waited: float) -> OpticsError:
        if self.has_nowhere_to_look:
            return not_found(self._context, self.query, self.seen, waited, expected)
        return mismatch(f"{what} '{self.query.target}'", expected, actual)


def _wait_for_few(context: Context, matches: _Matches, expected: ExpectedCount, timeout: float) -> None:
    """A count that an empty page has too must last, as an absence must."""

    def too_many(seen: Inspection) -> list[Node]:
        count = len(matches.take(seen))
        return [] if expected.holds(count) else matches.nodes

    try:
        wait_until_gone(context, [matches.query], timeout, str(expected), too_many)
    except OpticsError as error:
        if expected.holds(len(matches.nodes)) or error.code is not Code.FAILED:
            raise
        raise matches.failure("the count of", str(expected), str(len(matches.nodes)), timeout) from error
    if matches.has_nowhere_to_look:
        raise matches.failure("the count of", str(expected), "", timeout)
    context.matched(_in_words(len(matches.nodes)))


def _texts_of(context: Context, nodes: list[Node]) -> list[str]:
    # One call for each of a thousand cells would take many seconds.
    plain = [node for node in nodes if node.text and not node.by_sight and not suits(node, Interaction.READ)]
    texts = dict(zip(plain, context.driver.texts_of(plain), strict=True))
    return [tidy(texts[node] if node in texts else read_text(context, node)) for node in nodes]


def _in_words(count: int) -> str:
    return "1 match" if count == 1 else f"{count} matches"


def _first_difference(wanted: list[str], actual: list[str]) -> str:
    if sorted(wanted) == sorted(actual):
        return "Only the order differs."
    for number, (text, found) in enumerate(zip(wanted, actual, strict=False), 1):
        if text != found:
            return f"Item {number} is '{shorten(found)}'."
    return f"It has {plural(len(actual), 'item')}, not {len(wanted)}."
