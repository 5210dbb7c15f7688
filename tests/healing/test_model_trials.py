"""A model's choice is a trial too, and re-authoring goes on from a harmless trial but never past a stopped one."""

import pytest
from rig.authoring import ByObjective
from rig.model import ScriptedModel, press
from rig.orders import ARCHIVE, ARCHIVED, ORDER, PRESS, STOPPED, button, new_button, old_button
from rig.scenes import Scene

FAR = "<footer style='margin-top:600px'><h2>Hesap</h2>{}</footer>"
MENU = """<button onclick="{}">Menü</button><button hidden id=item onclick="{}">Arşivle</button>"""
COUNTS_OPENING = "send('POST', '/menus/opened'); item.hidden = false"
NEEDS_A_WRITE = "send('POST', '/drafts').then(() => { item.hidden = false })"
BY_MENU = [press("Menü", completed=False), press("Arşivle")]


def far_away(controls):
    return ORDER.format("") + FAR.format(controls)


def asked(page, replies, **expected):
    return Scene(page, PRESS, before=old_button(), replies=replies, **expected)


SCENES = {
    "the same request": asked(
        far_away(f'<button onclick="{ARCHIVE}">Arşivle</button>'), [press("Arşivle")], writes=ARCHIVED, effects=["same"]
    ),
    "another request": asked(
        far_away("<button onclick=\"send('POST', '/close')\">Kapat</button>"),
        [press("Kapat")],
        writes=[],
        fails=STOPPED,
    ),
    "a write on the way": asked(far_away(MENU.format(COUNTS_OPENING, ARCHIVE)), BY_MENU, writes=ARCHIVED),
    "no model after a trial": asked(new_button("done()"), [], fails="was tried in its place"),
    "a way that needs its write": asked(
        far_away(MENU.format(NEEDS_A_WRITE, ARCHIVE)), BY_MENU, writes=[], fails="E0201"
    ),
}


@pytest.fixture(scope="module")
def script():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="module")
def played(stage, script):
    stage.project.use_model(script, ai_self_heal=True)
    return stage.play(SCENES)


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, script, name):
    played[name].verify()
    assert any(f"Test: {name}\n" in prompt for prompt in script.prompts) == bool(SCENES[name].replies)


@pytest.mark.scenes("the same request")
def test_the_model_is_told_what_is_remembered_and_sees_the_picture_from_before(played, script):
    request = script.requests[0]
    assert "When the step passed, it sent POST /orders/*/archive" in request.text
    assert '"Print", "Two kettles for Ana"' in request.text
    assert 'e1 button "Arşivle"' in request.text
    assert sum("inlineData" in part for part in request.parts) == 2


def test_a_harmless_trial_begins_the_draft_and_a_stopped_one_ends_the_test(project, site, model):
    project.use_model(model)
    check = "Assert Presence | Done | 2"
    names = ("Flow", "Wrong")
    project.write_tests(
        {name: [f"Launch App | {site.show(old_button(), f'/{name}')}", *PRESS, check] for name in names}
    )
    project.execute()
    second_step = f'<button hidden id=last onclick="{ARCHIVE}">Finish</button>'
    site.show(button("İncele", "last.hidden = false") + second_step, "/Flow")
    site.show(new_button("send('POST', '/close')"), "/Wrong")
    script = ByObjective(model, {"Flow": [press("Finish")], "Wrong": [press("Arşivle")]})
    for _ in ("authored", "replayed"):
        project.execute("--strategy", "adaptive_heal", exits=1)
        added = [line for line in project.tests["Flow"]["draft"]["diff"] if line.startswith("+")]
        assert ["İncele" in added[0], "Finish" in added[1], len(added)] == [True, True, 2]
    assert {objective: len(prompts) for objective, prompts in script.prompts.items()} == {"Flow": 1}
    assert [each for each in site.received if each.startswith("POST")] == ARCHIVED * 2
    assert project.optics("heals", "list", "--json").json[0]["confirmed"] is False
