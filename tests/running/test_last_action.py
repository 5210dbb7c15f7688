"""What the last press sends reaches the app, however the page is closed after it."""

import pytest
import yaml
from rig import webdriver
from rig.browsers import BROWSERS
from rig.terminal import pipe

from optics import Optics

# The write comes only after a slow read, as in an app that first fetches a token.
DELETING = """<button onclick="fetch('/?delay=0.5').then(() => fetch('/deleted', {method: 'POST'}))">Delete</button>"""
DELETE = "Press Element | Delete"
# A first run waits in any case, to learn what the press does.
LEARNING_THEN_KNOWING = (1, 2)


def deletions(site):
    return site.received.count("POST /deleted")


@pytest.fixture
def opening(site):
    return f"Launch App | {site.show(DELETING)}"


@pytest.mark.parametrize("browser", ["playwright", "firefox"])
def test_each_end_of_a_page_waits(project, site, opening, browser):
    driver, own = BROWSERS[browser]
    project.env |= webdriver.SELENIUM_ENV
    config = {"driver_sources": [{driver: {"capabilities": own}}], "isolation": "test"}
    project.write("config.yaml", yaml.safe_dump(config))
    tests = {
        "Suite Setup": [opening, DELETE],
        "Before isolation": [opening, DELETE],
        "Closed by a step": [opening, DELETE, "Close And Terminate App"],
        "As another user": ["Switch User | ana", opening, DELETE],
        "Suite Teardown": [opening, DELETE],
    }
    project.write_tests(tests)
    for runs in LEARNING_THEN_KNOWING:
        project.execute(exits=0)
        assert deletions(site) == runs * len(tests)


def test_the_teardown_of_a_failed_test_is_waited_for(project, site, opening):
    project.write_tests({"Broken": [opening, "Assert Presence | Missing | 0"], "Teardown": [DELETE]})
    project.execute(exits=1)
    assert deletions(site) == 1


def test_a_last_request_that_never_ends_is_named_at_its_step(project, site):
    project.write("config.yaml", "driver_sources:\n- playwright:\n    capabilities: {settle_timeout_ms: 300}\n")
    page = site.show("""<button onclick="fetch('/slow?delay=9')">Delete</button>""")
    project.write_tests({"Slow": [f"Launch App | {page}", DELETE]})
    project.execute(exits=0)
    [note] = project.tests["Slow"]["steps"][-1]["notes"]
    assert "/slow was answered" in note


def test_piped_steps_are_waited_for(project, site):
    pipe(project, f"Launch App {site.show(DELETING)}", "Press Element Delete")
    assert deletions(site) == 1


def test_the_python_api_waits_as_it_closes(project, site):
    page = site.show(DELETING)
    for runs in LEARNING_THEN_KNOWING:
        with Optics(project.folder) as optics:
            optics.launch_app(page)
            optics.press_element("Delete")
        assert deletions(site) == runs
