"""A session's mocks, from the step that sets each to the end of its test."""

import time
from collections.abc import Callable, Sequence

from optics.drivers.mocks import Mock
from optics.drivers.protocol import Driver
from optics.errors import Code, OpticsError, Problem, Source
from optics.keywords.sent_requests import nearest_addresses


class Mocks:
    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._live: dict[Mock, Source | None] = {}
        self._ended: list[Mock] = []  # The last test's, whose page may still send what that test began.
        self._lasting: list[Mock] = []

    def add(self, mock: Mock, source: Source | None, driver: Driver) -> None:
        if driver.platform != "browser":
            raise driver.unsupported("Mocking a request")
        _refuse_if_leaky(driver)
        self._live[mock] = source
        self.hand_to(driver)

    def add_for_session(self, mocks: Sequence[Mock], driver: Driver) -> None:
        """They answer until the driver stops, and so also what a page sends as it closes."""
        self._lasting += mocks
        self.hand_to(driver)

    def hand_to(self, driver: Driver) -> None:
        driver.network.mock([*self._lasting, *self._ended, *self._live])

    def check(self, driver: Driver) -> None:
        """Call this before an input or a check. Raises if a mocked request could reach its server, or may have."""
        if self._live:
            _refuse_if_leaky(driver)

    def end_test(self, driver: Driver | None) -> None:
        """`driver` is None if it has died."""
        for mock, source in self._live.items():
            mock.ended_at = time.time()
            if not mock.has_answered:
                self._warn(str(Problem(_never_answered(mock, driver), source)))
        has_changed = bool(self._ended or self._live)
        self._ended, self._live = list(self._live), {}
        if driver and has_changed:
            self.hand_to(driver)


def _refuse_if_leaky(driver: Driver) -> None:
    if obstacle := driver.network.obstacle_to_mocks():
        message = f"a mocked request could reach its server, so the test does not go on: {obstacle}."
        raise OpticsError(Code.NOT_ON_THIS_PLATFORM, message)


def _never_answered(mock: Mock, driver: Driver | None) -> str:
    sent = driver.network.requests_of_test() if driver else None
    nearest = nearest_addresses(mock.requests, sent or [])
    fix = f" The nearest request was {nearest[0]}." if nearest else ""
    return f"the mock for '{mock.requests}' answered no request. Check its url, and set it before the request.{fix}"
