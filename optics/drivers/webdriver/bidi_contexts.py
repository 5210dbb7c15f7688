"""The tabs and frames of a BiDi session, and the address that each shows."""

from optics.drivers.webdriver.bidi import Message

_CREATED = "browsingContext.contextCreated"
_COMMITTED = "browsingContext.navigationCommitted"
_DESTROYED = "browsingContext.contextDestroyed"
CONTEXT_EVENTS = (_CREATED, _COMMITTED, _DESTROYED)


class BrowsingContexts:
    def __init__(self) -> None:
        self._parents: dict[str, str] = {}
        self._urls: dict[str, str] = {}

    def take_event(self, name: str, event: Message) -> None:
        context = event["context"]
        if name == _DESTROYED:
            self._parents.pop(context, None)
            self._urls.pop(context, None)
            return
        self._urls[context] = event["url"]
        if name == _CREATED and event.get("parent"):
            self._parents[context] = event["parent"]

    def tabs(self) -> list[str]:
        return [context for context in self._urls.copy() if context not in self._parents]

    def page_url(self, context: str) -> str:
        """The address of the tab that the frame is in."""
        while context in self._parents:
            context = self._parents[context]
        return self._urls.get(context, "")

    def is_new_frame(self, context: str) -> bool:
        return context in self._parents and self._urls[context] == "about:blank"
