"""The bar's buttons and questions."""

from dataclasses import dataclass

from optics.record import advice
from optics.record.actions import ActionKind, PersonAction
from optics.record.bar import CANCEL, BarButton, BarQuestion
from optics.record.checks import checks_for, holds_on
from optics.record.inputs import PersonInput
from optics.record.recorder import Recorder
from optics.record.suggestions import suggested_checks
from optics.words import plural, shorten, tidy

_LONGEST_LABEL = 48
_ADD_CHECK = BarButton("Add a check", "check now")


@dataclass(frozen=True)
class SaveRequest:
    test: str
    replays: bool


class BarCommands:
    def __init__(self, recorder: Recorder, test: str) -> None:
        self.test = test
        self._recorder = recorder
        self._bar = recorder.bar
        self._transcript = recorder.transcript
        self._other_checks: list[PersonAction] = []
        self._may_replace = ""  # The name whose warning the person has seen.
        self._failed_action: PersonAction | None = None

    def run(self, event: PersonInput) -> SaveRequest | None:
        bar, name, text = self._bar, event.facts.name, tidy(event.facts.text)
        bar.question = None
        bar.is_pointing = name == "check now" or (name == "check" and not bar.is_pointing)
        bar.say("Click what the test should check. Esc cancels." if bar.is_pointing else "")
        if bar.is_pointing:
            self._other_checks = suggested_checks(event, self._transcript.actions, self._recorder.namer)
            self._offer_other_checks("add")
        match name.partition(":"):
            case ("", _, _):
                self._point(event)
            case ("instead", _, number):
                self._swap_check(int(number))
            case ("add", _, number) if int(number) < len(self._other_checks):
                self._add_check(self._other_checks.pop(int(number)))
            case ("move", _, _):
                bar.is_at_top = not bar.is_at_top
            case ("undo", _, _):
                self._undo()
            case ("module", _, _):
                self._ask_for_module()
            case ("name module", _, _):
                self._end_module(text)
            case ("save", _, _):
                self._ask_to_save()
            case ("save now" | "replay and save", _, _):
                return self._save(text, replays=name != "save now")
            case ("save anyway", _, _):
                return SaveRequest(self.test, replays=False)
            case ("record again", _, _):
                self._drop_from_failure()
        return None

    # Checks

    def _point(self, pointing: PersonInput) -> None:
        target = pointing.target
        earlier = advice.screen_before_last_action(self._transcript.actions)
        checks = checks_for(pointing, target, self._recorder.namer, earlier) if target else []
        if not checks:
            self._bar.say("Nothing there can be checked. Point at a text, a field or a button.", is_warning=True)
            return
        self._other_checks = checks[1:]
        self._add_check(checks[0])

    def _swap_check(self, number: int) -> None:
        last = self._transcript.last
        if last and last.kind is ActionKind.CHECK and number < len(self._other_checks):
            chosen, self._other_checks[number] = self._other_checks[number], self._transcript.actions.pop()
            self._add_check(chosen)

    def _add_check(self, check: PersonAction) -> None:
        self._transcript.add(check)
        earlier = advice.screen_before_last_action(self._transcript.actions)
        check.held_before = earlier is not None and holds_on(earlier, check, self._recorder.namer)
        if check.held_before:
            self._bar.say(
                "This was so before your last step too, so it cannot show that the step worked.", is_warning=True
            )
        elif self._other_checks:
            self._bar.say("Check added. Or instead:")
        self._offer_other_checks("instead")

    def _offer_other_checks(self, command: str) -> None:
        for number, other in enumerate(self._other_checks):
            cells = [*([other.element.locator] if other.element else []), *other.cells]
            label = self._recorder.live.session.secrets.mask(" ".join([other.keyword, *cells]))
            self._bar.choices.append(BarButton(shorten(label, _LONGEST_LABEL), f"{command}:{number}"))

    # Undoing and modules

    def _undo(self) -> None:
        actions = self._transcript.actions
        if actions and actions[-1].module:
            self._bar.say(f"The module '{actions[-1].module}' is open again.")
            actions[-1].module = ""
        elif len(actions) > 1 or (actions and actions[0].kind is not ActionKind.VISIT):
            undone = actions.pop()
            stays = "" if undone.kind is ActionKind.CHECK else " The app stays as it is."
            self._bar.say(f"Removed {undone.keyword}.{stays}")
        else:
            self._bar.say("There is nothing to undo.")

    def _ask_for_module(self, name: str = "", problem: str = "") -> None:
        if self._transcript.last is None:
            self._bar.say("This module has no step yet.", is_warning=True)
            return
        recording = self._recorder.live.recording
        count = len(recording.steps) - max((end.step_count for end in recording.module_ends), default=0)
        self._bar.question = BarQuestion(
            "Start a new module",
            [BarButton("Start a new module", "name module"), CANCEL],
            ["Other tests can then use these steps by their name, such as Sign in."],
            [problem] if problem else [],
            f"Name for the {plural(count, 'step')} so far",
            name,
        )

    def _end_module(self, name: str) -> None:
        taken = {*self._recorder.live.project.modules, *(action.module for action in self._transcript.actions)}
        last = self._transcript.last
        if not name or name in taken:
            self._ask_for_module(name, f"There is a module '{name}' already." if name else "Give it a name.")
        elif last:
            last.module = name
            self._bar.say(f"Those steps are the module '{name}'. The next step starts a new one.")

    # Saving

    def _ask_to_save(self, problem: str = "") -> None:
        if not advice.has_something_to_save(self._transcript.actions):
            self._bar.say("There is nothing to save yet.", is_warning=True)
            return
        warnings = advice.warnings_about_checks(self._transcript.actions)
        choices = [BarButton("Replay and save", "replay and save"), BarButton("Save", "save now")]
        self._bar.question = BarQuestion(
            "Save the test",
            [*choices, *([_ADD_CHECK] if warnings else []), CANCEL],
            [advice.ABOUT_REPLAY],
            [*filter(None, [problem]), *warnings],
            "Name of the test",
            self.test,
        )

    def _save(self, name: str, *, replays: bool) -> SaveRequest | None:
        self.test = name or self.test
        clash = advice.clash_of(name, self._recorder.live, self._transcript.actions)
        if not name:
            self._ask_to_save("Give it a name.")
        elif clash and self._may_replace != name:
            self._may_replace = name
            self._ask_to_save(f"{clash} Saving under this name replaces it.")
        else:
            return SaveRequest(name, replays)
        return None

    def show_failed_save(self, message: str) -> None:
        self._ask_to_save(f"Nothing was saved: {message}")

    def show_failed_replay(self, position: int | None, message: str) -> None:
        """`position` is the failed step's, or None if a setup failed."""
        choices = [BarButton("Save anyway", "save anyway"), CANCEL]
        lines = ["A step may fail only because your recording has left data behind, such as a name that is now taken."]
        title = "The project's setup failed in the replay"
        if position is not None:
            step, self._failed_action = self._recorder.writer.written[position]
            title = f"Step {position + 1} failed in the replay"
            message = f"{self._recorder.line_of(step)}: {message}"
            choices.insert(1, BarButton("Record again from this step", "record again"))
        self._bar.question = BarQuestion(title, choices, lines, [message])

    def _drop_from_failure(self) -> None:
        actions = self._transcript.actions
        if self._failed_action in actions:
            del actions[actions.index(self._failed_action) :]
            self._bar.say("That step and those after it are gone. The app is where the replay stopped.")
