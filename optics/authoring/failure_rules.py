"""The rules for what a model may do after a step has failed. They keep the test of a broken app red."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from optics import lexicon
from optics.agent.task import ProposedStep
from optics.errors import Code
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import MODULE, TYPED
from optics.keywords.registry import find_keyword
from optics.project.model import Project, Step
from optics.project.selection import matches_any
from optics.results import Failure, Status, StepResult
from optics.safety.guards import is_risky
from optics.safety.intent import Intent
from optics.safety.refusal import Refusal, RefusalKind
from optics.screen import DIALOG_ROLES, Node
from optics.variables import literal, whole_name
from optics.versions.expanded_test import call_of, is_action, is_passive
from optics.words import slug, words_of

_RETRYING = re.compile(rf"\b({'|'.join(lexicon.RETRYING)})\b")
_SERVER_ERROR = re.compile(r"^5\d\d ")


@dataclass(frozen=True)
class FailedStep:
    step: Step
    records: Sequence[StepResult]  # The step's own record, and then the records of the steps nested in it.

    @property
    def failure(self) -> Failure:
        """The innermost error, leaving out steps that were only tried."""
        errors = (record.error for record in reversed(self.records) if record.error and not record.tried)
        return next(errors)

    @property
    def saw_server_error(self) -> bool:
        return any(map(_SERVER_ERROR.search, self.failure.failed_requests))

    @property
    def tried_press(self) -> Step | None:
        """The press that a refused trial made in this step's place, if it took the app somewhere else.

        New steps start from there, so they must begin with it.
        """
        heal = self.records[0].refused_heal
        if heal is None or heal.stopped or heal.effect != "changed":
            return None
        tried = heal.steps[-1]
        keyword = find_keyword(tried.keyword)
        if keyword.takes(TYPED):
            return None
        return Step(keyword.name, (literal(tried.params[0]), *tried.params[1:]))

    @property
    def _had_write_stopped(self) -> bool:
        stopped = [record.refused_heal.stopped for record in self.records if record.refused_heal]
        return any(request and not request.startswith("GET ") for request in stopped)

    def why_not_to_reauthor(self, project: Project, objective_steps: Sequence[Step]) -> str:
        """Return why re-authoring must not try to fix this failure, or an empty text if it may."""
        if self.failure.code not in (Code.NOT_FOUND, Code.FAILED):
            return "the failure is not one of the app's flow"
        if self._is_under_never_heal(project):
            return "its element is under never_heal"
        if self._had_write_stopped:
            return "a heal's request was stopped, and only a person may let it through"
        if is_action(self.step):
            return ""
        if not any(map(is_action, objective_steps)):
            return "its objective has no action to re-author"
        if not all(map(_can_run_again, self.records)):
            return f"{self.records[0].keyword} is kept as written, and cannot be run twice"
        return ""

    def _is_under_never_heal(self, project: Project) -> bool:
        call = call_of(self.step)
        if call is None:
            return False
        names = [whole_name(element.cell) or element.cell for element in call.elements]
        return any(matches_any(name, project.settings.never_heal) for name in names)


def _can_run_again(record: StepResult) -> bool:
    """Whether a step may run a second time.

    A step that only reads the screen may run again: that is harmless, and new actions can change its result.
    """
    if record.status is Status.SKIPPED:
        return True
    keyword = find_keyword(record.keyword)
    if keyword.group is Group.ACTION:
        if keyword.effect is Effect.READ:
            return True
        return _never_found_its_element(record) and keyword.effect is not Effect.ANYTHING
    if keyword.group is Group.CHECK:
        return record.status is Status.PASSED or keyword.effect is Effect.READ
    # The steps of a module that it runs have records of their own.
    return keyword.takes(MODULE) or keyword.effect is Effect.WAIT


def _never_found_its_element(record: StepResult) -> bool:
    return record.error is not None and record.error.code == Code.NOT_FOUND and not record.matched


def has_effect(proposed: ProposedStep) -> bool:
    """Whether the step changed the screen or used a control. Pressing a heading always works, and does not count."""
    reaches_control = proposed.node is not None and proposed.node.control() is not None
    return proposed.changed_screen or (reaches_control and not is_passive(proposed.step))


class RepeatGuard:
    """Refuses to repeat an action that ran before the failure. An app that works only at the second try is broken."""

    def __init__(
        self, records: Sequence[StepResult], objective: int, intent: Intent, risky_words: Sequence[str]
    ) -> None:
        self._used_elements = _used_elements(records, objective)
        self._intent_words = " ".join(words_of(" ".join(intent.phrases)))
        self._risky_words = risky_words
        self.new_steps: list[ProposedStep] = []  # What the model has done since the failure.

    def is_repeat(self, proposed: ProposedStep) -> bool:
        """Whether the step acts on an element that was used before the failure."""
        return any(self._was_used(node, proposed) for node in _acted_on(proposed))

    def check(self, proposed: ProposedStep) -> Refusal | None:
        for node in _acted_on(proposed):
            if _RETRYING.search(_normal_wording(node)) and not _RETRYING.search(self._intent_words):
                reason = f"{node} tries again after a fault, and the test must show that fault"
                return Refusal(RefusalKind.HIDES_DEFECT, reason)
            if self._is_second_try(node, proposed):
                reason = f"{node} has been used already, and doing it again would hide that it did not work"
                return Refusal(RefusalKind.HIDES_DEFECT, reason)
        return None

    def _was_used(self, node: Node, proposed: ProposedStep) -> bool:
        if is_passive(proposed.step):
            return False
        return str(node) in self._used_elements or str(node.control() or node) in self._used_elements

    def _is_second_try(self, node: Node, proposed: ProposedStep) -> bool:
        if self._retries_last_step(node, proposed):
            return True
        # Text that is typed together with its Enter is new input, after which a form may be sent again.
        if node in proposed.pressed_by_key and _enters_data(proposed):
            return False
        return self._was_used(node, proposed) and not self._may_use_again(node)

    def _retries_last_step(self, node: Node, proposed: ProposedStep) -> bool:
        """Whether the model repeats its own last step, when that changed nothing or is risky."""
        if not self.new_steps or is_passive(proposed.step):
            return False
        last = self.new_steps[-1]
        is_same_element = any(earlier.handle == node.handle for earlier in _acted_on(last))
        either_is_by_key = bool(last.pressed_by_key or proposed.pressed_by_key) and not is_passive(last.step)
        is_same_action = last.step.keyword == proposed.step.keyword or either_is_by_key
        if not is_same_element or not is_same_action:
            return False
        return not last.changed_screen or is_risky(node, self._risky_words)

    def _may_use_again(self, node: Node) -> bool:
        """Whether using the control again moves the flow on, and is not a retry.

        A wizard has one Next for all its pages, and a form may want one more field before it is sent.
        """
        if node.editable:
            return False
        progress = [proposed for proposed in self.new_steps if self._is_progress(proposed)]
        if any(map(_enters_data, progress)):
            return True
        if is_risky(node, self._risky_words):
            return False
        return any(map(_makes_choice, progress)) or _normal_wording(node) in lexicon.GOING_FORWARD

    def _is_progress(self, proposed: ProposedStep) -> bool:
        return has_effect(proposed) and not self.is_repeat(proposed) and proposed.node is not None


def _acted_on(proposed: ProposedStep) -> list[Node]:
    """The step's element, and whatever its Enter or Space presses."""
    own = [proposed.node] if proposed.node else []
    return [*own, *proposed.pressed_by_key]


def _used_elements(records: Sequence[StepResult], objective: int) -> set[str]:
    """Return the elements that this objective has acted on, and the last one that the test has acted on."""
    actions = [record for record in records if _acted_on_element(record)]
    used = {record.matched for record in actions if record.objective == objective}
    if actions:
        used.add(actions[-1].matched)
    return used


def _acted_on_element(record: StepResult) -> bool:
    if record.status is not Status.PASSED or not record.matched:
        return False
    keyword = find_keyword(record.keyword)
    return keyword.group is Group.ACTION and keyword.effect is not Effect.READ and not keyword.is_passive


def _enters_data(proposed: ProposedStep) -> bool:
    return find_keyword(proposed.step.keyword).effect is Effect.ENTER_DATA


def _makes_choice(proposed: ProposedStep) -> bool:
    if proposed.node is None or is_passive(proposed.step):
        return False
    return _normal_wording(proposed.node) not in lexicon.NOT_A_CHOICE


def could_remove_something(proposed: ProposedStep, intent: Intent, recorded_data: Sequence[str]) -> bool:
    """Whether the step could remove something. An absence check also passes after a step that only leaves the screen.

    Enter and Escape count, since they confirm or close a dialog.
    """
    node = proposed.node
    if node is None or is_passive(proposed.step):
        cells = [slug(cell) for cell in proposed.step.cells]
        return cells in (["enter"], ["escape"])
    if node.editable:
        return any(cell in recorded_data for cell in proposed.step.cells)
    if _normal_wording(node) in (*lexicon.AFFIRMATIVES, *lexicon.CLOSING) or is_risky(node):
        return True
    if _key_words(intent) & set(words_of(node.wording)):
        return True
    return _is_in_dialog(node) and node.role != "link"


def _key_words(intent: Intent) -> set[str]:
    """Return the verb that starts each of the intent's sentences, and the words of its elements' names."""
    words: set[str] = set()
    for sentence in intent.prose:
        words.update(words_of(sentence)[:1])
    for name in intent.names:
        words.update(words_of(name))
    return words - lexicon.FILLER


def _is_in_dialog(node: Node) -> bool:
    return any(part.floating or part.role in DIALOG_ROLES for part in node.lineage())


def _normal_wording(node: Node) -> str:
    return " ".join(words_of(node.wording))
