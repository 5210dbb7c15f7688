"""Copies of screens that are safe to store: secrets are masked, and text that the test typed becomes a token.

The token `⟨typed 2⟩` stands for the second value typed, so a row that shows it is still recognised when the next run
types a different value.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any
from urllib.parse import quote, quote_plus

from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.words import tidy

# Shorter typed values are not replaced, since they too often occur in a page's own text by chance.
_SHORTEST = 3
_STRUCTURAL_ATTRIBUTES = frozenset({"class", "type", "name", "for", "autocomplete", "rel"})
_TOKEN = re.compile(r"⟨typed \d+⟩")


def without_typed(text: str) -> str:
    return _TOKEN.sub("", text)


class Redactor:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._typed: dict[str, str] = {}
        self._lasting = 0  # How many of the typed values outlast a test.
        self._pattern: re.Pattern[str] | None = None
        self._tokens: dict[str, str] = {}

    def typed(self, text: str) -> None:
        value = tidy(text).lower()
        if len(value) >= _SHORTEST and value not in self._typed and text not in self._secrets.values:
            self._typed[value] = f"⟨typed {len(self._typed) + 1}⟩"
            self._pattern = None

    def end_test(self, *, lasting: bool) -> None:
        """Forget what the test typed. What a suite's setup typed is `lasting`: a user's name stays on every page."""
        if lasting:
            self._lasting = len(self._typed)
        self._typed = dict(list(self._typed.items())[: self._lasting])
        self._pattern = None

    def text(self, text: str) -> str:
        text = self._secrets.mask(text)
        lowered = text.lower()
        # A quick test of each value's first characters. Punctuation there may be URL-encoded, so it always passes.
        beginnings = (value[:_SHORTEST] for value in self._typed)
        if not any(beginning in lowered or not beginning.isalnum() for beginning in beginnings):
            return text
        return self._compiled().sub(lambda found: self._tokens.get(found[0].lower(), found[0]), text)

    def screen(self, screen: Screen) -> Screen:
        """A copy whose nodes have the same handles."""
        if not self._typed and not self._secrets.values:
            return screen
        nodes = self._copies(screen.nodes)
        return replace(screen, nodes=nodes, matches=[], url=self.text(screen.url), title=self.text(screen.title))

    def node(self, node: Node) -> Node:
        """A copy with its ancestors."""
        if not self._typed and not self._secrets.values:
            return node
        outermost_first = reversed(list(node.lineage()))
        return self._copies(outermost_first)[-1]

    def _copies(self, nodes: Iterable[Node]) -> list[Node]:
        copies: dict[Node, Node] = {}
        clean: dict[str, str] = {"": ""}

        def text(original: str) -> str:
            if original not in clean:
                clean[original] = self.text(original)
            return clean[original]

        for node in nodes:
            attributes = {
                name: self._secrets.mask(value) if name in _STRUCTURAL_ATTRIBUTES else text(value)
                for name, value in node.attributes.items()
            }
            wording: dict[str, Any] = {
                name: text(getattr(node, name)) for name in ("name", "text", "own_text", "label")
            }
            copies[node] = copy = replace(node, value="", attributes=attributes, parent=None, children=[], **wording)
            if node.parent in copies:
                copies[node.parent].adopt(copy)
        return list(copies.values())

    def _compiled(self) -> re.Pattern[str]:
        if self._pattern is None:
            self._tokens = {
                spelling.lower(): token
                for value, token in self._typed.items()
                for spelling in (value, quote(value, safe=""), quote_plus(value))
            }
            longest_first = map(re.escape, sorted(self._tokens, key=len, reverse=True))
            self._pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(longest_first)})(?![^\W_])", re.IGNORECASE)
        return self._pattern
