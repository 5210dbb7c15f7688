"""Fetching the page source, as deep as the device's driver can give it."""

import contextlib
import time
from typing import Any

from appium.webdriver.mobilecommand import MobileCommand
from selenium.webdriver.remote.command import Command

from optics.drivers.appium.capabilities import setting
from optics.drivers.appium.platforms import PhonePlatform
from optics.drivers.mobile.tree import DEPTH_SETTING, Tree
from optics.drivers.webdriver.errors import WebDriverError

_TRIES = 3


class Sources:
    """Fetches one session's page sources.

    A greater depth is slower, so it is requested only after a source was cut off at the depth limit.
    """

    def __init__(self, device: PhonePlatform, capabilities: dict[str, Any], patience: float) -> None:
        self._device = device
        self._session = device.session
        self._patience = patience
        chosen = setting(capabilities, DEPTH_SETTING)
        self._first_limit = self._reported_limit() or _whole_number(chosen) or device.tree_type.usual_depth
        self._limit = self._first_limit
        self._may_deepen = chosen is None and self._limit < device.tree_type.deeper_depth

    def read(self) -> tuple[str, Tree]:
        source = self._fetch()
        tree = self.parse(source)
        if tree.is_cut and self._may_deepen:
            self._may_deepen = False
            self._ask_for(self._device.tree_type.deeper_depth)
            return self.read()
        return source, tree

    def parse(self, source: str) -> Tree:
        return self._device.tree_type(source, self._device.display(), self._limit)

    def _fetch(self) -> str:
        try:
            return self._fetch_with_retries()
        except WebDriverError:
            if self._limit == self._first_limit:
                raise
        # Some apps overflow the device's stack at the greater depth, and a cut source is better than none.
        self._ask_for(self._first_limit)
        return self._fetch_with_retries()

    def _fetch_with_retries(self) -> str:
        # A screen that changes while it is being read can fail the reading.
        for _ in range(_TRIES - 1):
            began = time.monotonic()
            try:
                return str(self._session.send(Command.GET_PAGE_SOURCE))
            except WebDriverError:
                if time.monotonic() - began > self._patience:
                    raise
        return str(self._session.send(Command.GET_PAGE_SOURCE))

    def _ask_for(self, depth: int) -> None:
        """Ask the server for this depth limit.

        If it does not report a limit back, assume that the first limit still holds.
        """
        self._limit = self._first_limit
        with contextlib.suppress(WebDriverError):
            self._session.send(MobileCommand.UPDATE_SETTINGS, settings={DEPTH_SETTING: depth})
            self._limit = self._reported_limit() or self._first_limit

    def _reported_limit(self) -> int | None:
        """The depth limit in the server's settings, or None. XCUITest lists only the settings that were changed."""
        try:
            settings = self._session.send(MobileCommand.GET_SETTINGS)
        except WebDriverError:
            return None
        if not isinstance(settings, dict):
            return None
        return _whole_number(settings.get(DEPTH_SETTING))


def _whole_number(value: object) -> int | None:
    return int(str(value)) if str(value).isdecimal() else None
