"""The model as the last resort: what it is told, what it may do, and what stops it."""

import re
import xml.etree.ElementTree as ET

import pytest
from rig.model import BLOCKED, GIVE_UP, ScriptedModel, act, press
from rig.scenes import Scene

LOGIN = "<h1>Welcome</h1><button>Log in</button><button>Delete account</button><button>Sign up</button>"
BANNER = """<button id=go>Go</button>
<div id=veil style='position:fixed; inset:0'><button onclick='veil.remove()'>Got it</button>"""
CORNER = "<body style='margin:0'><button style='width:200px; height:200px'>%s</button>"
CHAT = "<form onsubmit=\"tell('submitted'); return false\"><input name=%s autofocus><button>%s</button></form>"
SIGN_IN = ["Press Element | Sign in"]
DONE = {"reason": "It is fine", "action": "done"}
LONG = "".join(f"<p><a href=#{n}>Article {n}</a></p>" for n in range(600)) + "<button>Enter the shop</button>"


def row(text):
    return lambda prompt: press(re.search(rf'^(e\d+) .*"{text}"', prompt, re.MULTILINE)[1])


def refused(reply, why, page=LOGIN, steps=SIGN_IN, events=()):
    return Scene(page, steps, list(events), why, heals=[], replies=[reply, GIVE_UP])


SCENES = {
    "a row of the listing": Scene(LOGIN, SIGN_IN, ["pressed Log in"], heals=["model"], replies=[row("Log in")]),
    "the end of a long page": Scene(LONG, SIGN_IN, ["pressed Enter the shop"], replies=[row("Enter the shop")]),
    "done with a target": Scene(LOGIN, SIGN_IN, ["pressed Log in"], replies=[DONE | {"params": ["Log in"]}]),
    "a percentage": Scene(CORNER % "Log in", SIGN_IN, ["pressed Log in"], replies=[act("press_by_percentage", 5, 5)]),
    "after unusable replies": Scene(LOGIN, SIGN_IN, ["pressed Log in"], replies=[BLOCKED, "{no", press("Log in")]),
    "clearing the way": Scene(
        BANNER,
        ["Press Element | css=#go"],
        ["pressed Got it", "pressed Go"],
        replies=[press("Got it", completed=False)],
    ),
    "a text on the way is typed as it is": Scene(
        "<input name=q value=old><button id=go hidden>Go</button><script>q = document.querySelector('input');"
        "q.oninput = () => go.hidden = q.value != 'index=3'</script>",
        ["Press Element | css=#go"],
        ["q=", "q=index=3", "pressed Go"],
        replies=[act("enter_text", "css=input", text, completed=False) for text in ("", "index=3")],
    ),
    "the step's own text": Scene(
        "<input name=q>",
        ["Enter Text | css=#gone | ours"],
        ["q=ours"],
        replies=[act("enter_text", "css=input", "theirs")],
    ),
    "reading presses nothing": Scene(
        "<button>42</button>",
        ["Get Text | css=#gone | store_as=n", "Assert Equality | ${n} | 42"],
        [],
        replies=[press("css=button")],
    ),
    "a dropdown": Scene(
        "<select name=s><option>S<option>L</select>",
        ["Select Dropdown Option | css=#gone | L"],
        ["s=L"],
        replies=[press("css=select")],
    ),
    "a heal serves the rest of its test": Scene(
        LOGIN, SIGN_IN * 2, ["pressed Log in"] * 2, heals=["model", "model"], replies=[press("Log in")]
    ),
    "a confirmation on the way is dismissed": refused(
        press("Menu", completed=False),
        "gave up",
        "<button onclick=\"tell(confirm('Erase all?'))\">Menu</button>",
        events=["pressed Menu", "false"],
    ),
    "five actions": Scene(
        "<button>More</button>",
        SIGN_IN,
        ["pressed More"] * 5,
        "'Sign in' is missing",
        replies=[press("More", False)] * 5,
    ),
    "six calls": Scene(LOGIN, SIGN_IN, [], "6 calls did not reach the element", replies=[DONE] * 6),
    "a bare done": refused(DONE, "still not usable"),
    "another keyword": refused(act("execute_script", "tell(1)"), "not one of the allowed"),
    "a deleting target": refused(press("Delete account"), "deletes"),
    "a deleting step on the way": refused(press("Delete account", completed=False), "deletes"),
    "the opposite": refused(press("Sign up"), "opposite"),
    "a heading": refused(press("Welcome"), "not a control"),
    "a row that is not listed": refused(press("e99"), "no row e99"),
    "one of several": refused(press("css=button"), "matches 3 elements"),
    "paying by position": refused(act("press_by_percentage", 5, 5, completed=False), "pays", CORNER % "Buy now"),
    "a wrapper around a risk": refused(
        press("css=div", completed=False),
        "deletes",
        "<div style='float:left'><button aria-label=Delete>x</button></div>",
    ),
    "enter on a field that sends": refused(act("press_keycode", "66", completed=False), "sends", CHAT % ("m", "Send")),
    "enter typed as text": refused(
        act("enter_text", "css=input", "x<enter>", completed=False), "keys", CHAT % ("m", "Send")
    ),
    "the delete key": refused(act("press_keycode", "Delete", completed=False), "not allowed"),
    "yes to a deleting question": refused(
        press("Yes", completed=False), "deletes", "<dialog open>Delete this order? <button>Yes</button></dialog>"
    ),
    "a password into a plain field": refused(
        press("css=input"), "not a password field", "<input name=q>", ["Enter Text | css=#gone | @:hidden words"]
    ),
    "a swap for a disabled element": refused(
        press("Log in"), "no other may stand in", f"<button disabled>Sign in</button>{LOGIN}"
    ),
    "a swap for a covered element": refused(press("Got it"), "no other may", BANNER, ["Press Element | css=#go"]),
    "a check": Scene(LOGIN, ["Assert Presence | Sign in | 0"], [], "E0201", heals=[]),
    "an absent pop-up": Scene(LOGIN, ["Detect And Press | Sign in | 0"], [], heals=[]),
    "a module that is being tried": Scene(LOGIN, ["Condition | Try it | Try it"], [], heals=[]),
    "an exempt element": Scene(LOGIN, ["Press Element | ${exempt}"], [], "E0201", heals=[]),
}


@pytest.fixture(scope="module")
def script():
    model = ScriptedModel()
    yield model
    model.stop()


@pytest.fixture(scope="module")
def played(stage, script):
    stage.project.use_model(
        script, wait=0.2, ai_self_heal=True, file_log=True, never_heal=["exempt"], screenshots="off"
    )
    return stage.play(SCENES, modules={"Try it": SIGN_IN}, exempt="Sign in")


@pytest.mark.parametrize("name", SCENES)
def test_model_heal(played, name):
    played[name].verify()


@pytest.mark.quick
@pytest.mark.parametrize("name", ["a row of the listing", "a deleting target", "the opposite"])
def test_smoke(played, name):
    played[name].verify()


def test_no_other_call_was_made(played, script, stage):
    calls = sum(len(scene.replies) for scene in SCENES.values())
    assert (len(script.prompts), stage.project.results["usage"]["model_calls"]) == (calls, calls)


@pytest.mark.scenes("a row of the listing")
def test_the_model_is_told_the_step_and_sees_the_screen(played, script):
    assert script.requests[0].has_image
    for part in ("web browser", "Launch App", "Press Element on 'Sign in'", 'e2 button "Log in"'):
        assert part in script.prompts[0]


@pytest.mark.scenes("a row of the listing")
def test_a_heal_is_never_quiet(played, stage):
    heal = played["a row of the listing"].result["steps"][1]["heal"]
    assert (heal["from"], heal["to"], heal["usage"]["model_calls"]) == ("Sign in", "Log in", 1)
    assert heal["steps"] == [{"keyword": "press_element", "params": ["Log in"]}]
    log = (stage.project.output / "internal_logs.log").read_text()
    assert "AI self-heal: attempting recovery for 'press_element' on 'Sign in'" in log
    assert "step 1/5 for 'press_element': action=keyword keyword=press_element params=['e2'] reason=Scripted" in log
    assert "AI self-heal: recovered 'press_element' via keyword 'press_element'" in log
    junit = ET.parse(stage.project.output / "junit_output.xml")
    assert (
        junit.find(".//testcase//property[@name='heal']").get("value").startswith("Sign in -> Log in, by model (1 call")
    )
    assert "HEALED  a row of the listing" in stage.outcome.printed


def test_a_confirmed_way_is_replayed_and_can_be_applied(project, site, model):
    page = "<button onclick='go.hidden=false'>Menu</button><button id=go hidden>Log in</button>"
    project.use_model(model, ai_self_heal=True)
    project.write_tests({"T": [f"Launch App | {site.show(page)}", "Press Element | ${way_in}"]}, way_in="Sign in")
    model.replies = [press("Menu", completed=False), press("Log in")]
    assert "way_in,Log in" in project.execute().printed
    assert "--fail-on-heal" in project.execute("--fail-on-heal", exits=1).printed
    assert ([heal["replayed"] for heal in project.heals], len(model.prompts)) == ([True], 2)
    project.optics("heals", "apply", "way_in")
    project.execute("--no-heal")
    assert site.events == ["pressed Menu", "pressed Log in"] * 3


@pytest.mark.parametrize(
    ("settings", "reply", "warning", "calls"),
    [
        ({"llm_models": []}, None, "llm_models", 0),
        ({"elements_sources": ["playwright_find_element"]}, None, "playwright_screenshot", 0),
        ({"model_budget": {"calls": 1}}, "{no", "model_budget", 1),
        ({}, 401, "GEMINI_API_KEY", 1),
    ],
)
def test_an_unavailable_model_is_one_warning(project, site, model, settings, reply, warning, calls):
    project.use_model(model, ai_self_heal=True, screenshots="off", **settings)
    launch = f"Launch App | {site.show(LOGIN)}"
    project.write_tests({"A": [launch, *SIGN_IN], "B": SIGN_IN, "Fine": ["Press Element | Log in"]})
    model.replies = [reply] * 9
    project.execute(exits=1)
    assert [warning in each for each in project.results["warnings"]] == [True]
    assert [test["error"] and test["error"]["code"] for test in project.results["tests"]] == ["E0201", "E0201", None]
    assert len(model.prompts) == calls
