"""A stage on each desktop browser that a driver starts by itself."""

import contextlib

import yaml
from rig import webdriver
from rig.scenes import Stage

BROWSERS = {
    "playwright": ("playwright", {}),
    "chrome": ("selenium", {"browserName": "chrome", "goog:chromeOptions": webdriver.HEADLESS_CHROME}),
    "firefox": ("selenium", {"browserName": "firefox"}),
}


@contextlib.contextmanager
def stage_on(browser, folder):
    driver, own = BROWSERS[browser]
    stage = Stage(folder)
    stage.project.env |= webdriver.SELENIUM_ENV
    engine = {"capabilities": {"element_timeout_ms": 1000, **own}}
    config = {"driver_sources": [{driver: engine}], "ignore_requests": ["*/told"]}
    stage.project.write("config.yaml", yaml.safe_dump(config))
    try:
        yield stage
    finally:
        stage.site.stop()
