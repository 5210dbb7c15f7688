"""Whether a text goes into a field that is known to be no password, when no step has typed it."""

import contextlib

from optics.errors import OpticsError
from optics.heal.records import ElementKey
from optics.heal.store import MemoryStore
from optics.keywords.own import OwnKeyword
from optics.keywords.targets import read_target
from optics.keywords.typed_text import TypedText
from optics.locate.query import Interaction, Query
from optics.locate.text_match import suits
from optics.matching.fingerprint import Purpose
from optics.safety.intent import Intent
from optics.screen import Node
from optics.secrets import is_secret_name
from optics.variables import Variables


def is_plain_field(field: Node | None) -> bool:
    return field is not None and suits(field, Interaction.TYPE) and not field.password and not field.by_sight


def is_named_as_secret(entry: TypedText) -> bool:
    # A keyword of the user's has a text to type only where its parameter is named like a secret.
    return isinstance(entry.call.keyword, OwnKeyword) or is_secret_name(entry.element)


class PlainFields:
    def __init__(self, memory: MemoryStore, variables: Variables) -> None:
        self._memory = memory
        self._variables = variables

    def takes(self, entry: TypedText, *, found: Node | None = None, test: str = "") -> bool:
        """Whether the text's field is plain. `found` is that field if the step found it, or else memory tells."""
        query = self._query_of(entry)
        if query is None or Intent.of(query.target).is_about_password:
            return False
        if found:
            return is_plain_field(found)
        return query.target.fixed and self._is_remembered_as_plain(ElementKey.of(query), test)

    def _query_of(self, entry: TypedText) -> Query | None:
        """None when nothing tells which field gets the text."""
        if entry.at_focus or is_named_as_secret(entry):
            return None
        picks = entry.call.picking_arguments(entry.call.elements[0])
        if any(pick.parameter.name != "index" for pick in picks):
            return None
        with contextlib.suppress(OpticsError):
            index = picks[0].read(self._variables) if picks else 0
            return Query(read_target(entry.element, self._variables), Interaction.TYPE, index)
        return None

    def _is_remembered_as_plain(self, key: ElementKey, test: str) -> bool:
        snapshots = [*self._memory.stored(key).looks, *self._memory.update(key).seen]
        if any(snapshot.fingerprint.password for snapshot in snapshots):
            return False
        # A locator such as `css=input` is another field in another test.
        return any(each.fingerprint.purpose is Purpose.TYPE and each.test in ("", test) for each in snapshots)
