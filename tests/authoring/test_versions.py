"""Reviewing drafts. They are filed directly, since how a model came by them does not matter here."""

import subprocess
import sys
from dataclasses import replace

import pytest

from optics.errors import OpticsError
from optics.keywords.registry import keywords
from optics.project.load import load_project
from optics.project.model import Step
from optics.versions.expanded_test import expand_test
from optics.versions.format import VersionState
from optics.versions.store import VersionStore

SUITE = """\
# Keep this comment.
Test Cases:
  - Buy: [Sign in, Add]
  - Browse: [Sign in]
Modules:
  - Sign in:
      - Enter Text Password @:orchid-55   # And this one.
      - Press Element Enter
      - Assert Presence Welcome
  - Add:
      - Press Element "Add to cart"
      - Assert Presence "1 item"
"""
KILLED_AT = """
import os, signal, sys
from optics.cli.main import main
left, replace = int(sys.argv.pop(1)), os.replace
def dying(*paths):
    global left
    left -= 1
    if left < 0:
        os.kill(os.getpid(), signal.SIGKILL)
    replace(*paths)
os.replace = dying
main()
"""


def opened(project, test="Buy"):
    version_store = VersionStore(load_project(project.folder, keywords()))
    return version_store, version_store.case(test)


def draft(project, place, label="Options", test="Buy"):
    """Propose a press before the first step of one objective."""
    version_store, case = opened(project, test)
    rows = list(expand_test(version_store.project, case))
    rows[place] = replace(rows[place], steps=(Step("Press Element", (label,)), *rows[place].steps))
    return version_store.propose(case, tuple(rows), "adaptive_heal", "it failed", [])


def approve(project, test="Buy", **options):
    version_store, case = opened(project, test)
    return version_store.approve(case, **options)


def states(project):
    version_store, case = opened(project)
    return [f"{version.state} {version.author}" for version in version_store.history(case).versions]


def steps(project, test):
    version_store, case = opened(project, test)
    return [step.cells[0] for row in expand_test(version_store.project, case) for step in row.steps]


@pytest.fixture
def suite(project):
    return project.write("suite.yaml", SUITE)


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_approving_and_reverting_keep_every_other_byte(project, suite):
    draft(project, 1)
    assert "+ Press Element  Options" in project.optics("versions", "diff", "buy").stdout
    assert "Enter Text  Password  ****" in project.optics("versions", "show", "Buy").stdout
    project.optics("versions", "approve", "Buy")
    assert suite.read_text() == SUITE.replace("  - Add:\n", '  - Add:\n      - Press Element "Options"\n')
    project.optics("versions", "revert", "Buy")
    assert (suite.read_text(), states(project)) == (SUITE, ["current user", "past adaptive_heal"])
    assert "which was reverted" in draft(project, 1).cautions[0]


def test_a_newer_draft_supersedes_and_the_same_one_adds_nothing(project, suite):
    assert [draft(project, 1, label).number for label in ("One", "One", "Two")] == [2, 2, 3]
    version_store, case = opened(project)
    version_store.decline(case)
    assert states(project) == ["current user", "superseded adaptive_heal", "declined adaptive_heal"]
    assert "which was declined" in draft(project, 1, "Two").cautions[0]


def test_an_edit_elsewhere_is_a_version_and_outlasts_approval(project, suite):
    draft(project, 1)
    edit(suite, "Welcome", "Hello")
    approve(project)
    assert steps(project, "Buy") == ["Password", "Enter", "Hello", "Options", "Add to cart", "1 item"]
    assert states(project) == ["past user", "current adaptive_heal", "past user"]


@pytest.mark.parametrize(
    ("file", "old", "why"),
    [("suite.yaml", "1 item", "edited since"), (".optics/versions/*", "Options", "not editable")],
)
def test_approval_is_refused_after_an_edit(project, suite, file, old, why):
    draft(project, 1)
    edit(next(project.folder.glob(file)), old, "Mine")
    before = suite.read_bytes()
    with pytest.raises(OpticsError, match=why):
        approve(project)
    assert suite.read_bytes() == before


def test_a_shared_module_is_copied_once_and_its_secret_follows(project, suite):
    draft(project, 0)
    draft(project, 0, test="Browse")
    assert "stays as it is for 'Browse'" in approve(project).said[0]
    assert (steps(project, "Buy")[0], steps(project, "Browse")[0]) == ("Options", "Password")
    approve(project, "Browse")
    assert (steps(project, "Browse")[0], suite.read_text().count("orchid-55")) == ("Options", 2)
    assert b"orchid-55" not in b"".join(project.files(".optics").values())
    assert states(project) == ["past user", "current adaptive_heal"]


def test_a_shared_module_changes_for_all_when_asked(project, suite):
    draft(project, 0)
    assert "changed for 'Browse' too" in approve(project, shared=True).said[0]
    assert steps(project, "Browse")[0] == "Options"


def test_a_damaged_history_is_named_and_left_alone(project, suite):
    draft(project, 1)
    file = next(project.folder.glob(".optics/versions/*"))
    file.write_text("<<<<<<< ours\n")
    with pytest.raises(OpticsError, match="damaged, perhaps by a merge"):
        draft(project, 1, "Other")
    assert file.read_text() == "<<<<<<< ours\n"


@pytest.mark.parametrize("writes", [0, 1, 2, 4, 5])
def test_approval_that_is_killed_is_whole_or_not_at_all(project, writes):
    modules = {"Add": ["Press Element | Add", "Assert Presence | 1 item"]}
    project.write_suite({"Buy": ["Add"], "Other": ["Add"]}, modules)
    draft(project, 0)
    command = [sys.executable, "-c", KILLED_AT, str(writes), "versions", "approve", "Buy"]
    assert subprocess.run(command, cwd=project.folder, env=project.env).returncode == -9
    version_store, case = opened(project)
    outcome = steps(project, "Buy"), version_store.history(case).versions[1].state
    assert outcome == (
        (["Options", "Add", "1 item"], VersionState.CURRENT) if writes else (["Add", "1 item"], VersionState.DRAFT)
    )
    assert steps(project, "Other") == ["Add", "1 item"]
