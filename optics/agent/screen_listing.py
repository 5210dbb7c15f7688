"""The screen as a numbered list, for a model or a person."""

import json
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice

from optics.agent.listable import listable_nodes
from optics.agent.still_screen import BEHIND_DIALOG
from optics.locate.columns import header_of
from optics.locate.drawn_values import chosen_in
from optics.locate.generated_names import has_lasting_id
from optics.locate.not_found import fuzzy_score
from optics.locate.rows import row_around
from optics.matching.attributes import icon_of, test_ids_of
from optics.matching.drawn import is_drawn_slider, opens_list
from optics.matching.screen_index import index_of_screen
from optics.matching.surroundings import CELL_ROLES, caption_of, neighbouring_texts, sections_of
from optics.screen import Node, Screen
from optics.secrets import Secrets
from optics.words import shorten, words_of

MOST_ROWS = 150
_ROW = re.compile(r"\[?e(\d+)\]?")
_SHOWN_ATTRIBUTES = ("id", "name", "type", "placeholder", "href")
_GROUP_ROLES = ("row", "listitem", "article", "dialog", "alertdialog", "group", "form")
_LIKELY = 60
_MOST_OF_A_RARE_SHAPE = 5
_LONGEST_VALUE = 30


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
        shown = listable_nodes(screen)
        listable = [node for node in shown if node.cover != BEHIND_DIALOG]
        self._has_rows_behind_dialog = len(listable) < len(shown)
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
        if self._has_rows_behind_dialog:
            rows.append("(A dialog is open. What is behind it cannot be used, and is not listed.)")
        return "\n".join(rows) or "(The screen is empty.)"

    def describe(self, node: Node) -> str:
        kind = "control" if node.is_control else "text"
        parts = [node.role or kind, self._quoted(node.wording)]
        shown = {name: node.attributes[name] for name in _SHOWN_ATTRIBUTES if name in node.attributes}
        if not has_lasting_id(node):
            shown.pop("id", None)
        parts += [f"{name}={self._quoted(value, 50)}" for name, value in (shown | test_ids_of(node)).items()]
        if value := _value_of(node):
            parts.append(f"value={self._quoted(value)}")
        parts += self._surroundings(node)
        parts += self._group_of(node)
        states = {
            "password": node.password,
            "disabled": not node.enabled,
            "checked": node.checked,
            "focused": node.focused,
            "off screen": node.visible and not node.on_screen,
            "behind the dialog": node.cover == BEHIND_DIALOG,
        }
        return " ".join([*parts, *(f"[{state}]" for state, holds in states.items() if holds)])

    def in_history(self, node: Node) -> str:
        """How a later turn is told of a node, whose row number means nothing by then."""
        twin = self.screen.twin(node) or node
        return " ".join([str(twin), *self._surroundings(twin), *self._group_of(twin)])

    def _group_of(self, node: Node) -> list[str]:
        group = next((outer for outer in node.ancestors() if outer.role in _GROUP_ROLES), None)
        if group is None and node.is_control and (card := row_around(node, may_be_lone=False)):
            group = card[0]
        if group is None or not group.text or group.text == node.text:
            return []
        return [f"in {group.role or 'card'} {self._quoted(group.text, 50)}"]

    def _surroundings(self, node: Node) -> list[str]:
        """What tells of a control that has no name, and where one of the likeliest stands."""
        parts = []
        if node.is_control and node.role not in CELL_ROLES and not any(map(str.isalpha, node.wording)):
            if words := list(filter(str.isalpha, icon_of(node))):
                parts.append(f"icon={self._quoted(' '.join(words))}")
            if caption := caption_of(node, index_of_screen(self.screen)):
                parts.append(f"beside {self._quoted(caption, 40)}")
        elif not node.is_control or node.role in CELL_ROLES:
            parts += self._caption_of_value(node)
        if node in self._likeliest:
            index = index_of_screen(self.screen)
            if section := sections_of(node, index)[0]:
                parts.append(f"under {self._quoted(section, 40)}")
            parts.append("near " + ", ".join(self._quoted(text, 30) for text in neighbouring_texts(node, index, 2)))
        return parts

    def _caption_of_value(self, node: Node) -> list[str]:
        cell = next((outer for outer in node.lineage() if outer.role in ("cell", "gridcell")), None)
        if header := header_of(cell) if cell else None:
            return [f"column={self._quoted(header.text, 30)}"]
        has_number = any(map(str.isdigit, node.text)) and len(node.text) <= _LONGEST_VALUE
        caption = caption_of(node, index_of_screen(self.screen)) if has_number else ""
        return [f"beside {self._quoted(caption, 40)}"] if caption else []

    def _quoted(self, text: str, limit: int = 80) -> str:
        # Masked before it is cut, and quoted so that page text cannot pass for a row or an instruction.
        return json.dumps(shorten(self._secrets.mask(text), limit), ensure_ascii=False)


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


def _value_of(node: Node) -> str:
    if is_drawn_slider(node):
        return node.attributes.get("aria-valuenow", "")
    if opens_list(node) and not node.value:
        return ", ".join(chosen_in(node))
    return node.value
