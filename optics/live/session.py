"""One live session: its browser, the steps that it runs, and which of them are kept."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from optics.errors import Code, OpticsError
from optics.keywords.binding import Argument, Call, bind
from optics.keywords.declaration import Effect, Group
from optics.keywords.parameters import variable_name
from optics.keywords.registry import find_keyword, keywords
from optics.live.recording import Recording, RecordingFile, module_step
from optics.live.secret_vars import SecretReplacer, unused_name
from optics.live.view import LiveView
from optics.project.load import load_project
from optics.project.model import ElementValue, Hook, Project, Step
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


class LiveSession:
    def __init__(self, session: Session, view: LiveView, draft: RecordingFile) -> None:
        self.session, self.view, self.project = session, view, session.project
        self.step_runner = StepRunner(session)
        self.rows = ElementRefs(session)
        self.recording = Recording()
        self.is_recovered = False  # The steps are an earlier session's, so the app is not where they left it.
        # Completion reads the screen from another thread.
        self.driving = threading.Lock()
        self._draft, self._steps = draft, DirectSteps(self.step_runner, "live")

    @property
    def secret_replacer(self) -> SecretReplacer:
        return SecretReplacer(self.session.variables, self.recording)

    def recover(self) -> None:
        if recording := self._draft.recover():
            self.recording, self.is_recovered = recording, True
            self._offer_new_elements()

    def keep_draft(self) -> None:
        self._draft.keep(self.recording)

    def start_over(self, saved: Sequence[str] = ()) -> None:
        """`saved` names the modules that lead to where the app now is."""
        steps = list(map(module_step, saved))
        self.recording = Recording(steps=steps, saved=len(steps), secrets=self.recording.secrets)
        self.is_recovered = False
        self.keep_draft()

    def read_project(self) -> Project:
        """The files as they are now. The session takes on their suite, and keeps its settings."""
        fresh = load_project(self.project.root, keywords(), need_config=False)
        for problem in (problem for problem in fresh.problems if not problem.warning):
            raise OpticsError(problem.code, problem.message, problem.source)
        for part in _SUITE_PARTS:
            getattr(self.project, part).clear()
            getattr(self.project, part).update(getattr(fresh, part))
        for secret in fresh.secrets:
            self.session.secrets.add(secret)
        self._offer_new_elements()
        return fresh

    # Running

    def try_step(self, step: Step, *, rows: bool = True, may_heal: bool = True) -> StepOutcome:
        """Run a step, and keep it if it passes. With `rows`, `e3` is a row of the last /elements."""
        keyword = find_keyword(step.keyword)
        self.begin(needs_app=keyword.group in (Group.ACTION, Group.CHECK))
        step = replace(step, keyword=keyword.name)
        step = self._with_row_named(step) if rows else step
        outcome = self._steps.run(step, may_heal=may_heal)
        if not outcome.error:
            self._keep(_as_it_worked(step, outcome.records[0]), outcome.records[0].matched)
        return outcome

    def play(self, name: str) -> bool:
        """Run a test or a module. Hooks run as `execute` would run them, and so are not kept."""
        self.read_project()
        case, modules = self.project.cases.get(name), self.project.modules
        if not case and name not in modules:
            fix = did_you_mean(name, [*self.project.cases, *modules])
            raise OpticsError(Code.BAD_PARAMETER, f"there is no test or module '{name}'.{fix}")
        self.begin(needs_app=False)
        is_hook = bool(case and case.hook)
        if not is_hook and not self._set_up(again=bool(case)):
            return False
        for module in [row.module for row in case.objectives] if case else [name]:
            if not self._play_module(module):
                return False
            if not is_hook:
                self._keep([module_step(module)])
        return True

    def replay(self) -> bool:
        self.read_project()
        self.is_recovered = False
        self.begin(needs_app=False)
        self.session.end_test(passed=False)
        self.session.begin_test(isolate=True)
        steps = [*self.recording.secret_readers(), *self.recording.steps]
        return self._set_up(again=True) and all(not self._steps.run(step).error for step in steps)

    def begin(self, *, needs_app: bool) -> None:
        if self.is_recovered:
            self._draft.release()
            self.view.say(("Starting afresh. The recovered steps will be offered again next time.", "dim"))
            self.recording, self.is_recovered = Recording(), False
            self.read_project()
        if not self.session.is_running:
            self.view.warning("The browser or device had gone, so another is starting. /replay takes it to your steps.")
            self.session.recover()
        if needs_app:
            self._set_up(again=False)

    def _set_up(self, *, again: bool) -> bool:
        is_new = not self.session.driver.has_app
        hooks = self.project.hooks(Hook.SUITE_SETUP) * is_new + self.project.hooks(Hook.SETUP) * (is_new or again)
        return all(self._play_module(row.module) for hook in hooks for row in hook.objectives)

    def _play_module(self, name: str) -> bool:
        return not self._steps.run(module_step(name)).error

    def _keep(self, steps: list[Step], matched: str = "") -> None:
        recording = self.recording
        # Opening the app anew begins another test, which does not follow on from the one just saved.
        if not recording.unsaved and find_keyword(steps[0].keyword).effect is Effect.LAUNCH:
            recording.steps, recording.saved = [], 0
        # Earlier steps too, because a value may be shown to be a password only now.
        hidden = [self.secret_replacer.step(step, matched) for step in steps]
        recording.steps = [*map(self.secret_replacer.step, recording.steps), *hidden]
        self.keep_draft()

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
        self._offer_new_elements()
        return name

    def name_for(self, node: Node, *, by_wording: bool = True) -> str:
        """A name that is free, such as `sign_in_button`."""
        marks = [node.wording * by_wording, node.attributes.get("id", ""), node.attributes.get("name", "")]
        words = next(filter(None, (words_of(self.session.secrets.mask(mark))[:4] for mark in marks)), [])
        kind = "field" if node.editable else node.role if node.is_control and node.role else "text"
        return unused_name("_".join([*words, kind]), self.session.variables)

    def _with_row_named(self, step: Step) -> Step:
        try:
            arguments = bind(step).arguments
        except OpticsError:
            # Running the step reports this, with its record in the logs.
            return step
        for argument in (each for each in arguments if each.parameter.is_element):
            if found := self.rows.resolve(argument.cell, argument.parameter):
                node, locator = found
                known = (name for name, values in self.project.elements.items() if values[0].text == locator)
                by_wording = node.is_control or node.wording in locator
                name = next(known, None) or self.name_element(self.name_for(node, by_wording=by_wording), locator)
                step = step.with_cell(
                    argument.position, step.cells[argument.position].replace(argument.cell, f"${{{name}}}")
                )
        return step

    def _offer_new_elements(self) -> None:
        self.project.elements |= {name: [ElementValue(text)] for name, text in self.recording.elements.items()}


def _as_it_worked(step: Step, record: StepResult) -> list[Step]:
    """A new test should not start out needing a heal. A named element is others' too, so it is left to heal."""
    call, heal = bind(step), record.heal
    element = _element_that_healed(call, heal) if heal else None
    if not heal or not element or whole_name(element.cell) or MASK in str(heal.steps[:-1]) + heal.to:
        return [step]
    way = [Step(find_keyword(each.keyword).name, tuple(map(literal, each.params))) for each in heal.steps[:-1]]
    if heal.to == heal.from_:
        return [*way, step]
    step = step.with_cell(element.position, step.cells[element.position].removesuffix(element.cell) + literal(heal.to))
    for argument in call.picking_arguments(element):
        step = step.with_cell(argument.position, step.cells[argument.position].removesuffix(argument.cell))
    return [*way, step]


def _element_that_healed(call: Call, heal: Heal) -> Argument | None:
    if len(call.elements) == 1:
        return call.elements[0]
    return next((element for element in call.elements if element.cell == heal.from_), None)
