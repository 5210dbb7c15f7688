"""What a release stored, opened and used by today's command. freeze.py tells how each folder was made."""

import json
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from released.freeze import thaw
from released.shop import Shop
from rig.project import Project

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("frozen/*/project"))
RUNNERS = {
    "generated/test_suite.py": (["-m", "pytest", "-q", "-p", "no:cacheprovider"], "2 failed, 4 passed"),
    "generated/suite.robot": (["-m", "robot", "--outputdir", "robot-output"], "6 tests, 4 passed, 2 failed"),
}


@pytest.fixture
def shop():
    shop = Shop()
    yield shop
    shop.stop()


@pytest.fixture(params=RELEASES, ids=lambda path: path.name)
def project(request, tmp_path, shop):
    project = Project(tmp_path / "project")
    thaw(request.param, tmp_path)
    shop.open_to(project, edition=2)
    return project


def presses(shop):
    return [event.removeprefix("pressed ") for event in shop.events]


def version_states(project, test):
    return [version["state"] for version in project.optics("versions", "list", test, "--json").json]


def test_the_listings_say_what_the_release_said(project, tmp_path):
    for command in (["heals", "list"], ["versions", "list"], ["history"]):
        before = json.loads((tmp_path / f"listings/{command[0]}.json").read_bytes())
        now = project.optics(*command, "--json").json
        assert [{key: item[key] for key in was} for was, item in zip(before, now, strict=True)] == before


@pytest.mark.slow
def test_memory_heals_a_confirmed_heal_replays_and_a_rejected_one_stays_refused(project, shop):
    shop.open_to(project, edition=3)
    project.execute("--exclude", "Gift", "--exclude", "Track", exits=1)
    assert presses(shop) == ["Browse", "Help", "Appearance", "Dark theme"]
    assert [name for name, test in project.tests.items() if test["status"] != "passed"] == ["Basket"]
    assert [(heal["from"], heal["replayed"]) for heal in project.heals] == [("css=#browse", True), ("css=#help", False)]
    assert [warning for warning in project.results["warnings"] if ".optics" in warning] == []
    runs = {row["test"]: row["runs"] for row in project.optics("history", "--json").json}
    assert (runs["Browse"], runs["Gift"]) == (4, 3)


@pytest.mark.slow
def test_a_draft_replays_without_a_model_call(project, shop, model):
    project.env |= {"GEMINI_API_KEY": "key-for-the-script", "GOOGLE_GEMINI_BASE_URL": model.url}
    project.execute("--include", "Gift", "--strategy", "adaptive_heal")
    assert presses(shop) == ["Extras", "Gift wrap"]
    assert model.requests == []


@pytest.mark.slow
def test_a_draft_is_approved_a_version_reverted_and_a_heal_applied(project, shop):
    approved = project.optics("versions", "approve", "Gift").stdout
    assert [file for file in RUNNERS if f"Regenerated {file}" not in approved] == []
    project.optics("versions", "revert", "Theme")
    project.optics("heals", "apply", "browse")
    project.execute("--no-heal", "--include", "Browse", "--include", "Theme", "--include", "Gift", exits=1)
    assert presses(shop) == ["Browse", "Extras", "Gift wrap"]
    assert [test["status"] for test in project.tests.values()] == ["passed", "failed", "passed"]


@pytest.mark.slow
def test_the_monitor_announces_only_what_changed_since_the_release_ran(project):
    project.optics("versions", "approve", "Gift")
    announced = project.optics("monitor", exits=1).stdout
    assert "Recovered: Gift" in announced
    assert "Basket" not in announced
    assert "Browse" not in announced


@pytest.mark.parametrize("file", RUNNERS)
@pytest.mark.slow
def test_an_export_runs(project, shop, file):
    runner, totals = RUNNERS[file]
    command = [sys.executable, *runner, file]
    ran = subprocess.run(command, cwd=project.folder, env=project.env, capture_output=True, text=True)
    assert totals in ran.stdout, ran.stdout + ran.stderr
    assert presses(shop) == ["Browse", "Help", "Appearance", "Dark theme", "Parcels"]


def test_a_report_is_made_again_from_the_results_and_packed_with_its_pictures(project, tmp_path):
    (project.output / "report.html").unlink()
    project.optics("report", "pack", "--output", tmp_path / "evidence.zip")
    assert "Gift wrap" in (project.output / "report.html").read_text(encoding="utf-8")
    with zipfile.ZipFile(tmp_path / "evidence.zip") as evidence:
        packed = {Path(name).name for name in evidence.namelist()}
    assert len({picture.name for picture in project.output.glob("screenshots/*.png")} & packed) == 4


def test_shards_merge_with_their_heal_and_their_draft(project, tmp_path):
    project.optics("report", "merge", tmp_path / "shards")
    assert {name: test["status"] for name, test in project.tests.items()} == {"Help": "passed", "Track": "passed"}
    assert {heal["element"] for heal in project.optics("heals", "list", "--json").json} == {"browse", "help"}
    assert version_states(project, "Track") == ["current", "draft"]
