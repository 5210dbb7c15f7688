"""Writes a locator for a node: one that a person can read and that is likely to outlast a redesign."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

from optics.errors import Code, OpticsError
from optics.lexicon import TEST_ID_ATTRIBUTES
from optics.locate.anchored import LONGEST_NAME, anchored_xpaths
from optics.locate.captions import fields_named_by
from optics.locate.finder import Finder
from optics.locate.generated_names import has_lasting_id, lasting_classes
from optics.locate.paths import shadow_path_of, xpath_between, xpath_of, xpath_test
from optics.locate.query import Interaction, Query, Target
from optics.locate.scoped_locators import ScopedLocators
from optics.locate.scopes import scope_of
from optics.locator import Locator, parse_locator, quoted, text_locator, with_prefix, xpath_string
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.words import holds_words

_COUNT = re.compile(r"\(\d+\)|^\d+ \w|[$€£]\s?\d|\d\+| \d{1,3}$")
_MOST_TRIED = 90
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
    is_checked: bool = False,
    scopes: Sequence[Locator] = (),
    is_typed: Callable[[str], bool] = lambda _: False,
) -> str | None:
    """The best locator that finds this node of a whole screen and no other, or None if even its path does not.

    `anchors` are the texts that are known to name its row or to be its caption, and `scopes` those that the user wrote.
    `is_checked` says that its text is to be compared with what it is now, so that this text may find it.
    `is_typed` says whether a text holds something that the test has typed. A locator with that is never stored.
    """
    readable = readable_locators(
        node, screen, interaction, prefer_text, anchors=anchors, is_checked=is_checked, scopes=scopes, is_typed=is_typed
    )
    tried = set()
    for written in chain(readable, path_locators(node)):
        # Such as `/admin/` in an address, after "admin" was typed.
        is_typed_by_chance = written.startswith("css=") and is_typed(written)
        if written in tried or "${" in written or secrets.held_by(written) or is_typed_by_chance:
            continue
        tried.add(written)
        found = only_match(written, screen, finder, interaction)
        if found and is_same_element(found, node, interaction):
            return written
    return None


def readable_locators(
    node: Node,
    screen: Screen,
    interaction: Interaction,
    prefer_text: bool,
    *,
    anchors: Sequence[str] = (),
    is_checked: bool = False,
    scopes: Sequence[Locator] = (),
    is_typed: Callable[[str], bool] = lambda _: False,
) -> Iterator[str]:
    """The locators that may find the node, the best first. None of them has been tried."""
    name = _usable_name(node, interaction)
    own = list(_own_locators(node, name, screen, prefer_text))
    scoped = ScopedLocators(node, screen, interaction, _inside_scope(node, name), anchors)
    readable = chain(
        scoped.inside(scopes),
        # The only Delete of a filtered table is one of many tomorrow.
        (written for written in scoped.by_row() if scoped.belongs_to_record and not is_typed(written)),
        own,
        scoped.all(),
        _by_own_value(node, screen, anchors) if is_checked and not name else (),
        _by_structure(node, name, screen, anchors),
    )
    return islice(readable, _MOST_TRIED)


def _own_locators(node: Node, name: str, screen: Screen, prefer_text: bool) -> Iterator[str]:
    """From best to worst: test id, role and name, label, and other attributes."""
    for attribute in TEST_ID_ATTRIBUTES:
        if _has_own(attribute, node, screen):
            yield f"{attribute}={node.attributes[attribute]}"
    # The count in "Basket (2)" will not last, so such a name comes after the node's other attributes.
    if _COUNT.search(name):
        yield from _by_attributes(node, screen)
        yield from _by_words_before_count(node)
    yield from _by_wording(node, name, prefer_text)
    yield from _by_attributes(node, screen)


def _inside_scope(node: Node, name: str) -> list[str]:
    """The locators that may tell it from the other things in its row or section."""
    test_ids = [with_prefix(key, node.attributes[key]) for key in TEST_ID_ATTRIBUTES if node.attributes.get(key)]
    by_wording = list(dict.fromkeys(_by_wording(node, name, prefer_text=True)))[:2]
    by_role = [f"role={node.role}"] if node.role and node.is_control and not name else []
    return [*by_wording, *test_ids[:1], *by_role]


def _by_own_value(node: Node, screen: Screen, anchors: Sequence[str]) -> Iterator[str]:
    if 0 < len(node.text) <= LONGEST_NAME:
        inner = [text_locator(node.text)]
        yield from ScopedLocators(node, screen, Interaction.READ, inner, [node.text, *anchors]).by_row()
        yield from inner
        yield from ScopedLocators(node, screen, Interaction.PRESS, inner, anchors).all()


def _by_structure(node: Node, name: str, screen: Screen, anchors: Sequence[str]) -> Iterator[str]:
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
    is_own_content = node.editable and not node.name and bool(node.text)
    if (
        is_value
        or is_own_content
        or len(node.wording) > LONGEST_NAME
        or _says_its_choice(node.wording, node, interaction)
    ):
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
        yield with_prefix("label", node.label)
    if caption := node.attributes.get("caption"):
        yield text_locator(caption.rstrip(" :*"))
    # A drawn list may show its choice as a placeholder.
    if (placeholder := node.attributes.get("placeholder")) and node.role != "combobox":
        yield with_prefix("placeholder", placeholder)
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


def path_locators(node: Node) -> Iterator[str]:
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


def only_match(written: str, whole: Screen, finder: Finder, interaction: Interaction) -> Node | None:
    """What the locator finds in the first source that can read it, if it finds just one node."""
    try:
        query = Query(Target((parse_locator(written),)), interaction)
        first_result = next(finder.read_sources(query, whole=whole), None)
        if first_result is None:
            return None
        locator, screen = first_result
        scope = scope_of(screen)
        matches = finder.candidates(query, locator, screen)
        matches = fields_named_by(matches, query, locator, lambda: whole, scope.holds)
    except OpticsError as error:
        if error.code is Code.DRIVER_DIED:
            raise
        return None
    is_exact = not scope.ambiguity and not scope.partial_matches
    return matches[0] if is_exact and len(matches) == 1 else None


def is_same_element(found: Node, node: Node, interaction: Interaction) -> bool:
    if found.handle == node.handle:
        return True
    # A cell says what the only text in it says.
    is_around = any(outer.handle == found.handle for outer in node.ancestors())
    return interaction is Interaction.READ and is_around and found.text == node.text != "" and not node.editable
