"""What became of a typed text, told from the screens before and after. No message here holds the text."""

import re
import unicodedata
from collections import Counter

from optics.drivers.mobile.blocks import are_side_by_side
from optics.drivers.mobile.tree import Tree
from optics.screen import Node

_LONGEST_PREFIX = 3
_ZERO_DECIMALS = re.compile(r"([.,][1-9]?)0{1,2}(?!\d)")


class TextEntry:
    """One text that was put into one field."""

    def __init__(self, field: Node, text: str, before: Tree, after: Tree) -> None:
        self._field = field
        self._text = text
        self._before = before
        self._after = after
        self._twin = _twin(field, before, after)
        self._old = before.entries[field]
        self._held = after.entries[self._twin] if self._twin else ""
        self._others = [other for other in _changed_fields(before, after) if other is not self._twin]

    @property
    def fault(self) -> str:
        """What went wrong with the typing.

        Empty if the field holds the text in any format, or the app has taken the text and moved on.
        """
        if not self._text:
            if self._is_uncleared():
                return f"{self._field} has kept its text"
            return ""
        if stray := self.stray:
            return f"the text for {self._field} went into {stray}"
        if self._twin is None or not self._twin.visible:
            return ""
        if self._is_after_old_text():
            return f"{self._field} has kept its old text before the new"
        if self._is_held() or _is_newly_shown(self._text, self._before, self._after):
            return ""
        return f"the app threw away the text for {self._field}"

    @property
    def stray(self) -> Node | None:
        """Another field that received the text by mistake, if any."""
        return next(filter(self._has_strayed_into, self._others), None)

    @property
    def is_partial(self) -> bool:
        """Whether only some of the text arrived, as in a field that is full or takes only digits."""
        held = _letters("".join([self._held, *(other.value for other in self._others)]))
        return 0 < len(held) < len(_letters(self._text))

    def _is_held(self) -> bool:
        typed, held = _letters(self._text), _letters(self._held)
        if self._field.password or not typed:
            return bool(self._held) or self._text.isspace()
        if self._held == self._old:
            # The app has either put the old value back or been given the same again.
            return _is_format_of(self._text, self._held)
        return bool(held)

    def _is_uncleared(self) -> bool:
        # Where a source names no placeholder, an empty field may report one as its value.
        can_tell = "placeholder" in self._field.attributes
        is_blank_form = not _letters(self._old).strip("0") or "_" in self._old
        return can_tell and self._held == self._old and not is_blank_form

    def _is_after_old_text(self) -> bool:
        old = _letters(self._old)
        # A prefix such as +44 is the field's own.
        return len(old) > _LONGEST_PREFIX and _letters(self._held) == old + _letters(self._text)

    def _has_strayed_into(self, other: Node) -> bool:
        """Whether the text went into `other`. If the focus moved during the typing, `other` has only the text's end."""
        if other.password:
            return not self._is_held()
        if not (self._text in other.value or self._text.endswith(other.value)):
            return False
        if self._field.password or not self._is_held():
            return True
        is_copy = _letters(self._text) in _letters(self._held)
        is_next_box = self._twin is not None and are_side_by_side(self._twin.box, other.box)
        return not (is_copy or is_next_box)


def has_left_a_trace(text: str, before: Tree, after: Tree) -> bool:
    """Whether a text that was typed at the focus has changed a field or come up on the screen."""
    return list(before.entries.values()) != list(after.entries.values()) or _is_newly_shown(text, before, after)


def _twin(field: Node, before: Tree, after: Tree) -> Node | None:
    """The same field on the later screen.

    An error message that comes up beside a field changes its handle, and the keyboard moves it. It is then found by
    its position among the fields that are like it.
    """
    twin = after.screen.twin(field)
    if twin in after.entries:
        return twin
    earlier = _fields_like(field, before)
    later = _fields_like(field, after)
    if before.screen.url != after.screen.url or len(earlier) != len(later):
        return None
    return later[earlier.index(field)]


def _fields_like(field: Node, tree: Tree) -> list[Node]:
    return [node for node in tree.entries if _identity(node) == _identity(field)]


def _identity(field: Node) -> tuple[str, ...]:
    return field.tag, field.attributes.get("id", ""), field.name


def _changed_fields(before: Tree, after: Tree) -> list[Node]:
    changed = []
    for field, old_entry in before.entries.items():
        twin = _twin(field, before, after)
        if twin and after.entries[twin] not in (old_entry, ""):
            changed.append(twin)
    return changed


def _is_newly_shown(text: str, before: Tree, after: Tree) -> bool:
    """Whether the text has come up outside the field, as a tag or a message does when the app empties the field."""
    wanted = _letters(text)
    new_texts = Counter(after.shown_texts) - Counter(before.shown_texts)
    return bool(wanted) and any(wanted == _letters(shown) for shown in new_texts)


def _is_format_of(text: str, value: str) -> bool:
    """Whether the value is the text in another format, as 12.00 is of 12, and +44 20 7946 of 207946."""
    typed = _letters(_ZERO_DECIMALS.sub(r"\1", text))
    held = _letters(_ZERO_DECIMALS.sub(r"\1", value))
    is_after_prefix = len(typed) > _LONGEST_PREFIX and held.endswith(typed)
    return held == typed or _letters(value) == _letters(text) or is_after_prefix


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text.casefold())))
