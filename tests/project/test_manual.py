import re
from pathlib import Path

from optics.project.capabilities import BrowserOptions
from optics.project.settings import ModelOptions, Settings

DOCS = Path(__file__).parents[2] / "docs"


def page(name):
    return (DOCS / name).read_text(encoding="utf-8")


def test_every_setting_is_in_the_manual():
    keys = [entry.key.removeprefix("monitor.") for entry in Settings().entries()]
    keys += [*BrowserOptions.model_fields, *ModelOptions.model_fields]
    assert [key for key in keys if f"`{key}`" not in page("configuration.md")] == []


def test_the_examples_load(folder):
    examples = re.findall(r"```(csv|yaml)\n(.*?)```", page("configuration.md") + page("project-files.md"), re.DOTALL)
    assert examples
    for suffix, text in examples:
        project = folder.write(f"example.{suffix}", text).clean()
        assert project.cases or project.modules or project.elements or project.apis or project.config_file
        (folder.root / f"example.{suffix}").unlink()
