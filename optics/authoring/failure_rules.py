"""A step that failed, and what may and may not be done about it. These rules keep a defect red."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from optics import lexicon
from optics.agent.task import ProposedStep
from optics.errors import Code
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import MODULE
from optics.keywords.registry import find_keyword
from optics.project.model import Project, Step
from optics.project.selection import matches_any
from optics.results import Failure, Status, StepResult
from optics.safety.guards import is_risky
from optics.safety.intent import Intent
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import DIALOG_ROLES, Node
from optics.variables import whole_name
from optics.versions.expanded_test import call_of, is_action, is_passive
from optics.words import slug, words_of

_RETRYING = re.compile(rf"\b({'|'.join(lexicon.RETRYING)})\b")
_SERVER_ERROR = re.compile(r"^5\d\d ")


@dataclass(frozen=True)
class FailedStep:
    step: Step
    records: Sequence[StepResult]  # The step's own, and then those of the steps inside it.

    @property
    def failure(self) -> Failure:
        failed = (record for record in reversed(self.records) if record.error and not record.tried)
        return next(failed).error or Failure("", "")

    @property
    def saw_server_error(self) -> bool:
        return any(map(_SERVER_ERROR.search, self.failure.failed_requests))

    def why_final(self, project: Project, steps: Sequence[Step]) -> str:
        """Why no other actions could be the cure, if so. `steps` are those of its objective."""
        if self.failure.code not in (Code.NOT_FOUND, Code.FAILED):
            return "the failure is not one of the app's flow"
        call = call_of(self.step)
        elements = [whole_name(element.cell) or element.cell for element in call.elements] if call else []
        if any(matches_any(element, project.settings.never_heal) for element in elements):
            return "its element is under never_heal"
        if is_action(self.step):
            return ""
        if not any(map(is_action, steps)):
            return "its objective has no action to re-author"
        if not all(map(_can_run_again, self.records)):
            return f"{self.records[0].keyword} is kept as written, and cannot be run twice"
        return ""


def _can_run_again(record: StepResult) -> bool:
    """Only what looks at the screen can come out otherwise after more actions, and repeats nothing."""
    if record.status is Status.SKIPPED:
        return True
    keyword, passed = find_keyword(record.keyword), record.status is Status.PASSED
    if keyword.group is Group.ACTION:
        never_arrived = record.error is not None and record.error.code == Code.NOT_FOUND and not record.matched
        return keyword.effect is Effect.READ or (never_arrived and keyword.effect is not Effect.ANYTHING)
    if keyword.group is Group.CHECK:
        return passed or keyword.effect is Effect.READ
    # The steps of a module that it runs have records of their own.
    return keyword.takes(MODULE) or keyword.effect is Effect.WAIT


def has_effect(proposed: ProposedStep) -> bool:
    """Pressing a heading always works, and must not pass for doing something."""
    reaches_control = proposed.node is not None and proposed.node.control() is not None
    return proposed.changed_screen or (reaches_control and not is_passive(proposed.step))


class RepeatGuard:
    """An app that works only at the second try is broken, so what ran before a failure is not done again."""

    def __init__(self, records: Sequence[StepResult], objective: int, intent: Intent, risky: Sequence[str]) -> None:
        acted = [each for each in records if each.status is Status.PASSED and each.matched and _acts(each)]
        self._spent = {each.matched for each in acted if each.objective == objective or each is acted[-1]}
        self._meant = " ".join(words_of(" ".join(intent.phrases)))
        self._risky_words = risky
        self.since: list[ProposedStep] = []

    def is_repeat(self, proposed: ProposedStep) -> bool:
        reached = (proposed.node, proposed.node.control()) if proposed.node and not is_passive(proposed.step) else ()
        return any(str(node) in self._spent for node in reached if node)

    def check(self, proposed: ProposedStep) -> Refusal | None:
        node = proposed.node
        if node is None:
            return None
        if _RETRYING.search(_plain(node)) and not _RETRYING.search(self._meant):
            reason = f"{node} tries again after a fault, and the test must show that fault"
            return Refusal(RefusalKind.HIDES_DEFECT, reason)
        if self._is_at_once_again(node, proposed) or (self.is_repeat(proposed) and not self._is_next_turn(node)):
            reason = f"{node} has been used already, and doing it again would hide that it did not work"
            return Refusal(RefusalKind.HIDES_DEFECT, reason)
        return None

    def _is_at_once_again(self, node: Node, proposed: ProposedStep) -> bool:
        last = self.since[-1] if self.since else None
        if (
            last is None
            or last.node is None
            or last.node.handle != node.handle
            or last.step.keyword != proposed.step.keyword
        ):
            return False
        return not is_passive(proposed.step) and (not last.changed_screen or is_risky(node, self._risky_words))

    def _is_next_turn(self, node: Node) -> bool:
        """A wizard has one Next for all its pages, and a form may want one more field before it is sent."""
        if node.editable:
            return False
        fresh = [each for each in self.since if has_effect(each) and not self.is_repeat(each) and each.node]
        entered = any(find_keyword(each.step.keyword).effect is Effect.ENTER_DATA for each in fresh)
        if entered or is_risky(node, self._risky_words):
            return entered
        chosen = any(
            each.node and _plain(each.node) not in lexicon.NOT_A_CHOICE and not is_passive(each.step) for each in fresh
        )
        return chosen or _plain(node) in lexicon.GOING_FORWARD


def takes_away(proposed: ProposedStep, intent: Intent, recorded_data: Sequence[str]) -> bool:
    """Whether the move could be what removes a thing, and does not merely leave the screen that shows it."""
    node = proposed.node
    if node is None or is_passive(proposed.step):
        return [slug(cell) for cell in proposed.step.cells] in (["enter"], ["escape"])
    if node.editable:
        return any(cell in recorded_data for cell in proposed.step.cells)
    verbs = (word for prose in intent.prose for word in words_of(prose)[:1])
    meant = {*verbs, *(word for name in intent.names for word in words_of(name))} - lexicon.FILLER
    in_dialog = any(part.floating or part.role in DIALOG_ROLES for part in node.lineage())
    confirms = _plain(node) in (*lexicon.AFFIRMATIVES, *lexicon.CLOSING) or is_risky(node)
    return confirms or bool(meant & set(words_of(node.wording))) or (in_dialog and node.role != "link")


def _acts(record: StepResult) -> bool:
    keyword = find_keyword(record.keyword)
    return keyword.group is Group.ACTION and keyword.effect is not Effect.READ and not keyword.is_passive


def _plain(node: Node) -> str:
    return " ".join(words_of(node.wording))
