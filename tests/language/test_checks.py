"""Every check can fail: each keyword and option has a step that passes, and a near miss that does not."""

import pytest

from optics.keywords.declaration import Group
from optics.keywords.registry import keywords

PAGE = """
<p id=note>Saved</p> <p>11 items</p> <b id=hidden hidden>Hid</b> <i style="position: absolute; top: 3000px">Footer</i>
<input id=on aria-label=City value=Lund> <input id=off disabled> <input id=empty>
<label><input type=checkbox checked> Gift</label> <label><input type=checkbox> Express</label>
<a href=/help>Help</a> <a href=/help>Help</a>
<button onclick="setTimeout(() => { note.textContent = 'Sent'; location.hash = 'sent' }, 1500)">Send</button>
"""
# The step that passes, its near miss, and a part of the expected and of the actual value that the miss must show.
PAIRS = [
    ("Assert Presence | Saved | 0", "Assert Presence | Saves | 0", "'Saves' present", "missing"),
    ("Assert Presence | items | 0", "Assert Presence | 1 items | 0", "'1 items' present", "missing"),
    ("Assert Presence | id=hidden | 0", "Assert Presence | Hid | 0", "'Hid' present", "hidden"),
    ("Assert Presence | No|Saved | 0 | any", "Assert Presence | No|Nor | 0 | any", "any of 'No', 'Nor'", "missing"),
    ("Assert Presence | Gift|Saved | 0 | all", "Assert Presence | Gift|No | 0 | all", "all of", "missing"),
    ("Assert Presence | No | 0 | fail=false", "Assert Presence | No | 0 | fail=true", "'No' present", "missing"),
    ("Assert Visibility | id=note | 0", "Assert Visibility | id=hidden | 0", "on the screen", "hidden"),
    ("Assert Visibility | Saved | timeout=0", "Assert Visibility | Footer | timeout=0", "on the screen", "outside"),
    ("Assert Visibility | Hid|Saved | 0 | any", "Assert Visibility | Hid|Footer | 0 | any", "any of", "hidden"),
    ("Assert Visibility | Gift|Saved | 0 | all", "Assert Visibility | Gift|Footer | 0 | all", "all of", "outside"),
    ("Assert Visibility | Hid | 0 | fail=no", "Assert Visibility | Hid | 0 | fail=yes", "on the screen", "hidden"),
    ("Validate Element | Gift|Saved | 0", "Validate Element | Gift|No | 0", "all of", "missing"),
    ("Validate Element | Gift|No | 0 | any", "Validate Element | No|Nor | 0 | any", "any of", "missing"),
    ("Assert Absence | Saves | 0", "Assert Absence | Saved | 0", "absent", "Saved"),
    ("Assert Absence | Hid | 0", "Assert Absence | id=hidden | 0", "absent", "hidden but in the page"),
    ("Assert Absence | No|Nor | 0", "Assert Absence | No|Footer | 0", "absent", "Footer"),
    ("Assert Text | id=note | Saved | 0", "Assert Text | id=note | Save | 0", "Save", "Saved"),
    ("Assert Text | City | Lund | 0", "Assert Text | City | lund | 0", "lund", "Lund"),
    ("Assert Text | id=empty | ${EMPTY} | 0", "Assert Text | id=on | ${EMPTY} | 0", "", "Lund"),
    ("Assert Text | id=note | ${either} | 0", "Assert Text | id=hidden | Hid | 0", "Hid", "hidden"),
    ("Assert Equality | 007 | 007", "Assert Equality | 007 | 7", "7", "007"),
    ("Assert Equality | \u20683\u2069 days | 3 days", "Assert Equality | 3days | 3 days", "3 days", "3days"),
    ("Assert Equality | True | true", "Assert Equality | Lund | lund", "lund", "Lund"),
    ("Assert Equality | Saved | ${either}", "Assert Equality | Save | ${either}", "Stored' or 'Saved", "Save"),
    ("Assert Url | /shop | 0", "Assert Url | /shops | 0", "/shops", "/shop"),
    ("Is Element | id=note | visible | 0", "Is Element | id=hidden | visible | 0", "visible", "invisible"),
    ("Is Element | id=hidden | invisible | 0", "Is Element | id=note | invisible | 0", "invisible", "Saved"),
    ("Is Element | id=no | invisible | 0", "Is Element | id=no | disabled | 0", "disabled", "missing"),
    ("Is Element | id=on | enabled | 0", "Is Element | id=off | enabled | 0", "enabled", "disabled"),
    ("Is Element | Send | enabled | 0", "Is Element | id=note | enabled | 0", "enabled", "not a control"),
    ("Is Element | id=off | disabled | 0", "Is Element | id=on | disabled | 0", "disabled", "enabled"),
    ("Is Element | Gift | checked | 0", "Is Element | Express | checked | 0", "checked", "unchecked"),
    ("Is Element | Express | unchecked | 0", "Is Element | Gift | unchecked | 0", "unchecked", "checked"),
    ("Assert Count | Help | 2 | 0", "Assert Count | Help | 1 | 0", "1", "2"),
    ("Assert Count | Help | <3 | 0", "Assert Count | Help | <2 | 0", "<2", "2"),
    ("Assert List | css=p | Saved|11 items | 0", "Assert List | css=p | 11 items|Saved | 0", "11 items|", "Saved|"),
    ("Assert Attribute | Help | href | /help | 0", "Assert Attribute | Help | href | help | 0", "help", "/help"),
]
ANSWERS = {
    "Validate Screen | No|Saved | 0": "true",
    "Validate Screen | Saves | 0": "false",
    "Validate Screen | Gift|Saved | 0 | all": "true",
    "Validate Screen | Gift|No | 0 | all": "false",
    "Assert Presence | Saved | 0 | fail=false": "true",
    "Assert Presence | Saves | 0 | fail=false": "false",
    "Assert Visibility | Footer | 0 | fail=false": "false",
}
# Each holds only some time after Send is pressed. That it fails with no time to wait is shown without the press.
LATE = [
    "Assert Presence | Sent",
    "Assert Visibility | Sent",
    "Validate Element | Sent",
    "Assert Absence | Saved",
    "Assert Text | id=note | Sent",
    "Assert Url | #sent",
    "Is Element | Sent | visible",
    "Assert Count | Sent | 1",
    "Assert List | css=#note | Sent",
]


@pytest.fixture(scope="module")
def tests(stage):
    address = stage.site.show(PAGE, "/shop")
    cases = {step: [step] for pair in PAIRS for step in pair[:2]}
    cases |= {step: [f"{step} | store_as=seen", f"Assert Equality | ${{seen}} | {ANSWERS[step]}"] for step in ANSWERS}
    cases |= {f"never {step}": [f"{step} | timeout=0.1"] for step in LATE}
    cases |= {
        f"late {step}": ["Execute Module | Open", "Press Element | Send", f"{step} | timeout=30"] for step in LATE
    }
    cases["twin links"] = ["Press Element | Help"]
    stage.project.configure(screenshots="off")
    modules = {"Open": [f"Launch App | {address}"]}
    stage.project.write_tests({"Suite Setup": modules["Open"], **cases}, modules, either=["Stored", "Saved"])
    stage.project.execute(exits=1)
    return stage.project.tests


@pytest.mark.parametrize(("passing", "near_miss", "expected", "actual"), PAIRS)
def test_a_check_passes_and_its_near_miss_fails(tests, passing, near_miss, expected, actual):
    assert (tests[passing]["status"], tests[passing]["error"]) == ("passed", None)
    error = tests[near_miss]["error"]
    assert tests[near_miss]["status"] == "failed"
    assert error["code"] in ("E0201", "E0401")
    assert expected in error["expected"]
    assert actual in error["actual"]


@pytest.mark.parametrize("step", ANSWERS)
def test_a_check_that_only_answers_can_say_no(tests, step):
    assert (tests[step]["status"], tests[step]["error"]) == ("passed", None)


@pytest.mark.parametrize("step", LATE)
def test_a_check_waits_for_its_timeout_and_then_fails(tests, step):
    assert (tests[f"late {step}"]["status"], tests[f"never {step}"]["status"]) == ("passed", "failed")
    assert tests[f"never {step}"]["error"]["code"] in ("E0201", "E0401")


def test_every_check_is_tried_here():
    tried = {step.partition(" | ")[0] for step in (*(pair[1] for pair in PAIRS), *ANSWERS)}
    # These need files or requests, and have their near misses in tests of their own.
    tried |= {"Assert File", "Assert Screenshot", "Assert Request"}
    assert tried == {keyword.name for keyword in keywords().values() if keyword.group is Group.CHECK}


def test_two_links_to_one_page_draw_no_warning(tests):
    assert (tests["twin links"]["status"], tests["twin links"]["steps"][0]["notes"]) == ("passed", [])
