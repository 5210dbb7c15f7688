"""Keeping a test's trace and video, as the `trace` and `video` settings ask."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from optics.drivers.tracing import Film, Tracer
from optics.errors import OpticsError
from optics.results import CaseResult, Status, StepResult
from optics.runner.artifacts import TRACES, VIDEOS, ArtifactStore
from optics.runner.session import Session
from optics.screen import Node
from optics.traces.ffmpeg import NO_FFMPEG, find_ffmpeg
from optics.traces.timeline import StepView, Timeline, TracedStep
from optics.traces.video import webm

_STOP_SECONDS = 2
# A run that is being stopped has little time, and keeps only the end of its test.
_STOP_SECONDS_WHEN_INTERRUPTED = 0.1
_VIEWS_WHEN_INTERRUPTED = 2
_PICTURES_WHEN_INTERRUPTED = 3


class Recordings:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._tracer: Tracer | None = None  # The one that fills in the timeline and the film.
        self._timeline: Timeline | None = None
        self._film: Film | None = None

    def begin(self) -> None:
        """Called as a test, or a hook of the suite, begins."""
        self._discard()
        settings = self._session.project.settings
        wanted = [name for name, keeping in (("trace", settings.trace), ("video", settings.video)) if keeping != "off"]
        if not wanted or not self._session.is_running:
            return
        driver = self._session.driver
        if not driver.tracer.can_record:
            self._warn(f"No {' or '.join(wanted)} is kept, because the {driver.engine.name} driver cannot record.")
            return
        with self._unless_it_fails("recording"):
            if "trace" in wanted:
                self._timeline = Timeline(driver.browser_name)
            if "video" in wanted and find_ffmpeg():
                self._film = Film()
            elif "video" in wanted:
                self._warn(NO_FFMPEG)
            self._follow_driver()

    @contextmanager
    def step(self, record: StepResult) -> Iterator[None]:
        """Surrounds each step. Steps nest."""
        self._follow_driver()
        timeline = self._timeline
        if timeline is None:
            yield
            return
        step = timeline.begin_step(record)
        times_typed = self._session.secrets.times_typed
        try:
            yield
        # Not `finally`, since a signal must not wait for the page.
        except Exception:
            self._add_view(timeline, step, None)
            raise
        else:
            self._add_view(timeline, step, None)
        finally:
            step.typed_secret = self._session.secrets.times_typed > times_typed and step is timeline.steps[-1]
            timeline.end_step(step)

    def aiming_at(self, node: Node) -> None:
        """Called when the running step has found its element, and is about to act on it."""
        if self._timeline and (step := self._timeline.current) and step.point is None:
            step.point = node.box.centre
            self._add_view(self._timeline, step, node)

    def end(self, result: CaseResult, artifacts: ArtifactStore) -> None:
        """Called once the result has its status, and before `Session.end_test`."""
        settings = self._session.project.settings
        is_interrupted = result.status is Status.INTERRUPTED
        keeps_trace = _is_kept(settings.trace, result)
        keeps_video = _is_kept(settings.video, result)
        try:
            if keeps_trace or keeps_video:
                self._stop(_STOP_SECONDS_WHEN_INTERRUPTED if is_interrupted else _STOP_SECONDS)
            if self._timeline and self._timeline.steps and keeps_trace:
                with self._unless_it_fails("trace"):
                    # Imported late, so that a run with no trace does not pay for it.
                    from optics.traces.archive import trace_zip

                    if is_interrupted:
                        self._timeline.keep_last_views(_VIEWS_WHEN_INTERRUPTED)
                    trace = trace_zip(self._timeline, result, self._session.secrets)
                    result.trace = artifacts.keep(TRACES, result.name, ".zip", trace)
            if self._film and keeps_video and (ffmpeg := find_ffmpeg()):
                with self._unless_it_fails("video"):
                    pictures = self._film.pictures(_PICTURES_WHEN_INTERRUPTED if is_interrupted else None)
                    result.video = artifacts.keep(VIDEOS, result.name, ".webm", webm(ffmpeg, pictures))
        finally:
            self._discard()

    def _follow_driver(self) -> None:
        """Start the driver's tracer. A driver that has replaced a dead one goes on with the same recordings."""
        if self._timeline is None and self._film is None:
            return
        if self._session.is_running and self._session.driver.tracer is not self._tracer:
            self._stop(0)
            self._tracer = self._session.driver.tracer
            with self._unless_it_fails("recording"):
                self._tracer.start(self._timeline.log if self._timeline else None, self._film)

    def _add_view(self, timeline: Timeline, step: TracedStep, target: Node | None) -> None:
        """Copy the page as the step is about to act on its target, or after the step if there is none."""
        with self._unless_it_fails("copy of the page"):
            if self._tracer and self._session.is_running and (copy := self._tracer.copy_tab(target)):
                timeline.add_view(StepView(step, target is None, copy))

    def _stop(self, seconds: float) -> None:
        tracer, self._tracer = self._tracer, None
        if tracer:
            with self._unless_it_fails("recording"):
                tracer.stop(seconds)

    def _discard(self) -> None:
        self._stop(0)
        if self._film is not None:
            self._film.close()
        self._timeline = self._film = None

    @contextmanager
    def _unless_it_fails(self, what: str) -> Iterator[None]:
        try:
            # The driver raises this once its browser has died, which the test reports itself.
            with suppress(OpticsError):
                yield
        except Exception as error:  # noqa: BLE001 - The outer edge: a recording must never change a verdict.
            self._session.run_context.log.error("".join(traceback.format_tb(error.__traceback__)))
            # Any other error's message may quote what was to be masked.
            reason = str(error) if isinstance(error, OSError) else type(error).__name__
            self._warn(f"A {what} could not be made, and is not kept ({reason}).")

    def _warn(self, message: str) -> None:
        self._session.run_context.warn(message)


def _is_kept(keeping: str, result: CaseResult) -> bool:
    return keeping == "always" or (keeping == "failures" and result.status is not Status.PASSED)
