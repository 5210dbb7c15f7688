"""What `live` prints: a line for each step as it ends, and a spinner while one runs."""

from pathlib import Path

from rich.status import Status as Spinner
from rich.text import Text

from optics.errors import Code, OpticsError
from optics.report import lines
from optics.report.console import STYLES, ConsoleView
from optics.results import Status, StepResult

INDENT = 8


class LiveView(ConsoleView):
    def __init__(self, output_folder: Path) -> None:
        super().__init__(output_folder)
        self._spinner: Spinner | None = None

    def busy(self, doing: str) -> None:
        """Show a spinner with this text."""
        self.stop_spinner()
        if self.console.is_terminal:
            self._spinner = self.console.status(Text(lines.printable(doing), "dim", no_wrap=True, overflow="ellipsis"))
            self._spinner.start()

    def stop_spinner(self) -> None:
        spinner = self._spinner
        self._spinner = None
        if spinner:
            spinner.stop()

    def detail(self, text: str, label: str = "") -> None:
        prefix = f"{label}: " if label else ""
        self.say((prefix, "dim"), text, indent=INDENT)

    def error(self, error: OpticsError) -> None:
        self.say((f"{error.code.value} ", "red"), str(error))

    def step_started(self, step: StepResult) -> None:
        if not step.depth:
            self.busy(lines.step_line(step))

    def step_finished(self, step: StepResult) -> None:
        if not step.depth:
            self.stop_spinner()
        facts = f"  {step.seconds:.2f} s"
        if step.matched:
            facts += f"  {step.matched}"
        self.say(_badge(step), "  " * step.depth, lines.step_line(step), (facts, "dim"))
        self._show_details(step)

    def _show_details(self, step: StepResult) -> None:
        if step.heal:
            self.detail(lines.heal_line(step.heal))
        if step.error and not step.depth:
            self.say((f"{step.error.code} ", "red"), str(step.error), indent=INDENT)
            for label, text in lines.failure_details(step.error):
                self.detail(text, label)
        for note in step.notes:
            self.detail(note, "Note")
        if step.error and step.screenshot and step.error.code != Code.BAD_PARAMETER:
            for label, path in self._as_paths([("Screenshot", step.screenshot)]):
                self.detail(path, label)


def _badge(step: StepResult) -> tuple[str, str]:
    """Return the word for the step's outcome, padded, with its style."""
    kind = step.status.value
    if step.healed and step.status is Status.PASSED:
        kind = "healed"
    word = kind.replace("interrupted", "stopped")
    return f"{word:<{INDENT}}", f"bold {STYLES[kind]}"
