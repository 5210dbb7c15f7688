"""An exported suite goes on after its browser has crashed, as `execute` does."""

import subprocess
import sys

import psutil
import pytest
from rig.processes import wait_for

RUNNERS = {
    "pytest": ["-m", "pytest", "-p", "no:cacheprovider", "generated/test_suite.py"],
    "robot": ["-m", "robot", "--outputdir", "robot-output", "generated/suite.robot"],
}
PAGE = (
    """<button onclick="sessionStorage.user = 'Ana'; out.textContent = 'Hello, Ana'">Sign in</button><p id=out></p>"""
)
WAITING = ["Execute Script | tell('waiting')", "Assert Absence | css=body | 120"]


def run_and_crash(project, site, framework, crashes=1):
    project.optics("generate", "--framework", framework)
    command = [sys.executable, *RUNNERS[framework]]
    with subprocess.Popen(command, cwd=project.folder, env=project.env, stdout=subprocess.PIPE, text=True) as run:
        for crash in range(1, crashes + 1):
            wait_for(lambda crash=crash: site.events.count("waiting") == crash)
            for playwright in psutil.Process(run.pid).children():
                for browser in playwright.children():
                    browser.kill()
        return run.communicate(timeout=200)[0]


@pytest.mark.parametrize(
    ("framework", "totals"), [("pytest", "2 failed, 1 passed"), ("robot", "3 tests, 1 passed, 2 failed")]
)
def test_the_next_test_gets_a_new_browser_with_the_suites_setup(project, site, framework, totals):
    project.write_tests(
        {
            "Suite Setup": [f"Launch App | {site.show(PAGE)}", "Press Element | Sign in"],
            "Suite Teardown": [f"Launch App | {site.url}", "Execute Script | tell('tidied')"],
            "Crashes": WAITING,
            "Goes on": ["Assert Presence | Hello, Ana | 5"],
            "Crashes last": WAITING,
        }
    )
    printed = run_and_crash(project, site, framework, crashes=2)
    assert totals in printed, printed
    assert "E0106" in printed
    assert site.events == ["pressed Sign in", "waiting", "pressed Sign in", "waiting", "tidied"]


@pytest.mark.parametrize(("framework", "totals"), [("pytest", "3 failed"), ("robot", "3 tests, 0 passed, 3 failed")])
def test_no_test_passes_when_the_setup_fails_on_the_new_browser(project, site, framework, totals):
    only_once = (
        "Execute Script | fetch('/once').then(reply => reply.text()).then(text => out.textContent = text.slice(-5))"
    )
    site.show("Ready", "/once")
    project.write_tests(
        {
            "Suite Setup": [f"Launch App | {site.show(PAGE)}", only_once, "Assert Presence | Ready | 1"],
            "Teardown": ["Sleep | 0"],
            "Crashes": WAITING,
            "Would pass on any page": ["Assert Absence | Error | 1"],
            "So would this": ["Assert Absence | Error | 1"],
        }
    )
    site.pages = ServedOnce(site.pages)
    printed = run_and_crash(project, site, framework)
    assert totals in printed, printed
    assert "the suite's setup failed on the new one" in " ".join(printed.split())
    assert site.visits.count("/once") == 3


class ServedOnce(dict):
    def get(self, path, default):
        return self.pop(path, default) if path == "/once" else super().get(path, default)
