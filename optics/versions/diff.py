"""What differs between two versions of a test, and which differences need a person's eye."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from optics.project.model import Step
from optics.secrets import MASK
from optics.versions.expanded_test import ExpandedTest, checks_in, is_absence_check, is_action, same_step_keys, step_key
from optics.versions.format import StoredRow, StoredScript, StoredStep
from optics.versions.secret_refs import SecretRefs

_NO_ROW = StoredRow("")


def step_text(step: StoredStep, *, explained: bool = True) -> str:
    cells = [(cell or '""') if isinstance(cell, str) else MASK for cell in step.cells]
    return "  ".join([step.keyword, *cells, *([f"# {step.instruction}"] if explained and step.instruction else [])])


def heading(row: StoredRow) -> str:
    return f"{row.module}: {row.objective}" if row.objective else row.module


def diff_lines(old: StoredScript, new: StoredScript) -> list[str]:
    """Each objective that differs, in full. A line starts with `@` for a heading, or with `+`, `-` or a space."""
    lines = []
    rows = SequenceMatcher(None, list(map(heading, old)), list(map(heading, new)), autojunk=False)
    for _, old_start, old_end, new_start, new_end in rows.get_opcodes():
        for before, after in zip_longest(old[old_start:old_end], new[new_start:new_end], fillvalue=_NO_ROW):
            steps = list(_compared(list(map(step_text, before.steps)), list(map(step_text, after.steps))))
            title = " -> ".join(dict.fromkeys(filter(None, map(heading, (before, after)))))
            if heading(before) != heading(after) or any(line[0] != " " for line in steps):
                lines += [f"@ {title}", *steps]
    return lines


def _compared(old: list[str], new: list[str]) -> Iterator[str]:
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        yield from (f"{' ' if kind == 'equal' else '-'} {line}" for line in old[old_start:old_end])
        yield from (f"+ {line}" for line in new[new_start:new_end] if kind != "equal")


def changed_checks(old: ExpandedTest, new: ExpandedTest, secret_refs: SecretRefs) -> list[str]:
    """A sentence for each kept step that is gone or new. The scripts have the same rows."""
    said = []
    for before, after in zip(old, new, strict=True):
        ours, theirs = ([step for step in row.steps if not is_action(step)] for row in (before, after))
        if not before.steps or same_step_keys(ours, theirs):
            continue
        gone, added = (
            " and ".join(
                f"'{step_text(secret_refs.store_step(step, before.module), explained=False)}'" for step in steps
            )
            for steps in (_lacking(ours, theirs), _lacking(theirs, ours))
        )
        change = f"{gone} became {added}" if gone and added else f"{gone} was dropped" if gone else ""
        change = change or (f"{added} was added" if added else "they are not in the same order or number")
        said.append(f"A check changed in '{before.module}': {change}.")
    return said


def _lacking(steps: list[Step], others: list[Step]) -> list[Step]:
    return [step for step in steps if step_key(step) not in map(step_key, others)]


def cautions_about(old: ExpandedTest, new: ExpandedTest, secret_refs: SecretRefs) -> list[str]:
    """The reasons for review that the steps alone show."""
    cautions = changed_checks(old, new, secret_refs)
    if any(row.steps and not before.steps for before, row in zip(old, new, strict=True)):
        cautions.append("A model wrote these steps and their checks. Make sure that the checks prove the objective.")
    after = list(checks_in(_after_last_change(old, new), secret_refs.project))
    if not after:
        cautions.append("No check follows the new steps, so nothing shows that they work.")
    elif all(map(is_absence_check, after)):
        cautions.append("Only a check for absence follows the new steps, and a wrong screen would pass it too.")
    return cautions


def _after_last_change(old: ExpandedTest, new: ExpandedTest) -> list[Step]:
    following: list[Step] = []
    for before, after in reversed(list(zip(old, new, strict=True))):
        ours, theirs = list(before.steps), list(after.steps)
        while theirs and (not is_action(theirs[-1]) or (ours and step_key(ours[-1]) == step_key(theirs[-1]))):
            if ours and is_action(ours[-1]) and not is_action(theirs[-1]):
                break
            following.append(theirs.pop())
            del ours[-1:]
        if not same_step_keys(before.steps, after.steps):
            break
    return following
