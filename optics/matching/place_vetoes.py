"""Vetoes about where a candidate is: its heading, its dialog, its page and its neighbours.

Each veto returns its reason, or "" when it has nothing against the candidate.
"""

from optics.matching.attributes import ControlKind, holds_value
from optics.matching.fingerprint import Fingerprint, page_of
from optics.matching.labels import Likeness, acts_on_row, likeness
from optics.matching.scoring import WEAK, Comparison
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import same_words
from optics.matching.surroundings import LONGEST_TEXT, SITE_WIDE, sections_of
from optics.matching.traits import Traits


def out_of_place(fingerprint: Fingerprint, new: Traits, comparison: Comparison, index: ScreenIndex) -> str:
    """Veto a candidate that is not where the remembered element belongs."""
    old = fingerprint.traits
    if fingerprint.row.keys:
        return _in_other_list(fingerprint, new, comparison, index)
    return (
        _in_other_context(fingerprint, new, comparison, index)
        or _other_generic_link(old, new, comparison)
        or _same_words_elsewhere(old, new, comparison)
    )


def contrary_section(fingerprint: Fingerprint, new: Traits) -> str:
    """Veto a candidate whose heading says the opposite of the remembered one."""
    old = fingerprint.traits
    if likeness(old.section, new.section) is Likeness.CONTRARY:
        return _other_heading_reason(old, new)
    return ""


def _other_heading_reason(old: Traits, new: Traits) -> str:
    return f"it is under '{new.section}', not '{old.section}'"


def _is_other_page(fingerprint: Fingerprint, index: ScreenIndex) -> bool:
    return page_of(index.url) != fingerprint.page


def _in_other_list(fingerprint: Fingerprint, new: Traits, comparison: Comparison, index: ScreenIndex) -> str:
    """Veto the right row name in the wrong list, such as Ben's row under Invoices instead of under Users."""
    old = fingerprint.traits
    keys = fingerprint.row.keys
    if comparison.same_address or comparison.identity or old.section in keys or new.section in keys:
        return ""
    if _is_other_page(fingerprint, index) and _has_unrelated_heading(old, new, comparison.features.neighbours):
        return _other_heading_reason(old, new)
    if _name_different_subjects(old.section, new.section, same_identity=False):
        return _other_heading_reason(old, new)
    return ""


def _other_generic_link(old: Traits, new: Traits, comparison: Comparison) -> str:
    """Veto a link such as Edit that has nothing but its name in common with the remembered one."""
    if not old.address or comparison.same_address or comparison.identity:
        return ""
    if acts_on_row(old.name) and not comparison.features.style:
        return f"'{new.name}' could be about anything, and this one has another address and style"
    return ""


def _same_words_elsewhere(old: Traits, new: Traits, comparison: Comparison) -> str:
    """Veto a link or text that has both moved and lost its neighbours, since a page often repeats a link's words."""
    features = comparison.features
    is_link_or_text = old.role == "link" or old.kind is ControlKind.PLAIN
    if comparison.identity or features.neighbours >= WEAK or not is_link_or_text:
        return ""
    if comparison.same_address:
        is_header_and_footer = {old.landmark, new.landmark} == {"banner", "contentinfo"}
        is_elsewhere = is_header_and_footer and features.place < WEAK
    elif features.neighbours:
        is_elsewhere = features.place < WEAK
    else:
        is_elsewhere = features.place < 0.5
    if is_elsewhere:
        return "it has neither the remembered place nor the remembered neighbours"
    return ""


def _in_other_context(fingerprint: Fingerprint, new: Traits, comparison: Comparison, index: ScreenIndex) -> str:
    """Veto the same words in another form, dialog or page, where they are another control."""
    old = fingerprint.traits
    both_site_wide = old.landmark in SITE_WIDE and new.landmark in SITE_WIDE
    if comparison.same_address or both_site_wide:
        return ""
    if _name_different_subjects(old.section, new.section, same_identity=bool(comparison.identity)):
        return _other_heading_reason(old, new)
    is_other_page = _is_other_page(fingerprint, index)
    if comparison.identity and not is_other_page:
        return ""
    neighbours_kept = comparison.features.neighbours if old.company else 0
    return (
        _in_other_section(fingerprint, new, comparison, neighbours_kept, index)
        or _in_or_out_of_dialog(old, new, neighbours_kept)
        or _neighbours_gone(old, neighbours_kept, index)
    )


def _in_other_section(
    fingerprint: Fingerprint, new: Traits, comparison: Comparison, neighbours_kept: float, index: ScreenIndex
) -> str:
    old = fingerprint.traits
    if _acts_on_heading(old) and likeness(old.section, new.section) is Likeness.EXTENDED:
        return _other_heading_reason(old, new)
    is_unrelated = _has_unrelated_heading(old, new, neighbours_kept)
    if is_unrelated and not _is_renamed_section(fingerprint, new, comparison, index):
        return _other_heading_reason(old, new)
    has_gained_heading = new.section and not old.section
    if has_gained_heading and not comparison.identity and _neighbours_are_in_other_sections(old, new, index):
        return f"it is under '{new.section}', apart from the controls that stood with it"
    return ""


def _in_or_out_of_dialog(old: Traits, new: Traits, neighbours_kept: float) -> str:
    was_in_dialog = old.landmark == "dialog"
    is_in_dialog = new.landmark == "dialog"
    if was_in_dialog == is_in_dialog or neighbours_kept >= WEAK:
        return ""
    if is_in_dialog:
        return "it is in a dialog"
    return "it is not in a dialog"


def _neighbours_gone(old: Traits, neighbours_kept: float, index: ScreenIndex) -> str:
    """Veto a candidate on a screen that has less than a third of the remembered neighbouring texts anywhere."""
    if len(old.company) <= 1 or neighbours_kept >= 0.1:
        return ""
    still_on_screen = [text for text in old.company if index.positions_of_text(text)]
    if 3 * len(still_on_screen) < len(old.company):
        return "nothing that stood around the remembered element is on this screen"
    return ""


def _acts_on_heading(old: Traits) -> bool:
    """Whether the button acts on what its heading names: Buy under `Pro` is not Buy under `Pro Max`."""
    return old.role == "button" and acts_on_row(old.name)


def _has_unrelated_heading(old: Traits, new: Traits, neighbours_kept: float) -> bool:
    """Whether both stand under a heading, and the two headings say different things."""
    if not old.section or not new.section:
        return False
    pairs = [(old.section, new.section)]
    if neighbours_kept >= WEAK:
        # A subheading that was only added or dropped, under a heading that stayed, changes nothing.
        pairs += [(old.section, new.chapter), (old.chapter, new.section)]
    return all(likeness(*pair) < Likeness.EXTENDED for pair in pairs)


def _is_renamed_section(fingerprint: Fingerprint, new: Traits, comparison: Comparison, index: ScreenIndex) -> bool:
    """Whether only the heading changed, above a form with the same fields or a link among the same neighbours."""
    old = fingerprint.traits
    may_be_other_page = _is_other_page(fingerprint, index) or "*" in fingerprint.page
    if may_be_other_page and likeness(fingerprint.title, index.title[:LONGEST_TEXT]) < Likeness.REWORDED:
        return False
    if _acts_on_heading(old):
        return False
    is_same_link = old.role == "link" and not acts_on_row(old.name) and not comparison.features.other_address
    if comparison.identity or is_same_link:
        return comparison.features.neighbours >= WEAK
    return len(_fields_kept(old, new, index)) >= 2


def _fields_kept(old: Traits, new: Traits, index: ScreenIndex) -> set[str]:
    """The names of the fields that are near both elements, and the candidate's own if it is a field."""
    kept = set()
    for name in new.company:
        is_field = any(map(holds_value, index.controls_named(name)))
        if is_field and any(likeness(text, name) >= Likeness.REWORDED for text in old.company):
            kept.add(name)
    if new.kind is ControlKind.FIELD:
        kept.add(new.name)
    return kept


def _neighbours_are_in_other_sections(old: Traits, new: Traits, index: ScreenIndex) -> bool:
    """Whether the remembered neighbouring controls are on the screen, but none is under the candidate's heading."""
    sections = set()
    for name in old.company:
        if same_words(name, new.name):
            continue
        for control in index.controls_named(name)[:4]:
            if control.visible and control.role != "link":
                section, _ = sections_of(control, index)
                sections.add(section)
    return bool(sections) and new.section not in sections


def _name_different_subjects(old_heading: str, new_heading: str, same_identity: bool) -> bool:
    """Whether the headings differ as `Billing address` and `Shipping address` do, or `Edit Ana` and `Edit Ben`."""
    alike = likeness(old_heading, new_heading)
    return alike is Likeness.CONTRARY or (alike is Likeness.OVERLAPPING and not same_identity)
