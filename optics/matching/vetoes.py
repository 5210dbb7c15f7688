"""Vetoes about a candidate's kind and name. `veto_list.py` has them all."""

from optics.matching.attributes import ControlKind, is_lasting
from optics.matching.fingerprint import Fingerprint
from optics.matching.labels import Likeness, changes_meaning, contrasts, differ_by_qualifier, is_longer
from optics.matching.order import token_of
from optics.matching.pairing import Pairing
from optics.matching.pressed_part import part_to_press
from optics.matching.scoring import WEAK, Comparison, gives_same_answer, identity_words, share_unique_style
from optics.matching.spelling import bracketed_number, numbers, same_words
from optics.matching.traits import Purpose, Traits

_KIND_NAMES = {
    ControlKind.BUTTON: "a button or link",
    ControlKind.TOGGLE: "a checkbox or switch",
    ControlKind.FIELD: "a text field",
    ControlKind.CHOICE: "a list to choose from",
    ControlKind.PLAIN: "plain text",
}
_MOST_WORDS_IN_A_NAME = 5
_SPECIAL_FIELDS = {f"type={kind}" for kind in ("email", "tel", "url", "number", "date", "time", "search", "range")}


def other_secrecy(pair: Pairing) -> str:
    if pair.fingerprint.password == pair.node.password:
        return ""
    return "it is a password field" if pair.node.password else "it is not a password field"


def other_input_type(pair: Pairing) -> str:
    old_type = _SPECIAL_FIELDS.intersection(pair.old.style)
    new_type = _SPECIAL_FIELDS.intersection(pair.new.style)
    if old_type and new_type and old_type != new_type and pair.comparison.likeness < Likeness.REWORDED:
        return "it takes another type of input"
    return ""


def other_kind(pair: Pairing) -> str:
    """Veto another kind of element, such as a checkbox for a button."""
    old, new = pair.old, pair.new
    if old.kind is new.kind or _may_change_kind(pair.fingerprint, new, pair.comparison):
        return ""
    return f"it is {_KIND_NAMES[new.kind]}, not {_KIND_NAMES[old.kind]}"


def _may_change_kind(fingerprint: Fingerprint, new: Traits, comparison: Comparison) -> bool:
    old = fingerprint.traits
    if fingerprint.purpose is Purpose.TYPE:
        return new.kind is ControlKind.FIELD
    if comparison.identity:
        return True
    if old.kind is ControlKind.PLAIN:
        return new.kind is not ControlKind.FIELD or old.role == "label"
    if fingerprint.purpose is Purpose.SELECT:
        # A label that is left when its list has gone opens nothing.
        return new.role != "label" and {old.kind, new.kind} <= {
            ControlKind.BUTTON,
            ControlKind.CHOICE,
            ControlKind.FIELD,
        }
    # A radio button becomes a segment of a bar, or a list a menu's button, and stays where it was.
    is_in_its_place = comparison.features.neighbours >= 0.5 and ControlKind.FIELD not in (old.kind, new.kind)
    is_list_with_a_field = {old.kind, new.kind} == {ControlKind.CHOICE, ControlKind.FIELD}
    return comparison.likeness is Likeness.SAME and (is_in_its_place or is_list_with_a_field)


def _has_names_to_compare(pair: Pairing) -> bool:
    """Only a link's address outweighs its name. An id does not."""
    if pair.comparison.identity and _has_only_help_text(pair.old) and _has_only_help_text(pair.new):
        return False
    return bool(pair.old.label and pair.new.label) and not pair.comparison.same_address


def _has_only_help_text(traits: Traits) -> bool:
    """Whether it is a field with no name, beside a sentence that is too long to be one."""
    return traits.kind is ControlKind.FIELD and not traits.name and len(traits.caption.split()) > _MOST_WORDS_IN_A_NAME


def contrary_name(pair: Pairing) -> str:
    old, new, alike = pair.old, pair.new, pair.comparison.likeness
    if not _has_names_to_compare(pair):
        return ""
    if alike is Likeness.CONTRARY or _is_numbered_sibling(pair.fingerprint, new):
        return f"'{new.label}' means something other than '{old.label}'"
    if alike < Likeness.REWORDED and changes_meaning(old.label, new.label):
        return f"'{new.label}' may do something other than '{old.label}'"
    return ""


def contrary_alias(pair: Pairing) -> str:
    shown = _contrary_alias(pair.old, pair.new) if _has_names_to_compare(pair) else ""
    return f"it now shows '{shown}'" if shown else ""


def longer_name(pair: Pairing) -> str:
    old, new, comparison = pair.old, pair.new, pair.comparison
    is_renamed = _has_names_to_compare(pair) and comparison.likeness < Likeness.REWORDED
    if is_renamed and _may_do_something_else(old, new, comparison):
        return f"'{new.label}' may do something other than '{old.label}'"
    return ""


def _may_do_something_else(old: Traits, new: Traits, comparison: Comparison) -> bool:
    if comparison.same_test_id or old.address:
        return False
    if comparison.likeness is Likeness.EXTENDED and differ_by_qualifier(old.label, new.label):
        return True
    return old.kind is ControlKind.BUTTON and is_longer(old.label, new.label)


def _is_numbered_sibling(fingerprint: Fingerprint, new: Traits) -> bool:
    """Whether the names differ by a number that is no count, as in `Box (1)` when the screen also had `Box (2)`."""
    name = fingerprint.name
    number = bracketed_number(name)
    if not number or number == bracketed_number(new.name) or not same_words(name, new.name):
        return False
    siblings = (lookalike.name for lookalike in fingerprint.rivals if same_words(lookalike.name, name))
    return any(bracketed_number(sibling) not in ("", number) for sibling in siblings)


def _contrary_alias(old: Traits, new: Traits) -> str:
    """A new text on a button that contradicts the one that it replaced, if there is one.

    A button may keep the name that it gives a screen reader while what it shows changes.
    """
    if old.kind is not ControlKind.BUTTON or old.title:
        return ""
    lost = [alias for alias in old.aliases if alias not in (new.name, *new.aliases)]
    replaced = lost or [old.name]
    for alias in new.aliases:
        is_gained = alias not in (old.name, *old.aliases) and not alias.isdecimal()
        if is_gained and any(changes_meaning(text, alias) for text in replaced):
            return alias
    return ""


def other_picture(pair: Pairing) -> str:
    comparison = pair.comparison
    if not comparison.identity and not comparison.same_address and _shows_other_picture(pair.old, pair.new, comparison):
        return "it shows another picture"
    return ""


def nothing_in_common(pair: Pairing) -> str:
    """Veto a candidate with only the same place and style: a name, a lasting identity or a picture must carry over."""
    old, new, comparison = pair.old, pair.new, pair.comparison
    if comparison.identity or comparison.same_address:
        return ""
    if comparison.likeness >= Likeness.REWORDED or _matches_without_name(old, new, comparison):
        return ""
    if comparison.likeness is Likeness.UNRELATED:
        return "its name shares nothing with the remembered one, and neither does its id or address"
    if _is_rename_confirmed(old, new, comparison):
        return ""
    return f"'{new.label}' may be something other than '{old.label}'"


def _shows_other_picture(old: Traits, new: Traits, comparison: Comparison) -> bool:
    """Whether two nameless icons differ. `arrow-up` is not `arrow-down`, though they share a word."""
    if old.name or new.name or not old.icon or not new.icon:
        return False
    if not comparison.features.icon:
        return True
    old_words = set(filter(str.isalpha, old.icon))
    new_words = set(filter(str.isalpha, new.icon))
    each_has_own_word = bool(old_words - new_words and new_words - old_words)
    return not comparison.same_icon and each_has_own_word


def _matches_without_name(old: Traits, new: Traits, comparison: Comparison) -> bool:
    """Whether at least one of the two has no name, and their icon or their attributes match instead."""
    if old.name and new.name:
        return False
    return comparison.same_icon or _share_weak_attributes(old, new)


def _share_weak_attributes(old: Traits, new: Traits) -> bool:
    """Whether they share a numbered identity, an identity spelled another way, or a class that nothing else has."""
    shared = set(old.identities) & set(new.identities)
    if old.loose and new.loose:
        return share_unique_style(old, new)
    if old.label and new.label:
        return len(shared) > 1 and not contrasts(old.label, new.label)
    if _has_respelled_identity(old, new) or any(identity.startswith("name=") for identity in shared):
        return True
    if old.name or new.name:
        return False
    return bool(shared) or share_unique_style(old, new)


def _has_respelled_identity(old: Traits, new: Traits) -> bool:
    """Whether a lasting identity has kept its words, as when `saveOrder` becomes `save-order`."""
    if not any(map(is_lasting, old.identities)):
        return False
    words = identity_words(old)
    return bool(words) and words == identity_words(new)


def _is_rename_confirmed(old: Traits, new: Traits, comparison: Comparison) -> bool:
    """Whether a partly changed label is still the same element, because its address or identity is much the same."""
    if old.address and new.address:
        features = comparison.features
        return (
            _is_same_destination(old.address, new.address) and features.address >= 0.4 and features.neighbours >= WEAK
        )
    if comparison.likeness is not Likeness.EXTENDED or old.role == "button":
        return False
    if differ_by_qualifier(old.label, new.label):
        return False
    # A numbered id such as `el-12` says too little to confirm anything, so it needs a second word.
    words_needed = 1 if any(map(is_lasting, old.identities)) else 2
    words = identity_words(old)
    return sum(map(str.isalpha, words)) >= words_needed and words == identity_words(new)


def _is_same_destination(old_address: str, new_address: str) -> bool:
    """Whether the two have the same record numbers in their paths, and the same last part.

    The last part names the page or the action. The parts before it only say where the site keeps that.
    """
    same_record = numbers(old_address.partition("?")[0]) == numbers(new_address.partition("?")[0])
    same_last_part = old_address.rpartition("/")[2] == new_address.rpartition("/")[2]
    return same_record and same_last_part


def lost_part(pair: Pairing) -> str:
    part = pair.fingerprint.part
    if part and not pair.comparison.same_address and not part_to_press(part, pair.node):
        return f"it no longer holds '{part}'"
    return ""


def known_as_another(pair: Pairing) -> str:
    """Veto a candidate with the name that another element had on the remembered screen."""
    fingerprint, new, comparison, index = pair.fingerprint, pair.new, pair.comparison, pair.index
    if comparison.likeness is Likeness.SAME or comparison.same_address or not new.label or new.loose:
        return ""
    if gives_same_answer(pair.old, new):
        return ""
    was_on_screen = bool(new.name) and pair.node.is_control and token_of(pair.node) in fingerprint.other_controls
    if not was_on_screen and not any(same_words(new.label, name) for name in fingerprint.other_names):
        return ""
    # The remembered element may have been given a name that the other element still has too.
    with_this_name = sum(control.visible for control in index.controls_named(new.name))
    if new.name and comparison.identity and with_this_name > 1:
        return ""
    return f"'{new.label}' was a different element on the remembered screen"
