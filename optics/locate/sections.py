"""`in=`: the section, fieldset, dialog or panel with a heading or a name."""

from collections.abc import Iterator
from itertools import islice, takewhile

from optics import lexicon
from optics.locate.mentions import Mention
from optics.locate.regions import (
    Region,
    classes_of,
    contains,
    counterparts,
    last_words_of_classes,
    on_one_line,
    pieces_in,
    visible_children,
)
from optics.locate.text_match import TextMatch, bare_caption
from optics.matching.screen_index import is_heading
from optics.matching.surroundings import CELL_ROLES
from optics.screen import DIALOG_ROLES, Node, Screen

# A heading inside one of these says nothing of what is outside it.
_ENCLOSING_ROLES = DIALOG_ROLES | {
    "article",
    "complementary",
    "form",
    "group",
    "listitem",
    "main",
    "navigation",
    "radiogroup",
    "region",
    "table",
    "tabpanel",
}
_MOST_IN_HEADER = 8
_LINES_OF_SUBTITLE = 2
_HIGHEST_HEADING = 4  # In ancestors above its text.


def sections_named(mentions: list[Mention], screen: Screen) -> Iterator[Region]:
    for mention in mentions:
        if not mention.node.visible:
            continue
        nodes, is_declared = _section_of(mention.node, screen)
        is_partial = mention.match is TextMatch.WHOLE_WORDS
        # A word in a sentence is no title.
        if nodes and (is_declared or not is_partial):
            yield Region(nodes, (is_partial, not is_declared), partial_text=mention.partial_text)


def outermost(sections: list[Region]) -> list[Region]:
    """A dialog's name and its heading are one section."""

    def is_inside(section: Region, other: Region) -> bool:
        return other is not section and all(map(other.holds, section.nodes))

    return [section for section in sections if not any(is_inside(section, other) for other in sections)]


def section_under(text: Node) -> tuple[Node, ...]:
    """The section whose heading the text is in. Empty for any other text."""
    heading = _heading_around(text)
    return _under(heading) if heading else ()


def titles_around(node: Node) -> Iterator[str]:
    """The texts that may name a section which the node is in, the nearest first."""
    for branch in node.lineage():
        if branch is not node and _is_named_container(branch):
            yield branch.label or branch.name
        siblings = _siblings(branch)
        earlier = siblings[: siblings.index(branch)] if branch in siblings else []
        firsts = [first for sibling in earlier if (first := next(pieces_in(sibling), None))]
        headings = [heading for first in firsts if (heading := _heading_around(first))]
        yield from (heading.text for heading in headings[-1:])
        if firsts and not headings and firsts[0].own_text and branch is not node:
            yield firsts[0].own_text


def _section_of(node: Node, screen: Screen) -> tuple[tuple[Node, ...], bool]:
    """The section that the node names, and whether the app has declared it to be a name or a heading."""
    for outer in filter(_is_named_container, node.lineage()):
        if outer is node or bare_caption(outer.label or outer.name) == bare_caption(node.text):
            return (outer,), True
    if panel := _panel_of(node, screen):
        return (panel,), True
    if heading := _heading_around(node):
        return _under(heading), True
    is_value = any(outer.role in CELL_ROLES or outer.role in ("link", "tab", "option") for outer in node.lineage())
    if is_value or node.editable or node.checked is not None:
        return (), False
    nodes = _under(node)
    has_content = any(not contains(piece, node) for each in nodes for piece in pieces_in(each))
    is_opener = not node.role or "aria-expanded" in node.attributes or node.tag == "summary" or not node.is_control
    return (nodes if has_content and is_opener else ()), False


def _is_named_container(node: Node) -> bool:
    name = node.label or node.attributes.get("aria-label") or (node.name if node.tag == "iframe" else "")
    is_container = not node.is_control and not is_heading(node) and node.role not in CELL_ROLES and node.role != "img"
    return bool(name and node.children) and is_container and bare_caption(name) != bare_caption(node.text)


def _panel_of(node: Node, screen: Screen) -> Node | None:
    """The panel that a tab or an accordion's button has opened."""
    control = node.control()
    if (
        control is None
        or control.editable
        or "false" in map(control.attributes.get, ("aria-selected", "aria-expanded"))
    ):
        return None
    panel_id = control.attributes.get("aria-controls")
    return next((other for other in screen.nodes if panel_id and other.visible and _id_of(other) == panel_id), None)


def _id_of(node: Node) -> str:
    return node.attributes.get("id", "")


def _heading_around(node: Node) -> Node | None:
    near = islice(node.lineage(), _HIGHEST_HEADING)
    return next((outer for outer in near if is_heading(outer) or outer.tag in ("summary", "figcaption")), None)


def _siblings(node: Node) -> list[Node]:
    return visible_children(node.parent) if node.parent else [node]


def _under(heading: Node) -> tuple[Node, ...]:
    """The heading's block and what follows it, up to the next heading of its rank."""
    block = heading
    while block.parent and _is_only_header(block.parent, heading):
        block = block.parent
    siblings = _siblings(block)
    if block.parent is None or block not in siblings:
        return ()
    place = siblings.index(block)
    following = list(takewhile(lambda other: not _starts_next_section(other, block, heading), siblings[place + 1 :]))
    is_all = len(following) == len(siblings) - place - 1
    has_text_before = any(other.text for other in siblings[:place])
    if is_all and (not has_text_before or heading.tag in ("legend", "caption")) and block.parent.tag != "body":
        return (_dialog_headed_by(block.parent, heading) or block.parent,)
    return (block, *following)


def _dialog_headed_by(block: Node, heading: Node) -> Node | None:
    """A dialog's buttons often lie outside the block that has its heading and its text."""
    dialog = next((outer for outer in block.lineage() if outer.role in DIALOG_ROLES), None)
    texts = (piece for piece in pieces_in(dialog) if not piece.is_control) if dialog else iter(())
    first = next(texts, None)
    return dialog if first and contains(heading, first) else None


def _is_only_header(block: Node, heading: Node) -> bool:
    """Whether it has only the heading and what goes with one, such as a button beside it or a line under it."""
    names = last_words_of_classes(block)
    if (
        not block.visible
        or block.role in _ENCLOSING_ROLES
        or block.tag in ("body", "details")
        or names & lexicon.PANEL_CLASS_WORDS
    ):
        return False
    pieces = islice(pieces_in(block), _MOST_IN_HEADER + 1)
    others = [piece for piece in pieces if not contains(heading, piece) and not contains(piece, heading)]
    if len(others) >= _MOST_IN_HEADER or any(map(_heading_around, others)):
        return False
    if names & lexicon.HEADER_CLASS_WORDS:
        return True
    below = [piece for piece in others if not on_one_line(piece.box, heading.box)]
    if any(piece.editable for piece in others) or (block.own_text and block is not heading):
        return False
    has_subtitle = 0 < len(below) <= _LINES_OF_SUBTITLE and not any(piece.is_control for piece in below)
    return not below or (has_subtitle and _leads_its_parent(block, heading))


def _leads_its_parent(block: Node, heading: Node) -> bool:
    """Whether it comes first in a part of the page whose rest has no heading of the same rank."""
    while block.parent and block.parent.text == block.text and block.parent.tag != "body":
        block = block.parent
    parent, siblings = block.parent, _siblings(block)
    if parent is None or parent.tag == "body" or block not in siblings:
        return False
    if any(sibling.text for sibling in siblings[: siblings.index(block)]):
        return False
    is_panel = parent.role in _ENCLOSING_ROLES or bool(last_words_of_classes(parent) & lexicon.PANEL_CLASS_WORDS)
    following = siblings[siblings.index(block) + 1 :]
    has_next_section = any(_starts_next_section(sibling, block, heading) for sibling in following)
    return (is_panel or is_heading(heading)) and bool(following) and not has_next_section


def _starts_next_section(sibling: Node, block: Node, heading: Node) -> bool:
    is_on_page = block.parent is not None and block.parent.tag == "body"
    if sibling.role in DIALOG_ROLES or (is_on_page and sibling.role in ("contentinfo", "navigation")):
        return True
    if heading.role == "heading":
        inside = (node for node in (sibling, *sibling.descendants()) if node.visible and node.role == "heading")
        return any(_level(other) <= _level(heading) for other in inside)
    if heading.tag in ("legend", "caption", "summary"):
        return False
    first = next(pieces_in(sibling), None)
    if first and _heading_around(first):
        return True
    twins = counterparts(heading, block, sibling) if classes_of(block) == classes_of(sibling) else []
    return any(twin.text and _looks_the_same(twin, heading) for twin in twins)


def _looks_the_same(one: Node, other: Node) -> bool:
    is_native = not one.tag.islower()
    has_same_marks = _id_of(one) == _id_of(other) if is_native else classes_of(one) == classes_of(other)
    return has_same_marks and bool(one.own_text) and abs(one.box.height - other.box.height) <= 1


def _level(heading: Node) -> int:
    level = heading.attributes.get("aria-level") or heading.tag.removeprefix("h")
    return int(level) if level.isdecimal() else 2
