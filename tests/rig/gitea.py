"""A real Gitea on loopback, as the example serves it."""

import contextlib
import subprocess
import sys

import httpx
from rig.libraries import ROOT
from rig.processes import wait_for
from rig.webdriver import free_port

EXAMPLE = ROOT / "examples/gitea"


@contextlib.contextmanager
def serving_gitea(folder):
    port = free_port()
    command = [sys.executable, EXAMPLE / "serve.py", "--gitea", ROOT / ".tools/gitea/bin/gitea", "--port", str(port)]
    url = f"http://127.0.0.1:{port}"
    log = folder / "gitea.log"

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
