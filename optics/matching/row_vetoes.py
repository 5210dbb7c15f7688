"""Vetoes for a candidate that is in another row, or that answers another question."""

from collections.abc import Sequence

from optics.matching.attributes import ControlKind, has_digit
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import (
    OBJECTS,
    Likeness,
    contrasts,
    is_adding_reworded,
    key_terms,
    likeness,
    without_opening,
)
from optics.matching.pairing import Pairing
from optics.matching.questions import is_question
from optics.matching.row_identifiers import codes_in, is_name_like
from optics.matching.rows import Row
from optics.matching.scoring import ROW_SELECTING, Comparison, words_in
from optics.matching.spelling import same_text, same_words, spelling
from optics.matching.surroundings import LONGEST_TEXT, in_heading
from optics.matching.traits import Traits
from optics.screen import ROW_ROLES
from optics.words import holds_words, shorten

_POPUP_ROLES = ("menu", "dialog", "alertdialog")


def other_row(pair: Pairing) -> str:
    """Veto a candidate that is not known to be in the remembered row."""
    fingerprint, new, comparison, row_texts = pair.fingerprint, pair.new, pair.comparison, pair.row_texts
    row = fingerprint.row
    if not row.keys:
        return _selects_other_row(pair)
    if _has_left_its_row(pair):
        return ""
    if other_name := name_of_other_row(fingerprint, row_texts):
        return f"it belongs to '{other_name}', not '{row.keys[0]}'"
    if comparison.same_address and not has_digit(new.address):
        return ""
    if _has_keys(row, row_texts):
        return _other_record(row, row_texts)
    if _identity_implies_row(fingerprint, new, comparison, row_texts) or _is_renamed_section(fingerprint, row_texts):
        return ""
    if row_texts:
        return f"it belongs to '{row_texts[0]}', not '{row.keys[0]}'"
    return f"it is not beside '{row.keys[0]}'"


def _selects_other_row(pair: Pairing) -> str:
    """For a checkbox that was known only by the name beside it: `Select row` must be in that name's row."""
    old, name_terms = pair.old, key_terms(pair.new.name)
    if old.name or not old.caption or not name_terms or not name_terms <= ROW_SELECTING:
        return ""
    row = next((outer for outer in pair.node.ancestors() if outer.role in ("row", "listitem")), None)
    is_beside = row is not None and any(same_words(part.text, old.caption) for part in row.descendants())
    return "" if is_beside else f"it is not beside '{old.caption}'"


def _has_left_its_row(pair: Pairing) -> bool:
    """Whether a row's open menu or question is now drawn at the end of the page. The step before chose its row."""
    was_in_menu = pair.old.role.startswith("menuitem") or pair.old.landmark == "dialog"
    popup = next((outer for outer in pair.node.ancestors() if outer.role in _POPUP_ROLES), None)
    if not was_in_menu or popup is None or pair.fingerprint.row.repeats or pair.old.question != pair.new.question:
        return False
    is_in_a_row = any(outer.role in ROW_ROLES for outer in popup.ancestors())
    # A row within a dialog is still a row.
    is_list = popup.role != "menu" and any(part.role in ("row", "listitem") for part in popup.descendants())
    return not is_in_a_row and not is_list and (popup.role == "menu" or bool(pair.old.question))


def unknown_row(pair: Pairing) -> str:
    """Veto a candidate when the remembered row had no distinguishing text, unless its address or identity matches."""
    row = pair.fingerprint.row
    shares_identity = bool(set(pair.old.identities) & set(pair.new.identities))
    if row.repeats and not row.keys and not pair.comparison.same_address and not shares_identity:
        return "nothing tells its row from the others"
    return ""


def name_of_other_row(fingerprint: Fingerprint, row_texts: list[str]) -> str:
    """The text in the candidate's row that named another row on the remembered screen, if there is one."""
    row = fingerprint.row
    if row_texts and row.keys and _is_same(row.keys[0], row_texts[0]):
        return ""
    return next((text for text in row_texts if _is_among(text, row.others)), "")


def _is_same(remembered: str, text: str) -> bool:
    """Whether the text is the remembered one, which was cut short for storing."""
    return same_text(remembered, text[:LONGEST_TEXT])


def _is_among(text: str, remembered: Sequence[str]) -> bool:
    return any(_is_same(known, text) for known in remembered)


def _has_keys(row: Row, row_texts: list[str]) -> bool:
    """Whether the row has all the keys, and either keeps a detail or has the first key among its likeliest names."""
    for key in row.keys:
        if not any(_is_same(key, text) for text in row_texts):
            return False
    keeps_detail = any(_is_among(text, row.details) for text in row_texts)
    return keeps_detail or any(_is_same(row.keys[0], text) for text in row_texts[:2])


def _other_record(row: Row, row_texts: list[str]) -> str:
    """Veto another record with the same keys: one customer has many invoices, and many people have one first name."""
    if lost_code := _first_missing(_codes_of(row), row_texts):
        return f"its row has '{row.keys[0]}', but not '{lost_code}'"
    lost_name = _first_missing(row.names, row_texts)
    known = (*row.keys, *row.words)
    new_names = (text for text in row_texts if is_name_like(text) and not _is_among(text, known))
    # A checkbox called `Select Ana` names the row again, and no other.
    repeating = key_terms(" . ".join(row.keys)) | ROW_SELECTING
    new_name = next((text for text in new_names if not key_terms(text) <= repeating), "")
    # A column may be dropped, but a name that was replaced by another means another record.
    if lost_name and new_name:
        return f"its row has '{new_name}' where the remembered one had '{lost_name}'"
    return ""


def _codes_of(row: Row) -> Sequence[str]:
    if row.codes or row.words:
        return row.codes
    # A fingerprint stored without `codes` and `words` has some of its codes among its details.
    return [code for detail in row.details for code in codes_in(detail)]


def _first_missing(phrases: Sequence[str], row_texts: list[str]) -> str:
    """The first of the phrases that no text of the row contains."""
    for phrase in phrases:
        if not any(holds_words(text, phrase) for text in row_texts):
            return phrase
    return ""


def _identity_implies_row(fingerprint: Fingerprint, new: Traits, comparison: Comparison, row_texts: list[str]) -> bool:
    """Whether a shared identity shows that the row is the same.

    `id=edit-jan` stays with Jan's row, and a field's name with its field. `id=first` moves to whichever row is first.
    """
    if not comparison.identity:
        return False
    if not row_texts or new.kind is ControlKind.FIELD:
        return True
    key_words = words_in(fingerprint.row.keys[0])
    return bool(key_words) and key_words <= words_in(comparison.identity)


def _is_renamed_section(fingerprint: Fingerprint, row_texts: list[str]) -> bool:
    """Whether a field's "row" is a section that was renamed, as from `Billing address` to `Billing details`."""
    row = fingerprint.row
    old = fingerprint.traits
    if not row_texts or row.keys != (old.section,) or old.kind not in (ControlKind.FIELD, ControlKind.CHOICE):
        return False
    heading = row_texts[0]
    if likeness(old.section, heading) >= Likeness.REWORDED:
        return True
    # The new heading must be the terms that only this section had (`Billing`), and a generic object (`details`).
    distinctive_terms = key_terms(old.section).difference(*map(key_terms, row.others))
    new_terms = key_terms(heading)
    has_generic_object = bool(new_terms & OBJECTS)
    return has_generic_object and new_terms - OBJECTS == distinctive_terms and not contrasts(old.section, heading)


def other_question(pair: Pairing) -> str:
    """Veto a control that answers another question, since a dialog's button belongs to what the dialog says."""
    old, new = pair.old, pair.new
    if same_words(" ".join(old.question), " ".join(new.question)):
        return ""
    lost, gained = _changed_sentences(old, new)
    if not old.question and pair.fingerprint.edition == 1 and _is_unmarked_title(gained, pair):
        return ""
    if lost and gained:
        return f"it answers '{shorten(gained[0])}', not '{shorten(lost[0])}'"
    if lost:
        return f"it no longer answers '{shorten(lost[0])}'"
    if not gained:
        return ""
    is_another_dialog = old.landmark == "dialog" and gained == list(new.question)
    if is_another_dialog or any(map(is_question, gained)):
        return f"it answers '{shorten(gained[0])}'"
    return ""


def _is_unmarked_title(sentences: list[str], pair: Pairing) -> bool:
    """Whether they are only a title that is no heading, which the first edition of fingerprints did not keep."""
    if len(sentences) != 1 or is_question(sentences[0]) or pair.old.landmark != "dialog":
        return False
    nodes = pair.index.nodes_at(pair.index.positions_of_text(sentences[0]))
    return not any(map(in_heading, nodes)) and pair.comparison.features.neighbours > 0.5


def _changed_sentences(old: Traits, new: Traits) -> tuple[list[str], list[str]]:
    """The sentences that the question has lost, and those that it has gained."""
    remembered = old.question or _question_among_neighbours(old, new)
    lost = [text for text in remembered if not any(_says_the_same(text, other) for other in new.question)]
    known = (*remembered, old.section, *old.company)
    gained = [text for text in new.question if not any(_says_the_same(other, text) for other in known)]
    return lost, gained


def _question_among_neighbours(old: Traits, new: Traits) -> tuple[str, ...]:
    """The dialog's question for a fingerprint stored without `question`, taken from its neighbouring texts."""
    asked = next(filter(is_question, old.company), "")
    if not asked or old.landmark != "dialog":
        return ()
    # `Delete <b>Jan</b>?` is stored as two neighbours, `Jan` and then `Delete ?`.
    place = old.company.index(asked)
    pieces = old.company[max(place - 1, 0) : place + 1]
    words = sorted(spelling(" ".join(pieces)))
    for sentence in new.question:
        if sorted(spelling(sentence)) == words:
            return (sentence,)
    return (asked,)


def _says_the_same(remembered: str, text: str) -> bool:
    was_cut_short = len(remembered) == LONGEST_TEXT
    if was_cut_short:
        text = text[:LONGEST_TEXT]
    remembered, text = without_opening(remembered), without_opening(text)
    if is_adding_reworded(remembered, text):
        return True
    return likeness(remembered, text) >= Likeness.REWORDED and key_terms(remembered) == key_terms(text)
