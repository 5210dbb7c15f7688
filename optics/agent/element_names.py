"""The cell for an element that a model chose: a name that the project has for it, or else a durable locator."""

from collections.abc import Sequence
from functools import cached_property

from optics.agent.task import SessionView
from optics.errors import Code, OpticsError
from optics.keywords.binding import bind
from optics.keywords.parameters import ELEMENT, ELEMENTS
from optics.keywords.targets import read_target
from optics.locate.durable import durable_locator
from optics.locate.query import Interaction, Query, Target
from optics.locator import Kind
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import Node, Screen
from optics.secrets import MARK
from optics.variables import names_in
from optics.words import fold

# Each costs a look at the page.
_MOST_SELECTORS_TRIED = 150


class ElementNamer:
    def __init__(self, session: SessionView, preferred: Sequence[str] = ()) -> None:
        self._session, self._preferred = session, preferred

    def cell_for(self, node: Node, screen: Screen, interaction: Interaction) -> str:
        named = [f"${{{name}}}" for name in self._session.project.elements if name not in self._uses[1]]
        targets = ((cell, self._target(cell)) for cell in dict.fromkeys([*self._preferred, *named]))
        likely = [(cell, target) for cell, target in targets if target and self._could_be(cell, target, node)]
        for cell, target in likely[:_MOST_SELECTORS_TRIED]:
            if self._finds_only(target, node, interaction):
                return cell
        locator = durable_locator(
            node, screen, self._session.finder, interaction, self._session.secrets, prefer_text=True
        )
        if locator is None:
            raise Refusal(RefusalKind.UNUSABLE, f"no locator finds {node} and nothing else")
        return locator

    def data_names(self) -> list[str]:
        """The variables that are worth offering as something to type."""
        as_element, as_data = self._uses
        return sorted(
            (name for name in self._session.variables.names() if name in as_data or name not in as_element),
            key=lambda name: name not in as_data,
        )

    @cached_property
    def _uses(self) -> tuple[set[str], set[str]]:
        """The names that the modules use as elements, and those that they use as data."""
        as_element: set[str] = set()
        as_data: set[str] = set()
        for step in (step for module in self._session.project.modules.values() for step in module.steps):
            try:
                arguments = bind(step).arguments
            except OpticsError:
                continue
            for argument in arguments:
                is_element = argument.parameter.type in (ELEMENT, ELEMENTS)
                (as_element if is_element else as_data).update(names_in(argument.cell))
        return as_element, as_data - as_element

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
        # A position finds something on any page, so a match says nothing of what the name means.
        if any(each.is_positional or each.kind in (Kind.IMAGE, Kind.OCR_TEXT) for each in target.locators):
            return False
        said = fold(" ".join([node.wording, node.text, node.label, node.attributes.get("placeholder", "")]))
        return any(not each.is_wording or fold(each.value) in said for each in target.locators)

    def _finds_only(self, target: Target, node: Node, interaction: Interaction) -> bool:
        try:
            lookup = self._session.finder.look(Query(target, interaction))
        except OpticsError as error:
            if error.code is Code.DRIVER_DIED:
                raise
            return False
        return lookup.equals == 1 and lookup.node is not None and lookup.node.handle == node.handle
