"""Both exports under the real pytest and Robot Framework, and the API that they stand on."""

import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from optics import Optics, StepFailed
from optics.api import methods
from optics.api.signatures import methods_module
from optics.keywords.registry import keywords
from optics.project.load import load_project
from optics.project.model import Step
from optics.versions.expanded_test import expand_test
from optics.versions.store import VersionStore

PAGE = """<label>Note <textarea name=note></textarea></label><label>Password <input type=password name=key></label>
<button onclick="out.textContent='Saved'">Save changes</button><p id=out></p>
<button onclick="out.textContent='Internal error'">Break</button>"""
AWKWARD = ["""  it's "so"   \\d @{x} %{HOME} $${y} # é\\nend\"\"\" """.strip(), "a=b", "#1", "..."]
TYPED = [AWKWARD[0].replace("$${", "${").replace("\\n", "\n"), *AWKWARD[1:]]
RUNNERS = {
    "pytest": ("generated/test_suite.py", ["-m", "pytest", "-q", "-p", "no:cacheprovider"], "2 failed, 1 passed"),
    "robot": ("generated/suite.robot", ["-m", "robot", "--outputdir", "robot-output"], "3 tests, 1 passed, 2 failed"),
}


@pytest.mark.parametrize("framework", RUNNERS)
def test_an_export_runs_heals_and_fails_as_the_suite_does(project, site, framework):
    file, runner, totals = RUNNERS[framework]
    typing = [["Enter Text", "${note}", text] for text in AWKWARD]
    modules = {
        "Open": [f"Launch App | {site.show(PAGE)}"],
        "class": [*typing, "Enter Text | Password | violet-31 # Type it\nimport os", "Sleep | 0"],
        "Press Element": [
            "Press Element | Save",
            "Get Text | #out | store_as=said",
            "Assert Equality | ${said} | Saved",
        ],
        "test it": ["Assert Presence | Never | timeout=0.2"],
        "Break": ["Press Element | Break"],
        "Say bye": ["Execute Script | tell('bye')"],
    }
    tests = {"Setup": ["Open"], "Teardown": ["Say bye"], "Suite Teardown": ["Say bye"]}
    tests |= {'Save "it" ${now}': ["class", "Press Element"], "* Fails": ["test it"], "Error screen": ["Break"]}
    project.write_suite(tests, modules, note="Note")
    project.write("errors.csv", "error_code,match_string\nE500,Internal error\n")
    project.optics("generate", "--framework", framework)
    ran = subprocess.run(
        [sys.executable, *runner, file], cwd=project.folder, env=project.env, capture_output=True, text=True
    )
    assert totals in ran.stdout, ran.stdout + ran.stderr
    saving = [*(f"note={text}" for text in TYPED), "key=violet-31", "pressed Save changes"]
    assert [event for event in site.events if event != "bye"][-3:] == [*saving[-2:], "pressed Break"]
    assert [event for event in saving if event not in site.events] == []
    assert site.events.count("bye") == 4
    assert "'Save' is now" in ran.stdout
    assert "shows the error" in ran.stdout
    assert b"violet-31" not in b"".join(project.files("generated", "robot-output", ".optics").values())


def test_approval_regenerates_exports_that_nobody_edited(project):
    project.write_tests({"Buy": ["Press Element | Add", "Assert Presence | 1 item"]})
    project.optics("generate", "--output", "test_buy.py")
    project.optics("generate", "--framework", "robot", "--output", "buy.robot")
    edited = project.write("buy.robot", "*** Mine ***")
    version_store = VersionStore(load_project(project.folder, keywords()))
    [row] = expand_test(version_store.project, case := version_store.case("Buy"))
    version_store.propose(
        case, (replace(row, steps=(Step("Press Element", ("Options",)), *row.steps)),), "author", "", []
    )
    assert "buy.robot has been edited" in project.optics("versions", "approve", "Buy").stdout
    assert 'optics.press_element("Options")' in (project.folder / "test_buy.py").read_text()
    project.optics("generate", "--framework", "robot", "--output", "buy.robot", exits=2)
    assert edited.read_text() == "*** Mine ***"


def test_the_api_needs_no_project_and_masks_its_failures(tmp_path, site, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    with Optics(tmp_path, variables={"password": "violet-31"}) as optics:
        optics.launch_app(site.show(PAGE))
        optics.add_element("note", "#gone", "Note")
        optics.enter_text("${note}", "index=3")
        assert optics.get_text(["#gone", "Note"], store_as="typed") == optics.get_element_value("typed") == "index=3"
        assert optics.validate_screen("Never", timeout=0) is False
        with pytest.raises(StepFailed, match=r"E0401 .*expected '\*\*\*\*'"):
            optics.assert_equality("other", "${password}")


def test_a_test_without_steps_still_sees_an_error_screen_and_confirms_no_heal(project, site, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(project.folder))
    project.write("errors.csv", "error_code,match_string\nE500,Internal error\n")
    optics = Optics(project.folder)
    try:
        optics.launch_app(site.show(PAGE))
        optics.press_element("Save")
        [heal_of_setup] = optics.heals
        optics.press_element("Break")
        optics.begin_test()
        with pytest.raises(StepFailed, match="shows the error"):
            optics.assert_no_error_screen()
        optics.end_test(False)
    finally:
        optics.close()
    assert heal_of_setup.by == "text"
    assert project.optics("heals", "list", "--json").json == []


def test_the_methods_are_those_of_the_keywords():
    assert Path(methods.__file__).read_text() == methods_module()


def test_importing_optics_or_its_plugin_loads_no_machinery():
    code = "import sys, optics.api.pytest_plugin; print([m for m in ('pydantic', 'playwright') if m in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
