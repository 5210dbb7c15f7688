"""The cell for an element that a model chose: a name that the project has for it, or else a durable locator."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from optics.agent.task import SessionView
from optics.errors import Code, OpticsError
from optics.keywords.targets import read_target
from optics.keywords.typed_text import calls_of
from optics.locate.durable import durable_locator
from optics.locate.query import Interaction, Query, Target
from optics.locator import Kind
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Node, Screen
from optics.secrets import MARK
from optics.variables import names_in
from optics.words import fold

# Each selector that is tried costs one lookup in the page.
_MOST_SELECTORS_TRIED = 150


class _NameUses(NamedTuple):
    """The names that the project's steps use as elements, and those that they use only as data."""

    elements: set[str]
    data: set[str]


class ElementNamer:
    def __init__(self, session: SessionView, preferred: Sequence[str] = ()) -> None:
        """`preferred` holds the cells to try first, such as those of the steps that are being rewritten."""
        self._session = session
        self._preferred = preferred

    def cell_for(self, node: Node, screen: Screen, interaction: Interaction) -> str:
        for cell, target in islice(self._likely_cells(node), _MOST_SELECTORS_TRIED):
            if self._finds_only(target, node, interaction):
                return cell
        finder, secrets = self._session.finder, self._session.secrets
        locator = durable_locator(node, screen, finder, interaction, secrets, prefer_text=True, is_checked=True)
        if locator is None:
            raise Refusal(RefusalKind.UNUSABLE, f"no locator finds {node} and nothing else")
        return locator

    def data_names(self) -> list[str]:
        """The variables that are worth offering as something to type."""
        uses = self._uses
        names = [name for name in self._session.variables.names() if name in uses.data or name not in uses.elements]
        return sorted(names, key=lambda name: name not in uses.data)

    def _likely_cells(self, node: Node) -> Iterator[tuple[str, Target]]:
        named = [f"${{{name}}}" for name in self._session.project.elements if name not in self._uses.data]
        for cell in dict.fromkeys([*self._preferred, *named]):
            target = self._target(cell)
            if target and self._could_be(cell, target, node):
                yield cell, target

    @cached_property
    def _uses(self) -> _NameUses:
        elements: set[str] = set()
        data: set[str] = set()
        for module in self._session.project.modules.values():
            for call in calls_of(module.steps):
                for argument in call.arguments:
                    uses = elements if argument.parameter.is_element else data
                    uses.update(names_in(argument.cell))
        return _NameUses(elements, data - elements)

    def _target(self, cell: str) -> Target | None:
        elements = self._session.project.elements
        if any(value.text.startswith(MARK) for name in names_in(cell) for value in elements.get(name, ())):
            return None
        try:
            return read_target(cell, self._session.variables)
        except OpticsError:
            return None

    def _could_be(self, cell: str, target: Target, node: Node) -> bool:
        if cell in self._preferred:
            return True
        # A positional locator finds something on any page, so a match does not show that the name means this node.
        if any(each.is_positional or each.kind in (Kind.IMAGE, Kind.OCR_TEXT) for each in target.locators):
            return False
        shown = fold(" ".join([node.wording, node.text, node.label, node.attributes.get("placeholder", "")]))
        return any(not each.is_wording or fold(each.value) in shown for each in target.locators)

    def _finds_only(self, target: Target, node: Node, interaction: Interaction) -> bool:
        try:
            lookup = self._session.finder.look(Query(target, interaction))
        except OpticsError as error:
            if error.code is Code.DRIVER_DIED:
                raise
            return False
        return lookup.match_count == 1 and lookup.node is not None and lookup.node.handle == node.handle
