"""The run's side of its workers: it hands out tests, and takes in results and whatever was learned."""

import contextlib
import os
import pickle
import queue
import time
from collections.abc import Sequence
from dataclasses import dataclass

from optics.errors import Code, OpticsError
from optics.maintain.choosing import Choice
from optics.results import CaseResult, Failure, StepResult
from optics.runner.cases import fail
from optics.runner.environment import Environment
from optics.runner.run import Unit, find_mistakes
from optics.spread import messages as said
from optics.spread.crew import Crew, Link
from optics.spread.luggage import keep_files, pack_project, variables_to_send
from optics.spread.rota import Rota

# A stopped run has five seconds in all, and has its reports to write.
_STOP_SECONDS = 3.5


@dataclass
class _Hand:
    """One worker, and what it is in the middle of."""

    link: Link
    has_spoken: bool = False
    test: CaseResult | None = None
    hook: CaseResult | None = None
    step: StepResult | None = None
    news_heard: int = 0


class Foreman:
    def __init__(self, environment: Environment, choice: Choice, crew: Crew) -> None:
        self._environment, self._choice, self._crew = environment, choice, crew
        self._hands: dict[int, _Hand] = {}
        self._inbox: queue.SimpleQueue[tuple[int, bytes | str]] = queue.SimpleQueue()
        self._news: list[tuple[_Hand, said.Learned]] = []
        self._obstacles: dict[str | None, Failure] = {}  # By configuration, or under None for any.
        self._unstarted: dict[int, OpticsError] = {}
        self._has_started = self._is_stopping = False
        self._model_given_up: str | None = None

    def run(self, units: Sequence[Unit], hook_results: list[CaseResult]) -> None:
        self._rota, self._hook_results = Rota(self._environment.project, units), hook_results
        self._order = self._write_order(units)
        try:
            for number in range(1, self._crew.size + 1):
                self._hire(number)
            while self._hands:
                self._take_in(*self._inbox.get())
        finally:
            self._stop()
            order = {name: place for place, name in enumerate(self._environment.project.settings.configurations)}
            self._choice.proposals.sort(key=lambda proposal: order.get(proposal.configuration, 0))
        self._account_for_the_rest()

    def _write_order(self, units: Sequence[Unit]) -> bytes:
        environment, project = self._environment, self._environment.project
        mistakes = find_mistakes(environment, units)
        order = said.Order(project, environment.options, mistakes, self._choice.authors, dict(os.environ))
        if self._crew.is_remote:
            order.variables, order.files = variables_to_send(environment), pack_project(project)
        return said.packed(order)

    def _hire(self, number: int) -> None:
        self._hands[number] = hand = _Hand(self._crew.hire(lambda heard: self._inbox.put((number, heard))))
        hand.link.send(self._order)

    def _stop(self) -> None:
        self._is_stopping, end = True, time.monotonic() + _STOP_SECONDS
        for hand in self._hands.values():
            hand.link.hang_up()
        with contextlib.suppress(queue.Empty):
            while self._hands:
                self._take_in(*self._inbox.get(timeout=max(0, end - time.monotonic())))
        for hand in self._hands.values():
            hand.link.kill()

    def _take_in(self, number: int, heard: bytes | str) -> None:
        self._environment.listener.worker_speaks(number)
        if isinstance(heard, str):
            self._let_go(number, heard)
        else:
            self._hands[number].has_spoken = True
            self._handle(number, self._hands[number], pickle.loads(heard))

    def _handle(self, number: int, hand: _Hand, message: object) -> None:
        environment = self._environment
        match message:
            case said.WantShift() | said.WantTest() | said.WantCall() if not self._is_stopping:
                hand.link.send(said.packed(self._answer(number, hand, message)))
            case said.Event("warning", text):
                environment.warn(text)
            case said.Event(method, argument):
                self._follow(hand, method, environment.secrets.scrub(argument))
            case said.Finished(case, files):
                keep_files(files, environment)
                self._finish(hand, case)
            case said.Learned():
                self._learn(hand, message)
            case said.Logged(level, text):
                environment.log.log(level, "[worker %d] %s", number, text)
            case said.Spent(purpose, usage):
                environment.budget.spend(purpose, usage)
            case said.ModelGivenUp(reason):
                self._model_given_up = self._model_given_up or reason
            case said.Stuck(failure):
                self._obstacles.setdefault(self._rota.bar(number), failure)
            case said.Unstarted(error):
                self._unstarted[number] = error
                self._obstacles.setdefault(self._rota.bar(number), Failure.of(error))

    def _answer(self, number: int, hand: _Hand, question: object) -> object:
        if isinstance(question, said.WantCall):
            return self._model_given_up or self._environment.budget.take_call(question.purpose)
        if isinstance(question, said.WantShift):
            return self._rota.begin_shift(number)
        self._has_started = True
        if (unit := self._rota.take(number)) is None:
            # A busy cluster may be slow to start the others, and they are no longer needed.
            for other in self._hands.values():
                if not other.has_spoken and not any(self._rota.left()):
                    other.link.hang_up()
            return None
        news, hand.news_heard = self._news[hand.news_heard :], len(self._news)
        hand.test = unit[1]
        return said.Assignment(hand.test.name, [learned for teller, learned in news if teller is not hand])

    def _follow(self, hand: _Hand, method: str, argument: CaseResult | StepResult) -> None:
        self._has_started = True
        if isinstance(argument, StepResult):
            hand.step = argument if method == "step_started" else None
        elif argument.hook:
            hand.hook = argument
        getattr(self._environment.listener, method)(argument)

    def _finish(self, hand: _Hand, case: CaseResult) -> None:
        if case.hook:
            hand.hook = None
            self._hook_results.append(case)
        elif hand.test:
            vars(hand.test).update(vars(case))
            hand.test = None
        self._environment.listener.case_finished(self._environment.secrets.scrub(case))

    def _learn(self, hand: _Hand, learned: said.Learned) -> None:
        for secret in learned.secrets:
            self._environment.secrets.add(secret)
        self._environment.store.learn(learned.lessons)
        self._choice.proposals.extend(learned.proposals)
        self._news.append((hand, learned))

    def _let_go(self, number: int, trouble: str) -> None:
        hand = self._hands.pop(number)
        hand.link.hang_up()
        self._rota.end_shift(number)
        cut_short = [case for case in (hand.hook, hand.test) if case]
        if self._is_stopping or not (trouble or cut_short):
            return
        death = f"worker {number} {trouble or 'was stopped'}"
        self._obstacles[None] = Failure(Code.DRIVER_DIED.value, f"{death}, and no other was left to run this test.")
        if not cut_short:
            self._unstarted.setdefault(number, OpticsError(Code.DRIVER_DIED, f"{death}."))
        had_test = hand.test is not None
        for case in cut_short:
            during = f" during {hand.step.keyword}" if hand.step else ""
            message = f"{death}{during}. The {case.hook or 'test'} is not run again, since it may have changed the app."
            fail(case, Failure(Code.DRIVER_DIED.value, message, hand.step.source if hand.step else case.source))
            self._finish(hand, case)
        # Each new worker follows a finished test, so a cause that kills them all cannot loop.
        if had_test and any(self._rota.left()):
            self._hire(number)

    def _account_for_the_rest(self) -> None:
        if not self._has_started and self._unstarted:
            raise self._unstarted[min(self._unstarted)]
        for number, error in self._unstarted.items():
            self._environment.warn(f"The run was short of worker {number}: {error.message}")
        none_left = Failure(Code.DRIVER_DIED.value, "no worker was left to run this test.")
        for _, result in self._rota.left():
            fail(result, self._obstacles.get(result.configuration) or self._obstacles.get(None, none_left))
            self._environment.listener.case_finished(self._environment.secrets.scrub(result))
