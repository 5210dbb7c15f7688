"""Adding a run to the figures that the status page shows."""

import json
import statistics
import time
from collections.abc import Collection, Sequence
from itertools import pairwise

from optics.errors import Code, OpticsError
from optics.history.sqlite_file import DamagedDatabase
from optics.history.uptime import Sample, SampledRun, Uptime, WatchedState
from optics.monitor.runs import Run
from optics.monitor.state import MonitorState
from optics.monitor.transitions import THE_RUN, is_complete
from optics.monitor.watch import Watch
from optics.report.files import Warn
from optics.results import CaseResult, RunResult, Status
from optics.secrets import Secrets

# One run may be left out or be late, so a result is stale after two intervals and this much.
_SLACK_SECONDS = 60
# Cron's shortest. Runs that came closer together were started by hand.
_SHORTEST_INTERVAL = 60
_INTERVAL_AFTER_ONE_RUN = 15 * 60


class StatusRecorder:
    def __init__(self, uptime: Uptime, watch: Watch, secrets: Secrets, warn: Warn) -> None:
        self._uptime = uptime
        self._watch = watch
        self._tags = json.dumps([sorted(map(str.lower, each)) for each in (watch.tags, watch.excluded_tags)])
        self._secrets = secrets
        self._warn = warn

    def add(self, run: Run, began: float, state: MonitorState, gone: Collection[str]) -> None:
        """`gone` are the titles of the tests that the project no longer has."""
        try:
            self._add(run, began, state, gone)
        except DamagedDatabase:
            self._set_aside()
            self._add(run, began, state, gone)

    def _add(self, run: Run, began: float, state: MonitorState, gone: Collection[str]) -> None:
        samples = self._masked(_samples(run.result, state))
        absent = [test for test in self._uptime.tests() if test.title not in samples]
        no_longer_watched = set(map(self._secrets.mask, gone))
        # A test that a monitor with other tags ran last is that monitor's to keep or drop.
        if is_complete(run.result):
            no_longer_watched |= {test.title for test in absent if test.watch == self._tags}
        else:
            missed = [test.title for test in absent if test.watch == self._tags or not self._watch.is_filtered]
            samples |= dict.fromkeys(missed, Sample(WatchedState.MISSED))
        now = time.time()
        interval = self._watch.every or _observed_interval([*self._uptime.starts(self._tags), began])
        stale_at = now + 2 * max(interval, now - began) + _SLACK_SECONDS
        has_passed = run.result.status is Status.PASSED
        sampled = SampledRun(self._tags, began, now, stale_at, run.folder_name, has_passed, samples)
        kept = {folder.name for folder in self._uptime.path.parent.glob("runs/*")}
        self._uptime.add(sampled, no_longer_watched, kept)

    def _masked(self, samples: dict[str, Sample]) -> dict[str, Sample]:
        """Titles are stored masked, since a broken config or another environment does not know these secrets."""
        masked: dict[str, Sample] = {}
        for title, sample in samples.items():
            name = self._secrets.mask(title)
            if name not in masked or not sample.state.has_passed:
                masked[name] = sample
        return masked

    def _set_aside(self) -> None:
        path = self._uptime.path
        try:
            aside = path.replace(path.with_suffix(".damaged"))
        except OSError as error:
            raise OpticsError(Code.UNPARSABLE, f"{path} is damaged. Delete it.") from error
        self._warn(f"The figures of the status page were damaged, so they start afresh. The old file is {aside}.")


def _observed_interval(starts: Sequence[float]) -> float:
    """The median, since neither a run by hand nor a pause says how often the monitor is meant to run."""
    gaps = [later - earlier for earlier, later in pairwise(starts)]
    if not gaps:
        return _INTERVAL_AFTER_ONE_RUN
    return max(statistics.median_low(gaps), _SHORTEST_INTERVAL)


def _samples(result: RunResult, state: MonitorState) -> dict[str, Sample]:
    samples = {THE_RUN: Sample(WatchedState.FAILING if result.error else WatchedState.PASSING, result.seconds)}
    for case in (*result.hooks, *result.tests):
        # A suite hook runs again when a browser has died, and a pass must not replace its failure.
        if case.title not in samples or case.status is Status.FAILED:
            samples[case.title] = Sample(_state_of(case), case.seconds)
    for title, standing in state.standings.items():
        if standing.is_unsteady and title in samples and samples[title].state.has_passed:
            samples[title] = samples[title]._replace(state=WatchedState.UNSTEADY)
    return samples


def _state_of(case: CaseResult) -> WatchedState:
    if case.status is Status.FAILED:
        return WatchedState.FAILING
    if case.status is not Status.PASSED:
        return WatchedState.MISSED
    if case.draft and not case.draft.auto_approved:
        return WatchedState.DRAFT
    return WatchedState.HEALED if case.healed else WatchedState.PASSING
