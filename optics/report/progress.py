"""The lines at the bottom of a terminal that show what is running, one for each worker."""

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn
from rich.spinner import Spinner
from rich.text import Text

from optics.report import lines
from optics.results import CaseResult, StepResult


class LiveProgress(Live):
    def __init__(self, console: Console, tests: int) -> None:
        self._bar = Progress(BarColumn(30), MofNCompleteColumn(), TimeElapsedColumn(), console=console)
        self._task = self._bar.add_task("", total=tests)
        self._spinner = Spinner("dots", style="cyan")
        self.worker = 0  # The number of the worker that the next events come from.
        self._running: dict[int, tuple[str, str]] = {}  # The case and the step, by worker.
        super().__init__(console=console, transient=True, refresh_per_second=8, get_renderable=self._draw)

    def case_started(self, case: CaseResult) -> None:
        self._running[self.worker] = case.title, ""

    def step_started(self, step: StepResult) -> None:
        title, _ = self._running.get(self.worker, ("", ""))
        self._running[self.worker] = title, lines.step_line(step)

    def case_finished(self, case: CaseResult) -> None:
        self._running.pop(self.worker, None)
        if not case.hook:
            self._bar.advance(self._task)

    def _draw(self) -> RenderableType:
        console = self._bar.console
        # A copy, since Rich draws from a thread of its own.
        running = self._running.copy()
        rows = [running[worker] for worker in sorted(running)]
        rows = rows[: console.height // 2]
        if not rows:
            activity = "Closing" if self._bar.finished else "Starting the driver"
            rows = [(activity, "")]
        spinner = str(self._spinner.render(console.get_time()))
        texts = []
        for title, step in rows:
            text = Text.assemble(spinner, " ", style="cyan")
            text.append(lines.printable(title), "bold default")
            text.append(f"  {lines.printable(step)}", "dim default")
            text.truncate(console.width - 1, overflow="ellipsis")
            texts.append(text)
        return Group(*texts, self._bar.get_renderable())
