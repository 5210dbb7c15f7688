"""What a run tells its listeners, as it happens. Secrets are masked before they get here."""

from collections.abc import Iterable

from optics.results import CaseResult, StepResult


class Listener:
    def set_current_worker(self, number: int) -> None:
        """The events that follow come from this worker, until the next call."""

    def warning(self, message: str) -> None: ...

    def case_started(self, case: CaseResult) -> None: ...

    def step_started(self, step: StepResult) -> None: ...

    def step_finished(self, step: StepResult) -> None: ...

    def attempt_failed(self, case: CaseResult) -> None:
        """An attempt failed and the test will be retried. `case_finished` comes only after the last attempt."""

    def case_finished(self, case: CaseResult) -> None: ...


class Broadcast(Listener):
    def __init__(self, listeners: Iterable[Listener]) -> None:
        self.listeners = list(listeners)

    def set_current_worker(self, number: int) -> None:
        for listener in self.listeners:
            listener.set_current_worker(number)

    def warning(self, message: str) -> None:
        for listener in self.listeners:
            listener.warning(message)

    def case_started(self, case: CaseResult) -> None:
        for listener in self.listeners:
            listener.case_started(case)

    def step_started(self, step: StepResult) -> None:
        for listener in self.listeners:
            listener.step_started(step)

    def step_finished(self, step: StepResult) -> None:
        for listener in self.listeners:
            listener.step_finished(step)

    def attempt_failed(self, case: CaseResult) -> None:
        for listener in self.listeners:
            listener.attempt_failed(case)

    def case_finished(self, case: CaseResult) -> None:
        for listener in self.listeners:
            listener.case_finished(case)
