"""Writes a locator for a node: one that a person can read and that is likely to outlast a redesign."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from optics.errors import Code, OpticsError
from optics.lexicon import TEST_ID_ATTRIBUTES
from optics.locate.anchored import LONGEST_NAME, anchored_xpaths
from optics.locate.finder import Finder
from optics.locate.generated_names import has_lasting_id, lasting_classes
from optics.locate.paths import shadow_path_of, xpath_between, xpath_of, xpath_test
from optics.locate.query import Interaction, Query, Target
from optics.locator import parse_locator, quoted, text_locator, xpath_string
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.words import holds_words

_COUNT = re.compile(r"\(\d+\)|^\d+ \w|[$€£]\s?\d|\d\+| \d{1,3}$")
_MOST_TRIED = 60
_NAMEABLE_TAGS = ("table", "form", "nav", "header", "footer", "aside", "main", "dialog")


def durable_locator(
    node: Node,
    screen: Screen,
    finder: Finder,
    interaction: Interaction,
    secrets: Secrets,
    *,
    prefer_text: bool = False,
    anchors: Sequence[str] = (),
    avoid: Callable[[str], bool] | None = None,
) -> str | None:
    """The best locator that finds this node of a whole screen and no other, or None if even its path does not.

    `anchors` are the texts that are known to name its row or to be its caption.
    """
    readable = islice(_readable_locators(node, screen, interaction, prefer_text, anchors), _MOST_TRIED)
    tried = set()
    for written in chain(readable, _by_path(node)):
        if written in tried or "${" in written or secrets.held_by(written) or (avoid and avoid(written)):
            continue
        tried.add(written)
        if _finds_only(written, node, finder, interaction):
            return written
    return None


def _readable_locators(
    node: Node, screen: Screen, interaction: Interaction, prefer_text: bool, anchors: Sequence[str]
) -> Iterator[str]:
    """From best to worst: test id, role and name, label, other attributes, its row or caption, and a class."""
    name = _usable_name(node, interaction)
    for attribute in TEST_ID_ATTRIBUTES:
        if _has_own(attribute, node, screen):
            yield f"{attribute}={node.attributes[attribute]}"
    # The count in "Basket (2)" will not last, so such a name comes after the node's other attributes.
    if _COUNT.search(name):
        yield from _by_attributes(node, screen)
        yield from _by_words_before_count(node)
    yield from _by_wording(node, name, prefer_text)
    yield from _by_attributes(node, screen)
    if anchors and not node.in_shadow:
        yield from anchored_xpaths(node, name, screen, anchors)
    yield from _by_class(node, screen)
    if not anchors and not node.in_shadow:
        yield from anchored_xpaths(node, name, screen, anchors)


def _has_own(attribute: str, node: Node, screen: Screen) -> bool:
    """Whether no other node has its value. One that is hidden now may be the first to show in another test."""
    value = node.attributes.get(attribute)
    return bool(value) and sum(other.attributes.get(attribute) == value for other in screen.nodes) == 1


def _usable_name(node: Node, interaction: Interaction) -> str:
    # A value that is read changes, so it cannot be found by what it says.
    is_value = interaction is Interaction.READ and not node.editable
    if is_value or len(node.wording) > LONGEST_NAME or _says_its_choice(node.wording, node, interaction):
        return ""
    return node.wording


def _says_its_choice(text: str, node: Node, interaction: Interaction) -> bool:
    """Whether the node is a list to choose from, and the text holds what is chosen in it now."""
    is_list = interaction is Interaction.SELECT or node.role == "combobox"
    if not is_list or node.tag == "select":
        return False
    return any(holds_words(text, shown) for shown in (node.value, node.text) if shown)


def _by_wording(node: Node, name: str, prefer_text: bool) -> Iterator[str]:
    if name and prefer_text:
        yield text_locator(name)
    if name and node.role and node.name and not node.password:
        yield f"role={node.role}[name={quoted(node.name)}]"
    if node.label and (name or node.label != node.wording):
        yield f"label={node.label}"
    # A drawn list may show its choice as a placeholder.
    if (placeholder := node.attributes.get("placeholder")) and node.role != "combobox":
        yield f"placeholder={placeholder}"
    if name:
        yield text_locator(name)


def _by_words_before_count(node: Node) -> Iterator[str]:
    words = re.split(r"[\d($€£]", node.text)[0].strip()
    if len(words) > 2 and not node.in_shadow:
        yield f"//{xpath_test(node)}[starts-with(normalize-space(), {xpath_string(words)})]"


def _by_attributes(node: Node, screen: Screen) -> Iterator[str]:
    if has_lasting_id(node) and _has_own("id", node, screen):
        yield f"id={node.attributes['id']}"
    for attribute in ("name", "href"):
        if node.attributes.get(attribute, "#") != "#":
            yield f"css={node.tag}[{attribute}={quoted(node.attributes[attribute])}]"


def _by_class(node: Node, screen: Screen) -> Iterator[str]:
    """By a class that only the node has, or that only its icon has."""
    for part in (node, *islice(node.descendants(), 4)):
        for class_name in lasting_classes(part, screen)[:1]:
            holders = sum(class_name in other.attributes.get("class", "").split() for other in screen.nodes)
            if holders == 1:
                yield f"css={node.tag}.{class_name}" if part is node else f"css={node.tag}:has(.{class_name})"


def _by_path(node: Node) -> Iterator[str]:
    """Paths from the nearest ancestor that can be named, and last from the top."""
    if node.in_shadow:
        yield f"css={shadow_path_of(node)}"
        return
    for outer in node.ancestors():
        if outer.frame != node.frame:
            break
        if has_lasting_id(outer):
            yield f"//*[@id={xpath_string(outer.attributes['id'])}]{xpath_between(outer, node)}"
        elif outer.tag in _NAMEABLE_TAGS:
            yield f"//{xpath_test(outer)}{xpath_between(outer, node)}"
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
