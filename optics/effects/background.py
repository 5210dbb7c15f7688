"""The writes that a page sends by itself, such as a poll or a token's renewal."""

from collections.abc import Iterable

from optics.effects.requests import ReadRequest

Words = frozenset[tuple[str, str]]


class Background:
    def __init__(self, requests: Iterable[ReadRequest] = (), earlier: "Background | None" = None) -> None:
        self._words: dict[object, frozenset[Words]] = dict(earlier._words) if earlier else {}
        for request in requests:
            self._words[request.kind] = self._words.get(request.kind, frozenset()) | {request.words}

    def __contains__(self, request: ReadRequest) -> bool:
        if request.kind not in self._words:
            return False
        # One address may serve both the page's `list` and a press's `erase`.
        return request.sent.input_at is None or request.words in self._words[request.kind]

    def fields_that_differ(self, request: ReadRequest) -> set[str]:
        """The fields whose words tell this request from the page's own of its kind."""
        own = self._words.get(request.kind)
        return {name for name, _ in request.words.difference(*own)} if own else set()
