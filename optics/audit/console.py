"""Showing an audit on the console."""

from dataclasses import replace
from pathlib import Path

from rich.console import Console

from optics.audit.findings import AuditedTest, AuditResult, FaultFinding
from optics.audit.summary import NO_HEALING, TRY_BY_HAND, totals, writes_without_fault
from optics.errors import Code
from optics.report import lines
from optics.report.console import STYLES, ConsoleView, display_path
from optics.results import CaseResult, Status
from optics.words import plural

_BADGES = {True: ("NOTICED", "green"), False: ("MISSED", "red"), None: ("UNSURE", "yellow")}
_TO_BE_CONFIRMED = ("LIKELY", "cyan")
_INDENT = 8


class AuditView(ConsoleView):
    def __init__(self, console: Console) -> None:
        # An audit's pictures are only in its page.
        super().__init__(None, console)
        self.is_repeating = False  # Whether the tests' first runs are over.

    def warning(self, message: str) -> None:
        # A fault brings warnings of its own, such as of a mock that answered nothing.
        if not self.is_repeating:
            super().warning(message)

    def case_started(self, case: CaseResult) -> None:
        super().case_started(replace(case, repeat=0))

    def case_finished(self, case: CaseResult) -> None:
        if not self.is_repeating:
            super().case_finished(case)
        elif self._progress:
            self._progress.case_finished(case)

    def announce(self, text: str) -> None:
        self.say()
        self.say((f"{text}:", "bold"))

    def fault_tried(self, test: AuditedTest, finding: FaultFinding, seconds: float) -> None:
        badge, colour = _BADGES[finding.noticed]
        if finding.noticed_by:
            badge, colour = _TO_BE_CONFIRMED
        self._line(badge, colour, f"{test.name}, when {finding.words} ({finding.source})", seconds)

    def ran_again(self, test: AuditedTest, result: CaseResult) -> None:
        badge = "PASS" if result.status is Status.PASSED else "FAIL"
        self._line(badge, STYLES[result.status], test.name, result.seconds)

    def _line(self, badge: str, colour: str, text: str, seconds: float) -> None:
        self.say((f"{badge:<{_INDENT}}", f"bold {colour}"), text, (f"  {lines.duration(seconds)}", "dim"))

    def conclude(self, result: AuditResult, pages: list[Path]) -> None:
        self._findings("Unnoticed", result.with_verdict(False))
        if not result.was_stopped:
            self._findings("Not judged", result.with_verdict(None))
        self._not_audited(result)
        self._writes_without_fault(writes_without_fault(result))
        self.say()
        for page in pages:
            self.say(("Page        ", "bold"), display_path(page))
        parts: list[str | tuple[str, str]] = [("Stopped: ", "bold magenta")] if result.was_stopped else []
        for outcome, words in totals(result):
            parts += [(words, f"bold {STYLES[outcome]}"), ", "]
        self.say(*parts, f"in {plural(result.runs, 'run')} and {lines.duration(result.seconds)}")

    def _findings(self, heading: str, findings: list[tuple[AuditedTest, FaultFinding]]) -> None:
        if findings:
            self.announce(heading)
        for test, finding in findings:
            self.say((f"{finding.source}  ", "cyan"), test.sentence_on(finding), indent=2)
            self.say(finding.remark, indent=4)

    def _writes_without_fault(self, sentences: list[str]) -> None:
        if sentences:
            self.announce("Writes that got no fault")
            for sentence in sentences:
                self.say(sentence, indent=2)
            self.say((TRY_BY_HAND, "dim"), indent=2)

    def _not_audited(self, result: AuditResult) -> None:
        if result.failing_tests or result.tests_without_actions:
            self.announce("Not audited")
        for test in result.failing_tests:
            self.say((f"{test.first_run.source}  ", "cyan"), f"{test.name} fails without a fault.", indent=2)
        for test in result.tests_without_actions:
            self.say((f"{test.first_run.source}  ", "cyan"), f"{test.name} has no action to leave out.", indent=2)
        errors = [test.first_run.error for test in result.failing_tests]
        if any(error and error.code == Code.NOT_FOUND for error in errors):
            self.say((NO_HEALING, "dim"), indent=2)
