"""The root project, against each release of its shop."""

import json
import shutil
from pathlib import Path

import pytest

from optics.keywords.registry import keywords
from optics.project.load import load_project

ROOT = Path(__file__).parents[2]


def test_the_root_project_is_the_shops_suite_and_nothing_else():
    project = load_project(ROOT, keywords())
    assert project.problems == []
    assert set(project.files) - {"config.yaml"} == {
        "elements.csv",
        "examples/shop/modules.csv",
        "examples/shop/test_cases.csv",
    }


@pytest.mark.slow
def test_a_redesign_heals_while_a_new_flow_and_a_defect_stay_red(optics, tmp_path):
    shutil.copytree(ROOT / "examples/shop", tmp_path / "examples/shop")
    for name in ("config.yaml", "elements.csv"):
        shutil.copy(ROOT / name, tmp_path)

    def run(release, *args, exits):
        optics("execute", "--var", f"shop=examples/shop/releases/{release}.html", *args, exits=exits)
        return json.loads((tmp_path / "execution_output/results.json").read_text())["tests"]

    def failed_step(release):
        [order] = run(release, "--include", "Place an order", exits=1)
        assert not order["healed"]
        return next((step["module"], step["keyword"]) for step in order["steps"] if step["status"] == "failed")

    assert [test["healed"] for test in run("original", exits=0)] == [False] * 4
    assert failed_step("new-flow") == ("Check out", "Enter Text")
    assert failed_step("broken") == ("Check out", "Assert Presence")
    assert [test["healed"] for test in run("redesign", exits=0)] == [True] * 4
