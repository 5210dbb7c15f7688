import json
import subprocess

import pytest

from optics.keywords.registry import keywords
from optics.project.load import load_project
from optics.templates import TEMPLATES


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def statuses(folder):
    return [test["status"] for test in json.loads((folder / "execution_output/results.json").read_text())["tests"]]


@pytest.mark.parametrize("template", TEMPLATES)
def test_every_template_loads_with_no_problem(optics, tmp_path, template):
    optics("init", "new", "--template", template)
    project = load_project(tmp_path / "new", keywords())
    assert project.problems == []
    assert project.tests
    assert len(project.settings.driver_sources) == 1
    assert ".env" in (tmp_path / "new/.gitignore").read_text().split()


@pytest.mark.slow
def test_the_yaml_template_passes_offline_in_a_folder_with_an_awkward_name(optics, tmp_path):
    assert "optics execute 'a b/prüfung #1'" in optics("init", "prüfung #1", "--path", "a b", "--template", "WEB_YAML")
    optics("execute", "a b/prüfung #1")
    assert statuses(tmp_path / "a b/prüfung #1") == ["passed"] * 3


@pytest.mark.slow
def test_the_default_templates_checks_notice_a_broken_page(optics, tmp_path):
    optics("init", "new")
    page, modules = tmp_path / "new/app/index.html", tmp_path / "new/modules.csv"
    page.write_text(page.read_text().replace('list.addEventListener("change", count);', ""))
    modules.write_text(modules.read_text().replace("All done", "All done,timeout=0.5").replace("_2", "_2,param_3"))
    optics("execute", "new", exits=1)
    assert statuses(tmp_path / "new") == ["passed", "failed", "passed"]


def test_a_users_files_are_never_lost(optics, tmp_path):
    folder = tmp_path / "mine"
    folder.mkdir()
    mine = {"config.yaml": b"mine", "config.yaml.bak": b"older", "notes.txt": b"notes", ".gitignore": b"private/"}
    for name, content in mine.items():
        (folder / name).write_bytes(content)
    (tmp_path / "shared.csv").write_text("shared")
    (folder / "elements.csv").symlink_to(tmp_path / "shared.csv")
    before = contents(folder)
    assert "--force" in optics("init", "mine", exits=2)
    assert contents(folder) == before

    assert "yours is now config.yaml.bak1" in optics("init", "mine", "--force")
    after = contents(folder)
    assert [after[name] for name in ("config.yaml.bak", "config.yaml.bak1", "notes.txt")] == [
        b"older",
        b"mine",
        b"notes",
    ]
    assert b"driver_sources" in after["config.yaml"]
    assert {b"private/", b".env"} <= set(after[".gitignore"].splitlines())
    assert (tmp_path / "shared.csv").read_text() == "shared"

    optics("init", "mine", "--force")
    assert contents(folder) == after


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["new", "--template", "andriod"], "Did you mean 'android'?"),
        (["file", "--force"], "is not a folder"),
        (["new", "--path", "file"], "Cannot write"),
        ([" "], "needs a name"),
    ],
)
def test_a_refusal_writes_nothing(optics, tmp_path, args, words):
    (tmp_path / "file").write_text("mine")
    before = contents(tmp_path)
    assert words in optics("init", *args, exits=2)
    assert contents(tmp_path) == before


def test_git_init_makes_a_repository_that_ignores_keys(optics, tmp_path):
    optics("init", "new", "--git-init")
    assert (tmp_path / "new/.git").is_dir()
    assert subprocess.check_output(["git", "check-ignore", ".env"], cwd=tmp_path / "new") == b".env\n"
