"""Copies of screens that are safe to store: secrets are masked, and text that the test typed becomes a token.

The token `⟨typed 2⟩` stands for the second value typed, so a row that shows it is still recognised when the next run
types a different value.
"""

import re
import weakref
from collections.abc import Iterable
from dataclasses import fields, replace
from operator import attrgetter
from typing import NamedTuple

from optics.heal.typed_values import TypedValues
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.secrets.index import lowered

_STRUCTURAL_ATTRIBUTES = frozenset({"class", "type", "name", "for", "autocomplete", "rel"})
_TOKEN = re.compile(r"⟨typed \d+⟩")
_MOST_KEPT_TEXTS = 30_000
# `dataclasses.replace` takes several times as long, and a screen may have 10,000 nodes.
_fields_of = attrgetter(*(field.name for field in fields(Node)))


def without_typed(text: str) -> str:
    return _TOKEN.sub("", text)


class _RedactedText(NamedTuple):
    redacted: str
    searched: str  # The masked text in lower case.


class _RedactedScreen(NamedTuple):
    original: weakref.ref[Screen]
    texts: set[str]
    changes: dict[str, str]
    copy: Screen


class Redactor:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._typed = TypedValues()
        self._lasting = 0  # How many of the typed values outlast a test.
        self._answers: dict[str, _RedactedText] = {}  # By text.
        self._secrets_then = (0, 0)  # How many were known and how often one was typed, when those were given.
        self._last: _RedactedScreen | None = None

    def typed(self, text: str) -> None:
        if text in self._secrets.values:
            return
        for spelling in self._typed.add(text):
            for outdated in [each for each, answer in self._answers.items() if spelling in answer.searched]:
                del self._answers[outdated]

    def end_test(self, *, lasting: bool) -> None:
        """Forget what the test typed. What a suite's setup typed is `lasting`: a user's name stays on every page."""
        if lasting:
            self._lasting = len(self._typed.values)
        kept = list(self._typed.values)[: self._lasting]
        self._typed = TypedValues()
        for value in kept:
            self._typed.add(value)
        self._answers.clear()
        self._last = None

    def text(self, text: str) -> str:
        self._forget_outdated()
        return self._answer_to(text)

    def screen(self, screen: Screen) -> Screen:
        """A copy whose nodes have the same handles. Asked again, it is the same copy, so its index is built once.

        The copy of a screen to learn from is good only until the next one is made.
        """
        if not self._typed.values and not self._secrets.values:
            return screen
        self._forget_outdated()
        last = self._last if self._last and self._last.original() is screen else None
        texts = last.texts if last else {screen.url, screen.title, *_texts_of(screen.nodes)}
        changes = self._changes_to(texts)
        if last and last.changes == changes:
            return last.copy
        self._release_last()
        nodes = self._copies(screen.nodes, changes)
        copy = replace(screen, nodes=nodes, matches=[], url=self.text(screen.url), title=self.text(screen.title))
        self._last = _RedactedScreen(weakref.ref(screen), texts, changes, copy)
        return copy

    def node(self, node: Node) -> Node:
        """A copy with its ancestors."""
        if not self._typed.values and not self._secrets.values:
            return node
        self._forget_outdated()
        outermost_first = list(node.lineage())[::-1]
        return self._copies(outermost_first, self._changes_to(_texts_of(outermost_first)))[-1]

    def _release_last(self) -> None:
        """A first run makes a copy for each new element. Unlinked, it is freed without the slow garbage collector."""
        if self._last and self._last.copy.is_for_learning:
            for node in self._last.copy.nodes:
                node.parent = None
        self._last = None

    def _forget_outdated(self) -> None:
        secrets_now = (len(self._secrets.values), self._secrets.times_typed)
        if self._secrets_then != secrets_now or len(self._answers) > _MOST_KEPT_TEXTS:
            self._secrets_then = secrets_now
            self._answers.clear()
            self._last = None

    def _answer_to(self, text: str) -> str:
        answer = self._answers.get(text)
        if answer is None:
            masked = self._secrets.mask(text)
            answer = self._answers[text] = _RedactedText(self._typed.replaced_in(masked), lowered(masked))
        return answer.redacted

    def _changes_to(self, texts: set[str]) -> dict[str, str]:
        return {text: clean for text in texts if (clean := self._answer_to(text)) != text}

    def _copies(self, nodes: Iterable[Node], changes: dict[str, str]) -> list[Node]:
        copies: dict[Node | None, Node] = {}
        for node in nodes:
            copy = copies[node] = Node(*_fields_of(node))
            copy.value, copy.parent, copy.children = "", None, []
            copy.name = changes.get(node.name, node.name)
            copy.text = changes.get(node.text, node.text)
            copy.own_text = changes.get(node.own_text, node.own_text)
            copy.label = changes.get(node.label, node.label)
            copy.attributes = self._clean_attributes(node, changes) if node.attributes else {}
            if node.parent in copies:
                copies[node.parent].adopt(copy)
        return list(copies.values())

    def _clean_attributes(self, node: Node, changes: dict[str, str]) -> dict[str, str]:
        clean = dict(node.attributes)
        for name, value in node.attributes.items():
            if value in changes:
                clean[name] = self._secrets.mask(value) if name in _STRUCTURAL_ATTRIBUTES else changes[value]
        return clean


def _texts_of(nodes: Iterable[Node]) -> set[str]:
    texts: set[str] = set()
    for node in nodes:
        texts.update((node.name, node.text, node.own_text, node.label), node.attributes.values())
    return texts
