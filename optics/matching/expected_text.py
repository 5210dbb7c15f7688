"""Finding a check's element by the text that it expects, where the element had no caption to be known by."""

from collections.abc import Sequence

from optics.matching.fingerprint import Fingerprint
from optics.matching.ranking import Ranking, Verdict
from optics.matching.spelling import same_words
from optics.matching.veto_list import ABOUT_ROWS, first_veto
from optics.screen import Screen


def showing_expected_text(fingerprint: Fingerprint, expected: Sequence[str], screen: Screen) -> Verdict:
    """The only element with one of these texts, unless the remembered screen showed that text somewhere else."""
    old = fingerprint.traits
    # A value with a caption is found by its caption or not at all: a Subtotal that shows the Total is another value.
    if (old.caption and not old.loose) or fingerprint.is_text_repeated:
        return Verdict()
    showing = [node for node in screen.nodes if node.visible and node.text and node.text in expected]
    innermost = [node for node in showing if not any(child in showing for child in node.children)]
    if len(innermost) != 1:
        return Verdict()
    found = Ranking(fingerprint, screen).pair(innermost[0])
    new = found.new
    has_other_caption = bool(new.caption) and not new.loose and not same_words(new.caption, old.caption)
    if has_other_caption or new.struck != old.struck:
        return Verdict()
    if first_veto(found, ABOUT_ROWS):
        return Verdict()
    return Verdict(found.node, ["it alone shows the expected text"])
