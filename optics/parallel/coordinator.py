"""The run's side of its workers: it hands out tests, and takes in results and whatever was learned."""

import contextlib
import os
import pickle
import queue
import time
from collections.abc import Sequence
from dataclasses import dataclass

from optics.authoring.select import SelectedStrategy
from optics.errors import Code, OpticsError
from optics.parallel import messages as said
from optics.parallel.pool import LocalPool, WorkerLink
from optics.parallel.scheduler import Scheduler
from optics.parallel.transfer import keep_files, pack_project, variables_to_send
from optics.results import CaseResult, Failure, StepResult
from optics.runner.cases import fail
from optics.runner.run import Unit, find_mistakes
from optics.runner.run_context import RunContext

# A stopped run has five seconds in all, and has its reports to write.
_STOP_SECONDS = 3.5


@dataclass
class _WorkerState:
    """One worker, and what it is in the middle of."""

    link: WorkerLink
    has_spoken: bool = False
    test: CaseResult | None = None
    hook: CaseResult | None = None
    step: StepResult | None = None
    news_heard: int = 0


class Coordinator:
    def __init__(self, run_context: RunContext, choice: SelectedStrategy, pool: LocalPool) -> None:
        self._run_context, self._choice, self._pool = run_context, choice, pool
        self._workers: dict[int, _WorkerState] = {}
        self._inbox: queue.SimpleQueue[tuple[int, bytes | str]] = queue.SimpleQueue()
        self._news: list[tuple[_WorkerState, said.Learned]] = []
        self._obstacles: dict[str | None, Failure] = {}  # By configuration, or under None for any.
        self._unstarted: dict[int, OpticsError] = {}
        self._has_started = self._is_stopping = False
        self._model_given_up: str | None = None

    def run(self, units: Sequence[Unit], hook_results: list[CaseResult]) -> None:
        self._scheduler, self._hook_results = Scheduler(self._run_context.project, units), hook_results
        self._order = self._write_order(units)
        try:
            for number in range(1, self._pool.size + 1):
                self._hire(number)
            while self._workers:
                self._take_in(*self._inbox.get())
        finally:
            self._stop()
            order = {name: place for place, name in enumerate(self._run_context.project.settings.configurations)}
            self._choice.proposals.sort(key=lambda proposal: order.get(proposal.configuration, 0))
        self._account_for_the_rest()

    def _write_order(self, units: Sequence[Unit]) -> bytes:
        run_context, project = self._run_context, self._run_context.project
        mistakes = find_mistakes(run_context, units)
        order = said.WorkerConfig(project, run_context.options, mistakes, self._choice.authors, dict(os.environ))
        if self._pool.is_remote:
            order.variables, order.files = variables_to_send(run_context), pack_project(project)
        return said.packed(order)

    def _hire(self, number: int) -> None:
        self._workers[number] = worker = _WorkerState(self._pool.hire(lambda heard: self._inbox.put((number, heard))))
        worker.link.send(self._order)

    def _stop(self) -> None:
        self._is_stopping, end = True, time.monotonic() + _STOP_SECONDS
        for worker in self._workers.values():
            worker.link.hang_up()
        with contextlib.suppress(queue.Empty):
            while self._workers:
                self._take_in(*self._inbox.get(timeout=max(0, end - time.monotonic())))
        for worker in self._workers.values():
            worker.link.kill()

    def _take_in(self, number: int, heard: bytes | str) -> None:
        self._run_context.listener.worker_speaks(number)
        if isinstance(heard, str):
            self._let_go(number, heard)
        else:
            self._workers[number].has_spoken = True
            self._handle(number, self._workers[number], pickle.loads(heard))

    def _handle(self, number: int, worker: _WorkerState, message: object) -> None:
        run_context = self._run_context
        match message:
            case said.WantSession() | said.WantTest() | said.WantCall() if not self._is_stopping:
                worker.link.send(said.packed(self._answer(number, worker, message)))
            case said.Event("warning", text):
                run_context.warn(text)
            case said.Event(method, argument):
                self._follow(worker, method, run_context.secrets.scrub(argument))
            case said.Finished(case, files):
                keep_files(files, run_context)
                self._finish(worker, case)
            case said.Learned():
                self._learn(worker, message)
            case said.Logged(level, text):
                run_context.log.log(level, "[worker %d] %s", number, text)
            case said.Spent(purpose, usage):
                run_context.budget.spend(purpose, usage)
            case said.ModelGivenUp(reason):
                self._model_given_up = self._model_given_up or reason
            case said.Blocked(failure):
                self._obstacles.setdefault(self._scheduler.bar(number), failure)
            case said.DriverFailed(error):
                self._unstarted[number] = error
                self._obstacles.setdefault(self._scheduler.bar(number), Failure.of(error))

    def _answer(self, number: int, worker: _WorkerState, question: object) -> object:
        if isinstance(question, said.WantCall):
            return self._model_given_up or self._run_context.budget.take_call(question.purpose)
        if isinstance(question, said.WantSession):
            return self._scheduler.begin_session(number)
        self._has_started = True
        if (unit := self._scheduler.take(number)) is None:
            # A busy cluster may be slow to start the others, and they are no longer needed.
            for other in self._workers.values():
                if not other.has_spoken and not any(self._scheduler.left()):
                    other.link.hang_up()
            return None
        news, worker.news_heard = self._news[worker.news_heard :], len(self._news)
        worker.test = unit[1]
        return said.Assignment(worker.test.name, [learned for teller, learned in news if teller is not worker])

    def _follow(self, worker: _WorkerState, method: str, argument: CaseResult | StepResult) -> None:
        self._has_started = True
        if isinstance(argument, StepResult):
            worker.step = argument if method == "step_started" else None
        elif argument.hook:
            worker.hook = argument
        getattr(self._run_context.listener, method)(argument)

    def _finish(self, worker: _WorkerState, case: CaseResult) -> None:
        if case.hook:
            worker.hook = None
            self._hook_results.append(case)
        elif worker.test:
            vars(worker.test).update(vars(case))
            worker.test = None
        self._run_context.listener.case_finished(self._run_context.secrets.scrub(case))

    def _learn(self, worker: _WorkerState, learned: said.Learned) -> None:
        for secret in learned.secrets:
            self._run_context.secrets.add(secret)
        self._run_context.store.learn(learned.lessons)
        self._choice.proposals.extend(learned.proposals)
        self._news.append((worker, learned))

    def _let_go(self, number: int, trouble: str) -> None:
        worker = self._workers.pop(number)
        worker.link.hang_up()
        self._scheduler.end_session(number)
        cut_short = [case for case in (worker.hook, worker.test) if case]
        if self._is_stopping or not (trouble or cut_short):
            return
        death = f"worker {number} {trouble or 'was stopped'}"
        self._obstacles[None] = Failure(Code.DRIVER_DIED.value, f"{death}, and no other was left to run this test.")
        if not cut_short:
            self._unstarted.setdefault(number, OpticsError(Code.DRIVER_DIED, f"{death}."))
        had_test = worker.test is not None
        for case in cut_short:
            during = f" during {worker.step.keyword}" if worker.step else ""
            message = f"{death}{during}. The {case.hook or 'test'} is not run again, since it may have changed the app."
            fail(case, Failure(Code.DRIVER_DIED.value, message, worker.step.source if worker.step else case.source))
            self._finish(worker, case)
        # Each new worker follows a finished test, so a cause that kills them all cannot loop.
        if had_test and any(self._scheduler.left()):
            self._hire(number)

    def _account_for_the_rest(self) -> None:
        if not self._has_started and self._unstarted:
            raise self._unstarted[min(self._unstarted)]
        for number, error in self._unstarted.items():
            self._run_context.warn(f"The run was short of worker {number}: {error.message}")
        none_left = Failure(Code.DRIVER_DIED.value, "no worker was left to run this test.")
        for _, result in self._scheduler.left():
            fail(result, self._obstacles.get(result.configuration) or self._obstacles.get(None, none_left))
            self._run_context.listener.case_finished(self._run_context.secrets.scrub(result))
