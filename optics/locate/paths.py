"""Builds a node's XPath or CSS path by position. The node must come from a whole screen."""

import re
from itertools import takewhile

from optics.screen import Node


def xpath_of(node: Node) -> str:
    """The path from the top of its document. Empty inside a shadow root, where XPath does not reach."""
    if node.in_shadow:
        return ""
    return xpath_between(None, node)


def xpath_between(outer: Node | None, node: Node) -> str:
    """The steps from an ancestor down to the node, such as `/td[2]/a[1]`. They start no higher than its frame."""
    upward = list(takewhile(lambda part: part is not outer and part.frame == node.frame, node.lineage()))
    return "".join(f"/{xpath_test(part)}[{_number_of_type(part)}]" for part in reversed(upward))


def xpath_test(node: Node) -> str:
    """The XPath node test for its tag. An SVG element, or a tag with unusual characters, needs `local-name()`."""
    is_in_svg = any(part.tag == "svg" for part in node.lineage())
    if is_in_svg or not re.fullmatch(r"[\w.-]+", node.tag):
        return f"*[local-name()='{node.tag}']"
    return node.tag


def shadow_path_of(node: Node) -> str:
    """A CSS path within the shadow root that holds the node."""
    upward = list(takewhile(lambda part: part.in_shadow and part.tag != "slot", node.lineage()))
    return " > ".join(f"{part.tag}:nth-of-type({_number_of_type(part)})" for part in reversed(upward))


def _number_of_type(node: Node) -> int:
    """Its number among the siblings with its tag, counted from 1."""
    if not node.parent:
        return 1
    earlier_siblings = takewhile(lambda sibling: sibling is not node, node.parent.children)
    return 1 + sum(sibling.tag == node.tag for sibling in earlier_siblings)
