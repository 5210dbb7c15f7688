"""The numbered listing that a person or an agent last saw, so that `e7` can stand for an element."""

from optics.agent.screen_listing import ScreenListing
from optics.agent.still_screen import read_still_screen
from optics.errors import Code, OpticsError
from optics.keywords.declaration import Parameter
from optics.locate.durable import durable_locator
from optics.locate.query import Interaction
from optics.locate.text_match import suits
from optics.runner.session import Session
from optics.screen import Node, Screen


class ElementRefs:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._listing: ScreenListing | None = None

    def read(self, wanted: str = "") -> ScreenListing:
        """List the screen. Nodes that resemble `wanted` are included however long the page is."""
        phrases = [wanted] if wanted else []
        self._listing = ScreenListing(read_still_screen(self._session.driver), self._session.secrets, phrases)
        return self._listing

    def resolve(self, reference: str, parameter: Parameter | None = None) -> tuple[Node, str] | None:
        """A row's node and its durable locator, or None for anything that is not a row's name."""
        try:
            listed = self._listing.row(reference) if self._listing else None
        except LookupError as error:
            raise OpticsError(Code.BAD_PARAMETER, f"{error}. For that text, write text={reference}.") from error
        if listed is None:
            return None
        screen = self._session.driver.screen()
        node = screen.twin(listed)
        # Frameworks reuse an element for other content, so it must still say what it said in the listing.
        if node is None or node.tag != listed.tag or (node.is_control and node.wording != listed.wording):
            raise OpticsError(Code.NOT_FOUND, f"{reference} was {listed}, which is gone. List the screen again.")
        if locator := self.locator_of(node, screen, parameter):
            return node, locator
        raise OpticsError(Code.NOT_FOUND, f"no locator finds {node} alone. Give it a test id in the app.")

    def locator_of(self, node: Node, screen: Screen, parameter: Parameter | None = None) -> str | None:
        if parameter and parameter.interaction is Interaction.READ:
            interaction = Interaction.READ
        elif suits(node, Interaction.TYPE):
            interaction = Interaction.TYPE
        else:
            interaction = Interaction.PRESS
        return durable_locator(node, screen, self._session.finder, interaction, self._session.secrets)
