"""Optics as users get it: installed outside the checkout. These tests need a package index."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
UV = find_uv_bin()


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def wheel_in_a_pip_environment(source, environment):
    run(UV, "build", "--wheel", "--python", sys.executable, cwd=source)
    run(sys.executable, "-m", "venv", environment, cwd=source)
    return next(source.glob("dist/*.whl"))


def git_url_in_a_uv_environment(source, environment):
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    run("git", *author, "commit", "--no-verify", "-m", "The working tree", cwd=source)
    run(UV, "venv", "--python", sys.executable, environment, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("prepare", [wheel_in_a_pip_environment, git_url_in_a_uv_environment])
def test_a_newcomer_runs_the_demo_and_installs_an_extra(optics, tmp_path, prepare):
    source, scripts = tmp_path / "source", tmp_path / "environment/bin"
    shutil.copytree(ROOT / "optics", source / "optics")
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, source)
    package = prepare(source, scripts.parent)
    run(UV, "pip", "install", "--python", scripts / "python", package, cwd=tmp_path)
    shutil.rmtree(source)

    optics("init", "demo", scripts=scripts)
    optics("execute", "demo", scripts=scripts)
    results = json.loads((tmp_path / "demo/execution_output/results.json").read_text())
    assert [test["status"] for test in results["tests"]] == ["passed"] * 3

    (tmp_path / "demo/config.yaml").write_text("driver_sources: [playwright]\nllm_models: [gemini]\n")
    assert "Run: optics setup --install llm" in optics("doctor", "demo", scripts=scripts)
    assert "Installed llm." in optics("setup", "--install", "llm", scripts=scripts, UV=UV)
    run(scripts / "python", "-c", "import google.genai", cwd=tmp_path)
