"""Selenium's own ways of starting and ending."""

import signal
import time

import psutil
import pytest
import yaml
from rig import webdriver
from rig.processes import wait_for

from optics.drivers.network import Decision
from optics.drivers.selenium.driver import SeleniumDriver
from optics.errors import Code, OpticsError
from optics.project.settings import Engine

pytestmark = pytest.mark.slow


def configure(project, *drivers):
    project.env |= webdriver.SELENIUM_ENV
    project.write("config.yaml", yaml.safe_dump({"driver_sources": list(drivers)}))


def test_a_remote_server_is_used_when_the_driver_before_it_is_down(project, site, tmp_path):
    page = site.show("<input type=file name=photo><button>Send</button>")
    project.write_tests({"Upload": ["Launch App", "Upload File | css=input | modules.csv", "Press Element | Send"]})
    down = {"url": f"http://127.0.0.1:{webdriver.free_port()}", "capabilities": {"platformName": "Android"}}
    with webdriver.chromedriver(tmp_path) as server:
        capabilities = {"browserName": "Chrome", "browserURL": page, "goog:chromeOptions": webdriver.HEADLESS_CHROME}
        configure(project, {"appium": down}, {"selenium": {"url": server.url, "capabilities": capabilities}})
        outcome = project.execute()
    assert "Using selenium, because an earlier driver did not start" in outcome.printed
    assert site.events == [r"photo=C:\fakepath\modules.csv", "pressed Send"]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_leaves_no_process_and_no_profile(project, site, tmp_path_factory, stop, code):
    project.env["TMPDIR"] = str(scratch := tmp_path_factory.mktemp("t", numbered=True))
    configure(project, {"selenium": {"capabilities": {"browserName": "firefox"}}})
    project.write_tests({"Wait": [f"Launch App | {site.show('<p>x</p>')}", "Assert Presence | Never | 200"]})
    with project.start("execute") as process:
        while not site.visits and process.poll() is None:
            time.sleep(0.1)
        started = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(stop)
        process.communicate(timeout=60)
    _, alive = psutil.wait_procs(started, timeout=5)
    assert (process.returncode, len(started) > 1) == (code, True)
    assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []
    assert list(scratch.iterdir()) == []


def test_a_bidi_socket_that_breaks_leaves_no_request_hanging(site, tmp_path):
    capabilities = {"browserName": "firefox", "driver_path": webdriver.program("geckodriver")}
    driver = SeleniumDriver(Engine(name="selenium", capabilities=capabilities), tmp_path)

    def break_socket(request):
        # Nothing that a user does can break it at this very moment.
        driver.network.socket._socket.abort()
        wait_for(lambda: not driver.network.can_hold)
        return Decision.SEND

    driver.start()
    try:
        driver.launch(site.show("<p>x</p>"))
        driver.network.hold(break_socket)
        with pytest.raises(OpticsError, match="BiDi was lost") as raised:
            driver.run_script("try { tell('held') } catch { fetch('/failed') }", [])
        wait_for(lambda: "/failed" in site.visits)
    finally:
        driver.stop()
    assert (raised.value.code, site.events) == (Code.DRIVER_DIED, [])
    assert "PUT" in [request.method for request in driver.network.requests()]


def test_each_reason_for_not_starting_comes_with_its_fix(project):
    project.write_tests({"Any": ["Launch App"]})
    for capabilities, said in (
        ({"browserName": "firefx"}, "Did you mean 'firefox'?"),
        ({"browserName": "firefox", "executable_path": "no-such-browser"}, "name one in executable_path"),
        ({"element_timeout_ms": "soon"}, "element_timeout_ms should be a valid number"),
    ):
        configure(project, {"selenium": {"capabilities": capabilities}})
        printed = project.execute(exits=2).printed
        assert "E0102" in printed
        assert said in printed
