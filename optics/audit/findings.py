"""What an audit has found, and the verdict on one run with a fault."""

from dataclasses import dataclass, field

from optics.audit.advice import advice_on
from optics.audit.observations import AuditFault, FaultKind, FaultReport, SetAside, StepKey
from optics.errors import Code
from optics.report import lines
from optics.results import CaseResult, Failure, Status, StepResult

_PUBLIC = {"public": True}  # Masking leaves such a field alone.
# These say that the run broke down, and nothing about the app.
_BREAKDOWNS = (Code.DRIVER_DID_NOT_START, Code.DRIVER_DIED)
_UNREACHED = "is sent only after an earlier write of its action has succeeded"


@dataclass
class FaultFinding:
    fault: AuditFault
    words: str  # Such as `POST /orders fails`.
    noticed: bool | None = None  # None when that is not known.
    remark: str = "The audit was stopped before this run."  # What noticed it, what would, or why it is not known.
    screenshot: str | None = field(default=None, metadata=_PUBLIC)
    # The run failed, but perhaps for another reason, such as what earlier runs had left in the app.
    is_in_doubt: bool = False
    noticed_by: str = ""  # For one in doubt: the remark to give once the test has passed again with no fault.
    failed_at: StepKey | None = None
    unreached_writes: list[str] = field(default_factory=list)  # The app sent them only after another had succeeded.

    @property
    def source(self) -> str:
        return self.fault.action.key.source

    def judge(self, result: CaseResult, report: FaultReport) -> None:
        """Take the result of the run with this fault."""
        has_failed = result.status is Status.FAILED
        self.noticed = self.screenshot = None
        self.is_in_doubt = False
        self.noticed_by = ""
        self.failed_at = report.failed_at
        usual_writes = self.fault.action.writes
        # An address may differ from run to run, so names count only when fewer were failed.
        has_fewer = 0 < len(report.failed_writes) < len(usual_writes)
        self.unreached_writes = [write for write in usual_writes if has_fewer and write not in report.failed_writes]
        if report.obstacle:
            self.remark = f"This browser cannot answer the request in place of its server: {report.obstacle}."
        elif result.error and result.error.code in _BREAKDOWNS:
            self.remark = f"The run broke down: {result.error}"
        elif not report.took_place:
            self.is_in_doubt = has_failed
            self.remark = self._why_it_did_not_take_place(result)
        elif not has_failed:
            self.noticed = False
            self.remark = advice_on(self.fault, report)
            self.screenshot = report.screenshot
        elif report.was_only_change and _has_failed_by_verdict(result):
            self.noticed = True
            self.remark = f"Noticed by {cause_in_words(result)}."
        else:
            self.is_in_doubt = True
            self.noticed_by = f"Noticed by {cause_in_words(result)}."
            self.remark = "The test failed, perhaps for another reason."

    def _why_it_did_not_take_place(self, result: CaseResult) -> str:
        if result.error:
            return f"The test failed before the fault took place, at {cause_in_words(result)}."
        what = "came" if self.fault.kind is FaultKind.NO_ACTION else "sent its request"
        return f"The step never {what} in this run. If an earlier run had done its work, undo that in a Teardown."

    def trust(self) -> None:
        """The step that failed has passed again with no fault before it, so it was the fault that failed it."""
        if self.is_in_doubt and self.noticed_by:
            self.noticed = True
            self.remark = self.noticed_by
            self.is_in_doubt = False

    def distrust(self, unfaulted: CaseResult) -> None:
        if self.is_in_doubt:
            fix = "Reset its data in a Setup or a Teardown."
            self.remark = f"Run again with no fault, the test fails too, at {cause_in_words(unfaulted)}. {fix}"


@dataclass
class AuditedTest:
    first_run: CaseResult
    findings: list[FaultFinding] = field(default_factory=list)
    set_aside: list[tuple[str, SetAside]] = field(default_factory=list)  # Masking would leave a key alone.

    @property
    def name(self) -> str:
        return self.first_run.name

    def with_verdict(self, noticed: bool | None) -> list[FaultFinding]:
        return [finding for finding in self.findings if finding.noticed is noticed]

    def writes_without_fault(self) -> dict[str, str]:
        """Each with why it was never failed, as the rest of a sentence."""
        reasons = {write: reason.value for write, reason in self.set_aside}
        for finding in self.findings:
            reasons |= dict.fromkeys(finding.unreached_writes, _UNREACHED)
        return reasons

    def sentence_on(self, finding: FaultFinding) -> str:
        if finding.noticed is None:
            return f"It is not known whether {self.name} fails when {finding.words}."
        return f"{self.name} {'fails' if finding.noticed else 'still passes'} when {finding.words}."


@dataclass
class AuditResult:
    project: str = field(metadata=_PUBLIC)
    environment: str = field(metadata=_PUBLIC)
    started: str = field(default="", metadata=_PUBLIC)
    seconds: float = 0
    runs: int = 0
    tests: list[AuditedTest] = field(default_factory=list)
    failed_hooks: list[CaseResult] = field(default_factory=list)  # The suite's, in the first run.
    error: Failure | None = None  # Why no test could run.
    was_stopped: bool = False

    @property
    def faults(self) -> int:
        return sum(len(test.findings) for test in self.tests)

    def with_verdict(self, noticed: bool | None) -> list[tuple[AuditedTest, FaultFinding]]:
        return [(test, finding) for test in self.tests for finding in test.with_verdict(noticed)]

    @property
    def failing_tests(self) -> list[AuditedTest]:
        """Those that fail with no fault."""
        return [test for test in self.tests if test.first_run.status is Status.FAILED]

    @property
    def tests_without_actions(self) -> list[AuditedTest]:
        return [test for test in self.tests if test.first_run.status is Status.PASSED and not test.findings]

    @property
    def is_clean(self) -> bool:
        """Whether every test passes as it is, and is known to fail under each of its faults."""
        has_failure = self.error or self.was_stopped or self.failing_tests or self.failed_hooks
        return not has_failure and len(self.with_verdict(True)) == self.faults

    def as_data(self) -> list[dict[str, object]]:
        """What `--json` prints."""
        return [
            {"test": test.name, "source": each.source, "fault": each.fault.kind.value, "noticed": each.noticed}
            for test in self.tests
            for each in test.findings
        ]


def _has_failed_by_verdict(result: CaseResult) -> bool:
    """Whether one of its own steps found the app wrong. A variable that an earlier test sets, say, is no verdict."""
    errors = [step.error for step in result.steps if step.error and not step.tried]
    return bool(errors) and all(error.code in (Code.NOT_FOUND, Code.FAILED) for error in errors)


def failing_step(result: CaseResult) -> StepResult | None:
    return next(iter(result.soft_failures()), None) or (lines.cause_of(result)[0] if result.error else None)


def cause_in_words(result: CaseResult) -> str:
    """The step that failed the test, with its place. Its message would name a timeout that was not waited out."""
    if step := failing_step(result):
        return f"'{lines.step_line(step)}' ({step.source})"
    return f"its end: {str(lines.cause_of(result)[1]).rstrip('.')}"
