"""When a change is news, and how it is put."""

from pathlib import Path

import pytest

from optics.errors import OpticsError
from optics.monitor.delivery import deliver
from optics.monitor.message import compose, inert
from optics.monitor.runs import Run
from optics.monitor.state import Alert, MonitorState, read_state
from optics.monitor.transitions import forget_unwatched, note_changes
from optics.project.settings import Monitor
from optics.results import CaseResult, DraftResult, Failure, Heal, RunResult, Status, StepResult


def case(letter, name="Pay"):
    """`.` passes, `F` fails, `s` is skipped, `h` and `H` heal two elements, `d` drafts and `a` auto-approves."""
    test = CaseResult(name, {"F": Status.FAILED, "s": Status.SKIPPED}.get(letter, Status.PASSED))
    test.healed = letter in "hHda"
    test.error = Failure("E0201", "it is missing.") if letter == "F" else None
    test.draft = DraftResult(2, "adaptive_heal", auto_approved=letter == "a") if letter in "da" else None
    if letter in "hH":
        test.steps = [StepResult("Pay", "Press Element", heal=Heal("memory", "#old", "#new", [], element=letter))]
    return test


@pytest.mark.parametrize(
    ("runs", "settings", "expected"),
    [
        ("...", {}, {}),
        ("FF..", {}, {0: "failing", 2: "recovered"}),
        (".hhFFhh.", {}, {1: "healed", 3: "failing", 5: "healed", 7: "recovered"}),
        ("hHhH", {}, {0: "healed", 1: "healed"}),
        (".dd.", {}, {1: "draft waiting", 3: "recovered"}),
        (".a..a", {}, {1: "healed", 4: "healed"}),
        ("FsF", {}, {0: "failing"}),
        ("F.F.FFF.", {"alert_after": 2}, {5: "failing", 7: "recovered"}),
        ("hFh", {"alert_after": 2}, {0: "healed"}),
        ("FFFFFhhh", {"remind_every": "2m"}, {0: "failing", 2: "still failing", 4: "still failing", 5: "healed"}),
    ],
)
def test_each_change_of_state_is_told_once(runs, settings, expected):
    standings, told = {}, {}
    for minute, letter in enumerate(runs):
        for change in note_changes(standings, RunResult(tests=[case(letter)]), "", Monitor(**settings), minute * 60):
            assert change.subject == "Pay"
            told[minute] = change.kind
    assert told == expected


def test_a_run_that_cannot_start_leaves_the_tests_states_and_a_removed_test_frees_its_run():
    state = MonitorState()

    def news(run, **result):
        changes = note_changes(state.standings, RunResult(**result), run, Monitor(), 0)
        forget_unwatched(state.standings, RunResult(**result))
        return [(change.subject, change.kind) for change in changes]

    assert news("first", tests=[case("F")]) == [("Pay", "failing")]
    assert news("second", error=Failure("E0102", "no browser.")) == [("", "failing")]
    assert news("third", tests=[case("F")]) == [("", "recovered")]
    assert state.runs_in_use() == {"first"}
    assert news("fourth", tests=[case(".", "Search")]) == []
    assert state.runs_in_use() == set()


def test_an_outage_of_many_tests_is_one_short_message():
    result = RunResult(tests=[case("d", "Search"), *(case("F", f"Test {number}") for number in range(500))])
    alert = compose(note_changes({}, result, "", Monitor(), 0), Run(result, 1), Path("/srv/my shop"))
    assert (alert.title, alert.level) == ("Optics, my shop: 500 failing, 1 draft waiting", "failure")
    assert "Test 9, and 490 more\n  Cause: E0201 it is missing.\n\nDraft waiting: Search" in alert.body
    assert alert.footer.endswith("Review: optics versions list -p '/srv/my shop'")


def test_markup_is_broken_and_plain_words_are_left():
    for markup in ("@here", "<!channel>", "<at>", "](", "https://", "&lt;", "||", "**", "`", "~~", " _x", "x_ "):
        assert markup not in inert(f"a {markup} b")
    plain = "'sign_in_button' is **** at css=div > a, and 1 < 2."
    assert inert(plain) == plain


def test_an_address_that_is_put_right_gets_the_alerts_that_waited(webhook):
    warnings = []
    outbox = deliver([Alert(f"Alert {n}", "Body", "", "failure") for n in range(12)], ["no-key-0451"], warnings.append)
    assert warnings == ["Address 1 of monitor.alerts is not a URL that Apprise can use. The next run tries again."]
    assert deliver(outbox, [webhook.address], warnings.append) == []
    assert [alert["title"] for alert in webhook.alerts] == [f"Alert {n}" for n in range(2, 12)]


def test_a_damaged_state_starts_afresh_and_a_newer_one_is_left_alone(tmp_path):
    path, warnings = tmp_path / "monitor.json", []
    path.write_text('{"format": 1, "stand')
    assert read_state(path, warnings.append) == MonitorState()
    assert "starts afresh" in warnings[0]
    path.write_text('{"format": 2}')
    with pytest.raises(OpticsError, match="Upgrade Optics"):
        read_state(path, warnings.append)
