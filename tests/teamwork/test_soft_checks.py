"""`soft=true`: the test goes on, and fails at its end."""

import pytest
from rig.scenes import Scene

from optics import Optics, StepFailed

PAGE = "<button>Next</button><p>Kettle</p>"
MISSING = "Assert Presence | Banner | 0 | soft=true"
NEXT = "Press Element | Next"
PRESSED = ["pressed Next"]
SCENES = {
    "all are listed": Scene(
        PAGE,
        [MISSING, "Assert Text | css=p | Teapot | 0 | soft=true", NEXT],
        events=PRESSED,
        fails="2 steps failed: (1) modules.csv",
    ),
    "one that holds": Scene(PAGE, ["Assert Absence | Teapot | 0 | true", NEXT], events=PRESSED),
    "soft=false": Scene(PAGE, ["Assert Presence | Banner | 0 | soft=false", NEXT], events=[], fails="Banner"),
    "in a loop": Scene(PAGE, ["Run Loop | Softly | 2"], events=PRESSED * 2, fails="2 steps failed"),
    "in a condition it is the answer": Scene(PAGE, ["Condition | !Softly | Next"], events=PRESSED),
    "then a hard failure": Scene(PAGE, [MISSING, "Assert URL | /other | 0", NEXT], events=[], fails="/other"),
    "its result is false": Scene(
        PAGE,
        ["Evaluate | ${seen} | True", f"{MISSING} | store_as=seen", "Condition | ${seen} == false | Next"],
        events=PRESSED,
        fails="Banner",
    ),
    "a mistake is not soft": Scene(
        PAGE, ["Evaluate | ${n} | 'x'", "Assert Count | css=p | ${n} | soft=true", NEXT], events=[], fails="E0403"
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    return stage.play(SCENES, modules={"Softly": [MISSING, NEXT], "Next": [NEXT]})


@pytest.mark.parametrize("name", SCENES)
def test_scene(played, name):
    played[name].verify()


def test_a_soft_failure_in_a_setup_fails_the_test_and_confirms_no_heal(project, site, model):
    project.use_model(model, self_maintenance={"strategy": "adaptive_heal"})
    page = site.show("<button id=go>Next</button><p>Banner</p>")
    hooks = {"Suite Setup": [f"Launch App | {page}", MISSING], "Setup": [MISSING]}
    project.write_tests({**hooks, "Go": ["Press Element | ${next}"], "Stuck": [NEXT]}, next="#go")
    project.execute()
    site.show("<button id=on>Next</button>")
    project.write_tests({**hooks, "Go": ["Press Element | ${next}"], "Stuck": ["Press Element | Gone"]}, next="#go")
    printed = project.execute(exits=1).stdout
    assert site.events == PRESSED
    assert [case["status"] for case in (*project.results["hooks"], *project.results["tests"])] == ["failed"] * 3
    assert [heal["confirmed"] for heal in project.heals] == [False]
    assert model.prompts == []
    assert printed.count("Assert Presence  Banner") == 3
    assert "Press Element  Gone" in printed


def test_the_python_api_raises_at_the_end(project, site):
    page = site.show(PAGE)
    optics = Optics(project.folder)
    optics.launch_app(page)
    assert optics.assert_presence("Banner", 0, soft=True) is False
    optics.press_element("Next")
    with pytest.raises(StepFailed, match="Banner"):
        optics.close()
    assert site.events == PRESSED
