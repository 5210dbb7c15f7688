"""The line or two at the bottom of a terminal that show what is running."""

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
        self._case, self._step = "Starting the driver", ""
        super().__init__(console=console, transient=True, refresh_per_second=8, get_renderable=self._draw)

    def case_started(self, case: CaseResult) -> None:
        self._case, self._step = case.title, ""

    def step_started(self, step: StepResult) -> None:
        self._step = lines.step_line(step)

    def case_finished(self, case: CaseResult) -> None:
        if not case.hook:
            self._bar.advance(self._task)

    def _draw(self) -> RenderableType:
        doing = Text.assemble((lines.printable(self._case), "bold"), "  ", (lines.printable(self._step), "dim"))
        doing.truncate(self._bar.console.width - 3, overflow="ellipsis")
        self._spinner.update(text=doing)
        return Group(self._spinner, self._bar.get_renderable())
