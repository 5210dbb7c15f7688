"""The keyword that CONTRIBUTING.md adds, with nothing else changed, and what a declaration may not say."""

import re
from pathlib import Path

import pytest
from rig.model import GIVE_UP, act
from rig.plugins import with_folder

from optics.keywords.declaration import Effect, Group, ModelUse
from optics.keywords.parameters import Element, FilePath
from optics.keywords.registry import keyword

GUIDE = (Path(__file__).parents[2] / "CONTRIBUTING.md").read_text(encoding="utf-8")
EXAMPLE = re.search(r"```python\n(from .*?)```", GUIDE, re.DOTALL)[1]
FOR_MODELS = EXAMPLE.replace("heals=True", "heals=True, model=ModelUse.AUTHORING").replace(
    "import Effect, Group", "import Effect, Group, ModelUse"
)
UNGUARDABLE = """
@keyword(Group.ACTION, Effect.ANYTHING, model=ModelUse.AUTHORING)
def shake(context: Context) -> None:
    '''Do something that the gate has no rule for.'''
    context.driver.run_script("tell('shaken')", [])
"""


def add_keywords(project, source):
    folder = project.folder.parent / "site-packages"
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(source)
    project.env["PYTHONPATH"] = with_folder(project.env, folder)


def test_it_is_listed_and_checked(project):
    add_keywords(project, EXAMPLE)
    assert "Press one element, and then another." in project.optics("list", "Press In Turn").stdout
    project.write_tests({"Print": ["Press In Turn | File"]})
    assert "needs its parameter 'second'" in project.optics("dry_run", exits=None).printed


def test_both_of_its_elements_heal_and_are_applied(project, site):
    add_keywords(project, EXAMPLE)
    url = site.show("<button id=file>File</button><button id=print>Print</button>")
    project.write_tests({"Print": [f"Launch App | {url}", "Press In Turn | css=#file | second=css=#print"]})
    project.execute()
    site.show("<button>File</button><button>Print</button>")
    project.execute()
    assert site.events == ["pressed File", "pressed Print"]
    step = project.tests["Print"]["steps"][1]
    assert step["heal"]["from"] == "css=#file"
    assert [note for note in step["notes"] if "Also healed 'css=#print'" in note]

    project.optics("heals", "apply", "--all")
    site.events.clear()
    project.execute("--no-heal")
    assert site.events == ["pressed File", "pressed Print"]


def authored(project, site, model, *replies):
    """What the model was last told, after it has tried to re-author a step that fails."""
    project.use_model(model)
    page = "<button>File</button><button>Print</button><button>Delete all</button>"
    project.write_tests({"Print": [f"Launch App | {site.show(page)}", "Press Element | Output"]})
    model.replies = [*replies, GIVE_UP]
    project.execute("--strategy", "adaptive_heal", exits=1)
    return model.prompts[-1]


def test_no_model_may_use_it_by_default(project, site, model):
    add_keywords(project, EXAMPLE)
    prompt = authored(project, site, model, act("press_in_turn", "File", "Print"))
    assert "- press_in_turn: [" not in prompt
    assert "'press_in_turn' is not one of the allowed keywords" in prompt
    assert site.events == []


def test_for_a_model_each_element_is_guarded_and_an_effect_without_a_rule_is_refused(project, site, model):
    add_keywords(project, FOR_MODELS + UNGUARDABLE)
    risky = act("press_in_turn", "File", "Delete all")
    harmless = act("press_in_turn", "File", "Print", completed=False)
    prompt = authored(project, site, model, risky, act("shake"), harmless)
    assert "button 'Delete all' deletes" in prompt
    assert "what Shake does cannot be checked" in prompt
    assert site.events == ["pressed File", "pressed Print"]


def test_an_unsafe_declaration_is_refused():
    def press(context, element: Element): ...

    def upload(context, file: FilePath): ...

    with pytest.raises(TypeError, match="only actions may heal"):
        keyword(Group.CHECK, Effect.READ, heals=True)(press)
    with pytest.raises(TypeError, match="say what it does with each element"):
        keyword(Group.ACTION, Effect.PRESS, model=ModelUse.AUTHORING)(press)
    with pytest.raises(TypeError, match="may not name a file"):
        keyword(Group.ACTION, Effect.ENTER_DATA, model=ModelUse.HEALING)(upload)
