"""Where the text of a field ends up. Typing seldom sends anything itself, but a later step's request carries it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from optics.effects.requests import ReadRequest

SAME_FIELD = "put its text in the same field of the request as before"


@dataclass(frozen=True, order=True)
class SentEntry:
    """The first request that carried the text, and the names under which it did. The fields are the stored format."""

    path: str
    fields: tuple[str, ...]

    def is_in(self, request: ReadRequest, text: str) -> bool:
        return request.fields_holding(text) == self.fields

    def is_due_in(self, request: ReadRequest, text: str) -> bool:
        """Whether this request should carry the text as before: it is the same form's, or it has the text somewhere."""
        is_same_form = request.path == self.path or not set(self.fields).isdisjoint(request.fields)
        return is_same_form or bool(request.fields_holding(text))


def entry_among(requests: Iterable[ReadRequest], text: str) -> SentEntry | None:
    for request in requests:
        if not request.tracks and (fields := request.fields_holding(text)):
            return SentEntry(request.path, fields)
    return None


def is_sent_as_before(entries: Sequence[SentEntry], requests: Iterable[ReadRequest], text: str) -> bool:
    return any(entry.is_in(request, text) for request in requests for entry in entries)
