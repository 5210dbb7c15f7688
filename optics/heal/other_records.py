"""Telling from a request's ids that a trial has met another record, where the record's name is the control's own."""

from collections.abc import Sequence

from optics.effects.requests import ReadRequest, RequestPattern
from optics.heal.request import HealCandidate
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, likeness
from optics.matching.rows import siblings_of
from optics.words import holds_words


class OtherRecordTest:
    """`Kettle` and `Toaster` in a list of products send the same kind of request, and only its id tells them apart.

    An id changes from run to run as well, so it counts only for a newly named control among others of its make.
    """

    def __init__(self, remembered: Sequence[Fingerprint], candidate: HealCandidate) -> None:
        screen = candidate.screen
        node = screen.twin(candidate.node) or candidate.node
        control = node.control() or node
        is_renamed = all(likeness(each.name, control.wording) < Likeness.REWORDED for each in remembered)
        has_row = any(each.row.keys for each in remembered)
        self._may_be_record = is_renamed and not has_row and bool(siblings_of(control))
        headings = [node.text for node in screen.nodes if node.role == "heading" and node.visible]
        self._page_texts = [screen.url.replace("/", " "), screen.title, *headings]

    def __call__(self, pattern: RequestPattern, request: ReadRequest) -> bool:
        if not self._may_be_record or pattern.tracks or pattern.record == request.record:
            return False
        # The page's own record is the same for all its controls.
        return not all(any(holds_words(text, part) for text in self._page_texts) for part in request.record_ids)
