"""Telling `Optics` where Robot Framework's tests begin and end."""

from typing import Any, Protocol

from optics.errors import OpticsError
from optics.report.lines import baseline_line, heal_line
from optics.results import Heal


class TestLibrary(Protocol):
    """The part of `Optics` that the listener uses."""

    heals: list[Heal]
    written_baselines: list[str]

    def begin_test(self) -> None: ...

    def end_test(self, passed: bool) -> None: ...

    def assert_no_error_screen(self) -> None: ...

    def close(self) -> None: ...


class RobotListener:
    ROBOT_LISTENER_API_VERSION = 3

    def __init__(self, optics: TestLibrary) -> None:
        self._optics = optics
        self._is_in_body = False
        self._error_screen = ""

    def start_test(self, *_: Any) -> None:
        self._optics.begin_test()
        self._is_in_body = True
        self._error_screen = ""

    def start_keyword(self, keyword: Any, _: Any) -> None:
        if keyword.type == "TEARDOWN":
            self._end_body()

    def end_test(self, _: Any, result: Any) -> None:
        self._end_body()
        if self._error_screen and result.passed:
            result.status = "FAIL"
            result.message = self._error_screen
        elif result.passed:
            heals = [f"Healed: {heal_line(heal)}." for heal in self._optics.heals]
            baselines = [f"It {baseline_line(file)}." for file in self._optics.written_baselines]
            result.message = " ".join([result.message, *heals, *baselines]).strip()
        self._optics.end_test(result.passed)

    def close(self) -> None:
        self._optics.close()

    def _end_body(self) -> None:
        """Check once for error screens when the test's body ends, before a teardown can close the app."""
        if self._is_in_body:
            self._is_in_body = False
            try:
                self._optics.assert_no_error_screen()
            except OpticsError as error:
                self._error_screen = str(error)
