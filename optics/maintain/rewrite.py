"""Authoring one objective anew, in stretches between the steps that are kept."""

from collections.abc import Sequence
from itertools import takewhile

from optics.agent.answers import Refusal
from optics.agent.authoring import Author, Stopped
from optics.agent.brief import Brief, Move
from optics.keywords.binding import shown_cells
from optics.llm.model import Model
from optics.maintain.briefing import data_of
from optics.maintain.script import (
    Row,
    call_of,
    checks_in,
    deed,
    is_absence_check,
    is_action,
    is_passive,
    is_screen_check,
)
from optics.maintain.setback import SecondTries, Setback, has_effect, takes_away
from optics.maintain.stage import Stage
from optics.project.model import Step

_INCIDENTAL = ("event_name", "timeout")


class Rewrite:
    def __init__(self, stage: Stage, model: Model, place: int, row: Row, brief: Brief) -> None:
        self._stage, self._place, self._row, self._brief = stage, place, row, brief
        self._author = Author(model, stage.session, brief, self._perform)
        self._steps: list[Step] = []
        self._pending = list(row.steps)
        self._moves: list[Move] = []  # Of the last stretch, until a check has seen what they did.
        self._failed: Setback | None = None  # The kept step that the model is trying to get past.
        self._second_tries = SecondTries((), place, brief.meaning, stage.project.settings.risky_words)
        self._has_acted = False

    def run(self, done: int = 0, setback: Setback | None = None) -> tuple[Step, ...]:
        """The objective's new steps. `done` have run already, and the next has failed with `setback`."""
        self._stage.begin(self._place, self._row.module)
        self._steps, self._pending = self._pending[:done], self._pending[done:]
        self._has_acted = any(is_action(step) and not is_passive(step) for step in self._steps)
        for step in self._steps:
            self._author.tell(f"{_line(step)}: done.")
        if setback and is_action(setback.step):
            self._note(setback)
            setback = None
        while self._pending:
            if replaced := list(takewhile(is_action, self._pending)):
                del self._pending[: len(replaced)]
                self._replace(replaced)
            else:
                self._keep(self._pending.pop(0), setback)
                setback = None
        self._note_lost_data()
        return tuple(self._steps)

    def _replace(self, replaced: Sequence[Step]) -> None:
        is_needed = not all(map(is_passive, replaced))
        self._moves = []
        self._stretch()
        while is_needed and not self._acted(self._moves):
            if self._has_acted and self._proof_in(self._pending):
                self._stage.caution("recorded actions were dropped, and nothing took their place.")
                break
            self._author.refuse("Ending here", "nothing has been done for the objective, so act or give up")
            self._stretch()

    def _keep(self, step: Step, setback: Setback | None) -> None:
        if self._brief.checks and self._moves and deed(self._moves[-1].step) == deed(step):
            self._moves = []
            return
        if setback is None:
            self._require_cause_of_absence(step)
        while setback := setback or self._stage.attempt(step):
            if self._is_replaced(step) or self._get_past(setback):
                self._moves = []
                return
            setback = None
        self._steps.append(step)
        if self._proof_in([step]):
            self._stage.has_removed = None
        self._author.tell(f"The test's own step {_line(step)}: passed.")

    def _get_past(self, setback: Setback) -> bool:
        """Have the model go on. True when it has written another check in this one's place."""
        if why := setback.why_final(self._stage.project, self._row.steps):
            raise Stopped(f"{setback.failure.source or 'a kept step'} failed, and {why}")
        self._stage.stop_at_error_screen()
        self._note(setback)
        self._moves, self._failed = [], setback
        self._stretch()
        # Running the step again after nothing would only give it more time than its author did.
        while not any(map(has_effect, self._moves)) and not self._is_replaced(setback.step):
            self._author.refuse("Ending here", f"{_line(setback.step)} has failed, and nothing has changed since")
            self._stretch()
        self._failed = None
        if not self._acted(self._moves) and not self._is_replaced(setback.step):
            self._stage.caution(f"'{_line(setback.step)}' passes only after steps that may just be waiting.")
        return self._is_replaced(setback.step) and not any(map(has_effect, self._moves))

    def _is_replaced(self, step: Step) -> bool:
        is_check = is_screen_check(step) and not any(cell.startswith("store_as=") for cell in step.cells)
        return self._brief.checks and is_check and bool(self._moves) and is_screen_check(self._moves[-1].step)

    def _stretch(self) -> None:
        upcoming = [self._failed.step] if self._failed else list(takewhile(lambda s: not is_action(s), self._pending))
        goal = f"Stop where the test's own next steps can run: {'; '.join(map(_line, upcoming[:5]))}" * bool(upcoming)
        self._stage.open_app()
        moves = self._author.stretch(goal)
        self._moves += moves
        self._steps += [self._as_recorded(move.step) for move in moves]
        self._has_acted |= self._acted(moves)
        self._stage.has_removed = any(map(self._takes_away, self._moves))

    def _perform(self, move: Move) -> None:
        tries = self._second_tries
        if objection := tries.objection(move):
            raise Refusal(objection)
        if self._failed and is_action(move.step):
            self._vet_after_failure(move, self._failed.step)
        self._stage.perform(move.step)
        if tries.is_repeat(move):
            self._stage.caution(f"{move.node} is now used a second time. Perhaps the first does not work.")
        if move.invented:
            self._stage.caution(f"the model made up what it typed into {move.node}.")
        tries.since.append(move)

    def _vet_after_failure(self, move: Move, failed: Step) -> None:
        if not self._second_tries.since and is_screen_check(failed) and self._stage.holds_by_now(failed):
            raise Stopped("the check came true by itself after its timeout, so the app is slow and has not changed")
        if self._awaits_absence([failed]) and not self._takes_away(move):
            raise Refusal("this would only put out of sight what should be gone")

    def _require_cause_of_absence(self, step: Step) -> None:
        together = [step, *takewhile(lambda each: not is_action(each), self._pending)]
        if self._stage.has_removed is False and self._awaits_absence([step]) and not self._proof_in(together):
            raise Stopped(f"'{_line(step)}' would pass on any other screen, and no new step removes anything")

    def _note(self, setback: Setback) -> None:
        self._author.tell(f"The test's step {_line(setback.step)} failed: {setback.failure.message}")
        risky_words = self._stage.project.settings.risky_words
        self._second_tries = SecondTries(self._stage.result.steps, self._place, self._brief.meaning, risky_words)
        if setback.saw_server_error:
            self._stage.caution("a request had ended in a server error when the step failed.")

    def _note_lost_data(self) -> None:
        entered = {argument.cell for step in self._steps for argument in data_of(step)}
        for value in self._brief.values:
            if value.cell not in entered:
                self._stage.caution(f"the value for '{value.field or value.name}' is no longer entered.")

    def _as_recorded(self, step: Step) -> Step:
        """The user's own step, with its label and instruction, when the model has only done the same again."""
        return next((own for own in self._row.steps if _essence(own) == _essence(step) and is_action(own)), step)

    def _acted(self, moves: Sequence[Move]) -> bool:
        return any(has_effect(move) and is_action(move.step) and not is_passive(move.step) for move in moves)

    def _proof_in(self, steps: Sequence[Step]) -> bool:
        return not all(map(is_absence_check, checks_in(steps, self._stage.project)))

    def _awaits_absence(self, steps: Sequence[Step]) -> bool:
        return any(map(is_absence_check, checks_in(steps, self._stage.project)))

    def _takes_away(self, move: Move) -> bool:
        return takes_away(move, self._brief.meaning, [value.cell for value in self._brief.values])


def _essence(step: Step) -> object:
    call = call_of(step)
    given = {each.parameter.name: each.cell for each in call.arguments} if call else {}
    return deed(step)[0], {name: cell for name, cell in given.items() if name not in _INCIDENTAL}


def _line(step: Step) -> str:
    return "  ".join([step.keyword, *filter(None, shown_cells(step))])
