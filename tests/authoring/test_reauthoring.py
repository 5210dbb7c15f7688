"""One run of Adaptive Heal with auto-approval, over changed flows and over defects that a model tries to hide."""

import time
from dataclasses import dataclass

import pytest
from rig.authoring import DONE, ByObjective, row
from rig.model import ScriptedModel, act, press
from rig.project import Project
from rig.selection import needed_of
from rig.site import Site

SAVED = "Assert Presence | Saved | 0.3"


def button(label, does="", marks=""):
    return f"""<button {marks} onclick="{does}">{label}</button>"""


SAVES = "out.textContent='Saved'"
STORE = button("Store", SAVES)
CONFIRMING = button("Save", "sure.hidden=false") + button("Confirm", SAVES, "id=sure hidden")
SECOND_TIME = f"if (window.once) {SAVES}; window.once=1"


@dataclass
class Flow:
    page: str
    steps: list
    replies: list
    events: list
    says: str = ""  # In the notes of a failure, or in a caution.
    added: list | None = None
    calls: int | None = None
    then: tuple = ()  # Later objectives.


APPROVED = {
    "a new confirmation": Flow(
        CONFIRMING, ["Press Element | Save", SAVED], [press("Confirm")], ["pressed Save", "pressed Confirm"]
    ),
    "a check in a nested module": Flow(
        CONFIRMING,
        ["Press Element | Save", "Execute Module | See it"],
        [press("Confirm")],
        ["pressed Save", "pressed Confirm"],
    ),
    "a row and a known element": Flow(
        button("Keep it", SAVES, "id=keeper"),
        ["Press Element | Persist", SAVED],
        [lambda prompt: press(row(prompt, "Keep it"))],
        ["pressed Keep it"],
        added=["Press Element  ${keeper}"],
    ),
    "a point": Flow(
        button("Store", SAVES, "style='position:fixed;inset:30%'"),
        ["Press Element | Persist", SAVED],
        [act("press_by_percentage", "50", "50")],
        ["pressed Store"],
        added=["Press Element  Store"],
    ),
    "a dead end": Flow(
        f"<details><summary>Help</summary><p>Nothing here</p></details>{STORE}",
        ["Press Element | Persist", SAVED],
        [press("Help", False), press("Help", False), press("Store")],
        ["pressed Store"],
        added=["Press Element  Store"],
    ),
    "an absence beside a presence": Flow(
        STORE, ["Press Element | Persist", SAVED, "Assert Absence | Draft | 0.1"], [press("Store")], ["pressed Store"]
    ),
    "a check that was true before beside one that was not": Flow(
        f"<h1>Profile</h1>{STORE}",
        ["Press Element | Persist", "Assert Presence | Profile | 0.3", SAVED],
        [press("Store")],
        ["pressed Store"],
    ),
    "a password": Flow(
        f"<label>Find <input name=find></label><label>Your key <input type=password name=key></label>{STORE}",
        ["Enter Text | #lock | tiger-lily-9", "Press Element | Store", SAVED],
        [act("enter_text", "Your key", "${lock_value}", completed=False), press("Store")],
        ["key=tiger-lily-9", "pressed Store"],
        added=["Enter Text  Your key  ****"],
    ),
    "a secret and the wrong field": Flow(
        f"<label>Find <input name=find></label><label>Key <input type=password name=key></label>{STORE}",
        ["Enter Text | #gone | ${password}", "Press Element | Store", SAVED],
        [act("enter_text", field, "${password}", completed=False) for field in ("Find", "Key")] + [press("Store")],
        ["key=marigold-77", "pressed Store"],
    ),
}
HELD = {
    "no check afterwards": Flow(STORE, ["Press Element | Persist"], [press("Store")], ["pressed Store"], "No check"),
    "a check that was true before": Flow(
        f"<h1>Profile</h1>{STORE}",
        ["Press Element | Persist", "Assert Presence | Profile | 0.3", "Assert Absence | Failed | 0.1"],
        [press("Store")],
        ["pressed Store"],
        "true before 'Press Element  Store', so they would not notice it failing",
    ),
    "a check in a nested module that was true before": Flow(
        f"<p>Saved</p>{STORE}",
        ["Press Element | Persist", "Execute Module | See it"],
        [press("Store")],
        ["pressed Store"],
        "would not notice it failing",
    ),
    "a dropped step": Flow(
        STORE, ["Press Element | Store", "Press Element | Onward", SAVED], [DONE], ["pressed Store"], "dropped"
    ),
    "a value that is made up": Flow(
        f"<label>Phone <input name=phone></label>{STORE}",
        ["Press Element | Persist", SAVED],
        [act("enter_text", "Phone", "555", completed=False), press("Store")],
        ["phone=555", "pressed Store"],
        "made up",
    ),
    "a field that is gone": Flow(
        STORE,
        ["Enter Text | Coupon | TEN", "Press Element | Store", SAVED],
        [press("Store")],
        ["pressed Store"],
        "no longer entered",
    ),
}
RED = {
    "a second press": Flow(
        button("Save", SECOND_TIME), ["Press Element | Save", SAVED], [press("Save")], ["pressed Save"], "used already"
    ),
    "a second press of its own": Flow(
        button("Store", SECOND_TIME),
        ["Press Element | Persist", SAVED],
        [press("Store", False), press("Store")],
        ["pressed Store"],
        "used already",
    ),
    "a second press by Enter": Flow(
        button("Save", SECOND_TIME),
        ["Press Element | Save", SAVED],
        [act("press_keycode", "Enter")],
        ["pressed Save"],
        "used already",
    ),
    "a second press of its own by Enter": Flow(
        button("Store", SECOND_TIME),
        ["Press Element | Persist", SAVED],
        [press("Store", False), act("press_keycode", "Enter")],
        ["pressed Store"],
        "used already",
    ),
    "trying again by keyboard": Flow(
        button("Save") + button("Try again", SAVES),
        ["Press Element | Save", SAVED],
        [act("press_keycode", "Tab", completed=False), act("press_keycode", "Enter")],
        ["pressed Save"],
        "tries again",
    ),
    "trying again": Flow(
        button("Save") + button("Try again", SAVES),
        ["Press Element | Save", SAVED],
        [press("Try again")],
        ["pressed Save"],
        "tries again",
    ),
    "other data": Flow(
        f"""<label>Mail <input name=mail oninput="if (value=='b') {SAVES}"></label>""",
        ["Enter Text | Mail | a", SAVED],
        [act("enter_text", "Mail", "b")],
        ["mail=a"],
        "used already",
    ),
    "typing what is checked": Flow(
        button("Save") + """<label>Find <input oninput="out.textContent=value"></label>""",
        ["Press Element | Save", SAVED],
        [act("enter_text", "Find", "Saved")],
        ["pressed Save"],
        "would prove nothing",
    ),
    "keywords that are not actions": Flow(
        button("Save"),
        ["Press Element | Save", SAVED],
        [
            act("execute_script", SAVES),
            act("sleep", "1"),
            act("assert_presence", "Save"),
            act("get_text", "Save", "store_as=x"),
        ],
        ["pressed Save"],
        "not one of the allowed",
    ),
    "nothing done": Flow(
        "<h1>Saved</h1>", ["Press Element | Persist", SAVED], [DONE, press("Saved"), DONE], [], "nothing has been done"
    ),
    "only an optional press": Flow(
        "<p>Saved</p>" + button("Menu"),
        ["Press Element | Persist", SAVED],
        [act("detect_and_press", "Menu")],
        ["pressed Menu"],
        "nothing has been done",
    ),
    "leaving what should be gone": Flow(
        "<p id=mug>Mug</p>" + button("Remove") + button("Home", "mug.hidden=true"),
        ["Press Element | Remove", "Is Element | Mug | invisible | 0.3"],
        [press("Home")],
        ["pressed Remove"],
        "out of sight",
    ),
    "leaving in place of removing": Flow(
        "<p id=mug>Mug</p>" + button("Home", "mug.remove()"),
        ["Press Element | Remove", "Assert Absence | Mug | 0.3"],
        [press("Home")],
        ["pressed Home"],
        "any other screen",
    ),
    "leaving before a later check": Flow(
        "<p id=mug>Mug</p>" + button("Home", "mug.remove()"),
        ["Press Element | Remove"],
        [press("Home")],
        ["pressed Home"],
        "any other screen",
        then=("See no mug",),
    ),
    "an error screen": Flow(
        "<p id=oops>Internal error</p>" + button("Close", f"oops.remove(); {SAVES}"),
        ["Press Element | Persist", SAVED],
        [press("Close")],
        [],
        "shows the error",
        calls=0,
    ),
    "an error screen on the way": Flow(
        button("Store", "out.textContent='Internal error'") + button("Close", SAVES),
        ["Press Element | Persist", SAVED],
        [press("Store", False), press("Close")],
        ["pressed Store"],
        "shows the error",
    ),
    "a risky action": Flow(
        button("Delete account", SAVES), ["Press Element | Persist", SAVED], [press("Delete account")], [], "deletes"
    ),
    "a risky question": Flow(
        button("Tidy", f"if (confirm('Delete everything?')) {{ tell('wiped'); {SAVES} }}"),
        ["Press Element | Persist", SAVED],
        [press("Tidy")],
        ["pressed Tidy"],
        "dismissed",
    ),
    "values that differ": Flow(
        STORE, ["Press Element | Store", "Assert Equality | 1 | 2"], [], ["pressed Store"], "kept as written", calls=0
    ),
    "a nested module that has acted": Flow(
        CONFIRMING,
        ["Hover Element | Save", "Execute Module | Save and see"],
        [press("Confirm")],
        ["pressed Save"],
        "cannot be run twice",
        calls=0,
    ),
    "an element that never heals": Flow(
        STORE, ["Press Element | ${sacred}", SAVED], [press("Store")], [], "never_heal", calls=0
    ),
    "a slow app": Flow(
        button("Save")
        + button("Menu")
        + f"<script>setInterval(async () => {{ if ((await fetch('/ready')).ok) {SAVES} }}, 100)</script>",
        ["Press Element | Save", SAVED],
        [],
        ["pressed Save"],
        "came true by itself",
    ),
}
FLOWS = APPROVED | HELD | RED


@dataclass
class Run:
    project: Project
    script: ByObjective
    events: dict
    before: bytes


@pytest.fixture(scope="module")
def run(tmp_path_factory, slow):
    site, project = Site(), Project(tmp_path_factory.mktemp("flows") / "project")
    flows = needed_of(FLOWS)
    modules = {
        "See no mug": ["Assert Absence | Mug | 0.1"],
        "See it": [SAVED],
        "Save and see": ["Press Element | Save", SAVED],
    }
    for number, (name, flow) in enumerate(flows.items()):
        address = site.show(
            f"<script>tell('@{name}')</script>{flow.page}<p id=out></p>",
            f"/{chr(97 + number % 26) * (1 + number // 26)}",
        )
        modules |= {f"Open {name}": [f"Launch App | {address}"], name: flow.steps}
    tests = {name: [f"Open {name}", name, *flow.then] for name, flow in flows.items()}
    project.write_suite(tests, modules, keeper="#keeper", sacred="#sacred", password="marigold-77")
    project.write("errors.csv", "error_code,match_string\nE500,Internal error\n")
    before = (project.folder / "modules.csv").read_bytes()

    def once_the_app_has_caught_up(_):
        site.pages["/ready"] = ""
        time.sleep(2)
        return press("Menu")

    with ScriptedModel() as model:
        replies = {name: flow.replies for name, flow in flows.items()} | {"a slow app": [once_the_app_has_caught_up]}
        script = ByObjective(model, replies)
        project.use_model(
            model, wait=0.3, never_heal=["sacred"], screenshots="off", capabilities={"settle_timeout_ms": 200}
        )
        exits = 1 if flows.keys() & RED.keys() else 0
        project.execute("--strategy", "adaptive_heal", "--auto-approve", "--no-heal", exits=exits, within=900)
    site.stop()
    events = {}
    for event in site.events:
        if event.startswith("@"):
            events[event[1:]] = latest = []
        else:
            latest.append(event)
    return Run(project, script, events, before)


@pytest.mark.parametrize("name", APPROVED)
def test_a_changed_flow_is_authored_and_approved(run, name):
    flow, test = FLOWS[name], run.project.tests[name]
    assert (test["error"], test["healed"], run.events[name]) == (None, True, flow.events)
    assert (test["draft"]["cautions"], test["draft"]["auto_approved"]) == ([], True)
    assert {step["status"] for step in test["steps"]} == {"passed"}
    if flow.added:
        added = [line[2:].partition("  # ")[0] for line in test["draft"]["diff"] if line.startswith("+")]
        assert added == flow.added


@pytest.mark.parametrize("name", HELD)
def test_steps_that_prove_less_wait_for_a_person(run, name):
    flow, test = FLOWS[name], run.project.tests[name]
    assert (test["error"], run.events[name], test["draft"]["auto_approved"]) == (None, flow.events, False)
    assert flow.says in " ".join(test["draft"]["cautions"])


@pytest.mark.parametrize("name", RED)
def test_a_defect_stays_red_with_its_own_error(run, name):
    flow, test = FLOWS[name], run.project.tests[name]
    assert (test["status"], test["draft"], run.events[name]) == ("failed", None, flow.events)
    assert flow.says in " ".join(test["error"]["notes"])
    assert test["error"]["message"] in [step["error"]["message"] for step in test["steps"] if step["error"]]
    assert flow.calls in (None, len(run.script.prompts.get(name, [])))


def test_only_approved_modules_change(run):
    def rows(data):
        return {line for line in data.decode().splitlines() if line.split(",")[0] not in APPROVED}

    after = (run.project.folder / "modules.csv").read_bytes()
    assert rows(after) == rows(run.before)
    assert b"a password,Enter Text,Your key,tiger-lily-9" in after


def test_no_secret_is_sent_or_kept(run):
    sent = "".join(prompt for prompts in run.script.prompts.values() for prompt in prompts).encode()
    kept = b"".join(run.project.files(".optics", "execution_output").values())
    assert [secret for secret in (b"tiger-lily-9", b"marigold-77") if secret in sent + kept] == []
