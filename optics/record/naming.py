"""Naming an element as a person would: by its words, then by a scope, and only then by its markup."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from optics.locate.anchored import LONGEST_NAME
from optics.locate.deadline import Deadline
from optics.locate.durable import is_same_element, only_match, path_locators, readable_locators
from optics.locate.finder import Finder
from optics.locate.query import Interaction, Query, Target
from optics.locate.sources import TreeSource
from optics.locator import PLACE_KINDS, Kind, parse_locator, text_locator, with_prefix
from optics.matching.drawn import is_field
from optics.matching.screen_index import index_of_screen
from optics.matching.surroundings import caption_of
from optics.record.past_screen import PastScreenDriver
from optics.screen import TOGGLE_ROLES, Node, Screen
from optics.secrets import Secrets
from optics.variables import names_in
from optics.words import holds_words

NodeTest = Callable[[Node], bool]
_WORDS, _ROLE_OR_LABEL, _MARKUP = range(3)
_SECONDS_TO_NAME = 3
_HIGHEST_CAPTION = 3
_LONGEST_SPOKEN = 3  # In words. A longer text for screen readers is an instruction, and no name.


@dataclass(frozen=True)
class NamedElement:
    locator: str
    interaction: Interaction
    node: Node  # What the locator finds.
    screen: Screen

    @property
    def query(self) -> Query:
        return Query(Target((parse_locator(self.locator),)), self.interaction)

    @property
    def is_by_place(self) -> bool:
        return parse_locator(self.locator).is_positional

    @property
    def is_in_words(self) -> bool:
        return _form_of(self.locator) < _MARKUP


class RecordingNamer:
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets
        self._driver = PastScreenDriver()
        self._finder = Finder(self._driver, [TreeSource("the screen", self._driver)])

    def finder_on(self, screen: Screen) -> Finder:
        self._driver.shown = screen
        return self._finder

    def name(
        self, parts: Sequence[Node], screen: Screen, interaction: Interaction, fits: NodeTest | None = None
    ) -> NamedElement:
        """The best name of any of the parts, each of which will do. With none, it is the last part's path."""
        if named := self.readable_name(parts, screen, interaction, fits):
            return named
        node = parts[-1]
        paths = list(path_locators(node))
        # A path from a tag, such as `//form/div[2]`, may fit twice, and no path can be tried on a past screen.
        path = next((path for path in paths if path.startswith("//*[@id=")), paths[-1])
        return NamedElement(path, interaction, node, screen)

    def readable_name(
        self, parts: Sequence[Node], screen: Screen, interaction: Interaction, fits: NodeTest | None = None
    ) -> NamedElement | None:
        best = next(self.readable_names(parts, screen, interaction, fits), None)
        if best is None:
            return None
        shorter = self.finding(_shorter_forms(best), screen, interaction, fits or (lambda found: found is best.node))
        return next(shorter, best)

    def readable_names(
        self, parts: Sequence[Node], screen: Screen, interaction: Interaction, fits: NodeTest | None = None
    ) -> Iterator[NamedElement]:
        """`fits` says whether a locator may find another node in place of its part."""
        candidates = [each for part in parts for each in readable_locators(part, screen, interaction, prefer_text=True)]
        candidates += [each for part in parts if part.is_control for each in _last_resorts(part)]
        for part in (part for part in parts if part.tag == "select" and not part.name):
            candidates = _without_choice(candidates, part, screen)

        def is_part(found: Node) -> bool:
            return any(is_same_element(found, part, interaction) for part in parts)

        return self.finding(sorted(candidates, key=_rank_of), screen, interaction, fits or is_part)

    def finding(
        self, locators: Sequence[str], screen: Screen, interaction: Interaction, fits: NodeTest
    ) -> Iterator[NamedElement]:
        """Those of the locators that find a fitting node, and no other."""
        finder = self.finder_on(screen)
        deadline = Deadline(_SECONDS_TO_NAME)
        for locator in dict.fromkeys(locators):
            # On a huge page the many scopes would keep the person waiting, and an id is quick to try.
            is_too_late = not deadline.remaining and parse_locator(locator).is_scoped
            if is_too_late or names_in(locator) or self._secrets.held_by(locator):
                continue
            found = only_match(locator, screen, finder, interaction)
            if found and fits(found):
                yield NamedElement(locator, interaction, found, screen)

    def acted_on(self, element: NamedElement) -> None:
        """Once a form is filled, a run takes its button's name to mean the button and not a link."""
        self._finder.note_action(element.node, element.interaction)


def _last_resorts(control: Node) -> list[str]:
    """Words that a heal would not write, and that a person would still take before a path."""
    if control.role == "link" and 0 < len(control.text) <= LONGEST_NAME:
        # A link that gives its row its name may stand elsewhere too.
        return [f"{with_prefix('row', control.text)} >> {text_locator(control.text)}"]
    around = (outer.own_text for outer in islice(control.ancestors(), _HIGHEST_CAPTION))
    return [with_prefix("near", words) for words in around if 0 < len(words) <= LONGEST_NAME]


def _without_choice(locators: list[str], native_list: Node, screen: Screen) -> list[str]:
    """A list with no label shows only its choice, which was another before the step."""
    caption = caption_of(native_list, index_of_screen(screen)).rstrip(" :*")
    by_caption = [text_locator(caption), f"{with_prefix('near', caption)} >> role={native_list.role}"]
    others = [
        each for each in locators if all(part.value != native_list.text for part in parse_locator(each).every_part)
    ]
    return [*others, *by_caption] if caption else others


def _shorter_forms(element: NamedElement) -> list[str]:
    """A button's words without its badge, as "Issues" for "Issues 3", and a field's caption without a scope."""
    node, locator = element.node, parse_locator(element.locator)
    if node.clickable and locator.kind is Kind.TEXT and node.own_text and node.own_text != locator.value:
        has_badge = locator.value == node.text and any(map(str.isalpha, node.own_text))
        return [" >> ".join([*map(str, locator.scopes), text_locator(node.own_text)])] if has_badge else []
    is_only_spoken = locator.value == node.attributes.get("aria-label") and len(locator.value.split()) > _LONGEST_SPOKEN
    if node.role in TOGGLE_ROLES and locator.is_scoped and is_only_spoken:
        return [" >> ".join([*map(str, locator.scopes), f"role={node.role}"])]
    placeholder = node.attributes.get("placeholder", "")
    if placeholder and not node.label and locator.value == node.attributes.get("title"):
        # A title shows only as a tip.
        return [text_locator(placeholder)]
    is_in_table = any(outer.role == "row" for outer in node.ancestors())
    if not is_field(node) and node.role != "slider":
        return []
    caption = caption_of(node, index_of_screen(element.screen)).rstrip(" :*")
    is_shorter = not is_in_table if locator.is_scoped else not node.label and holds_words(locator.value, caption)
    return [text_locator(caption)] if caption and is_shorter and node.role not in TOGGLE_ROLES else []


def _rank_of(written: str) -> tuple[int, bool]:
    """A row says which record is meant. Any other scope is only for where the words alone will not do."""
    has_other_scope = any(part.kind in (Kind.SECTION, Kind.NEAR) for part in parse_locator(written).every_part)
    return _form_of(written), has_other_scope


def _form_of(written: str) -> int:
    locator = parse_locator(written)
    if any(not part.is_wording and part.kind not in PLACE_KINDS for part in locator.every_part):
        return _MARKUP
    # `row=Mug >> role=checkbox` is what a person would write for a box with no name.
    is_bare_role = locator.kind is Kind.ROLE and not locator.value and bool(locator.scopes)
    return _WORDS if locator.kind in (Kind.TEXT, *PLACE_KINDS) or is_bare_role else _ROLE_OR_LABEL
