"""Reaching an Appium server with the project's capabilities."""

from typing import Any

from appium.options.common.base import AppiumOptions
from appium.webdriver.appium_connection import AppiumConnection
from appium.webdriver.webdriver import WebDriver
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.errorhandler import ErrorHandler

from optics.drivers.protocol import Driver
from optics.drivers.webdriver.options import SessionOptions
from optics.drivers.webdriver.session import ServerKind, WebDriverSession

DEFAULT_URL = "http://127.0.0.1:4723"
# Appium ends a session after 60 idle seconds, which a Sleep or a slow model would outlast.
_DEFAULTS = {"appium:newCommandTimeout": 600}


def appium_session(driver: Driver, options: SessionOptions, capabilities: dict[str, Any]) -> WebDriverSession:
    def connect(config: ClientConfig) -> WebDriver:
        request = AppiumOptions().load_capabilities(_DEFAULTS | capabilities)
        remote = WebDriver(AppiumConnection(client_config=config), options=request)
        # Use Selenium's error handler. Appium's treats an error that is not JSON, such as a gateway's, as success.
        remote.error_handler = ErrorHandler()
        return remote

    server = ServerKind(
        name="the Appium server",
        when_down="Start it with the command 'appium', or correct the driver's url.",
        when_refused="Check the capabilities. 'optics doctor' lists the devices.",
        when_lost="Check the device and the server's log. The next test gets a new session.",
        connect=connect,
    )
    return WebDriverSession(driver, driver.engine.url or DEFAULT_URL, server, options)
