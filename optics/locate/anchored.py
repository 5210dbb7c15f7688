"""XPaths that start from a text which a person would point to: a row's name, a caption or a heading."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from optics.locate.generated_names import lasting_classes
from optics.locate.paths import xpath_test
from optics.locator import xpath_string
from optics.screen import DIALOG_ROLES, Node, Screen

LONGEST_NAME = 80
_FARTHEST_ROW = 9  # In ancestors above the node.
_TEXTS_TRIED = 3
_RELATIVE_TIME = re.compile(r" ago$|^(?:just now|today|yesterday)$", re.IGNORECASE)
_ROW_TAGS = ("tr", "li", "article", "fieldset")


def anchored_xpaths(node: Node, name: str, screen: Screen, anchors: Sequence[str]) -> Iterator[str]:
    """`anchors` are the texts that are known to name the node's row or to be its caption. They are tried first."""
    steps = _own_steps(node, name, screen)
    if dialog := next((outer for outer in node.ancestors() if outer.role in DIALOG_ROLES), None):
        yield from (f"//{_role_test(dialog)}//{step}" for step in steps if "[" in step)
    for label in (part for part in node.descendants() if part.own_text in anchors and part.own_text == part.text):
        # A drawn list may hold its own label.
        yield f"//{_role_test(node)}[.//{xpath_test(label)}[normalize-space()={xpath_string(label.text)}]]"
    for outer, key in _texts_around(node, screen, anchors):
        key_step = f"{xpath_test(key)}[normalize-space()={xpath_string(key.text)}]"
        if row := _row_of(node, key):
            yield from _in_row(row, key, key_step, node, steps)
            continue
        for step in steps:
            if not name and _comes_before(key, node, outer):
                yield f"//{key_step}/following::{step}[1]"
            # The nearest block that holds both, however many wrappers lie between.
            yield f"//{key_step}/ancestor::*[.//{step}][1]//{step}"


def _in_row(row: Node, key: Node, key_step: str, node: Node, steps: list[str]) -> Iterator[str]:
    holds_key = key_step if key.parent is row else f".//{key_step}"
    row_path = f"//{_role_test(row)}[{holds_key}]"
    cell = next((part for part in node.lineage() if part.parent is row), node)
    cell_path = f"{row_path}/*[{row.children.index(cell) + 1}]"
    # A bare `div` says too little to be looked for in the whole row.
    yield from (f"{row_path}//{step}" for step in steps if step not in ("div", "span"))
    if cell is node:
        yield cell_path
    yield from (f"{cell_path}//{step}" for step in steps)
    alike = [other for other in row.descendants() if other.tag == node.tag]
    yield f"({row_path}//{xpath_test(node)})[{alike.index(node) + 1}]"


def _row_of(node: Node, key: Node) -> Node | None:
    """The row or list item that is the nearest to hold both."""
    shared = set(key.ancestors())
    rows = (outer for outer in node.ancestors() if outer.tag in _ROW_TAGS or outer.role == "row")
    row = next(rows, None)
    return row if row in shared else None


def _role_test(node: Node) -> str:
    """The tag, or the role where the tag alone does not say it."""
    if node.role and node.tag in ("div", "span"):
        return f"*[@role={xpath_string(node.role)}]"
    return xpath_test(node)


def _own_steps(node: Node, name: str, screen: Screen) -> list[str]:
    """XPath steps for the node itself, the most telling first."""
    tag = _role_test(node)
    if name and node.text == name and node.tag != "input":
        return [f"{tag}[normalize-space()={xpath_string(name)}]"]
    for attribute in ("aria-label", "title", "value"):
        if name and node.attributes.get(attribute) == name:
            return [f"{tag}[@{attribute}={xpath_string(name)}]"]
    steps = []
    if node.tag == "input" and "type" in node.attributes:
        steps.append(f"input[@type={xpath_string(node.attributes['type'])}]")
    steps.append(tag)
    for part in (node, *islice(node.descendants(), 4)):
        for class_name in lasting_classes(part, screen)[:1]:
            has_class = f"contains(@class, {xpath_string(class_name)})"
            steps.append(f"{tag}[{has_class}]" if part is node else f"{tag}[.//*[{has_class}]]")
    return steps


def _texts_around(node: Node, screen: Screen, anchors: Sequence[str]) -> list[tuple[Node, Node]]:
    """Pairs of an ancestor of the node and a text in it, the anchors first and then the nearest."""
    all_texts = [other.own_text for other in screen.nodes if other.own_text and other.visible]
    searched = {node, *node.descendants()}
    anchored: list[tuple[Node, Node]] = []
    others: list[tuple[Node, Node]] = []
    for outer in islice(node.ancestors(), _FARTHEST_ROW):
        texts = [other for other in outer.descendants() if other not in searched and is_plain_text(other)]
        anchored += [(outer, text) for text in texts if text.text in anchors][:_TEXTS_TRIED]
        unique = (text for text in texts if any(map(str.isalpha, text.text)) and all_texts.count(text.text) == 1)
        others += [(outer, text) for text in islice(unique, _TEXTS_TRIED)]
        searched |= {outer, *outer.descendants()}
    anchored.sort(key=lambda pair: anchors.index(pair[1].text))
    return list(dict.fromkeys([*anchored[:_TEXTS_TRIED], *others[: 2 * _TEXTS_TRIED]]))


def is_plain_text(node: Node) -> bool:
    """Whether it is a short text of its own, and neither a field's value nor a time."""
    is_value = any(outer.role in ("combobox", "option") or outer.tag == "time" for outer in node.lineage())
    is_value = is_value or _RELATIVE_TIME.search(node.text) is not None
    return node.visible and node.own_text == node.text and 0 < len(node.text) <= LONGEST_NAME and not is_value


def _comes_before(key: Node, node: Node, outer: Node) -> bool:
    return next(part for part in outer.descendants() if part in (key, node)) is key
