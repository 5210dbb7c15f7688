"""A stage plays only the scenes that the selected tests need."""

import pytest

BATCH = """
import pytest
from rig.selection import needed_of

SCENES = dict.fromkeys(["ant", "bee", "cat"])

def play(driver):
    with open("played.txt", "a") as log:
        print(driver, *needed_of(SCENES), file=log)

@pytest.fixture(scope="module", params=["web", "phone"])
def driver(request):
    return request.param

@pytest.fixture(scope="module")
def played(driver):
    play(driver)

@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name): ...

@pytest.mark.scenes("cat", "ant")
def test_marked(played): ...

def test_whole(played): ...

@pytest.mark.parametrize("name", ["dog"])
def test_other_name(played, name): ...

@pytest.mark.parametrize("name", ["bee"])
def test_own(name):
    play("own")
"""
SELECTIONS = {
    "by id": (["test_it.py::test_scene[web-bee]"], ["web bee"]),
    "by keyword, beside a test that plays its own": (["-k", "bee"], ["own ant bee cat", "phone bee", "web bee"]),
    "for each driver": (["-k", "web-ant or phone-cat"], ["phone cat", "web ant"]),
    "by a marker": (["-k", "marked and web"], ["web ant cat"]),
    "with a test of the whole": (["-k", "web-bee or (whole and web)"], ["web ant bee cat"]),
    "by a name that is no scene": (["-k", "web-bee or web-dog"], ["web ant bee cat"]),
    "under xdist": (["-n", "2", "-k", "web-cat or web-bee"], ["web bee cat"]),
}


@pytest.mark.parametrize(("arguments", "played"), SELECTIONS.values(), ids=SELECTIONS)
def test_what_is_played(run_pytest, tmp_path, arguments, played):
    run_pytest(BATCH, *arguments)
    assert sorted((tmp_path / "played.txt").read_text().splitlines()) == played


WITH_A_MODEL = """
import pytest
from rig.model import ScriptedModel, press
from rig.scenes import Scene

pytestmark = pytest.mark.slow

PAGE = "<button>Log in</button><button>Enter</button>"
SCENES = {
    name: Scene(PAGE, ["Press Element | Sign in"], [f"pressed {name}"], replies=[press(name)])
    for name in ("Log in", "Enter")
}

@pytest.fixture(scope="module")
def played(stage):
    with ScriptedModel() as model:
        stage.project.use_model(model, ai_self_heal=True, screenshots="off")
        return stage.play(SCENES)

@pytest.mark.parametrize("name", SCENES)
def test_scene(played, stage, name):
    played[name].verify()
    assert list(stage.project.tests) == ["Enter"]
"""


@pytest.mark.slow
def test_a_scene_alone_is_the_only_test_of_its_run_and_gets_its_own_replies(run_pytest):
    assert "1 passed" in run_pytest(WITH_A_MODEL, "test_it.py::test_scene[Enter]")
