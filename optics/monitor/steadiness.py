"""Telling when a test fails often, but too briefly for `alert_after`.

A blip is a streak of fewer than `alert_after` failed runs that a pass has ended.
"""

from collections.abc import Sequence
from itertools import dropwhile

from optics.monitor.state import AnnouncedState

STEADY_PASSES = 6
_UNSTEADY_BLIPS = 3
# With three blips of one run each, these make 12 runs. Only passes are counted, so that longer blips fit as well.
_PASSES_REMEMBERED = 9


def count_failure(state: AnnouncedState, run: str, details: Sequence[str]) -> None:
    state.failures += 1
    state.failed_run = run
    state.failed_details = list(details)


def count_pass(state: AnnouncedState, alert_after: int) -> None:
    state.streaks = [*state.streaks, state.failures][-_PASSES_REMEMBERED:]
    state.failures = 0
    if is_steady(state):
        state.is_unsteady = False
        state.failed_details = []
        # Otherwise one more blip would be enough to make it unsteady again.
        state.streaks = [0] * STEADY_PASSES
    elif sum(0 < streak < alert_after for streak in state.streaks) >= _UNSTEADY_BLIPS:
        state.is_unsteady = True


def is_steady(state: AnnouncedState) -> bool:
    """Whether its latest `STEADY_PASSES` runs have all passed."""
    between_passes = state.streaks[1 - STEADY_PASSES :]
    return len(state.streaks) >= STEADY_PASSES and not state.failures and not any(between_passes)


def failed_of_latest(state: AnnouncedState) -> tuple[int, int]:
    """Return the number of failed runs, and of all runs, since the earliest failure that is remembered."""
    streaks = list(dropwhile(lambda streak: not streak, state.streaks))
    failed = sum(streaks) + state.failures
    return failed, failed + len(streaks)
