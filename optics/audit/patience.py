"""How long a step waits in a repeated run. The baseline has shown how long the app takes when all goes well."""

import time

from optics.audit.observations import StepTime
from optics.drivers.protocol import Driver

# A wait that is ended too soon would fail the test, and so pass for a fault that was noticed.
_TIMES_THE_USUAL = 2
_SPARE_SECONDS = 1
_DRAWING_SECONDS = 0.3


class Patience:
    """Follows one wait, which is of no more use once it has long outlasted the baseline's on a page at rest."""

    def __init__(self, driver: Driver, usual: StepTime, test_began: float) -> None:
        self._driver = driver
        own_time = time.monotonic() + _TIMES_THE_USUAL * usual.seconds
        # What a page does by the clock comes no sooner because an action was left out.
        self._not_before = max(own_time, test_began + usual.ended_after) + _SPARE_SECONDS
        self._has_awaited_timers = False

    def is_spent(self) -> bool:
        if time.monotonic() < self._not_before:
            return False
        if not self._driver.has_app:
            return True
        activity = self._driver.activity(for_absence=True)
        if activity.awaited:
            self._wait_on(0)
            return False
        timers = [timer.due_in for timer in activity.timers if not timer.is_chained]
        # Only once, since a poll is always setting another.
        if timers and not self._has_awaited_timers:
            self._has_awaited_timers = True
            self._wait_on(max(timers))
            return False
        return True

    def _wait_on(self, seconds: float) -> None:
        self._not_before = time.monotonic() + seconds + _DRAWING_SECONDS
