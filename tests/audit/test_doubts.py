"""A run that fails for another reason than its fault is never taken for one that noticed it."""

import pytest
from rig.notes import HONEST, HOPEFUL, saving

ADD_MILK = ["Enter Text | Note | Milk", "Press Element | Save"]
HOPEFUL_LIST = saving("add(); list.innerHTML += '<li>' + note.value")


def verdicts(outcome):
    return [(each["test"], each["noticed"]) for each in outcome.json]


def test_data_from_the_first_run_decides_no_verdict(notes, project):
    counting = [notes.opening("a", HOPEFUL_LIST, keeps=True), *ADD_MILK, "Assert Count | Milk | 1"]
    honest = [notes.opening("b", HONEST, keeps=True), *ADD_MILK, "Assert Presence | Saved"]
    project.write_tests({"Counting": counting, "Honest": honest})
    outcome = project.optics("audit", "--json", exits=1)
    assert verdicts(outcome) == [("Counting", False), ("Counting", None), ("Honest", True), ("Honest", True)]
    assert "'Milk' was there before the action, left by an earlier run." in outcome.stderr
    assert "Run again with no fault, the test fails too, at 'Assert Count  Milk  1'" in outcome.stderr


def test_a_later_step_that_works_only_once_notices_nothing(notes, project):
    joining = saving("post('/once', {}).then((reply) => reply.json()).then(() => say('Joined'))", "Join")
    steps = [notes.opening("a", HOPEFUL + joining), "Press Element | Save", "Press Element | Join"]
    project.write_tests({"Join": [*steps, "Assert Presence | Joined"]})
    outcome = project.optics("audit", "--json", exits=1)
    assert [each["noticed"] for each in outcome.json[:2]] == [None, None]


def test_data_that_a_later_fault_leaves_does_not_spoil_an_earlier_verdict(notes, project):
    adding = saving("add().then((reply) => reply.ok && (list.innerHTML += '<li>' + note.value))")
    removing = saving("post('/reset?book=a', {}).then((reply) => reply.ok && list.replaceChildren())", "Remove")
    steps = [notes.opening("a", adding + removing, keeps=True), *ADD_MILK, "Assert Count | Milk | 1"]
    project.write_tests({"Both": [*steps, "Press Element | Remove", "Assert Absence | Milk"]})
    outcome = project.optics("audit", "--json", exits=1)
    assert [each["noticed"] for each in outcome.json] == [True, True, None, None]


@pytest.mark.parametrize("hook", ["Teardown", "Suite Setup"])
def test_the_hooks_run_for_each_fault_and_get_none(notes, project, hook):
    opening = notes.opening("a", HOPEFUL_LIST + saving("post('/reset?book=a', {})", "Reset"), keeps=True)
    counting = [opening, *ADD_MILK, "Assert Count | Milk | 1"]
    project.write_tests({hook: [opening, "Press Element | Reset"], "Counting": counting})
    assert verdicts(project.optics("audit", "--json", exits=1)) == [("Counting", True), ("Counting", False)]
    assert sorted(notes.writes) == ["/notes?book=a", *["/reset?book=a"] * 3]


def test_a_test_that_goes_on_from_another_is_audited_after_it(notes, project):
    page = saving("document.cookie = 'user=ana'; more.hidden = false", "Enter") + f"<p id=more hidden>{HOPEFUL}</p>"
    entering = [notes.opening("a", page), "Assert Absence | Save", "Press Element | Enter", "Assert Presence | Save"]
    project.write_tests({"Enter": entering, "Save": ["Press Element | Save", "Assert Presence | Saved"]})
    outcome = project.optics("audit", "--json", exits=1)
    assert verdicts(outcome) == [("Enter", True), ("Save", True), ("Save", False)]
    assert "4 more runs, each fault after the tests that come before its own" in outcome.stderr


def test_a_fault_that_never_took_place_is_not_judged(notes, project):
    only_once = saving("list.children.length || add(); say('Saved')")
    project.write_tests({"Once": [notes.opening("a", only_once, keeps=True), *ADD_MILK, "Assert Presence | Saved"]})
    outcome = project.optics("audit", "--json", exits=1)
    assert verdicts(outcome) == [("Once", True), ("Once", None)]
    assert "The step never sent its request in this run." in outcome.stderr
