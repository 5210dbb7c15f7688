"""One live session: its browser, running steps in it, and recording those that pass."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

from optics.errors import Code, OpticsError
from optics.keywords.binding import bind
from optics.keywords.call import Argument, Call
from optics.keywords.declaration import Effect, Group
from optics.keywords.own_files import load_with_keywords
from optics.keywords.parameters import LOADED_SESSION, variable_name
from optics.keywords.registry import find_keyword
from optics.live.recording import Recording, RecordingFile, module_step
from optics.live.secret_vars import SecretReplacer, unused_name
from optics.live.view import LiveView
from optics.planning.data_tests import rows_of
from optics.project.model import Case, ElementValue, Hook, Project, Step
from optics.results import Heal, StepResult
from optics.runner.direct import DirectSteps, StepOutcome
from optics.runner.element_refs import ElementRefs
from optics.runner.session import Session
from optics.runner.steps import StepRunner
from optics.screen import Node
from optics.secrets import MARK, MASK
from optics.variables import literal, whole_name
from optics.words import did_you_mean, words_of

_SUITE_PARTS = ("cases", "modules", "elements", "apis", "images")


@dataclass
class Pause:
    """A test that `--debug` has stopped, and how the user wants it to go on."""

    choice: str = ""  # The command: `retry` or `continue`.


@dataclass(frozen=True)
class FailedReplay:
    position: int | None  # The step's place in the recording, or None for what runs before the first.
    message: str


class LiveSession:
    def __init__(
        self, session: Session, view: LiveView, recording_file: RecordingFile, pause: Pause | None = None
    ) -> None:
        self.pause = pause
        self.session = session
        self.view = view
        self.project = session.project
        self.step_runner = StepRunner(session)
        self.element_refs = ElementRefs(session)
        self.recording = Recording()
        self.is_recovered = False  # The steps are an earlier session's, so the app is not where they left it.
        # Completion reads the screen from another thread.
        self.driver_lock = threading.Lock()
        self._recording_file = recording_file
        self._steps = DirectSteps(self.step_runner, "live")

    @property
    def secret_replacer(self) -> SecretReplacer:
        return SecretReplacer(self.session.variables, self.recording)

    def recover(self) -> None:
        """Take over the unsaved steps of an earlier session, if there are any."""
        if recording := self._recording_file.recover():
            self.recording = recording
            self.is_recovered = True
            self._add_new_elements_to_project()

    def back_up_recording(self) -> None:
        # Steps that were tried in a stopped test lead nowhere from a fresh start, so they are not offered again.
        if not self.pause:
            self._recording_file.write(self.recording)

    def start_over(self, saved: Sequence[str] = ()) -> None:
        """Begin a new recording. `saved` names the modules that lead to where the app now is."""
        steps = list(map(module_step, saved))
        self.recording = Recording(steps=steps, saved=len(steps), secrets=self.recording.secrets)
        self.is_recovered = False
        self.back_up_recording()

    def read_project(self) -> Project:
        """Load the project again and return it.

        The session gets the new tests, modules and elements, but keeps its settings.
        """
        fresh = load_with_keywords(self.project.root, need_config=False, environment=self.project.environment or None)
        for problem in fresh.problems:
            if not problem.warning:
                raise OpticsError(problem.code, problem.message, problem.source)
        for part in _SUITE_PARTS:
            getattr(self.project, part).clear()
            getattr(self.project, part).update(getattr(fresh, part))
        for secret in fresh.secrets:
            self.session.secrets.add(secret)
        self._add_new_elements_to_project()
        return fresh

    # Running

    def try_step(self, step: Step, *, resolve_refs: bool = True, may_heal: bool = True) -> StepOutcome:
        """Run a step, and record it if it passes. With `resolve_refs`, `e3` means that line of the last /elements."""
        keyword = find_keyword(step.keyword)
        self.prepare(needs_app=keyword.group in (Group.ACTION, Group.CHECK) or keyword.takes(LOADED_SESSION))
        step = replace(step, keyword=keyword.name)
        if resolve_refs:
            step = self._with_refs_named(step)
        outcome = self._steps.run(step, may_heal=may_heal)
        if not outcome.error:
            record = outcome.records[0]
            self._record(_with_heal_applied(step, record), record.matched)
        return outcome

    def play(self, name: str) -> bool:
        """Run a test or a module, and record it. Hooks run as under `execute`, and so are not recorded."""
        self.read_project()
        case = self.project.cases.get(name)
        modules = self._modules_to_play(name)
        self.prepare(needs_app=False)
        is_hook = bool(case and case.hook)
        if not is_hook and not self._run_setups(new_test=case is not None):
            return False
        with self.session.variables.temporarily(self._first_row_of(case)):
            for module in modules:
                if not self._play_module(module):
                    return False
                if not is_hook:
                    self._record([module_step(module)])
        return True

    def _first_row_of(self, test: Case | None) -> dict[str, str]:
        if test is None or test.data is None:
            return {}
        row = rows_of(self.project, test.name, self.session.run_context.options.variables)[0]
        self.session.run_context.take_project_secrets()
        self.view.say((f"With the first row of {test.data.path}.", "dim"))
        return row.values

    def _modules_to_play(self, name: str) -> list[str]:
        if case := self.project.cases.get(name):
            return [objective.module for objective in case.objectives]
        if name in self.project.modules:
            return [name]
        fix = did_you_mean(name, [*self.project.cases, *self.project.modules])
        raise OpticsError(Code.BAD_PARAMETER, f"there is no test or module '{name}'.{fix}")

    def replay(self) -> bool:
        return self.replay_until_failure() is None

    def replay_until_failure(self, *, may_heal: bool = True) -> FailedReplay | None:
        if self.pause:
            raise OpticsError(Code.BAD_PARAMETER, "/replay would end the stopped test. Use /retry or /continue.")
        self.read_project()
        self.is_recovered = False
        self.prepare(needs_app=False)
        self.session.end_test(passed=False)
        self.session.begin_test(isolate=True)
        if not self.set_up() or any(self._steps.run(step).error for step in self.recording.secret_readers()):
            return FailedReplay(None, "the terminal shows why.")
        for position, step in enumerate(self.recording.steps):
            outcome = self._steps.run(step, may_heal=may_heal)
            if outcome.error:
                return FailedReplay(position, self.session.secrets.mask(outcome.error.message))
        return None

    def set_up(self) -> bool:
        """Run the hooks that come before a new test, and return whether they passed."""
        return self._run_setups(new_test=True)

    def tear_down(self) -> None:
        """Run the hooks that come after a suite's only test, so that it can run again."""
        for hook in (*self.project.hooks(Hook.TEARDOWN), *self.project.hooks(Hook.SUITE_TEARDOWN)):
            for objective in hook.objectives:
                if not self._play_module(objective.module):
                    break

    def prepare(self, *, needs_app: bool) -> None:
        """Get ready for a step: put recovered steps aside, replace a dead driver, and run the setups if needed."""
        if self.is_recovered:
            self._recording_file.release()
            self.view.say(("Starting afresh. The recovered steps will be offered again next time.", "dim"))
            self.recording = Recording()
            self.is_recovered = False
            self.read_project()
        if not self.session.is_running:
            self.view.warning("The browser or device had gone, so another is starting. /replay takes it to your steps.")
            self.session.recover()
        if needs_app:
            self._run_setups(new_test=False)

    def _run_setups(self, *, new_test: bool) -> bool:
        """Run the setup hooks that are due, and return whether they passed.

        If no app is open, the suite's and the test's setups are due. Otherwise the test's setups are due if `new_test`.
        """
        # After Switch User or Load Session, the setups would sign in as somebody else.
        has_no_app = not self.session.driver.has_app and not self.session.users.are_used
        hooks = []
        if has_no_app:
            hooks += self.project.hooks(Hook.SUITE_SETUP)
        if has_no_app or new_test:
            hooks += self.project.hooks(Hook.SETUP)
        for hook in hooks:
            for objective in hook.objectives:
                if not self._play_module(objective.module):
                    return False
        return True

    def _play_module(self, name: str) -> bool:
        return not self._steps.run(module_step(name)).error

    def _record(self, steps: list[Step], matched: str = "") -> None:
        recording = self.recording
        # A launch right after /save begins an unrelated test, so drop the steps that run the saved modules.
        if not recording.unsaved and find_keyword(steps[0].keyword).effect is Effect.LAUNCH:
            recording.steps = []
            recording.saved = 0
        new_steps = [self.secret_replacer.step(step, matched) for step in steps]
        # Earlier steps are checked again, because a value may have turned out to be a password only now.
        earlier_steps = [self.secret_replacer.step(step) for step in recording.steps]
        recording.steps = [*earlier_steps, *new_steps]
        self.back_up_recording()

    # Elements

    def name_element(self, name: str, locator: str) -> str:
        name = variable_name(name)
        if name in self.session.variables and name not in self.recording.elements:
            raise OpticsError(Code.BAD_PARAMETER, f"the name '{name}' is taken. Choose another.")
        if name in self.recording.used_names():
            raise OpticsError(Code.BAD_PARAMETER, f"a kept step uses '{name}' as it is. Choose another name.")
        if self.session.secrets.held_by(locator) or locator.startswith(MARK):
            raise OpticsError(Code.BAD_PARAMETER, "a secret is not saved as an element. Pass it with --var.")
        self.recording.elements[name] = locator
        self._add_new_elements_to_project()
        return name

    def name_for(self, node: Node, *, by_wording: bool = True) -> str:
        """Return an unused name for the element, such as `sign_in_button`."""
        sources = [node.attributes.get("id", ""), node.attributes.get("name", "")]
        if by_wording:
            sources.insert(0, node.wording)
        words = []
        for source in sources:
            words = words_of(self.session.secrets.mask(source))
            if words:
                break
        return unused_name("_".join([*words[:4], _name_suffix(node)]), self.session.variables)

    def _with_refs_named(self, step: Step) -> Step:
        """Return the step with a named element, `${name}`, in place of each reference such as `e3`."""
        try:
            arguments = bind(step).arguments
        except OpticsError:
            # Running the step reports this, with its record in the logs.
            return step
        for argument in arguments:
            if not argument.parameter.is_element:
                continue
            if found := self.element_refs.resolve(argument.cell, argument.parameter):
                node, locator = found
                name = self._existing_name(locator) or self._new_name(node, locator)
                cell = step.cells[argument.position].replace(argument.cell, f"${{{name}}}")
                step = step.with_cell(argument.position, cell)
        return step

    def _existing_name(self, locator: str) -> str | None:
        for name, values in self.project.elements.items():
            if values[0].text == locator:
                return name
        return None

    def _new_name(self, node: Node, locator: str) -> str:
        by_wording = node.is_control or node.wording in locator
        return self.name_element(self.name_for(node, by_wording=by_wording), locator)

    def _add_new_elements_to_project(self) -> None:
        self.project.elements |= {name: [ElementValue(text)] for name, text in self.recording.elements.items()}


def _name_suffix(node: Node) -> str:
    if node.editable:
        return "field"
    if node.is_control and node.role:
        return node.role
    return "text"


def _with_heal_applied(step: Step, record: StepResult) -> list[Step]:
    """Return the steps to record for a step that passed.

    Any heal is written into them, so that the saved test passes without healing.
    """
    call = bind(step)
    heal = record.heal
    if heal is None:
        return [step]
    element = _element_that_healed(call, heal)
    # A named element is not rewritten, since other tests may use it too. It will heal again when the test runs.
    if element is None or whole_name(element.cell):
        return [step]
    steps_on_the_way = heal.steps[:-1]
    if MASK in str(steps_on_the_way) + heal.to:
        return [step]

    steps = []
    for taken in steps_on_the_way:
        steps.append(Step(find_keyword(taken.keyword).name, tuple(map(literal, taken.params))))
    if heal.to != heal.from_:
        step = _with_value(step, element, literal(heal.to))
        for argument in call.picking_arguments(element):
            step = _with_value(step, argument, "")
    return [*steps, step]


def _with_value(step: Step, argument: Argument, value: str) -> Step:
    """Return the step with another value for the argument. A `name=` before the value stays."""
    name_prefix = step.cells[argument.position].removesuffix(argument.cell)
    return step.with_cell(argument.position, name_prefix + value)


def _element_that_healed(call: Call, heal: Heal) -> Argument | None:
    if len(call.elements) == 1:
        return call.elements[0]
    return next((element for element in call.elements if element.cell == heal.from_), None)
