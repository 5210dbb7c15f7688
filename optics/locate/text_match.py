"""Which nodes a text means. The rules are the same on every platform."""

from collections.abc import Iterable
from enum import IntEnum

from optics.locate.query import Interaction
from optics.locator import Kind, Locator
from optics.screen import TOGGLE_ROLES, Node
from optics.words import fold, holds_unspaced_part, holds_words, shorten, stands_alone, tidy

LIST_ROLES = frozenset({"combobox", "listbox"})
PROSE_ROLES = frozenset({"heading", "paragraph", "columnheader"})
_SAME_ROLES = {"image": "img"}


class TextMatch(IntEnum):
    EXACT = 0
    ANY_CASE = 1
    WHOLE_WORDS = 2


def bare_caption(text: str) -> str:
    """A caption without its colon or its mark for a required field."""
    return fold(text).strip(" :*：") or fold(text)


def fit_of(node: Node, locator: Locator) -> TextMatch | None:
    if locator.kind is Kind.ROLE:
        if node.role != _SAME_ROLES.get(locator.qualifier, locator.qualifier):
            return None
        if not locator.value:
            return TextMatch.EXACT
    wanted = tidy(locator.value)
    wordings = [wording for wording in _whole_wordings(node, locator.kind) if wording]
    if wanted in wordings:
        return TextMatch.EXACT
    folded = fold(wanted)
    holders = [wording for wording in wordings if folded in fold(wording)]
    if any(folded in (fold(wording), bare_caption(wording)) for wording in holders):
        return TextMatch.ANY_CASE
    return TextMatch.WHOLE_WORDS if any(holds_words(text, wanted) for text in _passages(node, locator)) else None


def _placeholder_of(node: Node) -> str:
    return node.attributes.get("placeholder") or node.attributes.get("aria-placeholder", "")


def _whole_wordings(node: Node, kind: Kind) -> tuple[str, ...]:
    if kind is Kind.PLACEHOLDER:
        return (_placeholder_of(node),)
    if kind is Kind.LABEL:
        return (node.label, node.attributes.get("aria-label", ""))
    if kind is Kind.ROLE:
        return (node.name or node.text,)
    # A button's own text counts without its icon or badge. A paragraph's pieces are not a text that anyone sees.
    own_text = node.own_text if node.clickable and node.own_text in node.text else ""
    text = node.text if _stands_alone(node, node.text) else ""
    # A control may be named by words that only a screen reader gets. Plain text is what it shows.
    name = "" if node.named_by_content and not (node.is_control or node.label) else node.name
    return (text, name, node.label, _placeholder_of(node), own_text)


def _passages(node: Node, locator: Locator) -> list[str]:
    """The texts inside which a partial match may lie."""
    if locator.kind in (Kind.PLACEHOLDER, Kind.LABEL):
        return list(_whole_wordings(node, locator.kind))
    blocks = [block for block in node.blocks or (node.text,) if not _is_cut_by_neighbours(node, block, locator.value)]
    # A name that is read from elements runs across their blocks, and takes in what they hide.
    is_icon = node.clickable and not node.text and not node.label
    if not node.named_by_content or is_icon or (locator.kind is Kind.ROLE and node.label):
        blocks += [node.name, node.label]
    return blocks if locator.kind is Kind.ROLE else [*blocks, _placeholder_of(node)]


def _stands_alone(node: Node, text: str) -> bool:
    """False for the `<b>` in `non-<b>refundable</b>`. A link or a button is a thing of its own wherever it stands."""
    before, after = node.beside
    return node.is_control or stands_alone(before, text, after)


def _is_cut_by_neighbours(node: Node, block: str, phrase: str) -> bool:
    if _stands_alone(node, block):
        return False
    before, after = node.beside
    return not holds_words(before + block + after, phrase)


def unspaced_doubts(fits: dict[Node, TextMatch], locator: Locator) -> list[str]:
    """What to say when the only matches are pieces of a text that has no spaces to show where its words end."""
    shown = {node: fit for node, fit in fits.items() if node.visible}
    if locator.value.isascii() or not shown or min(shown.values()) is not TextMatch.WHOLE_WORDS:
        return []
    holders = [text for node in shown for text in _passages(node, locator) if holds_words(text, locator.value)]
    if not all(holds_unspaced_part(text, locator.value) for text in holders):
        return []
    found = f"'{locator.value}' is a partial match in '{shorten(tidy(holders[0]))}'"
    return [f"{found}, whose script has no spaces between words. Assert Text checks the whole text."]


def worded(nodes: Iterable[Node], locator: Locator, loosest: TextMatch) -> dict[Node, TextMatch]:
    """One node for each place where the text stands, and not also the wrappers around it."""
    fits = {node: fit for node in nodes if (fit := fit_of(node, locator)) is not None and fit <= loosest}
    if locator.kind is not Kind.TEXT:
        return fits
    wrappers = {
        outer
        for node, fit in fits.items()
        for outer in node.ancestors()
        if outer in fits and fit <= fits[outer] and (node.visible or not outer.visible)
    }
    places: dict[Node, TextMatch] = {}
    for node, fit in fits.items():
        if node not in wrappers:
            control = node.control()
            places.setdefault(control if control and control in fits and control.visible == node.visible else node, fit)
    return places


def preference(node: Node, interaction: Interaction) -> int:
    """Lower is better."""
    control = node.control()
    if suits(node, interaction):
        return 0
    if interaction in (Interaction.READ, Interaction.SCROLL):
        return 1
    if control:
        # A field that the text only labels, or a card that it lies in, yields to a button or link of that name.
        return 1 if control is node and not node.editable and node.role not in LIST_ROLES else 2
    return 3


def suits(node: Node, interaction: Interaction) -> bool:
    """Whether it is the very kind of control that the need calls for."""
    match interaction:
        case Interaction.TYPE:
            return node.editable
        case Interaction.READ:
            return node.editable or node.tag in ("select", "output")
        case Interaction.TOGGLE:
            return node.role in TOGGLE_ROLES
        case Interaction.SELECT:
            return node.role in LIST_ROLES or node.attributes.get("aria-haspopup", "false") != "false"
        case Interaction.UPLOAD:
            return node.attributes.get("type") == "file"
    return False


def best_worded(fits: dict[Node, TextMatch], interaction: Interaction) -> list[Node]:
    """The visible nodes that fit equally well, or else the hidden ones."""
    if not fits:
        return []
    # A file input is nearly always hidden behind its label, and takes files all the same.
    seen = [node for node in fits if node.visible or (interaction is Interaction.UPLOAD and suits(node, interaction))]
    waiting = [node for node in fits if not node.visible and node.control()]
    # A heading that happens to share the words must not stand in for a control that has yet to show.
    only_prose = all(node.role in PROSE_ROLES and not node.control() for node in seen)
    pool = (
        waiting
        if waiting and only_prose and interaction in (Interaction.PRESS, Interaction.TOGGLE)
        else seen or list(fits)
    )
    ranks = {node: (fits[node] is TextMatch.WHOLE_WORDS, preference(node, interaction), fits[node]) for node in pool}
    best = min(ranks.values())
    return [node for node in pool if ranks[node] == best]
