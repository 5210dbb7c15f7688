"""Reading the output of a run that was made elsewhere: one folder, or a folder that holds those of its shards."""

from pathlib import Path

from optics.errors import Code, OpticsError
from optics.parallel.merge import run_folders_in
from optics.report.files import RESULTS, read_results
from optics.report.pictures import file_in
from optics.results import RunResult


class DownloadedRun:
    def __init__(self, place: Path) -> None:
        self._folders = [place] if (place / RESULTS).is_file() else _folders_under(place)
        parts = [read_results(folder) for folder in self._folders]
        if sum(part.shard is None for part in parts) > 1:
            found = ", ".join(map(str, self._folders))
            raise OpticsError(Code.BAD_PARAMETER, f"{place} holds several runs: {found}. Name one of them.")
        self.result = RunResult(
            project=parts[0].project,
            environment=parts[0].environment,
            started=parts[0].started,
            tests=[test for part in parts for test in part.tests],
            hooks=[hook for part in parts for hook in part.hooks],
        )

    def file(self, name: str) -> Path | None:
        """A file that the results name, if it is inside the run's own folders."""
        try:
            return next(filter(None, (file_in(folder, name) for folder in self._folders)), None)
        except (OSError, ValueError):
            return None


def _folders_under(place: Path) -> list[Path]:
    if place.is_file() and place.name != RESULTS:
        fix = "Unpack it, and name the folder." if place.suffix == ".zip" else "Name the folder that it is in."
        raise OpticsError(Code.BAD_PARAMETER, f"{place} is a file, and not a run's output folder. {fix}")
    folders = [folder for folder in run_folders_in(place) if (folder / RESULTS).is_file()]
    if not folders:
        fix = "Download the run's whole output folder, and name that."
        raise OpticsError(Code.MISSING, f"there is no {RESULTS} in or under {place}. {fix}")
    return folders
