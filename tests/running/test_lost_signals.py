"""A signal's exception lands in any code that happens to run, which may swallow it or turn it into another."""

import signal

import pytest

from optics.errors import Interrupted
from optics.runner.signals import catching_signals, raising_lost_signals

STEPS = """import contextlib
import signal
from pathlib import Path

from optics import keyword
from optics.runner.events import Broadcast


def swallow():
    with contextlib.suppress(BaseException):
        signal.raise_signal(signal.SIGTERM)


def convert():
    try:
        signal.raise_signal(signal.SIGTERM)
    except BaseException:
        raise ValueError("another error") from None


@keyword
def lose_signal(how: str, when: str):
    lose = {"swallow": swallow, "convert": convert}[how]
    if when == "during":
        lose()
    else:
        Broadcast.step_finished = lambda *_: lose()


@keyword
def mark():
    Path(__file__).with_name("marked").touch()


@keyword
def stop_and_clean_up(optics):
    try:
        signal.raise_signal(signal.SIGTERM)
    finally:
        optics.mark()
"""


def run_stopped(project, step):
    project.write("steps.py", STEPS)
    project.configure(keyword_files=["steps.py"])
    project.write_tests({"A": [step, "Mark"], "B": ["Mark"]})
    project.execute(exits=128 + signal.SIGTERM)
    statuses = [project.results["status"], *(test["status"] for test in project.results["tests"])]
    assert statuses == ["interrupted", "interrupted", "skipped"]


@pytest.mark.parametrize("when", ["during", "after"])
@pytest.mark.parametrize("how", ["swallow", "convert"])
def test_a_lost_signal_still_stops_the_run_and_leaves_its_reports(project, how, when):
    run_stopped(project, f"Lose Signal | {how} | {when}")
    assert not (project.folder / "marked").exists()


def test_a_stopped_keyword_may_run_steps_to_clean_up(project):
    run_stopped(project, "Stop And Clean Up")
    assert (project.folder / "marked").exists()


def test_a_held_signal_is_only_recorded():
    with catching_signals() as signals:
        signals.hold()
        with raising_lost_signals():
            signal.raise_signal(signal.SIGTERM)
    assert isinstance(signals.received, Interrupted)
