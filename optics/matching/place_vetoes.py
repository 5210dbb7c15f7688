"""Vetoes about where a candidate is: its heading, its dialog, its page and its neighbours."""

from optics.matching.attributes import ControlKind, holds_value
from optics.matching.labels import Likeness, acts_on_row, likeness
from optics.matching.pairing import Pairing
from optics.matching.questions import dialog_of
from optics.matching.scoring import WEAK
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import same_words
from optics.matching.surroundings import LONGEST_TEXT, SITE_WIDE, sections_of
from optics.matching.traits import Traits

_SAME_ORDER = 0.6


def contrary_section(pair: Pairing) -> str:
    """Veto a candidate whose heading says the opposite of the remembered one."""
    if likeness(pair.old.section, pair.new.section) is Likeness.CONTRARY:
        return _other_heading_reason(pair)
    return ""


def _other_heading_reason(pair: Pairing) -> str:
    return f"it is under '{pair.new.section}', not '{pair.old.section}'"


def other_list(pair: Pairing) -> str:
    """Veto the right row name in the wrong list, such as Ben's row under Invoices instead of under Users."""
    old, new, comparison = pair.old, pair.new, pair.comparison
    keys = pair.fingerprint.row.keys
    if not keys or comparison.same_address or comparison.identity or old.section in keys or new.section in keys:
        return ""
    if pair.is_on_other_page and _has_unrelated_heading(old, new, comparison.features.neighbours):
        return _other_heading_reason(pair)
    if _name_different_subjects(old.section, new.section, same_identity=False):
        return _other_heading_reason(pair)
    return ""


def other_generic_link(pair: Pairing) -> str:
    """Veto a link such as Edit that has nothing but its name in common with the remembered one."""
    old, comparison = pair.old, pair.comparison
    if pair.fingerprint.row.keys or not old.address or comparison.same_address or comparison.identity:
        return ""
    if acts_on_row(old.name) and not comparison.features.style:
        return f"'{pair.new.name}' could be about anything, and this one has another address and style"
    return ""


def same_words_elsewhere(pair: Pairing) -> str:
    """Veto a link or text that has both moved and lost its neighbours, since a page often repeats a link's words."""
    old, new, comparison = pair.old, pair.new, pair.comparison
    features = comparison.features
    is_link_or_text = old.role == "link" or old.kind is ControlKind.PLAIN
    if pair.fingerprint.row.keys or comparison.identity or features.neighbours >= WEAK or not is_link_or_text:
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


def _belongs_to_its_form(pair: Pairing) -> bool:
    """Whether the same words in another form, dialog or page would be another control."""
    both_site_wide = pair.old.landmark in SITE_WIDE and pair.new.landmark in SITE_WIDE
    return not (pair.fingerprint.row.keys or pair.comparison.same_address or both_site_wide)


def _is_known_by_its_place(pair: Pairing) -> bool:
    return _belongs_to_its_form(pair) and (not pair.comparison.identity or pair.is_on_other_page)


def _neighbours_kept(pair: Pairing) -> float:
    return pair.comparison.features.neighbours if pair.old.company else 0


def other_subject(pair: Pairing) -> str:
    same_identity = bool(pair.comparison.identity)
    if _belongs_to_its_form(pair) and _name_different_subjects(pair.old.section, pair.new.section, same_identity):
        return _other_heading_reason(pair)
    return ""


def other_section(pair: Pairing) -> str:
    old, new = pair.old, pair.new
    if not _is_known_by_its_place(pair):
        return ""
    if _acts_on_heading(old) and likeness(old.section, new.section) is Likeness.EXTENDED:
        return _other_heading_reason(pair)
    is_unrelated = _has_unrelated_heading(old, new, _neighbours_kept(pair))
    if is_unrelated and not _is_renamed_section(pair) and not _only_headings_changed(pair):
        return _other_heading_reason(pair)
    has_gained_heading = new.section and not old.section and new.section not in old.company
    if has_gained_heading and not pair.comparison.identity and _neighbours_are_in_other_sections(old, new, pair.index):
        return f"it is under '{new.section}', apart from the controls that stood with it"
    return ""


def _only_headings_changed(pair: Pairing) -> bool:
    """Whether it has the same neighbours below the same text, and only what is marked as a heading is another."""
    index = pair.index
    above = [at for at in index.positions_of_text(pair.old.section) if at < index.position[pair.node]]
    is_still_above = any(node.visible for node in index.nodes_at(above))
    return is_still_above and pair.comparison.features.order >= _SAME_ORDER


def in_or_out_of_dialog(pair: Pairing) -> str:
    was_in_dialog = pair.old.landmark == "dialog"
    is_in_dialog = pair.new.landmark == "dialog"
    if was_in_dialog == is_in_dialog or not _is_known_by_its_place(pair):
        return ""
    if not is_in_dialog:
        return "" if _neighbours_kept(pair) >= WEAK else "it is not in a dialog"
    # A question was a dialog's all along, though it had no role.
    has_moved_with_neighbours = pair.old.question or _has_neighbour_in_its_dialog(pair)
    return "" if has_moved_with_neighbours and _neighbours_kept(pair) >= WEAK else "it is in a dialog"


def _has_neighbour_in_its_dialog(pair: Pairing) -> bool:
    dialog, index = dialog_of(pair.node), pair.index
    neighbours = (node for text in pair.old.company for node in index.nodes_at(index.positions_of_text(text)))
    return dialog is not None and any(index.contains(dialog, node) for node in neighbours)


def neighbours_gone(pair: Pairing) -> str:
    """Veto a candidate on a screen that has less than a third of the remembered neighbouring texts anywhere."""
    company, index = pair.old.company, pair.index
    if len(company) <= 1 or _neighbours_kept(pair) >= 0.1 or not _is_known_by_its_place(pair):
        return ""
    # A neighbouring link may have become an icon of the same name.
    still_on_screen = [text for text in company if index.positions_of_text(text) or index.controls_named(text)]
    if 3 * len(still_on_screen) < len(company):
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


def _is_renamed_section(pair: Pairing) -> bool:
    """Whether only the heading changed, above a form with the same fields or a link among the same neighbours."""
    fingerprint, old, new, comparison, index = pair.fingerprint, pair.old, pair.new, pair.comparison, pair.index
    may_be_other_page = pair.is_on_other_page or "*" in fingerprint.page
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
