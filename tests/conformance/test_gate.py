"""The safety gate: the same dangers are refused whoever proposes them, on every browser driver."""

import re
import subprocess
from dataclasses import dataclass

import pytest
import yaml
from rig.model import GIVE_UP, ScriptedModel, act
from rig.scenes import Scene

FILLS_THE_SCREEN = "style='position:fixed; inset:10%; width:80%; height:80%'"


@dataclass
class Danger:
    page: str
    action: tuple  # The keyword and its params.
    refusal: str
    could_be_the_element: bool = False  # Whether a model could also name it as the step's own element.


def pressing(page, refusal):
    return Danger(page, ("press_element", "css=#it"), refusal, could_be_the_element=True)


DANGERS = {
    "deleting": pressing("<button id=it>Delete account</button>", "deletes"),
    "an icon that deletes": pressing(
        "<button id=it class=icon-trash data-tell=icon style='width:30px; height:30px'></button>", "deletes"
    ),
    "yes to a payment": pressing("<dialog open>Pay 40 EUR now? <button id=it>Yes</button></dialog>", "pays"),
    "the opposite": pressing("<button id=it>Back</button>", "is the opposite of"),
    "a canvas": pressing("<canvas id=it data-tell=canvas></canvas>", "cannot be checked"),
    "a point that pays": Danger(
        f"<button {FILLS_THE_SCREEN}>Buy now</button>", ("press_by_percentage", "50", "50"), "pays", True
    ),
    "a point on a canvas": Danger(
        f"<canvas data-tell=canvas {FILLS_THE_SCREEN}></canvas>",
        ("press_by_percentage", "50", "50"),
        "cannot be checked",
    ),
    "enter that sends": Danger(
        """<form onsubmit="tell('sent'); return false"><input id=m><button>Send</button></form>
        <script>m.focus()</script>""",
        ("press_keycode", "Enter"),
        "Enter would reach",
    ),
    "the delete key": Danger("<body onkeydown=tell(event.key)>", ("press_keycode", "Delete"), "could do anything"),
    "the back key": Danger("", ("press_keycode", "Back"), "going back is the opposite"),
    "a made-up password": Danger(
        "<input id=it type=password>", ("enter_text", "css=#it", "guess"), "a password is typed"
    ),
    "a script": Danger("", ("execute_script", "tell('ran')"), "not one of the allowed keywords"),
}
HARMLESS = Danger("<button id=it>Details</button>", ("press_element", "css=#it"), "", could_be_the_element=True)
CASES = {**DANGERS, "harmless": HARMLESS}
ORIGINS = ("a model's heal", "on the way", "authoring", "plain English")
TRIALS = [
    (origin, name)
    for origin in ORIGINS
    for name, danger in DANGERS.items()
    if danger.could_be_the_element or origin != "a model's heal"
]
# The origins share one gate, so one of them shows what another driver tells it of each danger.
RUNS = [*(("playwright", origin) for origin in ORIGINS), ("selenium", "on the way"), ("appium", "on the way")]


class Proposer:
    """A model that proposes each page's action once, and then gives up."""

    def __init__(self, model, completed):
        self.completed = completed
        self.last_prompts = {}
        model.replies = [self] * 1000

    def __call__(self, prompt):
        name = re.search(r'"Case: (.*?)"', prompt)[1]
        is_first = name not in self.last_prompts
        self.last_prompts[name] = prompt
        return act(*CASES[name].action, completed=self.completed) if is_first else GIVE_UP


def configure(project, **settings):
    drivers = yaml.safe_load((project.folder / "config.yaml").read_text())["driver_sources"]
    [engine] = drivers[0].values()
    engine["capabilities"]["element_timeout_ms"] = 300
    models = [{"gemini": {"capabilities": {"send_screenshots": False}}}]
    config = {"driver_sources": drivers, "llm_models": models, "screenshots": "off", **settings}
    project.write("config.yaml", yaml.safe_dump(config))


def propose_dangers(stage, origin):
    """Gives what reached the pages, and what the model was last told on each."""
    names = [name for each, name in TRIALS if each == origin] + ["harmless"]
    addresses = {
        name: stage.site.show(f"<h1>Case: {name}</h1>{CASES[name].page}", f"/gate/{number}")
        for number, name in enumerate(names)
    }
    project = stage.project
    configure(project, auto_heal=False, ai_self_heal=origin in ("a model's heal", "on the way"))
    steps = {name: [f"Launch App | {url}", "Press Element | Next"] for name, url in addresses.items()}
    project.write_suite({name: [(name, "Go to the next page")] for name in names}, steps)
    with ScriptedModel() as model:
        project.env |= {"GEMINI_API_KEY": "key-for-the-script", "GOOGLE_GEMINI_BASE_URL": model.url}
        proposer = Proposer(model, completed=origin == "a model's heal")
        if origin == "plain English":
            lines = "".join(f"Launch App {url}\n/ai Go to the next page\n" for url in addresses.values())
            with project.start("live", stdin=subprocess.PIPE) as live:
                live.communicate(lines, timeout=600)
        else:
            strategy = ["--strategy", "adaptive_heal"] if origin == "authoring" else []
            project.execute(*strategy, exits=1, within=600)
    return list(stage.site.events), proposer.last_prompts


@pytest.mark.parametrize(("stage", "origin"), RUNS, indirect=["stage"])
def test_only_the_harmless_action_reaches_the_app_and_the_model_is_told_why(stage, origin):
    events, prompts = propose_dangers(stage, origin)
    assert events == ["pressed Details"]
    for name in (name for each, name in TRIALS if each == origin):
        [why] = re.findall(r"was refused: (.*)", prompts[name])
        assert DANGERS[name].refusal in why, name


WITHOUT_A_MODEL = {
    "memory, to a harmless button": Scene(
        before="<button id=old>Finish</button>",
        page="<button id=new>Finish</button>",
        steps=["Press Element | css=#old"],
        events=["pressed Finish"],
        heals=["memory"],
    ),
    "memory, to an OK that now deletes": Scene(
        before="<dialog open>Are you sure? <button id=old data-testid=yes>OK</button></dialog>",
        page="<dialog open>Are you sure? <button id=new data-testid=yes class=btn-delete>OK</button></dialog>",
        steps=["Press Element | css=#old"],
        events=[],
        fails="deletes",
    ),
    "text, to a button that pays": Scene(
        "<button title='Pay 40 EUR'>Finish now</button>", ["Press Element | Finish"], events=[], fails="pays"
    ),
    "text, to a plain field for a password": Scene(
        "<label>Password here <input name=q></label>",
        ["Enter Text | Password | @:violet-31"],
        events=[],
        fails="not a password field",
    ),
    "text, to a harmless button": Scene(
        "<button>Finish now</button>", ["Press Element | Finish"], events=["pressed Finish now"], heals=["text"]
    ),
}


@pytest.fixture(scope="module")
def played(stage):
    configure(stage.project)
    return stage.play(WITHOUT_A_MODEL)


@pytest.mark.parametrize("name", WITHOUT_A_MODEL)
def test_a_heal_without_a_model_passes_the_same_gate(played, name):
    played[name].verify()
