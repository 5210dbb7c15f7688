"""The lines that edits would change in the user's files, with no secret in them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import NamedTuple

from optics.project.edits import Edits
from optics.project.encoding import Decoder
from optics.project.journal import FileChange
from optics.review.hidden_values import LINE_END, masked_lines
from optics.review.state import ReviewState
from optics.secrets import MASK, is_secret_name

_CONTEXT_LINES = 2


class DiffLine(NamedTuple):
    sign: str  # "+", "-", or " " for a line that stays. Empty for a gap.
    number: int  # In the file as it is now for "-", and otherwise as it will be.
    text: str


@dataclass
class FileDiff:
    file: str
    is_new: bool
    lines: list[DiffLine]

    @property
    def has_mask(self) -> bool:
        return any(MASK in line.text for line in self.lines)


def file_diffs(edits: Edits, state: ReviewState, *, moves_steps: bool = False) -> list[FileDiff]:
    """With `moves_steps`, a file may get a cell from any other, as when a version is written."""
    known = {*state.secrets.values, *_named_like_secrets(state)}
    diffs = []
    for change in edits.suite_changes():
        hidden = state.version_store.secret_refs.hidden_values(change.file, with_all_steps=moves_steps)
        diffs.append(_diff_of(change, edits, known | hidden))
    return diffs


def _named_like_secrets(state: ReviewState) -> Iterator[str]:
    """An element such as `password_field` holds a locator, which its heal must be able to show."""
    healed = {heal.element for heal in state.heal_review.heals()}
    for name, values in state.project.elements.items():
        if is_secret_name(name) and name not in healed:
            yield from (value.text for value in values)


def _diff_of(change: FileChange, edits: Edits, hidden: Collection[str]) -> FileDiff:
    decoder = Decoder(edits.project.settings.encoding)
    old, new = (decoder.decode(data or b"", change.file).text for data in (change.before, change.after))
    lines = _changed_lines(old, new, hidden, edits.lines_of_changed_definitions(change.file))
    return FileDiff(change.file, change.before is None, list(_with_gaps(lines)))


def _changed_lines(old: str, new: str, hidden: Collection[str], context: set[int]) -> Iterator[tuple[int, DiffLine]]:
    """Each line to show, after its place in the whole diff.

    A line that stays is shown only if its number is in `context`. Any other may hold a secret that nothing marks.
    """
    old_shown, new_shown = masked_lines(old, hidden), masked_lines(new, hidden)
    whole = []
    matcher = SequenceMatcher(None, LINE_END.split(old), LINE_END.split(new))
    for kind, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            whole += [DiffLine("-", index + 1, old_shown[index]) for index in range(old_start, old_end)]
        sign = " " if kind == "equal" else "+"
        whole += [DiffLine(sign, index + 1, new_shown[index]) for index in range(new_start, new_end)]
    for place, line in enumerate(whole):
        near = whole[max(0, place - _CONTEXT_LINES) : place + _CONTEXT_LINES + 1]
        if line.sign != " " or (line.number in context and any(each.sign != " " for each in near)):
            yield place, line


def _with_gaps(lines: Iterator[tuple[int, DiffLine]]) -> Iterator[DiffLine]:
    last = None
    for place, line in lines:
        if last is not None and place > last + 1:
            yield DiffLine("", 0, "")
        last = place
        yield line
