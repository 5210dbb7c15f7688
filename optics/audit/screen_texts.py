"""The texts on a screen that a check could look for, and how two screens differ in them."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from optics import lexicon
from optics.audit.observations import ObservedAction, ScreenChange, ScreenDifference
from optics.effects.addresses import destination
from optics.matching.attributes import holds_value
from optics.matching.screen_index import index_of_screen, text_of
from optics.matching.surroundings import in_heading
from optics.screen import Node, Screen
from optics.secrets import MASK, Secrets
from optics.secrets.tokens import looks_random
from optics.secrets.unknown import named_credentials_in, random_runs_in, speaks_of_secret, words_before_value
from optics.words import fold, tidy

_LONGEST_TEXT = 100
_MOST_TEXTS = 30
_NUMBER = re.compile(r"\S*\d\S*")
_TIME = re.compile(lexicon.TIME_OF_EVENT_PATTERN, re.IGNORECASE)
_MESSAGE_ROLES = ("alert", "status")


class ScreenTexts:
    def __init__(self, screen: Screen, secrets: Secrets) -> None:
        self._url = screen.url
        self._secrets = secrets
        index = index_of_screen(screen)
        nodes = [node for node in index.nodes_at(index.visible_texts) if not holds_value(node)]
        # A check also finds its words inside a longer text.
        self._everything = "\n".join(fold(node.text or text_of(node)) for node in nodes)
        self.without_numbers = _NUMBER.sub("#", self._everything)
        ranked = sorted(_texts_without_values(nodes), key=lambda pair: _rank(pair[0]))
        texts = dict.fromkeys(text for _, text in ranked)
        self.texts = [text for text in texts if _is_lasting(text)]

    def shows(self, text: str) -> bool:
        return fold(text) in self._everything

    def shows_but_for_numbers(self, text: str) -> bool:
        return _without_numbers(text) in self.without_numbers

    def change_since(self, before: "ScreenTexts", earlier: ScreenChange) -> ScreenChange:
        """`earlier` is what the action before this one did."""
        new = [text for text in self.texts if not before.shows(text)]
        led_to = destination(before._url, self._url, self._secrets.mask) if self._url.startswith("http") else ""
        gone = [] if led_to else [text for text in before.texts if not self.shows_but_for_numbers(text)]
        stayed = filter(self.shows, [*earlier.came, *earlier.stayed])
        return ScreenChange(self._quotable(new), self._quotable(gone), self._quotable(stayed), led_to)

    def difference_from(self, baseline: ObservedAction, usual_screen: str, change: ScreenChange) -> ScreenDifference:
        """`change` is what that action did in this run. `usual_screen` is the baseline's `without_numbers`."""
        expected = baseline.change
        # An order's number, say, is another in each run. A count that has not moved does tell of the fault.
        moved = {_NUMBER.sub("#", text) for text in change.came}
        lacks = [text for text in expected.came if not self.shows(text) and _NUMBER.sub("#", text) not in moved]
        lacks += [text for text in expected.stayed if not self.shows_but_for_numbers(text)]
        is_checkable_address = "*" not in expected.led_to
        return ScreenDifference(
            baseline,
            lacks,
            still_shows=[text for text in expected.went if self.shows(text)],
            shows_instead=[text for text in change.came if _without_numbers(text) not in usual_screen],
            missed_page=expected.led_to if expected.led_to != change.led_to and is_checkable_address else "",
        )

    def _quotable(self, texts: Iterable[str]) -> list[str]:
        """The first few that hold no secret. An action may bring up a new key, of which Optics was never told."""
        safe = (text for text in texts if MASK not in self._secrets.mask(text) and not _may_be_secret(text))
        return list(islice(safe, _MOST_TEXTS))


def _without_numbers(text: str) -> str:
    return _NUMBER.sub("#", fold(text))


def _texts_without_values(nodes: Iterable[Node]) -> Iterator[tuple[Node, str]]:
    """A text that speaks of a secret is cut before its value. The next text may be that value, so it is left out."""
    follows_label = False
    for node in nodes:
        text = _checkable_text(node)
        is_label = speaks_of_secret(text[:_LONGEST_TEXT])
        if is_label:
            yield node, words_before_value(text)
        elif not follows_label:
            yield node, text
        follows_label = is_label and node.control() is None


def _checkable_text(node: Node) -> str:
    """In `Order <b>1001</b> is placed`, a node's own text is not one that a person sees."""
    own = tidy(text_of(node))
    whole = tidy(node.text)
    return own if own in whole or not whole else whole


def _rank(node: Node) -> tuple[bool, bool, bool]:
    """Messages come first, then headings, and controls last."""
    is_message = any(outer.role in _MESSAGE_ROLES or "aria-live" in outer.attributes for outer in node.lineage())
    return node.control() is not None, not is_message, not in_heading(node)


def _is_lasting(text: str) -> bool:
    """Whether the next run could show the same words."""
    if len(text) > _LONGEST_TEXT or sum(map(str.isalpha, text)) < 2:
        return False
    return not _TIME.search(text) and not any(map(looks_random, text.split()))


def _may_be_secret(text: str) -> bool:
    return any(random_runs_in(text)) or any(named_credentials_in(text))
