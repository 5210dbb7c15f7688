"""Tests that fail often and briefly, and what is announced after alerts were held back."""

import random
import re
from pathlib import Path

import pytest

from optics.monitor.message import compose
from optics.monitor.runs import Run
from optics.monitor.state import MonitorState
from optics.monitor.transitions import note_changes
from optics.project.settings import Monitor
from optics.results import CaseResult, DraftResult, Failure, RunResult, Status


def result_of(letter):
    """`.` passes, `F` fails, `E` cannot start, `h` heals, `d` drafts and `a` auto-approves."""
    if letter == "E":
        return RunResult(error=Failure("E0102", "no browser."))
    test = CaseResult("Pay", Status.FAILED if letter == "F" else Status.PASSED, healed=letter in "hda")
    test.draft = DraftResult(2, "adaptive_heal", auto_approved=letter == "a") if letter in "da" else None
    return RunResult(tests=[test])


def told(runs, **settings):
    """What is announced, by the number of the run. Alerts are held for the runs in brackets."""
    standings, kinds, number, is_held = {}, {}, 0, False
    for letter in runs:
        if letter in "()":
            is_held = letter == "("
            continue
        changes = note_changes(standings, result_of(letter), "", Monitor(**settings), number * 60, is_held=is_held)
        if changes:
            kinds[number] = ", ".join(change.kind for change in changes)
        number += 1
    return kinds


@pytest.mark.parametrize(
    ("runs", "alert_after", "expected"),
    [
        ("F." * 20, 2, {5: "unsteady"}),
        ("F.." * 9, 2, {7: "unsteady"}),
        ("F..." * 9, 2, {9: "unsteady"}),
        ("F...." * 9, 2, {11: "unsteady"}),
        ("FFFF." * 9, 5, {14: "unsteady"}),
        ("E." * 5, 2, {5: "unsteady"}),
        ("F.F........", 2, {}),
        ("F......" * 9, 2, {}),
        ("F.F.F......F.F.", 2, {5: "unsteady", 10: "steady again"}),
        ("F.F.F......F.F.F.", 2, {5: "unsteady", 10: "steady again", 16: "unsteady"}),
        ("F.F.F.FF.F.F.F......", 2, {5: "unsteady", 7: "failing", 8: "recovered", 19: "steady again"}),
        ("F.F.FF.F.", 2, {5: "failing", 6: "recovered", 8: "unsteady"}),
        ("F.F.F.", 1, dict(enumerate(["failing", "recovered"] * 3))),
    ],
)
def test_blips_are_announced_when_they_add_up(runs, alert_after, expected):
    assert told(runs, alert_after=alert_after) == expected


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        ("(FFF.).", {}),
        ("(FFF).", {}),
        ("(FFF)FF", {3: "failing"}),
        ("(EE)E", {2: "failing"}),
        ("FF(..).", {1: "failing", 4: "recovered"}),
        ("FF(F)FF", {1: "failing", 3: "still failing"}),
        ("(h)hh", {1: "healed"}),
        ("(h).", {}),
        ("(d)d", {1: "draft waiting"}),
        ("(a.)..", {2: "healed"}),
        ("(F.F.F.)F.", {6: "unsteady"}),
        ("(F.F.F......).", {}),
        ("F.F.F.(......).", {5: "unsteady", 12: "steady again"}),
        ("F.F.F.(......F.F.F.).", {5: "unsteady"}),
    ],
)
def test_after_a_silence_only_what_still_holds_is_announced(runs, expected):
    assert told(runs, alert_after=2) == expected


def test_a_reminder_is_held_too():
    assert told("F(FFFF)FF", remind_every="2m") == {0: "failing", 5: "still failing"}


@pytest.mark.parametrize("alert_after", [1, 2, 3, 5])
def test_no_outage_is_missed_and_nothing_is_said_twice(alert_after):
    dice = random.Random(alert_after)
    for _ in range(150):
        runs = "".join(dice.choices("F.", [dice.random(), 0.5], k=60)) + "." * 6
        kinds = told(runs, alert_after=alert_after)
        outages = [found.start() + alert_after - 1 for found in re.finditer(f"F{{{alert_after},}}", runs)]
        assert [number for number, kind in kinds.items() if kind == "failing"] == outages
        steadiness = re.findall("unsteady|steady again", " ".join(kinds.values()))
        assert steadiness == ["unsteady", "steady again"] * (len(steadiness) // 2)
        assert bool(steadiness) <= (alert_after > 1)
        assert bool(steadiness) >= (alert_after > 1 and ".F.F.F." in runs)

        first, last = sorted(dice.sample(range(60), 2))
        with_mute = told(f"{runs[:first]}({runs[first:last]}){runs[last:]}", alert_after=alert_after)
        assert not with_mute.keys() & range(first, last)
        assert ("failing" in with_mute.get(last, "")) >= runs[: last + 1].endswith("F" * alert_after)


def test_the_alert_counts_the_failures_and_links_the_latest():
    state = MonitorState()
    for number, letter in enumerate("..FF.F..F."):
        result = result_of(letter)
        result.tests[0].error = Failure("E0201", f"cause {number}.")
        changes = note_changes(state.standings, result, f"run{number}", Monitor(alert_after=3), 0)
    alert = compose(changes, Run(result, 0, Path("run9")), Path("/shop"))
    assert alert.body == "Unsteady: Pay\n  It failed 4 of its last 8 runs. The latest failure:\n  Cause: E0201 cause 8."
    assert re.findall("Report.*", alert.footer) == ["Report: /shop/.optics/local/runs/run8/report.html"]
    assert state.runs_in_use() == {"run8"}
