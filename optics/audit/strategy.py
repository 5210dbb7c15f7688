"""How an audit runs one test, in this process or in a worker. The test's hooks run as they are."""

from optics.audit.injector import FaultInjector
from optics.audit.observations import AuditCase
from optics.audit.recorder import ActionRecorder
from optics.project.model import Case
from optics.results import CaseResult
from optics.runner.cases import CaseRunner, RunStrategy
from optics.runner.steps import KeywordWrapper


class AuditStrategy(RunStrategy):
    """Leaves a `Baseline` or a `FaultReport` in the result's `observed`."""

    def play(self, cases: CaseRunner, case: Case, result: CaseResult) -> None:
        if not isinstance(case, AuditCase):
            cases.play(case, result)
        elif case.baseline is None:
            _play_baseline(cases, case, result)
        else:
            injector = FaultInjector(cases.session, result, case.baseline, case.fault)
            _play_with(injector, cases, case, result)
            screenshot = None if result.error else cases.step_runner.photograph()
            result.observed = injector.report()
            result.observed.screenshot = screenshot


def _play_baseline(cases: CaseRunner, case: Case, result: CaseResult) -> None:
    recorder = ActionRecorder(cases.session)
    _play_with(recorder, cases, case, result)
    if not result.error:
        recorder.end_action()
        recorder.await_late_writes()
        result.observed = recorder.baseline()


def _play_with(recorder: ActionRecorder, cases: CaseRunner, case: Case, result: CaseResult) -> None:
    cases.step_runner.wrapper = recorder
    try:
        cases.play(case, result)
    finally:
        cases.step_runner.wrapper = KeywordWrapper()
