"""What one running step offers its keyword."""

import contextlib
import json
import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any, Protocol, TypeVar

from optics.drivers.keys import split_keys
from optics.drivers.mocks import Mock
from optics.drivers.protocol import Download, Driver
from optics.errors import Code, OpticsError, Problem
from optics.heal.proposals import CheckedElements
from optics.heal.request import ActionResult, HealRequest, PicturePaths
from optics.heal.trials import HealRefused
from optics.keywords.addresses import is_site_path, page_file, under_base
from optics.keywords.binding import shown_cells
from optics.keywords.call import Call
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import TYPED
from optics.locate.finder import Finder
from optics.locate.not_found import ElementNotFound
from optics.locate.query import Inspection, Lookup, PartialScope, Query
from optics.locate.text_match import PROSE_ROLES
from optics.locator import Kind
from optics.project.dotenv import gather_secrets
from optics.project.model import Step
from optics.results import SAVED_FILE_NOTE, CaseResult, Heal, StepResult
from optics.runner.artifacts import ArtifactStore
from optics.runner.baselines import StepBaselines
from optics.runner.default_app import default_app
from optics.runner.download_names import safe_name
from optics.runner.plain_fields import is_plain_field
from optics.runner.recordings import Recordings
from optics.runner.session import Session
from optics.runner.step_secrets import StepSecrets
from optics.screen import Box, Node, Screen
from optics.secrets import is_secret_environment_name
from optics.words import did_you_mean

T = TypeVar("T")

_VERDICTS = (Code.NOT_FOUND, Code.FAILED)


class StepHost(Protocol):
    """The part of the StepRunner that a running step uses."""

    session: Session
    step_secrets: StepSecrets
    recordings: Recordings
    case: CaseResult

    @property
    def artifacts(self) -> ArtifactStore: ...

    def run_module(self, name: str, *, inside: StepResult | None = None, tried: bool = False) -> None: ...

    def steps_inside(self, record: StepResult) -> AbstractContextManager[object]: ...

    def picture(self, outline: Node | None = None) -> bytes | None: ...

    def keep_picture(self, picture: bytes | None, label: str = "") -> str | None: ...

    def resolve(self, written: str) -> Path: ...


class StepContext:
    def __init__(
        self, step_runner: StepHost, step: Step, call: Call, record: StepResult, *, may_heal: bool = True
    ) -> None:
        self._step_runner = step_runner
        self._step = step
        self._call = call
        self._record = record
        self._may_heal = may_heal
        self._session = step_runner.session
        self.project = self._session.project
        self.variables = self._session.variables
        self.secrets = self._session.secrets
        self.users = self._session.users
        self._only_in_the_open = True  # Whether all that the step has typed went into plain fields.
        self._has_typed = False

    @property
    def driver(self) -> Driver:
        return self._session.driver

    @property
    def finder(self) -> Finder:
        return self._session.finder

    @property
    def baselines(self) -> StepBaselines:
        run_context = self._session.run_context
        writer = run_context.baseline_writer if run_context.options.update_baselines else None
        resolve = self._step_runner.resolve
        return StepBaselines(self._record, self._session.configuration, writer, resolve, self._keep_compared)

    def _keep_compared(self, picture: bytes | None, label: str) -> str | None:
        if self.project.settings.screenshots == "off" or self._record.tried:
            return None
        return self._step_runner.keep_picture(picture, label)

    def run(self) -> Any:
        """Run the step's keyword, and give its result."""
        keyword = self._call.keyword
        if (keyword.gives_input or keyword.group is Group.CHECK) and self._session.is_running:
            self._session.mocks.check(self.driver)
        if keyword.group is not Group.CHECK or keyword.effect is not Effect.READ or not self._session.is_running:
            return self._run_action()
        try:
            result = self._run_check()
        except OpticsError as error:
            if error.code in _VERDICTS:
                self._record.proposals, notes = self._checked.failed()
                error.evidence.notes += notes
            raise
        self._record.proposals = self._checked.passed()
        return result

    def _run_action(self) -> Any:
        try:
            return self._call.run(self)
        except OpticsError as error:
            if not self._has_typed:
                self._show_text_if_harmless(error)
            raise

    def _show_text_if_harmless(self, error: OpticsError) -> None:
        step_secrets = self._step_runner.step_secrets
        found = error.lookup.node if isinstance(error, ElementNotFound) and error.lookup.is_blocked else None
        if step_secrets.is_harmless(self._call, self._step_runner.case.name, found):
            self._record.params = shown_cells(self._step, typed_in_the_open=True)
            for argument in self._call.of_type(TYPED):
                step_secrets.typed(argument.cell, in_the_open=True)

    def _run_check(self) -> Any:
        try:
            result = self._call.run(self)
            self._checked.refuse_displaced()
            return result
        except OpticsError as error:
            has_new_proposal = error.code in _VERDICTS and self._checked.find_more_proposals()
            if not (has_new_proposal and self._session.run_context.options.repair):
                raise
        return self._call.run(self)

    @cached_property
    def _checked(self) -> CheckedElements:
        session = self._session
        return CheckedElements(session.healing, session.healer.pictures, is_repair=session.run_context.options.repair)

    def inspect(
        self, query: Query, until: Callable[[Inspection], object] | None = None, expected: Sequence[str] = ()
    ) -> Inspection:
        if self._record.tried:
            return self.finder.inspect(query, until)
        seen = self._checked.inspect(self._heal_request(query, str, None, ""), until, expected)
        self._note_partial(seen.partial_scopes)
        return seen

    def _note_partial(self, scopes: Sequence[PartialScope]) -> None:
        for note in map(str, scopes):
            if note not in self._record.notes:
                self.note(note)

    def act(self, query: Query, deliver: Callable[[Node], T], *, timeout: float | None = None, text: str = "") -> T:
        def traced(node: Node) -> T:
            self._step_runner.recordings.aiming_at(node)
            return deliver(node)

        if self._call.keyword.heals:
            result = self._session.healer.act(self._heal_request(query, traced, timeout, text))
        else:
            result = self.finder.act(query, lambda lookup, node: ActionResult(traced(node), lookup, node), timeout)
        self._record_match(query, result.lookup, result.node)
        if result.heal:
            self._record_heal(result.heal)
        return result.value

    def _heal_request(
        self, query: Query, deliver: Callable[[Node], T], timeout: float | None, text: str
    ) -> HealRequest[T]:
        return HealRequest(
            query=query,
            deliver=deliver,
            step=self._step,
            call=self._call,
            record=self._record,
            running=self,
            timeout=timeout,
            text=text,
            may_heal=self._may_heal and self._session.run_context.options.heal and not self._record.tried,
            case=self._step_runner.case.name,
            earlier=self._session.recent_steps,
        )

    def _record_heal(self, heal: Heal) -> None:
        """Record the step's first heal, which has the evidence. A heal of another element is added as a note."""
        first = self._record.heal
        if first is None:
            self._record.healed = True
            self._record.heal = heal
        elif (heal.element, heal.from_) != (first.element, first.from_):
            self.note(f"Also healed '{heal.element or heal.from_}' to {heal.to} by {heal.by}.")

    def picture(self, outline: Node) -> bytes | None:
        return self._step_runner.picture(outline)

    def keep_pictures(self, before: bytes | None, after: bytes | None) -> PicturePaths:
        after_path = self._record.screenshot = self._step_runner.keep_picture(after)
        if after_path is None:
            return None, None
        return self._step_runner.keep_picture(before, "before"), after_path

    def run_on_nodes(self, call: Call, nodes: Mapping[str, Node]) -> None:
        call.run(_ContextOnNodes(self._step_runner, call, nodes))

    def _record_match(self, query: Query, lookup: Lookup, node: Node) -> None:
        self.matched(str(node))
        if lookup.match_count > 1 and not query.index and not self._call.argument("index"):
            warning = f"'{query.target}' matches {lookup.match_count} elements, and the first was used."
            self.note(f"{warning} Add index=0 or another index to choose.")
            self.warn(str(Problem(warning, self._step.source)))
        self._note_partial(lookup.partial_scopes)
        for partial in lookup.partial_scopes:
            if partial.scope.kind is Kind.ROW:
                self.warn(
                    str(Problem(f"{partial} Write the whole text, so that no other row can fit.", self._step.source))
                )
        if self._call.keyword.effect is Effect.PRESS and node.role in PROSE_ROLES and not node.control():
            self.note(f"Pressed {node}, which is plain text and not a control.")

    def typing(self, text: str, field: Node | None) -> None:
        if field and field.password:
            self.secrets.add(text)
        self.secrets.typing(text)
        self._has_typed = True
        self._only_in_the_open = self._only_in_the_open and is_plain_field(field)
        for argument in self._call.of_type(TYPED):
            self._show_or_mask(argument.cell, text)
        self._session.memory.redactor.typed(text)

    def _show_or_mask(self, cell: str, text: str) -> None:
        """A typed cell is shown in reports only once all of it has gone into plain fields."""
        # In `ana<tab>hunter2` the text after the key goes into a field that is not known yet.
        later_pieces = [piece for _, piece in split_keys(cell)[1] if piece]
        is_last = not later_pieces or text == self.variables.fill(later_pieces[-1])
        in_the_open = self._only_in_the_open and is_last
        self._record.params = shown_cells(self._step, typed_in_the_open=in_the_open)
        if is_last:
            self._step_runner.step_secrets.typed(cell, in_the_open=in_the_open)

    def mock(self, mock: Mock) -> None:
        self._session.mocks.add(mock, self._step.source, self.driver)

    def matched(self, what: str) -> None:
        self._record.matched = what

    def note(self, text: str) -> None:
        self._record.notes.append(text)

    def warn(self, text: str) -> None:
        self._session.run_context.warn(text)

    def run_module(self, name: str) -> None:
        self._step_runner.run_module(name, inside=self._record)

    def try_module(self, name: str) -> bool:
        try:
            self._step_runner.run_module(name, inside=self._record, tried=True)
        except OpticsError as error:
            # A mistake in the module, or a dead browser, is a real error and does not make the condition false.
            if error.code not in _VERDICTS or isinstance(error, HealRefused):
                raise
            return False
        return True

    def inner_steps(self) -> AbstractContextManager[object]:
        return self._step_runner.steps_inside(self._record)

    def file(self, written: str) -> Path:
        path = self._step_runner.resolve(written)
        if not path.is_file():
            beside = (sibling.name for sibling in path.parent.glob("*"))
            fix = did_you_mean(path.name, beside) or " Its path starts at the project's folder."
            raise OpticsError(Code.MISSING, f"there is no file '{written}'.{fix}")
        return path

    def address(self, written: str) -> str:
        address = self._resolved_address(written)
        self._step_runner.step_secrets.values.opened(address or default_app(self.driver), self._call, self._record)
        return address

    def _resolved_address(self, written: str) -> str:
        base_url = self.project.settings.base_url
        if base_url and (is_site_path(written) or not written) and self.driver.platform == "browser":
            written = under_base(base_url, written)
        elif page := page_file(written, lambda path: self._step_runner.resolve(path).is_file()):
            path, query_or_fragment = page
            return self.file(path).as_uri() + query_or_fragment
        self.secrets.add_url(written)
        return written

    def environment(self, name: str) -> str:
        if name not in os.environ:
            raise OpticsError(
                Code.MISSING, f"the environment variable {name} is not set. Export it, or put it in .env."
            )
        value = os.environ[name]
        if is_secret_environment_name(name):
            self.secrets.add(value)
        self.secrets.add_url(value)
        with contextlib.suppress(ValueError, RecursionError):
            gather_secrets("", json.loads(value), self.secrets)
        return value

    def screenshot(self) -> bytes:
        return self._session.screenshots.take()

    def still_screenshot(self) -> tuple[bytes, Screen, list[Box]]:
        return self._session.screenshots.take_still()

    def keep_download(self, download: Download) -> str:
        file_name = safe_name(self.secrets.mask(download.name))
        name, path = self._step_runner.artifacts.keep_download(file_name, download.data)
        self.note(SAVED_FILE_NOTE + name)
        return path

    def save_capture(self, suffix: str, data: bytes) -> None:
        if self.project.settings.save_captures:
            label = self._record.event or self._step_runner.case.name
            if name := self._step_runner.artifacts.keep("captures", label, suffix, data):
                self.note(SAVED_FILE_NOTE + name)


class _ContextOnNodes(StepContext):
    """For a step on the way to a lost element. It acts on the nodes that the gate has seen, and leaves no record."""

    def __init__(self, step_runner: StepHost, call: Call, nodes: Mapping[str, Node]) -> None:
        name = call.keyword.name
        super().__init__(step_runner, Step(name), call, StepResult("", name), may_heal=False)
        self._nodes = nodes

    def act(self, query: Query, deliver: Callable[[Node], T], *, timeout: float | None = None, text: str = "") -> T:
        element = self._call.element_for(query.target)
        node = self._nodes.get(element.parameter.name) if element else None
        if node is None:
            raise OpticsError(Code.FAILED, f"'{query.target}' has not been checked, so nothing is done to it.")
        return deliver(node)

    def typing(self, text: str, field: Node | None) -> None:
        """Does nothing. A model wrote the text, so it is no secret and may be stored with the heal."""
