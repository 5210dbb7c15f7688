"""Reasons why a candidate is not the remembered element, however well it scores. Each is a sentence, or empty."""

from optics.matching.evidence import Comparison, identity_words, words_in
from optics.matching.fingerprint import Fingerprint, page_of
from optics.matching.marks import Kind, has_digit, holds_value, is_lasting
from optics.matching.names import (
    OBJECTS,
    Likeness,
    acts_on_row,
    contrasts,
    gist,
    likeness,
    numbers,
    overlap,
    qualified,
    same_words,
    squeeze,
)
from optics.matching.surroundings import LONGEST_TEXT, SITE_WIDE, sections_of
from optics.matching.survey import Survey
from optics.matching.traits import Purpose, Traits
from optics.screen import Node

_SOME = 0.3  # Below this, a sign says nothing.
_KIND_NAMES = {
    Kind.BUTTON: "a button or link",
    Kind.TOGGLE: "a checkbox or switch",
    Kind.FIELD: "a text field",
    Kind.CHOICE: "a list to choose from",
    Kind.PLAIN: "plain text",
}
_SPECIAL_FIELDS = {f"type={kind}" for kind in ("email", "tel", "url", "number", "date", "time", "search", "range")}


def wrong_kind(fingerprint: Fingerprint, node: Node, new: Traits, found: Comparison) -> str:
    old = fingerprint.traits
    if fingerprint.password != node.password:
        return "it is a password field" if node.password else "it is not a password field"
    if old.kind is Kind.PLAIN and not old.name and new.name and not found.identity and not found.same_icon:
        return "it is a text of its own, and the remembered element had none"
    if old.kind is new.kind:
        ours, theirs = (_SPECIAL_FIELDS.intersection(each.style) for each in (old, new))
        differs = ours and theirs and ours != theirs and found.likeness < Likeness.REWORDED
        return "it takes another type of input" if differs else ""
    kinds = {old.kind, new.kind}
    if fingerprint.purpose is Purpose.TYPE:
        fits = new.kind is Kind.FIELD
    elif old.kind is Kind.PLAIN:
        fits = new.kind is not Kind.FIELD or old.role == "label" or bool(found.identity)
    else:
        fits = bool(found.identity) or (kinds == {Kind.BUTTON, Kind.CHOICE} and fingerprint.purpose is Purpose.SELECT)
    return "" if fits else f"it is {_KIND_NAMES[new.kind]}, not {_KIND_NAMES[old.kind]}"


def nothing_ties(fingerprint: Fingerprint, new: Traits, found: Comparison) -> str:
    """Place and style are never enough: a name, a lasting identity or a picture must carry over."""
    old = fingerprint.traits
    if old.label and new.label and not found.same_address and not found.identity.startswith("testid"):
        if found.likeness is Likeness.CONTRARY:
            return f"'{new.label}' means something other than '{old.label}'"
        if found.likeness is Likeness.EXTENDED and qualified(old.label, new.label) and not old.address:
            return f"'{new.label}' may do something other than '{old.label}'"
    if found.identity or found.same_address:
        return ""
    if not old.name and not new.name and old.icon and new.icon and not found.signs.icon:
        return "it shows another picture"
    if found.likeness >= Likeness.REWORDED:
        return ""
    if not (old.name and new.name) and (found.same_icon or _same_marks(old, new)):
        return ""
    if found.likeness is Likeness.UNRELATED:
        return "its name shares nothing with the remembered one, and neither does its id or address"
    if _is_retitled(old, new, found):
        return ""
    return f"'{new.label}' may be something other than '{old.label}'"


def _same_marks(old: Traits, new: Traits) -> bool:
    """For what has no name: a numbered identity, an identity spelled another way, or a class that it alone has."""
    shared = set(old.identities) & set(new.identities)
    if old.loose and new.loose:
        return bool(set(old.sole_style) & set(new.sole_style))
    if old.label and new.label:
        return len(shared) > 1 and not contrasts(old.label, new.label)
    ours = identity_words(old) if any(map(is_lasting, old.identities)) else None
    if (ours and ours == identity_words(new)) or any(identity.startswith("name=") for identity in shared):
        return True
    return not old.name and not new.name and bool(shared or set(old.sole_style) & set(new.sole_style))


def _is_retitled(old: Traits, new: Traits, found: Comparison) -> bool:
    """A label that changed in part needs a second witness, which must not have changed along with it."""
    signs, extended = found.signs, found.likeness is Likeness.EXTENDED
    changed = words_in(old.label) ^ words_in(new.label)
    if old.address and new.address:
        moved = words_in(old.address) ^ words_in(new.address)
        same_record = numbers(old.address.partition("?")[0]) == numbers(new.address.partition("?")[0])
        return same_record and not changed & moved and signs.address >= 0.4 and signs.company >= _SOME
    if not extended or qualified(old.label, new.label):
        return False
    ours, theirs = identity_words(old), identity_words(new)
    # A counted id such as `el-12` says too little to be a witness.
    is_telling = sum(map(str.isalpha, ours & theirs)) >= (1 if any(map(is_lasting, old.identities)) else 2)
    if is_telling and overlap(ours, theirs) >= 0.6 and not changed & (ours ^ theirs):
        return old.kind is not Kind.BUTTON or old.role == "link" or bool(set(old.identities) & set(new.identities))
    # A long title that gained or lost a word. A short label, or a button's, is too easily another action.
    is_title = (old.kind is Kind.PLAIN or old.role == "link") and len(gist(old.label) & gist(new.label)) >= 3
    return is_title and signs.name >= 0.55 and signs.place + signs.company >= 1


def known_as_another(fingerprint: Fingerprint, new: Traits, found: Comparison, survey: Survey) -> str:
    if found.likeness is Likeness.SAME or found.same_address or not new.label or new.loose:
        return ""
    if not any(same_words(new.label, name) for name in fingerprint.other_names):
        return ""
    # Ours may have taken a name that the other element still has too.
    shown = [node for node in survey.controls_by_name.get(squeeze(new.name), []) if node.visible]
    if new.name and found.identity and len(shown) > 1:
        return ""
    return f"'{new.label}' was a different element on the remembered screen"


def out_of_place(fingerprint: Fingerprint, new: Traits, found: Comparison, survey: Survey) -> str:
    if fingerprint.row.keys:
        return _in_other_list(fingerprint, new, found, survey)
    return _elsewhere(fingerprint, new, found, survey) or _strayed(fingerprint, new, found)


def _in_other_list(fingerprint: Fingerprint, new: Traits, found: Comparison, survey: Survey) -> str:
    """Ben has a row among the users, and another among the invoices."""
    old, keys = fingerprint.traits, fingerprint.row.keys
    if found.same_address or found.identity or old.section in keys or new.section in keys:
        return ""
    on_other_page = page_of(survey.url) != fingerprint.page and _under_other_heading(old, new, found.signs.company)
    if on_other_page or _names_other_subject(old.section, new.section, same_identity=False):
        return f"it is under '{new.section}', not '{old.section}'"
    return ""


def _strayed(fingerprint: Fingerprint, new: Traits, found: Comparison) -> str:
    """Pages repeat the words of their links, so one that has left its place and its neighbours is a namesake."""
    old, signs = fingerprint.traits, found.signs
    if old.address and not found.same_address and not found.identity and acts_on_row(old.name) and not signs.style:
        return f"'{new.name}' could be about anything, and this one has another address and style"
    if found.identity or signs.company >= _SOME or (old.role != "link" and old.kind is not Kind.PLAIN):
        return ""
    if found.same_address:
        is_stray = {old.landmark, new.landmark} == {"banner", "contentinfo"} and signs.place < _SOME
    else:
        is_stray = signs.place < (_SOME if signs.company else 0.5)
    return "it has neither the remembered place nor the remembered neighbours" if is_stray else ""


def _elsewhere(fingerprint: Fingerprint, new: Traits, found: Comparison, survey: Survey) -> str:
    """The same words in another form, dialog or page are another control."""
    old = fingerprint.traits
    if found.same_address or (old.landmark in SITE_WIDE and new.landmark in SITE_WIDE):
        return ""
    if old.section and new.section and _names_other_subject(old.section, new.section, bool(found.identity)):
        return f"it is under '{new.section}', not '{old.section}'"
    on_other_page = page_of(survey.url) != fingerprint.page
    if found.identity and not on_other_page:
        return ""
    kept = found.signs.company if old.company else 0
    if _under_other_heading(old, new, kept) and not _only_retitled(fingerprint, new, found, survey):
        return f"it is under '{new.section}', not '{old.section}'"
    if new.section and not old.section and not found.identity and _apart_from_company(old, new, survey):
        return f"it is under '{new.section}', apart from the controls that stood with it"
    if (old.landmark == "dialog") != (new.landmark == "dialog") and kept < _SOME:
        return "it is in a dialog" if new.landmark == "dialog" else "it is not in a dialog"
    if len(old.company) > 1 and kept < 0.1 and not _still_shown(old.company, survey):
        return "nothing that stood around the remembered element is on this screen"
    return ""


def _under_other_heading(old: Traits, new: Traits, kept: float) -> bool:
    """A heading that was only added or dropped, under one that stayed, changes nothing."""
    pairs = [(old.section, new.section)] + [(old.section, new.chapter), (old.chapter, new.section)] * (kept >= _SOME)
    return bool(old.section and new.section) and all(likeness(*pair) < Likeness.EXTENDED for pair in pairs)


def _only_retitled(fingerprint: Fingerprint, new: Traits, found: Comparison, survey: Survey) -> bool:
    """A form whose fields are the same, or a link among the same neighbours, may get a new heading."""
    old = fingerprint.traits
    may_be_other_page = page_of(survey.url) != fingerprint.page or "*" in fingerprint.page
    if may_be_other_page and likeness(fingerprint.title, survey.title[:LONGEST_TEXT]) < Likeness.REWORDED:
        return False
    if found.identity or (old.role == "link" and not acts_on_row(old.name) and not found.signs.other_address):
        return found.signs.company >= _SOME
    fields = [text for text in new.company if any(map(holds_value, survey.controls_by_name.get(squeeze(text), [])))]
    kept = {field for field in fields for text in old.company if likeness(text, field) >= Likeness.REWORDED}
    return len(kept | ({new.name} if new.kind is Kind.FIELD else set())) >= 2


def _apart_from_company(old: Traits, new: Traits, survey: Survey) -> bool:
    others = (text for text in old.company if not same_words(text, new.name))
    named = (node for text in others for node in survey.controls_by_name.get(squeeze(text), [])[:4])
    sections = [sections_of(node, survey)[0] for node in named if node.visible and node.role != "link"]
    return bool(sections) and new.section not in sections


def _names_other_subject(ours: str, theirs: str, same_identity: bool) -> bool:
    """`Billing address` and `Shipping address`, or `Edit Ana` and `Edit Ben`."""
    alike = likeness(ours, theirs)
    return alike is Likeness.CONTRARY or (alike is Likeness.OVERLAPPING and not same_identity)


def _still_shown(texts: tuple[str, ...], survey: Survey) -> bool:
    return sum(bool(survey.saying(text)) for text in texts) * 3 >= len(texts)


def other_row(fingerprint: Fingerprint, new: Traits, found: Comparison, wording: list[str]) -> str:
    """`wording` is the text of the candidate's row, its likeliest name first."""
    row = fingerprint.row
    if not row.keys:
        has_witness = found.same_address or bool(set(fingerprint.traits.identities) & set(new.identities))
        return "nothing tells its row from the others" if row.repeats and not has_witness else ""
    if stranger := row_known_as_another(fingerprint, wording):
        return f"it belongs to '{stranger}', not '{row.keys[0]}'"
    present = [key for key in row.keys if any(same_words(key, text) for text in wording)]
    details = [detail for detail in row.details if detail in wording]
    if len(present) == len(row.keys) and (details or any(same_words(row.keys[0], text) for text in wording[:2])):
        return ""
    # An identity that the other rows did not have names the row too, unless it is only a number.
    has_witness = bool(found.identity) or (found.same_address and not has_digit(new.address))
    if has_witness and (row.repeats or found.same_address or new.kind is Kind.FIELD or not wording):
        return ""
    if wording and _is_renamed(fingerprint, wording[0], bool(found.identity) or found.same_address):
        return ""
    return f"it belongs to '{wording[0]}', not '{row.keys[0]}'" if wording else f"it is not beside '{row.keys[0]}'"


def row_known_as_another(fingerprint: Fingerprint, wording: list[str]) -> str:
    if wording and any(same_words(key, wording[0]) for key in fingerprint.row.keys[:1]):
        return ""
    return next((text for text in wording for name in fingerprint.row.others if same_words(name, text)), "")


def _is_renamed(fingerprint: Fingerprint, title: str, has_witness: bool) -> bool:
    """`Billing address` may become `Billing details`, but `Pro` is not `Pro Plus` on its word alone."""
    row = fingerprint.row
    if len(row.keys) > 1 or contrasts(row.keys[0], title):
        return False
    alike = likeness(row.keys[0], title)
    own = gist(row.keys[0]).difference(*map(gist, row.others))
    if alike >= Likeness.REWORDED or (own and own == gist(title) - OBJECTS):
        return True
    return has_witness and alike is Likeness.EXTENDED


def wrong_value(fingerprint: Fingerprint, node: Node, new: Traits, found: Comparison, survey: Survey) -> str:
    old = fingerprint.traits
    if found.identity:
        return ""
    if (old.lead and not new.lead) or (new.lead and not old.lead):
        return "its text begins with another caption" if new.lead else f"its text does not begin with '{old.lead}'"
    if any(
        same_words(node.text[:LONGEST_TEXT], text)
        for text in (old.caption, *old.company, *fingerprint.other_names)
        if text
    ):
        return "it is text that stood beside the value"
    if old.figure and not new.figure and not set(old.sole_style) & set(new.sole_style):
        return "it holds no figure"
    if old.composite != new.composite and not old.lead:
        return "it is only a part of what was read" if old.composite else "it holds more than the value"
    if old.loose and not set(old.sole_style) & set(new.sole_style):
        looks_different = old.role != new.role or (not found.signs.style and bool(new.style))
        if any(map(survey.is_sole_style, old.sole_style)) or (looks_different and not old.figure):
            return "it only stands where the value stood"
    return ""
