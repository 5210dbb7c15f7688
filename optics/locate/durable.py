"""Writing a locator for a node that a person can read and that will outlast a redesign."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from optics.errors import Code, OpticsError
from optics.lexicon import TEST_ID_ATTRIBUTES
from optics.locate.finder import Finder
from optics.locate.paths import shadow_path_of, xpath_between, xpath_of, xpath_test
from optics.locate.query import Interaction, Query, Target
from optics.locator import parse_locator, quoted, text_locator, xpath_string
from optics.screen import Node, Screen
from optics.secrets import Secrets

_LONGEST_NAME = 80
_FARTHEST_ROW = 6
_ROW_TEXTS_TRIED = 3
_COUNT = re.compile(r"\(\d+\)|^\d+ \w|[$€£]\s?\d")
# Ids that a framework numbers or hashes change with every build.
_GENERATED = re.compile(r"\d{3,}|[:«»]|^(?:[a-z]{1,2}|ember|mui|radix|react|ext-gen|yui)[-_]?\d|(?=\w*\d)[a-f\d]{8}")


def durable_locator(
    node: Node,
    screen: Screen,
    finder: Finder,
    interaction: Interaction,
    secrets: Secrets,
    *,
    prefer_text: bool = False,
    avoid: Callable[[str], bool] | None = None,
) -> str | None:
    """The best locator that finds this node of a whole screen and no other, or None if even its path does not."""
    for written in dict.fromkeys(proposals(node, screen, interaction, prefer_text=prefer_text)):
        is_unfit = "${" in written or secrets.held_by(written) or (avoid and avoid(written))
        if not is_unfit and _finds_only(written, node, finder, interaction):
            return written
    return None


def proposals(node: Node, screen: Screen, interaction: Interaction, *, prefer_text: bool = False) -> Iterator[str]:
    """From best to worst: test id, role and name, label, other identities, its row, and a path last."""
    attributes = node.attributes
    # A value that is read changes, so it cannot be found by what it says.
    name = "" if interaction is Interaction.READ and not node.editable else node.wording
    name = name if len(name) <= _LONGEST_NAME else ""
    yield from (f"{mark}={attributes[mark]}" for mark in TEST_ID_ATTRIBUTES if attributes.get(mark))
    # The count in "Basket (2)" will not last, so such a name comes after the node's other marks.
    if _COUNT.search(name):
        yield from _by_marks(node)
    if name and prefer_text:
        yield text_locator(name)
    if name and node.role and node.name and not node.password:
        yield f"role={node.role}[name={quoted(node.name)}]"
    if node.label:
        yield f"label={node.label}"
    if attributes.get("placeholder"):
        yield f"placeholder={attributes['placeholder']}"
    if name:
        yield text_locator(name)
    yield from _by_marks(node)
    if not node.in_shadow:
        yield from _by_neighbouring_text(node, name, screen)
    yield from _paths(node)


def _by_marks(node: Node) -> Iterator[str]:
    attributes = node.attributes
    if _is_lasting(attributes.get("id", "")):
        yield f"id={attributes['id']}"
    yield from (f"css={node.tag}[{mark}={quoted(attributes[mark])}]" for mark in ("name", "href") if mark in attributes)


def _is_lasting(identity: str) -> bool:
    return bool(identity) and not _GENERATED.search(identity)


def _by_neighbouring_text(node: Node, name: str, screen: Screen) -> Iterator[str]:
    """By the caption before it, or by a text that only its own row or card has."""
    own = xpath_test(node)
    if name and node.text == name and node.tag != "input":
        own += f"[normalize-space()={xpath_string(name)}]"
    elif name and (mark := next((m for m in ("aria-label", "title", "value") if node.attributes.get(m) == name), None)):
        own += f"[@{mark}={xpath_string(name)}]"
    texts = [other.own_text for other in screen.nodes if other.own_text and other.visible]
    inside = {node, *node.descendants()}
    for outer in islice(node.ancestors(), _FARTHEST_ROW):
        keys = (
            other
            for other in outer.descendants()
            if other not in inside and other.visible and other.own_text == other.text and _is_key(other.text, texts)
        )
        for key in islice(keys, _ROW_TEXTS_TRIED):
            anchor = f"//{xpath_test(key)}[normalize-space()={xpath_string(key.text)}]"
            if key.parent is node.parent and not name:
                yield f"{anchor}/following-sibling::{own}[1]"
            nearest = sum(part.tag == outer.tag for part in _up_to(key, outer))
            row = f"{anchor}/ancestor::{xpath_test(outer)}[{nearest}]"
            yield f"{row}//{own}"
            if not name:
                yield row + xpath_between(outer, node)
        inside |= {outer, *outer.descendants()}


def _is_key(text: str, all_texts: list[str]) -> bool:
    return 0 < len(text) <= _LONGEST_NAME and any(map(str.isalpha, text)) and all_texts.count(text) == 1


def _up_to(node: Node, outer: Node) -> Iterator[Node]:
    for part in node.ancestors():
        yield part
        if part is outer:
            return


def _paths(node: Node) -> Iterator[str]:
    if node.in_shadow:
        yield f"css={shadow_path_of(node)}"
        return
    anchors = (outer for outer in node.ancestors() if outer.frame == node.frame)
    if anchor := next((outer for outer in anchors if _is_lasting(outer.attributes.get("id", ""))), None):
        yield f"//*[@id={xpath_string(anchor.attributes['id'])}]{xpath_between(anchor, node)}"
    yield xpath_of(node)


def _finds_only(written: str, node: Node, finder: Finder, interaction: Interaction) -> bool:
    try:
        query = Query(Target((parse_locator(written),)), interaction)
        found = [
            finder.candidates(query, locator, screen) for locator, screen in islice(finder.readings(query.target), 1)
        ]
    except OpticsError as error:
        if error.code is Code.DRIVER_DIED:
            raise
        return False
    return [[match.handle for match in matches] for matches in found] == [[node.handle]]
