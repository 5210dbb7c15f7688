"""A run removes the last run's files, however it ends, and nobody else's."""

import json
import shutil
from pathlib import Path

import pytest
from rig.processes import wait_for
from rig.terminal import pipe

from optics.report.clearing import clear_folder
from optics.results import CaseResult, RunResult, Status

pytestmark = pytest.mark.slow

RELEASED = Path(__file__).parents[1] / "released/frozen/66c3528/project/execution_output"


def old_run(folder):
    """What the first release left: every report, pictures and page sources."""
    return Path(shutil.copytree(RELEASED, folder, dirs_exist_ok=True))


def files_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("execute --include Nothing", 3),
        ("execute --var email", 2),
        ("execute --workers 0", 2),
        ("execute --strategy guess", 2),
        ("execute --shard 3/2", 2),
        ("execute --output other --max-retries many", 2),
        ("execute nowhere --output other", 2),
        ("report merge nowhere", 2),
    ],
)
def test_a_run_that_ends_early_leaves_no_old_report(project, command, code):
    project.configure(execution_output_path="out")
    project.write_tests({"Wait": ["Sleep | 0"]})
    out, other = old_run(project.folder / "out"), old_run(project.folder / "other")
    project.optics(*command.split(), exits=code)
    cleared, kept = (other, out) if "--output" in command else (out, other)
    assert (files_in(cleared), files_in(kept)) == (set(), files_in(RELEASED))


@pytest.mark.parametrize("command", ["execute", "monitor"])
def test_a_broken_config_does_not_hide_where_the_old_reports_are(project, command):
    project.configure(execution_output_path="out")
    project.execute(exits=3)
    out = old_run(project.folder / "out")
    project.write("config.yaml", "driver_sources: [playwright\n")
    project.optics(command, exits=2)
    assert files_in(out) == set()


def test_a_shard_that_is_the_output_folder_survives_a_merge_that_fails(project):
    old_run(project.output)
    project.optics("report", "merge", "execution_output", exits=2)
    assert files_in(project.output) == files_in(RELEASED)


def test_only_what_a_run_wrote_is_removed_or_packed(project, site):
    project.configure(file_log=True, json_log=True, execution_output_path=".")
    launch = f"Launch App | {site.show('<h1>Shop</h1>')}"
    mine = ["screenshots/login-20261225.png", "captures/a-0badc0de.txt", "learned.json", "report.html", "logs.json"]
    for name in mine:
        project.write(name, "mine")
    pipe(project, launch.replace(" | ", " "), "/screenshot", "/undo")
    before = files_in(project.folder / "screenshots")
    assert len(before) == 2

    project.write_tests({"Killed": [launch, "Capture Screenshot", f"Launch App | {site.url}/next", "Sleep | 600"]})
    with project.start("execute") as run:
        wait_for(lambda: "/next" in site.visits)
        run.kill()
    [killed] = (project.folder / "captures").glob("*.png")
    assert all((project.folder / name).read_text() == "mine" for name in mine[:4])

    project.write_tests({"Fails": [launch, "Assert Presence | Gone | 0.1"]})
    assert "kept as report.html.bak" in project.execute(exits=1).printed
    assert not killed.exists()
    assert len(files_in(project.folder / "screenshots")) == 3
    pack = project.folder / project.optics("report", "pack").stdout.strip()
    assert not any(name.encode() in pack.read_bytes() for name in (*before, "0badc0de", "learned.json"))

    project.execute("--include", "Nothing", exits=3)
    assert files_in(project.folder / "screenshots") == before
    left = {name for name, data in project.files(".").items() if data == b"mine"}
    assert left == {*mine[:3], "report.html.bak", "logs.json.bak"}
    assert not {"results.json", "report.html", "logs.json", "execution_logs.log"} & set(project.files())
    assert pack.exists()


def test_results_from_elsewhere_reach_no_other_file(tmp_path):
    names = ["../screenshots/a-0badc0de.png", "modules.csv", "screenshots/../a-0badc0de.png", "screenshots/mine.png"]
    folder = tmp_path / "out"
    for path in (folder / name for name in names):
        path.resolve().parent.mkdir(parents=True, exist_ok=True)
        path.resolve().write_text("mine")
    result = RunResult(tests=[CaseResult(name, Status.FAILED, screenshot=name) for name in names])
    (folder / "results.json").write_bytes(result.to_json())
    (folder / ".optics-files").write_text("\n".join(["format 1", *names]))
    (folder / "resolved_settings.json").write_text(json.dumps({"format": 1, "colour": "red"}))
    clear_folder(folder)
    assert len(files_in(tmp_path)) == len(names) + 1
    assert not (folder / "results.json").exists()
