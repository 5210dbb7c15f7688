"""A run on the terminal: live progress where there is a screen, and plain lines where there is a pipe."""

import os
import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from optics.report import lines
from optics.results import CaseResult, DraftResult, Failure, Heal, RunResult, Status, StepResult
from optics.runner.events import Listener

if TYPE_CHECKING:
    from optics.report.progress import LiveProgress

STYLES = {"passed": "green", "failed": "red", "healed": "yellow", "skipped": "dim", "interrupted": "magenta"}
STYLES |= {"flaky": "yellow"}
_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan", " ": "dim"}
_BADGES = {"passed": "PASS", "failed": "FAIL", "healed": "HEALED", "skipped": "SKIP", "interrupted": "STOPPED"}
_BADGES |= {"flaky": "FLAKY"}
_INDENT = 8
_LABEL = 12


def nearby(path: Path) -> str:
    """A path as short as it can be said from here."""
    relative = os.path.relpath(path) if path.anchor == Path.cwd().anchor else str(path)
    return str(path) if relative.startswith("..") else relative


class ConsoleView(Listener):
    def __init__(self, output_folder: Path, console: Console | None = None) -> None:
        self.console = console or Console(highlight=False)
        self._output_folder = output_folder
        self.project_option = ""  # What a suggested command needs to find the project from here.
        self._progress: LiveProgress | None = None

    def say(self, *parts: str | tuple[str, str], indent: int = 0) -> None:
        """Text goes in as text, so that nothing from a page is read as markup or as a terminal's code."""
        styled = [(part, "") if isinstance(part, str) else part for part in parts]
        text = Text.assemble(*((lines.printable(words), style) for words, style in styled))
        if self.console.is_terminal:
            self.console.print(Padding(text, (0, 0, 0, indent), expand=False))
        else:
            self.console.print(Text(" " * indent) + text, soft_wrap=True)

    def overview(self, facts: Sequence[tuple[str, str]]) -> None:
        for label, fact in facts:
            self.say((f"{label:<{_LABEL}}", "bold"), fact)
        self.say()

    @contextmanager
    def live(self, tests: int, wanted: bool) -> Iterator[None]:
        if not (wanted and self.console.is_terminal):
            yield
            return
        from optics.report.progress import LiveProgress

        self._progress = LiveProgress(self.console, tests)
        with self._progress:
            yield
        self._progress = None

    def worker_speaks(self, number: int) -> None:
        if self._progress:
            self._progress.worker = number

    def warning(self, message: str) -> None:
        self.say(("Warning: ", "yellow"), message)

    def case_started(self, case: CaseResult) -> None:
        if self._progress:
            self._progress.case_started(case)

    def step_started(self, step: StepResult) -> None:
        if self._progress:
            self._progress.step_started(step)

    def attempt_failed(self, case: CaseResult) -> None:
        self.say((f"{'RETRY':<{_INDENT}}", "bold yellow"), case.title, (f"  attempt {case.attempts} failed", "dim"))
        self.say(str(case.error), indent=_INDENT)

    def case_finished(self, case: CaseResult) -> None:
        if self._progress:
            self._progress.case_finished(case)
        kind = "healed" if case.healed and case.status is Status.PASSED else case.status.value
        kind = "flaky" if case.flaky else kind
        if case.hook and kind == "passed":
            return
        badge = (f"{_BADGES[kind]:<{_INDENT}}", f"bold {STYLES[kind]}")
        attempt = f", at attempt {case.attempts}" * (case.attempts > 1)
        self.say(badge, case.title, (f"  {lines.duration(case.seconds)}{attempt}", "dim"))
        if case.healed and (cause := next((step for step in case.set_aside if step.error), None)):
            self.say(
                (f"{cause.source}  ", "cyan"), f"re-authored after {lines.step_line(cause)} failed", indent=_INDENT
            )
        for step in case.every_step():
            if step.heal:
                self.say((f"{step.source}  ", "cyan"), lines.heal_line(step.heal), indent=_INDENT)
        cause, failure = lines.cause_of(case)
        if failure:
            self._failure(cause, failure, case.screenshot)

    def _failure(self, step: StepResult | None, failure: Failure, screenshot: str | None) -> None:
        where = (f"{failure.source}  " if failure.source else "", "cyan")
        if step:
            self.say(where, (lines.step_line(step), "bold"), indent=_INDENT)
        self.say("" if step else where, (f"{failure.code} ", "red"), failure.message, indent=_INDENT)
        details = lines.failure_details(failure) + [("Note", note) for note in (step.notes if step else ())]
        details += [("Screenshot", nearby(self._output_folder / screenshot))] if screenshot else []
        previous = ""
        for label, text in details:
            self.say((f"{label if label != previous else '':<{_LABEL}}", "dim"), text, indent=_INDENT)
            previous = label

    def summary(self, result: RunResult, reports: Sequence[Path]) -> None:
        self._what_to_change(result)
        for test, draft in {test.name: test.draft for test in result.tests if test.draft}.items():
            self._draft(test, draft)
        self.say()
        for purpose, usage in result.usage_by_purpose.items():
            if usage.model_calls:
                self.say((f"{'Model':<{_LABEL}}", "bold"), f"{purpose}: {lines.usage_line(usage)}")
        if reports:
            self.say((f"{'Reports':<{_LABEL}}", "bold"), ", ".join(map(nearby, reports)))
        counts: list[str | tuple[str, str]] = []
        for kind, words in lines.totals(result):
            counts += [", " * bool(counts), (words, f"bold {STYLES[kind]}")]
        stopped = ("Stopped: ", "bold magenta") if result.status is Status.INTERRUPTED else ""
        self.say(stopped, *counts, f" in {lines.duration(result.seconds)}")

    def diff(self, changes: Sequence[str], indent: int = 0) -> None:
        for line in changes:
            self.say((line, _DIFF_STYLES[line[0]]), indent=indent)

    def _draft(self, test: str, draft: DraftResult) -> None:
        self.say()
        self.say((f"{test}: {lines.draft_line(draft)}", "bold yellow"))
        self.diff(draft.diff, indent=2)
        for caution in draft.cautions:
            self.say(("Caution: ", "yellow"), caution, indent=2)
        for note in draft.notes:
            self.say(note, indent=2)
        name = shlex.quote(test) + self.project_option
        choices = f"optics versions approve {name}  or  optics versions decline {name}"
        self.say(
            ("Next: ", "dim"),
            f"to undo it, optics versions revert {name}" if draft.auto_approved else choices,
            indent=2,
        )

    def _what_to_change(self, result: RunResult) -> None:
        steps = [(step, step.heal) for step in result.healed_steps() if step.heal]
        confirmed = [(step, heal) for step, heal in steps if heal.confirmed]
        rows = dict.fromkeys(lines.element_row(heal) for _, heal in confirmed if heal.element and heal.to != heal.from_)
        rewrites = {step.source: heal for step, heal in confirmed if _needs_steps(heal)}
        if rows:
            self.say()
            self.say(("To keep these heals, add to elements.csv, or run 'optics heals apply --all':", "yellow"))
            for row in rows:
                self.say(row, indent=2)
        for source, heal in rewrites.items():
            self.say()
            self.say((f"To keep the heal at {source}, write that step as:", "yellow"))
            for step in heal.steps:
                self.say(lines.suggested_line(step), indent=2)
        if len(confirmed) < len(steps):
            self.say()
            self.say(("A heal in a test that did not pass is not kept. It may be why the test failed.", "yellow"))


def _needs_steps(heal: Heal) -> bool:
    return len(heal.steps) > 1 or (not heal.element and heal.to != heal.from_)
