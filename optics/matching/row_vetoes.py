"""Whether a candidate is in the remembered row, and answers the remembered question. Each gives a reason, or none."""

from optics.matching.attributes import ControlKind, has_digit
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import OBJECTS, Likeness, contrasts, key_terms, likeness
from optics.matching.questions import asks
from optics.matching.row_identifiers import codes_in, is_name_like
from optics.matching.rows import Row
from optics.matching.scoring import Comparison, words_in
from optics.matching.spelling import same_text, same_words, spelling
from optics.matching.surroundings import LONGEST_TEXT
from optics.matching.traits import Traits
from optics.words import holds_words, shorten


def other_row(fingerprint: Fingerprint, new: Traits, found: Comparison, wording: list[str]) -> str:
    """`wording` is the text of the candidate's row, its likeliest name first."""
    row = fingerprint.row
    if not row.keys:
        has_witness = found.same_address or bool(set(fingerprint.traits.identities) & set(new.identities))
        return "nothing tells its row from the others" if row.repeats and not has_witness else ""
    if stranger := row_known_as_another(fingerprint, wording):
        return f"it belongs to '{stranger}', not '{row.keys[0]}'"
    if found.same_address and not has_digit(new.address):
        return ""
    if _has_keys(row, wording):
        return _other_record(row, wording)
    if _is_named_by_identity(fingerprint, new, found, wording) or _is_retitled_section(fingerprint, wording):
        return ""
    return f"it belongs to '{wording[0]}', not '{row.keys[0]}'" if wording else f"it is not beside '{row.keys[0]}'"


def row_known_as_another(fingerprint: Fingerprint, wording: list[str]) -> str:
    if wording and any(_is_key(key, wording[0]) for key in fingerprint.row.keys[:1]):
        return ""
    return next((text for text in wording for name in fingerprint.row.others if _is_key(name, text)), "")


def _is_key(key: str, text: str) -> bool:
    return same_text(key, text[:LONGEST_TEXT])


def _has_keys(row: Row, wording: list[str]) -> bool:
    if not all(any(_is_key(key, text) for text in wording) for key in row.keys):
        return False
    keeps_detail = any(_is_key(detail, text) for detail in row.details for text in wording)
    return keeps_detail or any(_is_key(row.keys[0], text) for text in wording[:2])


def _other_record(row: Row, wording: list[str]) -> str:
    """One customer has many invoices, and many people have one first name."""
    # Memory from before `codes` were kept has some of them among its details.
    codes = row.codes or [code for detail in row.details if not row.words for code in codes_in(detail)]
    if lost := next((code for code in codes if not any(holds_words(text, code) for text in wording)), ""):
        return f"its row has '{row.keys[0]}', but not '{lost}'"
    lost = next((name for name in row.names if not any(holds_words(text, name) for text in wording)), "")
    known = (*row.keys, *row.words)
    gained = next((text for text in wording if is_name_like(text) and not any(_is_key(k, text) for k in known)), "")
    # A column may be dropped, but a name that gave way to another is another record's.
    return f"its row has '{gained}' where the remembered one had '{lost}'" if lost and gained else ""


def _is_named_by_identity(fingerprint: Fingerprint, new: Traits, found: Comparison, wording: list[str]) -> bool:
    """`id=edit-jan` stays with Jan's row, and a field's name with its field. `id=first` stays with nothing."""
    if not found.identity:
        return False
    key = words_in(fingerprint.row.keys[0])
    return not wording or new.kind is ControlKind.FIELD or (bool(key) and key <= words_in(found.identity))


def _is_retitled_section(fingerprint: Fingerprint, wording: list[str]) -> bool:
    """The fields under `Billing address` may come under `Billing details`."""
    row, old = fingerprint.row, fingerprint.traits
    if not wording or row.keys != (old.section,) or old.kind not in (ControlKind.FIELD, ControlKind.CHOICE):
        return False
    title = wording[0]
    if likeness(old.section, title) >= Likeness.REWORDED:
        return True
    own = key_terms(old.section).difference(*map(key_terms, row.others))
    return own == key_terms(title) - OBJECTS != key_terms(title) and not contrasts(old.section, title)


def other_question(fingerprint: Fingerprint, new: Traits) -> str:
    """A dialog's button belongs to what the dialog says."""
    old = fingerprint.traits
    if same_words(" ".join(old.question), " ".join(new.question)):
        return ""
    remembered = old.question or _question_among_neighbours(old, new)
    lost = [text for text in remembered if not any(_says_the_same(text, other) for other in new.question)]
    seen = (*remembered, old.section, *old.company)
    gained = [text for text in new.question if not any(_says_the_same(other, text) for other in seen)]
    is_all_new = old.landmark == "dialog" and gained == list(new.question) != []
    if not lost and not is_all_new and not any(map(asks, gained)):
        return ""
    if not gained:
        return f"it no longer answers '{shorten(lost[0])}'"
    return f"it answers '{shorten(gained[0])}'" + (f", not '{shorten(lost[0])}'" if lost else "")


def _question_among_neighbours(old: Traits, new: Traits) -> tuple[str, ...]:
    """For memory from before questions were kept."""
    asked = next(filter(asks, old.company), "")
    if not asked or old.landmark != "dialog":
        return ()
    # It has `Delete <b>Jan</b>?` as two neighbours, `Jan` and then `Delete ?`.
    place = old.company.index(asked)
    words = sorted(spelling(" ".join(old.company[max(place - 1, 0) : place + 1])))
    return (next((text for text in new.question if sorted(spelling(text)) == words), asked),)


def _says_the_same(remembered: str, text: str) -> bool:
    is_cut = len(remembered) == LONGEST_TEXT
    shown = text[:LONGEST_TEXT] if is_cut else text
    return likeness(remembered, shown) >= Likeness.REWORDED and key_terms(remembered) == key_terms(shown)
