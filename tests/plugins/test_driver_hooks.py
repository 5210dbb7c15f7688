"""What a session tells its driver, under `execute`, live and the Python API."""

import subprocess
import sys
from pathlib import Path

import pytest
from rig.plugins import install_plugin

KIOSK = Path(__file__).parents[2] / "examples" / "plugin" / "optics_kiosk.py"
DRIVER = f"""{KIOSK.read_text()}

from optics.errors import Code, OpticsError


class Logging(KioskDriver):
    def log(self, event):
        with (self.project_root / "hooks.log").open("a") as file:
            print(event, file=file)

    def launch(self, app, activity=""):
        self.log("launch")

    def press_key(self, key):
        self.broken = True
        raise OpticsError(Code.DRIVER_DIED, "the kiosk lost power.")

    def on_test_begin(self):
        self.log("begin")

    def on_step_end(self):
        self.log("step")

    def on_test_end(self, *, passed):
        self.log("passed" if passed else "failed")
        if self.engine.capabilities.get("faulty"):
            raise ValueError("no paper")

    def on_recovery(self):
        self.log("recovery")
"""
TESTS = {
    "Suite Setup": ["Launch App"],
    "Passes": ["Press Element | Add ticket"],
    "Fails": ["Assert Presence | Refund | 0"],
    "Crashes": ["Press Keycode | Enter"],
    "Goes on": ["Press Element | Add ticket"],
}
SETUP = ["launch", "step"]
EXPECTED = [
    *SETUP,
    *("begin", "step", "passed"),
    *("begin", "step", "failed"),
    "begin",
    *("recovery", *SETUP),
    *("begin", "step", "passed"),
]


@pytest.fixture
def kiosk(project):
    install_plugin(project, "optics.drivers", "logging", "Logging", DRIVER)
    project.write("config.yaml", "driver_sources: [logging]\n")
    project.write_tests(TESTS)
    return project


def hooks_called(project):
    return (project.folder / "hooks.log").read_text().split()


def test_under_execute(kiosk):
    kiosk.execute(exits=1)
    assert hooks_called(kiosk) == EXPECTED


@pytest.mark.slow
def test_under_an_export(kiosk):
    kiosk.optics("generate")
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "generated"]
    ran = subprocess.run(command, cwd=kiosk.folder, env=kiosk.env, capture_output=True, text=True)
    assert "2 failed, 2 passed" in ran.stdout
    assert hooks_called(kiosk) == EXPECTED


def test_under_live(kiosk):
    with kiosk.start("live", stdin=subprocess.PIPE) as live:
        live.communicate('Press Keycode Enter\nPress Element "Add ticket"\n/replay\n', timeout=120)
    assert hooks_called(kiosk) == ["begin", "recovery", "begin", "step", "failed", "begin", "step"]


def test_a_fault_in_a_hook_is_one_warning(kiosk):
    kiosk.write("config.yaml", "driver_sources: [{logging: {capabilities: {faulty: true}}}]\n")
    kiosk.execute("--include", "Passes", "--include", "Goes on")
    assert kiosk.results["warnings"] == ["A hook of the driver failed (ValueError: no paper)."]
