"""A worker process. It runs the tests that it is given, and writes none of the project's state."""

import contextlib
import logging
import os
import pickle
import queue
import signal
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from optics.authoring.select import SelectedStrategy, choose
from optics.errors import Interrupted, OpticsError
from optics.heal.records import MemoryUpdate
from optics.heal.store import MemoryStore
from optics.llm.budget import Budget
from optics.parallel import messages as said
from optics.parallel.channel import Channel
from optics.parallel.transfer import ArtifactCollector, unpack_project
from optics.project.settings import ModelBudget
from optics.results import CaseResult, StepResult, Usage
from optics.runner.cases import CaseRunner, RunStrategy, blank_result
from optics.runner.events import Listener
from optics.runner.run import Unit, step_runner_of_run
from optics.runner.run_context import RunContext
from optics.runner.session import Session
from optics.runner.signals import catching_signals
from optics.runner.suite import SuiteRunner


class CoordinatorClient:
    """The worker's end of the line."""

    def __init__(self) -> None:
        self._line = Channel(os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb"))
        # Whatever a plug-in prints or reads must not touch the line.
        os.dup2(2, 1)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self._answers: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def tell(self, message: object) -> None:
        self._line.send(said.packed(message))

    def hear(self) -> Any:
        return pickle.loads(self._answers.get())

    def ask(self, message: object) -> Any:
        self.tell(message)
        return self.hear()

    def _listen(self) -> None:
        for message in self._line.received():
            self._answers.put(message)
        if hasattr(signal, "pthread_kill"):
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)
        else:
            signal.raise_signal(signal.SIGTERM)


class _SharedBudget(Budget):
    def __init__(self, limits: ModelBudget, coordinator: CoordinatorClient) -> None:
        super().__init__(limits)
        self._coordinator = coordinator

    def take_call(self, purpose: str) -> str | None:
        refusal: str | None = self._coordinator.ask(said.WantCall(purpose))
        return refusal or super().take_call(purpose)

    def spend(self, purpose: str, usage: Usage) -> None:
        super().spend(purpose, usage)
        self._coordinator.tell(said.Spent(purpose, usage))

    def model_given_up(self, reason: str) -> None:
        self._coordinator.tell(said.ModelGivenUp(reason))


class _ForwardingStore(MemoryStore):
    def __init__(self, project_root: Path, warn: Callable[[str], None], coordinator: CoordinatorClient) -> None:
        super().__init__(project_root, warn)
        self._coordinator = coordinator

    def learn(self, lessons: Iterable[MemoryUpdate]) -> None:
        self.hear_of(own := list(lessons))
        self._coordinator.tell(said.Learned(lessons=own))

    def hear_of(self, lessons: Iterable[MemoryUpdate]) -> None:
        super().learn(lessons)


class _LogRelay(logging.Handler):
    def __init__(self, tell: Callable[[object], None]) -> None:
        super().__init__()
        self._tell = tell

    def emit(self, record: logging.LogRecord) -> None:
        self._tell(said.Logged(record.levelno, record.getMessage()))


class Worker(Listener):
    def __init__(self, coordinator: CoordinatorClient, order: said.WorkerConfig) -> None:
        self._coordinator, self._order, self._project = coordinator, order, order.project
        self._collector = None if order.files is None else ArtifactCollector(order.project)
        self._run_context = run_context = RunContext(order.project, order.options)
        run_context.store = self._store = _ForwardingStore(order.project.root, run_context.warn, coordinator)
        run_context.budget = _SharedBudget(order.project.settings.model_budget, coordinator)
        self._secrets_told = set(run_context.secrets.values)
        self._proposals_told = 0
        run_context.log.addHandler(_LogRelay(self._tell))
        # The run logs a warning itself, once for all workers.
        run_context.log.addFilter(lambda record: record.msg not in run_context.warnings)
        run_context.listener.listeners.append(self)
        self._choice = choose(run_context) if order.authors else SelectedStrategy(RunStrategy())

    def work(self) -> None:
        while session_assignment := self._coordinator.ask(said.WantSession()):
            capabilities = self._project.settings.configurations.get(session_assignment.configuration)
            session = Session(self._run_context, capabilities, session_assignment.drivers)
            try:
                self._work_in(session, session_assignment.configuration)
            finally:
                session.close()

    def _work_in(self, session: Session, configuration: str) -> None:
        try:
            session.start()
        except OpticsError as error:
            self._tell(said.DriverFailed(OpticsError(error.code, error.message, error.source)))
            return
        cases = CaseRunner(step_runner_of_run(session), self._order.mistakes, self._choice.run_strategy)
        suite = SuiteRunner(cases, [], configuration)
        suite.run(self._assigned(suite, configuration))

    def _assigned(self, suite: SuiteRunner, configuration: str) -> Iterator[Unit]:
        """A worker that is stuck takes no more, or it would fail at once every test that the others could run."""
        while not suite.obstacle and (assignment := self._coordinator.ask(said.WantTest())):
            for news in assignment.news:
                self._hear(news)
            case = self._project.cases[assignment.test]
            yield case, blank_result(case, configuration)
        if suite.obstacle:
            self._tell(said.Blocked(suite.obstacle))

    def _hear(self, news: said.Learned) -> None:
        for secret in news.secrets:
            self._run_context.secrets.add(secret)
        self._secrets_told |= news.secrets
        self._store.hear_of(news.lessons)
        self._choice.proposals.extend(news.proposals)
        self._proposals_told += len(news.proposals)

    def _tell(self, message: object) -> None:
        """New secrets go first, so that the run can mask whatever follows."""
        secrets = self._run_context.secrets.values
        if len(secrets) > len(self._secrets_told):
            self._coordinator.tell(said.Learned(secrets - self._secrets_told))
            self._secrets_told = set(secrets)
        self._coordinator.tell(message)

    def warning(self, message: str) -> None:
        self._tell(said.Event("warning", message))

    def case_started(self, case: CaseResult) -> None:
        self._tell(said.Event("case_started", case))

    def step_started(self, step: StepResult) -> None:
        self._tell(said.Event("step_started", step))

    def step_finished(self, step: StepResult) -> None:
        self._tell(said.Event("step_finished", step))

    def attempt_failed(self, case: CaseResult) -> None:
        self._tell(said.Event("attempt_failed", case))

    def case_finished(self, case: CaseResult) -> None:
        if proposals := self._choice.proposals[self._proposals_told :]:
            self._proposals_told += len(proposals)
            self._tell(said.Learned(proposals=proposals))
        self._tell(said.Finished(case, self._collector.new_files() if self._collector else {}))


def main() -> None:
    with contextlib.suppress(Interrupted), catching_signals() as signals, contextlib.ExitStack() as stack:
        coordinator = CoordinatorClient()
        order: said.WorkerConfig = coordinator.hear()
        os.environ.update(order.variables)
        if order.files is not None:
            folder = stack.enter_context(tempfile.TemporaryDirectory(dir=Path.cwd(), ignore_cleanup_errors=True))
            order.project = unpack_project(order.project, order.files, Path(folder))
        Worker(coordinator, order).work()
        signals.hold()


if __name__ == "__main__":
    main()
