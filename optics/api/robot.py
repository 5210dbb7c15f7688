"""Telling `Optics` where Robot Framework's tests begin and end."""

from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

from optics.errors import OpticsError
from optics.report.lines import baseline_line, heal_line
from optics.results import Heal
from optics.words import slug


class TestLibrary(Protocol):
    """The part of `Optics` that the listener uses."""

    heals: list[Heal]
    written_baselines: list[str]
    recordings: list[Path]

    def begin_test(self, name: str) -> None: ...

    def end_test(self, passed: bool) -> None: ...

    def finish_checks(self) -> None: ...

    def get_excluded_tags(self) -> list[str]: ...

    def close(self) -> None: ...


class RobotListener:
    ROBOT_LISTENER_API_VERSION = 3

    def __init__(self, optics: TestLibrary) -> None:
        self._optics = optics
        self._is_in_body = False
        self._late_failure = ""

    def start_test(self, test: Any, result: Any) -> None:
        # A project that does not load fails the test's first step, with the cause.
        with suppress(OpticsError):
            if not set(map(slug, self._optics.get_excluded_tags())).isdisjoint(map(slug, result.tags)):
                test.tags.add("robot:skip")
                result.tags.add("robot:skip")
        self._optics.begin_test(result.name)
        self._is_in_body = True
        self._late_failure = ""

    def start_keyword(self, keyword: Any, _: Any) -> None:
        if keyword.type == "TEARDOWN":
            self._end_body()

    def end_test(self, _: Any, result: Any) -> None:
        self._end_body()
        try:
            self._optics.end_test(result.passed and not self._late_failure)
        except OpticsError as error:
            self._late_failure = str(error)
        if self._late_failure and result.passed:
            result.status = "FAIL"
            result.message = self._late_failure
        elif result.passed:
            heals = [f"Healed: {heal_line(heal)}." for heal in self._optics.heals]
            baselines = [f"It {baseline_line(file)}." for file in self._optics.written_baselines]
            result.message = " ".join([result.message, *heals, *baselines]).strip()
        result.message = " ".join([result.message, *(f"Kept {path}" for path in self._optics.recordings)]).strip()

    def close(self) -> None:
        self._optics.close()

    def _end_body(self) -> None:
        """Finish the checks once, when the test's body ends, before a teardown can close the app."""
        if self._is_in_body:
            self._is_in_body = False
            try:
                self._optics.finish_checks()
            except OpticsError as error:
                self._late_failure = str(error)
