"""Real WebDriver servers on loopback. `scripts/test-tools.sh` installs them."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import httpx

from optics.drivers.playwright.launching import LEAN_ARGUMENTS

REPOSITORY = Path(__file__).parents[2]
_NODE_MODULES = REPOSITORY / ".tools/appium/node_modules"
_TOOLS_PATH = f"{REPOSITORY / '.tools/geckodriver/bin'}{os.pathsep}{os.environ['PATH']}"
# With these, Optics finds geckodriver, and Selenium Manager downloads nothing.
SELENIUM_ENV = {"PATH": _TOOLS_PATH, "SE_OFFLINE": "true", "SE_AVOID_STATS": "true"}
HEADLESS_CHROME = {"args": ["--headless=new", "--no-sandbox", "--disable-dev-shm-usage", *LEAN_ARGUMENTS]}


def program(name):
    found = shutil.which(name, path=_TOOLS_PATH)
    assert found, f"{name} is missing. Run: sh scripts/test-tools.sh"
    return found


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class ServerProcess:
    def __init__(self, command, log, env=None):
        """`{port}` in the command stands for a free one."""
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", log
        with log.open("wb") as output:
            self._process = subprocess.Popen(
                [str(part).format(port=port) for part in command],
                stdout=output,
                stderr=subprocess.STDOUT,
                env=os.environ | (env or {}),
                start_new_session=True,
            )

    def __enter__(self):
        end = time.monotonic() + 180
        while self._process.poll() is None and time.monotonic() < end:
            try:
                httpx.get(f"{self.url}/status", trust_env=False)
            except httpx.TransportError:
                time.sleep(0.2)
            else:
                return self
        self.__exit__()
        raise AssertionError(f"The server did not start:\n{self.log.read_text()}")

    def __exit__(self, *_):
        if self._process.poll() is None:
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


def chromedriver(folder):
    return ServerProcess([program("chromedriver"), "--port={port}"], folder / "chromedriver.log")


def appium(home, driver):
    """A server with one driver: an installed package by its name, or a folder to copy."""
    assert _NODE_MODULES.is_dir(), "Appium is missing. Run: sh scripts/test-tools.sh"
    modules = home / "node_modules"
    modules.mkdir(parents=True)
    (modules / "appium").symlink_to(_NODE_MODULES / "appium")
    if isinstance(driver, Path):
        shutil.copytree(driver, modules / driver.name)
    else:
        (modules / driver).symlink_to(_NODE_MODULES / driver)
    # Appium loads the drivers that the project in its home depends on.
    (home / "package.json").write_text(json.dumps({"dependencies": {"appium": "*", Path(driver).name: "*"}}))
    command = [program("node"), _NODE_MODULES / "appium/index.js", "--address=127.0.0.1", "--port={port}"]
    return ServerProcess([*command, "--log-level=warn"], home / "appium.log", {"APPIUM_HOME": str(home)})
