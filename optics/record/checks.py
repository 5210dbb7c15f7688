"""The checks that may be meant by pointing at an element, the likeliest first."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import urlsplit

from optics.lexicon import PASSING_TIME_PATTERN
from optics.locate.anchored import LONGEST_NAME
from optics.locate.nearness import whole_value
from optics.locate.query import Interaction, Query, Target
from optics.locate.regions import contains
from optics.locate.rows import row_around
from optics.locate.scoped_locators import ScopedLocators
from optics.locator import Kind, parse_locator
from optics.matching.drawn import is_field, opens_list, toggle_drawn_by
from optics.matching.surroundings import CELL_ROLES
from optics.record.actions import ActionKind, PersonAction
from optics.record.cells import sought_text, text_cell
from optics.record.inputs import PersonInput
from optics.record.lists import list_around
from optics.record.naming import NamedElement, RecordingNamer
from optics.record.presses import texts_in
from optics.screen import TOGGLE_ROLES, Node, Screen
from optics.words import tidy

_LONGEST_TEXT = 2 * LONGEST_NAME
_WORDS_OF_A_LONG_TEXT = 8
_SCOPES_TRIED = 20


@dataclass(frozen=True)
class _Pointed:
    pointing: PersonInput
    namer: RecordingNamer
    earlier: Screen | None  # From before the last action.

    @property
    def screen(self) -> Screen:
        return self.pointing.screen

    def check(self, keyword: str, element: NamedElement | None, *cells: str) -> PersonAction:
        return PersonAction(ActionKind.CHECK, self.pointing, keyword, element, list(cells))


def checks_for(
    pointing: PersonInput, target: Node, namer: RecordingNamer, earlier: Screen | None
) -> list[PersonAction]:
    """Each holds on the screen that was pointed at, and would not hold on some other element's account."""
    pointed = _Pointed(pointing, namer, earlier)
    control = target.control()
    labelled = pointing.node(pointing.facts.labelled)
    field = labelled or toggle_drawn_by(control or target) or list_around(target) or control
    checks: list[PersonAction] = []
    if field and field.role in TOGGLE_ROLES and field.checked is not None:
        checks += _of_state(pointed, field, "checked" if field.checked else "unchecked")
    elif field and (is_field(field) or opens_list(field) or field.role == "slider"):
        checks += _of_value(pointed, field)
    if control and not control.enabled:
        checks += _of_state(pointed, control, "disabled")
    if not checks or labelled:
        checks += _of_content(pointed, target)
    if control and control.enabled and control.role == "button":
        checks += _of_state(pointed, control, "enabled")
    return [*checks, *_of_address(pointed)] if checks else []


def _of_state(pointed: _Pointed, node: Node, state: str) -> Iterator[PersonAction]:
    # A label has no state of its own, so the locator must find the field itself.
    for element in pointed.namer.readable_names([node], pointed.screen, Interaction.INSPECT):
        seen = pointed.namer.finder_on(pointed.screen).inspect(element.query)
        if seen.best is node:
            yield pointed.check("Is Element", element, state)
            return


def _of_value(pointed: _Pointed, node: Node) -> Iterator[PersonAction]:
    if node.password:
        return
    element = pointed.namer.readable_name([node], pointed.screen, Interaction.READ)
    if element:
        value = tidy(pointed.namer.finder_on(pointed.screen).text_of(element.node))
        yield pointed.check("Assert Text", element, text_cell(value))


def _of_content(pointed: _Pointed, target: Node) -> Iterator[PersonAction]:
    shown = [part for part in (target, *target.descendants()) if part.visible and part.own_text]
    if not shown:
        thing = target.control() or target
        element = pointed.namer.readable_name([thing], pointed.screen, Interaction.INSPECT)
        if element and thing.tag not in ("html", "body"):
            yield pointed.check("Assert Presence", element)
        return
    node = target if target.own_text else next(iter(texts_in(target)), shown[0])
    if not any(map(str.isalpha, node.text)):
        node = whole_value(node)
    presence = list(_of_presence(pointed, node))
    is_cell = any(outer.role in CELL_ROLES and outer.text == node.text for outer in node.lineage())
    values = list(_of_value(pointed, node)) if len(node.text) <= _LONGEST_TEXT else []
    in_words = [check for check in values if check.element and check.element.is_in_words]
    # "Paid" or "25.00" says little without its row or its caption.
    is_a_value = is_cell or not any(map(str.isalpha, node.text))
    if is_a_value and in_words and not _names_its_row(node):
        yield from [*in_words, *presence]
    else:
        yield from [*presence, *(in_words if presence else values)]


def _names_its_row(node: Node) -> bool:
    """Whether the text is the first of its row, and so is what the row is known by."""
    texts = [text for part in row_around(node) for text in texts_in(part)]
    return bool(texts) and contains(node, texts[0])


def _of_presence(pointed: _Pointed, node: Node) -> Iterator[PersonAction]:
    """Assert Presence also takes a part of a longer text, so nothing else on the screen may hold the words."""
    inner = sought_text(lasting_words(node))
    scoped = ScopedLocators(node, pointed.screen, Interaction.PRESS, [inner], ()).all()
    with_text = [locator for locator in scoped if parse_locator(locator).kind is Kind.TEXT]

    def finds_only_it(locator: str) -> bool:
        present = present_on(pointed.screen, locator, pointed.namer)
        return bool(present) and all(contains(found, node) or contains(node, found) for found in present)

    fitting = filter(finds_only_it, [inner, *with_text[:_SCOPES_TRIED]])
    chosen = next(fitting, None)
    if chosen is None:
        return
    earlier = pointed.earlier
    # A card that was moved is news only with its new column.
    if earlier and present_on(earlier, chosen, pointed.namer):
        chosen = next((other for other in fitting if _is_in_new_place(other, earlier, pointed.namer)), chosen)
    yield pointed.check("Assert Presence", NamedElement(chosen, Interaction.INSPECT, node, pointed.screen))


def _is_in_new_place(locator: str, earlier: Screen, namer: RecordingNamer) -> bool:
    scope = " >> ".join(map(str, parse_locator(locator).scopes))
    return bool(present_on(earlier, scope, namer)) and not present_on(earlier, locator, namer)


def lasting_words(node: Node) -> str:
    """Its text without any time in it, which will be another in the next run."""
    times = [part.text for part in node.descendants() if part.tag.endswith("time") and part.text]
    pattern = "|".join([*map(re.escape, times), PASSING_TIME_PATTERN])
    pieces = re.split(f"(?:{pattern})", node.text, flags=re.IGNORECASE)
    text = max((piece.strip() for piece in pieces if piece), key=len, default="")
    text = text if any(map(str.isalpha, text)) else node.text
    return text if len(text) <= _LONGEST_TEXT else " ".join(text.split()[:_WORDS_OF_A_LONG_TEXT])


def _of_address(pointed: _Pointed) -> Iterator[PersonAction]:
    address = urlsplit(pointed.screen.url)
    # A single-page app may keep its routes in the fragment.
    path = f"#{address.fragment}" if address.fragment.startswith(("/", "!/")) else address.path
    if address.scheme.startswith("http") and path.strip("#!/"):
        yield pointed.check("Assert Url", None, text_cell(path.partition("?")[0]))


def present_on(screen: Screen, locator: str, namer: RecordingNamer) -> list[Node]:
    seen = namer.finder_on(screen).inspect(Query(Target((parse_locator(locator),)), Interaction.INSPECT))
    return [] if seen.ambiguity else [node for node in seen.present if node.visible]


def holds_on(screen: Screen, check: PersonAction, namer: RecordingNamer) -> bool:
    """Whether the check would pass on an earlier screen too."""
    element = check.element
    if element is None:
        return urlsplit(screen.url)._replace(query="") == urlsplit(check.screen.url)._replace(query="")
    if element.interaction is Interaction.INSPECT and not check.cells:
        return bool(present_on(screen, element.locator, namer)) != check.is_of_absence
    finder = namer.finder_on(screen)
    earlier = finder.inspect(element.query).best
    if earlier is None or not earlier.visible:
        return False
    if element.interaction is Interaction.READ:
        return [text_cell(tidy(finder.text_of(earlier)))] == check.cells
    return (earlier.checked, earlier.enabled) == (element.node.checked, element.node.enabled)
