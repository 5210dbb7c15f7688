"""Putting one fault into a run of a test, and noting how that run differs from the baseline."""

from collections.abc import Callable
from typing import Any

from optics.audit.failed_writes import FailedWrites
from optics.audit.findings import failing_step
from optics.audit.observations import AuditFault, Baseline, FaultKind, FaultReport, StepKey
from optics.audit.patience import Patience
from optics.audit.recorder import ActionRecorder, RecordedAction
from optics.audit.screen_texts import ScreenTexts
from optics.keywords.call import Call
from optics.locate.deadline import Deadline, EarlyEnd, ending_early
from optics.locate.query import Lookup, Query
from optics.results import CaseResult, Status
from optics.runner.session import Session


class FaultInjector(ActionRecorder):
    def __init__(self, session: Session, result: CaseResult, baseline: Baseline, fault: AuditFault | None) -> None:
        """With no fault it only shortens the waits."""
        super().__init__(session)
        self._result = result
        self._baseline = baseline
        self._usual_actions = {action.key: action for action in baseline.actions}
        self._fault = fault
        self._faulty: RecordedAction | None = None
        self._failed_writes: FailedWrites | None = None
        self._report = FaultReport()

    def report(self) -> FaultReport:
        """Call this after the test's last step."""
        failed_writes = self._failed_writes
        if not self._result.error:
            self.end_action()
            self.await_late_writes(is_enough=lambda: failed_writes is None or bool(failed_writes.names))
        if failed_writes:
            self._report.failed_writes = failed_writes.names
            self._report.took_place = bool(failed_writes.names)
        cause = failing_step(self._result)
        self._report.failed_at = next((key for key, record in self._records.items() if record is cause), None)
        return self._report

    def _on_action_begun(self, action: RecordedAction, before: ScreenTexts) -> None:
        fault = self._fault
        # A test that a soft check has failed already can tell nothing about the fault.
        if fault is None or action.observed.key != fault.action.key or self._result.soft_failures():
            return
        self._faulty = action
        self._report.passed_before = [key for key, record in self._records.items() if record.status is Status.PASSED]
        has_other_writes = any(each.writes for each in self._baseline.actions if each.key != fault.action.key)
        self._report.was_only_change = action.observed.start == fault.action.start and not has_other_writes
        self._report.left_over = [text for text in fault.action.change.came if text in before.texts]

    def _on_action_ended(self, action: RecordedAction, after: ScreenTexts) -> None:
        usual = self._usual_actions.get(action.observed.key)
        if self._faulty and usual:
            usual_screen = self._baseline.screens[usual.key]
            self._report.differences.append(after.difference_from(usual, usual_screen, action.observed.change))

    def _run_step(self, key: StepKey, call: Call, action: RecordedAction | None, run_keyword: Callable[[], Any]) -> Any:
        fault = self._fault if action is self._faulty else None
        if call.keyword.gives_input and not (action and fault):
            self._report.was_only_change = False
        with ending_early(self._early_end_of(key)):
            if action and fault and fault.kind is FaultKind.NO_ACTION:
                return self._leave_out(call)
            if action and fault:
                self._fail_writes(action)
            return run_keyword()

    def _early_end_of(self, key: StepKey) -> EarlyEnd | None:
        usual = self._baseline.times.get(key)
        if usual is None:
            return None
        return lambda: Patience(self._session.driver, usual, self.began).is_spent

    def _leave_out(self, call: Call) -> None:
        """Its element is still looked for. Without that, the run has gone wrong in some other way."""
        variables = self._session.variables
        for argument in call.elements[:1]:
            self._await_element(Query(argument.read(variables), argument.parameter.interaction))
        if call.store_as:
            variables.store(call.store_as, "")
        self._report.took_place = True

    def _await_element(self, query: Query) -> None:
        finder = self._session.finder
        deadline = Deadline(self._session.driver.element_timeout)
        lookup = Lookup()
        for _ in deadline.polls():
            lookup = finder.look(query)
            if lookup.node:
                return
        raise finder.miss(query, lookup, deadline.seconds)

    def _fail_writes(self, action: RecordedAction) -> None:
        driver = self._session.driver
        self._report.obstacle = driver.network.obstacle_to_mocks()
        if self._report.obstacle:
            return
        self._failed_writes = FailedWrites(self, action, self._baseline)
        self._session.mocks.add_for_session(self._failed_writes.mocks(), driver)
