"""Removing a model's steps that led nowhere, when it is certain that they changed no data."""

import re
from collections.abc import Sequence
from itertools import takewhile

from optics import lexicon
from optics.agent.task import ProposedStep
from optics.keywords.declaration import Effect, Trait
from optics.keywords.registry import find_keyword
from optics.screen import Node, Screen
from optics.words import fold, slug

# An address that only shows a page: it has no query, and no word that suggests a change.
_PLAIN_ADDRESS = re.compile(r"(?!.*(add|set|toggle|javascript:))[^?]{2,}|/")


def appearance(screen: Screen) -> tuple[object, ...]:
    """A value that is equal for two readings in which a person would see no difference."""
    shown = [
        (node.role, node.name, node.own_text, node.value, node.checked, node.enabled, node.on_screen)
        for node in screen.nodes
        if node.visible
    ]
    return screen.url, screen.scroll, *shown


def without_dead_ends(steps: Sequence[ProposedStep], final: Screen) -> list[ProposedStep]:
    """The steps without dead ends: runs of two or more steps that only navigate, and end on their starting screen."""
    appearances = [appearance(step.screen) for step in steps] + [appearance(final)]
    kept = []
    start = 0
    while start < len(steps):
        only_looking = len(list(takewhile(_only_looks, steps[start:])))
        possible_ends = range(start + 2, start + only_looking + 1)
        ends = [end for end in possible_ends if appearances[end] == appearances[start]]
        if ends and steps[start].changed_screen:
            start = ends[-1]
        else:
            kept.append(steps[start])
            start += 1
    return kept


def _only_looks(proposed: ProposedStep) -> bool:
    keyword = find_keyword(proposed.step.keyword)
    if keyword.effect is Effect.PRESS_KEY:
        return slug(proposed.step.cells[0]) in ("escape", "esc", "back")
    if keyword.effect is Effect.PRESS and proposed.node and Trait.OPTIONAL not in keyword.traits:
        return _only_navigates(proposed.node.control() or proposed.node)
    return keyword.effect in (Effect.GO_BACK, Effect.HOVER, Effect.SCROLL)


def _only_navigates(control: Node) -> bool:
    """Whether it is a plain link, a tab, an expander or Back. Any other control may change data on the server."""
    is_plain_link = _PLAIN_ADDRESS.fullmatch(control.attributes.get("href", "")) is not None
    unfolds = "aria-expanded" in control.attributes or control.role == "tab" or control.tag == "summary"
    return is_plain_link or unfolds or fold(control.wording) in lexicon.GOING_BACK
