"""The screen as a numbered list, for a model or a person."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from optics.locate.not_found import fuzzy_score
from optics.matching.attributes import icon_of, test_ids_of
from optics.matching.screen_index import index_of_screen
from optics.matching.surroundings import caption_of, neighbouring_texts, sections_of
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.words import shorten, words_of

MOST_ROWS = 150
_ROW = re.compile(r"\[?e(\d+)\]?")
_SHOWN_ATTRIBUTES = ("id", "name", "type", "placeholder", "href")
_GROUP_ROLES = ("row", "listitem", "article", "dialog", "alertdialog", "group", "form")
_LIKELY = 60
_MOST_OF_A_RARE_SHAPE = 5


class ScreenListing:
    def __init__(
        self,
        screen: Screen,
        secrets: Secrets,
        wanted: Sequence[str] = (),
        most: int = MOST_ROWS,
        likeliest: Sequence[Node] = (),
    ) -> None:
        """`wanted` holds the step's words. Nodes that resemble them are listed however far down the page they are.

        The `likeliest` come first, each with the texts around it. The rest are in the page's order.
        """
        self.screen = screen
        self._secrets = secrets
        listable = [node for node in screen.nodes if _is_listable(node)]
        self.nodes = listable
        if len(listable) > most:
            phrases = [" ".join(words_of(phrase)) for phrase in wanted]
            self.nodes = _most_useful(listable, phrases, screen, most)
        self._likeliest = list(likeliest)
        self.nodes = list(dict.fromkeys([*likeliest, *self.nodes]))[:most]
        self.left_out = len(set(listable).difference(self.nodes))

    def row(self, reference: str) -> Node | None:
        """The node for a row name such as `e7`, or None for any other text. Raises LookupError for an unlisted row."""
        found = _ROW.fullmatch(reference.strip())
        if not found:
            return None
        number = int(found[1])
        if not 1 <= number <= len(self.nodes):
            raise LookupError(f"the listing has no row {reference}")
        return self.nodes[number - 1]

    def __str__(self) -> str:
        rows = [f"e{number} {self.describe(node)}" for number, node in enumerate(self.nodes, 1)]
        if self._likeliest:
            rows.insert(len(self._likeliest), "The rest, in the page's order:")
            rows.insert(0, "Most like the remembered element, though none of them may be it:")
        if self.left_out:
            rows.append(f"({self.left_out} more are not listed. Scrolling brings others into the list.)")
        return "\n".join(rows) or "(The screen is empty.)"

    def describe(self, node: Node) -> str:
        kind = "control" if node.is_control else "text"
        parts = [node.role or kind, self._quoted(node.wording)]
        shown = {name: node.attributes[name] for name in _SHOWN_ATTRIBUTES if name in node.attributes}
        parts += [f"{name}={self._quoted(value, 50)}" for name, value in (shown | test_ids_of(node)).items()]
        if node.value:
            parts.append(f"value={self._quoted(node.value)}")
        parts += self._surroundings(node)
        group = next((outer for outer in node.ancestors() if outer.role in _GROUP_ROLES), None)
        if group and group.text and group.text != node.text:
            parts.append(f"in {group.role} {self._quoted(group.text, 50)}")
        states = {
            "password": node.password,
            "disabled": not node.enabled,
            "checked": node.checked,
            "focused": node.focused,
            "off screen": not node.on_screen,
        }
        return " ".join([*parts, *(f"[{state}]" for state, holds in states.items() if holds)])

    def _surroundings(self, node: Node) -> list[str]:
        """What tells of a control that has no name, and where one of the likeliest stands."""
        parts = []
        if node.is_control and not any(map(str.isalpha, node.wording)):
            if words := list(filter(str.isalpha, icon_of(node))):
                parts.append(f"icon={self._quoted(' '.join(words))}")
            if caption := caption_of(node, index_of_screen(self.screen)):
                parts.append(f"beside {self._quoted(caption, 40)}")
        if node in self._likeliest:
            index = index_of_screen(self.screen)
            if section := sections_of(node, index)[0]:
                parts.append(f"under {self._quoted(section, 40)}")
            parts.append("near " + ", ".join(self._quoted(text, 30) for text in neighbouring_texts(node, index, 2)))
        return parts

    def _quoted(self, text: str, limit: int = 80) -> str:
        # Masked before it is cut, and quoted so that page text cannot pass for a row or an instruction.
        return json.dumps(shorten(self._secrets.mask(text), limit), ensure_ascii=False)


def _is_listable(node: Node) -> bool:
    if not node.visible:
        return False
    if node.is_control:
        return True
    has_content = bool(node.own_text or (node.role == "img" and node.name))
    control = node.control()
    is_listed_with_control = control is not None and node.text in control.wording
    return has_content and not is_listed_with_control


def _most_useful(nodes: list[Node], phrases: list[str], screen: Screen, most: int) -> list[Node]:
    """Choose `most` nodes: up to a third that resemble the step's words, then rare controls, then nodes in view."""
    scores = {node: max((fuzzy_score(phrase, node) for phrase in phrases), default=0) for node in nodes}
    resembling = sorted((node for node in nodes if scores[node] >= _LIKELY), key=lambda node: -scores[node])
    repeats = Counter(map(_shape, nodes))

    def rank(node: Node) -> tuple[bool, bool, bool, bool, float]:
        # One button at the end of a thousand like links is worth more than the hundredth link.
        is_common = repeats[_shape(node)] > _MOST_OF_A_RARE_SHAPE
        is_rare_control = node.is_control and not is_common and node.role != "link"
        distance_from_middle = abs(node.box.y - screen.height / 2)
        return not is_rare_control, not node.on_screen, not node.is_control, is_common, distance_from_middle

    best_first = dict.fromkeys([*resembling[: most // 3], *sorted(nodes, key=rank)])
    kept = set(islice(best_first, most))
    return [node for node in nodes if node in kept]


def _shape(node: Node) -> tuple[str, str]:
    """The node's role and its wording without digits, so "Article 7" and "Article 8" have the same shape."""
    return node.role, re.sub(r"\d+", "", node.wording)
