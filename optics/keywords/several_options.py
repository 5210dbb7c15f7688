"""Leaving exactly some options chosen in a list that the app draws. A press on a chosen one takes it back."""

import re

from optics.errors import mismatch
from optics.keywords.context import Context
from optics.keywords.drawn_lists import DrawnList, option_around
from optics.locate.deadline import Deadline
from optics.locate.query import Interaction
from optics.screen import Node
from optics.words import fold

_SECONDS_FOR_OPTION = 10
_COUNT_OF_MORE = re.compile(r"^\+ ?\d|^\d+ .*(?:selected|more)$", re.IGNORECASE)
_PROMPT = re.compile(r"^(?:please )?(?:select|choose|pick|none)\b|(?:\.\.\.|…)$", re.IGNORECASE)


def choose_several(context: Context, drawn: DrawnList, wanted: list[str]) -> None:
    context.driver.settle()
    kept = set(map(fold, wanted))
    # A long list and its frame each show only some of what is chosen, so every look adds to this.
    seen_chosen = set(map(fold, _chosen(drawn)))
    _take_back_others(context, drawn, kept)
    for text in wanted:
        if fold(text) not in seen_chosen:
            _set_option(context, drawn, text, is_wanted=True)
            seen_chosen |= set(map(fold, _chosen(drawn)))
    # Some come into view only once the list is open.
    _take_back_others(context, drawn, kept)
    chosen: list[str] = []
    for _ in Deadline(context.driver.element_timeout).polls():
        chosen = _chosen(drawn)
        now = set(map(fold, chosen))
        may_hide_some = len(chosen) > 1 or any(map(_COUNT_OF_MORE.search, drawn.chosen()))
        if now == kept or (may_hide_some and now < kept <= seen_chosen and not _shows_unchosen(drawn, kept)):
            drawn.close()
            context.matched(", ".join(f"option '{text}'" for text in wanted))
            return
    raise mismatch("the chosen options", ", ".join(wanted), ", ".join(chosen))


def _take_back_others(context: Context, drawn: DrawnList, kept: set[str]) -> None:
    for text in _chosen(drawn):
        if fold(text) in kept:
            continue
        # Many lists no longer offer what is chosen.
        is_offered = any(option.text == text for option in drawn.options())
        remover = None if is_offered else drawn.remover_of(text)
        if remover and (ready := context.finder.make_ready(remover, Interaction.PRESS).ready):
            context.driver.press(ready)
            context.driver.settle()
        else:
            _set_option(context, drawn, text, is_wanted=False)


def _set_option(context: Context, drawn: DrawnList, text: str, *, is_wanted: bool) -> None:
    drawn.open_again()
    found = drawn.find([text], Deadline(max(context.driver.element_timeout, _SECONDS_FOR_OPTION)))
    twin = context.finder.screen_around(found).twin(found) or found
    option = option_around(twin) or twin
    if is_wanted and is_marked(option):
        return
    # Where options have checkboxes, a press beside one may only choose the option, and never take it back.
    checkbox = next((part for part in option.descendants() if part.visible and is_checkbox(part)), None)
    ready = context.finder.make_ready(checkbox, Interaction.PRESS).ready if checkbox else None
    context.driver.press(ready or found)
    context.driver.settle()


def _chosen(drawn: DrawnList) -> list[str]:
    """The options that are marked as chosen, and the values in the frame."""
    marked = [node.text for node in drawn.options() if is_marked(option_around(node) or node)]
    shown = []
    for value in drawn.chosen():
        shown += [value] if value in marked or drawn.remover_of(value) else value.split(", ")
    is_prompt = len(shown) == 1 and _PROMPT.search(shown[0]) and not drawn.remover_of(shown[0])
    values = [] if is_prompt else [text for text in shown if not _COUNT_OF_MORE.search(text)]
    return list(dict.fromkeys([*marked, *values]))


def _shows_unchosen(drawn: DrawnList, kept: set[str]) -> bool:
    return any(fold(node.text) in kept and not is_marked(option_around(node) or node) for node in drawn.options())


def is_checkbox(node: Node) -> bool:
    return node.role == "checkbox" or node.tag.endswith("-checkbox")


def is_marked(option: Node) -> bool:
    if option.attributes.get("aria-selected") == "false" and not option.checked:
        # The checkbox in it may be only a picture, whose state lags behind.
        return False
    is_ticked = any(part.checked for part in (option, *option.descendants()))
    return is_ticked or option.attributes.get("aria-selected") == "true"
