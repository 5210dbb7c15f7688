"""Leaving out the moves that led nowhere, where it is certain that they did nothing but look."""

import re
from collections.abc import Sequence

from optics import lexicon
from optics.agent.task import ProposedStep
from optics.keywords.declaration import Effect, Trait
from optics.keywords.registry import find_keyword
from optics.screen import Screen
from optics.words import fold, slug


def appearance(screen: Screen) -> tuple[object, ...]:
    """Equal for two readings in which a person would see no difference."""
    shown = (
        (n.role, n.name, n.own_text, n.value, n.checked, n.enabled, n.on_screen) for n in screen.nodes if n.visible
    )
    return screen.url, screen.scroll, *shown


def without_dead_ends(proposed_steps: Sequence[ProposedStep], final: Screen) -> list[ProposedStep]:
    """A dead end is two or more moves that only look around, and that end on the screen where they began."""
    looks = [*(appearance(proposed.screen) for proposed in proposed_steps), appearance(final)]
    kept, start = [], 0
    while start < len(proposed_steps):
        reach = next(
            (place for place in range(start, len(proposed_steps)) if not _only_looks(proposed_steps[place])),
            len(proposed_steps),
        )
        ends = [end for end in range(start + 2, reach + 1) if looks[end] == looks[start]]
        if ends and proposed_steps[start].changed_screen:
            start = ends[-1]
        else:
            kept.append(proposed_steps[start])
            start += 1
    return kept


def _only_looks(proposed: ProposedStep) -> bool:
    """A button may have changed something on the server that the screen does not show."""
    keyword, node = find_keyword(proposed.step.keyword), proposed.node
    if keyword.effect is Effect.PRESS_KEY:
        return slug(proposed.step.cells[0]) in ("escape", "esc", "back")
    if keyword.effect is not Effect.PRESS or Trait.OPTIONAL in keyword.traits or node is None:
        return keyword.effect in (Effect.GO_BACK, Effect.HOVER, Effect.SCROLL)
    control = node.control() or node
    is_plain_link = re.fullmatch(r"(?!.*(add|set|toggle|javascript:))[^?]{2,}|/", control.attributes.get("href", ""))
    unfolds = "aria-expanded" in control.attributes or control.role == "tab" or control.tag == "summary"
    return bool(is_plain_link) or unfolds or fold(control.wording) in lexicon.GOING_BACK
