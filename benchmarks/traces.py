"""What traces and videos cost: the CPU time of a run and all its processes, and the size of what it keeps."""

import contextlib
import sys
import tempfile
import time
from pathlib import Path

import psutil

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from rig.project import Project
from rig.site import Site

SETTINGS = [{}, {"trace": "failures"}, {"trace": "always"}, {"video": "failures"}, {"video": "always"}]
FORM = "<label>Note <input id=note></label><button onclick='said.textContent = note.value'>Save</button><p id=said></p>"
RUNS = 2


def page(rows):
    cells = "".join(f"<tr><td>{row}<td><a href=/{row}>Order {row}</a><td>Open<td>{row * 7}" for row in range(rows))
    return f"{FORM}<table>{cells}</table>"


def cpu_seconds(project):
    """The browser's processes are not waited for, so each is sampled while it lives."""
    spent = {}
    with project.start("execute") as run:
        root = psutil.Process(run.pid)
        while run.poll() is None:
            with contextlib.suppress(psutil.Error):
                for process in (root, *root.children(recursive=True)):
                    spent[process.pid] = sum(process.cpu_times()[:2])
            time.sleep(0.05)
    assert run.returncode == 0
    return sum(spent.values())


def main():
    site = Site()
    for rows in (50, 2000):
        steps = [f"Launch App | {site.show(page(rows))}"]
        for turn in range(5):
            steps += [
                f"Enter Text | css=#note | n{turn}",
                "Press Element | css=button",
                f"Assert Text | css=p | n{turn}",
            ]
        for settings in SETTINGS:
            with tempfile.TemporaryDirectory() as folder:
                project = Project(Path(folder, "project"))
                project.configure(wait=20, **settings)
                project.write_tests({"Orders": steps})
                seconds = min(cpu_seconds(project) for _ in range(RUNS))
                size = sum(map(len, project.files("execution_output/traces", "execution_output/videos").values()))
            print(f"{rows:>5} rows  {settings or 'off'!s:<22}  {seconds:.1f} s  {size // 1000} kB", flush=True)
    site.stop()


if __name__ == "__main__":
    main()
