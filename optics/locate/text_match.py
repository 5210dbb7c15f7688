"""Decides which nodes a text locator matches, and which of them is best. The rules are the same on every platform."""

import re
from collections.abc import Iterable
from enum import IntEnum

from optics.locate.query import Interaction
from optics.locator import Kind, Locator
from optics.matching.drawn import is_drawn_slider, is_under_its_drawing, opens_list
from optics.screen import TOGGLE_ROLES, Node
from optics.words import fold, holds_unspaced_part, holds_words, shorten, stands_alone, tidy

LIST_ROLES = frozenset({"combobox", "listbox"})
PROSE_ROLES = frozenset({"heading", "paragraph", "columnheader"})
_ROLE_ALIASES = {"image": "img"}
_OPTIONAL_OR_REQUIRED = re.compile(r"\((?:optional|required)\)$")


class TextMatch(IntEnum):
    """How closely a node's text matches. Lower is closer."""

    EXACT = 0
    ANY_CASE = 1  # The whole text, but for its case and a caption's colon or asterisk.
    WHOLE_WORDS = 2  # A part of the text.


def bare_caption(text: str) -> str:
    """A caption without its colon or its mark for a required field."""
    caption = _OPTIONAL_OR_REQUIRED.sub("", fold(text).strip(" :*："))
    return caption.strip(" :*：") or fold(text)


def match_of(node: Node, locator: Locator) -> TextMatch | None:
    """How closely the node matches a text, label, placeholder or role locator, if it does at all."""
    if locator.kind is Kind.ROLE:
        if node.role != _ROLE_ALIASES.get(locator.qualifier, locator.qualifier):
            return None
        if not locator.value:
            return TextMatch.EXACT
    wanted = tidy(locator.value)
    whole_match = _match_of_whole_text(wanted, _whole_texts(node, locator.kind))
    if whole_match is not None:
        return whole_match
    if any(holds_words(text, wanted) for text in _passages(node, locator)):
        return TextMatch.WHOLE_WORDS
    return None


def _match_of_whole_text(wanted: str, texts: tuple[str, ...]) -> TextMatch | None:
    if wanted and wanted in texts:
        return TextMatch.EXACT
    folded = fold(wanted)
    for text in filter(None, texts):
        folded_text = fold(text)
        # The test for a substring is cheap, and rules out nearly every node.
        if folded in folded_text and folded in (folded_text, bare_caption(text)):
            return TextMatch.ANY_CASE
    return None


def _placeholder_of(node: Node) -> str:
    # Editors such as Quill draw theirs from an attribute of their own.
    drawn = node.attributes.get("data-placeholder", "") if node.editable else ""
    return node.attributes.get("placeholder") or node.attributes.get("aria-placeholder") or drawn


def _whole_texts(node: Node, kind: Kind) -> tuple[str, ...]:
    """The node's texts that a locator of this kind may equal. Some may be empty."""
    if kind is Kind.PLACEHOLDER:
        return (_placeholder_of(node),)
    if kind is Kind.LABEL:
        return (node.label, node.attributes.get("aria-label", ""), node.attributes.get("caption", ""))
    if kind is Kind.ROLE:
        return (node.name or node.text,)
    return _shown_texts(node)


def _shown_texts(node: Node) -> tuple[str, ...]:
    texts = [node.label, _placeholder_of(node), node.attributes.get("caption", "")]
    if _stands_alone(node, node.text):
        texts.append(node.text)
    # A control may be named by words that only a screen reader gets. Plain text matches only by what it shows.
    if node.is_control or node.label or not node.named_by_content:
        texts.append(node.name)
    # A button also matches by its own text, without its icon or badge. A fragment of a paragraph does not.
    if node.clickable and node.own_text in node.text:
        texts.append(node.own_text)
    return tuple(texts)


def _passages(node: Node, locator: Locator) -> list[str]:
    """The texts inside which a partial match may lie."""
    if locator.kind in (Kind.PLACEHOLDER, Kind.LABEL):
        return list(_whole_texts(node, locator.kind))
    blocks = node.blocks or (node.text,)
    passages = [block for block in blocks if not _is_cut_by_neighbours(node, block, locator.value)]
    if _name_may_match_in_part(node, locator):
        passages += [node.name, node.label]
    if locator.kind is not Kind.ROLE:
        passages.append(_placeholder_of(node))
    return passages


def _name_may_match_in_part(node: Node, locator: Locator) -> bool:
    # A name built from an element's content joins separate blocks and includes hidden text, so it rarely counts.
    if not node.named_by_content:
        return True
    if node.label:
        return locator.kind is Kind.ROLE
    # An icon button has nothing but its name.
    return node.clickable and not node.text


def _stands_alone(node: Node, text: str) -> bool:
    """Whether the text is not just a piece of a word, as the `<b>` in `non-<b>refundable</b>` is.

    A link, a button or a label always stands alone.
    """
    before, after = node.beside
    return node.is_control or node.tag == "label" or stands_alone(before, text, after)


def _is_cut_by_neighbours(node: Node, block: str, phrase: str) -> bool:
    """Whether the block runs into the text beside it, and together they do not hold the phrase as whole words."""
    if _stands_alone(node, block):
        return False
    before, after = node.beside
    return not holds_words(before + block + after, phrase)


def unspaced_match_warnings(matches: dict[Node, TextMatch], locator: Locator) -> list[str]:
    """A warning, if the only matches are pieces of a text that has no spaces to show where its words end."""
    visible = {node: match for node, match in matches.items() if node.visible}
    if locator.value.isascii() or not visible or min(visible.values()) is not TextMatch.WHOLE_WORDS:
        return []
    passages = []
    for node in visible:
        passages += [text for text in _passages(node, locator) if holds_words(text, locator.value)]
    if not all(holds_unspaced_part(text, locator.value) for text in passages):
        return []
    found = f"'{locator.value}' is a partial match in '{shorten(tidy(passages[0]))}'"
    return [f"{found}, whose script has no spaces between words. Assert Text checks the whole text."]


def worded(nodes: Iterable[Node], locator: Locator, loosest: TextMatch) -> dict[Node, TextMatch]:
    """The nodes that match the locator, and how closely. A text gives one node, and not also the wrappers around it."""
    matches = {}
    for node in nodes:
        match = match_of(node, locator)
        if match is not None and match <= loosest:
            matches[node] = match
    if locator.kind is not Kind.TEXT:
        return matches
    wrappers = _wrappers(matches)
    innermost: dict[Node, TextMatch] = {}
    for node, match in matches.items():
        if node not in wrappers:
            innermost.setdefault(_matching_control(node, matches) or node, match)
    return innermost


def _wrappers(matches: dict[Node, TextMatch]) -> set[Node]:
    """The nodes that contain a match as close as their own. A hidden match does not displace a visible wrapper."""
    wrappers = set()
    for node, match in matches.items():
        for outer in node.ancestors():
            if outer in matches and match <= matches[outer] and (node.visible or not outer.visible):
                wrappers.add(outer)
    return wrappers


def _matching_control(node: Node, matches: dict[Node, TextMatch]) -> Node | None:
    """The control around the node, if it matches too, as a button does around the `<span>` with its text."""
    control = node.control()
    if control and control in matches and control.visible == node.visible:
        return control
    return None


def _preference(node: Node, interaction: Interaction) -> int:
    """How well the kind of node serves the interaction. Lower is better."""
    if suits(node, interaction):
        return 0
    if interaction in (Interaction.READ, Interaction.SCROLL):
        return 1
    control = node.control()
    if control is node and not node.editable and node.role not in LIST_ROLES:
        return 1
    # A button or link with this name is preferred to a field that the text labels, or a card that contains it.
    if control:
        return 2
    return 3


def suits(node: Node, interaction: Interaction) -> bool:
    """Whether it is exactly the kind of control that the interaction is for, such as a field for typing."""
    match interaction:
        case Interaction.TYPE:
            return node.editable or is_drawn_slider(node)
        case Interaction.READ:
            return node.editable or node.tag in ("select", "output") or is_drawn_slider(node) or opens_list(node)
        case Interaction.TOGGLE:
            return node.role in TOGGLE_ROLES
        case Interaction.SELECT:
            has_list = node.role in LIST_ROLES or "list" in node.attributes
            return has_list or node.attributes.get("aria-haspopup", "false") != "false"
        case Interaction.UPLOAD:
            return node.attributes.get("type") == "file"
    return False


def is_visible_enough(node: Node, interaction: Interaction) -> bool:
    if node.visible or is_under_its_drawing(node):
        return True
    # A file input is nearly always hidden behind its label, and takes files all the same.
    return interaction is Interaction.UPLOAD and suits(node, interaction)


def best_matches(matches: dict[Node, TextMatch], interaction: Interaction) -> list[Node]:
    """The visible nodes that match equally well, or else the hidden ones."""
    if not matches:
        return []
    ranks = {}
    for node in _eligible(list(matches), interaction):
        is_partial = matches[node] is TextMatch.WHOLE_WORDS
        ranks[node] = (is_partial, _preference(node, interaction), matches[node])
    best_rank = min(ranks.values())
    return [node for node, rank in ranks.items() if rank == best_rank]


def _eligible(nodes: list[Node], interaction: Interaction) -> list[Node]:
    visible = [node for node in nodes if is_visible_enough(node, interaction)]
    # A heading that happens to share the words must not stand in for a control that has yet to show.
    if interaction in (Interaction.PRESS, Interaction.TOGGLE) and all(map(_is_prose, visible)):
        hidden_controls = [node for node in nodes if not node.visible and node.control() and not node.editable]
        if hidden_controls:
            return hidden_controls
    return visible or nodes


def _is_prose(node: Node) -> bool:
    return node.role in PROSE_ROLES and not node.control()
