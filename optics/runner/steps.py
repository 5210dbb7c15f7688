"""Running steps and modules in a session, and recording each one."""

import contextlib
import time
import traceback
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from optics.drivers.protocol import NotDelivered
from optics.errors import Code, OpticsError
from optics.heal.trials import HealRefused
from optics.keywords.binding import bind, shown_cells
from optics.keywords.call import Call
from optics.keywords.declaration import Effect, Group, Keyword
from optics.keywords.flow import DEEPEST_MODULE
from optics.keywords.own import OwnKeyword
from optics.keywords.registry import keywords
from optics.keywords.typed_text import calls_of
from optics.project.model import Step
from optics.results import CaseResult, Failure, Status, StepResult
from optics.runner.artifacts import ArtifactStore
from optics.runner.inner_steps import InnerSteps
from optics.runner.recordings import Recordings
from optics.runner.session import Session
from optics.runner.signals import raising_lost_signals
from optics.runner.soft_checks import go_on_after, soften
from optics.runner.step_context import StepContext
from optics.runner.step_secrets import StepSecrets
from optics.screen import Node
from optics.secrets import MASK
from optics.words import did_you_mean, slug

# A shorter value in a page's address is not taken for a token, since masking it would hit ordinary text.
_SHORTEST_TOKEN = 8


class KeywordWrapper:
    """Stands around each step's keyword. This base class only runs it."""

    def run(self, call: Call, record: StepResult, run_keyword: Callable[[], Any]) -> Any:
        return run_keyword()


class StepRunner:
    context_type = StepContext

    def __init__(self, session: Session) -> None:
        self.session = session
        self.artifacts = ArtifactStore(session.run_context.output_folder, session.run_context.warn)
        self.recordings = Recordings(session)
        self.case = CaseResult("")  # Steps are recorded here.
        self.objective = 0  # Which of the test's objectives is running, counted from 0.
        self.step_secrets = StepSecrets(session.project, session.variables, session.run_context.store)
        # Whether a test is running, which can go on after a soft check and fail at its end.
        self.allows_soft = False
        self.wrapper = KeywordWrapper()
        self._explained: OpticsError | None = None  # The last error for which evidence was gathered.

    def run_module(self, name: str, *, inside: StepResult | None = None, tried: bool = False) -> None:
        """Raises the error of the first step that fails, and records the rest as skipped.

        `tried` means that a Condition runs the module as its test: nothing heals, and a failure gathers no evidence.
        """
        modules = self.session.project.modules
        if name not in modules:
            raise OpticsError(Code.BAD_PARAMETER, f"unknown module '{name}'.{did_you_mean(name, modules)}")
        depth = inside.depth + 1 if inside else 0
        if depth >= DEEPEST_MODULE:
            raise OpticsError(Code.BAD_PARAMETER, f"modules are nested more than {DEEPEST_MODULE} deep at '{name}'.")
        self.run_steps(modules[name].steps, name, depth, tried or bool(inside and inside.tried))

    def run_steps(self, steps: Sequence[Step], module: str, depth: int = 0, tried: bool = False) -> None:
        for place, step in enumerate(steps):
            try:
                self._run_under_debugger(step, module, depth, tried)
            except BaseException:
                self.skip(steps[place + 1 :], module, depth, tried)
                raise

    def _run_under_debugger(self, step: Step, module: str, depth: int, tried: bool) -> None:
        debugger = self.session.run_context.debugger if self.allows_soft and not tried else None
        next_try: Step | None = step
        while next_try:
            first = len(self.case.steps)
            try:
                self.run_or_go_on(next_try, module, depth, tried)
                return
            except OpticsError as error:
                if debugger is None or not self.session.is_running:
                    raise
                next_try = debugger.stop_at(next_try, self.case.steps[first], error, self.session)
                go_on_after(self.case.steps[first:])

    def run_or_go_on(
        self, step: Step, module: str = "", depth: int = 0, tried: bool = False, *, may_heal: bool = True
    ) -> Any:
        """Like `run_step`, but a soft check that fails returns False."""
        first = len(self.case.steps)
        try:
            return self.run_step(step, module, depth, tried, may_heal=may_heal)
        except OpticsError as error:
            # In a condition, the failure is the answer.
            if tried or not self.allows_soft or not soften(step, error, self.session.variables):
                raise
        go_on_after(self.case.steps[first:])
        return False

    def passes(self, check: Step) -> bool:
        """Whether a check of the screen passes. No report, log or trace tells of it."""
        call = bind(check)
        record = StepResult("", call.keyword.name, tried=True)
        try:
            self.context_type(self, check, call, record, may_heal=False).run()
        except OpticsError:
            return False
        return True

    def steps_inside(self, record: StepResult) -> InnerSteps:
        if record.depth >= DEEPEST_MODULE:
            message = f"keywords call each other more than {DEEPEST_MODULE} deep at {record.keyword}."
            raise OpticsError(Code.BAD_PARAMETER, message)
        keyword = keywords()[slug(record.keyword)]
        assert isinstance(keyword, OwnKeyword)
        run = partial(self.run_or_go_on, module=record.keyword, depth=record.depth + 1, tried=record.tried)
        return InnerSteps(keyword, run, self.case.steps, self.session.variables)

    def skip(self, steps: Sequence[Step], module: str, depth: int = 0, tried: bool = False) -> None:
        for step in steps:
            self.step_secrets.not_done(step)
            record = self.record(step, module, depth, tried)
            if any(self.step_secrets.is_harmless(call, self.case.name) for call in calls_of([step])):
                record.params = shown_cells(step, typed_in_the_open=True)

    def record(self, step: Step, module: str, depth: int = 0, tried: bool = False) -> StepResult:
        known = keywords().get(slug(step.keyword))
        name = known.name if known else step.keyword
        shown = self.step_secrets.shown_before(step)
        record = StepResult(
            module, name, shown, source=str(step.source or ""), objective=self.objective, depth=depth, tried=tried
        )
        if not self.case.steps:
            self.step_secrets.values.forget_withheld()
        self.case.steps.append(record)
        return record

    def run_step(
        self, step: Step, module: str = "", depth: int = 0, tried: bool = False, *, may_heal: bool = True
    ) -> Any:
        """The keyword's result. The step's record is added to `case.steps` whatever happens."""
        run_context = self.session.run_context
        record = self.record(step, module, depth, tried)
        run_context.listener.step_started(run_context.secrets.scrub(record))
        began = time.perf_counter()
        # It keeps this status if a signal stops the step.
        record.status = Status.INTERRUPTED
        try:
            with self.recordings.step(record), raising_lost_signals():
                result = self._perform(step, record, may_heal)
        except OpticsError as error:
            error.source = error.source or step.source
            self.step_secrets.not_done(step)
            self._fail(record, error)
            raise
        else:
            record.status = Status.PASSED
            self._keep_screenshot_if_asked(record)
            return result
        finally:
            record.seconds = round(time.perf_counter() - began, 3)
            self.session.end_step(record)
            self._announce_end(record)

    def _announce_end(self, record: StepResult) -> None:
        """Listeners get no values, since they show a step at once and a later one may prove a value secret."""
        run_context = self.session.run_context
        run_context.listener.step_finished(run_context.secrets.scrub(replace(record, values=[], opened="")))

    def _perform(self, step: Step, record: StepResult, may_heal: bool) -> Any:
        call = bind(step)
        if event := call.argument("event_name"):
            record.event = event.read(self.session.variables)
        self._open_app_for(call.keyword, step, record)
        if call.is_loop:
            self.step_secrets.begin_loop(call)
        self.step_secrets.values.begin_step(call, record)
        values = record.values
        # A keyword of the user's that stops early may have been about to type a value as a password.
        if isinstance(call.keyword, OwnKeyword):
            record.values = []
        try:
            self._fail_on_dismissed_dialog(remove_guard=call.keyword.group in (Group.ACTION, Group.APP))
            context = self.context_type(self, step, call, record, may_heal=may_heal)
            result = self.wrapper.run(call, record, partial(self._run_keyword, context, call))
            self._fail_on_dismissed_dialog(remove_guard=False)
            record.values = values
            return result
        except NotDelivered as refusal:
            raise OpticsError(Code.FAILED, f"the page changed under the step: {refusal}.") from refusal
        except OpticsError:
            raise
        # A fault in Optics or a plug-in must not cost the run its other tests and its reports.
        except Exception as error:
            self.session.run_context.log.error("".join(traceback.format_exception(error)))
            message = f"Optics or a plug-in broke ({type(error).__name__}: {error}). file_log keeps the trace."
            raise OpticsError(Code.INTERNAL, message) from error
        finally:
            self._hide_secrets(step, call, record)

    def _run_keyword(self, context: StepContext, call: Call) -> Any:
        if not self.session.is_running:
            return context.run()
        healing = self.session.healing
        healing.trials.raise_if_stopped()
        if call.keyword.effect in (Effect.LAUNCH, Effect.MANAGE_APP) and healing.trials.has_trial:
            healing.trials.await_timers()
        # A keyword that heals tells of its input itself, once it has found its element.
        if call.keyword.gives_input and not call.keyword.heals:
            healing.before_input()
        try:
            result = context.run()
        except OpticsError:
            healing.trials.step_failed()
            raise
        healing.trials.judge()
        return result

    def _fail_on_dismissed_dialog(self, *, remove_guard: bool) -> None:
        """Fail if a model's action opened a risky dialog late. The dialog guard stays until the user's next action."""
        guard = self.session.driver.dialog_guard if self.session.is_running else None
        if guard is None or guard.is_acting:
            return
        if remove_guard:
            self.session.driver.dialog_guard = None
        if guard.dismissal:
            raise OpticsError(Code.FAILED, f"after a model's action, {guard.dismissal}.")

    def _hide_secrets(self, step: Step, call: Call, record: StepResult) -> None:
        """Mask the cells that running the step has shown to be secret."""
        self.step_secrets.values.end_step(call)
        if call.is_loop:
            record.params = self.step_secrets.end_loop(step, call)
        event = call.argument("event_name")
        if event and record.params[event.position] == MASK:
            record.event = MASK

    def _open_app_for(self, keyword: Keyword, step: Step, record: StepResult) -> None:
        """Under `isolation: test`, repeat the suite's launch before the first step that needs the app."""
        session = self.session
        launch = session.pending_launch
        if keyword.effect is Effect.LAUNCH:
            session.last_launch = step
            session.pending_launch = None
        elif launch and keyword.needs_app:
            session.pending_launch = None
            session.healing.before_input()
            call = bind(launch)
            call.run(self.context_type(self, launch, call, record))

    def _fail(self, record: StepResult, error: OpticsError) -> None:
        record.status = Status.FAILED
        record.error = Failure.of(error)
        # The steps around a nested step fail with its error, which needs explaining only once.
        if error is self._explained or record.tried:
            return
        self._explained = error
        if isinstance(error, HealRefused):
            record.refused_heal = error.heal
        if self.session.is_running:
            troubles = self.session.driver.take_troubles()
            record.error = replace(record.error, **vars(troubles))
            self._keep_secrets_of_address()
        record.screenshot = self.photograph() or record.screenshot
        record.page_source = self._keep_page_source()

    def _keep_secrets_of_address(self) -> None:
        """Register tokens in the page's URL as secrets, since the page may repeat them in its text or source."""
        with contextlib.suppress(OpticsError):
            if self.session.driver.has_app and self.session.driver.platform == "browser":
                self.session.secrets.add_url(self.session.driver.url(), _SHORTEST_TOKEN)

    def _keep_page_source(self) -> str | None:
        with contextlib.suppress(OpticsError):
            if self.session.is_running and self.session.driver.has_app:
                source = self.session.secrets.mask_markup(self.session.driver.page_source())
                return self.artifacts.keep("captures", self.case.name, ".txt", source.encode(errors="replace"))
        return None

    def _keep_screenshot_if_asked(self, record: StepResult) -> None:
        touches_app = keywords()[slug(record.keyword)].group in (Group.ACTION, Group.CHECK, Group.APP)
        if self.session.project.settings.screenshots == "steps" and touches_app and not record.screenshot:
            record.screenshot = self.photograph()

    def photograph(self) -> str | None:
        """Keep a screenshot, and give its path from the output folder."""
        return self.keep_picture(self.picture())

    def keep_picture(self, picture: bytes | None, label: str = "") -> str | None:
        return self.artifacts.keep("screenshots", label or self.case.name, ".png", picture) if picture else None

    def picture(self, outline: Node | None = None) -> bytes | None:
        """A PNG of the screen, or None. An error in taking it must not replace the step's own error."""
        if self.session.project.settings.screenshots == "off" or not self.session.is_running:
            return None
        with contextlib.suppress(OpticsError):
            if self.session.driver.has_app:
                return self.session.screenshots.take(outline)
        return None

    def resolve(self, written: str) -> Path:
        """The absolute path for one that is relative to the project's folder. Either kind of slash is accepted."""
        return (self.session.project.root / Path(written.replace("\\", "/")).expanduser()).resolve()
