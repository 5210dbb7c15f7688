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
        self.worker = 0
        self._doing: dict[int, tuple[str, str]] = {}  # The case and the step, by worker.
        super().__init__(console=console, transient=True, refresh_per_second=8, get_renderable=self._draw)

    def case_started(self, case: CaseResult) -> None:
        self._doing[self.worker] = case.title, ""

    def step_started(self, step: StepResult) -> None:
        self._doing[self.worker] = self._doing.get(self.worker, ("",))[0], lines.step_line(step)

    def case_finished(self, case: CaseResult) -> None:
        self._doing.pop(self.worker, None)
        if not case.hook:
            self._bar.advance(self._task)

    def _draw(self) -> RenderableType:
        console = self._bar.console
        idle = ("Closing" if self._bar.finished else "Starting the driver", "")
        rows = [row for _, row in sorted(self._doing.copy().items())][: console.height // 2] or [idle]
        mark = self._spinner.render(console.get_time())
        texts = [Text.assemble(str(mark), " ", style="cyan") for _ in rows]
        for text, (case, step) in zip(texts, rows, strict=True):
            text.append(lines.printable(case), "bold default").append(f"  {lines.printable(step)}", "dim default")
            text.truncate(console.width - 1, overflow="ellipsis")
        return Group(*texts, self._bar.get_renderable())
