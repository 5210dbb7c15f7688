"""The example's suite, on a real Gitea."""

import contextlib
import re
import shutil
import subprocess
import sys

import httpx
import pytest
from rig.libraries import ROOT
from rig.processes import wait_for
from rig.webdriver import free_port

EXAMPLE = ROOT / "examples/gitea"


@pytest.fixture
def gitea(slow, tmp_path):
    port = free_port()
    command = [sys.executable, EXAMPLE / "serve.py", "--gitea", ROOT / ".tools/gitea/bin/gitea", "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    log = tmp_path / "gitea.log"

    def is_up():
        assert server.poll() is None, log.read_text()
        with contextlib.suppress(httpx.TransportError):
            return httpx.get(f"{url}/api/healthz").is_success

    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            wait_for(is_up)
            yield url
        finally:
            server.terminate()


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
