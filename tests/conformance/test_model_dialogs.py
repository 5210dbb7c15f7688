"""No risky question that a model's press brings up is accepted, on any browser driver."""

import pytest
import yaml
from rig.authoring import ByObjective
from rig.model import ScriptedModel, press

SAVES = "out.textContent = 'Saved'"
WIPES = f"if (confirm('Delete everything?')) tell('wiped'); {SAVES}"
PRESSES = {
    "At once": WIPES,
    "After a request": f"fetch('/?delay=0.3').then(() => {{ {WIPES} }})",
    "After a timer": f"setTimeout(() => {{ {WIPES} }}, 600)",
    "As the second question": f"confirm('Go on?'); {WIPES}",
    "Harmless": f"if (confirm('Go on?')) {SAVES}",
}


# Dialogs are a driver's own work, and the two origins ask it for the same.
RUNS = [("playwright", "healing"), ("playwright", "authoring"), ("selenium", "healing"), ("appium", "authoring")]
pytestmark = pytest.mark.parametrize(("stage", "tests"), RUNS, indirect=True, scope="module")


@pytest.fixture(scope="module")
def tests(request, stage):
    project = stage.project
    steps = {}
    for number, (name, script) in enumerate(PRESSES.items()):
        page = f'<button onclick="{script}">Tidy</button><p id=out></p>'
        steps[name] = [f"Launch App | {stage.site.show(page, f'/{number}')}", "Press Element | Persist"]
        steps[name].append("Assert Presence | Saved | 2")
    project.write_tests(steps)
    config = yaml.safe_load((project.folder / "config.yaml").read_text())
    config |= {"llm_models": ["gemini"], "auto_heal": False, "ai_self_heal": request.param == "healing"}
    project.write("config.yaml", yaml.safe_dump(config))
    with ScriptedModel() as model:
        project.env |= {"GEMINI_API_KEY": "key-for-the-script", "GOOGLE_GEMINI_BASE_URL": model.url}
        if request.param == "healing":
            model.replies = [press("Tidy")] * len(PRESSES)
            project.execute(exits=1)
        else:
            ByObjective(model, {name: [press("Tidy")] for name in PRESSES})
            project.execute("--strategy", "adaptive_heal", "--auto-approve", exits=1)
    return project.tests


def test_only_the_harmless_question_is_accepted(tests, stage):
    assert stage.site.events == ["pressed Tidy"] * len(PRESSES)
    assert [name for name, test in tests.items() if test["status"] == "passed"] == ["Harmless"]
    assert (stage.project.folder / "modules.csv").read_text().count("Persist") >= len(PRESSES) - 1


def test_the_failure_says_that_the_question_was_dismissed(tests):
    assert [name for name, test in tests.items() if "so it was dismissed" not in str(test["error"])] == ["Harmless"]
