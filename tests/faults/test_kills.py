"""`kill -9` at seeded random moments, 100 times in all. The project is then as before the command, or as after it."""

import json
import random
import shutil
import signal
import time

import pytest
from rig.authoring import ByObjective
from rig.model import ScriptedModel, press
from rig.processes import family_of, wait_until_gone
from rig.project import Project
from rig.site import Site

from optics.keywords.registry import keywords
from optics.project.load import load_project

NAMES = ["Save", "Send", "Share", "Print"]
OLD = "".join(f"<button id={name}>{name}</button>" for name in NAMES)
NEW = "".join(f"<div><button class=b>{name}</button></div>" for name in NAMES)


@pytest.fixture(scope="module")
def original(tmp_path_factory, slow):
    """A project with four heals to apply and a draft to approve."""
    project, site = Project(tmp_path_factory.mktemp("kills") / "project"), Site()
    with ScriptedModel() as model:
        project.use_model(model)
        pressing = ["Press Element | ${save}", "Press Element | ${send}", "Press Element | css=#Share"]
        tests = {"Healed": pressing, "Drafted": ["Press Element | Gone", "Assert Presence | Print"]}
        project.write_tests({"Suite Setup": [f"Launch App | {site.show(OLD)}"], **tests}, save="#Save", send="#Send")
        project.execute("--include", "Healed")
        site.show(NEW)
        ByObjective(model, {"Drafted": [press("Print")]})
        project.execute("--strategy", "adaptive_heal")
    shutil.rmtree(project.output)
    yield project
    site.stop()


def restored(original, project):
    shutil.rmtree(project.folder)
    shutil.copytree(original.folder, project.folder)
    return project


def state_of(project):
    """After the next load, which is what finishes a change that was cut short."""
    assert load_project(project.folder, keywords()).problems == []
    stored = project.files(".optics/memory", ".optics/versions")
    stored = {name: json.loads(data) for name, data in stored.items() if not name.endswith(".tmp")}
    own = {name: data for name, data in project.files().items() if not name.endswith(".tmp")}
    return own, {name: undated(data) for name, data in stored.items()}


def undated(data):
    if isinstance(data, dict):
        return {key: undated(value) for key, value in data.items()}
    return list(map(undated, data)) if isinstance(data, list) else "" if str(data)[:2] == "20" else data


@pytest.mark.parametrize("command", [("heals", "apply", "--all"), ("versions", "approve", "Drafted")], ids=" ".join)
def test_a_killed_edit_is_whole_or_not_made(original, project, command):
    before = state_of(restored(original, project))
    began = time.monotonic()
    project.optics(*command)
    usual, after = time.monotonic() - began, state_of(project)
    assert before != after

    chance, journal, kills = random.Random(9), project.folder / ".optics/local/edit-journal.json", 0
    while kills < 42:
        with restored(original, project).start(*command) as process:
            # The writing is the last hundredth of the command, so most kills wait for it to begin.
            aimed = kills % 4
            while aimed and process.poll() is None and not journal.exists():
                time.sleep(0.0002)
            time.sleep(chance.uniform(0, 0.01 if aimed else usual))
            process.kill()
        kills += process.returncode == -signal.SIGKILL
        assert state_of(project) in (before, after)


def test_a_killed_run_leaves_no_process_and_no_half_of_a_file(original, project):
    shutil.rmtree(restored(original, project).folder / ".optics/local")
    before = state_of(project)
    began = time.monotonic()
    project.execute("--include", "Healed")
    usual, chance, kills = time.monotonic() - began, random.Random(9), 0
    while kills < 16:
        with project.start("execute", "--include", "Healed") as run:
            time.sleep(usual * chance.random() ** 0.5)
            started = family_of(run)
            run.kill()
        kills += run.returncode == -signal.SIGKILL
        wait_until_gone(started)
        assert state_of(project) == before
        if (project.output / "results.json").exists():
            assert project.results["status"] == "passed"
    project.execute("--include", "Healed")
    assert project.results["warnings"] == []
