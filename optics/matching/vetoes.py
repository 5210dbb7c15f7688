"""Reasons why a candidate is not the remembered element, however well it scores. Each is a sentence, or empty."""

from optics.matching.attributes import ControlKind, holds_value, is_lasting
from optics.matching.fingerprint import Fingerprint, page_of
from optics.matching.labels import (
    Likeness,
    acts_on_row,
    changes_meaning,
    contrasts,
    is_longer,
    likeness,
    qualified,
)
from optics.matching.scoring import Comparison, identity_words
from optics.matching.screen_index import ScreenIndex
from optics.matching.spelling import bracketed_number, index_key, numbers, same_words
from optics.matching.surroundings import LONGEST_TEXT, SITE_WIDE, sections_of
from optics.matching.traits import Purpose, Traits
from optics.screen import Node

_SOME = 0.3  # Below this, a sign says nothing.
_KIND_NAMES = {
    ControlKind.BUTTON: "a button or link",
    ControlKind.TOGGLE: "a checkbox or switch",
    ControlKind.FIELD: "a text field",
    ControlKind.CHOICE: "a list to choose from",
    ControlKind.PLAIN: "plain text",
}
_SPECIAL_FIELDS = {f"type={kind}" for kind in ("email", "tel", "url", "number", "date", "time", "search", "range")}


def wrong_kind(fingerprint: Fingerprint, node: Node, new: Traits, found: Comparison) -> str:
    old = fingerprint.traits
    if fingerprint.password != node.password:
        return "it is a password field" if node.password else "it is not a password field"
    if old.kind is ControlKind.PLAIN and not old.name and new.name and not found.identity and not found.same_icon:
        return "it is a text of its own, and the remembered element had none"
    if old.kind is new.kind:
        ours, theirs = (_SPECIAL_FIELDS.intersection(each.style) for each in (old, new))
        differs = ours and theirs and ours != theirs and found.likeness < Likeness.REWORDED
        return "it takes another type of input" if differs else ""
    kinds = {old.kind, new.kind}
    if fingerprint.purpose is Purpose.TYPE:
        fits = new.kind is ControlKind.FIELD
    elif old.kind is ControlKind.PLAIN:
        fits = new.kind is not ControlKind.FIELD or old.role == "label" or bool(found.identity)
    else:
        fits = bool(found.identity) or (
            kinds == {ControlKind.BUTTON, ControlKind.CHOICE} and fingerprint.purpose is Purpose.SELECT
        )
    return "" if fits else f"it is {_KIND_NAMES[new.kind]}, not {_KIND_NAMES[old.kind]}"


def other_meaning(fingerprint: Fingerprint, new: Traits, found: Comparison) -> str:
    """A name that says something else outweighs an id. Only a link's address shows that it does the same."""
    old = fingerprint.traits
    if found.same_address or not (old.label and new.label):
        return ""
    if found.likeness is Likeness.CONTRARY or _is_numbered_sibling(fingerprint, new):
        return f"'{new.label}' means something other than '{old.label}'"
    if shown := _contrary_alias(old, new):
        return f"it now shows '{shown}'"
    if found.likeness >= Likeness.REWORDED:
        return ""
    may_differ = changes_meaning(old.label, new.label)
    if not found.identity.startswith("testid") and not old.address:
        may_differ |= found.likeness is Likeness.EXTENDED and qualified(old.label, new.label)
        may_differ |= old.kind is ControlKind.BUTTON and is_longer(old.label, new.label)
    return f"'{new.label}' may do something other than '{old.label}'" if may_differ else ""


def _is_numbered_sibling(fingerprint: Fingerprint, new: Traits) -> bool:
    """Beside `Box (2)`, the number in `Box (1)` was no count."""
    name = fingerprint.name
    number = bracketed_number(name)
    if not number or number == bracketed_number(new.name) or not same_words(name, new.name):
        return False
    siblings = (rival.name for rival in fingerprint.rivals if same_words(rival.name, name))
    return any(bracketed_number(sibling) not in ("", number) for sibling in siblings)


def _contrary_alias(old: Traits, new: Traits) -> str:
    """A button may keep the name that it gives a screen reader while what it shows changes."""
    if old.kind is not ControlKind.BUTTON or old.title:
        return ""
    ours = [old.name, *old.aliases]
    gained = [alias for alias in new.aliases if alias not in ours and not alias.isdecimal()]
    lost = [alias for alias in old.aliases if alias not in (new.name, *new.aliases)] or ours[:1]
    return next((alias for alias in gained if any(changes_meaning(text, alias) for text in lost)), "")


def nothing_ties(fingerprint: Fingerprint, new: Traits, found: Comparison) -> str:
    """Place and style are never enough: a name, a lasting identity or a picture must carry over."""
    old = fingerprint.traits
    if found.identity or found.same_address:
        return ""
    if not old.name and not new.name and old.icon and new.icon and _shows_other_picture(old, new, found):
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


def _shows_other_picture(old: Traits, new: Traits, found: Comparison) -> bool:
    """`arrow-up` is not `arrow-down`, though they share a word."""
    ours, theirs = ({word for word in each.icon if word.isalpha()} for each in (old, new))
    return not found.signs.icon or (not found.same_icon and bool(ours - theirs and theirs - ours))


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
    if old.address and new.address:
        same_record = numbers(old.address.partition("?")[0]) == numbers(new.address.partition("?")[0])
        same_end = _last_part(old.address) == _last_part(new.address)
        return same_record and same_end and found.signs.address >= 0.4 and found.signs.company >= _SOME
    if found.likeness is not Likeness.EXTENDED or qualified(old.label, new.label) or old.role == "button":
        return False
    # A counted id such as `el-12` says too little to be a witness.
    ours = identity_words(old)
    is_telling = sum(map(str.isalpha, ours)) >= (1 if any(map(is_lasting, old.identities)) else 2)
    return is_telling and ours == identity_words(new)


def _last_part(address: str) -> str:
    """It names the page or the action, where the parts before it only say where the site keeps that."""
    return address.rpartition("/")[2]


def known_as_another(fingerprint: Fingerprint, new: Traits, found: Comparison, screen_index: ScreenIndex) -> str:
    if found.likeness is Likeness.SAME or found.same_address or not new.label or new.loose:
        return ""
    if not any(same_words(new.label, name) for name in fingerprint.other_names):
        return ""
    # Ours may have taken a name that the other element still has too.
    shown = [node for node in screen_index.controls_by_name.get(index_key(new.name), []) if node.visible]
    if new.name and found.identity and len(shown) > 1:
        return ""
    return f"'{new.label}' was a different element on the remembered screen"


def out_of_place(fingerprint: Fingerprint, new: Traits, found: Comparison, screen_index: ScreenIndex) -> str:
    if fingerprint.row.keys:
        return _in_other_list(fingerprint, new, found, screen_index)
    return _elsewhere(fingerprint, new, found, screen_index) or _strayed(fingerprint, new, found)


def contrary_section(fingerprint: Fingerprint, new: Traits) -> str:
    ours = fingerprint.traits.section
    return f"it is under '{new.section}', not '{ours}'" if likeness(ours, new.section) is Likeness.CONTRARY else ""


def _in_other_list(fingerprint: Fingerprint, new: Traits, found: Comparison, screen_index: ScreenIndex) -> str:
    """Ben has a row among the users, and another among the invoices."""
    old, keys = fingerprint.traits, fingerprint.row.keys
    if found.same_address or found.identity or old.section in keys or new.section in keys:
        return ""
    on_other_page = page_of(screen_index.url) != fingerprint.page and _under_other_heading(
        old, new, found.signs.company
    )
    if on_other_page or _names_other_subject(old.section, new.section, same_identity=False):
        return f"it is under '{new.section}', not '{old.section}'"
    return ""


def _strayed(fingerprint: Fingerprint, new: Traits, found: Comparison) -> str:
    """Pages repeat the words of their links, so one that has left its place and its neighbours is a namesake."""
    old, signs = fingerprint.traits, found.signs
    if old.address and not found.same_address and not found.identity and acts_on_row(old.name) and not signs.style:
        return f"'{new.name}' could be about anything, and this one has another address and style"
    if found.identity or signs.company >= _SOME or (old.role != "link" and old.kind is not ControlKind.PLAIN):
        return ""
    if found.same_address:
        is_stray = {old.landmark, new.landmark} == {"banner", "contentinfo"} and signs.place < _SOME
    else:
        is_stray = signs.place < (_SOME if signs.company else 0.5)
    return "it has neither the remembered place nor the remembered neighbours" if is_stray else ""


def _elsewhere(fingerprint: Fingerprint, new: Traits, found: Comparison, screen_index: ScreenIndex) -> str:
    """The same words in another form, dialog or page are another control."""
    old = fingerprint.traits
    if found.same_address or (old.landmark in SITE_WIDE and new.landmark in SITE_WIDE):
        return ""
    if old.section and new.section and _names_other_subject(old.section, new.section, bool(found.identity)):
        return f"it is under '{new.section}', not '{old.section}'"
    on_other_page = page_of(screen_index.url) != fingerprint.page
    if found.identity and not on_other_page:
        return ""
    if _acts_on_heading(old) and likeness(old.section, new.section) is Likeness.EXTENDED:
        return f"it is under '{new.section}', not '{old.section}'"
    kept = found.signs.company if old.company else 0
    if _under_other_heading(old, new, kept) and not _only_retitled(fingerprint, new, found, screen_index):
        return f"it is under '{new.section}', not '{old.section}'"
    if new.section and not old.section and not found.identity and _apart_from_company(old, new, screen_index):
        return f"it is under '{new.section}', apart from the controls that stood with it"
    if (old.landmark == "dialog") != (new.landmark == "dialog") and kept < _SOME:
        return "it is in a dialog" if new.landmark == "dialog" else "it is not in a dialog"
    if len(old.company) > 1 and kept < 0.1 and not _still_shown(old.company, screen_index):
        return "nothing that stood around the remembered element is on this screen"
    return ""


def _acts_on_heading(old: Traits) -> bool:
    """Buy under `Pro` buys something else than Buy under `Pro Max`."""
    return old.role == "button" and acts_on_row(old.name)


def _under_other_heading(old: Traits, new: Traits, kept: float) -> bool:
    """A heading that was only added or dropped, under one that stayed, changes nothing."""
    pairs = [(old.section, new.section)] + [(old.section, new.chapter), (old.chapter, new.section)] * (kept >= _SOME)
    return bool(old.section and new.section) and all(likeness(*pair) < Likeness.EXTENDED for pair in pairs)


def _only_retitled(fingerprint: Fingerprint, new: Traits, found: Comparison, screen_index: ScreenIndex) -> bool:
    """A form whose fields are the same, or a link among the same neighbours, may get a new heading."""
    old = fingerprint.traits
    may_be_other_page = page_of(screen_index.url) != fingerprint.page or "*" in fingerprint.page
    if may_be_other_page and likeness(fingerprint.title, screen_index.title[:LONGEST_TEXT]) < Likeness.REWORDED:
        return False
    if _acts_on_heading(old):
        return False
    if found.identity or (old.role == "link" and not acts_on_row(old.name) and not found.signs.other_address):
        return found.signs.company >= _SOME
    fields = [
        text for text in new.company if any(map(holds_value, screen_index.controls_by_name.get(index_key(text), [])))
    ]
    kept = {field for field in fields for text in old.company if likeness(text, field) >= Likeness.REWORDED}
    return len(kept | ({new.name} if new.kind is ControlKind.FIELD else set())) >= 2


def _apart_from_company(old: Traits, new: Traits, screen_index: ScreenIndex) -> bool:
    others = (text for text in old.company if not same_words(text, new.name))
    named = (node for text in others for node in screen_index.controls_by_name.get(index_key(text), [])[:4])
    sections = [sections_of(node, screen_index)[0] for node in named if node.visible and node.role != "link"]
    return bool(sections) and new.section not in sections


def _names_other_subject(ours: str, theirs: str, same_identity: bool) -> bool:
    """`Billing address` and `Shipping address`, or `Edit Ana` and `Edit Ben`."""
    alike = likeness(ours, theirs)
    return alike is Likeness.CONTRARY or (alike is Likeness.OVERLAPPING and not same_identity)


def _still_shown(texts: tuple[str, ...], screen_index: ScreenIndex) -> bool:
    return sum(bool(screen_index.saying(text)) for text in texts) * 3 >= len(texts)


def struck_out(fingerprint: Fingerprint, new: Traits) -> str:
    """A former price is not the price, nor the other way round."""
    old = fingerprint.traits
    was_struck = old.struck or old.role in ("s", "del", "strike")
    if not fingerprint.is_value or was_struck == new.struck:
        return ""
    return "it is struck out" if new.struck else "the remembered value was struck out, and this is not"


def wrong_value(fingerprint: Fingerprint, node: Node, new: Traits, found: Comparison, screen_index: ScreenIndex) -> str:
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
        if any(map(screen_index.is_sole_style, old.sole_style)) or (looks_different and not old.figure):
            return "it only stands where the value stood"
    return ""
