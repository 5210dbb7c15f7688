"""A node's path from the top of its document. The node must come from a whole screen."""

import re
from itertools import takewhile

from optics.screen import Node


def xpath_of(node: Node) -> str:
    """Empty inside a shadow root, where XPath does not reach."""
    return "" if node.in_shadow else xpath_between(None, node)


def xpath_between(outer: Node | None, node: Node) -> str:
    chain = takewhile(lambda part: part is not outer and part.frame == node.frame, node.lineage())
    return "".join(f"/{xpath_test(part)}[{_place(part)}]" for part in reversed(list(chain)))


def xpath_test(node: Node) -> str:
    drawn = any(part.tag == "svg" for part in node.lineage())
    return node.tag if re.fullmatch(r"[\w.-]+", node.tag) and not drawn else f"*[local-name()='{node.tag}']"


def shadow_path_of(node: Node) -> str:
    """A CSS path within the shadow root that holds the node."""
    chain = takewhile(lambda part: part.in_shadow and part.tag != "slot", node.lineage())
    return " > ".join(f"{part.tag}:nth-of-type({_place(part)})" for part in reversed(list(chain)))


def _place(node: Node) -> int:
    siblings = node.parent.children if node.parent else [node]
    return 1 + sum(sibling.tag == node.tag for sibling in takewhile(lambda sibling: sibling is not node, siblings))
