import contextlib

import pytest
import yaml
from rig import webdriver
from rig.scenes import Stage


@pytest.fixture(scope="module", params=["playwright", "selenium", "appium"])
def stage(request, tmp_path_factory, slow):
    """A stage whose project runs on one of the drivers."""
    folder = tmp_path_factory.mktemp(request.param)
    stage, engine = Stage(folder), {"capabilities": {"element_timeout_ms": 1000}}
    stage.project.env |= webdriver.SELENIUM_ENV
    with contextlib.ExitStack() as running:
        running.callback(stage.site.stop)
        if request.param == "selenium":
            engine["capabilities"] |= {"browserName": "firefox"}
        if request.param == "appium":
            engine["url"] = running.enter_context(webdriver.appium(folder / "appium", "appium-chromium-driver")).url
            engine["capabilities"] |= {
                "platformName": "linux",
                "browserName": "chrome",
                "appium:automationName": "Chromium",
                "appium:executable": webdriver.program("chromedriver"),
                "appium:autodownloadEnabled": False,
                # Two workers may each run a server, and one would end the other's driver on the default port.
                "appium:chromedriverPort": webdriver.free_port(),
                "goog:chromeOptions": webdriver.HEADLESS_CHROME,
                "viewport": {"width": 1280, "height": 800},
            }
        config = {"driver_sources": [{request.param: engine}], "ignore_requests": ["*/told"]}
        stage.project.write("config.yaml", yaml.safe_dump(config))
        stage.driver = request.param
        yield stage
