"""The example's suite, on a real Gitea."""

import re
import shutil

import pytest
from rig.gitea import EXAMPLE, serving_gitea


@pytest.fixture
def gitea(slow, tmp_path):
    with serving_gitea(tmp_path) as url:
        yield url


def test_the_example_suite_passes(project, gitea):
    shutil.copytree(EXAMPLE, project.folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns(".optics"))
    project.env |= {"GITEA_URL": gitea, "GITEA_PASSWORD": "plant-more-trees"}
    project.execute("--env", "shared", within=900)
    assert len(project.tests) == 18
    assert (project.heals, project.results["warnings"]) == ([], [])
    project.execute("--var", f"base_url={gitea}", "--tag", "destructive")
    assert list(project.tests) == ["Create and delete a repository"]


def test_it_is_written_in_plain_words():
    steps = (EXAMPLE / "modules.csv").read_text(encoding="utf-8")
    assert not re.search(r"css=|xpath=|,\(?//|,[#.]\w+\[|\bid=|Sleep|Execute Script", steps)
