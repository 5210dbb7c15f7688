"""Writes a locator for a node: one that a person can read and that is likely to outlast a redesign."""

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
_FARTHEST_ROW = 6  # In ancestors above the node.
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
    for written in dict.fromkeys(_proposals(node, screen, interaction, prefer_text)):
        if "${" in written or secrets.held_by(written):
            continue
        if avoid and avoid(written):
            continue
        if _finds_only(written, node, finder, interaction):
            return written
    return None


def _proposals(node: Node, screen: Screen, interaction: Interaction, prefer_text: bool) -> Iterator[str]:
    """Locators from best to worst: test id, role and name, label, other attributes, its row, and a path last."""
    name = _usable_name(node, interaction)
    for attribute in TEST_ID_ATTRIBUTES:
        if test_id := node.attributes.get(attribute):
            yield f"{attribute}={test_id}"
    # The count in "Basket (2)" will not last, so such a name comes after the node's other attributes.
    if _COUNT.search(name):
        yield from _by_attributes(node)
    yield from _by_wording(node, name, prefer_text)
    yield from _by_attributes(node)
    if not node.in_shadow:
        yield from _by_neighbouring_text(node, name, screen)
    yield from _by_path(node)


def _usable_name(node: Node, interaction: Interaction) -> str:
    # A value that is read changes, so it cannot be found by what it says.
    is_value = interaction is Interaction.READ and not node.editable
    if is_value or len(node.wording) > _LONGEST_NAME:
        return ""
    return node.wording


def _by_wording(node: Node, name: str, prefer_text: bool) -> Iterator[str]:
    if name and prefer_text:
        yield text_locator(name)
    if name and node.role and node.name and not node.password:
        yield f"role={node.role}[name={quoted(node.name)}]"
    if node.label:
        yield f"label={node.label}"
    if placeholder := node.attributes.get("placeholder"):
        yield f"placeholder={placeholder}"
    if name:
        yield text_locator(name)


def _by_attributes(node: Node) -> Iterator[str]:
    if _has_lasting_id(node):
        yield f"id={node.attributes['id']}"
    for attribute in ("name", "href"):
        if attribute in node.attributes:
            yield f"css={node.tag}[{attribute}={quoted(node.attributes[attribute])}]"


def _has_lasting_id(node: Node) -> bool:
    element_id = node.attributes.get("id", "")
    return bool(element_id) and not _GENERATED.search(element_id)


def _by_neighbouring_text(node: Node, name: str, screen: Screen) -> Iterator[str]:
    """XPaths that start from the caption before the node, or from a text that only its own row or card has."""
    own_step = xpath_test(node) + _name_predicate(node, name)
    for row, key in _unique_texts_around(node, screen):
        key_path = f"//{xpath_test(key)}[normalize-space()={xpath_string(key.text)}]"
        if key.parent is node.parent and not name:
            yield f"{key_path}/following-sibling::{own_step}[1]"
        ancestor_number = sum(outer.tag == row.tag for outer in _ancestors_up_to(key, row))
        row_path = f"{key_path}/ancestor::{xpath_test(row)}[{ancestor_number}]"
        yield f"{row_path}//{own_step}"
        if not name:
            yield row_path + xpath_between(row, node)


def _name_predicate(node: Node, name: str) -> str:
    """An XPath predicate for the name, such as `[@title='Edit']`, or "" when XPath cannot see the name."""
    if not name:
        return ""
    if node.text == name and node.tag != "input":
        return f"[normalize-space()={xpath_string(name)}]"
    for attribute in ("aria-label", "title", "value"):
        if node.attributes.get(attribute) == name:
            return f"[@{attribute}={xpath_string(name)}]"
    return ""


def _unique_texts_around(node: Node, screen: Screen) -> Iterator[tuple[Node, Node]]:
    """Pairs of an ancestor of the node and a text in it that is on the screen only once, nearest ancestor first."""
    all_texts = [other.own_text for other in screen.nodes if other.own_text and other.visible]
    searched = {node, *node.descendants()}
    for outer in islice(node.ancestors(), _FARTHEST_ROW):
        keys = (other for other in outer.descendants() if other not in searched and _is_unique_text(other, all_texts))
        for key in islice(keys, _ROW_TEXTS_TRIED):
            yield outer, key
        searched |= {outer, *outer.descendants()}


def _is_unique_text(node: Node, all_texts: list[str]) -> bool:
    text = node.text
    if not node.visible or node.own_text != text:
        return False
    return 0 < len(text) <= _LONGEST_NAME and any(map(str.isalpha, text)) and all_texts.count(text) == 1


def _ancestors_up_to(node: Node, last: Node) -> Iterator[Node]:
    for outer in node.ancestors():
        yield outer
        if outer is last:
            return


def _by_path(node: Node) -> Iterator[str]:
    if node.in_shadow:
        yield f"css={shadow_path_of(node)}"
        return
    for outer in node.ancestors():
        if outer.frame == node.frame and _has_lasting_id(outer):
            yield f"//*[@id={xpath_string(outer.attributes['id'])}]{xpath_between(outer, node)}"
            break
    yield xpath_of(node)


def _finds_only(written: str, node: Node, finder: Finder, interaction: Interaction) -> bool:
    """Whether the locator finds this node and no other, in the first source that can read it."""
    try:
        query = Query(Target((parse_locator(written),)), interaction)
        first_result = next(finder.read_sources(query.target), None)
        if first_result is None:
            return False
        locator, screen = first_result
        matches = finder.candidates(query, locator, screen)
    except OpticsError as error:
        if error.code is Code.DRIVER_DIED:
            raise
        return False
    return [match.handle for match in matches] == [node.handle]
