"""`--shard` and `optics report merge`, with each shard in a checkout of its own."""

import json
import shutil

import pytest
from rig.authoring import ByObjective
from rig.model import press
from rig.project import Project
from rig.site import Site, telling

OLD = "<button id=save>Save</button><button id=print>Print</button>"


def run_shards(project, folder, *flags):
    for number in (1, 2):
        checkout = Project(folder / f"checkout{number}")
        shutil.copytree(project.folder, checkout.folder, dirs_exist_ok=True)
        checkout.env = project.env
        checkout.execute("--shard", f"{number}/2", "--output", folder / f"parts/{number}", *flags, exits=None)
    return folder / "parts"


@pytest.fixture(scope="module")
def sharded(tmp_path_factory, slow):
    folder, site = tmp_path_factory.mktemp("shards"), Site()
    project = Project(folder / "project")
    pressing = {name: [f"Press Element | css=#{name}"] for name in ("save", "print", "gone")}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(OLD)}"], **pressing, **telling("last")})
    parts = run_shards(project, folder)
    site.stop()
    assert site.events == ["pressed Save", "pressed Print", "last"]
    return project, parts


@pytest.fixture
def parts(sharded, project, tmp_path):
    shutil.copytree(sharded[0].folder, project.folder, dirs_exist_ok=True)
    return shutil.copytree(sharded[1], tmp_path / "parts")


def test_a_merge_is_one_run_in_suite_order_with_what_was_learned(project, parts):
    project.optics("report", "merge", parts, exits=1)
    assert {name: test["status"] for name, test in project.tests.items()} == {
        **{"save": "passed", "print": "passed", "gone": "failed", "last": "passed"}
    }
    assert list(project.tests) == ["save", "print", "gone", "last"]
    assert (project.output / project.tests["gone"]["steps"][0]["screenshot"]).is_file()
    assert (project.output / "report.html").is_file()
    assert len(project.files(".optics/memory")) == 2


def test_a_missing_shard_fails_the_merge(project, parts):
    assert "shard 1/2 is missing" in project.optics("report", "merge", parts / "2", exits=1).printed
    assert [test["status"] for test in project.results["tests"]] == ["failed", "passed", "failed", "passed"]


def test_shards_that_do_not_belong_together_are_refused(project, parts):
    shutil.copytree(parts / "2", parts / "again")
    assert "both shard 2/2" in project.optics("report", "merge", parts, exits=2).printed
    results = json.loads((parts / "again/results.json").read_text())
    results["shard"]["tests"].pop()
    (parts / "again/results.json").write_text(json.dumps(results))
    assert "split different tests" in project.optics("report", "merge", parts, exits=2).printed
    assert "no shard" in project.optics("report", "merge", parts / "nowhere", exits=2).printed


def test_damaged_lessons_cost_only_themselves(project, parts):
    (parts / "1/learned.json").write_text("{")
    assert "What shard 1/2 learned is left out" in project.optics("report", "merge", parts, exits=1).printed
    assert (len(project.tests), len(project.files(".optics/memory"))) == (4, 1)


@pytest.mark.parametrize(("shard", "code"), [("0/2", 2), ("3/2", 2), ("2", 2), ("a/b", 2), ("9/9", 3)])
def test_a_bad_or_empty_shard_is_no_pass(project, parts, shard, code):
    assert "hard" in project.execute("--shard", shard, exits=code).printed


def test_drafts_reach_the_project_through_the_merge(project, site, model, tmp_path):
    project.use_model(model)
    ByObjective(model, {"A": [press("Save")], "B": [press("Print")]})
    tests = {name: ["Press Element | Gone", "Assert Presence | Save"] for name in "AB"}
    project.write_tests({"Suite Setup": [f"Launch App | {site.show(OLD)}"], **tests})
    project.optics("report", "merge", run_shards(project, tmp_path, "--strategy", "adaptive_heal"))
    assert project.results["usage"]["model_calls"] == 2
    for name in "AB":
        project.optics("versions", "approve", name)
    site.show(OLD)
    project.execute()
    assert site.events == ["pressed Save", "pressed Print"]
