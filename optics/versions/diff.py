"""The differences between two versions of a test, and the cautions that follow from them."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest

from optics.project.model import Step
from optics.secrets import MASK
from optics.versions.cautions import (
    NO_CHECK_FOLLOWS,
    ONLY_ABSENCE_CHECK_FOLLOWS,
    WRITTEN_BY_MODEL,
    changed_check_caution,
)
from optics.versions.expanded_test import ExpandedTest, checks_in, is_absence_check, is_action, same_step_keys, step_key
from optics.versions.format import CellReference, StoredRow, StoredStep, StoredTest
from optics.versions.secret_refs import SecretRefs

_NO_OBJECTIVE = StoredRow("")


def step_text(step: StoredStep, *, explained: bool = True) -> str:
    """Return the step as one line, with secrets masked. With `explained`, its instruction follows as a comment."""
    parts = [step.keyword, *map(_cell_text, step.cells)]
    if explained and step.instruction:
        parts.append(f"# {step.instruction}")
    return "  ".join(parts)


def _cell_text(cell: str | CellReference) -> str:
    if isinstance(cell, str):
        return cell or '""'
    return MASK


def heading(row: StoredRow) -> str:
    if row.objective:
        return f"{row.module}: {row.objective}"
    return row.module


def diff_lines(old: StoredTest, new: StoredTest) -> list[str]:
    """Return each objective that differs, in full. A line starts with `@` for a heading, or `+`, `-` or a space."""
    lines = []
    headings = SequenceMatcher(None, list(map(heading, old)), list(map(heading, new)), autojunk=False)
    for _, old_start, old_end, new_start, new_end in headings.get_opcodes():
        for before, after in zip_longest(old[old_start:old_end], new[new_start:new_end], fillvalue=_NO_OBJECTIVE):
            lines += _objective_diff(before, after)
    return lines


def _objective_diff(before: StoredRow, after: StoredRow) -> list[str]:
    old_lines = [step_text(step) for step in before.steps]
    new_lines = [step_text(step) for step in after.steps]
    headings = [heading(before)]
    if heading(after) != heading(before):
        headings.append(heading(after))
    elif old_lines == new_lines:
        return []
    title = " -> ".join(text for text in headings if text)
    return [f"@ {title}", *_marked_lines(old_lines, new_lines)]


def _marked_lines(old: list[str], new: list[str]) -> Iterator[str]:
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind == "equal":
            yield from (f"  {line}" for line in old[old_start:old_end])
        else:
            yield from (f"- {line}" for line in old[old_start:old_end])
            yield from (f"+ {line}" for line in new[new_start:new_end])


def changed_checks(old: ExpandedTest, new: ExpandedTest, secret_refs: SecretRefs) -> list[str]:
    """Return a caution for each objective whose checks, or other steps that are not actions, have changed.

    The two tests must have the same objectives.
    """
    cautions = []
    for before, after in zip(old, new, strict=True):
        old_checks = [step for step in before.steps if not is_action(step)]
        new_checks = [step for step in after.steps if not is_action(step)]
        if not before.steps or same_step_keys(old_checks, new_checks):
            continue
        dropped = _quoted(_missing_from(new_checks, old_checks), before.module, secret_refs)
        added = _quoted(_missing_from(old_checks, new_checks), before.module, secret_refs)
        cautions.append(changed_check_caution(before.module, _describe_change(dropped, added)))
    return cautions


def _quoted(steps: list[Step], module: str, secret_refs: SecretRefs) -> str:
    stored_steps = [secret_refs.store_step(step, module) for step in steps]
    return " and ".join(f"'{step_text(step, explained=False)}'" for step in stored_steps)


def _describe_change(dropped: str, added: str) -> str:
    if dropped and added:
        return f"{dropped} became {added}"
    if dropped:
        return f"{dropped} was dropped"
    if added:
        return f"{added} was added"
    return "they are not in the same order or number"


def _missing_from(steps: list[Step], wanted: list[Step]) -> list[Step]:
    keys = {step_key(step) for step in steps}
    return [step for step in wanted if step_key(step) not in keys]


def cautions_about(old: ExpandedTest, new: ExpandedTest, secret_refs: SecretRefs) -> list[str]:
    """Return the cautions that can be found by comparing the steps, without running them."""
    cautions = changed_checks(old, new, secret_refs)
    if any(after.steps and not before.steps for before, after in zip(old, new, strict=True)):
        cautions.append(WRITTEN_BY_MODEL)
    later_checks = list(checks_in(_after_last_change(old, new), secret_refs.project))
    if not later_checks:
        cautions.append(NO_CHECK_FOLLOWS)
    elif all(map(is_absence_check, later_checks)):
        cautions.append(ONLY_ABSENCE_CHECK_FOLLOWS)
    return cautions


def _after_last_change(old: ExpandedTest, new: ExpandedTest) -> list[Step]:
    """Return the new test's steps that follow its last changed action, in reverse order."""
    following: list[Step] = []
    for before, after in reversed(list(zip(old, new, strict=True))):
        following += _after_last_changed_action(before.steps, after.steps)
        if not same_step_keys(before.steps, after.steps):
            break
    return following


def _after_last_changed_action(old: Sequence[Step], new: Sequence[Step]) -> Iterator[Step]:
    old_backwards = reversed(old)
    for new_step in reversed(new):
        old_step = next(old_backwards, None)
        if _is_changed_action(old_step, new_step):
            return
        yield new_step


def _is_changed_action(old: Step | None, new: Step) -> bool:
    if is_action(new):
        return old is None or step_key(old) != step_key(new)
    return old is not None and is_action(old)
