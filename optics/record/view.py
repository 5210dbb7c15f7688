"""What `record` prints: the steps so far, which at a terminal are redrawn as they change."""

from rich.console import Group
from rich.live import Live
from rich.text import Text

from optics.live.view import LiveView
from optics.record.recorder import Recorder
from optics.report.lines import printable
from optics.results import StepResult

_LINES_AROUND = 6


class RecordingView(LiveView):
    def step_finished(self, step: StepResult) -> None:
        """The steps inside the project's hooks would bury the recorded ones."""
        if not step.depth or (step.error and not step.tried):
            super().step_finished(step)


class StepListing:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._console = recorder.live.view.console
        self._live = Live(console=self._console, transient=True, auto_refresh=False)

    def redraw(self) -> None:
        if self._console.is_terminal:
            self._live.start()
            lines = self._lines()[-max(self._console.height - _LINES_AROUND, 1) :]
            for line in lines:
                line.truncate(self._console.width, overflow="ellipsis")
            self._live.update(Group(*lines), refresh=True)

    def erase(self) -> None:
        self._live.stop()

    def print(self) -> None:
        self.erase()
        for line in self._lines():
            self._console.print(line, soft_wrap=True)

    def _lines(self) -> list[Text]:
        recording = self._recorder.live.recording
        module_ends = {end.step_count: end.name for end in recording.module_ends}
        lines = []
        for number, step in enumerate(recording.steps, 1):
            lines.append(Text.assemble((f"{number:>3}  ", "dim"), printable(self._recorder.line_of(step))))
            if number in module_ends:
                lines.append(Text(printable(f"     end of the module '{module_ends[number]}'"), "dim"))
        return lines
