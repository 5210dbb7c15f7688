"""The root project, against each release of its shop."""

import json
import runpy
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import ThreadingHTTPServer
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


def copy_project(folder):
    shutil.copytree(ROOT / "examples/shop", folder / "examples/shop")
    for name in ("config.yaml", "elements.csv"):
        shutil.copy(ROOT / name, folder)


@pytest.mark.slow
def test_a_new_flow_and_a_defect_stay_red(optics, tmp_path):
    copy_project(tmp_path)

    def run(release, *args, exits):
        optics("execute", "--var", f"shop=examples/shop/releases/{release}.html", *args, exits=exits)
        return json.loads((tmp_path / "execution_output/results.json").read_text())["tests"]

    def failed_step(release):
        [order] = run(release, "--include", "Place an order", exits=1)
        assert not order["healed"]
        return next((step["module"], step["keyword"]) for step in order["steps"] if step["status"] == "failed")

    assert [test["healed"] for test in run("original", "--include", "Place an order", exits=0)] == [False]
    assert failed_step("new-flow") == ("Check out", "Enter Text")
    assert failed_step("broken") == ("Check out", "Assert Presence")


@pytest.mark.slow
def test_the_demo_shows_a_trial_that_is_proved_and_one_that_is_stopped(tmp_path):
    copy_project(tmp_path)
    demo = subprocess.run([sys.executable, "examples/shop/demo.py"], cwd=tmp_path, capture_output=True, text=True)
    assert demo.returncode == 0, demo.stdout
    _, redesign, defect = demo.stdout.split("Project ")[1:]
    assert "4 passed, 20 healed steps" in redesign
    assert "On trial, it sent the same request as before" in redesign
    assert "It tried to send POST /api/monthly-plans" in defect
    assert defect.endswith("The shop's server received: nothing\n")


@pytest.mark.slow
def test_placing_an_order_notices_both_faults(optics, tmp_path):
    copy_project(tmp_path)
    handler = partial(runpy.run_path(ROOT / "examples/shop/demo.py")["Shop"], directory=ROOT / "examples/shop")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        shop = f"shop=http://127.0.0.1:{server.server_port}/releases/original.html"
        optics("audit", "--var", shop, "--include", "Place an order")
        server.shutdown()
    assert "2 of 2 faults noticed" in (tmp_path / "execution_output/audit.html").read_text(encoding="utf-8")
