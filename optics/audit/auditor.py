"""A whole audit: the first run of each test, the runs with a fault, and the runs that settle a doubt."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from optics.audit.console import AuditView
from optics.audit.faults import fault_in_words, faults_for
from optics.audit.findings import AuditedTest, AuditResult, FaultFinding
from optics.audit.observations import AuditCase, AuditFault, Baseline, FaultReport
from optics.audit.strategy import AuditStrategy
from optics.authoring.select import SelectedStrategy
from optics.errors import Interrupted
from optics.parallel.plan import ParallelPlan, started_workers
from optics.project.model import Case
from optics.results import CaseResult, RunResult, Status
from optics.runner.events import Listener
from optics.runner.run import run_tests
from optics.runner.run_context import RunContext
from optics.runner.signals import catching_signals
from optics.words import plural


@dataclass(eq=False)
class _Subject:
    """A test that passed as it is."""

    test: Case
    audited: AuditedTest
    baseline: Baseline
    earlier: tuple[Case, ...]  # The tests that passed before it.
    needs_earlier: bool = False
    passed_again: bool = False

    @property
    def doubts(self) -> list[FaultFinding]:
        return [finding for finding in self.audited.findings if finding.is_in_doubt]

    def take_fault_run(self, finding: FaultFinding, result: CaseResult) -> None:
        report: FaultReport = result.observed or FaultReport()
        # Up to its fault this run was one with no fault, and the data that it leaves may spoil any later one.
        for earlier in self.doubts:
            if earlier.failed_at in report.passed_before:
                earlier.trust()
        finding.words = fault_in_words(finding.fault, self.baseline, report.failed_writes)
        finding.judge(result, report)

    def case(self, fault: AuditFault | None) -> AuditCase:
        case = AuditCase(**vars(self.test), baseline=self.baseline, fault=fault)
        return replace(case, after=self.earlier if self.needs_earlier else ())


_Run = tuple[AuditCase, Callable[[CaseResult], None]]  # With what takes its result.


class _ResultRouter(Listener):
    """Hands each result on as it comes. Its `repeat` is the number of its run."""

    def __init__(self, runs: Sequence[_Run]) -> None:
        self._runs = runs

    def case_finished(self, case: CaseResult) -> None:
        if not case.hook and case.status in (Status.PASSED, Status.FAILED):
            _, take = self._runs[case.repeat - 1]
            take(case)


class Auditor:
    def __init__(self, run_context: RunContext, plan: ParallelPlan, view: AuditView) -> None:
        self._run_context = run_context
        self._plan = plan
        self._view = view
        self._result = AuditResult(run_context.project.root.name, run_context.project.environment)
        self.stopped_by: Interrupted | None = None

    def audit(self, tests: Sequence[Case]) -> AuditResult:
        """Always returns what it has found, with the secrets masked, also when a signal comes."""
        began = time.perf_counter()
        subjects = self._run_as_they_are(tests)
        self._run_context.options = replace(self._run_context.options, each_alone=True)
        self._view.is_repeating = True
        self._run_faults([(each, each.audited.findings) for each in subjects], "with one fault at a time")
        self._settle_doubts(subjects)
        self._result.seconds = time.perf_counter() - began
        self._result.was_stopped = self.stopped_by is not None
        return self._run_context.secrets.scrub(self._result)

    def _run_as_they_are(self, tests: Sequence[Case]) -> list[_Subject]:
        run = self._run([AuditCase(**vars(test)) for test in tests], Listener())
        result = self._result
        result.started = run.started
        result.error = run.error
        result.failed_hooks = [hook for hook in run.hooks if hook.status is Status.FAILED]
        subjects: list[_Subject] = []
        for test, first_run in zip(tests, run.tests, strict=True):
            baseline, first_run.observed = first_run.observed, None
            audited = AuditedTest(first_run)
            result.tests.append(audited)
            if first_run.status is Status.PASSED:
                audited.set_aside = list(baseline.set_aside.items())
                faults = faults_for(baseline)
                audited.findings = [FaultFinding(fault, fault_in_words(fault, baseline)) for fault in faults]
                subjects.append(_Subject(test, audited, baseline, tuple(each.test for each in subjects)))
        return subjects

    def _settle_doubts(self, subjects: Sequence[_Subject]) -> None:
        """A run may fail because earlier runs have left data behind, or because it needs the tests before it."""
        in_doubt = [each for each in subjects if each.doubts]
        self._run_without_fault(in_doubt, "with no fault, to confirm that it was the fault that failed each test")
        dependent = [each for each in in_doubt if not each.passed_again and each.earlier]
        for subject in dependent:
            subject.needs_earlier = True
        self._run_without_fault(dependent, "with no fault, to see whether a test needs those before it")
        again = [(each, each.doubts) for each in dependent if each.passed_again]
        self._run_faults(again, "each fault after the tests that come before its own")
        for _, findings in again:
            for finding in findings:
                finding.trust()

    def _run_faults(self, wanted: Sequence[tuple[_Subject, list[FaultFinding]]], purpose: str) -> None:
        def take(subject: _Subject, finding: FaultFinding, result: CaseResult) -> None:
            subject.take_fault_run(finding, result)
            self._view.fault_tried(subject.audited, finding, result.seconds)

        pairs = [(subject, finding) for subject, findings in wanted for finding in findings]
        self._repeat([(each.case(finding.fault), partial(take, each, finding)) for each, finding in pairs], purpose)

    def _run_without_fault(self, subjects: Sequence[_Subject], purpose: str) -> None:
        def take(subject: _Subject, result: CaseResult) -> None:
            subject.passed_again = result.status is Status.PASSED
            self._view.ran_again(subject.audited, result)
            for finding in subject.doubts:
                if not subject.passed_again:
                    finding.distrust(result)
                elif not subject.needs_earlier:
                    finding.trust()

        self._repeat([(each.case(None), partial(take, each)) for each in subjects], purpose)

    def _repeat(self, runs: Sequence[_Run], purpose: str) -> None:
        if not runs or self.stopped_by:
            return
        cases = [replace(case, repeat=number) for number, (case, _) in enumerate(runs, 1)]
        self._view.announce(f"{plural(_count_runs(cases), 'more run')}, {purpose}")
        # A worker has to know what the first runs have shown to be secret, since it may leave out the typing.
        self._run_context.project.secrets.update(self._run_context.secrets.values)
        self._run(cases, _ResultRouter(runs))

    def _run(self, cases: Sequence[AuditCase], listener: Listener) -> RunResult:
        run_context = self._run_context
        run_context.listener.listeners = [self._view, listener]
        choice = SelectedStrategy(AuditStrategy(), for_workers=AuditStrategy())
        side_by_side = len({case.name for case in cases})
        with (
            catching_signals() as signals,
            started_workers(self._plan, run_context, choice, side_by_side) as (elsewhere, _),
            self._view.live(len(cases), wanted=True),
        ):
            run = run_tests(run_context, cases, signals, choice.run_strategy, elsewhere)
        self.stopped_by = signals.received
        self._result.runs += _count_runs([case for case, each in zip(cases, run.tests, strict=True) if each.steps])
        if run.error and not self._result.error:
            self._result.error = run.error
        return run


def _count_runs(cases: Sequence[AuditCase]) -> int:
    return sum(1 + len(case.after) for case in cases)
